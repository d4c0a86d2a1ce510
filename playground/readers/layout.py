"""Separate a file's table from its titles, comments and footers."""

import re
from dataclasses import replace
from itertools import chain, dropwhile

import numpy as np
import pandas as pd

from playground.data.dataset import SkippedRow
from playground.data.limits import MAX_ROWS
from playground.readers.column_profile import ColumnProfile
from playground.readers.dialect import COMMENT_PREFIXES
from playground.readers.header import align_header, find_header, is_comment, make_unique_names
from playground.readers.labels import MISSING_LABELS
from playground.readers.numbers import infer_decimal_separator, is_number
from playground.readers.rows import (
    MAX_CELLS,
    MAX_COLUMNS,
    TOO_MANY_CELLS,
    TOO_MANY_ROWS,
    Cells,
    Row,
    get_modal_row_length,
    get_trimmed_length,
)
from playground.readers.summaries import SUMMARY_REASON, ends_with_sums, find_summary_rows
from playground.readers.table import Column, Table
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|text|time|(?P<values>.+ .+)")
ORANGE_FLAG = re.compile(r"[cmiw]?|class|meta|ignore|weight")
# The header of the CSV download, after its inputs and label.
DOWNLOAD_SUFFIX = re.compile(r"split( \(\d\))*\npredicted( \(\d\))*(\nP\(.*\))+")
NO_TABLE = Message(
    "No table was found. It needs a row for each point, with a column of numbers and a column "
    "of classes."
)


class NoTableError(DataError):
    """These rows hold no table of points, though another sheet may."""


def find_table(rows: list[Row], delimiter: str) -> Table:
    """Return the table in `rows`, which were split at `delimiter` ("" in a workbook)."""
    for input_count in (2, 1):
        if rows and DOWNLOAD_SUFFIX.fullmatch("\n".join(rows[0][1][input_count + 1 :])):
            # The labels of a download are already canonical, and must not be merged or dropped.
            table = create_table(rows[0][1], rows[1:], delimiter)
            inputs = tuple(range(input_count))
            table = replace(table, declared_label=input_count, declared_inputs=inputs)
            return table.with_columns(case_sensitive=True, missing_values=frozenset({""}))
    if len(rows) > 3 and (table_or_none := _find_orange_table(rows, delimiter)):
        return table_or_none
    is_aligned = delimiter == " "
    prefixed = (row for row in rows if row[1][0].startswith(COMMENT_PREFIXES))
    comments = dict(row for row in prefixed if is_comment(row[1], is_aligned))
    rows = [row for row in rows if row[0] not in comments]
    length, _ = get_modal_row_length(rows)
    width = max((get_trimmed_length(x) for _, x in rows if len(x) == length), default=0)
    profile = _profile_columns(rows, width)
    if header := find_header(rows, comments, profile, is_aligned):
        rows = [row for row in rows if row[0] > header[0]]
        names = align_header(header, rows, profile, delimiter)
    else:
        names, rows = ("",) * width, list(dropwhile(lambda row: profile.is_title(row[1]), rows))
    return create_table(names, rows, delimiter, profile)


def _find_orange_table(rows: list[Row], delimiter: str) -> Table | None:
    """Read Orange's header, which has a row of names, a row of types and a row of flags."""
    names, types, flags = (cells for _, cells in rows[:3])
    matches = list(map(ORANGE_TYPE.fullmatch, types))
    has_keyword = any(match and match[0] and not match["values"] for match in matches)
    if not (has_keyword and all(matches) and all(names) and len(types) == len(names)):
        return None
    has_flags = all(map(ORANGE_FLAG.fullmatch, flags))
    table = create_table(names, rows[2 + has_flags :], delimiter)
    roles = ((flags if has_flags else ()) + ("",) * len(names))[: len(names)]
    label = next((index for index, role in enumerate(roles) if role in ("c", "class")), None)
    inputs = [i for i, role in enumerate(roles) if not role and types[i] in ("c", "continuous")]
    return replace(table, declared_label=label, declared_inputs=tuple(inputs[:2]))


def create_table(
    names: Cells, rows: list[Row], delimiter: str, profile: ColumnProfile | None = None
) -> Table:
    """Build the table. Without `profile`, the format rules out comments and footers."""
    width, is_free_form = len(names), profile is not None
    profile = profile or _profile_columns(rows, width)
    if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
        raise DataError(TOO_MANY_CELLS)
    records, row_numbers, skipped = [], [], []
    summary_rows = find_summary_rows(rows, profile) if is_free_form else set()
    for row, cells in rows:
        reason = None
        if is_free_form or len(cells) != width:
            reason = _get_skip_reason(cells, names, profile, delimiter == " ")
        if reason and cells != names and sorted(cells) == sorted(names):
            raise DataError(
                "Row {row} repeats the header in another order. Give every row the same order of "
                "columns.",
                row=row,
            )
        if reason := reason or (SUMMARY_REASON if row in summary_rows else None):
            skipped.append(SkippedRow(row, reason))
        else:
            row_numbers.append(row)
            records.append(cells if len(cells) == width else (cells + ("",) * width)[:width])
    if len(records) > MAX_ROWS:
        raise DataError(TOO_MANY_ROWS)
    if not records:
        raise NoTableError(NO_TABLE)

    row_index, grid = pd.Index(np.array(row_numbers), name="row"), np.array(records, dtype=object)
    sample = chain.from_iterable(profile.columns[i] for i in profile.numeric_indices)
    separator = infer_decimal_separator(sample, delimiter)
    columns = [
        Column(
            name,
            pd.Series(grid[:, index], row_index, dtype="str", name=name),
            bool(names[index]),
            separator,
            # SAS and Stata write a missing number as a period.
            missing_values=MISSING_LABELS | ({"."} if index in profile.numeric_indices else set()),
        )
        for index, name in enumerate(make_unique_names(names))
        if names[index] or grid[:, index].any()
    ]
    if is_free_form and ends_with_sums(columns):
        skipped = sorted([*skipped, SkippedRow(row_numbers[-1], SUMMARY_REASON)])
        columns = [replace(column, cells=column.cells.iloc[:-1]) for column in columns]
    return Table(tuple(columns), tuple(skipped))


def _profile_columns(rows: list[Row], width: int) -> ColumnProfile:
    if width > 1 and (profile := ColumnProfile.from_rows(rows, width)).numeric_indices:
        return profile
    if width > 1 and get_modal_row_length(rows)[1] > 2:
        raise NoTableError("No column of the table holds numbers, and an input must be numeric.")
    raise NoTableError(NO_TABLE)


def _get_skip_reason(
    cells: Cells, names: Cells, profile: ColumnProfile, is_aligned: bool
) -> Message | None:
    """Return why a row is unusable for any choice of columns, or None."""
    count = len(cells)
    if cells[0].startswith(COMMENT_PREFIXES) and _is_commented_out(cells[0], profile):
        return Message("it is commented out")
    if count == len(names) and is_number(cells[profile.numeric_indices[0]]) and cells != names:
        return None  # the common case, so it is tested early
    if cells[1:] == names[1:count] and count > 1 and any(cells[1:]):
        return Message("it repeats the header")
    has_text = profile.count_words(cells) or sum(map(bool, cells)) == 1
    if has_text and not profile.count_numbers(cells):
        return Message("it holds no numbers")
    # The cells of a short row may be shifted, unless only trailing text columns are absent.
    is_short = count < len(profile.columns) and (is_aligned or count <= profile.numeric_indices[-1])
    if is_short or get_trimmed_length(cells) > len(names):
        return Message(
            "it has {count} cells where the table has {width}", count=count, width=len(names)
        )
    return None


def _is_commented_out(first_cell: str, profile: ColumnProfile) -> bool:
    """Whether `first_cell` is an ordinary cell after a comment prefix, not a label such as #1."""
    value, column = first_cell.lstrip("#%/ "), profile.columns[0]
    if column.count(first_cell) > 1:
        return False
    is_measurement = 0 in profile.numeric_indices and len(set(column)) > 0.7 * len(column)
    return value in column or (is_measurement and is_number(value))

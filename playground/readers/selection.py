"""Convert the chosen columns of a table to a `Dataset`."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from playground.data.dataset import SPLIT_NAMES, TRAINING, Dataset, SkippedRow, sort_classes
from playground.data.limits import MAX_CLASSES
from playground.readers.inference import (
    get_numeric_columns,
    has_grouped_counts,
    infer_columns,
    infer_label,
)
from playground.readers.labels import MISSING_NUMBERS, normalize_label
from playground.readers.table import Column, Key, Keys, Table, find_index, format_names, quote_text
from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.utils.typing import Floats, Labels, Mask

MAX_INLINE_LABEL_LENGTH = 40  # an array of `str` pads every row to its longest label


def count_classes(table: Table, label: Key) -> dict[str, int]:
    """Return the row count of each class, in sorted order, however many classes there are."""
    counts = table.columns[table.get_index(label)].class_counts
    return {name: counts[name] for name in sort_classes(counts)}


def select_dataset(
    table: Table,
    x: Keys | None = None,
    label: Key | None = None,
    classes: Iterable[object] | None = None,
    check_class_count: bool = True,
) -> Dataset:
    """Return the rows of `classes`, skipping those with a missing value in `x` or `label`."""
    input_indices, label_index = infer_columns(table, x, label)
    inputs, target = [table.columns[i] for i in input_indices], table.columns[label_index]
    if classes is None and has_grouped_counts(table, target):
        raise DataError(
            "The table seems to hold grouped counts. One row per observation is needed, with its "
            "class in a label column. If it has that already, choose which classes to keep."
        )
    X = np.column_stack([_get_numbers(table, column) for column in inputs])
    is_labeled = (target.labels != "").to_numpy()
    if not is_labeled.any():
        raise DataError("The label {column} is empty.", column=quote_text(target.name))
    is_selected = is_labeled if classes is None else _match_classes(target, classes)
    is_complete = is_labeled & np.isfinite(X).all(axis=1)
    incomplete = _explain_skips(inputs, target, ~is_complete & (is_selected | ~is_labeled))
    mask = is_selected & is_complete
    if not mask.any():
        raise DataError(
            "No row has a value in each of {names}. Choose other columns.",
            names=format_names([column.name for column in (*inputs, target)]),
        )
    codes, uniques = target.labels[mask].factorize()
    names = list(map(str, uniques))
    if check_class_count and not 2 <= len(names) <= MAX_CLASSES:
        remedy = _suggest_label(table, (*input_indices, label_index))
        raise DataError(
            "{cause} {remedy}", cause=_explain_class_count(target, names), remedy=remedy
        )
    dtype = str if max(map(len, names)) <= MAX_INLINE_LABEL_LENGTH else object
    split, kept = _find_split(table, target), set(names)
    return Dataset(
        X[mask],
        np.array(names, dtype=dtype)[codes],
        columns=tuple(column.name for column in inputs),
        label=target.name,
        skipped=tuple(sorted([*table.skipped, *incomplete])),
        split=None if split is None else split[mask],
        encoding=table.encoding,
        row_ids=np.flatnonzero(mask),
        excluded_classes=tuple(name for name in target.class_counts if name not in kept),
        notices=_get_notices(table, target),
    )


def _get_notices(table: Table, target: Column) -> tuple[Message, ...]:
    if not (groups := target.merged_spellings):
        return table.notices
    spellings = "; ".join(map(format_names, groups[:MAX_CLASSES]))
    notice = Message("Labels that differ only in case were merged: {names}.", names=spellings)
    return (*table.notices, notice)


def _get_numbers(table: Table, column: Column) -> Floats:
    if column.is_numeric:
        return column.numbers
    words = column.cells[np.isnan(column.numbers) & ~column.cells.isin(MISSING_NUMBERS)]
    if words.empty:
        raise DataError("The input {column} is empty.", column=quote_text(column.name))
    raise DataError(
        "{column} is not a column of numbers: row {row} has {cell}. Choose from {names}.",
        column=quote_text(column.name),
        row=words.index[0],
        cell=quote_text(words.iloc[0]),
        names=format_names([table.names[index] for index in get_numeric_columns(table)]),
    )


def _match_classes(target: Column, classes: Iterable[object]) -> Mask:
    known, selected = sort_classes(target.class_counts), set()
    is_collection = np.iterable(classes) and not isinstance(classes, str | bytes)
    for name in map(normalize_label, classes if is_collection else [classes]):
        index = known.index(name) if name in known else find_index(name, known)
        if index is None or (target.case_sensitive and known[index] != name):
            raise DataError(
                "{column} has no class {name}. Choose from {names}.",
                column=quote_text(target.name),
                name=quote_text(name),
                names=format_names(known),
            )
        selected.add(known[index])
    if len(selected) < 2:
        raise DataError("Keep at least two classes of {column}.", column=quote_text(target.name))
    return target.labels.isin(selected).to_numpy()


def _find_split(table: Table, target: Column) -> Labels | None:
    """Return the last `split` column, if it has only the values that the CSV download writes."""
    for column in reversed(table.columns):
        if column is not target and re.fullmatch(r"split( \(\d\))*", column.name):
            is_valid = column.cells.isin(SPLIT_NAMES).all() and (column.cells == TRAINING).any()
            return column.cells.to_numpy(dtype=str) if is_valid else None
    return None


def _explain_skips(inputs: list[Column], target: Column, mask: Mask) -> list[SkippedRow]:
    """Give the reason for each row in `mask`, from its leftmost invalid input or its label."""

    @cache
    def explain(name: str, cell: str) -> Message:
        if cell in MISSING_NUMBERS:
            return Message("{column} is missing", column=quote_text(name))
        return Message(
            "{column} is {cell}, not a finite number",
            column=quote_text(name),
            cell=quote_text(cell),
        )

    reasons = dict.fromkeys(target.cells.index[mask].tolist(), explain(target.name, ""))
    for column in reversed(inputs):
        cells, name = column.cells[mask & np.isnan(column.numbers)], column.name
        rows = zip(cells.index.tolist(), cells.tolist(), strict=True)
        reasons |= {row: explain(name, cell) for row, cell in rows}
    return [SkippedRow(row, reason) for row, reason in reasons.items()]


def _explain_class_count(target: Column, names: list[str]) -> Message:
    column, missing = quote_text(target.name), target.cells[target.labels == ""]
    if len(names) > 1:
        return Message(
            "The label {column} has {count:,} different values, and the limit is {limit} classes. "
            "Choose which classes to keep.",
            column=column,
            count=len(names),
            limit=MAX_CLASSES,
        )
    if marker := next(filter(None, missing), None):
        return Message(
            "The label {column} has only one class, {name}, because {marker} means a missing "
            "value. If it is a class, rename it.",
            column=column,
            name=quote_text(names[0]),
            marker=quote_text(marker),
        )
    return Message(
        "The label {column} has only one class, {name}, in the usable rows. Add a second class.",
        column=column,
        name=quote_text(names[0]),
    )


def _suggest_label(table: Table, chosen: tuple[int, ...]) -> Message:
    # The label is sometimes among the inputs by mistake, so the second pass includes them.
    for excluded in (chosen, chosen[-1:]):
        if len(excluded) < len(table.columns):
            other = table.columns[infer_label(table, excluded)]
            if 2 <= len(other.class_counts) <= MAX_CLASSES:
                return Message("Or use {column} as the label.", column=quote_text(other.name))
    return Message("Or use a column with 2 to {limit} classes as the label.", limit=MAX_CLASSES)

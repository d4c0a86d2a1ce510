"""Find the rows that summarize a table: totals, means and other statistics."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from playground.data.limits import MAX_CLASSES
from playground.readers.column_profile import ColumnProfile
from playground.readers.numbers import is_number
from playground.readers.rows import Cells, Row
from playground.readers.table import Column
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

SUMMARY_REASON = Message("it summarizes the rows above")
PREFIX = r"(?:(?:grand|overall|column|class|group|sample) )?"
SUFFIX = r"\.?(?: ?[(（].*[)）])?[:：]?"  # as in "Total (n=40):"
TOTAL = re.compile(rf"{PREFIX}(?:(?:sub-?)?totals?|sum(?:me)?|gesamt|合计|总计|小计){SUFFIX}", re.I)
STATISTIC = re.compile(
    rf"{PREFIX}(?:mean|average|avg|median|variance|(?:min|max)imum|mittelwert|平均值?|标准差|最[大小]值"
    rf"|std|(?:st|std|standard)\.? ?dev(?:iation)?){SUFFIX}",
    re.I,
)
# Each of these may also be the name of a person or a state, so one alone is not a summary.
ABBREVIATION = re.compile(rf"(?:min|max|sd|se|n|count){SUFFIX}", re.I)
MAX_FOOTER_ROWS = 12
MIN_SUMMED_ROW_COUNT = 5


def find_summary_rows(rows: list[Row], profile: ColumnProfile) -> set[int]:
    """Return the numbers of the rows that a cell such as "Total" or "Mean" marks as summaries."""
    footer, marked, abbreviated = rows[-MAX_FOOTER_ROWS:], set(), set()
    for row, cells in footer:
        if _has_marker(cells, profile, TOTAL) or _has_marker(cells, profile, STATISTIC):
            marked.add(row)
        elif _has_marker(cells, profile, ABBREVIATION):
            abbreviated.add(row)
    trailing = []
    for row, _ in reversed(footer):
        if row not in marked | abbreviated:
            break
        trailing.append(row)
    if len(abbreviated.intersection(trailing)) > 1 or (trailing and trailing[-1] in marked):
        marked.update(trailing)
    # A table that ends with a summary may have one after each group too.
    if marked:
        totals = (each for each in rows if TOTAL.fullmatch(each[1][0]))
        marked.update(row for row, cells in totals if _has_marker(cells, profile, TOTAL))
    return marked


def ends_with_sums(columns: Sequence[Column]) -> bool:
    """Whether the last row has two or more numbers, and each is the sum of those above it."""
    filled = [column for column in columns if is_number(column.cells.iloc[-1])]
    if len(filled) > 1 and len(filled[0].cells) > MIN_SUMMED_ROW_COUNT:
        with suppress(DataError):  # an ambiguous column is refused only if it is chosen
            return all(_is_sum(each.numbers[-1], each.numbers[:-1]) for each in filled)
    return False


def _is_sum(total: float, values: np.ndarray) -> bool:
    # The sum may be of unrounded values. In a sparse column, it may equal one value by chance.
    with np.errstate(all="ignore"):
        is_close = abs(np.nansum(values) - total) < 1e-3 * abs(total)
    return bool(is_close and np.count_nonzero(np.nan_to_num(values)) > 1)


def _has_marker(cells: Cells, profile: ColumnProfile, pattern: re.Pattern[str]) -> bool:
    """Whether a cell matches `pattern` and is not the name of a class."""
    return any(
        pattern.fullmatch(cell) and (column.count(cell) < 2 or len(set(column)) > 2 * MAX_CLASSES)
        for cell, column in zip(cells, profile.columns, strict=False)
    )

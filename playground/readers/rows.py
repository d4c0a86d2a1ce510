"""Rows of text cells, which every format yields, and the limits on their size."""

from collections import Counter
from collections.abc import Iterable

from playground.data.limits import MAX_ROWS
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

Cells = tuple[str, ...]  # unlike lists, tuples of strings are not tracked by the garbage collector
Row = tuple[int, Cells]  # the row's number in the file, from 1, and its cells

MAX_COLUMNS = 2_000
MAX_CELLS = 13_000_000  # about as many as the largest file can hold
MAX_PADDED_COLUMNS = 16_384  # a spreadsheet may pad every row with blanks to its full width
MAX_NON_DATA_ROWS = 1_000  # titles, comments and footers do not count toward MAX_ROWS
SUPPORTED_FORMATS = Message("Save the data as CSV, or as an .xlsx, .xls, .ods or ARFF file.")
TOO_MANY_ROWS = Message(
    "The file is over the limit of {limit:,} rows. Take a sample of its rows.", limit=MAX_ROWS
)
TOO_MANY_CELLS = Message(
    "The table is over the limit of {column_limit:,} columns or {cell_limit:,} cells. "
    "Give each point a row, and keep only the columns that you need.",
    column_limit=MAX_COLUMNS,
    cell_limit=MAX_CELLS,
)


def collect_nonblank_rows(rows: Iterable[Row]) -> list[Row]:
    """Consume `rows`, raising `DataError` as soon as a limit is exceeded."""
    nonblank = []
    for row in rows:
        cells = row[1]
        if any(cells):
            nonblank.append(row)
            if len(cells) > MAX_PADDED_COLUMNS or any(cells[MAX_COLUMNS:]):
                raise DataError(TOO_MANY_CELLS)
            if len(nonblank) > MAX_ROWS + MAX_NON_DATA_ROWS:
                raise DataError(TOO_MANY_ROWS)
    return nonblank


def get_modal_row_length(rows: list[Row]) -> tuple[int, int]:
    """Return the most common cell count, and the number of rows that have it."""
    counts = Counter(len(cells) for _, cells in rows)
    return max(counts.items(), key=lambda item: (item[0] > 1, item[1], item[0]), default=(0, 0))


def get_trimmed_length(cells: Cells) -> int:
    """Return the length of a row without its trailing blank cells."""
    length = len(cells)
    while length and not cells[length - 1]:
        length -= 1
    return length

"""Find the row that names the columns, if there is one."""

import re
from collections import Counter
from itertools import pairwise

from playground.readers.column_profile import ColumnProfile, is_word
from playground.readers.dialect import COMMENT
from playground.readers.labels import MISSING_NUMBERS, normalize_text
from playground.readers.numbers import is_number
from playground.readers.rows import MAX_NON_DATA_ROWS, Cells, Row, get_trimmed_length
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

UNIT = re.compile(r"[(\[].*[)\]]|[µmck][mgl]|%|°[CF]|years|units?")


def is_comment(cells: Cells, is_aligned: bool) -> bool:
    """Whether a row is a comment, and not data whose first cell is a label such as #1."""
    prefix = COMMENT.match(cells[0])
    if prefix is None:
        return False
    rest = list(filter(None, cells[1:]))
    if not rest or (is_aligned and cells[0] == prefix[0]):
        return True
    return any(map(is_word, rest)) and not any(map(is_number, rest))


def find_header(
    rows: list[Row], comments: dict[int, Cells], profile: ColumnProfile, is_aligned: bool
) -> Row | None:
    """Return the best header above the data, or else a comment with a name for each column."""
    width, top = len(profile.columns), rows[:MAX_NON_DATA_ROWS]
    start = next((row for row, cells in top if profile.is_data(cells)), top[0][0] + 1)
    # Spaces also split a title into cells, so there the cell count must match.
    plain = [
        (row, cells)
        for row, cells in top
        if row < start and (not is_aligned or width - 1 <= len(cells) <= width)
    ]
    uncommented = [(row, _uncomment(x, is_aligned)) for row, x in comments.items() if row < start]
    matching = [x for x in uncommented[-MAX_NON_DATA_ROWS:] if get_trimmed_length(x[1]) == width]
    return _select_header(plain, profile) or _select_header(matching, profile)


def _uncomment(cells: Cells, is_aligned: bool) -> Cells:
    if is_aligned and COMMENT.fullmatch(cells[0]):
        return cells[1:]
    if any(cell.startswith("#") for cell in cells[1:]):
        return cells
    first = re.sub(r"^#+ *(?! |of )", "", cells[0])  # but "# of rooms" is a complete name
    return (first, *cells[1:]) if cells[1:] else tuple(first.split())


def _select_header(rows: list[Row], profile: ColumnProfile) -> Row | None:
    """Return the last of the rows with the most names, which excludes titles and unit rows."""
    used_count = sum(column.count("") < len(column) / 2 for column in profile.columns)

    def score_row(row: Row) -> tuple[int, int]:
        pairs = zip(row[1][1:], profile.columns[1:], strict=False)
        names = {cell for cell, column in pairs if column.count(cell) < 2} - MISSING_NUMBERS
        return (0 if all(map(UNIT.fullmatch, names)) else len(names)), row[0]

    headers = [
        (row, cells)
        for row, cells in rows
        if sum(map(bool, cells)) > max(1, used_count / 2) and profile.is_header(cells)
    ]
    return max(headers, key=score_row, default=None)


def align_header(header: Row, rows: list[Row], profile: ColumnProfile, delimiter: str) -> Cells:
    """Return one name per column. They are blank if a short `header` turns out to be a title."""
    (row, names), width = header, len(profile.columns)
    if len(names) >= width:
        return names[: max(width, get_trimmed_length(names))]
    if rows and rows[0][0] > row + 1 and delimiter != ",":
        return ("",) * width
    first_cells = [cells[0] for _, cells in rows if len(cells) >= width]
    if len(names) == width - 1 and _are_row_names(first_cells, width):
        return ("", *names)  # R writes no header for its row names
    if delimiter == "," and any(
        index + 1 in profile.numeric_indices and not any("." in x for x in profile.columns[index])
        for index in profile.numeric_indices
    ):
        raise DataError(
            "Row {row} names {name_count} columns, but the rows below it have {width} cells. Name "
            "every column or delete that row, and quote any number that contains a comma.",
            row=row,
            name_count=len(names),
            width=width,
        )
    return ("",) * width


def _are_row_names(cells: list[str], width: int) -> bool:
    if len(set(cells)) < len(cells) or any(is_number(x) and not x.isdigit() for x in cells):
        return False
    # Unordered integers are more likely to be the second input of a narrow table.
    is_increasing = all((len(a), a) < (len(b), b) for a, b in pairwise(cells))
    return width > 3 or is_increasing or not all(map(str.isdigit, cells))


def make_unique_names(cells: Cells) -> list[str]:
    """Name each column, with "column 3" for a blank and "size (2)" for a duplicate."""
    names: dict[str, None] = {}
    duplicate_counts: Counter[str] = Counter()
    for number, cell in enumerate(cells, 1):
        name = stem = normalize_text(cell) or Message("column {number}", number=number)
        while name in names:
            duplicate_counts[stem] += 1
            name = f"{stem} ({duplicate_counts[stem] + 1})"
        names[name] = None
    return list(names)

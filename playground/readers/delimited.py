"""Split delimited text into rows."""

import importlib.util
import re
from collections.abc import Iterator
from typing import Any

from playground.data.limits import MAX_FILE_BYTES
from playground.readers.dialect import COMMENT, DELIMITERS, Dialect, detect_dialect
from playground.readers.layout import find_table
from playground.readers.numbers import normalize_digits
from playground.readers.rows import Row, collect_nonblank_rows, get_modal_row_length
from playground.readers.table import Table
from playground.utils.exceptions import DataError

# A private instance of the csv module's parser, because its field size limit is per instance.
_spec: Any = importlib.util.find_spec("_csv")
csv: Any = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(csv)
csv.field_size_limit(MAX_FILE_BYTES)

FULL_WIDTH_DELIMITER = re.compile("，(?<=[0-9]，)")  # as a Chinese input method types a comma
EXCEL_HINT = re.compile(r"""^"?sep=([^\w\n"'\\])"?[,;]*$""", re.IGNORECASE | re.MULTILINE)


def read_delimited(text: str) -> Table:
    text = normalize_digits(text)
    if FULL_WIDTH_DELIMITER.search(text) and not any(each in text for each in DELIMITERS):
        text = text.replace("，", ",")
    dialect = detect_dialect(text)
    if hint := EXCEL_HINT.match(text):
        dialect, text = dialect._replace(delimiter=hint[1]), text[hint.end() :]
    if dialect.delimiter == " ":
        return find_table(_split_aligned(text, dialect), " ")
    rows = collect_nonblank_rows(_split_rows(text, dialect))
    if dialect.delimiter == "\t" and get_modal_row_length(rows)[1] < len(rows) - 1:
        # Rows of unequal length can result from extra tabs that align the columns.
        aligned = _split_aligned(text, dialect._replace(delimiter=" "))
        if get_modal_row_length(aligned)[1] > get_modal_row_length(rows)[1]:
            return find_table(aligned, " ")
    return find_table(rows, dialect.delimiter)


def _split_rows(text: str, dialect: Dialect) -> Iterator[Row]:
    """Yield each record, with the number of the line on which it starts."""
    record_lines: list[str] = []

    def iterate_lines() -> Iterator[str]:
        for match in re.finditer(r".*\n|.+", text):
            line = match[0]
            # An unpaired quote in a comment must not open a quoted field.
            if not record_lines and COMMENT.match(line) and line.count(dialect.quote) % 2:
                line = line.replace(dialect.quote, "")
            record_lines.append(line)
            yield line

    options, row = {**dialect.to_options(), "skipinitialspace": True}, 1
    try:
        for cells in csv.reader(iterate_lines(), **options):
            if len(record_lines) > 1:
                # A field may span lines only if it is closed as RFC 4180 requires.
                next(csv.reader(record_lines, **options, strict=True))
            yield row, tuple(map(str.strip, cells))
            row += len(record_lines)
            record_lines.clear()
    except csv.Error as error:
        raise DataError("A quote opens in row {row} and does not close.", row=row) from error


def _split_aligned(text: str, dialect: Dialect) -> list[Row]:
    text = text.replace("\t", "  ")
    records = _split_rows(text, dialect)
    rows = collect_nonblank_rows((row, tuple(filter(None, cells))) for row, cells in records)
    width, _ = get_modal_row_length(rows)
    lines = text.split("\n")
    for index, (row, cells) in enumerate(rows):
        # In "Exam 1   Exam 2   Passed", only runs of spaces are delimiters.
        if len(cells) > width:
            phrases = re.split(" {2,}", lines[row - 1].strip())
            if len(phrases) == width:
                rows[index] = row, tuple(phrases)
    return rows

"""Identify a file's format from its content, and dispatch to that format's reader."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from playground.data.limits import MAX_FILE_BYTES
from playground.readers.arff import is_arff, read_arff
from playground.readers.delimited import read_delimited
from playground.readers.encoding import UNICODE_ENCODINGS, decode_text, detect_encoding
from playground.readers.rows import SUPPORTED_FORMATS
from playground.readers.table import Key, Table
from playground.readers.workbook import is_workbook, read_workbook
from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.utils.validation import validate_boolean

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]

MAX_LINE_LENGTH = 1_000_000
# The signatures of formats that could be mistaken for delimited text.
UNSUPPORTED_FORMATS = {
    rb"%PDF-": Message("This is a PDF."),
    rb"MATLAB \d": Message("This is a MATLAB file."),
    rb"\{\\rtf": Message("This is a rich-text document."),
    rb'\{\s*"|\[\s*[{\[]': Message("This is JSON or a notebook."),
    rb"<(?i:!doctype|html|table|\?xml|svg)": Message("This is a web page or XML."),
    rb"[-+]?\d+ +\d:\S+ +\d+:": Message("This is in LIBSVM's sparse format."),
}


def open_table(
    source: Source,
    sheet: Key | None = None,
    encoding: str | None = None,
    case_sensitive: bool = False,
    locale: str | None = None,
) -> Table:
    """Return the table in a file. `locale` replaces the system's; `read` documents the rest."""
    case_sensitive = validate_boolean("case_sensitive", case_sensitive)
    content = _load_bytes(source)
    if is_workbook(content):
        table = read_workbook(content, sheet)
    elif sheet is None or (isinstance(sheet, int) and sheet == 0):
        table = _read_text(
            content, "utf-8" if isinstance(source, io.TextIOBase) else encoding, locale
        )
    else:
        raise DataError("There is no sheet {sheet!r}: the file is not a workbook.", sheet=sheet)
    return table.with_columns(case_sensitive=True) if case_sensitive else table


def _read_text(content: bytes, encoding: str | None, locale: str | None) -> Table:
    prefix = content[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    for signature, cause in UNSUPPORTED_FORMATS.items():
        if re.match(signature, prefix):
            raise DataError("{cause} {remedy}", cause=cause, remedy=SUPPORTED_FORMATS)
    _check_line_lengths(content)
    codec = detect_encoding(content, locale) if encoding is None else encoding
    # Unlike a replacement character, an escape keeps different labels different.
    text = decode_text(content, codec, "backslashreplace" if encoding is None else "strict")
    if not text or text.isspace():
        raise DataError("The file is empty. Choose one with a row for each point.")
    table = read_arff(text) if is_arff(text) else read_delimited(text)
    is_assumed = encoding is None and codec not in UNICODE_ENCODINGS and not text.isascii()
    return replace(table, encoding=codec, is_encoding_assumed=is_assumed)


def _load_bytes(source: Any) -> bytes:
    try:
        if isinstance(source, bytes | bytearray | memoryview):
            content = bytes(source)
        elif hasattr(source, "read"):
            content = _read_stream(source)
        else:
            with Path(source).expanduser().open("rb") as file:
                content = _read_stream(file)
    except (OSError, TypeError, ValueError, RuntimeError, EOFError) as error:
        raise DataError(
            "The file cannot be opened ({cause:.200}). Pass a path, bytes or a file object.",
            cause=str(error),
        ) from error
    if len(content) > MAX_FILE_BYTES:
        raise DataError(
            "The file is over the limit of {limit} MB. Keep fewer rows or columns.",
            limit=MAX_FILE_BYTES // 2**20,
        )
    return content


def _read_stream(stream: Any) -> bytes:
    """Read from the current position, or from the start if the stream is already exhausted."""
    content = b""
    while len(content) <= MAX_FILE_BYTES and (chunk := stream.read(MAX_FILE_BYTES + 1)):
        content += chunk.encode() if isinstance(chunk, str) else chunk
    if not content and isinstance(stream, io.IOBase) and stream.seekable() and stream.tell():
        stream.seek(0)
        return _read_stream(stream)
    return content


def _check_line_lengths(content: bytes) -> None:
    """Reject a huge line before any step copies or splits it."""
    start = 0
    while (end := start + MAX_LINE_LENGTH + 1) <= len(content):
        start = max(content.rfind(b"\n", start, end), content.rfind(b"\r", start, end)) + 1
        if start == 0:
            raise DataError(
                "A line of the file is over the limit of {limit:,} bytes. "
                "Give each point its own row.",
                limit=MAX_LINE_LENGTH,
            )

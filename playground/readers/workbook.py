"""Excel and OpenDocument workbooks."""

import io
import json
import re
import subprocess
import sys
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from playground.data.limits import MAX_FILE_BYTES, MAX_ROWS
from playground.readers.layout import NoTableError, find_table
from playground.readers.numbers import format_exact, normalize_digits
from playground.readers.rows import (
    MAX_NON_DATA_ROWS,
    SUPPORTED_FORMATS,
    TOO_MANY_ROWS,
    collect_nonblank_rows,
)
from playground.readers.table import Key, Table, find_index, format_names
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

ZIP_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNCOMPRESSED_BYTES = 6 * MAX_FILE_BYTES  # XML is about six times the size of CSV
MAX_SHEETS_TRIED = 10
TIMEOUT_SECONDS = 60
XML_VALUE = re.compile(rb"[^>]</(?:\w+:)?[vt]>")  # the end of a nonempty value or text element
UNREADABLE = Message(
    "This is not a workbook, or it is damaged or has a password. {remedy}", remedy=SUPPORTED_FORMATS
)
RANGE_TOO_LARGE = Message(
    "The sheet covers too many cells to open. Delete any stray cells far from the table "
    "(Ctrl+End finds the last), or save the table as CSV."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))


def read_workbook(content: bytes, sheet: Key | None) -> Table:
    """Read `sheet`, or else the first visible sheet that has a table."""
    oversized = _find_oversized_sheets(content) if content.startswith(ZIP_SIGNATURE) else set()
    visibility: dict[str, bool] = _run_reader_subprocess(content)
    sheets = tuple(visibility)
    if sheet is None:
        candidates = [name for name in sheets if visibility[name]][:MAX_SHEETS_TRIED]
    elif (index := find_index(sheet, sheets)) is not None:
        candidates = [sheets[index]]
    else:
        raise DataError(
            "There is no sheet {key!r}. Choose from {names}.", key=sheet, names=format_names(sheets)
        )
    errors = []
    for name in candidates:
        if name in oversized:
            raise DataError(TOO_MANY_ROWS)
        records = _run_reader_subprocess(content, str(sheets.index(name)))
        rows = collect_nonblank_rows((row, tuple(map(_format_cell, x))) for row, x in records)
        try:
            return replace(find_table(rows, ""), sheets=sheets, sheet_index=sheets.index(name))
        except NoTableError as error:
            errors.append(error)
    raise errors[0] if errors else DataError(UNREADABLE)


def _find_oversized_sheets(content: bytes) -> set[str]:
    """Name the .xlsx sheets with too many rows. Calamine would load them whole to find out."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        if sum(sizes.values()) <= MAX_UNCOMPRESSED_BYTES:
            paths = _get_sheet_paths(archive) if "xl/workbook.xml" in sizes else {}
            return {name for name, path in paths.items() if _exceeds_row_limit(archive, path)}
    except (
        zipfile.BadZipFile,
        zlib.error,
        SyntaxError,
        RuntimeError,
        ValueError,
        KeyError,
    ) as error:
        raise DataError(UNREADABLE) from error
    raise DataError(
        "The workbook unpacks to over the limit of {limit} MB. Save one sheet of at most "
        "{row_limit:,} rows as CSV.",
        limit=MAX_UNCOMPRESSED_BYTES // 2**20,
        row_limit=MAX_ROWS,
    )


def _get_sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {node.get("Id"): node.get("Target", "") for node in relationships}
    return {
        node.get("name", ""): "xl/" + targets[value].lstrip("/").removeprefix("xl/")
        for node in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, value in node.items()
        if attribute.endswith("}id") and value in targets
    }


def _exceeds_row_limit(archive: zipfile.ZipFile, path: str) -> bool:
    row_count = 0
    with archive.open(path) as stream:
        while row_count <= MAX_ROWS + MAX_NON_DATA_ROWS and (chunk := stream.read(2**20)):
            row_count += sum(bool(XML_VALUE.search(row)) for row in chunk.split(b"row>"))
    return row_count > MAX_ROWS + MAX_NON_DATA_ROWS


def _format_cell(cell: object) -> str:
    return format_exact(cell) if isinstance(cell, float) else normalize_digits(str(cell).strip())


def _run_reader_subprocess(content: bytes, *arguments: str) -> Any:
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), *arguments]
    try:
        result = subprocess.run(
            command, input=content, capture_output=True, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise DataError(RANGE_TOO_LARGE) from error
    if result.returncode:
        is_too_large = re.search(b"memory|limit exceeded", result.stderr, re.IGNORECASE)
        raise DataError(RANGE_TOO_LARGE if is_too_large else UNREADABLE)
    return json.loads(result.stdout)

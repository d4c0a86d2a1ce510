"""The `points` parameter of a share link. docs/sharing.md specifies the format."""

import base64
import hashlib
import json
import zlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.data.dataset import SPLIT_NAMES, Dataset
from playground.data.limits import MAX_CLASSES
from playground.data.split_dataset import PointEdits, SplitDataset
from playground.utils.exceptions import DataError

VERSION = "1"
MAX_LINK_LENGTH = 8000
MAX_JSON_BYTES = 500_000
FINGERPRINT_LENGTH = 16  # hexadecimal digits of a SHA-256 digest
DECODING_ERRORS = (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, zlib.error)


class ColumnSelection(NamedTuple):
    """A file's sheet, columns and classes, by index, so that no name enters the link.

    The field names are JSON keys of the link format.
    """

    sheet: int
    x: tuple[int, ...]
    label: int
    classes: tuple[int, ...] | None


class ReadOptions(NamedTuple):
    """How a file's text is interpreted. The field names are JSON keys of the link format."""

    encoding: str | None = None
    case_sensitive: bool = False
    use_split: bool = True


class LinkPayload(NamedTuple):
    """What a link carries besides the settings.

    Attributes
    ----------
    table : Dataset or None
        The rows of an upload, if they fit.
    edits : PointEdits
    columns, options
        How to read the file, if the rows do not fit.
    file_fingerprint : str or None
        Identifies that file by its bytes.
    rows_fingerprint : str or None
        Identifies the CSV download, which can be used in place of the file, by its rows.
    """

    table: Dataset | None = None
    edits: PointEdits = PointEdits()
    columns: ColumnSelection | None = None
    options: ReadOptions = ReadOptions()
    file_fingerprint: str | None = None
    rows_fingerprint: str | None = None

    @property
    def requires_file(self) -> bool:
        return self.table is None and bool(self.columns or self.rows_fingerprint)


def compute_rows_fingerprint(dataset: SplitDataset) -> str:
    """Hash the inputs, labels and split of `dataset`, all of which the CSV download preserves."""
    digest = hashlib.sha256()
    for X, y in (dataset.training, dataset.validation, dataset.test):
        digest.update((X + 0.0).astype("<f8").tobytes())  # adding 0.0 normalizes −0.0
        digest.update(json.dumps(y.tolist()).encode())
    return digest.hexdigest()[:FINGERPRINT_LENGTH]


def encode_payload(payload: LinkPayload) -> str | None:
    """Return the value of the parameter, or None if its JSON exceeds `MAX_JSON_BYTES`."""
    if payload.table and payload.table.X.size > MAX_JSON_BYTES / 4:
        return None
    text = json.dumps(serialize_payload(payload), separators=(",", ":"), ensure_ascii=False)
    if len(text.encode()) > MAX_JSON_BYTES:
        return None
    body = base64.urlsafe_b64encode(zlib.compress(text.encode(), 9))
    return f"{VERSION}.{body.decode().rstrip('=')}"


def decode_payload(parameter: str) -> LinkPayload:
    """Invert `encode_payload`. Raise `DataError` for any text that it cannot have produced."""
    version, _, body = parameter.partition(".")
    if version != VERSION:
        raise DataError("This link's points are in a format that this version cannot read.")
    try:
        decompressor = zlib.decompressobj()
        text = decompressor.decompress(base64.urlsafe_b64decode(body + "=="), MAX_JSON_BYTES + 1)
        _require(len(body) <= MAX_LINK_LENGTH and decompressor.eof and len(text) <= MAX_JSON_BYTES)
        return parse_payload(json.loads(text))
    except DECODING_ERRORS as error:
        raise DataError(
            "This link's points are truncated, damaged or too many. Ask for the link again."
        ) from error


def serialize_payload(payload: LinkPayload) -> dict[str, Any]:
    """Return the JSON object of `payload`."""
    content: dict[str, Any] = {"drawn": payload.edits.drawn, "erased": sorted(payload.edits.erased)}
    if table := payload.table:
        classes = table.classes
        content["table"] = {
            "names": [*table.columns, table.label],
            "inputs": table.X.T.tolist(),
            "classes": classes,
            "targets": [classes.index(label) for label in table.y],
        }
        if table.split is not None:
            content["split"] = [SPLIT_NAMES.index(name) for name in table.split]
    optional = {
        "columns": payload.columns and payload.columns._asdict(),
        "options": payload.options != ReadOptions() and payload.options._asdict(),
        "file": payload.file_fingerprint,
        "rows": payload.rows_fingerprint,
    }
    return content | {key: value for key, value in optional.items() if value}


def parse_payload(content: dict[str, Any]) -> LinkPayload:
    """Invert `serialize_payload`. Raise one of `DECODING_ERRORS` if `content` is invalid."""
    drawn = tuple((float(x), float(y), _parse_text(label)) for x, y, label in content["drawn"])
    _require(np.isfinite([point[:2] for point in drawn]).all())
    table = _parse_table(**content["table"]) if "table" in content else None
    if table and "split" in content:
        split = np.array([SPLIT_NAMES[index] for index in content["split"]])
        _require(split.shape == table.y.shape)
        table = replace(table, split=split)
    encoding, case_sensitive, use_split = ReadOptions(**content.get("options", {}))
    return LinkPayload(
        table,
        PointEdits(drawn, frozenset(int(np.int32(row_id)) for row_id in content["erased"])),
        _parse_columns(**content["columns"]) if "columns" in content else None,
        ReadOptions(str(encoding) if encoding else None, bool(case_sensitive), bool(use_split)),
        *(_parse_text(content[key]) if key in content else None for key in ("file", "rows")),
    )


def _parse_table(
    names: list[Any], inputs: list[Any], classes: list[Any], targets: list[Any]
) -> Dataset:
    *columns, label = map(_parse_text, names)
    X = np.array(inputs, dtype=float).T
    _require(X.shape == (len(targets), len(columns)) and len(columns) in (1, 2))
    _require(np.isfinite(X).all() and len(classes) <= MAX_CLASSES)
    labels = [_parse_text(name) for name in classes]
    return Dataset(X, np.array([labels[k] for k in targets], dtype=object), tuple(columns), label)


def _parse_columns(
    sheet: int, x: list[int], label: int, classes: list[int] | None
) -> ColumnSelection:
    class_indices = None if classes is None else tuple(map(int, classes))
    columns = ColumnSelection(int(sheet), tuple(map(int, x)), int(label), class_indices)
    _require(len(x) in (1, 2))
    _require(min(columns.sheet, columns.label, *columns.x, *(class_indices or ())) >= 0)
    return columns


def _parse_text(value: Any) -> str:
    return str(value).encode().decode()  # raises on a lone surrogate, which JSON allows


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("invalid link payload")

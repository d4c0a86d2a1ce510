"""Choose how a share link carries the visitor's points."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.data.split_dataset import PointEdits
from playground.experiment.config import DataConfig
from playground.export import link
from playground.ui.state.uploads import Upload
from playground.ui.state.user_data import UPLOAD, UserData, get_edit_history, get_split_dataset


class PointsMode(Enum):
    NONE = auto()  # the settings determine the rows
    EMBEDDED = auto()
    FILE = auto()  # the recipient needs the uploaded file or the CSV download
    DOWNLOAD = auto()  # the recipient needs the CSV download


class SharedPoints(NamedTuple):
    mode: PointsMode
    parameter: str | None = None


def create_shared_points(user_data: UserData, config: DataConfig, max_length: int) -> SharedPoints:
    """Return the most complete `points` parameter that has at most `max_length` characters."""
    source = user_data.source if config.name == UPLOAD else None
    dataset = get_split_dataset(user_data, config)
    drawn, erased = get_edit_history(user_data, config).edits
    edits = PointEdits(
        tuple(drawn[-1 - row_id] for row_id in dataset.row_ids[dataset.row_ids < 0]),
        frozenset(row_id for row_id in erased if row_id >= 0),
    )
    if source is None and not any(edits):
        return SharedPoints(PointsMode.NONE)
    table = source.data if source else None
    download = link.LinkPayload(rows_fingerprint=link.compute_rows_fingerprint(dataset))
    payloads = {PointsMode.EMBEDDED: link.LinkPayload(table, _renumber_rows(edits, table))}
    if isinstance(source, Upload) and source.summary and not source.config.test_file:
        options = source.config.options
        payloads[PointsMode.FILE] = download._replace(
            edits=edits,
            columns=source.config.columns,
            # The recipient's locale may imply another code page.
            options=options._replace(encoding=options.encoding or source.summary.assumed_encoding),
            file_fingerprint=source.config.file.digest[: link.FINGERPRINT_LENGTH],
        )
    for mode, payload in payloads.items():
        if (parameter := link.encode_payload(payload)) and len(parameter) <= max_length:
            return SharedPoints(mode, parameter)
    return SharedPoints(PointsMode.DOWNLOAD, link.encode_payload(download))


def _renumber_rows(edits: PointEdits, table: Dataset | None) -> PointEdits:
    """Convert erased ids from rows of the file to rows of `table`, which is all that a link has."""
    if table is None or table.row_ids is None:
        return edits
    indices = np.flatnonzero(np.isin(table.row_ids, list(edits.erased)))
    return edits._replace(erased=frozenset(indices.tolist()))

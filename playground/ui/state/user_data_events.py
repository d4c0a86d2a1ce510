"""The events that change `UserData`. Each is a pure function of the data and the settings."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from playground.data.limits import MAX_DRAWN_POINTS, MAX_ROWS
from playground.data.split_dataset import PointEdits, SplitDataset
from playground.experiment.cache import SHARED_CACHE
from playground.experiment.config import DataConfig, ExperimentConfig
from playground.experiment.experiment import Experiment
from playground.export import link
from playground.plotting.scatter import get_point_coordinates
from playground.ui.state.data_file import DataFile, FileEvictedError
from playground.ui.state.uploads import Upload, UploadConfig, load_upload
from playground.ui.state.user_data import (
    DRAWING,
    UPLOAD,
    EditHistory,
    LinkTable,
    OpenedLink,
    UserData,
    get_edit_history,
    get_source_id,
    get_split_dataset,
    get_unedited_dataset,
)
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

MAX_PENDING_EVENTS = 200  # a client that never sends its stored copy must not fill the memory


@dataclass(frozen=True)
class Transition:
    """The result of an event. `settings` are changes, by URL parameter name."""

    user_data: UserData
    settings: Mapping[str, Any] = field(default_factory=dict)
    notices: tuple[Message, ...] = ()


class UserDataEvent:
    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        raise NotImplementedError


def apply_user_data_event(
    user_data: UserData, event: UserDataEvent, config: ExperimentConfig
) -> Transition:
    """Apply `event`, and log it for replay if the browser has yet to send its stored copy."""
    try:
        transition = event.apply(user_data, config)
    except FileEvictedError:
        transition = Transition(replace(user_data, is_restored=False))
    result = transition.user_data
    if result.is_restored or len(result.pending_events) >= MAX_PENDING_EVENTS:
        return transition
    pending_events = (*result.pending_events, (event, config))
    return replace(transition, user_data=replace(result, pending_events=pending_events))


@dataclass(frozen=True)
class SelectSource(UserDataEvent):
    """Show the data set `name`, with the edits and positive class that it last had."""

    name: str

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        user_data = replace(user_data, candidate=None, link=None)
        data_config = replace(config.data, name=self.name, use_edits=True)
        settings = {
            "data": self.name,
            "positive": user_data.positive_index if self.name == UPLOAD else 1,
            **_get_edit_settings(data_config, get_edit_history(user_data, data_config)),
        }
        return Transition(user_data, settings)


@dataclass(frozen=True)
class DrawPoint(UserDataEvent):
    x: float
    y: float
    label: str
    stroke: Hashable = None

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        dataset = get_unedited_dataset(user_data, config.data)
        history = get_edit_history(user_data, config.data)
        drawn, erased = history.edits
        if self.label not in dataset.class_order or not np.isfinite([self.x, self.y]).all():
            return Transition(user_data)
        drawn_count = len(drawn) - sum(row_id < 0 for row_id in erased)
        row_count = len(dataset.row_ids) + len(dataset.test.y) + len(drawn) - len(erased)
        if drawn_count >= MAX_DRAWN_POINTS or row_count >= MAX_ROWS:
            notice = Message(
                "That point was not added: the limits are {point_count:,} drawn points and "
                "{row_count:,} rows in all.",
                point_count=MAX_DRAWN_POINTS,
                row_count=MAX_ROWS,
            )
            return Transition(user_data, notices=(notice,))
        edits = PointEdits((*drawn, (float(self.x), float(self.y), self.label)), erased)
        return _set_history(user_data, config.data, history.push(edits, self.stroke))


@dataclass(frozen=True)
class EraseRegion(UserDataEvent):
    """Erase every row, plotted or not, within `radius` (one per axis) of the polyline `path`."""

    path: tuple[tuple[float, float], ...]
    radius: tuple[float, float]
    stroke: Hashable = None

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        dataset = get_split_dataset(user_data, config.data)
        positive = Experiment(dataset, config, SHARED_CACHE).positive
        is_erased = np.zeros(len(dataset.row_ids), dtype=bool)
        with np.errstate(all="ignore"):  # an invalid region gives NaN, which erases nothing
            # In units of the radius, the eraser is the unit disk.
            points = get_point_coordinates(dataset, positive) / self.radius
            vertices = np.reshape(self.path, (-1, 2)) / self.radius
            for start, end in pairwise([*vertices, *vertices[-1:]]):
                offsets, direction = points - start, end - start
                t = np.clip(offsets @ direction / (direction @ direction or 1), 0, 1)
                is_erased |= ((offsets - np.outer(t, direction)) ** 2).sum(axis=1) <= 1
        history = get_edit_history(user_data, config.data)
        erased = history.edits.erased.union(dataset.row_ids[is_erased].tolist())
        edits = history.edits._replace(erased=erased)
        return _set_history(user_data, config.data, history.push(edits, self.stroke))


@dataclass(frozen=True)
class UndoEdit(UserDataEvent):
    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        return _set_history(user_data, config.data, get_edit_history(user_data, config.data).undo())


@dataclass(frozen=True)
class ClearEdits(UserDataEvent):
    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        return _set_edits(user_data, config.data, PointEdits())


@dataclass(frozen=True)
class OpenLinkPoints(UserDataEvent):
    """Open a link's `points` parameter. The edits that it replaces are one undo step away."""

    parameter: str

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        try:
            payload = link.decode_payload(self.parameter)
        except DataError as error:
            return Transition(user_data, notices=(error.message,))
        if config.data.name == UPLOAD and payload.requires_file:
            opened = OpenedLink(self.parameter, payload, is_waiting_for_file=True)
            waiting = replace(user_data, link=opened, candidate=None)
            if user_data.upload and _is_link_upload(user_data.upload, payload):
                return OpenFile(user_data.upload.config.file).apply(waiting, config)
            return Transition(waiting)
        table = LinkTable(payload.table) if payload.table else user_data.link_table
        result = replace(user_data, link=None, link_table=table)
        class_order = get_unedited_dataset(result, config.data).class_order
        if any(label not in class_order for _, _, label in payload.edits.drawn):
            notice = Message("This link's drawn points do not belong to its data set.")
            return Transition(result, notices=(notice,))
        opened = OpenedLink(self.parameter, payload, get_source_id(result, config.data))
        return _set_edits(replace(result, link=opened), config.data, payload.edits)


@dataclass(frozen=True)
class OpenFile(UserDataEvent):
    """Read a new file. It replaces the current one only if it is usable."""

    file: DataFile
    locale: str | None = None

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        upload_config = UploadConfig(self.file, self.locale)
        if user_data.link and user_data.link.payload.requires_file:
            return _open_link_file(user_data, upload_config, user_data.link, config)
        return _set_upload(user_data, load_upload(upload_config))


@dataclass(frozen=True)
class ConfigureUpload(UserDataEvent):
    """Read the upload or the candidate again, with other choices."""

    upload_config: UploadConfig

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        return _set_upload(user_data, load_upload(self.upload_config))


@dataclass(frozen=True)
class DiscardCandidate(UserDataEvent):
    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        return Transition(replace(user_data, candidate=None))


@dataclass(frozen=True)
class CloseLink(UserDataEvent):
    """Return from a link's data to the visitor's own upload."""

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        user_data = replace(user_data, link=None, link_table=None, candidate=None)
        return Transition(user_data, {"data": UPLOAD, "positive": user_data.positive_index})


@dataclass(frozen=True)
class ForgetUserData(UserDataEvent):
    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        empty = UserData(is_restored=True, forget_count=user_data.forget_count + 1)
        settings = {"data": DataConfig().name, "positive": 1} if config.data.name == UPLOAD else {}
        return Transition(empty, {**settings, "edits": False})


@dataclass(frozen=True)
class RestoreUserData(UserDataEvent):
    """Adopt the browser's copy, if it has one, and replay the events that came before it."""

    stored: UserData | None

    def apply(self, user_data: UserData, config: ExperimentConfig) -> Transition:
        if user_data.is_restored:
            return Transition(user_data)
        restored = replace(self.stored or user_data, is_restored=True, pending_events=())
        for event, event_config in user_data.pending_events if self.stored else ():
            restored = apply_user_data_event(restored, event, event_config).user_data
        notices: tuple[Message, ...] = ()
        if not restored.is_restored:  # an event needs a file that the browser does not have
            notices = (Message("The server no longer has that file. Upload it again."),)
        count = user_data.forget_count
        restored = replace(restored, is_restored=True, pending_events=(), forget_count=count)
        return Transition(restored, notices=notices)


def _get_edit_settings(config: DataConfig, history: EditHistory) -> dict[str, Any]:
    """The URL says whether edits apply, so they cannot change the rows of another link."""
    return {"edits": history.can_clear and config.name not in (DRAWING, UPLOAD)}


def _set_history(user_data: UserData, config: DataConfig, history: EditHistory) -> Transition:
    if history == get_edit_history(user_data, config):
        return Transition(user_data)
    histories = {**user_data.histories, get_source_id(user_data, config): history}
    return Transition(replace(user_data, histories=histories), _get_edit_settings(config, history))


def _set_edits(user_data: UserData, config: DataConfig, edits: PointEdits) -> Transition:
    history = get_edit_history(user_data, replace(config, use_edits=True))
    return _set_history(user_data, config, history.push(edits))


def _set_upload(user_data: UserData, upload: Upload) -> Transition:
    if upload.data is None:
        return Transition(replace(user_data, candidate=upload))
    previous = user_data.source
    settings: dict[str, Any] = {"data": UPLOAD, "edits": False}
    is_same_file = (
        isinstance(previous, Upload) and previous.config.file.digest == upload.config.file.digest
    )
    # A download has a split, and gives the same fit only if every setting is kept.
    if not is_same_file and upload.data.split is None:
        settings["positive"], user_data = 1, replace(user_data, positive_index=1)
    return Transition(
        replace(user_data, upload=upload, candidate=None, link_table=None, link=None), settings
    )


def _is_link_download(upload: Upload, payload: link.LinkPayload) -> bool:
    """Whether `upload` is the CSV download of the rows that the link was made from."""
    if upload.data is None or upload.data.split is None:
        return False
    dataset = SplitDataset.from_dataset(upload.data)
    return link.compute_rows_fingerprint(dataset) == payload.rows_fingerprint


def _is_link_upload(upload: Upload, payload: link.LinkPayload) -> bool:
    is_same_file = upload.config.file.digest[: link.FINGERPRINT_LENGTH] == payload.file_fingerprint
    return is_same_file or _is_link_download(upload, payload)


def _open_link_file(
    user_data: UserData, upload_config: UploadConfig, opened: OpenedLink, config: ExperimentConfig
) -> Transition:
    """Read a file as the link specifies. One that differs stays a candidate until confirmed."""
    payload = opened.payload
    is_same_file = upload_config.file.digest[: link.FINGERPRINT_LENGTH] == payload.file_fingerprint
    options = payload.options._replace(encoding=None, use_split=True)
    upload = None if is_same_file else load_upload(replace(upload_config, options=options))
    # A download has its own columns, and already includes the edits.
    is_download = bool(upload and upload.data and upload.data.split is not None)
    if payload.columns and not is_download:
        columns = payload.columns._asdict()
        linked = load_upload(replace(upload_config, options=payload.options, **columns))
        upload = linked if linked.data or upload is None else upload
    assert upload
    if payload.rows_fingerprint is None:
        # A link without fingerprints cannot reject a file, so its columns apply to the next too.
        is_match = is_download or upload.config.columns == payload.columns
    else:
        is_match = is_same_file or _is_link_download(upload, payload)
    if upload.data and not is_match:
        error = Message("This file differs from the one that the link was made from.")
        upload = replace(upload, error=error)
    if upload.error:
        return Transition(replace(user_data, candidate=upload))
    user_data = _set_upload(user_data, upload).user_data
    if is_same_file:
        user_data = _set_edits(user_data, config.data, payload.edits).user_data
    if payload.rows_fingerprint is None:
        user_data = replace(user_data, link=replace(opened, is_waiting_for_file=False))
    return Transition(user_data, {"data": UPLOAD})

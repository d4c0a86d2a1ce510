"""The visitor's own data, which does not fit in a URL: an upload, a link's rows and point edits.

Everything here is immutable. `user_data_events` has the changes.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from playground.data.dataset import Dataset
from playground.data.generators import GENERATORS
from playground.data.split_dataset import PointEdits, SplitDataset
from playground.experiment.cache import SHARED_CACHE
from playground.experiment.config import DataConfig, ExperimentConfig
from playground.experiment.datasets import load_split_dataset, split_dataset
from playground.export.link import LinkPayload
from playground.ui.state.uploads import Upload
from playground.utils.lazy import lazy_property

DRAWING, UPLOAD = "draw", "upload"  # the values of `DataConfig.name` that have no rows of their own
MAX_UNDO_COUNT = 200


@dataclass(frozen=True)
class EditHistory:
    """The edits on one source, and their earlier states."""

    edits: PointEdits = field(default_factory=PointEdits)
    undo_stack: tuple[PointEdits, ...] = ()
    sample_id: str = ""  # identifies the generated rows to which the erased ids refer
    stroke: Hashable = None  # the stroke that made the last change

    @property
    def can_undo(self) -> bool:
        return bool(self.undo_stack)

    @property
    def can_clear(self) -> bool:
        return any(self.edits)

    def push(self, edits: PointEdits, stroke: Hashable = None) -> "EditHistory":
        """Make `edits` current. All the changes of one `stroke` are one undo step."""
        if edits == self.edits:
            return self
        is_same_stroke = stroke is not None and stroke == self.stroke
        undo_stack = self.undo_stack if is_same_stroke else (*self.undo_stack, self.edits)
        return EditHistory(edits, undo_stack[-MAX_UNDO_COUNT:], self.sample_id, stroke)

    def undo(self) -> "EditHistory":
        if not self.undo_stack:
            return self
        return EditHistory(self.undo_stack[-1], self.undo_stack[:-1], self.sample_id)

    def rebase(self, sample_id: str) -> "EditHistory":
        """Keep the drawn points on another sample, but not the ids of erased rows."""
        if sample_id == self.sample_id:
            return self
        *undo_stack, edits = (
            state._replace(erased=frozenset(row_id for row_id in state.erased if row_id < 0))
            for state in (*self.undo_stack, self.edits)
        )
        return EditHistory(edits, tuple(undo_stack), sample_id)


@dataclass(frozen=True, eq=False)
class LinkTable:
    """The rows that came in a link."""

    data: Dataset

    @lazy_property
    def source_id(self) -> str:
        return SplitDataset.from_dataset(self.data).digest

    @lazy_property
    def cache_key(self) -> Hashable:
        return self.source_id, None if self.data.split is None else self.data.split.tobytes()


@dataclass(frozen=True)
class OpenedLink:
    """A link's `points` parameter, which stays in the URL while it describes what is shown."""

    parameter: str
    payload: LinkPayload
    source_id: str = ""
    is_waiting_for_file: bool = False


@dataclass(frozen=True)
class UserData:
    """The state that the browser stores, and that of its restoration.

    Attributes
    ----------
    upload : Upload or None
        The last usable file.
    candidate : Upload or None
        A file, or a choice of columns, that is not usable yet.
    link_table : LinkTable or None
        Shown in place of `upload`, which is kept.
    link : OpenedLink or None
    histories : mapping from source id to EditHistory
    positive_index : int
        The positive class of the upload, remembered while another source is shown.
    is_restored : bool
        Whether the browser has sent its stored copy.
    pending_events : tuple of (event, config)
        The events since the session began, to be replayed on that copy.
    forget_count : int
        Incremented to make the browser delete its copy.
    """

    upload: Upload | None = None
    candidate: Upload | None = None
    link_table: LinkTable | None = None
    link: OpenedLink | None = None
    histories: Mapping[str, EditHistory] = field(default_factory=dict)
    positive_index: int = 1
    is_restored: bool = False
    pending_events: tuple[tuple[Any, Any], ...] = ()
    forget_count: int = 0

    @property
    def is_waiting_for_file(self) -> bool:
        """Whether a link needs a file that has not been uploaded."""
        return self.link is not None and self.link.is_waiting_for_file

    @property
    def source(self) -> Upload | LinkTable | None:
        """What `data=upload` shows."""
        return None if self.is_waiting_for_file else self.link_table or self.upload

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing for the browser to store."""
        has_edits = any(each.can_clear or each.can_undo for each in self.histories.values())
        return not (self.upload or self.link_table or has_edits)


def remember_positive_class(user_data: UserData, config: ExperimentConfig) -> UserData:
    """Record the positive class while the upload is shown, so that it returns with the upload."""
    is_shown = config.data.name == UPLOAD and user_data.source is not None
    if not is_shown or user_data.positive_index == config.positive_index:
        return user_data
    return replace(user_data, positive_index=config.positive_index)


def get_source_id(user_data: UserData, config: DataConfig) -> str:
    """Identify the plane and classes that `config` shows. Each has its own edits."""
    if config.name == UPLOAD and user_data.source:
        return user_data.source.source_id
    generator = GENERATORS.get(config.name)
    is_multiclass = generator and generator.is_multiclass
    return f"{config.name}/{config.class_count}" if is_multiclass else config.name


def get_edit_history(user_data: UserData, config: DataConfig) -> EditHistory:
    """Return the edits that apply under `config`. Those it turns off are one undo step away."""
    sample = (config.row_count, config.noise, config.seed, config.positive_share)
    sample_id = repr(sample) if config.name in GENERATORS else ""
    history = user_data.histories.get(get_source_id(user_data, config), EditHistory())
    history = history.rebase(sample_id)
    is_enabled = config.use_edits or config.name in (DRAWING, UPLOAD)
    return history if is_enabled else history.push(PointEdits())


def get_unedited_dataset(user_data: UserData, config: DataConfig) -> SplitDataset:
    config = replace(config, use_edits=False)
    if config.name == UPLOAD and user_data.source:
        return SHARED_CACHE.get_or_compute(_split_source, user_data.source, config)
    return SHARED_CACHE.get_or_compute(load_split_dataset, config)


def get_split_dataset(user_data: UserData, config: DataConfig) -> SplitDataset:
    """Return the rows that `config` shows, from any source, with the edits applied."""
    dataset = get_unedited_dataset(user_data, config)
    edits = get_edit_history(user_data, config).edits
    return dataset.apply_edits(edits)


def get_link_points(user_data: UserData, config: DataConfig) -> str | None:
    """Return the `points` parameter of the last link opened, if it describes what is shown."""
    link = user_data.link
    if link is None:
        return None
    if link.payload.requires_file:
        is_current = config.name == UPLOAD and link.is_waiting_for_file
    else:
        is_current = (
            link.source_id == get_source_id(user_data, config)
            and link.payload.edits == get_edit_history(user_data, config).edits
        )
    return link.parameter if is_current else None


def _split_source(source: Upload | LinkTable, config: DataConfig) -> SplitDataset:
    assert source.data
    return split_dataset(source.data, config)

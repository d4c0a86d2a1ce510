"""From an uploaded file and the choices made in it to a data set."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from playground.data.dataset import TEST, UNASSIGNED, Dataset
from playground.data.limits import MAX_ROWS
from playground.export.link import ColumnSelection, ReadOptions
from playground.ui.state.data_file import DataFile, release_free_memory
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

if TYPE_CHECKING:
    from playground.readers import Table

MAX_LISTED_CLASSES = 300
PREVIEW_SHAPE = (5, 50)


@dataclass(frozen=True)
class UploadConfig:
    """A file and all the choices that determine its rows. What is None is inferred."""

    file: DataFile
    locale: str | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    sheet: int | None = None
    x: tuple[int, ...] | None = None
    label: int | None = None
    classes: tuple[int, ...] | None = None  # indices into the label's sorted classes
    column_names: tuple[tuple[int, str], ...] = ()  # typed by the user, by column index
    test_file: DataFile | None = None

    @property
    def columns(self) -> ColumnSelection | None:
        if self.x is None or self.label is None:
            return None
        return ColumnSelection(self.sheet or 0, self.x, self.label, self.classes)

    @property
    def files(self) -> list[DataFile]:
        return [file for file in (self.file, self.test_file) if file]


@dataclass(frozen=True, eq=False)
class TableSummary:
    """What the upload controls show, so that a session need not keep the parsed table."""

    names: tuple[str, ...]
    sheets: tuple[str, ...]
    numeric_columns: tuple[int, ...]
    class_counts: tuple[tuple[str, int], ...]  # of the label
    preview: pd.DataFrame
    row_count: int
    has_header: bool
    assumed_encoding: str | None
    has_merged_labels: bool
    has_split: bool = False


@dataclass(frozen=True, eq=False)
class Upload:
    """The result of reading `config`: either `data` or `error`."""

    config: UploadConfig
    summary: TableSummary | None = None  # None if the file has no table
    data: Dataset | None = None
    error: Message | None = None

    @property
    def source_id(self) -> str:
        """Identifies the plane of the points. It does not depend on the classes selected."""
        config = self.config
        return f"{config.file.digest}/{config.sheet}/{config.x}/{config.label}"

    @property
    def cache_key(self) -> Hashable:
        return repr(self.config)


def load_upload(config: UploadConfig) -> Upload:
    """Read `config.file`. In the result's config, the inferred choices are filled in."""
    from playground import readers

    summary = None
    try:
        table = _open_table(config.file, config.sheet, config)
        config = replace(config, sheet=table.sheet_index)
        summary = _summarize_table(table, config.label)
        x, label = readers.infer_columns(table, config.x, config.label)
        config, summary = replace(config, x=x, label=label), _summarize_table(table, label)
        names = [name for name, _ in summary.class_counts]
        classes = config.classes and [names[i] for i in config.classes if i < len(names)]
        data = readers.select_dataset(table, x, label, classes)
        summary = replace(summary, has_split=data.split is not None)
        if not config.options.use_split:
            data = replace(data, split=None)
        if config.test_file:
            data = _append_test_rows(data, table, config.test_file, config)
    except DataError as error:
        return Upload(config, summary, error=error.message)
    finally:
        release_free_memory()
    typed_names = dict(config.column_names)
    columns = tuple(typed_names.get(index) or table.names[index] for index in x)
    return Upload(config, summary, replace(data, columns=columns))


def _append_test_rows(
    data: Dataset, table: "Table", test_file: DataFile, config: UploadConfig
) -> Dataset:
    """Add the same columns of `test_file`: by name if both files have a header, else by index."""
    from playground import readers

    assert config.x is not None and config.label is not None
    try:
        test_table = test_file.open_table(None, None, config.options.case_sensitive, config.locale)
        if test_table.is_encoding_assumed and config.options.encoding:
            test_table = _open_table(test_file, None, config)
        keys: list[int | str] = [*config.x, config.label]
        if table.has_header and test_table.has_header:
            keys = [table.names[index] for index in (*config.x, config.label)]
        elif len(table.columns) != len(test_table.columns):
            raise DataError(
                "It has {count} columns, but the training file has {expected}.",
                count=len(test_table.columns),
                expected=len(table.columns),
            )
        test = readers.select_dataset(test_table, keys[:-1], keys[-1], check_class_count=False)
        spellings = {name.casefold(): name for name in data.classes}
        if table.columns[config.label].case_sensitive:
            spellings = {}
        y = np.array([spellings.get(name.casefold(), name) for name in test.y.tolist()], object)
        is_known = pd.Index(y).isin(data.classes)
        if not is_known.any():
            raise DataError("None of its labels is a class of the training file.")
        if len(data.y) + is_known.sum() > MAX_ROWS:
            raise DataError("The two files are over the limit of {limit:,} rows.", limit=MAX_ROWS)
    except DataError as error:
        raise DataError("The test file cannot be used. {cause}", cause=error.message) from error
    notices = data.notices
    if count := len(test.skipped) + int(
        (~is_known & ~pd.Index(y).isin(data.excluded_classes)).sum()
    ):
        notice = Message(
            "Test rows skipped for a missing value or a new class: {count:,}.", count=count
        )
        notices = (*notices, notice)
    assert data.row_ids is not None
    split = np.full(len(data.y), UNASSIGNED) if data.split is None else data.split
    return replace(
        data,
        X=np.vstack([data.X, test.X[is_known]]),
        y=np.append(data.y.astype(object), y[is_known]),
        split=np.append(split, np.full(is_known.sum(), TEST)),
        row_ids=np.append(data.row_ids, table.row_count + np.flatnonzero(is_known)),
        notices=notices,
    )


def _open_table(file: DataFile, sheet: int | None, config: UploadConfig) -> "Table":
    options = config.options
    return file.open_table(sheet, options.encoding, options.case_sensitive, config.locale)


def _summarize_table(table: "Table", label: int | None) -> TableSummary:
    from playground import readers

    has_label = label is not None and label < len(table.names)
    class_counts = readers.count_classes(table, label or 0) if has_label else {}
    return TableSummary(
        table.names,
        table.sheets,
        tuple(readers.get_numeric_columns(table)),
        tuple(class_counts.items())[:MAX_LISTED_CLASSES],
        table.get_preview(PREVIEW_SHAPE[0]).iloc[:, : PREVIEW_SHAPE[1]].astype(object),
        table.row_count,
        table.has_header,
        table.encoding if table.is_encoding_assumed else None,
        has_label and bool(table.columns[label or 0].merged_spellings),
    )

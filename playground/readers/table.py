"""A file's table: named columns of text, parsed as numbers or labels on demand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from playground.data.dataset import SkippedRow
from playground.readers.labels import MISSING_LABELS, MISSING_NUMBERS, group_labels, normalize_text
from playground.readers.numbers import NUMBER, parse_numbers
from playground.utils.exceptions import DataError
from playground.utils.lazy import lazy_property
from playground.utils.messages import Message
from playground.utils.typing import Floats

Key = str | int  # a name, or an index from 0
Keys = Key | Sequence[Key]


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # a `Message` if the file gives none
    cells: pd.Series  # text, indexed by the file's row numbers
    has_name: bool  # whether the file names it
    decimal_separator: str  # as `infer_decimal_separator` returns it for the file
    case_sensitive: bool = False
    missing_values: frozenset[str] = MISSING_LABELS

    @lazy_property
    def numeric_share(self) -> float:
        """The fraction of the non-missing cells that are numbers."""
        present = self.cells[~self.cells.isin(MISSING_NUMBERS)]
        return float(present.str.fullmatch(NUMBER.pattern).sum() / max(1, len(present)))

    @property
    def is_numeric(self) -> bool:
        return self.numeric_share > 0.5

    @lazy_property
    def unique_count(self) -> int:
        return self.cells.nunique()

    @lazy_property
    def numbers(self) -> Floats:
        return parse_numbers(self.cells, self.decimal_separator)

    @lazy_property
    def labels(self) -> pd.Series:
        """Each row's class in its most common spelling, or "" where it is missing."""
        names = {cell: next(iter(group.values())) for group in self._groups for cell in group}
        return self.cells.map(dict.fromkeys(self.missing_values, "") | names)

    @lazy_property
    def class_counts(self) -> dict[str, int]:
        return {str(name): count for name, count in self.labels.value_counts().items() if name}

    @property
    def merged_spellings(self) -> list[list[str]]:
        """The groups of labels that differ only in case and were read as one class."""
        return [names for group in self._groups if len(names := sorted({*group.values()})) > 1]

    @lazy_property
    def _groups(self) -> list[dict[str, str]]:
        return group_labels(self.cells[~self.cells.isin(self.missing_values)], self.case_sensitive)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    skipped: tuple[SkippedRow, ...] = ()  # rows that are unusable for any choice of columns
    declared_label: int | None = None  # the label column, if the file's format specifies it
    declared_inputs: tuple[int, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet_index: int = 0
    encoding: str | None = None
    is_encoding_assumed: bool = False  # it is a code page, which no file identifies
    notices: tuple[Message, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    @property
    def has_header(self) -> bool:
        return any(column.has_name for column in self.columns)

    def get_preview(self, row_count: int) -> pd.DataFrame:
        """Return the first rows as text, indexed by their numbers in the file."""
        return pd.concat([column.cells.head(row_count) for column in self.columns], axis=1)

    def get_index(self, key: Key) -> int:
        index = find_index(key, self.names)
        if index is None:
            raise DataError(
                "There is no column {key!r}. Choose from {names}, or an index from 0 to {last}.",
                key=key,
                names=format_names(self.names),
                last=len(self.columns) - 1,
            )
        return index

    def with_columns(self, **changes: Any) -> "Table":
        """Return a table with these fields replaced in every column."""
        return replace(self, columns=tuple(replace(column, **changes) for column in self.columns))


def find_index(key: Key, names: Sequence[str]) -> int | None:
    """Resolve a name or an index. A name may differ in case and spacing if it is unambiguous."""
    if isinstance(key, str):
        folded = [normalize_text(name).casefold() for name in (key, *names)]
        if key in names:
            return names.index(key)
        return folded[1:].index(folded[0]) if folded.count(folded[0]) == 2 else None
    is_integer = isinstance(key, int | np.integer) and not isinstance(key, bool)
    return int(key) % len(names) if is_integer and -len(names) <= key < len(names) else None


def quote_text(text: str) -> str:
    """Quote text from a file, truncated for use in a message."""
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'


def format_names(names: Sequence[str]) -> str:
    return ", ".join(map(quote_text, names[:12])) + (", …" if len(names) > 12 else "")

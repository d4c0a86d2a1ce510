"""Labeled points, from any source."""

import math
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.utils.typing import Floats, Integers, Labels, Mask

# The values of `Dataset.split`. All but UNASSIGNED also appear in the CSV download.
SPLIT_NAMES = TRAINING, VALIDATION, TEST, UNASSIGNED = "training", "validation", "test", ""
DEFAULT_LABEL_NAME = Message("class")


class Rows(NamedTuple):
    X: Floats
    y: Labels


class SkippedRow(NamedTuple):
    """A row of a file that was not loaded."""

    row: int  # the line or spreadsheet row number, from 1
    reason: str  # a `Message`


class Distribution(Protocol):
    """The joint distribution of inputs and labels that generated a data set."""

    def sample(self, row_count: int, seed: int) -> Rows:
        """Draw `row_count` new rows. The data set's own seed reproduces its rows."""

    def compute_scores(self, X: Floats) -> Floats:
        """Return log P(class | x) up to a constant per row, with shape (row_count, class_count)."""

    def compute_probabilities(self, X: Floats) -> Floats:
        """Return P(class | x), with shape (row_count, class_count)."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels in column order, including any that a small sample lacks."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Points with one or two inputs and a text label.

    Attributes
    ----------
    X : ndarray of shape (row_count, 1) or (row_count, 2)
    y : ndarray of str, of shape (row_count,)
    columns : tuple of str
        The names of the columns of `X`.
    label : str
        The name of `y`.
    skipped : tuple of (row, reason)
        The rows of a file that were not loaded.
    distribution : Distribution or None
        The source of generated data.
    split : ndarray of str, of shape (row_count,), or None
        "training", "validation" or "test", if the file has a `split` column.
    encoding : str or None
        The encoding with which a text file was decoded.
    notices : tuple of str
        Assumptions made in reading a file, such as labels merged by case.
    row_ids : ndarray of int, of shape (row_count,), or None
        Each row's index in the file's table, which does not depend on the classes selected.
    excluded_classes : tuple of str
        The classes of the file that were not selected.
    class_titles : tuple of Message
        The translatable forms of the labels of built-in data. Each equals its label.
    """

    X: Floats
    y: Labels
    columns: tuple[str, ...]
    label: str = DEFAULT_LABEL_NAME
    skipped: tuple[SkippedRow, ...] = ()
    distribution: Distribution | None = None
    split: Labels | None = None
    encoding: str | None = None
    notices: tuple[str, ...] = ()
    row_ids: Integers | None = None
    excluded_classes: tuple[str, ...] = ()
    class_titles: tuple[str, ...] = ()

    @property
    def classes(self) -> list[str]:
        """The distinct labels, in sorted order."""
        return sort_classes(set(self.y.tolist()))

    @property
    def true_scores(self) -> Callable[[Floats], Floats] | None:
        """The distribution's `compute_scores`, or None if the data is not generated."""
        return self.distribution.compute_scores if self.distribution else None

    def true_probability(self, X: Any) -> Floats:
        """Return P(class | x) under the distribution that generated the data.

        Parameters
        ----------
        X : array-like of shape (row_count, input_count)
            A DataFrame that uses the names in `columns` is matched by name.

        Returns
        -------
        ndarray of shape (row_count, class_count)
            One column per class of the generator, in sorted order.
        """
        if self.distribution is None:
            raise DataError("true_probability requires generated data.")
        with np.errstate(all="ignore"):
            probabilities = self.distribution.compute_probabilities(self._validate_points(X))
        if not np.isfinite(probabilities).all():
            raise DataError("X has values so large that the true probabilities overflow.")
        return probabilities

    def select_rows(self, selector: Mask | Integers | slice) -> "Dataset":
        """Return a copy with only the rows that `selector` indexes."""
        return replace(
            self,
            X=self.X[selector],
            y=self.y[selector],
            split=None if self.split is None else self.split[selector],
            row_ids=None if self.row_ids is None else self.row_ids[selector],
        )

    def _validate_points(self, X: Any) -> Floats:
        input_count = len(self.columns)
        if isinstance(X, pd.Series) and X.index.inferred_type == "string" and input_count == 2:
            X = X.to_frame().T
        # Normalization lets "x1" name the column "x₁".
        names, expected = (
            [unicodedata.normalize("NFKC", str(name)) for name in each]
            for each in (X.columns if isinstance(X, pd.DataFrame) else (), self.columns)
        )
        if set(names) & set(expected):
            if sorted(names) != sorted(expected):
                raise DataError(
                    "X must have the columns {expected}; got {actual}.",
                    expected=list(self.columns),
                    actual=names,
                )
            X = X.iloc[:, [names.index(name) for name in expected]]
        try:
            array = np.asarray(X)
            is_real = array.dtype.kind not in "cmM" and not np.ma.is_masked(X)
            points = array.astype(float) if is_real else np.array(np.nan)
        except (TypeError, ValueError, OverflowError):
            points = np.array(np.nan)
        if not np.isfinite(points).all():
            raise DataError("X must be a rectangular array of finite real numbers.")
        if points.ndim < 2 and (input_count == 1 or points.size in (0, input_count)):
            points = points.reshape(-1, input_count)
        if points.shape[1:] != (input_count,):
            raise DataError(
                "X must have shape (row_count, {input_count}); got {shape}.",
                input_count=input_count,
                shape=points.shape,
            )
        return points


def sort_classes(labels: Iterable[Any]) -> list[Any]:
    """Sort numeric labels by value, followed by text labels in case-insensitive order."""

    def get_sort_key(label: Any) -> tuple[float, str, str]:
        try:
            value = float(label)
        except (TypeError, ValueError):
            value = math.inf
        return (value if math.isfinite(value) else math.inf, str(label).casefold(), str(label))

    return sorted(labels, key=get_sort_key)

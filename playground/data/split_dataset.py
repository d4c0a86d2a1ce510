"""A data set split into training, validation and test rows, with the user's point edits."""

import hashlib
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from playground.data.dataset import TEST, UNASSIGNED, VALIDATION, Dataset, Rows
from playground.data.limits import MAX_CLASSES
from playground.data.split import create_holdout_masks
from playground.utils.lazy import lazy_property
from playground.utils.typing import Integers, Mask

EMPTY_DATASET = Dataset(np.empty((0, 2)), np.empty(0, dtype=object), ("x₁", "x₂"))


class PointEdits(NamedTuple):
    """Drawn and erased points. A data set's rows have ids from 0, and drawn points −1, −2, …"""

    drawn: tuple[tuple[float, float, str], ...] = ()
    erased: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class SplitDataset:
    """The rows of an experiment.

    Test rows are stored apart from `data`, so that they cannot leak into scaling, folds or axes.

    Attributes
    ----------
    data : Dataset
        The training and validation rows.
    validation_mask : ndarray of bool, of shape (row_count,)
    row_ids : ndarray of int, of shape (row_count,)
        The ids to which `PointEdits.erased` refers.
    class_order : tuple of str
        Every class that is present or can be drawn, in color order. Those of built-in data may
        be `Message`s.
    test : Rows
        The test rows, possibly none. Each of their classes has a training row.
    has_fixed_validation, has_fixed_test : bool
        Whether the files assign those rows, in which case the share has no effect.
    unedited : SplitDataset or None
        The rows before `apply_edits`.
    """

    data: Dataset
    validation_mask: Mask
    row_ids: Integers
    class_order: tuple[str, ...]
    test: Rows
    has_fixed_validation: bool = False
    has_fixed_test: bool = False
    unedited: "SplitDataset | None" = None

    @classmethod
    def from_dataset(
        cls, data: Dataset, validation_share: float = 0.0, seed: int = 0, test_share: float = 0.0
    ) -> "SplitDataset":
        """Split `data` by class. Rows that `data.split` assigns keep their assignment."""
        split = np.full(len(data.y), UNASSIGNED) if data.split is None else data.split
        validation_mask, test_mask = split == VALIDATION, split == TEST
        is_unassigned, has_fixed_test = split == UNASSIGNED, data.split is not None
        validation_mask[is_unassigned], test_mask[is_unassigned] = create_holdout_masks(
            data.y[is_unassigned], validation_share, 0 if has_fixed_test else test_share, seed
        )
        row_ids = np.arange(len(data.y)) if data.row_ids is None else data.row_ids
        non_test = replace(data, split=None, row_ids=None).select_rows(~test_mask)
        titles = {title: title for title in data.class_titles}
        classes = [titles.get(label, label) for label in non_test.classes]
        reserved = {*classes, *data.excluded_classes}
        unused = (str(number) for number in count(len(classes)) if str(number) not in reserved)
        return cls(
            non_test,
            validation_mask[~test_mask],
            row_ids[~test_mask],
            (*classes, *islice(unused, MAX_CLASSES - len(classes))),
            Rows(data.X[test_mask], data.y[test_mask]),
            has_fixed_validation=has_fixed_test and not is_unassigned.any(),
            has_fixed_test=has_fixed_test,
        )._require_training_rows()

    def apply_edits(self, edits: PointEdits) -> "SplitDataset":
        """Add the drawn points as training rows, and remove the erased rows.

        The other rows keep their split. Points of a class outside `class_order` are ignored.
        """
        if edits == PointEdits():
            return self
        points = np.array([point[:2] for point in edits.drawn]).reshape(-1, 2)
        labels = np.array([point[2] for point in edits.drawn], dtype=object)
        row_ids = np.append(self.row_ids, -1 - np.arange(len(labels)))
        X = np.vstack([self.data.X, points[:, : self.data.X.shape[1]]])
        y = np.append(self.data.y.astype(object), labels)
        is_kept = ~np.isin(row_ids, list(edits.erased)) & pd.Index(y).isin(self.class_order)
        return replace(
            self,
            # Edited rows are no longer a sample of the distribution.
            data=replace(self.data, X=X[is_kept], y=y[is_kept], distribution=None),
            validation_mask=np.append(self.validation_mask, np.zeros(len(labels), bool))[is_kept],
            row_ids=row_ids[is_kept],
            unedited=self,
        )._require_training_rows()

    def _require_training_rows(self) -> "SplitDataset":
        """Train on a class that has only validation rows, and drop one that has only test rows."""
        labels = pd.Index(self.data.y)
        is_trained = labels.isin(labels[~self.validation_mask].unique())
        is_known = pd.Index(self.test.y).isin(labels.unique())
        test = Rows(self.test.X[is_known], self.test.y[is_known])
        return replace(self, validation_mask=self.validation_mask & is_trained, test=test)

    def take_first(self, row_count: int) -> "SplitDataset":
        """Return the first `row_count` rows of `data`, and at most as many test rows."""
        return replace(
            self,
            data=self.data.select_rows(slice(row_count)),
            validation_mask=self.validation_mask[:row_count],
            row_ids=self.row_ids[:row_count],
            test=Rows(self.test.X[:row_count], self.test.y[:row_count]),
        )

    @lazy_property
    def training(self) -> Rows:
        return Rows(self.data.X[~self.validation_mask], self.data.y[~self.validation_mask])

    @lazy_property
    def validation(self) -> Rows:
        return Rows(self.data.X[self.validation_mask], self.data.y[self.validation_mask])

    @property
    def non_test(self) -> Rows:
        """The training and validation rows, in their original order."""
        return Rows(self.data.X, self.data.y)

    @lazy_property
    def without_test_rows(self) -> "SplitDataset":
        """The same split with an empty test set, so that `cache_key` ignores the test rows."""
        if not len(self.test.y):
            return self
        unedited = self.unedited and self.unedited.without_test_rows
        return replace(self, test=Rows(self.test.X[:0], self.test.y[:0]), unedited=unedited)

    @lazy_property
    def class_counts(self) -> dict[str, tuple[int, int]]:
        """The training and validation row counts of each class that is present."""
        counts = {}
        for label in self.class_order:
            is_validation = self.validation_mask[self.data.y == label]
            if len(is_validation):
                counts[label] = (int((~is_validation).sum()), int(is_validation.sum()))
        return counts

    @property
    def cache_key(self) -> str:
        return self.digest

    @lazy_property
    def digest(self) -> str:
        """A SHA-256 digest of every row, so that different files have different cache keys."""
        data = self.data
        codes, labels = pd.factorize(np.append(data.y, self.test.y))
        names = (labels.tolist(), self.class_order, data.columns, data.label)
        metadata = (data.distribution, data.skipped, self.unedited and self.unedited.digest)
        digest = hashlib.sha256(repr((names, metadata, data.X.shape)).encode())
        for array in (data.X, self.test.X, codes, self.validation_mask, self.row_ids):
            digest.update(array.tobytes())
        return digest.hexdigest()

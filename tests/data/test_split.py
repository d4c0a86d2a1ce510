from dataclasses import replace

import numpy as np
import pytest

import playground as pg
from playground.data.split import assign_stratified_folds, create_holdout_masks
from playground.data.split_dataset import PointEdits, SplitDataset

LABELS = np.array(["a"] * 100 + ["b"] * 20 + ["c"])
MOONS = pg.generate("moons")


def test_splits_are_stratified_and_leave_every_class_a_training_row():
    validation_mask, test_mask = create_holdout_masks(LABELS, 0.5, 0.2, seed=3)
    assert [validation_mask[label == LABELS].sum() for label in "abc"] == [50, 10, 0]
    assert [test_mask[label == LABELS].sum() for label in "abc"] == [20, 4, 0]
    assert not (validation_mask & test_mask).any()
    assert np.bincount(assign_stratified_folds(LABELS, 5)[LABELS == "b"]).tolist() == [4] * 5


def test_generated_rows_and_their_split_never_change():
    """Links hold only a seed, so these values are part of the link format."""
    sums = [pg.generate(name, seed=5).X.sum() for name in ("line", "moons", "spirals", "blobs")]
    assert sums == pytest.approx([596.323971, 148.71014, 19.091516, 2.569908])
    dataset = SplitDataset.from_dataset(pg.generate("moons", rows=20), 0.3, seed=5)
    assert np.flatnonzero(dataset.validation_mask).tolist() == [2, 5, 10, 12, 17, 19]


def test_test_rows_are_in_no_other_set():
    dataset = SplitDataset.from_dataset(MOONS, 0.3, test_share=0.2)
    sizes = [len(rows.y) for rows in (dataset.training, dataset.validation, dataset.test)]
    assert sizes == [100, 60, 40]
    assert not np.isin(dataset.test.X, dataset.data.X).any()
    assert np.array_equal(dataset.validation.X, SplitDataset.from_dataset(MOONS, 0.3).validation.X)


def test_assigned_test_rows_do_not_change_the_other_rows():
    extra = pg.generate("moons", 50, seed=1)
    combined = replace(
        MOONS,
        X=np.vstack([MOONS.X, extra.X]),
        y=np.append(MOONS.y, extra.y),
        split=np.repeat(["", "test"], [200, 50]),
    )
    dataset = SplitDataset.from_dataset(combined, 0.3, test_share=0.4)
    assert np.array_equal(dataset.test.X, extra.X)
    assert np.array_equal(dataset.training.X, SplitDataset.from_dataset(MOONS, 0.3).training.X)
    assert dataset.without_test_rows.digest == SplitDataset.from_dataset(MOONS, 0.3).digest
    assert (dataset.has_fixed_validation, dataset.has_fixed_test) == (False, True)


def test_edits_keep_the_split_and_ignore_test_rows():
    base = SplitDataset.from_dataset(MOONS, 0.3, test_share=0.2)
    test_ids = set(range(200)) - set(base.row_ids.tolist())
    erased = frozenset({int(base.row_ids[5]), *test_ids})
    edited = base.apply_edits(PointEdits(((0, 0, "1"), (0, 0, "unknown")), erased))
    assert edited.validation_mask.tolist() == [*np.delete(base.validation_mask, 5), False]
    assert np.array_equal(edited.test.X, base.test.X)
    assert edited.data.distribution is None
    assert edited.digest != base.digest

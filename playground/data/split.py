"""Stratified holdout sets and folds."""

import numpy as np
import pandas as pd

from playground.utils.typing import Integers, Labels, Mask


def create_random_state(seed: int) -> np.random.RandomState:
    """Return NumPy's legacy generator, whose frozen output keeps share links reproducible."""
    return np.random.RandomState(seed)


def shuffle_class_indices(y: Labels, seed: int) -> list[Integers]:
    """Return the row indices of each class, in random order."""
    order = create_random_state(seed).permutation(len(y))
    codes, classes = pd.factorize(y[order])
    return [order[codes == code] for code in range(len(classes))]


def create_holdout_masks(
    y: Labels, validation_share: float, test_share: float, seed: int
) -> tuple[Mask, Mask]:
    """Return the validation mask and the test mask. Every class keeps a training row.

    The two sets come from opposite ends of one permutation, so changing one share does not
    reshuffle the other set.
    """
    validation_mask, test_mask = np.zeros((2, len(y)), dtype=bool)
    for indices in shuffle_class_indices(y, seed):
        count = len(indices)
        test_count = min(int(test_share * count + 0.5), count - 1)
        validation_count = min(int(validation_share * count + 0.5), count - 1 - test_count)
        validation_mask[indices[:validation_count]] = True
        test_mask[indices[count - test_count :]] = True
    return validation_mask, test_mask


def assign_stratified_folds(y: Labels, fold_count: int, seed: int = 0) -> Integers:
    """Return each row's fold index, assigned round-robin within each class."""
    folds = np.empty(len(y), dtype=int)
    folds[np.concatenate(shuffle_class_indices(y, seed))] = np.arange(len(y)) % fold_count
    return folds

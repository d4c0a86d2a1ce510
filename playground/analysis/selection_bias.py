"""A simulation of how choosing a model by validation loss makes that loss optimistic."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.analysis.sweep import solve_path
from playground.data.split import create_random_state
from playground.data.split_dataset import SplitDataset
from playground.model.problem import ModelConfig
from playground.utils.typing import Floats

# At higher degrees, rare distant rows dominate the mean loss and make it too noisy to compare.
DEGREES = range(3, 7)
LAMS = tuple(np.geomspace(0.02, 5, 16).tolist())
TRIAL_COUNT, VALIDATION_ROW_COUNT, TEST_ROW_COUNT = 300, 20, 60
SEED = 1_414_213_562


class SelectionTrials(NamedTuple):
    """Entry (t, k) of each array is a loss of the best of the first k + 1 candidates of trial t."""

    validation_losses: Floats
    test_losses: Floats
    validation_row_count: int = VALIDATION_ROW_COUNT


def simulate_selection(dataset: SplitDataset, model_config: ModelConfig) -> SelectionTrials:
    """Fit one candidate per degree and λ, and select among them on new rows in each trial.

    `dataset` must be generated and have two classes. Each trial tries the candidates in its own
    random order, and has its own validation and test rows.
    """
    assert dataset.data.distribution
    random = create_random_state(SEED)
    row_count = TRIAL_COUNT * (VALIDATION_ROW_COUNT + TEST_ROW_COUNT)
    X, y = dataset.data.distribution.sample(row_count, SEED)
    row_losses = []
    for degree in DEGREES:
        problem = replace(model_config, degree=degree).create_problem(*dataset.training)
        structure = problem.structure
        signs = np.where(y == structure.classes[structure.positive], 1, -1)
        weights = np.array([fit.weights for fit in solve_path(problem, LAMS)])
        row_losses.append(np.logaddexp(0, -signs * (weights @ structure.features.transform(X))))
    trial_rows = random.permutation(row_count).reshape(TRIAL_COUNT, -1)
    losses = np.concatenate(row_losses).T[trial_rows]  # (trial, row, candidate)
    orders = random.uniform(size=(TRIAL_COUNT, losses.shape[-1])).argsort(axis=1)
    validation_losses, test_losses = (
        np.take_along_axis(part.mean(axis=1), orders, axis=1)
        for part in np.split(losses, [VALIDATION_ROW_COUNT], axis=1)
    )
    min_losses = np.minimum.accumulate(validation_losses, axis=1)
    is_best_so_far = validation_losses == min_losses
    best_indices = np.maximum.accumulate(is_best_so_far * np.arange(orders.shape[1]), axis=1)
    return SelectionTrials(min_losses, np.take_along_axis(test_losses, best_indices, axis=1))

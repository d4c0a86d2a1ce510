"""The training loss and the loss on unseen rows, against the number of training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np

from playground.analysis.diagnosis import FOLD_COUNT, LossSource, get_loss_source
from playground.analysis.expected_loss import create_population
from playground.analysis.metrics import compute_metrics
from playground.analysis.regularization_path import add_warm_start_lambdas, compute_baseline_loss
from playground.analysis.resolution import get_resolution
from playground.analysis.sweep import solve_paths
from playground.data.dataset import Rows
from playground.data.split import assign_stratified_folds, shuffle_class_indices
from playground.data.split_dataset import SplitDataset
from playground.model.classifier import Classifier
from playground.model.problem import ModelConfig
from playground.utils import progress
from playground.utils.typing import Floats

SIZE_COUNT = 8
FIRST_POOL_SEED = 1_618_033_988
MAX_REPEATED_ROW_COUNT = 5000  # larger pools vary too little to need repeats
NEGLIGIBLE_GAP = 0.02


class GapTrend(Enum):
    """How the gap between the two losses changes from the fewest rows to the most."""

    NARROWS = auto()
    NEGLIGIBLE = auto()
    UNCLEAR = auto()


@dataclass(frozen=True, eq=False)
class LearningCurve:
    source: LossSource
    row_counts: list[int]
    training_losses: Floats  # (size_count, repeat_count)
    unseen_losses: Floats
    baseline_loss: float
    is_converged: bool  # whether every fit is a proven optimum

    @property
    def training_loss(self) -> Floats:
        return np.median(self.training_losses, axis=1)

    @property
    def unseen_loss(self) -> Floats:
        return np.median(self.unseen_losses, axis=1)

    @property
    def trend(self) -> GapTrend:
        gaps = self.unseen_loss - self.training_loss
        if np.abs(gaps).max() <= NEGLIGIBLE_GAP:
            return GapTrend.NEGLIGIBLE
        improves = self.unseen_loss[-1] < self.unseen_loss[0] - NEGLIGIBLE_GAP
        if improves and gaps[0] > NEGLIGIBLE_GAP and abs(gaps[-1]) < gaps[0] / 2:
            return GapTrend.NARROWS
        return GapTrend.UNCLEAR


def compute_learning_curve(
    dataset: SplitDataset, model_config: ModelConfig, lam: float
) -> LearningCurve:
    """Fit at `lam` on stratified subsets of growing size.

    Each repeat takes its subsets from a new sample of generated data, or else from all but one
    fold of the training and validation rows.
    """
    repeats = _create_repeats(dataset, get_resolution(dataset, model_config).pool_row_count)
    largest, class_count = min(len(pool.y) for pool, _ in repeats), len(dataset.class_counts)
    smallest = min(max(10, 3 * class_count), max(largest // 2, class_count))
    row_counts = np.unique(np.geomspace(smallest, largest, SIZE_COUNT).round().astype(int)).tolist()
    pools = [_interleave_classes(pool) for pool, _ in repeats]
    losses, is_converged = np.empty((2, len(row_counts), len(repeats))), True
    for size_index, row_count in enumerate(progress.track(row_counts)):
        subsets = [Rows(X[:row_count], y[:row_count]) for X, y in pools]
        problems = [model_config.create_problem(*rows) for rows in subsets]
        paths = solve_paths(problems, add_warm_start_lambdas(lam))
        is_converged &= bool(paths.is_solved[:, 0].all())
        for index, (_, compute_loss) in enumerate(repeats):
            model = Classifier(problems[index].structure, paths.weights[index, 0])
            losses[:, size_index, index] = (
                _compute_row_loss(subsets[index], model),
                compute_loss(model),
            )
    baseline_loss = compute_baseline_loss(dataset, model_config)
    return LearningCurve(
        get_loss_source(dataset), row_counts, losses[0], losses[1], baseline_loss, is_converged
    )


def _create_repeats(
    dataset: SplitDataset, min_row_count: int
) -> list[tuple[Rows, Callable[[Classifier], float]]]:
    """Return each repeat's pool of training rows, and its loss on unseen rows."""
    X, y = dataset.non_test
    repeat_count = FOLD_COUNT if len(y) <= MAX_REPEATED_ROW_COUNT else 1
    if distribution := dataset.data.distribution:
        population = create_population(distribution)
        row_count = max(min_row_count, len(dataset.training.y))
        return [
            (
                distribution.sample(row_count, FIRST_POOL_SEED + index),
                lambda model: population.compute_loss(model.structure, [model.weights])[0],
            )
            for index in range(repeat_count)
        ]
    folds = assign_stratified_folds(y, FOLD_COUNT)
    singletons = [label for label, counts in dataset.class_counts.items() if sum(counts) == 1]
    folds[np.isin(y, singletons)] = -1
    masks = [folds == fold for fold in np.unique(folds[folds >= 0])[:repeat_count]]
    return [
        (Rows(X[~mask], y[~mask]), partial(_compute_row_loss, Rows(X[mask], y[mask])))
        for mask in masks
    ]


def _interleave_classes(rows: Rows) -> Rows:
    """Shuffle `rows` so that each prefix is stratified, and the first rows cover every class."""
    class_indices = shuffle_class_indices(rows.y, seed=0)
    fractions = np.concatenate([np.arange(len(each)) / len(each) for each in class_indices])
    order = np.concatenate(class_indices)[np.argsort(fractions, kind="stable")]
    return Rows(rows.X[order], rows.y[order])


def _compute_row_loss(rows: Rows, model: Classifier) -> float:
    return compute_metrics(model.structure, [model.weights], *rows).loss[0]

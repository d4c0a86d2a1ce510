"""The loss on unseen rows at every degree and λ."""

from dataclasses import dataclass, replace

import numpy as np

from playground.analysis.diagnosis import (
    LossSource,
    cross_validate_dataset,
    get_loss_source,
)
from playground.analysis.expected_loss import create_population
from playground.analysis.regularization_path import compute_baseline_loss
from playground.analysis.resolution import get_resolution
from playground.analysis.sweep import solve_path
from playground.data.split_dataset import SplitDataset
from playground.model.problem import ModelConfig
from playground.optimizers.state import Status
from playground.utils import progress
from playground.utils.typing import Floats

DEGREE_TOLERANCE = 0.02  # in log-loss


@dataclass(frozen=True, eq=False)
class GridSearchResult:
    source: LossSource
    degrees: tuple[int, ...]
    lams: tuple[float, ...]  # evenly spaced in log λ
    loss: Floats  # (degree_count, lam_count)
    baseline_loss: float
    is_converged: bool  # whether every fit is a proven optimum

    @property
    def least_indices(self) -> tuple[int, int]:
        """The degree index and the λ index of the least loss."""
        degree_index, lam_index = np.unravel_index(self.loss.argmin(), self.loss.shape)
        return int(degree_index), int(lam_index)

    @property
    def lowest_good_degree(self) -> int:
        """The lowest degree that comes within `DEGREE_TOLERANCE` of the least loss."""
        return self.degrees[np.argmax(self.loss.min(axis=1) <= self.loss.min() + DEGREE_TOLERANCE)]


def run_grid_search(dataset: SplitDataset, model_config: ModelConfig) -> GridSearchResult:
    """Evaluate a grid of degrees and λ, ignoring `model_config.degree`.

    `dataset` must be generated, or have enough rows to cross-validate.
    """
    resolution, losses, is_converged = get_resolution(dataset, model_config), [], True
    degrees, lams = resolution.grid_degrees, resolution.grid_lams
    for degree in progress.track(degrees):
        config = replace(model_config, degree=degree)
        if distribution := dataset.data.distribution:
            problem = config.create_problem(*dataset.training)
            fits = solve_path(problem, lams)
            weights = [fit.weights for fit in fits]
            losses.append(create_population(distribution).compute_loss(problem.structure, weights))
            is_converged &= all(fit.status == Status.CONVERGED for fit in fits)
        else:
            curve = cross_validate_dataset(dataset, config, lams)
            losses.append(curve.loss)
            is_converged &= curve.exact
    baseline_loss = compute_baseline_loss(dataset, model_config)
    return GridSearchResult(
        get_loss_source(dataset), degrees, lams, np.array(losses), baseline_loss, is_converged
    )

"""A comparison of the optimizers on one problem."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.data.split_dataset import SplitDataset
from playground.model.fit import Fit, train_model
from playground.model.problem import ModelConfig, Problem
from playground.optimizers import OPTIMIZERS
from playground.optimizers.state import CONVERGED_GAP, Status
from playground.utils import progress

ITERATION_LIMITS = (1000, 500, 200, 100, 50, 20)


@dataclass(frozen=True, eq=False)
class OptimizerBenchmark:
    fits: dict[str, Fit]  # by optimizer name; includes "newton"
    max_iter: float

    @property
    def best(self) -> Fit:
        return min(self.fits.values(), key=lambda fit: fit.cost)

    @property
    def optimal_cost(self) -> float | None:
        """J*, or None if there is no optimum or no optimizer proved that it reached it."""
        is_proven = any(fit.status == Status.CONVERGED for fit in self.fits.values())
        return self.best.cost if is_proven else None

    @property
    def step_counts(self) -> dict[str, int]:
        """For each optimizer that got within `CONVERGED_GAP` of J*, the first step that did.

        This is one criterion for all, whenever each optimizer's own stopping test passed.
        """
        counts = {name: count_steps(fit, self.optimal_cost) for name, fit in self.fits.items()}
        return {name: count for name, count in counts.items() if count is not None}

    @property
    def seconds(self) -> dict[str, float]:
        """The time that each of `step_counts` took."""
        return {name: self.fits[name].seconds[count] for name, count in self.step_counts.items()}


def count_steps(fit: Fit, optimal_cost: float | None) -> int | None:
    """Return the first step of `fit` whose J is within `CONVERGED_GAP` of `optimal_cost`."""
    if optimal_cost is None:
        return None
    steps = np.flatnonzero(fit.costs <= optimal_cost + CONVERGED_GAP)
    return int(steps[0]) if len(steps) else None


class RunSettings(NamedTuple):
    """The settings of one optimizer, in place of its defaults."""

    optimizer: str
    learning_rate: float | None = None
    batch_size: int = 32
    seed: int = 0


def benchmark_optimizers(
    dataset: SplitDataset,
    model_config: ModelConfig,
    lam: float,
    settings: RunSettings | None = None,
) -> OptimizerBenchmark:
    """Run every optimizer that supports the penalty, from zero weights.

    The iteration limit depends on the problem's size alone, so the step counts are reproducible.
    """
    import scipy.optimize  # noqa: F401  # or its import would count toward an optimizer's time

    problem = model_config.create_problem(*dataset.training)
    max_iter = _get_iteration_limit(problem)
    names = [
        name
        for name, optimizer in OPTIMIZERS.items()
        if not optimizer.get_incompatibility_reason(problem.penalty.smooth)
    ]
    fits = {}
    for name in progress.track(names):
        run = settings if settings and settings.optimizer == name else RunSettings(name)
        fits[name] = train_model(problem, lam, max_iter=max_iter, **run._asdict())
    return OptimizerBenchmark(fits, max_iter)


def _get_iteration_limit(problem: Problem) -> int:
    weight_count = len(problem.modeled_class_indices) * len(problem.structure.features.exponents)
    # Below about 1,000 rows, a step's time is per-call overhead and does not depend on the rows.
    work = weight_count * (1 + len(problem.targets) / 1000)
    return next(
        (limit for limit in ITERATION_LIMITS if limit * work <= 35_000), ITERATION_LIMITS[-1]
    )

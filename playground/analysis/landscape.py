"""J over a plane in weight space, with the optimizers' paths projected onto it."""

from dataclasses import dataclass

import numpy as np

from playground.analysis.optimizer_benchmark import OptimizerBenchmark
from playground.model.problem import Problem
from playground.optimizers.state import Status
from playground.utils import progress
from playground.utils.typing import Floats, Mask

NODE_COUNT = 33
MAX_RELATIVE_DISTANCE = 4  # from zero, as a multiple of the target's


@dataclass(frozen=True, eq=False)
class Landscape:
    x: Floats  # (NODE_COUNT,)
    y: Floats
    costs: Floats  # (y, x)
    paths: dict[str, Floats]  # by optimizer name: (iteration_count + 1, 2)
    target: Floats  # (2,): the coordinates of the lowest J that any optimizer found
    target_cost: float
    is_optimum: bool  # whether `target` is a proven optimum
    parameter_count: int

    @property
    def is_complete(self) -> bool:
        """Whether the plane is the whole parameter space."""
        return self.parameter_count == 2


def compute_landscape(problem: Problem, benchmark: OptimizerBenchmark) -> Landscape:
    """Evaluate J on a plane through zero and `benchmark.best`, which was fitted to `problem`."""
    best, fits = benchmark.best, benchmark.fits
    target = best.weights.ravel()
    steps = {name: fit.steps.reshape(-1, len(target)) for name, fit in fits.items()}
    bounded = [steps[name] for name, fit in fits.items() if fit.status != Status.DIVERGED]
    visited = np.vstack([target, *bounded])
    if length := np.linalg.norm(target):
        # Without a penalty a path can run so far that every other would shrink to a point.
        visited = visited[np.linalg.norm(visited, axis=1) <= MAX_RELATIVE_DISTANCE * length]
    is_kept = np.broadcast_to(problem.structure.features.term_mask, best.weights.shape).ravel()
    basis = (
        np.eye(len(target))[is_kept]
        if is_kept.sum() == 2
        else _compute_plane_basis(target, visited, is_kept)
    )

    projected = visited @ basis.T
    low, high = projected.min(axis=0), projected.max(axis=0)
    margin = 0.25 * (high - low) + 0.08 * (high - low).max() + 1e-3
    x, y = np.linspace(low - margin, high + margin, NODE_COUNT).T
    rows = (np.column_stack([x, np.full_like(x, b)]) @ basis for b in progress.track(list(y)))
    shape = (NODE_COUNT, *best.weights.shape)
    costs = [np.add(*problem.compute_cost_terms(row.reshape(shape), best.lam)) for row in rows]
    return Landscape(
        x=x,
        y=y,
        costs=np.array(costs),
        paths={name: each @ basis.T for name, each in steps.items()},
        target=basis @ target,
        target_cost=best.cost,
        is_optimum=benchmark.optimal_cost is not None,
        parameter_count=int(is_kept.sum()),
    )


def _compute_plane_basis(target: Floats, visited: Floats, is_kept: Mask) -> Floats:
    """Return the direction of `target`, and the first principal direction orthogonal to it."""
    length = np.linalg.norm(target)
    direction = target / length if length else np.eye(len(target))[0]
    residuals = visited - np.outer(visited @ direction, direction)
    # Negative eigenvalues exclude `direction` and dropped terms, even if every residual is zero.
    scatter = residuals.T @ residuals - np.outer(direction, direction) - 2 * np.diag(~is_kept)
    return np.array([direction, np.linalg.eigh(scatter)[1][:, -1]])

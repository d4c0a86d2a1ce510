"""What all optimizers share: the iterates, their history, and the stopping rules."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from time import perf_counter
from typing import NamedTuple

import numpy as np

from playground.optimizers.budget import CALL_WORK, WorkBudget
from playground.optimizers.history import History
from playground.optimizers.objective import Iterate, Objective
from playground.utils import progress
from playground.utils.typing import Floats, Integers, Mask

CONVERGED_GAP = 1e-6
MAX_COST = 1e200
DIVERGENCE_ITERATION_COUNT = 10


class Status(StrEnum):
    CONVERGED = "converged"
    STOPPED = "stopped"
    SEPARABLE = "separable"
    DIVERGED = "diverged"


class StopReason(StrEnum):
    """Why a run ended with status `stopped`."""

    MAX_ITER = "max_iter"
    WORK_LIMIT = "work_limit"
    PRECISION = "precision"  # rounding error prevents further progress, or a proof


@dataclass(frozen=True)
class Options:
    max_iter: int
    tolerance: float = CONVERGED_GAP  # the optimality gap at which to stop
    learning_rate: float | None = None
    batch_size: int = 32
    seed: int = 0
    thin_history: bool = False
    # The line search may lengthen a step whose predicted decrease is below this.
    expansion_threshold: float = 1e-9


class Run(NamedTuple):
    """The outcome of an optimizer on a batch of problems. Each array has shape (batch,)."""

    history: History
    losses: Floats  # J without its penalty term
    cost_errors: Floats  # how far the exact J can exceed the computed one
    lower_bounds: Floats  # proven lower bounds on J*
    has_diverged: Mask
    stop_reason: StopReason  # for any problem whose gap is above the tolerance

    @property
    def theta(self) -> Floats:
        return self.history.steps[self.history.iteration_count]

    @property
    def costs(self) -> Floats:
        return self.history.costs[-1]

    def select(self, part: slice) -> "Run":
        arrays = self.losses, self.cost_errors, self.lower_bounds, self.has_diverged
        losses, errors, bounds, has_diverged = (each[part] for each in arrays)
        return Run(
            self.history.select(part), losses, errors, bounds, has_diverged, self.stop_reason
        )


class OptimizerState:
    """A run on a batch of problems. An optimizer calls `accept_iterate` while it `is_running`.

    Attributes
    ----------
    iterate : Iterate
        The problems that are still running.
    running : ndarray of int
        Their indices in the batch.
    theta, costs, lower_bounds, has_diverged : ndarray
        For the whole batch: θ, J, a proven lower bound on J*, and whether the run diverged.
    """

    def __init__(
        self, start: Iterate, options: Options, budget: WorkBudget, lower_bounds: Floats | None
    ) -> None:
        count = len(start.cost)
        self.iterate, self.options, self.budget = start, options, budget
        self.running = np.arange(count)
        self.theta, self.costs = start.theta, start.cost
        self.lower_bounds = np.zeros(count) if lower_bounds is None else lower_bounds.copy()
        self.has_diverged = np.zeros(count, dtype=bool)
        self.stop_reason = StopReason.PRECISION
        self.history = History.start(start.theta, start.cost, options.thin_history)
        # Without a penalty, only separable classes allow so low a J, and they have no optimum.
        self.target_cost = CONVERGED_GAP if start.objective.penalty.is_zero else 0.0
        self.is_running = True
        self._start_time = perf_counter()
        self._remove_finished(None)

    def evaluate(self, objective: Objective, theta: Floats) -> Iterate:
        """Evaluate `objective`, and charge the work to the budget."""
        self.budget.spend(len(theta) * objective.evaluation_work + CALL_WORK)
        return objective.evaluate(theta)

    def take_step(self, step: Floats) -> Iterate:
        """Return the iterate after `step`, without accepting it."""
        return self.evaluate(self.iterate.objective, self.iterate.theta + step)

    def raise_lower_bounds(self, indices: Integers, bounds: Floats | float) -> None:
        self.lower_bounds[indices] = np.fmax(self.lower_bounds[indices], bounds)

    def accept_iterate(self, iterate: Iterate, is_finished: Mask | None = None) -> None:
        """Record the running problems' next iterate, then remove those that have finished."""
        if not iterate.cost.max() <= 1000 * self.history.costs[0].min():
            iterate = self._check_divergence(iterate)
            has_diverged = self.has_diverged[self.running]
            is_finished = has_diverged if is_finished is None else is_finished | has_diverged
        if len(self.running) == len(self.costs):
            self.theta, self.costs = iterate.theta, iterate.cost
        else:
            self.theta, self.costs = self.theta.copy(), self.costs.copy()
            self.theta[self.running], self.costs[self.running] = iterate.theta, iterate.cost
        self.iterate = iterate
        self.history.append(self.theta, self.costs, perf_counter() - self._start_time)
        self._remove_finished(is_finished)

    def _check_divergence(self, iterate: Iterate) -> Iterate:
        """Update `has_diverged`, and return `iterate` with each overflowed problem moved back."""
        has_overflowed = ~(iterate.cost < MAX_COST)
        self.has_diverged[self.running] = has_overflowed
        # Oscillation can reach a high cost too, but only divergence raises it at every step.
        recent = self.history.costs[-DIVERGENCE_ITERATION_COUNT:]
        if len(recent) == DIVERGENCE_ITERATION_COUNT:
            costs = np.vstack([np.array(recent)[:, self.running], iterate.cost])
            is_high = iterate.cost > 1000 * self.history.costs[0][self.running]
            self.has_diverged[self.running] |= is_high & (np.diff(costs, axis=0) > 0).all(axis=0)
        return iterate.merge(has_overflowed, self.iterate)

    def _remove_finished(self, is_finished: Mask | None) -> None:
        cost, options = self.iterate.cost, self.options
        gaps = cost - self.lower_bounds[self.running]
        is_running = (gaps > options.tolerance) & (cost > self.target_cost)
        if is_finished is not None:
            is_running &= ~is_finished
        indices = is_running.nonzero()[0]
        if not len(indices):
            self.is_running = False
        elif self.history.iteration_count >= options.max_iter:
            self.is_running, self.stop_reason = False, StopReason.MAX_ITER
        elif self.budget.is_exhausted:
            self.is_running, self.stop_reason = False, StopReason.WORK_LIMIT
        else:
            self.running, self.iterate = self.running[indices], self.iterate.select(indices)
            # Newton's iteration limit is far above its usual count, so the square root is nearer.
            progress.tick(math.sqrt(self.history.iteration_count / options.max_iter))


Algorithm = Callable[[OptimizerState], None]


def minimize(
    algorithm: Algorithm,
    start: Iterate,
    options: Options,
    budget: WorkBudget,
    lower_bounds: Floats | None = None,
) -> Run:
    """Run `algorithm` from `start`. `lower_bounds` holds any bounds on J* already proven."""
    # A trial step may overflow. Its cost is then not finite, and it is never accepted.
    with np.errstate(all="ignore"):
        state = OptimizerState(start, options, budget, lower_bounds)
        if state.is_running:
            algorithm(state)
        losses = state.costs - start.objective.penalty.compute_value(state.theta)
        errors = start.objective.loss.bound_rounding_errors(state.theta)
    return Run(
        state.history, losses, errors, state.lower_bounds, state.has_diverged, state.stop_reason
    )

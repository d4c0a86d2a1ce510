"""Newton's step for each problem of a batch, and the lower bound on J* that comes with it."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from playground.optimizers.duality_gap import compute_dual_bound
from playground.optimizers.line_search import COST_RESOLUTION
from playground.optimizers.objective import Evaluation, Iterate, get_diagonals
from playground.optimizers.preconditioning import PreconditionedModel
from playground.optimizers.proximal_step import (
    compute_proximal_step,
    compute_working_set_step,
    select_working_sets,
)
from playground.optimizers.quadratic import (
    project_onto_null_space,
    regularize_null_space,
)
from playground.optimizers.state import CONVERGED_GAP, OptimizerState
from playground.utils.typing import Floats, Mask

MIN_RELATIVE_PIVOT = 1e-13  # below this, a Cholesky factor has almost no correct digits
MIN_DECREMENT = 1e-12  # the step that follows it reaches the optimum to rounding error
MAX_STALL_COUNT = 3
MAX_REUSE_GAP_RATIO = 0.02  # a first step this far within the tolerance can spare a Hessian


@dataclass(eq=False)
class HessianCache:
    """A loss's Hessian, kept for the first step of the next run on the same batch."""

    source: Evaluation | None = None
    hessian: Floats | None = None
    is_usable: bool = False


class NewtonSolver:
    """Uses the plain Hessian and the duality gap, and slower methods where those fail."""

    def __init__(self, state: OptimizerState, cache: HessianCache | None) -> None:
        self.state, self._cache, self._hessian_source = state, cache, state.iterate.loss
        self._is_difficult = np.zeros(len(state.costs), dtype=bool)
        self._stall_counts = np.zeros(len(state.costs), dtype=int)
        self._models: dict[int, PreconditionedModel] = {}

    def compute_step(self) -> Floats:
        """Return the minimizer of each running problem's quadratic model, relative to θ."""
        state, iterate = self.state, self.state.iterate
        loss, is_smooth = iterate.objective.loss, iterate.objective.penalty.is_smooth
        self._models, self._hessian_source = {}, iterate.loss
        is_difficult = self._is_difficult[state.running]
        if (
            not is_smooth
            and not is_difficult.any()
            and (working_sets := select_working_sets(iterate))
        ):
            return compute_working_set_step(iterate, working_sets, state.budget)
        state.budget.spend(len(iterate.cost) * (loss.hessian_work + is_smooth * loss.size**3 / 3))
        hessian = self._compute_hessian()
        if not is_smooth:
            return compute_proximal_step(iterate, hessian, is_difficult, state.budget)
        step, is_singular = _solve_newton_systems(iterate, hessian)
        self._is_difficult[state.running] |= is_singular
        for index in self._is_difficult[state.running].nonzero()[0].tolist():
            step[index] = self._get_preconditioned_model(index).compute_step()
        return step

    def check_convergence(self, full_step: Iterate, decrement: Floats, end: Iterate) -> Mask | None:
        """Raise the lower bounds, and return which problems gain nothing from another step."""
        state, start = self.state, self.state.iterate
        tolerance, running = state.options.tolerance, state.running
        required_gap = max(tolerance, CONVERGED_GAP)
        # The gap after a step is of the order of the squared decrement.
        is_near = np.fmin.reduce(decrement**2) <= 0.1 * max(tolerance, MIN_DECREMENT)
        if is_near and not start.objective.penalty.is_zero:
            state.raise_lower_bounds(
                running, compute_dual_bound(start, full_step, self._hessian_source)
            )
        gaps = end.cost - state.lower_bounds[running]
        if self._cache:
            is_accurate = bool(gaps.max() < MAX_REUSE_GAP_RATIO * tolerance)
            self._cache.is_usable = is_accurate and state.history.iteration_count == 0
        if gaps.max() <= tolerance:
            return None

        is_stalled = ~(start.cost - end.cost > 100 * COST_RESOLUTION * start.cost)
        is_unproven = (gaps > required_gap) & (is_stalled | (decrement < 1e-3 * required_gap))
        for index in is_unproven.nonzero()[0].tolist():
            bound = self._get_preconditioned_model(index).compute_lower_bound()
            state.raise_lower_bounds(running[index], bound)
            self._is_difficult[running[index]] = True
            self._stall_counts[running[index]] += is_stalled[index]
        is_proven = end.cost - state.lower_bounds[running] <= required_gap
        is_precise = is_stalled | (decrement <= max(tolerance, MIN_DECREMENT))
        return (is_proven & is_precise) | (self._stall_counts[running] >= MAX_STALL_COUNT)

    def _compute_hessian(self) -> Floats:
        iterate, cache = self.state.iterate, self._cache
        if cache is None or len(iterate.cost) < len(self.state.costs):
            return iterate.compute_hessian()
        if cache.source is None or not cache.is_usable:
            cache.source, cache.hessian = iterate.loss, iterate.loss.compute_hessian()
        self._hessian_source = cache.source
        return iterate.compute_hessian(cache.hessian)

    def _get_preconditioned_model(self, index: int) -> PreconditionedModel:
        if index not in self._models:
            iterate = self.state.iterate.select(np.array([index]))
            size, row_count = iterate.theta.size, iterate.terms.row_losses.size
            feature_count = iterate.objective.loss.features.shape[1]
            work = row_count * (2 * size**2 + 30 * feature_count**2) + 3 * size**3
            self.state.budget.spend(work + 100 * feature_count**3 + 1e7)
            self._models[index] = PreconditionedModel(iterate)
        return self._models[index]


def _solve_newton_systems(iterate: Iterate, hessians: Floats) -> tuple[Floats, Mask]:
    """Return −H⁻¹·∇J by Cholesky factorization, and whether each H is numerically singular."""
    vector_count = iterate.objective.loss.vector_count
    step = -iterate.gradient
    regularize_null_space(hessians, vector_count)
    diagonals = get_diagonals(hessians)
    diagonals += 1e-200  # an all-zero feature has a zero gradient, and so a zero step
    min_pivots = MIN_RELATIVE_PIVOT * diagonals
    # The transposes are Fortran-ordered, so LAPACK overwrites them and `step` without a copy.
    has_failed = [
        dposv(hessian.T, right_side, 1, 1, 1)[2] != 0
        for hessian, right_side in zip(hessians, step, strict=True)
    ]
    is_singular = ~(diagonals**2 > min_pivots).all(axis=1) | np.array(has_failed)
    if vector_count > 1:
        # In the null space only the penalty varies, and it is least at zero.
        step -= project_onto_null_space(iterate.theta + step, vector_count)
    return step, is_singular

"""The step length along a descent direction, for each problem of a batch."""

import numpy as np

from playground.optimizers.objective import Iterate
from playground.optimizers.state import OptimizerState
from playground.utils.typing import Floats

ARMIJO_FRACTION = 1e-4
# A quadratic falls by half of the linear prediction, and an exponential tail by 0.63 of it.
EXPANSION_FRACTION = 0.58
COST_RESOLUTION = 1e-15  # a relative change of J below this is rounding error
MAX_HALVING_COUNT = 60
MAX_BISECTION_COUNT = 6
MAX_DOUBLING_COUNT = 40


def run_line_search(
    state: OptimizerState, end: Iterate, step: Floats, predicted_decrease: Floats
) -> Iterate:
    """Return `end`, the iterate after `step`, with a shorter or longer step where that is poor.

    A problem whose J no length lowers stays where it is.
    """
    start = state.iterate
    resolution = COST_RESOLUTION * start.cost
    fraction = (start.cost - end.cost + resolution) / np.abs(predicted_decrease)
    if fraction.min() >= ARMIJO_FRACTION and fraction.max() <= EXPANSION_FRACTION:
        return end
    is_too_short = (fraction > EXPANSION_FRACTION) & (predicted_decrease > 100 * resolution)
    is_too_short &= predicted_decrease < state.options.expansion_threshold
    if len(indices := is_too_short.nonzero()[0]):
        end = end.replace(indices, _expand_step(state, end.select(indices), step[indices]))
    if len(indices := (~(fraction >= ARMIJO_FRACTION)).nonzero()[0]):
        shortened = _backtrack(
            state, start.select(indices), step[indices], predicted_decrease[indices]
        )
        end = end.replace(indices, shortened)
    return end


def _backtrack(
    state: OptimizerState, best: Iterate, step: Floats, predicted_decrease: Floats
) -> Iterate:
    """Halve `step` until J falls by `ARMIJO_FRACTION` of the prediction, then refine it.

    Halving can stop short of where a distant row starts to contribute curvature. Bisection moves
    closer, so that the next Hessian includes that row.
    """
    remaining_counts = np.full(len(step), MAX_HALVING_COUNT)
    is_accepted = np.zeros(len(step), dtype=bool)
    for halving_count in range(1, MAX_HALVING_COUNT):
        step, predicted_decrease = step / 2, predicted_decrease / 2
        is_searching = (remaining_counts > 0) & (
            predicted_decrease > 0.01 * COST_RESOLUTION * best.cost
        )
        if not is_searching.any():
            break
        trial = state.evaluate(best.objective, best.theta + step)
        required = np.where(is_accepted, 0, ARMIJO_FRACTION * predicted_decrease)
        is_better = is_searching & (best.cost - trial.cost > required)
        remaining_counts -= 1
        if is_better.any():
            best = best.merge(is_better, trial)
            remaining_counts[is_better & ~is_accepted] = min(
                2 * halving_count - 1, MAX_BISECTION_COUNT
            )
            is_accepted |= is_better
    return best


def _expand_step(state: OptimizerState, best: Iterate, step: Floats) -> Iterate:
    """Double the `step` that led to `best` while J keeps falling."""
    objective = best.objective
    is_better = np.ones(len(step), dtype=bool)
    for _ in range(MAX_DOUBLING_COUNT):
        theta = objective.penalty.project_onto_orthant(best.theta + step, best.theta)
        trial = state.evaluate(objective, theta)
        is_better &= (trial.cost < best.cost) & (best.cost > state.target_cost)
        if not is_better.any():
            break
        best, step = best.merge(is_better, trial), 2 * step
    return best

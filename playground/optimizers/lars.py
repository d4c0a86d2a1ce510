"""Least angle regression, with the lasso modification: a weight that reaches zero is dropped."""

import numpy as np

from playground.optimizers.budget import CALL_WORK, WorkBudget
from playground.optimizers.irls import run_irls
from playground.optimizers.quadratic import QuadraticModel, solve_damped
from playground.optimizers.state import OptimizerState
from playground.utils.typing import Floats


def run_lars(state: OptimizerState) -> None:
    run_irls(state, follow_lasso_path)


def follow_lasso_path(model: QuadraticModel, budget: WorkBudget) -> Floats:
    """Lower the penalty, level · l1_strength, from a level that zeroes every weight to level 1.

    The solution is linear in the level between breakpoints, where a weight enters or leaves.
    """
    target = model.hessian @ model.start - model.gradient
    is_unpenalized = model.l1_strength == 0
    signs = np.zeros_like(target)
    level = np.inf
    for _ in range(20 * len(target)):
        active = (is_unpenalized | (signs != 0)).nonzero()[0]
        rows = model.hessian.take(active, axis=0)
        # On this segment, weights = offset − level·slope, and the correlations are
        # correlation_offset + level·correlation_slope.
        right_side = np.column_stack([target[active], (model.l1_strength * signs)[active]])
        offset, slope = solve_damped(rows.take(active, axis=1), right_side).T
        correlation_offset, correlation_slope = target - offset @ rows, slope @ rows

        entry_signs = np.sign(correlation_offset)
        breakpoints = _divide_where_positive(
            np.abs(correlation_offset), model.l1_strength - entry_signs * correlation_slope
        )
        breakpoints[active] = _divide_where_positive(
            -signs[active] * offset, -signs[active] * slope
        )
        j = breakpoints.argmax()
        level = min(level, breakpoints[j])
        if level <= 1 or not budget.spend(len(active) ** 3 / 2 + 20 * rows.size + CALL_WORK):
            break
        signs[j] = 0 if signs[j] else entry_signs[j]
    weights = np.zeros_like(target)
    weights[active] = offset - max(level, 1) * slope
    return weights


def _divide_where_positive(numerator: Floats, denominator: Floats) -> Floats:
    """Return the ratio, or 0 where `denominator` ≤ 0, since that breakpoint is never reached."""
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)

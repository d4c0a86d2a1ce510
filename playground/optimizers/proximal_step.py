"""Newton's step under L1: toward the minimum of the penalized quadratic model."""

import numpy as np

from playground.optimizers.active_set import solve_l1_subproblem
from playground.optimizers.budget import WorkBudget
from playground.optimizers.objective import Iterate
from playground.optimizers.quadratic import build_partial_model, build_quadratic_models
from playground.utils.typing import Floats, Integers, Mask

MIN_WORKING_SET_PROBLEM_SIZE = 100  # weights; a smaller problem's whole Hessian is cheap
CANDIDATE_COUNT = 40  # the zero weights that a working set includes


def compute_proximal_step(
    iterate: Iterate, hessians: Floats, needs_exact_step: Mask, budget: WorkBudget
) -> Floats:
    """Unless a problem `needs_exact_step`, spend about as much on it as its Hessian took."""
    work_targets = np.where(needs_exact_step, np.inf, iterate.objective.loss.hessian_work).tolist()
    theta = [
        solve_l1_subproblem(model, budget, work_target) * model.scale
        for model, work_target in zip(
            build_quadratic_models(iterate, hessians), work_targets, strict=True
        )
    ]
    return np.array(theta) - iterate.theta


def select_working_sets(iterate: Iterate) -> list[Integers] | None:
    """Return each problem's nonzero weights and the nearest to entering, if that is faster."""
    loss = iterate.objective.loss
    if loss.size < MIN_WORKING_SET_PROBLEM_SIZE:
        return None
    is_active = (iterate.theta != 0) | (iterate.objective.penalty.l1_strength == 0)
    sizes = is_active.sum(axis=1) + CANDIDATE_COUNT
    if 2 * sizes.max() ** 2 * loss.row_weights.shape[1] > loss.hessian_work:
        return None
    orders = np.argsort(np.where(is_active, -np.inf, -np.abs(iterate.gradient)), axis=1)
    return [np.sort(order[:size]) for order, size in zip(orders, sizes, strict=True)]


def compute_working_set_step(
    iterate: Iterate, working_sets: list[Integers], budget: WorkBudget
) -> Floats:
    """Return a step that moves only the weights in each problem's working set."""
    theta = iterate.theta.copy()
    for index, coordinates in enumerate(working_sets):
        work = len(coordinates) ** 2 * (2 * iterate.terms.row_losses.shape[1] + 100)
        budget.spend(work)
        model = build_partial_model(iterate, index, coordinates)
        theta[index, coordinates] = solve_l1_subproblem(model, budget, work) * model.scale
    return theta - iterate.theta

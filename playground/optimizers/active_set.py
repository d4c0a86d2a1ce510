"""The exact minimum of an L1-penalized quadratic, which gives the proximal Newton step."""

import math

import numpy as np

from playground.optimizers.budget import WorkBudget
from playground.optimizers.quadratic import QuadraticModel, solve_damped
from playground.utils.typing import Floats

MAX_ADDED_COUNT = 4
MIN_ITERATION_COUNT = 14


def solve_l1_subproblem(
    model: QuadraticModel, budget: WorkBudget, work_target: float = math.inf
) -> Floats:
    """Minimize `model` by an active-set method, and return the weights in its coordinates.

    Each iteration solves the linear system of the active weights with their signs fixed, and moves
    to the minimum along that direction. A weight that ends at zero becomes inactive. Once no sign
    changes, the inactive weights whose gradients most exceed `l1_strength` become active.

    Far from the optimum the model's minimum is a poor step, and costly to find. So the method ends
    early, with a lower point, once it has done `MIN_ITERATION_COUNT` iterations and `work_target`.
    """
    weights, gradient, l1_strength = model.start.copy(), model.gradient.copy(), model.l1_strength
    is_active = (l1_strength == 0) | (weights != 0)
    signs = np.sign(weights)
    limits = l1_strength * (1 + 1e-9) + 1e-15
    work_target += budget.spent
    for iteration in range(1, 10 * len(weights)):
        active = is_active.nonzero()[0]
        rows, current = model.hessian.take(active, axis=0), weights[active]
        l1_gradient = (l1_strength * signs)[active]
        slope = gradient[active] + l1_gradient
        move = solve_damped(rows.take(active, axis=1), -slope)

        crossing = (l1_gradient * (current + move) < 0).nonzero()[0]
        if not len(crossing):
            weights[active] = current + move
            gradient += move @ rows
            excess = np.abs(gradient) - limits
            excess[active] = 0
            added = (excess > 0).nonzero()[0]
            if not len(added):
                break
            if len(added) > MAX_ADDED_COUNT:
                added = excess.argsort()[-MAX_ADDED_COUNT:]
            is_active[added], signs[added] = True, -np.sign(gradient[added])
        elif len(rejected := crossing[current[crossing] == 0]):
            is_active[active[rejected]] = False
        else:
            length, blocking = _minimize_along(
                current[crossing], move[crossing], l1_gradient[crossing], -float(slope @ move)
            )
            move *= length
            weights[active] = current + move
            gradient += move @ rows
            if blocking is not None:
                dropped = active[crossing[blocking]]
                weights[dropped], is_active[dropped] = 0, False
            signs = np.sign(weights)
        if not budget.spend(len(active) ** 3 / 2 + 20 * rows.size):
            break
        if iteration >= MIN_ITERATION_COUNT and budget.spent > work_target:
            break
    return weights


def _minimize_along(
    weights: Floats, move: Floats, l1_gradient: Floats, curvature: float
) -> tuple[float, int | None]:
    """Return the best length of `move`, and the index of the weight that is then zero, if any.

    The arrays hold the weights that cross zero. The derivative in the length starts at −curvature,
    rises at the rate `curvature`, and jumps at each crossing.
    """
    breakpoints = zip(
        (-weights / move).tolist(),
        (-2 * l1_gradient * move).tolist(),
        range(len(move)),
        strict=True,
    )
    offset = -curvature
    for length, jump, index in sorted(breakpoints):
        if offset + curvature * length > 0 and curvature > 0:
            break
        offset += jump
        if offset + curvature * length >= 0:
            return length, index
    return -offset / curvature, None

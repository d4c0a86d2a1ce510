"""Conjugate gradient, BFGS and L-BFGS on a batch of one. SciPy takes the steps."""

from collections.abc import Callable
from typing import Any

import numpy as np

from playground.optimizers.budget import CALL_WORK
from playground.optimizers.objective import Iterate
from playground.optimizers.state import OptimizerState
from playground.utils.typing import Floats

LBFGS_OPTIONS = {"ftol": 0, "maxfun": 10**9}


def run_conjugate_gradient(state: OptimizerState) -> None:
    _minimize_smooth(state, "CG")


def run_bfgs(state: OptimizerState) -> None:
    # SciPy updates the inverse Hessian with two dense matrix products.
    _minimize_smooth(state, "BFGS", iteration_work=4.0 * state.theta.size**3)


def run_lbfgs(state: OptimizerState) -> None:
    objective, start = state.iterate.objective, state.theta[0]
    if objective.penalty.is_smooth:
        _minimize_smooth(state, "L-BFGS-B", **LBFGS_OPTIONS)
        return
    l1_strength, size = objective.penalty.l1_strength[0], len(start)

    # With θ = u − v and u, v ≥ 0, the penalty on u + v is differentiable.
    def evaluate(parts: Floats) -> tuple[Iterate, float, Floats]:
        u, v = parts[:size], parts[size:]
        iterate = state.evaluate(objective, (u - v)[None])
        cost, gradient = iterate.cost[0] + 2 * l1_strength @ np.minimum(u, v), iterate.gradient[0]
        return iterate, cost, np.concatenate([l1_strength + gradient, l1_strength - gradient])

    parts = np.maximum(np.concatenate([start, -start]), 0)
    bounds = [(0, None)] * len(parts)
    _run_scipy(state, evaluate, parts, LBFGS_OPTIONS, 2e4 * size, method="L-BFGS-B", bounds=bounds)


def _minimize_smooth(
    state: OptimizerState, method: str, iteration_work: float = 0, **options: float
) -> None:
    def evaluate(theta: Floats) -> tuple[Iterate, float, Floats]:
        iterate = state.evaluate(state.iterate.objective, theta[None].copy())
        return iterate, iterate.cost[0], iterate.gradient[0]

    _run_scipy(state, evaluate, state.theta[0], options, iteration_work, method=method)


def _run_scipy(
    state: OptimizerState,
    evaluate: Callable[[Floats], tuple[Iterate, float, Floats]],
    start: Floats,
    options: dict[str, Any],
    iteration_work: float,
    **arguments: Any,
) -> None:
    from scipy.optimize import minimize  # slow to import, and Newton does not need it

    latest: dict[bytes, Iterate] = {}

    def compute_cost_and_gradient(variables: Floats) -> tuple[float, Floats]:
        latest.clear()
        latest[variables.tobytes()], cost, gradient = evaluate(variables)
        return cost, gradient

    def accept_step(variables: Floats) -> None:
        state.budget.spend(iteration_work + 2 * CALL_WORK)
        state.accept_iterate(latest.get(variables.tobytes()) or evaluate(variables)[0])
        if not state.is_running:
            raise StopIteration

    # SciPy's stopping tests are disabled, because a small gradient does not imply a small gap.
    options = {"gtol": 0, "maxiter": state.options.max_iter, **options}
    minimize(
        compute_cost_and_gradient,
        start,
        jac=True,
        callback=accept_step,
        options=options,
        **arguments,
    )

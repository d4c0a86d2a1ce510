"""Iteratively reweighted least squares: descend J's quadratic model, then rebuild the model."""

from collections.abc import Callable

import numpy as np

from playground.optimizers.budget import WorkBudget
from playground.optimizers.line_search import run_line_search
from playground.optimizers.quadratic import QuadraticModel, build_quadratic_models
from playground.optimizers.state import OptimizerState
from playground.utils.typing import Floats


def run_irls(
    state: OptimizerState, descend: Callable[[QuadraticModel, WorkBudget], Floats]
) -> None:
    while state.is_running:
        start = state.iterate
        state.budget.spend(len(start.cost) * start.objective.loss.hessian_work)
        models = build_quadratic_models(start, start.compute_hessian())
        step = np.array([descend(each, state.budget) * each.scale for each in models]) - start.theta
        decrease = start.compute_predicted_decrease(step)
        end = run_line_search(state, state.take_step(step), step, decrease)
        state.accept_iterate(end, is_finished=end.cost >= start.cost)

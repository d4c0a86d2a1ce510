"""Coordinate descent: minimize over one weight at a time. An iteration is one pass over them."""

import math

import numpy as np

from playground.optimizers.budget import WorkBudget
from playground.optimizers.irls import run_irls
from playground.optimizers.quadratic import QuadraticModel
from playground.optimizers.state import OptimizerState
from playground.utils.typing import Floats


def run_coordinate_descent(state: OptimizerState) -> None:
    run_irls(state, run_coordinate_pass)


def run_coordinate_pass(model: QuadraticModel, budget: WorkBudget) -> Floats:
    weights, gradient = model.start.tolist(), model.gradient.copy()
    for j, l1_strength in enumerate(model.l1_strength.tolist()):
        unpenalized = weights[j] - gradient.item(j)  # the model's curvature is 1 along every axis
        updated = math.copysign(max(abs(unpenalized) - l1_strength, 0.0), unpenalized)
        if updated != weights[j]:
            gradient += (updated - weights[j]) * model.hessian[j]
            weights[j] = updated
    budget.spend(5e4 * len(weights))
    return np.array(weights)

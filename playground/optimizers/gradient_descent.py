"""Gradient descent, θ ← θ − α·∇J, on all rows or on mini-batches. Under L1 it is proximal."""

from collections.abc import Iterator

import numpy as np

from playground.optimizers.objective import Objective
from playground.optimizers.state import OptimizerState
from playground.utils.typing import Floats, Integers


def run_gradient_descent(state: OptimizerState) -> None:
    learning_rates = _get_learning_rates(state, batch_size=None)
    while state.is_running:
        _take_step(state, state.iterate.gradient, learning_rates)


def run_mini_batch_descent(state: OptimizerState) -> None:
    """Estimate ∇J from one mini-batch per iteration. J itself is evaluated on all rows."""
    row_count = state.iterate.terms.row_losses.shape[1]
    batch_size = min(state.options.batch_size, row_count)
    learning_rates = _get_learning_rates(state, batch_size)
    batches = _iterate_mini_batches(row_count, batch_size, state.options.seed)
    while state.is_running:
        objective = state.iterate.objective
        estimate = Objective(objective.loss.select_rows(next(batches)), objective.penalty)
        _take_step(state, state.evaluate(estimate, state.iterate.theta).gradient, learning_rates)


def compute_safe_learning_rates(objective: Objective, batch_size: int | None = None) -> Floats:
    """Return 1/L for each problem, where L is the Lipschitz constant of the gradient.

    With all rows, every step then lowers J. With mini-batches, L is the expected smoothness, which
    lies between that of all rows and that of the worst single row.
    """
    features, row_weights = objective.loss.features[0], objective.loss.row_weights
    row_count = row_weights.shape[1]
    # Without class weights, the problems of a batch have the same Gram matrix.
    distinct = row_weights[:1] if (row_weights == row_weights[0]).all() else row_weights
    curvature = np.linalg.eigvalsh([(features * each) @ features.T for each in distinct])[:, -1]
    if batch_size is not None:
        row_curvature = row_count * (row_weights * np.sum(features**2, axis=0)).max(axis=1)
        share = (row_count - batch_size) / (batch_size * (row_count - 1))
        curvature = (1 - share) * curvature + share * row_curvature
    return 1 / (objective.loss.max_curvature * curvature + objective.penalty.l2_strength[:, -1])


def _get_learning_rates(state: OptimizerState, batch_size: int | None) -> Floats:
    if state.options.learning_rate:
        return np.full(len(state.costs), state.options.learning_rate)
    learning_rates = np.zeros(len(state.costs))
    learning_rates[state.running] = compute_safe_learning_rates(state.iterate.objective, batch_size)
    return learning_rates


def _take_step(state: OptimizerState, gradient: Floats, learning_rates: Floats) -> None:
    objective, learning_rate = state.iterate.objective, learning_rates[state.running, None]
    theta = state.iterate.theta - learning_rate * gradient
    theta = objective.penalty.apply_proximal_step(theta, learning_rate)
    state.accept_iterate(state.evaluate(objective, theta))


def _iterate_mini_batches(row_count: int, batch_size: int, seed: int) -> Iterator[Integers]:
    """Yield row indices, reshuffled every epoch. An epoch's incomplete last batch is skipped."""
    random = np.random.RandomState(seed)  # its output is frozen, so shared links stay reproducible
    while True:
        order = random.permutation(row_count)
        yield from order[: row_count - row_count % batch_size].reshape(-1, batch_size)

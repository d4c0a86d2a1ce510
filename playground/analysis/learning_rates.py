"""Gradient descent at several learning rates, each classified by the costs that it produced."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from playground.data.split_dataset import SplitDataset
from playground.model.fit import Fit, train_model
from playground.model.problem import ModelConfig, Problem
from playground.optimizers.state import CONVERGED_GAP, Status
from playground.utils import progress

STEP_COUNT = 60


class Behavior(StrEnum):
    TOO_SLOW = "too_slow"
    STEADY = "steady"
    OSCILLATING = "oscillating"
    DIVERGING = "diverging"


class Trial(NamedTuple):
    learning_rate: float
    fit: Fit


class LearningRateTrials(NamedTuple):
    trials: dict[Behavior, Trial]  # by ascending rate; omits a behavior that no rate showed
    divergence_rate: float | None  # 2m/λ under L2, above which the weights grow exponentially


def count_rises(fit: Fit) -> int:
    """Return the number of steps that raised J by more than rounding error."""
    return int(np.sum(np.diff(fit.costs) > 1e-9 * fit.costs[1:]))


def try_learning_rates(
    dataset: SplitDataset, model_config: ModelConfig, lam: float
) -> LearningRateTrials:
    """Run `STEP_COUNT` steps at a range of rates, and keep one example of each `Behavior`."""
    problem = model_config.create_problem(*dataset.training)
    # The log-loss has a bounded gradient, so only the L2 term can make the weights explode.
    divergence_rate = 2 * len(problem.targets) / lam if lam and problem.penalty.smooth else None

    def run_trial(rate: float) -> Trial:
        rate = float(f"{rate:.3g}")
        return Trial(rate, train_model(problem, lam, "gd", rate, STEP_COUNT))

    steady, oscillating = run_trial(problem.compute_safe_learning_rate(lam)), None
    rates = [steady.learning_rate * 2**power for power in range(1, 13)]
    for rate in progress.track([rate for rate in rates if rate < (divergence_rate or np.inf)]):
        trial = run_trial(rate)
        if _is_oscillating(trial.fit):
            oscillating = trial
            break
        if not count_rises(trial.fit) and _compute_area(trial.fit) < _compute_area(steady.fit):
            steady = trial
    slow = run_trial(steady.learning_rate / 100)
    diverging = run_trial(1.2 * divergence_rate) if divergence_rate else None
    candidates = {
        Behavior.TOO_SLOW: slow
        if slow.fit.costs[-1] > steady.fit.costs[-1] + CONVERGED_GAP
        else None,
        Behavior.STEADY: steady,
        Behavior.OSCILLATING: oscillating,
        Behavior.DIVERGING: diverging
        if diverging and diverging.fit.status == Status.DIVERGED
        else None,
    }
    trials = {behavior: trial for behavior, trial in candidates.items() if trial}
    return LearningRateTrials(trials, divergence_rate)


def _is_oscillating(fit: Fit) -> bool:
    """Return whether J visibly rises in a quarter of the steps, and falls in another quarter."""
    changes = np.diff(fit.costs) / fit.costs.max()
    return bool(min(np.sum(changes > 0.005), np.sum(changes < -0.005)) >= STEP_COUNT / 4)


def _compute_area(fit: Fit) -> float:
    """Return the sum of J over `STEP_COUNT` steps. A run that ended early keeps its last J."""
    return float(fit.costs.sum() + (STEP_COUNT - fit.iterations) * fit.costs[-1])


class RateAdvice(NamedTuple):
    is_too_high: bool
    safe_rate: float | None  # 1/L, rounded down to two significant digits; None for mini-batches


def advise_learning_rate(
    problem: Problem, fit: Fit, optimum: Fit, learning_rate: float | None, has_batches: bool
) -> RateAdvice | None:
    """Return advice on `learning_rate`, if following it would lower the final J of `fit`."""
    safe_rate = problem.compute_safe_learning_rate(fit.lam)
    unit = 10 ** (np.floor(np.log10(safe_rate)) - 1)
    safe_rate = float(np.floor(safe_rate / unit) * unit)
    if learning_rate is None or safe_rate / 2 < learning_rate <= safe_rate:
        return None
    if has_batches:
        # Gradient noise voids the bounds below, so only the extreme cases get advice.
        if fit.costs[-1] > fit.costs[0]:
            return RateAdvice(True, None)
        is_far = fit.costs[-1] - optimum.cost > (fit.costs[0] - optimum.cost) / 4
        return RateAdvice(False, None) if is_far and learning_rate < safe_rate / 10 else None
    if learning_rate < safe_rate:
        return RateAdvice(False, safe_rate)
    # After k steps at α ≤ 1/L, J is below its initial value and J − J* ≤ ‖θ*‖² / (2αk).
    squared_norm = np.square(np.atleast_2d(optimum.weights)).sum()
    bound = optimum.cost + squared_norm / (2 * safe_rate * max(fit.iterations, 1))
    is_too_high = fit.status == Status.DIVERGED or fit.costs[-1] > min(bound, fit.costs[0])
    return RateAdvice(True, safe_rate) if is_too_high else None

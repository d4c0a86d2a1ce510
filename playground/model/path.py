"""Newton's method along a sequence of λ, warm-started from the optima already found."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playground.model.design import MIN_COSTLY_ROW_COUNT
from playground.model.problem import ProblemBatch
from playground.model.solver import REFERENCE_OPTIONS, evaluate_at_zero
from playground.optimizers.budget import WorkBudget
from playground.optimizers.newton import run_newton
from playground.optimizers.newton_step import HessianCache
from playground.optimizers.objective import UNIT_ROUNDOFF, Iterate, Objective
from playground.optimizers.state import Run, minimize
from playground.utils import progress
from playground.utils.typing import Floats

NODE_COUNT = 3  # a parabola in ln λ predicts the next optimum; a higher degree amplifies error
MAX_WORK_SHARE = 8  # one λ may use this multiple of an equal share of the remaining work
MAX_NODE_RATIO = 5  # the greatest ratio of two λ between which to interpolate
# After a run that took more iterations, no λ is skipped. L1 paths in a batch have many kinks.
MAX_EASY_ITERATION_COUNT = 9
MAX_EASY_L1_ITERATION_COUNT = 3
MIN_NODE = 1e-290  # below this, λ/m may underflow
MAX_SMALL_WEIGHT_COUNT = 300  # in a larger batch, per-call overhead no longer dominates
MAX_GROUP_SCORE_COUNT = 20_000
MAX_CURVATURE_RATIO = 10  # of λ²·J*″ to the tolerance; a chord then errs by about the tolerance


def follow_path(
    batch: ProblemBatch, lams: Sequence[float], tolerance: float, work_limit: float
) -> Iterator[tuple[float, Run]]:
    """Yield Newton's run at each distinct λ, in no particular order.

    The path is followed downward from the largest λ, whose optimum is nearest zero. Where it is
    cheaper, values that lie close together are skipped, and then solved at once by interpolation.
    """
    loss, descending = batch.loss, sorted(set(lams), reverse=True)
    is_costly = loss.labels.shape[-1] >= MIN_COSTLY_ROW_COUNT
    is_small = not is_costly and len(loss.labels) * loss.size <= MAX_SMALL_WEIGHT_COUNT
    is_small &= loss.size <= MAX_SMALL_WEIGHT_COUNT / 3
    tolerance *= 0.99  # leaves room for the rounding error of J
    options = replace(REFERENCE_OPTIONS, tolerance=tolerance)
    algorithm = partial(run_newton, cache=HessianCache() if is_costly else None)
    runs: dict[float, Run] = {}
    min_following = math.inf  # skip a λ if the one that follows it is at least this
    for index, lam in enumerate(progress.track(descending)):
        remaining_count = len(descending) - index
        if remaining_count > 1 and descending[index + 1] >= min_following:
            continue
        budget = WorkBudget(max(work_limit, 1) * min(MAX_WORK_SHARE / remaining_count, 1))
        recent = {each: runs[each] for each in list(runs)[-NODE_COUNT:]}
        start = _extrapolate(batch.create_objective(lam), lam, recent)
        # At λ = 0, the test for separation needs Newton's limit.
        run = runs[lam] = minimize(algorithm, start, options if lam else REFERENCE_OPTIONS, budget)
        yield lam, run
        work_limit -= budget.spent
        is_l1_batch = not start.objective.penalty.is_smooth and len(loss.labels) > 1
        limit = MAX_EASY_L1_ITERATION_COUNT if is_l1_batch else MAX_EASY_ITERATION_COUNT
        can_skip = run.history.iteration_count <= limit and lam > MIN_NODE
        can_skip = can_skip and (is_small or _is_nearly_linear(runs, tolerance))
        min_following = lam / MAX_NODE_RATIO if can_skip else math.inf

    skipped, size = [lam for lam in descending if lam not in runs], len(loss.labels)
    nodes = {lam: run for lam, run in runs.items() if lam}
    group_size = max(MAX_GROUP_SCORE_COUNT // loss.labels.size, 1)
    for first in range(0, len(skipped), group_size):
        group = skipped[first : first + group_size]
        bounds = _interpolate_lower_bounds(group, nodes)
        start = _interpolate(batch.create_objective(*group), group, nodes, bounds + tolerance)
        budget = WorkBudget(max(work_limit, 1) * len(group) / len(skipped))
        run = minimize(run_newton, start, options, budget, bounds)
        for index, lam in enumerate(group):
            yield lam, run.select(slice(index * size, (index + 1) * size))


def _is_nearly_linear(runs: dict[float, Run], tolerance: float) -> bool:
    """Return whether J*(λ) is so straight that interpolation alone should prove skipped optima."""
    if len(runs) < 2:
        return False
    previous, last = list(runs)[-2:]
    # The derivative of J* in λ is the penalty term divided by λ.
    slopes = [(runs[lam].costs - runs[lam].losses) / lam for lam in (previous, last)]
    return bool(
        np.abs(slopes[1] - slopes[0]).max() * last
        < MAX_CURVATURE_RATIO * tolerance * math.log(previous / last)
    )


def _extrapolate(objective: Objective, lam: float, recent: dict[float, Run]) -> Iterate:
    """Return, for each problem, the best of the last optimum and predictions from `recent`."""
    if not recent:
        return evaluate_at_zero(objective)
    nodes = list(recent)
    last = recent[nodes[-1]]
    if lam == 0 or len(nodes) == 1:
        return objective.evaluate(last.theta)
    # A parabola is best where the path is smooth, and a line after a bend.
    counts = [len(nodes)] if last.history.iteration_count <= 2 else sorted({2, len(nodes)})
    with np.errstate(all="ignore"):
        guesses = (_evaluate_polynomials([nodes[-count:]], [lam], recent) for count in counts)
        best, *others = (
            objective.evaluate(objective.penalty.project_onto_orthant(guess, last.theta))
            for guess in guesses
        )
        for other in others:
            best = best.merge(other.cost < best.cost, other)
    is_worse = ~(best.cost < last.losses + objective.penalty.compute_value(last.theta))
    if len(indices := is_worse.nonzero()[0]):
        return best.replace(indices, objective.select(indices).evaluate(last.theta[indices]))
    return best


def _interpolate(
    objective: Objective, lams: list[float], runs: dict[float, Run], target_costs: Floats
) -> Iterate:
    """Interpolate `runs` by a cubic, or by a line where that is lower and the target is missed."""
    nodes = sorted(runs)
    indices = [bisect(nodes, lam) for lam in lams]

    def interpolate(radius: int) -> Floats:
        windows = [nodes[max(index - radius, 0) : index + radius] for index in indices]
        return _evaluate_polynomials(windows, lams, runs)

    with np.errstate(all="ignore"):
        linear = interpolate(1)
        best = objective.evaluate(objective.penalty.project_onto_orthant(interpolate(2), linear))
        if len(missed := (~(best.cost <= target_costs)).nonzero()[0]):
            cubic = best.select(missed)
            other = cubic.objective.evaluate(linear[missed])
            best = best.replace(missed, other.merge(cubic.cost < other.cost, cubic))
    return best


def _interpolate_lower_bounds(lams: list[float], runs: dict[float, Run]) -> Floats:
    """J* is a minimum of functions that are linear in λ. So it is concave, and above its chords."""
    nodes = sorted(runs)
    columns = np.transpose([runs[node].lower_bounds for node in nodes])
    chords = np.transpose([np.interp(lams, nodes, column) for column in columns])
    return chords.ravel() - 8 * UNIT_ROUNDOFF * columns.max()


def _evaluate_polynomials(
    windows: list[list[float]], lams: list[float], runs: dict[float, Run]
) -> Floats:
    """Evaluate at each of `lams` the Lagrange polynomial in ln λ through its window's optima."""
    column_by_node = {node: column for column, node in enumerate(runs)}
    coefficients = np.zeros((len(lams), len(runs)))
    for row, window, lam in zip(coefficients, windows, lams, strict=True):
        column_by_log = {math.log(node): column_by_node[node] for node in window}
        target = math.log(lam)
        for a, column in column_by_log.items():
            row[column] = math.prod([(target - b) / (a - b) for b in column_by_log if b != a])
    thetas = np.array([run.theta for run in runs.values()])
    return (coefficients @ thetas.reshape(len(runs), -1)).reshape(-1, thetas.shape[-1])

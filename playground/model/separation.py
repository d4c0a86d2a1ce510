"""Tests whether a boundary separates a class, ties allowed. If so, λ = 0 has no optimum."""

import math

import numpy as np
from scipy.linalg import null_space

from playground.model.kinds import OneVsAll
from playground.model.problem import Problem, ProblemBatch
from playground.model.solver import solve_to_optimum
from playground.optimizers.budget import WorkBudget
from playground.optimizers.state import CONVERGED_GAP, Run
from playground.utils.typing import Floats, Mask

SEPARATION_MARGIN = 15.0


def resolve_separation(
    problem: Problem, theta: Floats, limit: Run, budget: WorkBudget
) -> tuple[list[int], Floats]:
    """Return the indices of the separable classes, and weights that do separate them.

    `theta` is where an optimizer ended at λ = 0, and `limit` is Newton's run on the same losses.
    Each loss keeps its `theta` if that classifies correctly every row that can be separated.
    """
    kind, objective = problem.structure.kind, problem.batch.create_objective(0)
    if not (limit.lower_bounds <= 0).any():
        return [], theta  # a positive bound at λ = 0 proves that an optimum exists
    binary_limit = limit
    if not kind.scores_are_log_odds:
        one_vs_all = ProblemBatch([problem], OneVsAll(kind.class_count))
        binary_limit = solve_to_optimum(one_vs_all.create_objective(0), budget)
    scores = binary_limit.theta @ problem.features
    separated = [
        index
        for index, row, bound in zip(
            kind.modeled_class_indices, scores, binary_limit.lower_bounds, strict=True
        )
        if bound <= 0 and is_separable(problem, problem.targets == index, row)
    ]
    limit_losses = objective.loss.compute_row_terms(limit.theta).row_losses
    if not kind.scores_are_log_odds and not separated and limit_losses.max() < math.log(2):
        separated = kind.modeled_class_indices  # softmax separates them jointly
    if not separated:
        return [], theta

    is_separable_row = limit_losses < math.exp(-SEPARATION_MARGIN)
    is_separable_row |= limit.costs[:, None] <= CONVERGED_GAP
    is_misclassified = objective.loss.compute_row_terms(theta).row_losses >= math.log(2)
    is_replaced = np.count_nonzero(is_separable_row & is_misclassified, axis=1) > 0
    if kind.scores_are_log_odds:
        is_replaced &= np.isin(kind.modeled_class_indices, separated)
    return separated, np.where(is_replaced[:, None], limit.theta, theta)


def is_separable(problem: Problem, is_positive: Mask, scores: Floats) -> bool:
    """Test one class against the rest, given the `scores` at which Newton ended at λ = 0.

    By then every row that can be separated has a large margin. It remains to test whether some
    direction increases those margins and leaves the others unchanged.
    """
    signs = np.where(is_positive, 1.0, -1.0)
    margins = signs * scores
    if margins.min() > 0:
        return True
    is_distant = margins > SEPARATION_MARGIN
    if not is_distant.any():
        return False
    rows = (problem.design_matrix.row_space.basis.T @ problem.features * signs).T
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    directions = null_space(np.linalg.qr(rows[~is_distant], mode="r"), rcond=1e-12)
    if not directions.size:
        return False
    from scipy.optimize import linprog  # slow to import, and rarely needed

    gains = rows[is_distant] @ directions
    result = linprog(-gains.sum(axis=0), A_ub=-gains, b_ub=np.zeros(len(gains)), bounds=(-1, 1))
    return bool(result.success and -result.fun > 1e-6)

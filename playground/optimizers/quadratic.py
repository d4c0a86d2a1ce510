"""The second-order model of J, which Newton, coordinate descent and LARS minimize."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from playground.optimizers.objective import Iterate, get_diagonals
from playground.utils.typing import Floats, Integers, Mask

MIN_DAMPING = 1e-14


class QuadraticModel(NamedTuple):
    """gradientᵀd + ½ dᵀ·hessian·d + Σ l1_strength·|start + d|, for one problem.

    Its coordinates make the Hessian's diagonal 1. A weight here times `scale` is a weight of J.
    """

    start: Floats
    gradient: Floats
    hessian: Floats
    l1_strength: Floats
    scale: Floats


def build_quadratic_models(iterate: Iterate, hessian: Floats) -> list[QuadraticModel]:
    """Return the model of each problem in the batch. `hessian` is overwritten."""
    l1_strength = iterate.objective.penalty.l1_strength
    if not iterate.objective.penalty.is_smooth:
        regularize_null_space(hessian, iterate.objective.loss.vector_count, l1_strength[0] == 0)
    scale = scale_to_unit_diagonal(hessian)
    get_diagonals(hessian)[...] = 1 + MIN_DAMPING
    fields = (iterate.theta / scale, iterate.gradient * scale, hessian, l1_strength * scale, scale)
    return [QuadraticModel(*each) for each in zip(*fields, strict=True)]


def build_partial_model(iterate: Iterate, index: int, coordinates: Integers) -> QuadraticModel:
    """Return the model of one L1-penalized problem in some `coordinates`, intercepts included."""
    hessian = iterate.loss.compute_partial_hessian(index, coordinates)
    l1_strength = iterate.objective.penalty.l1_strength[index, coordinates]
    if len(intercepts := (l1_strength == 0).nonzero()[0]) > 1:
        hessian[intercepts[:, None], intercepts] += hessian[intercepts, intercepts].min()
    scale = scale_to_unit_diagonal(hessian)
    get_diagonals(hessian)[...] = 1 + MIN_DAMPING
    start, gradient = iterate.theta[index, coordinates], iterate.gradient[index, coordinates]
    return QuadraticModel(start / scale, gradient * scale, hessian, l1_strength * scale, scale)


def scale_to_unit_diagonal(hessian: Floats) -> Floats:
    """Rescale `hessian` in place to remove the features' units, and return the scale factors."""
    diagonal = get_diagonals(hessian)
    scale = np.where(diagonal > 1e-200, diagonal, 1.0) ** -0.5
    hessian *= scale[..., None, :]
    hessian *= scale[..., None]
    return scale


def regularize_null_space(hessian: Floats, vector_count: int, mask: Mask | None = None) -> None:
    """Add curvature, in place, where softmax's loss is constant: one shift of every class.

    `mask` has shape (size,) and restricts this to some weights.
    """
    if vector_count == 1:
        return
    feature_count = hessian.shape[-1] // vector_count
    curvature = get_diagonals(hessian).reshape(-1, vector_count, feature_count).min(axis=1)
    if mask is not None:
        curvature *= mask[:feature_count]
    blocks = hessian.reshape(-1, vector_count, feature_count, vector_count, feature_count)
    np.einsum("bjfkf->bjkf", blocks)[...] += curvature[:, None, None]


def project_onto_null_space(theta: Floats, vector_count: int) -> Floats:
    """Return the part of `theta` that all of softmax's classes share. It is 0 for one vector."""
    if vector_count == 1:
        return np.zeros(theta.shape)
    return np.tile(theta.reshape(len(theta), vector_count, -1).mean(axis=1), vector_count)


def solve_damped(matrix: Floats, right_side: Floats) -> Floats:
    """Return matrix⁻¹ · right_side, with a unit-diagonal `matrix` damped until it is definite."""
    _, solution, has_failed = dposv(matrix, right_side)
    damping = MIN_DAMPING
    while has_failed and damping < 1e3:
        damping *= 10
        _, solution, has_failed = dposv(matrix + damping * np.eye(len(matrix)), right_side)
    return solution

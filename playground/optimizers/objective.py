"""The objective J(θ) = loss(θ) + penalty(θ), for a batch of independent problems.

Every array has a leading batch axis: θ is (batch, size) and J is (batch,). One fit is a batch of
one. θ is `vector_count` weight vectors, concatenated, each with its intercept first.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from playground.optimizers.penalty import Penalty
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers, Mask

UNIT_ROUNDOFF = float(np.finfo(float).eps) / 2


class DualCorrelations(NamedTuple):
    """The products of the features with a dual point's residuals."""

    magnitudes: Floats  # (batch, size): upper bounds on their absolute values
    errors: Floats  # (batch, size): the part of `magnitudes` that allows for rounding
    intercept_error: Floats  # (batch,): bounds the intercepts' term of the dual, relative to J


class RowSpace(NamedTuple):
    """Coordinates φ, with weights = basis · φ, that omit linearly dependent features."""

    basis: Floats  # (feature_count, rank)
    is_rank_certain: bool  # False if rounding may hide an independent direction


class RowTerms(NamedTuple):
    """The costly part of evaluating a loss, from which its derivatives follow cheaply."""

    scores: Floats  # (batch, vector_count, row_count), in the loss's own form
    exponentials: Floats  # in the shape of `scores`
    row_losses: Floats  # (batch, row_count), unweighted


class Evaluation(Protocol):
    """A loss at one θ per problem."""

    @property
    def residuals(self) -> Floats:
        """The loss's derivative in each score: (batch, vector_count, row_count)."""

    @property
    def variances(self) -> Floats:
        """The loss's second derivative in each score, with the shape of `residuals`."""

    def compute_gradient(self) -> Floats: ...

    def compute_hessian(self) -> Floats:
        """Return a new array of shape (batch, size, size)."""

    def compute_hessian_of(self, features: Floats) -> Floats:
        """Return the Hessian of a batch of one, for other `features` of the same rows."""

    def compute_partial_hessian(self, index: int, coordinates: Integers) -> Floats:
        """Return one problem's Hessian in the increasing `coordinates` of θ."""

    def predict_dual_point(self, score_changes: Floats, hessian_source: Self) -> Floats:
        """Return each row's probabilities of the wrong classes after a step, to first order.

        They are clipped to be valid, and rescaled so that each intercept's gradient is zero.
        `hessian_source` is the evaluation whose Hessian gave the step. `score_changes` is the
        difference in `RowTerms.scores`, and is overwritten.
        """


class Loss(Protocol):
    """A weighted mean of row losses, each a function of the row's linear scores."""

    size: int
    vector_count: int
    row_weights: Floats  # (batch, row_count), including the factor 1/m
    max_curvature: float  # of a row's loss in its scores

    @property
    def features(self) -> Floats:
        """(batch or 1, feature_count, row_count)."""

    @property
    def row_space(self) -> RowSpace:
        """The row space of a batch of one."""

    @property
    def hessian_work(self) -> float:
        """The operations that one problem's Hessian takes."""

    def compute_row_terms(self, theta: Floats) -> RowTerms: ...

    def create_evaluation(self, terms: RowTerms) -> Evaluation: ...

    def bound_rounding_errors(self, theta: Floats) -> Floats:
        """Return how far each exact loss can exceed the computed one, from rounding in scores."""

    def select(self, indices: Integers) -> Self:
        """Return the problems at `indices`."""

    def select_rows(self, rows: Integers) -> Self:
        """Return the unbiased estimate of this loss from `rows`."""

    def correlate(self, dual_point: Floats) -> DualCorrelations: ...

    def compute_entropy(self, dual_point: Floats) -> Floats:
        """Return the weighted mean entropy of the rows' class probabilities in `dual_point`."""


@dataclass(eq=False)
class Objective:
    loss: Loss
    penalty: Penalty

    def evaluate(self, theta: Floats) -> "Iterate":
        return Iterate(self, theta, self.loss.compute_row_terms(theta))

    def select(self, indices: Integers) -> "Objective":
        if len(indices) == len(self.loss.row_weights):
            return self
        return Objective(self.loss.select(indices), self.penalty.select(indices))

    @property
    def evaluation_work(self) -> float:
        """The operations that one problem's cost and gradient take."""
        loss = self.loss
        return loss.row_weights.shape[1] * (16.0 * loss.size + 400.0 * loss.vector_count)


class Iterate:
    """J at one θ per problem. The gradient and Hessian are those of J's differentiable part."""

    def __init__(self, objective: Objective, theta: Floats, terms: RowTerms) -> None:
        self.objective, self.theta, self.terms = objective, theta, terms
        self.loss = objective.loss.create_evaluation(terms)
        self.loss_value = np.vecdot(objective.loss.row_weights, terms.row_losses)
        self.cost = self.loss_value + objective.penalty.compute_value(theta)

    def select(self, indices: Integers) -> "Iterate":
        """Return the problems at `indices`, which must be increasing."""
        if len(indices) == len(self.theta):
            return self
        terms = RowTerms(*(each[indices] for each in self.terms))
        return Iterate(self.objective.select(indices), self.theta[indices], terms)

    def replace(self, indices: Integers, other: "Iterate") -> "Iterate":
        """Return a copy in which the problems at `indices` are those of `other`."""
        if len(indices) == len(self.theta):
            return other
        return self._assign(indices, other, slice(None))

    def merge(self, mask: Mask, other: "Iterate") -> "Iterate":
        """Return `other` where `mask` is true, and this iterate elsewhere."""
        return other if mask.all() else self._assign(mask, other, mask)

    def _assign(
        self, destination: Integers | Mask, other: "Iterate", source: Mask | slice
    ) -> "Iterate":
        theta, *terms = arrays = [each.copy() for each in (self.theta, *self.terms)]
        for array, values in zip(arrays, (other.theta, *other.terms), strict=True):
            array[destination] = values[source]
        return Iterate(self.objective, theta, RowTerms(*terms))

    @lazy_property
    def gradient(self) -> Floats:
        return self.loss.compute_gradient() + self.objective.penalty.l2_strength * self.theta

    def compute_hessian(self, loss_hessian: Floats | None = None) -> Floats:
        """`loss_hessian`, from a nearby θ, may stand in for the loss's own."""
        hessian = self.loss.compute_hessian() if loss_hessian is None else loss_hessian.copy()
        get_diagonals(hessian)[...] += self.objective.penalty.l2_strength
        return hessian

    def compute_predicted_decrease(self, step: Floats) -> Floats:
        """Return the decrease of J over `step` if its differentiable part were linear."""
        l1_increase = self.objective.penalty.compute_l1_increase(self.theta, step)
        return -np.vecdot(self.gradient, step) - l1_increase


def get_diagonals(matrices: Floats) -> Floats:
    """Return a writable view of the diagonals of C-contiguous square `matrices`."""
    return matrices.reshape(*matrices.shape[:-2], -1)[..., :: matrices.shape[-1] + 1]

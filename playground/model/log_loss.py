"""What the binary and softmax losses share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.model.design import Design
from playground.optimizers.objective import (
    UNIT_ROUNDOFF,
    DualCorrelations,
    Evaluation,
    RowSpace,
    RowTerms,
)
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers

MIN_PROBABILITY = 1e-150  # keeps logarithms finite
NEGLIGIBLE_ERROR = 1e-9  # in J
MAX_PROBABILITY = 1 - 32 * UNIT_ROUNDOFF


@dataclass(eq=False)
class LogLoss(ABC):
    """A weighted mean log-loss for each problem of a batch. See `optimizers.objective.Loss`.

    A dual point holds each row's probabilities of its wrong classes, in the shape of the scores.
    """

    design: Design
    labels: Floats  # (batch, vector_count, row_count), in the subclass's encoding
    row_weights: Floats  # (batch, row_count); 0 for padding
    min_class_weights: Floats  # (batch,): the least total row weight of any class

    max_curvature = 0.0

    def __post_init__(self) -> None:
        self.vector_count = self.labels.shape[1]
        self.size = self.vector_count * self.features.shape[1]

    @property
    def features(self) -> Floats:
        return self.design.features

    @property
    def row_space(self) -> RowSpace:
        return self.design.matrices[0].row_space

    @property
    def hessian_work(self) -> float:
        _, feature_count, row_count = self.features.shape
        if self.vector_count > 1 or (self.design.is_shared and len(self.labels) > 1):
            # There are about 4·feature_count moments, whose monomials the batch shares.
            row_work = 4 * feature_count * (self.vector_count**2 + 1 + 50 / len(self.labels))
        else:
            row_work = 2 * feature_count**2
        return row_count * row_work + 100.0 * self.size**2

    @abstractmethod
    def convert_scores(self, scores: Floats) -> RowTerms:
        """Return the row terms of `scores`, which may be overwritten."""

    @abstractmethod
    def create_evaluation(self, terms: RowTerms) -> Evaluation: ...

    @abstractmethod
    def compute_dual_residuals(self, dual_point: Floats) -> Floats:
        """Return row_weight · (q − y), in the shape of the scores."""

    def compute_row_terms(self, theta: Floats) -> RowTerms:
        return self.convert_scores(self.compute_scores(theta))

    def bound_rounding_errors(self, theta: Floats) -> Floats:
        weights = np.abs(theta.reshape(len(theta), self.vector_count, -1))
        # A row's loss changes by at most twice the largest change in its scores.
        bounds = np.vecdot(weights, self._score_error_factors).sum(axis=1)
        for index in (~(bounds <= NEGLIGIBLE_ERROR)).nonzero()[0].tolist():
            loss = self.select(np.array([index]))
            for dtype in (np.float64, np.longdouble):
                bounds[index] = loss._compute_worst_case_increase(theta[[index]], dtype)
                if bounds[index] <= NEGLIGIBLE_ERROR:
                    break
        return bounds

    def _compute_worst_case_increase(self, theta: Floats, dtype: type[np.floating]) -> float:
        """Move every score, computed in `dtype`, against its label by its bound on rounding."""
        magnitudes = np.abs(theta.reshape(1, self.vector_count, -1)) @ np.abs(self.features)
        errors = magnitudes * (self.features.shape[1] * np.finfo(dtype).eps / 2)
        scores = self.compute_scores(theta.astype(dtype)) + np.where(
            self.labels > 0, -errors, errors
        )
        increases = (
            self.convert_scores(scores).row_losses - self.compute_row_terms(theta).row_losses
        )
        return max(float(np.sum(self.row_weights * increases)), 0.0)

    @lazy_property
    def _score_error_factors(self) -> Floats:
        row_weight_norms = np.sqrt(np.vecdot(self.row_weights, self.row_weights))[:, None]
        factor = 2 * self.features.shape[1] * UNIT_ROUNDOFF
        return (factor * row_weight_norms * self.design.norms)[:, None]

    def compute_scores(self, theta: Floats) -> Floats:
        return self.design.compute_scores(theta.reshape(len(theta), self.vector_count, -1))

    def select(self, indices: Integers) -> Self:
        arrays = self.labels, self.row_weights, self.min_class_weights
        return type(self)(self.design.select(indices), *(each[indices] for each in arrays))

    def select_rows(self, rows: Integers) -> Self:
        row_weights = self.row_weights[:, rows] * (self.row_weights.shape[1] / len(rows))
        design = self.design.select_rows(rows)
        return type(self)(design, self.labels[..., rows], row_weights, self.min_class_weights)

    def correlate(self, dual_point: Floats) -> DualCorrelations:
        residuals = self.compute_dual_residuals(dual_point)
        correlations, addition_count = self.design.correlate_accurately(residuals)
        magnitudes, norms = np.abs(correlations), self.design.norms[:, None]
        # A dot product a·b errs by at most addition_count · roundoff · ‖a‖·‖b‖.
        relative_error = (addition_count + norms.shape[-1] + 20) * UNIT_ROUNDOFF
        errors = relative_error * np.sqrt(np.vecdot(residuals, residuals))[..., None] * norms
        # The intercepts' correlations are zero only up to rounding. By Jensen's inequality, an
        # optimal intercept is at most J / class_weight + Σ |class mean of xⱼ|·|wⱼ|. That mean is at
        # most ‖xⱼ‖·√(largest row weight / class_weight).
        magnitudes += errors
        intercept_error = np.add.reduce(magnitudes[..., 0], axis=1) / self.min_class_weights
        magnitudes += intercept_error[:, None, None] * self._scaled_mean_bounds
        magnitudes[..., 0] = 0
        shape = len(errors), self.size
        return DualCorrelations(magnitudes.reshape(shape), errors.reshape(shape), intercept_error)

    @lazy_property
    def _scaled_mean_bounds(self) -> Floats:
        """The bound on each feature's class means, times `min_class_weights`."""
        factors = np.sqrt(self.row_weights.max(axis=1) * self.min_class_weights)
        return (factors[:, None] * self.design.norms)[:, None]

    def compute_entropy(self, dual_point: Floats) -> Floats:
        weights = self.row_weights[:, None]
        rest = 1 - (dual_point.sum(axis=1, keepdims=True) if self.vector_count > 1 else dual_point)
        terms = np.vecdot(weights * dual_point, np.log(dual_point + MIN_PROBABILITY)).sum(axis=1)
        return -terms - np.vecdot(weights * rest, np.log(rest) + 64 * UNIT_ROUNDOFF)[:, 0]

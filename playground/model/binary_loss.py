"""The log-loss for two classes: the mean of log(1 + exp(−margin)), where margin = ±θᵀx."""

import numpy as np

from playground.model.design import compute_weighted_gram
from playground.model.log_loss import MAX_PROBABILITY, MIN_PROBABILITY, LogLoss
from playground.optimizers.objective import RowTerms
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers


class BinaryLoss(LogLoss):
    """`labels` is +1 for a row of the positive class and −1 for the others."""

    max_curvature = 0.25

    @staticmethod
    def encode_targets(targets: Integers) -> Floats:
        return 2.0 * targets[None] - 1

    def convert_scores(self, scores: Floats) -> RowTerms:
        margins = np.multiply(scores, self.labels, out=scores)
        # One exponential serves the value, gradient and Hessian, and it cannot overflow.
        exponentials = np.abs(margins)
        np.exp(np.negative(exponentials, out=exponentials), out=exponentials)
        row_losses = np.log1p(exponentials)
        row_losses -= np.minimum(margins, 0)
        return RowTerms(margins, exponentials, row_losses[:, 0])

    def create_evaluation(self, terms: RowTerms) -> "BinaryEvaluation":
        return BinaryEvaluation(self, terms)

    def compute_dual_residuals(self, dual_point: Floats) -> Floats:
        return self._residual_factors * dual_point

    @lazy_property
    def class_masks(self) -> tuple[Floats, Floats]:
        """Each class's indicator, (batch, 2, rows), and its row weights, (batch, rows, 2)."""
        masks = np.concatenate([self.labels < 0, self.labels > 0], axis=1).astype(float)
        return masks, (masks * self.row_weights[:, None]).transpose(0, 2, 1)

    @lazy_property
    def _residual_factors(self) -> Floats:
        return -self.labels * self.row_weights[:, None]


class BinaryEvaluation:
    """See `optimizers.objective.Evaluation`."""

    def __init__(self, loss: BinaryLoss, terms: RowTerms) -> None:
        self.loss, self._margins, self._exponentials = loss, terms.scores, terms.exponentials

    @lazy_property
    def _max_probabilities(self) -> Floats:
        return np.reciprocal(1 + self._exponentials)

    @lazy_property
    def _error_probabilities(self) -> Floats:
        """σ(−margin)"""
        return np.maximum(self._exponentials, self._margins < 0) * self._max_probabilities

    @lazy_property
    def _unweighted_variances(self) -> Floats:
        """p(1 − p)"""
        return self._exponentials * self._max_probabilities * self._max_probabilities

    @property
    def residuals(self) -> Floats:
        return self.loss.compute_dual_residuals(self._error_probabilities)

    @property
    def variances(self) -> Floats:
        return self.loss.row_weights[:, None] * self._unweighted_variances

    def compute_gradient(self) -> Floats:
        """Xᵀ(p − y) / m"""
        return self.loss.design.correlate(self.residuals)[:, 0]

    def compute_hessian(self) -> Floats:
        """Xᵀ·diag(p(1 − p))·X / m"""
        return self.loss.design.compute_grams(self.variances[:, 0])

    def compute_hessian_of(self, features: Floats) -> Floats:
        return compute_weighted_gram(features, self.variances[0, 0])

    def compute_partial_hessian(self, index: int, coordinates: Integers) -> Floats:
        features = self.loss.features[index % len(self.loss.features), coordinates]
        return compute_weighted_gram(features, self.variances[index, 0])

    def predict_dual_point(
        self, score_changes: Floats, hessian_source: "BinaryEvaluation"
    ) -> Floats:
        q = score_changes
        q *= hessian_source._unweighted_variances
        np.subtract(self._error_probabilities, q, out=q)
        np.minimum(np.maximum(q, MIN_PROBABILITY, out=q), MAX_PROBABILITY, out=q)
        # Scale down the class whose errors weigh more, so that the two classes' errors cancel.
        class_masks, class_row_weights = self.loss.class_masks
        totals = q @ class_row_weights
        q *= (np.minimum(totals, totals[..., ::-1]) / totals) @ class_masks
        return q

"""The log-loss for K classes: the mean of −log softmax(Θx)[y]."""

from functools import cache

import numpy as np

from playground.model.design import compute_weighted_gram, iterate_row_blocks
from playground.model.log_loss import MAX_PROBABILITY, MIN_PROBABILITY, LogLoss
from playground.optimizers.objective import RowTerms, get_diagonals
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers

MIN_LOG_PROBABILITY = np.log(MIN_PROBABILITY)


class SoftmaxLoss(LogLoss):
    """`labels` is one-hot, and θ is Θ of shape (class_count, feature_count), flattened."""

    max_curvature = 0.5

    @staticmethod
    def encode_targets(targets: Integers) -> Floats:
        return (np.arange(targets.max() + 1)[:, None] == targets).astype(float)

    @lazy_property
    def wrong_labels(self) -> Floats:
        """1 − `labels`"""
        return 1 - self.labels

    def convert_scores(self, scores: Floats) -> RowTerms:
        scores -= scores.max(axis=1, keepdims=True)
        exponentials = np.maximum(scores, MIN_LOG_PROBABILITY)
        np.exp(exponentials, out=exponentials)
        # Summing the wrong classes separately keeps a loss near 0 accurate.
        own_scores = _sum_products(scores, self.labels)
        excess = _sum_products(exponentials, self.wrong_labels) + np.expm1(own_scores)
        return RowTerms(scores, exponentials, np.log1p(excess) - own_scores)

    def create_evaluation(self, terms: RowTerms) -> "SoftmaxEvaluation":
        return SoftmaxEvaluation(self, terms)

    def compute_dual_residuals(self, dual_point: Floats) -> Floats:
        totals = dual_point.sum(axis=1, keepdims=True)
        residuals = self.labels * -totals
        residuals += dual_point
        residuals *= self.row_weights[:, None]
        return residuals


class SoftmaxEvaluation:
    """See `optimizers.objective.Evaluation`."""

    def __init__(self, loss: SoftmaxLoss, terms: RowTerms) -> None:
        self.loss, self._exponentials = loss, terms.exponentials

    @lazy_property
    def probabilities(self) -> Floats:
        return self._exponentials * (1 / self._exponentials.sum(axis=1, keepdims=True))

    @property
    def residuals(self) -> Floats:
        return self.loss.compute_dual_residuals(self.probabilities * self.loss.wrong_labels)

    @lazy_property
    def variances(self) -> Floats:
        # Summing the other classes keeps 1 − p accurate when p is within rounding of 1.
        complements = (1 - np.eye(self.loss.vector_count)) @ self.probabilities
        return self.loss.row_weights[:, None] * self.probabilities * complements

    def compute_gradient(self) -> Floats:
        """(P − Y)·X / m"""
        return self.loss.design.correlate(self.residuals).reshape(-1, self.loss.size)

    def compute_hessian(self) -> Floats:
        """Block (j, k) is Xᵀ·diag(pⱼ(δⱼₖ − pₖ))·X / m."""
        loss, p = self.loss, self.probabilities
        matrices, count = loss.design.matrices, loss.vector_count
        feature_count = loss.features.shape[1]
        # pⱼ·pₖ / m for the pairs (0, 1), (0, 2), ..., (1, 2), ...
        pair_weights = np.empty((len(p), count * (count - 1) // 2, p.shape[-1]))
        scaled, start = p * loss.row_weights[:, None], 0
        for k in range(1, count):
            pairs = pair_weights[:, start : start + count - k]
            np.multiply(scaled[:, k - 1 : k], p[:, k:], out=pairs)
            start += count - k
        hessians = np.empty((len(p), loss.size, loss.size))
        incidence, row_indices = _get_block_layout(count, feature_count)
        for index, rows in enumerate(hessians.reshape(len(p), -1, feature_count)):
            matrix = matrices[index % len(matrices)]
            moments = incidence @ matrix.compute_moments(pair_weights[index])
            grams = matrix.compute_grams_from_moments(moments)
            grams.reshape(-1, feature_count).take(row_indices, axis=0, out=rows, mode="clip")
        return hessians

    def compute_hessian_of(self, features: Floats) -> Floats:
        size = self.loss.vector_count * len(features)
        hessian = np.zeros((size, size))
        roots = self.probabilities[0] * np.sqrt(self.loss.row_weights[0])
        for block in iterate_row_blocks(features.shape[1]):
            weighted = (roots[:, None, block] * features[:, block]).reshape(size, -1)
            hessian -= weighted @ weighted.T
        for k, variances in enumerate(self.variances[0]):
            own = slice(k * len(features), (k + 1) * len(features))
            hessian[own, own] = compute_weighted_gram(features, variances)
        return hessian

    def compute_partial_hessian(self, index: int, coordinates: Integers) -> Floats:
        loss = self.loss
        classes, terms = np.divmod(coordinates, loss.features.shape[1])
        features = loss.features[index % len(loss.features), terms]
        roots = self.probabilities[index] * np.sqrt(loss.row_weights[index])
        between, within = (
            features * roots[classes],
            features * np.sqrt(self.variances[index])[classes],
        )
        return np.where(classes[:, None] == classes, within @ within.T, -(between @ between.T))

    def predict_dual_point(
        self, score_changes: Floats, hessian_source: "SoftmaxEvaluation"
    ) -> Floats:
        loss, p = self.loss, hessian_source.probabilities
        q = score_changes
        q -= _sum_products(p, q)[:, None]
        q *= p
        q += self.probabilities
        np.maximum(q, MIN_PROBABILITY, out=q)
        q *= loss.wrong_labels
        q *= MAX_PROBABILITY / np.maximum(q.sum(axis=1, keepdims=True), MAX_PROBABILITY)
        # Scale each class's rows so that the probability it loses equals the probability it gains.
        # flows[k, c] is the net gain of class k from the rows of class c.
        flows = q @ (loss.labels * loss.row_weights[:, None]).transpose(0, 2, 1)
        get_diagonals(flows)[...] = -flows.sum(axis=1)
        imbalance = flows.sum(axis=-1, keepdims=True)
        get_diagonals(flows)[...] *= 1 + 1e-9  # the flows alone are singular
        factors = np.maximum(1 - np.linalg.solve(flows, imbalance), 0)
        q *= (factors / factors.max(axis=1, keepdims=True)).transpose(0, 2, 1) @ loss.labels
        return q


def _sum_products(left: Floats, right: Floats) -> Floats:
    """Sum `left * right` over the classes."""
    return np.einsum("bkr,bkr->br", left, right)


@cache
def _get_block_layout(class_count: int, feature_count: int) -> tuple[Floats, Integers]:
    """Return the map from class pairs to the blocks j ≤ k, and the blocks' rows in Hessian order.

    Block (j, k) is minus its pair. Block (k, k) sums the pairs of k, as pₖ(1 − pₖ) = Σⱼ pₖ·pⱼ.
    """
    first, second = np.triu_indices(class_count)
    members = np.eye(class_count)[:, first[first < second]]
    members -= np.eye(class_count)[:, second[first < second]]
    blocks = np.empty((class_count, class_count), dtype=int)
    blocks[first, second] = blocks[second, first] = np.arange(len(first))
    row_indices = blocks[:, None] * feature_count + np.arange(feature_count)[:, None]
    return members[first] * members[second], row_indices.ravel()

"""Reading a model's weights: their order of entry, and their effect at a point."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, logsumexp

from playground.analysis.regularization_path import RegularizationPath
from playground.model.classifier import Classifier
from playground.utils.typing import Floats

PRODUCT_DECIMALS = 4


def get_path_weights(path: RegularizationPath, classifier_index: int = 0) -> Floats:
    """Return one classifier's weights at each λ > 0, with shape (lam_count, feature_count)."""
    weights = path.weights.reshape(len(path.lams), -1, path.weights.shape[-1])
    return weights[np.array(path.lams) > 0, classifier_index]


def get_entry_order(path: RegularizationPath, classifier_index: int = 0) -> list[int]:
    """Return the features in the order in which they become nonzero as λ falls.

    Features that enter at the same λ are ordered by decreasing absolute weight.
    """
    sizes = np.abs(get_path_weights(path, classifier_index))[::-1]
    entry_indices = (sizes > 0).argmax(axis=0)
    entered = [j for j in range(1, sizes.shape[1]) if sizes[:, j].any()]
    return sorted(entered, key=lambda j: (entry_indices[j], -sizes[entry_indices[j], j]))


class PredictionSteps(NamedTuple):
    """The arithmetic from a point to one class's probability, in the data's own units."""

    monomials: Floats  # (feature_count,)
    products: Floats | None  # θⱼ·monomialⱼ, or None if they cancel beyond double precision
    score: float  # θᵀx
    numerator: float  # σ(θᵀx), or exp(θᵀx) for softmax
    denominator: float  # the sum of every classifier's numerator
    probability: float

    @property
    def odds(self) -> float:
        """exp(θᵀx), capped below overflow."""
        return float(np.exp(min(self.score, 700)))


def trace_prediction(model: Classifier, point: Floats, class_index: int) -> PredictionSteps:
    """Follow `point`, of shape (input_count,), to the probability of the class at `class_index`.

    With two classes, `class_index` must be that of the positive class.
    """
    scores = model.compute_scores(point[None])[:, 0]
    classifier_index = class_index if len(scores) > 1 else 0
    log_numerators = log_expit(scores) if model.structure.kind.scores_are_log_odds else scores
    with np.errstate(all="ignore"):
        monomials = np.prod(point**model.structure.features.exponents, axis=1)
        products = np.atleast_2d(model.theta)[classifier_index] * monomials
        error = abs(products.sum() - scores[classifier_index]) + 1e-16 * np.abs(products).sum()
        numerator, denominator = np.exp(
            [log_numerators[classifier_index], logsumexp(log_numerators)]
        )
    is_exact = error < max(10.0**-PRODUCT_DECIMALS, 1e-9 * abs(scores[classifier_index]))
    return PredictionSteps(
        monomials,
        products if is_exact else None,
        float(scores[classifier_index]),
        float(numerator),
        float(denominator),
        float(model.predict_proba(point[None])[0, class_index]),
    )


def compute_one_vs_all_scores(model: Classifier, point: Floats) -> Floats:
    """Return each classifier's own σ(θᵀx) at `point`, before normalization."""
    return expit(model.compute_scores(point[None])[:, 0])

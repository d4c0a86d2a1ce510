"""The bias–variance decomposition of a two-class model's predicted probability."""

import numpy as np
from scipy.special import expit

from playground.analysis.resampling import ResampledPaths
from playground.data.dataset import Distribution
from playground.utils.typing import Floats

POINT_COUNT = 1000
POINT_SEED = 1_618_033_988


def compute_bias_variance(
    paths: ResampledPaths, distribution: Distribution
) -> tuple[Floats, Floats]:
    """Return the squared bias and the variance across samples, each of shape (lam_count,).

    Both are means over `POINT_COUNT` new points. Their sum is the mean squared difference between
    the predicted and the true probability of the positive class.
    """
    points = distribution.sample(POINT_COUNT, POINT_SEED).X
    probabilities = expit(
        [
            weights @ structure.features.transform(points)
            for structure, weights in zip(paths.structures, paths.weights, strict=True)
        ]
    )
    expected = distribution.compute_probabilities(points)[:, paths.structures[0].positive]
    squared_bias = np.mean((probabilities.mean(axis=0) - expected) ** 2, axis=-1)
    return squared_bias, probabilities.var(axis=0).mean(axis=-1)

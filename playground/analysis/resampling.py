"""The variance of a model across training samples."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from playground.analysis.resolution import Resolution, get_resolution
from playground.analysis.sweep import solve_paths
from playground.data.dataset import Rows
from playground.data.split import create_random_state, shuffle_class_indices
from playground.data.split_dataset import SplitDataset
from playground.model.classifier import ModelStructure
from playground.model.problem import ModelConfig
from playground.utils.exceptions import DataError
from playground.utils.typing import Floats

FIRST_SAMPLE_SEED = 2_718_281_828
MAX_POINT_COUNT = 1000
FLAT_PROBABILITY_RANGE = 0.2


def bootstrap_rows(rows: Rows, seed: int) -> Rows:
    """Sample `rows` with replacement within each class, so that every class is present."""
    random = create_random_state(seed)
    indices = np.concatenate(
        [random.choice(each, len(each)) for each in shuffle_class_indices(rows.y, seed)]
    )
    return Rows(rows.X[indices], rows.y[indices])


def draw_samples(dataset: SplitDataset, sample_count: int = Resolution.sample_count) -> list[Rows]:
    """Return training sets: new ones of generated data, else bootstrap samples."""
    training, distribution = dataset.training, dataset.data.distribution
    if distribution is None:
        return [bootstrap_rows(training, seed) for seed in range(sample_count)]
    seeds = range(FIRST_SAMPLE_SEED, FIRST_SAMPLE_SEED + 100 * sample_count)
    candidates = (distribution.sample(len(training.y), seed) for seed in seeds)
    complete = (rows for rows in candidates if set(rows.y.tolist()) == set(dataset.class_counts))
    samples = list(islice(complete, sample_count))
    if len(samples) < sample_count:
        raise DataError("Samples this small seldom contain every class. Generate more rows.")
    return samples


@dataclass(frozen=True, eq=False)
class ResampledPaths:
    lams: tuple[float, ...]
    structures: list[ModelStructure]  # one per sample, since each has its own scaling
    weights: Floats  # (sample_count, lam_count, ...)
    is_converged: bool  # whether every fit is a proven optimum


def fit_resamples(dataset: SplitDataset, model_config: ModelConfig) -> ResampledPaths:
    """Fit each sample from `draw_samples` over a range of λ."""
    resolution = get_resolution(dataset, model_config)
    lams, samples = resolution.sample_lams, draw_samples(dataset, resolution.sample_count)
    problems = [model_config.create_problem(*rows) for rows in samples]
    paths = solve_paths(problems, lams)
    structures = [problem.structure for problem in problems]
    return ResampledPaths(lams, structures, paths.weights, bool(np.all(paths.is_solved)))


@dataclass(frozen=True, eq=False)
class PredictionVariance:
    """Each array has shape (lam_count,)."""

    disagreement: Floats  # the share of points that two samples' models classify differently
    probability_range: Floats  # over the points: the widest of any class, as a mean over samples

    @property
    def min_disagreement_index(self) -> int:
        return int(self.disagreement.argmin())

    def is_flat(self, index: int) -> bool:
        """Return whether the probabilities at this λ are nearly the same at every point."""
        return bool(self.probability_range[index] < FLAT_PROBABILITY_RANGE)


def compute_prediction_variance(
    paths: ResampledPaths, points: Floats, threshold: float
) -> PredictionVariance:
    """Compare the predictions of `paths` at up to `MAX_POINT_COUNT` evenly spaced `points`."""
    points = points[:: -(-len(points) // MAX_POINT_COUNT)]
    votes, ranges = [], []
    for structure, weights in zip(paths.structures, paths.weights, strict=True):
        stack = weights.reshape(len(weights), -1, weights.shape[-1])
        scores = stack @ structure.features.transform(points)
        predicted = structure.predict_class_indices(scores, threshold)
        votes.append(predicted[..., None] == np.arange(len(structure.classes)))
        probabilities = np.exp(structure.compute_log_probabilities(scores))
        ranges.append(np.ptp(probabilities, axis=-1).max(axis=-1))
    vote_counts, sample_count = np.sum(votes, axis=0), len(votes)
    agreeing_pair_counts = (vote_counts * (vote_counts - 1)).sum(axis=-1).mean(axis=-1)
    agreement = agreeing_pair_counts / (sample_count * (sample_count - 1))
    return PredictionVariance(1 - agreement, np.mean(ranges, axis=0))

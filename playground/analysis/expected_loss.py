"""The expected log-loss under the distribution that generated a data set."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from scipy.special import xlogy

from playground.data.dataset import Distribution
from playground.model.classifier import ModelStructure
from playground.model.design import iterate_row_blocks
from playground.utils.typing import Floats

POPULATION_ROW_COUNT = 100_000
POPULATION_SEED = 3_141_592_653
CELL_COUNT = 4096


@dataclass(frozen=True, eq=False)
class Population:
    """A quadrature rule for a generator's joint distribution of inputs and classes."""

    X: Floats  # (node_count, input_count)
    classes: tuple[str, ...]
    mass: Floats  # (class_count, node_count): P(node, class), which sums to 1

    @property
    def bayes_loss(self) -> float:
        """The expected log-loss of the true probabilities, which no model can beat."""
        return float(-xlogy(self.mass, self.mass / self.mass.sum(axis=0)).sum()) + 0.0

    def compute_loss(self, structure: ModelStructure, weights: Sequence[Floats] | Floats) -> Floats:
        """Return the expected log-loss of each model in `weights`, with shape (model_count,).

        The expectation is conditional on the classes that `structure` was trained on.
        """
        mass = self.mass[[self.classes.index(label) for label in structure.classes]]
        stack = np.reshape(weights, (len(weights), -1, len(structure.features.exponents)))
        total = np.zeros(len(stack))
        for block in iterate_row_blocks(len(self.X)):
            scores = stack @ structure.features.transform(self.X[block])
            total -= np.tensordot(structure.compute_log_probabilities(scores), mass[:, block])
        return total / mass.sum()


@cached(LRUCache(32), lock=Lock())
def create_population(distribution: Distribution) -> Population:
    """Reduce a large sample of `distribution` to one weighted row in each cell of a grid.

    This is stratified sampling, so it is unbiased. It also keeps the rare distant rows, where a
    polynomial of high degree incurs much of its loss and which a small sample would miss.
    """
    rows = distribution.sample(POPULATION_ROW_COUNT, POPULATION_SEED)
    input_count = rows.X.shape[1]
    side = round(CELL_COUNT ** (1 / input_count))
    fractions = (rows.X - rows.X.min(axis=0)) / np.ptp(rows.X, axis=0)
    cells = np.minimum(fractions * side, side - 1).astype(int) @ side ** np.arange(input_count)
    _, row_indices, row_counts = np.unique(cells, return_index=True, return_counts=True)
    X = rows.X[row_indices]
    mass = distribution.compute_probabilities(X).T * row_counts / len(cells)
    return Population(X, distribution.classes, mass)

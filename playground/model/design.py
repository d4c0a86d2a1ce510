"""The design matrices of a batch of problems, and their weighted Gram matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playground.model.features import PolynomialTransform, compute_monomials
from playground.model.terms import get_exponents
from playground.optimizers.objective import RowSpace
from playground.utils import progress
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers

BLOCK_ROW_COUNT = 2048  # a block of weighted rows fits in the processor's cache
MIN_COSTLY_ROW_COUNT = 500  # below this, a Hessian is too cheap for shortcuts to save time
SUMMATION_BLOCK_SIZE = 512
MAX_CACHED_MONOMIAL_COUNT = 4_000_000


class DesignMatrix:
    """One problem's features, with shape (feature_count, row_count) and the intercept first."""

    def __init__(self, transform: PolynomialTransform, inputs: Floats, features: Floats) -> None:
        self.transform, self.inputs, self.features = transform, inputs, features

    def compute_gram(self, weights: Floats) -> Floats:
        """Return Σ weight·x·xᵀ, skipping rows whose contribution is negligible."""
        shares = weights * self._scaled_squared_row_norms
        kept = (shares > 1e-12 * shares.sum()).nonzero()[0]
        if len(kept) > 0.85 * len(weights):
            return compute_weighted_gram(self.features, weights)
        return compute_weighted_gram(self._rows.take(kept, axis=0).T, weights[kept])

    def compute_moments(self, weights: Floats) -> Floats:
        """Return Σ weight·monomial up to twice the degree, for each row of `weights`."""
        weights = weights[:, : len(self.inputs)]
        if self._monomials is not None:
            return weights @ self._monomials
        blocks = iterate_row_blocks(len(self.inputs))
        return np.sum([weights[:, each] @ self._expand(each) for each in blocks], axis=0)

    def compute_grams_from_moments(self, moments: Floats) -> Floats:
        """Return Σ weight·x·xᵀ for each row of `moments`, as (count, features, features).

        A product of two monomials is a monomial, so every entry follows from a moment: 325 sums in
        place of 4,186 at degree 12.
        """
        mean = self.transform.column_scaling.mean
        grams = moments.take(self._product_indices, axis=1)
        if mean.any():
            # Σ w(a − ā)(b − b̄) = Σ wab − ā·h(b) − h(a)·b̄, with h(a) = Σ wa − ½·ā·Σ w.
            pairs = np.empty((len(grams), 2, len(mean)))
            pairs[:, 0], pairs[:, 1] = mean, grams[:, 0] - 0.5 * moments[:, :1] * mean
            grams -= pairs.transpose(0, 2, 1) @ pairs[:, ::-1].copy()
        grams *= self._factor_products
        return grams

    @lazy_property
    def norms(self) -> Floats:
        """The Euclidean norm of each feature."""
        return np.sqrt(np.vecdot(self.features, self.features))

    @lazy_property
    def row_space(self) -> RowSpace:
        norms = np.where(self.norms > 0, self.norms, 1)
        triangle = np.linalg.qr(self.features.T / norms, mode="r")
        _, singular_values, directions = np.linalg.svd(triangle, full_matrices=False)
        is_kept = singular_values > 1e-14 * singular_values[0]
        # Exact linear dependence leaves a wide gap above the singular values that were cut.
        is_certain = singular_values[is_kept][-1] > 1e-11 * singular_values[0]
        is_certain &= not self.features[self.norms < 1e-150].any()  # their squares underflow
        basis = directions[is_kept].T / singular_values[is_kept] / norms[:, None]
        basis[self.norms == 0] = 0
        return RowSpace(basis, bool(is_certain))

    @lazy_property
    def _rows(self) -> Floats:
        return self.features.T.copy()

    @lazy_property
    def _scaled_squared_row_norms(self) -> Floats:
        scale = np.where(self.norms > 1e-150, self.norms, 1) ** -2
        return np.einsum("f,fr,fr->r", scale, self.features, self.features)

    @lazy_property
    def _factor_products(self) -> Floats:
        return np.outer(*2 * [self.transform.column_scaling.factor])

    @lazy_property
    def _product_indices(self) -> Integers:
        """[i, j] is the index of the product of monomials i and j."""
        exponents = self.transform.exponents
        products = exponents[:, None] + exponents
        degrees = products.sum(axis=-1)
        return (
            degrees * (degrees + 1) // 2 + products[..., 1] if exponents.shape[1] > 1 else degrees
        )

    @lazy_property
    def _monomials(self) -> Floats | None:
        count = len(get_exponents(self.transform.input_count, 2 * self.transform.degree))
        is_small = count * len(self.inputs) <= MAX_CACHED_MONOMIAL_COUNT
        return self._expand(slice(None)) if is_small else None

    def _expand(self, rows: slice) -> Floats:
        inputs = self.transform.input_scaling.apply_in_place(self.inputs[rows].T.copy())
        return compute_monomials(inputs, 2 * self.transform.degree).T


@dataclass(eq=False)
class Design:
    """The design matrices of a batch: one per problem, or one that all problems share."""

    matrices: Sequence[DesignMatrix]
    features: Floats  # (len(matrices), feature_count, row_count), padded with zero rows
    norms: Floats  # (len(matrices), feature_count)

    @classmethod
    def from_matrices(cls, matrices: Sequence[DesignMatrix]) -> "Design":
        if all(each is matrices[0] for each in matrices):
            return cls(matrices[:1], matrices[0].features[None], matrices[0].norms[None])
        features = stack_padded([each.features for each in matrices])
        return cls(matrices, features, np.array([each.norms for each in matrices]))

    @property
    def is_shared(self) -> bool:
        return len(self.matrices) == 1

    def select(self, indices: Integers) -> "Design":
        if self.is_shared:
            return self
        matrices = [self.matrices[index] for index in indices.tolist()]
        return Design(matrices, self.features[indices], self.norms[indices])

    def select_rows(self, rows: Integers) -> "Design":
        """Return the features of `rows`, which support scores and gradients only."""
        return Design(self.matrices, self.features.take(rows, axis=-1), self.norms)

    def compute_scores(self, weights: Floats) -> Floats:
        """Map (batch, vector_count, feature_count) to (batch, vector_count, row_count)."""
        return self._multiply(weights, self.features)

    def correlate(self, residuals: Floats) -> Floats:
        """Map (batch, vector_count, row_count) to (batch, vector_count, feature_count)."""
        return self._multiply(residuals, self.features.transpose(0, 2, 1))

    def correlate_accurately(self, residuals: Floats) -> tuple[Floats, int]:
        """Return `correlate(residuals)`, and the most additions that any term passes through."""
        features, size = self.features.transpose(0, 2, 1), SUMMATION_BLOCK_SIZE
        total = self._multiply(residuals[..., :size], features[:, :size])
        for start in range(size, residuals.shape[-1], size):
            rows = slice(start, start + size)
            total += self._multiply(residuals[..., rows], features[:, rows])
        return total, min(residuals.shape[-1], size) + residuals.shape[-1] // size

    def compute_grams(self, weights: Floats) -> Floats:
        """Return each problem's Σ weight·x·xᵀ, given `weights` of shape (batch, row_count)."""
        first = self.matrices[0]
        if self.is_shared and len(weights) > 1:
            return first.compute_grams_from_moments(first.compute_moments(weights))
        if self.is_shared and len(first.inputs) >= MIN_COSTLY_ROW_COUNT:
            return first.compute_gram(weights[0, : len(first.inputs)])[None]
        weighted = self.features * np.sqrt(weights)[:, None]
        return weighted @ weighted.transpose(0, 2, 1)

    def _multiply(self, left: Floats, right: Floats) -> Floats:
        if self.is_shared and len(left) > 1:  # one matrix product serves the whole batch
            return (left.reshape(-1, left.shape[-1]) @ right[0]).reshape(*left.shape[:2], -1)
        return left @ right


def stack_padded(arrays: Sequence[Floats]) -> Floats:
    """Stack `arrays`, padding their last axis with zeros to the longest."""
    length = max(each.shape[-1] for each in arrays)
    stacked = np.zeros((len(arrays), *arrays[0].shape[:-1], length), dtype=arrays[0].dtype)
    for destination, array in zip(stacked, arrays, strict=True):
        destination[..., : array.shape[-1]] = array
    return stacked


def iterate_row_blocks(row_count: int) -> Iterator[slice]:
    for start in range(0, row_count, BLOCK_ROW_COUNT):
        if start:
            progress.tick()
        yield slice(start, start + BLOCK_ROW_COUNT)


def compute_weighted_gram(features: Floats, weights: Floats) -> Floats:
    """Return Σ weight·x·xᵀ. NumPy recognizes A·Aᵀ, and computes only one triangle."""
    gram, roots = np.zeros((len(features), len(features))), np.sqrt(weights)
    for block in iterate_row_blocks(len(weights)):
        weighted = features[:, block] * roots[block]
        gram += weighted @ weighted.T
    return gram

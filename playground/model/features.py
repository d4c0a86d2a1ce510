"""Polynomial features: the monomials of one or two inputs up to a degree, optionally scaled."""

from collections.abc import Collection
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

import numpy as np

from playground.model.terms import get_exponents, get_term_names
from playground.utils.exceptions import DataError
from playground.utils.typing import Floats, Integers, Mask

MAX_FEATURE_EXPONENT = 140  # the square of a feature, summed over the rows, must not overflow
MIN_INPUT_MAGNITUDE = 1e-140  # the square of an input must not underflow


class Scaling(NamedTuple):
    """(value − mean) · factor, for each row of an array."""

    mean: Floats
    factor: Floats

    @classmethod
    def fit(cls, rows: Floats) -> "Scaling":
        mean, deviation = rows.mean(axis=1), rows.std(axis=1)
        # A row that varies only by rounding is constant, and becomes exactly zero.
        varies = deviation > 1e-14 * np.abs(mean)
        return cls(mean, np.divide(1, deviation, out=np.zeros_like(mean), where=varies))

    @classmethod
    def create_identity(cls, size: int) -> "Scaling":
        return cls(np.zeros(size), np.ones(size))

    def apply_in_place(self, rows: Floats) -> Floats:
        rows -= self.mean[:, None]
        rows *= self.factor[:, None]
        return rows


@dataclass(frozen=True, eq=False)
class PolynomialTransform:
    """Scales the inputs, expands them into monomials, and scales each monomial.

    Attributes
    ----------
    term_mask : ndarray of bool, of shape (feature_count,)
        Which monomials the model uses, the intercept first. The others' features are zero.
    centered_inputs : ndarray of bool, of shape (input_count,)
        Which inputs are centered. Centering one must not introduce a dropped term.
    """

    degree: int
    input_scaling: Scaling
    column_scaling: Scaling
    term_mask: Mask
    centered_inputs: Mask

    @classmethod
    def fit_transform(
        cls, X: Floats, degree: int, standardize: bool, terms: Collection[str] | None = None
    ) -> tuple["PolynomialTransform", Floats]:
        """Return the transform fitted to `X`, and the features of `X`."""
        _check_magnitude(X, degree, standardize)
        inputs = X.T.copy()
        exponents = get_exponents(len(inputs), degree)
        term_mask, centered = np.ones(len(exponents), bool), np.full(len(inputs), standardize)
        if terms is not None:
            term_mask[1:] = [name in terms for name in get_term_names(len(inputs), degree)]
            centered &= _find_centerable_inputs(exponents[term_mask])
        input_scaling = Scaling.fit(inputs) if standardize else Scaling.create_identity(len(inputs))
        if standardize:
            # An uncentered constant input still multiplies the other input's terms.
            input_scaling.factor[~centered & (input_scaling.factor == 0)] = 1
            input_scaling.mean[~centered] = 0
        features = compute_monomials(input_scaling.apply_in_place(inputs), degree)
        with np.errstate(over="ignore"):
            scaling = (
                Scaling.fit(features) if standardize else Scaling.create_identity(len(features))
            )
        scaling.mean[0], scaling.factor[0] = 0, 1  # the intercept's feature stays 1
        scaling.factor[~term_mask] = 0
        transform = cls(degree, input_scaling, scaling, term_mask, centered)
        return transform, scaling.apply_in_place(features)

    @property
    def input_count(self) -> int:
        return len(self.input_scaling.mean)

    @property
    def exponents(self) -> Integers:
        return get_exponents(self.input_count, self.degree)

    def transform(self, X: Floats) -> Floats:
        """Return the features of `X`, with shape (feature_count, row_count)."""
        inputs = self.input_scaling.apply_in_place(X.T.copy())
        return self.column_scaling.apply_in_place(compute_monomials(inputs, self.degree))

    def evaluate_grid(self, weights: Floats, axes: list[Floats]) -> Floats:
        """Return the scores on a grid, as (..., y, x), without building the grid's features."""
        powers = [
            np.vander((axis - mean) * factor, self.degree + 1, increasing=True).T
            for axis, mean, factor in zip(axes, *self.input_scaling, strict=True)
        ]
        table = self._get_coefficient_table(weights)
        if self.input_count == 1:
            return (table @ powers[0])[..., None, :]
        return powers[1].T @ table.swapaxes(-1, -2) @ powers[0]

    def unscale_coefficients(self, weights: Floats) -> Floats:
        """Return the same polynomial as coefficients of the raw inputs' monomials."""
        first, *second = (
            _compute_binomial_matrix(mean, factor, self.degree)
            for mean, factor in zip(*self.input_scaling, strict=True)
        )
        table = self._get_coefficient_table(weights)
        table = first.T @ table @ second[0] if second else table @ first
        return table[(..., *self.exponents.T)]

    def _get_coefficient_table(self, weights: Floats) -> Floats:
        """Return the array whose [..., i, j] multiplies u₁ⁱ·u₂ʲ, where u is the scaled input."""
        coefficients = weights * self.column_scaling.factor
        coefficients[..., 0] -= coefficients @ self.column_scaling.mean
        table = np.zeros(weights.shape[:-1] + (self.degree + 1,) * self.input_count)
        table[(..., *self.exponents.T)] = coefficients
        return table


def compute_monomials(inputs: Floats, degree: int) -> Floats:
    """Map (input_count, row_count) to (monomial_count, row_count), in `get_exponents` order."""
    input_count = len(inputs)
    monomials = np.empty((len(get_exponents(input_count, degree)), inputs.shape[1]))
    monomials[0] = 1
    start, end = 0, 1
    for _ in range(degree):
        # Multiply the previous degree's monomials by x₁, and the last of them by x₂ too.
        count = end - start
        np.multiply(monomials[start:end], inputs[0], out=monomials[end : end + count])
        if input_count == 2:
            np.multiply(monomials[end - 1], inputs[1], out=monomials[end + count])
        start, end = end, end + count + input_count - 1
    return monomials


def _check_magnitude(X: Floats, degree: int, standardize: bool) -> None:
    magnitudes = np.abs(X.T, order="C").max(axis=1)
    if magnitudes.max() > 10 ** (MAX_FEATURE_EXPONENT / (1 if standardize else degree)):
        raise DataError(
            "The inputs are too large for degree {degree}: their powers overflow. "
            "Standardize the features, or use larger units.",
            degree=degree,
        )
    if ((magnitudes > 0) & (magnitudes < MIN_INPUT_MAGNITUDE)).any():
        raise DataError("An input is too small: its square underflows. Use smaller units.")


def _find_centerable_inputs(exponents: Integers) -> Mask:
    """Return whether each input can be centered without introducing a term outside `exponents`."""
    kept = set(map(tuple, exponents.tolist()))
    return np.array(
        [
            kept.issuperset(map(tuple, np.maximum(exponents - unit, 0).tolist()))
            for unit in np.eye(exponents.shape[1], dtype=int)
        ]
    )


def _compute_binomial_matrix(mean: float, factor: float, degree: int) -> Floats:
    """Return the matrix whose [i, k] is the coefficient of xᵏ in ((x − mean) · factor)ⁱ."""
    matrix = np.zeros((degree + 1, degree + 1))
    for i in range(degree + 1):
        for k in range(i + 1):
            matrix[i, k] = comb(i, k) * (-mean * factor) ** (i - k) * factor**k
    return matrix

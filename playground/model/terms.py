"""Monomials and their names, such as "x1", "x1^2" and "x1*x2"."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from playground.data.limits import MAX_DEGREE
from playground.utils.exceptions import DataError
from playground.utils.typing import Integers

INPUT_NAMES = ("x1", "x2")
POSITIONAL_NAMES = {"x": 0, "x1": 0, "x2": 1}
INTERCEPT_NAME = "intercept"


@cache
def get_exponents(input_count: int, degree: int) -> Integers:
    """Return one row of exponents per monomial, in the order 1, x₁, x₂, x₁², x₁x₂, x₂², …"""
    if input_count == 1:
        return np.arange(degree + 1)[:, None]
    return np.array([(total - j, j) for total in range(degree + 1) for j in range(total + 1)])


def get_term_names(
    input_count: int, degree: int, input_names: Sequence[str] = INPUT_NAMES
) -> list[str]:
    """Return the name of each monomial up to `degree`, in feature order, without the intercept."""
    return [format_term(row, input_names) for row in get_exponents(input_count, degree)[1:]]


def format_term(exponents: Iterable[int], input_names: Sequence[str] = INPUT_NAMES) -> str:
    factors = (
        name if power == 1 else f"{name}^{power}"
        for name, power in zip(input_names, exponents, strict=False)
        if power
    )
    return "*".join(factors) or INTERCEPT_NAME


def parse_term(term: object, input_names: Sequence[str] = INPUT_NAMES) -> tuple[int, int]:
    """Return the exponents of x1 and x2 in `term`, which may also use `input_names`."""
    index_by_name = {name: index for index, name in enumerate(input_names)}
    # With columns named x0 and x1, "x1" is the second, so the positional names are ambiguous.
    if all(POSITIONAL_NAMES.get(name, index) == index for name, index in index_by_name.items()):
        index_by_name |= POSITIONAL_NAMES
    names = "|".join(map(re.escape, sorted(index_by_name, key=len, reverse=True)))
    factor = rf"\s*({names})\s*(?:(?:\^|\*\*)\s*([1-9][0-9]?))?\s*"
    exponents = [0, 0]
    if isinstance(term, str) and re.fullmatch(rf"{factor}(?:\*{factor})*", term):
        for name, power in re.findall(factor, term):
            exponents[index_by_name[name]] += int(power or 1)
    if not 1 <= sum(exponents) <= MAX_DEGREE:
        raise DataError(
            "terms must be monomials of degree 1 to {max_degree}, such as {examples}; "
            "got {term!r}.",
            examples=", ".join(map(repr, get_term_names(len(input_names), 2, input_names))),
            max_degree=MAX_DEGREE,
            term=term,
        )
    return exponents[0], exponents[1]


def normalize_terms(
    terms: str | Iterable[str], input_names: Sequence[str] = INPUT_NAMES
) -> tuple[str, ...]:
    """Return `terms` with canonical names, in feature order and without duplicates.

    A string is split at commas. The intercept is always fitted, so "1" and "intercept" are ignored.
    """
    if isinstance(terms, str):
        terms = [terms] if terms in input_names else terms.split(",")
    exponents = {
        parse_term(term, input_names)
        for term in terms
        if str(term) in input_names or str(term).strip() not in ("1", INTERCEPT_NAME)
    }
    return tuple(format_term(each) for each in sorted(exponents, key=lambda e: (sum(e), e[1])))

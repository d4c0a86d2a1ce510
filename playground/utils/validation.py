"""Validation of scalar arguments. Each function returns the value, or raises `DataError`."""

import math
from collections.abc import Collection
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from playground.utils.exceptions import DataError

MAX_SEED = 2**32 - 1


def validate_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise DataError(
            "{name} must be one of {choices}; got {value!r}.",
            name=name,
            choices=", ".join(choices),
            value=value,
        )
    return str(value)


def validate_boolean(name: str, value: Any) -> bool:
    """Accept a boolean, 0 or 1, or the text "true" or "false" in any case."""
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if isinstance(value, Integral | np.bool_) and value in (0, 1):
        return bool(value)
    raise DataError("{name} must be True or False; got {value!r}.", name=name, value=value)


def validate_integer(name: str, value: Any, minimum: int, maximum: float = math.inf) -> int:
    """Accept a number with an integer value, such as 6 or 6.0."""
    number = _convert_to_float(value)
    if number.is_integer() and minimum <= number <= maximum:
        return int(value)
    if maximum == math.inf:
        raise DataError(
            "{name} must be an integer of {minimum} or more; got {value!r}.",
            name=name,
            minimum=minimum,
            value=value,
        )
    raise DataError(
        "{name} must be an integer from {minimum:,} to {maximum:,}; got {value!r}.",
        name=name,
        minimum=minimum,
        maximum=maximum,
        value=value,
    )


def validate_seed(value: Any) -> int:
    return validate_integer("seed", value, 0, MAX_SEED)


def validate_nonnegative(name: str, value: Any) -> float:
    number = _convert_to_float(value)
    if not 0 <= number < math.inf:
        raise DataError(
            "{name} must be a finite number, 0 or more; got {value!r}.", name=name, value=value
        )
    return abs(number)


def validate_probability(name: str, value: Any) -> float:
    number = _convert_to_float(value)
    if not 0 < number < 1:
        raise DataError(
            "{name} must be a probability above 0 and below 1; got {value!r}.",
            name=name,
            value=value,
        )
    return number


def _convert_to_float(value: Any) -> float:
    """Return NaN unless `value` is a real number. Booleans and durations are not numbers here."""
    if type(value) is np.ndarray and value.ndim == 0:
        value = value[()]
    if not isinstance(value, Real | Decimal) or isinstance(value, bool | np.timedelta64):
        return math.nan
    try:
        return float(value)
    except (OverflowError, ValueError):
        return math.nan

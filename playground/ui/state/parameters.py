"""The types of URL parameter. Each parses text, from the URL or a control, and formats it back.

`parse` raises `DataError` with a sentence that states the valid values.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

from playground.model.terms import normalize_terms
from playground.utils.exceptions import DataError
from playground.utils.number_input import parse_number, parse_numbers

MAX_TERMS_LENGTH = 2000


class Parameter(Protocol):
    def parse(self, text: str) -> Any: ...

    def format(self, value: Any) -> str: ...


@dataclass(frozen=True)
class ChoiceParameter:
    options: Collection[str]

    def parse(self, text: str) -> str:
        if text.lower() not in self.options:
            raise DataError("Expected one of {options}.", options=", ".join(self.options))
        return text.lower()

    def format(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class ChoiceSetParameter:
    """A comma-separated subset of `options`."""

    options: Collection[str]

    def parse(self, text: str) -> frozenset[str]:
        return frozenset(map(ChoiceParameter(self.options).parse, re.findall(r"[^,\s]+", text)))

    def format(self, value: frozenset[str]) -> str:
        return ",".join(option for option in self.options if option in value)


class TextParameter:
    def parse(self, text: str) -> str:
        return text.lower()

    def format(self, value: str) -> str:
        return value


class BooleanParameter:
    def parse(self, text: str) -> bool:
        if text.lower() not in ("true", "false", "1", "0"):
            raise DataError("Expected true or false.")
        return text.lower() in ("true", "1")

    def format(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True)
class NumberParameter:
    minimum: float
    maximum: float

    def parse(self, text: str) -> float:
        value = parse_number(text)
        if not self.minimum <= value <= self.maximum:
            raise DataError(
                "Expected a number from {minimum:,.10g} to {maximum:,.10g}.", **vars(self)
            )
        return value

    def format(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0")


class IntegerParameter(NumberParameter):
    def parse(self, text: str) -> int:
        value = parse_number(text)
        if not (self.minimum <= value <= self.maximum and value.is_integer()):
            raise DataError(
                "Expected a whole number from {minimum:,} to {maximum:,}.", **vars(self)
            )
        return int(value)


@dataclass(frozen=True)
class NumberListParameter:
    """From `min_length` to `max_length` numbers, or none."""

    item: NumberParameter
    min_length: int
    max_length: int

    def parse(self, text: str) -> tuple[float, ...]:
        values = parse_numbers(text)
        if values and not self.min_length <= len(values) <= self.max_length:
            raise DataError("Expected {count} numbers, separated by commas.", count=self.max_length)
        return tuple(self.item.parse(repr(value)) for value in values)

    def format(self, value: tuple[float, ...]) -> str:
        return ",".join(map(self.item.format, value))


class TermsParameter:
    """Comma-separated monomials. "1" stands for the intercept alone."""

    def parse(self, text: str) -> tuple[str, ...]:
        try:
            return normalize_terms(text[:MAX_TERMS_LENGTH])
        except DataError:
            raise DataError("Expected terms such as x1,x2,x1^2,x1*x2.") from None

    def format(self, value: tuple[str, ...]) -> str:
        return ",".join(value) or "1"


@dataclass(frozen=True)
class OptionalParameter:
    """`inner`, or None for empty text."""

    inner: Parameter

    def parse(self, text: str) -> Any:
        return self.inner.parse(text) if text else None

    def format(self, value: Any) -> str:
        return "" if value is None else self.inner.format(value)

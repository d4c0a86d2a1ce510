"""Parsing of numbers that a user types, with any keyboard or input method."""

import math
import re
import unicodedata

# NFKC already maps the full-width forms. These are the other characters of a Chinese input method.
PUNCTUATION_MAP = str.maketrans({"。": ".", "、": ",", "−": "-", "–": "-", "—": "-"})
NUMBER_PATTERN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
GROUPED_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def parse_number(text: str) -> float:
    """Return the finite number in `text`, or NaN.

    A comma is a thousands separator if it can be one, as in "20,000", and otherwise the decimal
    separator, as in "0,5".
    """
    text = _normalize_text(text)
    text = text.replace(",", "" if GROUPED_PATTERN.fullmatch(text) else ".")
    value = float(text) if NUMBER_PATTERN.fullmatch(text) else math.nan
    return value + 0.0 if math.isfinite(value) else math.nan  # the addition turns -0.0 into 0.0


def parse_numbers(text: str) -> list[float]:
    """Parse each item of a list that is separated by commas, semicolons or spaces."""
    return [parse_number(item) for item in re.split(r"[,;\s]+", _normalize_text(text)) if item]


def _normalize_text(text: str) -> str:
    # NFKC would turn the superscript of "10²" into a digit, so superscripts are invalidated first.
    text = re.sub("[²³¹⁰-⁹]", "^", text)
    return unicodedata.normalize("NFKC", text).translate(PUNCTUATION_MAP).strip()

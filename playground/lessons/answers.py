"""Checking the answer that is typed into an exercise."""

import math
import re
from collections.abc import Iterable
from enum import Enum, auto

from playground.utils.number_input import parse_number

MAX_ANSWER_LENGTH = 200
QUOTES_AND_SPACES = r"\s:：'’\"“”(（"
FINAL_PUNCTUATION = r")）!！,，.。．"


class Outcome(Enum):
    CORRECT = auto()
    INCORRECT = auto()
    UNREADABLE = auto()


def parse_answer(text: str, answer_words: Iterable[str]) -> float:
    """Return the number in an answer such as "class 1" or "J = 2.133 / 3", or NaN.

    Only `answer_words` may surround the number, so "not 1" and "1 or 2" give NaN. Of an equation,
    only the last side is read.
    """
    if len(text) > MAX_ANSWER_LENGTH:
        return math.nan
    last_side = re.split("(?<![!<>])[=＝≈~～]", text)[-1]
    word = "|".join(sorted(map(re.escape, answer_words), key=len, reverse=True))
    # The quantifiers are possessive, because overlapping words would backtrack exponentially.
    prefix = f"(?:{word}|[{QUOTES_AND_SPACES},，])*+"
    suffix = f"(?:{word}|[{QUOTES_AND_SPACES}{FINAL_PUNCTUATION}])*+"
    match = re.fullmatch(
        f"{prefix}([^/]*?\\d)(?:\\s*/([^/]*?\\d))?{suffix}", last_side, re.IGNORECASE
    )
    if not match:
        return math.nan
    return parse_number(match[1]) / (parse_number(match[2] or "1") or math.nan)


def check_answer(
    text: str, answer_words: Iterable[str], solution: float, tolerance: float
) -> Outcome:
    """Compare the number in `text` with `solution`. `tolerance` is absolute."""
    value = parse_answer(text, answer_words)
    if math.isnan(value):
        return Outcome.UNREADABLE
    return Outcome.CORRECT if abs(value - solution) <= tolerance else Outcome.INCORRECT

"""Normalize the spellings of a label to one class name."""

import re
import unicodedata

import pandas as pd

from playground.readers.numbers import MINUS, PLAIN_NUMBER

MISSING_LABELS = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "NULL", "null"}
    | {"N/a", "Null"}
    | {"\\N", "#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# These are also missing in a numeric column, though each can be the name of a class.
MISSING_NUMBERS = MISSING_LABELS | {"-", "--", "–", "—", ".", "None", "none"}

INVISIBLE = re.compile("[\u200b\u2060\ufeff]")  # zero-width spaces, which pasted text brings along
DECIMAL_COMMA = re.compile(r"(?<=\d),(?!\d{3}$)(?=\d)")  # 1,000 is left as it is
FORMULA_ESCAPE = re.compile(r"^'(?=[=+@-])(?!.*\d'$)")  # but '-1' is a quoted number


def normalize_text(text: str) -> str:
    """Collapse whitespace, and remove the apostrophe that escapes a spreadsheet formula."""
    words = unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split()
    return FORMULA_ESCAPE.sub("", " ".join(words))


def normalize_label(label: object) -> str:
    """Return the canonical spelling: 1, +1, 1.0 and 1.000000e+00 are all "1"."""
    text = normalize_text(str(label))
    if len(text) > 40:
        return text
    number = DECIMAL_COMMA.sub(".", re.sub(f"[{MINUS}]", "-", text))
    if not PLAIN_NUMBER.fullmatch(number) or not abs(float(number)) < 1e40:
        return text
    if number.lstrip("+-").isdigit():
        return str(int(number))  # exact at any length
    return repr(float(number) + 0.0).removesuffix(".0")


def group_labels(cells: pd.Series, case_sensitive: bool) -> list[dict[str, str]]:
    """For each class, map its distinct cells to their canonical spellings, most common first."""
    groups: dict[str, dict[str, str]] = {}
    for cell in cells.value_counts().index.tolist():
        name = normalize_label(cell)
        groups.setdefault(name if case_sensitive else name.casefold(), {})[cell] = name
    return list(groups.values())

"""Parse numbers as programs, spreadsheets and typesetters write them.

The patterns run in Python's `re` on single cells and in Arrow on whole columns, so they use only
the syntax that both engines share.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from playground.utils.exceptions import DataError
from playground.utils.typing import Floats

MINUS = "−–—‐‑‒－"
SPACE = " \u00a0\u2009\u202f"
GROUPING = f"{SPACE}'’"
UNIT = "(?:US\\$|R\\$|[$€£¥￥₹₩₽%°]|USD|EUR|GBP|CHF)"
SIGN = f"[-+{MINUS}]"
TIMES_TEN = " ?[×·] ?10\\^?"
EXPONENT = f"(?:(?:[eE]|[dD][-+]|[eE]{SIGN})[0-9]+| ?[×·] ?10(?:\\^{SIGN}?[0-9]+|[⁺⁻]?[⁰¹²³⁴-⁹]+))"
TO_ASCII = str.maketrans(
    f"{MINUS}⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹dD(", "-" * len(MINUS) + "-+0123456789ee-", f"{GROUPING})"
)
OTHER_SEPARATOR = {".": ",", ",": "."}


def _build_pattern(decimal: str) -> str:
    """Return the pattern of any number whose decimal separator is `decimal`."""
    group = f"[{OTHER_SEPARATOR[decimal]}{GROUPING}]"
    thousands = f"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    integer = f"[0-9]+|{thousands}|{lakhs}" if decimal == "." else f"[0-9]+|{thousands}"
    digits = f"(?:(?:{integer})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    prefix, suffix = f"(?:{UNIT}[{SPACE}]?)?", f"(?:[{SPACE}]?{UNIT})?"
    signed = f"(?:{SIGN}?{prefix}|{prefix}{SIGN}){digits}{suffix}"
    scientific = f"{SIGN}?(?:[0-9]+(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){EXPONENT}"
    accounting = (
        f"{prefix}(?:\\({prefix}{digits}{suffix}\\)|{digits}-){suffix}"  # (5) and 5- are −5
    )
    return f"(?:{signed}|{scientific}|{accounting})"


PATTERNS = {decimal: re.compile(_build_pattern(decimal)) for decimal in ".,"}
NUMBER = re.compile(f"(?:{_build_pattern('.')}|{_build_pattern(',')})")
PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
COMMON_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?(?:e[-+][0-9]+)?")  # a fast path


def get_decimal_separators(cell: str) -> list[str]:
    """Return the decimal separators under which `cell` is a number: none, one or both."""
    return [decimal for decimal in ".," if PATTERNS[decimal].fullmatch(cell)]


def is_number(cell: str) -> bool:
    return bool(COMMON_NUMBER.fullmatch(cell) or NUMBER.fullmatch(cell))


def normalize_digits(text: str) -> str:
    """Replace the full-width digits of East Asian input methods with ASCII digits."""
    if text.isascii():
        return text
    return re.sub("[０-９][０-９．]*", lambda match: unicodedata.normalize("NFKC", match[0]), text)


def format_exact(value: float) -> str:
    """Return text that parses to exactly `value`, whatever the file's decimal separator."""
    text = repr(value).removesuffix(".0")
    return text + "0" if "." in text and "," in get_decimal_separators(text) else text


def infer_decimal_separator(cells: Iterable[str], delimiter: str) -> str:
    """Return a file's decimal separator: "." or ",", or ".," if unknown, or "" if mixed."""
    counts = Counter(found[0] for found in map(get_decimal_separators, cells) if len(found) == 1)
    for decimal, other in OTHER_SEPARATOR.items():
        if counts[decimal] > max(1, 10 * counts[other]):
            return decimal
    if counts["."] and counts[","]:
        return ""
    return "." if delimiter == "," else ".,"


def parse_numbers(cells: pd.Series, file_separator: str) -> Floats:
    """Return a column's values, with NaN where it holds no finite number.

    Error messages use the index of `cells` as row numbers, and its name as the column's.
    """
    is_plain = file_separator == "." and cells.str.fullmatch(PLAIN_NUMBER.pattern).all()
    values = _parse_plain(cells) if is_plain else _parse_formatted(cells, file_separator)
    return np.where(np.isfinite(values), values, np.nan)


def _parse_formatted(cells: pd.Series, file_separator: str) -> Floats:
    values = np.full(len(cells), np.nan)
    point, comma = (cells.str.fullmatch(PATTERNS[decimal].pattern).to_numpy() for decimal in ".,")
    _check_units(cells[point | comma])
    is_ambiguous = point & comma & cells.str.contains("[.,]").to_numpy()  # such as 1,234
    if is_ambiguous.any():
        counts = {".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())}
        integers = cells[cells.str.fullmatch("[0-9]+")]
        # Beside integers such as 850, 1.200 may well be 1200.
        has_hundreds = bool((integers.str.len() == 3).sum() > len(integers) / 2)
        decimal = _resolve_decimal_separator(
            cells[is_ambiguous], counts, file_separator, has_hundreds
        )
        point = point & ~(is_ambiguous & (decimal == ","))
    values[point] = _parse_with_separator(cells[point], ".")
    values[comma & ~point] = _parse_with_separator(cells[comma & ~point], ",")
    return values


def _resolve_decimal_separator(
    cells: pd.Series, counts: dict[str, int], file_separator: str, has_hundreds: bool
) -> str:
    """Decide how to read ambiguous `cells`, given the `counts` of their column's other cells."""
    observed = [decimal for decimal, count in counts.items() if count]
    if len(observed) == 1:
        decimal = observed[0]
        # One mistyped 1,5 must not turn a column of 1.234 into thousands.
        has_thousands = cells.str.contains(OTHER_SEPARATOR[decimal], regex=False).any()
        if counts[decimal] >= len(cells) or (not has_thousands and decimal in file_separator):
            return decimal
    if len(file_separator) == 1 and observed != [OTHER_SEPARATOR[file_separator]]:
        return file_separator
    is_other_scale = has_hundreds and not cells.str.contains(r"[0-9]{3}\.").all()
    if not observed and not is_other_scale and not cells.str.contains(",").any():
        return "."
    small, large = sorted(_parse_with_separator(cells.head(1), decimal)[0] for decimal in ".,")
    raise DataError(
        '"{cell}" in row {row} of "{column}" could mean {small:g} or {large:g}. '
        "Write the column with decimal points and no thousands separators.",
        cell=cells.iloc[0],
        row=cells.index[0],
        column=cells.name,
        small=small,
        large=large,
    )


def _check_units(cells: pd.Series) -> None:
    """Units are dropped, which is safe only if the column has just one."""
    with_unit = cells[cells.str.contains(UNIT)]
    if with_unit.empty:
        return
    units = cells.str.replace(f"[-+0-9.,(){MINUS}{GROUPING}]", "", regex=True)
    unit = units[with_unit.index[0]]
    # A price without its $ is still a price, but 0.5 beside 50% is ambiguous.
    conflicting = cells[(units != unit) & ((units != "") | (unit == "%"))]
    if not conflicting.empty:
        raise DataError(
            '"{column}" mixes units: "{cell}" in row {row} and "{other_cell}" in row {other_row}. '
            "Write the whole column in one unit.",
            column=cells.name,
            cell=with_unit.iloc[0],
            row=with_unit.index[0],
            other_cell=conflicting.iloc[0],
            other_row=conflicting.index[0],
        )


def _parse_with_separator(cells: pd.Series, decimal: str) -> Floats:
    text = cells.str.replace(OTHER_SEPARATOR[decimal], "").str.replace(decimal, ".")
    mask = ~text.str.fullmatch(PLAIN_NUMBER.pattern)
    if mask.any():
        bare = text[mask].str.replace(UNIT, "", regex=True).str.replace(TIMES_TEN, "e", regex=True)
        text[mask] = bare.str.translate(TO_ASCII).str.replace("^(.*)-$", r"-\1", regex=True)
    return _parse_plain(text)


def _parse_plain(text: pd.Series) -> Floats:
    """Arrow rounds as exactly as float() does, and is ten times faster."""
    return text.astype("float64[pyarrow]").to_numpy(float)

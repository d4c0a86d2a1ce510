"""Weka's ARFF, in its dense form: attribute declarations, then one instance per line."""

import re
from collections.abc import Iterator
from dataclasses import replace

from playground.readers.layout import create_table
from playground.readers.rows import Row, collect_nonblank_rows
from playground.readers.table import Table
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

FLAGS = re.IGNORECASE | re.MULTILINE
QUOTED = r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\""""
ATTRIBUTE = re.compile(rf"^[ \t]*+@attribute[ \t]+({QUOTED}|[^\s{{]+)", FLAGS)
DATA = re.compile(r"^[ \t]*+@data\b.*", FLAGS)
# The values of a line, and its weight. A comment may follow.
INSTANCE = re.compile(rf"((?:{QUOTED}|[^%{{])*+)(\{{[^}}]*)?")
COMMA_SEPARATED_VALUE = re.compile(rf"(?:^|,)\s*+({QUOTED}|[^,]*)")
SPACE_SEPARATED_VALUE = re.compile(rf"{QUOTED}|[^\s,]+")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def is_arff(text: str) -> bool:
    return "@" in text and ATTRIBUTE.search(text) is not None


def read_arff(text: str) -> Table:
    marker = DATA.search(text)
    if marker is None:
        raise DataError("This ARFF file has no @data line. Add one above the rows.")
    names = tuple(map(_parse_value, ATTRIBUTE.findall(text, 0, marker.start())))
    weights: set[str] = set()

    def iterate_rows() -> Iterator[Row]:
        lines = re.finditer("^.*", text[marker.end() :], re.MULTILINE)
        for row, line in enumerate(lines, text.count("\n", 0, marker.start()) + 1):
            instance, weight = INSTANCE.findall(line[0])[0]
            instance = instance.strip().removesuffix(",")
            if weight and not instance:
                raise DataError("This ARFF file is sparse. Save it in the dense form, or as CSV.")
            values = COMMA_SEPARATED_VALUE.findall(instance)
            if len(values) < len(names):
                values = SPACE_SEPARATED_VALUE.findall(instance)
            if values:
                weights.add(weight.strip("{ ") or "1")
                yield row, tuple(map(_parse_value, values))

    table = create_table(names, collect_nonblank_rows(iterate_rows()), ",")
    notice = Message("The ARFF file's row weights are not used: each row counts once.")
    table = replace(table, notices=(notice,) if len(weights) > 1 else ())
    return table.with_columns(case_sensitive=True, missing_values=frozenset({""}))


def _parse_value(token: str) -> str:
    """Unquote and unescape `token`. Only an unquoted ? is missing."""
    token = token.strip()
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])
    return "" if token == "?" else token

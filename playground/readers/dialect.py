"""Detect the delimiter, quote and escape characters of a text file."""

import re
from itertools import islice
from typing import NamedTuple

import clevercsv
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from playground.readers.numbers import is_number

DELIMITERS = "\t;|,"  # a tie goes to the first, which is less likely to occur by chance
MAX_SAMPLE_CHARACTERS = 2_000_000
MAX_SAMPLE_LINES = 60
MAX_SAMPLE_WIDTH = 500
LINE_WITH_DIGIT = re.compile(r"^[^\d\n]*+\d.*", re.MULTILINE)
COMMENT_PREFIXES = ("#", "%", "//")
COMMENT = re.compile("|".join(COMMENT_PREFIXES))
QUOTED = re.compile(r'"[^"]*"')
RFC_4180_FIELD = re.compile(r'(?<![^\s,;|])"(?:[^"]++|"")*+"(?![^\s,;|])')
DELIMITER = re.compile(r"\t|(?<![^\W\d])[;|,]|[;|,](?![^\W\d])")  # not between two letters
ESCAPED_QUOTE = re.compile(r'\\"[^\s,;|"]')
# An unpaired apostrophe before =, +, @ or - is a formula escape, so there it encloses no delimiter.
SINGLE_QUOTED_CELL = re.compile(r"(?<![^\s,;|])'(?:[^'\s,;|]+|[^=+@'-][^']*)'(?![^\s,;|])")


class Dialect(NamedTuple):
    delimiter: str  # a space means any run of spaces
    quote: str
    escape: str

    def to_options(self) -> dict[str, str | None]:
        escape = self.escape or None
        return {"delimiter": self.delimiter, "quotechar": self.quote, "escapechar": escape}


def detect_dialect(text: str) -> Dialect:
    """Return the dialect with CleverCSV's best consistency score."""
    head = text[:MAX_SAMPLE_CHARACTERS]
    lines = _sample_lines(RFC_4180_FIELD.sub(_shorten_field, head))
    is_single_quoted = any(map(SINGLE_QUOTED_CELL.search, lines)) and '"' not in "".join(lines)
    # RFC 4180 doubles a quote, but R and a few others put a backslash before it.
    is_escaped = ESCAPED_QUOTE.search(text) and ESCAPED_QUOTE.search(RFC_4180_FIELD.sub("", text))
    quote, escape = "'" if is_single_quoted else '"', "\\" if is_escaped else ""
    # "Type 1,34" can be split either way, and a header such as "kind,age" decides.
    header = text[:MAX_SAMPLE_WIDTH].partition("\n")[0]
    has_commas = " " not in header and all(x.count(",") == header.count(",") > 0 for x in lines)
    if not has_commas and sum(map(_is_space_delimited, lines)) > len(lines) / 2:
        return Dialect(" ", quote, escape)
    dialects = [SimpleDialect(delimiter, quote, escape) for delimiter in DELIMITERS]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores("\n".join(lines), dialects)
    # CleverCSV knows few number formats, so weight its score by the share of intact numbers.
    ranks = [
        ((scores[d].Q or 0) * _get_numeric_share(lines, d), scores[d].Q or 0) for d in dialects
    ]
    if not max(ranks)[0] and any(map(is_number, " ".join(lines).split())):
        return Dialect(" ", quote, escape)
    return Dialect(DELIMITERS[ranks.index(max(ranks))], quote, escape)


def _shorten_field(field: re.Match[str]) -> str:
    """Replace a field that sampling by lines would cut."""
    return '"text"' if "\n" in field[0] or len(field[0]) > 50 else field[0]


def _sample_lines(text: str) -> list[str]:
    """Return lines that are likely to be data: they have a digit, and follow any titles."""
    lines = [match[0] for match in islice(LINE_WITH_DIGIT.finditer(text), 500)]
    lines = [x for x in lines if not COMMENT.match(x)] or lines or text.split("\n", 500)[:500]
    lines = [line[:MAX_SAMPLE_WIDTH] for line in lines[len(lines) // 3 :][:MAX_SAMPLE_LINES]]
    return [re.sub(r" *([\t;|,]) *", r"\1", line.strip(" ")).replace("\0", "") for line in lines]


def _is_space_delimited(line: str) -> bool:
    """Whether spaces delimit `line`, and any comma in it is inside a number or a word."""
    tokens = QUOTED.sub("text", line).split(" ")
    words = [token for token in tokens if not is_number(token)]
    has_cells = len(tokens) > 1 and (words != tokens or '"' in line)
    return has_cells and not any(map(DELIMITER.search, words))


def _get_numeric_share(lines: list[str], dialect: SimpleDialect) -> float:
    rows = [cells for line in lines for cells in clevercsv.reader([line], dialect)]
    count = sum(is_number(cell.strip()) for cells in rows if len(cells) > 1 for cell in cells)
    return count / max(1, sum(map(len, rows)))

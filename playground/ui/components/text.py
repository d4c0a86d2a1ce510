"""Formatting of text for the page. Streamlit reads most text as Markdown, a user's words too."""

import re

from playground.plotting.formatting import SUPERSCRIPTS

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, :emoji: and arrows are detected after unescaping, so a word joiner is inserted in them.
AUTO_FORMATTED_PREFIX = re.compile(r":(?=\S)|@|www(?=\.)|[-<>~](?=[-=>])", re.IGNORECASE)


def escape_markdown(text: object) -> str:
    """Return Markdown that displays as exactly `text`, on one line."""
    joined = AUTO_FORMATTED_PREFIX.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return PUNCTUATION.sub(r"\\\g<0>", joined)


def format_term_label(term: str) -> str:
    """Turn a term such as "x1^2*x2" into "x₁²x₂"."""
    term = re.sub(r"\^(\d+)", lambda match: match[1].translate(SUPERSCRIPTS), term)
    return term.replace("x1", "x₁").replace("x2", "x₂").replace("*", "")

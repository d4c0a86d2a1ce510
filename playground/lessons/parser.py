"""The text of the lessons, from content/<language>/<lesson id>.md.

A step starts with `## Title {#step-id}` and its introduction. Its other parts start with a
`### name` line, and the names are the same in every language:

- `predict`: a question and a list of choices, with `- [x]` on the correct one.
- `exercise`, `hint`, `answer-words`: a question that takes a number, the reply to a wrong number,
  and the words that may be typed around the number.
- `answer`: the explanation.
- `matrix`: a LaTeX formula and, after a blank line, its caption. It is shown beside `Step.formula`.

`{{name:.2f}}` is a placeholder for a variable that the step's function returns.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from playground.i18n import LANGUAGES, translate
from playground.utils.messages import Message

CONTENT_DIRECTORY = Path(__file__).with_name("content")
STEP_HEADING = re.compile(r"^## (.+) \{#([a-z0-9-]+)\}$", re.MULTILINE)
PART_HEADING = re.compile(r"^### (.+)$", re.MULTILINE)
CHOICE = re.compile(r"^- \[([ x])\] (.+)$", re.MULTILINE)
PLACEHOLDER = re.compile(r"\{\{(\w+):?([^}]*)\}\}")


@dataclass(frozen=True)
class StepText:
    """The templates of one step. `parts` has the text before the first part as "introduction"."""

    title: str
    parts: dict[str, str]
    choices: tuple[str, ...]
    correct_choice_index: int | None  # None if the variable `correct_choice_index` gives it


@cache
def load_lesson_text(lesson_id: str, language: str) -> dict[str, StepText]:
    """Return the text of each step by id."""
    return parse_lesson((CONTENT_DIRECTORY / language / f"{lesson_id}.md").read_text("utf-8"))


def get_answer_words(lesson_id: str, step_id: str) -> list[str]:
    """Return the words of an exercise's `answer-words` part, in every language."""
    parts = (load_lesson_text(lesson_id, language)[step_id].parts for language in LANGUAGES)
    return [word.strip() for each in parts for word in each["answer-words"].split(",")]


def parse_lesson(markdown: str) -> dict[str, StepText]:
    """Return the text of each step by id. Anything before the first step is ignored."""
    fields = STEP_HEADING.split(markdown)[1:]
    sections = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
    return {step_id: _parse_step(title, body) for title, step_id, body in sections}


def _parse_step(title: str, body: str) -> StepText:
    choices = CHOICE.findall(body)
    fields = ["introduction", *PART_HEADING.split(CHOICE.sub("", body))]
    return StepText(
        title,
        {name: text.strip() for name, text in zip(fields[::2], fields[1::2], strict=True)},
        tuple(text for _, text in choices),
        next((index for index, (mark, _) in enumerate(choices) if mark == "x"), None),
    )


def fill_placeholders(template: str, variables: Mapping[str, Any]) -> str:
    """Substitute `variables`, translating a `Message` and using a typographic minus sign."""

    def format_placeholder(match: re.Match[str]) -> str:
        value = variables[match[1]]
        text = translate(value) if isinstance(value, Message) else format(value, match[2])
        return re.sub("^-", "−", text)

    return PLACEHOLDER.sub(format_placeholder, template)

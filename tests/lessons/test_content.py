"""The Markdown of every lesson matches its code, and each translation matches the English."""

import hashlib
import re
import subprocess
import sys

import pytest

from playground.i18n import LANGUAGES, SOURCE_LANGUAGE
from playground.lessons.parser import CONTENT_DIRECTORY, PLACEHOLDER, load_lesson_text, parse_lesson
from playground.lessons.registry import LESSON_TITLES, load_steps
from tests.lessons.helpers import ALL_STEPS
from tests.shared_files import ROOT


def read_markdown(lesson_id, language):
    return (CONTENT_DIRECTORY / language / f"{lesson_id}.md").read_text("utf-8")


def format_source_comment(step_id, source_text):
    """Return the line by which a translation names the English that it was made from."""
    fields = (source_text.title, *source_text.parts.values(), *source_text.choices)
    digest = hashlib.sha256(" ".join(" ".join(fields).split()).encode()).hexdigest()[:8]
    return f"<!-- source: {step_id} {digest} -->"


def get_structure(text):
    """Return what a translation must share with its source."""
    return (
        {name: set(PLACEHOLDER.findall(part)) for name, part in text.parts.items()},
        [PLACEHOLDER.findall(choice) for choice in text.choices],
        text.correct_choice_index,
    )


def find_translation_errors(source_markdown, translated_markdown):
    source, translation = parse_lesson(source_markdown), parse_lesson(translated_markdown)
    if list(source) != list(translation):
        return [f"The step ids must be {list(source)}."]
    errors = []
    for step_id, text in source.items():
        if get_structure(text) != get_structure(translation[step_id]):
            errors.append(f"{step_id}: the parts, placeholders or marked choice differ.")
        if text.parts["answer"] == translation[step_id].parts.get("answer"):
            errors.append(f"{step_id}: the answer is not translated.")
        if (comment := format_source_comment(step_id, text)) not in translated_markdown:
            errors.append(f"{step_id}: update the translation, then its comment to {comment}")
    return errors


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("lesson_id", LESSON_TITLES)
def test_translation_is_complete_and_current(lesson_id, language):
    source = read_markdown(lesson_id, SOURCE_LANGUAGE)
    assert find_translation_errors(source, read_markdown(lesson_id, language)) == []


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("en", "greatest slope", "least slope"),
        ("zh", "{{at_six:.3f}}", "0.998"),
        ("zh", "{{at_six:.3f}}", "{{at_six:.1f}}"),
        ("zh", "{#odds}", "{#logit}"),
        ("zh", "- [ ] 钟形\n- [x] 直线", "- [x] 钟形\n- [ ] 直线"),
        ("zh", "- [ ] 加倍\n", ""),
    ],
)
def test_translation_check_detects_a_change(language, old, new):
    markdown = {each: read_markdown("sigmoid", each) for each in ("en", "zh")}
    markdown[language] = markdown[language].replace(old, new)
    assert len(find_translation_errors(markdown["en"], markdown["zh"])) == 1


@pytest.mark.parametrize("lesson_id", LESSON_TITLES)
def test_text_and_code_have_the_same_step_ids(lesson_id):
    assert set(load_lesson_text(lesson_id, SOURCE_LANGUAGE)) == set(load_steps(lesson_id))


@pytest.mark.parametrize(("lesson_id", "step_id"), ALL_STEPS)
def test_step_has_the_parts_that_the_page_reads(lesson_id, step_id):
    text = load_lesson_text(lesson_id, SOURCE_LANGUAGE)[step_id]
    question_parts = {"predict"} if text.choices else {"exercise", "hint", "answer-words"}
    formula_parts = {"matrix"} if load_steps(lesson_id)[step_id].formula else set()
    assert set(text.parts) == {"introduction", "answer"} | question_parts | formula_parts


def test_released_step_numbers_are_unchanged():
    released_step_ids = {
        "why-not-a-line": "classes linear-output outlier mislabeled",
        "sigmoid": "shape slope distribution odds neuron",
        "boundary": "line circle conics manual-fit",
        "cost": "sample-loss likelihood squared-error exercise",
        "descent": "gradient update-rule learning-rate scaling race curvature separation",
        "overfitting": "degree validation regularization early-stopping",
        "l1-and-l2": "disk diamond weight-paths solvers parameter-names intercept",
        "many-classes": "one-vs-all exercise softmax unknown-class extrapolation",
        "svm": "losses two-classes several-classes timing",
    }
    for lesson_id, step_ids in released_step_ids.items():
        assert " ".join(load_steps(lesson_id)).startswith(step_ids)


def test_site_loads_neither_a_lesson_module_nor_scikit_learn():
    code = "import sys, playground.ui.site; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert "playground.lessons.registry" in modules
    assert not re.search(r"lessons\.topics|sklearn", modules)

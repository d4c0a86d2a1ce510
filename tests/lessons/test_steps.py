"""Properties of every lesson step."""

import json
import re

import pytest

from playground.i18n import use_language
from playground.plotting.serialization import to_json
from tests.lessons.helpers import ALL_STEPS, get_answered_context, get_readouts_by_stop

UNTRANSLATED_WORDS = {"BFGS", "LinearSVC", "LogisticRegression", "SVC", "Sigmoid", "Softmax", "max"}


def iterate_figure_labels(node):
    """Yield the names, titles, annotations and tick labels of a figure's JSON."""
    if isinstance(node, list):
        for child in node:
            yield from iterate_figure_labels(child)
    elif isinstance(node, dict):
        for key, child in node.items():
            if key in ("name", "text", "ticktext"):
                yield re.sub("<.*?>", " ", str(child))
            else:
                yield from iterate_figure_labels(child)


@pytest.mark.parametrize(("lesson_id", "step_id"), ALL_STEPS)
def test_chinese_context_has_no_english(lesson_id, step_id):
    with use_language("zh"):
        context = get_answered_context(lesson_id, step_id)
    figures = [context.figure, context.slider and context.slider.chart]
    labels = [*iterate_figure_labels(json.loads(to_json(figures)))]
    labels += [control.label for control in context.controls]
    if context.slider:
        labels += [context.slider.name, *context.slider.labels, *get_readouts_by_stop(context)[0]]
    elif context.snapshot:
        labels += [readout.name for readout in context.snapshot.readouts]
    assert set(re.findall("[A-Za-z]{3,}", " ".join(labels))) <= UNTRANSLATED_WORDS


@pytest.mark.parametrize(("lesson_id", "step_id"), ALL_STEPS)
def test_step_has_a_control_and_its_slider_changes_the_frame(lesson_id, step_id):
    context = get_answered_context(lesson_id, step_id)
    assert context.slider or context.controls
    if context.slider:
        first, *_, last = json.loads(context.slider.series)["snapshots"]
        assert first["frame"] != last["frame"]

"""Access to the lessons' contexts and text, without Streamlit."""

import json

from playground.lessons.parser import fill_placeholders, load_lesson_text
from playground.lessons.registry import LESSON_TITLES, load_steps
from playground.lessons.steps import get_step_context

ALL_STEPS = [
    (lesson_id, step_id) for lesson_id in LESSON_TITLES for step_id in load_steps(lesson_id)
]


def get_answered_context(lesson_id, step_id, **control_values):
    return get_step_context(lesson_id, step_id, True, control_values)


def get_variables(lesson_id, step_id):
    return get_answered_context(lesson_id, step_id).variables


def assert_text_contains(lesson_id, step_id, *phrases, **control_values):
    """Search the English text of an answered step, with ASCII minus signs and single spaces."""
    template = " ".join(load_lesson_text(lesson_id, "en")[step_id].parts.values())
    variables = get_answered_context(lesson_id, step_id, **control_values).variables
    text = " ".join(fill_placeholders(template, variables).split()).replace("−", "-")
    for phrase in phrases:
        assert phrase in text


def get_readouts_by_stop(context):
    """Return, for each stop of the context's slider, the readouts' values by name."""
    snapshots = json.loads(context.slider.series)["snapshots"]
    return [{name: value for name, value, *_ in each["readouts"]} for each in snapshots]


def get_readout_values(context, name):
    return [float(each[name].replace("−", "-")) for each in get_readouts_by_stop(context)]

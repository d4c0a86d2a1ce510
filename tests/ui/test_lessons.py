"""The lesson pages in every language, and their links to the playground."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from playground.experiment.cache import SHARED_CACHE
from playground.experiment.experiment import Experiment
from playground.i18n import LANGUAGES
from playground.lessons.parser import load_lesson_text
from playground.lessons.registry import LESSON_TITLES, load_steps
from playground.lessons.steps import get_step_context
from playground.ui.state.settings import parse_query
from tests.lessons.helpers import ALL_STEPS, get_answered_context, get_readouts_by_stop
from tests.ui.helpers import get_component_data, get_readout, open_page, run_app


def _run_lesson(lesson_id, language):
    from playground.i18n import use_language
    from playground.ui.pages.lesson.step import render_step

    with use_language(language):
        render_step(lesson_id, None)


def open_step(lesson_id, number, language="en"):
    app = AppTest.from_function(_run_lesson, args=[lesson_id, language], default_timeout=60)
    app.query_params["step"] = str(number)
    return run_app(app)


def get_text(app):
    return " ".join(" ".join(element.value for element in app.markdown).split())


def choose_prediction(app, index):
    return run_app(app.pills[0].set_value(index))


def get_link_queries(app, lesson_id):
    return get_component_data(app)[f"lesson-{lesson_id}-navigation"]["queries"]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("lesson_id", LESSON_TITLES)
def test_each_step_shows_its_answer_only_when_asked(lesson_id, language):
    app = open_step(lesson_id, 1, language)
    for number, (step_id, step) in enumerate(load_steps(lesson_id).items(), 1):
        text = load_lesson_text(lesson_id, language)[step_id]
        app.query_params["step"] = str(number)
        app = run_app(app)
        assert app.header[0].value == text.title
        assert len(app.code) == bool(step.formula)
        element_count = len(app.markdown)
        if text.choices:
            # AppTest cannot select an option whose label depends on the language.
            app.session_state[f"lesson-{lesson_id}-{step_id}-progress"].choice_index = 0
            app = run_app(app)
        else:
            app = run_app(app.button[-1].click())
        assert len(app.markdown) == element_count + 1
        assert ("**Predict.**" in get_text(app)) == (language == "en" and bool(text.choices))
        assert not re.search(r"\{\{\w+[:}]|\bnan\b", get_text(app))


@pytest.mark.parametrize("number", ["0", "5", "-1", "two", "1.5", "", "²"])
def test_invalid_step_number_opens_the_first_step(number):
    assert open_step("cost", number).header[0].value == "The loss of one sample"


def test_prediction_is_marked():
    app = open_step("sigmoid", 1)
    assert "**Yes.**" in get_text(choose_prediction(app, 1))
    assert "**No. Answer: 0.88.**" in get_text(choose_prediction(app, 2))


def test_reply_to_an_exercise_follows_the_slider():
    app = open_step("many-classes", 2)
    app.text_input[0].set_value("class 1")
    app = run_app(app.button[-2].click())
    assert "**Yes.**" in get_text(app)
    text = get_text(run_app(app.slider[0].set_value(0.92)))
    assert "we predict class 2" in text
    assert "**Yes.**" not in text


@pytest.mark.parametrize(("lesson_id", "step_id"), ALL_STEPS)
def test_there_is_one_link_per_stop_or_at_most_one(lesson_id, step_id):
    context = get_answered_context(lesson_id, step_id)
    assert len(context.links) in ((0, len(context.slider.values)) if context.slider else (0, 1))


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_link_opens_the_losses_of_each_stop(number):
    queries = get_link_queries(open_step("overfitting", number), "overfitting")
    context = get_answered_context("overfitting", list(load_steps("overfitting"))[number - 1])
    readouts = get_readouts_by_stop(context)
    for index in (0, len(queries) // 2, -1):
        app = open_page(**queries[index])
        assert {name: get_readout(app, name) for name in readouts[index]} == readouts[index]


@pytest.mark.parametrize(
    ("lesson_id", "number", "view"),
    [("descent", 5, "race"), ("l1-and-l2", 4, "race"), ("overfitting", 6, "variance")],
)
def test_link_opens_the_view(lesson_id, number, view):
    assert get_link_queries(open_step(lesson_id, number), lesson_id)[0]["view"] == view


def test_link_opens_the_same_step_counts():
    (query,) = get_link_queries(open_step("descent", 5), "descent")
    table = open_page(**query).table[0].value
    variables = get_answered_context("descent", "race").variables
    assert table.loc["Newton", "steps"] == str(variables["newton"])
    assert table.loc["Gradient descent", "steps"] == str(variables["gd"])

    app = open_step("descent", 4)
    (query,) = get_link_queries(app, "descent")
    fit = Experiment.from_config(parse_query(query)[0].config, SHARED_CACHE).fit
    assert f"needs {fit.iterations:,} steps" in get_text(app)


@pytest.mark.parametrize("lesson_id", ["boundary", "l1-and-l2", "many-classes", "svm"])
def test_links_survive_the_url(lesson_id):
    for number, step_id in enumerate(load_steps(lesson_id), 1):
        if links := get_step_context(lesson_id, step_id, False, {}).links:
            queries = get_link_queries(open_step(lesson_id, number), lesson_id)
            for link, query in zip(links, queries, strict=True):
                settings, notices = parse_query(query)
                assert not notices
                assert (settings.config.model, settings.lam) == (link.config.model, link.config.lam)
                assert settings.config.data == link.config.data

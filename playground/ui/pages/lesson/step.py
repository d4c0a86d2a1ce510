"""One step of a lesson: the navigation bar, the figure on the left and the text on the right."""

from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from playground.i18n import get_language, translate
from playground.lessons.formulas import get_display_source
from playground.lessons.parser import (
    StepText,
    fill_placeholders,
    get_answer_words,
    load_lesson_text,
)
from playground.lessons.registry import LESSON_TITLES, load_steps
from playground.lessons.steps import Step, StepContext, get_step_context
from playground.ui.components import bridge
from playground.ui.pages.lesson.figure import render_figure_and_controls
from playground.ui.pages.lesson.progress import get_step_progress
from playground.ui.pages.lesson.questions import render_exercise, render_prediction
from playground.ui.state.store import create_link_query, get_language_query

SCRIPT = "ui/static/lessons.js"


def render_step(lesson_id: str, next_page: StreamlitPage | None) -> None:
    steps, navigation_key = load_steps(lesson_id), f"lesson-{lesson_id}-navigation"
    bridge.receive_events(navigation_key, partial(_handle_move_event, len(steps)))
    number = _get_step_number(len(steps))
    step_id = list(steps)[number - 1]
    step, text = steps[step_id], load_lesson_text(lesson_id, get_language())[step_id]
    progress = get_step_progress(lesson_id, step_id)
    context = get_step_context(lesson_id, step_id, progress.is_answered, progress.control_values)

    with st.container(key="lesson-bar", horizontal=True, vertical_alignment="center"):
        st.title(translate(LESSON_TITLES[lesson_id]), anchor=False)
        _render_playground_link(navigation_key, context)
        _render_step_buttons(number, len(steps), next_page)
    figure_column, text_column = st.container(key="lesson").columns([3, 2], gap="medium")
    with figure_column:
        render_figure_and_controls(context, progress)
        if step.formula:
            _render_matrix_form(step, text)
    with text_column, st.container(key="lesson-text"):
        st.header(text.title, anchor=False)
        st.markdown(fill_placeholders(text.parts["introduction"], context.variables))
        with st.container(key="lesson-question"):
            if "exercise" in text.parts:
                words = get_answer_words(lesson_id, step_id)
                render_exercise(text, words, context.variables, progress, step.tolerance)
            else:
                render_prediction(text, context.variables, progress)


def _handle_move_event(step_count: int, event: bridge.Event) -> None:
    number = _get_step_number(step_count) + (1 if event["is_forward"] else -1)
    if 1 <= number <= step_count:
        _set_step_number(number)


def _get_step_number(step_count: int) -> int:
    numbers = {str(number): number for number in range(1, step_count + 1)}
    return numbers.get(st.query_params.get("step", ""), 1)


def _set_step_number(number: int) -> None:
    st.query_params["step"] = str(number)


def _render_playground_link(key: str, context: StepContext) -> None:
    """Mount the component that holds the link, if there is one, and listens to the keyboard."""
    queries = [
        create_link_query(link.config, **dict(link.display_settings)) for link in context.links
    ]
    label = translate(context.links[0].label) if context.links else ""
    with st.container(key="lesson-link", width="content"):
        bridge.mount_component(f"{SCRIPT}#LessonNavigation", key, label=label, queries=queries)


def _render_step_buttons(number: int, step_count: int, next_page: StreamlitPage | None) -> None:
    st.button(translate("Back"), on_click=_set_step_number, args=[number - 1], disabled=number == 1)
    # One widget per step, so that the browser holds no stale value after Back or Forward.
    key = f"lesson-step-{number}-of-{step_count}"
    st.segmented_control(
        translate("Step"),
        range(1, step_count + 1),
        default=number,
        key=key,
        required=True,
        on_change=lambda: _set_step_number(st.session_state[key]),
        label_visibility="collapsed",
    )
    if number == step_count and next_page:
        label = translate("Next lesson: {title}", title=next_page.title)
        st.page_link(next_page, label=label, query_params=get_language_query())
    else:
        st.button(
            translate("Next"),
            type="primary",
            on_click=_set_step_number,
            args=[number + 1],
            disabled=number == step_count,
        )


def _render_matrix_form(step: Step, text: StepText) -> None:
    assert step.formula
    source = get_display_source(step.formula)
    formula, caption = text.parts["matrix"].split("\n\n")
    with st.container(key="lesson-caption", horizontal=True, vertical_alignment="center"):
        st.caption(caption)
        # Streamlit's own button is hidden by `disableDataExport`, and needs a secure context.
        bridge.mount_component(
            f"{SCRIPT}#CopyButton",
            "lesson-copy",
            text=source,
            label=translate("Copy code"),
            copied_label=translate("Copied"),
        )
    with st.container(key="lesson-code", horizontal=True, vertical_alignment="center"):
        st.latex(formula, width="content")
        st.code(source)

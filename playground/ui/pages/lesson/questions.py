"""The two kinds of question: a prediction among choices, and an exercise with a typed answer."""

import streamlit as st

from playground.i18n import get_language, translate
from playground.lessons.answers import Outcome, check_answer
from playground.lessons.parser import StepText, fill_placeholders
from playground.lessons.steps import TemplateVariables
from playground.ui.pages.lesson.progress import StepProgress


def render_prediction(text: StepText, variables: TemplateVariables, progress: StepProgress) -> None:
    # The browser holds a choice as its label, so each language needs its own widget.
    key = f"{progress.key}-choice-{get_language()}"

    def store_choice() -> None:
        progress.choice_index = st.session_state[key]

    question = fill_placeholders(text.parts["predict"], variables)
    _render_question(translate("Predict."), question)
    choices = [fill_placeholders(choice, variables) for choice in text.choices]
    st.pills(
        translate("Your prediction"),
        range(len(choices)),
        default=progress.choice_index,
        format_func=choices.__getitem__,
        key=key,
        on_change=store_choice,
        label_visibility="collapsed",
    )
    if progress.is_answered:
        correct_index = text.correct_choice_index
        if correct_index is None:
            correct_index = variables["correct_choice_index"]
        explanation = fill_placeholders(text.parts["answer"], variables)
        if progress.choice_index == correct_index:
            _render_reply("green", translate("Yes."), explanation)
        else:
            heading = translate("No. Answer: {choice}.", choice=choices[correct_index])
            _render_reply("orange", heading, explanation)


def render_exercise(
    text: StepText,
    answer_words: list[str],
    variables: TemplateVariables,
    progress: StepProgress,
    tolerance: float,
) -> None:
    """Reply to a wrong answer with the hint, and to a correct one with the solution."""
    key = f"{progress.key}-typed"

    def get_outcome() -> Outcome:
        return check_answer(progress.typed_answer, answer_words, variables["solution"], tolerance)

    def store_answer(show_solution: bool) -> None:
        progress.typed_answer = st.session_state[key]
        progress.shows_solution = show_solution or get_outcome() == Outcome.CORRECT

    question = fill_placeholders(text.parts["exercise"], variables)
    _render_question(translate("Exercise."), question)
    with st.form(f"{progress.key}-form", border=False), st.container(horizontal=True):
        label = translate("Your answer")
        st.text_input(
            label,
            progress.typed_answer,
            key=key,
            placeholder=label,
            label_visibility="collapsed",
        )
        st.form_submit_button(translate("Check"), on_click=store_answer, args=[False])
        st.form_submit_button(translate("Show the solution"), on_click=store_answer, args=[True])
    # A slider can change the solution, so the stored answer is checked in every run.
    outcome = get_outcome()
    if outcome == Outcome.CORRECT or progress.shows_solution:
        heading = translate("Yes.") if outcome == Outcome.CORRECT else ""
        _render_reply("green", heading, fill_placeholders(text.parts["answer"], variables))
    elif outcome == Outcome.INCORRECT:
        _render_reply("orange", translate("Not yet."), text.parts["hint"])
    elif progress.typed_answer:
        _render_reply("orange", translate("Type a number."), "")


def _render_question(heading: str, question: str) -> None:
    st.markdown(f"**{heading}** {question}")


def _render_reply(color: str, heading: str, body: str) -> None:
    st.container(key="lesson-answer").markdown(
        f":{color}[**{heading}**] {body}" if heading else body
    )

"""The lesson pages. `?step=` selects a step by its number, from 1."""

from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from playground.i18n import translate
from playground.lessons.registry import LESSON_TITLES
from playground.ui.pages.lesson.step import render_step


def create_lesson_pages() -> list[StreamlitPage]:
    pages: list[StreamlitPage] = []
    for lesson_id in reversed(LESSON_TITLES):  # each page links to the next one
        render = partial(render_step, lesson_id, pages[0] if pages else None)
        title = translate(LESSON_TITLES[lesson_id])
        pages.insert(0, st.Page(render, title=title, url_path=lesson_id))
    return pages

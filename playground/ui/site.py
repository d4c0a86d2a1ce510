"""The site: its pages, and the part of a run that they share."""

from secrets import token_hex

import streamlit as st

from playground.i18n import LANGUAGES, get_language_name, translate, use_language
from playground.ui.components import progress_bar
from playground.ui.components.controls import (
    Option,
    RadioGroup,
    receive_control_events,
    render_controls,
)
from playground.ui.pages import lesson, playground
from playground.ui.server.static_files import PACKAGE_DIRECTORY
from playground.ui.server.streamlit_adapter import is_history_navigation
from playground.ui.state import store
from playground.ui.state.app_state import AppState

ICON_PATH = PACKAGE_DIRECTORY / "ui" / "static" / "icon.svg"
CSS = "".join(path.read_text("utf-8") for path in sorted(PACKAGE_DIRECTORY.glob("*/static/*.css")))
# Streamlit's sanitizer drops a style element that contains markup, such as an inline SVG.
STYLE = "<style>{}</style>".format(CSS.replace("<", r"\3c "))
SIDEBAR_WIDTH = 300  # pixels
SITE_CONTROLS_KEY = "site-controls"


def main() -> None:
    store.receive_query()
    receive_control_events([SITE_CONTROLS_KEY])  # the language is needed for the pages' titles
    with use_language(store.get_state().language):
        title = translate("Logistic Playground")
        st.set_page_config(
            title, str(ICON_PATH), layout="wide", initial_sidebar_state=SIDEBAR_WIDTH
        )
        home = st.Page(playground.render_page, title=title, default=True)
        sections = {"": [home], translate("Lessons"): lesson.create_lesson_pages()}
        page = st.navigation(sections, position="top")
        st.html(STYLE)
        store.open_query(is_playground=page is home)
        with progress_bar.show_progress():
            if page is home:
                playground.receive_page_events()
                receive_control_events()
            store.write_query()
            _render_header(store.get_state(), is_playground=page is home)
            page.run()


def _render_header(state: AppState, is_playground: bool) -> None:
    """page.css hides Streamlit's header by the key of this container."""
    is_bare = is_playground and (state.settings.present or state.settings.is_hidden("controls"))
    options = [Option(language, get_language_name(language)) for language in LANGUAGES]
    switch = RadioGroup(
        store.LANGUAGE_PARAMETER,
        translate("Language"),
        options,
        show_label=False,
        text=state.language,
    )
    with st.container(key="header-hidden" if is_bare else "header"):
        render_controls(
            SITE_CONTROLS_KEY,
            [switch],
            "panels.js#SitePanel",
            language=state.language,
            # The id makes the data differ in each such run, so that the panel is updated.
            history_run=is_history_navigation()
            and {"id": token_hex(4), "query": st.query_params.to_dict()},
        )

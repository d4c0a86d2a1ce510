"""The tabs under the viewer, and the open view."""

import streamlit as st

from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.ui.components.controls import Control, Option, RadioGroup, render_controls
from playground.ui.components.text import escape_markdown
from playground.ui.pages import tabs
from playground.ui.state.app_state import AppState
from playground.ui.state.settings import MAX_QUOTED_LENGTH
from playground.ui.state.store import change_settings


def render_tabs(state: AppState, experiment: Experiment) -> None:
    """The view is built only if the URL names one, or the visitor has reached for the tabs."""
    settings, class_count = state.settings, len(experiment.classes)
    view_id = settings.view if settings.view in tabs.VIEWS else tabs.DEFAULT_VIEW
    view_id = tabs.resolve_view_id(view_id, class_count)
    is_requested = state.are_tabs_requested or bool(settings.view)
    with st.container(key="tabs"):
        controls = _create_tab_controls(view_id, class_count)
        render_controls("tab-controls", controls, "panels.js#TabBar", is_requested=is_requested)
        if settings.view and settings.view not in tabs.VIEWS:
            name = escape_markdown(settings.view[:MAX_QUOTED_LENGTH])
            st.warning(translate("There is no view “{name}”, so the default is shown.", name=name))
        if is_requested:
            show_verdict = not settings.is_hidden("verdict")
            context = tabs.ViewContext(
                experiment,
                change_settings,
                show_verdict,
                settings.panel_lams,
                settings.probe,
                settings.race_axis,
                settings.hide,
            )
            tabs.render_view(view_id, context)


def _create_tab_controls(view_id: str, class_count: int) -> list[Control]:
    open_tab_id = tabs.VIEWS[view_id].tab_id
    tab_options = [
        Option(
            view_id if tab_id == open_tab_id else tabs.get_view_ids(tab_id, class_count)[0],
            translate(title),
        )
        for tab_id, title in tabs.TABS.items()
    ]
    view_options = [
        Option(each, translate(tabs.VIEWS[each].title))
        for each in tabs.get_view_ids(open_tab_id, class_count)
    ]
    controls: list[Control] = [
        RadioGroup("view", translate("Tabs"), tab_options, "tabs", False, text=view_id)
    ]
    if len(view_options) > 1:
        controls.append(
            RadioGroup("view", translate("View"), view_options, "pills", False, text=view_id)
        )
    return controls

"""The playground page. Each run applies the new events, and then displays the state."""

import streamlit as st

from playground.experiment.experiment import Experiment
from playground.experiment.workload import get_sweep_limit_error
from playground.i18n import translate, translate_plural
from playground.plotting.formatting import format_name_list
from playground.ui.components import browser_storage, main_viewer, progress_bar
from playground.ui.components.sidebar import render_sidebar
from playground.ui.components.text import escape_markdown
from playground.ui.components.toolbar import render_toolbar
from playground.ui.pages import tabs
from playground.ui.pages.tab_bar import render_tabs
from playground.ui.state.app_state import AppState, DismissNotices
from playground.ui.state.store import change_settings, dispatch, get_state


def receive_page_events() -> None:
    browser_storage.receive_stored_data()
    main_viewer.receive_main_viewer_events()
    tabs.receive_view_events(change_settings)


def render_page() -> None:
    state = get_state()
    settings = state.settings
    experiment = main_viewer.create_experiment(state.user_data, settings)
    options = main_viewer.create_viewer_options(state, experiment)
    has_controls = not settings.is_hidden("controls")

    # The controls precede the fit, so that they are usable while a slow one runs.
    if has_controls and not settings.present:
        render_sidebar(state, experiment)
    # Streamlit identifies an element by its position, so each slot exists in every run.
    with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall", key="toolbar"):
        if has_controls or settings.present:
            render_toolbar(state, experiment, options)
    with st.container(key="notices", gap="xsmall"):
        _render_notices(state)
    main_viewer.render_main_viewer(state, experiment, options)
    browser_storage.render_browser_storage()

    if settings.present or not main_viewer.can_fit(experiment):
        return
    progress_bar.lower_priority()
    with st.container(key="caveats"):
        if caveats := _get_caveats(experiment):
            st.caption(escape_markdown(" ".join(caveats)))
    if not settings.is_hidden("tabs"):
        render_tabs(state, experiment)


def _render_notices(state: AppState) -> None:
    for notice in state.notices:
        st.warning(escape_markdown(translate(notice)), icon=":material/info:")
    if state.notices:
        st.button(translate("Dismiss"), on_click=dispatch, args=[DismissNotices()], type="tertiary")


def _get_caveats(experiment: Experiment) -> list[str]:
    """Return a sentence for each thing that was left out of the fit or of its validation."""
    dataset, caveats = experiment.dataset, []
    if limit_error := get_sweep_limit_error(dataset, experiment.model_config):
        caveats.append(translate(limit_error))
    if skipped := dataset.data.skipped:
        row_number, reason = skipped[0]
        caveats.append(
            translate_plural(
                "{count:,} row of the file was skipped (row {row}: {reason}). See the Data tab.",
                "{count:,} rows of the file were skipped (row {row}: {reason}). See the Data tab.",
                len(skipped),
                row=row_number,
                reason=reason,
            )
        )
    if names := [name for name, counts in dataset.class_counts.items() if sum(counts) == 1]:
        caveats.append(
            translate(
                "Only one row in {classes}: it is used for training, and cannot be validated.",
                classes=format_name_list(names),
            )
        )
    return caveats

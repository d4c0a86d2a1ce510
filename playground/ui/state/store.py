"""Holds each session's `AppState`, and keeps it in step with the URL.

The session is only a cache: a new one rebuilds the state from the URL and the browser's storage.
"""

import threading
from dataclasses import replace
from typing import Any

import streamlit as st

from playground.experiment.config import ExperimentConfig
from playground.i18n import match_language, use_language
from playground.ui.server.streamlit_adapter import is_history_navigation
from playground.ui.state.app_state import (
    AppState,
    ChangeSettings,
    Event,
    OpenQuery,
    SelectLanguage,
    apply_event,
)
from playground.ui.state.query_sync import Query, QuerySync
from playground.ui.state.settings import Settings, format_query

LANGUAGE_PARAMETER = "lang"


class Store:
    def __init__(self, state: AppState) -> None:
        self.state = state
        self.lock = threading.RLock()  # an interrupted run overlaps the next for a moment
        self.sync = QuerySync()
        self.unopened_query: Query | None = None  # a navigation that is yet to be applied
        # The URL as it was opened, and the state's query just after. While the latter is current
        # the URL is left as it is, because rewriting it would add a history entry and trap Back.
        self.opened_query: Query = {}
        self.opened_state_query: Query | None = None
        self.is_on_playground = False

    def dispatch(self, event: Event) -> None:
        with self.lock, use_language(self.state.language):
            self.state = apply_event(self.state, event)


def get_state() -> AppState:
    return _get_store().state


def dispatch(event: Event) -> None:
    """Apply `event`. Call it in a widget callback, or before the page reads the state."""
    _get_store().dispatch(event)


def change_settings(**changes: Any) -> None:
    """Dispatch a change of these fields of `Settings`."""
    dispatch(ChangeSettings(changes))


def create_link_query(config: ExperimentConfig, **display_settings: Any) -> dict[str, str]:
    """Return the URL parameters that open exactly `config`, in the selected language.

    `display_settings` are further fields of `Settings`, such as `view`.
    """
    settings = replace(Settings.from_config(config), **display_settings)
    return format_query(settings) | get_language_query()


def get_language_query() -> dict[str, str]:
    language = get_state().selected_language
    return {LANGUAGE_PARAMETER: language} if language else {}


def receive_query() -> None:
    """Detect a navigation and apply its language. Call it first in every run, on any page."""
    store, query, is_history = _get_store(), st.query_params.to_dict(), is_history_navigation()
    with store.lock:
        store.sync, is_navigation = store.sync.receive(query, is_history)
        if not is_navigation:
            return
        # A link between pages has no parameters, and keeps the language and the settings.
        is_complete = is_history and store.is_on_playground
        if language := query.get(LANGUAGE_PARAMETER):
            store.dispatch(SelectLanguage(match_language(language)))
        elif is_complete:
            store.dispatch(SelectLanguage(None))
        if query or is_history or store.is_on_playground or store.opened_state_query is None:
            store.unopened_query = query


def open_query(is_playground: bool) -> None:
    """Apply the settings of a navigation, once the page is known."""
    store = _get_store()
    with store.lock:
        query, store.unopened_query = store.unopened_query, None
        if is_playground and query is not None:
            store.dispatch(OpenQuery(query))
            store.opened_query, store.opened_state_query = query, store.state.query
        store.is_on_playground = is_playground


def write_query() -> None:
    """Make the URL describe the state. The write is repeated until the browser reports it.

    A run for Back or Forward does not repeat it: after a second press it would overwrite another
    history entry. `SitePanel` in static/panels.js undoes a write that arrives after the press.
    """
    store, current_query = _get_store(), st.query_params.to_dict()
    with store.lock:
        if not store.is_on_playground:
            query = dict(current_query)
        elif (query := store.state.query) == store.opened_state_query:
            query = dict(store.opened_query)
        if language := store.state.selected_language:
            query[LANGUAGE_PARAMETER] = language
        else:
            query.pop(LANGUAGE_PARAMETER, None)
        store.sync = store.sync.record(query)
        is_confirmed = store.sync.is_confirmed(query)
    is_repeated = store.is_on_playground and not is_confirmed and not is_history_navigation()
    if query != current_query or is_repeated:
        st.query_params.from_dict(query)


def _get_store() -> Store:
    if "store" not in st.session_state:
        state = AppState(browser_language=match_language(st.context.locale))
        st.session_state["store"] = Store(state)
    store: Store = st.session_state["store"]
    return store

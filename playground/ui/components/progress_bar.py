"""Long work shows its progress, yields to other visitors, and is cancelled by a newer run."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter

import streamlit as st

from playground.i18n import translate
from playground.ui.server.scheduler import ScheduledRun
from playground.utils import progress

PROGRESS_DELAY_SECONDS = 0.5
CANCELLATION_POLL_SECONDS = 0.02
# Each update restarts the browser's rendering, so a slow browser needs intervals to finish in.
MAX_UPDATE_INTERVAL_SECONDS = 2.0

_current_run: ContextVar[ScheduledRun] = ContextVar("current_run")


@contextmanager
def show_progress() -> Iterator[None]:
    """Schedule the page within the block, and show a bar once it exceeds the delay."""
    placeholder = st.container(key="progress").empty()
    start_time = poll_time = perf_counter()
    update_time = start_time + PROGRESS_DELAY_SECONDS

    def report_progress(fraction: float) -> None:
        nonlocal poll_time, update_time
        run.yield_if_due()
        now = perf_counter()
        if now - poll_time > CANCELLATION_POLL_SECONDS:
            poll_time = now
            st.session_state.get("any key")  # raises Streamlit's exception if a newer run has begun
        if now > update_time:
            update_time = now + min((now - start_time) / 2, MAX_UPDATE_INTERVAL_SECONDS)
            placeholder.progress(min(fraction, 1.0), f"{translate(progress.get_label())}…")

    with ScheduledRun() as run, progress.observe_progress(report_progress):
        _current_run.set(run)
        yield
    if update_time > start_time + PROGRESS_DELAY_SECONDS:
        placeholder.empty()


def lower_priority() -> None:
    """Call once the picture is sent: on a busy server, other visitors' pictures then go first."""
    _current_run.get().lower_priority()

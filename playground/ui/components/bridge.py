"""One Streamlit component, which mounts a JavaScript class, sends it JSON and receives events."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

import streamlit as st

from playground.i18n import translate
from playground.plotting.serialization import to_json
from playground.plotting.style import Figure
from playground.ui.server.static_files import SCRIPTS_PATH
from playground.viewer.specs import STYLE_CONSTANTS

Event = dict[str, Any]

HOST_MODULE = "ui/static/streamlit_host.js"
# The URL is relative to the page as it was loaded, so it is valid under any path prefix.
LOADER = f"""
let module;
export default function (component) {{
  const page = performance.getEntriesByType("navigation")[0].name;
  module ??= import(new URL("{SCRIPTS_PATH}/ui/static/mount.js", page).href);
  const mounted = module.then(({{ mount }}) => mount(component));
  // Streamlit also calls the cleanup of a superseded call, while the component is still mounted.
  const destroy = (instance) => component.parentElement.isConnected || instance.destroy?.();
  return () => mounted.then(destroy);
}}
"""


@dataclass
class _Receiver:
    """The last event that this session has handled from one component."""

    session: str = field(default_factory=lambda: token_hex(4))
    client: str | None = None
    handled: int = 0
    # An interrupted run can overlap the next one.
    lock: threading.RLock = field(default_factory=threading.RLock)


def mount_component(component: str, key: str, **data: Any) -> None:
    """Mount `component`, given as "path/in/the/package.js#ExportedClass".

    The class has `constructor(parent, queue, data)`, `update(data)` and optionally `destroy()`.
    What it passes to `queue.send` reaches `receive_events(key, ...)`.
    """
    receiver = _get_receiver(key)
    ack = {"session": receiver.session, "client": receiver.client, "handled": receiver.handled}
    render = st.components.v2.component("playground", js=LOADER, isolate_styles=False)
    # Streamlit passes bytes on as they are, but would inspect each value of a dict for data frames.
    encoded = to_json({"component": component, "key": key, "ack": ack, **data}).encode()
    render(key=key, data=encoded, on_queue_change=lambda: None)


def receive_events(key: str, handle: Callable[[Event], None]) -> None:
    """Call `handle` once with each new event of the component `key`, before it is mounted.

    The browser resends an event until it is acknowledged, so an interrupted run loses none.
    """
    receiver, queue = _get_receiver(key), st.session_state.get(key, {}).get("queue") or {}
    if queue.get("session") != receiver.session:
        return  # sent to an earlier session; the browser resends the events that are still pending
    with receiver.lock:
        for event in queue["events"]:
            if queue["client"] != receiver.client or event["number"] > receiver.handled:
                handle(event)
                receiver.client, receiver.handled = queue["client"], event["number"]


def render_chart(
    key: str, figure: Figure | str, height: int | str = 340, clicks: bool = False
) -> None:
    """Render a Plotly figure that is redrawn in place, without the flash of `st.plotly_chart`.

    `height` is in pixels, or a CSS length. With `clicks`, a click on a point or a cell is an event
    with its "index".
    """
    mount_component(
        f"{HOST_MODULE}#ChartComponent",
        key,
        figure=to_json(figure),
        height=height if isinstance(height, str) else f"{height}px",
        is_clickable=clicks,
        style=STYLE_CONSTANTS,
        download_label=translate("Download as an image"),
    )


def _get_receiver(key: str) -> _Receiver:
    return st.session_state.setdefault(f"{key}:receiver", _Receiver())

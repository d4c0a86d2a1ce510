"""The Streamlit host of the viewer."""

from collections.abc import Callable

from playground.i18n import translate
from playground.ui.components import bridge
from playground.ui.server.deferred import register_deferred
from playground.viewer.events import ViewerEvent, parse_event
from playground.viewer.specs import STYLE_CONSTANTS, Deferred, ViewerSpec, encode_spec


def render_viewer(key: str, spec: ViewerSpec) -> None:
    """Send the current snapshot. The browser fetches each `Deferred` outside any Streamlit run."""
    encoded = encode_spec(spec, _register_deferred)
    bridge.mount_component(
        f"{bridge.HOST_MODULE}#ViewerComponent", key, spec=encoded, style=STYLE_CONSTANTS
    )


def receive_viewer_events(key: str, handle: Callable[[ViewerEvent], None]) -> None:
    """Call `handle` once with each new event of the viewer `key`, before it is rendered."""

    def handle_message(message: bridge.Event) -> None:
        if event := parse_event(message):
            handle(event)

    bridge.receive_events(key, handle_message)


def render_image_buttons(viewer_key: str) -> None:
    """Render buttons that download what the viewer `viewer_key` is showing."""
    labels = {"png": translate("Figure (PNG)"), "svg": translate("Figure (SVG)")}
    bridge.mount_component(
        f"{bridge.HOST_MODULE}#ImageDownloadButtons",
        f"{viewer_key}-images",
        viewer=viewer_key,
        labels=labels,
    )


def _register_deferred(deferred: Deferred) -> str:
    return register_deferred(deferred.function, *deferred.arguments, label=deferred.label)

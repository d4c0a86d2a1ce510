"""Controls that display the state and emit events, and hold no value of their own.

A Streamlit widget keeps its value in the browser and reports it on every run, so after Back or a
reconnect it can disagree with the state. These are painted by static/controls.js, and a change
arrives exactly once, as the text of a URL parameter. A whole panel costs one element per run.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import streamlit as st

from playground.i18n import match_language
from playground.ui.components import bridge
from playground.ui.state.app_state import (
    ChangeSettings,
    EnterValue,
    Event,
    PinModel,
    RequestTabs,
    SelectLanguage,
)
from playground.ui.state.settings import PARAMETERS
from playground.ui.state.store import LANGUAGE_PARAMETER, dispatch, get_state

ACTIONS: dict[str, Event] = {
    "pin": PinModel(),
    "unpin": ChangeSettings({"pin": None, "compare": "overlay"}),
    "start-presenting": ChangeSettings({"present": True}),
    "stop-presenting": ChangeSettings({"present": False}),
    "request-tabs": RequestTabs(),
}


@dataclass(frozen=True)
class Control:
    """`id` is the URL parameter that the control is bound to, unless a subclass says otherwise.

    `label` and `help` are translated plain text. `text` is displayed in place of the parameter's.
    """

    id: str
    label: str
    _: KW_ONLY
    help: str = ""
    text: str | None = None


@dataclass(frozen=True, kw_only=True)
class TextField(Control):
    """With a `step`, it has buttons that add and subtract it, between `minimum` and `maximum`."""

    placeholder: str = ""
    step: int = 0
    minimum: float = 0
    maximum: float = 0


@dataclass(frozen=True, kw_only=True)
class RangeField(Control):
    """`empty_value` is the slider's position for an empty parameter, and sets it to empty."""

    minimum: float
    maximum: float
    step: float
    suffix: str = ""
    scale: float = 1  # the displayed number is the value times this
    empty_value: float | None = None


@dataclass(frozen=True, kw_only=True)
class Checkbox(Control):
    checked_text: str = "true"
    unchecked_text: str = "false"


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    image: str = ""  # a URL
    icon: str = ""  # the name of a Material Symbol
    disabled_reason: str = ""


@dataclass(frozen=True)
class RadioGroup(Control):
    options: Sequence[Option]
    style: Literal["segments", "tiles", "tabs", "pills"] = "segments"
    show_label: bool = True


@dataclass(frozen=True)
class Select(Control):
    options: Sequence[Option]


@dataclass(frozen=True)
class CheckboxGroup(Control):
    """The parameter lists the checked options. It is empty for all, and `none_text` for none."""

    options: Sequence[Option]
    none_text: str


@dataclass(frozen=True)
class Button(Control):
    """`id` only identifies the button. `action` is a key of `ACTIONS`."""

    action: str
    icon: str = ""


@dataclass(frozen=True)
class Heading(Control):
    pass


@dataclass(frozen=True)
class Section(Control):
    """While it is collapsed, it shows only the children that are not at their defaults."""

    children: Sequence[Control]


def render_controls(
    key: str, controls: Sequence[Control], component: str = "controls.js#ControlPanel", **data: Any
) -> None:
    """Show `controls`, but for those that the `hide` parameter names."""
    _get_mounted_keys()[key] = None
    specs = _serialize_controls(controls)
    bridge.mount_component(f"ui/static/{component}", key, controls=specs, **data)


def receive_control_events(keys: Sequence[str] | None = None) -> None:
    """Dispatch the new events of the panels `keys`, or of all. Call it before the state is read."""
    for key in keys or list(_get_mounted_keys()):
        bridge.receive_events(key, _dispatch_control_event)


def _get_mounted_keys() -> dict[str, None]:
    keys: dict[str, None] = st.session_state.setdefault("control-keys", {})
    return keys


def _dispatch_control_event(event: dict[str, Any]) -> None:
    match event:
        case {"type": "action", "name": str(name)} if name in ACTIONS:
            dispatch(ACTIONS[name])
        case {"type": "enter", "name": str(name), "text": str(text)}:
            if name == LANGUAGE_PARAMETER:
                dispatch(SelectLanguage(match_language(text)))
            elif name in PARAMETERS:
                dispatch(EnterValue(name, text))


def _serialize_controls(controls: Sequence[Control]) -> list[dict[str, Any]]:
    settings, specs = get_state().settings, []
    for control in controls:
        if settings.is_hidden(control.id):
            continue
        spec = {**vars(control), "kind": type(control).__name__}
        if isinstance(control, Section):
            spec["children"] = _serialize_controls(control.children)
            if not spec["children"]:
                continue
        elif control.id in PARAMETERS:
            spec["is_default"] = settings.is_default(control.id)
            if control.text is None:
                spec["text"] = settings.format_value(control.id)
        if "options" in spec:
            spec["options"] = [vars(option) for option in spec["options"]]
        specs.append(spec)
    return specs

"""What a host passes to the viewer in the browser. `static/types.d.ts` declares the JSON form."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from playground.experiment.cache import create_key, hash_key
from playground.i18n import translate
from playground.plotting.frames import ColormapEntry
from playground.plotting.serialization import to_json
from playground.plotting.style import BACKGROUND_COLOR, FONT_FAMILY, FOREGROUND_COLOR, Figure
from playground.viewer.snapshots import Snapshot, encode_chart, encode_series

# The placeholder colors that the browser replaces with the theme's, and the font.
STYLE_CONSTANTS = {
    "foreground": FOREGROUND_COLOR,
    "background": BACKGROUND_COLOR,
    "font_family": FONT_FAMILY,
}


class Deferred(NamedTuple):
    """The JSON text `function(*arguments)`, which the browser requests after its first paint.

    `function` and `arguments` must meet the requirements of `Cache.get_or_compute`.
    """

    function: Callable[..., str]
    arguments: tuple[Any, ...]
    label: str = ""


@dataclass(frozen=True)
class SliderSpec:
    """
    Attributes
    ----------
    id : str
    name : str
        The accessible name, which is also displayed unless there is a `short_name`.
    values, labels : sequences
        The value and the text of each stop.
    index : int
        The stop of the current snapshot, or the nearest one.
    series : Deferred, str or None
        The result of `encode_series`, with a snapshot for each stop.
    chart : Deferred, Figure or None
        A figure beside the plot. A `Deferred` returns the result of `encode_chart`.
    cursor_coordinates : sequence of float
        The x coordinate of each stop on `chart`.
    emits_change : bool
        Whether releasing the slider emits `SliderChanged`.
    value_label, cursor_coordinate
        The text and the x coordinate of the current value, if it is not a stop.
    has_text_input : bool
        Whether a value can be typed, which emits `SliderTyped`.
    placement : {"primary", "secondary", "chart", "hidden"}
        Large under the plot, small beside that, under its chart with step buttons, or absent.
    shows_table : bool
        Whether using the slider shows `Snapshot.table`.
    """

    id: str
    name: str
    values: Sequence[float]
    labels: Sequence[str]
    index: int
    series: Deferred | str | None = None
    chart: Deferred | Figure | None = None
    cursor_coordinates: Sequence[float] = ()
    emits_change: bool = False
    help: str = ""
    short_name: str = ""
    value_label: str = ""
    cursor_coordinate: float | None = None
    has_text_input: bool = False
    placement: Literal["primary", "secondary", "chart", "hidden"] = "primary"
    shows_table: bool = False


class PinSpec(NamedTuple):
    """A second model. With a `figure` it has its own plot; otherwise its lines are overlaid."""

    label: str
    color: str
    snapshot: Snapshot
    figure: str | None = None


class ClassTool(NamedTuple):
    """A class that can be drawn."""

    label: str
    text: str
    color: str


class ToolsSpec(NamedTuple):
    """The toolbar. The browser holds the choice of tool."""

    classes: Sequence[ClassTool]
    starts_drawing: bool = False  # the pointer switches to or from drawing when this changes
    can_undo: bool = False
    can_clear: bool = False


@dataclass(frozen=True)
class ViewerSpec:
    """
    Attributes
    ----------
    figure : Figure or its JSON
        The axes and points. The frame of a snapshot is painted beneath it.
    snapshot : Snapshot
        The current snapshot, which is shown unless a slider has been moved.
    sliders : sequence of SliderSpec
        In the order in which their series are requested.
    colormap : sequence of ColormapEntry
        The hover labels of the frames' colors.
    pointer_mode : {"none", "zoom", "pick"}
    height : str
        The CSS height of the plot.
    font_scale : float
        The factor on all text, including that of the figures.
    is_zoomed : bool
        Whether to offer to reset the zoom.
    tools : ToolsSpec or None
    pin : PinSpec or None
    """

    figure: Figure | str
    snapshot: Snapshot
    sliders: Sequence[SliderSpec] = ()
    colormap: Sequence[ColormapEntry] = ()
    pointer_mode: Literal["none", "zoom", "pick"] = "none"
    height: str = "400px"
    font_scale: float = 1.0
    is_zoomed: bool = False
    tools: ToolsSpec | None = None
    pin: PinSpec | None = None


def encode_spec(spec: ViewerSpec, get_url: Callable[[Deferred], str]) -> str:
    """Return the JSON of `spec`. `get_url` gives the address at which the host serves a result."""

    def encode_resource(resource: Deferred | str | None) -> dict[str, str] | None:
        if resource is None:
            return None
        if isinstance(resource, str):
            return {"id": hashlib.sha256(resource.encode()).hexdigest()[:16], "json": resource}
        key = create_key(resource.function, *resource.arguments)
        return {"id": hash_key(key), "url": get_url(resource)}

    def encode_slider(slider: SliderSpec) -> dict[str, Any]:
        chart = encode_chart(slider.chart) if isinstance(slider.chart, dict) else slider.chart
        return vars(slider) | {
            "values": list(slider.values),
            "cursor_coordinates": list(slider.cursor_coordinates),
            "series": encode_resource(slider.series),
            "chart": encode_resource(chart),
            "play_label": translate("Play: {name}", name=slider.name),
        }

    pin = spec.pin and spec.pin._asdict() | {"snapshot": encode_series([spec.pin.snapshot])}
    tools = spec.tools and spec.tools._asdict() | {
        "classes": [each._asdict() for each in spec.tools.classes]
    }
    return to_json(
        vars(spec)
        | {
            "figure": to_json(spec.figure),
            "snapshot": encode_series([spec.snapshot]),
            "sliders": [encode_slider(slider) for slider in spec.sliders],
            "tools": tools,
            "pin": pin,
            "text": get_interface_text(),
        }
    )


def get_interface_text() -> dict[str, str]:
    """Return the text of the viewer's own controls, in the current language."""
    return {
        "plot": translate("Decision boundary"),
        "equation": translate("boundary:"),
        "reset_zoom": translate("Reset zoom"),
        "download": translate("Download as an image"),
        "type_value": translate("Type a value"),
        "step_back": translate("Step back"),
        "step_forward": translate("Step forward"),
        "zoom": translate("View"),
        "draw": translate("Add points"),
        "erase": translate("Erase"),
        "classes": translate("Class of the added points"),
        "undo": translate("Undo"),
        "clear": translate("Clear edits"),
        "current": translate("Current"),
        "load_error": translate("The server cannot be reached."),
    }

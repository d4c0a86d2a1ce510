"""What a user does in the viewer. Coordinates are in the data's units."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class SliderChanged:
    """A slider was released at the stop `index`."""

    slider_id: str
    value: float
    index: int


@dataclass(frozen=True)
class SliderTyped:
    slider_id: str
    text: str


@dataclass(frozen=True)
class Zoomed:
    bounds: tuple[float, float, float, float] | None  # left, right, bottom, top; None resets


@dataclass(frozen=True)
class PointPicked:
    x: float
    y: float


@dataclass(frozen=True)
class PointDrawn:
    x: float
    y: float
    label: str
    stroke: str  # the same for all events from one press of the pointer


@dataclass(frozen=True)
class RegionErased:
    """An ellipse with the semi-axes `radius` was moved along the polyline `path`."""

    path: tuple[tuple[float, float], ...]
    radius: tuple[float, float]
    stroke: str


@dataclass(frozen=True)
class UndoRequested:
    pass


@dataclass(frozen=True)
class ClearRequested:
    pass


ViewerEvent = (
    SliderChanged
    | SliderTyped
    | Zoomed
    | PointPicked
    | PointDrawn
    | RegionErased
    | UndoRequested
    | ClearRequested
)


def parse_event(message: Mapping[str, Any]) -> ViewerEvent | None:
    """Return the event of a message from the browser, or None if it is malformed or not one."""
    try:
        match message:
            case {"type": "change", "slider": str(slider_id), "value": value, "index": int(index)}:
                number = value if isinstance(value, int) else _parse_number(value)
                return SliderChanged(slider_id, number, index)
            case {"type": "type", "slider": str(slider_id), "text": str(text)}:
                return SliderTyped(slider_id, text)
            case {"type": "zoom", "bounds": None}:
                return Zoomed(None)
            case {"type": "zoom", "bounds": list(bounds)}:
                left, right, bottom, top = map(_parse_number, bounds)
                if 0 < right - left < math.inf and 0 < top - bottom < math.inf:
                    return Zoomed((left, right, bottom, top))
            case {"type": "pick", "point": point}:
                return PointPicked(*_parse_point(point))
            case {"type": "draw", "point": point, "label": str(label), "stroke": str(stroke)}:
                return PointDrawn(*_parse_point(point), label, stroke)
            case {
                "type": "erase",
                "path": [_, *_] as path,
                "radius": radius,
                "stroke": str(stroke),
            }:
                if min(radius := _parse_point(radius)) > 0:
                    return RegionErased(tuple(map(_parse_point, path)), radius, stroke)
            case {"type": "undo"}:
                return UndoRequested()
            case {"type": "clear"}:
                return ClearRequested()
    except (TypeError, ValueError, OverflowError):
        pass
    return None


def _parse_number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"Expected a finite number; got {value!r}.")
    return float(value)


def _parse_point(point: Any) -> tuple[float, float]:
    x, y = map(_parse_number, point)
    return x, y

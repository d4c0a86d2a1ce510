"""A snapshot is all that the viewer shows of one model. A series has one per slider stop."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from playground.plotting.frames import Frame
from playground.plotting.serialization import encode_png_url, to_json
from playground.plotting.style import FOREGROUND_COLOR, Figure
from playground.plotting.viewport import Viewport
from playground.utils.typing import Floats

GAP_CODE = 65535  # coordinates are 16-bit fractions of the viewport, and this value encodes NaN


class Readout(NamedTuple):
    name: str
    value: str
    detail: str = ""
    color: str = FOREGROUND_COLOR
    has_scores: bool = False  # whether `detail` holds scores, or only describes `value`


class Table(NamedTuple):
    """Text cells. The first row and the first column are headers."""

    caption: str
    rows: Sequence[Sequence[str]]
    footer: str = ""


@dataclass(frozen=True)
class Snapshot:
    """
    Attributes
    ----------
    frame : Frame or None
    readouts : sequence of Readout
    status_text : str
    is_warning : bool
        Whether `status_text` says that the model is not the optimum.
    equation : str
        The equation of the boundary.
    overlay_text : str
        Shown over the plot.
    data_attributes : dict
        Set on the viewer's `dataset` while this snapshot is painted.
    table : Table or None
        Shown while a slider with `shows_table` is in use.
    """

    frame: Frame | None
    readouts: Sequence[Readout] = ()
    status_text: str = ""
    is_warning: bool = False
    equation: str = ""
    overlay_text: str = ""
    data_attributes: dict[str, str] = field(default_factory=dict)
    table: Table | None = None


def encode_series(snapshots: Sequence[Snapshot | None]) -> str:
    """Return the JSON of `snapshots`, with None for a stop that only the host can compute.

    Frames refer to images and polylines by index into `assets`, so that each is sent once.
    """
    assets: dict[str, int] = {}

    def add_asset(text: str) -> int:
        return assets.setdefault(text, len(assets))

    def encode_frame(frame: Frame) -> dict[str, Any]:
        return {
            "bounds": frame.viewport[:4],
            "image": add_asset(encode_png_url(frame.image)) if frame.image else None,
            "lines": [
                {"points": add_asset(_encode_points(points, frame.viewport)), **style._asdict()}
                for points, style in frame.lines
            ],
        }

    encoded = [
        snapshot and {**vars(snapshot), "frame": snapshot.frame and encode_frame(snapshot.frame)}
        for snapshot in snapshots
    ]
    return to_json({"snapshots": encoded, "assets": list(assets)})


def encode_chart(
    figure: Figure,
    badges: Sequence[tuple[str, str]] = (),
    data_attributes: Mapping[str, str] | None = None,
) -> str:
    """Return the JSON of a slider's chart.

    `badges` holds a text and a color for each stop, shown before the status. `data_attributes`
    are set on the viewer while the chart describes the painted snapshot.
    """
    return to_json(
        {"figure": to_json(figure), "badges": badges, "data_attributes": data_attributes or {}}
    )


def _encode_points(points: Floats, viewport: Viewport) -> str:
    size = (viewport.right - viewport.left, viewport.top - viewport.bottom)
    fractions = np.clip((points - (viewport.left, viewport.bottom)) / size, 0, 1)
    codes = np.fmin(np.rint(fractions * (GAP_CODE - 1)), GAP_CODE)  # fmin replaces NaN
    return base64.b64encode(codes.astype("<u2").tobytes()).decode()

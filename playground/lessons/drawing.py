"""Curves and markers as the lines of a frame, and the figures that a frame is painted under."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from playground.i18n import translate
from playground.plotting import style
from playground.plotting.contours import GAP
from playground.plotting.frames import Frame, Line, LineStyle
from playground.plotting.style import (
    ACCENT_COLOR,
    BACKGROUND_COLOR,
    FOREGROUND_COLOR,
    MUTED_COLOR,
    Figure,
    Trace,
)
from playground.plotting.viewport import Viewport
from playground.utils.typing import Floats
from playground.viewer.snapshots import Readout, Snapshot

GUIDE_STYLE = LineStyle(MUTED_COLOR, 2, True)
CURVE_STYLE = LineStyle(ACCENT_COLOR, 4)
# A frame holds only lines, so a marker is a small polygon drawn with a wide, round stroke. The
# vertices are fractions of the viewport's width and height.
CIRCLE = 4e-4 * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0)])
TRIANGLE = np.array([(0, 0.016), (-0.011, -0.01), (0.011, -0.01), (0, 0.016), (0, -0.01)])


def create_line_snapshot(
    viewport: Viewport, lines: Sequence[Line], readouts: dict[str, str]
) -> Snapshot:
    """Return a snapshot of `lines` clipped to `viewport`. `readouts` maps labels to values."""
    low, high = (viewport.left, viewport.bottom), (viewport.right, viewport.top)
    clipped_lines = []
    for points, line_style in lines:
        is_inside = np.all((points >= low) & (points <= high), axis=1, keepdims=True)
        clipped_lines.append(Line(np.where(is_inside, points, GAP), line_style))
    return Snapshot(
        Frame(viewport, None, tuple(clipped_lines)),
        [Readout(label, value.replace("-", "−")) for label, value in readouts.items()],
    )


def create_polyline(x: Any, y: Any, line_style: LineStyle = CURVE_STYLE) -> Line:
    return Line(np.column_stack([x, y]).astype(float), line_style)


def trace_function(
    function: Callable[[Floats], Any],
    left: float,
    right: float,
    line_style: LineStyle = CURVE_STYLE,
) -> Line:
    x = np.linspace(left, right, 240)
    return create_polyline(x, function(x), line_style)


def create_vertical_line(viewport: Viewport, x: float, line_style: LineStyle) -> Line:
    return create_polyline([x, x], [viewport.bottom, viewport.top], line_style)


def create_vertical_segments(x: Floats, start: Floats, end: Floats, line_style: LineStyle) -> Line:
    gaps = np.full(len(x), np.nan)
    return create_polyline(
        np.ravel([x, x, gaps], "F"), np.ravel([start, end, gaps], "F"), line_style
    )


def create_markers(
    viewport: Viewport,
    points: Any,
    color: str = FOREGROUND_COLOR,
    stroke_width: float = 16,
    shape: Floats = CIRCLE,
) -> Line:
    """Mark `points`, which has shape (2,) or (point_count, 2)."""
    size = (viewport.right - viewport.left, viewport.top - viewport.bottom)
    vertices = np.reshape(points, (-1, 1, 2)) + np.vstack([shape * size, GAP])
    return Line(vertices.reshape(-1, 2), LineStyle(color, stroke_width))


def create_axes_figure(viewport: Viewport, x_title: str, y_title: str, *traces: Trace) -> Figure:
    x = style.create_axis(x_title, range=[viewport.left, viewport.right], constrain="domain")
    y = style.create_axis(y_title, range=[viewport.bottom, viewport.top], constrain="domain")
    y |= {"scaleanchor": "x"} if viewport.has_equal_scales else {}
    # Plotly lays out axes only for a figure that has a trace.
    return style.create_figure([*traces, style.create_line([None], [None])], x, y, showlegend=True)


def add_legend_entries(figure: Figure, line_styles: dict[str, LineStyle]) -> Figure:
    """Return `figure` with a legend entry for each named style of a frame's lines."""
    entries = [
        style.create_line([None], [None], name, color, width, "dash" if is_dashed else "solid")
        for name, (color, width, is_dashed, _) in line_styles.items()
    ]
    return {**figure, "data": [*figure["data"], *entries]}


def replace_y_axis(figure: Figure, title: str, **settings: Any) -> Figure:
    axis = figure["layout"]["yaxis"] | {"title": style.create_axis(title)["title"]} | settings
    return {**figure, "layout": {**figure["layout"], "yaxis": axis}}


def enlarge_markers(figure: Figure) -> Figure:
    traces = [{**trace, "marker": trace["marker"] | {"size": 19}} for trace in figure["data"]]
    return {**figure, "data": traces}


def enlarge_fonts(figure: Figure) -> Figure:
    """Return `figure` with text that is legible on a projector."""
    layout = {**figure["layout"], "font": {**figure["layout"]["font"], "size": 16}}
    layout["margin"] = layout["margin"] | {"b": 54}
    for name in ("xaxis", "yaxis"):
        layout[name] = {**layout[name], "title": {**layout[name]["title"], "font": {"size": 18}}}
    return {**figure, "layout": layout}


def create_contour_trace(x: Floats, y: Floats, costs: Floats) -> Trace:
    """Space the levels logarithmically, so that some contours lie near the minimum."""
    return {
        **{"type": "contour", "x": x, "y": y, "z": np.log(costs - 0.95 * costs.min())},
        "contours": {"coloring": "none"},
        "line": {"color": style.apply_opacity(MUTED_COLOR, 0.7), "width": 1.2},
        **{"ncontours": 14, "showlegend": False, "hoverinfo": "skip"},
    }


def create_side_chart(
    x: Any,
    curves: dict[str, Any],
    x_axis: dict[str, Any],
    y_axis: dict[str, Any],
    is_visible: bool = True,
    colors: Sequence[str] = (MUTED_COLOR, ACCENT_COLOR),
) -> Figure:
    """Plot named `curves` against a slider's coordinate. Unless `is_visible`, show only axes."""
    traces = [
        style.create_line(x, y, name, color)
        for (name, y), color in zip(curves.items(), colors, strict=False)
    ]
    annotations = []
    if not is_visible:
        traces = [
            trace | {"opacity": 0, "hoverinfo": "skip", "hovertemplate": ""} for trace in traces
        ]
        note = {"text": translate("Predict first"), "showarrow": False, "bgcolor": BACKGROUND_COLOR}
        annotations.append(note | {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.8})
    return style.create_figure(
        traces, x_axis, y_axis, showlegend=is_visible and len(traces) > 1, annotations=annotations
    )

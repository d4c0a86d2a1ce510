"""The style that all figures share.

Figures are plain dicts, because validation by Plotly's classes takes longer than the fits.
"""

import html
from typing import Any

from playground.i18n import translate
from playground.utils.messages import Message

Figure = dict[str, Any]
Trace = dict[str, Any]

# The browser replaces these two with the current theme's text and background colours.
FOREGROUND_COLOR = "#1b2230"
BACKGROUND_COLOR = "#fffffe"
# The other colors are legible in both themes.
MUTED_COLOR = "#858e9c"
GRID_COLOR = "rgba(133,142,156,0.18)"
ACCENT_COLOR = "#8168e8"
SUCCESS_COLOR = "#12a37f"
ERROR_COLOR = "#d9534a"
PIN_COLOR = "#d6339c"
TRANSPARENT = "rgba(0,0,0,0)"

CLASS_COLORS = (
    *("#2b83d6", "#ee8419", "#12a37f", "#cc66a8", "#c9b000"),
    *("#56c4e9", "#d1403a", "#8a63d2", "#96704a", "#76ad1c"),
    MUTED_COLOR,  # for "all the other classes"
)
CLASS_SYMBOLS = (
    *("circle", "triangle-up", "square", "diamond", "triangle-down"),
    *("cross", "x", "star", "pentagon", "hourglass"),
)
# Only system fonts follow the page's own, so that no text needs a download.
FONT_FAMILY = (
    '"Source Sans", "Source Sans Pro", "Segoe UI", "Helvetica Neue", Arial, "PingFang SC", '
    '"Microsoft YaHei", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei", sans-serif'
)
MAX_LABEL_LENGTH = 32


def format_label(label: object) -> str:
    """Return a class or column name, translated if it is built in, and shortened if it is long.

    The middle is cut, because labels often differ only in their suffixes.
    """
    text = translate(label) if isinstance(label, Message) else str(label)
    if len(text) <= MAX_LABEL_LENGTH:
        return text
    return f"{text[: MAX_LABEL_LENGTH // 2]}…{text[1 - MAX_LABEL_LENGTH // 2 :]}"


def format_plotly_label(text: object) -> str:
    """Format and escape a user's text, in which Plotly would read tags, $TeX$ and %{fields}."""
    escaped = html.escape(format_label(text), quote=False)
    return escaped.replace("$", "&#36;").replace("%", "&#37;")


def parse_hex_color(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:]))


def apply_opacity(color: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*parse_hex_color(color), opacity)


def create_axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": 15}},
        "gridcolor": GRID_COLOR,
        "linecolor": MUTED_COLOR,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
        "exponentformat": "power",
        **settings,
    }


def create_figure(
    traces: list[Trace],
    x_axis: dict[str, Any],
    y_axis: dict[str, Any],
    title: str = "",
    **layout: Any,
) -> Figure:
    """Return a figure with `title` at the top left, and the legend beside it."""
    legend_position = {"x": 1, "xanchor": "right"} if title else {"x": 0}
    return {
        "data": traces,
        "layout": {
            "title": {
                "text": f"<b>{title}</b>" if title else "",
                "font": {"size": 15},
                **{"x": 0, "y": 1, "yanchor": "top", "pad": {"t": 9, "l": 4}},
            },
            "font": {"family": FONT_FAMILY, "size": 14, "color": FOREGROUND_COLOR},
            "paper_bgcolor": TRANSPARENT,
            "plot_bgcolor": TRANSPARENT,
            "margin": {"l": 52, "r": 12, "t": 32, "b": 49},
            "legend": {
                "orientation": "h",
                "y": 1,
                "yanchor": "bottom",
                "bgcolor": TRANSPARENT,
                **legend_position,
            },
            "hoverlabel": {
                "bgcolor": BACKGROUND_COLOR,
                "bordercolor": MUTED_COLOR,
                "font": {"color": FOREGROUND_COLOR},
            },
            "xaxis": x_axis,
            "yaxis": y_axis,
            **layout,
        },
    }


def create_line(
    x: Any, y: Any, name: str = "", color: str = ACCENT_COLOR, width: float = 3, dash: str = "solid"
) -> Trace:
    """Return a line trace, which is in the legend if it has a `name`."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": name,
        "showlegend": bool(name),
        "line": {"color": color, "width": width, "dash": dash},
        "hovertemplate": f"%{{y:.4g}}<extra>{name}</extra>",
    }


def create_marker(
    x: float,
    y: float,
    text: str = "",
    color: str = FOREGROUND_COLOR,
    text_position: str = "top center",
    **marker: Any,
) -> Trace:
    """Return a trace of one point, labeled with `text`."""
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [x],
        "y": [y],
        "text": [text],
        "textposition": text_position,
        "showlegend": False,
        "hoverinfo": "skip",
        "cliponaxis": False,
        "marker": {
            "color": color,
            "size": 12,
            "line": {"color": BACKGROUND_COLOR, "width": 1.5},
            **marker,
        },
    }


def create_band(x: Any, low: Any, high: Any, color: str = ACCENT_COLOR) -> list[Trace]:
    """Return the traces that fill the area between the curves `low` and `high`."""
    bottom, top = (
        {**create_line(x, y, width=0), "hoverinfo": "skip", "hovertemplate": ""}
        for y in (low, high)
    )
    return [bottom, {**top, "fill": "tonexty", "fillcolor": apply_opacity(color, 0.18)}]


def create_vertical_rule(
    x: float, color: str = FOREGROUND_COLOR, dash: str = "dot"
) -> dict[str, Any]:
    """Return a full-height line at `x`, for `layout.shapes`."""
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", **ends, "line": {"color": color, "width": 2, "dash": dash}}

"""A contour map of J, with each optimizer's path."""

import numpy as np

from playground.analysis.landscape import Landscape
from playground.i18n import translate
from playground.optimizers import OPTIMIZERS
from playground.plotting import style
from playground.plotting.race import OPTIMIZER_COLORS
from playground.plotting.style import FOREGROUND_COLOR, MUTED_COLOR, Figure

MAX_MARKED_STEP_COUNT = 100


def create_landscape_figure(landscape: Landscape) -> Figure:
    excess = np.maximum(landscape.costs - landscape.target_cost, 0)
    # Logarithmic levels resolve J near its minimum as well as far from it.
    levels = np.log10(excess + 0.02 * np.median(excess) + 1e-12)
    contours = {
        **{"type": "contour", "x": landscape.x, "y": landscape.y, "z": levels},
        "colorscale": [
            [0, style.apply_opacity(MUTED_COLOR, 0)],
            [1, style.apply_opacity(MUTED_COLOR, 0.1)],
        ],
        "line": {"color": style.apply_opacity(MUTED_COLOR, 0.55), "width": 1},
        **{"ncontours": 14, "showscale": False, "customdata": landscape.costs},
        "hovertemplate": "J = %{customdata:.4f}<extra></extra>",
    }
    traces = [contours]
    # Long paths are drawn first and thin, so that they do not cover the short ones.
    for name, path in sorted(landscape.paths.items(), key=lambda item: -len(item[1])):
        x, y = np.clip(path, -1e12, 1e12).T
        title, is_short = translate(OPTIMIZERS[name].title), len(path) <= MAX_MARKED_STEP_COUNT
        trace = style.create_line(x, y, title, OPTIMIZER_COLORS[name], 2.5 if is_short else 1.5)
        traces.append(
            trace | ({"mode": "lines+markers", "marker": {"size": 6}} if is_short else {})
        )
    label = translate("optimum") if landscape.is_optimum else translate("lowest J found")
    x, y = landscape.target
    traces += [
        style.create_marker(0, 0, translate("start"), FOREGROUND_COLOR, "bottom center"),
        style.create_marker(x, y, label, FOREGROUND_COLOR, "top center", symbol="star", size=18),
    ]
    if landscape.is_complete:
        titles = translate("intercept"), translate("weight")
    else:
        titles = translate("distance toward the star"), translate("distance to the side")
    x_axis, y_axis = (
        style.create_axis(title, range=[values[0], values[-1]], showgrid=False)
        for title, values in zip(titles, (landscape.x, landscape.y), strict=True)
    )
    return style.create_figure(traces, x_axis, y_axis)

"""A model's weights, as bars and as paths against λ. Intercepts are omitted."""

import numpy as np

from playground.analysis.coefficients import get_entry_order, get_path_weights
from playground.analysis.regularization_path import RegularizationPath
from playground.i18n import translate
from playground.plotting import style
from playground.plotting.curves import (
    create_lambda_axis,
    get_lambda_coordinate,
    get_lambda_coordinates,
)
from playground.plotting.formatting import format_monomials
from playground.plotting.style import ACCENT_COLOR, CLASS_COLORS, MUTED_COLOR, Figure
from playground.utils.typing import Floats

NAMED_PATH_COUNT = 6


def create_weight_bar_figure(names: list[str], weights: Floats, is_standardized: bool) -> Figure:
    """Plot one bar for each of `names`."""
    bars = {
        **{"type": "bar", "x": names, "y": weights, "marker": {"color": ACCENT_COLOR}},
        "hovertemplate": "%{x}: %{y:.4g}<extra></extra>",
    }
    return style.create_figure(
        [bars],
        style.create_axis(
            type="category",
            tickangle=-90 if len(names) > 10 else 0,
            showgrid=False,
            tickfont={"size": 12 if len(names) > 15 else 14},
        ),
        style.create_axis(translate("weight"), zeroline=True, zerolinecolor=MUTED_COLOR),
        translate("Weights of the standardized features")
        if is_standardized
        else translate("Weights of the raw features"),
    )


def create_weight_path_figure(
    path: RegularizationPath, lam: float | None = None, classifier_index: int = 0
) -> Figure:
    """Plot each weight against λ, naming the first to enter. The y range fits those near `lam`."""
    weights = get_path_weights(path, classifier_index)
    names = format_monomials(path.structure.features)
    x = get_lambda_coordinates([each for each in path.lams if each > 0])
    named_indices = get_entry_order(path, classifier_index)[:NAMED_PATH_COUNT]
    faint_color = style.apply_opacity(MUTED_COLOR, 0.6)
    kept_indices = np.flatnonzero(path.structure.features.term_mask)[1:]
    styles = {j: ("", faint_color, 1.2) for j in kept_indices if j not in named_indices}
    styles |= {j: (names[j], CLASS_COLORS[rank], 3) for rank, j in enumerate(named_indices)}
    traces = [
        style.create_line(x, weights[:, j], *line_style)
        | {"hovertemplate": f"{names[j]}: %{{y:.4g}}<extra></extra>"}
        for j, line_style in styles.items()
    ]
    y_axis, shapes = style.create_axis(translate("weight at the optimum")), []
    if lam is not None:
        coordinate = get_lambda_coordinate(lam)
        limit = np.abs(weights[x >= min(coordinate, 0) - 0.7, 1:]).max() or 1
        y_axis["range"] = [-1.1 * limit, 1.1 * limit]
        shapes.append(style.create_vertical_rule(coordinate))
    return style.create_figure(traces, create_lambda_axis(), y_axis, shapes=shapes)

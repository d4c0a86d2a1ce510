"""The charts of the Overfitting tab."""

import numpy as np

from playground.analysis.diagnosis import Diagnosis
from playground.analysis.grid_search import GridSearchResult
from playground.analysis.lambda_selection import LambdaSelection
from playground.analysis.learning_curve import LearningCurve
from playground.analysis.resampling import PredictionVariance
from playground.i18n import translate
from playground.plotting import style
from playground.plotting.curves import (
    MAX_PLOTTED_LOSS,
    create_lambda_axis,
    create_loss_axis,
    create_loss_line,
    get_lambda_coordinate,
    get_lambda_coordinates,
)
from playground.plotting.formatting import format_number
from playground.plotting.style import (
    ACCENT_COLOR,
    ERROR_COLOR,
    FOREGROUND_COLOR,
    MUTED_COLOR,
    SUCCESS_COLOR,
    Figure,
    Trace,
)
from playground.plotting.verdict import CURVE_NAMES, LOSS_NAMES

MAX_LINEAR_LOSS = 3.0  # a chart that must show a larger loss has a logarithmic axis
MIN_LOGARITHMIC_LOSS = 0.001
# Most of the scale goes to the low losses, which are the ones to choose among.
LOSS_COLOR_SCALE = [
    [0, "#fde725"],
    [0.08, "#7ad151"],
    [0.22, "#22a884"],
    [0.5, "#2a788e"],
    [1, "#3b2a6b"],
]


def _create_legend_marker(x: float, y: float, name: str, color: str, **marker: object) -> Trace:
    trace = style.create_marker(x, y, "", color, "top center", **marker)
    return trace | {"name": name, "showlegend": True, "mode": "markers"}


def create_cross_validation_figure(
    selection: LambdaSelection, baseline_loss: float, lam: float, show_choices: bool
) -> Figure:
    """Plot the curve ± 1 standard error and, if `show_choices`, the two choices of λ."""
    curve = selection.curve
    x = get_lambda_coordinates(curve.lams)
    bounds = np.clip([curve.loss - curve.error, curve.loss + curve.error], 0, MAX_PLOTTED_LOSS)
    name = translate("mean ± 1 standard error")
    traces = [
        *style.create_band(x, *bounds),
        create_loss_line(curve.lams, curve.loss, name, ACCENT_COLOR),
    ]
    if show_choices:
        least, simplest = selection.least_index, selection.one_standard_error_index
        traces += [
            style.create_line(
                x[[0, -1]], [selection.loss_threshold] * 2, "", MUTED_COLOR, 1.5, "dash"
            ),
            _create_legend_marker(
                x[least], curve.loss[least], translate("least loss"), ACCENT_COLOR, size=15
            ),
            _create_legend_marker(
                x[simplest],
                curve.loss[simplest],
                translate("one-standard-error rule"),
                SUCCESS_COLOR,
                symbol="diamond",
                size=15,
            ),
        ]
    return style.create_figure(
        traces,
        create_lambda_axis(),
        create_loss_axis(curve.loss, baseline_loss, translate("cross-validation loss")),
        shapes=[style.create_vertical_rule(get_lambda_coordinate(lam))],
    )


def create_grid_search_figure(
    result: GridSearchResult, degree: int, lam: float, show_least: bool
) -> Figure:
    """Plot the loss as a heat map, marking the model at `degree` and `lam`."""
    least_loss, labels = result.loss.min(), [format_number(each) for each in result.lams]
    degrees, degree_indices = result.degrees, list(range(len(result.degrees)))
    first, last = get_lambda_coordinates(result.lams)[[0, -1]]
    cell_width = (last - first) / (len(labels) - 1)
    cells = {
        **{"type": "heatmap", "x0": first, "dx": cell_width, "ygap": 1},
        **{"z": np.minimum(result.loss, MAX_PLOTTED_LOSS), "text": [labels] * len(degrees)},
        **{"zmin": least_loss, "zmax": max(result.baseline_loss, 1.2 * least_loss)},
        "colorscale": LOSS_COLOR_SCALE,
        "colorbar": {
            "title": {"text": translate(LOSS_NAMES[result.source]), "side": "right"},
            **{"thickness": 12, "outlinewidth": 0},
        },
        "hovertemplate": translate("λ = {lam}: loss {loss}", lam="%{text}", loss="%{z:.3f}")
        + "<extra></extra>",
    }
    outline = {"color": "#000000", "width": 1.5}
    x = max(get_lambda_coordinate(lam), first)
    name = translate("current model")
    traces = [
        cells,
        _create_legend_marker(
            x,
            float(np.interp(degree, degrees, degree_indices)),
            name,
            "#ffffff",
            size=12,
            line=outline,
        ),
    ]
    if show_least:
        degree_index, lam_index = result.least_indices
        x, name = get_lambda_coordinate(result.lams[lam_index]), translate("least loss")
        traces.append(
            _create_legend_marker(
                x, degree_index, name, "#ffffff", symbol="star", size=19, line=outline
            )
        )
    x_range = [first - cell_width / 2, last + cell_width / 2]
    y_range = [-0.5, len(degrees) - 0.5]
    figure = style.create_figure(
        traces,
        create_lambda_axis() | {"range": x_range, "showgrid": False},
        style.create_axis(
            translate("degree"),
            tickvals=degree_indices,
            ticktext=list(map(str, degrees)),
            range=y_range,
            showgrid=False,
        ),
        showlegend=True,
    )
    # The legend is placed within the container, so that on a phone it can use the full width.
    figure["layout"]["legend"].update(xref="container", yref="container", x=0, y=1, yanchor="top")
    return figure


def create_disagreement_figure(lams: tuple[float, ...], variance: PredictionVariance) -> Figure:
    return style.create_figure(
        [style.create_line(get_lambda_coordinates(lams), variance.disagreement)],
        create_lambda_axis(),
        style.create_axis(translate("share of points"), tickformat=".3~%", rangemode="tozero"),
        translate("Disagreement between two models"),
    )


def create_expected_loss_figure(diagnosis: Diagnosis, lam: float, model_loss: float) -> Figure:
    """Plot the expected loss of the optima, the Bayes loss, and `model_loss` at `lam`."""
    ends = get_lambda_coordinates(diagnosis.lams)[[0, -1]]
    name, bayes_losses = translate("optimum at each λ"), [diagnosis.bayes_loss] * 2
    traces = [
        create_loss_line(diagnosis.lams, diagnosis.loss, name, FOREGROUND_COLOR),
        style.create_line(ends, bayes_losses, translate("Bayes loss"), SUCCESS_COLOR, 3, "dash"),
        _create_legend_marker(
            get_lambda_coordinate(lam), model_loss, translate("current model"), ERROR_COLOR, size=15
        ),
    ]
    y_axis = create_loss_axis(diagnosis.loss, diagnosis.baseline_loss, translate("expected loss"))
    if model_loss > max(MAX_LINEAR_LOSS, y_axis["range"][1]):
        lowest = max(diagnosis.bayes_loss or 0, MIN_LOGARITHMIC_LOSS)
        y_axis |= {"type": "log", "range": np.log10([lowest / 2, 2 * model_loss]).tolist()}
    else:
        y_axis["range"][1] = max(y_axis["range"][1], 1.1 * model_loss)
    return style.create_figure(traces, create_lambda_axis(), y_axis)


def create_learning_curve_figure(curve: LearningCurve, current_row_count: int) -> Figure:
    """Plot each median loss in a band from the minimum to the maximum. No median is cropped."""
    top = 1.15 * max(curve.unseen_loss.max(), curve.training_loss.max(), curve.baseline_loss)
    y_axis, bottom = style.create_axis(translate("log-loss"), range=[0, top]), 0.0
    if top > MAX_LINEAR_LOSS:
        bottom = MIN_LOGARITHMIC_LOSS
        y_range = np.log10([max(curve.training_loss.min(), bottom) / 1.5, 2 * top]).tolist()
        y_axis |= {"type": "log", "range": y_range, "dtick": 1, "tickformat": "~g"}
    traces = []
    for name, losses, color in [
        (translate("training"), curve.training_losses, MUTED_COLOR),
        (translate(CURVE_NAMES[curve.source]), curve.unseen_losses, ACCENT_COLOR),
    ]:
        low, median, high = np.maximum(np.percentile(losses, [0, 50, 100], axis=1), bottom)
        line = style.create_line(curve.row_counts, median, name, color)
        traces += style.create_band(curve.row_counts, low, high, color)
        traces.append({**line, "mode": "lines+markers", "marker": {"size": 8}})
    x_axis = style.create_axis(
        translate("training rows"), type="log", tickvals=curve.row_counts, tickformat=","
    )
    legend_entry = {"name": translate("current rows"), "showlegend": True}
    shape = style.create_vertical_rule(current_row_count) | legend_entry
    return style.create_figure(traces, x_axis, y_axis, shapes=[shape])

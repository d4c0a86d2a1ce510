"""The sigmoid: its shape and slope, the logistic distribution, odds, and one neuron."""

from typing import Any

import numpy as np
from scipy.special import expit

from playground.i18n import translate
from playground.lessons.drawing import (
    CURVE_STYLE,
    GUIDE_STYLE,
    add_legend_entries,
    create_axes_figure,
    create_line_snapshot,
    create_markers,
    create_side_chart,
    trace_function,
)
from playground.lessons.steps import Step, StepContext, StepSlider, TemplateVariables, create_stops
from playground.lessons.tumors import SIZES, TUMOR_VIEWPORT, create_tumor_figure, fit_rules
from playground.plotting import style
from playground.plotting.formatting import format_number
from playground.plotting.frames import LineStyle
from playground.plotting.style import (
    ACCENT_COLOR,
    BACKGROUND_COLOR,
    CLASS_COLORS,
    FOREGROUND_COLOR,
    MUTED_COLOR,
    SUCCESS_COLOR,
    Figure,
)
from playground.plotting.viewport import Viewport
from playground.utils.typing import Floats
from playground.viewer.snapshots import Snapshot

VIEWPORT = Viewport(-6.5, 6.5, -0.05, 1.05)
SCORES = create_stops(-6, 6, 0.25)
SLOPE_STYLE = LineStyle(SUCCESS_COLOR, 4)


def _compute_slope(z: Floats | float) -> Floats:
    return expit(z) * (1 - expit(z))


def build_shape(context: StepContext) -> TemplateVariables:
    asymptote = trace_function(np.ones_like, *VIEWPORT[:2], GUIDE_STYLE)

    def create_snapshot(z: float) -> Snapshot:
        curve = trace_function(expit, VIEWPORT.left, max(z, 0))
        lines = [asymptote, curve, create_markers(VIEWPORT, (z, expit(z)))]
        return create_line_snapshot(VIEWPORT, lines, {"g(z)": f"{expit(z):.3f}"})

    figure = create_axes_figure(VIEWPORT, translate("score z"), "g(z)")
    context.set_animation(figure, StepSlider("z", SCORES, 0, 2), create_snapshot)
    return {"at_two": expit(2), "at_minus_two": expit(-2), "at_six": expit(6)}


def build_slope(context: StepContext) -> TemplateVariables:
    def create_snapshot(z: float) -> Snapshot:
        value, slope = expit(z), _compute_slope(z)
        lines = [
            trace_function(expit, *VIEWPORT[:2]),
            trace_function(_compute_slope, VIEWPORT.left, z, SLOPE_STYLE),
            trace_function(lambda x: value + slope * (x - z), z - 1.5, z + 1.5, LineStyle(width=2)),
            create_markers(VIEWPORT, (z, value)),
        ]
        readouts = {"g(z)": f"{value:.3f}", "g′(z)": f"{slope:.4f}"}
        return create_line_snapshot(VIEWPORT, lines, readouts)

    figure = create_axes_figure(VIEWPORT, translate("score z"), "")
    figure = add_legend_entries(figure, {"g(z)": CURVE_STYLE, "g′(z)": SLOPE_STYLE})
    context.set_animation(figure, StepSlider("z", SCORES, -3, 0), create_snapshot)
    return {"max_slope": _compute_slope(0), "slope_at_six": _compute_slope(6)}


def build_distribution(context: StepContext) -> TemplateVariables:
    location = context.add_range("location", translate("location μ"), (-4, 4, 0.25), 0)
    scale = context.add_range("scale", translate("scale s"), (0.25, 3, 0.25), 1, reveal=2)
    viewport = Viewport(-8, 8, -0.03, 1.05)
    x = np.linspace(viewport.left, viewport.right, 321)
    z = (x - location) / scale
    traces = [
        style.create_line(x, _compute_slope(z) / scale, translate("density f"), SUCCESS_COLOR, 4)
        | {"fill": "tozeroy", "fillcolor": style.apply_opacity(SUCCESS_COLOR, 0.15)},
        style.create_line(x, expit(z), translate("distribution function F"), ACCENT_COLOR, 4),
        style.create_line([location] * 2, viewport[2:4], "x = μ", MUTED_COLOR, 2, "dash"),
    ]
    context.set_figure(create_axes_figure(viewport, "x", "", *traces))
    return {"peak": _compute_slope(0), "halved_peak": _compute_slope(0) / 2}


def build_odds(context: StepContext) -> TemplateVariables:
    _, rule = fit_rules()
    curve = trace_function(lambda x: expit(rule.evaluate(x)), *TUMOR_VIEWPORT[:2])
    log_odds_label = translate("log-odds")

    def create_snapshot(size: float) -> Snapshot:
        z = float(rule.evaluate(size))
        readouts = {
            "p": f"{expit(z):.3f}",
            translate("odds"): format_number(np.exp(z)),
            log_odds_label: f"{z:z.2f}",
        }
        marker = create_markers(TUMOR_VIEWPORT, (size, expit(z)))
        return create_line_snapshot(TUMOR_VIEWPORT, [curve, marker], readouts)

    chart = create_side_chart(
        SIZES,
        {log_odds_label: rule.evaluate(SIZES)},
        style.create_axis(translate("tumor size (cm)"), range=TUMOR_VIEWPORT[:2]),
        style.create_axis(log_odds_label),
        context.is_answered,
    )
    slider = StepSlider(translate("size"), create_stops(1, 10, 0.25), 6)
    context.set_animation(create_tumor_figure(), slider, create_snapshot, chart)
    return {"slope": rule.slope, "odds_ratio": np.exp(rule.slope)}


def build_neuron(context: StepContext) -> TemplateVariables:
    theta = np.array([-3.0, 2.0, 2.0])
    x1 = context.add_range("x1", translate("input x₁"), (0, 1, 0.1), 0, reveal=1)
    x2 = context.add_range("x2", translate("input x₂"), (0, 1, 0.1), 0, reveal=1)
    context.set_figure(_create_neuron_figure(theta, np.array([1, x1, x2])))
    return dict(zip(("neither", "one", "both"), expit(np.cumsum(theta)), strict=True))


def _create_neuron_figure(theta: Floats, inputs: Floats) -> Figure:
    """Draw each edge with a width proportional to its weight. `inputs[0]` is the constant 1."""

    def create_label(x: float, y: float, text: str) -> dict[str, Any]:
        return {"x": x, "y": y, "text": text, "showarrow": False, "bgcolor": BACKGROUND_COLOR}

    def create_node(x: float, y: float, name: str, value: str) -> dict[str, Any]:
        border = {"bordercolor": FOREGROUND_COLOR, "borderwidth": 2, "borderpad": 4}
        return create_label(x, y, f"{name}<br><b>{value}</b>") | border

    z = float(theta @ inputs)
    edges = [style.create_line([2.2, 5], [0, 0], "", MUTED_COLOR)]
    annotations = [
        create_node(2.2, 0, translate("sum z"), format_number(round(z, 9))),
        create_node(3.6, 0, translate("sigmoid"), "g"),
        create_node(5, 0, translate("output"), f"{expit(z):.2f}"),
    ]
    names = (translate("constant"), "x₁", "x₂")
    for y, name, index, weight, value in zip((1, 0, -1), names, "₀₁₂", theta, inputs, strict=True):
        color = CLASS_COLORS[int(weight > 0)]
        edges.append(style.create_line([0, 2.2], [y, 0], "", color, 3 * abs(weight)))
        annotations.append(create_node(0, y, name, format_number(value)))
        annotations.append(create_label(1, y * 6 / 11, f"θ{index} = {format_number(weight)}"))
    return style.create_figure(
        [edge | {"hoverinfo": "skip", "hovertemplate": ""} for edge in edges],
        style.create_axis(range=[-0.7, 5.6], visible=False),
        style.create_axis(range=[-1.25, 1.25], visible=False),
        annotations=[annotation | {"font": {"size": 18}} for annotation in annotations],
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )


STEPS = {
    "shape": Step(build_shape),
    "slope": Step(build_slope),
    "distribution": Step(build_distribution),
    "odds": Step(build_odds),
    "neuron": Step(build_neuron),
}

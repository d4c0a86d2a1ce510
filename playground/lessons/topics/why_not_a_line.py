"""Classes, and why a straight line is the wrong model for them."""

from scipy.special import expit

from playground.i18n import translate
from playground.lessons.drawing import (
    CURVE_STYLE,
    GUIDE_STYLE,
    TRIANGLE,
    add_legend_entries,
    create_line_snapshot,
    create_markers,
    create_polyline,
    create_vertical_line,
    replace_y_axis,
    trace_function,
)
from playground.lessons.steps import Step, StepContext, StepSlider, TemplateVariables, create_stops
from playground.lessons.tumors import (
    IS_MALIGNANT,
    SIZES,
    TUMOR_VIEWPORT,
    LinearRule,
    create_tumor_figure,
    fit_rules,
)
from playground.plotting.frames import LineStyle
from playground.plotting.style import CLASS_COLORS, ERROR_COLOR, SUCCESS_COLOR, apply_opacity
from playground.plotting.viewport import Viewport
from playground.viewer.snapshots import Snapshot

LINEAR_STYLE = LineStyle(SUCCESS_COLOR, 4)
PROBE_SIZE, OUTLIER_SIZE, MISLABELED_SIZE = 15, 30, 20  # cm


def build_classes(context: StepContext) -> TemplateVariables:
    def create_snapshot(cutoff: float) -> Snapshot:
        sizes = LinearRule(-cutoff, 1, 0).misclassified_sizes
        points = [(size, IS_MALIGNANT[size == SIZES][0]) for size in sizes]
        lines = [
            create_vertical_line(TUMOR_VIEWPORT, cutoff, LineStyle()),
            create_markers(TUMOR_VIEWPORT, points, apply_opacity(ERROR_COLOR, 0.4), 42),
        ]
        readouts = {translate("misclassified"): f"{len(sizes)} / {len(SIZES)}"}
        return create_line_snapshot(TUMOR_VIEWPORT, lines, readouts)

    labels = [translate("benign"), translate("malignant")]
    figure = replace_y_axis(create_tumor_figure(), "", tickvals=[0, 1], ticktext=labels)
    slider = StepSlider(translate("cutoff"), create_stops(0.5, 10.5, 1), 3.5)
    context.set_animation(figure, slider, create_snapshot)
    return {"count": len(SIZES)}


def build_linear_output(context: StepContext) -> TemplateVariables:
    viewport, (linear, _) = Viewport(0, 16, -0.5, 2.1), fit_rules()
    bounds = [create_polyline(viewport[:2], [y, y], GUIDE_STYLE) for y in (0, 1)]
    left = 0.5 if context.is_answered else 3  # the line is below 0 left of 2.2 cm

    def create_snapshot(size: float) -> Snapshot:
        output = linear.evaluate(size)
        line = trace_function(linear.evaluate, min(size, left), max(size, 8), LINEAR_STYLE)
        lines = [*bounds, line, create_markers(viewport, (size, output))]
        return create_line_snapshot(viewport, lines, {"h(x)": f"{output:.2f}"})

    figure = replace_y_axis(create_tumor_figure(viewport), "y, h(x)")
    slider = StepSlider(translate("size"), create_stops(0.5, PROBE_SIZE, 0.5), 7, PROBE_SIZE)
    context.set_animation(figure, slider, create_snapshot)
    high, low = linear.evaluate(PROBE_SIZE), linear.evaluate(1)
    return {"cutoff": linear.cutoff, "size": PROBE_SIZE, "high": high, "low": low}


def _build_extra_tumor(
    context: StepContext, is_malignant: bool, max_size: float
) -> TemplateVariables:
    viewport = Viewport(0, OUTLIER_SIZE + 1, -0.3, 1.3)

    def create_snapshot(size: float) -> Snapshot:
        linear, logistic = fit_rules(size, is_malignant)
        points, color = [(size, is_malignant)] if size else [], CLASS_COLORS[is_malignant]
        lines = [
            trace_function(linear.evaluate, *viewport[:2], LINEAR_STYLE),
            trace_function(lambda x: expit(logistic.evaluate(x)), *viewport[:2]),
            create_vertical_line(viewport, linear.cutoff, LineStyle(LINEAR_STYLE.color, 2, True)),
            create_vertical_line(viewport, logistic.cutoff, LineStyle(CURVE_STYLE.color, 2, True)),
            create_markers(viewport, points, color, 6, TRIANGLE)
            if is_malignant
            else create_markers(viewport, points, color, 19),
        ]
        readouts = {
            translate("linear cutoff"): f"{linear.cutoff:.2f} cm",
            translate("logistic cutoff"): f"{logistic.cutoff:.2f} cm",
        }
        return create_line_snapshot(viewport, lines, readouts)

    def format_size(size: float) -> str:
        return f"{size:g} cm" if size else translate("none")

    figure = add_legend_entries(
        replace_y_axis(create_tumor_figure(viewport), "y, h(x)"),
        {
            translate("linear regression"): LINEAR_STYLE,
            translate("logistic regression"): CURVE_STYLE,
        },
    )
    sizes = [0, *create_stops(11, max_size, 1)]
    slider = StepSlider(translate("new tumor"), sizes, 0, max_size, format_size)
    context.set_animation(figure, slider, create_snapshot)
    linear, logistic = fit_rules(max_size, is_malignant)
    return {
        "size": max_size,
        "initial_cutoff": fit_rules()[1].cutoff,
        "linear_cutoff": linear.cutoff,
        "logistic_cutoff": logistic.cutoff,
        "misclassified_size": linear.misclassified_sizes[0],
    }


STEPS = {
    "classes": Step(build_classes),
    "linear-output": Step(build_linear_output),
    "outlier": Step(lambda context: _build_extra_tumor(context, True, OUTLIER_SIZE)),
    "mislabeled": Step(lambda context: _build_extra_tumor(context, False, MISLABELED_SIZE)),
}

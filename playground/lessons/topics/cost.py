"""Log-loss: for one sample, from the likelihood, against squared error, and by hand."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from playground.data.dataset import Dataset
from playground.data.examples import EXAMPLES
from playground.data.split_dataset import SplitDataset
from playground.i18n import translate
from playground.lessons import formulas
from playground.lessons.common import (
    OVERLAPPING_TUMORS,
    compute_log_loss,
    create_experiment,
    create_residual_snapshot,
    get_training_matrices,
    iterate_update,
)
from playground.lessons.drawing import (
    add_legend_entries,
    create_axes_figure,
    create_line_snapshot,
    create_markers,
    create_polyline,
    create_side_chart,
    enlarge_markers,
)
from playground.lessons.steps import Step, StepContext, StepSlider, TemplateVariables, create_stops
from playground.model.problem import ModelConfig
from playground.plotting import style
from playground.plotting.experiment_plots import create_points_figure, get_default_viewport
from playground.plotting.formatting import format_number
from playground.plotting.frames import LineStyle
from playground.plotting.scatter import create_scatter_figure
from playground.plotting.style import ACCENT_COLOR, CLASS_COLORS, SUCCESS_COLOR
from playground.plotting.viewport import Viewport
from playground.utils.typing import Floats
from playground.viewer.snapshots import Snapshot

INITIAL_WEIGHT, STEP_COUNT = -10.0, 100


def build_sample_loss(context: StepContext) -> TemplateVariables:
    viewport = Viewport(0, 1, -0.15, 5)
    line_styles = {y: LineStyle(CLASS_COLORS[y], 4) for y in (1, 0)}

    def create_snapshot(p: float) -> Snapshot:
        lines, readouts = [], {}
        x = np.linspace(min(p, 0.1), max(p, 0.9), 240)  # the rest would show the answer
        for y, line_style in line_styles.items():
            loss = formulas.compute_losses(np.array(p), np.array(y))
            lines.append(create_polyline(x, formulas.compute_losses(x, np.array(y)), line_style))
            lines.append(create_markers(viewport, (p, loss), line_style.color))
            readouts[translate("loss if y = {y}", y=y)] = f"{loss:.2f}"
        return create_line_snapshot(viewport, lines, readouts)

    x_title = translate("p, the model’s probability that y = 1")
    figure = add_legend_entries(
        create_axes_figure(viewport, x_title, translate("loss")),
        {f"y = {y}": line_style for y, line_style in line_styles.items()},
    )
    slider = StepSlider("p", create_stops(0.01, 0.99, 0.01), 0.1, 0.01)
    context.set_animation(figure, slider, create_snapshot)
    losses = formulas.compute_losses(np.array([0.1, 0.01, 0.99]), np.ones(3))
    return dict(zip(("at_10_percent", "at_1_percent", "at_99_percent"), losses, strict=True))


def build_likelihood(context: StepContext) -> TemplateVariables:
    experiment = create_experiment(OVERLAPPING_TUMORS, ModelConfig(standardize=False), lam=0.0)
    (X, y), theta = get_training_matrices(experiment), experiment.optimum.theta
    slopes, viewport = (
        theta[1] * np.array(create_stops(0, 2.5, 0.05)),
        get_default_viewport(experiment),
    )
    direction = theta / theta[1]  # scaling it keeps the cutoff fixed
    costs = compute_log_loss(np.outer(slopes, X @ direction), y)
    likelihoods = np.exp(-len(y) * costs)

    def create_snapshot(slope: float) -> Snapshot:
        index = np.searchsorted(slopes, slope)
        readouts = {
            translate("likelihood L"): format_number(likelihoods[index], 2),
            "J": f"{costs[index]:.3f}",
        }
        return create_residual_snapshot(viewport, slope * direction, X, y, readouts)

    curves = {"L / max L": likelihoods / likelihoods.max()}
    y_axis = style.create_axis("" if context.is_answered else "L / max L")
    curves |= {"J": costs} if context.is_answered else {}
    chart = create_side_chart(slopes, curves, style.create_axis("θ₁"), y_axis)
    slider = StepSlider("θ₁", slopes, theta[1] / 4, theta[1], "{:.2f}".format)
    context.set_animation(create_points_figure(experiment), slider, create_snapshot, chart)
    return {
        "row_count": len(y),
        "slope": theta[1],
        "max_likelihood": format_number(likelihoods.max(), 2),
        "min_cost": costs.min(),
    }


def build_squared_error(context: StepContext) -> TemplateVariables:
    data, viewport = EXAMPLES["cancer"].load(), Viewport(-11, 8, 0, 1.15)
    X, y = formulas.standardize_inputs(data.X[:, :1]), (data.y == "malignant").astype(float)
    start, grid = np.array([INITIAL_WEIGHT]), np.linspace(viewport.left, viewport.right, 120)

    def run_descent(cost: Callable[..., float], gradient: Callable[..., Floats]) -> list[Floats]:
        """Return (w, cost relative to the start's) along `grid`, and along the descent."""
        iterates = iterate_update(lambda w: w - gradient(w, X, y), start, STEP_COUNT)[:, 0]
        return [
            np.array([(w, cost(np.array([w]), X, y)) for w in weights]) / (1, cost(start, X, y))
            for weights in (grid, iterates)
        ]

    squared_curve, squared_path = run_descent(
        formulas.compute_squared_error, formulas.compute_squared_error_gradient
    )
    log_curve, log_path = run_descent(
        lambda w, X, y: compute_log_loss(X @ w, y), formulas.compute_gradient
    )

    def create_snapshot(step: int) -> Snapshot:
        markers = [
            create_markers(viewport, squared_path[step], SUCCESS_COLOR, 22),
            create_markers(viewport, log_path[step], ACCENT_COLOR, 22),
        ]
        readouts = {
            translate("w by squared error"): f"{squared_path[step, 0]:.2f}",
            translate("w by log-loss"): f"{log_path[step, 0]:.2f}",
        }
        return create_line_snapshot(viewport, markers, readouts)

    figure = create_axes_figure(
        viewport,
        translate("weight w"),
        translate("cost ÷ initial cost"),
        style.create_line(grid, squared_curve[:, 1], translate("squared error"), SUCCESS_COLOR),
        style.create_line(grid, log_curve[:, 1], translate("log-loss"), ACCENT_COLOR),
    )
    slider = StepSlider(translate("step"), range(STEP_COUNT + 1), 0, STEP_COUNT)
    context.set_animation(figure, slider, create_snapshot)
    return {
        "row_count": len(y),
        "step_count": STEP_COUNT,
        "initial_weight": INITIAL_WEIGHT,
        "squared_error_weight": squared_path[-1, 0],
        "log_loss_weight": log_path[-1, 0],
    }


def build_exercise(context: StepContext) -> TemplateVariables:
    x, y, theta = np.array([2.0, 3, 1]), np.array([1, 1, 0]), np.array([-3.0, 1])
    X, viewport = np.column_stack([np.ones(3), x]), Viewport(0, 4, -0.08, 1.08)

    def create_snapshot(intercept: float) -> Snapshot:
        shifted_theta = np.array([intercept, theta[1]])
        cost = f"{formulas.compute_cost(shifted_theta, X, y):.3f}" if context.is_answered else "?"
        return create_residual_snapshot(viewport, shifted_theta, X, y, {"J": cost})

    dataset = SplitDataset.from_dataset(Dataset(x[:, None], y.astype(str), ("x",)))
    figure = enlarge_markers(create_scatter_figure(dataset, viewport, "1"))
    context.set_animation(
        figure, StepSlider("θ₀", create_stops(-5, 1, 0.25), theta[0]), create_snapshot
    )
    p = expit(X @ theta)
    rows = np.column_stack([x, y, X @ theta, p, formulas.compute_losses(p, y)]).round(3)
    table = "\n".join(f"| {' | '.join(format_number(cell, 4) for cell in row)} |" for row in rows)
    return {"solution": formulas.compute_cost(theta, X, y), "table": table}


STEPS = {
    "sample-loss": Step(build_sample_loss, formulas.compute_losses),
    "likelihood": Step(build_likelihood, formulas.compute_cost),
    "squared-error": Step(build_squared_error, formulas.compute_squared_error),
    # The tolerance accepts two decimals, and probabilities that were rounded to two decimals.
    "exercise": Step(build_exercise, formulas.compute_cost, tolerance=0.0015),
}

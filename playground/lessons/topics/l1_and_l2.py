"""The two penalties: their level sets, their paths and solvers, and other names for λ."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from playground.analysis.sweep import LAMBDAS, solve_path
from playground.experiment.config import DataConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.lessons.common import (
    OVERLAPPING_TUMORS,
    build_race,
    compute_log_loss,
    create_experiment,
    create_lambda_links,
    create_lambda_slider,
    get_training_matrices,
)
from playground.lessons.drawing import (
    CURVE_STYLE,
    add_legend_entries,
    create_axes_figure,
    create_contour_trace,
    create_line_snapshot,
    create_markers,
    create_vertical_line,
    trace_function,
)
from playground.lessons.steps import Step, StepContext, StepSlider, TemplateVariables
from playground.model.problem import ModelConfig
from playground.plotting import style
from playground.plotting.contours import trace_zero_contour
from playground.plotting.curves import get_lambda_coordinate
from playground.plotting.experiment_plots import (
    create_points_figure,
    create_renderer,
    get_default_viewport,
)
from playground.plotting.formatting import format_number
from playground.plotting.frames import MEDIUM_RESOLUTION, Line, LineStyle
from playground.plotting.style import MUTED_COLOR, SUCCESS_COLOR
from playground.plotting.viewport import Viewport
from playground.plotting.weights import create_weight_path_figure
from playground.utils.typing import Floats
from playground.viewer.snapshots import Readout, Snapshot

WEIGHT_VIEWPORT = Viewport(-2.8, 5.2, -2.6, 2.6, True)
CONTOUR_STYLE = LineStyle(SUCCESS_COLOR, 3)
PENALTY_LABELS = {"l2": "L2", "l1": "L1"}


def compute_profile_losses(experiment: Experiment) -> tuple[Floats, Floats, Floats]:
    """Return a grid of θ₁, one of θ₂, and the log-loss at each (θ₂, θ₁) with the best intercept."""
    X, y = get_training_matrices(experiment)
    first, second = np.linspace(*WEIGHT_VIEWPORT[:2], 45), np.linspace(*WEIGHT_VIEWPORT[2:4], 37)
    scores = np.stack(np.meshgrid(first, second), axis=-1) @ X[:, 1:].T
    for _ in range(5):  # Newton's method on the intercepts
        p = expit(scores)
        scores -= ((p - y).sum(axis=-1) / (p * (1 - p)).sum(axis=-1))[..., None]
    return first, second, compute_log_loss(scores, y)


def _build_level_sets(context: StepContext, norm_order: int) -> TemplateVariables:
    viewport, large_lam = WEIGHT_VIEWPORT, 68
    lams = [10, 12, 15, 18, 22, 27, 33, 39, 47, 56, large_lam, 82, 100, 120, 150]
    experiment = create_experiment(DataConfig("cancer"), ModelConfig(penalty=f"l{norm_order}"))
    X, y = get_training_matrices(experiment)
    first, second, losses = experiment.cache.get_or_compute(compute_profile_losses, experiment)
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.array([np.cos(angles), np.sin(angles)])
    unit_level_set = (circle / np.linalg.norm(circle, norm_order, axis=0)).T

    def create_snapshot(lam: float) -> Snapshot:
        theta = experiment.compute_optimum(lam).weights
        contour = trace_zero_contour(first, second, losses - compute_log_loss(X @ theta, y))
        lines = [
            Line(contour, CONTOUR_STYLE),
            Line(unit_level_set * np.linalg.norm(theta[1:], norm_order), CURVE_STYLE),
            create_markers(viewport, theta[1:]),
        ]
        readouts = {"θ₁": format_number(theta[1], 2), "θ₂": format_number(theta[2], 2)}
        return create_line_snapshot(viewport, lines, readouts)

    _, x, height = experiment.compute_optimum(0).weights
    figure = create_axes_figure(
        viewport,
        translate("θ₁, the weight on radius"),
        translate("θ₂, the weight on texture"),
        create_contour_trace(first, second, losses),
        style.create_line(
            [*viewport[:2], None, 0, 0], [0, 0, None, *viewport[2:4]], "", MUTED_COLOR, 1.5
        ),
        style.create_marker(x, height, "λ = 0", SUCCESS_COLOR, symbol="star", size=20),
    )
    figure = add_legend_entries(
        figure,
        {translate("equal penalty"): CURVE_STYLE, translate("equal log-loss"): CONTOUR_STYLE},
    )
    context.set_animation(figure, create_lambda_slider(lams, 18, large_lam), create_snapshot)
    context.links = create_lambda_links(experiment, lams, view="weights")
    _, theta1, theta2 = experiment.compute_optimum(large_lam).weights
    return {
        "lam": large_lam,
        "theta1": format_number(theta1, 2),
        "theta2": format_number(theta2, 2),
    }


def build_weight_paths(context: StepContext) -> TemplateVariables:
    experiments = {
        name: create_experiment(DataConfig(), ModelConfig(6, name)) for name in PENALTY_LABELS
    }
    penalty = context.add_choice("penalty", translate("Penalty"), PENALTY_LABELS, "l2", reveal="l1")
    experiment = experiments[penalty]
    lams = [lam for lam in LAMBDAS if 0.01 <= lam <= 1000]
    weights = {lam: experiment.path.weights[LAMBDAS.index(lam), 1:] for lam in lams}
    feature_count, limit = len(weights[1]), 1.05 * np.abs(weights[0.1]).max()
    viewport = Viewport(
        get_lambda_coordinate(lams[0]), get_lambda_coordinate(lams[-1]), -limit, limit
    )

    def create_snapshot(lam: float) -> Snapshot:
        cursor = create_vertical_line(viewport, get_lambda_coordinate(lam), LineStyle(width=2))
        readouts = {
            translate("nonzero weights"): f"{np.count_nonzero(weights[lam])} / {feature_count}",
            translate("norm of the weights"): format_number(
                np.linalg.norm(weights[lam], int(penalty[1])).item()
            ),
        }
        return create_line_snapshot(viewport, [cursor], readouts)

    figure = create_weight_path_figure(experiment.path)
    figure["layout"]["xaxis"]["range"] = viewport[:2]
    figure["layout"]["yaxis"]["range"] = viewport[2:4]
    context.set_animation(figure, create_lambda_slider(lams, 1), create_snapshot)
    context.links = create_lambda_links(experiment, lams, view="weights")
    nonzero_count = np.count_nonzero(experiments["l1"].optimum.weights[1:])
    return {"feature_count": feature_count, "nonzero_count": nonzero_count}


def build_solver_race(context: StepContext) -> TemplateVariables:
    return build_race(
        context, create_experiment(DataConfig(), ModelConfig(6, "l1")), ["cd", "lars"]
    )


def build_parameter_names(context: StepContext) -> TemplateVariables:
    experiment, large_c = create_experiment(DataConfig(), ModelConfig(degree=6)), 1000
    row_count, renderer = len(experiment.dataset.training.y), create_renderer(experiment)
    c_values = [float(f"{digit}e{power}") for power in range(-3, 4) for digit in (1, 2, 5)]
    lams = [float(f"{1 / c:.3g}") for c in c_values]
    fits = solve_path(experiment.problem, lams)

    def create_snapshot(c: float) -> Snapshot:
        readouts = [
            Readout("λ", format_number(1 / c)),
            Readout("λ / m", format_number(1 / c / row_count)),
        ]
        return Snapshot(renderer.render_frame(fits[c_values.index(c)], MEDIUM_RESOLUTION), readouts)

    slider = StepSlider("C", c_values, 1, large_c)
    context.set_animation(create_points_figure(experiment), slider, create_snapshot)
    context.links = create_lambda_links(experiment, lams)
    return {"row_count": row_count, "c": large_c, "lam": 1 / large_c}


def build_intercept(context: StepContext) -> TemplateVariables:
    experiment = create_experiment(replace(OVERLAPPING_TUMORS, seed=2), ModelConfig())
    viewport, lams = get_default_viewport(experiment), [lam for lam in LAMBDAS if lam >= 0.1]

    def create_snapshot(lam: float) -> Snapshot:
        fit = experiment.compute_optimum(lam)
        curve = trace_function(lambda x: fit.predict_proba(x[:, None])[:, 1], *viewport[:2])
        readouts = {"θ₀": format_number(fit.weights[0], 2), "θ₁": format_number(fit.weights[1], 2)}
        return create_line_snapshot(viewport, [curve], readouts)

    slider = create_lambda_slider(lams, 1, lams[-1])
    context.set_animation(create_points_figure(experiment), slider, create_snapshot)
    context.links = create_lambda_links(experiment, lams)
    _, y = get_training_matrices(experiment)
    return {
        "malignant_count": int(y.sum()),
        "row_count": len(y),
        "malignant_share": y.mean(),
        "lam": lams[-1],
        "height": expit(experiment.compute_optimum(lams[-1]).weights[0]),
    }


STEPS = {
    "disk": Step(lambda context: _build_level_sets(context, norm_order=2)),
    "diamond": Step(lambda context: _build_level_sets(context, norm_order=1)),
    "weight-paths": Step(build_weight_paths),
    "solvers": Step(build_solver_race),
    "parameter-names": Step(build_parameter_names),
    "intercept": Step(build_intercept),
}

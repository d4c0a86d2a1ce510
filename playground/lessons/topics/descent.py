"""Gradient descent: the learning rate, feature scaling, faster optimizers and mini-batches."""

import numpy as np
from scipy.special import expit

from playground.data.split import create_random_state
from playground.experiment.config import DataConfig, OptimizerConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.lessons import formulas
from playground.lessons.common import (
    OVERLAPPING_TUMORS,
    build_race,
    compute_log_loss,
    create_experiment,
    create_residual_snapshot,
    get_training_matrices,
    iterate_update,
)
from playground.lessons.drawing import (
    GUIDE_STYLE,
    add_legend_entries,
    create_axes_figure,
    create_contour_trace,
    create_line_snapshot,
    create_markers,
    trace_function,
)
from playground.lessons.steps import (
    PlaygroundLink,
    Step,
    StepContext,
    StepSlider,
    TemplateVariables,
    create_stops,
)
from playground.lessons.tumors import IS_MALIGNANT, SIZES, TUMOR_VIEWPORT, create_tumor_figure
from playground.model.problem import ModelConfig
from playground.plotting import style
from playground.plotting.curves import select_replay_iterations
from playground.plotting.experiment_plots import create_points_figure, get_default_viewport
from playground.plotting.frames import Line, LineStyle
from playground.plotting.style import ACCENT_COLOR, SUCCESS_COLOR, Figure
from playground.plotting.viewport import Viewport
from playground.utils.typing import Floats
from playground.viewer.snapshots import Snapshot

WEIGHT_VIEWPORT = Viewport(-4, 4, -0.6, 7)
STEP_COUNT = 20


def _create_tumor_experiment(standardize: bool = True) -> Experiment:
    return create_experiment(OVERLAPPING_TUMORS, ModelConfig(standardize=standardize), lam=0.0)


def _create_contour_figure(experiment: Experiment, viewport: Viewport = WEIGHT_VIEWPORT) -> Figure:
    X, y = get_training_matrices(experiment)
    intercepts, weights = np.linspace(*viewport[:2], 61), np.linspace(*viewport[2:4], 51)
    costs = compute_log_loss(np.stack(np.meshgrid(intercepts, weights), axis=-1) @ X.T, y)
    intercept, weight = experiment.optimum.weights
    return create_axes_figure(
        viewport,
        translate("intercept θ₀"),
        translate("weight θ₁"),
        create_contour_trace(intercepts, weights, costs),
        style.create_marker(intercept, weight, "", SUCCESS_COLOR, symbol="star", size=22),
    )


def _create_path_snapshot(path: Floats, readouts: dict[str, str]) -> Snapshot:
    lines = [
        Line(path, LineStyle(ACCENT_COLOR, 2.5)),
        create_markers(WEIGHT_VIEWPORT, path, ACCENT_COLOR, 9 if len(path) < 40 else 5),
        create_markers(WEIGHT_VIEWPORT, path[-1]),
    ]
    return create_line_snapshot(WEIGHT_VIEWPORT, lines, readouts)


def _run_descent(X: Floats, y: Floats, alpha: float, start: Floats) -> tuple[Floats, Floats]:
    """Return the iterates and their costs."""
    path = iterate_update(lambda theta: formulas.take_step(theta, X, y, alpha), start, STEP_COUNT)
    return path, compute_log_loss(path @ X.T, y)


def build_gradient(context: StepContext) -> TemplateVariables:
    experiment = _create_tumor_experiment(standardize=False)
    (X, y), (best_intercept, slope) = get_training_matrices(experiment), experiment.optimum.theta
    viewport, start = get_default_viewport(experiment), best_intercept + 3

    def create_snapshot(intercept: float) -> Snapshot:
        theta = np.array([intercept, slope])
        value = f"{formulas.compute_gradient(theta, X, y)[0]:z.2f}" if context.is_answered else "?"
        readouts = {translate("∂J/∂θ₀, the mean of p − y"): value}
        return create_residual_snapshot(viewport, theta, X, y, readouts)

    intercepts = best_intercept + np.array(create_stops(-3, 3, 0.1))
    slider = StepSlider("θ₀", intercepts, start, start, lambda x: f"{x:z.1f}".replace("-", "−"))
    context.set_animation(create_points_figure(experiment), slider, create_snapshot)
    derivative = formulas.compute_gradient(np.array([start, slope]), X, y)[0]
    return {"start": start, "derivative": derivative, "best_intercept": best_intercept}


def build_update_rule(context: StepContext) -> TemplateVariables:
    experiment, alpha = _create_tumor_experiment(), 2
    path, costs = _run_descent(*get_training_matrices(experiment), alpha, np.array([3.0, 0]))

    def create_snapshot(step: int) -> Snapshot:
        readouts = {"θ": "({:z.2f}, {:z.2f})".format(*path[step]), "J": f"{costs[step]:.4f}"}
        return _create_path_snapshot(path[: step + 1], readouts)

    slider = StepSlider(translate("step"), range(STEP_COUNT + 1), 1, STEP_COUNT)
    context.set_animation(_create_contour_figure(experiment), slider, create_snapshot)
    first, *_, last = np.linalg.norm(np.diff(path, axis=0), axis=1)
    return {"alpha": alpha, "first_length": first, "last_length": last, "step_count": STEP_COUNT}


def build_learning_rate(context: StepContext) -> TemplateVariables:
    experiment, small, good, large = _create_tumor_experiment(), 0.2, 4, 20
    X, y = get_training_matrices(experiment)
    rates = [0.05, 0.1, small, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, *create_stops(good, large, 1)]
    runs = {alpha: _run_descent(X, y, alpha, np.zeros(2)) for alpha in rates}

    def create_snapshot(alpha: float) -> Snapshot:
        path, costs = runs[alpha]
        label = translate("J after {count} steps", count=STEP_COUNT)
        return _create_path_snapshot(path, {label: f"{costs[-1]:.4f}"})

    slider = StepSlider("α", rates, small, large)
    context.set_animation(_create_contour_figure(experiment), slider, create_snapshot)
    named_rates = {"small": small, "good": good, "large": large}
    costs = {f"{name}_cost": runs[alpha][1][-1] for name, alpha in named_rates.items()}
    return named_rates | costs | {"step_count": STEP_COUNT}


def build_scaling(context: StepContext) -> TemplateVariables:
    options = {"raw": translate("centimeters"), "standardized": translate("standardized")}
    optimizer = OptimizerConfig("gd", max_iter=10_000)
    experiments = {
        name: _create_tumor_experiment(name == "standardized").with_config(optimizer=optimizer)
        for name in options
    }
    chosen = context.add_choice("units", translate("Size"), options, "raw", reveal="standardized")
    experiment = experiments[chosen]
    figure = _create_contour_figure(experiment, Viewport(-7, 3, -1, 3.2, True))
    path = experiment.fit.steps
    trace = style.create_line(path[:, 0], path[:, 1]) | {"mode": "lines+markers"}
    start_marker = style.create_marker(0, 0, translate("start"))
    context.set_figure({**figure, "data": [trace, *figure["data"], start_marker]})
    context.links = [PlaygroundLink(experiment.config)]
    return {f"{name}_step_count": each.fit.iterations for name, each in experiments.items()}


def build_optimizer_race(context: StepContext) -> TemplateVariables:
    experiment = create_experiment(DataConfig(), ModelConfig(degree=4))
    return build_race(context, experiment, ["gd", "cg", "bfgs", "lbfgs", "newton", "cd"])


def build_curvature(context: StepContext) -> TemplateVariables:
    experiment, viewport = _create_tumor_experiment(), Viewport(0, 4, -0.4, 0.12)
    (X, y), (intercept, _) = get_training_matrices(experiment), experiment.optimum.weights
    secant_style, a = LineStyle(SUCCESS_COLOR, 3), 1.0
    exact = formulas.compute_hessian(np.array([intercept, a]), X)[1, 1]

    @np.vectorize
    def compute_derivative(weight: float) -> float:
        return formulas.compute_gradient(np.array([intercept, weight]), X, y)[1]

    def estimate_curvature(gap: float) -> float:
        return (compute_derivative(a + gap) - compute_derivative(a)) / gap

    def create_snapshot(gap: float) -> Snapshot:
        height, estimate = compute_derivative(a), estimate_curvature(gap)
        lines = [
            trace_function(lambda w: height + exact * (w - a), *viewport[:2], GUIDE_STYLE),
            trace_function(lambda w: height + estimate * (w - a), *viewport[:2], secant_style),
            create_markers(viewport, [(a, height), (a + gap, height + estimate * gap)]),
        ]
        readouts = {
            translate("estimate"): f"{estimate:.3f}",
            translate("true curvature"): f"{exact:.3f}",
        }
        return create_line_snapshot(viewport, lines, readouts)

    weights = np.linspace(*viewport[:2], 61)
    curve = style.create_line(weights, compute_derivative(weights))
    figure = add_legend_entries(
        create_axes_figure(viewport, translate("weight θ₁"), "∂J/∂θ₁", curve),
        {translate("secant"): secant_style, translate("tangent"): GUIDE_STYLE},
    )
    slider = StepSlider("b − a", create_stops(0.05, 2.5, 0.05), 2.5, 0.05)
    context.set_animation(figure, slider, create_snapshot)
    return {"exact": exact, "far": estimate_curvature(2.5), "near": estimate_curvature(0.05)}


def build_separation(context: StepContext) -> TemplateVariables:
    step_count, alpha = 5000, 2
    X = np.column_stack([np.ones(len(SIZES)), formulas.standardize_inputs(SIZES)])
    y = IS_MALIGNANT.astype(float)

    def run_descent(lam: float) -> Floats:
        decay = alpha * lam / len(y) * np.array([0, 1])
        return iterate_update(
            lambda theta: formulas.take_step(theta, X, y, alpha) - decay * theta,
            np.zeros(2),
            step_count,
        )

    paths = [run_descent(lam) for lam in (0, 1)]
    lam = int(context.add_choice("lam", translate("Penalty"), {"0": "λ = 0", "1": "λ = 1"}, "0"))

    def create_snapshot(step: int) -> Snapshot:
        intercept, weight = theta = paths[lam][step]
        curve = trace_function(
            lambda x: expit(intercept + weight * (x - SIZES.mean()) / SIZES.std()),
            *TUMOR_VIEWPORT[:2],
        )
        cost = compute_log_loss(X @ theta, y) + lam * weight**2 / (2 * len(y))
        readouts = {"θ₁": f"{weight:.2f}", "J": f"{cost:.4f}"}
        return create_line_snapshot(TUMOR_VIEWPORT, [curve], readouts)

    slider = StepSlider(translate("step"), select_replay_iterations(step_count), 3, step_count)
    context.set_animation(create_tumor_figure(), slider, create_snapshot)
    unpenalized, penalized = (path[-1, 1] for path in paths)
    return {"step_count": step_count, "unpenalized": unpenalized, "penalized": penalized}


def build_mini_batches(context: StepContext) -> TemplateVariables:
    experiment, alpha, epoch_count, small_size = _create_tumor_experiment(), 1, 3, 4
    X, y = get_training_matrices(experiment)
    random = create_random_state(0)
    row_indices = np.concatenate([random.permutation(len(y)) for _ in range(epoch_count)])

    def run_descent(batch_size: int) -> Floats:
        path = [np.array([3.0, 0])]
        for batch in row_indices.reshape(-1, batch_size):
            path.append(formulas.take_batch_step(path[-1], X, y, alpha, batch))
        return np.array(path)

    paths = {size: run_descent(size) for size in range(1, len(y) + 1) if len(y) % size == 0}
    costs = {size: compute_log_loss(path @ X.T, y) for size, path in paths.items()}

    def create_snapshot(batch_size: int) -> Snapshot:
        readouts = {
            translate("steps"): str(len(paths[batch_size]) - 1),
            "J": f"{costs[batch_size][-1]:.3f}",
            translate("steps that raised J"): str((np.diff(costs[batch_size]) > 0).sum()),
        }
        return _create_path_snapshot(paths[batch_size], readouts)

    slider = StepSlider(translate("batch size"), list(paths), len(y), small_size)
    context.set_animation(_create_contour_figure(experiment), slider, create_snapshot)
    return {
        "row_count": len(y),
        "epoch_count": epoch_count,
        "batch_size": small_size,
        "step_count": len(paths[small_size]) - 1,
        "full_batch_cost": costs[len(y)][-1],
        "mini_batch_cost": costs[small_size][-1],
        "increase_count": (np.diff(costs[small_size]) > 0).sum(),
    }


STEPS = {
    "gradient": Step(build_gradient, formulas.compute_gradient),
    "update-rule": Step(build_update_rule, formulas.take_step),
    "learning-rate": Step(build_learning_rate, formulas.take_step),
    "scaling": Step(build_scaling, formulas.standardize_inputs),
    "race": Step(build_optimizer_race, formulas.compute_hessian),
    "curvature": Step(build_curvature, formulas.update_hessian),
    "separation": Step(build_separation, formulas.compute_l2_cost),
    "mini-batches": Step(build_mini_batches, formulas.take_batch_step),
}

"""Setting θ by hand: lines, circles, ellipses and hyperbolas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.experiment.config import DataConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.lessons.common import compute_log_loss, create_experiment, get_training_matrices
from playground.lessons.steps import (
    PlaygroundLink,
    Step,
    StepContext,
    StepSlider,
    TemplateVariables,
    create_stops,
)
from playground.model.classifier import Classifier
from playground.model.problem import ModelConfig
from playground.plotting.experiment_plots import create_points_figure, create_renderer
from playground.plotting.formatting import format_missing_boundary, format_monomials, format_number
from playground.plotting.frames import MEDIUM_RESOLUTION, OPTIMUM_STYLE
from playground.utils.messages import Message
from playground.viewer.snapshots import Readout, Snapshot

THETA_NAMES = ("θ₀", "θ₁", "θ₂")
LINE_THETA = (-3, 1, 1)


def _create_raw_experiment(data_name: str, degree: int) -> Experiment:
    data = DataConfig(data_name, validation_percent=0)
    return create_experiment(data, ModelConfig(degree, standardize=False), lam=0.0)


def _create_model(experiment: Experiment, theta: Sequence[float]) -> Classifier:
    return Classifier(experiment.problem.structure, np.array(theta, dtype=float))


def _create_conic(experiment: Experiment, x1_weight: float, x2_weight: float) -> Classifier:
    return _create_model(experiment, (-1, 0, 0, x1_weight, 0, x2_weight))  # x₁x₂ has weight 0


def _format_equation(model: Classifier) -> str:
    """Return θᵀx = 0 with θ₀ on the right, unscaled so that it shows the sliders' values."""
    names, text = format_monomials(model.structure.features), ""
    for name, weight in zip(names[1:], model.weights[1:], strict=True):
        if weight:
            factor = "" if abs(weight) == 1 else f"{format_number(abs(weight))} "
            text += f" {'−' if weight < 0 else '+'} {factor}{name}"
    return f"{text.removeprefix(' +').strip()} = {format_number(-model.weights[0])}"


def _create_snapshot(experiment: Experiment, model: Classifier) -> Snapshot:
    frame = create_renderer(experiment).render_frame(model, MEDIUM_RESOLUTION)
    X, y = experiment.dataset.training
    readouts = [Readout(translate("accuracy"), f"{np.mean(model.predict(X) == y):.0%}")]
    if not frame.has_boundary:
        return Snapshot(frame, readouts, overlay_text=format_missing_boundary(model))
    return Snapshot(frame, [*readouts, Readout(translate("boundary"), _format_equation(model))])


def build_line(context: StepContext) -> TemplateVariables:
    experiment = _create_raw_experiment("line", 1)
    theta = [
        context.add_range(f"theta{j}", THETA_NAMES[j], (-5, 5, 0.25), start, LINE_THETA[j])
        for j, start in enumerate((-1, 1, 0))
    ]
    snapshot = _create_snapshot(experiment, _create_model(experiment, theta))
    context.set_figure(create_points_figure(experiment), snapshot)
    return {"equation": _format_equation(_create_model(experiment, LINE_THETA))}


def build_circle(context: StepContext) -> TemplateVariables:
    experiment = _create_raw_experiment("circle", 2)
    context.set_animation(
        create_points_figure(experiment),
        StepSlider("θ₄", create_stops(0, 3, 0.1), 0, 1),
        lambda weight: _create_snapshot(experiment, _create_conic(experiment, 1, weight)),
    )
    return {"equation": _format_equation(_create_conic(experiment, 1, 1))}


def build_conics(context: StepContext) -> TemplateVariables:
    experiment = _create_raw_experiment("circle", 2)
    x1_weight = context.add_range("theta3", "θ₃", (-4, 4, 0.25), 2, reveal=2)
    x2_weight = context.add_range("theta4", "θ₄", (-4, 4, 0.25), 0.75, reveal=-2)
    snapshot = _create_snapshot(experiment, _create_conic(experiment, x1_weight, x2_weight))
    context.set_figure(create_points_figure(experiment), snapshot)
    return {"equation": _format_equation(_create_conic(experiment, 2, -2))}


def build_manual_fit(context: StepContext) -> TemplateVariables:
    experiment = _create_raw_experiment("line", 1)
    theta = [
        context.add_range(f"theta{j}", THETA_NAMES[j], (*limits, 0.05), LINE_THETA[j])
        for j, limits in enumerate([(-15, 0), (0, 5), (0, 5)])
    ]
    model, optimum = _create_model(experiment, theta), experiment.optimum
    X, y = get_training_matrices(experiment)
    readouts = [
        Readout(translate("your cost"), f"{compute_log_loss(X @ model.weights, y):.4f}"),
        Readout(translate("the optimizer’s cost"), f"{optimum.cost:.4f}"),
    ]
    snapshot = replace(_create_snapshot(experiment, model), readouts=readouts)
    if context.is_answered and snapshot.frame:
        line = create_renderer(experiment).trace_outline(optimum, OPTIMUM_STYLE, MEDIUM_RESOLUTION)
        snapshot = replace(snapshot, frame=snapshot.frame.add_lines(line))
    context.set_figure(create_points_figure(experiment), snapshot)
    # The playground shows only fitted models, so the label says which of the two it opens.
    label = Message("Open in the playground (the optimizer’s θ)")
    context.links = [PlaygroundLink(experiment.config, label=label)]
    return {"theta": ", ".join(map(format_number, optimum.theta)), "min_cost": optimum.cost}


STEPS = {
    "line": Step(build_line),
    "circle": Step(build_circle),
    "conics": Step(build_conics),
    "manual-fit": Step(build_manual_fit),
}

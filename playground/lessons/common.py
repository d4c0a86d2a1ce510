"""Experiments, snapshots and sliders that several lessons use."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from playground.analysis.metrics import compute_metrics
from playground.experiment.cache import SHARED_CACHE
from playground.experiment.config import DataConfig, ExperimentConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.lessons.drawing import (
    create_line_snapshot,
    create_vertical_segments,
    trace_function,
)
from playground.lessons.steps import PlaygroundLink, StepContext, StepSlider, TemplateVariables
from playground.model.classifier import Classifier
from playground.model.problem import ModelConfig
from playground.plotting.curves import get_lambda_coordinate
from playground.plotting.formatting import format_loss, format_number
from playground.plotting.frames import LineStyle
from playground.plotting.race import create_benchmark_figure
from playground.plotting.style import ACCENT_COLOR, ERROR_COLOR, MUTED_COLOR
from playground.plotting.viewport import Viewport
from playground.utils.typing import Floats
from playground.viewer.snapshots import Readout, Snapshot

# The classes overlap, so an optimum exists at λ = 0.
OVERLAPPING_TUMORS = DataConfig("tumours", row_count=40, noise=0.6, validation_percent=0)


def create_experiment(data: DataConfig, model: ModelConfig, lam: float = 1.0) -> Experiment:
    return Experiment.from_config(ExperimentConfig(data, model, lam=lam), SHARED_CACHE)


def create_lambda_links(
    experiment: Experiment, lams: Sequence[float], **display_settings: Any
) -> list[PlaygroundLink]:
    return [PlaygroundLink(replace(experiment.config, lam=lam), display_settings) for lam in lams]


def create_lambda_slider(
    lams: Sequence[float], start: float, reveal: float | None = None
) -> StepSlider:
    return StepSlider("λ", lams, start, reveal, format_number, get_lambda_coordinate)


def create_design_matrix(experiment: Experiment, inputs: Floats) -> Floats:
    """Return the features of `inputs` as X is in `formulas`: (row_count, feature_count)."""
    return experiment.problem.structure.features.transform(inputs).T


def get_training_matrices(experiment: Experiment) -> tuple[Floats, Floats]:
    """Return X and y of a two-class experiment, as they are in `formulas`."""
    inputs, labels = experiment.dataset.training
    return create_design_matrix(experiment, inputs), (labels == experiment.positive).astype(float)


def compute_log_loss(scores: Floats, y: Floats) -> Any:
    """Return the mean log-loss over the last axis. `formulas.compute_cost` can take log(0)."""
    return (np.logaddexp(0, scores) - y * scores).mean(axis=-1)


def iterate_update(update: Callable[[Floats], Floats], start: Floats, step_count: int) -> Floats:
    """Return `start` and the result of each `update`, with shape (step_count + 1, ...)."""
    iterates = [start]
    for _ in range(step_count):
        iterates.append(update(iterates[-1]))
    return np.array(iterates)


def create_residual_snapshot(
    viewport: Viewport, theta: Floats, X: Floats, y: Floats, readouts: dict[str, str]
) -> Snapshot:
    """Draw the curve of a model with one input, and a segment from each point to the curve."""
    curve = trace_function(lambda x: expit(theta[0] + theta[1] * x), viewport.left, viewport.right)
    residuals = create_vertical_segments(X[:, 1], y, expit(X @ theta), LineStyle(ERROR_COLOR, 2))
    return create_line_snapshot(viewport, [residuals, curve], readouts)


def compute_split_losses(experiment: Experiment, model: Classifier) -> list[float]:
    """Return the log-loss of `model` on the training rows and on the validation rows."""
    return [
        compute_metrics(model.structure, [model.weights], *rows).loss[0]
        for rows in (experiment.dataset.training, experiment.dataset.validation)
    ]


def create_loss_readouts(training_loss: float, validation_loss: float) -> list[Readout]:
    return [
        Readout(translate("training loss"), format_loss(training_loss), color=MUTED_COLOR),
        Readout(translate("validation loss"), format_loss(validation_loss), color=ACCENT_COLOR),
    ]


def build_race(
    context: StepContext, experiment: Experiment, names: Sequence[str]
) -> TemplateVariables:
    """Plot the optimizers in `names`, or only the first until the reader has answered.

    Returns the step count of each, which is that of the playground's race view.
    """
    options = {"iteration": translate("Iterations"), "time": translate("Time")}
    axis = context.add_choice("axis", translate("Horizontal axis"), options, "iteration")
    benchmark = experiment.benchmark
    fits = {name: benchmark.fits[name] for name in names}
    figure = create_benchmark_figure(replace(benchmark, fits=fits), by_time=axis == "time")
    traces = figure["data"] if context.is_answered else figure["data"][:1]
    context.set_figure({"data": traces, "layout": figure["layout"] | {"showlegend": True}})
    context.links = [PlaygroundLink(experiment.config, {"view": "race", "race_axis": axis})]
    return {name: benchmark.step_counts[name] for name in names}

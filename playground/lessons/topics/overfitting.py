"""Overfitting: its cause, its measurement, two remedies, the test set, and bias and variance."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from playground.analysis.bias_variance import compute_bias_variance
from playground.analysis.resampling import fit_resamples
from playground.analysis.selection_bias import simulate_selection
from playground.analysis.sweep import LAMBDAS
from playground.data.dataset import Dataset
from playground.data.split_dataset import SplitDataset
from playground.experiment.config import DataConfig, OptimizerConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.lessons.common import (
    compute_split_losses,
    create_experiment,
    create_lambda_links,
    create_lambda_slider,
    create_loss_readouts,
)
from playground.lessons.drawing import (
    GUIDE_STYLE,
    add_legend_entries,
    create_axes_figure,
    create_line_snapshot,
    create_markers,
    create_polyline,
    create_side_chart,
)
from playground.lessons.steps import (
    PlaygroundLink,
    Step,
    StepContext,
    StepSlider,
    TemplateVariables,
)
from playground.model.classifier import Classifier
from playground.model.problem import ModelConfig
from playground.plotting import style
from playground.plotting.curves import (
    create_lambda_axis,
    get_lambda_coordinates,
    select_replay_iterations,
)
from playground.plotting.experiment_plots import (
    create_renderer,
    get_default_viewport,
    trace_true_boundary,
)
from playground.plotting.formatting import format_number
from playground.plotting.frames import MEDIUM_RESOLUTION, TRUE_BOUNDARY_STYLE, Frame, LineStyle
from playground.plotting.scatter import create_scatter_figure
from playground.plotting.style import ACCENT_COLOR, SUCCESS_COLOR
from playground.plotting.viewport import Viewport
from playground.utils.typing import Floats
from playground.viewer.snapshots import Readout, Snapshot

MAX_DEGREE = 10
MIN_LAMBDA = 1e-4  # positive, so that an optimum exists
SAMPLE_STYLE = LineStyle(width=1.5, opacity=0.4)


def _create_moons_experiment(degree: int = MAX_DEGREE) -> Experiment:
    return create_experiment(DataConfig(seed=1), ModelConfig(degree), MIN_LAMBDA)


def _create_lambda_axis() -> dict[str, Any]:
    return create_lambda_axis() | {"range": np.log10([MIN_LAMBDA, LAMBDAS[-1]]).tolist()}


def _animate_models(
    context: StepContext,
    slider: StepSlider,
    models: Sequence[Classifier],
    x_axis: dict[str, Any],
    show_validation: bool = True,
) -> Floats:
    """Show one of `models` per stop. Return their losses, as (training, validation) by stop."""
    experiment = _create_moons_experiment()
    dataset, renderer = experiment.dataset, create_renderer(experiment)
    losses = np.array([compute_split_losses(experiment, model) for model in models]).T

    def create_snapshot(stop: float) -> Snapshot:
        index = slider.stops.index(stop)
        readouts = create_loss_readouts(*losses[:, index])[: 1 + show_validation]
        return Snapshot(renderer.render_frame(models[index], MEDIUM_RESOLUTION), readouts)

    curves = {translate("training"): losses[0], translate("validation"): losses[1]}
    y_title = translate("log-loss") if show_validation else translate("training loss")
    chart = create_side_chart(
        [slider.get_coordinate(stop) for stop in slider.stops],
        dict(list(curves.items())[: 1 + show_validation]),
        x_axis,
        style.create_axis(y_title, rangemode="tozero"),
        context.is_answered,
    )
    if not show_validation:
        dataset = SplitDataset.from_dataset(Dataset(*dataset.training, dataset.data.columns))
    figure = create_scatter_figure(dataset, get_default_viewport(experiment), experiment.positive)
    figure["layout"]["margin"]["r"] = 8  # there is no color bar
    context.set_animation(figure, slider, create_snapshot, chart)
    return losses


def _animate_degrees(context: StepContext, show_validation: bool) -> Floats:
    degrees = range(1, MAX_DEGREE + 1)
    experiments = [_create_moons_experiment(degree) for degree in degrees]
    context.links = [PlaygroundLink(experiment.config) for experiment in experiments]
    slider = StepSlider(translate("degree"), degrees, 1, MAX_DEGREE)
    x_axis = style.create_axis(slider.label, range=[0.5, MAX_DEGREE + 0.5], dtick=1, tickangle=0)
    models = [experiment.fit for experiment in experiments]
    return _animate_models(context, slider, models, x_axis, show_validation)


def build_degree(context: StepContext) -> TemplateVariables:
    losses, _ = _animate_degrees(context, show_validation=False)
    return {
        "degree": MAX_DEGREE,
        "first_loss": losses[0],
        "last_loss": losses[-1],
        "weight_count": len(_create_moons_experiment().fit.weights),
    }


def build_validation(context: StepContext) -> TemplateVariables:
    _, losses = _animate_degrees(context, show_validation=True)
    return {
        "degree": MAX_DEGREE,
        "row_count": len(_create_moons_experiment().dataset.validation.y),
        "best_degree": losses.argmin() + 1,
        "min_loss": losses.min(),
        "last_loss": losses[-1],
    }


def build_regularization(context: StepContext) -> TemplateVariables:
    experiment = _create_moons_experiment()
    lams = [lam for lam in LAMBDAS if lam >= MIN_LAMBDA]
    # These are the fits that the links open. Those of a path differ in the last decimal shown.
    models = [experiment.compute_optimum(lam) for lam in lams]
    best_lam = lams[np.argmin([compute_split_losses(experiment, model)[1] for model in models])]
    slider = create_lambda_slider(lams, MIN_LAMBDA, best_lam)
    _, losses = _animate_models(context, slider, models, _create_lambda_axis())
    context.links = create_lambda_links(experiment, lams)
    return {"best_lam": format_number(best_lam), "first_loss": losses[0], "min_loss": losses.min()}


def build_early_stopping(context: StepContext) -> TemplateVariables:
    experiment = _create_moons_experiment().with_config(optimizer=OptimizerConfig("lbfgs"))
    fit = experiment.fit
    # A long history keeps the weights of only some iterations.
    indices = select_replay_iterations(len(fit.steps) - 1, 40)[1:]
    steps, weights = fit.step_iterations[indices].tolist(), fit.steps[indices]
    slider = StepSlider(translate("step"), steps, steps[0], steps[-1])
    x_axis = style.create_axis(slider.label, type="log", dtick=1, range=[0, np.log10(steps[-1])])
    models = [Classifier(fit.structure, each) for each in weights]
    _, losses = _animate_models(context, slider, models, x_axis)
    context.links = [
        PlaygroundLink(
            replace(experiment.config, optimizer=OptimizerConfig("lbfgs", max_iter=step))
        )
        for step in steps
    ]
    norms = np.linalg.norm(weights[:, 1:], axis=1)
    return {
        "best_step": steps[losses.argmin()],
        "last_step": steps[-1],
        "min_loss": losses.min(),
        "last_loss": losses[-1],
        "best_norm": norms[losses.argmin()],
        "last_norm": norms[-1],
    }


def build_test_set(context: StepContext) -> TemplateVariables:
    counts, viewport = [1, 2, 4, 8, 16, 32, 64], Viewport(0, 0.8, 0, 0.8)
    trials = _create_moons_experiment().analyze(simulate_selection)
    validation_losses = trials.validation_losses[:, np.subtract(counts, 1)]
    test_losses = trials.test_losses[:, np.subtract(counts, 1)]
    validation_means, test_means = validation_losses.mean(axis=0), test_losses.mean(axis=0)
    diagonal = create_polyline(viewport[:2], viewport[2:4], GUIDE_STYLE)

    def create_snapshot(count: int) -> Snapshot:
        index = counts.index(count)
        points = np.column_stack([validation_losses[:, index], test_losses[:, index]])
        markers = create_markers(viewport, points, style.apply_opacity(ACCENT_COLOR, 0.7), 6)
        readouts = {
            translate("mean validation loss"): f"{validation_means[index]:.2f}",
            translate("mean test loss"): f"{test_means[index]:.2f}",
        }
        return create_line_snapshot(viewport, [diagonal, markers], readouts)

    figure = add_legend_entries(
        create_axes_figure(viewport, translate("validation loss"), translate("test loss")),
        {translate("equal losses"): GUIDE_STYLE},
    )
    slider = StepSlider(translate("models tried"), counts, 1, counts[-1])
    chart = create_side_chart(
        counts,
        {translate("validation"): validation_means, translate("test"): test_means},
        style.create_axis(slider.label, type="log", tickvals=counts[::2], range=[0, np.log10(64)]),
        style.create_axis(translate("mean log-loss"), rangemode="tozero"),
        context.is_answered,
        (ACCENT_COLOR, SUCCESS_COLOR),
    )
    context.set_animation(figure, slider, create_snapshot, chart)
    return {
        "trial_count": len(test_losses),
        "row_count": trials.validation_row_count,
        "model_count": counts[-1],
        "validation_loss": validation_means[-1],
        "test_loss": test_means[-1],
    }


def build_bias_variance(context: StepContext) -> TemplateVariables:
    experiment = _create_moons_experiment(degree=6)
    paths, renderer = experiment.analyze(fit_resamples), create_renderer(experiment)
    assert experiment.dataset.data.distribution
    squared_bias, variance = compute_bias_variance(paths, experiment.dataset.data.distribution)
    first_index, large_lam = paths.lams.index(MIN_LAMBDA), 100
    lams, viewport = paths.lams[first_index:], get_default_viewport(experiment)
    true_boundary = trace_true_boundary(experiment, renderer)
    bias_label, variance_label = translate("bias²"), translate("variance")

    def create_snapshot(lam: float) -> Snapshot:
        index = paths.lams.index(lam)
        models = map(Classifier, paths.structures, paths.weights[:, index])
        lines = [renderer.trace_outline(model, SAMPLE_STYLE, 60) for model in models]
        readouts = [
            Readout(bias_label, f"{squared_bias[index]:.4f}", color=SUCCESS_COLOR),
            Readout(variance_label, f"{variance[index]:.4f}", color=ACCENT_COLOR),
        ]
        return Snapshot(Frame(viewport, None, (*lines, true_boundary)), readouts)

    figure = add_legend_entries(
        create_axes_figure(viewport, "x₁", "x₂"), {translate("true boundary"): TRUE_BOUNDARY_STYLE}
    )
    chart = create_side_chart(
        get_lambda_coordinates(lams),
        {bias_label: squared_bias[first_index:], variance_label: variance[first_index:]},
        _create_lambda_axis(),
        style.create_axis(range=[0, 3 * variance[first_index]]),
        context.is_answered,
        (SUCCESS_COLOR, ACCENT_COLOR),
    )
    slider = create_lambda_slider(lams, MIN_LAMBDA, large_lam)
    context.set_animation(figure, slider, create_snapshot, chart)
    context.links = create_lambda_links(experiment, lams, view="variance")
    large_index, best_index = paths.lams.index(large_lam), (squared_bias + variance).argmin()
    return {
        "sample_count": len(paths.structures),
        "large_lam": large_lam,
        "best_lam": format_number(paths.lams[best_index]),
        "first_bias": squared_bias[first_index],
        "last_bias": squared_bias[large_index],
        "first_variance": variance[first_index],
        "last_variance": variance[large_index],
    }


STEPS = {
    "degree": Step(build_degree),
    "validation": Step(build_validation),
    "regularization": Step(build_regularization),
    "early-stopping": Step(build_early_stopping),
    "test-set": Step(build_test_set),
    "bias-variance": Step(build_bias_variance),
}

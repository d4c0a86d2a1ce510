"""The views of the Overfitting tab that evaluate the model on other samples."""

import numpy as np
import streamlit as st

from playground.analysis.diagnosis import LossSource
from playground.analysis.expected_loss import create_population
from playground.analysis.learning_curve import (
    NEGLIGIBLE_GAP,
    GapTrend,
    compute_learning_curve,
)
from playground.analysis.resampling import (
    PredictionVariance,
    ResampledPaths,
    compute_prediction_variance,
    fit_resamples,
)
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.model.classifier import Classifier
from playground.plotting.curves import get_lambda_coordinate, get_lambda_coordinates
from playground.plotting.experiment_plots import (
    create_points_figure,
    create_renderer,
    get_default_viewport,
    trace_true_boundary,
)
from playground.plotting.formatting import format_loss, format_number
from playground.plotting.frames import Frame, LineStyle
from playground.plotting.overfitting import (
    create_disagreement_figure,
    create_expected_loss_figure,
    create_learning_curve_figure,
)
from playground.plotting.scatter import create_boundary_figure
from playground.plotting.style import ACCENT_COLOR
from playground.plotting.verdict import SOURCE_DESCRIPTIONS
from playground.ui.components import bridge
from playground.ui.components.viewer_host import render_viewer
from playground.ui.pages.tabs.common import (
    CHART_HEIGHT,
    ViewContext,
    render_convergence_warning,
    render_summary,
    require_unseen_loss,
)
from playground.utils import progress
from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.viewer.snapshots import Readout, Snapshot, encode_series
from playground.viewer.specs import Deferred, SliderSpec, ViewerSpec

SAMPLE_LINE_STYLE = LineStyle(width=1.5, opacity=0.4)
SAMPLE_RESOLUTION = 60


def render_truth(context: ViewContext) -> None:
    experiment = context.experiment
    if not (distribution := experiment.dataset.data.distribution):
        raise DataError(
            "Only generated data, with nothing drawn or erased, has a known true boundary. "
            "Choose Moons or Circle to see one."
        )
    model, diagnosis = experiment.fit.last_step, experiment.diagnosis
    assert diagnosis
    population = create_population(distribution)
    model_loss = population.compute_loss(model.structure, [model.weights])[0]
    best = translate(
        "The best λ, {lam}, gives {loss}.",
        lam=format_number(diagnosis.best_lam),
        loss=format_loss(diagnosis.best_loss),
    )
    render_summary(
        translate(
            "The current model's expected loss is **{loss}**. No model can do better than "
            "**{bayes_loss}**, the Bayes loss of the true probabilities, whose boundary is dashed.",
            loss=format_loss(model_loss),
            bayes_loss=format_loss(population.bayes_loss),
        ),
        best if context.show_verdict and diagnosis.marked_lam is not None else "",
    )
    renderer = create_renderer(experiment)
    frame = renderer.render_frame(model).add_lines(trace_true_boundary(experiment, renderer))
    left, right = st.columns([6, 5])
    with left:
        figure = create_boundary_figure(create_points_figure(experiment), frame)
        bridge.render_chart("true-boundary", figure, f"min({CHART_HEIGHT}px, 90vw)")
    with right:
        figure = create_expected_loss_figure(diagnosis, experiment.lam, model_loss)
        bridge.render_chart("expected-loss", figure, CHART_HEIGHT)
    st.caption(translate(SOURCE_DESCRIPTIONS[diagnosis.source]))


def render_learning_curve(context: ViewContext) -> None:
    experiment = context.experiment
    require_unseen_loss(experiment)
    experiment.check_sweep_limit()
    curve = experiment.analyze(
        compute_learning_curve, experiment.lam, label=Message("Fitting subsets of the rows")
    )
    findings = {
        GapTrend.NARROWS: translate(
            "The gap is less than half as wide, so the model overfits less."
        ),
        GapTrend.NEGLIGIBLE: translate(
            "The two differ by at most {gap} at every size.", gap=NEGLIGIBLE_GAP
        ),
    }
    render_summary(
        translate(
            "With {first_count:,} rows, the loss is {first_training} on the training rows and "
            "**{first_unseen}** on new rows. With {last_count:,}, it is {last_training} and "
            "**{last_unseen}**.",
            first_count=curve.row_counts[0],
            first_training=format_loss(curve.training_loss[0]),
            first_unseen=format_loss(curve.unseen_loss[0]),
            last_count=curve.row_counts[-1],
            last_training=format_loss(curve.training_loss[-1]),
            last_unseen=format_loss(curve.unseen_loss[-1]),
        ),
        findings.get(curve.trend, ""),
    )
    figure = create_learning_curve_figure(curve, len(experiment.dataset.training.y))
    bridge.render_chart("learning-curve", figure, CHART_HEIGHT)
    if (count := curve.training_losses.shape[1]) > 1:
        st.caption(
            translate(
                "Each line is the median of {count} new samples, in a band of their range.",
                count=count,
            )
            if curve.source == LossSource.EXPECTED
            else translate(
                "Each line is the median of {count} folds, in a band of their range.", count=count
            )
        )
    render_convergence_warning(curve.is_converged)


def render_variance(context: ViewContext) -> None:
    experiment = context.experiment
    experiment.check_sweep_limit()
    paths = experiment.analyze(fit_resamples, label=Message("Fitting each sample"))
    variance = _get_variance(experiment)
    least_index = variance.min_disagreement_index
    finding = translate(
        "Two models disagree on {first:.1%} of the points at λ = {first_lam}, and on the fewest, "
        "{least:.1%}, at **λ = {lam}**.",
        first=variance.disagreement[0],
        first_lam=format_number(paths.lams[0]),
        least=variance.disagreement[least_index],
        lam=format_number(paths.lams[least_index]),
    )
    if variance.is_flat(least_index):
        caveat = translate("There the probabilities are nearly the same at every point.")
        finding = f"{finding} {caveat}"
    render_summary(
        translate("Each line is fitted to one of {count} new samples.", count=len(paths.structures))
        if experiment.dataset.data.distribution
        else translate(
            "Each line is fitted to one of {count} bootstrap samples.", count=len(paths.structures)
        ),
        finding if context.show_verdict else "",
    )
    coordinates = get_lambda_coordinates(paths.lams)
    index = int(np.abs(coordinates - get_lambda_coordinate(experiment.lam)).argmin())
    slider = SliderSpec(
        "variance-lam",
        translate("λ of every sample"),
        paths.lams,
        [format_number(lam) for lam in paths.lams],
        index,
        series=Deferred(
            encode_variance_series, (experiment.without_lambda,), Message("Drawing the boundaries")
        ),
        chart=create_disagreement_figure(paths.lams, variance),
        cursor_coordinates=coordinates.tolist(),
        short_name="λ",
    )
    snapshot = _create_variance_snapshot(experiment, paths, variance, index)
    spec = ViewerSpec(create_points_figure(experiment), snapshot, [slider], height="400px")
    render_viewer("variance", spec)
    st.caption(translate("Disagreement shows variance, not bias: models can agree and be wrong."))
    render_convergence_warning(paths.is_converged)


def encode_variance_series(experiment: Experiment) -> str:
    """Return the JSON of the variance view's snapshot at each λ."""
    paths, variance = experiment.analyze(fit_resamples), _get_variance(experiment)
    indices = progress.track(range(len(paths.lams)))
    return encode_series(
        [_create_variance_snapshot(experiment, paths, variance, index) for index in indices]
    )


def _get_variance(experiment: Experiment) -> PredictionVariance:
    return experiment.cache.get_or_compute(_compute_variance, experiment.without_lambda)


def _compute_variance(experiment: Experiment) -> PredictionVariance:
    paths = experiment.analyze(fit_resamples)
    return compute_prediction_variance(paths, experiment.dataset.data.X, experiment.threshold)


def _create_variance_snapshot(
    experiment: Experiment, paths: ResampledPaths, variance: PredictionVariance, index: int
) -> Snapshot:
    renderer = create_renderer(experiment)
    models = map(Classifier, paths.structures, paths.weights[:, index])
    lines = [
        renderer.trace_outline(model, SAMPLE_LINE_STYLE, SAMPLE_RESOLUTION) for model in models
    ]
    sentences = []
    if variance.is_flat(index):
        sentences.append(
            translate(
                "A typical model's probabilities vary by only {range:.2f} across the points.",
                range=variance.probability_range[index],
            )
        )
    if missing_count := sum(not len(line.points) for line in lines):
        sentences.append(
            translate(
                "Models with no boundary in view: {count} of {total}.",
                count=missing_count,
                total=len(lines),
            )
        )
    readout = Readout(
        translate("disagreement"),
        f"{variance.disagreement[index]:.1%}",
        translate("of the points, between two models"),
        ACCENT_COLOR,
    )
    return Snapshot(
        Frame(get_default_viewport(experiment), None, tuple(lines)),
        [readout],
        " ".join(sentences),
        data_attributes={"lam": f"{paths.lams[index]:g}"},
    )

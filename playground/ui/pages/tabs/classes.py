"""The views of the Classes tab."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from playground.analysis.coefficients import compute_one_vs_all_scores
from playground.analysis.metrics import (
    ClassificationReport,
    compute_precision_and_recall,
    create_classification_report,
)
from playground.experiment.experiment import Experiment
from playground.i18n import translate, translate_plural
from playground.model.classifier import Classifier
from playground.optimizers.state import Status
from playground.plotting.classes import (
    create_confusion_figure,
    create_roc_figure,
    create_score_bar_figure,
)
from playground.plotting.experiment_plots import create_renderer
from playground.plotting.panels import create_classifier_panels
from playground.plotting.style import CLASS_COLORS
from playground.ui.components import bridge
from playground.ui.pages.tabs.common import (
    CHART_HEIGHT,
    ViewContext,
    format_markdown_label,
    render_convergence_warning,
    render_summary,
)
from playground.ui.pages.tabs.probe import render_probe_field, render_probe_plot

MAX_PANELS_PER_ROW = 5


def render_confusion(context: ViewContext) -> None:
    experiment, model = context.experiment, context.experiment.fit.last_step
    report = create_classification_report(model, experiment.dataset, experiment.threshold)
    row_count, correct_count = report.confusion.sum(), report.confusion.trace()
    if report.uses_validation_rows:
        summary = translate_plural(
            "The model classifies **{correct:,} of {count:,}** validation row correctly.",
            "The model classifies **{correct:,} of {count:,}** validation rows correctly.",
            row_count,
            correct=correct_count,
        )
    else:
        summary = translate(
            "The model classifies **{correct:,} of {count:,}** training rows correctly.",
            count=row_count,
            correct=correct_count,
        )
    render_summary(summary, translate("Counts off the diagonal are errors."))
    _render_metrics(experiment, report)
    left, right = st.columns(2)
    with left:
        figure = create_confusion_figure(report.confusion, experiment.classes)
        bridge.render_chart("confusion", figure, 360 if report.roc_curve else CHART_HEIGHT)
    with right:
        if report.roc_curve:
            figure = create_roc_figure(
                report.roc_curve, report.confusion, model.structure.positive, experiment.threshold
            )
            bridge.render_chart("roc", figure, 360)
        else:
            rows = {
                index: (
                    format_markdown_label(label),
                    *map(_format_share, compute_precision_and_recall(report.confusion, index)),
                )
                for index, label in enumerate(experiment.classes)
            }
            columns = [translate("class"), translate("precision"), translate("recall")]
            st.table(
                pd.DataFrame(rows.values(), columns=columns), border="horizontal", hide_index=True
            )


def _render_metrics(experiment: Experiment, report: ClassificationReport) -> None:
    metrics = report.metrics
    entries = [
        (translate("Accuracy"), _format_share(metrics.accuracy[0]), None),
        (
            translate("Majority-class baseline"),
            _format_share(metrics.baseline_accuracy),
            translate("The accuracy of always predicting the most common class of these rows."),
        ),
    ]
    f1 = f"{metrics.f1[0]:.3f}"
    if experiment.positive is None:
        help_text = translate("The mean of each class's F1.")
        entries.append((translate("Macro F1"), f1, help_text))
    else:
        label, index = format_markdown_label(experiment.positive), experiment.config.positive_index
        precision, recall = compute_precision_and_recall(report.confusion, index)
        entries += [
            (
                translate("Precision for “{label}”", label=label),
                _format_share(precision),
                translate("Of the rows predicted to be in this class, the share that are."),
            ),
            (
                translate("Recall for “{label}”", label=label),
                _format_share(recall),
                translate("Of the rows in this class, the share that are predicted to be."),
            ),
            (
                translate("F1 for “{label}”", label=label),
                f1,
                translate("The harmonic mean of precision and recall."),
            ),
        ]
    with st.container(horizontal=True, gap="medium"):
        for name, value, description in entries:
            st.metric(name, value, help=description, width="content")


def _format_share(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _get_model(experiment: Experiment, multiclass: str) -> tuple[Classifier, bool]:
    """Return `(model, is_converged)`: the current model if of this kind, else its optimum."""
    if experiment.model_config.multiclass == multiclass:
        return experiment.fit.last_step, experiment.fit.status == Status.CONVERGED
    fit = experiment.with_model(multiclass=multiclass).compute_optimum(experiment.lam)
    return fit, fit.status == Status.CONVERGED


def render_one_vs_all(context: ViewContext) -> None:
    experiment = context.experiment
    model, is_converged = _get_model(experiment, "ovr")
    caveat = translate("The current model is softmax; these classifiers are for comparison.")
    render_summary(
        translate(
            "One-vs-all trains one binary classifier per class, and predicts the class whose "
            "classifier gives the highest score."
        ),
        caveat if experiment.model_config.multiclass == "softmax" else "",
    )
    figures = create_classifier_panels(experiment, model)
    height = 40 + 750 // min(len(figures), MAX_PANELS_PER_ROW)
    with st.container(key="classifier-panels"):
        for index, figure in enumerate(figures):
            bridge.render_chart(f"classifier-{index}", figure, height)
    render_convergence_warning(is_converged)


def render_class_scores(context: ViewContext) -> None:
    experiment = context.experiment
    render_summary(
        translate(
            "One-vs-all classifiers are trained separately, so their scores need not sum to 1, "
            "while softmax probabilities always do. Click the one-vs-all plot to move the point."
        )
    )
    one_vs_all, is_one_vs_all_converged = _get_model(experiment, "ovr")
    softmax, is_softmax_converged = _get_model(experiment, "softmax")
    plot_column, bar_column = st.columns(2)
    with bar_column:
        point = render_probe_field(context)
        class_order = experiment.dataset.class_order
        colors = [CLASS_COLORS[class_order.index(label)] for label in experiment.classes]
        for key, title, scores in [
            ("ovr", translate("One-vs-all"), compute_one_vs_all_scores(one_vs_all, point)),
            ("softmax", translate("Softmax"), softmax.predict_proba(point[None])[0]),
        ]:
            figure = create_score_bar_figure(scores, experiment.classes, colors, title)
            bridge.render_chart(f"scores-{key}", figure, 210)
    with plot_column:
        cutoff = st.slider(
            translate("Gray out where every score is below"),
            0.0,
            0.95,
            0.0,
            0.05,
            key="score-cutoff",
        )
        renderer = replace(create_renderer(experiment), cutoff=cutoff)
        probability = one_vs_all.predict_proba(point[None]).max()
        render_probe_plot(experiment, one_vs_all, renderer, point, probability)
    render_convergence_warning(is_one_vs_all_converged and is_softmax_converged)

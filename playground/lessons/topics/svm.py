"""Logistic regression and the support vector machine: losses, boundaries and training time.

scikit-learn is slow to import, so each function that needs it imports it.
"""

from collections.abc import Callable
from timeit import repeat

import numpy as np

from playground.data.dataset import Rows
from playground.experiment.config import DataConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.lessons.common import (
    create_design_matrix,
    create_experiment,
    create_lambda_links,
    create_lambda_slider,
)
from playground.lessons.drawing import (
    CURVE_STYLE,
    add_legend_entries,
    create_axes_figure,
    create_line_snapshot,
    create_markers,
    trace_function,
)
from playground.lessons.steps import Step, StepContext, StepSlider, TemplateVariables, create_stops
from playground.model.classifier import Classifier
from playground.model.fit import train_model
from playground.model.problem import ModelConfig
from playground.plotting import style
from playground.plotting.experiment_plots import (
    create_points_figure,
    create_renderer,
    get_default_viewport,
)
from playground.plotting.frames import MEDIUM_RESOLUTION, Frame, LineStyle
from playground.plotting.style import ACCENT_COLOR, FOREGROUND_COLOR, SUCCESS_COLOR, Figure
from playground.plotting.viewport import Viewport
from playground.utils.messages import Message
from playground.utils.typing import Floats
from playground.viewer.snapshots import Readout, Snapshot

SVM_STYLE = LineStyle(FOREGROUND_COLOR, 3, True)
MODEL_NAMES = (Message("logistic regression"), Message("SVM"))
MODEL_STYLES = (CURVE_STYLE, SVM_STYLE)
LAMS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50]
REPEAT_COUNT = 3


def fit_svm(experiment: Experiment, lam: float) -> Classifier:
    """Minimize mean hinge loss + λ/(2m)·‖w‖², one-vs-all if there are more than two classes."""
    from sklearn.svm import SVC

    problem, weights = experiment.problem, []
    X = create_design_matrix(experiment, experiment.dataset.training.X)[:, 1:]
    for class_index in problem.modeled_class_indices:
        svm = SVC(kernel="linear", C=1 / lam).fit(X, problem.targets == class_index)
        weights.append(np.append(svm.intercept_, svm.coef_))
    return Classifier(problem.structure, np.squeeze(weights))


def measure_training_times(rows: Rows) -> Floats:
    """Return the least of `REPEAT_COUNT` times in ms at C = λ = 1, as (model, solver).

    Entry (0, 0) is this package's solver, and the others are scikit-learn's.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import SVC, LinearSVC

    X, y = rows.X, rows.y == rows.y[0]
    solvers: list[Callable[[], object]] = [
        lambda: train_model(ModelConfig(standardize=False).create_problem(X, y), 1),
        lambda: LogisticRegression().fit(X, y),
        lambda: LinearSVC(loss="hinge", max_iter=10**6).fit(X, y),
        lambda: SVC(kernel="linear").fit(X, y),
    ]
    seconds = [min(repeat(solver, number=1, repeat=REPEAT_COUNT)) for solver in solvers]
    return 1000 * np.reshape(seconds, (2, 2))


def summarize_times(times: Floats) -> TemplateVariables:
    """Compare the models by their fastest solvers. `times` is from `measure_training_times`."""
    best_times = times.min(axis=1)
    return {
        "correct_choice_index": int(best_times.argmin()),
        "logistic_time": best_times[0],
        "svm_time": best_times[1],
        "library_winner": MODEL_NAMES[int(best_times[1] < times[0, 1])],
    }


def _compute_log_loss(margin: Floats | float) -> Floats:
    return np.logaddexp(0, -margin)


def _compute_hinge_loss(margin: Floats | float) -> Floats:
    return np.maximum(0, 1 - margin)


def build_losses(context: StepContext) -> TemplateVariables:
    viewport, large_margin = Viewport(-3, 4, -0.15, 4), 2
    line_styles = {translate("log-loss"): CURVE_STYLE, translate("hinge loss"): SVM_STYLE}

    def create_snapshot(margin: float) -> Snapshot:
        lines, readouts = [], {}
        for name, loss in zip(line_styles, (_compute_log_loss, _compute_hinge_loss), strict=True):
            lines.append(trace_function(loss, viewport.left, max(margin, 0), line_styles[name]))
            lines.append(create_markers(viewport, (margin, loss(margin)), line_styles[name].color))
            readouts[name] = f"{loss(margin):.3f}"
        return create_line_snapshot(viewport, lines, readouts)

    x_title = translate("margin u: wrong side ← 0 → correct side")
    figure = add_legend_entries(
        create_axes_figure(viewport, x_title, translate("loss")), line_styles
    )
    slider = StepSlider(translate("margin"), create_stops(-2.8, 3.8, 0.1), 0, large_margin)
    context.set_animation(figure, slider, create_snapshot)
    return {"margin": large_margin, "log_loss": _compute_log_loss(large_margin)}


def _fit_models(experiment: Experiment, lam: float, include_svm: bool) -> list[Classifier]:
    logistic = experiment.compute_optimum(lam)
    return [logistic, fit_svm(experiment, lam)] if include_svm else [logistic]


def _create_boundary_frame(experiment: Experiment, models: list[Classifier]) -> Frame:
    lines = [
        create_renderer(experiment).trace_outline(model, line_style, MEDIUM_RESOLUTION)
        for model, line_style in zip(models, MODEL_STYLES, strict=False)
    ]
    return Frame(get_default_viewport(experiment), None, tuple(lines))


def _create_boundary_figure(experiment: Experiment, model_count: int) -> Figure:
    line_styles = zip(map(translate, MODEL_NAMES), MODEL_STYLES[:model_count], strict=False)
    return add_legend_entries(create_points_figure(experiment), dict(line_styles))


def _build_boundaries(context: StepContext, data_name: str) -> TemplateVariables:
    experiment = create_experiment(DataConfig(data_name), ModelConfig())
    models = {lam: _fit_models(experiment, lam, context.is_answered) for lam in LAMS}
    X, y = experiment.dataset.validation
    labels = translate("logistic validation accuracy"), translate("SVM validation accuracy")

    def create_snapshot(lam: float) -> Snapshot:
        readouts = [
            Readout(label, f"{np.mean(model.predict(X) == y):.0%}", color=line_style.color)
            for label, model, line_style in zip(labels, models[lam], MODEL_STYLES, strict=False)
        ]
        return Snapshot(_create_boundary_frame(experiment, models[lam]), readouts)

    figure = _create_boundary_figure(experiment, len(models[1]))
    context.set_animation(figure, create_lambda_slider(LAMS, 1), create_snapshot)
    label = Message("Open in the playground (without the SVM)")
    context.links = [link._replace(label=label) for link in create_lambda_links(experiment, LAMS)]
    predictions = [model.predict(experiment.dataset.data.X) for model in models[1]]
    variables = {"row_count": len(predictions[0])}
    if context.is_answered:
        variables["agreement_count"] = np.sum(predictions[0] == predictions[1])
    return variables


def build_timing(context: StepContext) -> TemplateVariables:
    options = {str(count): f"{count:,}" for count in (200, 1000, 5000)}
    row_count = int(context.add_choice("rows", translate("Rows"), options, "1000"))
    data = DataConfig(row_count=row_count, validation_percent=0)
    experiment = create_experiment(data, ModelConfig(standardize=False))
    if not context.is_answered:
        frame = _create_boundary_frame(experiment, [experiment.optimum])
        context.set_figure(_create_boundary_figure(experiment, 1), Snapshot(frame))
        return {}
    context.add_button("repeat", translate("Time them again"))
    times = measure_training_times(experiment.dataset.training)
    solver_names = [[translate("Newton (ours)"), "LogisticRegression"], ["LinearSVC", "SVC"]]
    bars = [
        {
            **{"type": "bar", "name": translate(name), "x": x, "y": y, "marker": {"color": color}},
            **{"texttemplate": "%{y:.2f}", "textposition": "outside", "cliponaxis": False},
            "hoverinfo": "skip",
        }
        for name, x, y, color in zip(
            MODEL_NAMES, solver_names, times, (ACCENT_COLOR, SUCCESS_COLOR), strict=True
        )
    ]
    y_axis = style.create_axis(translate("training time (ms)"))
    context.set_figure(style.create_figure(bars, style.create_axis(showgrid=False), y_axis))
    return {"row_count": row_count, "repeat_count": REPEAT_COUNT} | summarize_times(times)


STEPS = {
    "losses": Step(build_losses),
    "two-classes": Step(lambda context: _build_boundaries(context, "cancer")),
    "several-classes": Step(lambda context: _build_boundaries(context, "penguins")),
    "timing": Step(build_timing),
}

"""More than two classes: one-vs-all, softmax, and the meaning of their scores."""

from dataclasses import replace

import numpy as np

from playground.experiment.config import DataConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.lessons import formulas
from playground.lessons.common import (
    compute_split_losses,
    create_design_matrix,
    create_experiment,
    create_loss_readouts,
)
from playground.lessons.drawing import create_markers
from playground.lessons.steps import (
    PlaygroundLink,
    Step,
    StepContext,
    StepSlider,
    TemplateVariables,
    create_stops,
)
from playground.model.classifier import Classifier
from playground.model.kinds import MULTICLASS_KINDS
from playground.model.problem import ModelConfig
from playground.plotting.classes import create_score_bar_figure
from playground.plotting.experiment_plots import (
    create_points_figure,
    create_renderer,
    get_default_viewport,
)
from playground.plotting.frames import MEDIUM_RESOLUTION, Frame, FrameRenderer
from playground.plotting.scatter import MAX_PLOTTED_POINT_COUNT, create_scatter_figure
from playground.plotting.style import BACKGROUND_COLOR, CLASS_COLORS
from playground.plotting.viewport import Viewport
from playground.viewer.snapshots import Readout, Snapshot

LOW_SCORE_CUTOFF = 0.2
REST_LABEL = "rest"


def _create_digits_experiment(multiclass: str = "ovr") -> Experiment:
    return create_experiment(DataConfig("digits"), ModelConfig(2, multiclass=multiclass))


def build_one_vs_all(context: StepContext) -> TemplateVariables:
    experiment = _create_digits_experiment()
    fit, class_count = experiment.fit, len(experiment.classes)
    # The color after those of the ten digits is gray.
    renderer = FrameRenderer(get_default_viewport(experiment), [*experiment.classes, REST_LABEL])

    def create_snapshot(digit: int) -> Snapshot:
        model: Classifier
        if digit == class_count:
            model, text = fit, translate("the highest score wins")
        else:
            model = fit.select_binary_classifier(digit, REST_LABEL)
            text = translate("{digit} against the rest", digit=digit)
        return Snapshot(renderer.render_frame(model, MEDIUM_RESOLUTION), [Readout(text, "")])

    def format_digit(digit: float) -> str:
        return translate("all") if digit == class_count else str(digit)

    slider = StepSlider(translate("digit"), range(class_count + 1), 0, class_count, format_digit)
    figure = create_points_figure(experiment, MAX_PLOTTED_POINT_COUNT)
    context.set_animation(figure, slider, create_snapshot)
    context.links = [PlaygroundLink(experiment.config, {"view": "one-vs-all"})] * class_count
    context.links.append(PlaygroundLink(experiment.config))
    X, y = experiment.dataset.validation
    return {
        "class_count": class_count,
        "pair_count": class_count * (class_count - 1) // 2,
        "accuracy": np.mean(fit.predict(X) == y),
    }


def build_exercise(context: StepContext) -> TemplateVariables:
    # No stop equals 0.7, so there is never a tie.
    last_score = context.add_range("score", translate("score of class 2"), (0, 1, 0.04), 0.2)
    scores = np.array([0.1, 0.7, last_score])
    names = [translate("class {name}", name=k) for k in range(len(scores))]
    context.set_figure(
        create_score_bar_figure(scores, names, CLASS_COLORS[:3], translate("Scores"))
    )
    return {
        "scores": ", ".join(f"{score:g}" for score in scores),
        "solution": formulas.predict_classes(scores[None])[0],
        "top_score": scores.max(),
        "total": scores.sum(),
    }


def build_softmax(context: StepContext) -> TemplateVariables:
    options = {name: translate(kind.title) for name, kind in MULTICLASS_KINDS.items()}
    experiments = {name: _create_digits_experiment(name) for name in options}
    losses = {name: compute_split_losses(each, each.fit) for name, each in experiments.items()}
    chosen = context.add_choice("model", translate("Model"), options, "ovr", reveal="softmax")
    experiment = experiments[chosen]
    frame = create_renderer(experiment).render_frame(experiment.fit, MEDIUM_RESOLUTION)
    snapshot = Snapshot(frame, create_loss_readouts(*losses[chosen]))
    context.set_figure(create_points_figure(experiment, MAX_PLOTTED_POINT_COUNT), snapshot)
    context.links = [PlaygroundLink(experiment.config)]
    X = create_design_matrix(experiment, experiment.dataset.validation.X)
    totals = formulas.compute_scores(experiments["ovr"].fit.weights, X).sum(axis=1)
    return {
        "min_total": totals.min(),
        "max_total": totals.max(),
        "one_vs_all_loss": losses["ovr"][1],
        "softmax_loss": losses["softmax"][1],
    }


def _build_probe(context: StepContext, reveal: float, max_height: float) -> TemplateVariables:
    """Move a point along the x₂ axis, through five classes that lie on a circle."""
    data = DataConfig("blobs", row_count=100, noise=0.15, class_count=5, validation_percent=0)
    experiment = create_experiment(data, ModelConfig())
    viewport = Viewport(-max_height - 4, max_height + 4, -2.6, max_height + 0.7, True)
    background = Frame(viewport, None)
    if context.is_answered:  # the colors would show the answer
        renderer = FrameRenderer(viewport, experiment.dataset.class_order, cutoff=LOW_SCORE_CUTOFF)
        background = renderer.render_frame(experiment.fit, MEDIUM_RESOLUTION)
    heights = create_stops(0, max_height, 0.25)
    X = create_design_matrix(experiment, np.array([(0, height) for height in heights]))
    scores = dict(zip(heights, formulas.compute_scores(experiment.fit.weights, X), strict=True))

    def create_snapshot(height: float) -> Snapshot:
        outer = create_markers(viewport, (0, height), stroke_width=30)
        inner = create_markers(viewport, (0, height), BACKGROUND_COLOR, 18)
        readouts = [
            Readout(translate("class {name}", name=name), f"{score:.2f}", color=color)
            for name, score, color in zip(
                experiment.classes, scores[height], CLASS_COLORS, strict=False
            )
        ]
        return Snapshot(replace(background, lines=(*background.lines, outer, inner)), readouts)

    slider = StepSlider(translate("probe x₂"), heights, 2.5, reveal)
    context.set_animation(
        create_scatter_figure(experiment.dataset, viewport), slider, create_snapshot
    )
    context.links = [
        PlaygroundLink(experiment.config, {"view": "class-scores", "probe": (0.0, height)})
        for height in heights
    ]
    return {"top_score": scores[reveal].max(), "height": reveal, "cutoff": LOW_SCORE_CUTOFF}


STEPS = {
    "one-vs-all": Step(build_one_vs_all, formulas.compute_scores),
    "exercise": Step(build_exercise, formulas.predict_classes),
    "softmax": Step(build_softmax, formulas.compute_softmax),
    "unknown-class": Step(
        lambda context: _build_probe(context, 0, 2.75), formulas.compute_top_score
    ),
    "extrapolation": Step(lambda context: _build_probe(context, 8, 8), formulas.compute_top_score),
}

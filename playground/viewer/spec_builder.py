"""The main viewer of an experiment. Only its current snapshot is computed here."""

from dataclasses import replace

import numpy as np

from playground.analysis.sweep import LAMBDAS
from playground.data.split_dataset import SplitDataset
from playground.experiment.config import ExperimentConfig, OptimizerConfig
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.plotting import curves
from playground.plotting.experiment_plots import create_renderer, get_default_viewport
from playground.plotting.formatting import format_number
from playground.plotting.frames import PINNED_STYLE, TRUE_BOUNDARY_STYLE, Frame, LineStyle
from playground.plotting.scatter import add_color_bar, create_scatter_figure, create_styled_line
from playground.plotting.serialization import to_json
from playground.plotting.style import CLASS_COLORS, format_label
from playground.plotting.viewport import Viewport
from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.viewer import series
from playground.viewer.options import ViewerOptions
from playground.viewer.series import DEGREES, THRESHOLDS, SnapshotOptions
from playground.viewer.snapshots import Snapshot
from playground.viewer.specs import ClassTool, Deferred, PinSpec, SliderSpec, ToolsSpec, ViewerSpec

DEFAULT_HEIGHT = "clamp(340px, 100vh - 206px, 1100px)"
PRESENTATION_HEIGHT = "max(320px, 100vh - 120px)"
PRESENTATION_HEIGHT_WITH_THRESHOLD = "max(320px, 100vh - 148px)"
PRESENTATION_FONT_SCALE = 1.4
LAMBDA_LABELS = [format_number(lam) for lam in LAMBDAS]
LAMBDA_COORDINATES = curves.get_lambda_coordinates(LAMBDAS)
THRESHOLD_LABELS = [f"{threshold:.2f}" for threshold in THRESHOLDS]

Legend = tuple[tuple[str, LineStyle], ...]


def build_viewer_spec(
    experiment: Experiment, options: ViewerOptions | None = None, unavailable_reason: str = ""
) -> ViewerSpec:
    """Return the viewer of `experiment`.

    If `unavailable_reason` is given, or the fit raises `DataError`, the plot shows that text in
    place of a model.
    """
    options = options or ViewerOptions()
    experiment = prepare_experiment(experiment, options)
    snapshot_options = get_snapshot_options(experiment, options)
    snapshot = _get_snapshot(experiment, snapshot_options, unavailable_reason)
    viewport, pin = snapshot_options.viewport, _build_pin(experiment, options)
    legend: Legend = ()
    if snapshot_options.show_true_boundary:
        legend += ((translate("true boundary"), TRUE_BOUNDARY_STYLE),)
    if pin and not pin.figure:
        legend += ((translate("pinned"), PINNED_STYLE),)
    renderer = create_renderer(experiment, viewport)
    sliders = _build_sliders(experiment, options, has_model=snapshot.frame is not None)
    default_height = DEFAULT_HEIGHT
    if options.is_presentation:
        has_threshold = any(slider.id == "threshold" for slider in sliders)
        default_height = (
            PRESENTATION_HEIGHT_WITH_THRESHOLD if has_threshold else PRESENTATION_HEIGHT
        )
    return ViewerSpec(
        figure=_get_figure(experiment, viewport, legend),
        snapshot=snapshot,
        sliders=sliders,
        colormap=renderer.get_colormap(experiment.fit.structure) if snapshot.frame else (),
        pointer_mode="zoom",
        height=options.height or default_height,
        font_scale=PRESENTATION_FONT_SCALE if options.is_presentation else 1.0,
        is_zoomed=viewport != _get_unzoomed_viewport(experiment, options),
        tools=_create_tools(experiment.dataset, options),
        pin=pin,
    )


def prepare_experiment(experiment: Experiment, options: ViewerOptions) -> Experiment:
    """Drop the test rows unless revealed, and `config.data`, which the rows already determine."""
    dataset = experiment.dataset if options.show_test else experiment.dataset.without_test_rows
    return replace(experiment, dataset=dataset).with_config(data=ExperimentConfig().data)


def get_snapshot_options(experiment: Experiment, options: ViewerOptions) -> SnapshotOptions:
    return SnapshotOptions(
        options.viewport or _get_unzoomed_viewport(experiment, options),
        options.show_true_boundary and experiment.dataset.data.distribution is not None,
        show_readouts="readouts" not in options.hidden_parts,
        show_status="status" not in options.hidden_parts,
    )


def _get_unzoomed_viewport(experiment: Experiment, options: ViewerOptions) -> Viewport:
    """Two plots side by side share their axes, which must hold the rows of both."""
    viewport, pinned = get_default_viewport(experiment), options.pinned
    if pinned and options.pin_layout == "side" and _has_same_inputs(experiment, pinned):
        return viewport.union(get_default_viewport(pinned))
    return viewport


def _has_same_inputs(first: Experiment, second: Experiment) -> bool:
    return first.dataset.data.columns == second.dataset.data.columns


def _get_snapshot(
    experiment: Experiment, options: SnapshotOptions, unavailable_reason: str = ""
) -> Snapshot:
    if unavailable_reason:
        return Snapshot(None, overlay_text=unavailable_reason)
    try:
        return experiment.cache.get_or_compute(series.build_current_snapshot, experiment, options)
    except DataError as error:
        return Snapshot(None, overlay_text=translate(error.message))


def _get_figure(experiment: Experiment, viewport: Viewport, legend: Legend = ()) -> str:
    return experiment.cache.get_or_compute(
        _encode_figure, experiment.dataset, viewport, experiment.positive, legend
    )


def _encode_figure(
    dataset: SplitDataset, viewport: Viewport, positive: str | None, legend: Legend
) -> str:
    figure = create_scatter_figure(dataset, viewport, positive, show_test=True)
    figure["data"] += [create_styled_line([None], [None], style, name) for name, style in legend]
    if legend:
        figure["layout"]["legend"]["indentation"] = 0  # a line needs the full width of its entry
    if positive is not None and dataset.data.X.shape[1] == 2:
        figure = add_color_bar(figure, dataset, positive)
    return to_json(figure)


def _build_pin(experiment: Experiment, options: ViewerOptions) -> PinSpec | None:
    if options.pinned is None:
        return None
    pinned = prepare_experiment(options.pinned, options)
    has_same_inputs = _has_same_inputs(experiment, pinned)
    viewport = get_snapshot_options(experiment, options).viewport if has_same_inputs else None
    snapshot_options = get_snapshot_options(pinned, replace(options, viewport=viewport))
    reason = "" if len(pinned.classes) > 1 else translate("its data is not here")
    snapshot = _get_snapshot(pinned, snapshot_options, reason)
    label = translate(
        "Pinned: λ = {lam}, degree {degree}",
        lam=format_number(pinned.lam, 10),
        degree=pinned.model_config.degree,
    )
    caveat = translate("not a proven optimum") if snapshot.is_warning else ""
    label = " · ".join(filter(None, [label, caveat, reason, options.pin_differences]))
    if options.pin_layout == "side" or not has_same_inputs:
        figure = _get_figure(pinned, snapshot_options.viewport)
        return PinSpec(label, PINNED_STYLE.color, snapshot, figure)
    if snapshot.frame:
        outline = pinned.cache.get_or_compute(
            _trace_pinned_frame, pinned, snapshot_options.viewport
        )
        snapshot = replace(snapshot, frame=outline)
    return PinSpec(label, PINNED_STYLE.color, snapshot)


def _trace_pinned_frame(pinned: Experiment, viewport: Viewport) -> Frame:
    line = create_renderer(pinned, viewport).trace_outline(pinned.fit.last_step, PINNED_STYLE)
    return Frame(viewport, None, (line,))


def _create_tools(dataset: SplitDataset, options: ViewerOptions) -> ToolsSpec | None:
    """Offer the classes that are present and one more, and at least two."""
    if not options.has_tools:
        return None
    present = set(dataset.class_counts)
    absent = [label for label in dataset.class_order if label not in present]
    offered = present.union(absent[: max(2 - len(present), 1)])
    classes = [
        ClassTool(label, format_label(label), CLASS_COLORS[index])
        for index, label in enumerate(dataset.class_order)
        if label in offered
    ]
    return ToolsSpec(classes, options.is_editing, options.can_undo, options.can_clear)


def _build_sliders(
    experiment: Experiment, options: ViewerOptions, has_model: bool
) -> list[SliderSpec]:
    """Each series gets an experiment without the settings that it ignores, to share its cache."""
    hidden = options.hidden_parts
    if options.is_presentation:
        hidden |= {"replay", "threshold"} if experiment.threshold == 0.5 else {"replay"}
    snapshot_options = get_snapshot_options(experiment, options)
    by_newton = experiment.with_config(optimizer=OptimizerConfig())
    lam, degree = _create_lambda_slider(experiment.lam), _create_degree_slider(experiment)
    sliders = [lam, degree]
    if has_model:
        any_lambda, any_degree = by_newton.with_config(lam=0.0), by_newton.with_model(degree=1)
        loss_chart = Deferred(
            series.build_loss_chart,
            (any_lambda.without_lambda.with_config(threshold=0.5), "verdict" not in hidden),
            Message("Finding the best λ"),
        )
        lambda_series = Deferred(
            series.build_lambda_series, (any_lambda, snapshot_options), Message("Drawing every λ")
        )
        degree_series = Deferred(
            series.build_degree_series,
            (any_degree, snapshot_options),
            Message("Fitting every degree"),
        )
        sliders = [
            replace(lam, series=lambda_series, chart=None if "loss" in hidden else loss_chart),
            replace(degree, series=degree_series),
        ]
        if experiment.positive is not None:
            sliders.append(_create_threshold_slider(experiment, snapshot_options))
        if "replay" not in hidden:
            sliders.append(_create_replay_slider(experiment, snapshot_options))
    return [
        # A hidden slider stays in the list if it has a chart.
        replace(slider, placement="hidden", series=None) if slider.id in hidden else slider
        for slider in sliders
        if slider.id not in hidden or slider.chart
    ]


def _create_lambda_slider(lam: float) -> SliderSpec:
    coordinate = curves.get_lambda_coordinate(lam)
    return SliderSpec(
        "lam",
        "λ",
        LAMBDAS,
        LAMBDA_LABELS,
        int(np.abs(LAMBDA_COORDINATES[1:] - coordinate).argmin() + 1) if lam else 0,
        cursor_coordinates=LAMBDA_COORDINATES.tolist(),
        emits_change=True,
        help=translate("The strength of the penalty. Drag it, press play, or type any value."),
        value_label="" if lam in LAMBDAS else format_number(lam, 10),
        cursor_coordinate=coordinate,
        has_text_input=True,
    )


def _create_degree_slider(experiment: Experiment) -> SliderSpec:
    return SliderSpec(
        "degree",
        translate("Polynomial degree"),
        DEGREES,
        [str(degree) for degree in DEGREES],
        DEGREES.index(experiment.config.model.degree),
        emits_change=True,
        help=translate(
            "The highest power of the inputs. A higher degree can bend the boundary more."
        ),
        short_name=translate("degree"),
        placement="secondary",
    )


def _create_threshold_slider(experiment: Experiment, options: SnapshotOptions) -> SliderSpec:
    threshold = experiment.threshold
    return SliderSpec(
        "threshold",
        translate("Threshold"),
        THRESHOLDS,
        THRESHOLD_LABELS,
        int(np.abs(np.subtract(THRESHOLDS, threshold)).argmin()),
        Deferred(
            series.build_threshold_series,
            (experiment.with_config(threshold=0.5), options),
            Message("Drawing every threshold"),
        ),
        emits_change=True,
        help=translate("The least probability at which the positive class is predicted."),
        short_name=translate("threshold"),
        value_label="" if threshold in THRESHOLDS else format_number(threshold),
        placement="secondary",
        shows_table=True,
    )


def _create_replay_slider(experiment: Experiment, options: SnapshotOptions) -> SliderSpec:
    fit = experiment.fit
    iterations = np.asarray(fit.step_iterations)[series.select_replay_indices(experiment)].tolist()
    optimal_cost = experiment.optimal_cost if experiment.is_suboptimal else None
    return SliderSpec(
        "replay",
        translate("Iteration"),
        iterations,
        [f"{iteration:,}" for iteration in iterations],
        len(iterations) - 1,
        Deferred(series.build_replay_series, (experiment, options), Message("Drawing the replay")),
        curves.create_cost_figure(fit.costs, optimal_cost),
        iterations,
        help=translate("Replay the optimizer's steps."),
        short_name=translate("step"),
        placement="chart",
    )

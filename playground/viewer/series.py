"""The snapshots of an experiment: the current one, and a series for each slider."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.analysis.metrics import (
    Metrics,
    compute_confusion_matrix,
    compute_f1,
    compute_metrics,
)
from playground.data.dataset import Rows
from playground.data.limits import MAX_DEGREE
from playground.experiment.experiment import Experiment
from playground.i18n import translate, translate_plural
from playground.model.classifier import Classifier, ModelStructure
from playground.optimizers import OPTIMIZERS
from playground.optimizers.state import Status
from playground.plotting import curves, formatting
from playground.plotting.experiment_plots import (
    create_renderer,
    get_default_viewport,
    trace_true_boundaries,
)
from playground.plotting.frames import (
    FULL_RESOLUTION,
    OPTIMUM_STYLE,
    PREVIEW_RESOLUTION,
    Frame,
    Line,
)
from playground.plotting.status import format_fit_status, format_path_status
from playground.plotting.verdict import VERDICT_NAMES
from playground.plotting.viewport import Viewport
from playground.utils import progress
from playground.utils.exceptions import DataError
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers
from playground.viewer.readouts import create_confusion_table, create_readouts
from playground.viewer.snapshots import Readout, Snapshot, encode_chart, encode_series

DEGREES = tuple(range(1, MAX_DEGREE + 1))
THRESHOLDS = tuple(percent / 100 for percent in range(1, 100))


@dataclass(frozen=True)
class SnapshotOptions:
    """The part of `ViewerOptions` on which snapshots depend. It is part of their cache key."""

    viewport: Viewport
    show_true_boundary: bool = False
    show_readouts: bool = True
    show_status: bool = True


def build_current_snapshot(
    experiment: Experiment, options: SnapshotOptions, resolution: int = FULL_RESOLUTION
) -> Snapshot:
    """Return the snapshot of the configured optimizer's last iterate."""
    factory = _SnapshotFactory(experiment, options)
    frame = factory.renderer.render_frame(experiment.fit.last_step, resolution)
    return factory.create_fit_snapshots([frame], [experiment.threshold])[0]


def build_threshold_series(experiment: Experiment, options: SnapshotOptions) -> str:
    factory = _SnapshotFactory(experiment, options)
    frames = factory.renderer.render_threshold_frames(experiment.fit.last_step, THRESHOLDS)
    return encode_series(factory.create_fit_snapshots(frames, THRESHOLDS))


def build_degree_series(experiment: Experiment, options: SnapshotOptions) -> str:
    """Return Newton's fit at each degree. Degrees past the workload limit have no snapshot."""
    snapshots: list[Snapshot | None] = []
    for degree in progress.track(DEGREES):
        try:
            experiment.check_sweep_limit(degree)
        except DataError:
            snapshots.append(None)
        else:
            at_degree = experiment.with_model(degree=degree)
            snapshots.append(build_current_snapshot(at_degree, options, 2 * PREVIEW_RESOLUTION))
    return encode_series(snapshots)


def build_lambda_series(
    experiment: Experiment, options: SnapshotOptions, resolution: int = PREVIEW_RESOLUTION
) -> str:
    """Return the optimum at each λ, with boundaries traced at `resolution`."""
    path = experiment.path
    factory = _SnapshotFactory(experiment, options)
    snapshots = factory.create_snapshots(
        path.structure, path.weights, path.lams, path.costs, resolution
    )
    return encode_series(
        [
            factory.add_status(
                snapshot, format_path_status(path, index), path.statuses[index] != Status.CONVERGED
            )
            for index, snapshot in enumerate(snapshots)
        ]
    )


def build_replay_series(experiment: Experiment, options: SnapshotOptions) -> str:
    fit, factory = experiment.fit, _SnapshotFactory(experiment, options)
    indices = select_replay_indices(experiment)
    iterations = np.asarray(fit.step_iterations)[indices].tolist()
    snapshots = factory.create_snapshots(
        fit.structure, fit.steps[indices], [fit.lam] * len(indices), fit.costs[iterations].tolist()
    )
    optimizer = translate(OPTIMIZERS[experiment.config.optimizer.name].title)
    for index, iteration in enumerate(iterations):
        status_text = translate_plural(
            "{optimizer} after {iteration:,} of its {count:,} step.",
            "{optimizer} after {iteration:,} of its {count:,} steps.",
            fit.iterations,
            optimizer=optimizer,
            iteration=iteration,
        )
        snapshots[index].data_attributes["iteration"] = str(iteration)
        snapshots[index] = factory.add_status(snapshots[index], status_text)
    return encode_series(snapshots)


def select_replay_indices(experiment: Experiment) -> list[int]:
    """Return the indices in `fit.steps` of the iterates that the replay shows."""
    fit = experiment.fit
    iterations = curves.select_replay_iterations(fit.iterations)
    return np.unique(np.searchsorted(fit.step_iterations, iterations)).tolist()


def build_loss_chart(experiment: Experiment, show_verdict: bool) -> str:
    """Return the chart of loss against λ and, if `show_verdict`, the verdict on each λ."""
    diagnosis = experiment.diagnosis
    figure = curves.create_loss_figure(experiment.path, diagnosis, show_verdict)
    # A compact legend fits on one line beside the plot.
    figure["layout"]["legend"].update(x=-0.12, font={"size": 13})
    # Plotly lays a figure out twice if it has to enlarge a margin.
    figure["layout"]["margin"].update(t=42, r=19)
    if not (diagnosis and show_verdict):
        return encode_chart(figure)
    badges = [
        (translate(VERDICT_NAMES[verdict]), curves.VERDICT_STYLES[verdict][0])
        for verdict in diagnosis.verdicts
    ]
    best_lam = diagnosis.marked_lam
    return encode_chart(figure, badges, {} if best_lam is None else {"bestLam": f"{best_lam:.10g}"})


class _SnapshotFactory:
    """Scores the test rows if `experiment` has any, so callers remove them unless revealed."""

    def __init__(self, experiment: Experiment, options: SnapshotOptions) -> None:
        self.experiment, self.options = experiment, options
        self.renderer = create_renderer(experiment, options.viewport)
        dataset = experiment.dataset
        splits = {
            "training": dataset.training,
            "validation": dataset.validation,
            "test": dataset.test,
        }
        self.rows_by_split = {split: rows for split, rows in splits.items() if len(rows.y)}

    def create_snapshots(
        self,
        structure: ModelStructure,
        weights: Floats,
        lams: Sequence[float],
        costs: Sequence[float],
        resolution: int = PREVIEW_RESOLUTION,
    ) -> list[Snapshot]:
        """Return a snapshot of each item of `weights`, at the configured threshold."""
        threshold = self.experiment.threshold
        metrics = self._compute_metrics(structure, weights)
        (true_lines,) = self._trace_true_lines([threshold])
        snapshots = []
        for index, lam in enumerate(progress.track(lams)):
            model = Classifier(structure, weights[index])
            frame = self.renderer.render_frame(model, resolution, PREVIEW_RESOLUTION)
            readouts = create_readouts(metrics, index, costs[index], structure)
            snapshots.append(
                self._create_snapshot(model, frame.add_lines(*true_lines), readouts, lam, threshold)
            )
        return snapshots

    def create_fit_snapshots(
        self, frames: Sequence[Frame], thresholds: Sequence[float]
    ) -> list[Snapshot]:
        """Return a snapshot of the configured optimizer's last iterate at each threshold."""
        experiment, fit = self.experiment, self.experiment.fit
        model, structure = fit.last_step, fit.structure
        metrics, confusions = self._compute_metrics(structure, model.weights[None]), {}
        for split, rows in self.rows_by_split.items():
            confusions[split] = _compute_confusion_matrices(model, rows, thresholds)
            metrics[split] = metrics[split]._replace(
                loss=metrics[split].loss.repeat(len(thresholds)),
                accuracy=confusions[split].trace(axis1=1, axis2=2) / len(rows.y),
                f1=compute_f1(confusions[split], structure.positive),
            )
        can_validate = all(count for _, count in experiment.dataset.class_counts.values())
        table_split = "validation" if can_validate else "training"
        status_text, snapshots = format_fit_status(experiment), []
        true_lines = self._trace_true_lines(thresholds)
        for index, threshold in enumerate(thresholds):
            frame = frames[index].add_lines(*true_lines[index], *self._trace_optimum(threshold))
            readouts = create_readouts(metrics, index, fit.costs[-1], structure)
            snapshot = self._create_snapshot(model, frame, readouts, fit.lam, threshold)
            if structure.kind.is_binary and self.options.show_readouts:
                confusion = confusions[table_split][index]
                table = create_confusion_table(
                    confusion, experiment.classes, structure.positive, table_split
                )
                snapshot = replace(snapshot, table=table)
            snapshots.append(self.add_status(snapshot, status_text, fit.status != Status.CONVERGED))
        return snapshots

    def add_status(self, snapshot: Snapshot, text: str, is_warning: bool = False) -> Snapshot:
        """A warning is shown even if the status is hidden, or the plot would mislead."""
        if is_warning or self.options.show_status:
            return replace(snapshot, status_text=text, is_warning=is_warning)
        return snapshot

    def _create_snapshot(
        self, model: Classifier, frame: Frame, readouts: list[Readout], lam: float, threshold: float
    ) -> Snapshot:
        show_readouts = self.options.show_readouts
        equation = formatting.format_boundary_equation(model, threshold, self._input_magnitudes)
        return Snapshot(
            frame,
            readouts if show_readouts else (),
            equation=equation if show_readouts else "",
            overlay_text="" if frame.has_boundary else formatting.format_missing_boundary(model),
            data_attributes={
                "lam": f"{lam:.10g}",
                "degree": str(self.experiment.model_config.degree),
                "threshold": f"{threshold:.10g}",
            },
        )

    def _compute_metrics(self, structure: ModelStructure, weights: Floats) -> dict[str, Metrics]:
        return {
            split: compute_metrics(structure, weights, *rows, self.experiment.threshold)
            for split, rows in self.rows_by_split.items()
        }

    def _trace_true_lines(self, thresholds: Sequence[float]) -> list[list[Line]]:
        if not self.options.show_true_boundary:
            return [[] for _ in thresholds]
        return [
            [line] for line in trace_true_boundaries(self.experiment, self.renderer, thresholds)
        ]

    def _trace_optimum(self, threshold: float) -> list[Line]:
        experiment = self.experiment
        if not experiment.is_suboptimal:
            return []
        resolution = FULL_RESOLUTION if threshold == experiment.threshold else PREVIEW_RESOLUTION
        renderer = replace(self.renderer, threshold=threshold)
        return [renderer.trace_outline(experiment.optimum, OPTIMUM_STYLE, resolution)]

    @lazy_property
    def _input_magnitudes(self) -> Floats:
        bounds = np.reshape(get_default_viewport(self.experiment)[:4], (2, 2))
        return np.abs(bounds).max(axis=1)[: self.experiment.dataset.data.X.shape[1]]


def _compute_confusion_matrices(
    model: Classifier, rows: Rows, thresholds: Sequence[float]
) -> Integers:
    structure, scores = model.structure, model.compute_scores(rows.X)
    actual = structure.encode_labels(rows.y)
    predictions = (structure.predict_class_indices(scores, threshold) for threshold in thresholds)
    return np.array(
        [compute_confusion_matrix(actual, each, len(structure.classes)) for each in predictions]
    )

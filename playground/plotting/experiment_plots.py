"""The viewport, the renderer and the scatter plot of an experiment."""

from collections.abc import Sequence

from playground.experiment.experiment import Experiment
from playground.plotting.frames import FrameRenderer, Line
from playground.plotting.scatter import create_scatter_figure
from playground.plotting.style import Figure
from playground.plotting.viewport import Viewport


def get_default_viewport(experiment: Experiment) -> Viewport:
    """Return the viewport of the rows before any edits, so that drawing leaves the axes fixed."""
    dataset = experiment.dataset.unedited or experiment.dataset
    is_generated = dataset.data.distribution is not None
    return Viewport.from_points(dataset.data.X, is_generated, len(dataset.class_counts))


def create_renderer(experiment: Experiment, viewport: Viewport | None = None) -> FrameRenderer:
    viewport = viewport or get_default_viewport(experiment)
    return FrameRenderer(viewport, experiment.dataset.class_order, experiment.threshold)


def create_points_figure(experiment: Experiment, max_point_count: int = 1000) -> Figure:
    viewport = get_default_viewport(experiment)
    return create_scatter_figure(experiment.dataset, viewport, experiment.positive, max_point_count)


def trace_true_boundary(experiment: Experiment, renderer: FrameRenderer) -> Line:
    """Return the Bayes boundary of generated data."""
    return trace_true_boundaries(experiment, renderer, [renderer.threshold])[0]


def trace_true_boundaries(
    experiment: Experiment, renderer: FrameRenderer, thresholds: Sequence[float]
) -> list[Line]:
    """Return the Bayes boundary of generated data at each of `thresholds`."""
    data = experiment.dataset.data
    assert data.distribution
    return renderer.trace_true_boundaries(
        data.distribution.compute_scores,
        data.X.shape[1],
        experiment.config.positive_index,
        thresholds,
    )

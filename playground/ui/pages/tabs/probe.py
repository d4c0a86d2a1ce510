"""The probe: a point that is typed or clicked, at which a view evaluates the model."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.model.classifier import Classifier
from playground.plotting import style
from playground.plotting.experiment_plots import create_points_figure, get_default_viewport
from playground.plotting.formatting import get_input_symbols
from playground.plotting.frames import FrameRenderer
from playground.ui.components.controls import TextField, render_controls
from playground.ui.components.viewer_host import receive_viewer_events, render_viewer
from playground.ui.pages.tabs.common import CHART_HEIGHT, ViewContext, format_number_list
from playground.utils.typing import Floats
from playground.viewer.events import PointPicked, ViewerEvent
from playground.viewer.snapshots import Snapshot
from playground.viewer.specs import ViewerSpec

PLOT_KEY = "probe-plot"
MAX_EXTRAPOLATION = 1e6  # times the data's extent; beyond it a power could overflow


def receive_probe_events(change_settings: Callable[..., None]) -> None:
    def handle_event(event: ViewerEvent) -> None:
        if isinstance(event, PointPicked):
            change_settings(probe=(event.x, event.y))

    receive_viewer_events(PLOT_KEY, handle_event)


def render_probe_field(context: ViewContext) -> Floats:
    """Show the probed point in a text field, and return it with shape (input_count,).

    An input that `context.probe` lacks is at its median.
    """
    X, viewport = context.experiment.dataset.training.X, get_default_viewport(context.experiment)
    input_count = X.shape[1]
    medians = [float(f"{value:.3g}") for value in np.median(X, axis=0)]
    limits = MAX_EXTRAPOLATION * np.abs(viewport[: 2 * input_count]).reshape(-1, 2).max(axis=1)
    values = [*context.probe, *medians[len(context.probe) :]][:input_count]
    point = np.clip(values, -limits, limits)
    label = translate("Predict at {inputs} =", inputs=", ".join(get_input_symbols(input_count)))
    with st.container(width=320):
        render_controls("probe-field", [TextField("probe", label, text=format_number_list(point))])
    return point


def render_probe_plot(
    experiment: Experiment,
    model: Classifier,
    renderer: FrameRenderer,
    point: Floats,
    probability: float,
) -> None:
    """Plot `model` with a marker at `point`. With one input, its height is `probability`."""
    figure = create_points_figure(experiment)
    height = point[1] if len(point) == 2 else probability
    marker = style.create_marker(point[0], height, symbol="x", size=20) | {"cliponaxis": True}
    spec = ViewerSpec(
        {**figure, "data": [*figure["data"], marker]},
        Snapshot(renderer.render_frame(model)),
        colormap=renderer.get_colormap(model.structure),
        pointer_mode="pick",
        height=f"{CHART_HEIGHT}px",
    )
    render_viewer(PLOT_KEY, spec)

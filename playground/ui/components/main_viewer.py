"""The page's main viewer: its options from the state, and its events as events of the state."""

from dataclasses import replace

from playground.experiment.cache import SHARED_CACHE
from playground.experiment.experiment import Experiment
from playground.experiment.workload import get_fit_limit_error
from playground.i18n import translate
from playground.plotting.experiment_plots import get_default_viewport
from playground.plotting.viewport import Viewport
from playground.ui.components.setting_labels import describe_differences
from playground.ui.components.viewer_host import receive_viewer_events, render_viewer
from playground.ui.state.app_state import AppState, EnterValue, SetZoom
from playground.ui.state.settings import Settings
from playground.ui.state.store import dispatch
from playground.ui.state.user_data import (
    DRAWING,
    UPLOAD,
    UserData,
    get_edit_history,
    get_split_dataset,
)
from playground.ui.state.user_data_events import ClearEdits, DrawPoint, EraseRegion, UndoEdit
from playground.viewer import events
from playground.viewer.options import ViewerOptions
from playground.viewer.spec_builder import build_viewer_spec

VIEWER_KEY = "viewer"
SLIDER_IDS = ("lam", "degree", "threshold")
EMBEDDED_HEIGHT = "max(260px, 100vh - 130px)"  # of the plot row, with no header or toolbar


def receive_main_viewer_events() -> None:
    receive_viewer_events(VIEWER_KEY, _dispatch_viewer_event)


def create_experiment(user_data: UserData, settings: Settings) -> Experiment:
    config = settings.config
    return Experiment(get_split_dataset(user_data, config.data), config, SHARED_CACHE)


def can_fit(experiment: Experiment) -> bool:
    has_two_classes = len(experiment.classes) >= 2
    return has_two_classes and not get_fit_limit_error(experiment.dataset, experiment.model_config)


def create_viewer_options(state: AppState, experiment: Experiment) -> ViewerOptions:
    settings, pin = state.settings, state.settings.pin
    viewport = None
    if state.zoom:
        viewport = Viewport(*state.zoom, get_default_viewport(experiment).has_equal_scales)
    history = get_edit_history(state.user_data, experiment.config.data)
    pinned = create_experiment(state.user_data, pin) if pin else None
    differences = [describe_differences(pin, settings)] if pin else []
    if pinned and state.pinned_dataset:
        pinned = replace(pinned, dataset=state.pinned_dataset)
        differences.append(translate("fitted to earlier points"))
    is_embedded = settings.is_hidden("controls") and not settings.present
    return ViewerOptions(
        viewport=viewport,
        show_true_boundary=settings.truth,
        hidden_parts=settings.hide,
        is_presentation=settings.present,
        pinned=pinned,
        pin_layout="side" if settings.compare == "side" else "overlay",
        pin_differences=" · ".join(filter(None, differences)),
        show_test=settings.reveal,
        show_tools=True,
        is_editing=settings.data == DRAWING,
        can_undo=history.can_undo,
        can_clear=history.can_clear,
        height=EMBEDDED_HEIGHT if is_embedded else None,
    )


def render_main_viewer(state: AppState, experiment: Experiment, options: ViewerOptions) -> None:
    reason = _get_unavailable_reason(state, experiment, options)
    render_viewer(VIEWER_KEY, build_viewer_spec(experiment, options, reason))


def _get_unavailable_reason(state: AppState, experiment: Experiment, options: ViewerOptions) -> str:
    """Return why there is nothing to fit, or ""."""
    if len(experiment.classes) >= 2:
        return ""
    if state.settings.data == UPLOAD and not state.user_data.source and not experiment.classes:
        return translate("The link holds settings, but no data. Upload the file that goes with it.")
    if not options.has_tools:
        return translate("There is nothing to fit: a model needs points of two classes.")
    if experiment.classes:
        return translate("There is only one class. Choose another, and draw some of its points.")
    return translate("Click or drag here to draw points.")


def _dispatch_viewer_event(event: events.ViewerEvent) -> None:
    match event:
        case events.SliderChanged(slider_id, value) if slider_id in SLIDER_IDS:
            dispatch(EnterValue(slider_id, str(value)))
        case events.SliderTyped(slider_id, text) if slider_id in SLIDER_IDS:
            dispatch(EnterValue(slider_id, text))
        case events.Zoomed(bounds):
            dispatch(SetZoom(bounds))
        case events.PointDrawn(x, y, label, stroke):
            dispatch(DrawPoint(x, y, label, stroke))
        case events.RegionErased(path, radius, stroke):
            dispatch(EraseRegion(path, radius, stroke))
        case events.UndoRequested():
            dispatch(UndoEdit())
        case events.ClearRequested():
            dispatch(ClearEdits())

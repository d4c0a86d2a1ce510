"""The toolbar: presentation mode, and the Share and Download menus."""

from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.ui.components import export_menus
from playground.ui.components.controls import Button, render_controls
from playground.ui.components.main_viewer import can_fit
from playground.ui.state.app_state import AppState
from playground.viewer.options import ViewerOptions


def render_toolbar(state: AppState, experiment: Experiment, options: ViewerOptions) -> None:
    is_presenting = state.settings.present
    if is_presenting:
        button = Button("presentation", translate("Exit"), "stop-presenting", "fullscreen_exit")
    else:
        help = translate("Fill the screen with the plot, the λ slider and the loss curves.")
        button = Button(
            "presentation", translate("Present"), "start-presenting", "fullscreen", help=help
        )
    render_controls("toolbar-controls", [button], "panels.js#Toolbar", is_presenting=is_presenting)
    if not is_presenting:
        export_menus.render_share_menu()
        export_menus.render_download_menu(experiment if can_fit(experiment) else None, options)

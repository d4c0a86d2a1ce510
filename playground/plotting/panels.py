"""Small boundary plots that are shown side by side, serialized for the cache."""

from dataclasses import replace

from playground.analysis.diagnosis import get_loss_source
from playground.analysis.lambda_selection import Panel, evaluate_panel
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.model.classifier import Classifier
from playground.optimizers.state import Status
from playground.plotting.experiment_plots import create_points_figure, create_renderer
from playground.plotting.formatting import format_loss, format_number
from playground.plotting.frames import MEDIUM_RESOLUTION
from playground.plotting.scatter import create_panel_figure
from playground.plotting.serialization import to_json
from playground.plotting.style import Figure, format_plotly_label
from playground.plotting.verdict import CURVE_NAMES, VERDICT_NAMES

REST_LABEL = "\0rest"  # stands for all other classes; no class can have this name


def encode_lambda_panels(
    experiment: Experiment, lams: tuple[float, ...], show_verdict: bool
) -> list[str]:
    """Return the JSON figure of the optimum at each of `lams`, titled with its scores."""
    arguments = experiment.dataset, experiment.model_config, experiment.path, experiment.diagnosis
    panels = [evaluate_panel(*arguments, lam, experiment.threshold) for lam in lams]
    points, renderer = create_points_figure(experiment), create_renderer(experiment)
    return [
        to_json(
            create_panel_figure(
                points,
                renderer.render_frame(panel.model, MEDIUM_RESOLUTION),
                _format_panel_title(experiment, panel, show_verdict),
            )
        )
        for panel in panels
    ]


def _format_panel_title(experiment: Experiment, panel: Panel, show_verdict: bool) -> str:
    heading = f"λ = {format_number(panel.lam, 6)}"
    if show_verdict and panel.verdict:
        heading += f" · {translate(VERDICT_NAMES[panel.verdict])}"
    cost = f"J = {format_loss(panel.cost, 4)}"
    if panel.status != Status.CONVERGED:
        is_separable = panel.status == Status.SEPARABLE
        cost = translate("no optimum") if is_separable else translate("not converged")
    accuracy = translate("training accuracy {share:.1%}", share=panel.training.accuracy[0])
    losses = translate("training loss {loss}", loss=format_loss(panel.training.loss[0]))
    if panel.unseen_loss is not None:
        name = translate(CURVE_NAMES[get_loss_source(experiment.dataset)])
        losses += f" · {name} {format_loss(panel.unseen_loss)}"
    details = (
        f'<span style="font-size:13px">{line}</span>' for line in (losses, f"{cost} · {accuracy}")
    )
    return "<br>".join([f"<b>{heading}</b>", *details])


def create_classifier_panels(experiment: Experiment, model: Classifier) -> list[Figure]:
    """Return one figure for each binary classifier of the one-vs-all `model`."""
    points = create_points_figure(experiment, 300)
    class_order = (*experiment.dataset.class_order, REST_LABEL)
    renderer, figures = replace(create_renderer(experiment), class_order=class_order), []
    for index, label in enumerate(experiment.classes):
        frame = renderer.render_frame(
            model.select_binary_classifier(index, REST_LABEL), MEDIUM_RESOLUTION
        )
        bold_label = f"<b>{format_plotly_label(label)}</b>"
        title = translate("{label} vs. rest", label=bold_label)
        figures.append(create_panel_figure(points, frame, title, only=label))
    return figures

"""The viewer as one HTML file, with every degree and λ precomputed. It makes no requests."""

import base64
import gzip
import html
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from playground.analysis.sweep import LAMBDAS
from playground.experiment.config import OptimizerConfig
from playground.experiment.experiment import Experiment
from playground.experiment.workload import get_sweep_limit_error
from playground.export.bundle import bundle_modules
from playground.i18n import get_language, translate
from playground.model.penalties import PENALTIES
from playground.plotting.frames import PREVIEW_RESOLUTION
from playground.plotting.scatter import MAX_PLOTTED_POINT_COUNT
from playground.plotting.serialization import to_json
from playground.plotting.style import FONT_FAMILY
from playground.utils import progress
from playground.utils.messages import Message
from playground.viewer import series
from playground.viewer.options import ViewerOptions
from playground.viewer.snapshots import encode_series
from playground.viewer.spec_builder import (
    build_viewer_spec,
    get_snapshot_options,
    prepare_experiment,
)
from playground.viewer.specs import STYLE_CONSTANTS, SliderSpec, encode_spec

DIRECTORY = Path(__file__).resolve().parent
DEFAULT_HEIGHT = "clamp(280px, 100vh - 132px, 1000px)"
PRESENTATION_HEIGHT = "max(280px, 100vh - 175px)"
# No server refines the frame at which a slider stops, so boundaries are finer than in a drag.
BOUNDARY_RESOLUTION = 2 * PREVIEW_RESOLUTION


class HtmlPlan(NamedTuple):
    degrees: tuple[int, ...]
    reduction: Message | None  # what the file omits


def plan_html(experiment: Experiment, options: ViewerOptions) -> HtmlPlan:
    """Return what the file of `experiment` would hold, without fitting anything."""
    dataset, model_config = experiment.dataset, experiment.model_config
    degrees = tuple(
        degree
        for degree in series.DEGREES
        if not get_sweep_limit_error(dataset, replace(model_config, degree=degree))
    )
    parameters = {"degree": degrees[-1], "point_count": MAX_PLOTTED_POINT_COUNT}
    omits_degrees = degrees != series.DEGREES
    if "degree" in options.hidden_parts:
        omits_degrees = model_config.degree > degrees[-1]
        degrees = (min(model_config.degree, degrees[-1]),)
    omits_points = len(dataset.row_ids) > MAX_PLOTTED_POINT_COUNT
    reduction = None
    if omits_degrees and omits_points:
        reduction = Message(
            "The file stops at degree {degree} and draws {point_count:,} of the points. "
            "Its fits use all the training rows.",
            **parameters,
        )
    elif omits_degrees:
        reduction = Message(
            "The file stops at degree {degree}: higher degrees take too long to fit at every λ.",
            degree=degrees[-1],
        )
    elif omits_points:
        reduction = Message(
            "The file draws {point_count:,} of the points. Its fits use all the training rows.",
            point_count=MAX_PLOTTED_POINT_COUNT,
        )
    return HtmlPlan(degrees, reduction)


def create_interactive_html(experiment: Experiment, options: ViewerOptions) -> str:
    """Return the HTML document, in the current language. Every fit in it is Newton's."""
    plan = plan_html(experiment, options)
    sentences = [
        translate(
            "Logistic regression on {row_count:,} training rows. Penalty: {penalty}.",
            row_count=len(experiment.dataset.training.y),
            penalty=PENALTIES[experiment.model_config.penalty].title,
        )
    ]
    if experiment.threshold != 0.5:
        sentences.append(translate("Threshold: {threshold:g}.", threshold=experiment.threshold))
    if plan.reduction:
        sentences.append(translate(plan.reduction))
    return Template((DIRECTORY / "template.html").read_text(encoding="utf-8")).substitute(
        language=get_language(),
        title="Logistic Playground",
        description=html.escape(" ".join(sentences)),
        font_family=FONT_FAMILY,
        css=(DIRECTORY.parent / "viewer" / "static" / "viewer.css").read_text(encoding="utf-8"),
        script=bundle_modules(DIRECTORY / "static" / "file_host.js"),
        # Base64 has no "<", so no label can end its script element.
        content=_compress(_encode_content(experiment, options, plan.degrees).encode()),
        plotly=_compress_plotly(),
    )


def _encode_content(
    experiment: Experiment, options: ViewerOptions, degrees: tuple[int, ...]
) -> str:
    hidden = options.hidden_parts | {"threshold", "replay", "tools"}
    default_height = PRESENTATION_HEIGHT if options.is_presentation else DEFAULT_HEIGHT
    options = replace(options, hidden_parts=hidden, height=options.height or default_height)
    degree = min(experiment.model_config.degree, degrees[-1])
    experiment = prepare_experiment(experiment, options)
    experiment = experiment.with_config(optimizer=OptimizerConfig()).with_model(degree=degree)
    snapshot_options = get_snapshot_options(experiment, options)
    saved_snapshots, lambda_series, charts = [], [], []
    with progress.use_label(Message("Fitting every degree and λ")):
        for each in progress.track([experiment.with_model(degree=each) for each in degrees]):
            saved_snapshots.append(
                series.build_current_snapshot(each, snapshot_options, BOUNDARY_RESOLUTION)
            )
            if "lam" not in hidden:
                lambda_series.append(
                    series.build_lambda_series(each, snapshot_options, BOUNDARY_RESOLUTION)
                )
            if "loss" not in hidden:
                charts.append(series.build_loss_chart(each, "verdict" not in hidden))

    def adapt_slider(slider: SliderSpec) -> SliderSpec:
        if slider.id == "lam":
            return replace(slider, has_text_input=False, help="")
        return replace(slider, values=degrees, labels=slider.labels[: len(degrees)])

    spec = build_viewer_spec(experiment, options)
    spec = replace(spec, sliders=[adapt_slider(each) for each in spec.sliders], is_zoomed=False)
    fields = {
        "spec": encode_spec(spec, get_url=lambda _: ""),
        "style": to_json(STYLE_CONSTANTS),
        "degree": to_json(degree),
        "degrees": to_json(degrees),
        "lam": to_json(experiment.lam),
        "lambdas": to_json(LAMBDAS if lambda_series else ()),
        "saved_lambda_series": encode_series(saved_snapshots),
        "lambda_series": f"[{','.join(lambda_series)}]",
        "charts": f"[{','.join(charts)}]",
    }
    return "{" + ",".join(f'"{name}":{value}' for name, value in fields.items()) + "}"


def _compress(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, compresslevel=1, mtime=0)).decode()


@cache
def _compress_plotly() -> str:
    return _compress((files("plotly") / "package_data" / "plotly.min.js").read_bytes())

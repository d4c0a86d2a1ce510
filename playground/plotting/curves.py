"""The viewer's two charts, loss against λ and cost against iteration, and their shared axes."""

import math
from itertools import groupby
from typing import Any, NamedTuple
from unicodedata import east_asian_width

import numpy as np

from playground.analysis.diagnosis import Diagnosis, Verdict
from playground.analysis.regularization_path import RegularizationPath
from playground.i18n import translate
from playground.plotting import style
from playground.plotting.formatting import format_number
from playground.plotting.style import (
    ACCENT_COLOR,
    BACKGROUND_COLOR,
    ERROR_COLOR,
    FOREGROUND_COLOR,
    MUTED_COLOR,
    SUCCESS_COLOR,
    Figure,
)
from playground.plotting.verdict import CURVE_NAMES, VERDICT_NAMES
from playground.utils.typing import Floats

ZERO_COORDINATE = -6.7  # λ = 0 has no logarithm, so it is drawn left of the smallest λ
LAMBDA_RANGE = (-7.0, 4.1)
MAX_PLOTTED_LOSS = 1e6
VERDICT_STYLES = {  # color and opacity
    Verdict.OVERFIT: (ERROR_COLOR, 0.17),
    Verdict.SLIGHTLY_OVERFIT: (ERROR_COLOR, 0.07),
    Verdict.GOOD: (SUCCESS_COLOR, 0.17),
    Verdict.SLIGHTLY_UNDERFIT: (MUTED_COLOR, 0.08),
    Verdict.UNDERFIT: (MUTED_COLOR, 0.2),
    Verdict.DEGREE_TOO_LOW: (MUTED_COLOR, 0.14),
    Verdict.TOO_FEW_TERMS: (MUTED_COLOR, 0.14),
    Verdict.FLAT: (SUCCESS_COLOR, 0.1),
    Verdict.NEAR_BASELINE: (MUTED_COLOR, 0.14),
}


def get_lambda_coordinate(lam: float) -> float:
    """Return the coordinate of `lam` on the axis from `create_lambda_axis`."""
    return min(max(math.log10(lam), ZERO_COORDINATE), LAMBDA_RANGE[1]) if lam else ZERO_COORDINATE


def get_lambda_coordinates(lams: Any) -> Floats:
    return np.array([get_lambda_coordinate(lam) for lam in lams])


def create_lambda_axis(title: str = "λ") -> dict[str, Any]:
    ticks = {ZERO_COORDINATE: "0", -4: "10⁻⁴", -2: "0.01", 0: "1", 2: "100", 4: "10⁴"}
    return style.create_axis(
        title, range=LAMBDA_RANGE, tickvals=list(ticks), ticktext=list(ticks.values()), tickangle=0
    )


def create_loss_axis(losses: Floats, baseline_loss: float, title: str = "") -> dict[str, Any]:
    """Return an axis that crops the large losses of overfitting, which would flatten the rest."""
    top = min(losses.max(), 1.6 * max(baseline_loss, losses.min()))
    return style.create_axis(
        title or translate("log-loss"), range=[0, 1.2 * max(top, baseline_loss)]
    )


def create_loss_line(
    lams: Any, losses: Floats, name: str, color: str, width: float = 3
) -> style.Trace:
    return {
        **style.create_line(
            get_lambda_coordinates(lams), np.minimum(losses, MAX_PLOTTED_LOSS), name, color, width
        ),
        "text": [format_number(lam) for lam in lams],
        "hovertemplate": f"λ = %{{text}}<br>{name} %{{y:.3f}}<extra></extra>",
    }


def create_loss_figure(
    path: RegularizationPath, diagnosis: Diagnosis | None = None, show_verdict: bool = True
) -> Figure:
    """Plot the training and validation loss of `path` against λ, with the curve of `diagnosis`.

    If `show_verdict` is false, the bands and the best λ are omitted.
    """
    traces = [create_loss_line(path.lams, path.training.loss, translate("training"), MUTED_COLOR)]
    scale_losses = path.training.loss
    if path.validation:
        scale_losses = path.validation.loss
        name, width = translate("validation"), 2 if diagnosis else 3
        traces.append(create_loss_line(path.lams, scale_losses, name, ACCENT_COLOR, width))
    shapes: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    if diagnosis:
        scale_losses, name = diagnosis.loss, translate(CURVE_NAMES[diagnosis.source])
        start = 0 if diagnosis.has_loss_at_zero else 1
        traces.append(
            create_loss_line(path.lams[start:], scale_losses[start:], name, FOREGROUND_COLOR)
        )
        if show_verdict:
            bands = _get_verdict_bands(diagnosis)
            shapes, annotations = list(map(_create_band_shape, bands)), _create_band_labels(bands)
            if diagnosis.marked_lam is not None:
                coordinate = get_lambda_coordinate(diagnosis.best_lam)
                traces.append(style.create_marker(coordinate, diagnosis.best_loss))
                annotations.append(_create_best_lambda_label(diagnosis))
    return style.create_figure(
        traces,
        create_lambda_axis(),
        create_loss_axis(scale_losses, path.baseline_loss),
        shapes=shapes,
        annotations=annotations,
    )


def _create_best_lambda_label(diagnosis: Diagnosis) -> dict[str, Any]:
    x = get_lambda_coordinate(diagnosis.best_lam)
    return {
        # The leader line lifts the label clear of the curves, which are close together here.
        **{"x": x, "y": diagnosis.best_loss, "yanchor": "bottom", "ax": 0, "ay": -36},
        "xanchor": "left" if x < -5 else "right" if x > 2.5 else "center",
        "text": translate("best λ = {lam}", lam=format_number(diagnosis.best_lam)),
        **{"arrowcolor": FOREGROUND_COLOR, "arrowwidth": 1, "bgcolor": BACKGROUND_COLOR},
    }


class _Band(NamedTuple):
    verdict: Verdict
    left: float
    right: float


def _get_verdict_bands(diagnosis: Diagnosis) -> list[_Band]:
    """Return each run of equal verdicts, in axis coordinates."""
    coordinates = get_lambda_coordinates(diagnosis.lams)
    edges = [LAMBDA_RANGE[0], *(coordinates[:-1] + coordinates[1:]) / 2, LAMBDA_RANGE[1]]
    bands, start = [], 0
    for verdict, stops in groupby(diagnosis.verdicts):
        end = start + len(list(stops))
        bands.append(_Band(verdict, edges[start], edges[end]))
        start = end
    return bands


def _create_band_shape(band: _Band) -> dict[str, Any]:
    return {
        **{"type": "rect", "x0": band.left, "x1": band.right, "y0": 0, "y1": 1, "yref": "paper"},
        "fillcolor": style.apply_opacity(*VERDICT_STYLES[band.verdict]),
        **{"line": {"width": 0}, "layer": "below"},
    }


def _create_band_labels(bands: list[_Band]) -> list[dict[str, Any]]:
    """Label the bands, widest first. A label that would overlap another goes on a second line."""
    labels: list[dict[str, Any]] = []
    first_line_spans: list[tuple[float, float]] = []
    for verdict, left, right in sorted(bands, key=lambda band: band.left - band.right):
        name = translate(VERDICT_NAMES[verdict])
        # The width of the text on the narrowest chart, in decades of λ.
        width = sum(0.65 if east_asian_width(each) == "W" else 0.32 for each in name)
        is_slight = verdict in (Verdict.SLIGHTLY_OVERFIT, Verdict.SLIGHTLY_UNDERFIT)
        if is_slight or right - left < 0.6 * width:
            continue
        # Steep curves cross the right part of the leftmost band.
        start = left if left == LAMBDA_RANGE[0] else (left + right - width) / 2
        start = min(start, LAMBDA_RANGE[1] - width)
        overlaps = any(start < high and low < start + width for low, high in first_line_spans)
        if not overlaps:
            first_line_spans.append((start, start + width))
        labels.append(
            {
                **{"x": start + width / 2, "y": 1, "yref": "paper", "yanchor": "top"},
                **{"text": f"<b>{name}</b>", "showarrow": False, "yshift": -16 * overlaps},
                "font": {"color": VERDICT_STYLES[verdict][0]},
            }
        )
    return labels


def select_replay_iterations(iteration_count: int, max_count: int = 60) -> list[int]:
    """Return at most `max_count` iterations: all the early ones, then geometrically spaced."""
    if iteration_count < max_count:
        return list(range(iteration_count + 1))
    early_count = max_count // 3
    later = np.geomspace(early_count, iteration_count, max_count - early_count).round().astype(int)
    return [*range(early_count), *np.unique(later).tolist()]


def downsample_indices(values: Floats, max_count: int = 400) -> np.ndarray:
    """Return the indices of each segment's minimum and maximum, which preserves oscillation."""
    if len(values) <= max_count:
        return np.arange(len(values))
    segments = np.array_split(np.arange(len(values)), max_count // 2)
    extremes = [each[find(values[each])] for each in segments for find in (np.argmin, np.argmax)]
    return np.unique([*range(50), *extremes, len(values) - 1])


def create_cost_figure(costs: Floats, optimal_cost: float | None = None) -> Figure:
    """Plot J against iteration, with a dashed line at `optimal_cost` if it is given."""
    indices = downsample_indices(costs)
    trace = style.create_line(indices, costs[indices], "", FOREGROUND_COLOR, 2.5)
    if len(costs) <= 30:
        trace.update(mode="lines+markers", marker={"size": 7})
    traces = [trace]
    if optimal_cost is not None:
        traces.append(create_optimum_line(len(costs) - 1, optimal_cost, translate("optimum")))
    scale = {"type": "log"} if costs.max() > 50 * costs[0] else {"rangemode": "tozero"}
    ticks = {"dtick": 1} if len(costs) < 8 else {}
    return style.create_figure(
        traces,
        style.create_axis(translate("iteration"), **ticks),
        style.create_axis(translate("cost J"), **scale),
        translate("Cost against iteration"),
    )


def create_optimum_line(iteration_count: int, optimal_cost: float, name: str = "") -> style.Trace:
    return style.create_line([0, iteration_count], [optimal_cost] * 2, name, MUTED_COLOR, 2, "dash")

"""The confusion matrix, the ROC curve, and the class scores at a point."""

from collections.abc import Sequence

import numpy as np

from playground.analysis.metrics import RocCurve
from playground.i18n import translate
from playground.plotting import style
from playground.plotting.style import (
    ACCENT_COLOR,
    FOREGROUND_COLOR,
    MUTED_COLOR,
    Figure,
    format_plotly_label,
)
from playground.utils.typing import Floats, Integers

MAX_ROC_POINT_COUNT = 2000


def _create_class_axis(title: str, classes: Sequence[str], **settings: object) -> dict[str, object]:
    names = [format_plotly_label(name) for name in classes]
    return style.create_axis(
        title, tickvals=list(range(len(names))), ticktext=names, showgrid=False, **settings
    )


def create_confusion_figure(confusion: Integers, classes: Sequence[str]) -> Figure:
    cells = {
        **{"type": "heatmap", "z": confusion, "zmin": 0, "xgap": 3, "ygap": 3, "showscale": False},
        "colorscale": [
            [0, style.apply_opacity(ACCENT_COLOR, 0.06)],
            [1, style.apply_opacity(ACCENT_COLOR, 0.7)],
        ],
        **{"texttemplate": "%{z:,}", "hoverinfo": "skip"},
        "textfont": {"color": FOREGROUND_COLOR, "size": 26 if len(classes) < 5 else 14},
    }
    return style.create_figure(
        [cells],
        _create_class_axis(translate("predicted class"), classes, ticks=""),
        _create_class_axis(translate("actual class"), classes, autorange="reversed", ticks=""),
        translate("Confusion matrix"),
    )


def create_roc_figure(
    curve: RocCurve, confusion: Integers, positive_index: int, threshold: float
) -> Figure:
    """Plot `curve`, and mark the operating point of `confusion`, which is at `threshold`."""
    last_index = len(curve.true_positive_rate) - 1
    indices = np.unique(np.linspace(0, last_index, MAX_ROC_POINT_COUNT).astype(int))
    positive_rates = confusion[:, positive_index] / confusion.sum(axis=1)
    x, y = positive_rates[1 - positive_index], positive_rates[positive_index]
    label = translate("threshold {threshold:.2f}", threshold=threshold)
    position = f"{'bottom' if y > 0.1 else 'top'} {'right' if x < 0.6 else 'left'}"
    return style.create_figure(
        [
            style.create_line([0, 1], [0, 1], "", MUTED_COLOR, 1.5, "dash"),
            style.create_line(
                curve.false_positive_rate[indices], curve.true_positive_rate[indices]
            ),
            style.create_marker(x, y, label, FOREGROUND_COLOR, position),
        ],
        style.create_axis(translate("false positive rate"), range=[-0.02, 1.02]),
        style.create_axis(translate("true positive rate (recall)"), range=[-0.02, 1.02]),
        translate("ROC curve: area {area:.3f}", area=curve.area),
    )


def create_score_bar_figure(
    scores: Floats, classes: Sequence[str], colors: Sequence[str], title: str
) -> Figure:
    """Plot one bar per class. `title`, already translated, is followed by the sum of `scores`."""
    bars = {
        **{"type": "bar", "x": list(range(len(scores))), "y": scores, "marker": {"color": colors}},
        **{"texttemplate": "%{y:.2f}", "textposition": "outside", "hoverinfo": "skip"},
    }
    return style.create_figure(
        [bars],
        _create_class_axis("", classes),
        style.create_axis(range=[0, 1.25], tickvals=[0, 0.5, 1]),
        translate("{title}: sum {total:.2f}", title=title, total=scores.sum()),
    )

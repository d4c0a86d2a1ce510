"""The plot of the input plane: axes and points, alone or with a frame."""

import io
from typing import Any

import numpy as np
from PIL import Image

from playground.data.dataset import Rows
from playground.data.split_dataset import SplitDataset
from playground.i18n import translate
from playground.plotting import style
from playground.plotting.frames import MAX_OPACITY, Frame, LineStyle
from playground.plotting.serialization import encode_png_url
from playground.plotting.style import (
    BACKGROUND_COLOR,
    CLASS_COLORS,
    CLASS_SYMBOLS,
    FOREGROUND_COLOR,
    Figure,
    Trace,
    format_plotly_label,
)
from playground.plotting.viewport import RUG_SPACING, Viewport
from playground.utils.typing import Floats, Mask

MAX_PLOTTED_POINT_COUNT = 5000


def create_scatter_figure(
    dataset: SplitDataset,
    viewport: Viewport,
    positive: str | None = None,
    max_point_count: int = MAX_PLOTTED_POINT_COUNT,
    show_test: bool = False,
) -> Figure:
    """Plot training rows filled, validation rows hollow and, if `show_test`, test rows outlined.

    `positive` is the positive one of two classes, and None for any other class count.
    """
    data, plotted_mask = dataset.data, _select_plotted_rows(dataset, max_point_count)
    input_count = data.X.shape[1]
    test_stride = max(-(-3 * len(dataset.test.y) // max_point_count), 1)
    test = Rows(*(array[:: test_stride if show_test else 1] for array in dataset.test))
    show_test = show_test and len(test.y) > 0
    size = float(np.interp(plotted_mask.sum(), [100, 400, 3000], [11, 8, 4]))
    coordinates = get_point_coordinates(dataset, positive)
    position = "%{x:.4~g}" + (", %{y:.4~g}" if input_count == 2 else "")

    def create_trace(
        label: str, split: str, points: Floats, fill: str, outline: str, outline_width: float
    ) -> Trace:
        name = format_plotly_label(label)
        return {
            **{"type": "scatter", "mode": "markers", "x": points[:, 0], "y": points[:, 1]},
            "marker": {
                "symbol": CLASS_SYMBOLS[dataset.class_order.index(label)],
                **{"size": size, "color": fill, "line": {"color": outline, "width": outline_width}},
            },
            "name": name,
            "showlegend": outline == BACKGROUND_COLOR,
            "hovertemplate": f"{name} ({split})<br>{position}<extra></extra>",
        }

    traces = []
    for label in dataset.class_counts:
        color, mask = (
            CLASS_COLORS[dataset.class_order.index(label)],
            plotted_mask & (data.y == label),
        )
        training = coordinates[mask & ~dataset.validation_mask]
        validation = coordinates[mask & dataset.validation_mask]
        traces += [
            create_trace(
                label, translate("training"), training, color, BACKGROUND_COLOR, size / 11
            ),
            create_trace(
                label, translate("validation"), validation, BACKGROUND_COLOR, color, size / 5
            ),
        ]
        if show_test:
            points = get_point_coordinates(dataset, positive, test)[test.y == label]
            traces.append(
                create_trace(label, translate("test"), points, color, FOREGROUND_COLOR, size / 5)
            )

    if input_count == 2:
        y_title = format_plotly_label(data.columns[1])
    elif positive is None:
        y_title = translate("probability")
    else:
        y_title = f"P({format_plotly_label(positive)})"
    frame = {"showgrid": False, "mirror": True, "showline": True, "constrain": "domain"}
    x_axis = style.create_axis(
        format_plotly_label(data.columns[0]),
        range=[viewport.left, viewport.right],
        fixedrange=False,
        **frame,
    )
    x_axis["title"]["standoff"] = 0  # leaves room for a subscript in the margin
    y_axis = style.create_axis(
        y_title, range=[viewport.bottom, viewport.top], fixedrange=input_count == 1, **frame
    )
    if viewport.has_equal_scales:
        y_axis["scaleanchor"] = "x"
    figure = style.create_figure(traces, x_axis, y_axis)
    figure["layout"].update(
        showlegend=True,
        # The margins hold a legend and a color bar, so the axes stay fixed as classes are drawn.
        margin={"l": 52, "r": 56 if input_count == 2 else 12, "t": 44, "b": 49},
        annotations=_create_split_key(dataset, plotted_mask, show_test),
    )
    figure["layout"]["legend"].update(itemclick=False, itemdoubleclick=False, itemsizing="constant")
    if len(dataset.class_counts) > 6:
        figure["layout"]["legend"].update(indentation=-14)
    return figure


def get_point_coordinates(
    dataset: SplitDataset, positive: str | None, rows: Rows | None = None
) -> Floats:
    """Return where `rows` (by default `dataset.non_test`) are plotted, as (row_count, 2).

    With one input, two classes are at heights 0 and 1, and more are in rows below the curves.
    """
    X, y = rows or dataset.non_test
    if X.shape[1] == 2:
        return X
    heights = np.zeros(len(y))
    if positive is not None:
        heights[y == positive] = 1
    else:
        for index, label in enumerate(dataset.class_counts):
            heights[y == label] = -RUG_SPACING * (index + 1)
    return np.column_stack([X[:, 0], heights])


def add_color_bar(figure: Figure, dataset: SplitDataset, positive: str) -> Figure:
    """Return `figure` with the color scale of a two-class frame."""
    negative = next(
        label for label in (*dataset.class_counts, *dataset.class_order) if label != positive
    )
    low, high = (CLASS_COLORS[dataset.class_order.index(label)] for label in (negative, positive))
    stops = [(0, low, MAX_OPACITY), (0.5, low, 0), (0.5, high, 0), (1, high, MAX_OPACITY)]
    marker = {
        **{"color": [0], "cmin": 0, "cmax": 1},
        "colorscale": [[at, style.apply_opacity(color, opacity)] for at, color, opacity in stops],
        "colorbar": {
            "title": {
                "text": f"P({format_plotly_label(positive)})",
                "side": "top" if len(positive) < 3 else "right",
            },
            **{"thickness": 10, "len": 0.6, "x": 1.01, "xpad": 2, "outlinewidth": 0},
            "tickvals": [0, 0.5, 1],
        },
    }
    bar = {"x": [None], "y": [None], "mode": "markers", "showlegend": False, "marker": marker}
    return {**figure, "data": [*figure["data"], bar]}


def create_styled_line(x: Any, y: Any, line_style: LineStyle, name: str = "") -> Trace:
    dash = "dash" if line_style.dashed else "solid"
    trace = style.create_line(x, y, name, line_style.color, line_style.width, dash)
    return {**trace, "opacity": line_style.opacity, "hoverinfo": "skip", "hovertemplate": ""}


def create_boundary_figure(points: Figure, frame: Frame, **layout: Any) -> Figure:
    """Return one Plotly figure with `frame` beneath the scatter plot `points`."""
    lines = [create_styled_line(each[:, 0], each[:, 1], style) for each, style in frame.lines]
    images = [_create_layout_image(frame.image, frame.viewport)] if frame.image else []
    return {
        "data": lines + points["data"],
        "layout": {**points["layout"], "images": images, **layout},
    }


def create_panel_figure(
    points: Figure, frame: Frame, title: str, only: str | None = None
) -> Figure:
    """Return a small multiple: a title, smaller points, and no axis labels or legend.

    If `only` names a class, the other classes' points are faint.
    """
    layout = points["layout"]
    unlabeled = {"title": None, "showticklabels": False, "fixedrange": True}
    traces = [
        {
            **trace,
            "marker": {**trace["marker"], "size": (0.5 if only else 0.7) * trace["marker"]["size"]},
            "opacity": 1 if only is None or trace["name"] == format_plotly_label(only) else 0.25,
        }
        for trace in points["data"]
    ]
    return create_boundary_figure(
        {**points, "data": traces},
        frame,
        title={**layout["title"], "text": title, "x": 0.5, "pad": {"t": 16}},
        showlegend=False,
        annotations=[],
        margin={"l": 4, "r": 4, "b": 4, "t": 32 + 20 * title.count("<br>")},
        xaxis=layout["xaxis"] | unlabeled,
        yaxis=layout["yaxis"] | unlabeled | {"constraintoward": "top"},
    )


def _create_layout_image(png: bytes, viewport: Viewport) -> dict[str, Any]:
    width, height = Image.open(io.BytesIO(png)).size
    cell_width = (viewport.right - viewport.left) / (width - 1)
    cell_height = (viewport.top - viewport.bottom) / (height - 1)
    return {
        "source": encode_png_url(png),
        **{"xref": "x", "yref": "y", "sizing": "stretch", "layer": "below"},
        **{"x": viewport.left - cell_width / 2, "sizex": cell_width * width},
        **{"y": viewport.top + cell_height / 2, "sizey": cell_height * height},
    }


def _create_split_key(
    dataset: SplitDataset, plotted_mask: Mask, show_test: bool
) -> list[dict[str, Any]]:
    """Return the annotation that explains the markers, if one is needed."""
    markers = [translate("○ validation")] if dataset.validation_mask.any() else []
    if show_test:
        markers.append(translate("◉ test"))
    lines = ["  ".join([translate("● training"), *markers])] if markers else []
    if not plotted_mask.all():
        lines.append(
            translate(
                "showing {plotted_count:,} of {row_count:,} rows; the fit uses all",
                plotted_count=int(plotted_mask.sum()),
                row_count=len(plotted_mask),
            )
        )
    annotation = {
        **{"x": 1, "xref": "x domain", "xanchor": "right", "align": "right"},
        **{"y": 0, "yref": "y domain", "yanchor": "bottom"},
        **{"text": "<br>".join(lines), "showarrow": False},
        **{"bgcolor": BACKGROUND_COLOR, "opacity": 0.85},
    }
    return [annotation] if lines else []


def _select_plotted_rows(dataset: SplitDataset, max_count: int) -> Mask:
    """Select every drawn point and at most `max_count` other rows, regardless of the edits."""
    row_ids = dataset.row_ids
    if len(row_ids) <= max_count:
        return np.ones(len(row_ids), dtype=bool)
    unedited_ids = (dataset.unedited or dataset).row_ids
    # The split uses another random stream, so this sample is independent of it.
    sampled_ids = np.random.default_rng(0).permutation(unedited_ids)[:max_count]
    return np.isin(row_ids, sampled_ids) | (row_ids < 0)

"""Probability as height over the plane of two inputs."""

import numpy as np

from playground.data.split_dataset import SplitDataset
from playground.model.classifier import Classifier
from playground.plotting import style
from playground.plotting.style import CLASS_COLORS, Figure, format_plotly_label
from playground.plotting.viewport import Viewport

MAX_POINT_COUNT = 500


def create_surface_figure(
    model: Classifier, dataset: SplitDataset, viewport: Viewport, class_index: int
) -> Figure:
    """Plot the probability of one class, with its rows at height 1 and the others at 0."""
    structure, (x, y) = model.structure, viewport.create_grid_axes(60)
    scores = structure.features.evaluate_grid(np.atleast_2d(model.weights), [x, y])
    height = np.exp(
        structure.compute_log_probabilities(scores.reshape(len(scores), -1))[class_index]
    )
    height = height.reshape(len(y), len(x))
    name = structure.classes[class_index]
    class_color = CLASS_COLORS[dataset.class_order.index(name)]
    other_color = (
        CLASS_COLORS[dataset.class_order.index(structure.classes[1 - class_index])]
        if len(structure.classes) == 2
        else style.MUTED_COLOR
    )
    surface = {
        **{"type": "surface", "x": x, "y": y, "z": height},
        **{
            "colorscale": [[0, other_color], [0.5, "#f1f1f1"], [1, class_color]],
            "cmin": 0,
            "cmax": 1,
        },
        **{"showscale": False, "opacity": 0.92, "hovertemplate": "%{z:.1%}<extra></extra>"},
    }
    stride = -(-len(dataset.training.y) // MAX_POINT_COUNT)
    X, is_class = dataset.training.X[::stride], dataset.training.y[::stride] == name
    marker = {
        "size": 3,
        "color": np.where(is_class, class_color, other_color),
        "line": {"color": style.FOREGROUND_COLOR, "width": 1},
    }
    points = {
        **{"type": "scatter3d", "mode": "markers", "x": X[:, 0], "y": X[:, 1], "z": 1.0 * is_class},
        **{"marker": marker, "hoverinfo": "skip"},
    }
    titles = [*map(format_plotly_label, dataset.data.columns), f"P({format_plotly_label(name)})"]
    scene = {
        f"{axis}axis": {"title": {"text": title}, "gridcolor": style.MUTED_COLOR, "nticks": 5}
        for axis, title in zip("xyz", titles, strict=True)
    }
    # Put the camera on the low side, so that the slope is visible.
    slope = [np.diff(height, axis=axis).sum() for axis in (1, 0)]
    angle = np.arctan2(slope[1], slope[0]) + np.pi + 0.5
    eye = {"x": 1.8 * np.cos(angle), "y": 1.8 * np.sin(angle), "z": 0.9}
    camera = {"eye": eye, "center": {"z": -0.15}}
    return style.create_figure(
        [surface, points],
        {"visible": False},
        {"visible": False},
        scene={**scene, "aspectratio": {"x": 1.3, "y": 1.1, "z": 0.5}, "camera": camera},
        margin=dict.fromkeys("lrtb", 0),
        showlegend=False,
        uirevision="camera",
    )

import io
import tracemalloc

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image

import playground as pg
from playground.analysis.coefficients import get_entry_order
from playground.analysis.regularization_path import compute_regularization_path
from playground.data.split_dataset import PointEdits, SplitDataset
from playground.model.classifier import Classifier
from playground.model.problem import ModelConfig
from playground.plotting import curves, formatting
from playground.plotting.frames import FrameRenderer
from playground.plotting.scatter import create_boundary_figure, create_scatter_figure
from playground.plotting.style import CLASS_COLORS, parse_hex_color
from playground.plotting.viewport import Viewport


def fit_and_render(data, class_order=None, threshold=0.5, cutoff=0.0, **settings):
    fit, viewport = pg.fit(data.X, data.y, **settings), Viewport.from_points(data.X)
    return fit, FrameRenderer(
        viewport, class_order or data.classes, threshold, cutoff
    ).render_frame(fit)


def get_pixels_and_coordinates(frame):
    pixels = np.asarray(Image.open(io.BytesIO(frame.image)).convert("RGBA"))
    left, right, bottom, top, _ = frame.viewport
    grid = np.meshgrid(
        np.linspace(left, right, pixels.shape[1]), np.linspace(top, bottom, pixels.shape[0])
    )
    return pixels.reshape(-1, 4), np.column_stack([axis.ravel() for axis in grid])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("moons", {}),
        ("moons", {"positive": "0"}),
        ("tumours", {}),
        ("blobs", {}),
        ("blobs", {"multiclass": "softmax"}),
    ],
)
def test_every_pixel_has_the_predicted_class_color(name, settings):
    data = pg.generate(name)
    class_order = ["absent", *data.classes]  # a missing class must not shift the other colors
    fit, frame = fit_and_render(data, class_order, degree=4, **settings)
    pixels, coordinates = get_pixels_and_coordinates(frame)
    coordinates = coordinates[:, : data.X.shape[1]]
    is_confident = fit.predict_proba(coordinates).max(axis=1) > 0.51
    expected = [
        parse_hex_color(CLASS_COLORS[class_order.index(label)])
        for label in fit.predict(coordinates[is_confident])
    ]
    assert (pixels[is_confident, :3] == expected).all()


@pytest.mark.parametrize("threshold", [0.5, 0.9])
def test_boundary_is_accurate_to_a_pixel_at_degree_12(threshold):
    fit, frame = fit_and_render(pg.generate("spirals"), threshold=threshold, degree=12, lam=1e-4)
    points = frame.lines[0].points
    points = points[np.isfinite(points[:, 0])]
    pixel_size = (frame.viewport.right - frame.viewport.left) / 480
    steps = pixel_size * np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)])
    neighborhood = np.array([fit.predict_proba(points + step)[:, 1] for step in steps])
    assert len(points) > 1000
    assert ((neighborhood.min(axis=0) <= threshold) & (threshold <= neighborhood.max(axis=0))).all()


def test_gray_marks_only_where_every_raw_score_is_low():
    fit, frame = fit_and_render(pg.generate("blobs", classes=6), cutoff=0.3, degree=1)
    pixels, coordinates = get_pixels_and_coordinates(frame)
    is_low = (1 / (1 + np.exp(-fit.compute_scores(coordinates)))).max(axis=0) < 0.3
    assert 0 < is_low.mean() < 1
    assert ((pixels[:, :3] == parse_hex_color(CLASS_COLORS[-1])).all(axis=1) == is_low).all()


def test_the_grid_does_not_grow_with_the_units():
    data, peaks = pg.generate("moons"), []
    for units in ([1, 1], [1, 1], [20, 50_000]):
        tracemalloc.start()
        fit_and_render(pg.Dataset(data.X * units, data.y, data.columns), degree=3)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]


def test_plotly_accepts_the_figures():
    dataset = SplitDataset.from_dataset(pg.generate("moons", rows=6000), 0.3)
    fit, frame = fit_and_render(dataset.data, degree=2)
    figure = go.Figure(
        create_boundary_figure(create_scatter_figure(dataset, frame.viewport, "1"), frame)
    )
    validation_count = sum(
        len(trace.x) for trace in figure.data if "(validation)" in trace.hovertemplate
    )
    assert validation_count == pytest.approx(0.3 * 5000, abs=60)
    assert "5,000 of 6,000" in figure.layout.annotations[0].text
    assert go.Figure(curves.create_cost_figure(fit.costs, 0.1)).data[0].y[-1] == fit.cost
    path = compute_regularization_path(dataset, ModelConfig(2))
    assert len(go.Figure(curves.create_loss_figure(path)).data[0].x) == 62


@pytest.mark.parametrize(
    ("theta", "threshold", "text"),
    [
        ([-6.04, 2, 2], 0.5, "x₁ + x₂ = 3.02"),
        ([1, 0, -4], 0.5, "x₂ = 0.25"),
        ([-1, 0, 0, 1, 0, 1], 0.5, "x₁² + x₂² = 1"),
        ([0, 1, -2], 1 / (1 + np.exp(3)), "x₁ − 2 x₂ = −3"),
        ([1, 0, 0], 0.5, ""),
    ],
)
def test_equations(theta, threshold, text):
    data = pg.generate("line")
    structure = pg.fit(data.X, data.y, degree=len(theta) // 3, standardize=False).structure
    assert (
        formatting.format_boundary_equation(
            Classifier(structure, np.array(theta, dtype=float)), threshold
        )
        == text
    )


def test_under_l1_a_circles_squares_enter_first():
    path = compute_regularization_path(
        SplitDataset.from_dataset(pg.generate("circle", rows=1000)), ModelConfig(3, "l1")
    )
    names = formatting.format_monomials(path.structure.features)
    assert {names[j] for j in get_entry_order(path)[:2]} == {"x₁²", "x₂²"}


def test_edits_move_no_other_row_and_do_not_change_which_are_plotted():
    dataset = SplitDataset.from_dataset(pg.generate("moons"), 0.3)
    edited = dataset.apply_edits(PointEdits(((9, 9, "2"), (8, 8, "0")), frozenset({5, 199, -2})))
    assert edited.validation_mask.tolist() == [*np.delete(dataset.validation_mask, [5, 199]), False]
    assert edited.data.X.tolist() == [*np.delete(dataset.data.X, [5, 199], 0).tolist(), [9, 9]]
    viewport = Viewport.from_points(dataset.data.X)
    figures = (create_scatter_figure(each, viewport, None, 50) for each in (dataset, edited))
    before, after = ({x for trace in figure["data"] for x in trace["x"]} for figure in figures)
    assert after == before - set(dataset.data.X[[5, 199], 0]) | {9}

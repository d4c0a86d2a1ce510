import base64
import io

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from PIL import Image

import playground as pg
from tests import oracles

DATA = pg.generate("moons")
X, Y = pd.DataFrame(DATA.X, columns=["height", "weight"]), DATA.y.astype(int)
FIT = pg.fit(X, Y, degree=3)


@pytest.mark.parametrize("points", [(), (X[["weight", "height"]], Y), (X[Y == 1], Y[Y == 1] * 1.0)])
def test_boundary_is_the_half_probability_contour_with_named_axes(points):
    figure = pg.plot_boundary(FIT, *points)
    assert isinstance(figure, go.Figure)
    assert [figure.layout[axis].title.text for axis in ("xaxis", "yaxis")] == list(X.columns)
    line = np.column_stack([figure.data[0].x, figure.data[0].y])
    probabilities = (
        oracles.create_pipeline(3, 1).fit(DATA.X, Y).predict_proba(line[~np.isnan(line[:, 0])])
    )
    assert probabilities == pytest.approx(0.5, abs=2e-3)
    plotted = {x for trace in figure.data if trace.name and trace.marker.symbol for x in trace.x}
    assert plotted == (set(points[0]["height"]) if points else set())
    assert sorted(trace.name for trace in figure.data if trace.showlegend) == ["0", "1"]


@pytest.mark.parametrize("name", ["tumours", "blobs"])
def test_boundary_of_one_input_and_of_three_classes(name):
    data = pg.generate(name)
    figure = pg.plot_boundary(pg.fit(data.X, data.y), data.X, data.y)
    assert sum(len(trace.x) for trace in figure.data if trace.marker.symbol) == len(data.y)
    assert figure.layout.images[0].source.startswith("data:image/png")


def test_cost_curve_runs_from_log_two_to_the_optimum():
    costs = pg.plot_cost(FIT).data[0].y
    assert [costs[0], costs[-1]] == pytest.approx(
        [np.log(2), oracles.compute_optimal_cost(X, Y, 3, 1)], 1e-5
    )


@pytest.mark.parametrize("lams", [[1e6, 0, 1, 1e-9], [1], [0], np.logspace(-3, 3, 20)])
def test_validation_curve_shows_every_lambda_in_order(lams):
    cv = pg.cross_validate(X, Y, lams, degree=2)
    curve, _, least, simplest = pg.plot_validation_curve(cv).data[2:]
    order = np.argsort(lams)
    assert curve.y == pytest.approx(cv.loss[order])
    assert (np.diff(curve.x) > 0).all()
    coordinates = dict(zip(cv.lams[order], curve.x, strict=True))
    assert [*least.x, *simplest.x] == [coordinates[cv.best], coordinates[cv.one_standard_error]]


@pytest.mark.parametrize(("low", "high"), [(1.1, 3), (0.2, 0.9), (2, 80), (0.01, 100)])
def test_validation_curve_has_ticks_within_any_range(low, high):
    cv = pg.cross_validate(X, Y, np.linspace(low, high, 12))
    axis = pg.plot_validation_curve(cv).layout.xaxis
    lams = np.array(axis.ticktext, dtype=float)
    assert len(lams) >= 3
    assert low <= lams.min() < lams.max() <= high
    assert np.log10(lams) == pytest.approx(axis.tickvals)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (pg.plot_boundary, (X, Y), "must be a Fit"),
        (pg.plot_boundary, (FIT, X), "both X and y"),
        (pg.plot_boundary, (FIT, X, Y + 1), "label 2"),
        (pg.plot_boundary, (FIT, X.rename(columns={"height": "age"}), Y), "columns"),
        (pg.plot_cost, (None,), "must be a Fit"),
        (pg.plot_validation_curve, (FIT,), "must be a CrossValidation"),
    ],
)
def test_bad_arguments_are_refused(function, arguments, message):
    with pytest.raises(pg.DataError, match=message):
        function(*arguments)


def test_image_colors_follow_the_predicted_class():
    fit = pg.fit(DATA.X, DATA.y, degree=3)
    layer = pg.plot_boundary(fit).layout.images[0]
    pixels = np.asarray(
        Image.open(io.BytesIO(base64.b64decode(layer.source.split(",")[1]))).convert("RGBA")
    )
    rows = ((layer.y - DATA.X[:, 1]) / layer.sizey * pixels.shape[0]).astype(int)
    columns = ((DATA.X[:, 0] - layer.x) / layer.sizex * pixels.shape[1]).astype(int)
    red, _, blue, _ = pixels[rows, columns].T
    probability = fit.predict_proba(DATA.X)[:, 1]
    is_clear = np.abs(probability - 0.5) > 0.1
    assert ((red > blue) == (probability > 0.5))[is_clear].all()


def test_column_names_are_escaped():
    figure = pg.plot_boundary(pg.fit(X.rename(columns={"height": "<b>x</b>"}), Y))
    assert figure.layout.xaxis.title.text == "&lt;b&gt;x&lt;/b&gt;"


def test_title_says_when_a_fit_is_not_the_optimum():
    with pytest.warns(pg.ConvergenceWarning):
        fit = pg.fit(X, Y, optimizer="gd", max_iter=5)
    for plot in (pg.plot_boundary, pg.plot_cost):
        assert "stopped" in plot(fit).layout.title.text
        assert plot(FIT).layout.title.text.endswith(": the optimum")

"""The page's plots as Plotly figure objects, for the Python API."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from playground.analysis.cross_validation import CrossValidation
from playground.analysis.lambda_selection import LambdaSelection
from playground.data.dataset import Dataset
from playground.data.split_dataset import SplitDataset
from playground.model.checks import check_indexes_match, factorize_column, validate_inputs
from playground.model.result import Fit
from playground.optimizers.state import Status
from playground.plotting import curves, style
from playground.plotting.formatting import format_loss, format_number, get_input_symbols
from playground.plotting.frames import FrameRenderer
from playground.plotting.overfitting import create_cross_validation_figure
from playground.plotting.scatter import add_color_bar, create_boundary_figure, create_scatter_figure
from playground.plotting.viewport import Viewport
from playground.utils.exceptions import DataError
from playground.utils.typing import Floats, Labels


def plot_boundary(fit: Fit, X: ArrayLike | None = None, y: ArrayLike | None = None) -> go.Figure:
    """Plot the probabilities and the decision boundary of `fit`, with optional points.

    Parameters
    ----------
    fit : Fit
    X : array-like of shape (row_count, input_count), optional
        Points to draw. The plot covers them and the training rows. A DataFrame is matched by name.
    y : array-like of shape (row_count,), optional
        Their labels, each one of `fit.classes`. Required with `X`.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    _check_type("fit", fit, Fit)
    structure, input_count = fit.structure, fit.structure.features.input_count
    classes = tuple(map(str, fit.classes.tolist()))
    inputs, labels = _validate_points(fit, X, y)
    names = structure.input_names or getattr(X, "columns", ())
    if not any(isinstance(name, str) for name in names):
        names = get_input_symbols(input_count)
    dataset = SplitDataset.from_dataset(Dataset(inputs, labels, tuple(map(str, names))))
    dataset = replace(dataset, class_order=classes)
    assert structure.input_bounds is not None
    viewport = Viewport.from_points(
        np.vstack([structure.input_bounds, inputs]), False, len(classes)
    )
    positive = classes[structure.positive] if structure.kind.is_binary else None
    points = create_scatter_figure(dataset, viewport, positive)
    # A class with no points still needs a legend entry for the color of its region.
    points["data"] += [
        style.create_line([None], [None], style.format_plotly_label(label), color, 10)
        for label, color in zip(classes, style.CLASS_COLORS, strict=False)
        if label not in dataset.class_counts
    ]
    if positive is not None and input_count == 2:
        points = add_color_bar(points, dataset, positive)
    frame = FrameRenderer(viewport, classes).render_frame(fit)
    return _create_plotly_figure(create_boundary_figure(points, frame), _format_fit_title(fit))


def plot_cost(fit: Fit) -> go.Figure:
    """Plot J against iteration.

    Parameters
    ----------
    fit : Fit

    Returns
    -------
    plotly.graph_objects.Figure
    """
    _check_type("fit", fit, Fit)
    return _create_plotly_figure(curves.create_cost_figure(fit.costs), _format_fit_title(fit))


def plot_validation_curve(cv: CrossValidation) -> go.Figure:
    """Plot the held-out loss against λ, with its standard error and the two choices of λ.

    Parameters
    ----------
    cv : the result of `cross_validate`

    Returns
    -------
    plotly.graph_objects.Figure
        The x coordinate is log₁₀ λ, and λ = 0 is drawn left of the smallest other value.
    """
    _check_type("cv", cv, CrossValidation)
    order = np.argsort(cv.lams)
    curve = replace(cv, lams=cv.lams[order], loss=cv.loss[order], error=cv.error[order])
    selection = LambdaSelection(curve, allow_zero_lambda=cv.best == 0)
    figure = create_cross_validation_figure(selection, float(curve.loss.min()), cv.best, True)
    _fit_lambda_axis(figure, curve, selection)
    title = f"Least loss at λ = {format_number(cv.best)}"
    return _create_plotly_figure(figure, title if cv.exact else f"{title}; not all fits converged")


def _fit_lambda_axis(
    figure: style.Figure, curve: CrossValidation, selection: LambdaSelection
) -> None:
    """Replace the page's axes, which cover only the slider's stops, with ones that fit `curve`."""
    positive = curve.lams[curve.lams > 0]
    low, high = np.log10(positive[[0, -1]]) if len(positive) else (0.0, 0.0)
    x = np.log10(np.where(curve.lams > 0, curve.lams, 10 ** (low - 1)))
    *lines, threshold, least, simplest = figure["data"]
    for trace in lines:
        trace["x"] = x
    threshold["x"] = x[[0, -1]]
    least["x"], simplest["x"] = x[[selection.least_index]], x[[selection.one_standard_error_index]]
    powers = np.arange(np.ceil(low), high + 1e-9, max((high - low) // 8, 1))
    if len(x) <= 9:
        ticks = dict(zip(x, curve.lams, strict=True))
    else:
        lams = 10**powers if len(powers) > 2 else np.geomspace(10**low, 10**high, 5)
        ticks = {np.log10(lam): lam for lam in (float(f"{each:.3g}") for each in lams)}
    if curve.lams[0] == 0:
        ticks[x[0]] = 0.0
    layout = figure["layout"]
    layout["xaxis"].update(
        range=None, tickvals=list(ticks), ticktext=[f"{lam:.3g}" for lam in ticks.values()]
    )
    top = min((curve.loss + curve.error).max(), 4 * max(curve.loss.min(), np.log(2)))
    layout["yaxis"]["range"] = [0, 1.1 * top]
    layout["shapes"] = []


def _validate_points(fit: Fit, X: Any, y: Any) -> tuple[Floats, Labels]:
    structure = fit.structure
    if (X is None) != (y is None):
        raise DataError("Give both X and y, or neither.")
    if X is None:
        return np.empty((0, structure.features.input_count)), np.empty(0, dtype=object)
    inputs = validate_inputs(X, structure.features.input_count, structure.column_keys)
    codes, distinct = factorize_column("y", y, len(inputs))
    check_indexes_match(X, y, "y")
    names = {label: str(label) for label in fit.classes.tolist()}
    if unknown := [label for label in distinct.tolist() if label not in names]:
        raise DataError("y has the label {label!r}, which is not in fit.classes.", label=unknown[0])
    return inputs, np.array([names[label] for label in distinct.tolist()], dtype=object)[codes]


def _check_type(name: str, value: object, expected: type) -> None:
    if not isinstance(value, expected):
        raise DataError(
            "{name} must be a {expected}; got {actual}.",
            name=name,
            expected=expected.__name__,
            actual=type(value).__name__,
        )


def _format_fit_title(fit: Fit) -> str:
    outcome = (
        "the optimum" if fit.status == Status.CONVERGED else f"{fit.status}, no proven optimum"
    )
    return f"λ = {format_number(fit.lam)}, J = {format_loss(fit.cost, 4)}: {outcome}"


def _create_plotly_figure(figure: style.Figure, title: str) -> go.Figure:
    """Give `figure` an opaque background for dark notebooks, and let its axes zoom."""
    result = go.Figure(figure)
    result.update_layout(template="none", paper_bgcolor="white", title_text=title, margin_t=72)
    return result.update_xaxes(fixedrange=False).update_yaxes(fixedrange=False)

"""The table of tabs and views. A view's id is the value of the URL parameter `view`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from playground.i18n import translate
from playground.ui.components import bridge
from playground.ui.components.text import escape_markdown
from playground.ui.pages.tabs import (
    classes,
    coefficients,
    data,
    model,
    optimizers,
    overfitting,
    probe,
    resampling,
)
from playground.ui.pages.tabs.common import ViewContext
from playground.utils.exceptions import DataError
from playground.utils.messages import Message


@dataclass(frozen=True)
class View:
    tab_id: str
    title: Message
    render: Callable[[ViewContext], None]
    min_class_count: int = 2


TABS = {
    "overfitting": Message("Overfitting"),
    "optimizers": Message("Optimizers"),
    "model": Message("Model"),
    "classes": Message("Classes"),
    "data": Message("Data"),
}
VIEWS = {
    "three-fits": View("overfitting", Message("Three values of λ"), overfitting.render_three_fits),
    "cross-validation": View(
        "overfitting", Message("Cross-validation"), overfitting.render_cross_validation
    ),
    "degree-map": View("overfitting", Message("Degree × λ"), overfitting.render_degree_map),
    "variance": View("overfitting", Message("Variance"), resampling.render_variance),
    "truth": View("overfitting", Message("True boundary"), resampling.render_truth),
    "learning-curve": View(
        "overfitting", Message("Learning curve"), resampling.render_learning_curve
    ),
    "race": View("optimizers", Message("Race"), optimizers.render_race),
    "landscape": View("optimizers", Message("Landscape"), optimizers.render_landscape),
    "learning-rates": View(
        "optimizers", Message("Learning rates"), optimizers.render_learning_rates
    ),
    "coefficients": View(
        "model", Message("Coefficients and prediction"), coefficients.render_coefficients
    ),
    "weights": View("model", Message("Cost and weights"), model.render_weights),
    "surface": View("model", Message("Surface in 3D"), model.render_surface),
    "confusion": View("classes", Message("Confusion matrix"), classes.render_confusion),
    "one-vs-all": View("classes", Message("Each classifier"), classes.render_one_vs_all, 3),
    "class-scores": View("classes", Message("Scores at a point"), classes.render_class_scores, 3),
    "rows": View("data", Message("Rows"), data.render_rows),
}
DEFAULT_VIEW = "three-fits"


def get_view_ids(tab_id: str, class_count: int) -> list[str]:
    """Return the ids of the views in a tab that apply to data with `class_count` classes."""
    return [
        view_id
        for view_id, view in VIEWS.items()
        if view.tab_id == tab_id and class_count >= view.min_class_count
    ]


def resolve_view_id(view_id: str, class_count: int) -> str:
    """Return `view_id` if it applies to the data, and otherwise the first view of its tab."""
    view_ids = get_view_ids(VIEWS[view_id].tab_id, class_count)
    return view_id if view_id in view_ids else view_ids[0]


def receive_view_events(change_settings: Callable[..., None]) -> None:
    """Apply the clicks on a chart that change settings. Call it before the settings are read."""
    handle = partial(overfitting.load_clicked_cell, change_settings)
    bridge.receive_events(overfitting.DEGREE_MAP_KEY, handle)
    probe.receive_probe_events(change_settings)


def render_view(view_id: str, context: ViewContext) -> None:
    try:
        with st.container(key=f"view-body-{view_id}"):
            VIEWS[view_id].render(context)
    except DataError as error:
        st.info(escape_markdown(translate(error.message)))

"""The views of the Overfitting tab that compare values of λ on the present rows."""

from collections.abc import Callable

import streamlit as st

from playground.analysis.diagnosis import (
    FOLD_COUNT,
    Diagnosis,
    LossSource,
    can_cross_validate,
    cross_validate_dataset,
    get_loss_source,
)
from playground.analysis.grid_search import DEGREE_TOLERANCE, run_grid_search
from playground.analysis.lambda_selection import (
    DEFAULT_PANEL_LAMBDAS,
    LambdaSelection,
    select_panel_lambdas,
)
from playground.analysis.resolution import get_resolution
from playground.data.limits import MAX_DEGREE
from playground.i18n import translate
from playground.plotting.formatting import format_loss, format_number
from playground.plotting.overfitting import (
    create_cross_validation_figure,
    create_grid_search_figure,
)
from playground.plotting.panels import encode_lambda_panels
from playground.plotting.verdict import SOURCE_DESCRIPTIONS, format_diagnosis
from playground.ui.components import bridge
from playground.ui.components.controls import TextField, render_controls
from playground.ui.pages.tabs.common import (
    CHART_HEIGHT,
    ViewContext,
    format_number_list,
    render_convergence_warning,
    render_summary,
    require_unseen_loss,
)
from playground.utils.exceptions import DataError
from playground.utils.messages import Message

DEGREE_MAP_KEY = "degree-map"


def render_three_fits(context: ViewContext) -> None:
    experiment, diagnosis = context.experiment, context.experiment.diagnosis
    automatic = select_panel_lambdas(diagnosis) if context.show_verdict else DEFAULT_PANEL_LAMBDAS
    lams = context.panel_lams or automatic
    if diagnosis and context.show_verdict:
        render_summary(format_diagnosis(diagnosis))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width=420):
            label, text = translate("Type three values of λ"), format_number_list(lams)
            render_controls("panel-lams", [TextField("panel_lams", label, text=text)])
        if context.panel_lams:
            st.button(
                translate("Reset"),
                key="panel-reset",
                on_click=context.change_settings,
                kwargs={"panel_lams": ()},
                type="tertiary",
            )
    figures = experiment.cache.get_or_compute(
        encode_lambda_panels, experiment.without_lambda, lams, context.show_verdict
    )
    for index, column in enumerate(st.columns(3)):
        with column:
            bridge.render_chart(f"panel-{index}", figures[index], 360)
    if diagnosis:
        st.caption(_describe_best_lambda(diagnosis))


def _describe_best_lambda(diagnosis: Diagnosis) -> str:
    description = translate(SOURCE_DESCRIPTIONS[diagnosis.source])
    if diagnosis.marked_lam is None:
        return description
    if diagnosis.source == LossSource.EXPECTED:
        rule = translate("The best λ is the one that minimizes it.")
    else:
        rule = translate(
            "The best λ is the largest that comes within {tolerance} of its minimum.",
            tolerance=format_number(diagnosis.tolerance, 2),
        )
    return f"{description} {rule}"


def render_cross_validation(context: ViewContext) -> None:
    experiment = context.experiment
    if not can_cross_validate(experiment.dataset):
        raise DataError("This view needs two classes with at least two rows each. Add some points.")
    path, fold_count = experiment.path, st.session_state.setdefault("fold-count", FOLD_COUNT)
    lams = get_resolution(experiment.dataset, experiment.model_config).cross_validation_lams
    lams = tuple(lam for lam in lams if lam or not path.separated)
    curve = experiment.analyze(
        cross_validate_dataset, lams, fold_count, label=Message("Cross-validating")
    )
    selection = LambdaSelection(curve, allow_zero_lambda=not path.separated)
    least_lam = lams[selection.least_index]
    simplest_lam = lams[selection.one_standard_error_index]
    show_choices = context.show_verdict and not selection.is_flat
    finding = ""
    if show_choices:
        finding = translate(
            "The mean loss is least at **λ = {least}**, and **λ = {simplest}** is the largest "
            "value within one standard error of it.",
            least=format_number(least_lam),
            simplest=format_number(simplest_lam),
        )
    elif context.show_verdict:
        finding = translate("Every λ is within one standard error of the least loss.")
    render_summary(
        translate(
            "The training and validation rows form {count} folds, each held out in turn.",
            count=len(curve.fold_losses),
        ),
        finding,
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.slider(translate("Folds"), 2, 10, key="fold-count", persist_state="session", width=200)
        if show_choices and context.can_change("lam"):
            for key, lam in {"use-least": least_lam, "use-simplest": simplest_lam}.items():
                label = translate("Use λ = {lam}", lam=format_number(lam))
                st.button(label, key=key, on_click=context.change_settings, kwargs={"lam": lam})
    figure = create_cross_validation_figure(
        selection, path.baseline_loss, experiment.lam, show_choices
    )
    bridge.render_chart("cross-validation", figure, CHART_HEIGHT - 40)
    if get_loss_source(experiment.dataset) == LossSource.EXPECTED:
        st.caption(
            translate(
                "This curve is an estimate from the rows alone. For generated data the main chart "
                "uses the expected loss, so its best λ can differ."
            )
        )
    render_convergence_warning(curve.exact)


def render_degree_map(context: ViewContext) -> None:
    experiment = context.experiment
    require_unseen_loss(experiment)
    experiment.check_sweep_limit(MAX_DEGREE)
    result = experiment.with_model(degree=MAX_DEGREE).analyze(
        run_grid_search, label=Message("Fitting every degree")
    )
    degree_index, lam_index = result.least_indices
    finding = translate(
        "The loss on new rows is least ({loss}) at **degree {degree} and λ = {lam}**.",
        loss=format_loss(result.loss.min()),
        degree=result.degrees[degree_index],
        lam=format_number(result.lams[lam_index]),
    )
    if result.lowest_good_degree < result.degrees[degree_index]:
        finding += " " + translate(
            "Degree {degree} comes within {tolerance} of that.",
            degree=result.lowest_good_degree,
            tolerance=DEGREE_TOLERANCE,
        )
    is_clickable = context.can_change("degree", "lam")
    render_summary(
        finding if context.show_verdict else "",
        translate("Click a cell to load that model.") if is_clickable else "",
    )
    figure = create_grid_search_figure(
        result, experiment.model_config.degree, experiment.lam, context.show_verdict
    )
    st.session_state[f"{DEGREE_MAP_KEY}:axes"] = result.degrees, result.lams
    bridge.render_chart(DEGREE_MAP_KEY, figure, CHART_HEIGHT, clicks=is_clickable)
    st.caption(translate(SOURCE_DESCRIPTIONS[result.source]))
    render_convergence_warning(result.is_converged)


def load_clicked_cell(change_settings: Callable[..., None], event: bridge.Event) -> None:
    degree_index, lam_index = event["index"]
    degrees, lams = st.session_state[f"{DEGREE_MAP_KEY}:axes"]
    if degree_index < len(degrees) and lam_index < len(lams):  # false for a stale, larger map
        change_settings(degree=degrees[degree_index], lam=lams[lam_index])

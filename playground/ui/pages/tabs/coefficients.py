"""The coefficient table, and the prediction at a point."""

import numpy as np
import pandas as pd
import streamlit as st

from playground.analysis.coefficients import PRODUCT_DECIMALS, PredictionSteps, trace_prediction
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.model.classifier import Classifier
from playground.plotting.experiment_plots import create_renderer
from playground.plotting.formatting import (
    SUBSCRIPTS,
    format_coefficient,
    format_monomials,
    format_number,
)
from playground.ui.pages.tabs.common import (
    ViewContext,
    describe_unconverged_model,
    format_markdown_label,
    render_summary,
    select_class_index,
)
from playground.ui.pages.tabs.probe import render_probe_field, render_probe_plot

MAX_UNSCROLLED_TERM_COUNT = 7
TEXTBOOK_SETTINGS = {
    "degree": 1,
    "lam": 0.0,
    "validation": 0,
    "terms": None,
    "class_weight": None,
    "optimizer": "newton",
}


def render_coefficients(context: ViewContext) -> None:
    experiment, model = context.experiment, context.experiment.fit.last_step
    render_summary(
        translate(
            "The coefficients θ are in the data's own units. Type a point, or click the plot, to "
            "follow its prediction."
        ),
        describe_unconverged_model(experiment),
    )
    _render_textbook_button(context)
    table_column, plot_column = st.columns([3, 2])
    with table_column:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            point = render_probe_field(context)
            class_index = select_class_index(experiment)
        steps = trace_prediction(model, point, class_index)
        _render_steps(experiment, model, point, class_index, steps)
        table = _create_table(experiment, model, class_index, steps)
        is_long = len(table) > MAX_UNSCROLLED_TERM_COUNT
        st.table(table, border="horizontal", height=300 if is_long else "content")
        if steps.products is None:
            st.caption(
                translate(
                    "In these units the terms cancel beyond floating-point precision, so θᵀx is "
                    "computed from the standardized features."
                )
            )
    with plot_column:
        renderer = create_renderer(experiment)
        render_probe_plot(experiment, model, renderer, point, steps.probability)


def _render_steps(
    experiment: Experiment,
    model: Classifier,
    point: np.ndarray,
    class_index: int,
    steps: PredictionSteps,
) -> None:
    values = {"θᵀx": _format_product(steps.score)}
    if len(experiment.classes) > 2:
        name = "σ(θᵀx)" if model.structure.kind.scores_are_log_odds else "exp(θᵀx)"
        values[name] = _format_positive(steps.numerator)
        values[translate("÷ sum over classes")] = _format_positive(steps.denominator)
    else:
        values[translate("odds, exp(θᵀx)")] = _format_positive(steps.odds)
    label = format_markdown_label(experiment.classes[class_index])
    values[f"P({label})"] = f"{steps.probability:.3f}"
    predicted = model.predict(point[None], experiment.threshold)[0]
    values[translate("predicted class")] = format_markdown_label(
        experiment.classes[experiment.classes.index(predicted)]
    )
    with st.container(horizontal=True, gap="medium"):
        for name, value in values.items():
            st.metric(name, value, width="content")


def _create_table(
    experiment: Experiment, model: Classifier, class_index: int, steps: PredictionSteps
) -> pd.DataFrame:
    theta = model.theta if model.theta.ndim == 1 else model.theta[class_index]
    terms = [translate("intercept"), *format_monomials(model.structure.features)[1:]]
    for index, column in enumerate(experiment.dataset.data.columns, start=1):
        if column != terms[index]:
            terms[index] += f": {format_markdown_label(column)}"
    columns = {translate("term"): terms, "θ": [format_coefficient(value) for value in theta]}
    if steps.products is not None:
        columns[translate("value")] = [format_number(value, 6) for value in steps.monomials]
        columns[translate("θ × value")] = [_format_product(value) for value in steps.products]
    table = pd.DataFrame(columns)[model.structure.features.term_mask]
    statistics = experiment.fit.get_coefficients()
    if "standard_error" in statistics:
        table.insert(
            2,
            translate("std. error"),
            [format_number(each, 4) for each in statistics["standard_error"]],
        )
        table.insert(3, "z", [f"{each:z.2f}".replace("-", "−") for each in statistics["z"]])
        table.insert(
            4,
            "p",
            [f"{each:.4f}" if each >= 1e-4 else "\\<0.0001" for each in statistics["p_value"]],
        )
    table.index = pd.Index([f"θ{str(j).translate(SUBSCRIPTS)}" for j in range(len(table))])
    return table


def _render_textbook_button(context: ViewContext) -> None:
    experiment, dataset = context.experiment, context.experiment.dataset
    uses_all_rows = dataset.has_fixed_validation or not dataset.validation_mask.any()
    config = experiment.model_config
    is_plain = config.degree == 1 and experiment.lam == 0 and not config.class_weight
    if not (is_plain and uses_all_rows) and context.can_change(*TEXTBOOK_SETTINGS):
        st.button(
            translate("Fit plain logistic regression: degree 1, λ = 0")
            if uses_all_rows
            else translate("Fit plain logistic regression: degree 1, λ = 0, no validation rows"),
            key="textbook-fit",
            help=translate(
                "This is the model that a statistics package fits. With two classes, the table "
                "gains standard errors and p-values."
            ),
            on_click=context.change_settings,
            kwargs=TEXTBOOK_SETTINGS,
        )


def _format_product(value: float) -> str:
    """Use fixed decimals, so that the displayed products add up to the displayed θᵀx."""
    if abs(value) >= 1e15:
        return format_number(value, 6)
    return f"{value:z.{PRODUCT_DECIMALS}f}".replace("-", "−")


def _format_positive(value: float) -> str:
    return format_number(value, 4) if value < 1e300 else "\\> 1e300"

"""The views of the Model tab that show the cost, the weights and the probability surface."""

import re

import numpy as np
import streamlit as st

from playground.analysis.coefficients import get_entry_order
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.model.penalties import PENALTIES
from playground.plotting.experiment_plots import get_default_viewport
from playground.plotting.formatting import format_loss, format_monomials, format_number
from playground.plotting.surface import create_surface_figure
from playground.plotting.weights import create_weight_bar_figure, create_weight_path_figure
from playground.ui.components import bridge
from playground.ui.pages.tabs.common import (
    ViewContext,
    describe_unconverged_model,
    render_summary,
    select_class_index,
)
from playground.utils.exceptions import DataError

MAX_LISTED_TERM_COUNT = 8


def render_weights(context: ViewContext) -> None:
    experiment, model = context.experiment, context.experiment.fit.last_step
    summary = st.container()
    _render_cost_formula(experiment)
    classifier_index = select_class_index(experiment) if len(experiment.classes) > 2 else 0
    features = model.structure.features
    kept_indices = np.flatnonzero(features.term_mask)[1:]
    weights, names = (
        np.atleast_2d(model.weights)[classifier_index, kept_indices],
        format_monomials(features),
    )
    with summary:
        render_summary(
            *_describe_weights(experiment, weights, names, classifier_index),
            describe_unconverged_model(experiment),
        )
    left, right = st.columns(2)
    with left:
        kept_names = [names[j] for j in kept_indices]
        figure = create_weight_bar_figure(kept_names, weights, experiment.model_config.standardize)
        bridge.render_chart("weight-bars", figure, 350)
    with right:
        figure = create_weight_path_figure(experiment.path, experiment.lam, classifier_index)
        bridge.render_chart("weight-paths", figure, 350)
    st.caption(
        translate(
            "On the same features, scikit-learn fits this model with `{code}`, since C = 1/λ.",
            code=format_sklearn_estimator(experiment),
        )
    )


def _describe_weights(
    experiment: Experiment, weights: np.ndarray, names: list[str], classifier_index: int
) -> list[str]:
    if experiment.problem.penalty.smooth:
        norm = np.linalg.norm(experiment.fit.last_step.weights[..., 1:])
        return [
            translate(
                "As λ grows, L2 shrinks the norm of all the weights, now **‖w‖ = {norm}**, though "
                "a single weight can grow.",
                norm=format_number(float(norm)),
            )
        ]
    sentences = [
        translate(
            "Nonzero weights: **{count} of {total}**.",
            count=np.count_nonzero(weights),
            total=len(weights),
        )
    ]
    if order := [names[j] for j in get_entry_order(experiment.path, classifier_index)]:
        terms = translate(", ").join(order[:MAX_LISTED_TERM_COUNT])
        sentences.append(
            translate("As λ falls, the first terms to enter are {terms}.", terms=terms)
        )
    return sentences


def _render_cost_formula(experiment: Experiment) -> None:
    config, model = experiment.model_config, experiment.fit.last_step
    kind, class_count = model.structure.kind, len(experiment.classes)
    loss, penalty = kind.loss_formula, PENALTIES[config.penalty].formula
    if kind.averages_binary_costs:
        penalty = penalty.replace("ROWS", r"CLASSES \cdot ROWS")
    if not kind.is_binary:
        penalty = penalty.replace("_j", "_{kj}")
    if config.class_weight:
        row_weight = "c_{ik}" if kind.averages_binary_costs else "c_i"
        loss = re.sub(r"\\sum_\S+", rf"\g<0> {row_weight}", loss)
    (loss_value,), (penalty_value,) = experiment.problem.compute_cost_terms(
        model.weights[None], experiment.lam
    )
    values = [
        rf"\text{{{format_loss(each, 4)}}}"
        for each in (loss_value, penalty_value, experiment.fit.costs[-1])
    ]
    symbols = {
        "LAMBDA": rf"\text{{{format_number(experiment.lam, 6)}}}",
        "ROWS": str(len(experiment.dataset.training.y)),
        "CLASSES": str(class_count),
    }
    # The parts can wrap on a narrow screen. The strut aligns their baselines.
    strut = r"\vphantom{\frac{1}{1} \sum_{k,j}}"
    with st.container(
        horizontal=True, horizontal_alignment="center", gap="xsmall", key="cost-formula"
    ):
        for part in (f"J = {loss}", f"{{}} + {penalty}", "= {} + {} = {}".format(*values)):
            formula = re.sub("|".join(symbols), lambda match: symbols[match[0]], part)
            st.latex(f"{formula} {strut}", width="content")
    notes = []
    if kind.averages_binary_costs:
        notes.append(translate("J is the mean over {count} binary classifiers.", count=class_count))
    if config.class_weight:
        notes.append(translate("The row weights c give each class the same total weight."))
    if notes:
        notes.append(translate("So the first term can differ from the training loss shown above."))
        st.caption(" ".join(notes), text_alignment="center")


def format_sklearn_estimator(experiment: Experiment) -> str:
    """Return the scikit-learn expression whose objective equals that of `experiment`."""
    config = experiment.model_config
    arguments = [f"C={1 / experiment.lam:.6g}" if experiment.lam else "C=np.inf"]
    if not experiment.problem.penalty.smooth and experiment.lam:
        arguments += ["l1_ratio=1", 'solver="saga"', "tol=1e-8", "max_iter=100_000"]
    else:
        arguments += ['solver="newton-cholesky"', "tol=1e-8"]
    if config.class_weight:
        arguments.append(f'class_weight="{config.class_weight}"')
    code = f"LogisticRegression({', '.join(arguments)})"
    is_one_vs_all = experiment.fit.structure.kind.averages_binary_costs
    return f"OneVsRestClassifier({code})" if is_one_vs_all else code


def render_surface(context: ViewContext) -> None:
    experiment = context.experiment
    if experiment.dataset.data.X.shape[1] == 1:
        raise DataError("With one input there is no surface: the main plot shows the whole curve.")
    if len(experiment.classes) == 2:
        description = translate(
            "The height is the probability of the positive class. Any boundary lies where the "
            "surface crosses the threshold."
        )
    else:
        description = translate("The height is the probability of the chosen class.")
    render_summary(description, translate("Drag to rotate."))
    figure = create_surface_figure(
        experiment.fit.last_step,
        experiment.dataset,
        get_default_viewport(experiment),
        select_class_index(experiment),
    )
    bridge.render_chart("surface", figure, "min(500px, 70vw)")

"""The views of the Optimizers tab."""

import pandas as pd
import streamlit as st

from playground.analysis.landscape import Landscape, compute_landscape
from playground.analysis.learning_rates import Behavior, try_learning_rates
from playground.analysis.optimizer_benchmark import OptimizerBenchmark, count_steps
from playground.experiment.experiment import Experiment
from playground.i18n import translate, translate_plural
from playground.model.fit import Fit
from playground.optimizers import OPTIMIZERS
from playground.optimizers.state import Status
from playground.plotting.formatting import format_loss, format_number
from playground.plotting.landscape import create_landscape_figure
from playground.plotting.race import create_benchmark_figure, create_learning_rate_figure
from playground.ui.components import bridge
from playground.ui.components.controls import Option, RadioGroup, render_controls
from playground.ui.pages.tabs.common import CHART_HEIGHT, ViewContext, render_summary
from playground.utils.exceptions import DataError
from playground.utils.messages import Message


def render_race(context: ViewContext) -> None:
    benchmark = context.experiment.benchmark
    if step_counts := benchmark.step_counts:
        fewest = min(step_counts.values())
        if fewest == 0:
            raise DataError("Zero weights are already optimal here, so no step is needed. Lower λ.")
        names = [
            translate(OPTIMIZERS[name].title) for name in step_counts if step_counts[name] == fewest
        ]
        finding = translate(
            "Fewest steps to come within 10⁻⁶ of the optimal cost J\\*: **{names}** ({count:,}).",
            names=translate(", ").join(names),
            count=fewest,
        )
    elif benchmark.best.status == Status.SEPARABLE:
        finding = translate("At λ = 0 these classes have no optimum, so there is no winner.")
    else:
        finding = translate("No optimizer reached a proven optimum, so there is no winner.")
    render_summary(
        finding,
        translate(
            "Each starts from zero weights and takes at most {count:,} steps.",
            count=benchmark.max_iter,
        ),
    )
    chart_column, table_column = st.columns([3, 2])
    with table_column:
        options = [Option("iteration", translate("Iterations")), Option("time", translate("Time"))]
        help_text = translate(
            "One Newton step does far more work than one gradient step. Times vary from run to "
            "run; step counts do not."
        )
        control = RadioGroup("race_axis", translate("Horizontal axis"), options, help=help_text)
        render_controls("race-axis", [control])
        st.table(_create_race_table(context.experiment, benchmark), border="horizontal")
    with chart_column:
        figure = create_benchmark_figure(benchmark, by_time=context.race_axis == "time")
        bridge.render_chart("race", figure, CHART_HEIGHT)


def _create_race_table(experiment: Experiment, benchmark: OptimizerBenchmark) -> pd.DataFrame:
    rows, step_counts, config = {}, benchmark.step_counts, experiment.config.optimizer
    for name, fit in benchmark.fits.items():
        title = translate(OPTIMIZERS[name].title)
        if name == config.name and OPTIMIZERS[name].has_learning_rate and config.learning_rate:
            title += f", α = {format_number(config.learning_rate)}"
        step_count = step_counts.get(name, fit.iterations)
        outcome = (
            translate("reached")
            if name in step_counts
            else _format_shortfall(fit, benchmark.optimal_cost)
        )
        rows[title] = f"{step_count:,}", f"{1000 * fit.seconds[step_count]:,.1f}", outcome
    columns = [translate("steps"), translate("ms"), translate("result")]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def _format_shortfall(fit: Fit, optimal_cost: float | None) -> str:
    if fit.status == Status.DIVERGED:
        return translate("diverged")
    if optimal_cost is None:
        return f"J = {format_number(fit.costs[-1])}"
    return translate("{gap} above J\\*", gap=format_number(fit.costs[-1] - optimal_cost, 2))


def render_landscape(context: ViewContext) -> None:
    experiment = context.experiment
    landscape = experiment.cache.get_or_compute(
        _compute_landscape, experiment, label=Message("Evaluating the cost")
    )
    if landscape.is_complete:
        description = translate(
            "The model has two parameters, so these contours show all of J, and each line is an "
            "optimizer's exact path."
        )
    else:
        description = translate(
            "The model has {count} parameters, so these contours show J only on **a plane through "
            "the start and the star**, and the paths are projections onto it. One input at degree "
            "1 shows all of J.",
            count=landscape.parameter_count,
        )
    caveat = translate("The star is the lowest J found, not a proven optimum.")
    render_summary(description, "" if landscape.is_optimum else caveat)
    bridge.render_chart("landscape", create_landscape_figure(landscape), CHART_HEIGHT + 40)


def _compute_landscape(experiment: Experiment) -> Landscape:
    return compute_landscape(experiment.problem, experiment.benchmark)


def render_learning_rates(context: ViewContext) -> None:
    experiment = context.experiment
    trials, divergence_rate = experiment.analyze(
        try_learning_rates, experiment.lam, label=Message("Trying learning rates")
    )
    if count_steps(trials[Behavior.STEADY].fit, experiment.optimal_cost) == 0:
        raise DataError("Zero weights are already optimal here, so no step is needed. Lower λ.")
    if divergence_rate:
        divergence = translate(
            "The log-loss has a bounded gradient, so J grows exponentially only through the L2 "
            "penalty, when αλ/m > 2: here, above **α = {rate}**.",
            rate=format_number(divergence_rate),
        )
    else:
        divergence = translate(
            "The log-loss has a bounded gradient, so **without an L2 penalty no α makes J grow "
            "exponentially**."
        )
    render_summary(translate("Gradient descent at several learning rates α."), divergence)
    for column, (behavior, trial) in zip(st.columns(len(trials)), trials.items(), strict=True):
        with column:
            figure = create_learning_rate_figure(behavior, trial, experiment.optimal_cost)
            bridge.render_chart(f"learning-rate-{behavior}", figure, 300)
            st.caption(_describe_trial(trial.fit, experiment.optimal_cost), text_alignment="center")


def _describe_trial(fit: Fit, optimal_cost: float | None) -> str:
    step_count = count_steps(fit, optimal_cost)
    if step_count is not None:
        return translate_plural(
            "Reaches the optimum (dashed) in {count} step.",
            "Reaches the optimum (dashed) in {count} steps.",
            step_count,
        )
    return translate_plural(
        "J = {cost} after {count} step.",
        "J = {cost} after {count} steps.",
        fit.iterations,
        cost=format_loss(fit.costs[-1], 4),
    )

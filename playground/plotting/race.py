"""The convergence of the optimizers, and of gradient descent at several learning rates."""

import numpy as np

from playground.analysis.learning_rates import STEP_COUNT, Behavior, Trial
from playground.analysis.optimizer_benchmark import OptimizerBenchmark
from playground.i18n import translate
from playground.optimizers import OPTIMIZERS
from playground.optimizers.state import CONVERGED_GAP, Status
from playground.plotting import style
from playground.plotting.curves import create_optimum_line, downsample_indices
from playground.plotting.formatting import format_number
from playground.plotting.style import ACCENT_COLOR, CLASS_COLORS, ERROR_COLOR, MUTED_COLOR, Figure
from playground.utils.messages import Message

OPTIMIZER_COLORS = dict(zip(OPTIMIZERS, CLASS_COLORS, strict=False))
MIN_PLOTTED_GAP = 1e-9
BEHAVIOR_TITLES = {
    Behavior.TOO_SLOW: Message("Too slow"),
    Behavior.STEADY: Message("Steady descent"),
    Behavior.OSCILLATING: Message("Oscillating"),
    Behavior.DIVERGING: Message("Diverging"),
}


def create_benchmark_figure(benchmark: OptimizerBenchmark, by_time: bool = False) -> Figure:
    """Plot J − J* until each optimizer reaches the tolerance, or J if there is no optimum.

    Both axes are logarithmic, so iteration 0 is omitted.
    """
    optimal_cost, step_counts = benchmark.optimal_cost, benchmark.step_counts
    traces, bounded_values = [], [1.0]
    for name, fit in benchmark.fits.items():
        steps = np.arange(1, step_counts.get(name, fit.iterations) + 1)
        values = np.maximum(fit.costs[steps] - (optimal_cost or 0), MIN_PLOTTED_GAP)
        x = 1000 * fit.seconds[steps] if by_time else steps
        indices, title = downsample_indices(values), translate(OPTIMIZERS[name].title)
        # LARS solves Newton's own subproblem, so a solid line would hide Newton's.
        dash = "dash" if name == "lars" else "solid"
        trace = style.create_line(
            x[indices], values[indices], title, OPTIMIZER_COLORS[name], 3, dash
        )
        traces.append(trace | ({"mode": "lines+markers"} if len(values) < 20 else {}))
        # A diverging line runs off the top of the chart after its first steps.
        bounded_values += values[: 3 if fit.status == Status.DIVERGED else None].tolist()
    y_range = np.log10([min(*bounded_values, 0.01) / 3, 3 * max(bounded_values)])
    tolerance_line = {
        **{"type": "line", "xref": "paper", "x0": 0, "x1": 1},
        **{"y0": CONVERGED_GAP, "y1": CONVERGED_GAP, "line": {"color": MUTED_COLOR, "dash": "dot"}},
    }
    x_title = translate("time (ms)") if by_time else translate("iteration")
    y_title = translate("cost J") if optimal_cost is None else "J − J*"
    return style.create_figure(
        traces,
        style.create_axis(x_title, type="log", dtick=1),
        style.create_axis(y_title, type="log", range=y_range.tolist()),
        shapes=[] if optimal_cost is None else [tolerance_line],
    )


def create_learning_rate_figure(
    behavior: Behavior, trial: Trial, optimal_cost: float | None
) -> Figure:
    costs, is_diverging = trial.fit.costs, behavior == Behavior.DIVERGING
    color = ERROR_COLOR if is_diverging else ACCENT_COLOR
    line = style.create_line(np.arange(len(costs)), costs, "", color, 2.5)
    traces = [line | {"mode": "lines+markers", "marker": {"size": 4}, "cliponaxis": False}]
    if optimal_cost is not None:
        traces.append(create_optimum_line(STEP_COUNT, optimal_cost))
    scale = {"type": "log"} if is_diverging else {"rangemode": "tozero"}
    return style.create_figure(
        traces,
        style.create_axis(translate("iteration"), range=[0, STEP_COUNT]),
        style.create_axis(translate("cost J"), **scale),
        translate(
            "{behavior}: α = {rate}",
            behavior=BEHAVIOR_TITLES[behavior],
            rate=format_number(trial.learning_rate),
        ),
    )

"""The result of training."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from playground.model.classifier import Classifier
from playground.model.coefficients import compute_standard_errors, create_coefficient_table
from playground.model.problem import Problem
from playground.model.separation import resolve_separation
from playground.optimizers.budget import WorkBudget
from playground.optimizers.history import History, stack_histories
from playground.optimizers.state import CONVERGED_GAP, Run, Status, StopReason
from playground.utils.exceptions import ConvergenceWarning
from playground.utils.typing import Floats, Integers

MAX_DISPLAYED_ROW_COUNT = 30
REMEDIES = {
    None: "Lower learning_rate, or leave it out.",
    StopReason.MAX_ITER: "It reached max_iter: raise that, or use optimizer='newton'.",
    StopReason.WORK_LIMIT: "It reached the limit on work.",
    StopReason.PRECISION: (
        "Rounding error prevents progress or a proof: standardize, lower degree or raise lam."
    ),
}


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Classifier):
    """A trained model, with the record of its training.

    Attributes
    ----------
    lam : float
    cost : float
        J at `weights`.
    optimality_gap : float
        A proven upper bound on J − J*.
    status : {"converged", "stopped", "diverged", "separable"}
        "converged" means that `optimality_gap` is at most 1e-6.
    stop_reason : {"max_iter", "work_limit", "precision"} or None
        Why the status is "stopped".
    separated : tuple
        At λ = 0, the classes that a boundary separates from the rest.
    """

    lam: float
    cost: float
    optimality_gap: float
    status: Status
    stop_reason: StopReason | None
    separated: tuple[Any, ...]
    history: History
    standard_errors: Floats | None

    @property
    def iterations(self) -> int:
        return self.history.iteration_count

    @property
    def costs(self) -> Floats:
        """J at the start and after each iteration."""
        return np.mean(self.history.costs, axis=1)

    @property
    def seconds(self) -> Floats:
        """The optimizer's elapsed time at the start and after each iteration."""
        return np.array(self.history.seconds)

    @property
    def steps(self) -> Floats:
        """The weights at each of `step_iterations`."""
        return np.reshape(list(self.history.steps.values()), (-1, *self.weights.shape))

    @property
    def step_iterations(self) -> Integers:
        """0 to `iterations`: all of them, unless the history was thinned."""
        return np.array(list(self.history.steps))

    @property
    def last_step(self) -> Classifier:
        """The model at which the optimizer itself ended."""
        theta = self.history.steps[self.iterations]
        return Classifier(self.structure, theta.reshape(self.weights.shape))

    @property
    def ends_at_last_step(self) -> bool:
        """False only if the classes are separable and the optimizer had yet to separate them."""
        return np.array_equal(self.weights, self.last_step.weights)

    def get_coefficients(self) -> pd.DataFrame:
        """Return `theta` as a table, with one row per term of the model and the intercept first.

        Returns
        -------
        DataFrame
            The columns are `term` and `coefficient`, after `class` if there are more than two
            classes. A converged fit of two classes at λ = 0, with no class weights and no linearly
            dependent terms, also has the Wald statistics `standard_error`, `z` and `p_value`.
        """
        return create_coefficient_table(self, self.standard_errors)

    def _format_cost(self) -> str:
        return format(self.cost, ".6f" if self.cost < 1e6 else ".3e")

    def __repr__(self) -> str:
        return f"<Fit: λ = {self.lam:g}, J = {self._format_cost()}, {self.status}>"

    def _repr_html_(self) -> str:
        summary = (
            f"λ = {self.lam:g}, J = {self._format_cost()}, "
            f"optimality gap ≤ {self.optimality_gap:.1e}, iterations: {self.iterations:,}"
        )
        if self.structure.kind.is_binary:
            summary += f", positive class: {self.positive}"
        table = self.get_coefficients().to_html(
            index=False, max_rows=MAX_DISPLAYED_ROW_COUNT, float_format="{:.6g}".format, border=0
        )
        # The classes stop MathJax from typesetting a label that contains dollar signs.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>Fit: {self.status}</strong><br>{escape(summary)}</p>{table}</div>"
        )


def create_fit(
    problem: Problem,
    lam: float,
    runs: Sequence[Run],
    reference: Run,
    budget: WorkBudget,
) -> Fit:
    """Combine `runs`, which cover the problem's losses in order, into a `Fit`.

    `reference` is Newton's run on all the losses, which supplies the lower bounds on J*.
    """
    history = stack_histories([run.history for run in runs])
    theta, costs = history.steps[history.iteration_count], history.costs[-1]
    has_diverged = any(run.has_diverged.any() for run in runs)
    cost_errors = [error for run in runs for error in run.cost_errors.tolist()]
    separated: list[int] = []
    if lam == 0 and not has_diverged:
        separated, theta = resolve_separation(problem, theta, reference, budget)
        costs = problem.batch.create_objective(0).evaluate(theta).cost
        cost_errors = problem.batch.loss.bound_rounding_errors(theta).tolist()
    cost = sum(costs.tolist()) / len(costs)
    gap = max(cost - sum(reference.lower_bounds.tolist()) / len(costs), 0.0)
    gap += sum(cost_errors) / len(costs)

    status, stop_reason, standard_errors = Status.CONVERGED, None, None
    if has_diverged:
        status = Status.DIVERGED
    elif separated:
        status = Status.SEPARABLE
    elif gap > CONVERGED_GAP:
        reasons = {run.stop_reason for run in runs}
        status, stop_reason = Status.STOPPED, min(reasons, key=list(StopReason).index)
    elif lam == 0 and problem.structure.kind.is_binary and not problem.config.class_weight:
        standard_errors = compute_standard_errors(problem, theta[0])
    return Fit(
        structure=problem.structure,
        weights=theta.reshape(problem.structure.kind.weight_shape).copy(),
        lam=lam,
        cost=cost,
        optimality_gap=gap,
        status=status,
        stop_reason=stop_reason,
        separated=tuple(problem.structure.classes[separated].tolist()) if separated else (),
        history=history,
        standard_errors=standard_errors,
    )


def warn_if_unconverged(fits: Sequence[Fit]) -> None:
    """Emit one `ConvergenceWarning`, attributed to the caller of the calling function."""
    failed = [fit for fit in fits if fit.status in (Status.STOPPED, Status.DIVERGED)]
    if failed:
        first = failed[0]
        count = f" So did {len(failed) - 1} more of {len(fits)} fits." if len(failed) > 1 else ""
        warnings.warn(
            f"The fit at lam={first.lam:g} {first.status} after {first.iterations} iterations, "
            f"with optimality_gap={first.optimality_gap:.2g}.{count} {REMEDIES[first.stop_reason]}",
            ConvergenceWarning,
            stacklevel=3,
        )

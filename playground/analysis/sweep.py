"""The optimum at each λ of a sequence, for one problem or for many."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from playground.model.checks import validate_training_data
from playground.model.path import follow_path
from playground.model.problem import Problem, ProblemBatch, validate_model_config
from playground.model.result import Fit, create_fit, warn_if_unconverged
from playground.model.solver import PATH_WORK_LIMIT
from playground.model.threads import limit_blas_threads
from playground.optimizers.budget import WorkBudget
from playground.optimizers.state import CONVERGED_GAP
from playground.utils.exceptions import DataError
from playground.utils.progress import show_progress_bar, track
from playground.utils.typing import Floats, Mask
from playground.utils.validation import validate_boolean, validate_nonnegative

# The slider's stops: 0, then six to a decade from 1e-6 to 1e4, rounded so that they can be typed.
LAMBDAS = (0.0, *(float(f"{10 ** (step / 6):.2g}") for step in range(-36, 25)))

MAX_BATCH_ELEMENT_COUNT = 250_000  # of features and Hessians, so that a batch stays in the cache


def sweep(
    X: ArrayLike,
    y: ArrayLike,
    lams: Iterable[float] | float,
    degree: int | None = None,
    penalty: str = "l2",
    multiclass: str = "ovr",
    standardize: bool = True,
    positive: Any = None,
    terms: Iterable[str] | None = None,
    class_weight: str | Mapping[Any, float] | None = None,
    progress: bool = False,
) -> list[Fit]:
    """Find the optimum at each λ.

    Parameters
    ----------
    lams : float or iterable of float
        The values of λ, in any order.
    X, y, degree, penalty, multiclass, standardize, positive, terms, class_weight, progress
        As in `fit`.

    Returns
    -------
    list of Fit
        One per value of `lams`, in the same order.

    Warns
    -----
    ConvergenceWarning
        If any status is "stopped".
    """
    data = validate_training_data(X, y)
    config = validate_model_config(
        data, degree, penalty, multiclass, standardize, positive, terms, class_weight
    )
    with show_progress_bar(validate_boolean("progress", progress)):
        fits = solve_path(Problem(data, config), validate_lams(lams), work_limit=math.inf)
    warn_if_unconverged(fits)
    return fits


def validate_lams(lams: Any) -> list[float]:
    """Return `lams`, which is one λ or an iterable of them, as a list."""
    if isinstance(lams, dict):
        raise DataError("lams must be a number or a sequence of numbers; got a dict.")
    is_sequence = np.iterable(lams) and not isinstance(lams, str | bytes)
    return [validate_nonnegative("lams", lam) for lam in (lams if is_sequence else [lams])]


@limit_blas_threads()
def solve_path(
    problem: Problem,
    lams: Sequence[float],
    tolerance: float = CONVERGED_GAP,
    work_limit: float = PATH_WORK_LIMIT,
) -> list[Fit]:
    """Return a `Fit` at each of `lams`, with an optimality gap of at most `tolerance` if it can."""
    fits = {
        lam: create_fit(problem, lam, [run], run, WorkBudget(work_limit / 4))
        for lam, run in follow_path(problem.batch, lams, tolerance, work_limit)
    }
    return [fits[lam] for lam in lams]


class PathSolutions(NamedTuple):
    """The leading axes of each array are (problem_count, lam_count)."""

    weights: Floats
    costs: Floats
    is_solved: Mask  # whether J − J* is proven to be within the tolerance, or `CONVERGED_GAP`


@limit_blas_threads()
def solve_paths(
    problems: Sequence[Problem],
    lams: Sequence[float],
    tolerance: float = CONVERGED_GAP,
    work_limit: float = PATH_WORK_LIMIT,
) -> PathSolutions:
    """Solve problems that share a config and classes at each of `lams`, many at once."""
    kind, feature_count = problems[0].structure.kind, len(problems[0].features)
    vector_count = len(kind.modeled_class_indices)
    element_count = vector_count * max(each.features.size for each in problems)
    element_count += (vector_count * feature_count) ** 2 // kind.loss_count
    batch_count = math.ceil(len(problems) / max(MAX_BATCH_ELEMENT_COUNT // element_count, 1))
    parts = []
    for indices in track(np.array_split(np.arange(len(problems)), batch_count)):
        batch = ProblemBatch([problems[index] for index in indices], kind)
        run_by_lam = dict(follow_path(batch, lams, tolerance, work_limit / batch_count))
        runs = [run_by_lam[lam] for lam in lams]
        fields = zip(
            *((run.theta, run.costs, run.lower_bounds - run.cost_errors) for run in runs),
            strict=True,
        )
        parts.append([np.reshape(each, (len(lams), len(indices), -1)) for each in fields])
    theta, costs, bounds = (np.hstack(each).swapaxes(0, 1) for each in zip(*parts, strict=True))
    costs, gaps = costs.mean(axis=-1), (costs - bounds).mean(axis=-1)
    weights = np.ascontiguousarray(theta).reshape(*costs.shape, *kind.weight_shape)
    return PathSolutions(weights, costs, gaps <= max(tolerance, CONVERGED_GAP))

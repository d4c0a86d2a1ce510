"""Training at one λ, with any optimizer."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.model.checks import validate_training_data
from playground.model.problem import Problem, validate_model_config
from playground.model.result import Fit, create_fit, warn_if_unconverged
from playground.model.solver import FIT_WORK_LIMIT, evaluate_at_zero, solve_to_optimum
from playground.model.threads import limit_blas_threads
from playground.optimizers import OPTIMIZERS, Optimizer
from playground.optimizers.budget import WorkBudget
from playground.optimizers.objective import Objective
from playground.optimizers.state import Options, Run, StopReason, minimize
from playground.utils.exceptions import DataError
from playground.utils.progress import show_progress_bar, track, use_fraction
from playground.utils.validation import (
    validate_boolean,
    validate_choice,
    validate_integer,
    validate_nonnegative,
    validate_seed,
)


def fit(
    X: ArrayLike,
    y: ArrayLike,
    degree: int | None = None,
    lam: float = 1.0,
    penalty: str = "l2",
    optimizer: str = "newton",
    multiclass: str = "ovr",
    standardize: bool = True,
    learning_rate: float | None = None,
    max_iter: int | None = None,
    positive: Any = None,
    terms: Iterable[str] | None = None,
    class_weight: str | Mapping[Any, float] | None = None,
    batch_size: int = 32,
    seed: int = 0,
    progress: bool = False,
) -> Fit:
    """Minimize J = mean log-loss + λ/(2m)·‖w‖² (L2) or + λ/m·‖w‖₁ (L1), starting from zero.

    Parameters
    ----------
    X : array-like of shape (m, 1), (m, 2) or (m,)
        The inputs. A DataFrame's column names are remembered.
    y : array-like of shape (m,)
        Labels of 2 to 10 classes.
    degree : int, optional
        The degree of the polynomial features, 1 to 12. By default 1, or the highest in `terms`.
    lam : float, default=1.0
        The regularization strength λ ≥ 0, which is scikit-learn's 1/C.
    penalty : {"l2", "l1"}, default="l2"
    optimizer : {"newton", "gd", "sgd", "cg", "bfgs", "lbfgs", "cd", "lars"}, default="newton"
    multiclass : {"ovr", "softmax"}, default="ovr"
        The model for more than two classes.
    standardize : bool, default=True
        Whether to scale the inputs and the features to zero mean and unit variance.
    learning_rate : float, optional
        The step size of "gd" and "sgd". The default is derived from the features' curvature.
    max_iter : int, optional
        The iteration limit. The default depends on `optimizer`.
    positive : label, optional
        Of two classes, the one that θᵀx ≥ 0 predicts. By default the later in `classes`.
    terms : iterable of str, optional
        The monomials to keep, such as ["x1", "x2^2", "x1*x2"]. The others' coefficients are 0.
    class_weight : None, "balanced" or dict, default=None
        "balanced" weights each row inversely to its class's frequency. A dict gives each label's
        row weight.
    batch_size : int, default=32
        The rows in each mini-batch of "sgd".
    seed : int, default=0
        The seed with which "sgd" shuffles the rows.
    progress : bool, default=False
        Whether to draw a progress bar on standard error.

    Returns
    -------
    Fit

    Raises
    ------
    DataError
        If an argument is invalid.

    Warns
    -----
    ConvergenceWarning
        If the status is "stopped" or "diverged".
    """
    data = validate_training_data(X, y)
    config = validate_model_config(
        data, degree, penalty, multiclass, standardize, positive, terms, class_weight
    )
    with show_progress_bar(validate_boolean("progress", progress)):
        result = train_model(
            Problem(data, config),
            lam,
            optimizer,
            learning_rate,
            max_iter,
            batch_size=batch_size,
            seed=seed,
            work_limit=math.inf,
        )
    warn_if_unconverged([result])
    return result


@limit_blas_threads()
def train_model(
    problem: Problem,
    lam: float,
    optimizer: str = "newton",
    learning_rate: float | None = None,
    max_iter: int | None = None,
    *,
    batch_size: int = 32,
    seed: int = 0,
    thin_history: bool = False,
    work_limit: float = FIT_WORK_LIMIT,
) -> Fit:
    """Fit `problem` as `fit` does, but within `work_limit` and with no warning.

    With `thin_history`, `Fit.steps` holds a few hundred iterations at most.
    """
    lam = validate_nonnegative("lam", lam)
    method = _validate_optimizer(optimizer, problem)
    if learning_rate is not None:
        learning_rate = validate_nonnegative("learning_rate", learning_rate)
        if learning_rate == 0:
            raise DataError("learning_rate must be above 0. Leave it out for a safe value.")
    options = Options(
        method.max_iter if max_iter is None else validate_integer("max_iter", max_iter, 0),
        method.tolerance,
        learning_rate,
        validate_integer("batch_size", batch_size, 1),
        validate_seed(seed),
        thin_history,
    )
    objective = problem.batch.create_objective(lam)
    if method is OPTIMIZERS["newton"]:
        reference = minimize(
            method.algorithm, evaluate_at_zero(objective), options, WorkBudget(work_limit)
        )
        runs = [reference]
        if reference.stop_reason == StopReason.MAX_ITER and options.max_iter < method.max_iter:
            reference = solve_to_optimum(objective, WorkBudget(work_limit))
    else:
        # Newton proves a lower bound on J*, against which every other optimizer is tested.
        with use_fraction(0.0, 0.2):
            reference = problem.solve_reference(lam, work_limit)
        with use_fraction(0.2, 1.0):
            runs = _run_optimizer(method, objective, options, reference, work_limit)
    return create_fit(problem, lam, runs, reference, WorkBudget(work_limit))


def _run_optimizer(
    method: Optimizer,
    objective: Objective,
    options: Options,
    reference: Run,
    work_limit: float,
) -> list[Run]:
    indices = np.arange(len(reference.costs))
    batches = [indices] if method.is_batched else list(indices[:, None])
    return [
        minimize(
            method.algorithm,
            evaluate_at_zero(objective.select(batch)),
            options,
            WorkBudget(work_limit / len(batches)),
            reference.lower_bounds[batch],
        )
        for batch in track(batches)
    ]


def _validate_optimizer(name: str, problem: Problem) -> Optimizer:
    method = OPTIMIZERS[validate_choice("optimizer", name, OPTIMIZERS)]
    is_smooth = problem.penalty.smooth
    if reason := method.get_incompatibility_reason(is_smooth):
        names = (
            n for n, each in OPTIMIZERS.items() if not each.get_incompatibility_reason(is_smooth)
        )
        raise DataError(
            "{reason} With penalty={penalty!r}, optimizer must be one of {names}.",
            reason=reason,
            penalty=problem.config.penalty,
            names=", ".join(names),
        )
    return method

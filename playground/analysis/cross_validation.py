"""k-fold cross-validation. Each fold is scored by models and a scaling that never saw it."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.analysis.sweep import solve_paths, validate_lams
from playground.data.dataset import sort_classes
from playground.data.split import assign_stratified_folds
from playground.model.checks import (
    TrainingData,
    check_indexes_match,
    factorize_column,
    validate_training_data,
)
from playground.model.classifier import ModelStructure
from playground.model.design import iterate_row_blocks
from playground.model.problem import ModelConfig, Problem, validate_model_config
from playground.model.solver import PATH_WORK_LIMIT
from playground.utils.exceptions import ConvergenceWarning, DataError
from playground.utils.progress import show_progress_bar, track
from playground.utils.typing import Floats, Integers, Labels
from playground.utils.validation import validate_boolean, validate_integer

# An error in J appears in the held-out loss as its square root, so this is below `CONVERGED_GAP`.
TOLERANCE = 1e-9
ALWAYS_TRAINING = -1


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The held-out log-loss at each λ.

    Attributes
    ----------
    lams, loss, error : ndarray of shape (lam_count,)
        λ, the mean loss over the folds, and its standard error.
    fold_losses : ndarray of shape (fold_count, lam_count)
    folds : ndarray of shape (row_count,)
        Each row's fold, or −1 for a row that is never held out.
    unvalidated : ndarray
        The classes that lie within one fold, whose rows are never held out.
    exact : bool
        Whether every fit with λ > 0 converged.
    """

    lams: Floats
    loss: Floats
    error: Floats
    fold_losses: Floats
    folds: Integers
    unvalidated: Labels
    exact: bool

    @property
    def best(self) -> float:
        """The λ with the lowest loss."""
        return float(self.lams[self.loss.argmin()])

    @property
    def one_standard_error(self) -> float:
        """The largest λ whose loss is within one standard error of the lowest."""
        index = self.loss.argmin()
        return float(self.lams[self.loss <= self.loss[index] + self.error[index]].max())


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    lams: Iterable[float] | float,
    folds: Any = 5,
    degree: int | None = None,
    penalty: str = "l2",
    multiclass: str = "ovr",
    standardize: bool = True,
    terms: Iterable[str] | None = None,
    class_weight: str | Mapping[Any, float] | None = None,
    progress: bool = False,
) -> CrossValidation:
    """Estimate the held-out log-loss at each λ.

    Parameters
    ----------
    lams : float or iterable of float
    folds : int, array-like of shape (m,), iterable of index pairs, or splitter, default=5
        A number of stratified folds; each row's fold; (training, held-out) row indices, where each
        row is held out at most once and trains otherwise; or a scikit-learn splitter of that kind.
    X, y, degree, penalty, multiclass, standardize, terms, class_weight, progress
        As in `fit`. Scaling and class weights come from each fold's training rows. The held-out
        loss is not weighted.

    Returns
    -------
    CrossValidation

    Warns
    -----
    ConvergenceWarning
        If a fit with λ > 0 did not converge.
    """
    data = validate_training_data(X, y)
    config = validate_model_config(
        data, degree, penalty, multiclass, standardize, None, terms, class_weight
    )
    if not (lams := validate_lams(lams)):
        raise DataError("lams is empty. Give at least one λ.")
    row_folds = _assign_folds(folds, data)
    check_indexes_match(X, folds, "folds")
    with show_progress_bar(validate_boolean("progress", progress)):
        result = _cross_validate(data, config, lams, row_folds, TOLERANCE, math.inf)
    if not result.exact:
        message = "Some fits stopped before a proven optimum. Standardize, or lower degree."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return result


def cross_validate_model(
    X: ArrayLike,
    y: ArrayLike,
    model_config: ModelConfig,
    lams: Sequence[float],
    folds: Any = 5,
    tolerance: float = TOLERANCE,
) -> CrossValidation:
    """Do as `cross_validate` does, but within `PATH_WORK_LIMIT` and with no warning."""
    data, config = validate_training_data(X, y), replace(model_config, positive=None)
    row_folds = _assign_folds(folds, data)
    return _cross_validate(data, config, lams, row_folds, tolerance, PATH_WORK_LIMIT)


def _cross_validate(
    data: TrainingData,
    config: ModelConfig,
    lams: Sequence[float],
    row_folds: Integers,
    tolerance: float,
    work_limit: float,
) -> CrossValidation:
    class_folds = (set(row_folds[data.targets == k].tolist()) for k in range(len(data.classes)))
    unvalidated = [k for k, folds in enumerate(class_folds) if len(folds) == 1]
    row_folds = np.where(np.isin(data.targets, unvalidated), ALWAYS_TRAINING, row_folds)
    masks = [row_folds == fold for fold in np.unique(row_folds) if fold != ALWAYS_TRAINING]
    if len(masks) < 2:
        raise DataError(
            "No class has rows in two folds, so nothing can be held out. Add rows, or use "
            "shuffled or stratified folds."
        )

    losses, is_exact = [], True
    # Build only as many folds' features at once as fit in a modest amount of memory.
    group_size = max(100_000 // len(row_folds), 1)
    for start in track(range(0, len(masks), group_size)):
        group = masks[start : start + group_size]
        problems = [Problem(data.select_rows(~mask), config) for mask in group]
        paths = solve_paths(problems, lams, tolerance, work_limit * len(group) / len(masks))
        is_exact &= bool(np.all(paths.is_solved | np.equal(lams, 0)))
        for problem, weights, mask in zip(problems, paths.weights, group, strict=True):
            with np.errstate(over="ignore", invalid="ignore"):
                losses.append(_compute_losses(problem.structure, weights, data.select_rows(mask)))
    fold_losses = np.array(losses)
    if not np.isfinite(fold_losses).all():
        raise DataError(
            "X[{row}] is so far from the training rows that its score overflows.",
            row=int(np.abs(data.inputs).max(axis=1).argmax()),
        )
    return CrossValidation(
        lams=np.array(lams, dtype=float),
        loss=fold_losses.mean(axis=0),
        error=np.minimum(fold_losses, 1e150).std(axis=0, ddof=1) / np.sqrt(len(masks)),
        fold_losses=fold_losses,
        folds=row_folds,
        unvalidated=data.classes[unvalidated],
        exact=is_exact,
    )


def _compute_losses(structure: ModelStructure, weights: Floats, data: TrainingData) -> Floats:
    """Return the mean log-loss on `data` of each model in `weights`."""
    stack = weights.reshape(len(weights), -1, weights.shape[-1])
    total = np.zeros(len(weights))
    for block in iterate_row_blocks(len(data.targets)):
        scores, targets = (
            stack @ structure.features.transform(data.inputs[block]),
            data.targets[block],
        )
        total -= structure.compute_log_probabilities(scores)[
            :, targets, np.arange(len(targets))
        ].sum(axis=1)
    return total / len(data.targets)


def _assign_folds(folds: Any, data: TrainingData) -> Integers:
    """Return each row's fold, from any of the forms that `cross_validate` accepts."""
    row_count = len(data.targets)
    if hasattr(folds, "get_n_splits"):
        try:
            folds = list(folds.split(data.inputs, data.targets))
        except (TypeError, ValueError) as error:
            raise DataError("folds cannot split the rows: {reason}", reason=str(error)) from error
    if not np.iterable(folds) or isinstance(folds, str | bytes):
        fold_count = min(validate_integer("folds", folds, 2), row_count)
        return assign_stratified_folds(data.targets, fold_count)
    if isinstance(folds, np.ndarray) and folds.ndim == 3:
        folds = folds.tolist()
    if not hasattr(folds, "__array__"):
        folds = list(folds)
        if folds and all(isinstance(each, tuple | list) and len(each) == 2 for each in folds):
            return _convert_index_pairs(folds, row_count)
    codes, distinct = factorize_column("folds", folds, row_count)
    order = [distinct.tolist().index(each) for each in sort_classes(distinct.tolist())]
    return np.argsort(order)[codes]


def _convert_index_pairs(pairs: list[Any], row_count: int) -> Integers:
    validate_integer("len(folds)", len(pairs), 2)
    row_folds = np.full(row_count, ALWAYS_TRAINING)
    for fold, pair in enumerate(pairs):
        training, held_out = (np.array(each, dtype=object).ravel().tolist() for each in pair)
        indices = training + held_out
        is_integer = all(type(each) is int or isinstance(each, np.integer) for each in indices)
        is_partition = is_integer and sorted(indices) == list(range(row_count))
        if not is_partition or (row_folds[held_out] != ALWAYS_TRAINING).any():
            raise DataError(
                "folds[{fold}] must split the row indices 0 to {last} into (training, held-out), "
                "and hold out no row that another pair does.",
                fold=fold,
                last=row_count - 1,
            )
        row_folds[held_out] = fold
    return row_folds

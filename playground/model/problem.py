"""A training problem: validated rows, their features, and the losses to minimize."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.data.limits import MAX_DEGREE
from playground.model.checks import TrainingData, validate_training_data
from playground.model.classifier import ModelStructure
from playground.model.design import Design, DesignMatrix, stack_padded
from playground.model.features import PolynomialTransform
from playground.model.kinds import MULTICLASS_KINDS, Binary, ModelKind
from playground.model.log_loss import LogLoss
from playground.model.penalties import PENALTIES
from playground.model.solver import solve_to_optimum
from playground.model.terms import INPUT_NAMES, normalize_terms, parse_term
from playground.optimizers.budget import WorkBudget
from playground.optimizers.gradient_descent import compute_safe_learning_rates
from playground.optimizers.objective import Objective
from playground.optimizers.penalty import Penalty
from playground.optimizers.state import Run
from playground.utils import progress
from playground.utils.exceptions import DataError
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers, Labels
from playground.utils.validation import (
    validate_boolean,
    validate_choice,
    validate_integer,
    validate_nonnegative,
)

MAX_CLASS_WEIGHT = 1e9


@dataclass(frozen=True)
class ModelConfig:
    """The settings that, with training rows, define a `Problem`. See `fit` for their meanings.

    `terms` holds canonical names. One above `degree`, or of an absent input, has no effect.
    """

    degree: int = 1
    penalty: str = "l2"
    multiclass: str = "ovr"
    standardize: bool = True
    positive: Any = None
    terms: tuple[str, ...] | None = None
    class_weight: Any = None  # None, "balanced", or a tuple with a weight per class

    def create_problem(self, X: ArrayLike, y: ArrayLike) -> "Problem":
        return Problem(validate_training_data(X, y), self)


def validate_model_config(
    data: TrainingData,
    degree: Any,
    penalty: Any,
    multiclass: Any,
    standardize: Any,
    positive: Any,
    terms: Any,
    class_weight: Any,
) -> ModelConfig:
    """Return the config that the public API's arguments describe, or raise `DataError`."""
    degree = None if degree is None else validate_integer("degree", degree, 1, MAX_DEGREE)
    if terms is not None:
        terms = _validate_terms(terms, data, degree or MAX_DEGREE)
        degree = degree or sum(parse_term(terms[-1]))
    return ModelConfig(
        degree or 1,
        validate_choice("penalty", penalty, PENALTIES),
        validate_choice("multiclass", multiclass, MULTICLASS_KINDS),
        validate_boolean("standardize", standardize),
        positive,
        terms,
        _validate_class_weight(class_weight, data.classes.tolist()),
    )


class Problem:
    """One-vs-all has a loss per class, and J is their mean. The other kinds have one loss.

    Attributes
    ----------
    features : ndarray of shape (feature_count, row_count)
        The scaled features of the training rows, intercept first.
    targets : ndarray of shape (row_count,)
        Each row's index in `structure.classes`.
    """

    def __init__(self, data: TrainingData, config: ModelConfig) -> None:
        self.config, self.targets, self.penalty = config, data.targets, PENALTIES[config.penalty]
        kind = _create_kind(data.classes, config)
        transform, self.features = PolynomialTransform.fit_transform(
            data.inputs, config.degree, config.standardize, config.terms
        )
        self.design_matrix = DesignMatrix(transform, data.inputs, self.features)
        input_bounds = np.array([[each.min(), each.max()] for each in data.inputs.T]).T
        self.structure = ModelStructure(
            transform,
            data.classes,
            kind,
            data.input_names,
            data.label_name,
            data.column_keys,
            input_bounds,
        )
        self._last_reference: tuple[object, Run | None] = None, None

    @property
    def modeled_class_indices(self) -> list[int]:
        return self.structure.kind.modeled_class_indices

    @lazy_property
    def batch(self) -> "ProblemBatch":
        return ProblemBatch([self], self.structure.kind)

    def compute_row_weights(self, loss_targets: Integers) -> Floats:
        """Return each row's weight in the loss that is fitted to `loss_targets`."""
        if self.config.class_weight == "balanced":
            counts = np.bincount(loss_targets)
            return len(loss_targets) / len(counts) / counts[loss_targets]
        return np.array(self.config.class_weight or [1.0] * len(self.structure.classes))[
            self.targets
        ]

    def solve_reference(self, lam: float, work_limit: float) -> Run:
        """Return Newton's run to the optimum. The last is kept, for optimizers being compared."""
        key, run = self._last_reference
        if run is None or key != (lam, work_limit):
            run = solve_to_optimum(self.batch.create_objective(lam), WorkBudget(work_limit))
            self._last_reference = (lam, work_limit), run
        return run

    def compute_cost_terms(self, weights: Floats, lam: float) -> tuple[Floats, Floats]:
        """Return the loss term and the penalty term of J for each model in `weights`."""
        objective = self.batch.create_objective(lam)
        loss_count, size = objective.penalty.strength.shape
        thetas = np.reshape(weights, (-1, size))
        chunk_size = loss_count * max(50_000 // self.batch.loss.labels.size, 1)
        terms = []
        for start in progress.track(range(0, len(thetas), chunk_size)):
            chunk = thetas[start : start + chunk_size]
            indices = np.arange(len(chunk)) % loss_count
            tiled = Objective(objective.loss.select(indices), objective.penalty.select(indices))
            losses, penalties = tiled.evaluate(chunk).loss_value, tiled.penalty.compute_value(chunk)
            terms.append(np.broadcast_arrays(losses, penalties))
        losses, penalties = np.hstack(terms).reshape(2, -1, loss_count).mean(axis=-1)
        return losses, penalties

    def compute_safe_learning_rate(self, lam: float) -> float:
        """Return gradient descent's default α, at which every step lowers J."""
        return float(compute_safe_learning_rates(self.batch.create_objective(lam)).min())


class ProblemBatch:
    """The losses of problems that share a config and classes, as one batch, problem by problem."""

    def __init__(self, problems: Sequence[Problem], kind: ModelKind) -> None:
        self.problems = problems
        labels, row_weights, matrices, min_class_weights = [], [], [], []
        for problem in problems:
            for targets in kind.get_loss_targets(problem.targets):
                weights = problem.compute_row_weights(targets) / len(targets)
                labels.append(kind.loss_class.encode_targets(targets))
                row_weights.append(weights)
                min_class_weights.append(np.bincount(targets, weights).min())
                matrices.append(problem.design_matrix)
        self.loss: LogLoss = kind.loss_class(
            Design.from_matrices(matrices),
            stack_padded(labels),
            stack_padded(row_weights),
            np.array(min_class_weights),
        )
        is_penalized = np.arange(self.loss.size) % len(problems[0].features) > 0
        self._unit_strength = np.outer([1 / len(each.inputs) for each in matrices], is_penalized)
        self._max_row_count = self.loss.row_weights.shape[1]

    def create_objective(self, *lams: float) -> Objective:
        """Return the batch at each of `lams` in turn. If there are several, all must be above 0."""
        is_penalized = lams[0] / self._max_row_count > 0
        penalty_class = self.problems[0].penalty.implementation if is_penalized else Penalty
        strength = np.multiply.outer(lams, self._unit_strength).reshape(-1, self.loss.size)
        if len(lams) == 1:
            return Objective(self.loss, penalty_class(strength))
        indices = np.arange(len(strength)) % len(self._unit_strength)
        return Objective(self.loss.select(indices), penalty_class(strength))


def _validate_terms(terms: Any, data: TrainingData, max_degree: int) -> tuple[str, ...]:
    names = normalize_terms(terms, data.input_names or INPUT_NAMES) if np.iterable(terms) else ()
    if not names:
        raise DataError(
            "terms must list at least one monomial, such as ['x1', 'x1^2']; got {terms!r}.",
            terms=terms,
        )
    for name in names:
        exponents = parse_term(name)
        if any(exponents[data.inputs.shape[1] :]):
            raise DataError("The term {term!r} needs two inputs, and X has one.", term=name)
        if sum(exponents) > max_degree:
            raise DataError(
                "The term {term!r} is above degree={degree}. Pass degree={required} or more.",
                term=name,
                required=sum(exponents),
                degree=max_degree,
            )
    return names


def _validate_class_weight(value: Any, classes: list[Any]) -> str | tuple[float, ...] | None:
    if value is None or (isinstance(value, str) and value == "balanced"):
        return value
    # As in scikit-learn, an omitted class weighs 1, unless an unknown key suggests a mistake.
    if isinstance(value, Mapping):
        indices = [_find_class_index(classes, key) for key in value]
        known = {
            i: weight for i, weight in zip(indices, value.values(), strict=True) if i is not None
        }
        weights = tuple(
            validate_nonnegative("class_weight", known.get(i, 1)) for i in range(len(classes))
        )
        is_in_range = all(1 / MAX_CLASS_WEIGHT <= each <= MAX_CLASS_WEIGHT for each in weights)
        is_distinct = len(known) == len(indices) - indices.count(None)
        if is_in_range and is_distinct and len(known) in (len(value), len(classes)):
            return weights
    raise DataError(
        "class_weight must be None, 'balanced', or a dict from the classes {classes} to weights "
        "of 1e-9 to 1e9; got {value!r}.",
        classes=classes,
        value=value,
    )


def _find_class_index(classes: Iterable[Any], key: Any) -> int | None:
    """Return the index of the class that equals `key`, as a value or as text."""
    for index, label in enumerate(classes):
        if str(label) == str(key) or (np.isscalar(key) and label == key):
            return index
    return None


def _create_kind(classes: Labels, config: ModelConfig) -> ModelKind:
    positive = config.positive
    if len(classes) > 2:
        if positive is not None:
            raise DataError(
                "{name} applies to two classes, and there are {count}. Leave it out.",
                name="positive",
                count=len(classes),
            )
        return MULTICLASS_KINDS[config.multiclass](len(classes))
    if positive is None:
        return Binary()
    if (index := _find_class_index(classes, positive)) is not None:
        return Binary(positive_index=index)
    raise DataError(
        "positive must be {first} or {second}; got {value!r}.",
        first=str(classes[0]),
        second=str(classes[1]),
        value=positive,
    )

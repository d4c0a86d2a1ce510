"""The overfitting verdict: the best λ, and how far each other λ falls short of it.

It is read from the expected loss if the data is generated, and from cross-validation otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from playground.analysis.cross_validation import CrossValidation, cross_validate_model
from playground.analysis.expected_loss import create_population
from playground.analysis.regularization_path import RegularizationPath
from playground.analysis.sweep import solve_path
from playground.data.limits import MAX_DEGREE
from playground.data.split import shuffle_class_indices
from playground.data.split_dataset import SplitDataset
from playground.model.problem import ModelConfig
from playground.model.terms import get_exponents
from playground.optimizers.state import CONVERGED_GAP
from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats

FOLD_COUNT = 5
# Differences in log-loss.
NEGLIGIBLE_EXCESS = 0.01
CROSS_VALIDATION_TOLERANCE = 0.02
MAX_GOOD_EXCESS = 0.03
MAX_SLIGHT_EXCESS = 0.15
MIN_DEGREE_GAIN = 0.05
# The fits that test whether a higher degree does better.
REFERENCE_DEGREE = 6
REFERENCE_LAMBDAS = (0.001, 0.01, 0.1, 1.0, 10.0)
MAX_REFERENCE_ROW_COUNT = 2000
MAX_REFERENCE_WEIGHT_COUNT = 300


class LossSource(StrEnum):
    EXPECTED = "expected"
    CROSS_VALIDATION = "cross_validation"


class Verdict(StrEnum):
    """The verdict on one λ."""

    OVERFIT = "overfit"
    SLIGHTLY_OVERFIT = "slightly_overfit"
    GOOD = "good"
    SLIGHTLY_UNDERFIT = "slightly_underfit"
    UNDERFIT = "underfit"
    DEGREE_TOO_LOW = "degree_too_low"
    TOO_FEW_TERMS = "too_few_terms"
    FLAT = "flat"
    NEAR_BASELINE = "near_baseline"


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """The loss on unseen rows at each λ, and the verdicts that follow from it."""

    source: LossSource
    lams: Floats  # ascending
    loss: Floats
    baseline_loss: float  # of a model that ignores the inputs
    allow_zero_lambda: bool = True  # False if the classes are separable: λ = 0 has no optimum
    bayes_loss: float | None = None  # known for generated data only
    better_degree: int | None = None  # set if the model is too simple: a degree that does better
    has_all_terms: bool = True  # False if some terms were dropped; `better_degree` uses them all

    @property
    def has_loss_at_zero(self) -> bool:
        """False if `loss[0]` only repeats `loss[1]`, and must not be shown."""
        return self.allow_zero_lambda or self.source == LossSource.EXPECTED

    @lazy_property
    def least_index(self) -> int:
        return get_least_index(self.lams, self.loss, self.allow_zero_lambda)

    @property
    def least_loss(self) -> float:
        return float(self.loss[self.least_index])

    @property
    def gain(self) -> float:
        """How much lower `least_loss` is than `baseline_loss`."""
        return self.baseline_loss - self.least_loss

    @property
    def tolerance(self) -> float:
        """How far the loss at `best_lam` may exceed `least_loss`.

        Folds often lack the rare distant row on which a weakly penalized model fails badly, so
        their minimum can lie at far too small a λ. A slightly larger loss is the safer choice.
        """
        if self.source == LossSource.EXPECTED:
            return 0.0
        return min(max(self.gain / 10, 0.0), CROSS_VALIDATION_TOLERANCE)

    @lazy_property
    def best_index(self) -> int:
        """The index of the largest λ whose loss is within `tolerance` of `least_loss`."""
        return int(np.flatnonzero(self.loss <= self.least_loss + self.tolerance)[-1])

    @property
    def best_lam(self) -> float:
        return float(self.lams[self.best_index])

    @property
    def best_loss(self) -> float:
        return float(self.loss[self.best_index])

    @property
    def is_near_baseline(self) -> bool:
        """Whether no λ does clearly better than ignoring the inputs."""
        return self.gain < min(MAX_GOOD_EXCESS, 0.1 * self.baseline_loss)

    @property
    def is_flat(self) -> bool:
        """Whether λ hardly matters, because every λ is about as good as the best."""
        return float(self.loss.max()) - self.least_loss <= self._good_excess

    @property
    def marked_lam(self) -> float | None:
        """`best_lam`, or None if naming it would mislead."""
        return None if self.is_flat or self.is_near_baseline else self.best_lam

    @property
    def can_overfit(self) -> bool:
        return bool({Verdict.OVERFIT, Verdict.SLIGHTLY_OVERFIT} & set(self.verdicts))

    @lazy_property
    def verdicts(self) -> list[Verdict]:
        """The verdict on each of `lams`."""
        return [self.grade_loss(*pair) for pair in zip(self.lams, self.loss, strict=True)]

    def get_verdict(self, lam: float) -> Verdict | None:
        """Return the verdict on `lam`, or None if it is outside the range of the curve.

        Between two of `lams`, the loss is interpolated in log λ, as the chart draws it.
        """
        if lam in self.lams:
            return self.verdicts[self.lams.tolist().index(lam)]
        lams, loss = self.lams[self.lams > 0], self.loss[self.lams > 0]
        if not lams[0] < lam < lams[-1]:
            return None
        return self.grade_loss(lam, float(np.interp(np.log(lam), np.log(lams), loss)))

    def grade_loss(self, lam: float, loss: float) -> Verdict:
        """Return the verdict on the optimum at `lam`, whose loss on unseen rows is `loss`."""
        excess = loss - self.least_loss
        is_slight = excess <= min(MAX_SLIGHT_EXCESS, max(self.gain / 2, MAX_GOOD_EXCESS))
        if excess > self._good_excess and lam < self.best_lam:
            return Verdict.SLIGHTLY_OVERFIT if is_slight else Verdict.OVERFIT
        if self.better_degree and is_slight:
            return Verdict.DEGREE_TOO_LOW if self.has_all_terms else Verdict.TOO_FEW_TERMS
        if self.is_near_baseline:
            return Verdict.NEAR_BASELINE
        if excess <= self._good_excess:
            return Verdict.FLAT if self.is_flat else Verdict.GOOD
        return Verdict.SLIGHTLY_UNDERFIT if is_slight else Verdict.UNDERFIT

    @property
    def _good_excess(self) -> float:
        return min(max(self.gain / 10, NEGLIGIBLE_EXCESS), MAX_GOOD_EXCESS)


def get_least_index(lams: Floats, loss: Floats, allow_zero_lambda: bool) -> int:
    """Return the index of the least `loss`, skipping λ = 0 unless `allow_zero_lambda`."""
    return int(np.where(allow_zero_lambda | (lams > 0), loss, np.inf).argmin())


def diagnose_path(
    dataset: SplitDataset, model_config: ModelConfig, path: RegularizationPath
) -> Diagnosis | None:
    """Return the diagnosis of `path`, which was fitted to `dataset` with `model_config`.

    Returns None if the data is not generated and has too few rows to cross-validate.
    """
    lams, allow_zero = np.array(path.lams), not path.separated
    if distribution := dataset.data.distribution:
        population = create_population(distribution)
        loss = population.compute_loss(path.structure, path.weights)
        diagnosis = Diagnosis(
            LossSource.EXPECTED, lams, loss, path.baseline_loss, allow_zero, population.bayes_loss
        )
    elif can_cross_validate(dataset):
        # Separable classes have no optimum at λ = 0 to cross-validate. That stop is slow to fit,
        # and takes the verdict of the next.
        fitted_lams = lams if allow_zero else np.maximum(lams, lams[1])
        loss = cross_validate_dataset(dataset, model_config, fitted_lams.tolist()).loss
        diagnosis = Diagnosis(
            LossSource.CROSS_VALIDATION, lams, loss, path.baseline_loss, allow_zero
        )
    else:
        return None
    # A degree that can fit the training rows far better than unseen rows is not too low.
    if path.training.loss.min() < diagnosis.least_loss / 2:
        return diagnosis
    diagnosis = replace(diagnosis, has_all_terms=bool(np.all(path.structure.features.term_mask)))
    return replace(diagnosis, better_degree=_find_better_degree(dataset, model_config, diagnosis))


def _find_better_degree(
    dataset: SplitDataset, model_config: ModelConfig, diagnosis: Diagnosis
) -> int | None:
    """Return a degree that, with all its terms, clearly beats every λ of `diagnosis`."""
    target_loss = diagnosis.least_loss - MIN_DEGREE_GAIN
    if target_loss <= (diagnosis.bayes_loss or 0):
        return None
    classifier_count = len(dataset.class_counts) if len(dataset.class_counts) > 2 else 1
    subset = _subsample(dataset, MAX_REFERENCE_ROW_COUNT)
    next_degree = min(model_config.degree + 2, MAX_DEGREE)
    degrees = {model_config.degree, next_degree, max(next_degree, REFERENCE_DEGREE)}
    for degree in sorted(degrees - {model_config.degree} if diagnosis.has_all_terms else degrees):
        weight_count = classifier_count * len(get_exponents(dataset.data.X.shape[1], degree))
        if weight_count > MAX_REFERENCE_WEIGHT_COUNT:
            break
        config = replace(model_config, degree=degree, terms=None)
        if compute_unseen_loss(subset, config, REFERENCE_LAMBDAS).min() < target_loss:
            return degree
    return None


def _subsample(dataset: SplitDataset, row_count: int) -> SplitDataset:
    """Return about `row_count` rows in the same class proportions, or `dataset` if smaller."""
    share = row_count / len(dataset.data.y)
    if share >= 1:
        return dataset
    class_indices = shuffle_class_indices(dataset.data.y, seed=0)
    indices = [each[: max(round(share * len(each)), 2)] for each in class_indices]
    return SplitDataset.from_dataset(dataset.data.select_rows(np.concatenate(indices)))


def compute_unseen_loss(
    dataset: SplitDataset, model_config: ModelConfig, lams: Sequence[float]
) -> Floats:
    """Return the expected or the cross-validation loss at each of `lams`."""
    if distribution := dataset.data.distribution:
        problem = model_config.create_problem(*dataset.training)
        weights = [fit.weights for fit in solve_path(problem, lams)]
        return create_population(distribution).compute_loss(problem.structure, weights)
    return cross_validate_dataset(dataset, model_config, lams).loss


def get_loss_source(dataset: SplitDataset) -> LossSource:
    return LossSource.EXPECTED if dataset.data.distribution else LossSource.CROSS_VALIDATION


def can_cross_validate(dataset: SplitDataset) -> bool:
    """Return whether at least two classes have two rows each."""
    return sum(sum(counts) >= 2 for counts in dataset.class_counts.values()) >= 2


def cross_validate_dataset(
    dataset: SplitDataset,
    model_config: ModelConfig,
    lams: Sequence[float],
    fold_count: int = FOLD_COUNT,
) -> CrossValidation:
    """Cross-validate over the training and validation rows."""
    return cross_validate_model(*dataset.non_test, model_config, lams, fold_count, CONVERGED_GAP)

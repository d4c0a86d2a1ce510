"""Choosing values of λ: by cross-validation, and for a side-by-side comparison."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.analysis.cross_validation import CrossValidation
from playground.analysis.diagnosis import (
    Diagnosis,
    Verdict,
    compute_unseen_loss,
    get_least_index,
)
from playground.analysis.metrics import Metrics, compute_metrics
from playground.analysis.regularization_path import (
    RegularizationPath,
    add_warm_start_lambdas,
    compute_regularization_path,
)
from playground.data.split_dataset import SplitDataset
from playground.model.classifier import Classifier
from playground.model.problem import ModelConfig
from playground.optimizers.state import Status

DEFAULT_PANEL_LAMBDAS = (1e-6, 0.1, 1000.0)  # independent of the data, so they reveal nothing


@dataclass(frozen=True, eq=False)
class LambdaSelection:
    """The two standard choices of λ on a cross-validation curve."""

    curve: CrossValidation
    allow_zero_lambda: bool

    @property
    def least_index(self) -> int:
        return get_least_index(self.curve.lams, self.curve.loss, self.allow_zero_lambda)

    @property
    def loss_threshold(self) -> float:
        """The least loss plus its standard error."""
        return float(self.curve.loss[self.least_index] + self.curve.error[self.least_index])

    @property
    def one_standard_error_index(self) -> int:
        """The index of the largest λ whose loss is at most `loss_threshold`."""
        return int(np.flatnonzero(self.curve.loss <= self.loss_threshold)[-1])

    @property
    def is_flat(self) -> bool:
        """Whether every λ is within one standard error of the least loss."""
        return bool(self.curve.loss.max() <= self.loss_threshold)


def select_panel_lambdas(diagnosis: Diagnosis | None) -> tuple[float, ...]:
    """Return a small λ, the best λ and a large λ, or fixed values if no λ is marked as best."""
    if diagnosis is None or diagnosis.marked_lam is None:
        return DEFAULT_PANEL_LAMBDAS
    lams, loss, best_index = diagnosis.lams, diagnosis.loss, diagnosis.best_index
    if best_index == 0:
        return (0.0, *DEFAULT_PANEL_LAMBDAS[1:])
    if best_index == len(lams) - 1:
        return (*DEFAULT_PANEL_LAMBDAS[:2], diagnosis.best_lam)
    # Stop where most of the gain is lost: at the largest λ there may be no boundary to see.
    high_loss = diagnosis.best_loss + 0.75 * (loss[-1] - diagnosis.best_loss)
    later = range(best_index + 1, len(lams))
    large_index = next((index for index in later if loss[index] >= high_loss), later[-1])
    return tuple(lams[[min(1, best_index - 1), best_index, large_index]].tolist())


class Panel(NamedTuple):
    """The optimum at one λ, with its scores."""

    lam: float
    model: Classifier
    cost: float
    status: Status
    training: Metrics
    unseen_loss: float | None  # from the same source as the diagnosis
    verdict: Verdict | None


def evaluate_panel(
    dataset: SplitDataset,
    model_config: ModelConfig,
    path: RegularizationPath,
    diagnosis: Diagnosis | None,
    lam: float,
    threshold: float,
) -> Panel:
    """Evaluate the optimum at `lam`, which is fitted only if it is not one of `path.lams`."""
    if lam not in path.lams:
        lams = add_warm_start_lambdas(lam)
        path = compute_regularization_path(dataset, model_config, lams)
        losses = compute_unseen_loss(dataset, model_config, lams) if diagnosis else None
    else:
        losses = diagnosis.loss if diagnosis else None
    index = path.lams.index(lam)
    unseen_loss = None if losses is None else float(losses[index])
    verdict = None
    if diagnosis and unseen_loss is not None:
        verdict = diagnosis.grade_loss(lam, unseen_loss)
        if lam == 0 and not diagnosis.has_loss_at_zero:
            unseen_loss = None
    return Panel(
        lam,
        path.get_model(index),
        path.costs[index],
        path.statuses[index],
        compute_metrics(path.structure, [path.weights[index]], *dataset.training, threshold),
        unseen_loss,
        verdict,
    )

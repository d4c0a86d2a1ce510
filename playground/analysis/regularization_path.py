"""The optimum at every stop of the λ slider, evaluated on the training and validation rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.analysis.metrics import Metrics, compute_metrics
from playground.analysis.sweep import LAMBDAS, solve_path
from playground.data.split_dataset import SplitDataset
from playground.model.classifier import Classifier, ModelStructure
from playground.model.problem import ModelConfig
from playground.optimizers.state import Status
from playground.utils.typing import Floats


@dataclass(frozen=True, eq=False)
class RegularizationPath:
    structure: ModelStructure
    lams: Sequence[float]
    weights: Floats  # (lam_count, ...)
    costs: list[float]
    statuses: list[Status]
    separated: tuple[str, ...]  # the classes that a boundary separates at λ = 0
    training: Metrics
    validation: Metrics | None
    baseline_loss: float

    def get_model(self, index: int) -> Classifier:
        return Classifier(self.structure, self.weights[index])


def compute_regularization_path(
    dataset: SplitDataset, model_config: ModelConfig, lams: Sequence[float] = LAMBDAS
) -> RegularizationPath:
    """Fit the training rows of `dataset` at each of `lams`, which must be ascending."""
    problem = model_config.create_problem(*dataset.training)
    fits = solve_path(problem, lams)
    weights = np.array([fit.weights for fit in fits])
    training, validation = compute_split_metrics(problem.structure, weights, dataset)
    return RegularizationPath(
        structure=problem.structure,
        lams=lams,
        weights=weights,
        costs=[fit.cost for fit in fits],
        statuses=[fit.status for fit in fits],
        separated=fits[0].separated,
        training=training,
        validation=validation,
        baseline_loss=compute_baseline_loss(dataset, model_config),
    )


def add_warm_start_lambdas(lam: float) -> list[float]:
    """Return `lam` and some larger values, through which a small λ is reached much faster."""
    return [lam, *(each for each in (1e-5, 1e-4, 1e-3, 0.01, 0.1) if each > lam)]


def compute_baseline_loss(dataset: SplitDataset, model_config: ModelConfig) -> float:
    """Return the training loss of the intercept-only model, which is the limit as λ grows."""
    counts = np.array([training_count for training_count, _ in dataset.class_counts.values()])
    if model_config.class_weight:  # balanced weights make every class equally probable
        return float(np.log(len(counts)))
    return float(-counts @ np.log(counts / counts.sum()) / counts.sum())


def compute_split_metrics(
    structure: ModelStructure, weights: Floats, dataset: SplitDataset, threshold: float = 0.5
) -> tuple[Metrics, Metrics | None]:
    """Return the metrics on the training rows, and on the validation rows if there are any."""
    training = compute_metrics(structure, weights, *dataset.training, threshold)
    if not dataset.validation_mask.any():
        return training, None
    return training, compute_metrics(structure, weights, *dataset.validation, threshold)

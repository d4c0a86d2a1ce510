"""Classification metrics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from playground.data.split_dataset import SplitDataset
from playground.model.classifier import Classifier, ModelStructure
from playground.model.design import iterate_row_blocks
from playground.utils.typing import Floats, Integers, Labels, Mask


class Metrics(NamedTuple):
    """Each array has shape (model_count,)."""

    loss: Floats  # mean log-loss
    accuracy: Floats
    f1: Floats  # of the positive class; with more than two classes, the macro average
    baseline_accuracy: float  # of always predicting the majority class of these rows


def compute_metrics(
    structure: ModelStructure,
    weights: Sequence[Floats] | Floats,
    X: Floats,
    y: Labels,
    threshold: float = 0.5,
) -> Metrics:
    """Evaluate several models of one structure on the same rows.

    Parameters
    ----------
    structure : the features and classes that the models share.
    weights : one model's weights in each item.
    X : array of shape (row_count, input_count).
    y : array of shape (row_count,), whose labels are all in `structure.classes`.
    threshold : the least probability at which the positive one of two classes is predicted.
    """
    stack = np.reshape(weights, (len(weights), -1, len(structure.features.exponents)))
    targets, class_count = structure.encode_labels(y), len(structure.classes)
    total_loss = np.zeros(len(stack))
    confusion = np.zeros((len(stack), class_count, class_count), dtype=int)
    offsets = class_count**2 * np.arange(len(stack))[:, None]
    for block in iterate_row_blocks(len(X)):
        scores = stack @ structure.features.transform(X[block])
        actual = targets[block]
        losses = -structure.compute_log_probabilities(scores)[:, actual, np.arange(len(actual))]
        total_loss += losses.sum(axis=1)
        cells = offsets + class_count * actual + structure.predict_class_indices(scores, threshold)
        confusion += np.bincount(cells.ravel(), minlength=confusion.size).reshape(confusion.shape)
    return Metrics(
        loss=total_loss / len(X),
        accuracy=confusion.trace(axis1=1, axis2=2) / len(X),
        f1=compute_f1(confusion, structure.positive),
        baseline_accuracy=float(np.bincount(targets).max() / len(X)),
    )


def compute_f1(confusion: Integers, positive_index: int) -> Floats:
    """Return F1 from confusion matrices of shape (..., class_count, class_count).

    With more than two classes, it is the mean over those that are present or predicted.
    """
    sizes = confusion.sum(axis=-1) + confusion.sum(axis=-2)
    scores = 2 * confusion.diagonal(axis1=-2, axis2=-1) / np.maximum(sizes, 1)
    if confusion.shape[-1] == 2:
        return scores[..., positive_index]
    return scores.sum(axis=-1) / np.count_nonzero(sizes, axis=-1)


def compute_confusion_matrix(actual: Integers, predicted: Integers, class_count: int) -> Integers:
    """Return the matrix whose [i, j] counts the rows of class i that are predicted as class j."""
    cells = np.bincount(actual * class_count + predicted, minlength=class_count**2)
    return cells.reshape(class_count, class_count)


def compute_precision_and_recall(
    confusion: Integers, class_index: int
) -> tuple[float | None, float | None]:
    """Return one class's precision and recall. Each is None if its denominator is 0."""
    true_positive_count = confusion[class_index, class_index]
    predicted_count, actual_count = confusion[:, class_index].sum(), confusion[class_index].sum()
    return (
        true_positive_count / predicted_count if predicted_count else None,
        true_positive_count / actual_count if actual_count else None,
    )


class RocCurve(NamedTuple):
    false_positive_rate: Floats
    true_positive_rate: Floats
    area: float


def compute_roc_curve(is_positive: Mask, scores: Floats) -> RocCurve:
    """Return one point per distinct score, from the highest down. Both classes must be present."""
    order = np.argsort(-scores)
    is_last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    true_counts = np.append(0, np.cumsum(is_positive[order])[is_last_of_tie])
    false_counts = np.append(0, np.cumsum(~is_positive[order])[is_last_of_tie])
    false_rate, true_rate = false_counts / false_counts[-1], true_counts / true_counts[-1]
    return RocCurve(false_rate, true_rate, float(np.trapezoid(true_rate, false_rate)))


class ClassificationReport(NamedTuple):
    uses_validation_rows: bool  # False if a class has none, so that the training rows are used
    metrics: Metrics
    confusion: Integers
    roc_curve: RocCurve | None  # for two classes only


def create_classification_report(
    model: Classifier, dataset: SplitDataset, threshold: float
) -> ClassificationReport:
    """Evaluate `model` on the validation rows if every class has some, else on training rows."""
    structure = model.structure
    uses_validation_rows = all(count for _, count in dataset.class_counts.values())
    X, y = dataset.validation if uses_validation_rows else dataset.training
    scores, actual = model.compute_scores(X), structure.encode_labels(y)
    predicted = structure.predict_class_indices(scores, threshold)
    return ClassificationReport(
        uses_validation_rows,
        compute_metrics(structure, [model.weights], X, y, threshold),
        compute_confusion_matrix(actual, predicted, len(structure.classes)),
        compute_roc_curve(actual == structure.positive, scores[0]) if len(scores) == 1 else None,
    )

"""The kinds of model. Each defines how weights, scores, losses and classes relate.

Scores have shape (..., classifier_count, row_count) throughout.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from playground.model.binary_loss import BinaryLoss
from playground.model.softmax_loss import SoftmaxLoss
from playground.utils.messages import Message
from playground.utils.typing import Floats, Integers


@dataclass(frozen=True)
class ModelKind(ABC):
    """The behavior that differs between binary, one-vs-all and softmax models.

    Attributes
    ----------
    title : Message
    loss_formula : str
        The loss term of J in LaTeX, with ROWS and CLASSES as placeholders for the counts.
    is_binary : bool
        Whether there is one weight vector, and so a threshold and a positive class.
    averages_binary_costs : bool
        Whether J is the mean of several binary costs, and not the loss of `predict_proba`.
    scores_are_log_odds : bool
        Whether each classifier's own probability is the sigmoid of its score.
    """

    class_count: int

    title: ClassVar[Message]
    loss_formula: ClassVar[str]
    loss_class: ClassVar[type[BinaryLoss | SoftmaxLoss]] = BinaryLoss
    is_binary: ClassVar[bool] = False
    averages_binary_costs: ClassVar[bool] = False
    scores_are_log_odds: ClassVar[bool] = True

    @property
    def modeled_class_indices(self) -> list[int]:
        """The index of the class of each weight vector."""
        return list(range(self.class_count))

    @property
    def loss_count(self) -> int:
        """The number of losses that are minimized independently."""
        return self.class_count if self.averages_binary_costs else 1

    @property
    def weight_shape(self) -> tuple[int, ...]:
        """The shape of a model's weights, with -1 for the feature count."""
        return (self.class_count, -1)

    def get_loss_targets(self, targets: Integers) -> list[Integers]:
        """Return the class indices that each of the model's losses is fitted to."""
        return [(targets == index).astype(int) for index in self.modeled_class_indices]

    @abstractmethod
    def compute_log_probabilities(self, scores: Floats) -> Floats:
        """Return log P(class | x), with shape (..., class_count, row_count)."""

    def predict_class_indices(self, scores: Floats, threshold: float = 0.5) -> Integers:
        """Return each row's predicted class. Only a binary model uses `threshold`."""
        return scores.argmax(axis=-2)


@dataclass(frozen=True)
class Binary(ModelKind):
    """One weight vector. θᵀx ≥ 0 predicts the class at `positive_index`."""

    class_count: int = 2
    positive_index: int = 1

    title = Message("Binary")
    loss_formula = r"-\frac{1}{ROWS} \sum_i \left[ y_i \ln p_i + (1 - y_i) \ln (1 - p_i) \right]"
    is_binary = True

    @property
    def modeled_class_indices(self) -> list[int]:
        return [self.positive_index]

    @property
    def weight_shape(self) -> tuple[int, ...]:
        return (-1,)

    def compute_log_probabilities(self, scores: Floats) -> Floats:
        pair = [-scores, scores] if self.positive_index else [scores, -scores]
        return _log_sigmoid(np.concatenate(pair, axis=-2))

    def predict_class_indices(self, scores: Floats, threshold: float = 0.5) -> Integers:
        is_positive = scores[..., 0, :] >= log_odds(threshold)
        return np.where(is_positive, self.positive_index, 1 - self.positive_index)


class OneVsAll(ModelKind):
    """A binary classifier per class, whose probabilities are normalized to sum to 1."""

    title = Message("One-vs-all")
    loss_formula = (
        r"-\frac{1}{CLASSES \cdot ROWS} \sum_{k,i}"
        r" \left[ y_{ik} \ln p_{ik} + (1 - y_{ik}) \ln (1 - p_{ik}) \right]"
    )
    averages_binary_costs = True

    def compute_log_probabilities(self, scores: Floats) -> Floats:
        return _log_softmax(_log_sigmoid(scores))


class Softmax(ModelKind):
    """A weight vector per class, all fitted together."""

    title = Message("Softmax")
    loss_formula = r"-\frac{1}{ROWS} \sum_i \ln p_{i, y_i}"
    loss_class = SoftmaxLoss
    scores_are_log_odds = False

    def get_loss_targets(self, targets: Integers) -> list[Integers]:
        return [targets]

    def compute_log_probabilities(self, scores: Floats) -> Floats:
        return _log_softmax(scores)


MULTICLASS_KINDS: dict[str, type[OneVsAll | Softmax]] = {"ovr": OneVsAll, "softmax": Softmax}


def log_odds(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def _log_sigmoid(scores: Floats) -> Floats:
    return np.minimum(scores, 0) - np.log1p(np.exp(-np.abs(scores)))


def _log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-2, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))

"""A trained model: weights on polynomial features, and their predictions."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.model.checks import validate_inputs
from playground.model.features import PolynomialTransform
from playground.model.kinds import Binary, ModelKind
from playground.utils.exceptions import DataError
from playground.utils.typing import Floats, Integers, Labels
from playground.utils.validation import validate_probability

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True, eq=False)
class ModelStructure:
    """All of a model but its weights. Scores have shape (..., classifier_count, row_count)."""

    features: PolynomialTransform
    classes: Labels
    kind: ModelKind
    input_names: tuple[str, ...] | None = None  # the training DataFrame's column names
    label_name: str | None = None  # the training Series' name
    column_keys: tuple[str, ...] | None = None  # by which a DataFrame's columns are matched
    input_bounds: Floats | None = None  # (2, input_count): the training inputs' min and max

    @property
    def positive(self) -> int:
        """The index of the class that a binary model predicts where θᵀx ≥ 0."""
        return self.kind.modeled_class_indices[-1]

    def compute_log_probabilities(self, scores: Floats) -> Floats:
        """Return log P(class | x), with shape (..., class_count, row_count)."""
        return self.kind.compute_log_probabilities(scores)

    def predict_class_indices(
        self, scores: Floats, threshold: float = DEFAULT_THRESHOLD
    ) -> Integers:
        return self.kind.predict_class_indices(scores, threshold)

    def encode_labels(self, y: Labels) -> Integers:
        """Return each label's index in `classes`, or −1 for a label that was not trained on."""
        targets = np.full(len(y), -1)
        for index, label in enumerate(self.classes):
            targets[y == label] = index
        return targets


@dataclass(frozen=True, eq=False)
class Classifier:
    """A logistic regression model on polynomial features.

    Attributes
    ----------
    weights : ndarray of shape (feature_count,) or (class_count, feature_count)
        The weights of the scaled features, intercept first. Two classes have one vector.
    """

    structure: ModelStructure
    weights: Floats

    @property
    def classes(self) -> Labels:
        """The class labels, in the order of the columns of `predict_proba`."""
        return self.structure.classes

    @property
    def positive(self) -> Any:
        """The class that θᵀx ≥ 0 predicts, or None if there are more than two."""
        return self.classes[self.structure.positive] if self.structure.kind.is_binary else None

    @property
    def theta(self) -> Floats:
        """The same model in the data's own units, with the shape of `weights`."""
        return self.structure.features.unscale_coefficients(self.weights)

    def compute_scores(self, X: ArrayLike) -> Floats:
        """Return θᵀx, with shape (classifier_count, row_count)."""
        features = self.structure.features
        inputs = validate_inputs(X, features.input_count, self.structure.column_keys)
        with np.errstate(over="ignore", invalid="ignore"):
            scores = np.atleast_2d(self.weights) @ features.transform(inputs)
        if not np.isfinite(scores).all():
            raise DataError(
                "X[{row}] is so far from the training rows that its score overflows.",
                row=int(np.isfinite(scores).all(axis=0).argmin()),
            )
        return scores

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Predict the probability of each class.

        Parameters
        ----------
        X : array-like of shape (row_count, input_count)
            If the model was fitted to a DataFrame, a DataFrame's columns are matched by name.

        Returns
        -------
        ndarray of shape (row_count, class_count)
            The columns are in the order of `classes`.
        """
        return np.exp(self.structure.compute_log_probabilities(self.compute_scores(X))).T

    def predict(self, X: ArrayLike, threshold: float = DEFAULT_THRESHOLD) -> Labels:
        """Predict class labels.

        Parameters
        ----------
        X : array-like of shape (row_count, input_count)
            If the model was fitted to a DataFrame, a DataFrame's columns are matched by name.
        threshold : float, default=0.5
            The least probability at which `positive` is predicted. For two classes only.

        Returns
        -------
        ndarray of shape (row_count,)
        """
        threshold = validate_probability("threshold", threshold)
        if threshold != DEFAULT_THRESHOLD and not self.structure.kind.is_binary:
            raise DataError(
                "{name} applies to two classes, and there are {count}. Leave it out.",
                name="threshold",
                count=len(self.classes),
            )
        return self.classes[self.structure.predict_class_indices(self.compute_scores(X), threshold)]

    def select_binary_classifier(self, index: int, rest_label: str) -> "Classifier":
        """Return the binary classifier of the class at `index` of a one-vs-all model."""
        classes = np.array([rest_label, self.classes[index]])
        structure = replace(self.structure, classes=classes, kind=Binary())
        return Classifier(structure, self.weights[index])

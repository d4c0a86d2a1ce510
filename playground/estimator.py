"""A scikit-learn classifier over `fit`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from playground.model.checks import check_indexes_match, validate_labels
from playground.model.fit import fit
from playground.utils.exceptions import DataError
from playground.utils.typing import Floats, Labels


class PolynomialLogisticRegression(ClassifierMixin, BaseEstimator):
    """Logistic regression on the monomials of one or two inputs, with a proven optimum.

    Parameters
    ----------
    degree, lam, penalty, optimizer, multiclass, standardize, learning_rate, max_iter, terms, \
class_weight, batch_size, seed
        As in `playground.fit`. `lam` is 1 / C.

    Attributes
    ----------
    classes_ : ndarray of shape (class_count,)
        The labels in scikit-learn's order. With two, the second is the positive class.
    fit_ : Fit
        The result of `playground.fit`, with its classes in the order of `classes_`.
    n_iter_ : int
        The number of iterations.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Defined only if `X` has column names.
    """

    def __init__(
        self,
        degree: int = 1,
        lam: float = 1.0,
        penalty: str = "l2",
        optimizer: str = "newton",
        multiclass: str = "ovr",
        standardize: bool = True,
        learning_rate: float | None = None,
        max_iter: int | None = None,
        terms: Sequence[str] | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        batch_size: int = 32,
        seed: int = 0,
    ) -> None:
        self.degree = degree
        self.lam = lam
        self.penalty = penalty
        self.optimizer = optimizer
        self.multiclass = multiclass
        self.standardize = standardize
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.terms = terms
        self.class_weight = class_weight
        self.batch_size = batch_size
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit `X` of shape (row_count, 1) or (row_count, 2) to `y` of shape (row_count,)."""
        inputs, labels = self._validate_inputs(X, reset=True), column_or_1d(y, warn=True)
        # scikit-learn would turn NaN or 1 in a list of text into a class, and ignore the indexes.
        validate_labels(y, len(inputs))
        check_indexes_match(X, y, "y")
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        # `class_weight` and `terms` may refer to the labels and column names, so both are kept.
        names = getattr(self, "feature_names_in_", None)
        table = inputs if names is None else pd.DataFrame(inputs, columns=names)
        ordered_labels = pd.Categorical(labels, self.classes_, ordered=True)
        self.fit_ = fit(table, ordered_labels, **self.get_params(deep=False))
        self.n_iter_ = self.fit_.iterations
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return θᵀx, of shape (row_count,) for two classes and else (row_count, class_count)."""
        inputs = self._validate_inputs(X)
        scores = self.fit_.compute_scores(inputs)
        return scores[0] if len(scores) == 1 else scores.T

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return probabilities of shape (row_count, class_count), in the order of `classes_`."""
        inputs = self._validate_inputs(X)
        return self.fit_.predict_proba(inputs)

    def predict(self, X: ArrayLike) -> Labels:
        """Return the labels, of shape (row_count,)."""
        inputs = self._validate_inputs(X)
        return self.fit_.predict(inputs).astype(self.classes_.dtype)

    def _validate_inputs(self, X: ArrayLike, reset: bool = False) -> Floats:
        if not reset:
            check_is_fitted(self)
        if np.ma.is_masked(X):
            raise DataError("X has masked values. Remove those rows, or fill them in.")
        return validate_data(self, X, reset=reset)

"""Fits and losses computed with scikit-learn and SciPy alone, as an oracle for the views."""

import warnings
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import playground as pg


class ReferenceModel:
    """A binary or one-vs-all model on standardized polynomial features."""

    def __init__(self, X, y, degree, lam, penalty="l2"):
        self.lam, self.penalty, self.classes = lam, penalty, np.unique(y)
        polynomial = PolynomialFeatures(degree, include_bias=False)
        self.expansion = make_pipeline(StandardScaler(), polynomial, StandardScaler())
        self.features = self.expansion.fit_transform(X)
        modeled = self.classes[1:] if len(self.classes) == 2 else self.classes
        self.targets = y[:, None] == modeled
        options = {"solver": "newton-cholesky", "tol": 1e-11, "max_iter": 500}
        if penalty == "l1" and lam:
            # liblinear penalizes the intercept, by an amount that this scaling makes negligible.
            options = {"solver": "liblinear", "l1_ratio": 1, "intercept_scaling": 1e4 + 1e3 * lam}
            options |= {"tol": 1e-9, "max_iter": 300, "random_state": 0}
        with warnings.catch_warnings(action="ignore"):
            models = [
                LogisticRegression(C=1 / lam if lam else np.inf, **options).fit(self.features, each)
                for each in self.targets.T
            ]
        self.weights = np.vstack([model.coef_ for model in models])
        self.intercepts = np.concatenate([model.intercept_ for model in models])

        if penalty == "l1" and 0 < lam <= 0.01 and degree <= 2:
            for index in range(len(models)):
                self._refine_l1_solution(index)

    def _refine_l1_solution(self, index):
        """liblinear stops early near separation. Continue with SLSQP on w = u − v, u, v ≥ 0."""
        signs, weights = 2.0 * self.targets[:, index] - 1, self.weights[index]
        design = signs[:, None] * np.column_stack(
            [np.ones(len(signs)), self.features, -self.features]
        )
        strengths = np.append(0, np.full(2 * len(weights), self.lam))

        def compute_objective(x):
            margins = design @ x
            return strengths @ x - log_expit(margins).sum(), strengths - expit(-margins) @ design

        start = np.hstack([self.intercepts[index], weights.clip(0), (-weights).clip(0)])
        bounds = [(None, None)] + [(0, None)] * (2 * len(weights))
        options = {"ftol": 1e-14, "maxiter": 2000}
        x = minimize(
            compute_objective, start, jac=True, method="SLSQP", bounds=bounds, options=options
        ).x
        self.intercepts[index], self.weights[index] = (
            x[0],
            np.subtract(*np.split(x[1:], 2)).round(8),
        )

    @property
    def penalty_term(self):
        sizes = np.abs(self.weights) if self.penalty == "l1" else self.weights**2 / 2
        return self.lam * sizes.sum() / self.targets.size

    @property
    def cost(self):
        scores = self.features @ self.weights.T + self.intercepts
        return -log_expit(np.where(self.targets, scores, -scores)).mean() + self.penalty_term

    def compute_scores(self, X):
        return self.expansion.transform(X) @ self.weights.T + self.intercepts

    def compute_log_probabilities(self, X):
        scores = self.compute_scores(X)
        logs = log_expit(np.hstack([-scores, scores]) if len(self.classes) == 2 else scores)
        return logs - logsumexp(logs, axis=1, keepdims=True)

    def predict(self, X):
        return self.classes[self.compute_log_probabilities(X).argmax(axis=1)]

    def compute_row_losses(self, X, y):
        return -self.compute_log_probabilities(X)[y[:, None] == self.classes]

    def compute_loss(self, X, y):
        return self.compute_row_losses(X, y).mean()


@cache
def generate_new_rows(name, row_count=20_000):
    """Return rows for a Monte Carlo estimate of the expected loss, at the default noise."""
    data = pg.generate(name, rows=row_count, seed=987_654_321)
    return data.X, data.y


def cross_validate(X, y, folds, degree, lam, penalty):
    """Return the loss of each fold, where `folds` holds each row's fold index."""
    masks = [folds == fold for fold in np.unique(folds)]
    return np.array(
        [
            ReferenceModel(X[~mask], y[~mask], degree, lam, penalty).compute_loss(X[mask], y[mask])
            for mask in masks
        ]
    )

"""A solver whose class definition `script` copies into fit.py. The package never imports it."""

from typing import Any

import numpy as np
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from threadpoolctl import threadpool_limits


class NewtonClassifier(ClassifierMixin, BaseEstimator):
    """Logistic regression by Newton's method, where scikit-learn's solvers are slow or inexact.

    The L1 penalty is smoothed by a log barrier, whose weight mu is then driven to zero.
    """

    def __init__(self, lam: float = 1.0, is_l1: bool = False, class_weight: Any = None) -> None:
        self.lam, self.is_l1, self.class_weight = lam, is_l1, class_weight

    @threadpool_limits.wrap(limits=1)  # threads only slow down matrices of this size
    def fit(self, X: Any, y: Any) -> "NewtonClassifier":
        self.classes_, targets = np.unique(y, return_inverse=True)
        row_weights = compute_sample_weight(self.class_weight, y)[:, None]
        A, Y = np.column_stack([np.ones(len(X)), X]), np.eye(len(self.classes_))[targets]
        fixed = int(len(self.classes_) == 2)  # of two classes, the first has a score of 0
        W = np.zeros((len(self.classes_) - fixed, A.shape[1]))
        lam = self.lam * (np.arange(A.shape[1]) > 0)  # the intercept is not penalized

        def evaluate(W: Any, mu: float) -> tuple[float, Any, Any, Any]:
            """Return the cost, the probabilities, and the penalty's two derivatives."""
            log_P = log_softmax(np.pad(A @ W.T, ((0, 0), (fixed, 0))), axis=1)
            penalty, slope, curvature = lam * W**2 / 2, lam * W, lam + 0 * W
            if self.is_l1:
                s = np.hypot(mu, lam * W)
                penalty, slope = s - mu * np.log(mu + s), lam**2 * W / (mu + s)
                curvature = lam**2 * mu / (s * (mu + s))
            cost = penalty.sum() - (row_weights * Y * log_P).sum()
            return cost, np.exp(log_P[:, fixed:]), slope, curvature

        for mu in np.logspace(0, -9, 10) if self.is_l1 else [1e-12]:
            for _ in range(500):
                cost, P, slope, curvature = evaluate(W, mu)
                gradient = ((row_weights * (P - Y[:, fixed:])).T @ A + slope).ravel()
                B = (P[:, :, None] * A[:, None, :]).reshape(len(A), -1)
                H = np.diag(curvature.ravel()) - B.T @ (row_weights * B)
                for k, block in enumerate(np.split(np.arange(W.size), len(W))):
                    H[np.ix_(block, block)] += A.T @ (row_weights * P[:, [k]] * A)
                scale = 1 / np.sqrt(np.maximum(H.diagonal(), 1e-100))
                H = scale[:, None] * H * scale + 1e-14 * np.eye(W.size)
                step = -scale * np.linalg.solve(H, scale * gradient)
                size, decrease = 1.0, -gradient @ step
                while size > 1e-12 and not (
                    evaluate(W + size * step.reshape(W.shape), mu)[0] <= cost - size * decrease / 10
                ):
                    size /= 2
                W = W + size * step.reshape(W.shape)
                if decrease < mu / 10 or size <= 1e-12:
                    break
        self.intercept_, self.coef_ = W[:, 0], W[:, 1:]
        return self

    def predict_proba(self, X: Any) -> Any:
        scores, fixed = X @ self.coef_.T + self.intercept_, len(self.classes_) - len(self.coef_)
        return np.exp(log_softmax(np.pad(scores, ((0, 0), (fixed, 0))), axis=1))

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

"""The model's definition, written a second time with scikit-learn's parts and none of ours."""

import warnings

import numpy as np
from scipy.linalg import cho_solve
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.class_weight import compute_sample_weight


def create_expansion(degree, standardize=True):
    polynomial = PolynomialFeatures(degree, include_bias=False)
    steps = [StandardScaler(), polynomial, StandardScaler()] if standardize else [polynomial]
    return make_pipeline(*steps)


def create_pipeline(degree, lam, standardize=True):
    model = LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12, max_iter=500)
    return make_pipeline(create_expansion(degree, standardize), model)


def compute_cost(features, targets, intercept, weights, lam, penalty="l2"):
    """Return J. `weights` is (n,) for a binary model, and (K, n) for softmax."""
    scores = features @ np.transpose(weights) + intercept
    if scores.ndim == 1:
        scores = np.column_stack([np.zeros_like(scores), scores])
    target_scores = scores[np.arange(len(targets)), np.asarray(targets, dtype=int)]
    norm = np.sum(np.square(weights)) / 2 if penalty == "l2" else np.abs(weights).sum()
    return np.mean(np.logaddexp.reduce(scores, axis=1) - target_scores) + lam * norm / len(targets)


def compute_optimal_cost(X, y, degree, lam, penalty="l2", multiclass="ovr"):
    features = create_expansion(degree).fit_transform(X)
    classes, targets = np.unique(y, return_inverse=True)
    if len(classes) > 2 and multiclass == "ovr":
        return np.mean(
            [compute_optimal_cost(X, y == each, degree, lam, penalty) for each in classes]
        )
    solver = {"solver": "newton-cholesky"} if penalty == "l2" else {"solver": "saga", "l1_ratio": 1}
    with warnings.catch_warnings(action="ignore"):
        model = LogisticRegression(C=1 / lam, tol=1e-10, max_iter=20_000, random_state=0, **solver)
        model.fit(features, targets)
    weights = model.coef_ if len(classes) > 2 else model.coef_[0]
    return compute_cost(features, targets, model.intercept_, weights, lam, penalty)


class SmoothedNewton:
    """A slow, dense solver whose results are upper bounds on J*, evaluated in extended precision.

    `features` is (row_count, feature_count) with the intercept first. Weights are (1, n) for two
    classes and (K, n) for softmax. L1 is smoothed to √(w² + μ²), with μ decreasing toward 0.
    """

    def __init__(self, features, targets, lam, penalty, class_weight):
        self.features, self.targets, self.penalty = features, targets, penalty
        self.row_weights = compute_sample_weight(class_weight, targets) / len(targets)
        self.strength = lam / len(targets) * (np.arange(features.shape[1]) > 0)

    def compute_cost(self, weights, smoothing=0.0, dtype=np.longdouble):
        log_p = self._compute_log_probabilities(weights.astype(dtype))
        loss = -log_p[..., self.targets, np.arange(len(self.targets))] @ self.row_weights
        terms = weights**2 / 2 if self.penalty == "l2" else np.hypot(weights, smoothing)
        return loss + (terms @ self.strength).sum(axis=-1)

    def minimize(self, weights):
        """Return the lowest J found from `weights`."""
        lowest = self.compute_cost(weights)
        is_smooth = self.penalty == "l2" or not self.strength.any()
        levels = [1e-9, 1e-12] if weights.any() else [1e-3, 1e-5, 1e-7, 1e-9, 1e-12]
        lengths = 2.0 ** np.r_[-30:-8:3, -8:4, 4:30:4][:, None, None]
        with np.errstate(all="ignore"):
            for smoothing in [0.0] if is_smooth else np.divide(levels, self.strength[-1]):
                for _ in range(80 if is_smooth else 25):
                    trials = weights + lengths * self._compute_step(weights, smoothing)
                    costs = np.nan_to_num(self.compute_cost(trials, smoothing, float), nan=np.inf)
                    if not costs.min() < self.compute_cost(weights, smoothing, float) - 1e-13:
                        break
                    weights = trials[costs.argmin()]
                lowest = min(lowest, self.compute_cost(weights))
        return float(lowest)

    def _compute_log_probabilities(self, weights):
        scores = weights @ self.features.T
        if weights.shape[-2] == 1:
            scores = np.concatenate([0 * scores, scores], axis=-2)
        scores -= scores.max(axis=-2, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=-2, keepdims=True))

    def _compute_step(self, weights, smoothing):
        p = np.exp(self._compute_log_probabilities(weights))
        identity, count = np.eye(len(p)), len(weights)
        gradient = ((p - identity[:, self.targets]) * self.row_weights)[-count:] @ self.features
        if smoothing:
            radius = np.hypot(weights, smoothing)
            slope, curvature = weights / radius, smoothing**2 / radius**3
        else:
            slope, curvature = weights, np.ones_like(weights)
        # H = rootᵀ·root. Factoring `root` avoids squaring the condition number.
        if count == 1:
            root = self.features * np.sqrt(p[0] * p[1] * self.row_weights)[:, None]
        else:
            factors = (identity[:, :, None] - p) * np.sqrt(p * self.row_weights)[:, None]
            root = np.einsum("jki,if->jikf", factors, self.features).reshape(-1, weights.size)
        root = np.vstack([root, np.diag(np.sqrt(self.strength * curvature).ravel())])
        if count > 1:  # J is constant if every class shifts an unpenalized weight equally
            shifts = np.diag(np.linalg.norm(self.features, axis=0) * 1e-4)[self.strength == 0]
            root = np.vstack([root, np.tile(shifts, count)])
        norms = np.linalg.norm(root, axis=0)
        norms[norms < 1e-150] = 1
        triangle = np.linalg.qr(np.vstack([root / norms, 1e-12 * np.eye(weights.size)]), mode="r")
        right_side = (gradient + self.strength * slope).ravel() / norms
        return -(cho_solve((triangle, False), right_side) / norms).reshape(weights.shape)

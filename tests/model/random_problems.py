"""Seeded hard problems, and a check of `optimality_gap` against an independent solver."""

import warnings
from typing import NamedTuple

import numpy as np

import playground as pg
from playground.analysis.sweep import LAMBDAS
from playground.data.generators import GENERATORS
from tests import oracles

OTHER_OPTIMIZERS = {
    "l2": ["gd", "sgd", "cg", "bfgs", "lbfgs", "cd"],
    "l1": ["gd", "sgd", "lbfgs", "cd", "lars"],
}
DISTORTIONS = ["none", "outliers", "heavy tails", "duplicates", "rare class", "offset"]


class Outcome(NamedTuple):
    settings: dict
    method: str  # an optimizer's name, or "sweep"
    status: str
    gap: float
    excess: float  # the fit's J minus the lowest that the oracle found

    @property
    def is_sound(self):
        return self.excess <= self.gap + 1e-9 and (self.status != "converged" or self.gap <= 1e-6)


def create_problem(seed, max_row_count=400):
    """Return X, y, the model's settings and λ."""
    random = np.random.default_rng(seed)
    name = list(GENERATORS)[seed % len(GENERATORS)]
    data = pg.generate(
        name,
        rows=int(np.exp(random.uniform(np.log(20), np.log(max_row_count)))),
        noise=random.choice([0.05, 0.3, 0.6]),
        seed=seed,
        classes=int(random.integers(2, 5)) if name == "blobs" else None,
    )
    X, y = distort(data.X.copy(), data.y, random.choice(DISTORTIONS), random)
    settings = {
        "degree": int(random.integers(1, 13)),
        "penalty": str(random.choice(["l2", "l1"])),
        "multiclass": str(random.choice(["ovr", "softmax"])),
        "standardize": bool(random.random() < 0.65),
        "class_weight": "balanced" if random.random() < 0.2 else None,
    }
    return X, y, settings, 0.0 if random.random() < 0.1 else float(random.choice(LAMBDAS[1:]))


def distort(X, y, distortion, random):
    if distortion == "outliers":
        X[:3] *= 10 ** random.uniform(0.5, 3, size=(3, 1))
    elif distortion == "heavy tails":
        X *= 1 + np.abs(random.standard_t(1.5, size=(len(X), 1)))
    elif distortion == "duplicates":
        X = np.round(X)
    elif distortion == "rare class":
        is_kept = (y != y[0]) | (np.cumsum(y == y[0]) <= random.integers(1, 4))
        X, y = X[is_kept], y[is_kept]
    elif distortion == "offset":
        X = (X + random.uniform(0, 10, X.shape[1])) * 10 ** random.uniform(-2, 3, X.shape[1])
    return X, y


def fit_problem(seed, max_row_count=400):
    """Return the problem of `seed`, the method that solved it, and the `Fit`."""
    X, y, settings, lam = problem = create_problem(seed, max_row_count)
    random = np.random.default_rng([seed, 1])
    method = random.choice(["newton", "sweep", "other"], p=[0.45, 0.4, 0.15])
    with warnings.catch_warnings(action="ignore", category=pg.ConvergenceWarning):
        if method == "sweep":
            lams = [each for each in LAMBDAS if each >= lam]
            return problem, "sweep", pg.sweep(X, y, lams, **settings)[0]
        if method == "newton":
            return problem, "newton", pg.fit(X, y, lam=lam, **settings)
        name = str(random.choice(OTHER_OPTIMIZERS[settings["penalty"]]))
        return problem, name, pg.fit(X, y, lam=lam, optimizer=name, max_iter=200, **settings)


def check_problem(seed, max_row_count=400):
    (X, y, settings, lam), method, fit = fit_problem(seed, max_row_count)
    # The oracle takes the model's own features, which other tests compare with scikit-learn's.
    features, targets = fit.structure.features.transform(X).T, fit.structure.encode_labels(y)
    weights = np.atleast_2d(fit.weights)
    if len(weights) == 1 or settings["multiclass"] == "softmax":
        parts = [(targets, weights)]
    else:
        parts = [((targets == k).astype(int), weights[k : k + 1]) for k in range(len(weights))]
    excess = 0.0
    for labels, own in parts:
        oracle = oracles.SmoothedNewton(
            features, labels, lam, settings["penalty"], settings["class_weight"]
        )
        # Starting from the fit finds any excess fastest. Starting from zero is independent of it.
        lowest = min(map(oracle.minimize, [own, 0 * own] if seed % 5 == 0 else [own]))
        excess += (oracle.compute_cost(own) - lowest) / len(parts)
    return Outcome({**settings, "lam": lam}, method, str(fit.status), fit.optimality_gap, excess)

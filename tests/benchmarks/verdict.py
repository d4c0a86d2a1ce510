"""The accuracy of the marked λ: python -m tests.benchmarks.verdict [seed_count]

The regret of a λ is its true loss minus that of the best λ. The oracle fits with scikit-learn,
and estimates the true loss from new rows and their labels.
"""

import sys
import warnings
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit, logsumexp
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from playground.analysis.diagnosis import Verdict
from playground.analysis.sweep import LAMBDAS
from playground.data.generators import GENERATORS
from playground.experiment.cache import Cache
from playground.experiment.config import DataConfig, ExperimentConfig
from playground.experiment.experiment import Experiment
from tests import oracles
from tests.analysis.reference import generate_new_rows
from tests.benchmarks.timing import print_header, print_row

NEW_ROW_COUNT = 50_000


class Regret(NamedTuple):
    generated: float
    uploaded: float
    generated_good: np.ndarray  # of each λ whose verdict is "good"
    uploaded_good: np.ndarray


def compute_true_losses(name, X, y, degree):
    """Return the loss on new rows at each of `LAMBDAS`. That of λ = 0 is taken at 1e-9."""
    expansion, classes = oracles.create_expansion(degree), np.unique(y)
    features, (new_X, new_y) = expansion.fit_transform(X), generate_new_rows(name, NEW_ROW_COUNT)
    new_features, is_actual = expansion.transform(new_X).T, new_y == classes[:, None]
    options = {"solver": "newton-cholesky", "tol": 1e-9, "warm_start": True}
    modeled = classes[1:] if len(classes) == 2 else classes
    models, losses = {label: LogisticRegression(**options) for label in modeled}, []
    for lam in reversed(LAMBDAS):
        with warnings.catch_warnings(action="ignore"):
            for label, model in models.items():
                model.set_params(C=1 / (lam or 1e-9)).fit(features, y == label)
        scores = np.vstack(
            [each.coef_ @ new_features + each.intercept_ for each in models.values()]
        )
        if len(classes) == 2:
            losses.append(-log_expit(np.where(is_actual[1], scores[0], -scores[0])).mean())
        else:
            logs = log_expit(scores)
            losses.append(logsumexp(logs, axis=0).mean() - logs[is_actual].mean())
    return np.array(losses[::-1])


def measure_regret(name, seed):
    """Use the page's default settings, on the generated rows and on the same rows as a file."""
    generated = Experiment.from_config(ExperimentConfig(DataConfig(name, seed=seed)), Cache())
    dataset = generated.dataset
    uploaded = replace(
        generated, dataset=replace(dataset, data=replace(dataset.data, distribution=None))
    )
    losses = compute_true_losses(name, *dataset.training, generated.model_config.degree)
    regrets, diagnoses = losses - losses.min(), [generated.diagnosis, uploaded.diagnosis]
    return Regret(
        *(regrets[each.best_index] for each in diagnoses),
        *(regrets[np.array(each.verdicts) == Verdict.GOOD] for each in diagnoses),
    )


def main(seed_count=10):
    print_header(
        f"{seed_count} seeds",
        "Generated: largest regret",
        "Uploaded: within 0.1",
        "Uploaded: largest regret",
        '"Good" but over 0.1: generated, uploaded',
    )
    for name in GENERATORS:
        regrets = [measure_regret(name, seed) for seed in range(seed_count)]
        generated, uploaded, *good = map(np.hstack, zip(*regrets, strict=True))
        print_row(
            name,
            f"{generated.max():.3f}",
            f"{np.mean(uploaded <= 0.1):.0%}",
            f"{uploaded.max():.3f}",
            ", ".join(f"{np.mean(each > 0.1):.1%}" for each in good),
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(int, sys.argv[1:]))

"""The degree × λ map against GridSearchCV: python -m tests.benchmarks.degree_map

Both fit the same grid to the training rows, and evaluate it on as many new rows.
"""

import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import playground as pg
from playground.analysis.expected_loss import create_population
from playground.analysis.grid_search import run_grid_search
from playground.analysis.resolution import Resolution
from playground.data.split_dataset import SplitDataset
from playground.model.problem import ModelConfig
from tests import oracles
from tests.benchmarks.timing import print_header, print_row, time_call


def run_sklearn_grid_search(dataset):
    """Use scikit-learn's default tolerance."""
    model = make_pipeline(
        *oracles.create_expansion(1), LogisticRegression(solver="newton-cholesky")
    )
    grid = {
        "polynomialfeatures__degree": Resolution.grid_degrees,
        "logisticregression__C": 1 / np.array(Resolution.grid_lams),
    }
    distribution, training = dataset.data.distribution, dataset.training
    new = distribution.sample(len(create_population(distribution).X), seed=0)
    split = PredefinedSplit(np.repeat([-1, 0], [len(training.y), len(new.y)]))
    search = GridSearchCV(model, grid, scoring="neg_log_loss", cv=split, refit=False)
    return search.fit(np.vstack([training.X, new.X]), np.append(training.y, new.y))


def main():
    print_header("200 rows", "Ours, ms", "GridSearchCV, ms", "Ratio", "Least loss: ours, its")
    for name, seed in [("moons", 31), ("circle", 32), ("spirals", 33)]:
        dataset = SplitDataset.from_dataset(pg.generate(name, seed=seed), 0.3, seed)
        our_time, result = time_call(partial(run_grid_search, dataset, ModelConfig()))
        sklearn_time, search = time_call(partial(run_sklearn_grid_search, dataset), 1)
        least_losses = f"{result.loss.min():.3f}, {-search.best_score_:.3f}"
        print_row(name, our_time, sklearn_time, f"{sklearn_time / our_time:.0f}×", least_losses)


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()

"""61-λ sweeps beside scikit-learn and glum: python -m tests.benchmarks.sweeps [part ...]

The parts are l2 and multiclass (the default), and l1. Both sides start from the raw points, and
run on one BLAS thread, which is the faster for both.
"""

import sys
import warnings
from functools import partial

import numpy as np
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import playground as pg
from playground.analysis.sweep import LAMBDAS
from tests import oracles
from tests.benchmarks.timing import print_header, print_row, time_call

LAMS = LAMBDAS[:0:-1]
DATASETS = [("moons", 11), ("circle", 12), ("spirals", 13), ("xor", 14)]
L2_COLUMNS = ["Ours, ms", "scikit-learn, ms", "Its tol", "Ratio", "Our excess J"]


def get_targets(data, multiclass):
    """Return the labels of each loss that the model minimizes."""
    labels = data.y.astype(int)
    if len(data.classes) == 2 or multiclass == "softmax":
        return [labels]
    return [labels == k for k in range(len(data.classes))]


def run_scikit_learn_sweep(data, degree, multiclass, tol):
    """Return the weights, intercept first, with shape (lam_count, vector_count, feature_count)."""
    features, paths = oracles.create_expansion(degree).fit_transform(data.X), []
    for targets in get_targets(data, multiclass):
        model = LogisticRegression(
            solver="newton-cholesky", warm_start=True, tol=tol, max_iter=1000
        )
        fitted = (model.set_params(C=1 / lam).fit(features, targets) for lam in LAMS)
        paths.append([np.column_stack([each.intercept_, each.coef_]) for each in fitted])
    return np.concatenate(paths, axis=1)


def run_glum_sweep(data, degree, **tolerance):
    features = oracles.create_expansion(degree).fit_transform(data.X)
    alphas = [lam / len(features) for lam in LAMS]
    model = GeneralizedLinearRegressor(
        family="binomial", l1_ratio=1, alpha=alphas, alpha_search=True, **tolerance
    ).fit(features, (data.y == "1").astype(float))
    return np.column_stack([model.intercept_path_, model.coef_path_])


def compute_costs(data, degree, path, penalty, multiclass="ovr"):
    features, costs = oracles.create_expansion(degree).fit_transform(data.X), []
    targets = get_targets(data, multiclass)
    for model, lam in zip(path, LAMS, strict=True):
        parts = zip(targets, model if len(targets) > 1 else [model.squeeze()], strict=True)
        costs.append(
            [
                oracles.compute_cost(features, y, w[..., 0], w[..., 1:], lam, penalty)
                for y, w in parts
            ]
        )
    return np.mean(costs, axis=1)


def time_our_sweep(data, degree, penalty, multiclass="ovr"):
    time, fits = time_call(partial(pg.sweep, data.X, data.y, LAMS, degree, penalty, multiclass), 5)
    return time, compute_costs(data, degree, [fit.weights for fit in fits], penalty, multiclass)


def compare_with_scikit_learn(data, degree, multiclass="ovr", repeat_count=3):
    """Time scikit-learn at the loosest tolerance at which it is within 1e-6 of J* at every λ."""
    our_time, our_costs = time_our_sweep(data, degree, "l2", multiclass)
    run_peer = partial(run_scikit_learn_sweep, data, degree, multiclass)
    optimal_costs = compute_costs(data, degree, run_peer(1e-12), "l2", multiclass)
    for tol in 10.0 ** -np.arange(3, 13):
        costs = compute_costs(data, degree, run_peer(tol), "l2", multiclass)
        if (costs - optimal_costs).max() <= 1e-6:
            break
    peer_time, _ = time_call(partial(run_peer, tol), repeat_count)
    excess = f"{(our_costs - optimal_costs).max():.0e}"
    return our_time, peer_time, f"{tol:.0e}", f"{peer_time / our_time:.1f}×", excess


def benchmark_l2():
    print_header("Rows", "Degree", "Data", *L2_COLUMNS)
    for row_count, degree in [(200, 6), (2000, 10), (20_000, 6)]:
        for name, seed in DATASETS:
            data = pg.generate(name, rows=row_count, seed=seed)
            print_row(row_count, degree, name, *compare_with_scikit_learn(data, degree))


def benchmark_multiclass():
    print_header("Ten classes, degree 6", "Rows", *L2_COLUMNS)
    for multiclass, row_count in [("ovr", 200), ("softmax", 2000)]:
        data = pg.generate("blobs", rows=row_count, classes=10)
        print_row(multiclass, row_count, *compare_with_scikit_learn(data, 6, multiclass, 1))


def benchmark_l1():
    """Time glum at its default tolerance, and at the first that matches our accuracy."""
    print_header("Data", "Ours, ms", "glum's gradient_tol", "glum, ms", "Ratio", "glum's J − ours")
    for name, seed in DATASETS:
        data = pg.generate(name, seed=seed)
        our_time, our_costs = time_our_sweep(data, 6, "l1")
        for tol in [None, *10.0 ** -np.arange(5, 11)]:
            peer_time, path = time_call(partial(run_glum_sweep, data, 6, gradient_tol=tol), 1)
            excess = compute_costs(data, 6, path, "l1") - our_costs
            is_accurate = excess.max() <= 1e-6
            if tol is None or is_accurate or tol < 2e-10:
                label, ratio = f"{tol:.0e}" if tol else "default", f"{peer_time / our_time:.0f}×"
                excess_range = f"{excess.min():.0e} to {excess.max():.0e}"
                print_row(name, our_time, label, peer_time, ratio, excess_range)
            if is_accurate:
                break


if __name__ == "__main__":
    parts = {"l2": benchmark_l2, "multiclass": benchmark_multiclass, "l1": benchmark_l1}
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for part in sys.argv[1:] or ["l2", "multiclass"]:
            parts[part]()

import warnings

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import playground as pg
from playground.analysis.sweep import LAMBDAS
from playground.data.split_dataset import SplitDataset
from playground.model.problem import ModelConfig
from playground.optimizers.duality_gap import compute_dual_bound
from playground.optimizers.preconditioning import PreconditionedModel
from tests import oracles
from tests.model.random_problems import check_problem, create_problem


@pytest.mark.parametrize("seed", range(84))
def test_an_independent_solver_cannot_disprove_the_gap(seed):
    with threadpool_limits(1):
        outcome = check_problem(seed, max_row_count=100)
    assert outcome.is_sound, outcome


@pytest.mark.parametrize("seed", [490, 948, 1551, 2028, 4250])
def test_the_gap_covers_rounding_error_in_the_scores(seed):
    """These problems have outliers whose scores have few correct digits, or none."""
    with threadpool_limits(1):
        outcome = check_problem(seed)
    assert outcome.is_sound, outcome


def test_standardized_penalized_fits_converge():
    statuses = []
    for seed in range(100, 300):
        X, y, settings, lam = create_problem(seed, max_row_count=150)
        with warnings.catch_warnings(action="ignore", category=pg.ConvergenceWarning):
            statuses.append(
                pg.fit(X, y, lam=lam or 1e-6, **settings | {"standardize": True}).status
            )
    assert statuses.count("converged") >= 0.99 * len(statuses)


@pytest.mark.parametrize(("class_count", "multiclass"), [(2, "ovr"), (3, "softmax")])
@pytest.mark.parametrize(("penalty", "lam"), [("l2", 0.1), ("l1", 0.1), ("l2", 0)])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_both_bounds_hold_at_any_point(class_count, multiclass, penalty, lam, class_weight):
    """The bounds must not rely on the iterate being near the optimum, or on the step."""
    data = pg.generate("blobs", rows=100, noise=1.0, classes=class_count)
    X, y = data.X[7:], np.where(np.arange(93) % 5, data.y[7:], data.y[0])
    settings = {"penalty": penalty, "multiclass": multiclass, "class_weight": class_weight}
    problem = ModelConfig(2, **settings).create_problem(X, y)
    optimum = pg.fit(X, y, 2, lam, **settings).weights
    oracle = oracles.SmoothedNewton(problem.features.T, problem.targets, lam, penalty, class_weight)
    optimal_cost = oracle.minimize(np.atleast_2d(0 * optimum))
    objective, random = problem.batch.create_objective(lam), np.random.default_rng(0)
    dual_bounds, preconditioned_bounds = [], []
    for distance in np.geomspace(1e-8, 10, 40):
        iterate = objective.evaluate(
            optimum.ravel() * (1 + distance * random.normal(size=(1, optimum.size)))
        )
        step = distance * random.normal(size=iterate.theta.shape)
        dual_bounds.append(
            compute_dual_bound(iterate, objective.evaluate(iterate.theta + step), iterate.loss)[0]
        )
        preconditioned_bounds.append(PreconditionedModel(iterate).compute_lower_bound())
    assert np.nanmax(dual_bounds + preconditioned_bounds) <= optimal_cost + 1e-14
    assert preconditioned_bounds[0] > optimal_cost - 1e-6 or penalty == "l1"
    assert dual_bounds[0] > optimal_cost - 1e-6 or lam == 0


@pytest.mark.parametrize(
    ("name", "row_count", "seed", "settings", "cost"),
    [
        ("moons", 200, 0, {"degree": 6, "penalty": "l1", "lam": 1e-5}, 0.003347),
        ("tumours", 30, 228, {"degree": 7, "standardize": False, "lam": 4.6e-6}, 0.008758),
    ],
)
def test_problems_on_which_the_newton_decrement_misleads(name, row_count, seed, settings, cost):
    data = pg.generate(name, rows=row_count, seed=seed)
    fit = pg.fit(*SplitDataset.from_dataset(data, 0.3, seed).training, **settings)
    assert (fit.status, fit.cost) == ("converged", pytest.approx(cost, abs=5e-7))


def test_a_large_noisy_sweep_is_optimal_at_its_smallest_lambdas():
    data = pg.generate("moons", rows=2000, noise=0.4, seed=11)
    for fit in pg.sweep(data.X, data.y, LAMBDAS[1:], degree=10)[:6]:
        features = fit.structure.features.transform(data.X).T
        oracle = oracles.SmoothedNewton(features, (data.y == "1").astype(int), fit.lam, "l2", None)
        assert fit.status == "converged"
        assert fit.cost - oracle.minimize(fit.weights[None]) <= fit.optimality_gap + 1e-12


@pytest.mark.parametrize("optimizer", ["gd", "sgd", "lbfgs", "newton"])
def test_a_stopped_fit_warns_and_reports_a_tight_gap(optimizer):
    data = pg.generate("moons")
    with pytest.warns(pg.ConvergenceWarning, match="max_iter") as warning_records:
        fit = pg.fit(data.X, data.y, 4, optimizer=optimizer, max_iter=2)
    assert warning_records[0].filename == __file__
    assert (fit.status, fit.stop_reason) == ("stopped", "max_iter")
    excess = fit.cost - oracles.compute_optimal_cost(data.X, data.y, 4, 1.0)
    assert fit.optimality_gap == pytest.approx(excess, abs=1e-9)


def test_sweep_and_cross_validate_warn_when_rounding_prevents_a_proof():
    data = pg.generate("moons", rows=300, noise=1.0)
    arguments = {"X": data.X + 500, "y": data.y, "lams": 1e-6, "degree": 12, "standardize": False}
    with pytest.warns(pg.ConvergenceWarning, match="Rounding"):
        assert pg.sweep(**arguments)[0].stop_reason == "precision"
    with pytest.warns(pg.ConvergenceWarning):
        assert not pg.cross_validate(**arguments, folds=2).exact

from functools import cache

import numpy as np
import pytest

import playground as pg
from playground.model.problem import ModelConfig
from playground.optimizers import OPTIMIZERS
from playground.optimizers.active_set import solve_l1_subproblem
from playground.optimizers.budget import WorkBudget
from playground.optimizers.lars import follow_lasso_path
from playground.optimizers.quadratic import build_quadratic_models
from playground.utils import progress
from tests import oracles

PROBLEMS = {
    "one input": (pg.generate("tumours", rows=80), 1, "ovr"),
    "binary": (pg.generate("moons", rows=80), 3, "ovr"),
    "one-vs-all": (pg.generate("blobs", rows=90, noise=0.5), 2, "ovr"),
    "softmax": (pg.generate("blobs", rows=90, noise=0.5), 2, "softmax"),
}
SUPPORTED = [
    (name, penalty)
    for name, optimizer in OPTIMIZERS.items()
    for penalty in ("l2", "l1")
    if not optimizer.get_incompatibility_reason(smooth=penalty == "l2")
]


@cache
def compute_optimal_cost(kind, penalty):
    data, degree, multiclass = PROBLEMS[kind]
    return oracles.compute_optimal_cost(data.X, data.y, degree, 1.0, penalty, multiclass)


@pytest.mark.parametrize("kind", PROBLEMS)
@pytest.mark.parametrize(("optimizer", "penalty"), SUPPORTED)
def test_convergence_on_well_conditioned_problems(optimizer, penalty, kind):
    data, degree, multiclass = PROBLEMS[kind]
    fit = pg.fit(data.X, data.y, degree, 1.0, penalty, optimizer, multiclass, batch_size=100)
    assert fit.status == "converged"
    assert fit.cost == pytest.approx(compute_optimal_cost(kind, penalty), abs=1e-6)
    assert fit.steps.shape == (len(fit.costs), *fit.weights.shape)
    assert not fit.steps[0].any()
    assert (fit.steps[-1] == fit.weights).all()
    assert fit.costs[-1] == pytest.approx(fit.cost)


@pytest.mark.parametrize("kind", PROBLEMS)
@pytest.mark.parametrize(("optimizer", "penalty"), SUPPORTED)
@pytest.mark.filterwarnings("ignore::playground.utils.exceptions.ConvergenceWarning")
def test_hard_problems_are_solved_or_called_stopped(optimizer, penalty, kind):
    data, _, multiclass = PROBLEMS[kind]
    hard = {"degree": 6, "lam": 1e-3, "penalty": penalty, "multiclass": multiclass}
    fit = pg.fit(data.X, data.y, optimizer=optimizer, max_iter=80, **hard)
    best = pg.fit(data.X, data.y, **hard)
    assert best.status == "converged"
    assert fit.cost > best.cost - 1e-11
    assert fit.status == "stopped" or (fit.status == "converged" and fit.cost < best.cost + 1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_lars_and_the_active_set_both_satisfy_the_kkt_conditions(seed):
    data = pg.generate("spirals", seed=seed)
    problem = ModelConfig(5, "l1").create_problem(data.X, data.y)
    objective = problem.batch.create_objective(10.0 ** (seed / 3 - 3))
    iterate = objective.evaluate(np.random.default_rng(seed).normal(size=(1, 21)) / 5)
    (model,) = build_quadratic_models(iterate, iterate.compute_hessian())
    for solve in (follow_lasso_path, solve_l1_subproblem):
        weights = solve(model, WorkBudget())
        gradient = model.gradient + model.hessian @ (weights - model.start)
        residuals = gradient + model.l1_strength * np.sign(weights)
        assert residuals[weights != 0] == pytest.approx(0, abs=1e-10)
        assert (np.abs(gradient) <= model.l1_strength + 1e-10).all()


@pytest.mark.filterwarnings("ignore::playground.utils.exceptions.ConvergenceWarning")
def test_mini_batch_descent_follows_its_formula():
    data = pg.generate("moons", rows=50)
    options = {"optimizer": "sgd", "batch_size": 20, "learning_rate": 0.3, "max_iter": 4}
    fit = pg.fit(data.X, data.y, standardize=False, seed=7, **options)
    features, y = np.column_stack([np.ones(50), data.X]), data.y == "1"
    random, theta = np.random.RandomState(7), np.zeros(3)
    for _ in range(2):
        for rows in random.permutation(50)[:40].reshape(2, 20):
            errors = 1 / (1 + np.exp(-features[rows] @ theta)) - y[rows]
            theta = theta - 0.3 * (errors @ features[rows] / 20 + [0, 1, 1] * theta / 50)
    assert fit.weights == pytest.approx(theta)
    assert fit.cost == pytest.approx(oracles.compute_cost(data.X, y, theta[0], theta[1:], 1.0))
    assert fit.status == "stopped"


@pytest.mark.parametrize(("optimizer", "penalty"), SUPPORTED)
def test_an_observer_can_interrupt(optimizer, penalty):
    calls = []

    def interrupt(fraction):
        calls.append(fraction)
        if len(calls) == 3:
            raise KeyboardInterrupt

    data = PROBLEMS["binary"][0]
    with pytest.raises(KeyboardInterrupt), progress.observe_progress(interrupt):
        pg.fit(data.X, data.y, degree=3, penalty=penalty, optimizer=optimizer)

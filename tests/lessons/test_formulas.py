"""The NumPy that the lessons display, against scikit-learn and numerical derivatives."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.metrics import log_loss

from playground.lessons import formulas
from tests import oracles

RANDOM = np.random.default_rng(0)
X = np.column_stack([np.ones(30), RANDOM.normal(size=(30, 2))])
Y, THETA, THETAS = RANDOM.integers(2, size=30), RANDOM.normal(size=3), RANDOM.normal(size=(4, 3))


def test_costs():
    p = 1 / (1 + np.exp(-X @ THETA))
    assert formulas.compute_losses(p, Y).mean() == pytest.approx(log_loss(Y, p))
    assert formulas.compute_cost(THETA, X, Y) == pytest.approx(log_loss(Y, p))
    assert formulas.compute_squared_error(THETA, X, Y) == pytest.approx(np.mean((p - Y) ** 2))
    expected = log_loss(Y, p) + 3 * (THETA[1] ** 2 + THETA[2] ** 2) / 60
    assert formulas.compute_l2_cost(THETA, X, Y, 3) == pytest.approx(expected)


def test_derivatives():
    for function, derivative in [
        (formulas.compute_cost, formulas.compute_gradient(THETA, X, Y)),
        (formulas.compute_squared_error, formulas.compute_squared_error_gradient(THETA, X, Y)),
        (formulas.compute_gradient, formulas.compute_hessian(THETA, X)),
    ]:
        assert derivative == pytest.approx(approx_fprime(THETA, function, 1e-7, X, Y), abs=1e-6)


def test_steps_reach_the_optimum():
    theta, features = THETA, np.column_stack([X[:, 0], formulas.standardize_inputs(X[:, 1:])])
    for _ in range(200):
        theta = formulas.take_step(theta, features, Y, 2)
    model = oracles.create_pipeline(1, 1e-9).fit(X[:, 1:], Y)[-1]
    assert theta == pytest.approx(np.append(model.intercept_, model.coef_))


def test_mean_of_batch_steps_is_the_full_step():
    batches = np.arange(30).reshape(-1, 5)
    steps = [formulas.take_batch_step(THETA, X, Y, 2, batch) for batch in batches]
    assert np.mean(steps, axis=0) == pytest.approx(formulas.take_step(THETA, X, Y, 2))


def test_bfgs_update_satisfies_the_secant_equation():
    s, d = np.array([1.0, 2]), np.array([3.0, 1])
    H = formulas.update_hessian(np.eye(2), s, d)
    assert H @ s == pytest.approx(d)
    assert (np.linalg.eigvalsh(H) > 0).all()


def test_multiclass_scores():
    scores = 1 / (1 + np.exp(-X @ THETAS.T))
    assert formulas.compute_scores(THETAS, X) == pytest.approx(scores)
    assert formulas.compute_top_score(THETAS, X) == pytest.approx([max(row) for row in scores])
    assert formulas.predict_classes(np.array([[0.1, 0.7, 0.2]])).tolist() == [1]
    assert formulas.compute_softmax(THETAS, X) == pytest.approx(softmax(X @ THETAS.T, axis=1))


def test_display_source_runs_without_annotations():
    namespace = {"g": formulas.g}
    exec(formulas.get_display_source(formulas.take_batch_step), namespace)
    arguments = THETA, X, Y, 2, [0, 3]
    assert namespace["take_batch_step"](*arguments) == pytest.approx(
        formulas.take_batch_step(*arguments)
    )

import numpy as np
import pytest
from scipy.differentiate import jacobian

import playground as pg
from playground.model import design
from playground.model.problem import ModelConfig
from playground.optimizers.gradient_descent import compute_safe_learning_rates
from tests import oracles


def create_problem(class_count, row_count, **settings):
    data = pg.generate("blobs", rows=row_count, classes=class_count)
    return ModelConfig(2, **settings).create_problem(data.X, data.y)


@pytest.mark.parametrize(("class_count", "multiclass"), [(2, "ovr"), (4, "ovr"), (4, "softmax")])
@pytest.mark.parametrize(("row_count", "class_weight"), [(31, "balanced"), (2100, None)])
def test_derivatives_match_finite_differences(class_count, multiclass, row_count, class_weight):
    problem = create_problem(
        class_count, row_count, multiclass=multiclass, class_weight=class_weight
    )
    objective = problem.batch.create_objective(3.0)
    theta = np.random.default_rng(0).normal(size=objective.penalty.strength.shape)
    last = objective.select(np.array([len(theta) - 1]))

    def differentiate(attribute):
        def compute(point):
            return getattr(last.evaluate(point[None]), attribute)[0]

        return jacobian(
            lambda points: np.apply_along_axis(compute, 0, points), theta[-1], initial_step=0.01
        ).df

    iterate = objective.evaluate(theta)
    assert iterate.gradient[-1] == pytest.approx(differentiate("cost"), abs=1e-8)
    assert iterate.compute_hessian()[-1] == pytest.approx(differentiate("gradient"), abs=1e-8)
    coordinates = np.array([0, 2, 3, theta.shape[1] - 1])
    partial = iterate.loss.compute_partial_hessian(len(theta) - 1, coordinates)
    assert partial == pytest.approx(iterate.loss.compute_hessian()[-1][np.ix_(*2 * [coordinates])])
    curvatures = np.linalg.eigvalsh(objective.evaluate(0 * theta).compute_hessian())[:, -1]
    assert (curvatures * compute_safe_learning_rates(objective) <= 1 + 1e-12).all()


@pytest.mark.parametrize("input_count", [1, 2])
@pytest.mark.parametrize("cache_limit", [0, 10**9])
@pytest.mark.parametrize("settings", [{}, {"standardize": False}, {"terms": ("x1^2", "x1^5")}])
def test_moments_give_the_gram_matrix(input_count, cache_limit, settings, monkeypatch):
    monkeypatch.setattr(design, "MAX_CACHED_MONOMIAL_COUNT", cache_limit)
    data = pg.generate("moons", rows=2500)
    problem = ModelConfig(7, **settings).create_problem(data.X[:, :input_count], data.y)
    weights = np.random.default_rng(0).random((3, 2500)) / 2500
    expected = (problem.features * weights[:, None]) @ problem.features.T
    matrix = problem.design_matrix
    actual = matrix.compute_grams_from_moments(matrix.compute_moments(weights))
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("multiclass", ["ovr", "softmax"])
@pytest.mark.parametrize("model_count", [1, 2, 500])
def test_cost_terms_of_many_models(multiclass, model_count):
    problem = create_problem(3, 60, multiclass=multiclass)
    weights = np.random.default_rng(0).normal(size=(model_count, 3, 6))
    losses, penalties = problem.compute_cost_terms(weights, 2.0)
    features, targets, model = problem.features[1:].T, problem.targets, weights[-1]
    if multiclass == "softmax":
        expected = oracles.compute_cost(features, targets, model[:, 0], model[:, 1:], 2.0)
    else:
        costs = [
            oracles.compute_cost(features, targets == k, w[0], w[1:], 2.0)
            for k, w in enumerate(model)
        ]
        expected = np.mean(costs)
    assert losses[-1] + penalties[-1] == pytest.approx(expected)

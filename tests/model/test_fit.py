import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.preprocessing import PolynomialFeatures

import playground as pg
from tests import oracles

MOONS = pg.generate("moons")


@given(st.integers(0, 999), st.integers(1, 5), st.sampled_from([1, 2]), st.booleans())
@settings(max_examples=25, deadline=None, derandomize=True)
def test_weights_theta_and_grid_describe_scikit_learns_model(
    seed, degree, input_count, standardize
):
    data = pg.generate("moons", rows=80, seed=seed)
    X = (data.X * [2, 0.5] + [1, -1])[:, :input_count]
    fit = pg.fit(X, data.y, degree=degree, standardize=standardize)
    oracle = oracles.create_pipeline(degree, 1.0, standardize).fit(X, data.y)
    scores = oracle.decision_function(X)
    assert fit.weights[1:] == pytest.approx(oracle[-1].coef_[0], abs=1e-6)
    assert fit.predict_proba(X) == pytest.approx(oracle.predict_proba(X), abs=1e-6)
    assert PolynomialFeatures(degree).fit_transform(X) @ fit.theta == pytest.approx(
        scores, abs=1e-4
    )
    grid = fit.structure.features.evaluate_grid(fit.weights, list(X.T))
    assert (grid.diagonal() if input_count == 2 else grid[0]) == pytest.approx(scores, abs=1e-4)


@given(st.integers(0, 9999), st.integers(1, 3), st.integers(6, 30))
@settings(max_examples=150, deadline=None, derandomize=True)
def test_separable_agrees_with_a_linear_program(seed, degree, row_count):
    random = np.random.default_rng(seed)
    X = random.integers(-2, 3, size=(row_count, 2))  # a small lattice makes ties common
    y = np.append(X[2:].sum(axis=1) + random.normal(size=row_count - 2) > 0, [True, False])
    signed = PolynomialFeatures(degree).fit_transform(X) * np.where(y, 1, -1)[:, None]
    gain = -linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(row_count), bounds=(-1, 1)).fun
    assert pg.fit(X, y, degree=degree, lam=0).status == (
        "separable" if gain > 1e-6 else "converged"
    )


@pytest.mark.filterwarnings("ignore::playground.utils.exceptions.ConvergenceWarning")
def test_ill_conditioned_raw_features_reach_the_same_optimum():
    """With no penalty, scaling cannot change the optimal cost."""
    X = MOONS.X * [10, 20_000] + [40, 70_000]
    y = np.where(np.arange(200) % 7 == 0, MOONS.y[::-1], MOONS.y)
    for degree in range(1, 13):
        raw, scaled = (pg.fit(X, y, degree, 0, standardize=each) for each in (False, True))
        assert raw.status == "converged" or degree > 7
        if raw.status == "converged":
            assert raw.cost == pytest.approx(scaled.cost, abs=1e-6)


def test_numbers_sort_by_value_and_the_later_class_is_positive():
    fit = pg.fit([0, 1, 2, 3], ["10", "10", "9", "9"])
    assert (fit.classes.tolist(), fit.positive) == (["9", "10"], "10")
    assert fit.theta[1] < 0


def test_choosing_the_positive_class_flips_theta_and_nothing_else():
    default, flipped = (pg.fit(MOONS.X, MOONS.y, degree=2, positive=each) for each in (None, 0))
    assert flipped.theta == pytest.approx(-default.theta)
    assert flipped.predict_proba(MOONS.X) == pytest.approx(default.predict_proba(MOONS.X))
    assert (flipped.predict(MOONS.X) == default.predict(MOONS.X)).all()

"""Kinds of fault that other logistic-regression tools have had."""

import numpy as np
import pytest

import playground as pg
from playground.model.problem import ModelConfig

X = np.array([(0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (2, 2), (3, 1)])
Y = np.array([0, 0, 1, 0, 1, 0, 1, 1])
L2_OPTIMIZERS = ["gd", "cg", "bfgs", "lbfgs", "newton", "cd"]
L1_OPTIMIZERS = ["gd", "lbfgs", "newton", "cd", "lars"]

pytestmark = pytest.mark.filterwarnings("ignore::playground.utils.exceptions.ConvergenceWarning")


def fit_raw(X=X, y=Y, **settings):
    return pg.fit(X, y, standardize=False, **settings)


@pytest.mark.parametrize(
    ("optimizer", "penalty", "lam", "theta", "cost"),
    [(name, "l2", 0, (-2.088386, 1.175724, 0.616873), 0.528075) for name in L2_OPTIMIZERS]
    + [(name, "l2", 1, (-1.199084, 0.675239, 0.354600), 0.589485) for name in L2_OPTIMIZERS]
    + [(name, "l1", 1, (-0.696786, 0.560492, 0), 0.658987) for name in L1_OPTIMIZERS],
)
def test_known_solutions(optimizer, penalty, lam, theta, cost):
    fit = fit_raw(lam=lam, penalty=penalty, optimizer=optimizer)
    assert fit.status == "converged"
    assert fit.theta == pytest.approx(theta, abs=6e-7 if optimizer == "newton" else 0.01)
    assert fit.cost == pytest.approx(cost, abs=1.5e-6)
    assert (fit.theta[2] == 0) == (penalty == "l1")


@pytest.mark.parametrize("optimizer", ["cg", "bfgs"])
def test_smooth_solvers_refuse_l1(optimizer):
    with pytest.raises(pg.DataError, match="smooth"):
        fit_raw(penalty="l1", optimizer=optimizer)


@pytest.mark.parametrize("optimizer", L1_OPTIMIZERS)
@pytest.mark.parametrize("lam", [2.001, 50, 1e10])
def test_l1_past_the_end_of_its_range(optimizer, lam):
    assert not fit_raw(penalty="l1", lam=lam, optimizer=optimizer).weights[1:].any()


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_intercept_is_not_penalized(penalty):
    fit = fit_raw(X[:4], Y[:4], lam=1e10, penalty=penalty)
    assert fit.predict_proba(X)[:, 1] == pytest.approx(0.25, abs=1e-8)


@pytest.mark.parametrize("optimizer", L2_OPTIMIZERS)
def test_unscaled_data_is_solved_or_not_called_converged(optimizer):
    fit = fit_raw(X * [100_000, 1], lam=0, optimizer=optimizer)
    if optimizer == "newton" or fit.status == "converged":
        assert fit.cost == pytest.approx(0.528075, abs=1.5e-6)
    else:
        assert fit.status == "stopped"


def test_integer_powers_do_not_overflow():
    fit = pg.fit((X * 70_000).astype(np.int32), Y, degree=4)
    assert fit.cost == pytest.approx(0.352178, abs=1e-6)


@pytest.mark.parametrize("optimizer", L2_OPTIMIZERS)
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("second", [2 * X[:, 0], np.full(8, 0.1), np.zeros(8)])
def test_singular_hessian(optimizer, standardize, second):
    inputs = np.column_stack([X[:, 0], second])
    fit = pg.fit(inputs, Y, lam=0, optimizer=optimizer, standardize=standardize)
    assert (fit.status, fit.cost) == ("converged", pytest.approx(0.543918, abs=1.5e-6))
    assert np.abs(fit.theta).max() < 100


@pytest.mark.parametrize("rate", [3, 1e300])
def test_divergence_is_reported_with_a_finite_model(rate):
    with pytest.warns(pg.ConvergenceWarning, match="Lower learning_rate"):
        fit = fit_raw(lam=10, optimizer="gd", learning_rate=rate)
    assert fit.status == "diverged"
    assert np.isfinite(fit.predict_proba(X)).all()


def test_oscillation_is_not_called_divergence():
    assert fit_raw(lam=0.001, optimizer="gd", learning_rate=5000).status == "stopped"


@pytest.mark.parametrize("optimizer", L2_OPTIMIZERS)
@pytest.mark.parametrize(
    ("x", "y"), [([2, 3, 1], [1, 1, 0]), ([1, 3, 2, 2], [0, 1, 0, 1])], ids=["clear", "tie"]
)
@pytest.mark.parametrize("max_iter", [1, 300])
def test_separation_is_not_called_convergence(optimizer, x, y, max_iter):
    fit = fit_raw(x, y, lam=0, optimizer=optimizer, max_iter=max_iter)
    assert (fit.status, fit.separated) == ("separable", (1,))
    assert np.isfinite(fit.theta).all()
    assert fit.predict([1, 3]).tolist() == [0, 1]


@pytest.mark.parametrize("multiclass", ["ovr", "softmax"])
def test_the_separable_class_is_named(multiclass):
    x, y = [0, 1, 2, 3, 1.5, 9, 10], list("ababbcc")
    fit = pg.fit(x, y, lam=0, multiclass=multiclass)
    assert (fit.status, fit.separated) == ("separable", ("c",))
    assert (fit.predict(x) == "c").tolist() == [label == "c" for label in y]


def test_saturation_is_exact():
    problem = ModelConfig(standardize=False).create_problem([1, -1], [0, 1])
    iterate = problem.batch.create_objective(0).evaluate(np.array([[0, 1000.0]]))
    assert (iterate.cost.tolist(), iterate.gradient.tolist()) == ([1000], [[0, 1]])
    assert np.isfinite(iterate.compute_hessian()).all()


def test_one_vs_all_far_from_every_class():
    data = pg.generate("blobs", classes=3)
    fit = pg.fit(data.X, data.y, degree=2)
    fit.weights[:, 3:] = [-1, 0, -1]  # every score falls away from the center
    assert fit.compute_scores([[1e4, 1e4]]).max() < -1000
    assert fit.predict_proba([[1e4, 1e4]]).sum() == pytest.approx(1)


def test_an_outlier_does_not_cause_early_convergence():
    """The outlier supplies nearly all the curvature, so the decrement is tiny at J = ln 2."""
    x = np.append(np.linspace(-1, 1, 40), 1e12)
    y = np.append(np.linspace(-1, 1, 40) + np.tile([0.3, -0.3], 20) > 0, True)
    without_outlier = fit_raw(x[:-1], y[:-1], lam=1)
    for fit in (fit_raw(x, y), *pg.sweep(x, y, [1], standardize=False)):
        assert fit.cost == pytest.approx(without_outlier.cost * 40 / 41, abs=1e-6)


def test_softmax_separates_classes_that_no_single_boundary_does():
    angles = np.radians([k * 120 + offset for k in range(3) for offset in (-55, 0, 55)])
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    inputs, y = np.vstack([0.1 * directions, directions]), np.tile(np.arange(9) // 3, 2)
    assert pg.fit(inputs, y, lam=0).status == "converged"
    fit = pg.fit(inputs, y, lam=0, multiclass="softmax")
    assert (fit.status, fit.separated) == ("separable", (0, 1, 2))


@pytest.mark.parametrize("lam", [5e-324, 1e-300, 1e300])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_extreme_lambdas(lam, penalty):
    expected = ("converged", pytest.approx(0.528075 if lam < 1 else np.log(2), abs=1e-6))
    for fit in (fit_raw(lam=lam, penalty=penalty), pg.sweep(X, Y, [lam, 1], penalty=penalty)[0]):
        assert (fit.status, fit.cost) == expected


def test_features_whose_squares_underflow_are_not_ignored():
    data = pg.generate("moons", noise=0.5)
    assert fit_raw(data.X * 1e-60, data.y, degree=3, lam=0).status == "stopped"

"""What the lessons say, against values that are computed without our training code."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.spatial import ConvexHull
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

import playground as pg
from playground.analysis.resampling import draw_samples
from playground.analysis.selection_bias import DEGREES, LAMS
from playground.experiment.config import DataConfig
from playground.experiment.datasets import load_split_dataset
from playground.lessons.common import OVERLAPPING_TUMORS, create_experiment
from playground.lessons.topics import svm
from playground.lessons.topics.l1_and_l2 import compute_profile_losses
from playground.model.problem import ModelConfig
from tests import oracles
from tests.lessons.helpers import (
    assert_text_contains,
    get_answered_context,
    get_readout_values,
    get_variables,
)

MOONS = load_split_dataset(DataConfig(seed=1))
TUMORS = load_split_dataset(OVERLAPPING_TUMORS).training


def fit_reference(rows, degree=1, lam=1e-9, standardize=True):
    return oracles.create_pipeline(degree, lam, standardize).fit(*rows)


def compute_loss(model, rows):
    return log_loss(rows.y, model.predict_proba(rows.X))


def compute_tumor_cost(theta):
    scores = theta[0] + theta[1] * (TUMORS.X[:, 0] - TUMORS.X.mean()) / TUMORS.X.std()
    return np.mean(np.logaddexp(0, np.where(TUMORS.y == "malignant", -scores, scores)))


def run_numerical_descent(cost, start, alpha, step_count):
    path = [np.array(start, dtype=float)]
    for _ in range(step_count):
        path.append(path[-1] - alpha * approx_fprime(path[-1], cost))
    return np.array(path)


def test_cutoffs_of_linear_and_logistic_regression():
    def compute_cutoffs(*extra_rows):
        x, y = np.array([*((size, size >= 6) for size in range(1, 11)), *extra_rows], dtype=float).T
        slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
        model = fit_reference((x[:, None], y), lam=1, standardize=False)[-1]
        return x.mean() + (0.5 - y.mean()) / slope, -model.intercept_[0] / model.coef_[0, 0]

    assert compute_cutoffs() == pytest.approx((5.5, 5.5))
    assert compute_cutoffs((30, 1)) == pytest.approx((6.52, 5.5), abs=0.005)
    assert_text_contains("why-not-a-line", "linear-output", "at 5.5 cm", "it gives 1.94")
    assert_text_contains("why-not-a-line", "outlier", "is 6.52 cm", "6 cm benign", "stays at 5.5")
    cutoff = compute_cutoffs((20, 0))[1]
    assert cutoff > 6.5
    assert_text_contains("why-not-a-line", "mislabeled", f"from 5.5 to {cutoff:.2f} cm")


@pytest.mark.parametrize(("step_id", "vertex_count"), [("outlier", 3), ("mislabeled", 4)])
def test_added_tumor_has_the_marker_of_its_class(step_id, vertex_count):
    points = get_answered_context("why-not-a-line", step_id).snapshot.frame.lines[-1].points
    assert len(ConvexHull(points[~np.isnan(points[:, 0])]).vertices) == vertex_count


def test_sigmoid():
    assert_text_contains("sigmoid", "shape", f"g(2) = {1 / (1 + math.exp(-2)):.2f}")
    slope = (expit(6.001) - expit(5.999)) / 0.002
    assert_text_contains("sigmoid", "slope", f"slope is only {slope:.4f}", "slope is 0.25")
    assert_text_contains("sigmoid", "neuron", f"{expit(-1):.2f} with one and {expit(1):.2f} with")
    sizes = np.arange(1, 11)
    weight = fit_reference((sizes[:, None], sizes >= 6), lam=1, standardize=False)[-1].coef_[0, 0]
    assert_text_contains("sigmoid", "odds", f"= {weight:.2f}$", f"= {math.exp(weight):.2f}$")


@pytest.mark.parametrize(
    ("step_id", "control_values", "equation"),
    [
        ("line", {}, "x₁ + x₂ = 3"),
        ("line", {"theta1-revealed": 2.5, "theta2-revealed": -0.5}, "2.5 x₁ − 0.5 x₂ = 3"),
        ("circle", {}, "x₁² + x₂² = 1"),
        ("conics", {}, "2 x₁² − 2 x₂² = 1"),
        ("conics", {"theta4-revealed": 0.75}, "2 x₁² + 0.75 x₂² = 1"),
    ],
)
def test_boundary_equation_shows_the_weights_of_the_sliders(step_id, control_values, equation):
    context = get_answered_context("boundary", step_id, **control_values)
    assert context.snapshot.readouts[-1].value == equation


def test_manual_fit():
    data = pg.generate("line")
    min_cost = compute_loss(fit_reference((data.X, data.y)), data)
    assert_text_contains("boundary", "manual-fit", f"minimum: {min_cost:.4f}")
    cost = log_loss(data.y, expit(data.X.sum(axis=1) - 3))
    assert (
        get_answered_context("boundary", "manual-fit").snapshot.readouts[0].value == f"{cost:.4f}"
    )


def test_likelihood_and_cost_exercise():
    model = fit_reference(TUMORS, standardize=False)
    slope, cost = model[-1].coef_[0, 0], compute_loss(model, TUMORS)
    assert_text_contains("cost", "likelihood", f"= {slope:.2f}$", f"minimum, {cost:.3f}")
    cost = log_loss([1, 1, 0], expit([-1, 0, -2]))
    assert_text_contains("cost", "exercise", f"J = {cost:.3f}", "| -1 | 0.269 | 1.313 |")


def test_descent_stalls_on_squared_error_only():
    data = load_split_dataset(DataConfig("cancer")).data
    x, y = oracles.create_expansion(1).fit_transform(data.X[:, :1])[:, 0], data.y == "malignant"
    costs = [
        lambda w: np.mean((expit(w * x) - y) ** 2),
        lambda w: np.mean(np.logaddexp(0, w * x) - y * w * x),
    ]
    stalled, reached = (run_numerical_descent(cost, [-10], 1, 100)[-1, 0] for cost in costs)
    assert stalled < -9
    assert costs[1](reached) < minimize(costs[1], 0).fun + 0.01 * costs[1](0)
    phrases = f"reaches $w = {reached:.2f}$", f"stalls at $w = {stalled:.2f}$"
    assert_text_contains("cost", "squared-error", *phrases)


def test_gradient_step_lengths_and_learning_rates():
    model = fit_reference(TUMORS, standardize=False)
    p = expit(model.decision_function(TUMORS.X) + 3)
    derivative = np.mean(p - (TUMORS.y == "malignant"))
    assert derivative > 0
    assert_text_contains("descent", "gradient", f"it is {derivative:.2f}")

    path = run_numerical_descent(compute_tumor_cost, [3, 0], 2, 20)
    lengths = np.linalg.norm(np.diff(path, axis=0), axis=1)
    assert (np.diff(lengths) < 0).all()
    assert_text_contains("descent", "update-rule", f"{lengths[0]:.2f} long", f"{lengths[-1]:.3f}")

    small, good, large = (
        [
            compute_tumor_cost(each)
            for each in run_numerical_descent(compute_tumor_cost, [0, 0], alpha, 20)
        ]
        for alpha in (0.2, 4, 20)
    )
    assert good[-1] < small[-1] < large[-1]
    assert (np.diff(large) > 0).sum() > 5
    phrases = f"J = {small[-1]:.3f}", f"reaches {good[-1]:.3f}", f"J = {large[-1]:.3f}"
    assert_text_contains("descent", "learning-rate", *phrases)


def test_separation():
    sizes = np.arange(1, 11)
    weight = fit_reference((sizes[:, None], sizes >= 6), lam=1)[-1].coef_[0, 0]
    assert_text_contains("descent", "separation", f"converges to {weight:.2f}")
    weights = get_readout_values(get_answered_context("descent", "separation"), "θ₁")
    assert (np.diff(weights) > 0).all()


def test_mini_batches():
    variables = get_variables("descent", "mini-batches")
    full_batch_cost = compute_tumor_cost(
        run_numerical_descent(compute_tumor_cost, [3, 0], 1, 3)[-1]
    )
    assert variables["full_batch_cost"] == pytest.approx(full_batch_cost)
    min_cost = minimize(compute_tumor_cost, [0, 0]).fun
    assert min_cost < variables["mini_batch_cost"] < full_batch_cost
    assert variables["step_count"] == 3 * 40 / 4 > variables["increase_count"] > 1


def test_degree_and_regularization():
    models = [fit_reference(MOONS.training, degree, 1e-4) for degree in range(1, 11)]
    training = [compute_loss(model, MOONS.training) for model in models]
    validation = [compute_loss(model, MOONS.validation) for model in models]
    assert (np.diff(training) < 0).all()
    assert_text_contains("overfitting", "degree", f"from {training[0]:.3f} to {training[-1]:.3f}")
    assert np.argmin(validation) == 2
    phrases = f"degree 3 ({validation[2]:.2f})", f"is {validation[-1]:.2f}"
    assert_text_contains("overfitting", "validation", *phrases)
    loss = compute_loss(fit_reference(MOONS.training, 10, 0.032), MOONS.validation)
    assert_text_contains("overfitting", "regularization", "λ = 0.032", f"to {loss:.2f}")
    context = get_answered_context("overfitting", "regularization")
    assert (np.diff(get_readout_values(context, "training loss")) >= 0).all()


def test_tuned_validation_loss_is_optimistic():
    rows = MOONS.data.distribution.sample(6000, 5)
    signs = np.where(rows.y == "1", 1, -1)
    losses = []
    for degree in DEGREES:
        expansion = oracles.create_expansion(degree).fit(MOONS.training.X)
        training_features, features = map(expansion.transform, (MOONS.training.X, rows.X))
        for lam in LAMS:
            model = oracles.create_pipeline(degree, lam)[-1].fit(
                training_features, MOONS.training.y
            )
            losses.append(np.logaddexp(0, -signs * model.decision_function(features)))
    validation_losses = np.reshape(losses, (64, -1, 20)).mean(axis=-1)
    test_loss = np.mean(losses, axis=1)[validation_losses.argmin(axis=0)].mean()
    variables = get_variables("overfitting", "test-set")
    # Both are Monte Carlo estimates. The tolerances are about three standard errors.
    expected = validation_losses.min(axis=0).mean()
    assert variables["validation_loss"] == pytest.approx(expected, abs=0.025)
    assert variables["test_loss"] == pytest.approx(test_loss, abs=0.035)
    assert variables["test_loss"] > variables["validation_loss"] + 0.05
    context = get_answered_context("overfitting", "test-set")
    untuned = [
        get_readout_values(context, f"mean {name} loss")[0] for name in ("validation", "test")
    ]
    assert untuned[0] == pytest.approx(untuned[1], abs=0.03)


def test_bias_and_variance():
    distribution, variables = MOONS.data.distribution, get_variables("overfitting", "bias-variance")
    X = distribution.sample(4000, 7).X
    for name, lam in [("first", 1e-4), ("last", 100)]:
        models = [fit_reference(rows, 6, lam) for rows in draw_samples(MOONS)]
        p = np.array([model.predict_proba(X)[:, 1] for model in models])
        squared_bias = np.mean((p.mean(axis=0) - distribution.compute_probabilities(X)[:, 1]) ** 2)
        assert variables[f"{name}_bias"] == pytest.approx(squared_bias, rel=0.25)
        assert variables[f"{name}_variance"] == pytest.approx(p.var(axis=0).mean(), rel=0.15)
    assert variables["first_variance"] > variables["last_variance"]
    assert variables["first_bias"] < variables["last_bias"]
    assert 1e-4 < float(variables["best_lam"]) < 100


@pytest.mark.parametrize(("step_id", "l1_ratio"), [("disk", 0), ("diamond", 1)])
def test_only_l1_gives_a_zero_weight(step_id, l1_ratio):
    X, y = load_split_dataset(DataConfig("cancer")).training
    model = LogisticRegression(C=1 / 68, l1_ratio=l1_ratio, solver="saga", tol=1e-6, random_state=0)
    first, second = model.fit(oracles.create_expansion(1).fit_transform(X), y).coef_[0]
    assert (second == 0) == bool(l1_ratio)
    assert_text_contains("l1-and-l2", step_id, f"weights are {first:.2g} and {second:.2g}.")


def test_contours_use_the_best_intercept():
    experiment = create_experiment(DataConfig("cancer"), ModelConfig())
    first, second, losses = compute_profile_losses(experiment)
    X, y = experiment.dataset.training
    scores = oracles.create_expansion(1).fit_transform(X) @ (first[30], second[25])
    expected = minimize(lambda intercept: log_loss(y, expit(scores + intercept)), 0).fun
    assert losses[25, 30] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_norm_falls_along_the_path_but_some_weight_grows(penalty):
    context = get_answered_context("l1-and-l2", "weight-paths", **{"penalty-revealed": penalty})
    assert (np.diff(get_readout_values(context, "norm of the weights")) <= 0).all()
    sizes = np.abs([trace["y"] for trace in context.figure["data"]])
    assert (np.diff(sizes[:, -30:]) > 0.01).any()


def test_unpenalized_intercept_gives_the_class_share():
    rows = load_split_dataset(replace(OVERLAPPING_TUMORS, seed=2)).training
    share = np.mean(rows.y == "malignant")
    assert_text_contains("l1-and-l2", "intercept", f"lies at {share:.3f}")


def test_class_exercise_follows_the_slider():
    assert_text_contains("many-classes", "exercise", "0.1, 0.7, 0.2", "class 1.", "sum to 1.00")
    phrases = "0.1, 0.7, 0.92", "is 0.92, so we predict class 2.", "sum to 1.72"
    assert_text_contains("many-classes", "exercise", *phrases, score=0.92)


def test_digits():
    dataset = load_split_dataset(DataConfig("digits"))
    softmax = fit_reference(dataset.training, 2, 1)
    one_vs_all = OneVsRestClassifier(oracles.create_pipeline(2, 1)).fit(*dataset.training)
    assert_text_contains(
        "many-classes", "one-vs-all", f"{one_vs_all.score(*dataset.validation):.0%}"
    )
    losses = [compute_loss(model, dataset.validation) for model in (softmax, one_vs_all)]
    assert_text_contains("many-classes", "softmax", "is {:.3f}, against {:.3f}".format(*losses))


def test_probe_scores():
    data = pg.generate("blobs", rows=100, noise=0.15, classes=5)
    models = [fit_reference((data.X, data.y == label), lam=1) for label in data.classes]
    middle, far = np.transpose([model.predict_proba([[0, 0], [0, 8]])[:, 1] for model in models])
    assert middle.max() < 0.1
    assert (far > 0.9).sum() > 1
    assert_text_contains("many-classes", "unknown-class", f"highest is {middle.max():.2f}")
    assert_text_contains("many-classes", "extrapolation", f"rounds to {far.max():.3f}")


@pytest.mark.parametrize(
    ("lesson_id", "step_id", "is_true"),
    [
        ("descent", "scaling", lambda v: v["standardized_step_count"] < v["raw_step_count"] / 10),
        ("descent", "race", lambda v: v["newton"] < 10 < 100 < v["gd"]),
        (
            "descent",
            "curvature",
            lambda v: abs(v["near"] - v["exact"]) < abs(v["far"] - v["exact"]),
        ),
        ("overfitting", "early-stopping", lambda v: v["best_step"] < v["last_step"] / 10),
        ("l1-and-l2", "weight-paths", lambda v: v["nonzero_count"] < v["feature_count"] / 2),
        ("l1-and-l2", "solvers", lambda v: v["lars"] < v["cd"] / 2),
    ],
)
def test_quoted_values_support_the_marked_choice(lesson_id, step_id, is_true):
    assert is_true(get_variables(lesson_id, step_id))


@pytest.mark.parametrize(
    ("step_id", "data_name"), [("two-classes", "cancer"), ("several-classes", "penguins")]
)
def test_agreement_with_the_svm(step_id, data_name):
    dataset = load_split_dataset(DataConfig(data_name))
    scaler = oracles.create_expansion(1).fit(dataset.training.X)
    logistic, hinge = (
        OneVsRestClassifier(model)
        .fit(scaler.transform(dataset.training.X), dataset.training.y)
        .predict(scaler.transform(dataset.data.X))
        for model in (LogisticRegression(tol=1e-9), SVC(kernel="linear"))
    )
    assert np.mean(logistic == hinge) > 0.98
    assert_text_contains("svm", step_id, f"agree on {np.sum(logistic == hinge)} of")


def test_svm_minimizes_the_displayed_cost():
    experiment = create_experiment(DataConfig(row_count=60, validation_percent=0), ModelConfig())
    X, y = experiment.dataset.training
    X, signs = oracles.create_expansion(1).fit_transform(X), np.where(y == "1", 1, -1)

    def compute_cost(theta):
        hinge = np.maximum(0, 1 - signs * (theta[0] + X @ theta[1:]))
        return hinge.mean() + 5 / (2 * 60) * theta[1:] @ theta[1:]

    expected = minimize(compute_cost, np.ones(3), method="Nelder-Mead", tol=1e-9).fun
    assert compute_cost(svm.fit_svm(experiment, 5).weights) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("times", "choice_index", "library_winner"),
    [
        ([[1, 9], [2, 20]], 0, "SVM"),
        ([[4, 9], [20, 2]], 1, "SVM"),
        ([[4, 1], [2, 20]], 0, "logistic regression"),
    ],
)
def test_timing_summary_follows_the_times(times, choice_index, library_winner):
    summary = svm.summarize_times(np.array(times))
    assert summary["correct_choice_index"] == choice_index
    assert summary["library_winner"] == library_winner

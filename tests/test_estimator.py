import matplotlib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import playground as pg

MOONS = pg.generate("moons", seed=3)
INPUT_LIMIT = "fits three or more inputs, and the limit is two"
EXCLUDED_CHECKS = {
    "check_classifiers_one_label": INPUT_LIMIT,
    "check_dict_unchanged": INPUT_LIMIT,
    "check_dont_overwrite_parameters": INPUT_LIMIT,
    "check_dtype_object": INPUT_LIMIT,
    "check_estimators_dtypes": INPUT_LIMIT,
    "check_estimators_nan_inf": INPUT_LIMIT,
    "check_estimators_pickle": INPUT_LIMIT,
    "check_f_contiguous_array_estimator": INPUT_LIMIT,
    "check_fit2d_1sample": INPUT_LIMIT,
    "check_fit2d_predict1d": INPUT_LIMIT,
    "check_fit_score_takes_y": INPUT_LIMIT,
    "check_methods_sample_order_invariance": INPUT_LIMIT,
    "check_methods_subset_invariance": INPUT_LIMIT,
    "check_n_features_in_after_fitting": INPUT_LIMIT,
    "check_non_transformer_estimators_n_iter": INPUT_LIMIT,
    "check_pipeline_consistency": INPUT_LIMIT,
    "check_positive_only_tag_during_fit": INPUT_LIMIT,
    "check_supervised_y_2d": INPUT_LIMIT,
}


class FirstTwoInputs(pg.PolynomialLogisticRegression):
    """Validates every input but fits only two, so that the excluded checks can run too."""

    def _validate_inputs(self, X, reset=False):
        inputs = super()._validate_inputs(X, reset)
        return inputs if reset else inputs[:, :2]


def create_reference(degree, lam, class_weight=None):
    return make_pipeline(
        StandardScaler(),
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        LogisticRegression(
            C=1 / lam, solver="newton-cholesky", tol=1e-12, class_weight=class_weight
        ),
    )


def get_root_cause(error):
    while error.__cause__ or error.__context__:
        error = error.__cause__ or error.__context__
    return error


def run_checks(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 50
    return {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


def test_only_the_input_limit_fails_estimator_checks():
    failures = run_checks(pg.PolynomialLogisticRegression())
    for name, error in failures.items():
        assert "X must have shape" in str(get_root_cause(error)), name
    assert set(failures) <= set(EXCLUDED_CHECKS)


def test_excluded_checks_pass_within_the_input_limit(monkeypatch):
    monkeypatch.setattr(
        "playground.estimator.fit",
        lambda X, y, **options: pg.fit(np.asarray(X)[:, :2], y, **options),
    )
    assert run_checks(FirstTwoInputs()) == {}


def test_cross_val_score_matches_a_scikit_learn_pipeline():
    models = [clone(pg.PolynomialLogisticRegression(degree=4, lam=0.1)), create_reference(4, 0.1)]
    actual, expected = (
        cross_val_score(m, MOONS.X, MOONS.y, scoring="neg_log_loss") for m in models
    )
    np.testing.assert_allclose(actual, expected, atol=1e-5)


def test_grid_search_over_a_pipeline_selects_the_same_lambda_as_scikit_learn():
    lams = [1e-4, 0.3, 300]
    pipeline = make_pipeline(MinMaxScaler(), pg.PolynomialLogisticRegression(degree=6))
    grid = {"polynomiallogisticregression__lam": lams}
    search = GridSearchCV(pipeline, grid, scoring="neg_log_loss").fit(MOONS.X, MOONS.y)
    scores = [
        cross_val_score(create_reference(6, lam), MOONS.X, MOONS.y, scoring="neg_log_loss").mean()
        for lam in lams
    ]
    assert search.best_index_ == np.argmax(scores) == 1


def test_classes_are_in_scikit_learns_order():
    data = pg.generate("blobs", noise=0.05)
    y = np.array(["10", "9", "B"])[data.y.astype(int)]
    model = pg.PolynomialLogisticRegression().fit(data.X, y)
    assert model.classes_.tolist() == ["10", "9", "B"] != pg.fit(data.X, y).classes.tolist()
    assert (model.classes_[model.predict_proba(data.X).argmax(axis=1)] == y).all()


@pytest.mark.parametrize("labels", [(1, 2), (-1, 1), ("yes", "no"), (False, True), (2.0, 1.0)])
def test_class_weight_is_keyed_by_label(labels):
    y, class_weight = np.array(labels)[MOONS.y.astype(int)], {labels[0]: 5}
    model = pg.PolynomialLogisticRegression(degree=3, class_weight=class_weight).fit(MOONS.X, y)
    reference = create_reference(3, 1, class_weight).fit(MOONS.X, y)
    np.testing.assert_allclose(
        model.predict_proba(MOONS.X), reference.predict_proba(MOONS.X), atol=1e-5
    )
    np.testing.assert_array_equal(model.predict(MOONS.X), reference.predict(MOONS.X), strict=True)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (MOONS.X, ["a", np.nan, "b", "a"] * 50, r"y\[1\] is missing"),
        (MOONS.X, pd.Series(["a", None, "b", "a"] * 50, dtype="string"), r"y\[1\] is missing"),
        (MOONS.X, [1, "1", 0, "0"] * 50, "mixes types"),
        (pd.DataFrame(MOONS.X), pd.Series(MOONS.y)[::-1], "different orders"),
        (np.ma.masked_greater(MOONS.X, 1.5), MOONS.y, "masked"),
    ],
)
def test_input_that_fit_refuses_is_refused(X, y, message):
    with pytest.raises(pg.DataError, match=message):
        pg.PolynomialLogisticRegression().fit(X, y)


def test_terms_and_plots_use_the_column_names_and_labels():
    X = pd.DataFrame(MOONS.X, columns=["age", "dose"])
    y = np.array(["ill", "well"])[MOONS.y.astype(int)]
    model = pg.PolynomialLogisticRegression(degree=2, terms=["age", "dose^2"]).fit(X, y)
    expected = pg.fit(MOONS.X, y, terms=["x1", "x2^2"])
    np.testing.assert_allclose(model.predict_proba(X), expected.predict_proba(MOONS.X))
    assert pg.plot_boundary(model.fit_, X, y).layout.xaxis.title.text == "age"


def test_decision_boundary_display_draws_the_models_probabilities():
    matplotlib.use("agg")
    X = pd.DataFrame(MOONS.X, columns=["age", "dose"])
    model = pg.PolynomialLogisticRegression(degree=3).fit(X, MOONS.y)
    display = DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict_proba")
    grid = np.column_stack([display.xx0.ravel(), display.xx1.ravel()])
    expected = create_reference(3, 1).fit(MOONS.X, MOONS.y).predict_proba(grid)[:, 1]
    np.testing.assert_allclose(display.response.ravel(), expected, atol=1e-5)
    assert display.ax_.get_xlabel() == "age"

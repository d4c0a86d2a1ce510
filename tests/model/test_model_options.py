"""Terms, class weights and the coefficient table, against scikit-learn and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from statsmodels.discrete.discrete_model import Logit

import playground as pg
from playground.model.terms import get_term_names, normalize_terms
from tests import oracles
from tests.shared_files import shared_file

MOONS = pg.generate("moons", noise=0.5)
X, Y = MOONS.X * [3, 50] + [4, 100], MOONS.y.astype(int)


def create_estimator(lam=1.0, **options):
    return LogisticRegression(C=1 / lam, solver="newton-cholesky", tol=1e-12, **options)


def select_columns(inputs, terms, degree=3):
    is_kept = np.isin(get_term_names(2, degree), terms)
    return PolynomialFeatures(degree, include_bias=False).fit_transform(inputs)[:, is_kept]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    "terms",
    [["x1", "x2"], ["x1^2", "x2^2"], ["x1", "x2", "x1^2", "x2^2"], ["x2", "x1*x2", "x1^2*x2"]],
)
def test_coefficients_match_statsmodels(terms, standardize):
    fit = pg.fit(X, Y, 3, 0, terms=terms, standardize=standardize)
    expected = Logit(Y, np.column_stack([np.ones(200), select_columns(X, terms)])).fit(disp=False)
    table = fit.get_coefficients()
    assert (fit.status, table["term"].tolist()) == ("converged", ["intercept", *terms])
    np.testing.assert_allclose(
        table[["coefficient", "standard_error", "z", "p_value"]].T,
        [expected.params, expected.bse, expected.tvalues, expected.pvalues],
        rtol=1e-6,
    )
    assert (fit.theta[1:] != 0).tolist() == [name in terms for name in get_term_names(2, 3)]


def test_penalized_terms_match_scikit_learn():
    terms = ["x1^2", "x2^2"]
    columns = select_columns(X, terms)
    expected = make_pipeline(StandardScaler(), create_estimator()).fit(columns, Y)
    for fit in (pg.fit(X, Y, terms=terms), *pg.sweep(X, Y, 1, terms=terms)):
        assert fit.predict_proba(X) == pytest.approx(expected.predict_proba(columns), abs=1e-4)
        assert fit.theta[[1, 2, 4]].tolist() == [0, 0, 0]


def test_all_the_terms_of_a_degree_are_that_degree():
    fit = pg.fit(X, Y, degree=5, terms=get_term_names(2, 2))
    assert fit.predict_proba(X) == pytest.approx(pg.fit(X, Y, degree=2).predict_proba(X))


def test_term_names_are_normalized():
    assert normalize_terms("x2 * x1, 1, x1**2,x1*x1,x2") == ("x2", "x1^2", "x1*x2")
    table = pd.DataFrame(X, columns=["age (years)", "dose"])
    fit = pg.fit(table, Y, terms=["age (years)^2", "x2"])
    assert fit.get_coefficients()["term"].tolist() == ["intercept", "dose", "age (years)^2"]


@pytest.mark.parametrize(
    ("class_count", "multiclass", "class_weight"),
    [
        (2, "ovr", "balanced"),
        (3, "ovr", "balanced"),
        (3, "softmax", "balanced"),
        (2, "ovr", {0: 5, 1: 0.5}),
        (3, "softmax", {2: 4}),
    ],
)
def test_class_weights_match_scikit_learn(class_count, multiclass, class_weight):
    data = pg.generate("blobs", rows=150, classes=class_count, noise=0.8)
    is_kept = (data.y != "0") | (np.arange(150) % 4 == 0)
    inputs, y = data.X[is_kept], data.y[is_kept].astype(int)
    estimator = create_estimator(class_weight=class_weight)
    if class_count > 2 and multiclass == "ovr":
        estimator = OneVsRestClassifier(estimator)
    pipeline = make_pipeline(oracles.create_expansion(2), estimator)
    settings = {"degree": 2, "multiclass": multiclass, "class_weight": class_weight}

    expected = pipeline.fit(inputs, y).predict_proba(inputs)
    assert pg.fit(inputs, y, **settings).predict_proba(inputs) == pytest.approx(expected, abs=1e-7)
    swept = pg.sweep(inputs, y, 1, **settings)[0]
    assert swept.predict_proba(inputs) == pytest.approx(expected, abs=2e-3)
    cv = pg.cross_validate(inputs, y, 1, **settings)
    scores = cross_val_score(
        pipeline, inputs, y, cv=PredefinedSplit(cv.folds), scoring="neg_log_loss"
    )
    assert cv.fold_losses[:, 0] == pytest.approx(-scores, abs=1e-4)


@pytest.mark.parametrize(
    "changes",
    [
        {"lam": 1},
        {"class_weight": "balanced"},
        {"X": X[:, [0, 0]]},
        {"y": X[:, 0] > 4},
        {"y": np.arange(200) % 3},
    ],
    ids=["penalized", "weighted", "collinear", "separable", "three classes"],
)
def test_standard_errors_are_omitted_where_they_are_invalid(changes):
    table = pg.fit(**{"X": X, "y": Y, "lam": 0, **changes}).get_coefficients()
    assert table.columns[-2:].tolist() == ["term", "coefficient"]


def test_the_table_of_three_classes():
    fit = pg.fit(X, np.array(list("abc"))[np.arange(200) % 3])
    table = fit.get_coefficients().set_index(["class", "term"])
    assert table.loc[("b", "x2"), "coefficient"] == fit.theta[1, 2]


def test_default_on_balance_matches_the_textbook():
    data = pg.read(shared_file("Default.xlsx"), x=["balance"], label="default")
    table = pg.fit(data.X, data.y, lam=0).get_coefficients()
    assert table["coefficient"].tolist() == pytest.approx([-10.6513, 0.005499], rel=5e-5)
    assert table["standard_error"].tolist() == pytest.approx([0.3612, 0.000220], rel=2e-3)


def test_a_fit_displays_its_status_and_escapes_names():
    table = pd.DataFrame(X, columns=["<script>", "dose"])
    html = pg.fit(table, np.where(Y, "<img>", "&"))._repr_html_()
    assert all(each in html for each in ("converged", "&lt;script&gt;", "&lt;img&gt;", "intercept"))
    assert not any(each in html for each in ("<script>", "<img>"))


def test_column_names_that_clash_with_positional_names_replace_them():
    table = pd.DataFrame(X, columns=["x0", "x1"])
    expected = pg.fit(X, Y, terms=["x1", "x2^2"]).cost
    assert pg.fit(table, Y, terms=["x0", "x1^2"]).cost == pytest.approx(expected)
    with pytest.raises(pg.DataError, match=r"such as 'x0', 'x1'.*got 'x2'"):
        pg.fit(table, Y, terms=["x1", "x2"])


def test_class_weight_keys_match_labels_as_positive_does():
    expected = pg.fit(X, Y, class_weight={1: 3}).cost
    assert pg.fit(X, MOONS.y, class_weight={0: 1, 1: 3}).cost == pytest.approx(expected)
    for class_weight in ({2: 3}, {1: 3, "1": 2}):
        with pytest.raises(pg.DataError, match="class_weight"):
            pg.fit(X, MOONS.y, class_weight=class_weight)

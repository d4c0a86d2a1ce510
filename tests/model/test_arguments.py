"""Every argument gives the right result or a `DataError` that names the cause."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.model_selection import ShuffleSplit, StratifiedKFold

import playground as pg

MOONS = pg.generate("moons", rows=60)
X, Y = MOONS.X, MOONS.y.astype(int)
TABLE = pd.DataFrame(X, columns=["age", "dose"])
FUNCTIONS = {
    "fit": pg.fit,
    "sweep": lambda **arguments: pg.sweep(lams=[1], **arguments),
    "cross_validate": lambda **arguments: pg.cross_validate(lams=[1], **arguments),
}


def replace_row_3(values, value):
    return [*values[:3], value, *values[4:]]


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"degree": 13}, "1 to 12"),
        ({"degree": 2.5}, "integer"),
        ({"degree": True}, "integer"),
        ({"standardize": "maybe"}, "True or False"),
        ({"standardize": None}, "True or False"),
        ({"penalty": None}, "one of l2"),
        ({"progress": 2}, "True or False"),
        ({"class_weight": "equal"}, "balanced"),
        ({"class_weight": {"cat": 2}}, "classes"),
        ({"class_weight": {0: 0}}, "1e-9"),
        ({"terms": []}, "at least one"),
        ({"terms": 3}, "at least one"),
        ({"terms": ["x3"]}, "monomials"),
        ({"terms": ["x1^13"]}, "monomials"),
        ({"terms": ["x1^3"], "degree": 2}, "above degree"),
        ({"terms": ["x2"], "X": X[:, 0]}, "two inputs"),
        ({"y": np.zeros(60)}, "has 1"),
        ({"y": np.arange(60)}, "2 to 10"),
        ({"y": [0, 1]}, "60 rows"),
        ({"y": None}, "60 rows"),
        ({"y": [{}] * 60}, "numbers or text"),
        ({"y": replace_row_3(Y, None)}, r"y\[3\]"),
        ({"y": replace_row_3(Y, np.inf)}, r"y\[3\]"),
        ({"y": replace_row_3(MOONS.y, np.nan)}, r"y\[3\]"),
        ({"y": replace_row_3(MOONS.y, "")}, r"y\[3\]"),
        ({"y": replace_row_3(MOONS.y, " ")}, r"y\[3\]"),
        ({"y": replace_row_3(MOONS.y, pd.NaT)}, r"y\[3\]"),
        ({"y": pd.Series(replace_row_3(Y, None), dtype="Int64")}, r"y\[3\]"),
        ({"y": np.array(replace_row_3(Y.tolist(), "NaT"), dtype="M8[D]")}, r"y\[3\]"),
        ({"y": np.ma.array(Y, mask=np.arange(60) == 3)}, r"y\[3\]"),
        ({"y": np.arange(60) % 5 / 4}, "proportions"),
        ({"y": 0.2 + 0.6 * Y}, "proportions"),
        ({"y": replace_row_3(Y, "1")}, "mixes"),
        ({"X": TABLE, "y": pd.Series(Y)[::-1]}, "different orders"),
        ({"X": TABLE, "y": pd.DataFrame(Y)[::-1]}, "different orders"),
        ({"X": np.zeros((60, 3))}, r"got \(60, 3\)"),
        ({"X": replace_row_3(X, [1])}, "rectangular"),
        ({"X": replace_row_3(X, [1, pd.NaT])}, r"X\[3\]"),
        ({"X": np.array(replace_row_3(range(60), "NaT"), dtype="m8[D]")}, "real numbers"),
        ({"X": TABLE.assign(age=pd.Timestamp(0))}, "real numbers"),
        ({"X": TABLE.astype("Float64").mask(np.equal(X, X[3, 0]))}, r"X\[3\]"),
        ({"X": np.ma.masked_equal(X, X[3, 1])}, r"X\[3\]"),
        ({"X": X + 1j}, "real numbers"),
        ({"X": csr_array(X)}, "dense"),
        ({"X": X * 1e30, "degree": 12, "standardize": False}, "overflow"),
        ({"X": X * 1e-200}, "underflow"),
        ({"X": [], "y": []}, "has 0"),
        ({"X": np.zeros(100_001), "y": np.arange(100_001) % 2}, "100,000"),
    ],
)
def test_invalid_shared_arguments(function, changes, cause):
    with pytest.raises(pg.DataError, match=cause):
        FUNCTIONS[function](**{"X": X, "y": Y, **changes})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"lam": -1}, "0 or more"),
        ({"lam": float("nan")}, "finite"),
        ({"lam": [1, 2]}, "finite number"),
        ({"lam": 10**400}, "finite number"),
        ({"optimizer": "adam"}, "one of gd"),
        ({"optimizer": "lars"}, "needs the L1"),
        ({"learning_rate": 0}, "above 0"),
        ({"max_iter": -1}, "0 or more"),
        ({"batch_size": 0}, "1 or more"),
        ({"seed": -1}, "from 0"),
        ({"positive": "cat"}, "0 or 1"),
        ({"positive": np.array([0, 1])}, "0 or 1"),
        ({"positive": 0, "y": np.arange(60) % 3}, "two classes"),
    ],
)
def test_invalid_fit_arguments(changes, cause):
    with pytest.raises(pg.DataError, match=cause):
        pg.fit(**{"X": X, "y": Y, **changes})


@pytest.mark.parametrize("lams", [None, "1", [[1, 2]], [1, -1], [None]])
@pytest.mark.parametrize("function", [pg.sweep, pg.cross_validate])
def test_invalid_lams(function, lams):
    with pytest.raises(pg.DataError, match="lams"):
        function(X, Y, lams)


@pytest.mark.parametrize(
    "folds",
    [
        *(1, 2.5, None, "5", [], [0, 1], np.zeros(60), replace_row_3(Y, np.nan)),
        [(range(30), range(30, 60))],
        [(range(40), range(30, 60))] * 2,
        [(range(1, 60), [0.5])] * 2,
        ShuffleSplit(5, test_size=0.5, random_state=0),
        StratifiedKFold(100),
        pd.Series(np.arange(60) % 3)[::-1],
    ],
)
def test_invalid_folds(folds):
    with pytest.raises(pg.DataError, match="folds"):
        pg.cross_validate(TABLE, Y, 1, folds)


def test_equivalent_forms_of_arguments():
    expected = pg.fit(X, Y, 2, 0.5, standardize=False)
    fit = pg.fit(X.tolist(), Y[:, None] * 1.0, 2.0, Decimal("0.5"), standardize="False")
    assert fit.weights == pytest.approx(expected.weights)
    (swept,) = pg.sweep(TABLE, pd.Series(Y, index=range(100, 160)), 0.5, 2, standardize=np.False_)
    assert swept.cost == pytest.approx(expected.cost, abs=1e-6)
    assert pg.sweep(X, Y, []) == []


def test_equivalent_forms_of_folds():
    splitter, row_folds = StratifiedKFold(3), np.empty(60)
    for fold, (_, held_out) in enumerate(splitter.split(X, Y)):
        row_folds[held_out] = fold
    expected = pg.cross_validate(X, Y, 1, row_folds).fold_losses
    for folds in (splitter, splitter.split(X, Y), [f"fold {each}" for each in row_folds]):
        assert pg.cross_validate(X, Y, 1, folds).fold_losses == pytest.approx(expected)


def test_columns_are_matched_by_name():
    fit = pg.fit(TABLE, pd.Series(Y, name="sick"), degree=3)
    expected = fit.predict_proba(X)
    assert (fit.structure.input_names, fit.structure.label_name) == (("age", "dose"), "sick")
    assert fit.predict_proba(TABLE[["dose", "age"]]) == pytest.approx(expected)
    assert fit.predict_proba(TABLE.loc[5, ["dose", "age"]]) == pytest.approx(expected[[5]])
    for columns in (["age", "weight"], ["age", "age"]):
        with pytest.raises(pg.DataError, match="must have the columns"):
            fit.predict(TABLE.set_axis(columns, axis=1))


@pytest.mark.parametrize("columns", [[0, 1], [1, 0], [4, 7]])
def test_integer_column_labels_are_matched_too(columns):
    table = pd.DataFrame(X, columns=columns)
    fit = pg.fit(table, Y, degree=3)
    assert fit.predict_proba(table[columns[::-1]]) == pytest.approx(fit.predict_proba(X))


def test_a_held_out_row_whose_score_overflows():
    with pytest.raises(pg.DataError, match=r"X\[3\]"):
        pg.cross_validate(replace_row_3(X, [1e100, 0]), Y, 1, degree=6)


def test_an_ordered_categorical_keeps_its_order():
    y = pd.Categorical.from_codes(2 * Y, ["low", "unused", "high"], ordered=True)
    for labels in (y, pd.Series(y), pd.DataFrame({"risk": y})):
        fit = pg.fit(X, labels)
        assert (fit.classes.tolist(), fit.positive) == (["low", "high"], "high")
    assert pg.fit(X, y.as_unordered()).positive == "low"


@pytest.mark.parametrize("threshold", [50, 1, 0, -0.1, np.nan, None, "0.5"])
def test_invalid_threshold(threshold):
    with pytest.raises(pg.DataError, match="threshold"):
        pg.fit(X, Y).predict(X, threshold)


def test_a_threshold_needs_two_classes():
    with pytest.raises(pg.DataError, match="two classes"):
        pg.fit(X, np.arange(60) % 3).predict(X, threshold=0.7)


def test_shapes_at_prediction():
    one_input, two_inputs = pg.fit(X[:, 0], Y, degree=4), pg.fit(X, Y)
    assert one_input.predict_proba(45) == pytest.approx(one_input.predict_proba([[45]]))
    assert two_inputs.predict([0, 1]).shape == (1,)
    assert two_inputs.predict([]).shape == (0,)
    with pytest.raises(pg.DataError, match="shape"):
        two_inputs.predict(45)
    with pytest.raises(pg.DataError, match="overflows"):
        one_input.predict(1e200)

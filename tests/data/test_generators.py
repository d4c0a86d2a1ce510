import numpy as np
import pandas as pd
import pytest

import playground as pg
from playground.data.generators import GENERATORS

BINARY_NAMES = [name for name in GENERATORS if name != "blobs"]


def assert_calibrated(data):
    for label, expected in zip(data.classes, data.true_probability(data.X).T, strict=True):
        # Group by position as well as by probability, or a rule that ignored x would pass.
        bins = np.digitize(expected, [0.02, 0.2, 0.4, 0.6, 0.8, 0.98])
        groups = 2 * bins + (data.X[:, 0] > np.median(data.X[:, 0]))
        residuals = np.bincount(groups, (data.y == label) - expected)
        deviations = np.sqrt(np.bincount(groups, expected * (1 - expected)))
        assert (np.abs(residuals) <= 4 * deviations + 1).all()


@pytest.mark.parametrize("flip_rate", [0, 0.15])
@pytest.mark.parametrize("noise", [0.15, 0.6])
@pytest.mark.parametrize(
    ("name", "classes"), [*((name, None) for name in GENERATORS), ("blobs", 7)]
)
def test_true_probabilities_match_the_labels(name, classes, noise, flip_rate):
    assert_calibrated(pg.generate(name, 20_000, noise, 1, classes, flip_rate=flip_rate))


@pytest.mark.parametrize(("positive_share", "flip_rate"), [(0.1, 0), (0.8, 0.1)])
@pytest.mark.parametrize("name", BINARY_NAMES)
def test_true_probabilities_follow_the_class_balance(name, positive_share, flip_rate):
    data = pg.generate(name, 20_000, 0.5, positive_share=positive_share, flip_rate=flip_rate)
    expected_share = positive_share + flip_rate * (1 - 2 * positive_share)
    assert np.mean(data.y == data.classes[1]) == pytest.approx(expected_share, abs=0.01)
    assert_calibrated(data)


def test_flips_change_only_labels():
    clean, flipped = (pg.generate("blobs", 5000, flip_rate=rate) for rate in (0, 0.2))
    assert np.array_equal(clean.X, flipped.X)
    assert np.mean(clean.y != flipped.y) == pytest.approx(0.2, abs=0.02)


def test_distribution_reproduces_its_rows_and_samples_new_ones():
    data = pg.generate("circle", seed=4, positive_share=0.2, flip_rate=0.1)
    assert np.array_equal(data.distribution.sample(200, 4).y, data.y)
    assert not np.isin(data.distribution.sample(200, 5).X, data.X).any()


def test_labels_follow_the_boundary_without_noise():
    line, circle = (pg.generate(name, noise=0) for name in ("line", "circle"))
    assert ((line.X.sum(axis=1) > 3) == (line.y == "1")).all()
    assert (((circle.X**2).sum(axis=1) > 1) == (circle.y == "1")).all()


@pytest.mark.parametrize(
    "arguments",
    [
        {"name": "donut"},
        {"name": ["moons"]},
        {"rows": 100_001},
        {"rows": 20.5},
        {"noise": -1},
        {"noise": np.nan},
        {"noise": 10**400},
        {"noise": True},
        {"classes": 3},
        {"seed": -1},
        {"seed": None},
        {"positive_share": 30},
        {"positive_share": 0},
        {"name": "blobs", "positive_share": 0.3},
        {"flip_rate": 0.6},
        {"flip_rate": "0.1"},
    ],
)
def test_generate_rejects_invalid_arguments(arguments):
    with pytest.raises(pg.DataError):
        pg.generate(**{"name": "moons", **arguments})


@pytest.mark.parametrize(
    "X",
    [
        np.zeros((2, 3)),
        np.zeros(4),
        np.zeros((2, 2, 2)),
        [[0, np.nan]],
        [[0, None]],
        [[0, 1], [2]],
        [["a", "b"]],
        [[1j, 0]],
        [[1e308, 1e308]],
        np.ma.masked_array([[0, 1]], [[True, False]]),
        pd.DataFrame({"x₂": [0], "other": [1]}),
        None,
    ],
)
def test_true_probability_rejects_invalid_points(X):
    with pytest.raises(pg.DataError):
        pg.generate("moons").true_probability(X)


def test_true_probability_accepts_unambiguous_points():
    moons, tumors = pg.generate("moons"), pg.generate("tumours")
    expected = moons.true_probability([[0, 1]])
    assert expected[0, 0] > 0.9
    assert np.array_equal(moons.true_probability([0, 1]), expected)
    assert np.array_equal(moons.true_probability(pd.DataFrame({"x₂": [1], "x₁": [0]})), expected)
    for point in (pd.DataFrame({"x2": [1], "x1": [0]}), pd.Series({"x₂": 1, "x₁": 0})):
        assert np.array_equal(moons.true_probability(point), expected)
    assert moons.true_probability([[1e20, 0]]).tolist() == [[0, 1]]
    assert tumors.true_probability(5.5).tolist() == [[0.5, 0.5]]

import numpy as np
import pytest
from scipy.stats import sem
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit, cross_val_score

import playground as pg
from playground.analysis.sweep import LAMBDAS
from tests import oracles

LAMS = [0.1, 1, 30]


def compute_scikit_learn_losses(create_model, X, y, folds):
    split = PredefinedSplit(folds)
    return [
        -cross_val_score(create_model(lam), X, y, cv=split, scoring="neg_log_loss").mean()
        for lam in LAMS
    ]


@pytest.mark.parametrize("name", ["moons", "tumours", "blobs"])
def test_losses_match_a_pipeline_on_the_same_folds(name):
    data = pg.generate(name, rows=103)
    cv = pg.cross_validate(data.X, data.y, LAMS, degree=3, multiclass="softmax")
    expected = compute_scikit_learn_losses(
        lambda lam: oracles.create_pipeline(3, lam), data.X, data.y, cv.folds
    )
    assert cv.loss == pytest.approx(expected, abs=1e-5)
    assert cv.best == LAMS[np.argmin(expected)]
    limit = min(expected) + sem(cv.fold_losses[:, np.argmin(expected)])
    assert cv.one_standard_error == max(np.compress(np.less_equal(expected, limit), LAMS))


def test_scaling_does_not_leak_from_held_out_rows():
    data, folds = pg.generate("moons", rows=60), np.arange(60) // 20
    X = data.X * np.where(folds == 0, 1.5, 1)[:, None]  # one fold would shift a shared scaling
    expected = compute_scikit_learn_losses(
        lambda lam: oracles.create_pipeline(2, lam), X, data.y, folds
    )
    scaled_once = oracles.create_expansion(2).fit_transform(X)
    leaky = compute_scikit_learn_losses(
        lambda lam: oracles.create_pipeline(2, lam)[-1], scaled_once, data.y, folds
    )
    assert leaky != pytest.approx(expected, abs=1e-3)
    cv = pg.cross_validate(X, data.y, LAMS, folds=folds, degree=2)
    assert cv.loss == pytest.approx(expected, abs=1e-5)


def test_a_class_of_one_row_trains_and_is_reported():
    data = pg.generate("moons", rows=40)
    cv = pg.cross_validate(data.X, ["lone", *data.y[1:]], LAMS)
    assert (cv.unvalidated.tolist(), cv.folds[0]) == (["lone"], -1)
    assert np.isfinite(cv.loss).all()


def test_the_chosen_lambda_beats_both_ends_of_the_slider():
    fresh = pg.generate("moons", rows=10_000, seed=999)
    wins = 0
    for seed in range(20):
        data = pg.generate("moons", seed=seed)
        best = pg.cross_validate(data.X, data.y, LAMBDAS[1:], degree=8).best
        fits = pg.sweep(data.X, data.y, [best, 0, LAMBDAS[1], LAMBDAS[-1]], degree=8)
        chosen, *ends = (log_loss(fresh.y == "1", fit.predict_proba(fresh.X)) for fit in fits)
        wins += chosen < min(ends)
    assert wins >= 18

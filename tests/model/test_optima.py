"""Optimal costs on real files, as found by scikit-learn and glum."""

import numpy as np
import pytest

import playground as pg
from playground.optimizers import OPTIMIZERS
from tests.shared_files import cases, shared_file

every_case = pytest.mark.parametrize(
    "case", cases("optima.json"), ids=lambda case: f"{case['file']}-{case.get('settings')}"
)


def load_case(case):
    path = shared_file(case["file"])
    columns = next(each for each in cases("files.json") if each["file"] == case["file"])
    return pg.read(path, x=columns["x"], label=columns["label"])


@every_case
def test_fit_and_sweep_reach_the_optimum(case):
    data, settings = load_case(case), dict(case["settings"])
    fit = pg.fit(data.X, data.y, **settings)
    swept = pg.sweep(data.X, data.y, [settings.pop("lam"), 3.0, 30.0, 300.0], **settings)[0]
    for result in (fit, swept):
        assert result.status == "converged"
        assert result.cost == pytest.approx(case["cost"], abs=1e-6)
    if "nonzero" in case:
        assert np.count_nonzero(fit.weights[..., 1:]) == case["nonzero"]


@every_case
@pytest.mark.filterwarnings("ignore::playground.utils.exceptions.ConvergenceWarning")
def test_on_hard_problems_an_optimizer_is_right_or_says_stopped(case):
    data = load_case(case)
    for name, optimizer in OPTIMIZERS.items():
        if not optimizer.get_incompatibility_reason(smooth=case["settings"]["penalty"] == "l2"):
            fit = pg.fit(data.X, data.y, optimizer=name, max_iter=200, **case["settings"])
            gap = fit.cost - case["cost"]
            assert -1e-9 < gap <= fit.optimality_gap + 1e-9, name
            assert fit.status == "stopped" or (fit.status == "converged" and gap < 1e-6), name

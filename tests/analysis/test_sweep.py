import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import playground as pg
from playground.analysis.sweep import LAMBDAS, solve_paths
from playground.data.generators import GENERATORS
from playground.model.problem import ModelConfig
from tests import oracles


def test_the_slider_stops():
    assert (len(LAMBDAS), LAMBDAS[:2], LAMBDAS[-1]) == (62, (0, 1e-6), 1e4)
    assert {0.01, 1, 100} <= set(LAMBDAS)


def test_any_order_of_lambdas_matches_scikit_learn():
    data = pg.generate("spirals", seed=4)
    lams = [1, 1e-4, 100, 1, 0.999999, 0.03]
    for lam, fit in zip(lams, pg.sweep(data.X, data.y, lams, degree=5), strict=True):
        assert fit.cost == pytest.approx(
            oracles.compute_optimal_cost(data.X, data.y, 5, lam), abs=1e-6
        )


@given(
    name=st.sampled_from(list(GENERATORS)),
    seed=st.integers(0, 999),
    degree=st.integers(1, 9),
    penalty=st.sampled_from(["l2", "l1"]),
    multiclass=st.sampled_from(["ovr", "softmax"]),
)
@settings(max_examples=20, deadline=None, derandomize=True)
def test_every_stop_matches_a_fit_from_scratch(name, seed, **model):
    data = pg.generate(name, rows=120, seed=seed)
    fits = pg.sweep(data.X, data.y, LAMBDAS[1:], **model)
    assert {fit.status for fit in fits} == {"converged"}
    for fit in fits[::6]:
        alone = pg.fit(data.X, data.y, lam=fit.lam, **model)
        assert fit.cost == pytest.approx(alone.cost, abs=1e-6)
    assert (np.diff([fit.cost for fit in fits]) > -1e-6).all()


@pytest.mark.parametrize(("class_count", "multiclass"), [(2, "ovr"), (3, "ovr"), (3, "softmax")])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_a_batch_of_unequal_samples_matches_separate_fits(class_count, multiclass, penalty):
    samples = [pg.generate("blobs", rows, 0.8, rows, class_count) for rows in (40, 90, 61)]
    settings = {"degree": 3, "penalty": penalty, "multiclass": multiclass}
    problems = [ModelConfig(**settings).create_problem(each.X, each.y) for each in samples]
    lams = [0.01, 1, 1.2, 1.5, 0.01, 2]
    paths = solve_paths(problems, lams, tolerance=1e-10)
    assert paths.is_solved.all()
    for sample, problem, weights, costs in zip(samples, problems, *paths[:2], strict=True):
        expected = [pg.fit(sample.X, sample.y, lam=lam, **settings).cost for lam in lams]
        assert costs == pytest.approx(expected, abs=1e-8)
        assert sum(problem.compute_cost_terms(weights[3:4], 1.5)) == pytest.approx(expected[3])


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("row_count", [100, 600])
def test_the_gap_holds_at_interpolated_stops(penalty, row_count):
    data = pg.generate("circle", rows=row_count, noise=0.5)
    fits = pg.sweep(data.X, data.y, LAMBDAS[1:], 3, penalty)
    assert any(fit.iterations == 0 for fit in fits)
    for fit in fits:
        optimal_cost = pg.fit(data.X, data.y, 3, fit.lam, penalty).cost
        assert fit.cost - optimal_cost <= fit.optimality_gap <= 1e-6

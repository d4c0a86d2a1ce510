import re

import numpy as np
import pytest

import playground as pg
from playground.analysis.landscape import compute_landscape
from playground.analysis.learning_rates import Behavior, count_rises, try_learning_rates
from playground.analysis.optimizer_benchmark import benchmark_optimizers
from playground.data.split_dataset import SplitDataset
from playground.model.problem import ModelConfig
from playground.plotting.race import create_benchmark_figure
from playground.plotting.status import format_fit_status
from tests import oracles
from tests.ui.view_runner import create_experiment

MOONS = SplitDataset.from_dataset(pg.generate("moons"))


def test_landscape_with_two_weights_equals_the_cost():
    experiment = create_experiment(data="tumours", degree=1, validation=0)
    landscape = compute_landscape(experiment.problem, experiment.benchmark)
    X, y = experiment.dataset.training
    features = oracles.create_expansion(1).fit_transform(X)
    expected = oracles.compute_cost(
        features, y == "malignant", landscape.x[3], [landscape.y[20]], 1.0
    )
    assert landscape.is_complete
    assert landscape.costs[20, 3] == pytest.approx(expected)


def test_landscape_plane_passes_through_the_optimum():
    experiment = create_experiment(degree=3)
    landscape = compute_landscape(experiment.problem, experiment.benchmark)
    assert not landscape.is_complete
    assert landscape.target == pytest.approx([np.linalg.norm(experiment.fit.weights), 0], abs=1e-3)
    assert 0 <= landscape.costs.min() - landscape.target_cost < 0.002


def test_race_is_reproducible_and_uses_one_tolerance():
    first, second = (benchmark_optimizers(MOONS, ModelConfig(3, "l1"), 1.0) for _ in range(2))
    assert first.step_counts == second.step_counts
    assert first.step_counts["lars"] == first.step_counts["newton"]
    for name, fit in first.fits.items():
        assert np.array_equal(fit.costs, second.fits[name].costs)


def test_race_uses_the_learning_rate_only_for_its_own_optimizer():
    hidden = create_experiment(degree=2, learning_rate=500.0).benchmark
    assert hidden.fits["gd"].status != "diverged"
    benchmark = create_experiment(degree=2, learning_rate=500.0, optimizer="gd").benchmark
    assert benchmark.fits["gd"].status == "diverged"
    assert (np.diff(create_benchmark_figure(benchmark)["data"][0]["y"]) > 0).all()


@pytest.mark.parametrize(
    ("penalty", "lam", "omitted"),
    [
        ("l2", 1, set()),
        ("l2", 1000, {Behavior.OSCILLATING}),
        ("l2", 0, {Behavior.DIVERGING}),
        ("l1", 1, {Behavior.DIVERGING}),
    ],
)
def test_learning_rate_behaviors_are_observed(penalty, lam, omitted):
    trials = try_learning_rates(MOONS, ModelConfig(6, penalty), lam).trials
    assert set(trials) == set(Behavior) - omitted
    assert trials[Behavior.TOO_SLOW].fit.status == "stopped"
    assert count_rises(trials[Behavior.STEADY].fit) == 0


@pytest.mark.parametrize("lam", [0.01, 1.0, 100.0])
@pytest.mark.parametrize("rate", [1e-4, 0.03, 1.0, 10.0, 500.0])
def test_following_the_learning_rate_advice_lowers_the_cost(lam, rate):
    settings = {"lam": lam, "optimizer": "gd", "max_iter": 300}
    experiment = create_experiment(learning_rate=rate, **settings)
    status = format_fit_status(experiment)
    if rate == 1e-4:
        assert "Raise the learning rate" in status
    if rate == 500:
        assert "Lower the learning rate" in status
    if "the learning rate" in status:
        advised_rate = float(status.removesuffix(" is safe.").split()[-1])
        assert (advised_rate > rate) == ("Raise" in status)
        assert (
            create_experiment(learning_rate=advised_rate, **settings).fit.cost < experiment.fit.cost
        )


@pytest.mark.parametrize(("rate", "advice"), [(1e-4, "Raise"), (0.02, None), (500.0, "Lower")])
def test_mini_batch_advice_covers_only_the_extremes(rate, advice):
    experiment = create_experiment(optimizer="sgd", lam=100.0, learning_rate=rate)
    assert re.findall(r"(\w+) the learning rate", format_fit_status(experiment)) == [advice] * bool(
        advice
    )
    if advice:
        assert (
            create_experiment(optimizer="sgd", lam=100.0, learning_rate=0.02).fit.cost
            < experiment.fit.cost
        )


def test_race_runs_mini_batch_descent_with_the_configured_batch_size():
    experiment = create_experiment(optimizer="sgd", batch_size=8, degree=2)
    assert np.array_equal(experiment.benchmark.fits["sgd"].costs, experiment.fit.costs)


def test_status_does_not_advise_exceeding_the_iteration_limit():
    settings = {"optimizer": "gd", "lam": 1e-4, "rows": 40}
    assert "Raise the iteration limit" in format_fit_status(create_experiment(**settings))
    assert "limit" not in format_fit_status(create_experiment(max_iter=20_000, **settings))

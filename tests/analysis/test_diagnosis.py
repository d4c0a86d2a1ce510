from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, xlogy

import playground as pg
from playground.analysis.diagnosis import LossSource, Verdict
from playground.analysis.expected_loss import create_population
from playground.data.generators import GENERATORS
from playground.data.split_dataset import SplitDataset
from playground.plotting.curves import create_loss_figure
from playground.plotting.verdict import format_diagnosis, format_verdict
from tests.benchmarks.verdict import measure_regret
from tests.shared_files import shared_file
from tests.ui.view_runner import create_experiment


def read_experiment(name, **settings):
    dataset = SplitDataset.from_dataset(pg.read(shared_file(name)), 0.3)
    return create_experiment(dataset, **settings)


@pytest.mark.parametrize("name", GENERATORS)
def test_marked_lambda_is_near_the_true_best(name):
    # With this seed, the minimum of the cross-validation curve of Tumors is over 2 too high.
    regret = measure_regret(name, seed=60)
    assert regret.generated <= 0.03
    assert regret.uploaded <= 0.1


def test_expected_loss_matches_a_fine_quadrature():
    experiment = create_experiment(data="line", seed=10)
    axis = (np.arange(300) + 0.5) / 100
    X = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    truth = expit((X.sum(axis=1) - 3) / 0.3)
    truth = np.column_stack([1 - truth, truth])
    population = create_population(experiment.dataset.data.distribution)
    assert population.bayes_loss == pytest.approx(-xlogy(truth, truth).sum(axis=1).mean(), abs=2e-3)
    expected = -xlogy(truth, experiment.fit.predict_proba(X)).sum(axis=1).mean()
    diagnosis = experiment.diagnosis
    assert diagnosis.loss[diagnosis.lams == 1] == pytest.approx([expected], abs=2e-3)
    assert diagnosis.get_verdict(0) == Verdict.OVERFIT
    assert 0.1 <= diagnosis.best_lam <= 10


def test_expected_loss_follows_label_flips():
    data = pg.generate("xor", noise=0, flip_rate=0.2)
    entropy = -0.2 * np.log(0.2) - 0.8 * np.log(0.8)
    assert create_population(data.distribution).bayes_loss == pytest.approx(entropy)


def test_bands_are_graded():
    diagnosis = read_experiment("ex2data2.txt", standardize=False).diagnosis
    assert diagnosis.source == LossSource.CROSS_VALIDATION
    verdicts = [format_verdict(diagnosis, lam) for lam in (0, 0.0777, 1, 1e4, 1e9)]
    assert verdicts == ["overfit", "good", "slightly underfit", "underfit", ""]


def test_a_flat_curve_marks_no_lambda():
    experiment = read_experiment("Default.xlsx", standardize=False, degree=2)
    assert experiment.diagnosis.marked_lam is None
    assert "λ hardly matters" in format_diagnosis(experiment.diagnosis)
    assert "best λ" not in str(create_loss_figure(experiment.path, experiment.diagnosis))


@pytest.mark.parametrize("is_generated", [True, False])
@pytest.mark.parametrize(
    ("name", "degree", "is_too_low"),
    [("circle", 1, True), ("circle", 2, False), ("line", 1, False), ("spirals", 2, True)],
)
def test_a_degree_that_is_too_low(name, degree, is_too_low, is_generated):
    data = pg.generate(name) if is_generated else replace(pg.generate(name), distribution=None)
    diagnosis = create_experiment(SplitDataset.from_dataset(data, 0.3), degree=degree).diagnosis
    assert ("degree is too low" in format_diagnosis(diagnosis)) == is_too_low
    assert (Verdict.GOOD in diagnosis.verdicts) != is_too_low


def test_random_labels_are_near_guessing():
    data = replace(pg.generate("line", rows=400, flip_rate=0.5), distribution=None)
    diagnosis = create_experiment(SplitDataset.from_dataset(data), degree=3).diagnosis
    assert "better than guessing" in format_diagnosis(diagnosis)
    assert diagnosis.marked_lam is None


def test_hiding_the_verdict_keeps_only_the_curves():
    experiment = create_experiment()
    figure = create_loss_figure(experiment.path, experiment.diagnosis, show_verdict=False)
    assert [trace["name"] for trace in figure["data"]] == ["training", "validation", "expected"]
    assert not figure["layout"]["shapes"] + figure["layout"]["annotations"]

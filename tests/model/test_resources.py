"""Limits on work and memory, progress reporting, and the process's state."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

import playground as pg
from playground.analysis.sweep import LAMBDAS, solve_path
from playground.model.fit import train_model
from playground.model.problem import ModelConfig
from playground.optimizers import OPTIMIZERS
from playground.utils.progress import observe_progress
from tests.shared_files import ROOT

BLOBS = pg.generate("blobs", rows=100, classes=5)
TIMEOUT_SECONDS = 60


def create_hard_problem(penalty="l1"):
    return ModelConfig(8, penalty, "softmax", standardize=False).create_problem(BLOBS.X, BLOBS.y)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_work_limit_stops_a_fit_reproducibly_with_moving_progress(optimizer):
    penalty, fractions = "l2" if OPTIMIZERS[optimizer].requires_smooth else "l1", []
    with observe_progress(fractions.append):
        fit = train_model(create_hard_problem(penalty), 1e-4, optimizer, work_limit=1e8)
    assert (fit.status, fit.stop_reason) == ("stopped", "work_limit")
    assert (
        fit.cost == train_model(create_hard_problem(penalty), 1e-4, optimizer, work_limit=1e8).cost
    )
    assert fractions == sorted(fractions)
    assert 0.9 < fractions[-1] <= 1
    assert len(set(fractions)) > 3


def test_the_work_limit_applies_to_a_path():
    fits = solve_path(create_hard_problem(), LAMBDAS[1:], work_limit=2e8)
    assert {fit.stop_reason for fit in fits} >= {"work_limit"}


@pytest.mark.parametrize(("optimizer", "max_iter"), [("gd", 1500), ("cg", 200)])
def test_a_thinned_history_keeps_a_subset_of_the_steps(optimizer, max_iter):
    data = pg.generate("blobs", rows=60, noise=0.6)
    problem = ModelConfig(6).create_problem(data.X, data.y)
    full, thinned = (
        train_model(problem, 1e-3, optimizer, max_iter=max_iter, thin_history=each)
        for each in (False, True)
    )
    assert len(thinned.steps) < min(len(full.steps), 400)
    assert thinned.step_iterations[[0, -1]].tolist() == [0, max_iter]
    np.testing.assert_array_equal(thinned.steps, full.steps[thinned.step_iterations])
    np.testing.assert_array_equal(thinned.costs, full.costs)


def test_the_progress_bar_is_optional(capsys):
    pg.cross_validate(BLOBS.X, BLOBS.y, [0.1, 1, 10])
    assert capsys.readouterr().err == ""
    pg.cross_validate(BLOBS.X, BLOBS.y, [0.1, 1, 10], progress=True)
    frames = capsys.readouterr().err.split("\r")
    assert len(frames) > 3
    assert frames[-1].endswith("100%\n")


def run_overlapping_fits():
    """The first fit to start is the first to end, and its thread outlives the second fit."""
    from threadpoolctl import threadpool_info

    def get_thread_counts():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    def run_fit(started, proceed):
        def pause(_):
            started.set()
            assert proceed.wait(TIMEOUT_SECONDS)
            counts_during.update(get_thread_counts())

        with observe_progress(pause):
            pg.fit(BLOBS.X[:20], BLOBS.y[:20] == "0")

    counts_before, counts_during = get_thread_counts(), set()
    first_started, second_started, first_ended = Event(), Event(), Event()
    with ThreadPoolExecutor(2) as executor:
        first = executor.submit(run_fit, first_started, second_started)
        assert first_started.wait(TIMEOUT_SECONDS)
        second = executor.submit(run_fit, second_started, first_ended)
        first.result()
        first_ended.set()
        second.result()
        return counts_before, counts_during, get_thread_counts()


def test_overlapping_fits_restore_the_blas_threads():
    before, during, after = run_overlapping_fits()
    if before == {1}:
        pytest.skip("BLAS already has one thread")
    assert (during, after) == ({1}, before)


def test_a_fit_loads_no_heavy_library():
    code = (
        "import sys, playground as pg; pg.fit([0, 1, 2, 3], [0, 1, 0, 1], lam=0); "
        "assert not {'streamlit', 'sklearn', 'plotly', 'scipy.optimize'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)

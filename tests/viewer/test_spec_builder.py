import base64
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, log_loss

from playground.experiment.cache import Cache
from playground.experiment.config import DataConfig, ExperimentConfig, OptimizerConfig
from playground.experiment.experiment import Experiment
from playground.model.problem import ModelConfig
from playground.viewer.options import ViewerOptions
from playground.viewer.spec_builder import build_viewer_spec
from playground.viewer.specs import encode_spec
from tests import oracles

CONFIG = ExperimentConfig(DataConfig(test_percent=20, positive_share=0.3), ModelConfig(3))
EXPERIMENT = Experiment.from_config(CONFIG, Cache())


def build_sliders(experiment=EXPERIMENT, **options):
    spec = build_viewer_spec(experiment, ViewerOptions(**options))
    return {slider.id: slider for slider in spec.sliders}


def resolve(deferred):
    return json.loads(deferred.function(*deferred.arguments))


def encode_with_results(experiment, **options):
    """Return all the text that the browser can receive."""
    spec = build_viewer_spec(experiment, ViewerOptions(**options))
    return encode_spec(spec, lambda deferred: deferred.function(*deferred.arguments))


@pytest.mark.parametrize(
    ("slider_id", "value"), [("lam", 0.01), ("degree", 5), ("threshold", 0.2), ("replay", None)]
)
def test_series_match_scikit_learn(slider_id, value):
    slider = build_sliders(show_test=True)[slider_id]
    series = resolve(slider.series)
    assert len(series["snapshots"]) == len(slider.values)
    snapshot = series["snapshots"][slider.values.index(value) if value else -1]
    settings = {"degree": 3, "lam": 1, "threshold": 0.5} | {slider_id: value}
    degree, lam, threshold = settings["degree"], settings["lam"], settings["threshold"]
    dataset = EXPERIMENT.dataset
    model = oracles.create_pipeline(degree, lam).fit(*dataset.training)
    splits = (dataset.training, dataset.validation, dataset.test)
    for (X, y), (_, loss, detail, *_) in zip(splits, snapshot["readouts"][:3], strict=True):
        actual, probabilities = y == "1", model.predict_proba(X)[:, 1]
        predicted = probabilities >= threshold
        assert float(loss) == pytest.approx(log_loss(actual, probabilities), abs=2e-3)
        assert detail == (
            f"{accuracy_score(actual, predicted):.1%} correct (baseline {1 - actual.mean():.0%})"
            f" · F1 {f1_score(actual, predicted):.2f}"
        )
    frame = snapshot["frame"]
    content = base64.b64decode(series["assets"][frame["lines"][0]["points"]])
    codes = np.frombuffer(content, "<u2").reshape(-1, 2)
    low, high = np.reshape(frame["bounds"], (2, 2)).T
    boundary = low + codes[codes[:, 0] < 65535] / 65534 * (high - low)
    assert np.median(np.abs(model.predict_proba(boundary)[:, 1] - threshold)) < 0.005


def test_only_the_current_fit_is_computed_before_the_first_paint(monkeypatch):
    monkeypatch.setattr(Experiment, "check_sweep_limit", lambda *_: pytest.fail("began a sweep"))
    spec = build_viewer_spec(Experiment.from_config(CONFIG, Cache()))
    assert len(encode_spec(spec, lambda _: "")) < 60_000


@pytest.mark.parametrize(
    ("changed", "unchanged_ids"),
    [
        (EXPERIMENT.with_config(lam=5.0), {"lam"}),
        (EXPERIMENT.with_model(degree=4), {"degree"}),
        (EXPERIMENT.with_config(threshold=0.7), {"threshold"}),
        (EXPERIMENT.with_config(optimizer=OptimizerConfig("bfgs")), {"lam", "degree"}),
    ],
)
def test_series_keeps_its_id_only_while_it_is_valid(changed, unchanged_ids):
    specs = (encode_spec(build_viewer_spec(each), lambda _: "") for each in (EXPERIMENT, changed))
    before, after = (json.loads(spec)["sliders"] for spec in specs)
    pairs = zip(before, after, strict=True)
    assert {old["id"] for old, new in pairs if old["series"] == new["series"]} == unchanged_ids


def test_test_rows_have_no_effect_until_revealed():
    dataset = EXPERIMENT.dataset
    shifted = replace(dataset, test=dataset.test._replace(X=dataset.test.X + 1))
    experiments = EXPERIMENT, replace(EXPERIMENT, dataset=shifted)
    for show_test in (False, True):
        options = {"show_test": show_test, "hidden_parts": frozenset({"degree", "threshold"})}
        first, second = (encode_with_results(each, pinned=each, **options) for each in experiments)
        assert (first != second) == ("test loss" in first) == show_test


def test_hidden_verdict_never_reaches_the_browser():
    shown, hidden = (
        encode_with_results(EXPERIMENT, hidden_parts=frozenset({"degree", "threshold", *parts}))
        for parts in ([], ["verdict"])
    )
    for text in ("bestLam", "underfit", "good"):
        assert text in shown and text not in hidden


def test_hidden_status_still_warns_of_an_unconverged_fit():
    options = ViewerOptions(hidden_parts=frozenset({"status", "readouts"}))
    converged = build_viewer_spec(EXPERIMENT, options).snapshot
    assert not (converged.status_text or converged.readouts or converged.table)
    stopped = EXPERIMENT.with_config(optimizer=OptimizerConfig("gd", max_iter=3))
    assert "stopped after 3 steps" in build_viewer_spec(stopped, options).snapshot.status_text


def test_sliders_follow_the_options_and_the_classes():
    assert list(build_sliders()) == ["lam", "degree", "threshold", "replay"]
    assert list(build_sliders(is_presentation=True)) == ["lam", "degree"]
    assert build_sliders(hidden_parts=frozenset({"lam"}))["lam"].placement == "hidden"
    blobs = Experiment.from_config(ExperimentConfig(DataConfig("blobs")), Cache())
    assert "threshold" not in build_sliders(blobs)


def test_pin_of_other_inputs_gets_its_own_plot():
    tumors = Experiment.from_config(ExperimentConfig(DataConfig("tumours")), Cache())
    same, other = (
        build_viewer_spec(EXPERIMENT, ViewerOptions(pinned=pinned)).pin
        for pinned in (EXPERIMENT.with_config(lam=0.5), tumors)
    )
    assert (same.figure, same.snapshot.frame.image) == (None, None)
    assert same.label == "Pinned: λ = 0.5, degree 3"
    assert "tumor size" in other.figure


def test_side_by_side_plots_share_axes_that_hold_both_data_sets():
    pinned = Experiment.from_config(ExperimentConfig(DataConfig("blobs")), Cache())
    spec = build_viewer_spec(EXPERIMENT, ViewerOptions(pinned=pinned, pin_layout="side"))
    left, right, bottom, top, _ = viewport = spec.snapshot.frame.viewport
    points = np.vstack([EXPERIMENT.dataset.data.X, pinned.dataset.data.X])
    assert ((points > (left, bottom)) & (points < (right, top))).all()
    assert spec.pin.snapshot.frame.viewport == viewport
    assert not spec.is_zoomed

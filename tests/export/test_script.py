import pytest
import sklearn

import playground as pg
from playground.experiment.config import OptimizerConfig
from playground.export import script
from playground.model.problem import ModelConfig
from tests.benchmarks.script import run_script
from tests.export.helpers import MARKUP_LABELS, create_experiment, create_labeled_blobs

MOONS, BLOBS = pg.generate("moons"), create_labeled_blobs()
IMBALANCED = pg.generate("circle", positive_share=0.15)
UNEQUAL_BLOBS = BLOBS.select_rows((BLOBS.X[:, 0] < 1.5) & (BLOBS.X[:, 1] < 1))
CASES = {
    "L2": (MOONS, ModelConfig(6), {"lam": 0.01}),
    "threshold": (MOONS, ModelConfig(3), {"threshold": 0.8, "positive_index": 0}),
    "L1 at a small lambda": (MOONS, ModelConfig(6, "l1"), {"lam": 0.01}),
    "no penalty": (pg.generate("tumours"), ModelConfig(2, standardize=False), {"lam": 0.0}),
    "ill-conditioned": (pg.generate("tumours"), ModelConfig(7, standardize=False), {}),
    "one-vs-all": (BLOBS, ModelConfig(2), {}),
    "softmax": (BLOBS, ModelConfig(2, multiclass="softmax"), {"lam": 0.1}),
    "L1 softmax": (BLOBS, ModelConfig(2, "l1", "softmax"), {}),
    "test set": (MOONS, ModelConfig(3), {"test_share": 0.2}),
    "squares only": (IMBALANCED, ModelConfig(2, terms=("x1^2", "x2^2")), {}),
    "one centered input": (MOONS, ModelConfig(3, terms=("x1", "x1^2", "x2^3")), {}),
    "no terms": (IMBALANCED, ModelConfig(1, terms=("x1^2",)), {}),
    "class weights": (IMBALANCED, ModelConfig(2, class_weight="balanced"), {}),
    "L1 class weights": (UNEQUAL_BLOBS, ModelConfig(2, "l1", class_weight="balanced"), {}),
}


@pytest.mark.parametrize(("data", "model", "config"), CASES.values(), ids=CASES)
def test_script_reproduces_the_predictions(data, model, config, tmp_path):
    experiment = create_experiment(data, model=model, **config)
    assert not any(label in script.create_script(experiment) for label in MARKUP_LABELS)
    result, fit = run_script(experiment, tmp_path), experiment.fit
    names = [name.removeprefix("'") for name in result["model"].classes_]
    probabilities = result["probabilities"][:, [names.index(name) for name in fit.classes]]
    assert len(probabilities) == len(data.y)
    assert probabilities == pytest.approx(fit.predict_proba(result["X"]), abs=1e-4)
    predicted = [name.removeprefix("'") for name in result["predicted"]]
    assert predicted == fit.predict(result["X"], experiment.threshold).tolist()


def test_script_reports_an_unconverged_fit_and_finds_the_optimum(tmp_path, capsys):
    experiment = create_experiment(MOONS, optimizer=OptimizerConfig("gd", max_iter=3))
    result = run_script(experiment, tmp_path)
    assert "had not converged (status: stopped)" in capsys.readouterr().out
    expected = experiment.optimum.predict_proba(MOONS.X)
    assert result["probabilities"] == pytest.approx(expected, abs=1e-4)


def test_script_checks_the_scikit_learn_version(tmp_path, monkeypatch):
    monkeypatch.setattr(sklearn, "__version__", "1.7.2")
    with pytest.raises(SystemExit, match=r"1\.8 or later, not 1\.7\.2"):
        run_script(create_experiment(MOONS), tmp_path)

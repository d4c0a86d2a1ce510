"""Run the exported fit.py on hard settings: python -m tests.benchmarks.script

Any warning is an error. The table gives the script's time and its largest probability error.
"""

import runpy
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import sklearn

from playground.experiment.cache import Cache
from playground.experiment.config import DataConfig, ExperimentConfig
from playground.experiment.experiment import Experiment
from playground.export import points_csv, script
from playground.model.problem import ModelConfig
from tests.benchmarks.timing import print_header, print_row

CASES = [
    ("moons", ModelConfig(6), 1.0),
    ("moons", ModelConfig(12), 1e-6),
    ("moons", ModelConfig(2), 0.0),
    ("spirals", ModelConfig(6), 0.0),
    ("moons", ModelConfig(6, "l1"), 0.01),
    ("moons", ModelConfig(12, "l1"), 1e-4),
    ("moons", ModelConfig(6, "l1"), 1e4),
    ("moons", ModelConfig(6), 1e12),
    ("moons", ModelConfig(6, "l1", standardize=False), 0.01),
    ("cancer", ModelConfig(4, standardize=False), 1.0),
    ("cancer", ModelConfig(3, "l1", standardize=False), 0.1),
    ("tumours", ModelConfig(7, standardize=False), 0.001),
    ("iris", ModelConfig(6), 1e-4),
    ("iris", ModelConfig(6, multiclass="softmax"), 1e-4),
    ("blobs", ModelConfig(1, multiclass="softmax"), 0.0),
    ("penguins", ModelConfig(6, "l1"), 0.01),
    ("penguins", ModelConfig(6, "l1", "softmax"), 0.01),
    ("digits", ModelConfig(6, "l1", "softmax"), 0.1),
]


def run_script(experiment, directory):
    """Export `experiment` to `directory`, run the script, and return its global variables."""
    model = experiment.fit.last_step
    table = points_csv.create_prediction_table(experiment.dataset, model, experiment.threshold)
    (directory / points_csv.CSV_FILENAME).write_bytes(points_csv.encode_csv(table))
    path = directory / script.SCRIPT_FILENAME
    path.write_text(script.create_script(experiment), "utf-8")
    with warnings.catch_warnings(action="error"):
        return runpy.run_path(str(path))


def main():
    print_header(f"scikit-learn {sklearn.__version__}", "λ", "Page", "Seconds", "Largest error")
    for name, model, lam in CASES:
        config = ExperimentConfig(DataConfig(name), model, lam=lam)
        experiment = Experiment.from_config(config, Cache())
        fit, start = experiment.fit, time.perf_counter()
        with tempfile.TemporaryDirectory() as directory:
            result = run_script(experiment, Path(directory))
        error = np.abs(result["probabilities"] - fit.predict_proba(result["X"])).max()
        features = "standardized" if model.standardize else "raw"
        title = f"{name}, degree {model.degree}, {model.penalty}, {model.multiclass}, {features}"
        print_row(
            title, f"{lam:g}", fit.status, f"{time.perf_counter() - start:.2f}", f"{error:.0e}"
        )


if __name__ == "__main__":
    main()

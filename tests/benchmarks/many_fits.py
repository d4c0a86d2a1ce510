"""Folds, resamples and L1 sweeps beside another checkout of the project.

python -m tests.benchmarks.many_fits BASELINE_DIRECTORY

The two checkouts run alternately, each in its own process. A time is the lowest CPU time.
"""

import json
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

LAMS = [float(f"{10 ** (step / 6):.2g}") for step in range(-36, 25)]
ROUND_COUNT = 3


def fit_resamples(pg, samples, is_baseline):
    if is_baseline:
        return [pg.sweep(each.X, each.y, LAMS[::3], degree=6) for each in samples]
    from playground.analysis.sweep import solve_paths
    from playground.model.problem import ModelConfig

    return solve_paths(
        [ModelConfig(6).create_problem(each.X, each.y) for each in samples], LAMS[::3]
    )


def measure(is_baseline):
    import playground as pg

    cases = {}
    for name, classes in [("moons", None), ("blobs", 3), ("blobs", 10)]:
        data, label = pg.generate(name, classes=classes), f"{classes or 2} classes"
        samples = [pg.generate(name, 140, seed=seed, classes=classes) for seed in range(30)]
        cases[f"5 folds, {label}"] = partial(pg.cross_validate, data.X, data.y, LAMS, degree=6)
        cases[f"30 resamples, {label}"] = partial(fit_resamples, pg, samples, is_baseline)
        cases[f"L1 sweep, {label}"] = partial(pg.sweep, data.X, data.y, LAMS, 6, "l1")
    for row_count, degree in [(2000, 10), (20_000, 6)]:
        data = pg.generate("moons", rows=row_count, seed=11)
        cases[f"L1 sweep, {row_count:,} rows"] = partial(
            pg.sweep, data.X, data.y, LAMS, degree, "l1"
        )
    cases["L1 sweep, 2 classes"]()  # warm up
    times = {}
    for label, function in cases.items():
        start_time = time.process_time()
        function()
        times[label] = 1000 * (time.process_time() - start_time)
    return times


def measure_in_subprocess(directory, role):
    environment = os.environ | {"PYTHONPATH": str(directory), "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output([sys.executable, __file__, "--measure", role], env=environment)
    return json.loads(output)


def main(baseline_directory):
    from tests.benchmarks.timing import print_header, print_row

    directories = {"current": Path(__file__).parents[2], "baseline": baseline_directory}
    rounds = [
        [measure_in_subprocess(directory, role) for role, directory in directories.items()]
        for _ in range(ROUND_COUNT)
    ]
    print_header("Work", "Now, ms", "Baseline, ms", "Ratio")
    for label in rounds[0][0]:
        now, baseline = (min(each[side][label] for each in rounds) for side in (0, 1))
        print_row(label, now, baseline, f"{baseline / now:.1f}×")


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        print(json.dumps(measure(sys.argv[2] == "baseline")))
    else:
        main(Path(sys.argv[1]))

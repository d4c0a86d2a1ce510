"""Every call of the API at degree 6: python -m tests.benchmarks.api [row_count ...]"""

import sys
import warnings
from collections import defaultdict
from functools import partial
from itertools import product

import playground as pg
from playground.analysis.sweep import LAMBDAS
from playground.optimizers import OPTIMIZERS
from tests.benchmarks.timing import print_header, print_row, time_call
from tests.ui.helpers import encode_csv


def list_calls(data, penalty):
    X, y, model = data.X, data.y, {"degree": 6, "penalty": penalty}
    fit = pg.fit(X, y, **model)
    return {
        "read": partial(pg.read, encode_csv(X, y)),
        **{
            f"fit, {name}": partial(pg.fit, X, y, optimizer=name, max_iter=1000, **model)
            for name, optimizer in OPTIMIZERS.items()
            if not optimizer.get_incompatibility_reason(penalty == "l2")
        },
        "predict_proba": partial(fit.predict_proba, X),
        "sweep": partial(pg.sweep, X, y, LAMBDAS, **model),
        "cross_validate": partial(pg.cross_validate, X, y, LAMBDAS, **model),
        "plot_boundary": partial(pg.plot_boundary, fit, X, y),
    }


def main(row_counts):
    sizes, times = list(product(row_counts, [2, 10], ["l2", "l1"])), defaultdict(dict)
    for seed, size in enumerate(sizes, 50):
        row_count, class_count, penalty = size
        name = "moons" if class_count == 2 else "blobs"
        data = pg.generate(name, row_count, seed=seed, classes=class_count)
        for name, call in list_calls(data, penalty).items():
            times[name][size] = time_call(call, 1)[0]
    print_header("ms (rows × classes)", *("{:,} × {} {}".format(*size) for size in sizes))
    for name, by_size in times.items():
        print_row(name, *(by_size.get(size, "") for size in sizes))


if __name__ == "__main__":
    warnings.simplefilter("ignore", pg.ConvergenceWarning)
    main([int(argument) for argument in sys.argv[1:]] or [200, 2000, 20_000])

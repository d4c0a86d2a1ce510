"""How finely the views that need many fits sample λ, the degree and the data."""

from dataclasses import dataclass

from playground.analysis.sweep import LAMBDAS
from playground.data.limits import MAX_DEGREE
from playground.data.split_dataset import SplitDataset
from playground.model.problem import ModelConfig

MAX_FINE_CLASS_COUNT = 4


@dataclass(frozen=True)
class Resolution:
    """Apart from 0, each sequence of λ is evenly spaced in log λ."""

    cross_validation_lams: tuple[float, ...] = LAMBDAS
    grid_lams: tuple[float, ...] = LAMBDAS[1:]
    grid_degrees: tuple[int, ...] = tuple(range(1, MAX_DEGREE + 1))
    sample_lams: tuple[float, ...] = LAMBDAS[1::3]
    sample_count: int = 30
    pool_row_count: int = 1000  # the largest size on the learning curve of generated data


def get_resolution(dataset: SplitDataset, model_config: ModelConfig) -> Resolution:
    """Return a coarser resolution if each value needs folds, or one classifier per class."""
    class_count, is_generated = len(dataset.class_counts), dataset.data.distribution is not None
    if class_count > MAX_FINE_CLASS_COUNT:
        # Under L1 the smallest λ take most of the time, and softmax most of all.
        min_lam = 1e-4
        if model_config.penalty == "l1":
            min_lam = 0.01 if model_config.multiclass == "softmax" else 0.001
        lams = LAMBDAS[LAMBDAS.index(min_lam) :]
        return Resolution(lams[::3], lams[::6], (1, 2, 3, 4, 6, 9, 12), lams[::6], 10, 400)
    if class_count > 2:
        grid_lams = LAMBDAS[1::3] if is_generated else LAMBDAS[1::6]
        return Resolution(grid_lams=grid_lams, sample_lams=LAMBDAS[1::6])
    return Resolution() if is_generated else Resolution(grid_lams=LAMBDAS[1::3])

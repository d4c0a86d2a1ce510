"""Ten synthetic tumors, and the cutoffs that linear and logistic regression find for them."""

from typing import NamedTuple

import numpy as np

from playground.data.dataset import Dataset
from playground.data.generators import GENERATORS
from playground.data.split_dataset import SplitDataset
from playground.lessons.drawing import enlarge_markers
from playground.model.fit import train_model
from playground.model.problem import ModelConfig
from playground.plotting.scatter import create_scatter_figure
from playground.plotting.style import Figure
from playground.plotting.viewport import Viewport
from playground.utils.messages import Message
from playground.utils.typing import Floats

SIZES = np.arange(1.0, 11.0)
IS_MALIGNANT = SIZES >= 6
TUMOR_VIEWPORT = Viewport(0, 11, -0.08, 1.08)


class LinearRule(NamedTuple):
    """Predicts malignant where `intercept + slope * size >= threshold`."""

    intercept: float
    slope: float
    threshold: float

    def evaluate(self, size: Floats | float) -> Floats:
        return self.intercept + self.slope * np.asarray(size)

    @property
    def cutoff(self) -> float:
        return (self.threshold - self.intercept) / self.slope

    @property
    def misclassified_sizes(self) -> Floats:
        return SIZES[(self.evaluate(SIZES) >= self.threshold) != IS_MALIGNANT]


def fit_rules(extra_size: float = 0, is_malignant: bool = True) -> tuple[LinearRule, LinearRule]:
    """Fit least squares, and logistic regression at λ = 1. `extra_size > 0` adds a tumor."""
    x, y = SIZES, IS_MALIGNANT.astype(int)
    if extra_size:
        x, y = np.append(x, extra_size), np.append(y, int(is_malignant))
    slope, intercept = np.polyfit(x, y, 1)
    theta = train_model(ModelConfig(standardize=False).create_problem(x[:, None], y), 1).theta
    return LinearRule(intercept, slope, 0.5), LinearRule(theta[0], theta[1], 0)


def create_tumor_figure(viewport: Viewport = TUMOR_VIEWPORT) -> Figure:
    benign, malignant = Message("benign"), Message("malignant")
    labels = np.array([malignant if each else benign for each in IS_MALIGNANT], dtype=object)
    data = Dataset(SIZES[:, None], labels, GENERATORS["tumours"].columns)
    return enlarge_markers(
        create_scatter_figure(SplitDataset.from_dataset(data), viewport, malignant)
    )

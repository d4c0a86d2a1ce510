"""The rectangle of the input plane that a plot shows."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from playground.utils.typing import Floats

ASPECT_RATIO = 1.2
RUG_SPACING = 0.04  # with one input and many classes, each class's points get a row below zero


class Viewport(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float
    has_equal_scales: bool = False  # a unit has the same length on both axes

    @classmethod
    def from_points(
        cls, X: Floats, has_equal_scales: bool = False, class_count: int = 2
    ) -> "Viewport":
        """Return a viewport with a margin around `X`, of shape (row_count, input_count).

        With one input, the vertical axis is probability.
        """
        if not len(X):
            return cls(-3 * ASPECT_RATIO, 3 * ASPECT_RATIO, -3, 3, True)
        low, high = X.min(axis=0), X.max(axis=0)
        center = (low + high) / 2
        radius = np.where(high > low, 0.55 * (high - low), np.maximum(0.1 * np.abs(center), 1))
        if X.shape[1] == 1:
            bottom = -0.08 if class_count <= 2 else -RUG_SPACING * (class_count + 1)
            return cls(float(center[0] - radius[0]), float(center[0] + radius[0]), bottom, 1.08)
        if has_equal_scales:
            radius = np.maximum(radius, [radius[1] * ASPECT_RATIO, radius[0] / ASPECT_RATIO])
        (left, bottom), (right, top) = (center - radius).tolist(), (center + radius).tolist()
        return cls(left, right, bottom, top, has_equal_scales)

    def union(self, other: "Viewport") -> "Viewport":
        """Return the smallest viewport that contains both."""
        return Viewport(
            min(self.left, other.left),
            max(self.right, other.right),
            min(self.bottom, other.bottom),
            max(self.top, other.top),
            self.has_equal_scales,
        )

    def create_grid_axes(self, resolution: int) -> list[Floats]:
        """Return the x and y coordinates of a grid that is `resolution` cells wide."""
        return [
            create_grid_axis(self.left, self.right, resolution),
            create_grid_axis(self.bottom, self.top, round(resolution / ASPECT_RATIO)),
        ]


@lru_cache(maxsize=64)
def create_grid_axis(low: float, high: float, cell_count: int) -> Floats:
    coordinates = np.linspace(low, high, cell_count + 1)
    coordinates.flags.writeable = False
    return coordinates

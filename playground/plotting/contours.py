"""The contours at which a grid of scores changes its predicted class."""

from functools import lru_cache

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from playground.model.kinds import log_odds
from playground.utils.typing import Floats, Mask

GAP = np.full((1, 2), np.nan)  # separates the segments of a polyline


def find_top_two(scores: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the argmax, the maximum and the second largest of `scores` along axis 0."""
    argmax, top, second = np.zeros_like(scores[0]), scores[0], np.full_like(scores[0], -np.inf)
    for k in range(1, len(scores)):
        argmax[scores[k] > top] = k
        second = np.maximum(second, np.minimum(top, scores[k]))
        top = np.maximum(top, scores[k])
    return argmax, top, second


def trace_boundaries(axes: list[Floats], scores: Floats, threshold: float) -> Floats:
    """Return the decision boundaries of `scores`, of shape (classifier_count, y_count, x_count).

    Scores interpolate accurately where probabilities saturate, so the contours are of scores.
    """
    if len(scores) == 1:
        return trace_zero_contour(axes[0], axes[1], scores[0] - log_odds(threshold))
    argmax, top, second = find_top_two(scores)
    segments = []
    for k in range(len(scores) - 1):  # each boundary of the last class is also another class's
        region = argmax == k
        if region.any():
            rows = _get_padded_slice(region.any(axis=1))
            columns = _get_padded_slice(region.any(axis=0))
            box = rows, columns
            margin = scores[k][box] - np.where(region[box], second[box], top[box])
            if len(contour := trace_zero_contour(axes[0][columns], axes[1][rows], margin)):
                segments += [contour, GAP]
    return np.vstack(segments[:-1]) if segments else np.empty((0, 2))


def _get_padded_slice(mask: Mask) -> slice:
    """Return the slice from one before the first True of `mask` to one after the last."""
    indices = mask.nonzero()[0]
    return slice(max(indices[0] - 1, 0), indices[-1] + 2)


def trace_zero_contour(x: Floats, y: Floats, z: Floats) -> Floats:
    """Return the curve z = 0 over evenly spaced `x` and `y`, as (n, 2) with `GAP` rows."""
    # The argument checks of contourpy.contour_generator take several times longer than tracing.
    generator = SerialContourGenerator(
        *_create_index_grid(z.shape),
        z,
        None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterCode,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    indices = generator.lines(0.0)[0][0]
    if indices is None:
        return np.empty((0, 2))
    cell_size = (x[-1] - x[0]) / (len(x) - 1), (y[-1] - y[0]) / (len(y) - 1)
    return np.asarray(indices) * cell_size + (x[0], y[0])


@lru_cache(maxsize=4)
def _create_index_grid(shape: tuple[int, int]) -> tuple[Floats, Floats]:
    rows, columns = np.indices(shape, dtype=float)
    return columns, rows

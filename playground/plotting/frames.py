"""A frame is the plot of one model: a small image of its probabilities, and its lines."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from playground.i18n import translate
from playground.model.classifier import Classifier, ModelStructure
from playground.model.kinds import log_odds
from playground.plotting.contours import GAP, find_top_two, trace_boundaries
from playground.plotting.style import (
    CLASS_COLORS,
    FOREGROUND_COLOR,
    MUTED_COLOR,
    PIN_COLOR,
    SUCCESS_COLOR,
    format_label,
    parse_hex_color,
)
from playground.plotting.viewport import Viewport, create_grid_axis
from playground.utils import progress
from playground.utils.typing import Floats

# Grid cells across the viewport: during a drag, in a small plot, and for the current snapshot.
PREVIEW_RESOLUTION, MEDIUM_RESOLUTION, FULL_RESOLUTION = 84, 192, 480
TRUE_BOUNDARY_RESOLUTION = 120
MAX_IMAGE_RESOLUTION = 240
MAX_OPACITY = 0.42  # at probability 1
LEVEL_COUNT = 25  # per class, so that 10 classes fit in a palette of 256


class LineStyle(NamedTuple):
    color: str = FOREGROUND_COLOR
    width: float = 3.5
    dashed: bool = False
    opacity: float = 1.0


BOUNDARY_STYLE = LineStyle()
OPTIMUM_STYLE = LineStyle(width=2.5, dashed=True)
TRUE_BOUNDARY_STYLE = LineStyle(SUCCESS_COLOR, width=4, dashed=True)
PINNED_STYLE = LineStyle(PIN_COLOR)


class Line(NamedTuple):
    points: Floats  # (n, 2), with a row of NaN between segments
    style: LineStyle


class ColormapEntry(NamedTuple):
    rgba: tuple[int, ...]
    label: str


@dataclass(frozen=True)
class Frame:
    """The centers of the image's outermost pixels lie on the edges of the viewport."""

    viewport: Viewport
    image: bytes | None  # PNG
    lines: tuple[Line, ...] = ()

    @property
    def has_boundary(self) -> bool:
        return any(len(line.points) for line in self.lines if line.style == BOUNDARY_STYLE)

    def add_lines(self, *lines: Line) -> "Frame":
        """Return a copy with `lines` beneath its own."""
        return replace(self, lines=(*lines, *self.lines))


@dataclass(frozen=True)
class FrameRenderer:
    viewport: Viewport
    class_order: Sequence[str]  # the class names, in color order
    threshold: float = 0.5
    cutoff: float = 0.0  # one-vs-all: gray out where every classifier's probability is below this

    def render_frame(
        self,
        model: Classifier,
        resolution: int = FULL_RESOLUTION,
        max_image_resolution: int = MAX_IMAGE_RESOLUTION,
    ) -> Frame:
        structure = model.structure
        axes, scores = self._evaluate_grid(model, resolution)
        lines = [Line(trace_boundaries(axes, scores, self.threshold), BOUNDARY_STYLE)]
        stride = -(-resolution // max_image_resolution)
        if structure.features.input_count == 1:
            lines += self._trace_probability_curves(structure, axes[0], scores[:, 0])
            stride = 1
        image = self._render_image(structure, scores[:, ::-stride, ::stride])
        return Frame(self.viewport, image, tuple(lines))

    def render_frames(self, structure: ModelStructure, weights: Floats) -> list[Frame]:
        return [
            self.render_frame(Classifier(structure, each), PREVIEW_RESOLUTION)
            for each in progress.track(list(weights))
        ]

    def render_threshold_frames(
        self, model: Classifier, thresholds: Sequence[float]
    ) -> list[Frame]:
        """Return the frame of a binary `model` at each threshold. They share one image."""
        frame = self.render_frame(model, MEDIUM_RESOLUTION)
        axes, scores = self._evaluate_grid(model, PREVIEW_RESOLUTION)
        boundaries = (trace_boundaries(axes, scores, threshold) for threshold in thresholds)
        return [
            replace(frame, lines=(Line(points, BOUNDARY_STYLE), *frame.lines[1:]))
            for points in boundaries
        ]

    def trace_boundary(self, model: Classifier, resolution: int) -> Floats:
        return trace_boundaries(*self._evaluate_grid(model, resolution), self.threshold)

    def trace_outline(
        self, model: Classifier, style: LineStyle, resolution: int = FULL_RESOLUTION
    ) -> Line:
        """Return the boundary and, with one input, the probability curves, as one line."""
        axes, scores = self._evaluate_grid(model, resolution)
        segments = [trace_boundaries(axes, scores, self.threshold)]
        if model.structure.features.input_count == 1:
            for curve in self._trace_probability_curves(model.structure, axes[0], scores[:, 0]):
                segments += [GAP, curve.points]
        return Line(np.vstack(segments), style)

    def trace_true_boundaries(
        self,
        compute_scores: Callable[[Floats], Floats],
        input_count: int,
        positive_index: int,
        thresholds: Sequence[float],
    ) -> list[Line]:
        """Return the Bayes boundary at each threshold, from a distribution's log-probabilities."""
        axes = self.viewport.create_grid_axes(TRUE_BOUNDARY_RESOLUTION)
        points = np.stack(np.meshgrid(*axes), axis=-1)[..., :input_count]
        scores = compute_scores(points.reshape(-1, input_count)).T.reshape(-1, *points.shape[:2])
        if len(scores) == 2:
            scores = scores[[positive_index]] - scores[[1 - positive_index]]
        return [
            Line(trace_boundaries(axes, scores, threshold), TRUE_BOUNDARY_STYLE)
            for threshold in thresholds
        ]

    def get_colormap(self, structure: ModelStructure) -> tuple[ColormapEntry, ...]:
        """Return the color and the hover label of each pixel value."""
        entries = _create_colormap(self._get_color_indices(structure), structure.positive)
        if structure.kind.is_binary:
            return entries
        return (*entries[:-1], entries[-1]._replace(label=translate("every score is low")))

    def _get_color_indices(self, structure: ModelStructure) -> tuple[tuple[str, int], ...]:
        """Return the displayed name and the color index of each class."""
        indices = (self.class_order.index(str(label)) for label in structure.classes.tolist())
        return tuple((format_label(self.class_order[index]), index) for index in indices)

    def _evaluate_grid(self, model: Classifier, resolution: int) -> tuple[list[Floats], Floats]:
        features, weights = model.structure.features, np.atleast_2d(model.weights)
        axes = self.viewport.create_grid_axes(resolution)
        if features.input_count == 2:
            return axes, features.evaluate_grid(weights, axes)
        x = create_grid_axis(self.viewport.left, self.viewport.right, 2 * resolution)
        return [x, axes[1][[0, -1]]], features.evaluate_grid(weights, [x]).repeat(2, axis=1)

    def _trace_probability_curves(
        self, structure: ModelStructure, x: Floats, scores: Floats
    ) -> Iterator[Line]:
        probabilities = np.exp(structure.compute_log_probabilities(scores))
        color_indices = self._get_color_indices(structure)
        for k in structure.kind.modeled_class_indices:
            style = LineStyle(CLASS_COLORS[color_indices[k][1]], 4)
            yield Line(np.column_stack([x, probabilities[k]]), style)

    def _render_image(self, structure: ModelStructure, scores: Floats) -> bytes:
        palette = _create_palette(self._get_color_indices(structure), structure.positive)
        # Single precision is enough for a color, and twice as fast.
        flat: np.ndarray = np.clip(scores, -1e30, 1e30).astype("float32").reshape(len(scores), -1)
        if structure.kind.is_binary:
            values = 50.5 + 50 * np.tanh(flat[0] / 2)  # the sigmoid, in whole percent
        else:
            argmax, top, _ = find_top_two(flat)
            probability = np.exp(structure.compute_log_probabilities(flat).max(axis=0))
            level = np.clip(np.rint(probability * LEVEL_COUNT), 1, LEVEL_COUNT)
            values = argmax * LEVEL_COUNT + level - 1
            if self.cutoff:
                values[top < log_odds(self.cutoff)] = len(flat) * LEVEL_COUNT
        image = Image.fromarray(values.astype(np.uint8).reshape(scores.shape[1:]))
        image.putpalette(palette, "RGBA")
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=1)
        return file.getvalue()


@lru_cache(maxsize=64)
def _create_colormap(
    classes: tuple[tuple[str, int], ...], positive_index: int
) -> tuple[ColormapEntry, ...]:
    """`classes` holds each class's name and color index."""

    def create_entry(k: int, strength: float, label: str) -> ColormapEntry:
        color = parse_hex_color(CLASS_COLORS[classes[k][1]])
        return ColormapEntry((*color, round(255 * MAX_OPACITY * strength)), label)

    names = [name for name, _ in classes]
    if len(classes) == 2:
        return tuple(
            create_entry(
                positive_index if percent >= 50 else 1 - positive_index,
                abs(percent - 50) / 50,
                f"P({names[positive_index]}) = {percent}%",
            )
            for percent in range(101)
        )
    entries = [
        create_entry(k, (level / LEVEL_COUNT) ** 2, f"P({name}) ≈ {level / LEVEL_COUNT:.0%}")
        for k, name in enumerate(names)
        for level in range(1, LEVEL_COUNT + 1)
    ]
    return (*entries, ColormapEntry((*parse_hex_color(MUTED_COLOR), 170), ""))


@lru_cache(maxsize=64)
def _create_palette(classes: tuple[tuple[str, int], ...], positive_index: int) -> bytes:
    colormap = _create_colormap(classes, positive_index)
    return bytes(channel for entry in colormap for channel in entry.rgba)

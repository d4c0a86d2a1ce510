"""Thumbnail images of data sets."""

import io

from PIL import Image, ImageDraw

from playground.data.dataset import Dataset
from playground.plotting.serialization import encode_png_url
from playground.plotting.style import CLASS_COLORS, parse_hex_color
from playground.plotting.viewport import Viewport

WIDTH, HEIGHT = 112, 72  # pixels, twice the displayed size


def create_thumbnail(data: Dataset) -> str:
    """Return a PNG scatter plot of `data` as a data URL."""
    image = Image.new("P", (WIDTH, HEIGHT))
    colors = [channel for color in CLASS_COLORS for channel in (*parse_hex_color(color), 255)]
    image.putpalette([0, 0, 0, 0, *colors], "RGBA")
    draw, viewport, classes = ImageDraw.Draw(image), Viewport.from_points(data.X), data.classes
    stride = max(len(data.y) // 180, 1)
    for point, label in zip(data.X[::stride], data.y[::stride], strict=True):
        class_index = classes.index(label)
        height = point[1] if len(point) == 2 else 0.2 + 0.6 * class_index
        x_fraction = (point[0] - viewport.left) / (viewport.right - viewport.left)
        y_fraction = (viewport.top - height) / (viewport.top - viewport.bottom)
        draw.circle((WIDTH * x_fraction, HEIGHT * y_fraction), 2.4, fill=class_index + 1)
    buffer = io.BytesIO()
    image.save(buffer, "PNG", optimize=True)
    return encode_png_url(buffer.getvalue())

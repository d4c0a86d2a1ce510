"""Figures and snapshots as JSON."""

import base64
import json
from typing import Any

import numpy as np


def to_json(content: Any) -> str:
    """Return `content` as JSON on one line. A string is taken to be JSON already."""
    if isinstance(content, str):
        return content
    return json.dumps(content, default=_encode_array, allow_nan=False, separators=(",", ":"))


def encode_png_url(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()


def _encode_array(value: np.ndarray | np.generic) -> Any:
    """Encode floats in Plotly's binary form, which is compact and can hold NaN."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size:
        data = base64.b64encode(value.astype("<f8").tobytes()).decode()
        return {"dtype": "f8", "bdata": data, "shape": ",".join(map(str, value.shape))}
    return value.tolist()

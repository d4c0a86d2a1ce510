"""Names for the kinds of array that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # NumPy's own annotations disagree on the width of a float
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Labels = NDArray[Any]

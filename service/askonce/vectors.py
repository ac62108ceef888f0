"""Unit vectors, one a row."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]


def similarity(inner_product: float) -> float:
    """Rounded, so that a verdict does not hang on the order in which a product was summed."""
    return max(-1.0, min(1.0, round(float(inner_product), 5)))

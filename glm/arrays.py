"""Short names for the array types that the engine passes around, and for quiet arithmetic."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# Zero weights, saturated models and invalid trial steps all pass through inf and NaN on purpose.
quietly = np.errstate(all="ignore")

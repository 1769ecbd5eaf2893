"""The uncertainty of a counted share."""

from typing import Any

import numpy as np

from gmm_studio.arrays import Array

Z_95 = 1.959963984540054


def wilson_interval(shares: Any, rows: Any) -> Array:
    """Wilson's (1927) 95% interval (..., 2) for shares that were counted among this many rows."""
    pull = Z_95**2 / rows
    middle = (shares + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * np.maximum(shares * (1 - shares), 0) + pull**2 / 4) / (1 + pull)
    return np.stack([middle - reach, middle + reach], -1).clip(0, 1)

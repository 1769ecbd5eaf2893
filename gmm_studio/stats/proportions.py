"""Intervals and tests of proportions, also with survey weights.

One effective number of rows cannot serve every question. Where a group was oversampled its rows have small weights,
and yet say much about its share. So each question measures the design's effect on its own answer (Rao and Scott 1981).
"""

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


def effective_rows(memberships: Array, weights: Array, classes: Array, count: int) -> Array:
    """(count): how many unweighted rows would give each class's shares as exactly as its own rows do.

    `memberships` (J, N) add up to 1 in each row, and `classes` (N) are from 0 to count − 1.
    """
    offsets, precision = _spread(memberships, weights)
    leverages = (offsets * (precision @ offsets)).sum(0) + 1e-12  # if all rows are alike, this gives Kish's
    totals, first, second = (
        np.bincount(classes, terms, count) for terms in (weights, weights * leverages, weights**2 * leverages)
    )
    return totals * first / np.maximum(second, 1e-300)


def homogeneity(memberships: Array, weights: Array, classes: Array, count: int) -> float:
    """The score statistic for equal shares in every class. For plain rows in one category each, it is Pearson's."""
    rows = effective_rows(memberships, weights, classes, count)
    totals = np.maximum(np.bincount(classes, weights, count), 1e-300)
    shares = (
        np.array([np.bincount(classes, weights * membership, count) for membership in memberships]) / totals
    )  # (J, count)
    offsets = shares - (shares @ rows / rows.sum())[:, None]
    return float((offsets * (_spread(memberships, weights)[1] @ offsets)).sum(0) @ rows)


def _spread(memberships: Array, weights: Array) -> tuple[Array, Array]:
    """Their offsets from the overall shares (J, N), and the inverse of their covariance (J, J)."""
    fractions = weights / weights.sum()
    offsets = memberships - (memberships @ fractions)[:, None]
    return offsets, np.linalg.pinv((offsets * fractions) @ offsets.T, rtol=1e-10, hermitian=True)


def pearson_p(observed: Array, expected: Array, freedom: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(freedom, (np.square(observed - expected) / np.maximum(expected, 1e-300)).sum()))

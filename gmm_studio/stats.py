"""Statistics of counts and labels that know nothing of mixtures: agreement, and proportions.

With survey weights, one effective number of rows cannot serve every question. Where a group was oversampled its rows
have small weights, and yet say much about its share. So each question measures the design's effect on its own answer
(Rao and Scott 1981).
"""

from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from gmm_studio.arrays import Array

FEW_TO_PAIR = 6  # every pairing of so few is tried, since the solver takes a third of a second to import
Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Agreement:
    """A cross-table with its adjusted Rand index, and the share of rows on the best matching. Empty, it has neither."""

    table: Array  # known groups by clusters
    ari: float | None
    accuracy: float | None

    @staticmethod
    def of(table: Array) -> "Agreement":
        if not table.any():
            return Agreement(table, None, None)
        right = sum(table[cell] for cell in matched_pairs(table))
        return Agreement(table, adjusted_rand_index(table), float(right / table.sum()))


def cross_table(first: Array, second: Array, shape: tuple[int, int], weights: Array | None) -> Array:
    """Rows counted by pair of labels. A negative label in `first` leaves the row out."""
    known = first >= 0
    cells = first[known].astype(np.int64) * shape[1] + second[known]
    return np.bincount(cells, None if weights is None else weights[known], shape[0] * shape[1]).reshape(shape)


def best_matching(gain: Array) -> Array:
    """For a square table, the column for each row that makes the total largest."""
    return np.array([column for _, column in matched_pairs(gain)], int)


def matched_pairs(table: Array) -> list[tuple[int, int]]:
    """The rows and columns of any table, paired so that the total of their cells is largest."""
    if max(table.shape) <= FEW_TO_PAIR:
        size = max(table.shape)
        square = np.pad(table, [(0, size - length) for length in table.shape])
        orders = np.array([*permutations(range(size))])
        best = orders[square[np.arange(size), orders].sum(1).argmax()]
        return [(row, column) for row, column in enumerate(best.tolist()[: len(table)]) if column < table.shape[1]]
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(table, maximize=True)
    return list(zip(rows.tolist(), columns.tolist()))


def adjusted_rand_index(table: Array) -> float:
    def pairs(counts: Array) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    in_rows = pairs(table.sum(1))
    in_columns = pairs(table.sum(0))
    everything = pairs(table.sum())
    chance = in_rows * in_columns / everything if everything else 0.0
    room = (in_rows + in_columns) / 2 - chance
    return (pairs(table) - chance) / room if room else 1.0


def jaccard_matches(first: Array, second: Array, count: int) -> tuple[Array, Array]:
    """For each of G groups in `first` (N): its match in `second`, and their Jaccard index. A label of G is no group."""
    table = cross_table(first, second, (count + 1, count + 1), None)
    either = table.sum(1, keepdims=True) + table.sum(0) - table
    jaccard = (table / np.maximum(either, 1))[:count, :count]
    matches = best_matching(jaccard)
    return matches, jaccard[np.arange(count), matches]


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

"""How well two ways of grouping the same rows agree."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from gmm_studio.arrays import Array

FEW_TO_PAIR = 6  # every pairing of so few is tried, since the solver takes a third of a second to import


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

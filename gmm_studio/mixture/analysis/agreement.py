"""How well two ways of grouping the same rows agree."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.mixture.arrays import Array


@dataclass(frozen=True, eq=False)
class Agreement:
    """A cross-table with its adjusted Rand index, and the share of rows on the best matching. Empty, it has neither."""

    table: Array  # known groups by clusters
    ari: float | None
    accuracy: float | None


def cross_table(first: Array, second: Array, shape: tuple[int, int], weights: Array | None) -> Array:
    """Rows counted by pair of labels. A negative label in `first` leaves the row out."""
    known = first >= 0
    cells = first[known].astype(np.int64) * shape[1] + second[known]
    return np.bincount(cells, None if weights is None else weights[known], shape[0] * shape[1]).reshape(shape)


def best_matching(gain: Array) -> Array:
    """For a square table, the column for each row that makes the total largest (the Hungarian method)."""
    n = len(gain)
    cost = -np.asarray(gain, float)
    row_price = np.zeros(n)
    column_price = np.zeros(n + 1)
    owner = np.full(n + 1, -1)
    for row in range(n):
        owner[n] = row
        column = n
        slack = np.full(n, np.inf)
        came_from = np.zeros(n, int)
        visited = np.zeros(n + 1, bool)
        while owner[column] >= 0:
            visited[column] = True
            reduced = cost[owner[column]] - row_price[owner[column]] - column_price[:n]
            better = ~visited[:n] & (reduced < slack)
            slack[better] = reduced[better]
            came_from[better] = column
            column = int(np.where(visited[:n], np.inf, slack).argmin())
            step = slack[column]
            row_price[owner[visited]] += step
            column_price[visited] -= step
            slack[~visited[:n]] -= step
        while column != n:
            owner[column] = owner[came_from[column]]
            column = came_from[column]
    return np.argsort(owner[:n])


def matched_pairs(table: Array) -> list[tuple[int, int]]:
    """The rows and columns of any table, paired so that the total of their cells is largest."""
    rows, columns = table.shape
    size = max(rows, columns)
    square = np.pad(table, [(0, size - rows), (0, size - columns)])
    return [(row, int(column)) for row, column in enumerate(best_matching(square)[:rows]) if column < columns]


def agreement(table: Array) -> Agreement:
    def pairs(counts: Array) -> float:
        return float((counts * (counts - 1.0)).sum() / 2)

    if not table.any():
        return Agreement(table, None, None)
    in_rows = pairs(table.sum(1))
    in_columns = pairs(table.sum(0))
    everything = pairs(table.sum())
    chance = in_rows * in_columns / everything if everything else 0.0
    room = (in_rows + in_columns) / 2 - chance
    right = sum(table[cell] for cell in matched_pairs(table))
    return Agreement(table, (pairs(table) - chance) / room if room else 1.0, float(right / table.sum()))

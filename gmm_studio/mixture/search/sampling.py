"""A small stand-in for the data on which searches run, the same whatever the order of rows and columns."""

import numpy as np

from gmm_studio.mixture.arrays import Array
from gmm_studio.mixture.observations import Observations, by_pattern
from gmm_studio.mixture.search.starts import Cloud

SAMPLE_ROWS = 4_000
SAMPLE_ROWS_PER_COLUMN = 100
MOST_PATTERNS = 16
LEAST_COMMON_SHARE = 0.6  # of the rows, that the patterns which are kept must hold
AFFORDABLE_COST = 5_000  # bells times rows, at which a search still gets all the starts that it asks for


class SearchSample:
    """The rows that a search runs on, with its random numbers. The columns are in an order of the sample's own."""

    def __init__(self, data: Observations, seed: int) -> None:
        self.data = data
        most = max(SAMPLE_ROWS, SAMPLE_ROWS_PER_COLUMN * data.d)
        self.rows, self.columns = canonical(common_patterns(data), most)
        self.cloud = Cloud(self.rows)
        self.rng = np.random.default_rng(seed)
        self.thinned = self.rows.total != data.total

    def affordable(self, k: int, most: int, least: int) -> int:
        """How many starts to run at once; fewer where each costs more."""
        d = self.rows.d
        per_row = 1 + d * d / 60
        per_pattern = 60 + d**3 / 8
        cost = k * (self.rows.rows * per_row + len(self.rows.patterns) * per_pattern)
        return int(np.clip(most * AFFORDABLE_COST / cost, least, most))


def canonical(data: Observations, most: int = SAMPLE_ROWS) -> tuple[Observations, Array]:
    """The distinct rows with their counts, thinned evenly to `most`; and the order that undoes the column sort."""
    scaled = data.scaled()
    scaled[np.isnan(scaled)] = np.e
    # The key is free of units and of row order; rounding hides the order in which it was summed.
    signature = [round(float(np.abs(column - 0.37) @ data.row_counts / data.total), 9) for column in scaled]
    columns = np.argsort(signature, kind="stable")
    key = np.zeros(data.rows)
    for place, column in enumerate(columns):
        key += scaled[column] * np.sin(1.0 + place) / (1.0 + place)
    order = np.argsort(key)
    firsts = np.flatnonzero(np.diff(key[order], prepend=-np.inf) > 0)
    rows = order[firsts]
    counts = np.add.reduceat(data.row_counts[order], firsts)
    if len(rows) > most:
        marks = (np.arange(most) + 0.5) * data.total / most
        picks, times = np.unique(np.searchsorted(np.cumsum(counts), marks), return_counts=True)
        rows = rows[picks]
        counts = times.astype(float)
    return data.take(rows, counts).in_order(columns), np.argsort(columns)


def distinct(data: Observations, most: int | None = None) -> Observations:
    """The distinct rows with their counts, in the data's own order of columns, thinned evenly to `most`."""
    rows, columns = canonical(data, most or data.rows)
    return rows.in_order(columns)


def count_distinct(data: Observations, enough: int) -> int:
    """How many different rows there are; counting may stop once there are `enough`."""
    head = np.nan_to_num(data.values[:, : 50 * enough], nan=np.inf)
    count = np.unique(head, axis=1).shape[1]
    return count if count >= enough else distinct(data).rows


def common_patterns(data: Observations) -> Observations:
    """Each pattern of empty cells costs as much as a small table, so a search leaves the rare ones out if it can."""
    patterns = [] if data.complete else by_pattern(data.values)
    if len(patterns) <= MOST_PATTERNS:
        return data
    sizes = np.array([data.row_counts[rows].sum() for _, rows in patterns])
    for least in np.unique(sizes[sizes <= np.sort(sizes)[-MOST_PATTERNS]])[::-1]:
        kept = [pattern for pattern, size in zip(patterns, sizes) if size > least]
        if sizes[sizes > least].sum() < LEAST_COMMON_SHARE * data.total:
            continue
        if len({*np.concatenate([columns for columns, _ in kept])}) == data.d:
            return data.take(np.concatenate([rows for _, rows in kept]))
    return data

"""A small stand-in for the data on which searches run, the same whatever the order of rows and columns."""

import numpy as np

from gmm_studio.mixture.model import Array
from gmm_studio.mixture.observations import Observations, by_pattern

SAMPLE_ROWS = 4_000
MOST_PATTERNS = 16


def canonical(data: Observations, most: int = SAMPLE_ROWS) -> tuple[Observations, Array]:
    """The distinct rows with their counts, thinned evenly to `most`; and the order that undoes the column sort."""
    scaled = data.scaled()
    scaled[np.isnan(scaled)] = np.e
    # The key is free of units and of row order; rounding hides the order in which it was summed.
    signature = [round(float(np.abs(column - 0.37) @ data.weights / data.total), 9) for column in scaled]
    columns = np.argsort(signature, kind="stable")
    key = np.zeros(data.rows)
    for place, column in enumerate(columns):
        key += scaled[column] * np.sin(1.0 + place) / (1.0 + place)
    order = np.argsort(key)
    firsts = np.flatnonzero(np.diff(key[order], prepend=-np.inf) > 0)
    rows = order[firsts]
    counts = np.add.reduceat(data.weights[order], firsts)
    if len(rows) > most:
        picks, times = np.unique(
            np.searchsorted(np.cumsum(counts), (np.arange(most) + 0.5) * data.total / most), return_counts=True
        )
        rows = rows[picks]
        counts = times.astype(float)
    return data.take(rows, counts).in_order(columns), np.argsort(columns)


def distinct_rows(data: Observations, enough: int) -> int:
    """How many different rows there are; counting may stop once there are `enough`."""
    head = np.unique(np.nan_to_num(data.values[:, : 50 * enough], nan=np.inf), axis=1).shape[1]
    return head if head >= enough else canonical(data, data.rows)[0].rows


def common_patterns(data: Observations) -> Observations:
    """Each pattern of empty cells costs as much as a small table, so a search leaves the rare ones out if it can."""
    patterns = [] if data.complete else by_pattern(data.values)
    if len(patterns) <= MOST_PATTERNS:
        return data
    sizes = np.array([data.weights[rows].sum() for _, rows in patterns])
    for least in np.unique(sizes[sizes <= np.sort(sizes)[-MOST_PATTERNS]])[::-1]:
        kept = [pattern for pattern, size in zip(patterns, sizes) if size > least]
        if (
            sizes[sizes > least].sum() >= 0.6 * data.total
            and len({*np.concatenate([columns for columns, _ in kept])}) == data.d
        ):
            return data.take(np.concatenate([rows for _, rows in kept]))
    return data

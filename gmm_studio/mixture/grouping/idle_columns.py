"""Columns that say nothing about groups, such as an unrelated age or rating."""

import math
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.distribution import standard_quantiles
from gmm_studio.mixture.grouping.one_shape import on_a_line, several_normals
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.mixture.search.starts import Cloud, from_cuts

BINS = 4
CLUMPS = 7
CHANCE = 0.01  # that an idle column seems to go with any of the others
LEAST_GAIN = 3  # in log-likelihood, of two normals over one population; they have two more parameters
LEAST_ROWS_TO_JUDGE = 80  # so that each pair of bins expects five


def idle_columns(rows: Observations) -> Array:
    """(D): those that are one population by themselves, and go with no other column. Never all of them."""
    none = np.zeros(rows.d, bool)
    if rows.d == 1 or rows.roles or rows.total < LEAST_ROWS_TO_JUDGE:
        return none
    is_idle = ~_go_with_another(rows) & ~rows.is_interval.any(1)
    for column in np.flatnonzero(is_idle):
        is_idle[column] = _is_one_population(rows.in_order(np.array([column])))
    return none if is_idle.all() else is_idle


def _is_one_population(column: Observations) -> bool:
    """Two normals see little in a row of many clumps, which is flat as a whole, so more are tried too."""
    values = column.scaled()[0]
    counts = column.row_counts
    charge = math.log(column.total) / 2
    as_one = on_a_line(values, counts, charge)
    halves = posterior(from_cuts(Cloud(column), column.scaled(), 1).member(0), column)[0]
    stretches = np.digitize(values, np.linspace(values.min(), values.max(), CLUMPS + 1)[1:-1])
    clumps = np.unique(stretches)[:, None] == stretches
    as_two = several_normals(values, counts, halves) - LEAST_GAIN
    as_many = several_normals(values, counts, clumps) - 3 * (CLUMPS - 1) * charge
    return as_one > max(as_two, as_many)


def _ranks(values: Array) -> Array:
    """(D, N), from 0 to 1."""
    return (np.argsort(np.argsort(values)) + 0.5) / values.shape[1]


def _go_with_another(rows: Observations) -> Array:
    """(D), by Pearson's χ² on the quarters of each pair of columns, which sees curves and crosses as well as lines."""
    quarters = (_ranks(rows.values)[:, None] * BINS).astype(int) == np.arange(BINS)[:, None]  # (D, BINS, N)
    flat = quarters.reshape(-1, rows.rows).astype(float)
    expected = rows.rows / BINS**2
    cells = np.square(flat @ flat.T - expected) / expected
    statistics = cells.reshape(rows.d, BINS, rows.d, BINS).sum((1, 3))
    np.fill_diagonal(statistics, 0)
    # Wilson and Hilferty's cube root makes χ² normal, which spares the import of scipy.
    spread = 2 / (9 * (BINS - 1) ** 2)
    z = (np.cbrt(statistics.max(1) / (BINS - 1) ** 2) - 1 + spread) / math.sqrt(spread)
    return z > standard_quantiles(np.array(1 - CHANCE / (rows.d - 1)), None)


def made_normal(rows: Observations, columns: Array) -> Observations:
    """With these columns (a mask) made normal within their own ranges, so that no model gains by cutting them up."""
    if not columns.any():
        return rows
    z = standard_quantiles(_ranks(rows.values[columns]), None)
    low, high = rows.limits[:, columns, None]
    values = rows.values.copy()
    values[columns] = low + (high - low) * (1 + z / z.max()) / 2
    recorded = np.stack([transform.inverse(column) for transform, column in zip(rows.transforms, values)])
    return replace(observe(recorded, rows.counts, True, rows.transforms, rows.bounds), strata=rows.strata)

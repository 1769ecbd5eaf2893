"""What a column's values say about its size and its rounding."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array, outer

SMALLEST_RELATIVE_SPREAD = 1e-7  # of a component against its column; float64 cannot resolve a variance much below it
ROWS_PER_VALUE = 3  # with this many for each different value, a column is plainly rounded
OFF_THE_GRID = 0.02  # the share of its rows that may have been recorded more finely than the rest


@dataclass(frozen=True, eq=False)
class ColumnStats:
    """What each column (D) says about its own size. Subsamples and resamples inherit it."""

    centre: Array
    spread: Array
    floor: Array  # the least variance that the rounding of the data allows
    unit: Array  # the length that counts as 1 for a covariance family and for K-Means
    step: Array  # of the rounding, in the recorded units
    least: Array  # as recorded
    standardized: bool
    whole: float  # the total count of all the rows, of which a subsample has fewer
    weighted: bool = False  # the counts are survey weights: each row was seen once, whatever it counts for
    ridge: float = 0.0  # added to every variance at each M-step; only scikit-learn's `reg_covar` asks for one

    @property
    def ratio(self) -> float:
        """Of the widest column to the narrowest."""
        lengths = self.spread / self.unit
        return float(lengths.max() / lengths.min()) if len(lengths) else 1.0

    @cached_property
    def spread_squared(self) -> Array:
        """(D, D): what turns a covariance of scaled values into one of the columns' own."""
        return outer(self.spread, self.spread)

    @cached_property
    def log_volume(self) -> float:
        """What turns a log density of scaled values into one of the columns' own."""
        return float(np.log(self.spread).sum())

    @cached_property
    def unit_squared(self) -> Array:
        """(D, D)."""
        return outer(self.unit, self.unit)

    def in_order(self, columns: Array) -> "ColumnStats":
        arrays = {name: getattr(self, name)[columns] for name in ("centre", "spread", "floor", "unit", "step", "least")}
        return replace(self, **arrays)


def measure(column: Array, counts: Array | None) -> tuple[float, float, float, float]:
    """The centre, spread, variance floor and step of a column's values (N)."""
    filled = ~np.isnan(column)
    column = column[filled]
    counts = None if counts is None else counts[filled]
    distinct, times = np.unique(column, return_counts=True)
    if len(distinct) < 2:
        return distinct.sum(), 1.0, 1e-6, 0.0
    if counts is not None:
        times = np.bincount(np.searchsorted(distinct, column), counts)
    # A middle value, unlike the mean, is not dragged away by a stray one and costs the rest no digits.
    centre = distinct[len(distinct) // 2]
    shifted = column - centre
    spread = np.sqrt(np.average((shifted - np.average(shifted, weights=counts)) ** 2, weights=counts))
    step = min(_step(distinct, times), spread)
    typical = np.median(np.abs(distinct - centre))
    return centre, spread, max(step**2 / 12, (SMALLEST_RELATIVE_SPREAD * typical) ** 2), step


def _step(distinct: Array, times: Array) -> float:
    """The smallest gap between the values (V), leaving out a few odd cells where the rest are plainly rounded."""
    if times.sum() >= ROWS_PER_VALUE * len(distinct):
        rarest = np.argsort(times, kind="stable")
        odd = rarest[np.cumsum(times[rarest]) <= OFF_THE_GRID * times.sum()]
        usual = np.delete(distinct, odd)
        if len(usual) > 2:
            return np.diff(usual).min()
    return np.diff(distinct).min()

"""The numbers that are fitted, with their counts, their gaps, their rounding and their scales."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.mixture.arrays import Array
from gmm_studio.mixture.transforms import Transform

SMALLEST_RELATIVE_SPREAD = 1e-7  # of a bell against its column; float64 cannot resolve a variance much below it


@dataclass(frozen=True, eq=False)
class ColumnStats:
    """What each column (D) says about its own size. Subsamples and resamples inherit it."""

    centre: Array
    spread: Array
    floor: Array  # the least variance that the rounding of the data allows
    unit: Array  # the length that counts as 1 for a covariance family and for K-Means
    step: Array  # the smallest gap between recorded values, in their own units
    standardized: bool

    @property
    def ratio(self) -> float:
        """Of the widest column to the narrowest."""
        lengths = self.spread / self.unit
        return float(lengths.max() / lengths.min())


@dataclass(frozen=True, eq=False)
class Pattern:
    """The rows that have the same cells filled: those columns, and their values centred and scaled."""

    columns: Array
    with_ones: Array  # a row of ones above the values, so that one matrix product also adds a constant, or counts
    counts: Array | None

    @property
    def values(self) -> Array:
        return self.with_ones[1:]

    @cached_property
    def second_moment(self) -> Array:
        return (self.values if self.counts is None else self.values * self.counts) @ self.values.T

    @cached_property
    def expansions(self) -> dict[object, Array]:
        """Quadratic features, kept for data that fit in one block."""
        return {}


@dataclass(frozen=True, eq=False)
class Observations:
    """Rows to fit or to label. NaN is an empty cell, and no row is wholly empty."""

    values: Array  # (D, N), on the fitted scale
    counts: Array | None  # (N): how often each row occurred; None for once each
    stats: ColumnStats
    transforms: tuple[Transform, ...]
    recorded: Array  # (D, N), before the transforms; the same array as `values` if there are none

    @property
    def d(self) -> int:
        return self.values.shape[0]

    @property
    def rows(self) -> int:
        return self.values.shape[1]

    @cached_property
    def total(self) -> float:
        return float(self.rows if self.counts is None else self.counts.sum())

    @property
    def row_counts(self) -> Array:
        """`counts`, as an array (N) even where they are all 1."""
        return np.broadcast_to(1.0, self.rows) if self.counts is None else self.counts

    @cached_property
    def complete(self) -> bool:
        return not np.isnan(self.values).any()

    @cached_property
    def limits(self) -> Array:
        """Each column's least and greatest value, (2, D)."""
        return np.stack([np.nanmin(self.values, 1), np.nanmax(self.values, 1)])

    @cached_property
    def log_jacobian(self) -> float:
        """What turns a log-likelihood of the fitted values into one of the recorded values."""
        slopes = (one.log_slope(column) for one, column in zip(self.transforms, self.recorded) if one)
        return float(sum(np.nansum(slope * self.row_counts) for slope in slopes))

    def filled(self, column: int) -> tuple[Array, Array]:
        """A column's recorded values without the empty cells, and their counts."""
        present = ~np.isnan(self.recorded[column])
        return self.recorded[column, present], self.row_counts[present]

    def scaled(self) -> Array:
        return (self.values - self.stats.centre[:, None]) / self.stats.spread[:, None]

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        scaled = np.ones((self.d + 1, self.rows))
        np.subtract(self.values, self.stats.centre[:, None], out=scaled[1:])
        scaled[1:] /= self.stats.spread[:, None]
        if self.complete:
            return (Pattern(np.arange(self.d), scaled, self.counts),)
        found = []
        for columns, rows in by_pattern(self.values):
            with_ones = scaled[np.ix_(np.append(0, columns + 1), rows)]
            found.append(Pattern(columns, with_ones, None if self.counts is None else self.counts[rows]))
        return tuple(found)

    def take(self, rows: Array | slice | list[int], counts: Array | None = None) -> "Observations":
        """These rows, with their own counts or the ones given."""

        def taken(array: Array) -> Array:
            return array[:, rows] if isinstance(rows, slice) else array.take(rows, axis=1)

        if counts is None and self.counts is not None:
            counts = self.counts[rows]
        values = taken(self.values)
        recorded = values if self.recorded is self.values else taken(self.recorded)
        return Observations(values, counts, self.stats, self.transforms, recorded)

    def thinned(self, most: int) -> "Observations":
        """Rows at even steps: from `most` to twice as many, or all if there are no more."""
        stride = self.rows // max(most, 1)
        return self.take(np.arange(0, self.rows, stride)) if stride > 1 else self

    def in_order(self, columns: Array) -> "Observations":
        old = self.stats
        arrays = (old.centre, old.spread, old.floor, old.unit, old.step)
        centre, spread, floor, unit, step = (array[columns] for array in arrays)
        stats = ColumnStats(centre, spread, floor, unit, step, old.standardized)
        values = self.values[columns]
        recorded = values if self.recorded is self.values else self.recorded[columns]
        return Observations(values, self.counts, stats, tuple(self.transforms[i] for i in columns), recorded)

    def rescaled(self, transforms: tuple[Transform, ...]) -> "Observations":
        """The same rows on other scales."""
        if transforms == self.transforms:
            return self
        return observe(self.recorded, self.counts, self.stats.standardized, transforms, self.stats.step)


def by_pattern(values: Array) -> list[tuple[Array, Array]]:
    """The filled columns and the rows of each pattern of empty cells in the values (D, N)."""
    filled = ~np.isnan(values)
    packed = np.packbits(filled, axis=0)
    order = np.lexsort(packed)
    changes = np.flatnonzero((np.diff(packed[:, order], axis=1) != 0).any(axis=0)) + 1
    return [(np.flatnonzero(filled[:, rows[0]]), rows) for rows in np.split(order, changes)]


def observe(
    recorded: Array,
    counts: Array | None = None,
    standardize: bool = False,
    transforms: tuple[Transform, ...] = (),
    steps: Array | None = None,
) -> Observations:
    """Observations of the recorded values (D, N). `steps` (D) spares finding their rounding again."""
    recorded = values = np.ascontiguousarray(recorded, float)
    transforms = transforms or (Transform(),) * len(recorded)
    if any(transforms):
        values = np.stack([one.forward(column) for one, column in zip(transforms, recorded)])
    centre, spread, floor, gaps = np.array([_measure(column, counts) for column in values]).T.copy()
    if steps is None:
        steps = np.array([_measure(x, None)[3] if one else gap for one, x, gap in zip(transforms, recorded, gaps)])
    unit = spread if standardize else np.ones(len(values))
    stats = ColumnStats(centre, spread, floor, unit, steps, standardize)
    return Observations(values, counts, stats, transforms, recorded)


def _measure(column: Array, counts: Array | None) -> tuple[float, float, float, float]:
    """A column's centre, spread, variance floor and smallest gap."""
    filled = ~np.isnan(column)
    column = column[filled]
    counts = None if counts is None else counts[filled]
    distinct = np.unique(column)
    if len(distinct) < 2:
        return distinct.sum(), 1.0, 1e-6, 0.0
    # A middle value, unlike the mean, is not dragged away by a stray one and costs the rest no digits.
    centre = distinct[len(distinct) // 2]
    shifted = column - centre
    spread = np.sqrt(np.average((shifted - np.average(shifted, weights=counts)) ** 2, weights=counts))
    gap = min(np.diff(distinct).min(), spread)
    typical = np.median(np.abs(distinct - centre))
    return centre, spread, max(gap**2 / 12, (SMALLEST_RELATIVE_SPREAD * typical) ** 2), gap

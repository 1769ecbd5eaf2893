"""The numbers that are fitted, with their counts, their gaps and their rounding."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.mixture.model import Array


@dataclass(frozen=True, eq=False)
class Scales:
    """What each column (D) says about its own size. Subsamples and resamples inherit it."""

    centre: Array
    spread: Array
    floor: Array  # the least variance that the rounding of the data allows
    unit: Array  # the length that counts as 1 for a covariance family and for K-Means

    @property
    def ratio(self) -> float:
        """Of the widest column to the narrowest."""
        return float((self.spread / self.unit).max() / (self.spread / self.unit).min())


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
    values: Array  # (D, N); NaN is an empty cell, and no row is wholly empty
    counts: Array | None
    scales: Scales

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
    def weights(self) -> Array:
        return np.broadcast_to(1.0, self.rows) if self.counts is None else self.counts

    @cached_property
    def complete(self) -> bool:
        return not np.isnan(self.values).any()

    def scaled(self) -> Array:
        return (self.values - self.scales.centre[:, None]) / self.scales.spread[:, None]

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        scaled = np.ones((self.d + 1, self.rows))
        np.subtract(self.values, self.scales.centre[:, None], out=scaled[1:])
        scaled[1:] /= self.scales.spread[:, None]
        if self.complete:
            return (Pattern(np.arange(self.d), scaled, self.counts),)
        return tuple(
            Pattern(
                columns,
                scaled[np.ix_(np.append(0, columns + 1), rows)],
                None if self.counts is None else self.counts[rows],
            )
            for columns, rows in by_pattern(self.values)
        )

    def take(self, rows: Array, counts: Array | None = None) -> "Observations":
        kept = counts if counts is not None or self.counts is None else self.counts[rows]
        return Observations(self.values.take(rows, axis=1), kept, self.scales)

    def in_order(self, columns: Array) -> "Observations":
        old = self.scales
        scales = Scales(old.centre[columns], old.spread[columns], old.floor[columns], old.unit[columns])
        return Observations(self.values[columns], self.counts, scales)


def by_pattern(values: Array) -> list[tuple[Array, Array]]:
    """The filled columns and the rows of each pattern of empty cells."""
    filled = ~np.isnan(values)
    packed = np.packbits(filled, axis=0)
    order = np.lexsort(packed)
    changes = np.flatnonzero((np.diff(packed[:, order], axis=1) != 0).any(axis=0)) + 1
    return [(np.flatnonzero(filled[:, rows[0]]), rows) for rows in np.split(order, changes)]


def observe(values: Array, counts: Array | None = None, standardize: bool = False) -> Observations:
    values = np.ascontiguousarray(values, float)
    centre, spread, floor = np.array([_measure(column, counts) for column in values]).T.copy()
    return Observations(values, counts, Scales(centre, spread, floor, spread if standardize else np.ones(len(values))))


def _measure(column: Array, counts: Array | None) -> tuple[float, float, float]:
    filled = ~np.isnan(column)
    column = column[filled]
    weights = None if counts is None else counts[filled]
    distinct = np.unique(column)
    if len(distinct) == 1:
        return distinct[0], 1.0, 1e-6
    # A middle value, unlike the mean, is not dragged away by a stray one and costs the rest no digits.
    centre = distinct[len(distinct) // 2]
    shifted = column - centre
    spread = np.sqrt(np.average((shifted - np.average(shifted, weights=weights)) ** 2, weights=weights))
    step = min(np.diff(distinct).min(), spread)
    typical = np.median(np.abs(distinct - centre))
    return centre, spread, max(step**2 / 12, (1e-7 * typical) ** 2)

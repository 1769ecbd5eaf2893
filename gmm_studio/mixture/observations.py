"""The numbers that are fitted, with their counts, their gaps, their rounding and their scales."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.columns import ColumnStats, measure
from gmm_studio.mixture.roles import Roles, Strata
from gmm_studio.mixture.transforms import Transform

FEW_PATTERNS = 3  # of empty cells; each costs as much as a small table
MOST_PATTERNS = 16  # with more, a search fills the cells in
COMMON_PATTERN = 200  # rows, with which a pattern repays that cost anyway
PAST_A_LIMIT = 0.05  # of a column's range: the room that the background and the plot leave for values past a limit


@dataclass(frozen=True, eq=False)
class HiddenRows:
    """B rows that each have M cells with no exact value: first `intervals` intervals, and then empty ones.

    Values and bounds are centred and scaled.
    """

    places: Array  # (B), among all the rows
    values: Array  # (D, B), with 0 in the hidden cells
    known: Array  # (D, B): False in the hidden cells
    columns: Array  # (M, B): where they are
    bounds: Array  # (2, intervals, B)
    counts: Array  # (B)

    @property
    def size(self) -> int:
        return len(self.places)

    def take(self, rows: slice) -> "HiddenRows":
        if not rows.start and rows.stop >= self.size:
            return self
        return HiddenRows(*(getattr(self, field.name)[..., rows] for field in fields(self)))

    @cached_property
    def kept(self) -> dict[object, Array]:
        """As for a Pattern."""
        return {}


@dataclass(frozen=True, eq=False)
class Pattern:
    """The rows that have the same cells filled: those columns, and their values centred and scaled."""

    places: Array | slice  # among all the rows
    columns: Array
    with_ones: Array  # a row of ones above the values, so that one matrix product also adds a constant, or counts
    counts: Array | None

    @property
    def values(self) -> Array:
        return self.with_ones[1:]

    @property
    def size(self) -> int:
        return self.with_ones.shape[1]

    def take(self, rows: slice) -> "Pattern":
        if not rows.start and rows.stop >= self.size:
            return self
        places = rows if isinstance(self.places, slice) else self.places[rows]
        counts = None if self.counts is None else self.counts[rows]
        return Pattern(places, self.columns, self.with_ones[:, rows], counts)

    @cached_property
    def second_moment(self) -> Array:
        return (self.values if self.counts is None else self.values * self.counts) @ self.values.T

    @cached_property
    def kept(self) -> dict[object, Array]:
        """What terms work out from these rows at every iteration. It lasts only where the data fit in one block."""
        return {}


Block = Pattern | HiddenRows


@dataclass(frozen=True, eq=False)
class Observations:
    """Rows to fit or to label. NaN is an empty cell, and only a row with answers can lack every value.

    A cell that is an interval has bounds. Its value only stands in for it: the limit, or the middle of a class.
    """

    values: Array  # (D, N), on the fitted scale
    counts: Array | None  # (N): how often each row occurred; None for once each
    stats: ColumnStats
    transforms: tuple[Transform, ...]
    recorded: Array  # (D, N), before the transforms; the same array as `values` if there are none
    bounds: Array | None = None  # (2, D, N), as recorded: the low and high ends, or NaN; None if no cell has any
    strata: Strata | None = None
    roles: Roles = Roles()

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
    def unanchored(self) -> "Observations":
        """The rows that the shares are of."""
        return self.take(np.flatnonzero(~self.strata.is_anchored)) if self.strata and self.strata.anchors else self

    @cached_property
    def complete(self) -> bool:
        return not np.isnan(self.values).any()

    @cached_property
    def limits(self) -> Array:
        """Each column's least and greatest value, (2, D)."""
        limits = np.stack([np.nanmin(self.values, 1), np.nanmax(self.values, 1)])
        if self.bounds is None:
            return limits
        ends = self.fitted_bounds
        finite = np.where(np.isfinite(ends), ends, self.values)
        limits = np.stack([np.nanmin(finite[0], 1), np.nanmax(finite[1], 1)])
        room = PAST_A_LIMIT * np.ptp(limits, axis=0) * self.has_open_ends
        widened = limits + room * [[-1], [1]]
        reached = np.array([transform.reaches(pair) for transform, pair in zip(self.transforms, widened.T)]).T
        return np.where(reached, widened, limits)

    @cached_property
    def has_open_ends(self) -> Array:
        """(2, D): whether some cell lies past a lower limit, and past an upper one."""
        return np.zeros((2, self.d), bool) if self.bounds is None else np.isinf(self.fitted_bounds).sum(-1) > 0

    @cached_property
    def is_interval(self) -> Array:
        """(D, N)."""
        return np.zeros(self.values.shape, bool) if self.bounds is None else ~np.isnan(self.bounds[0])

    @cached_property
    def most_intervals(self) -> int:
        """In any one row."""
        return 0 if self.bounds is None else int(self.is_interval.sum(0).max(initial=0))

    @property
    def is_past_a_limit(self) -> Array:
        """(D, N): the intervals that are open at one end."""
        return self.is_interval if self.bounds is None else np.isinf(self.bounds[0]) | np.isinf(self.bounds[1])

    @cached_property
    def fitted_bounds(self) -> Array:
        """`bounds` on the fitted scale."""
        assert self.bounds is not None
        found = self.bounds.copy()
        for column, transform in enumerate(self.transforms):
            ends = found[:, column]
            if transform.needs_positive:
                ends[ends <= 0] = -np.inf
            finite = np.isfinite(ends)
            ends[finite] = transform.forward(ends[finite])
        return found

    @cached_property
    def log_slopes(self) -> Array:
        """(N): each row's log Jacobian. An interval has a probability, which no scale changes."""
        if term := self.roles.subjects:
            return term.log_slopes(self.roles.cells[term])
        total = np.zeros(self.rows)
        for column, transform in enumerate(self.transforms):
            if transform:
                slopes = np.nan_to_num(transform.log_slope(self.recorded[column]))
                total += slopes if self.bounds is None else slopes * ~self.is_interval[column]
        return total

    @cached_property
    def log_jacobian(self) -> float:
        """What turns a log-likelihood of the fitted values into one of the recorded values."""
        return float((self.log_slopes * self.row_counts).sum()) if any(self.transforms) else 0.0

    @cached_property
    def error_variances(self) -> Array:
        """(D, N), on the fitted scale. In a column that has errors, none is smaller than the rounding."""
        errors = self.roles.errors
        if errors is None:
            return np.zeros(self.values.shape)
        log_slopes = [
            np.nan_to_num(transform.log_slope(column)) for transform, column in zip(self.transforms, self.recorded)
        ]
        variances = np.square(errors * np.exp(log_slopes))
        return np.maximum(variances, (self.stats.floor * errors.any(1))[:, None])

    @property
    def usual_errors(self) -> Array:
        """(D, D): the covariance of a middling row's errors."""
        return np.diag(np.median(self.thinned(2_000).error_variances, 1))

    @cached_property
    def design(self) -> Array:
        """(1 + P, N): ones, and then any adjusters."""
        ones = np.broadcast_to(1.0, (1, self.rows))
        return ones if self.roles.adjusters is None else np.vstack([ones, self.roles.adjusters])

    @property
    def exact_cells(self) -> Array:
        """(D): the count of each column's cells that are numbers."""
        return (~np.isnan(self.values) & ~self.is_interval) @ self.row_counts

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
            return (Pattern(slice(None), np.arange(self.d), scaled, self.counts),)
        found = []
        for columns, rows in by_pattern(self.values):
            with_ones = scaled[np.ix_(np.append(0, columns + 1), rows)]
            counts = None if self.counts is None else self.counts[rows]
            found.append(Pattern(rows, columns, with_ones, counts))
        return tuple(found)

    @cached_property
    def has_rare_pattern(self) -> Array:
        """(N): where there are many patterns of empty cells, the rows whose pattern few others share."""
        return self._in_small_patterns(MOST_PATTERNS)

    def _in_small_patterns(self, most_patterns: int) -> Array:
        rare = np.zeros(self.rows, bool)
        patterns = [] if self.complete else by_pattern(self.values)
        if len(patterns) > most_patterns:
            for columns, rows in patterns:
                rare[rows] = len(rows) < COMMON_PATTERN and len(columns) < self.d
        return rare

    @cached_property
    def hidden(self) -> tuple[HiddenRows, ...]:
        """The rows that are worked out one by one: those with an interval, or with gaps that few others have."""
        if self.complete and self.bounds is None:
            return ()
        intervals = self.is_interval.sum(0)
        kinds = intervals * (self.d + 1) + np.isnan(self.values).sum(0)
        kinds[(intervals == 0) & ~self._in_small_patterns(FEW_PATTERNS)] = 0
        return tuple(_hidden_rows(self, np.flatnonzero(kinds == kind)) for kind in np.unique(kinds) if kind)

    @cached_property
    def parts(self) -> tuple[Block, ...]:
        """Every row once, in sets that are worked out alike."""
        if not self.hidden:
            return self.patterns
        others = np.delete(np.arange(self.rows), np.concatenate([rows.places for rows in self.hidden]))
        patterns = self.take(others).patterns if len(others) else ()
        return (*(replace(pattern, places=others[pattern.places]) for pattern in patterns), *self.hidden)

    def take(self, rows: Array | slice | list[int], counts: Array | None = None) -> "Observations":
        """These rows, with their own counts or the ones given."""

        def taken(array: Array) -> Array:
            return array[..., rows] if isinstance(rows, slice) else array.take(rows, axis=-1)

        if counts is None and self.counts is not None:
            counts = self.counts[rows]
        values = taken(self.values)
        recorded = values if self.recorded is self.values else taken(self.recorded)
        bounds = None if self.bounds is None else taken(self.bounds)
        strata = self.strata and self.strata.take(rows)
        return Observations(
            values, counts, self.stats, self.transforms, recorded, bounds, strata, self.roles.taken(taken)
        )

    def thinned(self, most: int) -> "Observations":
        """Rows at even steps: from `most` to twice as many, or all if there are no more."""
        stride = self.rows // max(most, 1)
        return self.take(np.arange(0, self.rows, stride)) if stride > 1 else self

    def in_order(self, columns: Array) -> "Observations":
        values = self.values[columns]
        recorded = values if self.recorded is self.values else self.recorded[columns]
        transforms = tuple(self.transforms[i] for i in columns)
        bounds = None if self.bounds is None else self.bounds[:, columns]
        stats = self.stats.in_order(columns)
        roles = self.roles.in_order(columns)
        return Observations(values, self.counts, stats, transforms, recorded, bounds, self.strata, roles)

    def with_moving_shares(self, moving: bool) -> "Observations":
        """As `Roles.move_the_shares` says."""
        is_so = self.roles.move_the_shares == moving
        return self if is_so else replace(self, roles=replace(self.roles, move_the_shares=moving))

    def rescaled(self, transforms: tuple[Transform, ...]) -> "Observations":
        """The same rows on other scales."""
        if transforms == self.transforms:
            return self
        rescaled = observe(self.recorded, self.counts, self.stats.standardized, transforms, self.bounds, self.stats)
        return replace(rescaled, strata=self.strata, roles=self.roles)


def _hidden_rows(data: Observations, places: Array) -> HiddenRows:
    rows = data.take(places)
    empty = np.isnan(rows.values)
    known = ~(empty | rows.is_interval)
    intervals = rows.is_interval[:, 0].sum()
    columns = np.argsort(2 * known + empty, axis=0, kind="stable")[: (~known[:, 0]).sum()]
    bounds = np.zeros((2, 0, len(places)))
    if intervals:
        own = columns[:intervals]
        bounds = (rows.fitted_bounds[:, own, np.arange(len(places))] - data.stats.centre[own]) / data.stats.spread[own]
    return HiddenRows(places, np.where(known, rows.scaled(), 0), known, columns, bounds, rows.row_counts)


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
    bounds: Array | None = None,
    earlier: ColumnStats | None = None,
    weighted: bool = False,
) -> Observations:
    """Observations of the recorded values (D, N). `earlier` are the stats of the same table on other scales."""
    recorded = values = np.ascontiguousarray(recorded, float)
    transforms = transforms or (Transform(),) * len(recorded)
    if any(transforms):
        values = np.stack([transform.forward(column) for transform, column in zip(transforms, recorded)])
    centre, spread, floor, steps = np.array([measure(column, counts) for column in values]).reshape(-1, 4).T.copy()
    if earlier:
        steps = earlier.step
        least = earlier.least
        whole = earlier.whole
        weighted = earlier.weighted
    else:
        steps = np.array(
            [measure(x, counts)[3] if transform else step for transform, x, step in zip(transforms, recorded, steps)]
        )
        least = np.fmin.reduce(recorded, 1, initial=np.inf)
        whole = values.shape[1] if counts is None else float(counts.sum())
    unit = spread if standardize else np.ones(len(values))
    stats = ColumnStats(centre, spread, floor, unit, steps, least, standardize, whole, weighted)
    return Observations(values, counts, stats, transforms, recorded, bounds)

"""The figures that are reported of a fit. Watch, Results, the report, the terminal and the JSON all read them here.

They are in the groups' own order, and on the fitted scales. G counts the groups, C those and any background, and A the
groups that are set apart. NaN stands for a figure that the rows do not determine.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.mixture import (
    CellTerm,
    Cutoff,
    Events,
    GroupedMixture,
    Holds,
    Information,
    Intervals,
    Labels,
    NewRows,
    Partition,
    Scale,
    Separation,
)
from gmm_studio.stats import pearson_p, wilson_interval
from gmm_studio.study.preparation.prepared import Prepared

MOST_BARS = 120
DRAWN = 0.995  # of the rows; the last bar of a table that goes on holds the rest
EXPOSURES = 25  # that stand for them all
LEAST_EXPECTED = 5
NEARLY_ALL = 0.9

_estimates = lru_cache(maxsize=32)(Information.estimates)


@dataclass(frozen=True, eq=False)
class CountBars:
    """One column's counts, in V bars of whole numbers. A bar is one number wide unless there would be too many."""

    prepared: Prepared
    column: int

    @property
    def term(self) -> Events:
        assert self.prepared.design.events
        return Events(self.prepared.design.events.term.name)

    @staticmethod
    def all_of(prepared: Prepared) -> list["CountBars"]:
        events = prepared.design.events
        return [CountBars(prepared, column) for column in range(len(events.names) if events else 0)]

    @property
    def name(self) -> str:
        return self.prepared.choice.columns_with("events")[self.column]

    @property
    def counts(self) -> Array:
        """(N), with NaN for an empty cell."""
        return self.prepared.data.roles.cells[self.term][self.column]

    @cached_property
    def _weights(self) -> Array:
        return self.prepared.data.row_counts * ~np.isnan(self.counts)

    @cached_property
    def firsts(self) -> Array:
        """(V): each bar's least count."""
        counts = np.nan_to_num(self.counts)
        last = counts.max() if counts.max() < MOST_BARS / 3 else weighted_quantiles(counts, self._weights, [DRAWN])[0]
        return np.arange(0, max(last, 1) + 1, last // MOST_BARS + 1)

    @property
    def width(self) -> float:
        return float(self.firsts[1])

    @property
    def edges(self) -> Array:
        return np.append(self.firsts, self.firsts[-1] + self.width) - 0.5

    @property
    def middles(self) -> Array:
        return self.firsts + (self.width - 1) / 2

    @property
    def usual_exposure(self) -> float:
        return float(np.average(self.prepared.data.roles.cells[self.term][-1], weights=self._weights + 1e-300))

    def places(self, counts: Array) -> Array:
        return np.minimum(np.nan_to_num(counts) // self.width, len(self.firsts) - 1).astype(int)

    def observed(self) -> Array:
        """(V)."""
        return np.bincount(self.places(self.counts), self._weights, len(self.firsts))

    def expected(self, grouped: GroupedMixture) -> Array:
        """(C, V): each group's rows in each bar."""
        mixture = grouped.mixture
        levels = (np.arange(EXPOSURES) + 0.5) / EXPOSURES
        exposures = weighted_quantiles(self.prepared.data.roles.cells[self.term][-1], self._weights, levels)
        within = np.unique(np.linspace(0, self.width - 1, 9).round())  # a wide bar is sampled
        counts = (self.firsts[:, None] + within).ravel()
        chances = self.term.probabilities(
            mixture[self.term], self.column, counts, exposures[: 1 + EXPOSURES * bool(np.ptp(exposures))]
        )
        chances = chances.reshape(len(chances), -1, len(within)).mean(-1) * self.width
        chances[:, -1] = np.maximum(1 - chances[:, :-1].sum(1), 0)
        rows = chances * mixture.class_weights[:, None] * self._weights.sum()
        return np.array([*(rows[list(components)].sum(0) for components in grouped.partition), *rows[mixture.k :]])

    def misfit(self, grouped: GroupedMixture) -> float | None:
        """The p-value of Pearson's χ², with neighbouring bars pooled until enough is expected. None with too few."""
        expected = self.expected(grouped).sum(0)
        pools = np.zeros(len(expected), int)
        for place in range(1, len(pools)):
            is_full = (
                min(expected[:place][pools[:place] == pools[place - 1]].sum(), expected[place:].sum()) >= LEAST_EXPECTED
            )
            pools[place] = pools[place - 1] + is_full
        seen, hoped = np.bincount(pools, self.observed()), np.bincount(pools, expected)
        freedom = len(seen) - 2 * grouped.mixture.k - (not self.term.is_poisson)
        return pearson_p(seen, hoped, freedom) if freedom > 0 else None


def event_cutoffs(grouped: GroupedMixture, prepared: Prepared) -> list[tuple[int, int, int]]:
    """Each count after which the label changes, and the groups on its two sides. None if it rests on anything else."""
    events = prepared.design.events
    if not events or len(prepared.choice.modelled) > 1 or events.exposure:
        return []
    bars = CountBars(prepared, 0)
    counts = np.arange(min(np.nanmax(bars.counts), 100_000) + 1)
    logs = bars.term.log_density(grouped.mixture[bars.term][None], np.stack([counts, np.ones(len(counts))]))[0]
    logs += np.log(grouped.mixture.weights)[:, None]
    winners = np.argmax([np.logaddexp.reduce(logs[list(components)]) for components in grouped.partition], 0)
    return [
        (count, int(winners[count]), int(winners[count + 1])) for count in np.flatnonzero(np.diff(winners)).tolist()
    ]


@dataclass(frozen=True, eq=False)
class Estimate:
    """Figures (...), with their 95% intervals (..., 2) if there are any."""

    values: Array
    limits: Array | None = None
    is_held: Any = False  # for each along the first axis. A figure that was held is no estimate

    def __getitem__(self, places: Any) -> "Estimate":
        return Estimate(self.values[places], None if self.limits is None else self.limits[places])

    def __iter__(self) -> Iterator[tuple[Any, Any, bool]]:
        limits = repeat(None) if self.limits is None else self.limits
        return zip(self.values, limits, np.broadcast_to(self.is_held, len(self.values)))


@dataclass(frozen=True, eq=False)
class Summary:
    """With only the first two fields it is of a mixture on the way to a fit, and withholds nothing."""

    prepared: Prepared
    grouped: GroupedMixture
    holds: Holds = Holds()
    labels: Labels | None = None
    bootstrap: Intervals | None = None
    information: Information | None = None
    new_rows: NewRows | None = None  # that a saved model has labelled, which have shares of their own
    saved_cutoffs: tuple[tuple[float, float, float], ...] = ()  # that model's, each with its interval
    is_background_unknown: bool = False

    @cached_property
    def _partition(self) -> Partition:
        """Intervals count the groups in component order."""
        return Partition.in_component_order(self.grouped.partition)

    @cached_property
    def _order(self) -> Array:
        """(C): each class's place there."""
        return self.grouped.places_in(self._partition)

    @property
    def standard_errors(self) -> dict[str, Array]:
        """By the names of the fields of Intervals and the terms' keys. It is empty if there are none."""
        information = self.information
        return _estimates(information, self._partition)[1] if information and not information.obstacle else {}

    @property
    def intervals(self) -> Intervals | None:
        """The bootstrap's, or else those from the standard errors."""
        if self.bootstrap or not self.standard_errors:
            return self.bootstrap
        return _estimates(self.information, self._partition)[0]

    def _limits(self, name: str, places: Any) -> Array | None:
        limits = getattr(self.intervals, name, None)
        return None if limits is None else limits[places]

    @cached_property
    def is_identified(self) -> bool:
        """Whether the answers can determine this many classes. If not, their shares and probabilities are withheld."""
        design = self.prepared.design
        has_more = self.prepared.data.d or len(design.terms) > 1
        return bool(
            has_more or not design.answers or not self.labels or design.answers.can_identify(self.grouped.mixture.k)
        )

    @cached_property
    def sizes(self) -> Array:
        """(C): the rows that each class wins."""
        assert self.labels
        return np.bincount(self.labels.winners, self.prepared.data.counts, self.grouped.classes)

    @property
    def whole_sizes(self) -> Array:
        """(C + A)."""
        return np.append(self.sizes, self.prepared.apart_sizes)

    @property
    def share_values(self) -> Array:
        """(C), of the fitted rows. Unlike `shares`, this works out no interval."""
        is_known = np.full(self.grouped.classes, self.is_identified)
        is_known[self.grouped.count :] &= not self.is_background_unknown
        return np.where(is_known, self.new_rows.shares[self._order] if self.new_rows else self.grouped.shares, np.nan)

    @property
    def shares(self) -> Estimate:
        if self.new_rows:
            return Estimate(self.share_values, self.new_rows.limits[self._order])
        limits = self._limits("shares", self._order)
        if limits is None:  # format 1 had only those of the components
            limits = self._limits("weights", self._order)
        is_held = [set(group) <= self.holds.weights for group in self.grouped.partition]
        is_held += [self.holds.background] * self.grouped.has_background
        return Estimate(self.share_values, limits, is_held if is_held.count(False) > 1 else True)

    @property
    def whole_shares(self) -> Estimate:
        """(C + A), of all the rows."""
        prepared = self.prepared
        own = self.shares
        fraction = prepared.data.total / prepared.whole
        values = np.append(own.values * fraction, prepared.apart_sizes / prepared.whole)
        if own.limits is None or not prepared.apart:
            return Estimate(values, own.limits)
        places = np.append(self._order, np.arange(self.grouped.classes, len(values)))
        if (limits := self._limits("whole_shares", places)) is not None:
            return Estimate(values, limits)
        # Without resamples of the whole, the errors of the two factors are taken to be independent.
        fitted, *apart = wilson_interval(np.append(fraction, values[self.grouped.classes :]), prepared.whole)
        shares = own.values[:, None]
        reach = np.hypot((own.limits - shares) * fraction, shares * (fitted - fraction))
        return Estimate(values, np.vstack([shares * fraction + reach * [-1, 1], *apart]).clip(0, 1))

    @property
    def level_sizes(self) -> Array:
        """(L), of a run with a split."""
        data = self.prepared.data
        assert data.strata
        return data.strata.totals(data.counts)[: data.strata.levels]

    @property
    def level_shares(self) -> Estimate:
        """(L, C)."""
        in_order = np.s_[:, self._order]
        if self.new_rows:
            return Estimate(self.new_rows.level_shares, self.new_rows.level_limits)[in_order]
        return Estimate(self.grouped.stratum_shares[: len(self.level_sizes)], self._limits("level_shares", in_order))

    @cached_property
    def is_past_a_limit(self) -> Array:
        """(G, D): where so much of a group lies past a limit that its centre and spread are withheld."""
        data = self.prepared.data
        count = self.grouped.count
        if data.bounds is None or not self.labels:
            return np.zeros((count, data.d), bool)
        past = [np.bincount(self.labels.winners, cells * data.row_counts, count) for cells in data.is_past_a_limit]
        return np.transpose(past)[:count] > NEARLY_ALL * self.sizes[:count, None]

    def withheld(self, values: Array, column: int) -> Array:
        """Figures (G, ...) of the groups in one column, with NaN for those that lie past a limit."""
        return np.where(self.is_past_a_limit[:, column], np.nan, values.T).T

    def has_moments(self, column: int) -> bool:
        """Whether a mean and an SD describe each group in this column, or in its logarithm."""
        is_normal = self.grouped.mixture.tails is None and not self.grouped.has_joins
        return is_normal and self.prepared.transforms[column].kind in (Scale.NONE, Scale.LOG)

    def moments(self, column: int) -> list[Estimate]:
        """The means and the SDs (G), of groups that are one normal component each."""
        components = [group[0] for group in self.grouped.partition]
        return [
            Estimate(
                self.withheld(getattr(self.grouped.summary, name)[:, column], column),
                self._limits(name, (components, column)),
                np.isin(components, [*getattr(self.holds, name)]),
            )
            for name in ("means", "spreads")
        ]

    def percentiles(self, column: int) -> list[Estimate]:
        """The 2.5th, the median and the 97.5th (G). These mean the same on any scale and for any shape."""
        least = self._least(column)
        values = self.withheld(self.grouped.quantiles(column, Intervals.LEVELS), column).clip(least)
        limits = self._limits("quantiles", (self._order[: len(values)], column))
        if limits is not None:  # one that lies wholly below 0 would look exact
            limits = np.where(limits[..., 1:] > least, limits.clip(least), np.nan)
        every = Estimate(values, limits)
        is_held = [len(group) == 1 and group[0] in self.holds.means for group in self.grouped.partition]
        return [every[:, 0], replace(every[:, 1], is_held=is_held), every[:, 2]]

    def stops_at_zero(self, column: int) -> bool:
        """Whether some group's range would be negative in a column that never is."""
        return bool(self.grouped.quantiles(column, Intervals.LEVELS).min() < self._least(column))

    def _least(self, column: int) -> float:
        """Where 0 is on the fitted scale, if the model can go below it and the column does not."""
        transform = self.prepared.transforms[column]
        is_open = transform.needs_positive or self.prepared.data.stats.least[column] < 0
        return -np.inf if is_open else float(transform.forward(0.0))

    def medians(self, column: int) -> Estimate:
        return self.percentiles(column)[1]

    @property
    def separations(self) -> Array | None:
        """(D): the share of each column's variance that lies between the groups."""
        return Separation(self.grouped.summary).variance_between if self.grouped.count > 1 else None

    @property
    def slopes(self) -> Estimate:
        """(G, D, P)."""
        return Estimate(self.grouped.summary.slopes, self._limits("slopes", self._order[: self.grouped.count]))

    def of_term(self, term: CellTerm) -> Estimate:
        """(G, F)."""
        count = self.grouped.count
        values = np.where(self.is_identified, self.grouped.summary[term][:count], np.nan)
        return Estimate(values, self.intervals.terms[term.key][self._order[:count]] if self.intervals else None)

    @cached_property
    def _cutoffs(self) -> dict[int, Cutoff]:
        """By their places in the intervals. One beside a group that lies past a limit would be a guess."""
        found = enumerate(Cutoff.within(self.grouped, self.prepared.data))
        return {place: cut for place, cut in found if not self.is_past_a_limit[[cut.below, cut.above]].any()}

    @property
    def cutoffs(self) -> list[Cutoff]:
        return list(self._cutoffs.values())

    @property
    def cutoff_values(self) -> Estimate:
        values = np.array([cut.value for cut in self.cutoffs])
        if not self.saved_cutoffs:
            return Estimate(values, self._limits("cutoffs", list(self._cutoffs)))
        saved = np.array(self.saved_cutoffs)
        gaps = np.abs(values[:, None] - saved[:, 0])
        is_saved = gaps.min(1, keepdims=True) < 1e-6 * self.grouped.mixture.spreads.min()
        return Estimate(values, np.where(is_saved, saved[gaps.argmin(1), 1:], np.nan))

    @property
    def rate_limits(self) -> Array | None:
        """(cut-offs, 2, 2): the intervals of each one's sensitivity and specificity."""
        return self._limits("rates", list(self._cutoffs))

    def nearest_cutoff(self, place: float) -> Cutoff:
        """The one that a threshold there stands in for."""
        return min(self.cutoffs, key=lambda cut: (not cut.rising, abs(cut.value - place)))

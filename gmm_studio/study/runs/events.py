"""What is read off a fit of counts: where its labels change, and how the counts compare with those it expects."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.mixture import Events, GroupedMixture
from gmm_studio.stats.proportions import pearson_p
from gmm_studio.study.preparation.prepared import Prepared

MOST_BARS = 120
DRAWN = 0.995  # of the rows; the last bar of a table that goes on holds the rest
EXPOSURES = 25  # that stand for them all
LEAST_EXPECTED = 5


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

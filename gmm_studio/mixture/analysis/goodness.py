"""Whether the data look like tables drawn from their own fit, column by column."""

import math
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.mixture.analysis.simulation import simulated
from gmm_studio.mixture.em.climb import Stopping, last_step
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.separation import adjusted
from gmm_studio.mixture.status import Status, Task
from gmm_studio.work import Work, reported

CHECKED_ROWS = 4_000  # with more, departures that no one would see become significant
SIMULATED_TABLES = 99
REFIT = Stopping(tolerance=0.01, cap=12)
_LOGITS = np.linspace(-6, 6, 41)


@dataclass(frozen=True, eq=False)
class FitCheck:
    """Quantiles (D, P) on the fitted scale, and a band that holds all of them at once in 95% of simulated tables."""

    expected: Array
    observed: Array
    low: Array
    high: Array
    p_value: float
    simulations: int
    rows: int  # how many were checked

    @property
    def outside(self) -> Array:
        """(D, P): where the data leave the band."""
        return (self.observed < self.low) | (self.observed > self.high)

    @property
    def fits(self) -> bool:
        return not self.outside.any()

    @staticmethod
    def of(fit: Fit, seed: int, simulations: int = SIMULATED_TABLES) -> "Work[FitCheck]":
        """Each simulated table is refitted, since a table always lies nearer to its own fit than to the truth."""
        rng = np.random.default_rng(seed)
        data = fit.data
        mixture = fit.mixture
        if data.total > CHECKED_ROWS:
            if data.stats.weighted:
                data = data.take(rng.choice(data.rows, CHECKED_ROWS, replace=False))
            else:
                data = data.take(
                    rng.choice(data.rows, CHECKED_ROWS, p=data.row_counts / data.total), np.ones(CHECKED_ROWS)
                )
            mixture = (yield from last_step(data, mixture, fit.model, REFIT)).mixture
        least = 1 / data.total
        levels = np.unique((1 / (1 + np.exp(-_LOGITS))).clip(least / 2, 1 - least / 2))
        grouped, seen = _as_seen(mixture, data)
        observed = _quantiles(seen, levels)
        own = _departures(grouped, observed, levels)
        simulated_departures = []
        for done in range(simulations):
            table = simulated(data, mixture, rng)
            status = Status(Task.SIMULATE, done / simulations, done + 1, simulations)
            refit = yield from reported(last_step(table, mixture, fit.model, REFIT), status)
            its_groups, its_rows = _as_seen(refit.mixture, table)
            simulated_departures.append(_departures(its_groups, _quantiles(its_rows, levels), levels))

        # The data are scaled along with the simulated tables, so that under the model their rank is uniform.
        departures = np.array([own, *simulated_departures])  # (1 + simulations, D, P)
        centre = departures.mean(0)
        spread = departures.std(0) + 1e-9
        largest = np.abs((departures - centre) / spread).max((1, 2))
        critical = np.sort(largest[1:])[math.ceil(0.95 * (simulations + 1)) - 1]

        def places(shifts: Array) -> Array:
            shifted = np.sin((np.arcsin(np.sqrt(levels)) + shifts).clip(0, np.pi / 2)) ** 2
            return np.array([grouped.overall_quantiles(column, shifted[column]) for column in range(data.d)])

        # Far in a tail the quantile function loses digits, so the band is made to agree with the test itself.
        too_low = own < centre - critical * spread
        too_high = own > centre + critical * spread
        low = places(centre - critical * spread)
        high = places(centre + critical * spread)
        low = np.where(too_low, np.maximum(low, np.nextafter(observed, np.inf)), np.minimum(low, observed))
        high = np.where(too_high, np.minimum(high, np.nextafter(observed, -np.inf)), np.maximum(high, observed))
        p_value = float((largest >= largest[0]).mean())
        return FitCheck(
            places(0 * centre),
            observed,
            low,
            high,
            p_value,
            simulations,
            data.rows if data.rows < fit.data.rows else round(data.total),
        )

    @staticmethod
    def quantile_pairs(fit: Fit, column: int) -> Array:
        """The mixture's quantiles beside the data's, (P, 2): evenly spread, and closer together in the tails."""
        grouped, data = _as_seen(fit.mixture, fit.data.unanchored)
        values = data.values[column]
        filled = ~np.isnan(values)
        counts = data.row_counts[filled]
        total = counts.sum()
        even = np.linspace(1, total, int(min(total, 300)))
        tails = np.geomspace(1, max(total / 100, 1), 25).round()
        levels = (np.unique(np.concatenate([even.round(), tails, total + 1 - tails])) - 0.5) / total
        expected = grouped.overall_quantiles(column, levels)
        return np.column_stack([expected, weighted_quantiles(values[filled], counts, levels)])


def _as_seen(mixture: Mixture, data: Observations) -> tuple[GroupedMixture, Observations]:
    return GroupedMixture.of(mixture).blurred(data), adjusted(mixture, data)


def _quantiles(data: Observations, levels: Array) -> Array:
    """(D, P), of the rows that the shares are of."""
    data = data.unanchored
    filled = ~np.isnan(data.values)
    found = [
        weighted_quantiles(values[kept], data.row_counts[kept], levels) if kept.any() else 0 * levels
        for values, kept in zip(data.values, filled)
    ]
    return np.array(found)


def _departures(grouped: GroupedMixture, quantiles: Array, levels: Array) -> Array:
    """(D, P): how far the mixture's share below each quantile is from its level, on a scale that evens the noise."""
    below = np.array([grouped.shares @ grouped.cdf(column, values) for column, values in enumerate(quantiles)])
    return np.arcsin(np.sqrt(below.clip(0, 1))) - np.arcsin(np.sqrt(levels))

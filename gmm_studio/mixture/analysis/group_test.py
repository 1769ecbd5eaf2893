"""McLachlan's (1987) bootstrap test of K components against K + 1."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.agreement import best_matching
from gmm_studio.mixture.density import squared_distances
from gmm_studio.mixture.fitting import Fit
from gmm_studio.mixture.holds import Holds
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.moves import grown
from gmm_studio.mixture.search.multistart import MultiStart, Round
from gmm_studio.mixture.search.optimum import Optimum, best_of
from gmm_studio.mixture.search.sampling import distinct
from gmm_studio.mixture.search.starts import Cloud, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.term import EMPTY
from gmm_studio.work import Work, reported

MOST_SIMULATED_ROWS = 200_000
ROUNDS = Round(99, 12), Round(4, 30), Round(2, 120)


@dataclass(frozen=True)
class GroupTest:
    """The likelihood ratio, and how often tables simulated from the K components gave one as large."""

    k: int
    statistic: float
    p_value: float
    simulations: int
    kept_holds: bool = True  # False in a project of format 1, whose test let held parameters go

    @property
    def is_bound(self) -> bool:
        """Whether no simulated table did, so that more simulations might give a smaller p."""
        return self.p_value * (self.simulations + 1) < 1.5


def simulated(data: Observations, mixture: Mixture, rng: Generator) -> Observations:
    """A table from the mixture that is as long as the data, and rounded and gappy as they are."""
    rows = round(data.total)
    strata = data.strata
    if strata and data.counts is not None:
        strata = strata.take(np.searchsorted(data.counts.cumsum(), (np.arange(rows) + 0.5) * data.total / rows))
    values, _, _, extras, *_ = draw(mixture, rows, rng, strata.codes if strata else None)
    recorded = np.empty(values.shape)
    for column, (transform, step) in enumerate(zip(data.transforms, data.stats.step)):
        unreachable = ~transform.reaches(values[column])
        values[column, unreachable] = values[column, unreachable].clip(*data.limits[:, column])
        if data.is_interval[column].mean() > 0.9:
            step = step * 1e-6  # classes do their own rounding
        steps = np.round(transform.inverse(values[column]) / step)
        recorded[column] = (np.maximum(steps, 1) if transform.needs_positive else steps) * step
    if not data.complete:
        models = rng.choice(data.rows, rows, p=data.row_counts / data.total)
        recorded[np.isnan(data.values[:, models])] = np.nan
    bounds = None if data.bounds is None else _as_intervals(data, recorded, rng)
    values = recorded
    if any(data.transforms):
        values = np.stack([transform.forward(column) for transform, column in zip(data.transforms, recorded)])
    return Observations(values, None, data.stats, data.transforms, recorded, bounds, strata, extras)


def _as_intervals(data: Observations, recorded: Array, rng: Generator) -> Array:
    """The bounds (2, D, N) of simulated values, which give way in place to the values that stand in for them.

    A value within one of the data's intervals is recorded as it, as often as the data's own cells within it were.
    """
    assert data.bounds is not None
    bounds = np.full((2, *recorded.shape), np.nan)
    for column, values in enumerate(recorded):
        marked = data.is_interval[column]
        lows, highs = np.where(marked, data.bounds[:, column], data.recorded[column])
        kinds = np.unique(np.stack([lows, highs, data.recorded[column]])[:, marked], axis=1)
        drawn = values.copy()
        for low, high, stand_in in kinds.T[np.argsort(np.ptp(kinds[:2].clip(-1e100, 1e100), axis=0))[::-1]]:
            own = (marked & (lows == low) & (highs == high)) @ data.row_counts
            within = ((lows >= low) & (highs <= high) & (highs > low) & (lows < high)) @ data.row_counts
            chosen = (drawn >= low) & (drawn < high) & np.isnan(bounds[0, column])
            chosen &= rng.random(len(values)) < own / within
            bounds[:, column, chosen] = [[low], [high]]
            values[chosen] = stand_in
    return bounds


def one_more_group(fit: Fit, simulations: int, seed: int) -> Work[GroupTest]:
    """The data and every simulated table get the same search, so the comparison is fair. Scales stay as fitted."""
    rng = np.random.default_rng(seed)
    observed = yield from reported(_ratio(fit.data, fit, rng), Status(Task.SWEEP, None, fit.model.k + 1))
    beaten = 0
    for done in range(simulations):
        status = Status(Task.SIMULATE, done / simulations, done + 1, simulations)
        ratio = yield from reported(_ratio(simulated(fit.data, fit.mixture, rng), fit, rng), status)
        beaten += ratio >= observed
    return GroupTest(fit.model.k, observed, (beaten + 1) / (simulations + 1), simulations)


def _ratio(data: Observations, fit: Fit, rng: Generator) -> Work[float]:
    rows = distinct(data)
    cloud = Cloud(rows)
    k = fit.model.k

    def best(model: Model, starts: Batch) -> Work[Optimum]:
        held = _with_holds(model.completed(starts, rows), fit.mixture, model.holds)
        return best_of((yield from MultiStart(rows, held, model).run(ROUNDS)))

    fewer = yield from best(fit.model, Batch.of([fit.mixture.plain, varied(cloud, k, 4, rng)]))
    starts = Batch.of([grown(fewer.final, rows, 8, rng), varied(cloud, k + 1, 5, rng)])
    more = yield from best(replace(fit.model, k=k + 1), starts)
    return 0.0 if more.degenerate else max(2 * (more.log_likelihood - fewer.log_likelihood), 0.0)


def _with_holds(starts: Batch, fitted: Mixture, holds: Holds) -> Batch:
    """Each start with its components in the places of the fitted ones nearest to them, and the held values put in."""
    if not holds:
        return starts
    found = []
    for place in range(starts.size):
        start = starts.member(place)
        nearness = np.zeros((start.k, start.k))
        nearness[: fitted.k] = -np.log1p(squared_distances(fitted, start.means.T))
        start = start.components(best_matching(nearness))
        for own, held, components in (
            (start.means, fitted.means, holds.means),
            (start.covariances, fitted.covariances, holds.spreads),
        ):
            own[list(components)] = held[list(components)]
        if holds.tails:
            start = replace(start, tails=fitted.tails)
        if holds.background:
            start = replace(start, background=fitted.background)
        found.append(_with_held_weights(start, fitted, list(holds.weights)))
    return Batch.of(found)


def _with_held_weights(start: Mixture, fitted: Mixture, held: list[int]) -> Mixture:
    weights = start.weights.copy()
    weights[held] = 0
    room = 1 - fitted.weights[held].sum() - (start.background or 0)
    weights *= max(room, EMPTY) / max(weights.sum(), EMPTY)
    weights[held] = fitted.weights[held]
    return replace(start, weights=weights, priors=None)

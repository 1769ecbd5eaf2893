"""Tables drawn from a mixture, and recorded as the data were."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.model import draw
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.odds import Odds


def simulated(data: Observations, mixture: Mixture, rng: Generator) -> Observations:
    """A table from the mixture that is as long as the data, and rounded and gappy as they are."""
    places, counts = _design(data)
    rows = len(places)
    like = data.take(places)
    strata = like.strata
    odds = Odds.within(mixture)
    if counts is None and not odds:
        values, source, _, cells = draw(mixture, rows, rng, strata.codes if strata else None, like.roles)
    else:  # a weight may go with a group, so each row's group is then drawn from all that is known of that row
        shares = odds.shares(mixture, like) if odds and counts is None else posterior(mixture, data)[0]
        values, source, _, cells = draw(
            mixture.with_parameters(priors=shares.T), rows, rng, np.arange(rows), like.roles
        )
    roles = replace(like.roles, cells=cells)
    in_groups = source < mixture.k
    if roles.adjusters is not None:
        values[:, in_groups] += np.einsum(
            "ndp,pn->dn", mixture.slopes[source[in_groups]], roles.adjusters[:, in_groups]
        )
    if roles.errors is not None and not roles.subjects:
        values += in_groups * np.sqrt(like.error_variances) * rng.standard_normal(values.shape)
        slopes = [transform.slope_at(column) for transform, column in zip(data.transforms, values)]
        roles = replace(roles, errors=np.sqrt(like.error_variances) / slopes)  # the same on the fitted scale
    recorded = np.empty(values.shape)
    for column, (transform, step) in enumerate(zip(data.transforms, data.stats.step)):
        unreachable = ~transform.reaches(values[column])
        values[column, unreachable] = values[column, unreachable].clip(*data.limits[:, column])
        if data.is_interval[column].mean() > 0.9:
            step = step * 1e-6  # classes do their own rounding
        recorded[column] = transform.inverse(values[column])
        if step:  # a new batch may have one value only, which shows no rounding
            steps = np.round(recorded[column] / step)
            recorded[column] = (np.maximum(steps, 1) if transform.needs_positive else steps) * step
    if not data.complete:
        models = rng.choice(data.rows, rows, p=data.row_counts / data.total)
        recorded[np.isnan(data.values[:, models])] = np.nan
    bounds = None if data.bounds is None else _as_intervals(data, recorded, rng)
    values = recorded
    if any(data.transforms):
        values = np.stack([transform.forward(column) for transform, column in zip(data.transforms, recorded)])
    return Observations(values, counts, data.stats, data.transforms, recorded, bounds, strata, roles)


def _design(data: Observations) -> tuple[Array, Array | None]:
    """For each row to draw, the data's row whose stratum and roles it takes; and any survey weights."""
    if data.stats.weighted or data.counts is None:
        return np.arange(data.rows), data.counts
    rows = round(data.total)
    return np.searchsorted(data.counts.cumsum(), (np.arange(rows) + 0.5) * data.total / rows), None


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

"""Rows with roles and their groups, put so that they can be set beside each other on the measurements' own axes."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.slopes import overall_slopes


def shifts_of(mixture: Mixture | None, data: Observations, but: slice = slice(0)) -> Array:
    """(D, N): how far the adjusters, but for these, move each row.

    That is by the slopes of its likeliest component; or before a fit, by those of all the rows.
    """
    if data.roles.adjusters is None:
        return np.zeros(data.values.shape)
    adjusters = data.roles.adjusters.copy()
    adjusters[but] = 0
    if mixture is None or mixture.slopes is None:
        return overall_slopes(data) @ adjusters
    if not data.roles.own_slopes:
        return mixture.slopes[0] @ adjusters
    winners = posterior(mixture, data)[0][: mixture.k].argmax(0)
    return np.einsum("ndp,pn->dn", mixture.slopes[winners], adjusters)


def adjusted(mixture: Mixture | None, data: Observations) -> Observations:
    """The rows as they would be at the adjusters' means."""
    if data.roles.adjusters is None:
        return data
    shifts = shifts_of(mixture, data)

    def as_recorded(values: Array) -> Array:
        return np.stack([transform.inverse(column) for transform, column in zip(data.transforms, values)])

    values = data.values - shifts
    bounds = data.bounds
    if bounds is not None:
        ends = data.fitted_bounds - shifts
        bounds = np.where(np.isinf(ends), ends, [*map(as_recorded, np.where(np.isinf(ends), values, ends))])
    roles = replace(data.roles, adjusters=None, own_slopes=False, move_the_shares=False)
    return replace(data, values=values, recorded=as_recorded(values), bounds=bounds, roles=roles)

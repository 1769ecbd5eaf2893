"""Rows with roles and their groups, put so that they can be set beside each other on the measurements' own axes."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.slopes import overall_slopes

ERROR_SIZES = 12  # that stand for all of them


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
        return np.stack([one.inverse(column) for one, column in zip(data.transforms, values)])

    values = data.values - shifts
    bounds = data.bounds
    if bounds is not None:
        ends = data.fitted_bounds - shifts
        bounds = np.where(np.isinf(ends), ends, [*map(as_recorded, np.where(np.isinf(ends), values, ends))])
    roles = replace(data.roles, adjusters=None, own_slopes=False)
    return replace(data, values=values, recorded=as_recorded(values), bounds=bounds, roles=roles)


def blurred(grouped: GroupedMixture, data: Observations) -> GroupedMixture:
    """The groups as the rows show them, through their errors. Each column is right, though not their tilt."""
    if data.roles.errors is None:
        return grouped
    mixture = grouped.mixture
    levels = (np.arange(ERROR_SIZES) + 0.5) / ERROR_SIZES
    variances = np.nanquantile(data.thinned(20_000).error_variances, levels, axis=1)  # (sizes, D)
    copies = mixture.components(np.repeat(np.arange(mixture.k), ERROR_SIZES))
    errors = np.tile(variances, (mixture.k, 1))[..., None] * np.eye(mixture.d)
    copies = replace(copies, weights=copies.weights / ERROR_SIZES, covariances=copies.covariances + errors)
    sizes = range(ERROR_SIZES)
    partition = tuple(tuple(k * ERROR_SIZES + size for k in group for size in sizes) for group in grouped.partition)
    return GroupedMixture(copies, partition)


def for_kmeans(data: Observations) -> Observations:
    """K-Means knows no roles. To it the adjusters are further columns, and then each is in its own SDs."""
    if data.roles.adjusters is None:
        return data
    return observe(np.vstack([data.values, data.roles.adjusters]), data.counts, standardize=True)

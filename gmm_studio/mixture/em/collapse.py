"""Which bells describe a few rows or the rounding of the data, and not a group."""

import numpy as np

from gmm_studio.mixture.arrays import Array, diagonal, outer, whitening
from gmm_studio.mixture.em.maximisation import CONDITION
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture

TIED_VARIANCE = 2  # times the floor; one tied value has a variance of 0, and two neighbouring ones at most 3
FEW_ROWS = 4  # for each of D + 1: so few can line up by chance anywhere
SOME_ROWS = 10  # and this many can bunch by chance inside a larger group
THIN_IF_FEW = 4e-3  # of the usual variance within bells
THIN = 1e-3
FLAT = 2e-3  # of the bell's own widest variance
INSIDE = 12  # a squared distance this far above D still lies within another bell


def collapsed(batch: Batch, family: Family, data: Observations) -> Array:
    """(S, K): True for a bell that has too few rows, sits on tied values, or is a sliver among a handful."""
    if batch.k == 1 and batch.is_plain:
        return np.zeros(batch.weights.shape, bool)
    sizes = batch.weights * data.total
    too_few = sizes <= family.rows_needed(batch.d)
    least = np.sqrt(np.maximum(_rounding_variance(batch, data), CONDITION * diagonal(batch.covariances)))
    tied = np.linalg.eigvalsh(batch.covariances / outer(least, least))[..., 0] < TIED_VARIANCE
    standard = batch.projected(np.diag(1 / data.stats.spread), data.stats.centre)
    return too_few | tied | _slivers(standard, sizes)


def is_degenerate(mixture: Mixture, family: Family, data: Observations) -> bool:
    return bool(collapsed(mixture.as_batch(), family, data).any())


def _rounding_variance(batch: Batch, data: Observations) -> Array:
    """(D) or (S, K, D). A transform stretches the steps of the rounding, more in some places than in others."""
    if not any(data.transforms):
        return data.stats.floor
    means = batch.means.clip(data.limits[0], data.limits[1])
    slopes = np.stack([one.slope_at(means[..., column]) for column, one in enumerate(data.transforms)], -1)
    return np.maximum(data.stats.floor, (data.stats.step * slopes) ** 2 / 12)


def _slivers(batch: Batch, sizes: Array) -> Array:
    """(S, K). A few rows that line up or bunch by chance give a high likelihood and no information."""
    within = (batch.covariances * batch.weights[..., None, None]).sum(-3, keepdims=True)
    whiten = whitening(within)
    relative = np.linalg.eigvalsh(whiten @ batch.covariances @ whiten.mT)  # (S, K, D), rising
    per_parameter = sizes / (batch.d + 1)
    few = per_parameter < FEW_ROWS
    thin = relative[..., 0] < np.where(few, THIN_IF_FEW, THIN)
    if not thin.any():
        return thin
    flat = relative[..., 0] < FLAT * relative[..., -1]
    offsets = batch.means[..., None, :, :] - batch.means[..., :, None, :]
    distances = np.square(whitening(batch.covariances) @ offsets.mT).sum(-2)  # (S, K, K)
    inside = (distances + np.diag(np.full(batch.k, np.inf))).min(-2) < batch.d + INSIDE
    return thin & ((inside & (per_parameter < SOME_ROWS)) | (flat & few))

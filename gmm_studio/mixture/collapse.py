"""Which components describe a few rows or the rounding of the data, and not a group."""

import numpy as np

from gmm_studio.mixture.families import Family
from gmm_studio.mixture.model import Array, Mixture, diagonal, outer
from gmm_studio.mixture.observations import Observations


def collapsed(batch: Mixture, family: Family, data: Observations) -> Array:
    """(S, K): True for a component that has too few rows, sits on tied values, or is a sliver among a handful."""
    if batch.k == 1:
        return np.zeros(batch.weights.shape, bool)
    sizes = batch.weights * data.total
    # A component that borrows its shape from the others needs fewer rows than one that has its own.
    needed = batch.d + 1 if "V" in family.code[1:] else 2 if family.code[0] == "V" else 1.5
    least = np.sqrt(np.maximum(data.scales.floor, 1e-11 * diagonal(batch.covariances)))
    tied = np.linalg.eigvalsh(batch.covariances / outer(least, least))[..., 0] < 2
    return (
        (sizes <= needed) | tied | _slivers(batch.projected(np.diag(1 / data.scales.spread), data.scales.centre), sizes)
    )


def _slivers(batch: Mixture, sizes: Array) -> Array:
    """A few rows that line up or bunch by chance give a high likelihood and no information."""
    within = (batch.covariances * batch.weights[..., None, None]).sum(-3, keepdims=True)
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    relative = np.linalg.eigvalsh(whiten @ batch.covariances @ whiten.mT)
    offsets = batch.means[..., None, :, :] - batch.means[..., :, None, :]
    distances = np.square(np.linalg.inv(np.linalg.cholesky(batch.covariances)) @ offsets.mT).sum(-2)
    inside = (distances + np.diag(np.full(batch.k, np.inf))).min(-2) < batch.d + 12
    per_parameter = sizes / (batch.d + 1)
    thin = relative[..., 0] < np.where(per_parameter < 4, 4e-3, 1e-3)
    flat = relative[..., 0] < 2e-3 * relative[..., -1]
    return thin & ((inside & (per_parameter < 10)) | (flat & (per_parameter < 4)))

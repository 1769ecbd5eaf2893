"""Which components describe a few rows or the rounding of the data, and not a group."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array, diagonal, diagonal_matrices, positive_definite, whitening
from gmm_studio.mixture.covariances import CONDITION
from gmm_studio.mixture.families import UPRIGHT_ROWS, Family
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.measurements import in_scaled_units

TIED_VARIANCE = 2  # times the floor; one tied value has a variance of 0, and two neighbouring ones at most 3
COARSE = 50  # times the floor: components whose usual spread is under two steps of the rounding
HEAP_ROWS = 10
FEW_ROWS = 4  # times the rows that a shape needs: so few can line up by chance anywhere
SOME_ROWS = 10  # and this many can bunch by chance inside a larger group
THIN_IF_FEW = 4e-3  # of the usual variance within components
THIN = 1e-3
FLAT = 2e-3  # of the component's own widest variance
INSIDE = 12  # a squared distance this far above D still lies within another component


def collapsed(batch: Batch, family: Family, data: Observations) -> Array:
    """(S, K): True for a component that has too few rows, sits on tied values, or is a sliver among a handful."""
    if batch.k == 1 and batch.is_plain:
        return np.zeros(batch.weights.shape, bool)
    sizes = batch.weights * data.total
    if data.strata and batch.priors is not None:
        sizes = (data.strata.totals(data.counts) @ batch.priors)[..., : batch.k]
    needed = family.rows_needed(batch.d) + data.roles.own_slopes * (len(data.design) - 1)
    if not batch.d:
        return sizes <= needed
    if data.roles.errors is not None:  # a component may have no spread of its own
        batch = replace(batch, covariances=batch.covariances + data.usual_errors)
    too_few = sizes <= needed
    if data.total < data.stats.whole and too_few.any():  # a sample may hold a rare, far group at a small weight
        too_few &= ~(_isolated(batch, data) & (batch.weights * data.stats.whole > needed))
    least = np.maximum(_rounding_variance(batch, data), CONDITION * diagonal(batch.covariances))
    tied = ~positive_definite(batch.covariances - diagonal_matrices(TIED_VARIANCE * least))
    if tied.any():
        tied &= ~heaps(batch, data)
    return (
        too_few
        | tied
        | _slivers(in_scaled_units(batch, data.stats), sizes / max(needed, min(batch.d + 1, UPRIGHT_ROWS)))
    )


def heaps(batch: Batch, data: Observations) -> Array:
    """(S, K): components on few values that are groups all the same, being far apart in wholly coarse data."""
    rounding = np.broadcast_to(_rounding_variance(batch, data), batch.means.shape)
    variances = diagonal(batch.covariances)
    usual = (variances / rounding * batch.weights[..., None]).sum(-2, keepdims=True)
    is_narrow = variances < TIED_VARIANCE * rounding
    is_coarse = ((usual < COARSE) | ~is_narrow).all(-1) & is_narrow.any(-1)
    is_spike = (variances < rounding / 2).any(-1)  # a transform lets a component get far narrower than its step
    return is_coarse & ~is_spike & (batch.weights * data.total >= HEAP_ROWS) & _isolated(batch, data)


def _isolated(batch: Batch, data: Observations) -> Array:
    """(S, K): whether each component's centre lies outside every other component, even with those widened by a step."""
    steps = 12 * _rounding_variance(batch, data)
    widened = replace(batch, covariances=batch.covariances + diagonal_matrices(steps))
    return ~_inside_another(widened)


def _inside_another(batch: Batch) -> Array:
    offsets = batch.means[..., None, :, :] - batch.means[..., :, None, :]
    distances = np.square(whitening(batch.covariances) @ offsets.mT).sum(-2)  # (S, K, K)
    return (distances + np.diag(np.full(batch.k, np.inf))).min(-2) < batch.d + INSIDE


def is_degenerate(mixture: Mixture, family: Family, data: Observations) -> bool:
    return bool(collapsed(mixture.as_batch(), family, data).any())


def _rounding_variance(batch: Batch, data: Observations) -> Array:
    """(D) or (S, K, D). A transform stretches the steps of the rounding, more in some places than in others."""
    if not any(data.transforms):
        return data.stats.floor
    means = batch.means.clip(data.limits[0], data.limits[1])
    slopes = np.stack([transform.slope_at(means[..., column]) for column, transform in enumerate(data.transforms)], -1)
    return np.maximum(data.stats.floor, (data.stats.step * slopes) ** 2 / 12)


def _slivers(batch: Batch, per_parameter: Array) -> Array:
    """(S, K). A few rows that line up or bunch by chance give a high likelihood and no information."""
    within = (batch.covariances * batch.weights[..., None, None]).sum(-3, keepdims=True)
    few = per_parameter < FEW_ROWS
    thin = ~positive_definite(batch.covariances - np.where(few, THIN_IF_FEW, THIN)[..., None, None] * within)
    if not thin.any():
        return thin
    whiten = whitening(within)
    relative = np.ones(batch.means.shape)
    relative[thin] = np.linalg.eigvalsh((whiten @ batch.covariances @ whiten.mT)[thin])  # rising
    flat = relative[..., 0] < FLAT * relative[..., -1]
    return thin & ((_inside_another(batch) & (per_parameter < SOME_ROWS)) | (flat & few))

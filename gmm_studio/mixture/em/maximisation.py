"""The M-step, with parameters that are held fixed and a floor under the covariances."""

from dataclasses import replace

import numpy as np

from gmm_studio.mixture.arrays import Array, diagonal, outer
from gmm_studio.mixture.bell import LEAST_TAILS, MOST_TAILS
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.covariances import EXACT
from gmm_studio.mixture.em.expectation import EMPTY, Moments
from gmm_studio.mixture.families import Family, Proportional
from gmm_studio.mixture.model import Holds, Model
from gmm_studio.mixture.parameters import Batch

LARGEST_TAILS_STEP = 0.7  # in log ν, so ν at most doubles or halves
LEAST_BACKGROUND = 1e-12
CONDITION = 1e-11  # the least variance in any direction, against the bell's own variances


def maximise(
    moments: Moments, current: Batch, model: Model, stats: ColumnStats, passes: int = EXACT
) -> tuple[Batch, Array]:
    """The next batch, and which bells (S, K) had to be raised to the floor."""
    holds = model.holds
    priors = None
    if current.priors is None:
        weights, background = _weights(moments.sizes, moments.background, current, holds)
    else:
        weights, background, priors = _weights_in_strata(moments.of_strata, current, model)
    means = moments.means
    scatter = moments.scatter
    if holds.means:
        means = np.where(_mask(holds.means, current.k)[:, None], current.means, means)
        offsets = moments.means - means
        scatter = scatter + moments.masses[..., None, None] * outer(offsets, offsets)
    if isinstance(model.family, Proportional):
        means, variances = model.family.means_and_variances(
            moments.sizes, moments.masses, means, scatter, current, passes
        )
        covariances, at_floor = floored(variances, stats.floor)
    elif holds.spreads:
        free = ~_mask(holds.spreads, current.k)
        covariances = current.covariances.copy()
        at_floor = np.zeros(weights.shape, bool)
        if free.any():
            covariances[:, free], at_floor[:, free] = _covariances(
                scatter[:, free], moments.sizes[:, free], covariances[:, free], model.family, stats, passes
            )
    else:
        covariances, at_floor = _covariances(scatter, moments.sizes, current.covariances, model.family, stats, passes)
    tails = current.tails
    if tails is not None and not holds.tails:
        step = moments.tails_step.clip(-LARGEST_TAILS_STEP, LARGEST_TAILS_STEP)
        tails = (tails * np.exp(step)).clip(LEAST_TAILS, MOST_TAILS)
    return Batch(weights, means, covariances, tails, background, current.box, priors), at_floor


def _mask(bells: frozenset[int], count: int) -> Array:
    return np.isin(np.arange(count), list(bells))


def _weights_in_strata(sizes: Array, current: Batch, model: Model) -> tuple[Array, Array | None, Array]:
    """From each stratum's sizes (S, T, C): the overall weights, the background's, and the priors (S, T, C)."""
    of_levels = sizes[:, : model.levels]
    overall = np.maximum(of_levels.sum(1), EMPTY)
    weights, background = _weights(overall[:, : current.k], overall[:, -1], current, model.holds)
    overall = replace(current, weights=weights, background=background).class_weights[:, None]
    totals = of_levels.sum(-1, keepdims=True)
    priors = current.priors.copy()
    # One level may have held weights. And a level that a sample lacks has no shares of its own to estimate.
    is_overall = (totals == 0) | (model.levels == 1)
    priors[:, : model.levels] = np.where(is_overall, overall, of_levels / np.maximum(totals, EMPTY))
    return weights, background, priors


def _weights(sizes: Array, background: Array, current: Batch, holds: Holds) -> tuple[Array, Array | None]:
    """The bells' weights (S, K) and the background's (S). Those that are free share what the held ones leave."""
    k = current.k
    before = current.weights
    held = holds.weights
    if current.background is not None:
        least = LEAST_BACKGROUND * sizes.sum(-1)
        sizes = np.column_stack([sizes, np.maximum(background, least)])
        before = np.column_stack([before, current.background])
        held = held | {k} if holds.background else held
    if not held:
        weights = sizes / sizes.sum(-1, keepdims=True)
    else:
        free = ~_mask(held, sizes.shape[1])
        weights = before.copy()
        room = before[:, free].sum(-1, keepdims=True)
        weights[:, free] = sizes[:, free] / sizes[:, free].sum(-1, keepdims=True) * room
    return weights[:, :k], None if current.background is None else weights[:, k]


def conformed(batch: Batch, family: Family, stats: ColumnStats, passes: int = EXACT) -> Batch:
    """The nearest mixtures that obey the family."""
    covariances = floored(batch.covariances, stats.floor)[0]
    if isinstance(family, Proportional):
        means = np.maximum(batch.means, np.sqrt(stats.floor))
        scatter = covariances * batch.weights[..., None, None]
        means, variances = family.means_and_variances(batch.weights, batch.weights, means, scatter, batch, 1)
        return replace(batch, means=means, covariances=floored(variances, stats.floor)[0])
    scatter = covariances * batch.weights[..., None, None]
    return replace(batch, covariances=_covariances(scatter, batch.weights, covariances, family, stats, passes)[0])


def _covariances(
    scatter: Array, sizes: Array, previous: Array, family: Family, stats: ColumnStats, passes: int
) -> tuple[Array, Array]:
    """The family's estimate (S, K, D, D) above the floor, and which bells (S, K) reached the floor."""
    singular = None
    if family.needs_full_rank:
        own = sizes[..., None, None]
        safe, singular = floored(scatter / own, stats.floor * 1e-6)  # far under the floor, so it changes no estimate
        scatter = safe * own
    square = outer(stats.unit, stats.unit)
    estimate = family.estimate(scatter / square, sizes, previous / square, passes) * square
    covariances, at_floor = floored((estimate + estimate.mT) / 2, stats.floor)
    if singular is not None and family.own_shape:
        at_floor = at_floor | singular
    return covariances, at_floor


def floored(covariances: Array, floor: Array) -> tuple[Array, Array]:
    """Raises any direction in which a covariance (..., D, D) is below the floor (D), and says which (...) needed it."""
    if len(floor) == 1:
        return np.maximum(covariances, floor), covariances[..., 0, 0] < floor[0]
    least = np.maximum(floor, CONDITION * diagonal(covariances))
    try:
        np.linalg.cholesky(covariances - least[..., None] * np.eye(len(floor)))
        return covariances, np.zeros(covariances.shape[:-2], bool)
    except np.linalg.LinAlgError:
        square = outer(np.sqrt(least), np.sqrt(least))
        values, axes = np.linalg.eigh(covariances / square)
        low = values[..., 0] < 1
        raised = (axes * np.maximum(values, 1)[..., None, :]) @ axes.mT * square
        return np.where(low[..., None, None], (raised + raised.mT) / 2, covariances), low

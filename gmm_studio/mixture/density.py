"""A mixture evaluated at rows, bell by bell. C counts the bells, and the background after them if there is one."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.mixture.arrays import Array, whitening
from gmm_studio.mixture.bell import log_falloff
from gmm_studio.mixture.em.blocks import block_rows
from gmm_studio.mixture.em.hidden import HiddenStep, in_scaled_units
from gmm_studio.mixture.em.kernels import log_peaks
from gmm_studio.mixture.observations import Observations, by_pattern
from gmm_studio.mixture.parameters import Mixture


def squared_distances(mixture: Mixture, points: Array) -> tuple[Array, Array]:
    """Squared Mahalanobis distances (K, N) and log weighted densities (C, N) of the filled cells of points (D, N)."""
    k = mixture.k
    distances = np.empty((k, points.shape[1]))
    terms = np.empty((k + (mixture.background is not None), points.shape[1]))
    if np.isnan(points).any():
        for columns, rows in by_pattern(points):
            filled = points[np.ix_(columns, rows)]
            distances[:, rows], terms[:, rows] = squared_distances(mixture.marginal(columns), filled)
        return distances, terms
    whiten = whitening(mixture.covariances)
    for rows_of_block in row_blocks(mixture, points.shape[1]):
        scaled = whiten @ (points[:, rows_of_block] - mixture.means[..., None])
        np.einsum("kdb,kdb->kb", scaled, scaled, out=distances[:, rows_of_block])
    np.add(log_peaks(mixture, whiten)[:, None], log_falloff(distances, mixture.d, mixture.tails), out=terms[:k])
    if mixture.background is not None:
        terms[k] = mixture.log_background
    return distances, terms


def row_blocks(mixture: Mixture, rows: int) -> Iterator[slice]:
    size = block_rows(2 * mixture.means.size)
    return (slice(start, start + size) for start in range(0, rows, size))


def log_terms(mixture: Mixture, points: Array) -> Array:
    """log πₖ p(x | k) at the points (D, N), as (C, N)."""
    return squared_distances(mixture, points)[1]


def normalised(terms: Array) -> tuple[Array, Array]:
    """Responsibilities (C, N) and log p(x) (N). The log terms (C, N) are overwritten."""
    top = terms.max(0)
    terms -= top
    total = np.exp(terms, out=terms).sum(0)
    terms /= total
    return terms, top + np.log(total)


def row_terms(mixture: Mixture, data: Observations) -> Array:
    """log πₖ p(row | k), as (C, N). Unlike `log_terms`, it knows which cells are intervals, and each row's stratum."""
    if not data.hidden:
        return with_priors(log_terms(mixture, data.values), mixture, data)
    terms = np.empty((mixture.k + (mixture.background is not None), data.rows))
    terms[:, data.other_places] = log_terms(mixture, data.values[:, data.other_places])
    step = HiddenStep(in_scaled_units(mixture.as_batch(), data.stats), data.stats.spread)
    for rows in data.hidden:
        size = step.block_size(rows)
        for start in range(0, len(rows.places), size):
            some = rows.take(slice(start, start + size))
            terms[:, some.places] = step.expected(some).terms[0]
    return with_priors(terms, mixture, data)


def with_priors(terms: Array, mixture: Mixture, data: Observations) -> Array:
    """Log terms (C, N) with each row's own weights in place of the overall ones."""
    return terms + mixture.prior_offsets(data.strata.codes) if data.strata and mixture.priors is not None else terms


def posterior(mixture: Mixture, data: Observations) -> tuple[Array, Array]:
    """Responsibilities (C, N) and log p(x) (N). Callers pass a block of rows when there are many."""
    return normalised(row_terms(mixture, data))

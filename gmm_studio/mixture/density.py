"""A mixture evaluated at rows or at points. C counts the components, and then any background."""

from collections.abc import Callable, Sequence

import numpy as np

from gmm_studio.arrays import Array, whitening
from gmm_studio.mixture.blocks import BLOCK_VALUES, added, block_rows, sum_blocks
from gmm_studio.mixture.distribution import log_falloff, log_heights
from gmm_studio.mixture.model import terms_of
from gmm_studio.mixture.observations import Block, HiddenRows, Observations, by_pattern
from gmm_studio.mixture.parameters import Batch, Mixture, Parameters
from gmm_studio.mixture.terms.term import Scored, Statistics, Term


def log_joint(scores: Sequence[Scored], batch: Batch, block: Block) -> Array:
    """log p(row, k), as (S, C, B): the sum of the terms."""
    total = np.zeros((batch.size, batch.classes, block.size))
    for score in scores:
        total[:, score.classes] += score.log_density
    return total


def sum_scored(
    data: Observations, batch: Batch, terms: Sequence[Term], of_block: Callable[[Sequence[Scored], Block], Statistics]
) -> Statistics:
    """Has the terms score every block of rows, and adds up what `of_block` makes of that."""

    def of_part(part: Block) -> Statistics:
        scorers = [term.scorer(batch, data, part) for term in terms]

        def of_rows(rows: slice) -> Statistics:
            block = part.take(rows)
            return of_block([score(block) for score in scorers], block)

        return sum_blocks(of_rows, part.size, _rows_at_once(batch, part, data.roles.errors is not None))

    return added(map(of_part, data.parts))


def _rows_at_once(batch: Batch, part: Block, has_errors: bool) -> int:
    """As many as keep a block's arrays in the cache."""
    if has_errors:
        return max(BLOCK_VALUES // (batch.weights.size * (batch.d**2 + 3)), 8)
    if isinstance(part, HiddenRows):
        return max(BLOCK_VALUES // (batch.weights.size * (len(part.columns) ** 2 + batch.d)), 8)
    return block_rows(batch.weights.size * max(batch.d, 4) + batch.d**2 // 2)


def row_terms(mixture: Mixture, data: Observations) -> Array:
    """log p(row, k) of every row, as (C, N)."""
    return batch_terms(mixture.as_batch(), data)[0]


def batch_terms(batch: Batch, data: Observations) -> Array:
    """The same for S mixtures, as (S, C, N)."""
    found = np.empty((batch.size, batch.classes, data.rows))

    def keep(scores: Sequence[Scored], block: Block) -> Statistics:
        found[..., block.places] = log_joint(scores, batch, block)
        return {}

    sum_scored(data, batch, terms_of(batch, data), keep)
    return found


def posterior(mixture: Mixture, data: Observations) -> tuple[Array, Array]:
    """Responsibilities (C, N) and log p(x) (N). Callers pass a block of rows when there are many."""
    return normalised(row_terms(mixture, data))


def normalised(terms: Array) -> tuple[Array, Array]:
    """Responsibilities (C, N) and log p(x) (N). The log terms (C, N) are overwritten."""
    top = terms.max(0)
    terms -= top
    total = np.exp(terms, out=terms).sum(0)
    terms /= total
    return terms, top + np.log(total)


def squared_distances(mixture: Mixture, points: Array) -> Array:
    """Squared Mahalanobis distances (K, N), over the filled cells of the points (D, N)."""
    distances = np.empty((mixture.k, points.shape[1]))
    if np.isnan(points).any():
        for columns, rows in by_pattern(points):
            distances[:, rows] = squared_distances(mixture.marginal(columns), points[np.ix_(columns, rows)])
        return distances
    whiten = whitening(mixture.covariances)
    for some in mixture.row_blocks(points.shape[1]):
        scaled = whiten @ (points[:, some] - mixture.means[..., None])
        np.einsum("kdb,kdb->kb", scaled, scaled, out=distances[:, some])
    return distances


def log_peaks(components: Parameters) -> Array:
    """Each component's log weighted density at its centre, shaped like the weights."""
    return np.log(components.weights) + log_heights(whitening(components.covariances), components.tails)


def log_terms(mixture: Mixture, points: Array) -> Array:
    """log πₖ p(x | k), as (C, N), at points (D, N) that are not rows of a table, such as those of a grid."""
    if np.isnan(points).any():  # each has the density of its filled cells
        terms = np.empty((mixture.classes, points.shape[1]))
        for columns, rows in by_pattern(points):
            terms[:, rows] = log_terms(mixture.marginal(columns), points[np.ix_(columns, rows)])
        return terms
    terms = log_peaks(mixture)[:, None] + log_falloff(squared_distances(mixture, points), mixture.d, mixture.tails)
    if not mixture.strays:
        return terms
    return np.vstack([terms, np.log(mixture.background) + mixture.strays.log_density(points)])

"""The E-step for rows with cells that are intervals or empty, many rows at once whatever their patterns.

Given a row's numbers, its hidden cells follow a smaller bell, which is then cut to each interval in turn. That is exact
for one interval, and for cells that are uncorrelated. Otherwise each cut bell is replaced by a whole one with the same
moments (Mendell and Elston's approximation).
"""

from typing import Any, NamedTuple

import numpy as np

from gmm_studio.mixture.arrays import Array, diagonal, outer, whitening
from gmm_studio.mixture.bell import TINY, Truncated, log_falloff, log_peak, log_share_between, row_weights, truncated
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.em.blocks import BLOCK_VALUES, sum_blocks
from gmm_studio.mixture.em.kernels import Sums, normalise_in_strata
from gmm_studio.mixture.observations import PAST_A_LIMIT, HiddenRows
from gmm_studio.mixture.parameters import Batch

NUDGE = 1e-4  # of log ν, for its derivative


class Expected(NamedTuple):
    """What S mixtures make of B rows."""

    terms: Array  # (S, C, B): the log of each weight times the row's density and its intervals' probability
    offsets: Array  # (S, K, D, B): from each mean, with the hidden cells at their expected values
    weights: Any  # (S, K, B): how much the row counts in a t bell
    doubt: Array  # (S, K, M, M, B): the covariance that is left in the hidden cells
    tails_score: Any  # (S, K, B)


def in_scaled_units(batch: Batch, stats: ColumnStats) -> Batch:
    """Centred and scaled, as the kernels' rows are."""
    box = None if batch.box is None else (batch.box - stats.centre) / stats.spread
    means = (batch.means - stats.centre) / stats.spread
    covariances = batch.covariances / outer(stats.spread, stats.spread)
    return Batch(batch.weights, means, covariances, batch.tails, batch.background, box, batch.priors)


class HiddenStep:
    """One E-step of a batch in scaled units. `spread` (D) brings its log densities back to the columns' units."""

    def __init__(self, batch: Batch, spread: Array) -> None:
        self.batch = batch
        self.log_spread = np.log(spread)
        whiten = whitening(batch.covariances)
        self.precision = whiten.mT @ whiten
        self.log_heights = np.log(batch.weights) + np.log(diagonal(whiten)).sum(-1)

    def block_size(self, rows: HiddenRows) -> int:
        return max(BLOCK_VALUES // (self.batch.weights.size * (len(rows.columns) ** 2 + self.batch.d)), 8)

    def sums(self, rows: HiddenRows) -> Sums:
        return Sums(*sum_blocks(lambda some: self._sums(rows.take(some)), len(rows.places), self.block_size(rows)))

    def _sums(self, rows: HiddenRows) -> Sums:
        s, k, d = self.batch.means.shape
        found = self.expected(rows)
        log_likelihood, of_strata = normalise_in_strata(found.terms, self.batch, rows.counts, rows.strata)
        responsibilities = found.terms[:, :k]
        weights = responsibilities * found.weights
        weighted = found.offsets * weights[:, :, None]
        cells = np.arange(s * k).reshape(s, k, 1, 1, 1) * d * d + (rows.columns[:, None] * d + rows.columns)
        doubt = np.bincount(cells.ravel(), (found.doubt * responsibilities[:, :, None, None]).ravel(), s * k * d * d)
        counted = responsibilities * found.tails_score
        return Sums(
            log_likelihood=log_likelihood,
            sizes=responsibilities.sum(-1),
            masses=weights.sum(-1),
            first=weighted.sum(-1),
            second=weighted @ found.offsets.mT + doubt.reshape(s, k, d, d),
            background=found.terms[:, k:].sum((1, 2)),
            tails_score=counted.sum((1, 2)),
            tails_information=(counted * found.tails_score).sum((1, 2)),
            of_strata=of_strata,
        )

    def expected(self, rows: HiddenRows) -> Expected:
        batch = self.batch
        each = np.arange(len(rows.places))
        offsets = (rows.values - batch.means[..., None]) * rows.known
        pulls = self.precision @ offsets
        hidden_pulls = pulls[:, :, rows.columns, each]
        doubt = np.ascontiguousarray(self.precision[:, :, rows.columns[:, None], rows.columns])
        log_volumes = _invert(doubt)
        shifts = -np.einsum("skijb,skjb->skib", doubt, hidden_pulls)
        distances = np.maximum((offsets * pulls).sum(2) + (shifts * hidden_pulls).sum(2), 0)
        ends = rows.bounds[:, None, None] - batch.means[:, :, rows.columns[: rows.bounds.shape[1]]]
        seen = batch.d - len(rows.columns)
        if batch.tails is None:
            terms = log_peak(seen, None) + log_falloff(distances, seen, None)
            for place in range(ends.shape[3]):
                terms += _cut(shifts, doubt, place, ends[:, :, :, place], 1.0, None).log_share
            weights: Any = 1.0
            tails_score: Any = 0.0
        else:
            terms, weights, tails_score = _with_tails(batch.tails[:, None, None], seen, distances, shifts, doubt, ends)
        offsets[:, :, rows.columns, each] = shifts
        terms += self.log_heights[..., None] - log_volumes / 2
        if batch.background is not None:
            terms = np.concatenate([terms, self._background_terms(rows)[:, None]], 1)
        return Expected(terms - self.log_spread @ rows.known, offsets, weights, doubt, tails_score)

    def _background_terms(self, rows: HiddenRows) -> Array:
        """(S, B). Like its density, an interval's width goes on past the box; an open end stops at the box."""
        box = self.batch.box
        assert box is not None
        ranges = box[1] - box[0]
        columns = rows.columns[: rows.bounds.shape[1]]
        low, high = np.where(np.isinf(rows.bounds), box[:, columns], rows.bounds)
        shares = np.where(high > low, (high - low) / ranges[columns], PAST_A_LIMIT)
        return np.log(self.batch.background)[:, None] - np.log(ranges) @ rows.known + np.log(shares).sum(0)


def _invert(matrices: Array) -> Array:
    """Inverts (S, K, M, M, B) in place, and returns the log determinants (S, K, B) that they had.

    For many small matrices, elimination along the rows is several times quicker than LAPACK.
    """
    log_determinants = np.zeros(matrices[:, :, 0, 0].shape)
    for j in range(matrices.shape[2]):
        pivot = np.maximum(matrices[:, :, j, j], TINY)[:, :, None]
        log_determinants += np.log(pivot[:, :, 0])
        column = matrices[:, :, :, j].copy()
        row = matrices[:, :, j] / pivot
        matrices -= column[:, :, :, None] * row[:, :, None]
        matrices[:, :, j] = row
        matrices[:, :, :, j] = -column / pivot
        matrices[:, :, j, j] = 1 / pivot[:, :, 0]
    return log_determinants


def _cut(shifts: Array, doubt: Array, place: int, ends: Array, weights: Any, tails: Any) -> Truncated:
    """Cuts one hidden cell to its ends (2, S, K, B). The shifts (S, K, M, B) and the doubt of all follow, in place."""
    variance = doubt[:, :, place, place].copy()
    width = np.sqrt(variance / weights)
    low, high = (ends - shifts[:, :, place]) / width
    part = truncated(low, high, tails)
    slopes = doubt[:, :, :, place] / variance[:, :, None]
    shifts += slopes * (width * part.mean)[:, :, None]
    doubt += slopes[:, :, :, None] * (slopes * (variance * (part.variance - 1))[:, :, None])[:, :, None]
    return part


def _with_tails(
    tails: Array, seen: int, distances: Array, shifts: Array, doubt: Array, ends: Array
) -> tuple[Array, Array, Array]:
    """For t bells, which allow one interval in a row: the log terms, the weights, and the derivatives by log ν."""
    has_interval = ends.shape[3] > 0

    def log_terms(tails: Array) -> Array:
        terms = log_peak(seen, tails) + log_falloff(distances, seen, tails)
        if has_interval:
            width = np.sqrt(doubt[:, :, 0, 0] / row_weights(distances, seen, tails))
            low, high = (ends[:, :, :, 0] - shifts[:, :, 0]) / width
            terms += log_share_between(low, high, tails + seen)
        return terms

    terms = log_terms(tails)
    score = (log_terms(tails * np.exp(NUDGE)) - terms) / NUDGE
    weights = row_weights(distances, seen, tails)
    if has_interval:
        weights = weights * _cut(shifts, doubt, 0, ends[:, :, :, 0], weights, tails + seen).weight
    return terms, weights, score

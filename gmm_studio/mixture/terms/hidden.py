"""The measurements' density for rows with cells that are intervals or empty, whatever their patterns.

Given a row's numbers, its hidden cells follow a smaller normal, which is cut to each interval in turn. That is exact
for one interval, and for cells that are uncorrelated. Otherwise each cut normal is replaced by a whole one with the
same moments (Mendell and Elston's approximation).
"""

from typing import Any

import numpy as np

from gmm_studio.arrays import Array, diagonal, invert_each, whitening
from gmm_studio.mixture.distribution import (
    Truncated,
    log_falloff,
    log_peak,
    log_share_between,
    row_weights,
    truncated,
)
from gmm_studio.mixture.observations import Block, HiddenRows, Observations
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms.slopes import design_statistics
from gmm_studio.mixture.terms.tails import tails_statistics
from gmm_studio.mixture.terms.term import Scored, Statistics

NUDGE = 1e-4  # of log ν, for its derivative


class HiddenScorer:
    """The batch is in scaled units, and its log densities are brought back to the columns' own."""

    def __init__(self, scaled: Batch, data: Observations) -> None:
        self.batch = scaled
        self.data = data
        self.tails = None if scaled.tails is None else scaled.tails[:, None, None]
        self.log_spread = np.log(data.stats.spread)
        whiten = whitening(scaled.covariances)
        self.precision = whiten.mT @ whiten
        self.log_heights = np.log(diagonal(whiten)).sum(-1)

    def __call__(self, rows: Block) -> Scored:
        assert isinstance(rows, HiddenRows)
        s, k, d = self.batch.means.shape
        each = np.arange(rows.size)
        design = None if self.batch.slopes is None else self.data.design[:, rows.places]
        centres = self.batch.centres_at(design)
        offsets = (rows.values - centres) * rows.known  # (S, K, D, B)
        pulls = self.precision @ offsets
        hidden_pulls = pulls[:, :, rows.columns, each]

        # Given the numbers, the hidden cells lie at `shifts` from their means, with the covariance `residual`.
        residual = np.ascontiguousarray(self.precision[:, :, rows.columns[:, None], rows.columns])  # (S, K, M, M, B)
        log_volumes = invert_each(residual)
        shifts = -np.einsum("skijb,skjb->skib", residual, hidden_pulls)
        distances = np.maximum((offsets * pulls).sum(2) + (shifts * hidden_pulls).sum(2), 0)
        cut_centres = np.broadcast_to(centres, offsets.shape)[:, :, rows.columns[: rows.bounds.shape[1]], each]
        ends = rows.bounds[:, None, None] - cut_centres
        seen = d - len(rows.columns)
        if self.tails is None:
            log_density = log_peak(seen, None) + log_falloff(distances, seen, None)
            for place in range(ends.shape[3]):
                log_density += _cut(shifts, residual, place, ends[:, :, :, place], 1.0, None).log_share
        else:
            log_density, discounts, tails_score = _with_tails(self.tails, seen, distances, shifts, residual, ends)
        offsets[:, :, rows.columns, each] = shifts

        def statistics(responsibilities: Array) -> Statistics:
            own = responsibilities[:, :k]
            weights = own if self.tails is None else own * discounts
            weighted = offsets * weights[:, :, None]
            cells = np.arange(s * k).reshape(s, k, 1, 1, 1) * d * d + (rows.columns[:, None] * d + rows.columns)
            left = np.bincount(cells.ravel(), (residual * own[:, :, None, None]).ravel(), s * k * d * d)
            second = weighted @ offsets.mT + left.reshape(s, k, d, d)
            moments = {"masses": weights.sum(-1), "first": weighted.sum(-1), "second": second}
            if design is not None:
                moments |= design_statistics(weights, weighted, design)
            return moments if self.tails is None else moments | tails_statistics(own, tails_score)

        log_density += self.log_heights[..., None] - log_volumes / 2 - self.log_spread @ rows.known
        return Scored(slice(k), log_density, statistics)


def _cut(shifts: Array, residual: Array, place: int, ends: Array, weights: Any, tails: Any) -> Truncated:
    """Cuts one hidden cell to its ends (2, S, K, B). The shifts (S, K, M, B) and the residual follow, in place."""
    variance = residual[:, :, place, place].copy()
    width = np.sqrt(variance / weights)
    low, high = (ends - shifts[:, :, place]) / width
    part = truncated(low, high, tails)
    slopes = residual[:, :, :, place] / variance[:, :, None]
    shifts += slopes * (width * part.mean)[:, :, None]
    residual += slopes[:, :, :, None] * (slopes * (variance * (part.variance - 1))[:, :, None])[:, :, None]
    return part


def _with_tails(
    tails: Array, seen: int, distances: Array, shifts: Array, residual: Array, ends: Array
) -> tuple[Array, Array, Array]:
    """For t components, which allow one interval in a row: the log terms, the weights, and the derivatives by log ν."""
    has_interval = ends.shape[3] > 0

    def log_terms(tails: Array) -> Array:
        terms = log_peak(seen, tails) + log_falloff(distances, seen, tails)
        if has_interval:
            width = np.sqrt(residual[:, :, 0, 0] / row_weights(distances, seen, tails))
            low, high = (ends[:, :, :, 0] - shifts[:, :, 0]) / width
            terms += log_share_between(low, high, tails + seen)
        return terms

    terms = log_terms(tails)
    score = (log_terms(tails * np.exp(NUDGE)) - terms) / NUDGE
    weights = row_weights(distances, seen, tails)
    if has_interval:
        weights = weights * _cut(shifts, residual, 0, ends[:, :, :, 0], weights, tails + seen).weight
    return terms, weights, score

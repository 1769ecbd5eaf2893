"""The measurements' density and statistics: for rows with the same cells filled, and for those with hidden cells.

Given a row's numbers, its hidden cells follow a smaller normal, which is cut to each interval in turn. That is exact
for one interval, and for cells that are uncorrelated. Otherwise each cut normal is replaced by a whole one with the
same moments (Mendell and Elston's approximation).
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gmm_studio.arrays import Array, diagonal, invert_each, whitening
from gmm_studio.mixture.distribution import (
    Truncated,
    log_falloff,
    log_heights,
    log_peak,
    log_share_between,
    row_weights,
    tails_score,
    truncated,
)
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.observations import Block, HiddenRows, Observations, Pattern
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms import quadratic
from gmm_studio.mixture.terms.slopes import design_statistics
from gmm_studio.mixture.terms.tails import tails_statistics
from gmm_studio.mixture.terms.term import Scored, Statistics

# A block's squared distances (S, K, B), and the way from its rows' weights (S, K, B) to the moments.
Distances = tuple[Array, Callable[[Array], Statistics]]
NUDGE = 1e-4  # of log ν, for its derivative


class PatternScorer:
    """The batch is in scaled units, and its log densities are brought back to the columns' own."""

    def __init__(self, scaled: Batch, data: Observations, filled: Array, products: Products | None) -> None:
        self.data = data
        self.whole = scaled
        self.filled = filled
        self.seen = seen = scaled if len(filled) == scaled.d else scaled.marginal(filled)
        self.tails = None if seen.tails is None else seen.tails[:, None, None]
        self.whiten = whitening(seen.covariances)
        self.heights = log_heights(self.whiten, seen.tails) - np.log(data.stats.spread[filled]).sum()
        self.distances = self._direct
        can_expand = seen.d and seen.slopes is None
        if (
            products
            and can_expand
            and not quadratic.is_wide(seen.d, products)
            and quadratic.keeps_digits(seen, self.whiten)
        ):
            self.distances = self._expanded
            self.products = Products.ALL if products is Products.POOLED else products
            self.coefficients = -2 * quadratic.coefficients(seen.means, self.whiten.mT @ self.whiten, self.products)

    def __call__(self, block: Block) -> Scored:
        assert isinstance(block, Pattern)
        k = self.seen.k
        d = self.seen.d
        distances, moments = self.distances(block)
        falloff = log_falloff(distances, d, self.tails)

        def statistics(responsibilities: Array) -> Statistics:
            own = responsibilities[:, :k]
            if self.tails is None:
                return self._in_every_column(moments(own), own)
            weights = row_weights(distances, d, self.tails)
            of_tails = tails_statistics(own, tails_score(falloff, weights, d, self.tails))
            weights *= own
            return self._in_every_column(moments(weights), own) | of_tails

        return Scored(slice(k), falloff + self.heights[..., None], statistics)

    def _direct(self, block: Pattern) -> Distances:
        """Subtracts each mean before squaring, so it loses no digits."""
        design = None if self.seen.slopes is None else self.data.design[:, block.places]
        offsets = block.values - self.seen.centres_at(design)
        work = self.whiten @ offsets

        def moments(weights: Array) -> Statistics:
            np.multiply(offsets, weights[:, :, None], out=work)
            found = {"masses": weights.sum(-1), "first": work.sum(-1), "second": work @ offsets.mT}
            return found if design is None else found | design_statistics(weights, work, design)

        return np.einsum("skdb,skdb->skb", work, work), moments

    def _expanded(self, block: Pattern) -> Distances:
        s, k, _ = self.coefficients.shape
        features = quadratic.features(block, self.products)

        def moments(weights: Array) -> Statistics:
            return quadratic.about_means(weights @ features.T, self.seen.means, self.products)

        return (self.coefficients.reshape(s * k, -1) @ features).reshape(s, k, -1), moments

    def _in_every_column(self, moments: Statistics, responsibilities: Array) -> Statistics:
        """An empty cell takes its regression on the filled ones, plus the variance that the regression leaves."""
        if self.seen is self.whole:
            return moments
        across = self.whole.covariances[..., self.filled, :]
        regression = (self.whiten.mT @ (self.whiten @ across)).mT
        left = self.whole.covariances - regression @ across
        first = (regression @ moments["first"][..., None])[..., 0]
        second = regression @ moments["second"] @ regression.mT + responsibilities.sum(-1)[..., None, None] * left
        across_design = {"across": regression @ moments["across"]} if "across" in moments else {}
        return moments | {"first": first, "second": second} | across_design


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

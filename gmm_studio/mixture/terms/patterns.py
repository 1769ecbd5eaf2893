"""The measurements' density and statistics, for rows that have the same cells filled with numbers."""

from collections.abc import Callable

import numpy as np

from gmm_studio.arrays import Array, whitening
from gmm_studio.mixture.distribution import log_falloff, log_heights, row_weights, tails_score
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.observations import Block, Observations, Pattern
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms import quadratic
from gmm_studio.mixture.terms.slopes import design_statistics
from gmm_studio.mixture.terms.tails import tails_statistics
from gmm_studio.mixture.terms.term import Scored, Statistics

# A block's squared distances (S, K, B), and the way from its rows' weights (S, K, B) to the moments.
Distances = tuple[Array, Callable[[Array], Statistics]]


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

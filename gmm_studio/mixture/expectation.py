"""The E-step, fused with the sums that the M-step needs. It sees a block of rows at a time, never N×K."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.mixture.kernels import Terms, pattern_sums
from gmm_studio.mixture.model import Array, Mixture, outer
from gmm_studio.mixture.observations import Observations

EMPTY = 1e-100


@dataclass(frozen=True, eq=False)
class Moments:
    """For S mixtures: log-likelihoods (S), sizes Nₖ (S, K), means (S, K, D) and scatter about them (S, K, D, D)."""

    log_likelihood: Array
    sizes: Array
    means: Array
    scatter: Array

    def __getitem__(self, index: Array) -> "Moments":
        return Moments(self.log_likelihood[index], self.sizes[index], self.means[index], self.scatter[index])

    def as_mixtures(self) -> Mixture:
        weights = self.sizes / self.sizes.sum(-1, keepdims=True)
        return Mixture(weights, self.means, self.scatter / self.sizes[..., None, None])


def expect(data: Observations, batch: Mixture, terms: Terms = Terms.ALL) -> Moments:
    """Scores each mixture of the batch. Any `terms` but ALL promises that the covariances have that form."""
    spread = data.scales.spread
    square = outer(spread, spread)
    scaled = Mixture(batch.weights, (batch.means - data.scales.centre) / spread, batch.covariances / square)
    if terms is Terms.POOLED and not data.complete:
        terms = Terms.ALL
    total: tuple[Array, ...] = ()
    for pattern in data.patterns:
        whole = len(pattern.columns) == data.d
        score, sizes, first, second = pattern_sums(
            pattern, scaled if whole else scaled.marginal(pattern.columns), terms
        )
        score = score - sizes.sum(-1) * np.log(spread[pattern.columns]).sum()
        if not whole:
            first, second = _with_empty_cells(scaled.covariances, pattern.columns, sizes, first, second)
        part = (score, sizes, first, second)
        total = tuple(a + b for a, b in zip(total, part)) if total else part
    score, sizes, first, second = total
    empty = sizes < EMPTY
    if empty.any():  # it keeps its place and shape, with no weight to speak of
        sizes = np.maximum(sizes, EMPTY)
        first[empty] = 0
        second[empty] = scaled.covariances[empty] * EMPTY
    shift = first / sizes[..., None]
    return Moments(score, sizes, batch.means + shift * spread, (second - outer(shift, first)) * square)


def _with_empty_cells(
    covariances: Array, seen: Array, sizes: Array, first: Array, second: Array
) -> tuple[Array, Array]:
    """Extends moments of the filled columns to all: by regression, plus the variance that regression leaves."""
    across = covariances[..., seen, :]
    regression = np.linalg.solve(across[..., seen], across).mT
    left = covariances - regression @ across
    return (regression @ first[..., None])[..., 0], regression @ second @ regression.mT + sizes[..., None, None] * left

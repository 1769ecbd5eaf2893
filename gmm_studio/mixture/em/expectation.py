"""The E-step, fused with the sums that the M-step needs. It sees a block of rows at a time, never N×K."""

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from gmm_studio.mixture.arrays import Array, outer
from gmm_studio.mixture.em.hidden import HiddenStep, in_scaled_units
from gmm_studio.mixture.em.kernels import Sums, pattern_sums
from gmm_studio.mixture.families import Terms
from gmm_studio.mixture.observations import Observations, Pattern
from gmm_studio.mixture.parameters import Batch, Mixture

EMPTY = 1e-100  # the size of a bell that has lost every row


class Moments(NamedTuple):
    """What the M-step needs of S mixtures."""

    log_likelihood: Array  # (S)
    sizes: Array  # (S, K): Nₖ
    masses: Array  # (S, K): Nₖ with far rows discounted, as heavy tails do
    means: Array  # (S, K, D)
    scatter: Array  # (S, K, D, D), about those means
    background: Array  # (S): the background's size
    tails_step: Array  # (S): the scoring step for log ν
    of_strata: Array  # (S, T, C): the sizes in each stratum; (S) if there are none

    def take(self, members: Array) -> "Moments":
        return Moments(*(part[members] for part in self))


def expect(data: Observations, batch: Batch, terms: Terms = Terms.ALL) -> Moments:
    """Scores each mixture of the batch. Any `terms` but ALL promises that the covariances have that form."""
    spread = data.stats.spread
    square = outer(spread, spread)
    scaled = in_scaled_units(batch if data.strata or batch.priors is None else replace(batch, priors=None), data.stats)
    if terms is Terms.POOLED and (data.hidden or data.strata or not (data.complete and batch.is_plain)):
        terms = Terms.ALL
    parts = [_in_every_column(pattern, scaled, terms, spread) for pattern in data.other_patterns]
    if data.hidden:
        parts += map(HiddenStep(scaled, spread).sums, data.hidden)
    sums = reduce(_added, parts)
    sizes = sums.sizes
    masses = sums.masses
    empty = masses < EMPTY
    if empty.any():  # it keeps its place and shape, with no weight to speak of
        sizes = np.where(empty, EMPTY, sizes)
        masses = np.maximum(masses, EMPTY)
        sums.first[empty] = 0
        sums.second[empty] = scaled.covariances[empty] * EMPTY
    shift = sums.first / masses[..., None]
    scatter = (sums.second - outer(shift, sums.first)) * square
    nothing = np.zeros(batch.size)
    background = nothing if batch.background is None else sums.background
    tails_step = nothing if batch.tails is None else sums.tails_score / (sums.tails_information + EMPTY)
    of_strata = nothing if scaled.priors is None else sums.of_strata
    means = batch.means + shift * spread
    return Moments(sums.log_likelihood, sizes, masses, means, scatter, background, tails_step, of_strata)


def score_of(data: Observations, mixture: Mixture) -> float:
    """The log-likelihood of one mixture."""
    return float(expect(data, mixture.as_batch()).log_likelihood[0])


def _added(one: Sums, other: Sums) -> Sums:
    return Sums(*(a + b for a, b in zip(one, other)))


def _in_every_column(pattern: Pattern, scaled: Batch, terms: Terms, spread: Array) -> Sums:
    """A pattern's sums, with the log-likelihood back in the columns' units, and moments for its empty cells too."""
    seen = pattern.columns
    whole = len(seen) == scaled.d
    sums = pattern_sums(pattern, scaled if whole else scaled.marginal(seen), terms)
    rows = sums.sizes.sum(-1) + sums.background
    log_likelihood = sums.log_likelihood - rows * np.log(spread[seen]).sum()
    if whole:
        return Sums(log_likelihood, *sums[1:])
    # An empty cell takes its regression on the filled ones, plus the variance that the regression leaves.
    across = scaled.covariances[..., seen, :]
    regression = np.linalg.solve(across[..., seen], across).mT
    left = scaled.covariances - regression @ across
    first = (regression @ sums.first[..., None])[..., 0]
    second = regression @ sums.second @ regression.mT + sums.sizes[..., None, None] * left
    return sums._replace(log_likelihood=log_likelihood, first=first, second=second)

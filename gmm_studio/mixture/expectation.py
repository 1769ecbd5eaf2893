"""The E-step, fused with the sums that the M-step needs. It sees a block of rows at a time, never N×K."""

from dataclasses import dataclass
from enum import Enum
from functools import cache

import numpy as np

from gmm_studio.mixture.blocks import block_rows, sum_blocks
from gmm_studio.mixture.model import LOG_2PI, Array, Mixture, diagonal, outer
from gmm_studio.mixture.observations import Observations, Pattern

EMPTY = 1e-100
WIDEST_EXPANSION = 2_000  # features; past this the direct form is quicker
LARGEST_CANCELLATION = 1e7  # the expanded form loses this factor of precision at most


class Terms(Enum):
    """The second moments that an M-step needs."""

    ALL = "each component's whole scatter"
    DIAGONAL = "variances only"
    POOLED = "the scatter summed over components"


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
        score, sizes, first, second = _sums(pattern, scaled if whole else scaled.marginal(pattern.columns), terms)
        score = score - sizes.sum(-1) * np.log(spread[pattern.columns]).sum()
        if not whole:
            first, second = _with_empty_cells(scaled.covariances, pattern.columns, sizes, first, second)
        part = (score, sizes, first, second)
        total = tuple(a + b for a, b in zip(total, part)) if total else part
    score, sizes, first, second = total
    empty = sizes < EMPTY
    if empty.any():  # it keeps its place and shape, with no weight to speak of
        sizes = np.maximum(sizes, EMPTY)
        first[empty], second[empty] = 0, scaled.covariances[empty] * EMPTY
    shift = first / sizes[..., None]
    return Moments(score, sizes, batch.means + shift * spread, (second - outer(shift, first)) * square)


def _sums(pattern: Pattern, batch: Mixture, terms: Terms) -> tuple[Array, ...]:
    """Log-likelihood, sizes, and first and second moments about the current means."""
    spreads = batch.spreads
    if terms is Terms.DIAGONAL:
        whiten = np.eye(batch.d) / spreads[..., None]
    else:
        whiten = np.linalg.inv(np.linalg.cholesky(batch.covariances))
    peaks = np.log(batch.weights) + np.log(diagonal(whiten)).sum(-1) - batch.d * LOG_2PI / 2
    cancellation = np.square(np.abs(whiten) @ (np.abs(batch.means) + spreads)[..., None]).sum(-2).max()
    if cancellation < LARGEST_CANCELLATION and len(_pairs(batch.d, terms)[0]) < WIDEST_EXPANSION:
        return _expanded_sums(pattern, batch.means, whiten, peaks, terms)
    return _direct_sums(pattern, batch.means, whiten, peaks)


def _direct_sums(pattern: Pattern, means: Array, whiten: Array, peaks: Array) -> tuple[Array, ...]:
    """Subtracts each mean before squaring, so tight clusters far from the centre lose no digits."""

    def block(rows: slice) -> tuple[Array, ...]:
        offsets = pattern.values[:, rows] - means[..., None]
        work = whiten @ offsets
        shares = peaks[..., None] - np.einsum("skdb,skdb->skb", work, work) / 2
        score = _normalise(shares, pattern, rows)
        np.multiply(offsets, shares[:, :, None], out=work)
        return score, shares.sum(-1), work.sum(-1), work @ offsets.mT

    return sum_blocks(block, pattern.values.shape[1], block_rows(2 * means.size))


def _expanded_sums(pattern: Pattern, means: Array, whiten: Array, peaks: Array, terms: Terms) -> tuple[Array, ...]:
    """Writes a block as 1, x and the products xᵢxⱼ; densities and sums are then one matrix product each."""
    s, k, d = means.shape
    i, j, halves = _pairs(d, terms)
    precision = whiten.mT @ whiten
    linear = (precision @ means[..., None])[..., 0]
    top = peaks.max(-1)
    constant = peaks - top[:, None] - (linear * means).sum(-1) / 2
    coefficients = np.concatenate([constant[..., None], linear, precision[..., i, j] * halves], -1).reshape(s * k, -1)

    def block(rows: slice) -> tuple[Array, ...]:
        features = _features(pattern, rows, terms)
        flat = coefficients @ features
        shares = flat.reshape(s, k, -1)
        score = None if terms is Terms.POOLED else _normalise_bounded(shares, pattern, rows)
        if score is None:
            if terms is not Terms.POOLED:
                np.matmul(coefficients, features, out=flat)
            score = _normalise(shares, pattern, rows)
        return score, flat @ features.T

    score, flat = sum_blocks(block, pattern.values.shape[1], block_rows(s * k + coefficients.shape[1]))
    sums = flat.reshape(s, k, -1)
    sizes, raw = sums[..., 0], sums[..., 1 : d + 1]
    first = raw - sizes[..., None] * means
    second = np.zeros((s, k, d, d))
    second[..., i, j] = second[..., j, i] = sums[..., d + 1 :]
    second -= outer(raw, means) + outer(means, first)
    if terms is Terms.POOLED:  # the quadratic term is the same for every component, so it is summed once
        score = score - (precision[:, 0] * pattern.second_moment).sum((-2, -1)) / 2
        second[np.arange(s), sizes.argmax(-1)] += pattern.second_moment
    elif terms is Terms.DIAGONAL:
        second *= np.eye(d)
    return score + top * sizes.sum(-1), sizes, first, second


@cache
def _pairs(d: int, terms: Terms) -> tuple[Array, Array, Array]:
    i, j = np.triu_indices(d) if terms is Terms.ALL else (np.arange(d if terms is Terms.DIAGONAL else 0),) * 2
    return i, j, np.where(i == j, -0.5, -1.0)


def _features(pattern: Pattern, rows: slice, terms: Terms) -> Array:
    values = pattern.values[:, rows]
    d, size = values.shape
    whole = size == pattern.values.shape[1]
    if whole and terms in pattern.expansions:
        return pattern.expansions[terms]
    features = np.empty((1 + d + len(_pairs(d, terms)[0]), size))
    features[0], features[1 : d + 1] = 1, values
    values, at = features[1 : d + 1], d + 1
    if terms is Terms.DIAGONAL:
        np.square(values, out=features[at:])
    elif terms is Terms.ALL:
        for i in range(d):
            np.multiply(values[i], values[i:], out=features[at : at + d - i])
            at += d - i
    if whole:
        pattern.expansions[terms] = features
    return features


def _normalise(shares: Array, pattern: Pattern, rows: slice) -> Array:
    """Turns log densities (S, K, B) into counted responsibilities in place, and returns the log-likelihoods."""
    top = shares.max(1)
    shares -= top[:, None]
    np.exp(shares, out=shares)
    return _divide(shares, shares.sum(1), pattern, rows, top)


def _normalise_bounded(shares: Array, pattern: Pattern, rows: slice) -> Array | None:
    """The same for log densities of at most 0, two passes shorter. None if a row is so far out that it underflows."""
    np.exp(shares, out=shares)
    total = shares.sum(1)
    return _divide(shares, total, pattern, rows, None) if total.min() > 1e-200 else None


def _divide(shares: Array, total: Array, pattern: Pattern, rows: slice, top: Array | None) -> Array:
    logs = np.log(total)
    if top is not None:
        logs += top
    counts = None if pattern.counts is None else pattern.counts[rows]
    shares *= np.divide(1.0 if counts is None else counts, total, out=total)[:, None]
    return logs.sum(-1) if counts is None else logs @ counts


def _with_empty_cells(
    covariances: Array, seen: Array, sizes: Array, first: Array, second: Array
) -> tuple[Array, Array]:
    """Extends moments of the filled columns to all: by regression, plus the variance that regression leaves."""
    across = covariances[..., seen, :]
    regression = np.linalg.solve(across[..., seen], across).mT
    left = covariances - regression @ across
    return (regression @ first[..., None])[..., 0], regression @ second @ regression.mT + sizes[..., None, None] * left

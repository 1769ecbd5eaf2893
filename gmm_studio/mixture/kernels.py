"""The sums of an E-step over one pattern of rows, in whichever form is quickest and keeps its digits."""

from enum import Enum
from functools import cache

import numpy as np

from gmm_studio.mixture.blocks import block_rows, row_products, sum_blocks
from gmm_studio.mixture.model import LOG_2PI, Array, Mixture, diagonal, outer
from gmm_studio.mixture.observations import Pattern

WIDE = 24  # columns, from which the products of all pairs cost more than they save
WIDE_BLOCK_VALUES = 60_000
NEGLIGIBLE = 1e-20  # of a component's largest responsibility in a block: less than the sums' own rounding
LARGEST_CANCELLATION = 1e7  # the expanded form loses this factor of precision at most
LARGEST_EXPONENT = 680  # exp overflows at 709


class Terms(Enum):
    """The second moments that an M-step needs."""

    ALL = "each component's whole scatter"
    DIAGONAL = "variances only"
    POOLED = "the scatter summed over components"


def pattern_sums(pattern: Pattern, batch: Mixture, terms: Terms) -> tuple[Array, ...]:
    """Log-likelihood, sizes, and first and second moments about the current means."""
    spreads = batch.spreads
    whiten: Array
    if terms is Terms.DIAGONAL:
        whiten = np.eye(batch.d) / spreads[..., None]
    else:
        whiten = np.linalg.inv(np.linalg.cholesky(batch.covariances))
    peaks = np.log(batch.weights) + np.log(diagonal(whiten)).sum(-1) - batch.d * LOG_2PI / 2
    cancellation = np.square(np.abs(whiten) @ (np.abs(batch.means) + spreads)[..., None]).sum(-2).max()
    if terms is Terms.ALL and batch.d >= WIDE:
        return _wide_sums(pattern, batch.means, whiten, peaks)
    if cancellation < LARGEST_CANCELLATION:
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


def _wide_sums(pattern: Pattern, means: Array, whiten: Array, peaks: Array) -> tuple[Array, ...]:
    """The direct form, one component at a time. In many columns most components can skip any one row."""
    s, k, d = means.shape

    def block(rows: slice) -> tuple[Array, ...]:
        values = np.ascontiguousarray(pattern.values[:, rows].T)
        offsets = np.empty(values.shape)
        work = np.empty(values.shape)
        shares = np.empty((s, k, len(values)))
        for one in np.ndindex(s, k):
            np.matmul(np.subtract(values, means[one], out=offsets), whiten[one].T, out=work)
            np.vecdot(work, work, out=shares[one])
        shares = peaks[..., None] - shares / 2
        score = _normalise(shares, pattern, rows)
        first = np.empty((s, k, d))
        second = np.empty((s, k, d, d))
        matters = shares > NEGLIGIBLE * shares.max(-1, keepdims=True)
        roots = np.sqrt(shares)
        for one in np.ndindex(s, k):
            root = roots[one][matters[one]]
            weighted = (values[matters[one]] - means[one]) * root[:, None]
            first[one] = root @ weighted
            second[one] = weighted.T @ weighted
        return score, shares.sum(-1), first, second

    return sum_blocks(block, pattern.values.shape[1], max(WIDE_BLOCK_VALUES // d, 512))


def _expanded_sums(pattern: Pattern, means: Array, whiten: Array, peaks: Array, terms: Terms) -> tuple[Array, ...]:
    """Writes a block as 1, x and the products xᵢxⱼ; densities and sums are then one matrix product each."""
    s, k, d = means.shape
    i, j, halves = _pairs(d, terms)
    precision = whiten.mT @ whiten
    linear = (precision @ means[..., None])[..., 0]
    constant = peaks - (linear * means).sum(-1) / 2
    coefficients = np.concatenate([constant[..., None], linear, precision[..., i, j] * halves], -1)

    # Most of the time goes on exp. Measuring densities against the component that covers the data best saves one.
    each = np.arange(s)[:, None]
    order = np.argsort(diagonal(precision).sum(-1) / 2 - constant)
    coefficients = coefficients[each, order]
    reference = coefficients[:, 0]
    relative = (coefficients - reference[:, None]).reshape(s * k, -1)

    def block(rows: slice) -> tuple[Array, ...]:
        features = _features(pattern, rows, terms)
        flat = relative @ features
        return _normalise_relative(flat.reshape(s, k, -1), pattern, rows), row_products(flat, features)

    score, flat = sum_blocks(block, pattern.values.shape[1], block_rows(s * k + relative.shape[1]))
    sums = np.empty(coefficients.shape)
    sums[each, order] = flat.reshape(s, k, -1)
    score = score + np.vecdot(reference, sums.sum(1))
    sizes = sums[..., 0]
    raw = sums[..., 1 : d + 1]
    first = raw - sizes[..., None] * means
    second = np.zeros((s, k, d, d))
    second[..., i, j] = second[..., j, i] = sums[..., d + 1 :]
    second -= outer(raw, means) + outer(means, first)
    if terms is Terms.POOLED:  # the quadratic term is the same for every component, so it is summed once
        score = score - (precision[:, 0] * pattern.second_moment).sum((-2, -1)) / 2
        second[np.arange(s), sizes.argmax(-1)] += pattern.second_moment
    elif terms is Terms.DIAGONAL:
        second *= np.eye(d)
    return score, sizes, first, second


@cache
def _pairs(d: int, terms: Terms) -> tuple[Array, Array, Array]:
    i, j = np.triu_indices(d) if terms is Terms.ALL else (np.arange(d if terms is Terms.DIAGONAL else 0),) * 2
    return i, j, np.where(i == j, -0.5, -1.0)


def _features(pattern: Pattern, rows: slice, terms: Terms) -> Array:
    if terms is Terms.POOLED:
        return pattern.with_ones[:, rows]
    values = pattern.values[:, rows]
    d, size = values.shape
    whole = size == pattern.values.shape[1]
    if whole and terms in pattern.expansions:
        return pattern.expansions[terms]
    features = np.empty((1 + d + len(_pairs(d, terms)[0]), size))
    features[0] = 1
    features[1 : d + 1] = values
    values = features[1 : d + 1]
    at = d + 1
    if terms is Terms.DIAGONAL:
        np.square(values, out=features[at:])
    else:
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
    counts = None if pattern.counts is None else pattern.counts[rows]
    return _divide(shares, counts, 0) + (top.sum(-1) if counts is None else top @ counts)


def _normalise_relative(shares: Array, pattern: Pattern, rows: slice) -> Array:
    """The same in fewer passes, where the first component's log density is 0 in every row."""
    highest = shares.max()
    if not highest < LARGEST_EXPONENT:
        return _normalise(shares, pattern, rows)
    shares[:, 0] = 1
    np.exp(shares[:, 1:], out=shares[:, 1:])
    return _divide(shares, None if pattern.counts is None else pattern.counts[rows], highest)


def _divide(shares: Array, counts: Array | None, highest: float) -> Array:
    """In each row the largest share is from 1 to exp(highest)."""
    total = shares.sum(1)
    if counts is None:  # one logarithm serves as many rows as can be multiplied without overflow
        together = int(min(max(LARGEST_EXPONENT // (highest + np.log(shares.shape[1] + 1)), 1), 16))
        cut = total.shape[1] // together * together
        products = total[:, :cut].reshape(len(total), together, -1).prod(1)
        score = np.log(products).sum(-1) + np.log(total[:, cut:]).sum(-1)
    else:
        score = np.log(total) @ counts
    shares *= np.divide(1.0 if counts is None else counts, total, out=total)[:, None]
    return score

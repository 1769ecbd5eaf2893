"""The sums of an E-step over one pattern of rows, in whichever form is quickest and keeps its digits."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gmm_studio.mixture.arrays import Array, diagonal, outer, whitening
from gmm_studio.mixture.bell import log_falloff, log_peak, row_weights, tails_score
from gmm_studio.mixture.em.blocks import block_rows, row_products, sum_blocks
from gmm_studio.mixture.families import Terms
from gmm_studio.mixture.observations import Pattern
from gmm_studio.mixture.parameters import Batch, Parameters
from gmm_studio.mixture.strata import by_stratum

WIDE = 24  # columns, from which the products of all pairs cost more than they save
WIDE_BLOCK_VALUES = 60_000
LINE_BLOCK_VALUES = 128_000
NEGLIGIBLE = 1e-20  # of a bell's largest responsibility in a block: less than the sums' own rounding
LARGEST_CANCELLATION = 1e7  # the expanded form loses this factor of precision at most
LARGEST_EXPONENT = 680  # exp overflows at 709


class Sums(NamedTuple):
    """What rows add up to under S mixtures. Moments are about the current means."""

    log_likelihood: Array  # (S)
    sizes: Array  # (S, K): Σ γ
    masses: Array  # (S, K): Σ γ u, where u is a row's weight in a t bell and 1 in a normal one
    first: Array  # (S, K, D)
    second: Array  # (S, K, D, D)
    background: Any = 0.0  # (S): its Σ γ
    tails_score: Any = 0.0  # (S): the derivative of the log-likelihood by log ν
    tails_information: Any = 0.0  # (S): the sum of its rows' squares
    of_strata: Any = 0.0  # (S, T, C): Σ γ in each stratum, if the batch has priors


def log_peaks(bells: Parameters, whiten: Array) -> Array:
    """Each bell's log weighted density at its centre, shaped like the weights."""
    height = log_peak(bells.d, bells.tails)
    return np.log(bells.weights) + np.log(diagonal(whiten)).sum(-1) + np.expand_dims(height, -1)


def pattern_sums(pattern: Pattern, batch: Batch, terms: Terms) -> Sums:
    """The batch is on the pattern's own columns, centred and scaled as they are."""
    spreads = batch.spreads
    whiten = np.eye(batch.d) / spreads[..., None] if terms is Terms.DIAGONAL else whitening(batch.covariances)
    peaks = log_peaks(batch, whiten)
    reach = np.abs(whiten) @ (np.abs(batch.means) + spreads)[..., None]
    keeps_digits = np.square(reach).sum(-2).max() < LARGEST_CANCELLATION
    is_wide = terms is Terms.ALL and batch.d >= WIDE
    is_plain = batch.is_plain and batch.priors is None
    if is_plain and is_wide:
        return _wide_sums(pattern, batch.means, whiten, peaks)
    if is_wide or not keeps_digits:
        return _direct_sums(pattern, batch, whiten, peaks)
    if is_plain and batch.size == batch.d == 1 and batch.k > 1 and pattern.values.size > LINE_BLOCK_VALUES:
        return _line_sums(pattern, batch.means, whiten, peaks)
    if is_plain:
        return _plain_expanded_sums(pattern, batch.means, whiten, peaks, terms)
    return _expanded_sums(pattern, batch, whiten, peaks, terms)


def _weigh(
    distances: Array, batch: Batch, peaks: Array, pattern: Pattern, block: slice
) -> tuple[Array, tuple[Array, ...]]:
    """From a block's squared distances (S, K, B): each row's γ u (S, K, B), and the sums that need no values."""
    s, k, rows = distances.shape
    tails = None if batch.tails is None else batch.tails[:, None, None]
    falloff = log_falloff(distances, batch.d, tails)
    terms = np.empty((s, k + (batch.background is not None), rows))
    responsibilities = terms[:, :k]
    np.add(peaks[..., None], falloff, out=responsibilities)
    if batch.background is not None:
        terms[:, k] = batch.log_background[:, None]
    strata = None if pattern.strata is None else pattern.strata[block]
    log_likelihood, of_strata = normalise_in_strata(terms, batch, _counts(pattern, block), strata)
    sizes = terms.sum(-1)
    sums = log_likelihood, sizes[:, :k], sizes[:, k:].sum(-1)
    if tails is None:
        return responsibilities, (*sums, np.zeros(s), np.zeros(s), of_strata)
    weights = row_weights(distances, batch.d, tails)
    score = tails_score(falloff, weights, batch.d, tails)
    counted = responsibilities * score
    weights *= responsibilities
    return weights, (*sums, counted.sum((1, 2)), np.vecdot(counted, score).sum(1), of_strata)


def _direct_sums(pattern: Pattern, batch: Batch, whiten: Array, peaks: Array) -> Sums:
    """Subtracts each mean before squaring, so tight clusters far from the centre lose no digits."""

    def block(rows: slice) -> tuple[Array, ...]:
        offsets = pattern.values[:, rows] - batch.means[..., None]
        work = whiten @ offsets
        weights, sums = _weigh(np.einsum("skdb,skdb->skb", work, work), batch, peaks, pattern, rows)
        np.multiply(offsets, weights[:, :, None], out=work)
        return weights.sum(-1), work.sum(-1), work @ offsets.mT, *sums

    size = block_rows(2 * batch.means.size)
    masses, first, second, log_likelihood, sizes, *rest = sum_blocks(block, pattern.values.shape[1], size)
    return Sums(log_likelihood, sizes, masses, first, second, *rest)


def _wide_sums(pattern: Pattern, means: Array, whiten: Array, peaks: Array) -> Sums:
    """The direct form for normal bells, one at a time. In many columns most bells can skip any one row."""
    s, k, d = means.shape

    def block(rows: slice) -> tuple[Array, ...]:
        values = np.ascontiguousarray(pattern.values[:, rows].T)
        offsets = np.empty(values.shape)
        work = np.empty(values.shape)
        distances = np.empty((s, k, len(values)))
        for bell in np.ndindex(s, k):
            np.subtract(values, means[bell], out=offsets)
            np.matmul(offsets, whiten[bell].T, out=work)
            np.vecdot(work, work, out=distances[bell])
        responsibilities = peaks[..., None] - distances / 2
        log_likelihood = normalise(responsibilities, _counts(pattern, rows))
        matters = responsibilities > NEGLIGIBLE * responsibilities.max(-1, keepdims=True)
        roots = np.sqrt(responsibilities)
        first = np.empty((s, k, d))
        second = np.empty((s, k, d, d))
        for bell in np.ndindex(s, k):
            root = roots[bell][matters[bell]]
            weighted = (values[matters[bell]] - means[bell]) * root[:, None]
            first[bell] = root @ weighted
            second[bell] = weighted.T @ weighted
        return log_likelihood, responsibilities.sum(-1), first, second

    size = max(WIDE_BLOCK_VALUES // d, 512)
    log_likelihood, sizes, first, second = sum_blocks(block, pattern.values.shape[1], size)
    return Sums(log_likelihood, sizes, sizes, first, second)


def _expanded_sums(pattern: Pattern, batch: Batch, whiten: Array, peaks: Array, terms: Terms) -> Sums:
    """Writes a block as 1, x and the products xᵢxⱼ; distances and sums are then one matrix product each."""
    s, k, _ = batch.means.shape
    coefficients = -2 * _coefficients(batch.means, whiten.mT @ whiten, terms).reshape(s * k, -1)

    def block(rows: slice) -> tuple[Array, ...]:
        features = _features(pattern, rows, terms)
        distances = (coefficients @ features).reshape(s, k, -1)
        weights, sums = _weigh(distances, batch, peaks, pattern, rows)
        return weights @ features.T, *sums

    size = block_rows(4 * s * k + coefficients.shape[1])
    of_features, log_likelihood, sizes, *rest = sum_blocks(block, pattern.values.shape[1], size)
    masses, first, second = _about_means(of_features, batch.means, terms)
    return Sums(log_likelihood, sizes, masses, first, second, *rest)


def _plain_expanded_sums(pattern: Pattern, means: Array, whiten: Array, peaks: Array, terms: Terms) -> Sums:
    """The expanded form for normal bells, whose whole log density is one matrix product."""
    s, k, _ = means.shape
    precision = whiten.mT @ whiten
    coefficients = _coefficients(means, precision, terms)
    coefficients[..., 0] += peaks

    # Most of the time goes on exp. Measuring densities against the bell that covers the data best saves one.
    each = np.arange(s)[:, None]
    order = np.argsort(diagonal(precision).sum(-1) / 2 - coefficients[..., 0])
    coefficients = coefficients[each, order]
    reference = coefficients[:, 0]
    relative = (coefficients - reference[:, None]).reshape(s * k, -1)

    def block(rows: slice) -> tuple[Array, ...]:
        features = _features(pattern, rows, terms)
        flat = relative @ features
        log_likelihood = _normalise_relative(flat.reshape(s, k, -1), _counts(pattern, rows))
        return log_likelihood, row_products(flat, features)

    log_likelihood, flat = sum_blocks(block, pattern.values.shape[1], block_rows(s * k + relative.shape[1]))
    of_features = np.empty(coefficients.shape)
    of_features[each, order] = flat.reshape(s, k, -1)
    log_likelihood = log_likelihood + np.vecdot(reference, of_features.sum(1))
    sizes, first, second = _about_means(of_features, means, terms)
    if terms is Terms.POOLED:  # the quadratic term is the same for every bell, so it is summed once
        log_likelihood = log_likelihood - (precision[:, 0] * pattern.second_moment).sum((-2, -1)) / 2
        second[np.arange(s), sizes.argmax(-1)] += pattern.second_moment
    return Sums(log_likelihood, sizes, sizes, first, second)


def _line_sums(pattern: Pattern, means: Array, whiten: Array, peaks: Array) -> Sums:
    """The same for one mixture on one long column, where passes over memory cost more than exp does.

    Horner's rule needs no array of features, and the reference bell's row is written only once.
    """
    k = means.shape[1]
    precision = np.square(whiten)
    coefficients = _coefficients(means, precision, Terms.ALL)[0]  # (K, 3)
    coefficients[:, 0] += peaks[0]
    order = np.argsort(precision.ravel() / 2 - coefficients[:, 0])
    reference = coefficients[order[0]]
    constant, linear, quadratic = (coefficients[order[1:]] - reference).T[..., None]

    def block(rows: slice) -> tuple[Array, ...]:
        x = pattern.values[0, rows]
        counts = _counts(pattern, rows)
        terms = np.empty((k, len(x)))
        first = terms[0]
        others = np.multiply(quadratic, x, out=terms[1:])
        others += linear
        others *= x
        others += constant
        highest = max(others.max(), 0)
        if highest < LARGEST_EXPONENT:
            np.exp(others, out=others)
            np.add(others[0] if k == 2 else others.sum(0), 1, out=first)
            log_likelihood = _sum_of_logs(terms[:1], counts, highest + np.log(k))
            others *= np.divide(1.0 if counts is None else counts, first, out=first)
        else:
            first[:] = 0
            log_likelihood = normalise(terms[None], counts)
        return log_likelihood, np.stack([terms.sum(1), np.vecdot(terms, x), np.vecdot(terms, x * x)], 1)

    log_likelihood, in_order = sum_blocks(block, pattern.values.shape[1], LINE_BLOCK_VALUES // min(k, 4), per_task=2)
    of_features = in_order[None, np.argsort(order)]
    sizes, first, second = _about_means(of_features, means, Terms.ALL)
    return Sums(log_likelihood + reference @ in_order.sum(0), sizes, sizes, first, second)


def _coefficients(means: Array, precision: Array, terms: Terms) -> Array:
    """(S, K, F): what multiplies the F features to give −½ of each squared distance."""
    i, j, halves = _pairs(means.shape[-1], terms)
    linear = (precision @ means[..., None])[..., 0]
    constant = (linear * means).sum(-1, keepdims=True) / -2
    return np.concatenate([constant, linear, precision[..., i, j] * halves], -1)


def _about_means(of_features: Array, means: Array, terms: Terms) -> tuple[Array, Array, Array]:
    """Masses, and first and second moments about the means, from the sums (S, K, F) of the features."""
    s, k, d = means.shape
    i, j, _ = _pairs(d, terms)
    masses = of_features[..., 0]
    raw = of_features[..., 1 : d + 1]
    first = raw - masses[..., None] * means
    second = np.zeros((s, k, d, d))
    second[..., i, j] = second[..., j, i] = of_features[..., d + 1 :]
    second -= outer(raw, means) + outer(means, first)
    if terms is Terms.DIAGONAL:
        second *= np.eye(d)
    return masses, first, second


@cache
def _pairs(d: int, terms: Terms) -> tuple[Array, Array, Array]:
    """The two columns of each product feature, and its factor in −½ xᵀ P x."""
    if terms is Terms.ALL:
        i, j = np.triu_indices(d)
    else:
        i = j = np.arange(d if terms is Terms.DIAGONAL else 0)
    return i, j, np.where(i == j, -0.5, -1.0)


def _features(pattern: Pattern, rows: slice, terms: Terms) -> Array:
    """(F, B): ones, the values, and the products of `_pairs`."""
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


def _counts(pattern: Pattern, rows: slice) -> Array | None:
    return None if pattern.counts is None else pattern.counts[rows]


def normalise(terms: Array, counts: Array | None) -> Array:
    """Turns log densities (S, K, B) into counted responsibilities in place, and returns the log-likelihoods (S)."""
    top = terms.max(1)
    terms -= top[:, None]
    np.exp(terms, out=terms)
    return _divide(terms, counts, 0) + (top.sum(-1) if counts is None else top @ counts)


def normalise_in_strata(terms: Array, batch: Batch, counts: Array | None, strata: Array | None) -> tuple[Array, Any]:
    """The same with each row's own priors. It also returns the responsibilities' sums by stratum (S, T, C)."""
    if batch.priors is None or strata is None:
        return normalise(terms, counts), 0.0
    terms += batch.prior_offsets(strata)
    return normalise(terms, counts), by_stratum(terms, strata, batch.priors.shape[1])


def _normalise_relative(terms: Array, counts: Array | None) -> Array:
    """The same in fewer passes, where the first bell's log density is 0 in every row."""
    highest = terms.max()
    if not highest < LARGEST_EXPONENT:
        return normalise(terms, counts)
    terms[:, 0] = 1
    np.exp(terms[:, 1:], out=terms[:, 1:])
    return _divide(terms, counts, highest)


def _divide(densities: Array, counts: Array | None, highest: float) -> Array:
    """Divides densities (S, K, B) by their sums, and returns Σ log of those. A row's largest is 1 to exp(highest)."""
    total = densities.sum(1)
    log_likelihood = _sum_of_logs(total, counts, highest + np.log(densities.shape[1] + 1))
    densities *= np.divide(1.0 if counts is None else counts, total, out=total)[:, None]
    return log_likelihood


def _sum_of_logs(totals: Array, counts: Array | None, highest: float) -> Array:
    """Of totals (S, B) from 1 to exp(highest). One logarithm serves as many as can be multiplied without overflow."""
    if counts is not None:
        return np.log(totals) @ counts
    together = int(min(max(LARGEST_EXPONENT // highest, 1), 16))
    cut = totals.shape[1] // together * together
    products = totals[:, :cut].reshape(len(totals), together, -1).prod(1)
    return np.log(products).sum(-1) + np.log(totals[:, cut:]).sum(-1)

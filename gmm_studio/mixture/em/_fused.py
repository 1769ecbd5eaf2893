"""Quicker ways to the same E-step, for normal components with one set of weights and every cell a number.

Each is tested equal to `steps.term_by_term`, and is here only because it is at least 1.4 times faster.
"""

from collections.abc import Callable

import numpy as np

from gmm_studio.arrays import LEAST_EXPONENT, Array, diagonal, normalise, whitening
from gmm_studio.mixture.blocks import block_rows, row_products, sum_blocks
from gmm_studio.mixture.distribution import log_heights, log_peak
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.observations import Observations, Pattern
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms import quadratic
from gmm_studio.mixture.terms.measurements import in_scaled_units
from gmm_studio.mixture.terms.term import Statistics

LONG = 3_000  # rows; with fewer, saving an exp costs more in calls than it gains
WIDE_BLOCK_VALUES = 60_000
NEGLIGIBLE = 1e-20  # of a component's largest responsibility in a block: less than the sums' own rounding
LARGEST_EXPONENT = 680  # exp overflows at 709


def statistics(data: Observations, batch: Batch, products: Products) -> Statistics | None:
    """None if no kernel suits."""
    if batch.of_terms or data.roles or data.hidden or not data.complete:
        return None
    (rows,) = data.patterns
    scaled = in_scaled_units(batch, data.stats)
    log_weights = np.log(batch.weights) - data.stats.log_volume
    if products is Products.DIAGONAL and batch.d > 1 and (found := _upright(rows, scaled, log_weights)):
        return found | {"sizes": found["masses"]}
    if products is Products.POOLED:
        whiten = whitening(scaled.covariances[:, :1]).repeat(batch.k, 1)
    else:
        whiten = whitening(scaled.covariances)
    peaks = log_weights + log_heights(whiten, None)
    if not quadratic.pays(batch, data):
        found = _small(rows, scaled.means, whiten, peaks)
    elif quadratic.is_wide(batch.d, products):
        found = _wide(rows, scaled.means, whiten, peaks)
    elif not quadratic.keeps_digits(scaled, whiten):
        return None
    else:
        found = _expanded(rows, scaled.means, whiten, peaks, products)
    return found | {"sizes": found["masses"]}


def _small(pattern: Pattern, means: Array, whiten: Array, peaks: Array) -> Statistics:
    """Every row at once, in as few calls as can be. On a small table the calls take longer than the arithmetic."""
    offsets = pattern.values - means[..., None]  # (S, K, D, N)
    work = whiten * offsets if len(pattern.values) == 1 else whiten @ offsets
    responsibilities = peaks[..., None] - np.square(work, out=work).sum(2) / 2
    log_likelihood = normalise(responsibilities, pattern.counts)
    np.multiply(offsets, responsibilities[:, :, None], out=work)
    moments = {"masses": responsibilities.sum(-1), "first": work.sum(-1), "second": work @ offsets.mT}
    return moments | {"log_likelihood": log_likelihood}


def _wide(pattern: Pattern, means: Array, whiten: Array, peaks: Array) -> Statistics:
    """One component at a time. In many columns most of them can skip any one row."""
    s, k, d = means.shape

    def of_block(rows: slice) -> Statistics:
        block = pattern.take(rows)
        values = np.ascontiguousarray(block.values.T)
        offsets = np.empty(values.shape)
        work = np.empty(values.shape)
        distances = np.empty((s, k, len(values)))
        for component in np.ndindex(s, k):
            np.subtract(values, means[component], out=offsets)
            np.matmul(offsets, whiten[component].T, out=work)
            np.vecdot(work, work, out=distances[component])
        responsibilities = peaks[..., None] - distances / 2
        log_likelihood = normalise(responsibilities, block.counts)
        matters = responsibilities > NEGLIGIBLE * responsibilities.max(-1, keepdims=True)
        roots = np.sqrt(responsibilities)
        first = np.empty((s, k, d))
        second = np.empty((s, k, d, d))
        for component in np.ndindex(s, k):
            root = roots[component][matters[component]]
            weighted = (values[matters[component]] - means[component]) * root[:, None]
            first[component] = root @ weighted
            second[component] = weighted.T @ weighted
        return {"log_likelihood": log_likelihood, "masses": responsibilities.sum(-1), "first": first, "second": second}

    return sum_blocks(of_block, pattern.size, max(WIDE_BLOCK_VALUES // d, 512))


def _expanded(pattern: Pattern, means: Array, whiten: Array, peaks: Array, products: Products) -> Statistics:
    """The whole of log p(row, k) is one matrix product."""
    precision = whiten.mT @ whiten.copy()  # numpy is three times slower when both are one array
    coefficients = quadratic.coefficients(means, precision, products)
    coefficients[..., 0] += peaks
    log_likelihood, of_features = _feature_sums(pattern, coefficients, diagonal(precision), products)
    moments = quadratic.about_means(of_features, means, products)
    if products is Products.POOLED:  # the quadratic term is the same for every component, so it is summed once
        log_likelihood = log_likelihood - (precision[:, 0] * pattern.second_moment).sum((-2, -1)) / 2
        moments["second"][np.arange(len(means)), moments["masses"].argmax(-1)] += pattern.second_moment
    return moments | {"log_likelihood": log_likelihood}


def _upright(pattern: Pattern, scaled: Batch, log_weights: Array) -> Statistics | None:
    """The same where the covariances are diagonal, so that no matrix is needed."""
    precisions = 1 / diagonal(scaled.covariances)
    linear = precisions * scaled.means
    squares = np.vecdot(linear, scaled.means)
    if not squares.max() < quadratic.LARGEST_CANCELLATION:
        return None
    constant = log_weights + log_peak(scaled.d, None) + (np.log(precisions).sum(-1) - squares) / 2
    coefficients = np.concatenate([constant[..., None], linear, precisions / -2], -1)
    log_likelihood, of_features = _feature_sums(pattern, coefficients, precisions, Products.DIAGONAL)
    return quadratic.about_means(of_features, scaled.means, Products.DIAGONAL) | {"log_likelihood": log_likelihood}


def _feature_sums(pattern: Pattern, coefficients: Array, precisions: Array, products: Products) -> tuple[Array, Array]:
    """The log-likelihoods (S), and each component's sums of the features (S, K, F). `precisions` are (S, K, D)."""
    if pattern.size < LONG:
        return _summed(pattern, coefficients, products, normalise)
    # Most of the time goes on exp. Measuring densities against the component that covers the data best saves one.
    order = np.arange(len(coefficients))[:, None], np.argsort(precisions.sum(-1) / 2 - coefficients[..., 0])
    ordered = coefficients[order]
    sums = np.empty(coefficients.shape)
    log_likelihood, sums[order] = _summed(pattern, ordered - ordered[:, :1], products, _normalise_relative)
    return log_likelihood + np.vecdot(ordered[:, 0], sums.sum(1)), sums


def _summed(
    pattern: Pattern, coefficients: Array, products: Products, normalised_by: Callable[[Array, Array | None], Array]
) -> tuple[Array, Array]:
    s, k, f = coefficients.shape

    def of_block(rows: slice) -> Statistics:
        block = pattern.take(rows)
        features = quadratic.features(block, products)
        flat = coefficients.reshape(s * k, f) @ features
        log_likelihood = normalised_by(flat.reshape(s, k, -1), block.counts)
        return {"log_likelihood": log_likelihood, "features": row_products(flat, features)}

    sums = sum_blocks(of_block, pattern.size, block_rows(s * k + f))
    return sums["log_likelihood"], sums["features"].reshape(s, k, f)


def _normalise_relative(densities: Array, counts: Array | None) -> Array:
    """`normalise` in fewer passes, where the first component's log density is 0 in every row."""
    highest = densities.max()
    if not highest < LARGEST_EXPONENT:
        return normalise(densities, counts)
    densities[:, 0] = 1
    others = densities[:, 1:]
    np.exp(others.clip(LEAST_EXPONENT, highest, others), out=others)
    totals = densities.sum(1)
    log_likelihood = _sum_of_logs(totals, counts, highest + np.log(densities.shape[1] + 1))
    densities *= np.divide(1.0 if counts is None else counts, totals, out=totals)[:, None]
    return log_likelihood


def _sum_of_logs(totals: Array, counts: Array | None, highest: float) -> Array:
    """Of totals (S, B) from 1 to exp(highest). One logarithm serves as many as can be multiplied without overflow."""
    if counts is not None:
        return np.log(totals) @ counts
    together = int(min(max(LARGEST_EXPONENT // highest, 1), 16))
    cut = totals.shape[1] // together * together
    products = totals[:, :cut].reshape(len(totals), together, -1).prod(1)
    return np.log(products).sum(-1) + np.log(totals[:, cut:]).sum(-1)

"""The expanded form: with a row written as 1, x and the products xᵢxⱼ, distances and sums are matrix products."""

from functools import cache

import numpy as np

from gmm_studio.arrays import Array, outer
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.observations import Observations, Pattern
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms.term import Statistics

WIDE = 24  # columns, from which the products of all pairs cost more than they save
FEW_VALUES = 12_000  # of mixtures, components and cells; with fewer, setting the form up costs more than it saves
LARGEST_CANCELLATION = 1e7  # the expanded form loses this factor of precision at most


def pays(batch: Batch, data: Observations) -> bool:
    return batch.weights.size * data.values.size >= FEW_VALUES


def is_wide(d: int, products: Products) -> bool:
    return products is Products.ALL and d >= WIDE


def keeps_digits(scaled: Batch, whiten: Array) -> bool:
    """Tight components far from the centre would lose theirs, since the form squares before it subtracts."""
    reach = np.abs(whiten) @ (np.abs(scaled.means) + scaled.spreads)[..., None]
    return bool(np.square(reach).sum(-2).max() < LARGEST_CANCELLATION)


def coefficients(means: Array, precision: Array, products: Products) -> Array:
    """(S, K, F): what multiplies the F features to give −½ of each squared distance."""
    i, j, halves = _pairs(means.shape[-1], products)
    linear = (precision @ means[..., None])[..., 0]
    constant = (linear * means).sum(-1, keepdims=True) / -2
    return np.concatenate([constant, linear, precision[..., i, j] * halves], -1)


def features(block: Pattern, products: Products) -> Array:
    """(F, B): ones, the values, and their products."""
    if products is Products.POOLED:
        return block.with_ones
    if products not in block.kept:
        d, size = block.values.shape
        found = np.empty((1 + d + len(_pairs(d, products)[0]), size))
        found[: d + 1] = block.with_ones
        values = found[1 : d + 1]
        at = d + 1
        if products is Products.DIAGONAL:
            np.square(values, out=found[at:])
        else:
            for i in range(d):
                np.multiply(values[i], values[i:], out=found[at : at + d - i])
                at += d - i
        block.kept[products] = found
    return block.kept[products]


def about_means(of_features: Array, means: Array, products: Products) -> Statistics:
    """Masses, and first and second moments about the means, from the sums (S, K, F) of the features."""
    s, k, d = means.shape
    i, j, _ = _pairs(d, products)
    masses = of_features[..., 0]
    raw = of_features[..., 1 : d + 1]
    first = raw - masses[..., None] * means
    second = np.zeros((s, k, d, d))
    second[..., i, j] = second[..., j, i] = of_features[..., d + 1 :]
    second -= outer(raw, means) + outer(means, first)
    if products is Products.DIAGONAL:
        second *= np.eye(d)
    return {"masses": masses, "first": first, "second": second}


@cache
def _pairs(d: int, products: Products) -> tuple[Array, Array, Array]:
    """The two columns of each product feature, and its factor in −½ xᵀ P x."""
    if products is Products.ALL:
        i, j = np.triu_indices(d)
    else:
        i = j = np.arange(d if products is Products.DIAGONAL else 0)
    return i, j, np.where(i == j, -0.5, -1.0)

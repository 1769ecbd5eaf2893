"""The expanded form: with a row written as 1, x and the products xᵢxⱼ, distances and sums are matrix products."""

from functools import cache

import numpy as np

from gmm_studio.arrays import Array, diagonal_matrices
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.observations import Observations, Pattern
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms.term import Statistics

WIDE = 24  # columns, from which the products of all pairs cost more than they save
FEW_VALUES = 10_000  # of mixtures, components and cells; with fewer, setting the form up costs more than it saves
LARGEST_CANCELLATION = 1e7  # the expanded form loses this factor of precision at most


def pays(batch: Batch, data: Observations) -> bool:
    return batch.weights.size * data.values.size >= FEW_VALUES


def is_wide(d: int, products: Products) -> bool:
    return products is Products.ALL and d >= WIDE


def keeps_digits(scaled: Batch, whiten: Array) -> bool:
    """Tight components far from the centre would lose theirs, since the form squares before it subtracts."""
    reach = np.matvec(np.abs(whiten), np.abs(scaled.means) + scaled.spreads)
    return bool(np.vecdot(reach, reach).max() < LARGEST_CANCELLATION)


def coefficients(means: Array, precision: Array, products: Products) -> Array:
    """(S, K, F): what multiplies the F features to give −½ of each squared distance."""
    i, j, halves = _pairs(means.shape[-1], products)
    linear = np.matvec(precision, means)
    constant = np.vecdot(linear, means)[..., None] / -2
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
    d = means.shape[-1]
    masses = of_features[..., 0]
    raw = of_features[..., 1 : d + 1]
    first = raw - masses[..., None] * means
    if products is Products.DIAGONAL:
        second = diagonal_matrices(of_features[..., d + 1 :] - (raw + first) * means)
    else:
        second = np.stack([raw, means], -1) @ np.stack([-means, -first], -2)
    if products is Products.ALL:
        second += of_features[..., d + 1 :].take(_pair_of_each_cell(d), -1)
    return {"masses": masses, "first": first, "second": second}


@cache
def _pairs(d: int, products: Products) -> tuple[Array, Array, Array]:
    """The two columns of each product feature, and its factor in −½ xᵀ P x."""
    if products is Products.ALL:
        i, j = np.triu_indices(d)
    else:
        i = j = np.arange(d if products is Products.DIAGONAL else 0)
    return i, j, np.where(i == j, -0.5, -1.0)


@cache
def _pair_of_each_cell(d: int) -> Array:
    """(D, D): its place among the products of all pairs."""
    i, j = np.triu_indices(d)
    places = np.empty((d, d), int)
    places[i, j] = places[j, i] = np.arange(len(i))
    return places

"""New starts near a good fit: merge or drop a component, and split or add another. They are plain normal mixtures."""

from functools import cache

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, outer
from gmm_studio.mixture.density import log_peaks, log_terms, posterior
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.starts import LEAST_WEIGHT, with_one_split

# Each pair of odds is cumulative. They are even-handed, since no one move helps on every table.
NESTED_SPLIT = 0.12  # one component inside the other
LONGEST_AXIS_SPLIT = 0.3
ANY_AXIS_SPLIT = 0.45  # and otherwise along a random direction
ADD_NOT_SPLIT = 0.35
SPLIT_THE_MERGED = 0.25
MERGE_NOT_DROP = 0.8
SPLIT_OFFSET = 0.8  # spreads; the two halves then have the variance of the whole
ADDED_WEIGHT = 0.15  # of the component that owns the row
ADDED_WIDTHS = [0.06, 0.15, 0.4]  # of its covariance
WORST_EXPLAINED = 0.04  # of the rows


def without(mixture: Mixture, *gone: int) -> Mixture:
    return mixture.components([k for k in range(mixture.k) if k not in gone])


def as_start(mixture: Mixture) -> Mixture:
    """With weights that add up to 1, and none too small to grow."""
    return mixture.with_relative_weights(np.maximum(mixture.weights, LEAST_WEIGHT))


def merged(mixture: Mixture, i: int, j: int, data: Observations) -> Mixture:
    """With two components made one, which comes last."""
    both = mixture.components([i, j]).pooled().floored(data.stats.floor)
    return without(mixture, i, j).with_components(both)


def overlaps(mixture: Mixture, data: Observations) -> tuple[Array, Array, Array]:
    """Every pair of components, as two arrays (pairs), and the cosine between their responsibilities (pairs)."""
    responsibilities = posterior(mixture, data)[0]
    shared = (responsibilities * data.row_counts) @ responsibilities.T + 1e-12
    first, second = np.triu_indices(mixture.k, 1)
    return first, second, shared[first, second] / np.sqrt(shared[first, first] * shared[second, second])


def _split(mixture: Mixture, k: int, data: Observations, rng: Generator) -> Mixture:
    mean = mixture.means[k]
    covariance = mixture.covariances[k]
    kind = rng.random()
    if kind < NESTED_SPLIT:
        means = np.stack([mean, mean])
        covariances = np.stack([covariance * 0.3, covariance * 1.7])
    else:
        if kind < ANY_AXIS_SPLIT:
            lengths, axes = np.linalg.eigh(covariance / data.stats.spread_squared)
            axis = -1 if kind < LONGEST_AXIS_SPLIT else rng.integers(mixture.d)
            reach = axes[:, axis] * np.sqrt(max(lengths[axis], 0)) * data.stats.spread
        else:
            direction = rng.standard_normal(mixture.d)
            reach = np.linalg.cholesky(covariance) @ direction / np.linalg.norm(direction)
        means = mean + np.array([[-SPLIT_OFFSET], [SPLIT_OFFSET]]) * reach
        covariances = np.stack([covariance - SPLIT_OFFSET**2 * outer(reach, reach)] * 2)
    return without(mixture, k).with_components(Mixture(np.full(2, mixture.weights[k] / 2), means, covariances))


def _added(mixture: Mixture, data: Observations, chances: Array, rng: Generator) -> Mixture:
    """A small component on one row, shaped like the component that owns the row now."""
    row = data.take([rng.choice(data.rows, p=chances)])
    owner = log_terms(mixture, row.values).argmax()
    mean = np.where(np.isnan(row.values[:, 0]), mixture.means[owner], row.values[:, 0])
    narrow = mixture.covariances[owner] * rng.choice(ADDED_WIDTHS)
    return mixture.with_components(Mixture(mixture.weights[[owner]] * ADDED_WEIGHT, mean[None], narrow[None]))


def _row_chances(mixture: Mixture, data: Observations) -> Array:
    """(N): half by count, and half among the rows that the mixture explains worst."""
    log_density = posterior(mixture, data)[1]
    worst = data.row_counts * (log_density <= np.quantile(log_density, WORST_EXPLAINED))
    return (data.row_counts / data.total + worst / worst.sum()) / 2


def _one_more(mixture: Mixture, data: Observations, chances: Array, rng: Generator) -> Mixture:
    if rng.random() < ADD_NOT_SPLIT:
        return as_start(_added(mixture, data, chances, rng))
    odds = np.sqrt(mixture.weights)
    return as_start(_split(mixture, rng.choice(mixture.k, p=odds / odds.sum()), data, rng))


def grown(mixture: Mixture, data: Observations, count: int, rng: Generator) -> Batch:
    """Starts with one component more."""
    mixture = mixture.plain
    if data.roles:
        return with_one_split(mixture, data, count, rng, merging=False)
    chances = _row_chances(mixture, data)
    starts = [_one_more(mixture, data, chances, rng) for _ in range(count)]
    return Batch.of([*starts, *_on_the_worst_row(mixture, mixture, data, rng)])


def _on_the_worst_row(base: Mixture, fitted: Mixture, data: Observations, rng: Generator) -> list[Mixture]:
    """In a sample of many rows, a rare group has too little weight to be drawn by chance."""
    if data.total >= data.stats.whole:
        return []
    chances = np.zeros(data.rows)
    chances[posterior(fitted, data)[1].argmin()] = 1
    return [as_start(_added(base, data, chances, rng))]


def rearranged(mixture: Mixture, data: Observations, count: int, rng: Generator) -> Batch:
    """Split-and-merge starts with the same number of components. Components that overlap are merged most often."""
    mixture = mixture.plain
    if data.roles:
        return with_one_split(mixture, data, max(count, 1), rng, merging=True)
    first, second, overlap = overlaps(mixture, data)
    odds = np.sqrt(overlap) + 0.02
    chances = _row_chances(mixture, data)
    merging = cache(lambda pair: merged(mixture, int(first[pair]), int(second[pair]), data))
    starts = _on_the_worst_row(merging(odds.argmax()), mixture, data, rng)
    for pair in rng.choice(len(odds), count, p=odds / odds.sum()):
        kind = rng.random()
        if kind < SPLIT_THE_MERGED:
            starts.append(as_start(_split(merging(pair), mixture.k - 2, data, rng)))
        elif kind < MERGE_NOT_DROP:
            starts.append(_one_more(merging(pair), data, chances, rng))
        else:
            starts.append(_one_more(without(mixture, rng.choice([first[pair], second[pair]])), data, chances, rng))
    return Batch.of(starts)


def shrunk(mixture: Mixture, data: Observations) -> list[Mixture]:
    """Starts with one component fewer, which keep the tails and the background.

    The two pairs that overlap most are merged; and the lowest component, which may only be holding strays, is dropped.
    """
    first, second, overlap = overlaps(mixture, data)
    starts = [merged(mixture, first[pair], second[pair], data) for pair in np.argsort(-overlap)[:2]]
    lowest = int(log_peaks(mixture).argmin())
    return [as_start(start) for start in (*starts, without(mixture, lowest))]

"""New starts near a good fit: merge or drop a component, and split or add another. They are plain normal mixtures."""

from functools import cache, cached_property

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
NESTED_WIDTHS = np.array([0.3, 1.7])[:, None, None]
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


def _drawn(odds: Array, rng: Generator) -> int:
    """What `rng.choice` would give, without its checks, which take longer than the rest of a move."""
    running = odds.cumsum()
    return int(running.searchsorted(rng.random() * running[-1], "right"))


class _Moves:
    """Random ways to give one component more to a fit, or to what is left of it."""

    def __init__(self, fitted: Mixture, data: Observations, rng: Generator) -> None:
        self.fitted = fitted
        self.data = data
        self.rng = rng

    @cached_property
    def _posterior(self) -> tuple[Array, Array]:
        return posterior(self.fitted, self.data)

    @cached_property
    def _row_odds(self) -> Array:
        """(N): half by count, and half among the rows that the fit explains worst."""
        data = self.data
        log_density = self._posterior[1]
        is_worst = log_density <= np.sort(log_density)[int(WORST_EXPLAINED * (data.rows - 1))]
        worst = data.row_counts * is_worst
        return data.row_counts / data.total + worst / worst.sum()

    def one_more(self, mixture: Mixture) -> Mixture:
        if self.rng.random() < ADD_NOT_SPLIT:
            return self._added(mixture, self._row_odds)
        return self.split(mixture, _drawn(np.sqrt(mixture.weights), self.rng))

    def on_the_worst_row(self, mixture: Mixture) -> list[Mixture]:
        """In a sample of many rows, a rare group has too little weight to be drawn by chance."""
        if self.data.total >= self.data.stats.whole:
            return []
        return [self._added(mixture, np.arange(self.data.rows) == self._posterior[1].argmin())]

    def split(self, mixture: Mixture, k: int) -> Mixture:
        rng = self.rng
        columns = self.data.stats
        covariance = mixture.covariances[k]
        kind = rng.random()
        if kind < NESTED_SPLIT:
            reach = np.zeros(mixture.d)
        elif kind < ANY_AXIS_SPLIT:
            lengths, axes = np.linalg.eigh(covariance / columns.spread_squared)
            axis = -1 if kind < LONGEST_AXIS_SPLIT else rng.integers(mixture.d)
            reach = axes[:, axis] * np.sqrt(max(lengths[axis], 0)) * columns.spread
        else:
            direction = rng.standard_normal(mixture.d)
            reach = np.linalg.cholesky(covariance) @ direction / np.linalg.norm(direction)
        halves = mixture.components([*range(k), *range(k + 1, mixture.k), k, k])
        halves.weights[-2:] /= 2
        halves.means[-2] -= SPLIT_OFFSET * reach
        halves.means[-1] += SPLIT_OFFSET * reach
        if kind < NESTED_SPLIT:
            halves.covariances[-2:] *= NESTED_WIDTHS
        else:
            halves.covariances[-2:] -= SPLIT_OFFSET**2 * outer(reach, reach)
        return as_start(halves)

    def _added(self, mixture: Mixture, row_odds: Array) -> Mixture:
        """A small component on one row, shaped like the component that owns the row now."""
        place = _drawn(row_odds, self.rng)
        row = self.data.values[:, place]
        claims = self._posterior[0][:, place] if mixture is self.fitted else log_terms(mixture, row[:, None])
        more = mixture.components([*range(mixture.k), int(claims.argmax())])
        more.weights[-1] *= ADDED_WEIGHT
        np.copyto(more.means[-1], row, where=~np.isnan(row))
        more.covariances[-1] *= ADDED_WIDTHS[self.rng.integers(len(ADDED_WIDTHS))]
        return as_start(more)


def grown(mixture: Mixture, data: Observations, count: int, rng: Generator) -> Batch:
    """Starts with one component more."""
    mixture = mixture.plain
    if data.roles:
        return with_one_split(mixture, data, count, rng, merging=False)
    moves = _Moves(mixture, data, rng)
    starts = [moves.one_more(mixture) for _ in range(count)]
    return Batch.of([*starts, *moves.on_the_worst_row(mixture)])


def rearranged(mixture: Mixture, data: Observations, count: int, rng: Generator) -> Batch:
    """Split-and-merge starts with the same number of components. Components that overlap are merged most often."""
    mixture = mixture.plain
    if data.roles:
        return with_one_split(mixture, data, max(count, 1), rng, merging=True)
    first, second, overlap = overlaps(mixture, data)
    odds = np.sqrt(overlap) + 0.02
    moves = _Moves(mixture, data, rng)
    merging = cache(lambda pair: merged(mixture, int(first[pair]), int(second[pair]), data))
    starts = moves.on_the_worst_row(merging(odds.argmax()))
    for pair in rng.choice(len(odds), count, p=odds / odds.sum()):
        kind = rng.random()
        if kind < SPLIT_THE_MERGED:
            starts.append(moves.split(merging(pair), mixture.k - 2))
        elif kind < MERGE_NOT_DROP:
            starts.append(moves.one_more(merging(pair)))
        else:
            dropped = second[pair] if rng.integers(2) else first[pair]
            starts.append(moves.one_more(without(mixture, dropped)))
    return Batch.of(starts)


def shrunk(mixture: Mixture, data: Observations) -> list[Mixture]:
    """Starts with one component fewer, which keep the tails and the background.

    The two pairs that overlap most are merged; and the lowest component, which may only be holding strays, is dropped.
    """
    first, second, overlap = overlaps(mixture, data)
    starts = [merged(mixture, first[pair], second[pair], data) for pair in np.argsort(-overlap)[:2]]
    lowest = int(log_peaks(mixture).argmin())
    return [as_start(start) for start in (*starts, without(mixture, lowest))]

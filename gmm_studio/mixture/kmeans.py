"""K-Means as a generator of steps. Distances are in the data's units, over the cells that are filled."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.blocks import block_rows, row_products, sum_blocks
from gmm_studio.mixture.observations import Observations, Pattern, observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.search.starts import Cloud, Metric, lloyd, seed_rows

CAP = 500
STARTS = 24
MANY_ROWS = 50_000
MOVES_AHEAD = 12  # like the last, for which the rows far from any border are set aside
SMALL_MOVE = 0.02  # of the widest column's spread; before that, most rows would be near a border


@dataclass(frozen=True, eq=False)
class KMeans:
    """K-Means after one move."""

    centres: Array  # (K, D)
    inertia: float = 0.0  # of these centres, each row going to the nearest

    @staticmethod
    def rows_of(data: Observations) -> Observations:
        """K-Means knows no roles. To it the adjusters are further columns, and then each is in its own SDs."""
        if data.roles.adjusters is None and data.d:
            return data
        return observe(KMeans.values_of(data), data.counts, standardize=bool(data.d))

    @staticmethod
    def values_of(data: Observations) -> Array:
        """Where nothing is measured, it has the counts of events."""
        if data.d:
            return np.vstack([data.values, data.design[1:]])
        return np.vstack([term.numbers(cells) for term, cells in data.roles.cells.items()])

    @staticmethod
    def best_start(data: Observations, k: int, seed: int) -> "KMeans":
        """Of several k-means++ starts, the one that ends lowest on a sample."""
        sample = SearchSample(data, seed)
        cloud = Cloud(sample.rows)
        points = cloud.seen(Metric.RAW)
        seeds = seed_rows(points, cloud.fractions, sample.rng.random((k, sample.affordable(k, STARTS, 10))))
        members, centres = lloyd(points, cloud.fractions, points.T[seeds], 60)
        explained = ((members @ cloud.fractions) * (centres**2).sum(-1)).sum(-1)
        best = explained.round(12).argmax()
        return KMeans(cloud.around(seeds[[best]], 1).means[0][:, sample.columns])

    def steps(self, data: Observations) -> Iterator["KMeans"]:
        """This start and each move from it, until no centre moves."""
        stats = data.stats
        stretch = (stats.spread / stats.unit) ** 2
        scaled = (self.centres - stats.centre) / stats.spread
        assigners = [_Assigner(pattern, stretch[pattern.columns]) for pattern in data.patterns]
        for _ in range(CAP + 1):
            sums = np.zeros(scaled.shape)
            sizes = np.zeros(scaled.shape)
            inertia = 0.0
            for pattern, assigner in zip(data.patterns, assigners):
                seen = pattern.columns
                of_clusters = assigner.sums(scaled[:, seen])
                size, total = of_clusters[:, 0], of_clusters[:, 1:]
                sums[:, seen] += total
                sizes[:, seen] += size[:, None]
                within = (size[:, None] * scaled[:, seen] - 2 * total) * scaled[:, seen]
                inertia += float((np.diag(pattern.second_moment) + within.sum(0)) @ stretch[seen])
            yield KMeans(scaled * stats.spread + stats.centre, max(inertia, 0.0))
            moved = np.where(sizes > 0, sums / np.maximum(sizes, 1e-300), scaled)  # an empty cluster stays put
            if np.abs(moved - scaled).max() < 1e-12:
                return
            scaled = moved

    def squared_distances(self, values: Array, unit: Array) -> Array:
        """(K, N): from the centres to the values (D, N), in each column's unit (D)."""
        total = np.zeros((len(self.centres), values.shape[1]))
        for column, places, length in zip(values, self.centres.T, unit):
            gaps = np.square((column - places[:, None]) / length)
            total += np.nan_to_num(gaps, copy=False) if np.isnan(column).any() else gaps
        return total

    def clusters(self, values: Array, unit: Array) -> Array:
        """(N): each row's nearest centre."""
        size = block_rows(4 * len(self.centres))
        blocks = (values[:, start : start + size] for start in range(0, max(values.shape[1], 1), size))
        return np.concatenate([self.squared_distances(block, unit).argmin(0).astype(np.int16) for block in blocks])

    def as_mixture(self, data: Observations) -> Mixture:
        """K-Means is a mixture of equal round components, as wide as its clusters are on average."""
        k = len(self.centres)
        least = 1e-12 * np.max(data.stats.spread / data.stats.unit) ** 2
        variance = max(self.inertia / data.total / data.d, least)
        return Mixture(np.full(k, 1 / k), self.centres, np.tile(np.diag(variance * data.stats.unit**2), (k, 1, 1)))


class _Assigner:
    """Once the centres move little, a row far from every border cannot change its cluster, and is summed only once."""

    def __init__(self, pattern: Pattern, stretch: Array) -> None:
        self.pattern = self.near = pattern
        self.stretch = stretch
        self.of_the_far: Any = 0
        self.last: Any = np.inf
        self.anchor: Any = np.inf  # the centres when the far rows were set aside
        self.reach = 0.0  # how far they may move from there

    def sums(self, centres: Array) -> Array:
        """(K, 1 + D): each cluster's size, and the sum of its rows."""

        def farthest_from(others: Array) -> float:
            return np.sqrt(np.square(centres - others) @ self.stretch).max()

        if self.pattern.size >= MANY_ROWS and farthest_from(self.anchor) >= self.reach:
            self.near, self.of_the_far, self.reach = self.pattern, 0, 0.0
            if (move := farthest_from(self.last)) < SMALL_MOVE * np.sqrt(self.stretch.max()):
                self._set_aside(centres, MOVES_AHEAD * move)
        self.last = centres
        return self.of_the_far + self._assigned(self.near, centres)

    def _set_aside(self, centres: Array, reach: float) -> None:
        pattern = self.pattern
        is_near = np.empty(pattern.size, bool)
        whole = self._assigned(pattern, centres, is_near, reach)
        places = np.flatnonzero(is_near)
        counts = None if pattern.counts is None else pattern.counts[places]
        self.near = Pattern(places, pattern.columns, pattern.with_ones.take(places, 1), counts)
        self.of_the_far = whole - self._assigned(self.near, centres)
        self.anchor, self.reach = centres, reach

    def _assigned(self, pattern: Pattern, centres: Array, is_near: Array | None = None, reach: float = 0) -> Array:
        """`is_near` (N) is filled with whether a second centre is less than twice `reach` farther than the first."""
        pull = centres * self.stretch
        coefficients = np.column_stack([-(pull * centres).sum(1) / 2, pull])

        def block(rows: slice) -> dict[str, Array]:
            values = pattern.with_ones[:, rows]
            nearness = coefficients @ values  # half of: the row's squared length, less its squared distance
            best = nearness.max(0)
            if is_near is not None:
                distances = np.sqrt(np.maximum(self.stretch @ np.square(values[1:]) - 2 * best, 0))
                is_near[rows] = (nearness >= best - 2 * reach * (distances + reach)).sum(0, np.int8) > 1
            members = nearness == best
            if np.count_nonzero(members) > values.shape[1]:  # a tie goes to the first centre
                members &= np.cumsum(members, 0) == 1
            np.copyto(nearness, members)
            if pattern.counts is not None:
                nearness *= pattern.counts[rows]
            return {"sums": row_products(nearness, values)}

        return sum_blocks(block, pattern.size, block_rows(sum(centres.shape)))["sums"]

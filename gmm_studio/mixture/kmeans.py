"""K-Means as a generator of steps. Distances are in the data's units, over the cells that are filled."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.blocks import block_rows, row_products, sum_blocks
from gmm_studio.mixture.observations import Observations, Pattern, observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.search.starts import Cloud, Metric, lloyd, seed_rows

CAP = 500
STARTS = 24


@dataclass(frozen=True, eq=False)
class KMeans:
    """K-Means after one move."""

    centres: Array  # (K, D)
    inertia: float = 0.0  # of these centres, each row going to the nearest

    @staticmethod
    def rows_of(data: Observations) -> Observations:
        """K-Means knows no roles. To it the adjusters are further columns, and then each is in its own SDs."""
        if data.roles.adjusters is None:
            return data
        return observe(np.vstack([data.values, data.roles.adjusters]), data.counts, standardize=True)

    @staticmethod
    def best_start(data: Observations, k: int, seed: int) -> "KMeans":
        """Of several k-means++ starts, the one that ends lowest on a sample."""
        sample = SearchSample(data, seed)
        cloud = Cloud(sample.rows)
        points = cloud.seen(Metric.RAW)
        seeds = seed_rows(points, cloud.fractions, k, sample.affordable(k, STARTS, 10), sample.rng)
        members, centres = lloyd(points, cloud.fractions, points.T[seeds], 60)
        explained = ((members @ cloud.fractions) * (centres**2).sum(-1)).sum(-1)
        best = explained.round(12).argmax()
        return KMeans(cloud.around(seeds[[best]], 1).means[0][:, sample.columns])

    def steps(self, data: Observations) -> Iterator["KMeans"]:
        """This start and each move from it, until no centre moves."""
        stats = data.stats
        stretch = (stats.spread / stats.unit) ** 2
        scaled = (self.centres - stats.centre) / stats.spread
        for _ in range(CAP + 1):
            sums = np.zeros(scaled.shape)
            sizes = np.zeros(scaled.shape)
            inertia = 0.0
            for pattern in data.patterns:
                seen = pattern.columns
                size, total = _assign(pattern, scaled[:, seen], stretch[seen])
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


def _assign(pattern: Pattern, centres: Array, stretch: Array) -> tuple[Array, Array]:
    """Each cluster's size (K) and the sum of its rows (K, D)."""
    pull = centres * stretch
    coefficients = np.column_stack([-(pull * centres).sum(1) / 2, pull])

    def block(rows: slice) -> dict[str, Array]:
        values = pattern.with_ones[:, rows]
        nearness = coefficients @ values
        members = nearness == nearness.max(0)
        if np.count_nonzero(members) > values.shape[1]:  # a tie goes to the first centre
            members &= np.cumsum(members, 0) == 1
        np.copyto(nearness, members)
        if pattern.counts is not None:
            nearness *= pattern.counts[rows]
        return {"sums": row_products(nearness, values)}

    sums = sum_blocks(block, pattern.size, block_rows(sum(centres.shape)))["sums"]
    return sums[:, 0], sums[:, 1:]

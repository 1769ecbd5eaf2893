"""K-Means as a generator of steps. Distances are in the data's units, over the cells that are filled."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.blocks import block_rows, row_products, sum_blocks
from gmm_studio.mixture.density import squared_distances
from gmm_studio.mixture.observations import Observations, Pattern
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.search.starts import Cloud, Metric, lloyd, seed_rows
from gmm_studio.work import Work

CAP = 500
STARTS = 24


@dataclass(frozen=True, eq=False)
class KMeansStep:
    """K-Means after one move."""

    centres: Array  # (K, D)
    inertia: float  # of these centres, each row going to the nearest


def centre_distances(centres: Array, values: Array, unit: Array) -> Array:
    """Squared distances (K, N) from the centres (K, D) to the values (D, N), in each column's unit (D)."""
    total = np.zeros((len(centres), values.shape[1]))
    for column, places, length in zip(values, centres.T, unit):
        gaps = np.square((column - places[:, None]) / length)
        total += np.nan_to_num(gaps, copy=False) if np.isnan(column).any() else gaps
    return total


def nearest_centres(centres: Array, values: Array, unit: Array) -> Array:
    """Each row's cluster (N)."""
    size = block_rows(4 * len(centres))
    parts = [
        centre_distances(centres, values[:, start : start + size], unit).argmin(0).astype(np.int16)
        for start in range(0, max(values.shape[1], 1), size)
    ]
    return np.concatenate(parts)


def as_mixture(centres: Array, inertia: float, data: Observations) -> Mixture:
    """K-Means is a mixture of equal round components, as wide as its clusters are on average."""
    k = len(centres)
    least = 1e-12 * np.max(data.stats.spread / data.stats.unit) ** 2
    variance = max(inertia / data.total / data.d, least)
    return Mixture(np.full(k, 1 / k), centres, np.tile(np.diag(variance * data.stats.unit**2), (k, 1, 1)))


def hardened(mixture: Mixture, distance: float) -> Mixture:
    """Equal components narrowed alike until the farthest are this squared distance apart. That moves no border."""
    apart = squared_distances(mixture, mixture.means.T).max()
    return replace(mixture, covariances=mixture.covariances * np.clip(apart / distance, 1e-12, 1))


def best_centres(data: Observations, k: int, seed: int) -> Array:
    """Of several k-means++ starts (K, D), the one that ends lowest on a sample."""
    sample = SearchSample(data, seed)
    cloud = Cloud(sample.rows)
    points = cloud.seen(Metric.RAW)
    seeds = seed_rows(points, cloud.fractions, k, sample.affordable(k, STARTS, 10), sample.rng)
    members, centres = lloyd(points, cloud.fractions, points.T[seeds], 60)
    explained = ((members @ cloud.fractions) * (centres**2).sum(-1)).sum(-1)
    best = explained.round(12).argmax()
    return cloud.around(seeds[[best]], 1).means[0][:, sample.columns]


def run_kmeans(data: Observations, centres: Array) -> Work[None]:
    """Yields a KMeansStep for the start and for each move, until no centre moves."""
    stats = data.stats
    stretch = (stats.spread / stats.unit) ** 2
    scaled = (centres - stats.centre) / stats.spread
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
        yield KMeansStep(scaled * stats.spread + stats.centre, max(inertia, 0.0))
        moved = np.where(sizes > 0, sums / np.maximum(sizes, 1e-300), scaled)  # an empty cluster stays put
        if np.abs(moved - scaled).max() < 1e-12:
            return
        scaled = moved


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

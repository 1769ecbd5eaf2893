"""First parameters for EM, many at once along a leading axis."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from gmm_studio.mixture.maximisation import lifted
from gmm_studio.mixture.model import Array, Mixture, joined, outer
from gmm_studio.mixture.observations import Observations


class Cloud:
    """The rows as starts see them: centred, scaled, and with empty cells put at the column's centre."""

    def __init__(self, data: Observations) -> None:
        self.scales = data.scales
        self.shares = data.weights / data.total
        self.points = np.nan_to_num(data.scaled())
        offsets = self.points - (self.points @ self.shares)[:, None]
        scatter = (offsets * self.shares) @ offsets.T
        self.covariance = lifted(scatter, self.scales.floor / self.scales.spread**2)[0]

    def seen(self, metric: str) -> Array:
        if metric == "whitened":
            return np.linalg.solve(np.linalg.cholesky(self.covariance), self.points)
        lengths = self.scales.spread / self.scales.unit
        return self.points * (lengths / lengths.max())[:, None] if metric == "raw" else self.points

    def mixtures(self, weights: Array, means: Array, covariances: Array) -> Mixture:
        spread = self.scales.spread
        return Mixture(weights, means * spread + self.scales.centre, covariances * outer(spread, spread))

    def around(self, rows: Array, width: float) -> Mixture:
        """Equal components centred on the given rows (S, K)."""
        covariances = np.tile(self.covariance * width, (*rows.shape, 1, 1))
        return self.mixtures(np.full(rows.shape, 1 / rows.shape[1]), self.points.T[rows], covariances)

    def from_groups(self, members: Array) -> Mixture:
        """The moments of each group in `members` (S, K, N), steadied by a little of their pooled covariance."""
        shares = (members + 1e-9) * self.shares
        weights = shares.sum(-1)
        means = shares @ self.points.T / weights[..., None]
        second = np.stack([(one[:, None] * self.points) @ self.points.T for one in shares])
        covariances = second / weights[..., None, None] - outer(means, means)
        pooled = (covariances * weights[..., None, None]).sum(1, keepdims=True)
        weights = np.maximum(weights, 1e-3)
        return self.mixtures(weights / weights.sum(-1, keepdims=True), means, 0.95 * covariances + 0.05 * pooled)


def _pick(chances: Array, rng: Generator) -> Array:
    running = np.cumsum(chances + 1e-300, -1)
    return (running < rng.random((len(chances), 1)) * running[:, -1:]).sum(-1)


def seed_rows(points: Array, shares: Array, k: int, count: int, rng: Generator, spread_out: bool = True) -> Array:
    """Different rows (count, K): at random, or as k-means++ does, in proportion to squared distance."""
    rows = []
    nearest = np.full((count, points.shape[1]), np.inf)
    chances = np.broadcast_to(shares, nearest.shape)
    for _ in range(k):
        rows.append(_pick(chances, rng))
        nearest = np.minimum(nearest, sum((column - column[rows[-1], None]) ** 2 for column in points))
        chances = shares * (nearest if spread_out else nearest > 0)
    return np.stack(rows, 1)


def lloyd(points: Array, shares: Array, centres: Array, iterations: int) -> tuple[Array, Array]:
    """K-Means from each set of centres (S, K, D): the membership (S, K, N) and the centres."""
    weighted = (points * shares).T
    for _ in range(iterations + 1):
        nearness = centres @ points - (centres**2).sum(-1, keepdims=True) / 2
        members = (nearness == nearness.max(1, keepdims=True)).astype(float)
        sizes = (members @ shares)[..., None]
        before = centres
        centres = np.where(sizes > 0, members @ weighted / np.maximum(sizes, 1e-300), centres)
        if np.array_equal(centres, before):
            break
    return members, centres


def from_kmeans(cloud: Cloud, k: int, count: int, rng: Generator, metric: str, iterations: int = 30) -> Mixture:
    points = cloud.seen(metric)
    seeds = seed_rows(points, cloud.shares, k, count, rng)
    return cloud.from_groups(lloyd(points, cloud.shares, points.T[seeds], iterations)[0])


def from_rows(cloud: Cloud, k: int, count: int, rng: Generator, spread_out: bool, width: float) -> Mixture:
    return cloud.around(seed_rows(cloud.points, cloud.shares, k, count, rng, spread_out), width)


def from_slices(cloud: Cloud, k: int, count: int, rng: Generator) -> Mixture:
    """Cuts the whitened cloud across random directions, which finds long groups that lie side by side."""
    points = cloud.seen("whitened")
    members = []
    for _ in range(count):
        lines = rng.standard_normal((4, len(points))) @ points
        lines = (lines - (lines @ cloud.shares)[:, None]) / (lines.std(1, keepdims=True) + 1e-300)
        line = lines[(lines**4 @ cloud.shares).argmin()][None]  # the flattest of a few is the likeliest to be lumpy
        members.append(lloyd(line, cloud.shares, line.T[seed_rows(line, cloud.shares, k, 1, rng)], 4)[0][0])
    return cloud.from_groups(np.stack(members))


Starter = Callable[[Cloud, int, int, Generator], Mixture]
SINGLE_STARTS: dict[str, Starter] = {
    "kmeans++": partial(from_rows, spread_out=True, width=0.25),
    "kmeans": partial(from_kmeans, metric="raw"),
    "random": partial(from_rows, spread_out=False, width=1.0),
}
_VARIED: list[Starter] = [
    partial(from_kmeans, metric="scaled", iterations=8),
    partial(from_kmeans, metric="whitened", iterations=12),
    SINGLE_STARTS["kmeans++"],
    partial(from_kmeans, metric="raw", iterations=8),
    from_slices,
    partial(from_kmeans, metric="whitened", iterations=0),
    partial(from_rows, spread_out=False, width=0.3),
    partial(from_kmeans, metric="scaled", iterations=0),
]


def varied(cloud: Cloud, k: int, count: int, rng: Generator) -> Mixture:
    shares = [len(range(place, count, len(_VARIED))) for place in range(len(_VARIED))]
    return joined([starter(cloud, k, share, rng) for starter, share in zip(_VARIED, shares) if share])

"""First parameters for EM, a batch at a time."""

from collections.abc import Callable
from enum import Enum
from functools import partial

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, normalise, outer
from gmm_studio.mixture.covariances import floored
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.steps import m_step, statistics_given
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.slopes import overall_slopes

LEAST_WEIGHT = 1e-3  # a component that starts with less may never win a row
POOLED_SHARE = 0.05  # of a start's covariance, so that a cluster of a few rows is not flat
SMOOTHING = 0.03  # of every row's membership, so that no start calls an answer impossible
STEPS_WITH_ERRORS = 2  # the first finds the means, and the second the spreads about them


class Metric(Enum):
    """How a K-Means start measures distance."""

    RAW = "in the columns' own units"
    SCALED = "in each column's spread"
    WHITENED = "with the correlations removed too"


class Cloud:
    """The rows as starts see them: centred, scaled, and with empty cells put at the column's centre."""

    def __init__(self, data: Observations) -> None:
        self.stats = data.stats
        self.fractions = data.row_counts / data.total  # (N)
        self.points = np.nan_to_num(data.scaled())  # (D, N)
        offsets = self.points - (self.points @ self.fractions)[:, None]
        scatter = (offsets * self.fractions) @ offsets.T
        self.covariance = floored(scatter, self.stats.floor / self.stats.spread**2)[0]

    def seen(self, metric: Metric) -> Array:
        """The points (D, N) in which plain distance is this metric's."""
        if metric is Metric.WHITENED:
            return np.linalg.solve(np.linalg.cholesky(self.covariance), self.points)
        if metric is Metric.SCALED:
            return self.points
        lengths = self.stats.spread / self.stats.unit
        return self.points * (lengths / lengths.max())[:, None]

    def _in_data_units(self, weights: Array, means: Array, covariances: Array) -> Batch:
        return Batch(weights, means * self.stats.spread + self.stats.centre, covariances * self.stats.spread_squared)

    def around(self, rows: Array, width: float) -> Batch:
        """Equal components centred on the given rows (S, K), with `width` times the covariance of all the rows."""
        covariances = np.tile(self.covariance * width, (*rows.shape, 1, 1))
        return self._in_data_units(np.full(rows.shape, 1 / rows.shape[1]), self.points.T[rows], covariances)

    def from_clusters(self, members: Array) -> Batch:
        """The moments of each cluster in `members` (S, K, N), steadied by a little of their pooled covariance."""
        fractions = (members + 1e-9) * self.fractions
        weights = fractions.sum(-1)
        means = fractions @ self.points.T / weights[..., None]
        second = np.stack([(fraction[:, None] * self.points) @ self.points.T for fraction in fractions])
        covariances = second / weights[..., None, None] - outer(means, means)
        pooled = (covariances * weights[..., None, None]).sum(1, keepdims=True)
        steadied = (1 - POOLED_SHARE) * covariances + POOLED_SHARE * pooled
        weights = np.maximum(weights, LEAST_WEIGHT)
        return self._in_data_units(weights / weights.sum(-1, keepdims=True), means, steadied)


def _pick(chances: Array, draws: Array) -> Array:
    """One row (S) for each set of relative chances (S, N), from uniform draws (S)."""
    running = np.cumsum(chances + 1e-300, -1)
    return (running < draws[:, None] * running[:, -1:]).sum(-1)


def seed_rows(points: Array, fractions: Array, draws: Array, spread_out: bool = True) -> Array:
    """Different rows (S, K), from uniform draws (K, S): at random, or in proportion to squared distance (k-means++).

    The points are (D, N), or (D, S, N) if each start has its own.
    """
    count = draws.shape[1]
    rows = []
    nearest = np.full((count, len(fractions)), np.inf)
    chances = np.broadcast_to(fractions, nearest.shape)
    columns = [np.broadcast_to(column, nearest.shape) for column in points]
    for own in draws[:-1]:
        rows.append(_pick(chances, own))
        to_newest = sum((column - column[np.arange(count), rows[-1], None]) ** 2 for column in columns)
        nearest = np.minimum(nearest, to_newest)
        chances = fractions * (nearest if spread_out else nearest > 0)
    return np.stack([*rows, _pick(chances, draws[-1])], 1)


def lloyd(points: Array, fractions: Array, centres: Array, iterations: int) -> tuple[Array, Array]:
    """K-Means on the points ([S,] D, N) from each set of centres (S, K, D): the membership (S, K, N), and centres."""
    weighted = (points * fractions).mT
    for _ in range(iterations + 1):
        before = centres
        nearness = centres @ points - (centres**2).sum(-1, keepdims=True) / 2
        members = (nearness == nearness.max(1, keepdims=True)).astype(float)
        sizes = (members @ fractions)[..., None]
        centres = np.where(sizes > 0, members @ weighted / np.maximum(sizes, 1e-300), centres)
        if np.array_equal(centres, before):
            break
    return members, centres


def from_kmeans(cloud: Cloud, k: int, count: int, rng: Generator, metric: Metric, iterations: int = 30) -> Batch:
    points = cloud.seen(metric)
    seeds = seed_rows(points, cloud.fractions, rng.random((k, count)))
    return cloud.from_clusters(lloyd(points, cloud.fractions, points.T[seeds], iterations)[0])


def from_rows(cloud: Cloud, k: int, count: int, rng: Generator, spread_out: bool, width: float) -> Batch:
    return cloud.around(seed_rows(cloud.points, cloud.fractions, rng.random((k, count)), spread_out), width)


def from_slices(cloud: Cloud, k: int, count: int, rng: Generator) -> Batch:
    """Cuts the whitened cloud across random directions, which finds long groups that lie side by side."""
    points = cloud.seen(Metric.WHITENED)
    directions, draws = zip(*((rng.standard_normal((4, len(points))), rng.random(k)) for _ in range(count)))
    lines = np.array(directions) @ points  # (S, 4, N)
    lines = (lines - (lines @ cloud.fractions)[..., None]) / (lines.std(-1, keepdims=True) + 1e-300)
    kurtosis = np.square(np.square(lines)) @ cloud.fractions
    flattest = lines[np.arange(count), kurtosis.argmin(1)]  # it is the likeliest of the few to be lumpy
    centres = np.take_along_axis(flattest, seed_rows(flattest[None], cloud.fractions, np.transpose(draws)), 1)
    return cloud.from_clusters(lloyd(flattest[:, None], cloud.fractions, centres[..., None], 4)[0])


def from_cuts(cloud: Cloud, lines: Array, count: int) -> Batch:
    """Two components, cut apart on one of the lines (L, N): the `count` that one cut splits most cleanly."""
    order = np.argsort(lines, axis=1)
    offsets = np.take_along_axis(lines - (lines @ cloud.fractions)[:, None], order, 1)
    fractions = cloud.fractions[order]
    below = fractions.cumsum(1)[:, :-1]
    between = np.square((offsets * fractions).cumsum(1)[:, :-1]) / np.maximum(below * (1 - below), 1e-12)
    explained = between.max(1) / (np.vecdot(fractions, np.square(offsets)) + 1e-300)
    best = np.argsort(-explained)[:count]
    is_above = np.argsort(order[best], axis=1) > between[best].argmax(1)[:, None]
    return cloud.from_clusters(np.stack([~is_above, is_above], 1).astype(float))


def telling_lines(cloud: Cloud) -> Array:
    """(3 D, N): the rows along each column, each principal axis and each axis of kurtosis (Peña and Prieto 2001)."""
    whitened = cloud.seen(Metric.WHITENED)
    whitened = whitened - (whitened @ cloud.fractions)[:, None]
    kurtosis = (whitened * np.square(whitened).sum(0) * cloud.fractions) @ whitened.T
    principal = np.linalg.eigh(cloud.covariance)[1].T @ cloud.points
    return np.vstack([cloud.points, principal, np.linalg.eigh(kurtosis)[1].T @ whitened])


Starter = Callable[[Cloud, int, int, Generator], Batch]
SINGLE_STARTS: dict[str, Starter] = {
    "kmeans++": partial(from_rows, spread_out=True, width=0.25),
    "kmeans": partial(from_kmeans, metric=Metric.RAW),
    "random": partial(from_rows, spread_out=False, width=1.0),
}
# The most useful come first, since a small batch gets only those.
_VARIED: list[Starter] = [
    partial(from_kmeans, metric=Metric.SCALED, iterations=8),
    partial(from_kmeans, metric=Metric.WHITENED, iterations=12),
    SINGLE_STARTS["kmeans++"],
    partial(from_kmeans, metric=Metric.RAW, iterations=8),
    from_slices,
    partial(from_kmeans, metric=Metric.WHITENED, iterations=0),
    partial(from_rows, spread_out=False, width=0.3),
    partial(from_kmeans, metric=Metric.SCALED, iterations=0),
]


def varied(cloud: Cloud, k: int, count: int, rng: Generator) -> Batch:
    """Starts of every kind in turn."""
    of_each = [len(range(place, count, len(_VARIED))) for place in range(len(_VARIED))]
    return Batch.of([starter(cloud, k, some, rng) for starter, some in zip(_VARIED, of_each) if some])


def cloud_of(data: Observations) -> Cloud:
    return RoleCloud(data) if data.roles else Cloud(data)


class RoleCloud(Cloud):
    """Its points have the adjusted measurements, any adjusters along which lines may cross, and the terms' features."""

    def __init__(self, data: Observations) -> None:
        self.data = data
        self.fractions = data.row_counts / data.total
        roles = data.roles
        numbers = data.scaled()
        if roles.adjusters is not None:
            numbers = numbers - overall_slopes(data) @ roles.adjusters / data.stats.spread[:, None]
            numbers = np.vstack([numbers, roles.adjusters]) if roles.own_slopes else numbers
        numbers = self._centred(np.nan_to_num(numbers))
        numbers /= np.sqrt(np.square(numbers) @ self.fractions + 1e-300)[:, None]
        self.points = np.vstack(
            [numbers, *(self._centred(term.features(cells)) for term, cells in roles.cells.items())]
        )
        self.covariance = (self.points * self.fractions) @ self.points.T + 0.1 * np.eye(len(self.points))

    def _centred(self, points: Array) -> Array:
        return points - (points @ self.fractions)[:, None]

    def seen(self, metric: Metric) -> Array:
        return super().seen(metric) if metric is Metric.WHITENED else self.points

    def around(self, rows: Array, width: float) -> Batch:
        centres = self.points.T[rows]
        nearness = (centres @ self.points - np.square(centres).sum(-1, keepdims=True) / 2) / width
        normalise(nearness, None)
        return self.from_clusters(nearness)

    def from_clusters(self, members: Array) -> Batch:
        data = self.data
        s, k, _ = members.shape
        members = (1 - SMOOTHING) * members + SMOOTHING / k
        model = Model(k, FULL).over(data)
        whole = np.tile(np.diag(data.stats.spread**2), (s, k, 1, 1))
        batch = Batch(np.full((s, k), 1 / k), np.tile(data.stats.centre, (s, k, 1)), whole)
        batch = model.completed(batch, data)
        terms = model.terms()
        for _ in range(STEPS_WITH_ERRORS if model.errors else 1):
            batch = m_step(batch, terms, statistics_given(data, batch, members, terms), data.stats)
        pooled = (batch.covariances * batch.weights[..., None, None]).sum(1, keepdims=True)
        covariances = (1 - POOLED_SHARE) * batch.covariances + POOLED_SHARE * pooled
        return batch.with_parameters(covariances=covariances, priors=None, at_floor=None)

    def split(self, members: Array, rng: Generator) -> Array:
        """(K, N) to (K + 1, N): one is cut across a random direction, or crosswise, as two crossing lines would be."""
        odds = np.sqrt(members @ self.fractions)
        chosen = rng.choice(len(members), p=odds / odds.sum())
        own = members[chosen]
        weights = own * self.fractions / (own @ self.fractions)
        lines = rng.standard_normal((2, len(self.points))) @ (self.points - (self.points @ weights)[:, None])
        is_above = (lines[0] if rng.random() < 0.6 else lines.prod(0)) > 0
        return np.vstack([np.delete(members, chosen, 0), own * is_above, own * ~is_above])


def with_one_split(mixture: Mixture, data: Observations, count: int, rng: Generator, merging: bool) -> Batch:
    """Starts with one component more; or, if two are first merged, with as many."""
    cloud = RoleCloud(data)
    members = posterior(mixture, data)[0] + 1e-12
    starts = []
    for _ in range(count):
        own = members
        if merging:
            pair = rng.choice(mixture.k, 2, replace=False)
            own = np.vstack([np.delete(members, pair, 0), members[pair].sum(0)])
        starts.append(cloud.split(own, rng))
    return cloud.from_clusters(np.array(starts))

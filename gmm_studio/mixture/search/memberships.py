"""Starts and moves for rows with roles. They share out the rows, and an M-step makes parameters that suit any term."""

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, normalise
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.steps import m_step, statistics_given
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.starts import POOLED_SHARE, Cloud, Metric
from gmm_studio.mixture.terms.slopes import overall_slopes

SMOOTHING = 0.03  # of every row's membership, so that no start calls an answer impossible
STEPS_WITH_ERRORS = 2  # the first finds the means, and the second the spreads about them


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
        return Batch(batch.weights, batch.means, covariances, added=batch.added, slopes=batch.slopes)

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

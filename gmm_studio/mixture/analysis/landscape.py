"""The log-likelihood over two parameters, and the optimum that EM reaches from each place."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.em.steps import expect
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.work import Work, mapped

BATCH = 256  # mixtures that are scored at once
MOST_ITERATIONS = 400
LEAST_ITERATIONS = 5  # the first gains from a poor start can shrink quickly, and then grow again
SETTLED = 0.01  # of log-likelihood still to gain
SAME_HEIGHT = 0.3
UNSETTLED = -1


class Parameter(NamedTuple):
    """A component's "mean" or "spread" in one column, or its "share"."""

    part: str
    component: int
    column: int = 0

    def of(self, mixture: Mixture) -> float:
        if self.part == "share":
            return float(mixture.weights[self.component] / mixture.weights.sum())
        return float((mixture.means if self.part == "mean" else mixture.spreads)[self.component, self.column])

    def set_in(self, mixture: Mixture, value: float) -> Mixture:
        """The other shares keep their ratios, and a spread keeps its correlations."""
        if self.part == "share":
            others = mixture.weights * (np.arange(mixture.k) != self.component)
            weights = others / others.sum() * (1 - value)
            weights[self.component] = value
            return mixture.with_relative_weights(weights)
        if self.part == "mean":
            means = mixture.means.copy()
            means[self.component, self.column] = value
            return replace(mixture, means=means)
        stretch = np.ones((mixture.k, mixture.d))
        stretch[self.component, self.column] = value / self.of(mixture)
        return replace(mixture, covariances=mixture.covariances * stretch[:, :, None] * stretch[:, None, :])


@dataclass(frozen=True, eq=False)
class Basins:
    """The optima are in falling order of height. One fit under two labellings counts as two."""

    ends: Array  # (Y, X): each start's optimum, or UNSETTLED
    optima: list[Mixture]
    log_likelihoods: list[float]

    @property
    def ranks(self) -> Array:
        """Each optimum's place among the different heights. One fit has one, under any labelling."""
        return np.append(0, np.cumsum(-np.diff(self.log_likelihoods) > SAME_HEIGHT))[: len(self.optima)]

    @property
    def all_settled(self) -> bool:
        return bool((self.ends != UNSETTLED).all())


@dataclass(frozen=True)
class Plane:
    """The mixtures that differ from `held` in two parameters.

    If those are two components' means in one column, they swap names across the diagonal: whichever is lower has all
    else that the lower has in `held`. So the plane holds each mixture under both of its labellings.
    """

    held: Mixture
    x: Parameter
    y: Parameter

    @property
    def is_mirrored(self) -> bool:
        return self.x.part == self.y.part == "mean" and self.x.column == self.y.column

    def at(self, x: float, y: float) -> Mixture:
        mixture = self.held
        if self.is_mirrored and (x > y) != (self.x.of(mixture) > self.y.of(mixture)):
            order = np.arange(mixture.k)
            order[[self.x.component, self.y.component]] = self.y.component, self.x.component
            mixture = mixture.components(order)
        return self.y.set_in(self.x.set_in(mixture, x), y)

    def heights(self, data: Observations, xs: Array, ys: Array) -> Array:
        """The log-likelihood (Y, X)."""
        is_symmetric = self.is_mirrored and np.array_equal(xs, ys)
        wanted = np.tri(len(xs), dtype=bool) if is_symmetric else np.ones((len(ys), len(xs)), bool)
        found = np.zeros(wanted.shape)
        batches = self._batches(_places(xs, ys)[wanted.ravel()])
        found[wanted] = np.concatenate([expect(data, batch)["log_likelihood"] for batch in batches])
        return np.where(wanted, found, found.T) if is_symmetric else found

    def basins(self, data: Observations, model: Model, xs: Array, ys: Array) -> Work[Basins]:
        """Yields the fraction that is done."""
        batches = self._batches(_places(xs, ys))
        climbs = []
        for done, batch in enumerate(batches):
            work = Climb(data, batch, model).to_the_end(SETTLED, MOST_ITERATIONS, LEAST_ITERATIONS)
            climbs.append((yield from mapped(work, partial(_overall, done, len(batches)))))
        finals = Batch.of([final for final, _ in climbs])
        scores = np.concatenate([own for _, own in climbs])
        places = finals.means / data.stats.spread
        ends = np.full(len(scores), UNSETTLED)
        leaders: list[int] = []
        for start in np.argsort(-scores)[: np.isfinite(scores).sum()].tolist():
            if ends[start] == UNSETTLED:
                is_near = np.abs(places - places[start]).max((1, 2)) < 0.25
                ends[(ends == UNSETTLED) & is_near & (scores > scores[start] - SAME_HEIGHT)] = len(leaders)
                leaders.append(start)
        return Basins(ends.reshape(len(ys), len(xs)), [*map(finals.member, leaders)], scores[leaders].tolist())

    def _batches(self, places: Array) -> list[Batch]:
        """Of places (P, 2)."""
        mixtures = [self.at(*place) for place in places.tolist()]
        return [Batch.of(mixtures[start : start + BATCH]) for start in range(0, len(mixtures), BATCH)]


def _places(xs: Array, ys: Array) -> Array:
    return np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 2)


def _overall(done: int, batches: int, fraction: Any) -> float:
    return float(done + fraction) / batches

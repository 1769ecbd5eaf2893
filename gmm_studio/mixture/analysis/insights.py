"""Why EM works: its lower bound, the algorithms between it and K-Means, and the landscape that it climbs."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gmm_studio.arrays import Array, outer
from gmm_studio.mixture.density import log_terms, normalised
from gmm_studio.mixture.em.climb import Climb, parameter_change
from gmm_studio.mixture.em.steps import expect, m_step, score_of, statistics_given
from gmm_studio.mixture.families import FAMILIES, Family
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.measurements import constrained, moments
from gmm_studio.mixture.terms.term import Holds
from gmm_studio.work import Work, mapped

# The lower bound
POINTS_PER_STEP = 20
SHORTEST, LONGEST = 2.4, 8.0  # of the line, in steps
LEAST_GAIN = 1e-11  # of the log-likelihood; a smaller one is lost in rounding

# Between EM and K-Means
CAP = 500
SETTLED_MOVE = 1e-5

# The landscape
BATCH = 256  # mixtures that are scored at once
MOST_ITERATIONS = 400
LEAST_ITERATIONS = 5  # the first gains from a poor start can shrink quickly, and then grow again
SETTLED_GAIN = 0.01  # of log-likelihood still to gain
SAME_HEIGHT = 0.3
UNSETTLED = -1


@dataclass(frozen=True, eq=False)
class Bound:
    """The parameters are at 0 before the step and at 1 after it. Each array is (T)."""

    places: Array
    log_likelihood: Array
    bound: Array
    earlier_bound: Array | None  # that of the step before
    after: Mixture

    def at(self, place: float, curve: Array) -> float:
        return float(np.interp(place, self.places, curve))

    @staticmethod
    def of(data: Observations, model: Model, before: Mixture, earlier: Mixture | None = None) -> "Bound | None":
        """None if the step is too small to see. The tails and the scales stay as they are."""
        statistics = expect(data, before.as_batch())
        after = _with_rest_of(m_step(before.as_batch(), model.terms(), statistics, data.stats).member(0), before)
        score = statistics["log_likelihood"][0]
        promised = lower_bound(data, before, after.as_batch())[0] - score
        if abs(promised) < LEAST_GAIN * (abs(score) + data.total):
            return None
        # Near an optimum both are parabolas, and the two gains then give the place of the higher top.
        rate = (score_of(data, after) - score) / promised - 1
        length = float(np.clip(1.5 / max(1 - rate, 1 / LONGEST), SHORTEST, LONGEST))
        places, line = _line(data, model, before, after, length)
        older = lower_bound(data, earlier, line) if earlier and _with_rest_of(earlier, before) == earlier else None
        return Bound(places, expect(data, line)["log_likelihood"], lower_bound(data, before, line), older, after)


def lower_bound(data: Observations, touching: Mixture, others: Batch) -> Array:
    """(S): the bound that the E-step at `touching` makes. It is Q, raised to meet the log-likelihood there."""
    statistics = expect(data, touching.as_batch())
    sizes, masses, means, scatter = moments(touching.as_batch(), statistics, data.stats)

    def expected(batch: Batch) -> Array:
        offsets = means - batch.means
        about_its_own = scatter + masses[..., None, None] * outer(offsets, offsets)
        misfit = np.linalg.solve(batch.covariances, about_its_own).trace(axis1=-2, axis2=-1)
        components = -(sizes * np.linalg.slogdet(batch.covariances)[1] + misfit).sum(-1) / 2
        if batch.priors is not None:
            return components + (statistics["stratum_sizes"] * np.log(np.maximum(batch.priors, 1e-300))).sum((-2, -1))
        return components + np.log(batch.class_weights) @ statistics["sizes"][0]

    return statistics["log_likelihood"] + expected(others) - expected(touching.as_batch())


def _with_rest_of(mixture: Mixture, other: Mixture) -> Mixture:
    """Only the shares, means and covariances move along the line."""
    return other.with_class_weights(mixture.class_weights).with_parameters(
        means=mixture.means, covariances=mixture.covariances, priors=mixture.priors
    )


def _is_possible(mixture: Mixture) -> bool:
    has_weights = mixture.class_weights.min() > 0 and (mixture.priors is None or mixture.priors.min() >= 0)
    if not has_weights or mixture.covariances.diagonal(axis1=1, axis2=2).min() <= 0:
        return False
    return bool(np.linalg.eigvalsh(mixture.covariances / outer(mixture.spreads, mixture.spreads)).min() > 1e-12)


def _line(data: Observations, model: Model, before: Mixture, after: Mixture, length: float) -> tuple[Array, Batch]:
    """As far as it stays among mixtures. It bends where a straight one would leave the family."""
    places = np.arange(-round(0.3 * length * POINTS_PER_STEP), round(length * POINTS_PER_STEP)) / POINTS_PER_STEP
    along = {place: _with_rest_of(before.towards(after, place), before) for place in places}
    along = {place: mixture for place, mixture in along.items() if 0 <= place <= 1 or _is_possible(mixture)}
    line = Batch.of(list(along.values()))
    obeyed = constrained(before.as_batch(), model.family, data.stats).covariances
    if not model.holds and np.allclose(obeyed, before.covariances, rtol=1e-6, atol=0):
        inside = np.flatnonzero([place not in (0, 1) for place in along])
        line.overwrite(inside, constrained(line.take(inside), model.family, data.stats))
    return np.array(list(along)), line


@dataclass(frozen=True)
class Concessions:
    """What EM gives up. With all three it is K-Means."""

    round_shapes: bool = False
    equal_shares: bool = False
    hardness: float = 0.0  # from 0 to 1

    @property
    def is_kmeans(self) -> bool:
        return self.round_shapes and self.equal_shares and self.hardness == 1

    def sharpened(self, responsibilities: Array) -> Array:
        """(K, N), raised to the power 1 / (1 − hardness) and shared out again. At 1 the winner takes all."""
        if self.hardness == 1:
            return (np.arange(len(responsibilities))[:, None] == responsibilities.argmax(0)).astype(float)
        powers = (responsibilities / responsibilities.max(0)) ** (1 / (1 - self.hardness))
        return powers / powers.sum(0)

    def run(self, data: Observations, start: Mixture, family: Family) -> list[Mixture]:
        """The start and every iteration, of normal components. No cell may be empty."""
        start = start.plain
        model = Model(start.k, FAMILIES["EII"] if self.round_shapes else family)
        if self.equal_shares:
            start = replace(start, weights=np.full(start.k, 1 / start.k))
            model = replace(model, holds=Holds(weights=frozenset(range(start.k))))
        current = constrained(start.as_batch(), model.family, data.stats) if self.round_shapes else start.as_batch()
        terms = model.terms()
        steps = [current.member(0)]
        for _ in range(CAP):
            shares = self.sharpened(normalised(log_terms(steps[-1], data.values))[0])
            before = current
            current = m_step(before, terms, statistics_given(data, before, shares[None], terms), data.stats)
            steps.append(current.member(0))
            if parameter_change(before, current, terms) <= (1e-12 if self.hardness == 1 else SETTLED_MOVE):
                break
        return steps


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
            work = Climb(data, batch, model).to_the_end(SETTLED_GAIN, MOST_ITERATIONS, LEAST_ITERATIONS)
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

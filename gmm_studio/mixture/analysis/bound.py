"""The log-likelihood and EM's lower bound, along the line of one step."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array, outer
from gmm_studio.mixture.em.steps import expect, m_step, score_of
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.measurements import constrained, moments

POINTS_PER_STEP = 20
SHORTEST, LONGEST = 2.4, 8.0  # of the line, in steps
LEAST_GAIN = 1e-11  # of the log-likelihood; a smaller one is lost in rounding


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

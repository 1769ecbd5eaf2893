"""The log-likelihood and EM's lower bound, along the line of one step."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.mixture.arrays import Array, outer
from gmm_studio.mixture.em.expectation import expect
from gmm_studio.mixture.em.maximisation import conformed, maximise
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture

POINTS_PER_STEP = 20
SHORTEST, LONGEST = 2.4, 8.0  # of the line, in steps
LEAST_GAIN = 1e-11  # of the log-likelihood; a smaller one is lost in rounding


@dataclass(frozen=True, eq=False)
class Climb:
    """The parameters are at 0 before the step and at 1 after it. Each array is (T)."""

    places: Array
    log_likelihood: Array
    bound: Array
    earlier_bound: Array | None  # that of the step before
    after: Mixture

    def at(self, place: float, curve: Array) -> float:
        return float(np.interp(place, self.places, curve))


def lower_bound(data: Observations, touching: Mixture, others: Batch) -> Array:
    """(S): the bound that the E-step at `touching` makes. It is Q, raised to meet the log-likelihood there."""
    moments = expect(data, touching.as_batch())

    def expected(batch: Batch) -> Array:
        offsets = moments.means - batch.means
        scatter = moments.scatter + moments.masses[..., None, None] * outer(offsets, offsets)
        misfit = np.linalg.solve(batch.covariances, scatter).trace(axis1=-2, axis2=-1)
        bells = -(moments.sizes * np.linalg.slogdet(batch.covariances)[1] + misfit).sum(-1) / 2
        if batch.priors is not None:
            return bells + (moments.of_strata * np.log(np.maximum(batch.priors, 1e-300))).sum((-2, -1))
        sizes = np.append(moments.sizes, moments.background)[: batch.class_weights.shape[-1]]
        return bells + np.log(batch.class_weights) @ sizes

    return moments.log_likelihood + expected(others) - expected(touching.as_batch())


def _is_possible(mixture: Mixture) -> bool:
    has_weights = mixture.class_weights.min() > 0 and (mixture.priors is None or mixture.priors.min() >= 0)
    if not has_weights or mixture.covariances.diagonal(axis1=1, axis2=2).min() <= 0:
        return False
    return bool(np.linalg.eigvalsh(mixture.covariances / outer(mixture.spreads, mixture.spreads)).min() > 1e-12)


def _line(data: Observations, model: Model, before: Mixture, after: Mixture, length: float) -> tuple[Array, Batch]:
    """As far as it stays among mixtures. It bends where a straight one would leave the family."""
    places = np.arange(-round(0.3 * length * POINTS_PER_STEP), round(length * POINTS_PER_STEP)) / POINTS_PER_STEP
    along = {place: replace(before.towards(after, place), tails=before.tails, box=before.box) for place in places}
    along = {place: mixture for place, mixture in along.items() if 0 <= place <= 1 or _is_possible(mixture)}
    line = Batch.of(list(along.values()))
    obeyed = conformed(before.as_batch(), model.family, data.stats).covariances
    if not model.holds and np.allclose(obeyed, before.covariances, rtol=1e-6, atol=0):
        inside = np.flatnonzero([place not in (0, 1) for place in along])
        line.overwrite(inside, conformed(line.take(inside), model.family, data.stats))
    return np.array(list(along)), line


def climb_from(data: Observations, model: Model, before: Mixture, earlier: Mixture | None = None) -> Climb | None:
    """None if the step is too small to see. The tails and the scales stay as they are."""
    moments = expect(data, before.as_batch())
    after = replace(maximise(moments, before.as_batch(), model, data.stats)[0].member(0), tails=before.tails)
    score = moments.log_likelihood[0]
    promised = lower_bound(data, before, after.as_batch())[0] - score
    if abs(promised) < LEAST_GAIN * (abs(score) + data.total):
        return None
    # Near an optimum both are parabolas, and the two gains then give the place of the higher top.
    rate = (expect(data, after.as_batch()).log_likelihood[0] - score) / promised - 1
    length = float(np.clip(1.5 / max(1 - rate, 1 / LONGEST), SHORTEST, LONGEST))
    places, line = _line(data, model, before, after, length)
    older = lower_bound(data, earlier, line) if earlier and earlier.tails == before.tails else None
    return Climb(places, expect(data, line).log_likelihood, lower_bound(data, before, line), older, after)

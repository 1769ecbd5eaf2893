"""EM as a generator of steps, and the rules that end it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from gmm_studio.mixture.arrays import Array, outer
from gmm_studio.mixture.em.expectation import Moments, expect
from gmm_studio.mixture.em.maximisation import maximise
from gmm_studio.mixture.families import Terms
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work

TOLERANCE_ROWS = 2_000  # above this many, the tolerance grows in step with the rows
STANDSTILL = 1e-12  # a change in the parameters that is only rounding


class Ending(StrEnum):
    """Why EM stopped. The first two are also the rules that a user can choose."""

    LIKELIHOOD = "likelihood"
    PARAMETERS = "parameters"
    CAP = "cap"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Stopping:
    """What must settle, how closely, and the most iterations allowed."""

    rule: Ending = Ending.LIKELIHOOD
    tolerance: float = 1e-5
    cap: int = 10_000

    def enough(self, data: Observations) -> float:
        """Rounding error in the total grows with the rows, and so does the cost of each further iteration."""
        return self.tolerance * max(1.0, data.total / TOLERANCE_ROWS)


@dataclass(frozen=True, eq=False)
class Step:
    """Parameters, with their own score and how far they moved from the last ones."""

    iteration: int
    mixture: Mixture
    log_likelihood: float
    change: float = 0.0
    ending: Ending | None = None  # set on the last step, so that no one can see it and think that more is coming
    # The mixture's scales, where they move with the steps. The score is always on those of the last step.
    transforms: tuple[Transform, ...] = ()


def remaining_gain(gain: Array, earlier: Array) -> Array:
    """Aitken's estimate (S) of the last gain plus all that is still to come; infinite while the gains grow."""
    with np.errstate(all="ignore"):
        rate = gain / earlier
        shrinking = (rate > 0) & (rate < 1)
        return np.where(gain <= 0, np.abs(gain), np.where(shrinking, gain / (1 - rate), np.inf))


def parameter_change(before: Batch, after: Batch) -> float:
    """The largest move of any parameter, with means and covariances measured in the bell's own spreads."""
    spreads = after.spreads
    moves = [
        after.weights - before.weights,
        (after.means - before.means) / spreads,
        (after.covariances - before.covariances) / outer(spreads, spreads),
    ]
    if after.priors is not None:
        moves.append(after.priors - before.priors)
    if after.tails is not None:
        moves.append(1 / after.tails - 1 / before.tails)
    return float(max(np.abs(move).max() for move in moves))


def run_em(data: Observations, start: Mixture, model: Model, stopping: Stopping) -> Iterator[Step]:
    """A Step for the start and for each iteration. The data's scales stay as they are."""
    enough = stopping.enough(data)
    start = model.completed(start, data)
    current = start.as_batch()
    moments = expect(data, current)  # a given start need not obey the family
    earlier = np.array([np.nan])
    yield Step(0, start, float(moments.log_likelihood[0]), ending=None if stopping.cap else Ending.CAP)
    for iteration in range(1, stopping.cap + 1):
        before = current
        score = moments.log_likelihood
        current, moments = _iterate(data, current, moments, model)
        gain = moments.log_likelihood - score
        change = parameter_change(before, current)
        if stopping.rule is Ending.PARAMETERS:
            settled = change < stopping.tolerance
        else:
            settled = remaining_gain(gain, earlier)[0] < enough or (enough > 0 and change < STANDSTILL)
        ending = stopping.rule if settled else Ending.CAP if iteration == stopping.cap else None
        yield Step(iteration, current.member(0), float(moments.log_likelihood[0]), change, ending)
        if ending:
            return
        earlier = gain


def _iterate(data: Observations, before: Batch, moments: Moments, model: Model) -> tuple[Batch, Moments]:
    """An M-step, and the E-step that scores it."""
    after, at_floor = maximise(moments, before, model, data.stats)
    terms = Terms.ALL if model.holds or at_floor.any() else model.family.terms
    scored = expect(data, after, terms)
    if model.heavy_tails and scored.log_likelihood[0] < moments.log_likelihood[0]:
        after = replace(after, tails=before.tails)  # unlike the rest of the step, the one for ν can overshoot
        scored = expect(data, after, terms)
    return after, scored


def last_step(data: Observations, start: Mixture, model: Model, stopping: Stopping) -> Work[Step]:
    """EM to its end, keeping nothing of the way."""
    for step in run_em(data, start, model, stopping):  # noqa: B007
        yield None
    return step

"""EM as a generator of steps, and the rules that end it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gmm_studio.messages import Work
from gmm_studio.mixture.expectation import expect
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.kernels import Terms
from gmm_studio.mixture.maximisation import NO_HOLDS, Holds, maximise
from gmm_studio.mixture.model import Array, Mixture, outer
from gmm_studio.mixture.observations import Observations


class Ending(StrEnum):
    LIKELIHOOD = "likelihood"
    PARAMETERS = "parameters"
    CAP = "cap"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Stopping:
    rule: Ending = Ending.LIKELIHOOD
    tolerance: float = 1e-5
    cap: int = 10_000

    def enough(self, data: Observations) -> float:
        """Rounding error in the total grows with the rows, and so does the cost of each further iteration."""
        return self.tolerance * max(1.0, data.total / 2_000)


@dataclass(frozen=True, eq=False)
class Step:
    """Parameters, with their own score and how far they moved from the last ones."""

    iteration: int
    mixture: Mixture
    log_likelihood: float
    change: float = 0.0


def remaining_gain(gain: Array, earlier: Array) -> Array:
    """Aitken's estimate of the last gain plus all that is still to come; infinite while the gains grow."""
    with np.errstate(all="ignore"):
        rate = gain / earlier
        return np.where(gain <= 0, np.abs(gain), np.where((rate < 1) & (rate > 0), gain / (1 - rate), np.inf))


def parameter_change(before: Mixture, after: Mixture) -> float:
    """The largest move of any parameter, with means and covariances measured in the component's own spreads."""
    spreads = after.spreads
    return float(
        max(
            np.abs(after.weights - before.weights).max(),
            np.abs((after.means - before.means) / spreads).max(),
            np.abs((after.covariances - before.covariances) / outer(spreads, spreads)).max(),
        )
    )


def run_em(
    data: Observations, start: Mixture, family: Family, stopping: Stopping, holds: Holds = NO_HOLDS
) -> Work[Ending]:
    """Yields a Step for the start and for each iteration, and returns why it ended."""
    enough = stopping.enough(data)
    terms = Terms.ALL if holds else family.terms
    current = start[None]
    moments = expect(data, current)  # a given start need not obey the family
    score = moments.log_likelihood
    earlier = np.array([np.nan])
    yield Step(0, start, float(score[0]))
    for iteration in range(1, stopping.cap + 1):
        before = current
        current, floored = maximise(moments, current, family, data.scales, holds)
        moments = expect(data, current, Terms.ALL if floored.any() else terms)
        gain = moments.log_likelihood - score
        score = moments.log_likelihood
        change = parameter_change(before, current)
        yield Step(iteration, current[0], float(score[0]), change)
        if stopping.rule is Ending.PARAMETERS:
            if change < stopping.tolerance:
                return Ending.PARAMETERS
        elif remaining_gain(gain, earlier)[0] < enough or (enough > 0 and change < 1e-12):
            return Ending.LIKELIHOOD
        earlier = gain
    return Ending.CAP

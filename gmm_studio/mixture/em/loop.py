"""EM as a generator of steps, the rules that end it, and a short cut where it creeps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.em.steps import expect, m_step
from gmm_studio.mixture.model import Model, Packing
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.term import Term
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work

TOLERANCE_ROWS = 2_000  # above this many, the tolerance grows in step with the rows
STANDSTILL = 1e-12  # a change in the parameters that is only rounding
MEMORY = 25  # steps
MOST_STEPS = 150
FARTHEST_LEAP = 5  # in any one coordinate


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

    def ending(self, iteration: int, change: float, remaining_gain: Any, enough: float) -> Ending | None:
        """After an iteration that moved the parameters by `change`; None if EM goes on."""
        if self.rule is Ending.PARAMETERS:
            is_settled = change < self.tolerance
        else:
            is_settled = remaining_gain < enough or (enough > 0 and change < STANDSTILL)
        return self.rule if is_settled else Ending.CAP if iteration == self.cap else None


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


def parameter_change(before: Batch, after: Batch, terms: Sequence[Term]) -> float:
    """The largest move of any parameter."""
    return float(max(np.abs(move).max(initial=0) for term in terms for move in term.moves(before, after)))


def run_em(data: Observations, start: Mixture, model: Model, stopping: Stopping) -> Iterator[Step]:
    """A Step for the start and for each iteration. The data's scales stay as they are."""
    enough = stopping.enough(data)
    climb = Climb(data, start.as_batch(), model)
    yield Step(0, climb.batch.member(0), float(climb.log_likelihood[0]), ending=None if stopping.cap else Ending.CAP)
    for iteration in range(1, stopping.cap + 1):
        before = climb.batch
        climb.step()
        change = parameter_change(before, climb.batch, climb.terms)
        ending = stopping.ending(iteration, change, climb.remaining_gains[0], enough)
        yield Step(iteration, climb.batch.member(0), float(climb.log_likelihood[0]), change, ending)
        if ending:
            return


def last_step(data: Observations, start: Mixture, model: Model, stopping: Stopping) -> Work[Step]:
    """EM to its end, keeping nothing of the way."""
    for step in run_em(data, start, model, stopping):  # noqa: B007
        yield None
    return step


def anderson(data: Observations, start: Mixture, model: Model, enough: float) -> Work[Mixture]:
    """The result of an M-step, and so of the family. Ends when two steps in a row gain less than `enough`."""
    packing = Packing(model, start, data)
    trial = stepped = start.as_batch()
    score = -np.inf
    quiet = 0
    trail: list[Array] = []  # the vectors (2, P) before and after each iteration
    for _ in range(MOST_STEPS):
        statistics = expect(data, trial)
        yield None
        gain = statistics["log_likelihood"][0] - score
        if trial is not stepped and not gain > -enough:  # the leap overshot: go on from the plain step
            trial = stepped
            trail = trail[-1:]
            continue
        score = statistics["log_likelihood"][0]
        quiet = quiet + 1 if gain < enough else 0
        stepped = m_step(trial, model.terms(), statistics, data.stats)
        if quiet == 2:
            break
        trail = [*trail[-MEMORY:], np.vstack([packing.vectors(trial), packing.vectors(stepped)])]
        trial = stepped if len(trail) < 3 else packing.batch(_leap(trail)[None])
    return stepped.member(0)


def _leap(trail: list[Array]) -> Array:
    """(P): the blend of the steps' ends from which EM should move least."""
    before, after = np.moveaxis(np.array(trail), 1, 0)
    moves = after - before
    blend = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-8)[0]
    return after[-1] - (blend @ np.diff(after, axis=0)).clip(-FARTHEST_LEAP, FARTHEST_LEAP)

"""EM's loop: for S mixtures side by side, and as a generator of one mixture's steps, with the rules that end it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, cast

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.covariances import EXACT
from gmm_studio.mixture.em.steps import expect, m_step, term_by_term
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.model import Model, Packing, terms_of
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.term import Statistics, Term
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work

TOLERANCE_ROWS = 2_000  # above this many, the tolerance grows in step with the rows
STANDSTILL = 1e-12  # a change in the parameters that is only rounding

# Anderson's extrapolation
MEMORY = 25  # steps
MOST_STEPS = 150
FARTHEST_LEAP = 5  # in any one coordinate


class Climb:
    """Playback, the search, the bootstrap and the landscape all step one of these."""

    def __init__(
        self,
        data: Observations,
        starts: Batch,
        model: Model,
        passes: int = EXACT,
        resamples: Array | None = None,
        is_constrained: bool = False,
    ) -> None:
        """Fewer `passes` make the M-step of some families rough. `resamples` (S, N) give each start its own counts.

        The starts need not obey the family, but the first E-step is quicker if they are known to.
        """
        self.resamples = resamples
        self.data = data
        self.model = model
        self.terms = model.terms(passes)
        self._products = model.products
        self._more_careful = [model.terms(passes, stride) for stride in model.shorter_strides]
        self.batch = with_added_terms(data, model.completed(starts, data), model)
        self.statistics = expect(data, self.batch, self._products if is_constrained else Products.ALL, resamples)
        self.gains = np.full(starts.size, np.nan)  # in the last iteration
        self._earlier_gains = self.gains

    @property
    def log_likelihood(self) -> Array:
        """(S)."""
        return self.statistics["log_likelihood"]

    @property
    def at_floor(self) -> Array:
        """(S): whether the last step had to keep a component from collapsing."""
        return np.zeros(self.batch.size, bool) if self.batch.at_floor is None else self.batch.at_floor

    @property
    def remaining_gains(self) -> Array:
        """(S)."""
        return remaining_gain(self.gains, self._earlier_gains)

    def step(self) -> None:
        before = self.batch
        statistics = self.statistics
        self.batch = m_step(before, self.terms, statistics, self.data.stats)
        products = Products.ALL if self.at_floor.any() else self._products
        self.statistics = expect(self.data, self.batch, products, self.resamples)
        for terms in self._more_careful:
            if not (fell := self.log_likelihood < statistics["log_likelihood"]).any():
                break
            shorter = m_step(before.take(fell), terms, _taken(statistics, fell), self.data.stats)
            self.batch.overwrite(fell, shorter)
            theirs = None if self.resamples is None else self.resamples[fell]
            for name, sums in expect(self.data, shorter, products, theirs).items():
                self.statistics[name][fell] = sums
        self._earlier_gains = self.gains
        self.gains = self.log_likelihood - statistics["log_likelihood"]

    def keep(self, members: Array) -> None:
        """Goes on with only these, given by place or by mask."""
        self.batch = self.batch.take(members)
        self.statistics = _taken(self.statistics, members)
        self.gains = self.gains[members]
        self._earlier_gains = self._earlier_gains[members]
        self.resamples = None if self.resamples is None else self.resamples[members]

    def to_the_end(self, enough: float, most: int, least: int = 1) -> Work[tuple[Batch, Array]]:
        """Where each start settles, and its log-likelihood (S); that is −∞ if it has not within `most` iterations.

        Yields the fraction of them that have settled.
        """
        going = np.arange(self.batch.size)
        ends = self.batch.take(going)
        scores = np.full(len(going), -np.inf)
        for iteration in range(1, most + 1):
            self.step()
            is_settled = (self.remaining_gains < enough) & (iteration >= least)
            if is_settled.any() or iteration == most:
                ends.overwrite(going, self.batch)
                scores[going[is_settled]] = self.log_likelihood[is_settled]
                if is_settled.all():
                    break
                going = going[~is_settled]
                self.keep(~is_settled)
            yield 1 - len(going) / len(scores)
        return ends, scores


def _taken(statistics: Statistics, members: Array) -> Statistics:
    return {name: sums[members] for name, sums in statistics.items()}


def remaining_gain(gain: Any, earlier: Any) -> Array:
    """Aitken's estimate (S) of the last gain plus all that is still to come; infinite while the gains grow."""
    with np.errstate(all="ignore"):
        to_come = np.where(gain < earlier, gain / (1 - gain / earlier), np.inf)
    return np.where(gain <= 0, -gain, to_come)


def with_added_terms(data: Observations, starts: Batch, model: Model) -> Batch:
    """A term that the starts lack is estimated from the responsibilities that the others give."""
    if not (lacking := [cast(Term, term) for term in model.added if term not in starts]):
        return starts
    statistics = term_by_term(data, starts, [*terms_of(starts, data), *lacking])
    return m_step(starts, lacking, statistics, data.stats)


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

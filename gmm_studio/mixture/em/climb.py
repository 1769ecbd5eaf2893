"""EM's loop: an M-step and an E-step, again and again, for S mixtures side by side."""

from typing import Any, cast

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.covariances import EXACT
from gmm_studio.mixture.em.steps import expect, m_step, term_by_term
from gmm_studio.mixture.families import Products
from gmm_studio.mixture.model import Model, terms_of
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.terms.term import Statistics, Term
from gmm_studio.work import Work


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
        return np.where(gain <= 0, -gain, np.where(gain < earlier, gain / (1 - gain / earlier), np.inf))


def with_added_terms(data: Observations, starts: Batch, model: Model) -> Batch:
    """A term that the starts lack is estimated from the responsibilities that the others give."""
    if not (lacking := [cast(Term, term) for term in model.added if term not in starts]):
        return starts
    statistics = term_by_term(data, starts, [*terms_of(starts, data), *lacking])
    return m_step(starts, lacking, statistics, data.stats)

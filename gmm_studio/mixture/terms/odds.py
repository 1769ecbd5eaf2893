"""Shares that move with the adjusters, as prevalence does with age: a multinomial logistic regression.

A row's design is an indicator for each of the L levels, and then its P adjusters: U entries in all.
"""

import numpy as np

from gmm_studio.arrays import Array, diagonal
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture, P
from gmm_studio.mixture.roles import Strata, by_stratum
from gmm_studio.mixture.terms.shares import Shares
from gmm_studio.mixture.terms.term import (
    EMPTY,
    Coordinates,
    NamedTerm,
    Scored,
    Scorer,
    Statistics,
    no_say,
)

RIDGE = 1e-9  # a sample may have no row of some level


class Odds(NamedTerm):
    """log π(k | z) − log πₖ. It takes the place of the shares, which so remain those of all the rows.

    Its parameters are the coefficients (C, U) of the log odds. A background keeps its share in every row, so its own
    stay 0. The term's name is P.
    """

    @staticmethod
    def within(mixture: P) -> "Odds | None":
        return next((term for term in mixture.terms if isinstance(term, Odds)), None)

    @staticmethod
    def left_out(mixture: P) -> P:
        odds = Odds.within(mixture)
        return odds.with_own(mixture, None) if odds else mixture

    @property
    def adjusters(self) -> int:
        return int(self.name)

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        if data.roles.adjusters is None:  # they have been adjusted away
            return no_say
        components = slice(batch.k)
        coefficients = self._coefficients(batch)[:, components]
        overall = Shares().scorer(batch, data, part)

        def score(block: Block) -> Scored:
            design, is_free = self.design(data, coefficients.shape[-1], block.places)
            log_shares = log_softmax(coefficients @ design)  # (S, K, B)
            replaced = log_softmax(overall(block).log_density[:, components])

            def statistics(responsibilities: Array) -> Statistics:
                responsibilities = responsibilities[:, components]
                counts = responsibilities.sum(1, keepdims=True)
                gradient = (responsibilities - counts * np.exp(log_shares)) @ design.T
                return {"odds_gradient": gradient, "odds_design": (counts * design) @ design.T}

            return Scored(components, (log_shares - replaced) * is_free, statistics)

        return score

    def design(self, data: Observations, entries: int, places: Array | slice = slice(None)) -> tuple[Array, Array]:
        """(U, B), and a mask (B) of the rows whose group is not known. The others' design is 0."""
        adjusters = data.design[1:, places]
        codes = data.strata.codes[places] if data.strata else np.zeros(adjusters.shape[1], int)
        is_free = codes < (data.strata.levels if data.strata else 1)
        return np.vstack([codes == np.arange(entries - self.adjusters)[:, None], adjusters]) * is_free, is_free

    def _coefficients(self, batch: Batch) -> Array:
        """(S, C, U). At first they give every row its level's shares."""
        if self in batch:
            return batch[self]
        shares = batch.weights[:, None] if batch.priors is None else batch.priors[..., : batch.k]
        return np.pad(np.log(np.maximum(shares, RIDGE)).mT, ((0, 0), (0, batch.classes - batch.k), (0, self.adjusters)))

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        """One step of Böhning's (1992), which cannot lower the likelihood."""
        design = statistics["odds_design"]
        design = design + (RIDGE * diagonal(design) + EMPTY)[..., None] * np.eye(design.shape[-1])
        coefficients = self._coefficients(batch).copy()
        coefficients[:, : batch.k] += 2 * np.linalg.solve(design, statistics["odds_gradient"].mT).mT
        return self.with_own(batch, coefficients)

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        return {self.key: batch[self][:, : batch.k] * self._spreads(batch, data)}

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        """The overall shares follow, as the means of the rows' own."""
        own = coordinates[self.key] / self._spreads(batch, data)
        design, is_free = self.design(data, own.shape[-1])
        strata = data.strata or Strata(np.zeros(data.rows, int), 1)
        sizes = by_stratum(np.exp(log_softmax(own @ design)) * is_free * data.row_counts, strata.codes, strata.count)
        shares = (batch.class_weights[:, None] if batch.priors is None else batch.priors)[:, : strata.levels].copy()
        room = shares[..., : batch.k].sum(-1, keepdims=True)
        shares[..., : batch.k] = room * sizes[:, : strata.levels] / strata.totals(data.counts)[: strata.levels, None]
        coefficients = np.pad(own - own.mean(1, keepdims=True), ((0, 0), (0, batch.classes - batch.k), (0, 0)))
        return self.with_own(Shares(strata.levels).with_shares(batch, shares, data), coefficients)

    def _spreads(self, batch: Batch, data: Observations) -> Array:
        """(U), of the design's entries."""
        return np.append(np.ones(batch[self].shape[-1] - self.adjusters), data.design[1:].std(1))

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        return (k - 1) * self.adjusters

    def shares(self, mixture: Mixture, data: Observations) -> Array:
        """(C, N): each row's, before its measurements are seen. Whoever has the rows draws their classes from these."""
        coefficients = mixture[self]
        design, is_free = self.design(data, coefficients.shape[-1])
        shares = (
            mixture.priors[data.strata.codes] if data.strata else np.tile(mixture.class_weights, (data.rows, 1))
        ).T
        own = shares[: mixture.k]
        own[:, is_free] = (own.sum(0) * np.exp(log_softmax(coefficients[: mixture.k] @ design)))[:, is_free]
        return shares


def log_softmax(log_odds: Array) -> Array:
    """Over the classes of (..., C, B)."""
    return log_odds - np.logaddexp.reduce(log_odds, -2, keepdims=True)

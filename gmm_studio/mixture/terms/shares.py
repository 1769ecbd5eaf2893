"""The shares: one set of weights, or a set for each level, with the rows of an anchor all in one component."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, Link
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture, Named, Parameters
from gmm_studio.mixture.roles import Strata, by_stratum
from gmm_studio.mixture.terms.term import (
    EMPTY,
    EVERY_CLASS,
    STEADYING,
    Coordinates,
    Holds,
    Rows,
    Scored,
    Scorer,
    Statistics,
    Term,
    as_mask,
    no_statistics,
)

NEVER = -1e15  # the log of a prior of 0; finite, so that differences of it are numbers
LEAST_BACKGROUND = 1e-12


class BackgroundShare(Named):
    """One number."""

    key = "background"
    is_by_component = False


class Priors(Named):
    """(T, C): each stratum's own weights, where the mixture's are of all the levels. An anchor's are on one component.

    Whatever adds or drops a component leaves them out, and EM gives them first values again.
    """

    key = "priors"
    is_by_component = False

    def for_components(self, parameters: Array, k: int, lines: Callable[[Array], Array], is_reordering: bool) -> Any:
        return np.hstack([lines(parameters.T[:k]).T, parameters[:, k:]]) if is_reordering else None


@dataclass(frozen=True)
class Shares(Term):
    """log πₖ."""

    levels: int = 1
    holds: Holds = Holds()

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        strata = data.strata
        if not strata or batch.priors is None:
            same_for_all = Scored(EVERY_CLASS, np.log(batch.class_weights)[..., None], no_statistics)
            return lambda _: same_for_all
        with np.errstate(divide="ignore"):
            log_priors = np.maximum(np.log(batch.priors), NEVER).mT

        def score(block: Block) -> Scored:
            codes = strata.codes[block.places]

            def statistics(responsibilities: Array) -> Statistics:
                return {"stratum_sizes": by_stratum(responsibilities, codes, strata.count)}

            return Scored(EVERY_CLASS, log_priors[..., codes], statistics)

        return score

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        priors = None
        if batch.priors is None:
            weights = self._weights(batch, statistics["sizes"])
        else:
            sizes = statistics["stratum_sizes"][:, : self.levels]  # (S, L, C); anchors count in no shares
            weights = self._weights(batch, sizes.sum(1))
            totals = sizes.sum(-1, keepdims=True)
            # One level may have held weights. And a level that a sample lacks has no shares of its own to estimate.
            is_overall = (totals == 0) | (self.levels == 1)
            priors = batch.priors.copy()
            priors[:, : self.levels] = np.where(is_overall, weights[:, None], sizes / np.maximum(totals, EMPTY))
        background = None if batch.background is None else weights[:, -1]
        return batch.with_parameters(weights=weights[:, : batch.k], background=background, priors=priors)

    def _weights(self, batch: Batch, sizes: Array) -> Array:
        """πₖ = Nₖ / N, as (S, C). Those that are free share what the held ones leave."""
        sizes = np.maximum(sizes, EMPTY)
        if batch.background is not None:
            sizes[:, -1] = np.maximum(sizes[:, -1], LEAST_BACKGROUND * sizes[:, :-1].sum(-1))
        if not (held := self._held(batch.k, batch.classes)):
            return sizes / sizes.sum(-1, keepdims=True)
        free = ~as_mask(held, batch.classes)
        weights = batch.class_weights.copy()
        room = weights[:, free].sum(-1, keepdims=True)
        weights[:, free] = sizes[:, free] / sizes[:, free].sum(-1, keepdims=True) * room
        return weights

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        shares = batch.class_weights[:, None] if batch.priors is None else batch.priors[:, : self.levels]
        return {"shares": Link.LOG.forward(shares)}

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        return self.with_shares(batch, Link.LOG.inverse(coordinates["shares"]), data)

    def with_shares(self, batch: Batch, shares: Array, data: Observations) -> Batch:
        """In these proportions (S, L, C), as far as the holds allow."""
        sizes = shares / shares.sum(-1, keepdims=True)
        if data.strata:
            sizes = sizes * data.strata.totals(data.counts)[: self.levels, None]
        return self.updated(batch, {"sizes": sizes.sum(1), "stratum_sizes": sizes}, data.stats)

    def steadied(self, mixture: Mixture, data: Observations) -> Mixture:
        if self.levels == 1:
            return mixture
        priors = mixture.priors.copy()
        priors[: self.levels] += STEADYING * (mixture.class_weights - priors[: self.levels])
        return mixture.with_parameters(priors=priors)

    def _held(self, k: int, classes: int) -> frozenset[int]:
        return self.holds.weights | {k} if self.holds.background and classes > k else self.holds.weights

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        return max(classes - len(self._held(k, classes)) - 1, 0) * self.levels

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        count = len(rows.source)
        if rows.strata is None or mixture.priors is None:
            chances = mixture.class_weights
            return rows._replace(source=rng.choice(len(chances), count, p=chances / chances.sum()))
        return rows._replace(source=(mixture.priors.cumsum(1)[rows.strata, :-1] <= rng.random((count, 1))).sum(1))

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        background = {} if mixture.background is None else {"background": float(mixture.background)}
        return {"weights": mixture.weights.tolist()} | background

    def moves(self, before: Batch, after: Batch) -> list[Array]:
        return [after.weights - before.weights if after.priors is None else after.priors - before.priors]


def first_priors(start: Parameters, data: Observations, strata: Strata) -> Array:
    """Every level has the overall weights. Each anchor in turn takes the nearest component that is still free."""
    overall = start.class_weights
    priors = np.repeat(overall[..., None, :], strata.count, -2)
    taken = np.zeros(start.weights.shape)
    for anchor in range(strata.levels, strata.count):
        own = np.nan_to_num(data.take(np.flatnonzero(strata.codes == anchor)).scaled())
        centre = own.sum(1) / max(own.shape[1], 1)
        distances = np.square((start.means - data.stats.centre) / data.stats.spread - centre).sum(-1)
        nearest = np.lexsort((distances, taken), axis=-1)[..., :1]
        priors[..., anchor, :] = np.arange(overall.shape[-1]) == nearest
        taken += priors[..., anchor, : start.k]
    return priors

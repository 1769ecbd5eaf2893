"""What is fitted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from gmm_studio.mixture.arrays import Array
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Parameters
from gmm_studio.mixture.strata import Strata

P = TypeVar("P", bound=Parameters)
FIRST_TAILS = 8.0  # heavy enough to discount strays at once, and near enough to normal to keep a normal fit's grouping
FIRST_BACKGROUND = 0.05


@dataclass(frozen=True)
class Holds:
    """What stays as it starts: by bell for the first three. A held spread is outside the family's rule."""

    weights: frozenset[int] = frozenset()
    means: frozenset[int] = frozenset()
    spreads: frozenset[int] = frozenset()
    tails: bool = False
    background: bool = False
    scales: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def renumbered(self, places: Mapping[int, int]) -> "Holds":
        """With each bell at its new place. A bell that has none is gone."""

        def moved(bells: frozenset[int]) -> frozenset[int]:
            return frozenset(places[k] for k in bells if k in places)

        return replace(self, weights=moved(self.weights), means=moved(self.means), spreads=moved(self.spreads))


@dataclass(frozen=True)
class Model:
    """K bells of one covariance family, and the parts that may be added to them."""

    k: int
    family: Family
    heavy_tails: bool = False
    background: bool = False
    scales: tuple[int, ...] = ()  # the columns whose transform has its parameter fitted
    holds: Holds = Holds()
    levels: int = 1  # each has weights of its own

    @property
    def added_parts(self) -> int:
        return self.heavy_tails + self.background + bool(self.scales)

    @property
    def free_weights(self) -> int:
        unheld = self.k - len(self.holds.weights) + (self.background and not self.holds.background)
        return max(unheld - 1, 0) * self.levels

    def free_parameters(self, d: int) -> int:
        holds = self.holds
        means = (self.k - len(holds.means)) * d
        covariances = self.family.parameters(self.k - len(holds.spreads), d)
        tails = self.heavy_tails and not holds.tails
        return self.free_weights + means + covariances + tails + len(self.scales)

    def completed(self, start: P, data: Observations) -> P:
        """The start with just this model's parts. One that it lacks gets its usual first value."""
        start = self._with_parts(start, data)
        if not data.strata:
            return start if start.priors is None else replace(start, priors=None)
        if start.priors is not None and start.priors.shape[-2:] == (data.strata.count, start.class_weights.shape[-1]):
            return start
        return replace(start, priors=_first_priors(start, data, data.strata))

    def _with_parts(self, start: P, data: Observations) -> P:
        if start.is_plain and not (self.heavy_tails or self.background):
            return start

        def first(own: Any, usual: float) -> Any:
            if own is not None:
                return own
            return np.full(start.size, usual) if isinstance(start, Batch) else usual

        tails = first(start.tails, FIRST_TAILS) if self.heavy_tails else None
        if not self.background:
            return replace(start if start.background is None else start.plain, tails=tails)
        if start.background is not None:
            return replace(start, tails=tails, box=data.limits if start.box is None else start.box)
        weights = start.weights * (1 - FIRST_BACKGROUND)
        return replace(start, weights=weights, tails=tails, background=first(None, FIRST_BACKGROUND), box=data.limits)


def _first_priors(start: Parameters, data: Observations, strata: Strata) -> Array:
    """Every level has the overall weights. Each anchor in turn takes the nearest bell that is still free."""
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

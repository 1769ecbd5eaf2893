"""The algorithms between EM and K-Means."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import log_terms, normalised
from gmm_studio.mixture.em.loop import parameter_change
from gmm_studio.mixture.em.steps import m_step, statistics_given
from gmm_studio.mixture.families import FAMILIES, Family
from gmm_studio.mixture.holds import Holds
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.measurements import constrained

CAP = 500
SETTLED = 1e-5


@dataclass(frozen=True)
class Concessions:
    """What EM gives up. With all three it is K-Means."""

    round_shapes: bool = False
    equal_shares: bool = False
    hardness: float = 0.0  # from 0 to 1

    @property
    def is_kmeans(self) -> bool:
        return self.round_shapes and self.equal_shares and self.hardness == 1

    def sharpened(self, responsibilities: Array) -> Array:
        """(K, N), raised to the power 1 / (1 − hardness) and shared out again. At 1 the winner takes all."""
        if self.hardness == 1:
            return (np.arange(len(responsibilities))[:, None] == responsibilities.argmax(0)).astype(float)
        powers = (responsibilities / responsibilities.max(0)) ** (1 / (1 - self.hardness))
        return powers / powers.sum(0)

    def run(self, data: Observations, start: Mixture, family: Family) -> list[Mixture]:
        """The start and every iteration, of normal components. No cell may be empty."""
        start = start.plain
        model = Model(start.k, FAMILIES["EII"] if self.round_shapes else family)
        if self.equal_shares:
            start = replace(start, weights=np.full(start.k, 1 / start.k))
            model = replace(model, holds=Holds(weights=frozenset(range(start.k))))
        current = constrained(start.as_batch(), model.family, data.stats) if self.round_shapes else start.as_batch()
        terms = model.terms()
        steps = [current.member(0)]
        for _ in range(CAP):
            shares = self.sharpened(normalised(log_terms(steps[-1], data.values))[0])
            before = current
            current = m_step(before, terms, statistics_given(data, before, shares[None], terms), data.stats)
            steps.append(current.member(0))
            if parameter_change(before, current, terms) <= (1e-12 if self.hardness == 1 else SETTLED):
                break
        return steps

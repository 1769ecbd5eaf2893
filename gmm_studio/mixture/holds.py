"""The parameters that EM must leave alone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array


@dataclass(frozen=True)
class Holds:
    """What stays as it starts: by component for the first three. A held spread is outside the family's rule."""

    weights: frozenset[int] = frozenset()
    means: frozenset[int] = frozenset()
    spreads: frozenset[int] = frozenset()
    tails: bool = False
    background: bool = False
    scales: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def renumbered(self, places: Mapping[int, int]) -> "Holds":
        """With each component at its new place. One that has none is gone."""

        def moved(components: frozenset[int]) -> frozenset[int]:
            return frozenset(places[k] for k in components if k in places)

        return replace(self, weights=moved(self.weights), means=moved(self.means), spreads=moved(self.spreads))


def as_mask(held: frozenset[int], count: int) -> Array:
    return np.isin(np.arange(count), list(held))

"""One of Find's answers."""

from dataclasses import dataclass

from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.grouping.stability import Stability
from gmm_studio.mixture.search.optimum import ModelOptimum

STABLE = 0.75  # Hennig (2007) asks this much of a cluster


@dataclass(frozen=True, eq=False)
class Grouping:
    """The best way that was found to put the rows into some number of groups.

    What has a value for each group is in the partition's order. Only the first two fields are known while Find is still
    running, and in a project of format 2.
    """

    optimum: ModelOptimum
    partition: Partition
    stability: Stability | None = None
    chance: float | None = None  # that this is the number
    shades: tuple[int, ...] = ()  # each group's place in the palette, which stays with its rows as groups split
    is_like_a_trait: bool = False  # of answers alone: one continuous trait has a better BIC

    @property
    def count(self) -> int:
        return len(self.partition)

    @property
    def is_stable(self) -> bool:
        return self.stability is not None and self.stability.overall >= STABLE

    @property
    def grouped(self) -> GroupedMixture:
        return GroupedMixture(self.optimum.final, self.partition)

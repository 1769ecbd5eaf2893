"""A comparison of many models of one set of data."""

from dataclasses import dataclass

from gmm_studio.mixture import ModelOptimum, Partition, Reading
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.settings import Settings, SweepPlan


@dataclass(frozen=True, eq=False)
class Sweep:
    """What was asked for, and the models that were tried, the preferred first."""

    prepared: Prepared
    settings: Settings
    plan: SweepPlan
    optima: tuple[ModelOptimum, ...] = ()
    readings: tuple[Reading, ...] = ()  # of Find
    complete: bool = True

    @property
    def tried(self) -> tuple[int, int]:
        """The least and the most components. The data may have too few different rows for all that were asked for."""
        ks = [optimum.k for optimum in self.optima]
        return min(ks), max(ks)

    def ranked(self, criterion: str = "bic") -> list[ModelOptimum]:
        """Those that did not collapse, lowest score first."""
        usable = [one for one in self.optima if not one.degenerate]
        return sorted(usable, key=lambda one: one.score(criterion))

    def partition_of(self, optimum: ModelOptimum) -> Partition | None:
        """The groups that the first reading of it has, if there is one."""
        return next((one.partition for one in self.readings if one.optimum is optimum), None)

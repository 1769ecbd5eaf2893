"""How a fit is made, and which models are compared."""

from dataclasses import dataclass, replace

from gmm_studio.mixture import (
    BEST_OF_MANY,
    FULL,
    PROPORTIONAL,
    Family,
    Holds,
    Mixture,
    Part,
    Stopping,
    Strategy,
    Transform,
)

MOST_COMPONENTS = 30
USUAL_HIGHEST = 9


@dataclass(frozen=True)
class Settings:
    """The parameter panel's values, from which the engine's Model and Strategy are made."""

    k: int = 2
    covariance: str = FULL.code
    start: str = BEST_OF_MANY
    starts: int | None = None
    seed: int = 0
    stopping: Stopping = Stopping()
    given: Mixture | None = None  # set exactly when `start` is "given"
    holds: Holds = Holds()
    heavy_tails: bool = False
    background: bool = False
    given_scales: tuple[Transform, ...] = ()  # those that `given` is on; empty for the first guesses

    def family(self, d: int) -> Family:
        family = Family.of(self.covariance)
        if d <= 1:
            return family.one_column if d else FULL
        return FULL if family is PROPORTIONAL else family

    @property
    def strategy(self) -> Strategy:
        return Strategy(self.start, self.starts, self.seed, self.stopping, self.given)

    @property
    def direct_search(self) -> Strategy:
        """For other models that are set beside this one."""
        return Strategy(starts=self.starts if self.start == BEST_OF_MANY else None, seed=self.seed)

    def searching(self) -> "Settings":
        """Without a start set by hand, or anything that belongs to one."""
        return replace(self, start=BEST_OF_MANY, given=None, holds=Holds(), given_scales=())


@dataclass(frozen=True)
class SweepPlan:
    """Which models to compare. Find explores every part and joins components; a plain sweep does neither."""

    lowest: int = 1
    highest: int | None = None  # Find then goes on for as long as it gains, and a plain sweep to USUAL_HIGHEST
    every_family: bool = True
    explore: frozenset[Part] = frozenset(Part)

    @property
    def is_find(self) -> bool:
        return bool(self.explore)

    @property
    def most(self) -> int:
        return self.highest or (MOST_COMPONENTS if self.is_find else USUAL_HIGHEST)

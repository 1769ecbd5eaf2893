"""How a fit is made."""

from dataclasses import dataclass

from gmm_studio.messages import mark
from gmm_studio.mixture.em import Stopping
from gmm_studio.mixture.families import FAMILIES, Family
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Mixture

MOST_COMPONENTS = 30
START_TITLES = {
    "best": mark("Best of many"),
    "kmeans++": mark("k-means++"),
    "kmeans": mark("K-Means"),
    "random": mark("Random"),
    "given": mark("Set by hand"),
}


@dataclass(frozen=True)
class Settings:
    k: int = 2
    covariance: str = "VVV"
    start: str = "best"
    starts: int | None = None
    seed: int = 0
    stopping: Stopping = Stopping()
    given: Mixture | None = None  # set exactly when `start` is "given"
    holds: Holds = Holds()

    def family(self, d: int) -> Family:
        return FAMILIES[self.covariance].one_column if d == 1 else FAMILIES[self.covariance]

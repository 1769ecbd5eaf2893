"""Where a fit ends."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Self

from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.transforms import Transform


@dataclass(frozen=True, eq=False)
class Optimum:
    """An end point of EM, one start that leads to it, and how many did."""

    start: Mixture
    final: Mixture
    log_likelihood: float
    reached: int = 1
    degenerate: bool = False
    climb: float = 0.0  # what that start gained on the way
    iterations: int = 0  # and how long it took
    # With very many empty cells the likelihood can rise for ever, towards a flat component, so EM is cut short.
    iterations_left: int | None = None

    def numbered(self) -> Self:
        order = self.final.component_order
        return replace(self, start=self.start.components(order), final=self.final.components(order))


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelOptimum(Optimum):
    """The best that a comparison of models found for one of them, scored on every row."""

    model: Model
    criteria: Criteria  # on its own scale
    transforms: tuple[Transform, ...]
    log_jacobian: float

    @staticmethod
    def of(
        optimum: Optimum, model: Model, criteria: Criteria, transforms: tuple[Transform, ...], log_jacobian: float
    ) -> "ModelOptimum":
        own = {field.name: getattr(optimum, field.name) for field in fields(Optimum)}
        return ModelOptimum(**own, model=model, criteria=criteria, transforms=transforms, log_jacobian=log_jacobian)

    @property
    def k(self) -> int:
        return self.model.k

    @property
    def original(self) -> Criteria:
        return self.criteria.original(self.log_jacobian)

    def score(self, criterion: str = "bic") -> float:
        """Comparable across scales. Rounding lets families that tie, as at K = 1, keep their order."""
        return round(getattr(self.original, criterion), 4)


def best_of(optima: Iterable[Optimum]) -> Optimum:
    """A degenerate one wins only if there is no other."""
    return max(optima, key=lambda optimum: (not optimum.degenerate, optimum.log_likelihood))

"""A fit, as the rest of the program holds it, with its steps kept within a budget of memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.mixture.criteria import Criteria, icl_charge
from gmm_studio.mixture.em.climb import Ending, Step
from gmm_studio.mixture.em.collapse import collapsed
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.grouped import Labels
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.optima import SAME_SCORE, Search
from gmm_studio.mixture.transforms import Transform

MOST_BYTES = 48_000_000
STEP_OVERHEAD = 900  # bytes of Python objects


@dataclass(frozen=True, eq=False)
class History(Sequence[Step]):
    """A frozen view of a list that only ever grows, so a snapshot for each iteration costs nothing."""

    _kept: list[Step]
    _count: int
    last: Step
    _stride: int = 1

    @staticmethod
    def of(steps: Sequence[Step]) -> "History":
        return History(list(steps[:-1]), len(steps) - 1, steps[-1])

    def __len__(self) -> int:
        return self._count + 1

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[index] for index in place]
        return self.last if place == self._count else self._kept[place]

    @property
    def nbytes(self) -> int:
        return len(self) * _bytes_of(self.last)

    def with_ending(self, ending: Ending | None) -> "History":
        return replace(self, last=replace(self.last, ending=ending))

    def then(self, step: Step) -> "History":
        """One step longer. Past the budget every other step is forgotten; the first and the last always stay."""
        kept = self._kept if len(self._kept) == self._count else self._kept[: self._count]
        stride = self._stride
        if self.last.iteration % stride:
            return History(kept, len(kept), step, stride)
        kept.append(self.last)
        if len(kept) > 2 and len(kept) * _bytes_of(step) > MOST_BYTES:
            kept = kept[::2]
            stride = stride * 2
        return History(kept, len(kept), step, stride)


def _bytes_of(step: Step) -> int:
    return step.mixture.covariances.nbytes + STEP_OVERHEAD


@dataclass(frozen=True, eq=False)
class Fit:
    """One climb of EM, so far. It keeps parameters, never N×K responsibilities."""

    data: Observations  # on the scales of the last step
    model: Model
    steps: History
    goal: Mixture  # where the climb is expected to end
    search: Search | None = None

    @staticmethod
    def unmoved(data: Observations, model: Model, mixture: Mixture) -> "Fit":
        """A mixture as it is, scored on these rows."""
        return Fit(data, model, History.of([Step(0, mixture, score_of(data, mixture), ending=Ending.CAP)]), mixture)

    @property
    def mixture(self) -> Mixture:
        return self.steps.last.mixture

    @property
    def ending(self) -> Ending | None:
        """None while it is running."""
        return self.steps.last.ending

    @property
    def converged(self) -> bool:
        return self.ending in (Ending.LIKELIHOOD, Ending.PARAMETERS)

    @property
    def log_likelihood(self) -> float:
        return self.steps.last.log_likelihood

    @property
    def log_likelihood_original(self) -> float:
        return self.log_likelihood + self.data.log_jacobian

    @property
    def free_parameters(self) -> int:
        return self.model.free_parameters(self.data.d)

    @property
    def collapsed(self) -> list[int]:
        """The components that describe a few rows or the rounding, and not a group."""
        return np.flatnonzero(collapsed(self.mixture.as_batch(), self.model.family, self.data)[0]).tolist()

    @property
    def is_the_best_found(self) -> bool:
        """Whether it converged where the best of its search did, and that is sound."""
        if not self.search or not self.converged:
            return False
        best = self.search.optima[0]
        return not best.degenerate and self.log_likelihood > best.log_likelihood - SAME_SCORE

    def criteria(self, labels: Labels) -> Criteria:
        """On its own scales."""
        charge = icl_charge(labels.certainty, self.data)
        return Criteria.of(self.log_likelihood, self.free_parameters, self.data.total, charge)

    @property
    def scales_move(self) -> bool:
        return bool(self.steps[0].transforms)

    def scales_at(self, place: int) -> tuple[Transform, ...]:
        return self.steps[place].transforms or self.data.transforms

    def step_on(self, place: int, transforms: tuple[Transform, ...]) -> Step:
        """A kept step, with its components carried to these scales. That is exact only on its own."""
        step = self.steps[place]
        own = self.scales_at(place)
        return step if own == transforms else replace(step, mixture=step.mixture.on_scales(own, transforms))

    def stopped(self) -> "Fit":
        """Ended where it is now, unless it has ended already."""
        return self if self.ending else replace(self, steps=self.steps.with_ending(Ending.STOPPED))

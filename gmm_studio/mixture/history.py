"""The steps of a run, kept within a budget of memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from gmm_studio.mixture.em.loop import Ending, Step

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
            return [self[one] for one in place]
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

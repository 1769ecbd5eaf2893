"""Many EM runs side by side, in which the promising ones are carried on, and where they end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.em.collapse import collapsed, heaps
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.measurements import constrained
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work

SETTLED_GAIN = 1e-3  # a run with less than this still to gain has ended
CHECK_EVERY = 3  # iterations; the bookkeeping costs as much as one on small data
LOOK_AHEAD = 8  # iterations at the present pace, by which runs are ranked
PATIENCE = 60  # iterations before a run can be given up, since EM often stalls and then climbs again
OPTIMISM = 3  # times its present pace, at which a run could still catch up
NEAR_ENOUGH = 2  # in log-likelihood
ROUGH_PASSES = 1  # of an iterative M-step, which still never lowers the likelihood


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

    @cached_property
    def original(self) -> Criteria:
        return self.criteria.original(self.log_jacobian)

    def score(self, criterion: str = "bic") -> float:
        """Comparable across scales. Rounding lets families that tie, as at K = 1, keep their order."""
        return round(getattr(self.original, criterion), 4)


def best_of(optima: Iterable[Optimum]) -> Optimum:
    """A degenerate one wins only if there is no other."""
    return max(optima, key=lambda optimum: (not optimum.degenerate, optimum.log_likelihood))


class Round(NamedTuple):
    """How many runs go on, and for how many iterations."""

    keep: int
    iterations: int


class MultiStart:
    """EM from a batch of starts, with a rough M-step. Every array here has one entry for each start."""

    def __init__(self, data: Observations, starts: Batch, model: Model) -> None:
        self.data = data
        self.model = model
        starts = model.completed(starts, data)
        obeys_family = not model.holds.spreads
        self.starts = constrained(starts, model.family, data.stats, passes=3) if obeys_family else starts
        self.climb = Climb(data, self.starts, model, ROUGH_PASSES, is_constrained=obeys_family)
        self.climbing = np.arange(starts.size)  # the starts that the climb still holds
        self.current = self.climb.batch.take(self.climbing)
        self.first_scores = self.climb.log_likelihood.copy()
        self.scores = self.first_scores.copy()
        self.gains = np.full(starts.size, np.nan)  # in the last iteration
        self.iterations = np.zeros(starts.size, int)
        self.ended = np.zeros(starts.size, bool)
        self.at_floor = np.zeros(starts.size, bool)
        self.degenerate = np.zeros(starts.size, bool)
        self.judged_at = np.full(starts.size, -1)  # the iteration for which `degenerate` holds

    def run(self, rounds: Sequence[Round], bar: float = -np.inf) -> Work[list[Optimum]]:
        """The runs that settled or lasted to the end. One drops out when it has no hope of the log-likelihood `bar`."""
        return self._optima((yield from self._race(rounds, bar, -np.inf)))

    def winner(self, rounds: Sequence[Round], needed: float) -> Work[Optimum]:
        """The best of those. All stop early if none has hope of the log-likelihood `needed`."""
        field = yield from self._race(rounds, -np.inf, needed)
        leader = field[[self.scores[field].argmax()]]
        return best_of(self._optima(field if self._degenerate(leader).any() else leader))

    def _race(self, rounds: Sequence[Round], bar: float, needed: float) -> Work[Array]:
        field = np.arange(self.starts.size)
        for number, (keep, iterations) in enumerate(rounds):
            if number:
                if self._hopes(field, PATIENCE / OPTIMISM).max(initial=-np.inf) < needed:
                    break
                field = self._promising(field, keep, bar, iterations)
            yield from self._advance(field, iterations)
        return np.flatnonzero(self._among(field) | self.ended)

    def _among(self, field: Array) -> Array:
        return np.bincount(field, minlength=self.starts.size) > 0

    def _optima(self, field: Array) -> list[Optimum]:
        return [
            Optimum(
                start=self.starts.member(i),
                final=self.current.member(i),
                log_likelihood=float(self.scores[i]),
                degenerate=degenerate,
                climb=self.scores[i] - self.first_scores[i],
                iterations=self.iterations[i],
            )
            for i, degenerate in zip(field.tolist(), self._degenerate(field).tolist())
        ]

    def _degenerate(self, field: Array) -> Array:
        moved = field[self.judged_at[field] < self.iterations[field]]
        if len(moved):
            batch = self.current.take(moved)
            at_floor = self.at_floor[moved]
            if at_floor.any():
                at_floor = at_floor & ~heaps(batch, self.data).any(-1)
            self.degenerate[moved] = collapsed(batch, self.model.family, self.data).any(-1) | at_floor
            self.judged_at[moved] = self.iterations[moved]
        return self.degenerate[field]

    def _hopes(self, field: Array, iterations: float) -> Array:
        """The scores after this many more iterations at the present pace."""
        pace = np.where(self.ended[field], 0, np.fmax(self.gains[field], 0))
        return self.scores[field] + pace * iterations

    def _promising(self, field: Array, keep: int, bar: float, iterations: int) -> Array:
        if self.ended[field].all():
            return field
        degenerate = self._degenerate(field)
        best = max(bar, self.scores[field][~degenerate].max(initial=-np.inf))
        behind = self._hopes(field, OPTIMISM * iterations) < best - NEAR_ENOUGH
        hopeless = behind & (self.iterations[field] > PATIENCE)
        order = np.lexsort((-self._hopes(field, LOOK_AHEAD), degenerate))
        return field[order[~hopeless[order]][:keep]]

    def _advance(self, field: Array, iterations: int) -> Work[None]:
        climb = self.climb
        is_going = (self._among(field) & ~self.ended)[self.climbing]
        for count in range(1, iterations + 1):
            if not is_going.any():
                return
            if not is_going.all():
                climb.keep(is_going)
                self.climbing = self.climbing[is_going]
                is_going = np.ones(len(self.climbing), bool)
            climb.step()
            running = self.climbing
            self.iterations[running] += 1
            yield None
            if count % CHECK_EVERY and count < iterations and not climb.at_floor.any():
                continue
            ended = climb.at_floor | (climb.remaining_gains < SETTLED_GAIN)
            if ended.any() or count == iterations:
                self.current.overwrite(running, climb.batch)
                self.scores[running] = climb.log_likelihood
                self.gains[running] = climb.gains
                self.ended[running] = ended
                self.at_floor[running] = climb.at_floor
                is_going = ~ended

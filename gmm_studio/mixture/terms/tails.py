"""Heavy tails: the components are Student t distributions, which share their degrees of freedom, ν."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.distribution import LEAST_TAILS, MOST_TAILS
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture, Named
from gmm_studio.mixture.terms.term import EMPTY, Coordinates, Statistics, Term

LARGEST_STEP = 0.7  # in log ν, so ν at most doubles or halves


@dataclass(frozen=True, eq=False)
class Tails(Named, Term):
    """One number. The measurements are scored with it, and give it `tails_statistics`."""

    key = "tails"
    is_by_component = False
    is_held: bool = False
    stride: float = 1.0  # of the scoring step, since a whole one can overshoot

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        """One scoring step, since ν has no closed form."""
        step = statistics["tails_score"] / (statistics["tails_information"] + EMPTY)
        return self._moved_to(batch, batch[self] * np.exp(self.stride * step.clip(-LARGEST_STEP, LARGEST_STEP)))

    def _moved_to(self, batch: Batch, tails: Array) -> Batch:
        return batch if self.is_held else self.with_own(batch, tails.clip(LEAST_TAILS, MOST_TAILS))

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        return int(not self.is_held)

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        return {self.key: float(mixture[self])}

    def moves(self, before: Batch, after: Batch) -> list[Array]:
        return [1 / after[self] - 1 / before[self]]

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        return {self.key: np.log(batch[self])}

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        return self._moved_to(batch, np.exp(coordinates[self.key]))


def tails_statistics(responsibilities: Array, scores: Array) -> Statistics:
    """From each row's derivative by log ν (S, K, B): the total, and the sum of their squares."""
    counted = responsibilities * scores
    return {"tails_score": counted.sum((1, 2)), "tails_information": np.vecdot(counted, scores).sum(1)}

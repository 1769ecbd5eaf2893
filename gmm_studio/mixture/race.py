"""Many EM runs side by side, in which the promising ones are carried on."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.messages import Work
from gmm_studio.mixture.collapse import collapsed
from gmm_studio.mixture.em import remaining_gain
from gmm_studio.mixture.expectation import expect
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.kernels import Terms
from gmm_studio.mixture.maximisation import conformed, maximise
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.mixture.observations import Observations

SETTLED = 1e-3
Rounds = tuple[tuple[int, int], ...]  # how many runs go on, and for how many iterations


@dataclass(frozen=True, eq=False)
class Finisher:
    start: Mixture
    final: Mixture
    score: float
    climb: float
    iterations: int
    sound: bool


class Race:
    def __init__(self, data: Observations, starts: Mixture, family: Family) -> None:
        self.data = data
        self.family = family
        self.starts = conformed(starts, family, data.scales, passes=3)
        self.current = self.starts[np.arange(len(starts.weights))]
        count = len(starts.weights)
        self.first = np.full(count, np.nan)
        self.scores = self.first.copy()
        self.gains = np.full(count, np.nan)
        self.iterations = np.zeros(count, int)
        self.ended = np.zeros(count, bool)
        self.floored = np.zeros(count, bool)

    def run(self, rounds: Rounds, bar: float = -np.inf) -> Work[list[Finisher]]:
        """The runs that settled or lasted to the end. Runs with no hope of reaching the score `bar` drop out."""
        field = np.arange(len(self.scores))
        for number, (keep, iterations) in enumerate(rounds):
            if number:
                field = self._promising(field, keep, bar, iterations)
            yield from self._advance(field[~self.ended[field]], iterations)
        field = np.union1d(field, np.flatnonzero(self.ended))
        sound = self._sound(field)
        return [
            Finisher(
                self.starts[i], self.current[i], self.scores[i], self.scores[i] - self.first[i], self.iterations[i], ok
            )
            for i, ok in zip(field, sound.tolist())
        ]

    def _sound(self, field: Array) -> Array:
        return ~(collapsed(self.current[field], self.family, self.data).any(-1) | self.floored[field])

    def _promising(self, field: Array, keep: int, bar: float, iterations: int) -> Array:
        if self.ended[field].all():
            return field
        gains = np.maximum(np.nan_to_num(self.gains[field]), 0) * ~self.ended[field]
        scores = self.scores[field]
        sound = self._sound(field)
        best = max(bar, scores[sound].max(initial=-np.inf))
        hopeless = (scores + gains * 3 * iterations < best - 2) & (self.iterations[field] > 60)
        order = np.lexsort((-(scores + 8 * gains), ~sound))
        return field[order[~hopeless[order]][:keep]]

    def _advance(self, running: Array, iterations: int) -> Work[None]:
        if not len(running):
            return
        batch = self.current[running]
        moments = expect(self.data, batch)
        scores = moments.log_likelihood
        gains = self.gains[running]
        self.first[running] = np.where(self.iterations[running], self.first[running], scores)
        for count in range(1, iterations + 1):
            batch, floored = maximise(moments, batch, self.family, self.data.scales, passes=1)
            sunk = floored.any(-1)
            moments = expect(self.data, batch, Terms.ALL if sunk.any() else self.family.terms)
            earlier = gains
            gains = moments.log_likelihood - scores
            scores = moments.log_likelihood
            self.iterations[running] += 1
            yield None
            if count % 3 and count < iterations and not sunk.any():
                continue  # the bookkeeping costs as much as an iteration on small data
            ended = sunk | (remaining_gain(gains, earlier) < SETTLED)
            if ended.any() or count == iterations:
                self.current.weights[running] = batch.weights
                self.current.means[running] = batch.means
                self.current.covariances[running] = batch.covariances
                self.scores[running] = scores
                self.gains[running] = gains
                self.ended[running] = ended
                self.floored[running] = sunk
                if ended.all():
                    return
                running = running[~ended]
                batch = batch[~ended]
                scores = scores[~ended]
                gains = gains[~ended]
                moments = moments[~ended]

"""Choosing the number of components and the family by an information criterion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gmm_studio.messages import Message, Progress, Work, reported
from gmm_studio.mixture.density import label
from gmm_studio.mixture.expectation import expect
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.maximisation import free_parameters, lifted
from gmm_studio.mixture.model import Mixture, joined
from gmm_studio.mixture.moves import grown, rearranged
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.race import Race
from gmm_studio.mixture.search import Arena, Optimum
from gmm_studio.mixture.starts import varied

CONTENDERS = 8


@dataclass(frozen=True)
class Criteria:
    """Lower is better. ICL is BIC plus twice the sum of −log of each row's winning responsibility, as in mclust."""

    bic: float
    icl: float
    aic: float


def criteria(log_likelihood: float, parameters: int, rows: float, doubt: float) -> Criteria:
    bic = parameters * math.log(rows) - 2 * log_likelihood
    return Criteria(bic, bic + 2 * doubt, 2 * parameters - 2 * log_likelihood)


@dataclass(frozen=True, eq=False)
class Candidate:
    k: int
    family: Family
    optimum: Optimum
    criteria: Criteria


class ModelSweep:
    """Each model gets a short race, seeded by its neighbours; the leading models then get longer ones."""

    def __init__(self, data: Observations, seed: int) -> None:
        self.arena = Arena(data, seed)
        self.best: dict[tuple[int, Family], Optimum] = {}
        self.groupings: dict[tuple[int, Family], Mixture] = {}
        self.candidates: dict[tuple[int, Family], Candidate] = {}

    def run(self, ks: Sequence[int], families: Sequence[Family]) -> Work[None]:
        """Yields each Candidate as it is found or improved."""
        arena = self.arena
        # With few families each can afford more, and has fewer neighbours to learn from.
        most = 12 if len(families) > 2 else 40
        for place, k in enumerate(ks):
            progress = Progress(Message("Fitting {k} groups", k=k), 0.8 * place / len(ks))
            count = 1 if k == 1 else arena.affordable(k, most, 6)
            for family in families:
                starts = [varied(arena.cloud, k, count, arena.rng)]
                if k > 1:
                    starts += self._neighbours(k, 4)
                    if (k - 1, family) in self.best:
                        starts.append(grown(self.best[k - 1, family].final, arena.sample, count // 2, arena.rng))
                yield from self._race(k, family, joined(starts), progress, 45)
        yield from self._polish(families)

    def ranking(self) -> tuple[Candidate, ...]:
        """Lowest BIC first, and collapsed fits last. Families that tie, as at K = 1, keep their order."""
        return tuple(sorted(self.candidates.values(), key=lambda c: (not c.optimum.sound, round(c.criteria.bic, 4))))

    def _polish(self, families: Sequence[Family]) -> Work[None]:
        arena = self.arena
        tries = dict.fromkeys(self.best, 0)
        for turn in range(3 * CONTENDERS):
            leaders = self._ranked()[:CONTENDERS]
            reach = self.candidates[leaders[0]].criteria.bic + 25 if leaders else 0
            due = [
                key for key in leaders if key[0] > 1 and tries[key] < 2 and self.candidates[key].criteria.bic < reach
            ]
            if not due:
                return
            k, family = key = min(due, key=lambda key: tries[key])
            count = arena.affordable(k, 24, 6)
            final = self.best[key].final
            starts = [varied(arena.cloud, k, count, arena.rng), rearranged(final, arena.sample, count, arena.rng)]
            starts += [self.best[key].start[None], *self._neighbours(k, len(families))]
            progress = Progress(Message("Checking the leading models"), 0.8 + turn / (15 * CONTENDERS))
            yield from self._race(k, family, joined(starts), progress, 300)
            tries[key] += 1
            if self.best[key].final is not final:  # a better grouping may suit the other families too
                for other in families:
                    if other != family:
                        yield from self._race(k, other, self.groupings[key], progress, 20)

    def _ranked(self) -> list[tuple[int, Family]]:
        sound = [key for key, optimum in self.best.items() if optimum.sound]
        return sorted(sound, key=lambda key: self.candidates[key].criteria.bic)

    def _neighbours(self, k: int, most: int) -> list[Mixture]:
        return [self.groupings[key] for key in self._ranked() if key[0] == k][:most]

    def _race(self, k: int, family: Family, starts: Mixture, progress: Progress, last: int) -> Work[None]:
        arena = self.arena
        count = len(starts.weights)
        old = self.best.get((k, family))
        rounds = (count, 6), (count // 3 + 1, 12), (count // 10 + 1, 24), (1 + last // 100, last)
        finishers = yield from reported(Race(arena.sample, starts, family).run(rounds), progress)
        new = arena.distinct(finishers, 1)[0]
        if old and (new.sound, new.log_likelihood) <= (old.sound, old.log_likelihood + 0.01):
            if not (arena.thinned and last > 100):  # a leader still gets its longer run on every row
                return
            new = old
        self.best[k, family] = new
        own = expect(arena.sample, new.final[None]).as_mixtures()
        covariances = lifted(0.98 * own.covariances + 0.02 * new.final.covariances, arena.sample.scales.floor)[0]
        self.groupings[k, family] = Mixture(own.weights, own.means, covariances)
        labels = yield from reported(label(new.final, arena.sample.values), progress)
        doubt = -np.log(labels.certainty) @ arena.sample.weights * arena.data.total / arena.sample.total
        optimum = yield from reported(arena.restored(new, family, last // 10), progress)
        scores = criteria(optimum.log_likelihood, free_parameters(family, k, arena.data.d), arena.data.total, doubt)
        known = self.candidates.get((k, family))
        if known and known.optimum.sound and known.criteria.bic < scores.bic:  # better on the sample alone
            return
        self.candidates[k, family] = Candidate(k, family, optimum, scores)
        yield self.candidates[k, family]

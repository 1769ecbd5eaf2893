"""The search for the best fit: varied starts, then split-and-merge moves from the leaders."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.messages import Message, Progress, Work, reported
from gmm_studio.mixture.acceleration import hastened
from gmm_studio.mixture.density import responsibilities
from gmm_studio.mixture.em import Stopping, run_em
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.model import Array, Mixture, joined
from gmm_studio.mixture.moves import rearranged
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.race import Finisher, Race, Rounds
from gmm_studio.mixture.sampling import SAMPLE_ROWS, canonical, common_patterns
from gmm_studio.mixture.starts import SINGLE_STARTS, Cloud, varied

MOST_OPTIMA = 8
MOST_MOVES = 10
BATCH = 256
HEAD_START_ROWS = 60_000
CREEPING = 60  # iterations


@dataclass(frozen=True, eq=False)
class Optimum:
    """A distinct end point of EM, one start that leads to it, and how many did."""

    start: Mixture
    final: Mixture
    log_likelihood: float
    reached: int
    sound: bool


class Arena:
    """The sample on which starts race, and the way back from it to the data."""

    def __init__(self, data: Observations, seed: int) -> None:
        self.data = data
        self.sample, self.columns = canonical(common_patterns(data), max(SAMPLE_ROWS, 100 * data.d))
        self.cloud = Cloud(self.sample)
        self.rng = np.random.default_rng(seed)
        self.thinned = self.sample.total != data.total

    def affordable(self, k: int, most: int, least: int) -> int:
        """How many starts to run at once; fewer where each costs more."""
        d = self.sample.d
        patterns = len(self.sample.patterns)
        cost = k * (self.sample.rows * (1 + d * d / 60) + patterns * (60 + d**3 / 8))
        return int(np.clip(most * 5_000 / cost, least, most))

    def restored(self, optimum: Optimum, family: Family, iterations: int) -> Work[Optimum]:
        """With the data's own column order, numbered by the first column's means, and scored on every row.

        A fit to a sample falls short on the whole, the more so the more parameters it has, so it may take some
        iterations on every row first.
        """
        start = optimum.start.marginal(self.columns)
        final = optimum.final.marginal(self.columns)
        score = optimum.log_likelihood
        if self.thinned:
            for step in run_em(self.data, final, family, Stopping(tolerance=1e-3, cap=iterations)):
                final = step.mixture
                score = step.log_likelihood
                yield None
        order = np.argsort(final.means[:, 0], kind="stable")
        return replace(optimum, start=start[order], final=final[order], log_likelihood=float(score))

    def distinct(self, finishers: list[Finisher], most: int) -> list[Optimum]:
        """Finishers grouped by the way they share out the rows, best first."""
        groups: list[tuple[Array, list[Finisher]]] = []
        values = self.sample.values[:, :: max(1, self.sample.rows // 400)]
        for one in sorted(finishers, key=lambda one: (not one.sound, -one.score)):
            near = [g for g in groups if g[1][0].score - one.score < 0.05 and g[1][0].sound == one.sound]
            if not near and len(groups) == most:
                break
            shares = responsibilities(one.final, values)
            twin = next((members for theirs, members in near if _alike(shares, theirs)), None)
            if twin is not None:
                twin.append(one)
            elif len(groups) < most:
                groups.append((shares, [one]))
        return [self._optimum(members) for _, members in groups if members[0].sound or not groups[0][1][0].sound]

    def _optimum(self, members: list[Finisher]) -> Optimum:
        best = members[0]
        quickest = min(members, key=lambda one: one.iterations)
        # Small data show the longest climb that does not dawdle; large data take the shortest way.
        brisk = [one for one in members if one.iterations <= 1.5 * quickest.iterations + 20]
        shown = quickest if self.thinned else max(brisk, key=lambda one: round(one.climb, 6))
        return Optimum(shown.start, shown.final, float(best.score), len(members), best.sound)


def _alike(first: Array, second: Array) -> bool:
    gaps = np.abs(first[:, None] - second[None]).sum(-1) / (first.sum(-1)[:, None] + second.sum(-1) + 1e-300)
    return bool(max(gaps.min(0).max(), gaps.min(1).max()) < 0.2)


def _rounds(count: int) -> Rounds:
    return (count, 12), (count // 2 + 1, 24), (count // 4 + 1, 60), (count // 6 + 1, 150), (6, 300), (3, 900)


def search(
    data: Observations, k: int, family: Family, seed: int, kind: str = "best", starts: int | None = None
) -> Work[list[Optimum]]:
    """The distinct optima that were found, best first. Collapsed ones are listed only if there is no other."""
    arena = Arena(data, seed)
    yield None
    starter = SINGLE_STARTS.get(kind, varied)
    count = starts or (1 if k == 1 or kind != "best" else arena.affordable(k, BATCH, 24))
    what = Message("Trying {count} starts", count=count)
    finishers: list[Finisher] = []
    for first in range(0, count, BATCH):
        size = min(BATCH, count - first)
        race = Race(arena.sample, starter(arena.cloud, k, size, arena.rng), family)
        finishers += yield from reported(race.run(_rounds(size)), Progress(what, 0.5 * first / count))
    if kind == "best" and k > 1 and count > 1:
        finishers = yield from _improved(arena, family, finishers, min(max(count // 3, 8), BATCH))
    leaders = arena.distinct(finishers, MOST_OPTIMA)
    optima = []
    close = [one for one in leaders if one.log_likelihood > leaders[0].log_likelihood - 3]
    for optimum in leaders:
        optima.append((yield from arena.restored(optimum, family, 4 if len(close) > 1 and optimum in close else 0)))
    best, *rest = sorted(optima, key=lambda optimum: -optimum.log_likelihood)
    if kind == "best" and data.rows > 4 * HEAD_START_ROWS:
        best = yield from _with_head_start(data, best, family)
    return [best, *rest]


def _with_head_start(data: Observations, optimum: Optimum, family: Family) -> Work[Optimum]:
    """Where EM creeps on a larger sample, it would take too long on every row, so most of the way is skipped."""
    sample, columns = canonical(data, HEAD_START_ROWS)
    sample = sample.in_order(columns)
    stopping = Stopping(cap=CREEPING)
    for step in run_em(sample, optimum.start, family, stopping):  # noqa: B007
        yield None
    if step.iteration < CREEPING:
        return optimum
    start = optimum.final
    for rows in (sample, data):
        start = yield from hastened(rows, start, family, stopping.enough(rows) / 4)
    return replace(optimum, start=start)


def _improved(arena: Arena, family: Family, finishers: list[Finisher], count: int) -> Work[list[Finisher]]:
    idle = 0
    for move in range(MOST_MOVES):
        leaders = arena.distinct(finishers, 3)
        best = leaders[0]
        shares = [count - count // 4 * (len(leaders) - 1), count // 4, count // 4]
        starts = joined([rearranged(one.final, arena.sample, n, arena.rng) for one, n in zip(leaders, shares)])
        bar = best.log_likelihood if best.sound else -np.inf
        progress = Progress(Message("Splitting and merging the best fits"), 0.5 + 0.5 * move / MOST_MOVES)
        found = yield from reported(Race(arena.sample, starts, family).run(_rounds(count), bar), progress)
        finishers = finishers + found
        idle = 0 if any(one.sound and one.score > bar + 0.05 for one in found) else idle + 1
        if idle >= (1 if best.final.k == 2 else 2 if best.final.k == 3 else 4):
            break
    return finishers

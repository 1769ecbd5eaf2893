"""A place in a run, and the parameters that are shown there.

A position counts kept steps. With half-steps, i.0 follows M-step i and i.5 follows the next E-step; places between
are the glide from one to the other.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import History, KMeans, Mixture, Step, Transform
from gmm_studio.study.runs.run import Run

TRAIL_POINTS = 80
RUN_SECONDS = 5.0
LONGEST_STEP = 1.2  # seconds
MANY_ROWS = 50_000  # which play in half the time


class Phase(Enum):
    """Which of EM's five steps the playhead is in."""

    START = 1
    EXPECT = 2
    MAXIMISE = 3
    REPEAT = 4
    LABEL = 5


@dataclass(frozen=True, eq=False)
class KMeansSnapshot:
    """K-Means at the playhead."""

    centres: Array  # (G, D), as drawn
    assigning: KMeans | None  # the centres that the rows were last assigned to; None before the first assignment
    trail: Array  # (T, G, D)
    inertia: float


@dataclass(frozen=True, eq=False)
class Snapshot:
    """EM at the playhead."""

    step: Step  # the last one reached; tables show this and not a glide
    curves: Mixture
    colouring: Mixture | None  # None before the first E-step
    phase: Phase = Phase.START
    fading_from: Mixture | None = None
    fade: float = 1.0
    trail: Array | None = None  # (T, K, D)
    kmeans: KMeansSnapshot | None = None
    counted: Mixture | None = None  # the one whose shares are quoted, if it is not the step's

    @property
    def quoted(self) -> Mixture:
        return self.counted or self.step.mixture

    def in_level(self, level: int) -> "Snapshot":
        """With that level's own shares."""
        colouring, earlier = (mixture and mixture.in_stratum(level) for mixture in (self.colouring, self.fading_from))
        return replace(self, curves=self.curves.in_stratum(level), colouring=colouring, fading_from=earlier)


def _glide(position: float, half_steps: bool) -> float:
    """How far the parameters have gone towards the next step's."""
    part = position % 1
    return max(2 * part - 1, 0) if half_steps else part


def scales_at(run: Run, position: float, half_steps: bool) -> tuple[Transform, ...]:
    last = len(run.steps) - 1
    before, after = (run.fit.scales_at(min(math.floor(position) + ahead, last)) for ahead in (0, 1))
    glide = _glide(position, half_steps)
    return tuple(first.towards(other, glide) for first, other in zip(before, after)) if glide else before


def snapshot_at(
    run: Run, position: float, half_steps: bool = False, scales: tuple[Transform, ...] | None = None
) -> Snapshot:
    """On these scales, or else the fit's last."""
    scales = scales or run.prepared.transforms
    whole = math.floor(position)
    last = len(run.steps) - 1
    part = position - whole
    glide = _glide(position, half_steps)

    def mixture_at(place: int) -> Mixture:
        return run.fit.step_on(min(place, last), scales).mixture

    step = run.fit.step_on(min(whole, last), scales)
    curves = step.mixture
    if glide > 0 and whole < last:
        curves = curves.towards(mixture_at(whole + 1), glide)
    before = mixture_at(whole - 1) if whole else None
    colouring: Mixture | None = curves
    if half_steps:
        colouring = step.mixture if part else before
    fade = 2 * part if half_steps and 0 < part < 0.5 else 1.0
    trail = np.array([*(mixture_at(place).means for place in _thinned(min(whole, last))), curves.means])
    kmeans = None
    if run.kmeans and scales == run.prepared.transforms:
        kmeans = _kmeans_at(run.kmeans.steps, position, glide, half_steps)
    return Snapshot(step, curves, colouring, phase_at(run, position, half_steps), before, fade, trail, kmeans)


def phase_at(run: Run, position: float, half_steps: bool) -> Phase:
    if position == 0:
        return Phase.START
    if run.fit.ending and position >= len(run.steps) - (0.5 if half_steps else 1):
        return Phase.LABEL
    if not half_steps:
        return Phase.REPEAT
    return Phase.EXPECT if 0 < position % 1 <= 0.5 else Phase.MAXIMISE


def _kmeans_at(moves: Sequence[KMeans], position: float, glide: float, half_steps: bool) -> KMeansSnapshot:
    whole = math.floor(position)

    def move(number: int) -> KMeans:
        return moves[min(number, len(moves) - 1)]

    centres = move(whole).centres * (1 - glide) + move(whole + 1).centres * glide
    assigning: KMeans | None = replace(move(whole), centres=centres)
    if half_steps:
        assigning = replace(move(whole), centres=move(math.ceil(position) - 1).centres) if position else None
    trail = np.array([*(moves[i].centres for i in _thinned(min(whole, len(moves) - 1))), centres])
    return KMeansSnapshot(centres, assigning, trail, move(whole).inertia)


def last_position(run: Run, overlay: bool, half_steps: bool) -> float:
    moves = len(run.kmeans.steps) if overlay and run.kmeans and run.finished else 0
    return max(len(run.steps), moves) - 1 + (0.5 if half_steps else 0)


@lru_cache(maxsize=2)
def _arrivals(steps: History, seconds: float) -> Array:
    """The time at which each kept step is reached. A step takes the longer, the more it moves."""
    moves = np.clip([step.change for step in steps][1:], 1e-9, 1) ** 0.8
    for _ in range(8):  # what the longest steps give up goes to the others
        moves = np.minimum(seconds * moves / (moves.sum() or 1), LONGEST_STEP)
    return np.append(0, np.cumsum(moves))


def advanced(run: Run | None, position: float, seconds: float, half_steps: bool) -> float:
    """Where playing for so long leads. Half-steps are for reading, and a run that still grows has no known length."""
    if half_steps or not run or not run.fit.ending or position >= len(run.steps) - 1:
        rate = 0.4 + 0.12 * max(position - 2, 0) ** 1.3 if half_steps else 1.8 + 0.55 * position
        return position + rate * seconds
    times = _arrivals(run.steps, RUN_SECONDS / (1 + (run.prepared.data.rows > MANY_ROWS)))
    places = np.arange(len(times))
    return float(np.interp(np.interp(position, places, times) + seconds, times, places))


def _thinned(last: int) -> list[int]:
    return (
        list(range(last + 1))
        if last < TRAIL_POINTS
        else np.unique(np.geomspace(1, last + 1, TRAIL_POINTS).astype(int) - 1).tolist()
    )


def where(run: Run, position: float, half_steps: bool) -> str:
    """The playhead in words."""
    whole = math.floor(position)
    last = len(run.steps) - 1
    total = run.steps.last.iteration
    iteration = run.steps[min(whole, last)].iteration
    if whole > last:
        return tr("EM done; K-Means move {count}", count=whole)
    if half_steps and position and not (whole == last and position > whole):
        if position == whole:
            return tr("Iteration {i} of {total}: M-step", i=iteration, total=total)
        if position - whole <= 0.5:
            return tr("Iteration {i} of {total}: E-step", i=iteration + 1, total=total)
        return tr("Iteration {i} of {total}: M-step", i=iteration + 1, total=total)
    return tr("Iteration {i} of {total}", i=iteration, total=total)

"""A place in a run, and the parameters that are shown there.

A position counts kept steps. With half-steps, i.0 follows M-step i and i.5 follows the next E-step; places between
are the glide from one to the other.
"""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture.em import Step
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.study.run import Run

TRAIL_POINTS = 80


class Phase(Enum):
    START = 1
    EXPECT = 2
    MAXIMISE = 3
    REPEAT = 4
    LABEL = 5


@dataclass(frozen=True, eq=False)
class Snapshot:
    step: Step  # the last one reached; tables show this and not a glide
    curves: Mixture
    colouring: Mixture | None  # None before the first E-step
    phase: Phase = Phase.START
    fading_from: Mixture | None = None
    fade: float = 1.0
    trail: Array | None = None  # (T, K, D)
    centres: Array | None = None  # K-Means' centres as drawn
    assigning: Array | None = None  # and the centres that the rows were last assigned to
    centre_trail: Array | None = None
    inertia: float = 0.0


def last_position(run: Run, overlay: bool, half_steps: bool) -> float:
    moves = len(run.kmeans.steps) if overlay and run.kmeans and run.ending else 0
    return max(len(run.steps), moves) - 1 + (0.5 if half_steps else 0)


def pace(position: float, half_steps: bool) -> float:
    """Steps a second. The first steps matter most, and a long tail must not drag."""
    return 0.4 + 0.12 * max(position - 2, 0) ** 1.3 if half_steps else 1.8 + 0.55 * position


def _between(first: Mixture, second: Mixture, share: float) -> Mixture:
    if share <= 0 or first is second:
        return first
    parts = zip((first.weights, first.means, first.covariances), (second.weights, second.means, second.covariances))
    return Mixture(*(a * (1 - share) + b * share for a, b in parts))


def snapshot_at(run: Run, position: float, half_steps: bool = False) -> Snapshot:
    whole = math.floor(position)
    last = len(run.steps) - 1
    part = position - whole
    glide = max(2 * part - 1, 0) if half_steps else part
    step = run.steps[min(whole, last)]
    following = run.steps[min(whole + 1, last)]
    curves = _between(step.mixture, following.mixture, glide)
    before = run.steps[min(whole - 1, last)].mixture if whole else None
    colouring: Mixture | None = curves
    phase = Phase.START if position == 0 else Phase.REPEAT
    if half_steps:
        colouring = step.mixture if part else before
        phase = Phase.EXPECT if 0 < part <= 0.5 else Phase.MAXIMISE if position else Phase.START
    if run.ending and position >= last + (0.5 if half_steps else 0) and position:
        phase = Phase.LABEL
    fade = 2 * part if half_steps and 0 < part < 0.5 else 1.0
    trail = np.array([run.steps[i].mixture.means for i in _thinned(min(whole, last))] + [curves.means])
    if run.kmeans is None:
        return Snapshot(step, curves, colouring, phase, before, fade, trail)
    moves = run.kmeans.steps
    now = moves[min(whole, len(moves) - 1)]
    then = moves[min(whole + 1, len(moves) - 1)]
    centres = now.centres * (1 - glide) + then.centres * glide
    assigning = centres if not half_steps else now.centres if part else None
    if half_steps and not part and whole:
        assigning = moves[min(whole - 1, len(moves) - 1)].centres
    path = np.array([moves[i].centres for i in _thinned(min(whole, len(moves) - 1))] + [centres])
    return Snapshot(step, curves, colouring, phase, before, fade, trail, centres, assigning, path, now.inertia)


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

"""A short cut to the optimum that EM is creeping towards, by Anderson's extrapolation from its last few steps."""

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.em.steps import expect, m_step
from gmm_studio.mixture.model import Model, Packing
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.work import Work

MEMORY = 25  # steps
MOST_STEPS = 150
FARTHEST_LEAP = 5  # in any one coordinate


def anderson(data: Observations, start: Mixture, model: Model, enough: float) -> Work[Mixture]:
    """The result of an M-step, and so of the family. Ends when two steps in a row gain less than `enough`."""
    packing = Packing(model, start, data)
    trial = stepped = start.as_batch()
    score = -np.inf
    quiet = 0
    trail: list[Array] = []  # the vectors (2, P) before and after each iteration
    for _ in range(MOST_STEPS):
        statistics = expect(data, trial)
        yield None
        gain = statistics["log_likelihood"][0] - score
        if trial is not stepped and not gain > -enough:  # the leap overshot: go on from the plain step
            trial = stepped
            trail = trail[-1:]
            continue
        score = statistics["log_likelihood"][0]
        quiet = quiet + 1 if gain < enough else 0
        stepped = m_step(trial, model.terms(), statistics, data.stats)
        if quiet == 2:
            break
        trail = [*trail[-MEMORY:], np.vstack([packing.vectors(trial), packing.vectors(stepped)])]
        trial = stepped if len(trail) < 3 else packing.batch(_leap(trail)[None])
    return stepped.member(0)


def _leap(trail: list[Array]) -> Array:
    """(P): the blend of the steps' ends from which EM should move least."""
    before, after = np.moveaxis(np.array(trail), 1, 0)
    moves = after - before
    blend = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-8)[0]
    return after[-1] - (blend @ np.diff(after, axis=0)).clip(-FARTHEST_LEAP, FARTHEST_LEAP)

"""A short cut to the optimum that EM is creeping towards, by Anderson's extrapolation from its last few steps."""

import numpy as np

from gmm_studio.messages import Work
from gmm_studio.mixture.expectation import expect
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.maximisation import maximise
from gmm_studio.mixture.model import Array, Mixture, outer
from gmm_studio.mixture.observations import Observations

MEMORY = 10  # steps
MOST_STEPS = 60


def hastened(data: Observations, start: Mixture, family: Family, enough: float) -> Work[Mixture]:
    """The result of an M-step, and so of the family. Ends when two steps in a row gain less than `enough`."""
    units = Mixture(np.sqrt(start.weights), start.spreads, outer(start.spreads, start.spreads))
    trial = start
    stepped = start
    score = -np.inf
    quiet = 0
    trail: list[tuple[Array, Array]] = []
    for _ in range(MOST_STEPS):
        moments = expect(data, trial[None])
        yield None
        gain = moments.log_likelihood[0] - score
        if trial is not stepped and not gain > -enough:  # the leap overshot: go on from the plain step
            trial = stepped
            trail = trail[-1:]
            continue
        score = moments.log_likelihood[0]
        quiet = quiet + 1 if gain < enough else 0
        stepped = maximise(moments, trial[None], family, data.scales)[0][0]
        if quiet == 2:
            break
        trail = [*trail[-MEMORY:], (_flat(trial, units), _flat(stepped, units))]
        trial = _leap(trail, units) or stepped
    return stepped


def _flat(mixture: Mixture, units: Mixture) -> Array:
    return np.concatenate([(part / unit).ravel() for part, unit in zip(vars(mixture).values(), vars(units).values())])


def _leap(trail: list[tuple[Array, Array]], units: Mixture) -> Mixture | None:
    """The blend of the steps' ends from which EM should move least, if that is a mixture at all."""
    if len(trail) < 3:
        return None
    before, after = np.moveaxis(np.array(trail), 1, 0)
    moves = after - before
    blend = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-8)[0]
    parts = np.split(after[-1] - blend @ np.diff(after, axis=0), [units.k, units.k + units.means.size])
    weights, means, covariances = (part.reshape(unit.shape) for part, unit in zip(parts, vars(units).values()))
    if not (weights.min() > 0 and np.linalg.eigvalsh(covariances).min() > 1e-9):
        return None
    weights = weights * units.weights
    return Mixture(weights / weights.sum(), means * units.means, covariances * units.covariances)

"""A short cut to the optimum that EM is creeping towards, by Anderson's extrapolation from its last few steps."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array, outer
from gmm_studio.mixture.em.steps import expect, m_step
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.work import Work

MEMORY = 25  # steps
MOST_STEPS = 150
Move = tuple[Array, Array]  # the flattened parameters before and after an iteration


def anderson(data: Observations, start: Mixture, model: Model, enough: float) -> Work[Mixture]:
    """The result of an M-step, and so of the family. Ends when two steps in a row gain less than `enough`."""
    units = Mixture(np.sqrt(start.weights), start.spreads, outer(start.spreads, start.spreads))
    trial = stepped = start
    score = -np.inf
    quiet = 0
    trail: list[Move] = []
    for _ in range(MOST_STEPS):
        statistics = expect(data, trial.as_batch())
        yield None
        gain = statistics["log_likelihood"][0] - score
        if trial is not stepped and not gain > -enough:  # the leap overshot: go on from the plain step
            trial = stepped
            trail = trail[-1:]
            continue
        score = statistics["log_likelihood"][0]
        quiet = quiet + 1 if gain < enough else 0
        stepped = m_step(trial.as_batch(), model.terms(), statistics, data.stats).member(0)
        if quiet == 2:
            break
        trail = [*trail[-MEMORY:], (_flat(trial, units), _flat(stepped, units))]
        trial = _leap(trail, units, stepped) or stepped
    return stepped


def _flat(mixture: Mixture, units: Mixture) -> Array:
    weights = mixture.weights / units.weights
    means = mixture.means / units.means
    factors = np.linalg.cholesky(mixture.covariances / units.covariances)  # so that no leap makes a variance negative
    return np.concatenate([weights, means.ravel(), factors.ravel()])


def _leap(trail: list[Move], units: Mixture, stepped: Mixture) -> Mixture | None:
    """The blend of the steps' ends from which EM should move least, if that is a mixture at all."""
    if len(trail) < 3:
        return None
    before, after = np.moveaxis(np.array(trail), 1, 0)
    moves = after - before
    blend = np.linalg.lstsq(np.diff(moves, axis=0).T, moves[-1], rcond=1e-8)[0]
    flat = after[-1] - blend @ np.diff(after, axis=0)
    weights, means, factors = np.split(flat, [units.k, units.k + units.means.size])
    factors = factors.reshape(units.covariances.shape)
    covariances = factors @ factors.mT
    if not (weights.min() > 0 and np.linalg.eigvalsh(covariances).min() > 1e-9):
        return None
    means = means.reshape(units.means.shape) * units.means
    leapt = replace(stepped, means=means, covariances=covariances * units.covariances)
    return leapt.with_relative_weights(weights * units.weights)

"""Fitting the columns' powers and cofactors together with the mixture.

A change of power moves every component, so a step with them held still would barely move. Each move here carries
them to the new scale and lets EM settle them again, and is kept only if the likelihood of the recorded values rose.
"""

from dataclasses import replace

import numpy as np

from gmm_studio.mixture.em.climb import remaining_gain
from gmm_studio.mixture.em.loop import Step, Stopping, last_step, parameter_change
from gmm_studio.mixture.em.scale_scores import scale_scores
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work

LARGEST_STEP = 0.6  # of a power; the components must stay near enough for EM to find them again
GENTLE_STEP = 0.15  # small enough for one iteration of EM to follow, and for the eye to
LEAST_STRIDE, MOST_STRIDE = 0.1, 4  # times the scoring step
MOST_SETBACKS = 3
MOST_WATCHED_ITERATIONS = 300


class ScaleClimb:
    """A mixture, and the data on the scales that it has reached. EM runs until `settling` after each move."""

    def __init__(self, data: Observations, mixture: Mixture, model: Model, settling: Stopping) -> None:
        self.data = data
        self.mixture = mixture
        self.model = model
        self.settling = settling
        self.original = -np.inf  # the log-likelihood of the recorded values
        self.setbacks = 0
        self._stride = 1.0

    @property
    def log_likelihood(self) -> float:
        """On its own scales."""
        return self.original - self.data.log_jacobian

    def settle(self) -> Work[None]:
        """EM, with the scales as they are."""
        step = yield from last_step(self.data, self.mixture, self.model, self.settling)
        self.mixture = step.mixture
        self.original = step.log_likelihood + self.data.log_jacobian

    def move(self, enough: float, largest: float = LARGEST_STEP) -> Work[bool]:
        """Tries one scoring step of the scales. False if that would gain less than `enough`."""
        transforms, hoped = yield from self._proposal(largest)
        if hoped < enough:
            return False
        rescaled = self.mixture.on_scales(self.data.transforms, transforms)
        trial = ScaleClimb(self.data.rescaled(transforms), rescaled, self.model, self.settling)
        yield from trial.settle()
        gain = trial.original - self.original
        if not gain > 0:
            self._stride = max(self._stride / 3, LEAST_STRIDE)
            self.setbacks += 1
            return True
        if gain > 1.3 * hoped:  # the information overstates the curvature
            self._stride = min(self._stride * 1.5, MOST_STRIDE)
        self.data, self.mixture, self.original = trial.data, trial.mixture, trial.original
        return True

    def _proposal(self, largest: float) -> Work[tuple[tuple[Transform, ...], float]]:
        """The transforms after a scoring step, and the gain to expect of it."""
        gradient, information = yield from scale_scores(self.data, self.mixture, self.model)
        transforms = list(self.data.transforms)
        own = [transforms[column] for column in self.model.scales]
        # A parameter that presses on its bound is left out, or it would spoil the others' steps.
        free = np.array([one.tuned(slope) != one for one, slope in zip(own, np.sign(gradient))])
        steps = np.zeros(len(own))
        steps[free] = self._stride * np.linalg.lstsq(information[np.ix_(free, free)], gradient[free], rcond=1e-9)[0]
        steps /= max(np.abs(steps).max() / (largest * min(self._stride, 1)), 1)
        for column, step in zip(self.model.scales, steps.tolist()):
            transforms[column] = transforms[column].tuned(step)
        return tuple(transforms), float(gradient @ steps / 2)


def fit_scales(
    data: Observations, start: Mixture, model: Model, tolerance: float, iterations: int, most_moves: int = 60
) -> Work[ScaleClimb]:
    """Climbs until a move would gain less than the tolerance. EM gets `iterations` after each."""
    climb = ScaleClimb(data, start, model, Stopping(tolerance=tolerance / 10, cap=iterations))
    yield from climb.settle()
    for _ in range(most_moves if model.scales else 0):
        if climb.setbacks == MOST_SETBACKS or not (yield from climb.move(10 * climb.settling.enough(data))):
            break
    return climb


def watch_scales(
    data: Observations, start: Mixture, model: Model, stopping: Stopping
) -> Work[tuple[Observations, list[Step]] | None]:
    """The same climb, a gentle move and one iteration at a time: the data on the last scales, and every step.

    None if it creeps, as it can with so little EM between the moves.
    """
    enough = stopping.enough(data)
    first = yield from last_step(data, start, model, Stopping(cap=0))
    climb = ScaleClimb(data, first.mixture, model, Stopping(tolerance=0, cap=1))
    climb.original = first.log_likelihood + data.log_jacobian
    steps = [Step(0, first.mixture, climb.original, transforms=data.transforms)]
    earlier_gain = np.nan
    for iteration in range(1, MOST_WATCHED_ITERATIONS + 1):
        before = steps[-1]
        for _ in range(MOST_SETBACKS):
            if not (yield from climb.move(enough, GENTLE_STEP)) or climb.data.transforms != before.transforms:
                break
        now = climb.data.transforms
        has_moved = now != before.transforms
        if not has_moved:
            yield from climb.settle()
        # The gain of a move says nothing of the rate at which plain EM closes in.
        gain = np.nan if has_moved else climb.original - before.log_likelihood
        rescaled = before.mixture.on_scales(before.transforms, now)
        of_scales = (abs(old.step_to(new)) for old, new in zip(before.transforms, now))
        change = max(parameter_change(rescaled.as_batch(), climb.mixture.as_batch()), *of_scales)
        ending = stopping.ending(iteration, change, remaining_gain(np.float64(gain), earlier_gain), enough)
        steps.append(Step(iteration, climb.mixture, climb.original, change, ending, now))
        if ending:
            shift = climb.data.log_jacobian
            return climb.data, [replace(step, log_likelihood=step.log_likelihood - shift) for step in steps]
        earlier_gain = gain
    return None

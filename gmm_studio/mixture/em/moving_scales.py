"""EM in which the fitted scales move at every iteration, so that they can be watched.

An iteration is an ordinary one, or else a scoring step for the scales and then an ordinary one: whichever leaves the
recorded values more likely. So the likelihood never falls.
"""

from dataclasses import replace

import numpy as np

from gmm_studio.mixture.em.climb import remaining_gain
from gmm_studio.mixture.em.loop import Ending, Step, Stopping, parameter_change, run_em
from gmm_studio.mixture.em.scales import Scaled, proposal, scale_scores
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.work import Work

MOST_MOVING_VALUES = 20_000  # every frame transforms all of them again
MOST_MOVING_ITERATIONS = 300
GENTLE_STEP = 0.15  # of a power; small enough for one iteration of EM to follow, and for the eye to
DAMPINGS = 1, 0.3


def can_move(data: Observations, model: Model, stopping: Stopping) -> bool:
    return bool(model.scales and stopping.cap and data.values.size <= MOST_MOVING_VALUES)


def with_moving_scales(
    data: Observations, start: Mixture, model: Model, stopping: Stopping
) -> Work[tuple[Observations, list[Step]] | None]:
    """The data on the last scales, and every step. None if it creeps, which `fit_scales` deals with better."""
    enough = stopping.enough(data)
    first = next(run_em(data, start, model, stopping))
    now = Scaled(data, first.mixture, first.log_likelihood)
    steps = [replace(first, log_likelihood=now.original, transforms=data.transforms)]
    earlier = np.array([np.nan])
    for iteration in range(1, MOST_MOVING_ITERATIONS + 1):
        after = yield from _iterate(now, model, enough)
        gain = np.array([after.original - now.original])
        change = _change(now, after)
        if stopping.rule is Ending.PARAMETERS:
            settled = change < stopping.tolerance
        else:
            settled = remaining_gain(gain, earlier)[0] < enough and after.data is now.data
        ending = stopping.rule if settled else Ending.CAP if iteration == stopping.cap else None
        steps.append(Step(iteration, after.mixture, after.original, change, ending, after.data.transforms))
        if ending:
            shift = after.data.log_jacobian
            return after.data, [replace(step, log_likelihood=step.log_likelihood - shift) for step in steps]
        # The gain after a move of the scales says nothing of the rate at which plain EM closes in.
        earlier = gain if after.data is now.data else np.array([np.nan])
        now = after
    return None


def _iterate(now: Scaled, model: Model, enough: float) -> Work[Scaled]:
    plain = _one_step(now.data, now.mixture, model)
    gradient, information = yield from scale_scores(now.data, now.mixture, model)
    yield None
    for damping in DAMPINGS:
        transforms, hoped = proposal(now.data.transforms, model.scales, gradient, information, damping, GENTLE_STEP)
        if hoped < enough:
            break
        moved = _one_step(now.data.rescaled(transforms), now.mixture.on_scales(now.data.transforms, transforms), model)
        if moved.original > plain.original:
            return moved
    return plain


def _one_step(data: Observations, mixture: Mixture, model: Model) -> Scaled:
    *_, step = run_em(data, mixture, model, Stopping(tolerance=0, cap=1))
    return Scaled(data, step.mixture, step.log_likelihood)


def _change(before: Scaled, after: Scaled) -> float:
    old = before.data.transforms
    new = after.data.transforms
    of_components = parameter_change(before.mixture.on_scales(old, new).as_batch(), after.mixture.as_batch())
    return max(of_components, *(abs(one.step_to(other)) for one, other in zip(old, new)))

"""Fitting the columns' powers and cofactors together with the mixture.

A change of power moves every component, so a step with them held still would barely move. Each move here carries
them to the new scale and lets EM settle them again, and is kept only if the likelihood of the recorded values rose.
"""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array, diagonal, outer, whitening
from gmm_studio.mixture.density import normalised, posterior, row_terms, squared_distances
from gmm_studio.mixture.distribution import row_weights
from gmm_studio.mixture.em.climb import Step, Stopping, last_step, parameter_change, remaining_gain
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations, by_pattern
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.strays import Strays
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work

NUDGE = 1e-5  # for derivatives by differences
CURVATURE_ROWS = 2_000  # the information needs no more, since it only sizes the step
LARGEST_STEP = 0.6  # of a power; the components must stay near enough for EM to find them again
GENTLE_STEP = 0.15  # small enough for one iteration of EM to follow, and for the eye to
LEAST_STRIDE, MOST_STRIDE = 0.1, 4  # times the scoring step
MOST_SETBACKS = 3
MOST_WATCHED_ITERATIONS = 300


def scale_scores(data: Observations, mixture: Mixture, model: Model) -> Work[tuple[Array, Array]]:
    """The profile log-likelihood's gradient (P) by the P scale parameters, and its information (P, P).

    Both come from each row's efficient score: its derivative by the parameter, less the part that moving and
    stretching the components in that column would take up.
    """
    sample = data.thinned(CURVATURE_ROWS)
    scores, nuisance = _row_scores(sample, mixture, model)
    counted = nuisance * sample.row_counts
    gram = counted @ nuisance.mT
    ridge = 1e-9 * diagonal(gram).max() * np.eye(gram.shape[-1])
    slopes = np.linalg.solve(gram + ridge, counted @ scores[..., None]).mT  # (P, 1, nuisance)
    efficient = scores - (slopes @ nuisance)[:, 0]
    information = (efficient * sample.row_counts) @ efficient.T * (data.total / sample.total)
    if sample is data:
        return efficient @ data.row_counts, information
    gradient = np.zeros(len(model.scales))
    for rows in mixture.row_blocks(data.rows):
        block = data.take(rows)
        scores, nuisance = _row_scores(block, mixture, model)
        gradient += (scores - (slopes @ nuisance)[:, 0]) @ block.row_counts
        yield None
    return gradient, information


def _row_scores(data: Observations, mixture: Mixture, model: Model) -> tuple[Array, Array]:
    """Each row's derivatives: by the scale parameters (P, N), and by the places and widths (P, nuisance, N)."""
    if data.hidden or data.roles.move_the_values:
        return _row_scores_by_differences(data, mixture, model)
    k = mixture.k
    responsibilities = posterior(mixture, data)[0]
    filled = ~np.isnan(data.values)
    offsets = np.where(filled, data.values - mixture.means[..., None], 0)  # (K, D, N)
    weights = responsibilities[:k]
    if mixture.tails is not None:
        weights = weights * row_weights(squared_distances(mixture, data.values), filled.sum(0), mixture.tails)
    pulls = _precision_times(mixture, offsets, data) * weights[:, None]  # the derivatives by the means

    scores = []
    nuisance = []
    for column in model.scales:
        pull = pulls[:, column]
        moves, stretches = _derivatives(data.transforms[column], data.recorded[column])
        score = np.nan_to_num(stretches - pull.sum(0) * moves)
        if mixture.strays:
            score += responsibilities[k] * _strays_score(mixture.strays.marginal([column]), data, column)
        widening = pull * offsets[:, column] - responsibilities[:k] * filled[column]
        if not model.family.own_volume or model.holds.spreads:
            widening = widening.sum(0, keepdims=True)
        scores.append(score)
        nuisance.append(np.concatenate([pull * mixture.spreads[:, [column]], widening]))
    return np.array(scores), np.array(nuisance)


def _strays_score(strays: Strays, data: Observations, column: int) -> Array:
    """(N): the derivative of the log density of one column's strays, by its transform's parameter."""
    transform = data.transforms[column]
    low = transform.tuned(-NUDGE)
    high = transform.tuned(NUDGE)
    below, above = (
        strays.on_scales([transform], [nudged]).log_density(nudged.forward(data.recorded[[column]]))
        for nudged in (low, high)
    )
    return (above - below) / low.step_to(high)


def _row_scores_by_differences(data: Observations, mixture: Mixture, model: Model) -> tuple[Array, Array]:
    """The same, for rows with intervals, rare patterns or roles. A component's term has only its own parameters."""
    k = mixture.k
    terms = row_terms(mixture, data)
    responsibilities = normalised(terms.copy())[0]

    def slopes(other: Mixture, rows: Observations = data) -> Array:
        return responsibilities * (row_terms(other, rows) - terms) / NUDGE

    scores = []
    nuisance = []
    for column in model.scales:
        nudge = NUDGE * (np.arange(data.d) == column)
        transforms = list(data.transforms)
        sign = 1 if transforms[column].tuned(NUDGE) != transforms[column] else -1
        transforms[column] = transforms[column].tuned(sign * NUDGE)
        values = data.values.copy()
        values[column] = transforms[column].forward(data.recorded[column])
        moved = replace(data, values=values, transforms=tuple(transforms))
        boxed = mixture.with_parameters(strays=mixture.strays and mixture.strays.on_scales(data.transforms, transforms))
        scores.append(sign * (slopes(boxed, moved).sum(0) + (moved.log_slopes - data.log_slopes) / NUDGE))
        moving = slopes(replace(mixture, means=mixture.means + nudge * mixture.spreads))[:k]
        widening = slopes(replace(mixture, covariances=mixture.covariances * outer(1 + nudge, 1 + nudge)))[:k]
        if not model.family.own_volume or model.holds.spreads:
            widening = widening.sum(0, keepdims=True)
        nuisance.append(np.concatenate([moving, widening]))
    return np.array(scores), np.array(nuisance)


def _precision_times(mixture: Mixture, offsets: Array, data: Observations) -> Array:
    """Σ⁻¹ (x − μ) on each row's filled cells, and 0 on the others, (K, D, N)."""
    if data.complete:
        whiten = whitening(mixture.covariances)
        return whiten.mT @ whiten @ offsets
    found = np.zeros(offsets.shape)
    for columns, rows in by_pattern(data.values):
        cells = np.ix_(np.arange(mixture.k), columns, rows)
        found[cells] = np.linalg.solve(mixture.marginal(columns).covariances, offsets[cells])
    return found


def _derivatives(transform: Transform, recorded: Array) -> tuple[Array, Array]:
    """By the transform's parameter: of the fitted values (N), and of the log of their Jacobians (N)."""
    low = transform.tuned(-NUDGE)
    high = transform.tuned(NUDGE)
    apart = low.step_to(high)
    moves = (high.forward(recorded) - low.forward(recorded)) / apart
    return moves, (high.log_slope(recorded) - low.log_slope(recorded)) / apart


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
        free = np.array([transform.tuned(slope) != transform for transform, slope in zip(own, np.sign(gradient))])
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
        change = max(parameter_change(rescaled.as_batch(), climb.mixture.as_batch(), model.terms()), *of_scales)
        ending = stopping.ending(iteration, change, remaining_gain(np.float64(gain), earlier_gain), enough)
        steps.append(Step(iteration, climb.mixture, climb.original, change, ending, now))
        if ending:
            shift = climb.data.log_jacobian
            return climb.data, [replace(step, log_likelihood=step.log_likelihood - shift) for step in steps]
        earlier_gain = gain
    return None

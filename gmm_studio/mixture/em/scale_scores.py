"""How the likelihood changes with the columns' powers and cofactors."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array, diagonal, outer, whitening
from gmm_studio.mixture.density import normalised, posterior, row_terms, squared_distances
from gmm_studio.mixture.distribution import row_weights
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations, by_pattern
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.strays import Strays
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work

NUDGE = 1e-5  # for derivatives by differences
CURVATURE_ROWS = 2_000  # the information needs no more, since it only sizes the step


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
        strays.on_scales([transform], [one]).log_density(one.forward(data.recorded[[column]])) for one in (low, high)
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
        boxed = replace(mixture, strays=mixture.strays and mixture.strays.on_scales(data.transforms, transforms))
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

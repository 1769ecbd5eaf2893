"""Changes to a mixture that a hand can make. Each returns a valid mixture or says why there is none."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gmm_studio.arrays import Array, whitening
from gmm_studio.messages import UserError
from gmm_studio.mixture import (
    LEAST_TAILS,
    MOST_TAILS,
    Fit,
    Holds,
    Mixture,
    Observations,
    Step,
    radius,
)
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.settings import MOST_COMPONENTS, Settings

SMALL = 40_000  # values; work on no more than this keeps up with the mouse, and needs no thread


@lru_cache(maxsize=1)
def _sample(prepared: Prepared) -> Observations:
    return prepared.data.thinned(SMALL // len(prepared.choice.modelled))


@lru_cache(maxsize=1)
def scored_start(prepared: Prepared, settings: Settings) -> Step:
    """On large data the score is estimated from a sample, so that it can follow the mouse."""
    assert settings.given
    model = prepared.model(settings)
    start = model.completed(settings.given, prepared.data)
    sample = _sample(prepared)
    return Step(0, start, Fit.unmoved(sample, model, start).log_likelihood * prepared.data.total / sample.total)


def with_mean(mixture: Mixture, k: int, columns: list[int], values: Array) -> Mixture:
    if not (np.abs(values) < 1e100).all():
        raise UserError("A mean must be an ordinary number.")
    means = mixture.means.copy()
    means[k, columns] = values
    return replace(mixture, means=means)


def with_weight(mixture: Mixture, k: int, weight: float, holds: Holds) -> Mixture:
    """The other weights that are not held make room in proportion. A `k` past the last component is the background."""
    has_background = mixture.background is not None
    before = np.append(mixture.weights, mixture.background) if has_background else mixture.weights
    held = holds.weights | {mixture.k} if holds.background else holds.weights
    free = np.array([other != k and other not in held for other in range(len(before))])
    room = float(before[free].sum() + before[k])
    if not free.any():
        raise UserError("This share cannot change, since no other share is free to make up the total.")
    if not 1e-9 < weight < room - 1e-9:
        raise UserError("A share must be above 0% and below {most:.0%}.", most=room)
    weights = np.where(free, before / before[free].sum() * (room - weight), before)
    weights[k] = weight
    return mixture.with_parameters(
        weights=weights[: mixture.k], background=float(weights[-1]) if has_background else None, priors=None
    )


def with_tails(mixture: Mixture, tails: float) -> Mixture:
    if not LEAST_TAILS <= tails <= MOST_TAILS:
        raise UserError(
            "The degrees of freedom must be from {least:g} to {most:g}.", least=LEAST_TAILS, most=MOST_TAILS
        )
    return mixture.with_parameters(tails=tails)


def with_spread(mixture: Mixture, k: int, column: int, spread: float) -> Mixture:
    if not 1e-12 < spread / mixture.spreads[k, column] < 1e12:
        raise UserError("An SD must be above 0, and of a size like the data's.")
    return with_block(mixture, k, [column], np.array([[spread**2]]))


def with_range(mixture: Mixture, k: int, column: int, low: float, high: float) -> Mixture:
    """With the middle 95% of a component between these fitted values."""
    reach = radius(0.95, mixture.tails, d=1)
    centred = with_mean(mixture, k, [column], np.array([(low + high) / 2]))
    return with_spread(centred, k, column, (high - low) / (2 * reach))


def with_block(mixture: Mixture, k: int, columns: list[int], block: Array) -> Mixture:
    """Gives some columns a new covariance by stretching them, which keeps the whole matrix valid."""
    cells = np.ix_(columns, columns)
    stretch = np.eye(mixture.d)
    stretch[cells] = np.linalg.cholesky(block) @ whitening(mixture.covariances[k][cells])
    covariances = mixture.covariances.copy()
    changed = stretch @ covariances[k] @ stretch.T
    covariances[k] = (changed + changed.T) / 2
    return replace(mixture, covariances=covariances)


def with_component(mixture: Mixture | None, data: Observations, columns: list[int], place: Array) -> Mixture:
    """With one more component of average weight, at this place in these columns and at the centre of the others."""
    upright = np.diag((data.stats.spread / 3) ** 2)
    new = with_mean(Mixture(np.ones(1), data.stats.centre[None], upright[None]), 0, columns, place)
    rng = np.random.default_rng(mixture.k if mixture else 0)  # components with the same answers could never part
    for term, cells in data.roles.cells.items():
        overall = term.features(cells) @ data.row_counts / data.total
        if len(overall):
            new = term.with_own(new, term.estimate(overall * rng.uniform(0.5, 2, len(overall)))[None])
    if mixture is None:
        return new
    if mixture.k == MOST_COMPONENTS:
        raise UserError("The number of groups must be from 1 to {most}.", most=MOST_COMPONENTS)
    return mixture.with_components(new).with_relative_weights(np.append(mixture.weights, mixture.weights.mean()))


def without_component(mixture: Mixture, k: int, holds: Holds) -> tuple[Mixture, Holds]:
    if mixture.k == 1:
        raise UserError("The last component cannot be removed.")
    kept = [component for component in range(mixture.k) if component != k]
    rest = mixture.components(kept)
    return rest.with_relative_weights(rest.weights), holds.renumbered(
        {component: place for place, component in enumerate(kept)}
    )

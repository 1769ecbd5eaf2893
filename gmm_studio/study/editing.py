"""Changes to a mixture that a hand can make. Each returns a valid mixture or says why there is none."""

import numpy as np

from gmm_studio.messages import UserError
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Array, Mixture, joined, outer
from gmm_studio.mixture.observations import Observations
from gmm_studio.study.settings import MOST_COMPONENTS


def with_mean(mixture: Mixture, k: int, columns: list[int], values: Array) -> Mixture:
    if not (np.abs(values) < 1e100).all():
        raise UserError("A mean must be an ordinary number.")
    means = mixture.means.copy()
    means[k, columns] = values
    return Mixture(mixture.weights, means, mixture.covariances)


def with_weight(mixture: Mixture, k: int, weight: float, holds: Holds) -> Mixture:
    """The other weights that are not held make room in proportion."""
    free = np.array([other != k and other not in holds.weights for other in range(mixture.k)])
    room = float(mixture.weights[free].sum() + mixture.weights[k])
    if not free.any():
        raise UserError("This weight cannot change, since no other weight is free to make up the total.")
    if not 1e-9 < weight < room - 1e-9:
        raise UserError("A weight must be above 0% and below {most:.0%}.", most=room)
    weights = np.where(free, mixture.weights / mixture.weights[free].sum() * (room - weight), mixture.weights)
    weights[k] = weight
    return Mixture(weights, mixture.means, mixture.covariances)


def with_spread(mixture: Mixture, k: int, column: int, spread: float) -> Mixture:
    if not 1e-12 < spread / mixture.spreads[k, column] < 1e12:
        raise UserError("A spread must be above 0, and of a size like the data's.")
    return with_block(mixture, k, [column], np.array([[spread**2]]))


def with_block(mixture: Mixture, k: int, columns: list[int], block: Array) -> Mixture:
    """Gives some columns a new covariance by stretching them, which keeps the whole matrix valid."""
    stretch = np.eye(mixture.d)
    old = np.linalg.cholesky(mixture.covariances[k][np.ix_(columns, columns)])
    stretch[np.ix_(columns, columns)] = np.linalg.cholesky(block) @ np.linalg.inv(old)
    covariances = mixture.covariances.copy()
    changed = stretch @ covariances[k] @ stretch.T
    covariances[k] = (changed + changed.T) / 2
    return Mixture(mixture.weights, mixture.means, covariances)


def with_component(mixture: Mixture | None, data: Observations, columns: list[int], place: Array) -> Mixture:
    spread = data.scales.spread / 3
    new = with_mean(
        Mixture(np.ones(1), data.scales.centre[None], (outer(spread, spread) * np.eye(data.d))[None]), 0, columns, place
    )
    if mixture is None:
        return new
    if mixture.k == MOST_COMPONENTS:
        raise UserError("The number of components must be from 1 to {most}.", most=MOST_COMPONENTS)
    both = joined([mixture, new])
    return Mixture(np.append(mixture.weights * mixture.k, 1) / both.k, both.means, both.covariances)


def without_component(mixture: Mixture, k: int, holds: Holds) -> tuple[Mixture, Holds]:
    if mixture.k == 1:
        raise UserError("The last component cannot be removed.")
    rest = mixture[np.arange(mixture.k) != k]
    kept = (frozenset(i - (i > k) for i in part if i != k) for part in (holds.weights, holds.means, holds.spreads))
    return Mixture(rest.weights / rest.weights.sum(), rest.means, rest.covariances), Holds(*kept)

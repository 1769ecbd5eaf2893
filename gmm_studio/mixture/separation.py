"""How far apart a fit's groups are, and the directions in which that shows."""

import numpy as np

from gmm_studio.arrays import Array, outer, whitening
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture

DIRECTION_ROWS = 50_000


def variance_between(mixture: Mixture) -> Array:
    """For each column (D), the share of its variance that lies between the components."""
    components = mixture.plain
    return 1 - components.weights @ components.spreads**2 / components.pooled().spreads[0] ** 2


def bhattacharyya(pair: Mixture) -> float:
    """The distance between two components, by their centres and matrices."""
    middle = pair.covariances.mean(0)
    gap = pair.means[0] - pair.means[1]
    volumes = np.linalg.slogdet(middle)[1] - np.linalg.slogdet(pair.covariances)[1].mean()
    return gap @ np.linalg.solve(middle, gap) / 8 + volumes / 2


def principal_directions(data: Observations) -> tuple[Array, Array, Array]:
    """Of the standardised columns: the first two directions (2, D), their shares of variance (2), and the mean (D)."""
    sample = data.thinned(DIRECTION_ROWS)
    scaled = np.nan_to_num(sample.scaled())
    variances, axes = np.linalg.eigh(np.cov(scaled, aweights=sample.row_counts))
    mean = data.stats.centre + np.average(scaled, 1, sample.row_counts) * data.stats.spread
    return axes.T[::-1][:2], variances[::-1][:2] / variances.sum(), mean


def fisher_directions(mixture: Mixture, spread: Array) -> tuple[Array, Array]:
    """Of the standardised columns: the directions (2, D) that best separate the components, and the mean."""
    components = mixture.plain
    square = outer(spread, spread)
    whole = components.pooled()
    whiten = whitening(np.tensordot(components.weights, components.covariances, 1) / square)
    total = whiten @ (whole.covariances[0] / square) @ whiten.T
    # Where the means leave a choice, as with two groups, the direction in which the shapes differ most is taken.
    shapes = whiten @ (components.covariances / square) @ whiten.T - np.eye(components.d)
    axes = np.linalg.eigh(total + 1e-6 * np.tensordot(components.weights, shapes @ shapes, 1))[1]
    return axes.T[::-1][:2] @ whiten, whole.means[0]

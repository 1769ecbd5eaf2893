"""A mixture evaluated at rows: densities, responsibilities, labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gmm_studio.messages import Work
from gmm_studio.mixture.blocks import block_rows
from gmm_studio.mixture.model import LOG_2PI, Array, Mixture, diagonal
from gmm_studio.mixture.observations import by_pattern


def squared_distances(mixture: Mixture, values: Array) -> tuple[Array, Array]:
    """Squared Mahalanobis distances and log weighted densities, each (K, N), from the cells that are filled."""
    if np.isnan(values).any():
        distances, logs = np.zeros((2, mixture.k, values.shape[1]))
        for columns, rows in by_pattern(values):
            distances[:, rows], logs[:, rows] = squared_distances(
                mixture.marginal(columns), values[np.ix_(columns, rows)]
            )
        return distances, logs
    whiten = np.linalg.inv(np.linalg.cholesky(mixture.covariances))
    peaks = np.log(mixture.weights) + np.log(diagonal(whiten)).sum(-1) - mixture.d * LOG_2PI / 2
    distances = np.empty((mixture.k, values.shape[1]))
    for part in row_blocks(mixture, values):
        scaled = whiten @ (values[:, part] - mixture.means[..., None])
        np.einsum("kdb,kdb->kb", scaled, scaled, out=distances[:, part])
    return distances, peaks[:, None] - distances / 2


def row_blocks(mixture: Mixture, values: Array) -> Iterator[slice]:
    size = block_rows(2 * mixture.means.size)
    return (slice(start, start + size) for start in range(0, values.shape[1], size))


def log_weighted(mixture: Mixture, values: Array) -> Array:
    """log πₖ N(x | μₖ, Σₖ), (K, N)."""
    return squared_distances(mixture, values)[1]


def posterior(mixture: Mixture, values: Array) -> tuple[Array, Array]:
    """Responsibilities (K, N) and log p(x) (N). Callers pass a block of rows when there are many."""
    shares = log_weighted(mixture, values)
    top = shares.max(0)
    shares -= top
    total = np.exp(shares, out=shares).sum(0)
    shares /= total
    return shares, top + np.log(total)


def responsibilities(mixture: Mixture, values: Array) -> Array:
    return posterior(mixture, values)[0]


@dataclass(frozen=True, eq=False)
class Labels:
    """For each row (N): the winning component, its responsibility, and log p(x)."""

    winners: Array
    certainty: Array
    log_density: Array


def label(mixture: Mixture, values: Array) -> Work[Labels]:
    rows = values.shape[1]
    labels = Labels(np.empty(rows, np.int16), np.empty(rows), np.empty(rows, np.float32))
    for part in row_blocks(mixture, values):
        shares, density = posterior(mixture, values[:, part])
        labels.winners[part] = shares.argmax(0)
        labels.certainty[part] = shares.max(0)
        labels.log_density[part] = np.maximum(density, -1e38)
        yield None
    return labels

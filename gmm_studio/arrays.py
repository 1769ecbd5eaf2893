"""Small array helpers. In shapes, N counts rows, D columns, K components, G groups, S mixtures and B a block's rows."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
LEAST_EXPONENT = -300.0  # exp of it counts for nothing, and exp of far less is 15 times slower
MANY_MATRICES = 20  # from which LAPACK, inverting them one at a time, is the slower way


def diagonal(matrices: Array) -> Array:
    """(..., D, D) to (..., D)."""
    return matrices.diagonal(0, -2, -1)


def diagonal_matrices(diagonals: Array) -> Array:
    """(..., D) to (..., D, D)."""
    *leading, d = diagonals.shape
    flat = np.zeros((*leading, d * d))
    flat[..., :: d + 1] = diagonals
    return flat.reshape(*leading, d, d)


def outer(a: Array, b: Array) -> Array:
    """(..., D) and (..., D) to (..., D, D)."""
    return a[..., :, None] * b[..., None, :]


def whitening(covariances: Array) -> Array:
    """Lower triangles W (..., D, D) with W Σ Wᵀ = I."""
    if covariances.shape[-1] == 1:  # with one column, LAPACK's set-up is a tenth of an iteration
        return covariances**-0.5
    factors = np.linalg.cholesky(covariances)
    d = factors.shape[-1]
    if factors.size < MANY_MATRICES * d * d:
        return np.linalg.inv(factors)
    scales = 1 / diagonal(factors)
    factors *= -scales[..., None]
    whiten = diagonal_matrices(scales)
    for row in range(1, d):  # forward substitution, in all of them at once
        whiten[..., row, None, :row] = factors[..., row, None, :row] @ whiten[..., :row, :row]
    return whiten


def positive_definite(matrices: Array) -> Array:
    """(..., D, D) to (...). Usually all are, which LAPACK is quick to confirm, but it does not say which are not."""
    try:
        np.linalg.cholesky(matrices)
        return np.ones(matrices.shape[:-2], bool)
    except np.linalg.LinAlgError:
        rest = matrices.reshape(-1, *matrices.shape[-2:]).T.copy()
    found = np.ones(rest.shape[-1], bool)
    while len(rest):  # elimination, in which every pivot must be positive
        found &= rest[0, 0] > 0
        rest = rest[1:, 1:] - rest[1:, :1] * (rest[0, 1:] / np.where(found, rest[0, 0], np.inf))
    return found.reshape(matrices.shape[:-2])


def weighted_quantiles(values: Array, counts: Array, levels: Array | Sequence[float]) -> Array:
    """For each level, the least of the values (N) at or below which that share of the counts (N) lies."""
    order = np.argsort(values)
    running = np.cumsum(counts[order])
    places = np.searchsorted(running, np.asarray(levels) * running[-1])
    return values[order[np.minimum(places, len(order) - 1)]]


def normalise(densities: Array, counts: Array | None) -> Array:
    """Turns log densities (S, C, B) into counted responsibilities in place, and returns the log-likelihoods (S).

    The counts are (B), or (S, B) if each mixture has its own.
    """
    top = densities.max(1)
    densities -= top[:, None]
    densities.clip(LEAST_EXPONENT, 0, densities)
    totals = np.exp(densities, out=densities).sum(1)
    of_rows = top + np.log(totals)
    densities *= np.divide(1.0 if counts is None else counts, totals, out=totals)[:, None]
    return of_rows.sum(-1) if counts is None else np.vecdot(of_rows, counts)


def invert_each(matrices: Array) -> Array:
    """Inverts (S, K, M, M, B) in place, and returns the log determinants (S, K, B) that they had.

    For many small matrices, elimination along the rows is several times quicker than LAPACK.
    """
    if matrices.shape[2] == 1:
        return -np.log(np.reciprocal(matrices, out=matrices))[:, :, 0, 0]
    log_determinants = np.zeros(matrices[:, :, 0, 0].shape)
    for j in range(matrices.shape[2]):
        pivot = np.maximum(matrices[:, :, j, j], 1e-300)[:, :, None]
        log_determinants += np.log(pivot[:, :, 0])
        column = matrices[:, :, :, j].copy()
        row = matrices[:, :, j] / pivot
        matrices -= column[:, :, :, None] * row[:, :, None]
        matrices[:, :, j] = row
        matrices[:, :, :, j] = -column / pivot
        matrices[:, :, j, j] = 1 / pivot[:, :, 0]
    return log_determinants


class Link(Enum):
    """The range of a parameter, with the scale on which it has no bounds."""

    PLAIN = "any number"
    LOG = "above 0"
    LOGIT = "from 0 to 1"

    def forward(self, values: Array) -> Array:
        if self is Link.PLAIN:
            return values
        return np.log(np.maximum(values, 1e-300)) - np.log(np.maximum(1 - values, 1e-16) if self is Link.LOGIT else 1)

    def inverse(self, values: Array) -> Array:
        if self is Link.PLAIN:
            return values
        grown = np.exp(np.minimum(values, 700))
        return grown / (1 + grown) if self is Link.LOGIT else grown

"""The M-steps of the covariance families. Scatter is (S, K, D, D), sizes are (S, K), and lengths are variances."""

from enum import Enum
from functools import cache

import numpy as np

from gmm_studio.arrays import Array, diagonal, diagonal_matrices, outer, positive_definite

EXACT = 300  # passes allowed to an M-step that has no closed form
CONDITION = 1e-11  # the least variance in any direction, against the component's own variances
SETTLED_VOLUMES = 1e-9  # the relative change at which those passes end
SETTLED_ANGLE = 1e-7
TINY = 1e-300  # keeps a logarithm or a quotient finite


class Rule(Enum):
    """What a family says of the components' volumes, shapes or orientations."""

    IDENTITY = "I"
    EQUAL = "E"
    VARIES = "V"


def _above_rounding(lengths: Array) -> Array:
    return np.maximum(lengths, 1e-16 * lengths.max(-1, keepdims=True))


def _geometric_mean(lengths: Array) -> Array:
    return np.exp(np.log(np.maximum(lengths, TINY)).mean(-1, keepdims=True))


def axis_lengths(volume: Rule, shape: Rule, sums: Array, sizes: Array, previous: Array, passes: int) -> Array:
    """Variances (S, K, D) along known axes, from the sums of squares (S, K, D) along them."""
    sums = np.maximum(sums, TINY)
    own = sizes[..., None]
    total = own.sum(1, keepdims=True)
    if shape is Rule.IDENTITY:
        sums = np.broadcast_to(sums.mean(-1, keepdims=True), sums.shape)
    if shape in (Rule.IDENTITY, volume):
        if volume is Rule.VARIES:
            return sums / own
        return np.broadcast_to(sums.sum(1, keepdims=True) / total, sums.shape)
    if volume is Rule.EQUAL:
        volumes = _geometric_mean(sums)
        return sums / volumes * (volumes.sum(1, keepdims=True) / total)
    volumes = _geometric_mean(previous)
    for _ in range(passes):
        before = volumes
        common = (sums / volumes).sum(1, keepdims=True) / total
        volumes = (sums / common).mean(-1, keepdims=True) / own
        if passes > 1 and np.abs(volumes / before - 1).max() < SETTLED_VOLUMES:
            break
    return volumes * common


def whole_shapes(volume: Rule, shape: Rule, scatter: Array, sizes: Array, previous: Array, passes: int) -> Array:
    """Covariances (S, K, D, D) where shape and orientation go together, so that no axes are needed."""
    k, d = scatter.shape[1:3]
    own = sizes[..., None, None]
    if shape is volume is Rule.VARIES:
        return scatter / own
    total = own.sum(1, keepdims=True)
    if shape is volume:
        return (scatter.sum(1, keepdims=True) / total).repeat(k, 1)
    if volume is Rule.EQUAL:
        volumes = _volumes(scatter)
        return scatter / volumes * (volumes.sum(1, keepdims=True) / total)
    volumes = _volumes(previous)
    for _ in range(passes):
        before = volumes
        common = (scatter / volumes).sum(1, keepdims=True) / total
        traces = (np.linalg.inv(common) * scatter).sum((-2, -1), keepdims=True)
        volumes = np.maximum(traces / (d * own), 1e-20 * volumes)
        if passes > 1 and np.abs(volumes / before - 1).max() < SETTLED_VOLUMES:
            break
    return volumes * common


def _volumes(matrices: Array) -> Array:
    """The D-th root of each determinant, (S, K, 1, 1)."""
    return np.exp(np.linalg.slogdet(matrices)[1] / matrices.shape[-1])[..., None, None]


def own_axes(volume: Rule, scatter: Array, sizes: Array, previous: Array, passes: int) -> tuple[Array, Array]:
    """Each component's own axes (S, K, D, D), and lengths (S, K, D) of one shape along them."""
    sums, axes = np.linalg.eigh(scatter)
    sums = _above_rounding(sums)
    before = _above_rounding(np.linalg.eigvalsh(previous)) if volume is Rule.VARIES else sums
    return axes, axis_lengths(volume, Rule.EQUAL, sums, sizes, before, passes)


def shared_axes(volume: Rule, scatter: Array, sizes: Array, passes: int, previous: Array) -> tuple[Array, Array]:
    """Common axes (S, 1, D, D) and lengths (S, K, D): Jacobi rotations and refitted lengths in turn."""
    s, k, d = scatter.shape[:3]
    # Any uneven blend of the previous covariances has their axes; the scatter decides where they are round.
    pooled = scatter.sum(1)
    blend = (previous * np.sqrt(np.arange(2, k + 2))[:, None, None]).sum(1)
    ratio = diagonal(blend).min(-1) / diagonal(pooled).max(-1)
    axes = np.linalg.eigh(blend + 1e-10 * ratio[:, None, None] * pooled)[1][:, None]
    turned = axes.mT @ scatter @ axes

    unturned = np.eye(d).reshape(1, -1).repeat(s, 0)

    def lengths() -> Array:
        return axis_lengths(volume, Rule.VARIES, _above_rounding(diagonal(turned)), sizes, sizes, 1)

    for _ in range(passes):
        inverse = 1 / lengths()
        gaps = (inverse[..., None, :] - inverse[..., None]).reshape(s, k, -1)
        largest = 0.0
        for pp, pq, qp, qq in _disjoint_pairs(d):
            cells = turned.reshape(s, k, -1)
            gap = gaps.take(pq, -1)
            across = (gap * cells.take(pq, -1)).sum(1)
            along = (gap * (cells.take(pp, -1) - cells.take(qq, -1))).sum(1)
            angle = np.arctan2(2 * across, along) / 2
            sine = np.sin(angle)
            turn = unturned.copy()
            turn[:, pp] = turn[:, qq] = np.cos(angle)
            turn[:, qp] = sine
            turn[:, pq] = -sine
            turn = turn.reshape(s, 1, d, d)
            axes = axes @ turn
            stacked = turned.reshape(s, 1, -1, d) @ turn  # one product for all the components
            turned = turn.mT @ stacked.reshape(s, k, d, d)
            if passes > 1:
                largest = max(largest, np.abs(angle).max())
        if largest < SETTLED_ANGLE:
            break
    return axes, lengths()


@cache
def _disjoint_pairs(d: int) -> list[tuple[Array, ...]]:
    """Every pair of axes once, in rounds within which no axis appears twice.

    A round has the places of the cells pp, pq, qp and qq in a flattened matrix.
    """
    p, q = np.triu_indices(d, 1)
    corners = np.array([p, p, q, q]) * d + np.array([p, q, p, q])
    rounds = (p + q) % d
    return [tuple(corners[:, rounds == number]) for number in np.unique(rounds)]


def floored(covariances: Array, floor: Array, is_upright: bool = False) -> tuple[Array, Array]:
    """Raises any direction in which a covariance (..., D, D) is below the floor (D), and says which (...) needed it."""
    if len(floor) == 1:
        return np.maximum(covariances, floor), covariances[..., 0, 0] < floor[0]
    if is_upright:  # the rest of each matrix is then dropped
        variances = diagonal(covariances)
        return diagonal_matrices(np.maximum(variances, floor)), (variances < floor).max(-1)
    least = np.maximum(floor, CONDITION * diagonal(covariances))
    low = ~positive_definite(covariances - diagonal_matrices(least))
    if not low.any():
        return covariances, low
    square = outer(np.sqrt(least[low]), np.sqrt(least[low]))
    values, axes = np.linalg.eigh(covariances[low] / square)
    raised = (axes * np.maximum(values, 1)[..., None, :]) @ axes.mT * square
    covariances = covariances.copy()
    covariances[low] = (raised + raised.mT) / 2
    return covariances, low

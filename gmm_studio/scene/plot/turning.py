"""Turning the cloud. A frame (3, D) holds the directions across, up and out of the screen, among z-scores."""

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import Mixture, Observations, Separation

Turn = tuple[float, ...]  # a frame, flattened


def _squared_up(directions: Array) -> Array:
    """Each made a unit, and square to those before it."""
    q, r = np.linalg.qr(directions.T)
    return (q * np.where(r.diagonal() < 0, -1, 1)).T


def _principal(data: Observations) -> Array:
    """(D, D), from the widest."""
    sample = data.thinned(5_000)
    return np.linalg.eigh(np.cov(np.nan_to_num(sample.scaled()), aweights=sample.row_counts))[1].T[::-1]


def frame_of(turn: Turn, data: Observations) -> Array:
    """One that is not of these columns gives way to the principal components."""
    if len(turn) == 3 * data.d and np.isfinite(turn).all():
        return _squared_up(np.reshape(turn, (3, data.d)))
    return _principal(data)[:3]


def as_turn(frame: Array) -> Turn:
    return tuple(frame.ravel().tolist())


def turned(frame: Array, across: float, up: float) -> Array:
    """The near side of the cloud goes right and up by these angles."""
    frame = frame.copy()
    for axis, angle in enumerate((across, up)):
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        frame[[axis, 2]] = rotation @ frame[[axis, 2]]
    return frame


def separating_frame(frame: Array, mixture: Mixture, data: Observations) -> Array:
    """On the plane that best separates the components, lying as nearly as it can as `frame` does."""
    plane = _squared_up(Separation(mixture).fisher_directions(data.stats.spread)[0])
    left, _, right = np.linalg.svd(frame[:2] @ plane.T)
    plane = left @ right @ plane
    rests = _principal(data)[:3]
    rests -= rests @ plane.T @ plane
    depth = rests[np.linalg.norm(rests, axis=1).argmax()]
    return _squared_up(np.vstack([plane, depth if depth @ frame[2] >= 0 else -depth]))


def between(frame: Array, goal: Array, fraction: float) -> Array:
    return _squared_up(frame * (1 - fraction) + goal * fraction)

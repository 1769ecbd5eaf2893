"""Where the background's rows lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array
from gmm_studio.mixture.observations import PAST_A_LIMIT, Observations
from gmm_studio.mixture.transforms import Transform

STEADYING = 0.1  # of the way back to the first blend: enough for a piece at 0 to grow again


class Piece(IntEnum):
    """The even densities of which the background is a blend, in each column."""

    FITTED = 0  # even on the fitted scale
    RECORDED = 1  # even in the recorded units
    BELOW = 2  # somewhere past a lower limit
    ABOVE = 3


@dataclass(frozen=True, eq=False)
class Strays:
    """An even density over a box, with the columns independent.

    Nobody knows on which scale strays are even, nor how far they reach past a limit. A wrong guess puts their share
    out threefold, so EM fits the blend of the pieces. With no scale and no limit there is only the first.
    """

    box: Array  # (2, D): the low and high corners, on the fitted scale
    transforms: tuple[Transform, ...]
    blend: Array  # (D, 4), adding up to 1 in each column; (S, D, 4) in a batch

    @staticmethod
    def even(box: Array, leading: tuple[int, ...] = ()) -> "Strays":
        """Even on the fitted scale alone. `leading` is (S,) for a batch."""
        blend = np.zeros((*leading, box.shape[1], len(Piece)))
        blend[..., Piece.FITTED] = 1
        return Strays(box, (Transform(),) * box.shape[1], blend)

    @staticmethod
    def first(data: Observations, leading: tuple[int, ...] = ()) -> "Strays":
        """Over these rows, with no preference between the scales."""
        past = PAST_A_LIMIT * data.has_open_ends.T
        inside = (1 - past.sum(1, keepdims=True)) * [0.5, 0.5]
        return Strays(data.limits, data.transforms, np.tile(np.hstack([inside, past]), (*leading, 1, 1)))

    @property
    def is_even(self) -> bool:
        """Whether the box alone describes it."""
        is_uneven_inside = any(self.transforms) and self.blend[..., Piece.RECORDED].any()
        return not (is_uneven_inside or self.blend[..., Piece.BELOW :].any())

    @property
    def is_possible(self) -> bool:
        """For one that was read from a file."""
        d = len(self.transforms)
        if self.box.shape != (2, d) or self.blend.shape[-2:] != (d, len(Piece)):
            return False
        is_blend = self.blend.min() >= 0 and np.allclose(self.blend.sum(-1), 1, atol=0.011)
        return bool(is_blend and self.blend[..., : Piece.BELOW].sum(-1).min() > 0 and (self.box[0] < self.box[1]).all())

    def steadied(self, data: Observations) -> "Strays":
        first = Strays.first(data).blend
        return Strays(self.box, data.transforms, self.blend + STEADYING * (first - self.blend))

    def able_to_fit(self, data: Observations) -> "Strays":
        """EM never moves a piece from 0, so one that these rows could use is given a little."""
        is_stuck = (self.blend == 0) & (Strays.first(data).blend > 0)
        return self.steadied(data) if is_stuck.any() or self.transforms != data.transforms else self

    def marginal(self, columns: Array | Sequence[int]) -> "Strays":
        transforms = tuple(self.transforms[column] for column in columns)
        return Strays(self.box[:, columns], transforms, self.blend[..., columns, :])

    def on_scales(self, old: Sequence[Transform], new: Sequence[Transform]) -> "Strays":
        """With the same box in the recorded units."""
        box = self.box.copy()
        for column, (before, after) in enumerate(zip(old, new)):
            if before != after:
                edges = before.inverse(box[:, column])
                if after.needs_positive and edges[0] <= 0:  # the room past a lower limit can reach below 0
                    edges[0] = min(after.centre or 1.0, edges[1]) / 100
                box[:, column] = after.forward(edges)
        return replace(self, box=box, transforms=tuple(new))

    def pieces(self, values: Array, bounds: Array | None = None) -> Array:
        """(D, 4, B): each piece's density at the values (D, B), or its share between their bounds (2, D, B).

        An empty cell has 1. The density goes on past the box, so that a new far row is background too.
        """
        found = np.zeros((len(values), len(Piece), values.shape[1]))
        for column, (transform, edges) in enumerate(zip(self.transforms, self.box.T)):
            own = found[column]
            own[: Piece.BELOW] = 1 / (edges[1] - edges[0])
            if transform:
                own[Piece.RECORDED] = 1 / (transform.slope_at(values[column]) * np.ptp(transform.inverse(edges)))
            own[:, np.isnan(values[column])] = 1
            if bounds is not None:
                is_interval = ~np.isnan(bounds[0, column])
                own[:, is_interval] = _shares_between(bounds[:, column, is_interval], edges, transform)
        return found

    def log_density(self, values: Array) -> Array:
        """(N), of one mixture's strays at the values (D, N)."""
        if self.is_even:
            return -np.log(self.box[1] - self.box[0]) @ ~np.isnan(values)
        return np.log(np.einsum("dp,dpn->dn", self.blend, self.pieces(values))).sum(0)

    def cdf(self, column: int, values: Array) -> Array:
        """The share that lies below each of the values (N) in a column."""
        edges = self.box[:, column]
        inverse = self.transforms[column].inverse
        below = [
            np.interp(values, edges, [0, 1]),
            np.interp(inverse(values), inverse(edges), [0, 1]),
            values > edges[0],
            values >= edges[1],
        ]
        return self.blend[column] @ np.stack(below)

    def draw(self, rows: int, rng: Generator) -> Array:
        """Random values (D, rows). Those past a limit are put at the edge of the box."""
        fractions = rng.random((rows, self.box.shape[1])).T
        values = self.box[0, :, None] + fractions * (self.box[1] - self.box[0])[:, None]
        if self.is_even:
            return values
        for column, (transform, edges) in enumerate(zip(self.transforms, self.box.T)):
            low, high = transform.inverse(edges)
            as_recorded = transform.forward(low + fractions[column] * (high - low))
            piece = rng.choice(len(Piece), rows, p=self.blend[column])
            values[column] = np.choose(piece, [values[column], as_recorded, *edges])
        return values


def _shares_between(bounds: Array, edges: Array, transform: Transform) -> Array:
    """(4, B), for bounds (2, B) in one column. An open end stops at the box."""
    is_open = np.isinf(bounds)
    ends = np.where(is_open, edges[:, None], bounds)
    inside = np.array([np.diff(ends, axis=0)[0] / np.ptp(edges)] * 2)
    inside[Piece.RECORDED] = np.diff(transform.inverse(ends), axis=0)[0] / np.ptp(transform.inverse(edges))
    return np.vstack([np.where(inside > 0, inside, PAST_A_LIMIT), is_open])

"""Means that move with adjusters: component k is centred at μₖ + Bₖ z in a row whose adjusters are z.

The design of a row is u = (1, z), with U = 1 + P entries. A component's coefficients are its mean and its slopes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gmm_studio.arrays import Array, diagonal
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture, Named, P
from gmm_studio.mixture.terms.term import EMPTY, Coordinates, Statistics, Term
from gmm_studio.mixture.transforms import Transform

RIDGE = 1e-11  # a component may have no row of some level


@dataclass(frozen=True, eq=False)
class Slopes(Named, Term):
    """(K, D, P). The measurements are scored about the moved means, and estimate them together with those."""

    key = "slopes"
    adjusters: int = 0
    are_own: bool = False  # or they are common to all the components

    def in_columns(self, parameters: Array, columns: Array | Sequence[int]) -> Array:
        return parameters[..., columns, :]

    def projected(self, parameters: Array, basis: Array, origin: Array) -> Array:
        return basis @ parameters

    def on_scales(self, parameters: Array, old: Sequence[Transform], new: Sequence[Transform], stretch: Array) -> Any:
        return parameters * stretch[..., None]

    def unit(self, parameters: Array) -> Array:
        return np.abs(parameters).max(0) + 1e-300

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        return (k if self.are_own else 1) * d * self.adjusters

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        return {"coefficients": mixture[self].tolist()}

    def moves(self, before: Batch, after: Batch) -> list[Array]:
        return [(after[self] - before[self]) / after.spreads[..., None]]

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        return {self.key: batch[self] / data.stats.spread[:, None] * data.design[1:].std(1)}

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        slopes = coordinates[self.key] * data.stats.spread[:, None] / data.design[1:].std(1)
        return with_first_slopes(self.with_own(batch, slopes), data)


def design_statistics(weights: Array, weighted_offsets: Array, design: Array) -> Statistics:
    """From the rows' weights (S, K, B), their weighted offsets (S, K, D, B) and their design (U, B)."""
    products = (design[:, None] * design).reshape(-1, design.shape[1])
    squares = (weights @ products.T).reshape(*weights.shape[:2], len(design), len(design))
    return {"design": squares, "across": weighted_offsets @ design.T}


def coefficient_steps(information: Array, gradient: Array, own_slopes: bool) -> Array:
    """Generalised least squares: the change (S, K, U, D), from (S, K, U, D, U, D) and (S, K, U, D)."""
    s, k, u, d = gradient.shape
    matrix = information.reshape(s, k, u * d, u * d)
    matrix = matrix + (RIDGE * diagonal(matrix) + EMPTY)[..., None] * np.eye(u * d)
    vector = gradient.reshape(s, k, u * d, 1)
    if own_slopes or u == 1:
        return np.linalg.solve(matrix, vector).reshape(gradient.shape)
    # Each component's mean is eliminated, which leaves one system for the common slopes.
    pulls = np.linalg.solve(matrix[..., :d, :d], np.concatenate([matrix[..., :d, d:], vector[..., :d, :]], -1))
    left = np.concatenate([matrix[..., d:, d:], vector[..., d:, :]], -1) - matrix[..., d:, :d] @ pulls
    common = left.sum(1, keepdims=True)
    slopes = np.linalg.solve(common[..., :-1], common[..., -1:])
    means = pulls[..., -1:] - pulls[..., :-1] @ slopes
    return np.concatenate([means, slopes.repeat(k, 1)], -2).reshape(gradient.shape)


def stepped(batch: Batch, steps: Array, columns: ColumnStats) -> Batch:
    """With its coefficients moved by these scaled steps (S, K, U, D)."""
    steps = steps * columns.spread
    slopes = None if batch.slopes is None else batch.slopes + steps[:, :, 1:].mT
    return batch.with_parameters(means=batch.means + steps[:, :, 0], slopes=slopes)


def regressed(batch: Batch, statistics: Statistics, columns: ColumnStats, own_slopes: bool) -> tuple[Batch, Array]:
    """With the best coefficients for the present covariances, and the scatter (S, K, D, D) about those lines."""
    square = columns.spread_squared
    precision = np.linalg.inv(batch.covariances / square)
    design = statistics["design"]
    across = statistics["across"]
    information = design[:, :, :, None, :, None] * precision[:, :, None, :, None, :]
    steps = coefficient_steps(information, (precision @ across).mT, own_slopes)
    explained = across @ steps
    scatter = statistics["second"] - explained - explained.mT + steps.mT @ design @ steps
    return stepped(batch, steps, columns), scatter * square


def overall_slopes(data: Observations) -> Array:
    """(D, P), by least squares on each column's filled cells, as if there were one group."""
    design = data.design
    found = []
    for values in data.scaled():
        roots = np.sqrt(data.row_counts) * ~np.isnan(values)
        found.append(np.linalg.lstsq((design * roots).T, np.nan_to_num(values) * roots)[0][1:])
    return np.array(found) * data.stats.spread[:, None]


def with_first_slopes(start: P, data: Observations) -> P:
    """With slopes that suit the data's adjusters, and that are common to all if they are to be."""
    adjusters = data.roles.adjusters
    if adjusters is None:
        return start if start.slopes is None else start.with_parameters(slopes=None)
    shape = *start.means.shape, len(adjusters)
    if start.slopes is None or start.slopes.shape != shape:
        return start.with_parameters(slopes=np.broadcast_to(overall_slopes(data), shape).copy())
    if data.roles.own_slopes or (start.slopes == start.slopes[..., :1, :, :]).all():
        return start
    shares = start.weights / start.weights.sum(-1, keepdims=True)
    common = (start.slopes * shares[..., None, None]).sum(-3, keepdims=True)
    return start.with_parameters(slopes=common.repeat(start.k, -3))

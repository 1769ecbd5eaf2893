"""Subjects that were measured repeatedly (Verbeke and Lesaffre 1996).

A subject's values of one column are y = X b + noise, where X has 1, and perhaps the time and its square: P entries. The
coefficients b of all Q columns are the subject's D = Q P measurements, and are drawn from its component.

A rotation turns y into P values u = R b + noise, with RᵀR = XᵀX, and a sum of squares that b cannot explain. With fewer
than P visits some rows of R are 0, so nothing is inverted and a single visit will do.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, Link, diagonal, invert_each
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.distribution import LOG_2PI
from gmm_studio.mixture.observations import Block, Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.errors import scoring_statistics
from gmm_studio.mixture.terms.term import (
    EVERY_CLASS,
    CellTerm,
    Coordinates,
    Rows,
    Scored,
    Scorer,
    Statistics,
    no_say,
)

ROOT = np.s_[:, :-4]
ROTATED, SQUARES, VISITS, LOG_SLOPE = (np.s_[:, place] for place in range(-4, 0))
UNSEEN = 1e-10  # of the number of visits: a direction with less is only rounding


class Subjects(CellTerm):
    """Its parameters are the columns' residual variances (C, Q), the same in every class. Its name is "Q,P".

    Its cells are (D, D + 4, N): R, u, and then the sum of squares, the visits and their log Jacobian. Those three are
    of a column, and are shared out among its P rows.
    """

    link = Link.LOG
    holds_the_measurements = True

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(int, self.name.split(",")))

    def _by_column(self, values: Array) -> Array:
        """(..., D, B) summed to (..., Q, B)."""
        return values.reshape(*values.shape[:-2], *self.shape, -1).sum(-2)

    def encoded(self, visits: Observations, design: Array, owners: Array) -> Array:
        """The cells, from the rows' design (P, rows) and each one's subject (rows)."""
        q, p = self.shape
        count = owners.max() + 1
        cells = np.zeros((q * p, q * p + 4, count))
        lengths = np.sqrt(np.square(design).mean(1, keepdims=True)) + 1e-300

        def totals(terms: Array) -> Array:
            """(..., rows) to (N, ...)."""
            sums = np.zeros((count, *terms.shape[:-1]))
            np.add.at(sums, owners, np.moveaxis(terms, -1, 0))
            return sums

        for column, (values, centre) in enumerate(zip(visits.values, visits.stats.centre)):
            own = slice(column * p, (column + 1) * p)
            filled = ~np.isnan(values)
            offsets = np.nan_to_num(values - centre)
            entries = design / lengths * filled
            sizes, axes = np.linalg.eigh(totals(entries[:, None] * entries))
            is_seen = sizes > UNSEEN * totals(filled)[:, None]
            roots = np.sqrt(np.where(is_seen, sizes, 1))
            rotated = np.vecdot(axes.mT, totals(entries * offsets)[:, None]) / roots * is_seen
            root = axes.mT * (roots * is_seen)[..., None] * lengths.T
            slopes = np.nan_to_num(visits.transforms[column].log_slope(visits.recorded[column]))
            cells[own, own] = np.moveaxis(root, 0, -1)
            cells[own][ROTATED] = (rotated + root[..., 0] * centre).T
            cells[own][SQUARES] = np.maximum(totals(offsets**2) - np.square(rotated).sum(1), 0) / p
            cells[own][VISITS] = totals(filled) / p
            cells[own][LOG_SLOPE] = totals(slopes) / p
        return cells

    def freedom(self, cells: Array) -> Array:
        """(Q, N): each subject's visits beyond those that its coefficients take up."""
        return np.abs(self._by_column(cells[VISITS] - cells[ROOT].any(1)).round())  # −0 is refused as negative

    def within(self, cells: Array, guess: bool = True) -> Array:
        """(Q): the variances about each subject's own least-squares curve, or where there are none, a guess."""
        squares = self._by_column(cells[SQUARES]).sum(-1)
        otherwise = guess * (self._by_column(np.square(cells[ROTATED])).mean(-1) / 100 + 1e-100)
        return np.where(squares > 0, squares / np.maximum(self.freedom(cells).sum(-1), 1), otherwise)

    def stand_ins(self, cells: Array) -> tuple[Array, Array]:
        """Each subject's coefficients (D, N) and their errors, for starts and pictures.

        They are drawn towards those of all the rows as far as the subject's own visits leave them open.
        """
        p = self.shape[1]
        root = np.moveaxis(cells[ROOT], -1, 0)  # (N, D, D)
        overall = np.linalg.lstsq(np.vstack(list(root)), cells[ROTATED].T.ravel())[0]
        misses = cells[ROTATED] - (root @ overall).T
        scatter = self._by_column(np.square(misses) + cells[SQUARES]).sum(-1).repeat(p) + 1e-100
        prior = np.diag((1 / scatter) @ np.square(root).sum(0) + 1e-100)
        weighted = root.mT / self.within(cells).repeat(p)
        covariances = np.linalg.inv(weighted @ root + prior)
        return (overall + np.vecdot(covariances @ weighted, misses.T[:, None])).T, np.sqrt(diagonal(covariances)).T

    def log_slopes(self, cells: Array) -> Array:
        return cells[LOG_SLOPE].sum(0)

    def in_order(self, cells: Array, columns: Array) -> Array:
        return cells[:, np.append(columns, np.arange(-4, 0))]

    def measurements(self, batch: Batch, scaled: Batch, data: Observations, block: Block) -> Scored:
        """log p(visits | k), with the statistics of a scoring step for the components and of EM's for the residuals."""
        cells = data.roles.cells[self]
        variances = batch[self][:, 0] if self in batch else self.within(cells)[None]
        cells = cells[..., block.places]
        noise = variances.repeat(self.shape[1], -1)[:, None, :, None]  # (S, 1, D, 1)
        root = cells[ROOT] * data.stats.spread[:, None]
        centred = cells[ROTATED] - np.einsum("ijb,j->ib", cells[ROOT], data.stats.centre)
        misses = centred - np.einsum("ijb,skj->skib", root, scaled.means)
        inverse = np.tensordot(scaled.covariances, np.einsum("iab,jcb->acijb", root, root), 2)  # (S, K, D, D, B)
        inverse += np.eye(batch.d)[..., None] * noise[..., None]
        log_volumes = invert_each(inverse)
        discounted = np.einsum("skijb,skjb->skib", inverse, misses)
        unexplained = cells[SQUARES] / noise + (cells[VISITS] - 1) * np.log(noise) + cells[VISITS] * LOG_2PI
        log_density = -(log_volumes + (misses * discounted).sum(2) + unexplained.sum(2)) / 2

        def statistics(responsibilities: Array) -> Statistics:
            pulls = np.einsum("ijb,skib->skjb", root, discounted)
            precision = np.einsum("iab,skicb->skacb", root, np.einsum("skijb,jcb->skicb", inverse, root))
            unknown = noise - noise**2 * np.einsum("skiib->skib", inverse)
            sums = np.broadcast_arrays(cells[SQUARES] + np.square(noise * discounted) + unknown, cells[VISITS])
            squares, visits = (np.einsum("skqb,skb->sq", self._by_column(own), responsibilities) for own in sums)
            of_components = scoring_statistics(precision, pulls, np.ones((1, block.size)), responsibilities)
            return of_components | {self.key: squares, "visits": visits}

        return Scored(EVERY_CLASS, log_density, statistics)

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        return no_say

    def log_density(self, parameters: Array, cells: Array) -> Array:
        return np.zeros((*parameters.shape[:2], cells.shape[-1]))

    def features(self, cells: Array) -> Array:
        return np.zeros((0, cells.shape[-1]))

    def estimate(self, means: Array) -> Array:
        return means

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        variances = statistics[self.key] / np.maximum(statistics["visits"], 1e-100) + 1e-200
        return self.with_own(batch, variances[:, None].repeat(batch.classes, 1))

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        return self.with_own(batch, np.exp(coordinates[self.key].mean(1, keepdims=True)).repeat(batch.classes, 1))

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        return self.shape[0]

    def cells(self, parameters: Array, like: Array | None, rng: Generator) -> Array:
        """Of noise alone, at the same visits."""
        assert like is not None
        p = self.shape[1]
        cells = like.copy()
        cells[ROTATED] = rng.normal(0, np.sqrt(parameters.T.repeat(p, 0))) * like[ROOT].any(1)
        cells[SQUARES] = rng.gamma(self.freedom(like) / 2, 2 * parameters.T).repeat(p, 0) / p
        return cells

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        if self not in rows.extras:  # with no visits given, the rows are the true coefficients
            return rows
        rows = super().draw(mixture, rows, rng)
        cells = rows.extras[self]
        cells[ROTATED] += np.einsum("ijn,jn->in", cells[ROOT], rows.values)
        return rows._replace(values=self.stand_ins(cells)[0])

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        return super().describe(mixture) | {"residual_variances": mixture[self][0].tolist()}

"""The measurements: a normal or Student t density for each component, with the covariances of one family."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, diagonal, outer
from gmm_studio.mixture.columns import ColumnStats
from gmm_studio.mixture.covariances import EXACT, floored
from gmm_studio.mixture.distribution import standard_draws
from gmm_studio.mixture.families import FULL, Family, Products, Proportional
from gmm_studio.mixture.observations import Block, HiddenRows, Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.terms.patterns import HiddenScorer, PatternScorer
from gmm_studio.mixture.terms.slopes import regressed
from gmm_studio.mixture.terms.term import (
    EMPTY,
    Coordinates,
    Holds,
    Rows,
    Scorer,
    Statistics,
    Term,
    as_mask,
    no_say,
)

UNDER_THE_FLOOR = 1e-6  # known errors keep a component from collapsing, so its own spread may all but vanish


class Moments(NamedTuple):
    """Of each component's own rows."""

    sizes: Array  # (S, K): Nₖ = Σ γ
    masses: Array  # (S, K): Nₖ with far rows discounted, as heavy tails do
    means: Array  # (S, K, D)
    scatter: Array  # (S, K, D, D), about those means


@dataclass(frozen=True)
class Measurements(Term):
    """log N(x | μₖ, Σₖ).

    Its statistics are of the scaled offsets from the present means: "masses" (S, K), "first" (S, K, D) and "second"
    (S, K, D, D).
    """

    family: Family = FULL
    holds: Holds = Holds()
    has_prior: bool = False  # for a search, which it keeps from fitting a handful of rows. No reported fit has one
    passes: int = EXACT  # of an iterative estimate of the covariances
    products: Products | None = None  # the expanded form to score in, if it keeps its digits; None for the direct one
    own_slopes: bool = False

    def scorer(self, batch: Batch, data: Observations, part: Block) -> Scorer:
        if not batch.d:  # the rows have only answers
            return no_say
        scaled = in_scaled_units(batch, data.stats)
        if isinstance(part, HiddenRows):
            return HiddenScorer(scaled, data)
        return PatternScorer(scaled, data, part.columns, self.products)

    def updated(self, batch: Batch, statistics: Statistics, columns: ColumnStats) -> Batch:
        if not batch.d:
            return batch
        sizes, masses, means, scatter = moments(batch, statistics, columns)
        if batch.slopes is not None:
            batch, scatter = regressed(batch, statistics, columns, self.own_slopes)
            means = batch.means
        if self.holds.means:
            held = np.where(as_mask(self.holds.means, batch.k)[:, None], batch.means, means)
            scatter = scatter + masses[..., None, None] * outer(means - held, means - held)
            means = held
        if self.has_prior:
            scatter = self._with_prior(scatter, sizes, means - columns.centre)
        if isinstance(self.family, Proportional):
            means, variances = self.family.means_and_variances(sizes, masses, means, scatter, batch, self.passes)
            covariances, at_floor = floored(variances, columns.floor)
        else:
            covariances, at_floor = self._unheld_covariances(scatter, sizes, batch.covariances, columns)
        return batch.with_parameters(means=means, covariances=covariances, at_floor=at_floor.max(-1))

    def _with_prior(self, scatter: Array, sizes: Array, offsets: Array) -> Array:
        """The scatter (S, K, D, D) as if each component had a few more rows, spread as the average component's are.

        The pooled covariance is in turn drawn towards its diagonal, which matters only with few rows for the columns.
        `offsets` (S, K, D) are of the means from the columns' centres.
        """
        d = scatter.shape[-1]
        rows = (d + 2) / 2
        sizes = sizes[..., None, None]
        total = sizes.sum(1, keepdims=True)
        pooled = scatter.sum(1, keepdims=True) / total
        pooled = (total * pooled + rows * pooled * np.eye(d)) / (total + rows)
        own_part = sizes / (sizes + rows)
        drawn = (scatter + rows * pooled) * own_part
        if not self.family.is_shared or self.family.is_upright:
            return drawn
        # A small component far from the centre widens a tied covariance. Find is then right for more real tables.
        about_the_centre = scatter + sizes * outer(offsets, offsets)
        return drawn + (own_part.max(1, keepdims=True) - own_part) * about_the_centre

    def _unheld_covariances(
        self, scatter: Array, sizes: Array, previous: Array, columns: ColumnStats
    ) -> tuple[Array, Array]:
        if not self.holds.spreads:
            return _covariances(scatter, sizes, previous, self.family, columns, self.passes)
        free = ~as_mask(self.holds.spreads, sizes.shape[1])
        covariances = previous.copy()
        at_floor = np.zeros(sizes.shape, bool)
        if free.any():
            covariances[:, free], at_floor[:, free] = _covariances(
                scatter[:, free], sizes[:, free], previous[:, free], self.family, columns, self.passes
            )
        return covariances, at_floor

    def coordinates(self, batch: Batch, data: Observations) -> Coordinates:
        """A covariance is its log spreads and its Cholesky factor's other entries, so that none can be negative."""
        scaled = in_scaled_units(batch, data.stats)
        factors = np.linalg.cholesky(scaled.covariances)
        return {
            "means": scaled.means,
            "factors": np.tril(factors, -1) + np.log(diagonal(factors))[..., None] * np.eye(batch.d),
        }

    def at(self, batch: Batch, coordinates: Coordinates, data: Observations) -> Batch:
        if not batch.d:
            return batch
        columns = data.stats
        factors = coordinates["factors"]
        factors = np.tril(factors, -1) + np.exp(diagonal(factors))[..., None] * np.eye(batch.d)
        covariances = factors @ factors.mT * columns.spread_squared
        means = coordinates["means"] * columns.spread + columns.centre
        means = np.where(as_mask(self.holds.means, batch.k)[:, None], batch.means, means)
        if isinstance(self.family, Proportional):
            return constrained(replace(batch, means=means, covariances=covariances), self.family, columns)
        under = replace(columns, floor=columns.floor * UNDER_THE_FLOOR**2, ridge=0)  # or a boundary would jump
        scatter = covariances * batch.weights[..., None, None]
        covariances = self._unheld_covariances(scatter, batch.weights, batch.covariances, under)[0]
        return replace(batch, means=means, covariances=covariances)

    def moves(self, before: Batch, after: Batch) -> list[Array]:
        """In each component's own spreads."""
        spreads = after.spreads
        return [
            (after.means - before.means) / spreads,
            (after.covariances - before.covariances) / outer(spreads, spreads),
        ]

    def free_parameters(self, k: int, classes: int, d: int) -> int:
        if not d:
            return 0
        means = (k - len(self.holds.means)) * d
        covariances = self.family.parameters(k - len(self.holds.spreads), d)
        return means + covariances

    def draw(self, mixture: Mixture, rows: Rows, rng: Generator) -> Rows:
        values = standard_draws(mixture.d, len(rows.source), mixture.tails, rng)
        for k, factor in enumerate(np.linalg.cholesky(mixture.covariances)):
            own = rows.source == k
            values[:, own] = factor @ values[:, own] + mixture.means[k][:, None]
        return rows._replace(values=values)

    def describe(self, mixture: Mixture) -> dict[str, Any]:
        return {"means": mixture.means.tolist(), "covariances": mixture.covariances.tolist()}


def in_scaled_units(batch: Batch, columns: ColumnStats) -> Batch:
    """The components alone, centred and scaled as a block's values are."""
    means = (batch.means - columns.centre) / columns.spread
    covariances = batch.covariances / columns.spread_squared
    scaled = Batch(batch.weights, means, covariances)
    if not batch.of_terms:
        return scaled
    slopes = None if batch.slopes is None else batch.slopes / columns.spread[:, None]
    return scaled.with_parameters(tails=batch.tails, slopes=slopes)


def moments(batch: Batch, statistics: Statistics, columns: ColumnStats) -> Moments:
    """In the columns' units, from the statistics that an E-step of this batch gave."""
    sizes = statistics["sizes"][:, : batch.k]
    masses = statistics["masses"]
    first = statistics["first"] * columns.spread
    second = statistics["second"] * columns.spread_squared
    empty = masses < EMPTY
    if empty.any():  # it keeps its place and shape, with no weight to speak of
        sizes = np.where(empty, EMPTY, sizes)
        masses = np.maximum(masses, EMPTY)
        first[empty] = 0
        second[empty] = batch.covariances[empty] * EMPTY
    shift = first / masses[..., None]
    return Moments(sizes, masses, batch.means + shift, second - outer(shift, first))


def constrained(batch: Batch, family: Family, columns: ColumnStats, passes: int = EXACT) -> Batch:
    """The nearest mixtures that obey the family."""
    if not batch.d:
        return batch
    covariances = floored(batch.covariances, columns.floor)[0]
    scatter = covariances * batch.weights[..., None, None]
    if isinstance(family, Proportional):
        means = np.maximum(batch.means, np.sqrt(columns.floor))
        means, variances = family.means_and_variances(batch.weights, batch.weights, means, scatter, batch, 1)
        return replace(batch, means=means, covariances=variances).floored(columns.floor)
    return replace(batch, covariances=_covariances(scatter, batch.weights, covariances, family, columns, passes)[0])


def _covariances(
    scatter: Array, sizes: Array, previous: Array, family: Family, columns: ColumnStats, passes: int
) -> tuple[Array, Array]:
    """The family's estimate (S, K, D, D) above the floor, and which components (S, K) reached the floor."""
    singular = None
    if family.needs_full_rank:
        own = sizes[..., None, None]
        # Far under the floor, so that it changes no estimate.
        safe, singular = floored(scatter / own, columns.floor * 1e-6, family.is_upright)
        scatter = safe * own
    if columns.standardized:
        square = columns.unit_squared
        estimate = family.estimate(scatter / square, sizes, previous / square, passes) * square
    else:
        estimate = family.estimate(scatter, sizes, previous, passes)
    if columns.ridge:
        estimate = estimate + columns.ridge * np.eye(estimate.shape[-1])
    if not family.is_upright:
        estimate = (estimate + estimate.mT) / 2
    covariances, at_floor = floored(estimate, columns.floor, family.is_upright)
    if singular is not None and family.own_shape:
        at_floor = at_floor | singular
    return covariances, at_floor

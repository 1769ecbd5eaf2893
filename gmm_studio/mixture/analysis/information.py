"""Standard errors from the observed information, for any terms, through their one vector of parameters.

The vector has room for more parameters than are free. The rows' scores with known labels show which of its directions
matter, and how far to step along each. The information is then the log-likelihood's second differences.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

import numpy as np

from gmm_studio.arrays import Array, Link, normalise
from gmm_studio.mixture.analysis.estimates import Estimates, Figures, Intervals
from gmm_studio.mixture.density import batch_terms
from gmm_studio.mixture.em.steps import expect
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouped import Partition
from gmm_studio.mixture.model import Packing
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.sampling import FAR_ROWS, distinct
from gmm_studio.mixture.transforms import Transform
from gmm_studio.stats import Z_95
from gmm_studio.work import Work

NUDGE = 1e-5  # in the vector, for the scores
STEP = 0.02  # in standard errors
LEAST_INFORMATION = 0.25  # with known labels. Along a direction with less, a parameter is on its boundary
FLAT = 1e-4  # of that information; if less is left, the labels' uncertainty has taken it all
LOOSE = 2.5  # a standard error past this, in logs or log odds, spans all that the figure can be
AFFORDABLE = 3e7  # rows times components times evaluations
ROWS = 2_000, 100_000  # the least and the most that the information is worked out from
VALUES_AT_ONCE = 400_000

Nearby = tuple[Mixture, tuple[Transform, ...]]  # with its scales


class Obstacle(Enum):
    """Why a fit has no standard errors."""

    UNFINISHED = auto()
    COLLAPSED = auto()
    FLAT = auto()
    LARGE = auto()


@dataclass(frozen=True, eq=False)
class Information:
    """The uncertainty of a fit, as mixtures near it. Any figure's error follows from how it differs in those."""

    AT_ONCE: ClassVar[int] = 60  # free parameters
    ON_REQUEST: ClassVar[int] = 400

    fit: Fit
    along_the_axes: tuple[Nearby, ...] = ()  # each a STEP along one of some independent directions
    on_boundaries: tuple[Nearby, ...] = ()  # each a STEP in the vector, along a direction that the rows say nothing of
    obstacle: Obstacle | None = None

    @staticmethod
    def of(fit: Fit, most_parameters: int) -> "Work[Information]":
        if not fit.converged:
            return Information(fit, obstacle=Obstacle.UNFINISHED)
        if fit.collapsed:
            return Information(fit, obstacle=Obstacle.COLLAPSED)
        if fit.free_parameters > most_parameters:
            return Information(fit, obstacle=Obstacle.LARGE)
        surface = _Surface(fit)
        known, of_rows = yield from surface.scores()
        sizes, axes = np.linalg.eigh(known)
        matters = sizes > LEAST_INFORMATION
        basis = (axes[:, matters] / np.sqrt(sizes[matters])).T
        lengths, turns = np.linalg.eigh((yield from surface.curvature(basis)))
        if not lengths.min(initial=1) > FLAT:
            return Information(fit, obstacle=Obstacle.FLAT)
        directions = (turns / np.sqrt(lengths)).T @ basis
        if fit.data.stats.weighted:  # the sandwich estimate
            lengths, turns = np.linalg.eigh(directions @ of_rows @ directions.T)
            directions = (turns * np.sqrt(lengths.clip(0))).T @ directions
        return Information(fit, surface.nearby(STEP * directions), surface.nearby(STEP * axes[:, ~matters].T))

    def changes(self, figures: Callable[..., Figures], links: Mapping[str, Link]) -> tuple[Figures, Figures]:
        """Each figure, and its standard error, on the scale of its link. NaN where there is none to trust."""

        def linked(mixture: Mixture, transforms: tuple[Transform, ...]) -> Figures:
            found = figures(mixture, transforms)
            return {name: links.get(name, Link.PLAIN).forward(own) for name, own in found.items()}

        here = linked(self.fit.mixture, self.fit.data.transforms)

        def reach(nearby: tuple[Nearby, ...]) -> Figures:
            others = [linked(*near) for near in nearby]
            return {
                name: np.sqrt(sum((np.square(other[name] - own) for other in others), 0 * own)) / STEP
                for name, own in here.items()
            }

        errors, unknown = reach(self.along_the_axes), reach(self.on_boundaries)
        for name, own in errors.items():
            limit = np.inf if links.get(name, Link.PLAIN) is Link.PLAIN else LOOSE
            errors[name] = np.where(
                (unknown[name] < own) & (own < limit) & (own > 1e-10 * abs(here[name])), own, np.nan
            )
        return here, errors

    def estimates(self, partition: Partition) -> tuple[Intervals, Figures]:
        """The intervals, which are symmetric on each figure's link, and the figures' own standard errors."""
        estimates = Estimates(self.fit, partition)

        def figures(mixture: Mixture, transforms: tuple[Transform, ...]) -> Figures:
            return estimates.of_shares(mixture) | estimates.of_groups(mixture, transforms)

        here, errors = self.changes(figures, estimates.links)
        limits = {}
        for name, own in here.items():
            inverse = estimates.links.get(name, Link.PLAIN).inverse
            limits[name] = inverse(own[..., None] + Z_95 * errors[name][..., None] * [-1, 1])
            errors[name] = (inverse(own + STEP * errors[name]) - inverse(own - STEP * errors[name])) / (2 * STEP)
        intervals = estimates.as_intervals(limits, cutoffs_found=np.zeros(0), resamples=0, failed=0)
        return intervals, estimates.without_small_groups(errors)


class _Surface:
    """The log-likelihood of the recorded values about a fit. An offset (V) is of the vector, then the scales."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        data = fit.data
        most = int(np.clip(AFFORDABLE / (fit.model.k * max(fit.free_parameters, 1) ** 2), *ROWS))
        self.rows = data.thinned(most) if data.stats.weighted else distinct(data, most, FAR_ROWS)
        self.factor = data.total / self.rows.total
        self.packing = Packing(fit.model, fit.mixture, data)
        self.origin = self.packing.vectors(self.packing.origin)[0]
        self.size = len(self.origin) + len(fit.model.scales)

    def _at(self, offsets: Array) -> tuple[Batch, Observations]:
        """The offsets (S, V) must all have the same scales."""
        vectors, steps = np.split(offsets, [len(self.origin)], 1)
        transforms = list(self.rows.transforms)
        for column, step in zip(self.fit.model.scales, steps[0].tolist()):
            transforms[column] = transforms[column].tuned(step)
        batch = self.packing.batch(self.origin + vectors)
        strays = batch.strays and batch.strays.on_scales(self.rows.transforms, transforms)
        return batch.with_parameters(strays=strays), self.rows.rescaled(tuple(transforms))

    def _each(self, offsets: Array, evaluate: Callable[[Batch, Observations], Array]) -> Work[Array]:
        size = 1 if self.fit.model.scales else max(VALUES_AT_ONCE // (self.rows.rows * self.fit.model.k), 1)
        found = []
        for first in range(0, len(offsets), size):
            found.append(evaluate(*self._at(offsets[first : first + size])))
            yield None
        return np.concatenate(found)

    def nearby(self, offsets: Array) -> tuple[Nearby, ...]:
        parts = offsets[:, None] if self.fit.model.scales or not len(offsets) else [offsets]
        batches = map(self._at, parts)
        return tuple((batch.member(place), rows.transforms) for batch, rows in batches for place in range(batch.size))

    def scores(self) -> Work[tuple[Array, Array]]:
        """Sums (V, V) of the scores' products: with known labels, and of each row's own with its weight squared."""
        offsets = NUDGE * np.eye(self.size + 1, self.size, -1)
        joint = yield from self._each(offsets, lambda batch, rows: batch_terms(batch, rows) + rows.log_slopes)
        responsibilities = joint[:1].copy()
        normalise(responsibilities, self.rows.row_counts)
        slopes = np.where(responsibilities > 1e-12, joint[1:] - joint[0], 0) / NUDGE
        counted = slopes * responsibilities
        of_rows = counted.sum(1)
        return np.tensordot(counted, slopes, ((1, 2), (1, 2))) * self.factor, of_rows @ of_rows.T * self.factor

    def curvature(self, basis: Array) -> Work[Array]:
        """(P, P): the observed information along these directions (P, V)."""
        first, second = np.triu_indices(len(basis))
        offsets = STEP * np.vstack([np.zeros(self.size), basis, basis[first] + basis[second]])
        scores = yield from self._each(
            offsets, lambda batch, rows: expect(rows, batch)["log_likelihood"] + rows.log_jacobian
        )
        singles, pairs = np.split(scores[1:] - scores[0], [len(basis)])
        found = np.zeros((len(basis), len(basis)))
        found[first, second] = found[second, first] = singles[first] + singles[second] - pairs
        return found * self.factor / STEP**2

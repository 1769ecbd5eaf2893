"""A mixture as the code above the engine sees it: groups, each with a density, quantiles and an outline.

Nothing here assumes that a group is normal. C counts the groups, and the background after them if there is one.
"""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import contourpy
import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.mixture.density import log_terms, normalised, row_terms, squared_distances
from gmm_studio.mixture.distribution import radius, standard_cdf, standard_quantiles
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.work import Work

WORST_CONDITION = 50  # of the matrix of mislabelling; past it the weights are mostly noise
OUTLINE_GRID = 90  # points a side; finer ones change no pixel
ERROR_SIZES = 12  # that stand for all the known errors
_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], 1)


class Partition(tuple[tuple[int, ...], ...]):
    """The components of each group."""

    @staticmethod
    def one_each(k: int) -> "Partition":
        return Partition((component,) for component in range(k))

    @staticmethod
    def in_component_order(groups: Iterable[Iterable[int]]) -> "Partition":
        """The one spelling of a partition that does not depend on the order of its groups."""
        return Partition(sorted(tuple(sorted(components)) for components in groups))

    def joined(self, components: Collection[int]) -> "Partition":
        """With every group that holds one of these components made one, in component order."""
        touched = [group for group in self if set(group) & set(components)]
        rest = [group for group in self if group not in touched]
        return Partition.in_component_order([*rest, sum(touched, ())])

    def is_of(self, k: int) -> bool:
        """Whether it puts each of K components in one group, and has no empty group."""
        return all(self) and sorted(sum(self, ())) == list(range(k))


@dataclass(frozen=True, eq=False)
class Classification:
    """Sums over the rows."""

    posteriors: Array  # (C, C): for the rows that each class wins, the sum of their responsibilities for every class
    uncertainty: float  # Σ −p ln p

    @property
    def sizes(self) -> Array:
        """(C): the rows that each class wins."""
        return self.posteriors.sum(1)

    @property
    def average_posteriors(self) -> Array:
        """(C, C), with rows that add up to 1; NaN for a class that wins no row."""
        return self.posteriors / np.where(self.sizes > 0, self.sizes, np.nan)[:, None]

    @property
    def entropy(self) -> float | None:
        """As latent profile papers give it: 1 is perfect separation, and 0 none. One class has no such thing."""
        classes = len(self.posteriors)
        return 1 - self.uncertainty / (self.sizes.sum() * math.log(classes)) if classes > 1 else None

    @property
    def bch_weights(self) -> Array | None:
        """(C, C): how much a row with each label counts for each class. None if the labels say too little."""
        truly = self.posteriors.sum(0)
        mislabelling = self.posteriors.T / np.maximum(truly, 1e-300)[:, None]  # P(label | class)
        return np.linalg.inv(mislabelling) if np.linalg.cond(mislabelling) < WORST_CONDITION else None

    def plus(self, responsibilities: Array, winners: Array, counts: Array | None) -> "Classification":
        """With a block of rows added: their responsibilities (C, B), winners (B) and counts (B)."""
        counted = responsibilities if counts is None else responsibilities * counts
        posteriors = np.array([np.bincount(winners, own, len(counted)) for own in counted]).T
        uncertainty = -float(np.vdot(counted, np.log(responsibilities + 1e-300)))
        return Classification(self.posteriors + posteriors, self.uncertainty + uncertainty)

    def in_order(self, classes: Array) -> "Classification":
        return Classification(self.posteriors[np.ix_(classes, classes)], self.uncertainty)


@dataclass(frozen=True, eq=False)
class Labels:
    """For each row (N): the winning group, or G for the background; its responsibility; and log p(x)."""

    winners: Array
    certainty: Array
    log_density: Array
    sums: Classification


@dataclass(frozen=True)
class GroupedMixture:
    """A mixture whose components are summed into groups."""

    mixture: Mixture
    partition: Partition

    @staticmethod
    def of(mixture: Mixture) -> "GroupedMixture":
        """Each component a group."""
        return GroupedMixture(mixture, Partition.one_each(mixture.k))

    @property
    def count(self) -> int:
        return len(self.partition)

    @property
    def has_background(self) -> bool:
        return self.mixture.background is not None

    @property
    def classes(self) -> int:
        """C: how many different labels a row can get."""
        return self.count + self.has_background

    @property
    def has_joins(self) -> bool:
        return self.count < self.mixture.k

    @cached_property
    def shares(self) -> Array:
        """(C), adding up to 1."""
        of_groups = [self.mixture.weights[list(components)].sum() for components in self.partition]
        return np.array([*of_groups, self.mixture.background] if self.has_background else of_groups)

    @cached_property
    def stratum_shares(self) -> Array:
        """(T, C), of a mixture with priors."""
        priors = self.mixture.priors
        of_groups = [priors[:, list(components)].sum(1) for components in self.partition]
        return np.column_stack([*of_groups, priors[:, self.mixture.k :]])

    @cached_property
    def summary(self) -> Mixture:
        """One component for each group, with its weight, centre and matrix."""
        if not self.has_joins:
            return self.mixture.components([component for (component,) in self.partition])
        return reduce(
            Mixture.with_components, (self.mixture.components(components).pooled() for components in self.partition)
        )

    @property
    def centres(self) -> Array:
        """(G, D)."""
        return self.summary.means

    @property
    def deviations(self) -> Array:
        """(G, D): standard deviations. They are infinite if the tails are too heavy to have any."""
        mixture = self.mixture
        if mixture.tails is None:
            return self.summary.spreads
        if mixture.tails <= 2:
            return np.full(self.centres.shape, np.inf)
        widened = replace(mixture, covariances=mixture.covariances * mixture.tails / (mixture.tails - 2))
        return replace(self, mixture=widened).summary.spreads

    def with_shares(self, shares: Array) -> Mixture:
        """The mixture with these shares (C). The components of a group keep their ratios."""
        mixture = self.mixture
        shares = np.maximum(shares, 1e-12)
        factors = (shares / self.shares)[[self.group_of(component) for component in range(mixture.k)]]
        background = float(shares[-1]) if self.has_background else None
        return mixture.with_parameters(weights=mixture.weights * factors, background=background, priors=None)

    def group_of(self, component: int) -> int:
        return next(place for place, components in enumerate(self.partition) if component in components)

    def places_in(self, other: Partition) -> Array:
        """(C): each group's place among the same groups in another order, and then the background's."""
        return np.array([*map(other.index, self.partition), self.count][: self.classes])

    def without_background(self) -> "GroupedMixture":
        if not self.has_background:
            return self
        return replace(self, mixture=self.mixture.plain.with_parameters(tails=self.mixture.tails))

    def marginal(self, column: int) -> "GroupedMixture":
        return replace(self, mixture=self.mixture.marginal([column]))

    def log_densities(self, points: Array) -> Array:
        """The log of each share times its density at the points (D, N), as (C, N)."""
        return self._by_group(log_terms(self.mixture, points))

    def _by_group(self, terms: Array) -> Array:
        if self.partition == Partition.one_each(self.mixture.k):
            return terms
        of_groups = [np.logaddexp.reduce(terms[list(components)]) for components in self.partition]
        return np.stack([*of_groups, *terms[self.mixture.k :]])

    def posterior_at(self, points: Array) -> tuple[Array, Array]:
        """As `posterior`, at points (D, N) that are not rows of the table, such as those of a grid."""
        return normalised(self.log_densities(points))

    def log_joint(self, data: Observations) -> Array:
        """log p(row, group), as (C, N)."""
        return self._by_group(row_terms(self.mixture, data))

    def posterior(self, data: Observations) -> tuple[Array, Array]:
        """Responsibilities (C, N) and log p(x) (N). Callers pass a block of rows when there are many."""
        return normalised(self.log_joint(data))

    def winners(self, data: Observations) -> Array:
        """(N): each row's likeliest class."""
        return self.log_joint(data).argmax(0)

    def classify(self, data: Observations) -> Work[Labels]:
        winners = np.empty(data.rows, np.int16)
        certainty = np.empty(data.rows)
        log_densities = np.empty(data.rows, np.float32)
        sums = Classification(np.zeros((self.classes, self.classes)), 0.0)
        for rows in self.mixture.row_blocks(data.rows):
            block = data.take(rows)
            responsibilities, log_density = self.posterior(block)
            winners[rows] = responsibilities.argmax(0)
            certainty[rows] = responsibilities.max(0)
            log_densities[rows] = np.maximum(log_density, -1e38)  # the least that float32 holds
            sums = sums.plus(responsibilities, winners[rows], block.counts)
            yield None
        return Labels(winners, certainty, log_densities, sums)

    def cdf(self, column: int, values: Array) -> Array:
        """The share of each group that lies below each of the values (N) in a column, as (C, N)."""
        mixture = self.mixture
        z = (values - mixture.means[:, [column]]) / mixture.spreads[:, [column]]
        below = mixture.weights[:, None] * standard_cdf(z, mixture.tails)
        parts = [below[list(components)].sum(0) / share for components, share in zip(self.partition, self.shares)]
        if mixture.strays:
            parts.append(mixture.strays.cdf(column, values))
        return np.stack(parts)

    def quantiles(self, column: int, levels: Array) -> Array:
        """Each group's values in a column at the levels (P), as (G, P)."""
        mixture = self.mixture
        of_components = mixture.means[:, [column]] + mixture.spreads[:, [column]] * standard_quantiles(
            levels, mixture.tails
        )
        found = of_components[[components[0] for components in self.partition]]
        for place, components in enumerate(self.partition):
            if len(components) > 1:
                group = GroupedMixture.of(mixture.components(components)).without_background()
                found[place] = group.overall_quantiles(column, levels)
        return found

    def overall_quantiles(self, column: int, levels: Array) -> Array:
        """The whole mixture's values in a column at the levels (P)."""
        grid = self.telling_places(column, 241)
        below = self.shares @ self.cdf(column, grid) / self.shares.sum()
        return np.interp(levels, below, grid)

    def telling_places(self, column: int, per_component: int) -> Array:
        """Places along a column, in order, that are close where the density changes quickly."""
        mixture = self.mixture
        reach = 2.7 if mixture.tails is None else 2.7 + 12 / mixture.tails  # sinh of it is the last z
        z = np.sinh(np.linspace(-reach, reach, per_component))
        places = (mixture.means[:, [column]] + mixture.spreads[:, [column]] * z).ravel()
        return np.unique(np.append(places, mixture.strays.box[:, column]) if mixture.strays else places)

    def outline(self, group: int, share: float) -> list[Array]:
        """Closed lines (P, 2) round the densest places that hold this share of a group, for a mixture on a plane."""
        components = self.partition[group]
        if len(components) == 1:
            return [self.ellipse(components[0], share)]
        own = self.without_background().mixture.components(components)
        corners = np.concatenate([self.ellipse(k, 1 - (1 - share) / 5) for k in components])
        x, y = np.linspace(corners.min(0), corners.max(0), OUTLINE_GRID).T
        height = np.logaddexp.reduce(log_terms(own, np.stack(np.meshgrid(x, y)).reshape(2, -1)))
        contours = contourpy.contour_generator(x, y, height.reshape(len(y), len(x)), line_type="Separate")
        return list(contours.lines(_level_holding(own, share)))  # type: ignore[arg-type]

    def blurred(self, data: Observations) -> "GroupedMixture":
        """The groups as the rows show them, through their errors. Each column is right, though not their tilt."""
        if data.roles.errors is None:
            return self
        mixture = self.mixture
        levels = (np.arange(ERROR_SIZES) + 0.5) / ERROR_SIZES
        variances = np.nanquantile(data.thinned(20_000).error_variances, levels, axis=1)  # (sizes, D)
        copies = mixture.components(np.repeat(np.arange(mixture.k), ERROR_SIZES))
        errors = np.tile(variances, (mixture.k, 1))[..., None] * np.eye(mixture.d)
        copies = replace(copies, weights=copies.weights / ERROR_SIZES, covariances=copies.covariances + errors)
        sizes = range(ERROR_SIZES)
        groups = (tuple(k * ERROR_SIZES + size for k in group for size in sizes) for group in self.partition)
        return GroupedMixture(copies, Partition(groups))

    def hardened(self, distance: float) -> "GroupedMixture":
        """Equal components narrowed alike until the farthest are this squared distance apart. That moves no border."""
        mixture = self.mixture
        narrowing = np.clip(squared_distances(mixture, mixture.means.T).max() / distance, 1e-12, 1)
        return replace(self, mixture=replace(mixture, covariances=mixture.covariances * narrowing))

    def ellipse(self, k: int, share: float) -> Array:
        """The line (P, 2) that holds this share of one component on a plane."""
        mixture = self.mixture
        return mixture.means[k] + radius(share, mixture.tails) * _CIRCLE @ np.linalg.cholesky(mixture.covariances[k]).T


def _level_holding(mixture: Mixture, share: float, per_component: int = 400) -> float:
    """The log density above which this share of a mixture on a plane lies, from a sunflower of points in each."""
    radii = np.array([radius((point + 0.5) / per_component, mixture.tails) for point in range(per_component)])
    angles = np.arange(per_component) * np.pi * (3 - math.sqrt(5))
    sunflower = radii * np.stack([np.cos(angles), np.sin(angles)])
    points = np.hstack(list(mixture.means[..., None] + np.linalg.cholesky(mixture.covariances) @ sunflower))
    heights = np.logaddexp.reduce(log_terms(mixture, points))
    return float(weighted_quantiles(heights, mixture.weights.repeat(per_component), [1 - share])[0])

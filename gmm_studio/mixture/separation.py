"""How far apart components are, and the directions and the terms in which they can be seen apart."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gmm_studio.arrays import Array, outer, whitening
from gmm_studio.mixture.density import log_terms, posterior, squared_distances
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.slopes import overall_slopes

KERNEL = 0.25  # of a component's covariance, for counting the rows near a place
BLURRING = 1.6  # about how many times shallower a dip looks through that
_ALONG = 1 / (1 + np.exp(np.linspace(9, -9, 61)))  # close together near both ends, where a narrow component's peak is


@dataclass(frozen=True)
class Separation:
    """Any background takes no part."""

    mixture: Mixture

    @property
    def variance_between(self) -> Array:
        """For each column (D), the share of its variance that lies between the components."""
        components = self.mixture.plain
        return 1 - components.weights @ components.spreads**2 / components.pooled().spreads[0] ** 2

    def bhattacharyya(self, i: int, j: int) -> float:
        """The distance between two components, by their centres and matrices."""
        pair = self.mixture.components([i, j])
        middle = pair.covariances.mean(0)
        gap = pair.means[0] - pair.means[1]
        volumes = np.linalg.slogdet(middle)[1] - np.linalg.slogdet(pair.covariances)[1].mean()
        return gap @ np.linalg.solve(middle, gap) / 8 + volumes / 2

    def distances_to(self, other: Mixture) -> Array:
        """(K, K′): how unlike each component is to each of another mixture's, in its means and any other terms."""
        mixture = self.mixture
        distances = squared_distances(mixture, other.means.T)
        for term in mixture.terms:
            if term.is_by_component:
                gaps = (mixture[term][: mixture.k, None] - other[term][: other.k]) / term.unit(mixture[term])
                distances += np.square(gaps).reshape(*distances.shape, -1).sum(-1)
        return distances

    def fisher_directions(self, spread: Array) -> tuple[Array, Array]:
        """Of the standardised columns: the directions (2, D) that best separate the components, and the mean."""
        components = self.mixture.plain
        square = outer(spread, spread)
        whole = components.pooled()
        whiten = whitening(np.tensordot(components.weights, components.covariances, 1) / square)
        total = whiten @ (whole.covariances[0] / square) @ whiten.T
        # Where the means leave a choice, as with two groups, the direction in which the shapes differ most is taken.
        shapes = whiten @ (components.covariances / square) @ whiten.T - np.eye(components.d)
        axes = np.linalg.eigh(total + 1e-6 * np.tensordot(components.weights, shapes @ shapes, 1))[1]
        return axes.T[::-1][:2] @ whiten, whole.means[0]

    def peaks(self, dip: float, values: Array) -> list[int]:
        """The components on top of those peaks from which the log density falls by `dip` on the way to any higher.

        The values (D, N) must show the dip too, since the pieces of one curved group have dips at their bends.
        """
        components = self.mixture.plain

        def heights(points: Array) -> Array:
            return np.logaddexp.reduce(log_terms(components, points))

        tops = heights(components.means.T)
        passes = np.diag(tops)
        for i, j in combinations(range(components.k), 2):
            two = components.components((i, j))
            ridge = _ridgeline(two)
            along = heights(ridge)
            places = np.vstack([two.means, ridge[:, along.argmin()]])
            narrower = two.covariances[np.linalg.slogdet(two.covariances)[1].argmin()]
            kernels = Mixture(np.full(3, 1 / 3), places, np.tile(KERNEL * narrower, (3, 1, 1)))
            *at_tops, at_pass = np.logaddexp.reduce(log_terms(kernels, values), axis=1)
            seen = min(tops[i], tops[j]) + min(BLURRING * (at_pass - min(at_tops)), 0)
            passes[i, j] = passes[j, i] = max(along.min(), seen)
        for by_way_of in range(components.k):  # the highest pass may lie beyond other components
            passes = np.maximum(passes, np.minimum(passes[:, [by_way_of]], passes[by_way_of]))
        to_higher = np.where(tops > tops[:, None], passes, -np.inf).max(1)
        return np.flatnonzero(tops - to_higher > dip).tolist()


def _ridgeline(two: Mixture) -> Array:
    """Points (D, P) along Ray and Lindsay's (2005) curve, which holds every peak and pass of a pair."""
    unit = two.spreads.max(0)
    precisions = np.linalg.inv(two.covariances / outer(unit, unit))
    blends = (1 - _ALONG)[:, None, None] * precisions[0] + _ALONG[:, None, None] * precisions[1]
    pull = _ALONG[:, None] * (precisions[1] @ ((two.means[1] - two.means[0]) / unit))
    return (two.means[0] + np.linalg.solve(blends, pull[..., None])[..., 0] * unit).T


def shifts_of(mixture: Mixture | None, data: Observations, but: slice = slice(0)) -> Array:
    """(D, N): how far the adjusters, but for these, move each row.

    That is by the slopes of its likeliest component; or before a fit, by those of all the rows.
    """
    if data.roles.adjusters is None:
        return np.zeros(data.values.shape)
    adjusters = data.roles.adjusters.copy()
    adjusters[but] = 0
    if mixture is None or mixture.slopes is None:
        return overall_slopes(data) @ adjusters
    if not data.roles.own_slopes:
        return mixture.slopes[0] @ adjusters
    winners = posterior(mixture, data)[0][: mixture.k].argmax(0)
    return np.einsum("ndp,pn->dn", mixture.slopes[winners], adjusters)


def adjusted(mixture: Mixture | None, data: Observations) -> Observations:
    """The rows as they would be at the adjusters' means."""
    if data.roles.adjusters is None:
        return data
    shifts = shifts_of(mixture, data)

    def as_recorded(values: Array) -> Array:
        return np.stack([transform.inverse(column) for transform, column in zip(data.transforms, values)])

    values = data.values - shifts
    bounds = data.bounds
    if bounds is not None:
        ends = data.fitted_bounds - shifts
        bounds = np.where(np.isinf(ends), ends, [*map(as_recorded, np.where(np.isinf(ends), values, ends))])
    roles = replace(data.roles, adjusters=None, own_slopes=False, move_the_shares=False)
    return replace(data, values=values, recorded=as_recorded(values), bounds=bounds, roles=roles)

"""How far apart a mixture's components are, and the directions in which that shows."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array, outer, whitening
from gmm_studio.mixture.density import squared_distances
from gmm_studio.mixture.parameters import Mixture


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
        """(K, K′): how unlike each component is to each of another mixture's, in its means, slopes and added terms."""
        mixture = self.mixture
        distances = squared_distances(mixture, other.means.T)
        pairs = [(own, other.added[term]) for term, own in mixture.added.items()]
        if mixture.slopes is not None:
            units = np.abs(mixture.slopes).max(0) + 1e-300
            pairs.append((mixture.slopes / units, other.slopes / units))
        for own, theirs in pairs:
            distances += np.square(own[: mixture.k, None] - theirs[: other.k]).reshape(*distances.shape, -1).sum(-1)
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

"""The M-step, with parameters that are held fixed and a floor under the covariances."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.mixture.expectation import Moments
from gmm_studio.mixture.families import EXACT, Family
from gmm_studio.mixture.model import Array, Mixture, diagonal, outer
from gmm_studio.mixture.observations import Scales


@dataclass(frozen=True)
class Holds:
    """The components whose weight, mean or spread stays as it starts. A held spread is outside the family's rule."""

    weights: frozenset[int] = frozenset()
    means: frozenset[int] = frozenset()
    spreads: frozenset[int] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.weights or self.means or self.spreads)


NO_HOLDS = Holds()


def free_parameters(family: Family, k: int, d: int, holds: Holds = NO_HOLDS) -> int:
    weights = max(k - len(holds.weights) - 1, 0)
    return weights + (k - len(holds.means)) * d + family.parameters(k - len(holds.spreads), d)


def maximise(
    moments: Moments, current: Mixture, family: Family, scales: Scales, holds: Holds = NO_HOLDS, passes: int = EXACT
) -> tuple[Mixture, Array]:
    """The next batch of mixtures, and which components (S, K) had to be lifted to the floor."""
    sizes = moments.sizes
    means = moments.means
    scatter = moments.scatter
    weights = sizes / sizes.sum(-1, keepdims=True)
    if not holds:
        covariances, floored = _covariances(scatter, sizes, current.covariances, family, scales, passes)
        return Mixture(weights, means, covariances), floored
    weight, mean, spread = (np.isin(range(current.k), list(h)) for h in (holds.weights, holds.means, holds.spreads))
    if weight.all():
        weights = current.weights
    else:
        share = current.weights[:, ~weight].sum(-1, keepdims=True) / weights[:, ~weight].sum(-1, keepdims=True)
        weights = np.where(weight, current.weights, weights * share)
    means = np.where(mean[:, None], current.means, means)
    scatter = scatter + sizes[..., None, None] * outer(moments.means - means, moments.means - means)
    covariances = current.covariances.copy()
    floored = np.zeros(sizes.shape, bool)
    free = ~spread
    if free.any():
        covariances[:, free], floored[:, free] = _covariances(
            scatter[:, free], sizes[:, free], covariances[:, free], family, scales, passes
        )
    return Mixture(weights, means, covariances), floored


def conformed(batch: Mixture, family: Family, scales: Scales, passes: int = EXACT) -> Mixture:
    """The nearest mixtures that obey the family."""
    covariances = lifted(batch.covariances, scales.floor)[0]
    scatter = covariances * batch.weights[..., None, None]
    return Mixture(
        batch.weights, batch.means, _covariances(scatter, batch.weights, covariances, family, scales, passes)[0]
    )


def _covariances(
    scatter: Array, sizes: Array, previous: Array, family: Family, scales: Scales, passes: int
) -> tuple[Array, Array]:
    singular = np.zeros(sizes.shape, bool)
    if family.code[0] != family.code[1] or family.code[1] != family.code[2] != "I":
        # These estimates divide by a volume or an axis length, which a flat scatter does not have.
        own = sizes[..., None, None]
        safe, singular = lifted(scatter / own, scales.floor * 1e-6)
        scatter = safe * own
        singular &= family.code[:2] != "EE" and family.code[:2] != "EI"
    square = outer(scales.unit, scales.unit)
    estimate = family.estimate(scatter / square, sizes, previous / square, passes) * square
    covariances, floored = lifted((estimate + estimate.mT) / 2, scales.floor)
    return covariances, floored | (singular & (family.code[1] == "V"))


def lifted(covariances: Array, floor: Array) -> tuple[Array, Array]:
    """Raises any direction in which a covariance is below the floor (D), and says which needed it."""
    least = np.maximum(floor, 1e-11 * diagonal(covariances))
    try:
        np.linalg.cholesky(covariances - least[..., None] * np.eye(len(floor)))
        return covariances, np.zeros(covariances.shape[:-2], bool)
    except np.linalg.LinAlgError:
        square = outer(np.sqrt(least), np.sqrt(least))
        values, axes = np.linalg.eigh(covariances / square)
        low = values[..., 0] < 1
        raised = (axes * np.maximum(values, 1)[..., None, :]) @ axes.mT * square
        return np.where(low[..., None, None], (raised + raised.mT) / 2, covariances), low

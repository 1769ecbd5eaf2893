"""The parameters of a Gaussian mixture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gmm_studio.messages import UserError

Array = NDArray[Any]
LOG_2PI = float(np.log(2 * np.pi))


def diagonal(matrices: Array) -> Array:
    return np.diagonal(matrices, axis1=-2, axis2=-1)


def outer(a: Array, b: Array) -> Array:
    return a[..., :, None] * b[..., None, :]


@dataclass(frozen=True, eq=False)
class Mixture:
    """Weights (K), means (K, D) and covariances (K, D, D). A batch of mixtures has one more leading axis."""

    weights: Array
    means: Array
    covariances: Array

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mixture) and (
            self is other or all(map(np.array_equal, vars(self).values(), vars(other).values()))
        )

    def __hash__(self) -> int:
        return hash(self.means.tobytes())

    @property
    def k(self) -> int:
        return self.means.shape[-2]

    @property
    def d(self) -> int:
        return self.means.shape[-1]

    @property
    def spreads(self) -> Array:
        return np.sqrt(diagonal(self.covariances))

    def __getitem__(self, index: Any) -> "Mixture":
        """Indexes the first axis: mixtures of a batch, or components of one mixture. `None` makes a batch."""
        return Mixture(self.weights[index], self.means[index], self.covariances[index])

    def marginal(self, columns: Array | Sequence[int]) -> "Mixture":
        return Mixture(self.weights, self.means[..., columns], self.covariances[..., columns, :][..., columns])

    def projected(self, basis: Array, origin: Array) -> "Mixture":
        """The exact distribution of `basis @ (x - origin)`."""
        return Mixture(self.weights, (self.means - origin) @ basis.T, basis @ self.covariances @ basis.T)

    def draw(self, rows: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Random values (D, rows), and the component that each came from."""
        source = rng.choice(self.k, rows, p=self.weights / self.weights.sum())
        values = rng.standard_normal((self.d, rows))
        for k, factor in enumerate(np.linalg.cholesky(self.covariances)):
            values[:, source == k] = factor @ values[:, source == k] + self.means[k][:, None]
        return values, source

    def as_lists(self) -> dict[str, Any]:
        return {name: getattr(self, name).tolist() for name in ("weights", "means", "covariances")}


def joined(parts: Sequence[Mixture]) -> Mixture:
    """Mixtures joined along their first axis."""
    return Mixture(
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.means for part in parts]),
        np.concatenate([part.covariances for part in parts]),
    )


def checked_mixture(given: Any) -> Mixture:
    """A mixture from lists that a person or another program wrote."""
    try:
        weights, means, covariances = (np.array(given[key], float) for key in ("weights", "means", "covariances"))
    except (KeyError, TypeError, ValueError, IndexError, OverflowError):
        raise UserError("The parameters must hold weights, means and covariances, as lists of numbers.") from None
    if means.ndim == 1 and covariances.size == means.size:
        means = means[:, None]
        covariances = covariances.reshape(-1, 1, 1)
    k, d = means.shape if means.ndim == 2 else (0, 0)
    if not k * d or weights.shape != (k,) or covariances.shape != (k, d, d):
        raise UserError("The parameters must have K weights, K×D means and K×D×D covariances.")
    if not all((np.abs(part) < limit).all() for part, limit in ((weights, 2), (means, 1e101), (covariances, 1e203))):
        raise UserError("The parameters hold a value that is missing or out of range.")
    if weights.min() <= 0 or abs(weights.sum() - 1) > 0.011:
        raise UserError("The weights must be above 0 and add up to 1.")
    variances = diagonal(covariances)
    if variances.min() > 1e-250:
        correlations = covariances / outer(np.sqrt(variances), np.sqrt(variances))
        if np.allclose(correlations, correlations.mT, atol=1e-6) and np.linalg.eigvalsh(correlations).min() > 1e-14:
            total = weights.sum() if abs(weights.sum() - 1) > 1e-12 else 1
            return Mixture(weights / total, means, (covariances + covariances.mT) / 2)
    raise UserError("Each covariance must be symmetric, with a spread above 0 in every direction.")

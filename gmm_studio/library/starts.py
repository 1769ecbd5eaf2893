"""scikit-learn's forms of the parameters, and its ways of starting."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import Mixture, Stopping, fit_mixture
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.settings import Settings
from gmm_studio.work import finish

KINDS = {"kmeans": "kmeans", "k-means++": "kmeans++", "random_from_data": "random", "random": "random"}


def compact(matrices: Array, kind: str) -> Array:
    diagonals = matrices.diagonal(axis1=1, axis2=2)
    shapes = {"tied": matrices[0], "diag": diagonals, "spherical": diagonals[:, :1].ravel()}
    return shapes.get(kind, matrices).copy()


def shaped(values: Any, shape: tuple[int, ...], name: str) -> Array:
    found = np.array(values, float)
    if found.shape != shape:
        raise ValueError(f"{name} has the shape {found.shape}, where {shape} is needed.")
    if not np.isfinite(found).all():
        raise ValueError(f"{name} must hold only finite numbers.")
    return found


def expanded(values: Any, kind: str, k: int, d: int, name: str) -> Array:
    """The inverse of `compact`."""
    found = shaped(values, compact(np.zeros((k, d, d)), kind).shape, name)
    if kind in ("diag", "spherical"):
        return found.reshape(k, -1, 1) * np.eye(d)
    return np.broadcast_to(found, (k, d, d)).copy()


def positive_definite(matrices: Array, name: str) -> Array:
    spreads = np.sqrt(np.abs(matrices.diagonal(axis1=1, axis2=2))) + 1e-300
    scaled = matrices / spreads[:, None] / spreads[:, :, None]
    if not np.allclose(scaled, scaled.mT) or np.linalg.eigvalsh(scaled).min() <= 0:
        raise ValueError(f"{name} must be symmetric and positive definite.")
    return matrices


def inverses(matrices: Array, name: str) -> Array:
    found = np.linalg.inv(positive_definite(matrices, name))
    return (found + found.mT) / 2


def fitted_matrices(covariances: Array, kind: str) -> dict[str, Array]:
    """The three attributes. The Cholesky factor is upper triangular, and times its transpose is the precision."""
    factors = np.triu(np.linalg.inv(np.linalg.cholesky(covariances)).mT)
    found = {"covariances_": covariances, "precisions_": factors @ factors.mT, "precisions_cholesky_": factors}
    return {name: compact(matrices, kind) for name, matrices in found.items()}


def covariances_from(assigned: dict[str, Any], kind: str, k: int, d: int) -> Array:
    """From one or more of the three attributes, which must then agree."""
    found = []
    for name, values in assigned.items():
        matrices = expanded(values, kind, k, d, name)
        if name == "precisions_cholesky_":
            matrices = matrices @ matrices.mT
        found.append(positive_definite(matrices, name) if name == "covariances_" else inverses(matrices, name))
    size = np.abs(found[0]).max()
    if not all(np.allclose(other, found[0], rtol=1e-4, atol=1e-9 * size) for other in found):
        raise ValueError(f"{' and '.join(assigned)} do not agree. Assign just one of them.")
    return found[0]


@dataclass(frozen=True)
class Starts:
    """The estimator's arguments that bear on the start. What is not given comes from `kind`."""

    kind: str | None
    weights: Any
    means: Any
    precisions: Any
    covariance_type: str

    def __bool__(self) -> bool:
        return any(part is not None for part in (self.kind, self.weights, self.means, self.precisions))

    def best(self, prepared: Prepared, settings: Settings) -> Mixture:
        """Of `settings.starts`, the one from which EM ends highest."""
        if self.kind not in (None, *KINDS):
            raise ValueError(f"init_params must be None, or one of: {', '.join(KINDS)}.")
        given = self._given(settings.k, prepared.data.d)
        seeds = range(settings.seed, settings.seed + (settings.starts or 1 if len(given) < 3 else 1))
        starts = [self._completed(prepared, replace(settings, seed=seed), given) for seed in seeds]

        def height(start: Mixture) -> float:
            strategy = replace(settings, given=start).strategy
            return finish(fit_mixture(prepared.data, prepared.model(settings), strategy)).log_likelihood

        return max(starts, key=height) if len(starts) > 1 else starts[0]

    def _given(self, k: int, d: int) -> dict[str, Any]:
        given = {}
        if self.weights is not None:
            weights = shaped(self.weights, (k,), "weights_init")
            if weights.min() < 0 or abs(weights.sum() - 1) > 1e-6:
                raise ValueError("weights_init must be 0 or more, and add up to 1.")
            given["weights"] = np.maximum(weights, 1e-300)
        if self.means is not None:
            given["means"] = shaped(self.means, (k, d), "means_init")
        if self.precisions is not None:
            precisions = expanded(self.precisions, self.covariance_type, k, d, "precisions_init")
            given["covariances"] = inverses(precisions, "precisions_init")
        return given

    def _completed(self, prepared: Prepared, settings: Settings, given: dict[str, Any]) -> Mixture:
        if len(given) == 3:
            return Mixture(**given)
        unmoved = replace(settings, start=KINDS[self.kind or "kmeans"], starts=1, stopping=Stopping(cap=0))
        start = finish(fit_mixture(prepared.data, prepared.model(settings), unmoved.strategy)).mixture.plain
        if self.kind == "random":
            start = _from_random_responsibilities(start, prepared, np.random.default_rng(settings.seed))
        return replace(start, **given)


def _from_random_responsibilities(start: Mixture, prepared: Prepared, rng: np.random.Generator) -> Mixture:
    """Every component is then close to the whole table's mean and covariance."""
    data = prepared.data
    responsibilities = rng.random((start.k, data.rows))
    responsibilities *= data.row_counts / responsibilities.sum(0)
    sizes = responsibilities.sum(1)
    values = np.where(np.isnan(data.values), data.stats.centre[:, None], data.values)
    return replace(
        start,
        weights=sizes / sizes.sum(),
        means=responsibilities @ values.T / sizes[:, None],
        covariances=start.pooled().covariances.repeat(start.k, 0),
    )

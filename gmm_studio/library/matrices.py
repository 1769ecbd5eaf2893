"""Covariances and precisions, between K×D×D and the shapes that scikit-learn has for each `covariance_type`."""

from typing import Any

import numpy as np

from gmm_studio.arrays import Array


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

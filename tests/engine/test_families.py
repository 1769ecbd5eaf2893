import numpy as np
import pytest
from builders import some_mixture
from scipy.linalg import expm
from scipy.optimize import minimize

from gmm_studio.mixture import Family
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.study.wording import family_named

K = 3
D = 3
UPPER = np.triu_indices(D, 1)


def cost(covariances, scatter, sizes):
    return (sizes * np.linalg.slogdet(covariances)[1]).sum() + np.trace(
        np.linalg.solve(covariances, scatter), 0, 1, 2
    ).sum()


def built(code, numbers):
    """Covariances from a family's free numbers, straight from its definition."""
    parts = []
    at = 0
    for letter, size in zip(code, (1, D - 1, D * (D - 1) // 2)):
        copies = {"I": 0, "E": 1, "V": K}[letter]
        parts.append(
            np.broadcast_to(numbers[at : at + copies * size].reshape(copies, size) if copies else 0.0, (K, size))
        )
        at += copies * size
    assert at == len(numbers)
    volumes, shapes, angles = parts
    skews = np.zeros((K, D, D))
    skews[:, *UPPER] = angles
    axes = expm(skews - skews.mT)
    lengths = np.exp(volumes + np.column_stack([shapes, -shapes.sum(1)]))
    return axes * lengths[:, None] @ axes.mT


@pytest.mark.parametrize("code", FAMILIES)
def test_the_estimate_is_the_constrained_maximum(code):
    rng = np.random.default_rng(1)
    family = FAMILIES[code]
    sizes = np.array([30.0, 50, 80])
    scatter = (some_mixture(K, D, rng).covariances + np.diag([2, 0.5, 0])) * sizes[:, None, None]
    ours = family.estimate(scatter[None], sizes[None], np.tile(np.eye(D), (1, K, 1, 1)))[0]
    starts = 0.4 * rng.standard_normal((3, family.parameters(K, D)))
    best = min(minimize(lambda numbers: cost(built(code, numbers), scatter, sizes), start).fun for start in starts)
    assert cost(ours, scatter, sizes) == pytest.approx(best, abs=1e-5)


def test_vve_meets_its_optimality_conditions():
    sizes = np.array([40.0, 60, 25, 90])
    scatter = some_mixture(4, 5, np.random.default_rng(2)).covariances * sizes[:, None, None]
    found = FAMILIES["VVE"].estimate(scatter[None], sizes[None], np.tile(np.eye(5), (1, 4, 1, 1)))[0]
    axes = np.linalg.eigh(found[0])[1]
    lengths = axes.T @ found @ axes
    turned = axes.T @ scatter @ axes
    np.testing.assert_allclose(lengths, turned * np.eye(5) / sizes[:, None, None], atol=1e-8)
    gradient = (np.linalg.inv(lengths) @ turned).sum(0)
    np.testing.assert_allclose(gradient, gradient.T, atol=1e-3)


def test_names():
    assert [family_named(name).code for name in ("full", "tied", "diag", "spherical", "vev")] == [
        "VVV",
        "EEE",
        "VVI",
        "VII",
        "VEV",
    ]
    assert [family.code for family in Family.all_for(1)] == ["VVV", "EEE"]
    assert len(Family.all_for(2)) == 14

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from gmm_studio.arrays import positive_definite, whitening
from gmm_studio.stats import matched_pairs


def some_covariances(count, d):
    factors = np.random.default_rng(count + d).normal(size=(count, 3, d, d + 2))
    return factors @ factors.mT


@pytest.mark.parametrize("count", [1, 40])
@pytest.mark.parametrize("d", [1, 2, 7])
def test_whitening_is_the_inverse_of_the_cholesky_factor(count, d):
    covariances = some_covariances(count, d)
    np.testing.assert_allclose(whitening(covariances), np.linalg.inv(np.linalg.cholesky(covariances)), atol=1e-9)


@pytest.mark.parametrize("d", [1, 2, 7])
@pytest.mark.parametrize("shift", [0, 0.5, 3])
def test_a_matrix_is_positive_definite_where_its_least_eigenvalue_is_positive(d, shift):
    matrices = some_covariances(40, d) - shift * np.eye(d)
    expected = np.linalg.eigvalsh(matrices)[..., 0] > 0
    np.testing.assert_array_equal(positive_definite(matrices), expected)
    assert positive_definite(matrices[0, 0]) == expected[0, 0]


@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (5, 2), (6, 6), (3, 7)])
@pytest.mark.parametrize("seed", range(5))
def test_pairs_are_matched_as_the_assignment_solver_matches_them(shape, seed):
    table = np.random.default_rng(seed).normal(size=shape)
    assert matched_pairs(table) == list(zip(*linear_sum_assignment(table, maximize=True)))

import numpy as np
import pytest
from builders import line_mixture, run_of, scipy_shares, some_mixture
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from gmm_studio.messages import finish
from gmm_studio.mixture.agreement import agreement, best_matching, cross_table
from gmm_studio.mixture.cutoffs import costs, cutoffs, grey_zone
from gmm_studio.mixture.kmeans import run_kmeans
from gmm_studio.mixture.observations import observe
from gmm_studio.study.fitting import with_intervals, with_test

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("standardize", [False, True])
def test_kmeans_equals_scikit_learn(standardize):
    rng = np.random.default_rng(0)
    values = some_mixture(4, 3, rng).draw(30_000, rng)[0] * [[1], [30], [0.1]] + 1000
    unit = values.std(1) if standardize else np.ones(3)
    steps = list(run_kmeans(observe(values, standardize=standardize), values.T[:4]))
    theirs = KMeans(4, init=values.T[:4] / unit, n_init=1, tol=0, max_iter=500).fit(values.T / unit)
    np.testing.assert_allclose(steps[-1].centres / unit, theirs.cluster_centers_)
    assert steps[-1].inertia == pytest.approx(theirs.inertia_)
    assert (np.diff([step.inertia for step in steps]) <= 1e-9 * steps[0].inertia).all()


def test_a_row_that_ties_counts_once_and_an_empty_cluster_stays():
    steps = list(run_kmeans(observe(np.array([[-1.0, 0, 1]])), np.array([[-1.0], [1], [50]])))
    np.testing.assert_allclose(steps[-1].centres[:, 0], [-0.5, 1, 50])


@given(seeds, st.integers(1, 7), st.integers(1, 7))
def test_agreement_equals_independent_answers(seed, groups, clusters):
    rng = np.random.default_rng(seed)
    truth, labels = rng.integers(groups, size=60), rng.integers(clusters, size=60)
    found = agreement(cross_table(truth, labels, (groups, clusters), None))
    assert found.ari == pytest.approx(adjusted_rand_score(truth, labels))
    assert found.accuracy == pytest.approx(found.table[linear_sum_assignment(-found.table)].sum() / 60)
    gain = rng.random((groups, groups))
    assert best_matching(gain).tolist() == linear_sum_assignment(-gain)[1].tolist()


@given(seeds, st.integers(1, 5))
def test_cutoffs_are_every_change_of_winner(seed, k):
    mixture, grid = some_mixture(k, 1, np.random.default_rng(seed)), np.linspace(-8, 8, 32_001)
    changes = grid[np.flatnonzero(np.diff(scipy_shares(mixture, grid[None]).argmax(0)))]
    np.testing.assert_allclose([cut.value for cut in cutoffs(mixture, -8, 8)], changes, atol=1e-3)


def test_costs_and_grey_zone():
    mixture = line_mixture([0.7, 0.3], [0, 3], [1, 1])
    (cut,) = cutoffs(mixture, -5, 8)
    assert cut.value == pytest.approx(1.5 + np.log(7 / 3) / 3)
    found = costs(mixture, cut, 2.0)
    assert (found.sensitivity, found.specificity) == pytest.approx((norm.sf(2, 3), norm.cdf(2)))
    assert found.error_rate == pytest.approx(0.3 * norm.cdf(2, 3) + 0.7 * norm.sf(2))
    assert grey_zone(mixture, cut, 0.9, -5, 8) == pytest.approx(cut.value + np.log(9) / 3 * np.array([-1, 1]))


def test_intervals_of_separate_groups_match_the_textbook():
    run = run_of(line_mixture([0.5, 0.5], [0, 12], [1, 1]).draw(800, np.random.default_rng(1))[0])
    found, again = (finish(with_intervals(run, 400)).intervals for _ in range(2))
    np.testing.assert_array_equal(found.means, again.means)
    np.testing.assert_allclose(
        np.ptp(found.means, -1)[:, 0], 3.92 * run.fit.spreads[:, 0] / np.sqrt(run.sizes), rtol=0.15
    )
    np.testing.assert_allclose(np.ptp(found.weights, -1), 3.92 * np.sqrt(0.25 / 800), rtol=0.15)
    assert found.cutoffs[0, 0] < run.cutoffs[0].value < found.cutoffs[0, 1]
    assert found.failed == 0


def test_resamples_that_lose_a_tiny_group_are_counted():
    run = run_of(np.append(np.random.default_rng(2).normal(0, 1, 100), [10, 10.7, 11.1, 12, 12.4]))
    assert 0 < finish(with_intervals(run, 100)).intervals.failed < 50


@pytest.mark.parametrize(("gap", "real"), [(0, False), (4, True)])
def test_the_test_for_one_more_group(gap, real):
    run = run_of(line_mixture([0.5, 0.5], [0, gap], [1, 1]).draw(200, np.random.default_rng(3))[0], k=1)
    assert (finish(with_test(run, 39)).test.p_value <= 0.05) == real

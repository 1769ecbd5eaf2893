from itertools import islice

import numpy as np
import pytest
from builders import codes, line_mixture, run_of, scipy_shares, some_mixture, with_intervals, with_test
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.stats import binom, norm
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from gmm_studio.mixture import Cutoff, FitCheck, KMeans
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.model import draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.terms.term import Holds
from gmm_studio.results.verdicts import meaning
from gmm_studio.stats import Agreement, best_matching, cross_table
from gmm_studio.work import finish

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("standardize", [False, True])
def test_kmeans_equals_scikit_learn(standardize):
    rng = np.random.default_rng(0)
    values = draw(some_mixture(4, 3, rng), 30_000, rng).values * [[1], [30], [0.1]] + 1000
    unit = values.std(1) if standardize else np.ones(3)
    steps = list(KMeans(values.T[:4]).steps(observe(values, standardize=standardize)))
    theirs = cluster.KMeans(4, init=values.T[:4] / unit, n_init=1, tol=0, max_iter=500).fit(values.T / unit)
    np.testing.assert_allclose(steps[-1].centres / unit, theirs.cluster_centers_)
    assert steps[-1].inertia == pytest.approx(theirs.inertia_)
    assert (np.diff([step.inertia for step in steps]) <= 1e-9 * steps[0].inertia).all()


def test_a_row_that_ties_counts_once_and_an_empty_cluster_stays():
    steps = list(KMeans(np.array([[-1.0], [1], [50]])).steps(observe(np.array([[-1.0, 0, 1]]))))
    np.testing.assert_allclose(steps[-1].centres[:, 0], [-0.5, 1, 50])


@given(seeds, st.integers(1, 7), st.integers(1, 7))
def test_agreement_equals_independent_answers(seed, groups, clusters):
    rng = np.random.default_rng(seed)
    truth = rng.integers(groups, size=60)
    labels = rng.integers(clusters, size=60)
    found = Agreement.of(cross_table(truth, labels, (groups, clusters), None))
    assert found.ari == pytest.approx(adjusted_rand_score(truth, labels))
    assert found.accuracy == pytest.approx(found.table[linear_sum_assignment(-found.table)].sum() / 60)
    gain = rng.random((groups, groups))
    assert best_matching(gain).tolist() == linear_sum_assignment(-gain)[1].tolist()


@given(seeds, st.integers(1, 5))
def test_cutoffs_are_every_change_of_winner(seed, k):
    mixture = some_mixture(k, 1, np.random.default_rng(seed))
    grid = np.linspace(-8, 8, 32_001)
    changes = grid[np.flatnonzero(np.diff(scipy_shares(mixture, grid[None]).argmax(0)))]
    np.testing.assert_allclose(
        [cut.value for cut in Cutoff.between(GroupedMixture.of(mixture), -8, 8)], changes, atol=1e-3
    )


def test_costs_and_grey_zone():
    mixture = GroupedMixture.of(line_mixture([0.7, 0.3], [0, 3], [1, 1]))
    (cut,) = Cutoff.between(mixture, -5, 8)
    assert cut.value == pytest.approx(1.5 + np.log(7 / 3) / 3)
    found = cut.costs(2.0)
    assert (found.sensitivity, found.specificity) == pytest.approx((norm.sf(2, 3), norm.cdf(2)))
    assert found.error_rate == pytest.approx(0.3 * norm.cdf(2, 3) + 0.7 * norm.sf(2))
    assert cut.grey_zone(0.9, -5, 8) == pytest.approx(cut.value + np.log(9) / 3 * np.array([-1, 1]))


def test_intervals_of_separate_groups_match_the_textbook():
    run = run_of(draw(line_mixture([0.5, 0.5], [0, 12], [1, 1]), 800, np.random.default_rng(1)).values)
    found, again = (with_intervals(run, 400).summary.intervals for _ in range(2))
    np.testing.assert_array_equal(found.means, again.means)
    np.testing.assert_allclose(
        np.ptp(found.means, -1)[:, 0], 3.92 * run.mixture.spreads[:, 0] / np.sqrt(run.summary.sizes), rtol=0.15
    )
    np.testing.assert_allclose(np.ptp(found.weights, -1), 3.92 * np.sqrt(0.25 / 800), rtol=0.15)
    assert found.cutoffs[0, 0] < run.summary.cutoffs[0].value < found.cutoffs[0, 1]
    assert found.failed == 0


def test_resamples_that_lose_a_tiny_group_are_counted():
    run = run_of(np.append(np.random.default_rng(2).normal(0, 1, 100), [10, 10.7, 11.1, 12, 12.4]))
    assert 0 < with_intervals(run, 100).summary.intervals.failed < 50


@pytest.mark.parametrize(("gap", "real"), [(0, False), (4, True)])
def test_the_test_for_one_more_group(gap, real):
    run = run_of(draw(line_mixture([0.5, 0.5], [0, gap], [1, 1]), 200, np.random.default_rng(3)).values, k=1)
    run = with_test(run, 39)
    assert (run.analyses.test.p_value <= 0.05) == real
    assert ("no good evidence" not in meaning(run)) == real


def test_resamples_in_which_a_rare_group_nearly_vanishes_count_for_its_share():
    run = run_of(np.append(np.random.default_rng(2).normal(0, 1, 195), [10, 10.7, 11.1, 12, 12.4]))
    intervals = with_intervals(run, 400).summary.intervals
    assert intervals.failed > 10
    np.testing.assert_array_equal(intervals.shares, intervals.weights)
    assert intervals.weights[1, 0] == pytest.approx(binom.ppf(0.025, 200, 0.025) / 200, abs=0.003)


@pytest.mark.parametrize(("resamples", "warned"), [(20, True), (100, False)])
def test_too_few_resamples_get_a_warning(resamples, warned):
    assert ("few_resamples" in codes(with_intervals(run_of("faithful"), resamples))) == warned


def test_the_group_test_keeps_what_is_held():
    source = line_mixture([0.5, 0.5], [0, 4], [1, 1])
    values = draw(source, 200, np.random.default_rng(0)).values
    held = {"start": "given", "holds": Holds(spreads=frozenset({0}))}
    one = run_of(values, k=1, given=line_mixture([1], [2], [1]), **held)
    two = max(
        run_of(values, k=2, given=source.components(order), **held).fit.log_likelihood for order in ([0, 1], [1, 0])
    )
    assert with_test(one, 1).analyses.test.statistic == pytest.approx(2 * (two - one.fit.log_likelihood), abs=0.5)


def test_a_table_from_the_model_leaves_the_band_about_one_time_in_twenty():
    def fits(values):
        return finish(FitCheck.of(run_of(values, k=1).fit, 1000, 39)).fits

    rng = np.random.default_rng(0)
    assert 1 <= sum(not fits(rng.normal(size=150)) for _ in range(60)) <= 8
    assert sum(fits(rng.standard_t(2, 300)) for _ in range(5)) == 0


def test_setting_far_rows_aside_changes_no_step_of_kmeans():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2, 60_000)) * [[1], [1.7]]
    steps = list(islice(KMeans(values.T[:4]).steps(observe(values)), 60))
    centres = values.T[:4]
    for step in steps:
        np.testing.assert_allclose(step.centres, centres, atol=1e-10)
        nearest = np.square(values.T[:, None] - centres).sum(-1).argmin(1)
        centres = np.array([values[:, nearest == k].mean(1) for k in range(4)])
    assert len(steps) > 30

import tracemalloc

import numpy as np
import pytest
from builders import (
    line_mixture,
    model_of,
    responsibilities,
    round_start,
    scipy_score,
    scipy_shares,
    scipy_terms,
    some_mixture,
    steps_of,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.mixture import GaussianMixture

from gmm_studio.mixture import blocks
from gmm_studio.mixture.em.climb import Ending, Stopping, run_em
from gmm_studio.mixture.families import FAMILIES
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.terms.term import Holds

seeds = st.integers(0, 10**6)


@pytest.mark.filterwarnings("ignore:Best performing")
@pytest.mark.parametrize("code", ["VVV", "EEE", "VVI", "VII"])
@pytest.mark.parametrize(("rows", "d"), [(300, 1), (40_000, 3), (3_000, 30)])
def test_steps_equal_scikit_learn(code, rows, d):
    rng = np.random.default_rng(d)
    source = some_mixture(3, d, rng, 3 / d**0.5)
    values = draw(source, rows, rng).values
    start = round_start(source)
    kind = FAMILIES[code].alias
    precisions = {
        "full": [np.eye(d) / 2] * 3,
        "tied": np.eye(d) / 2,
        "diag": np.full((3, d), 0.5),
        "spherical": [0.5] * 3,
    }
    theirs = GaussianMixture(
        3,
        covariance_type=kind,
        tol=0,
        reg_covar=0,
        max_iter=6,
        init_params="random_from_data",
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.array(precisions[kind]),
    ).fit(values.T)
    last = steps_of(observe(values), start, code, 6)[-1]
    assert last.log_likelihood == pytest.approx(theirs.score(values.T) * rows, rel=1e-10)
    np.testing.assert_allclose(last.mixture.means, theirs.means_, atol=1e-9)
    np.testing.assert_allclose(responsibilities(last.mixture, values), theirs.predict_proba(values.T).T, atol=1e-8)
    assert Model(3, FAMILIES[code]).free_parameters(d) == theirs._n_parameters()


@pytest.mark.usefixtures("either_form")
@given(seeds, st.sampled_from(list(FAMILIES)), st.integers(1, 4), st.integers(1, 4), st.booleans())
def test_likelihood_never_falls_and_shares_sum_to_one(seed, code, k, d, gaps):
    rng = np.random.default_rng(seed)
    source = some_mixture(k, d, rng)
    values = draw(source, 200, rng).values
    values[1:][rng.random((d - 1, 200)) < 0.15 * gaps] = np.nan
    steps = steps_of(observe(values), round_start(source), code)
    assert np.diff([step.log_likelihood for step in steps]).min() > -1e-7
    np.testing.assert_allclose(responsibilities(steps[-1].mixture, values).sum(0), 1)
    if not gaps:
        assert steps[-1].log_likelihood == pytest.approx(scipy_score(steps[-1].mixture, values))


@pytest.mark.usefixtures("either_form")
@given(seeds, st.sampled_from([1e-30, 1e-9, 1e12]), st.sampled_from([0, 1e9]))
def test_units_and_offset_change_nothing(seed, unit, offset):
    rng = np.random.default_rng(seed)
    source = some_mixture(2, 2, rng)
    values = draw(source, 200, rng).values
    start = round_start(source)
    scale = np.array([unit, 1])
    moved = start.projected(np.diag(scale), np.full(2, -offset))
    plain = steps_of(observe(values), start)[-1]
    other = steps_of(observe((values + offset) * scale[:, None]), moved)[-1]
    np.testing.assert_allclose(other.mixture.means / scale - offset, plain.mixture.means, atol=1e-4)
    assert other.log_likelihood + 200 * np.log(unit) == pytest.approx(plain.log_likelihood, abs=1e-3)


@pytest.mark.usefixtures("either_form")
def test_tight_clusters_far_apart_keep_their_digits():
    source = line_mixture([0.5, 0.5], [0, 1e6], [1, 1])
    values, labels, *_ = draw(source, 500, np.random.default_rng(0))
    spreads = steps_of(observe(values), source)[-1].mixture.spreads[:, 0]
    np.testing.assert_allclose(spreads, [values[0, labels == k].std() for k in range(2)], rtol=1e-9)


@pytest.mark.usefixtures("either_form")
def test_counts_equal_repeated_rows():
    rng = np.random.default_rng(1)
    source = some_mixture(2, 2, rng)
    values = draw(source, 60, rng).values
    counts = rng.integers(1, 9, 60)
    counted, repeated = (
        steps_of(data, round_start(source))[-1]
        for data in (observe(values, counts * 1.0), observe(values.repeat(counts, 1)))
    )
    assert counted.log_likelihood == pytest.approx(repeated.log_likelihood)
    np.testing.assert_allclose(counted.mixture.covariances, repeated.mixture.covariances)


def test_missing_cells_reach_the_maximum_of_the_observed_likelihood():
    rng = np.random.default_rng(2)
    values = rng.multivariate_normal([1, 2], [[1, 0.8], [0.8, 2]], 150).T
    values[1, values[0] > 1.3] = np.nan  # dropping these rows would bias the mean
    whole = ~np.isnan(values[1])

    def loss(p):
        factor = np.array([[p[2], 0], [p[3], p[4]]])
        one = Mixture(np.ones(1), p[None, :2], (factor @ factor.T)[None])
        return -scipy_score(one, values[:, whole]) - scipy_score(one.marginal([0]), values[:1, ~whole])

    best = minimize(loss, np.array([1, 2, 1, 0.5, 1.0]))
    last = steps_of(observe(values), Mixture(np.ones(1), np.zeros((1, 2)), np.eye(2)[None]), count=300)[-1]
    assert last.log_likelihood == pytest.approx(-best.fun, abs=1e-6)
    np.testing.assert_allclose(last.mixture.means[0], best.x[:2], atol=1e-3)


def test_each_stopping_rule_says_that_it_acted():
    source = line_mixture([0.8, 0.2], [0, 2.5], [1, 1])
    data = observe(draw(source, 2000, np.random.default_rng(3)).values)
    start = line_mixture([0.5, 0.5], [-1, 1], [1, 1])
    limit = steps_of(data, start, count=2000)[-1].log_likelihood
    for stopping in (Stopping(), Stopping(Ending.PARAMETERS, 1e-6)):
        steps = list(run_em(data, start, model_of(start), stopping))
        assert steps[-1].ending is stopping.rule
        assert 100 < len(steps) < 1500
        assert limit - steps[-1].log_likelihood < 1e-4  # though EM creeps here
    assert [step.ending for step in run_em(data, start, model_of(start), Stopping(cap=2))] == [None, None, Ending.CAP]


@pytest.mark.usefixtures("either_form")
@pytest.mark.parametrize("code", FAMILIES)
def test_empty_and_collapsing_components_stay_finite(code):
    values = np.hstack([np.random.default_rng(4).standard_normal((2, 80)), [[9, 9, 9], [9, 9, 9]]])
    start = Mixture(np.full(3, 1 / 3), np.array([[0, 0], [9, 9], [1e4, 1e4]]), np.tile(np.eye(2), (3, 1, 1)))
    for step in steps_of(observe(values), start, code, 15):
        assert np.isfinite(step.log_likelihood)
        assert np.isfinite(responsibilities(step.mixture, values)).all()


@pytest.mark.usefixtures("either_form")
def test_a_step_with_holds_is_the_exact_maximum():
    start = line_mixture([0.2, 0.5, 0.3], [-3, 0.5, 3], [1, 1.5, 0.7])
    values = draw(start, 300, np.random.default_rng(5)).values * 1.2
    holds = Holds(weights=frozenset({0}), means=frozenset({1}), spreads=frozenset({2}))
    shares = scipy_shares(start, values)
    after = steps_of(observe(values), start, "EEE", 1, holds)[-1].mixture

    def mixture(p):
        return line_mixture([0.2, p[0], 0.8 - p[0]], [p[1], 0.5, p[2]], [p[3], p[3], 0.7])

    best = minimize(
        lambda p: -(shares * scipy_terms(mixture(p), values)).sum(), [0.4, -3, 3, 1], method="Nelder-Mead", tol=1e-10
    )
    for name in ("weights", "means", "covariances"):
        np.testing.assert_allclose(getattr(after, name), getattr(mixture(best.x), name), atol=1e-5)
    assert Model(3, FAMILIES["EEE"], holds=holds).free_parameters(1) == 4


def test_the_result_does_not_depend_on_the_cores(monkeypatch):
    rng = np.random.default_rng(6)
    source = some_mixture(4, 3, rng)
    data = observe(draw(source, 300_000, rng).values)
    results = []
    for cores in (1, 2, 5):
        monkeypatch.setattr(blocks, "core_count", lambda cores=cores: cores)
        results.append(steps_of(data, source, count=2)[-1].mixture)
    assert results[0] == results[1] == results[2]


def test_no_array_of_rows_by_components_is_held(monkeypatch):
    monkeypatch.setattr(blocks, "core_count", lambda: 1)
    rng = np.random.default_rng(7)
    source = some_mixture(25, 1, rng)
    data = observe(draw(source, 200_000, rng).values)
    tracemalloc.start()
    steps_of(data, source, count=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 * 25 * 8 / 4


@pytest.mark.parametrize(("means", "spreads"), [([0, 3], [1, 1.5]), ([0, 3, 9], [1, 2, 0.5]), ([0, 60], [1, 0.5])])
@pytest.mark.parametrize("counted", [False, True])
def test_one_long_column_gives_the_textbook_step(means, spreads, counted):
    rng = np.random.default_rng(0)
    start = line_mixture(rng.dirichlet(np.full(len(means), 5)), means, spreads)
    values = draw(start, 130_001, rng).values
    counts = rng.integers(1, 4, values.shape[1]).astype(float) if counted else np.ones(values.shape[1])
    first, second = steps_of(observe(values, counts if counted else None), start, count=1)
    assert first.log_likelihood == pytest.approx(logsumexp(scipy_terms(start, values), 0) @ counts, rel=1e-11)
    shares = scipy_shares(start, values) * counts
    centres = shares @ values[0] / shares.sum(1)
    variances = (shares * (values - centres[:, None]) ** 2).sum(1) / shares.sum(1)
    np.testing.assert_allclose(second.mixture.weights, shares.sum(1) / counts.sum(), rtol=1e-10)
    np.testing.assert_allclose(second.mixture.means[:, 0], centres, atol=1e-9)
    np.testing.assert_allclose(second.mixture.covariances.ravel(), variances, rtol=1e-8)

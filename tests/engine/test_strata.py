"""Shares by level, controls, spreads that grow with the mean, and outcomes."""

from dataclasses import replace

import numpy as np
import pytest
from builders import line_mixture, model_of, round_start, scipy_terms, some_mixture
from scipy.optimize import minimize
from scipy.special import logsumexp
from scipy.stats import binomtest, chi2_contingency, fisher_exact, norm, ttest_ind

from gmm_studio.mixture import Comparison, EqualShares, Strategy
from gmm_studio.mixture.em.climb import Stopping, run_em
from gmm_studio.mixture.families import FULL, PROPORTIONAL
from gmm_studio.mixture.fitting import fit_mixture
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.roles import Strata
from gmm_studio.mixture.strays import Strays
from gmm_studio.stats import wilson_interval
from gmm_studio.work import finish


def split(values, codes, levels, anchors=0):
    return replace(observe(values), strata=Strata(np.asarray(codes), levels, anchors))


def sites(shares, rng, rows=300):
    codes = np.repeat(np.arange(len(shares)), rows)
    return rng.normal(3.0 * (rng.random(len(codes)) < np.array(shares)[codes]))[None], codes


def score_by_level(mixture, values, codes):
    components = scipy_terms(mixture, values) - np.log(mixture.class_weights)[:, None]
    return logsumexp(components, 0, b=mixture.priors[codes].T).sum()


@pytest.mark.parametrize("d", [1, 3])
@pytest.mark.parametrize("parts", [{}, {"tails": 6.0}, {"background": 0.1}])
def test_the_likelihood_is_scipys_and_never_falls(d, parts):
    rng = np.random.default_rng(d)
    source = some_mixture(3, d, rng)
    values = draw(source, 240, rng).values
    codes = (values[0] + rng.normal(0, 3, 240)).argsort().argsort() // 80
    data = split(values, codes, 3)
    start = round_start(source).with_parameters(**parts)
    if "background" in parts:
        start = start.with_parameters(weights=0.9 * start.weights, strays=Strays.even(data.limits))
    start = start.with_parameters(priors=np.tile(start.class_weights, (3, 1)))
    steps = list(run_em(data, start, replace(model_of(start), levels=3), Stopping(tolerance=0, cap=8)))
    scores = [step.log_likelihood for step in steps]
    assert np.diff(scores).min() > -1e-9
    assert scores == pytest.approx([score_by_level(step.mixture, values, codes) for step in steps])
    last = steps[-1].mixture
    np.testing.assert_allclose(last.priors.mean(0), last.class_weights)


def test_the_fit_and_the_test_agree_with_a_general_optimiser():
    values, codes = sites([0.1, 0.3, 0.6], np.random.default_rng(1))

    def best(shares):
        def loss(point):
            low, high = (norm.pdf(values[0], point[component], np.exp(point[2 + component])) for component in range(2))
            share = 1 / (1 + np.exp(-point[4:][codes % shares]))
            return -np.log((1 - share) * low + share * high).sum()

        return minimize(loss, [0, 3, 0, 0, *[0] * shares])

    own, common = best(3), best(1)
    found = finish(fit_mixture(split(values, codes, 3), Model(2, FULL, levels=3), Strategy()))
    assert found.log_likelihood == pytest.approx(-own.fun, abs=1e-3)
    np.testing.assert_allclose(found.mixture.priors[:, 1], 1 / (1 + np.exp(-own.x[4:])), atol=2e-3)
    assert found.model.free_parameters(1) == len(own.x)
    test = finish(EqualShares.of(found))
    assert (test.statistic, test.freedom) == (pytest.approx(2 * (common.fun - own.fun), abs=0.01), 2)


def test_controls_shape_their_component_and_count_in_no_share():
    rng = np.random.default_rng(2)
    values = np.concatenate([rng.normal(0, 1, 50), rng.normal(20, 1, 50), rng.normal(1, 1, 400)])
    data = split(values[None], np.repeat([0, 1], [100, 400]), 1, 1)
    mixture = finish(fit_mixture(data, Model(2, FULL), Strategy())).mixture
    np.testing.assert_allclose(mixture.weights, [0.5, 0.5])
    np.testing.assert_allclose(mixture.means[:, 0], [values[values < 10].mean(), values[50:100].mean()])


def test_spreads_in_proportion_agree_with_a_general_optimiser():
    values = draw(line_mixture([0.5, 0.3, 0.2], [10, 16, 24], [1.2, 1.9, 2.9]), 600, np.random.default_rng(3)).values

    def loss(point):
        weights = np.exp(point[4:] - logsumexp(point[4:]))
        return -np.log(norm.pdf(values.T, point[:3], abs(point[3]) * point[:3]) @ weights).sum()

    found = finish(fit_mixture(observe(values), Model(3, PROPORTIONAL), Strategy()))
    assert found.log_likelihood == pytest.approx(-minimize(loss, [10, 16, 24, 0.1, 0, 0, 0]).fun, abs=1e-3)
    assert np.ptp(found.mixture.spreads / found.mixture.means) < 1e-9
    assert found.model.free_parameters(1) == 6


@pytest.mark.parametrize(("hits", "rows"), [(0, 20), (7, 200), (20, 20)])
def test_wilsons_interval(hits, rows):
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    np.testing.assert_allclose(wilson_interval(hits / rows, rows), expected, atol=1e-12)


def test_with_sure_labels_outcomes_are_compared_as_usual():
    rng = np.random.default_rng(4)
    labels = np.repeat([0, 1], 400)
    values = rng.normal(0.15 * labels, 1 + labels)
    found = Comparison.of_numbers(np.eye(2), 2, labels, values, np.ones(800))
    parts = values.reshape(2, 400)
    np.testing.assert_allclose(found.estimates, parts.mean(1))
    np.testing.assert_allclose(found.standard_errors, parts.std(1, ddof=1) / 20)
    assert found.p_value == pytest.approx(ttest_ind(*parts, equal_var=False).pvalue, rel=0.02)

    def of_table(table):
        return Comparison.of_categories(np.eye(2), 2, *np.indices(table.shape).reshape(2, -1), table.ravel()).p_value

    large = np.array([[30.0, 20, 10], [15, 25, 20]])
    assert of_table(large) == pytest.approx(chi2_contingency(large).pvalue)
    small = np.array([[6.0, 2], [2, 6]])
    assert of_table(small) == pytest.approx(fisher_exact(small).pvalue, abs=0.02)

"""Cells that are intervals, and rare patterns of empty cells, against scipy."""

import numpy as np
import pytest
from builders import fitted, line_mixture, round_start, some_mixture, steps_of, study_of
from scipy import stats
from scipy.optimize import minimize

from gmm_studio.mixture import observations
from gmm_studio.mixture.analysis.simulation import simulated
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.families import FAMILIES, FULL
from gmm_studio.mixture.model import Model, draw
from gmm_studio.mixture.observations import observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.study.recipe.cells import CellRules


def censored(values, lows, highs):
    """Observations of the values (D, N) with each column cut off at its limits (D)."""
    bounds = np.full((2, *values.shape), np.nan)
    for column, (low, high) in enumerate(zip(lows, highs)):
        bounds[:, column, values[column] < low] = [[-np.inf], [low]]
        bounds[:, column, values[column] > high] = [[high], [np.inf]]
    return observe(values.clip(np.c_[lows], np.c_[highs]), bounds=bounds)


@pytest.mark.parametrize("tails", [None, 4.0])
def test_limits_in_one_column_reach_the_maximum_that_an_optimiser_finds(tails):
    source = line_mixture([0.6, 0.4], [0, 5], [1, 1.3]).with_parameters(tails=tails)
    x = draw(source, 800, np.random.default_rng(0)).values[0]
    exact = x[(x >= -0.3) & (x <= 6)]

    def loss(p):
        components = [stats.t(p[5], p[1 + k], p[3 + k]) if tails else stats.norm(p[1 + k], p[3 + k]) for k in range(2)]

        def mixed(function, at):
            return np.log(
                p[0] * getattr(components[0], function)(at) + (1 - p[0]) * getattr(components[1], function)(at)
            )

        return -mixed("pdf", exact).sum() - (x < -0.3).sum() * mixed("cdf", -0.3) - (x > 6).sum() * mixed("sf", 6)

    bounds = [(0.1, 0.9), (-2, 2), (3, 7), (0.3, 3), (0.3, 3), (1, 200)]
    best = minimize(loss, [0.6, 0, 5, 1, 1.3, 4], bounds=bounds, tol=1e-12)
    steps = steps_of(censored(x[None], [-0.3], [6]), source, count=600)
    assert steps[-1].log_likelihood == pytest.approx(-best.fun, abs=2e-3)
    np.testing.assert_allclose(steps[-1].mixture.means[:, 0], best.x[1:3], atol=5e-3)


@pytest.mark.parametrize("code", FAMILIES)
@pytest.mark.parametrize(("tails", "background"), [(False, False), (True, False), (False, True)])
def test_with_one_interval_in_a_row_the_likelihood_never_falls(code, tails, background):
    rng = np.random.default_rng(1)
    source = some_mixture(2, 3, rng)
    values = draw(source, 150, rng).values
    values[1:][rng.random((2, 150)) < 0.1] = np.nan
    low, high = np.quantile(values[0], [0.2, 0.9])
    data = censored(values, [low, -99, -99], [high, 99, 99])
    start = Model(2, FAMILIES[code], tails, background).completed(round_start(source), data)
    assert np.diff([step.log_likelihood for step in steps_of(data, start, code, 25)]).min() > -1e-7


def test_a_rows_probability_is_its_density_times_the_share_beyond_the_limit():
    mean = np.array([1.0, 2.0])
    covariance = np.array([[1, 0.9], [0.9, 2]])
    data = censored(np.array([[3.0, 0.5], [1.5, 1]]), [-99, -99], [2, 99])
    found = posterior(Mixture(np.ones(1), mean[None], covariance[None]), data)[1][0]
    beyond = stats.norm.logsf(2, 1 + 0.45 * (1.5 - 2), np.sqrt(1 - 0.9 * 0.45))
    assert found == pytest.approx(stats.norm.logpdf(1.5, 2, np.sqrt(2)) + beyond)


@pytest.mark.parametrize(("correlation", "error"), [(0.0, 1e-6), (0.5, 0.01), (0.9, 0.03)])
def test_two_limits_in_a_row_are_near_the_exact_probability(correlation, error):
    covariance = np.array([[1, correlation], [correlation, 1]])
    component = Mixture(np.ones(1), np.zeros((1, 2)), covariance[None])
    for limits in ([0, 0], [-1, -1], [-1, 0.5], [1, 1]):
        data = censored(np.array([[-9.0, 5], [-9, 5]]), limits, [99, 99])
        exact = stats.multivariate_normal.logcdf(limits, [0, 0], covariance, abseps=1e-9, releps=1e-9)
        assert posterior(component, data)[1][0] == pytest.approx(exact, abs=error)


def test_a_limit_far_from_every_component_keeps_its_digits():
    data = censored(np.array([[-70.0, 0, 1]]), [-60], [99])
    assert posterior(line_mixture([1], [0], [1]), data)[1][0] == pytest.approx(stats.norm.logcdf(-60))


@pytest.mark.parametrize(("tails", "background"), [(False, False), (True, True)])
def test_rows_taken_one_by_one_give_the_steps_of_rows_taken_by_pattern(monkeypatch, tails, background):
    rng = np.random.default_rng(2)
    source = some_mixture(2, 6, rng)
    values = draw(source, 300, rng).values
    values[1:][rng.random((5, 300)) < 0.3] = np.nan
    counts = rng.integers(1, 4, 300).astype(float)
    data = observe(values, counts)
    start = Model(2, FULL, tails, background).completed(round_start(source), data)
    ours = steps_of(data, start)[-1]
    monkeypatch.setattr(observations, "FEW_PATTERNS", 99)
    by_patterns = observe(values, counts)
    theirs = steps_of(by_patterns, start)[-1]
    assert data.hidden and not by_patterns.hidden
    assert ours.log_likelihood == pytest.approx(theirs.log_likelihood, abs=1e-3)
    np.testing.assert_allclose(ours.mixture.covariances, theirs.mixture.covariances, rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(posterior(start, data)[0], posterior(start, by_patterns)[0], atol=1e-9)


def test_a_power_is_fitted_by_the_likelihood_of_the_intervals():
    x = np.random.default_rng(0).gamma(2, 3, 600)
    exact = x[x > 3]

    def loss(p):
        component = stats.norm(p[1], p[2])
        numbers = component.logpdf(stats.boxcox(exact, p[0])) + (p[0] - 1) * np.log(exact)
        return -numbers.sum() - (x <= 3).sum() * component.logcdf(stats.boxcox(3.0, p[0]))

    best = minimize(loss, [0.3, 2, 1], method="Nelder-Mead", tol=1e-9)
    study = study_of(x, k=1).choosing(rules=CellRules(lower_limits=frozenset({("a", 3.0)})))
    run = fitted(study.with_scale("a", "power")).run
    assert run.fit.log_likelihood_original == pytest.approx(-best.fun, abs=0.01)


def test_simulated_tables_are_cut_off_as_the_data_are():
    source = line_mixture([1], [0], [1])
    rng = np.random.default_rng(0)
    table = simulated(censored(draw(source, 4000, rng).values, [-0.5], [99]), source, rng)
    assert table.is_past_a_limit.mean() == pytest.approx(stats.norm.cdf(-0.5), abs=0.02)
    assert table.values.min() == pytest.approx(-0.5, abs=1e-3)

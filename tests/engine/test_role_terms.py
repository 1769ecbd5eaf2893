"""Errors, adjusters, answers and predictors, against likelihoods that scipy works out row by row."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from scipy.stats import multivariate_normal, multivariate_t, norm

from gmm_studio.mixture import (
    FULL,
    TIED,
    Answers,
    Diagnostics,
    Family,
    Model,
    Partition,
    Regression,
    Roles,
    Strategy,
    fit_mixture,
    observe,
)
from gmm_studio.mixture.analysis.simulation import simulated
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.transforms import Scale, Transform
from gmm_studio.work import finish

ROWS = 120
TERM = Answers.of([2, 3])


def rows_with(parts, seed=0):
    rng = np.random.default_rng(seed)
    upper = rng.random(ROWS) < 0.4
    values = rng.normal(4.0 * upper, 1, (2, ROWS))
    roles = Roles(own_slopes="each" in parts)
    if "errors" in parts:
        roles = replace(roles, errors=rng.uniform(0.2, 1, (2, ROWS)))
        values += roles.errors * rng.standard_normal((2, ROWS))
    if "adjust" in parts:
        roles = replace(roles, adjusters=rng.normal(0, 3, (2, ROWS)))
        values += [[0.5, 0], [-1, 0.2]] @ roles.adjusters
    if "answers" in parts:
        codes = np.array([rng.random(ROWS) < 0.2 + 0.6 * upper, rng.integers(-1, 2, ROWS) + upper])
        roles = replace(roles, cells={TERM: TERM.encoded(codes)})
    if "empty" in parts:
        values[0, :9] = values[1, 9:20] = np.nan
    return replace(observe(values), roles=roles)


def row_by_row(mixture, data):
    roles = data.roles
    terms = np.tile(np.log(mixture.weights), (data.rows, 1))
    for row, k in np.ndindex(terms.shape):
        mean = mixture.means[k] + (0 if roles.adjusters is None else mixture.slopes[k] @ roles.adjusters[:, row])
        matrix = mixture.covariances[k] + (0 if roles.errors is None else np.diag(roles.errors[:, row] ** 2))
        seen = ~np.isnan(data.values[:, row])
        shape = mean[seen], matrix[np.ix_(seen, seen)]
        density = multivariate_normal(*shape) if mixture.tails is None else multivariate_t(*shape, mixture.tails)
        terms[row, k] += density.logpdf(data.values[seen, row])
        if roles.cells:
            terms[row, k] += np.log(mixture[TERM][k][roles.cells[TERM][:, row] > 0]).sum()
    return logsumexp(terms, 1).sum()


def best_fit(data, k=2, family=FULL, **parts):
    return finish(fit_mixture(data, Model(k, family, **parts).over(data), Strategy(starts=6)))


@pytest.mark.parametrize(
    ("parts", "code", "parameters"),
    [
        ("errors", "VVV", 11),
        ("errors empty", "EEE", 8),
        ("errors adjust answers", "VVI", 19),
        ("errors adjust each", "VII", 15),
        ("adjust", "VVV", 15),
        ("adjust each empty", "VEV", 18),
        ("adjust empty tails", "EEE", 13),
        ("answers empty", "VVV", 17),
    ],
)
def test_the_likelihood_is_right_never_falls_and_ends_at_a_maximum(parts, code, parameters):
    data = rows_with(parts.split())
    fit = best_fit(data, family=Family.of(code), heavy_tails="tails" in parts)
    mixture = fit.mixture
    assert (fit.converged, fit.free_parameters) == (True, parameters)
    assert fit.log_likelihood == pytest.approx(row_by_row(mixture, data))
    assert np.diff([step.log_likelihood for step in fit.steps]).min() > -1e-8
    rng = np.random.default_rng(0)
    for _ in range(5):
        nudges = [{"means": rng.normal(0, 0.02, (2, 2))}, {"covariances": mixture.covariances * rng.normal(0, 0.03)}]
        if "adjust" in parts:
            nudges.append({"slopes": rng.normal(0, 0.01, (1 + ("each" in parts), 2, 2))})
        for ((name, nudge),) in map(dict.items, nudges):
            assert (
                score_of(data, mixture.with_parameters(**{name: getattr(mixture, name) + nudge}))
                < fit.log_likelihood + 1e-4
            )


def test_a_spread_of_zero_is_reached_and_is_sound():
    rng = np.random.default_rng(1)
    errors = rng.uniform(1, 6, (1, 300))
    values = 100 + 0.9 * errors * rng.standard_normal(300)
    fit = best_fit(replace(observe(values), roles=Roles(errors)), k=1)
    assert fit.converged and not fit.search.optima[0].degenerate
    assert fit.mixture.spreads.item() < 0.01
    assert fit.mixture.means.item() == pytest.approx(np.average(values, weights=errors**-2))


@pytest.mark.parametrize("seed", range(4))
def test_a_group_that_is_flat_in_one_direction_reaches_the_maximum_in_few_iterations(seed):
    rng = np.random.default_rng(seed)
    errors = rng.lognormal(0, 0.7, (2, 60))
    values = np.outer([1, 2], rng.standard_normal(60)) + errors * rng.standard_normal((2, 60))
    fit = best_fit(replace(observe(values), roles=Roles(errors)), k=1)

    def misfit(parameters):
        factor = np.array([[parameters[2], 0], parameters[3:]])
        matrices = factor @ factor.T + errors.T[..., None] ** 2 * np.eye(2)
        offsets = values.T - parameters[:2]
        distances = np.vecdot(offsets, np.linalg.solve(matrices, offsets[..., None])[..., 0])
        return (distances + np.linalg.slogdet(2 * np.pi * matrices)[1]).sum() / 2

    assert fit.log_likelihood == pytest.approx(-minimize(misfit, [0, 0, 1, 1, 1]).fun, abs=1e-3)
    assert len(fit.steps) < 60


def test_errors_follow_a_change_of_scale():
    values = np.random.default_rng(0).lognormal(3, 0.5, (1, 50))
    data = replace(observe(values), roles=Roles(0.1 * values)).rescaled((Transform(Scale.LOG),))
    np.testing.assert_allclose(data.error_variances, 0.01)


def test_a_line_through_censored_values_is_the_tobit_fit():
    rng = np.random.default_rng(0)
    dose = rng.normal(0, 2, (1, 200))
    values = np.maximum(1 + dose + rng.standard_normal(200), 0)
    bounds = np.where(values == 0, [[[-np.inf]], [[0]]], np.nan)
    fit = best_fit(replace(observe(values, bounds=bounds), roles=Roles(adjusters=dose)), k=1)

    def misfit(own):
        density = norm(own[0] + own[1] * dose, own[2])
        return -np.where(values == 0, density.logcdf(0), density.logpdf(values)).sum()

    tobit = minimize(misfit, [1, 1, 1])
    assert (fit.log_likelihood, fit.mixture.slopes.item()) == pytest.approx((-tobit.fun, tobit.x[1]), abs=2e-3)


def test_a_simulated_table_has_the_fitted_lines_answers_and_gaps():
    data = rows_with(["errors", "adjust", "answers"])
    fit = best_fit(data)
    table = simulated(replace(data, counts=np.full(ROWS, 30.0)), fit.mixture, np.random.default_rng(0))
    again = finish(fit_mixture(table, fit.model, Strategy(given=fit.mixture))).mixture
    np.testing.assert_allclose(again.slopes, fit.mixture.slopes, atol=0.03)
    np.testing.assert_allclose(again.spreads, fit.mixture.spreads, atol=0.1)
    np.testing.assert_allclose(again[TERM], fit.mixture[TERM], atol=0.05)
    assert table.roles.cells[TERM].sum() == 30 * data.roles.cells[TERM].sum()


@pytest.mark.parametrize(
    ("counts", "k", "expected"),
    [([2] * 2, 2, False), ([2] * 3, 2, True), ([2] * 4, 3, False), ([2] * 5, 4, True), ([5, 5], 2, False)],
)
def test_which_latent_class_models_are_identified(counts, k, expected):
    """Goodman (1974) gives the third: it has a degree of freedom to spare, and is still not identified."""
    assert Answers.of(counts).can_identify(k) == expected


@pytest.mark.parametrize("has_a_copy", [False, True])
def test_answers_that_go_together_within_the_classes_are_named(has_a_copy):
    rng = np.random.default_rng(0)
    codes = rng.random((8, 600)) < np.where(rng.random(600) < 0.4, 0.85, 0.15)
    codes[5] = np.where(has_a_copy & (rng.random(600) < 0.9), codes[2], codes[5])
    term = Answers.of([2] * 8)
    data = replace(observe(np.zeros((0, 600))), roles=Roles(cells={term: term.encoded(codes.astype(int))}))
    assert Diagnostics(best_fit(data)).dependent_pairs(term)[:1] == [(2, 5)] * has_a_copy


def predicted(slope, gap):
    rng = np.random.default_rng(0)
    age = rng.standard_normal((1, 400))
    values = rng.normal(gap * (rng.random(400) < expit(slope * age)))
    fit = best_fit(observe(values), family=TIED)
    return fit, age, finish(Regression.of(fit, Partition.one_each(2), np.arange(400), age))


def test_the_second_step_is_the_maximum_with_the_groups_held():
    fit, age, regression = predicted(1, 2.5)
    densities = norm.pdf(fit.data.values, fit.mixture.means, fit.mixture.spreads)

    def misfit(own):
        upper = expit(own[0] + own[1] * age[0])
        return -np.log((1 - upper) * densities[0] + upper * densities[1]).sum()

    best = minimize(misfit, [0, 0]).x
    steps = 1e-3 * np.eye(2)
    curvature = [
        [misfit(best + a + b) - misfit(best + a - b) - misfit(best - a + b) + misfit(best - a - b) for a in steps]
        for b in steps
    ]
    second_step_alone = np.sqrt(np.linalg.inv(np.array(curvature) / 4e-6)[1, 1])
    coefficients, errors = regression.against(0)
    np.testing.assert_allclose(coefficients[1], best, atol=1e-4)
    assert second_step_alone < errors[1, 1] < 1.3 * second_step_alone
    np.testing.assert_allclose(regression.against(1), [-coefficients[::-1], errors[::-1]], atol=1e-12)
    assert not regression.is_unbounded.any()


def test_a_predictor_that_parts_the_groups_perfectly_is_flagged():
    assert predicted(1e4, 9)[2].is_unbounded[1]

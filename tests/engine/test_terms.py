"""The engine's seams: a term from outside, and the fused kernels against the general path."""

import json
from dataclasses import replace

import numpy as np
import pytest
from builders import line_mixture, scipy_terms, some_mixture
from counting import Counts
from scipy.special import logsumexp
from scipy.stats import poisson

from gmm_studio.mixture import (
    FAMILIES,
    FULL,
    TIED,
    Family,
    Holds,
    Mixture,
    Model,
    Strategy,
    describe,
    draw,
    fit_mixture,
    observe,
)
from gmm_studio.mixture.em import _fused
from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.em.steps import m_step, term_by_term
from gmm_studio.mixture.model import Packing, terms_of
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.roles import Roles
from gmm_studio.mixture.terms import quadratic
from gmm_studio.study.written import mixture_as_lists
from gmm_studio.work import finish


@pytest.mark.parametrize("parts", [{}, {"heavy_tails": True, "background": True}])
def test_a_term_from_outside_is_fitted_described_and_sampled(parts):
    rng = np.random.default_rng(0)
    upper = rng.random(1_000) < 0.4
    values = rng.normal(2.0 * upper)[None]
    eggs = rng.poisson(np.where(upper, 12, 3))
    term = Counts("1")
    model = Model(2, FULL, added=(term,), **parts)
    fit = finish(
        fit_mixture(replace(observe(values), roles=Roles(cells={term: eggs[None]})), model, Strategy(starts=4))
    )
    rates = fit.mixture[term][:, 0]

    np.testing.assert_allclose(rates[:2], [3, 12], rtol=0.06)
    joint = scipy_terms(fit.mixture, values) + poisson.logpmf(eggs, rates[:, None])
    assert fit.log_likelihood == pytest.approx(logsumexp(joint, 0).sum())
    assert fit.free_parameters == replace(model, added=()).free_parameters(1) + len(rates)

    assert describe(fit.mixture)["Counts:1"] == rates[:, None].tolist()
    assert json.loads(json.dumps(mixture_as_lists(fit.mixture)))["Counts:1"] == rates[:, None].tolist()

    rows = draw(fit.mixture, 20_000, rng)
    np.testing.assert_allclose([rows.extras[term][0, rows.source == k].mean() for k in (0, 1)], rates[:2], rtol=0.03)


@pytest.mark.parametrize("code", ["VVV", "EEE", "VVI"])
@pytest.mark.parametrize(("d", "apart"), [(1, 3), (1, 40), (3, 3), (30, 1)])
@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("rows", [60, 2_000, 5_000])
def test_a_fused_kernel_gives_the_general_step(code, d, apart, counted, rows):
    rng = np.random.default_rng(d)
    source = some_mixture(3, d, rng, apart)
    data = observe(draw(source, rows, rng).values, rng.integers(1, 4, rows) * 1.0 if counted else None)
    model = Model(3, Family.of(code))
    batch = Batch.of([source, replace(source, means=source.means + 0.3)])
    batch = m_step(batch, model.terms(), term_by_term(data, batch, terms_of(batch, data)), data.stats)  # in the family

    fused = _fused.statistics(data, batch, model.family.products)
    general = term_by_term(data, batch, terms_of(batch, data))
    np.testing.assert_allclose(fused["log_likelihood"], general["log_likelihood"], rtol=1e-11)
    ours, theirs = (m_step(batch, model.terms(), statistics, data.stats) for statistics in (fused, general))
    for name in ("weights", "means", "covariances"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-8)


@pytest.mark.parametrize("code", FAMILIES)
@pytest.mark.parametrize(
    "rule",
    [
        {"has_prior": True},
        {"holds": Holds(means=frozenset({0}), spreads=frozenset({1}))},
    ],
)
def test_the_moments_that_a_model_asks_for_give_the_climb_that_all_of_them_would(monkeypatch, code, rule):
    rng = np.random.default_rng(0)
    source = replace(some_mixture(3, 3, rng), weights=np.array([0.7, 0.22, 0.08]))
    data = observe(draw(source, 200, rng).values)

    def climbed(few_values):
        monkeypatch.setattr(quadratic, "FEW_VALUES", few_values)
        climb = Climb(data, source.as_batch(), Model(3, Family.of(code), **rule))
        for _ in range(4):
            climb.step()
        return climb

    direct, expanded = climbed(np.inf), climbed(0)
    np.testing.assert_allclose(expanded.batch.covariances, direct.batch.covariances, rtol=1e-6, atol=1e-9)
    np.testing.assert_allclose(expanded.log_likelihood, direct.log_likelihood)


def test_the_prior_widens_a_shared_covariance_only_for_a_small_far_component():
    def widening(sizes):
        values = np.random.default_rng(0).normal(np.repeat([0, 30], sizes))
        start = line_mixture([0.5, 0.5], [0, 30], [1, 1]).as_batch()
        climbs = [Climb(observe(values[None]), start, Model(2, TIED, has_prior=has)) for has in (False, True)]
        for climb in climbs:
            climb.step()
        without, with_prior = (climb.batch.covariances[0, 0, 0, 0] for climb in climbs)
        return with_prior - without

    assert widening([100, 100]) == pytest.approx(0, abs=1e-9)
    # The prior has 1.5 rows, and the five lie about 30 from the centre.
    assert widening([195, 5]) == pytest.approx((195 / 196.5 - 5 / 6.5) * 5 * 30**2 / 200, rel=0.05)


@pytest.mark.usefixtures("either_form")
@pytest.mark.parametrize("code", ["VVI", "EVI", "VEI"])
def test_an_upright_component_with_fewer_rows_than_columns_is_not_at_the_floor(code):
    rng = np.random.default_rng(0)
    source = Mixture(np.full(2, 0.5), np.outer([0, 9], np.ones(12)), np.tile(np.eye(12), (2, 1, 1)))
    climb = Climb(observe(rng.normal(source.means.repeat(8, 0).T)), source.as_batch(), Model(2, Family.of(code)))
    for _ in range(2):
        climb.step()
        assert not climb.at_floor.any()


@pytest.mark.parametrize("code", FAMILIES)
@pytest.mark.parametrize(
    "parts",
    [{}, {"heavy_tails": True, "background": True}, {"holds": Holds(frozenset({0}), frozenset({1}), frozenset({2}))}],
)
def test_a_vector_comes_back_whole_and_can_move_in_as_many_ways_as_bic_charges_for(code, parts):
    rng = np.random.default_rng(0)
    source = some_mixture(3, 2, rng)
    term = Counts("1")
    data = replace(observe(draw(source, 300, rng).values), roles=Roles(cells={term: rng.poisson(3, (1, 300))}))
    model = Model(3, Family.of(code), **parts).over(data)
    climb = Climb(data, source.as_batch(), model)
    climb.step()
    packing = Packing(model, climb.batch.member(0), data)
    vector = packing.vectors(climb.batch)
    np.testing.assert_allclose(packing.vectors(packing.batch(vector)), vector, atol=1e-5)
    moves = packing.vectors(packing.batch(vector + 1e-3 * np.eye(vector.size))) - packing.vectors(packing.batch(vector))
    assert np.linalg.matrix_rank(moves / 1e-3, 0.05) == model.free_parameters(2)

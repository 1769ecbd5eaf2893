"""The terms for counts and for subjects, and the standard errors of all terms, against independent answers."""

from dataclasses import replace

import numpy as np
import pytest
from builders import fitted
from scipy import optimize, stats
from scipy.special import expit, logsumexp

from gmm_studio.data.reading import table_of
from gmm_studio.mixture import Obstacle
from gmm_studio.mixture.analysis.simulation import simulated
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.study.jobs.analyses import with_standard_errors
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.runs.summary import CountBars, event_cutoffs
from gmm_studio.study.study import Study
from gmm_studio.work import finish

near = pytest.approx
EVENTS = Choice(roles=(("events", "n"),))


def run_on(columns, choice, k=2):
    study = replace(Study.of(table_of("t", columns)), choice=choice)
    return fitted(study.setting(k=k, starts=6)).run


def never_falls(run):
    return np.diff([step.log_likelihood for step in run.steps]).min(initial=0) > -1e-6


def counts(seed):
    rng = np.random.default_rng(seed)
    hours = rng.uniform(0.5, 2, 300)
    return {"n": rng.poisson(hours * np.where(rng.random(300) < 0.4, 12, 1.5) * rng.gamma(8, 1 / 8, 300)), "h": hours}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("poisson", [False, True])
def test_counts_reach_scipys_maximum(seed, poisson):
    columns = counts(seed)
    run = run_on(columns, replace(EVENTS, exposure="h", poisson=poisson))

    def score(vector):
        means, size = np.exp(vector[1:3, None]) * columns["h"], np.exp(-vector[3])
        law = stats.poisson(means) if poisson else stats.nbinom(size, size / (size + means))
        return logsumexp(law.logpmf(columns["n"]) + np.log(expit(vector[0] * np.array([[-1], [1]]))), 0).sum()

    best = optimize.minimize(lambda vector: -score(vector), [0, 0.4, 2.5, -2])
    assert run.fit.log_likelihood == near(-best.fun, abs=1e-3) and never_falls(run)
    assert run.mixture[run.prepared.design.events.term][:, 0] == near(np.exp(best.x[1:3]), rel=2e-3)


def test_the_cutoff_of_two_poisson_rates_and_the_bars():
    run = run_on({"n": counts(0)["n"]}, replace(EVENTS, poisson=True))
    low, high = run.mixture[run.prepared.design.events.term][:, 0]
    crossing = (high - low + np.log(run.mixture.weights[0] / run.mixture.weights[1])) / np.log(high / low)
    assert event_cutoffs(run.grouped, run.prepared) == [(int(crossing), 0, 1)]
    bars = CountBars(run.prepared, 0)
    assert (bars.observed().sum(), bars.expected(run.grouped).sum()) == (300, near(300))
    assert bars.expected(run.grouped)[0, :4] == near(300 * run.mixture.weights[0] * stats.poisson(low).pmf(range(4)))


def visits(seed):
    """Uneven, in no order, and with subjects that came once."""
    rng = np.random.default_rng(seed)
    owners = rng.permutation(np.arange(50).repeat(rng.integers(1, 7, 50)))
    times = rng.uniform(0, 6, len(owners))
    levels, slopes = rng.normal([[20], [0]] + (rng.random(50) < 0.4) * np.array([[8], [-2]]), [[2], [0.4]])
    values = rng.normal(levels[owners] + slopes[owners] * times)
    return {"id": [f"s{owner}" for owner in owners], "t": times, "y": values}, owners


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("time", "curve", "entries"), [(None, "line", 1), ("t", "line", 2), ("t", "parabola", 3)])
def test_subjects_have_the_likelihood_of_a_mixed_model(seed, time, curve, entries):
    columns, owners = visits(seed)
    run = run_on(columns, Choice(("y",), subject="id", time=time, curve=curve))
    mixture = run.mixture
    residual = mixture[run.prepared.data.roles.subjects][0, 0]
    total = 0
    for owner in range(50):
        own = owners == owner
        design = np.vander(columns["t"][own] - columns["t"].mean(), entries, increasing=True)
        laws = [
            stats.multivariate_normal(design @ mean, design @ covariance @ design.T + residual * np.eye(own.sum()))
            for mean, covariance in zip(mixture.means, mixture.covariances)
        ]
        total += logsumexp([law.logpdf(columns["y"][own]) for law in laws], b=mixture.weights)
    assert run.original_criteria.bic == near(-2 * total + run.fit.free_parameters * np.log(50), abs=1e-4)
    assert never_falls(run)
    drawn = simulated(run.fit.data, mixture, np.random.default_rng(seed))  # some have no visit to spare
    assert np.isfinite(score_of(drawn, mixture))


def test_the_standard_errors_of_one_group_are_the_textbooks():
    x = np.random.default_rng(0).normal(5, 2, 200)
    errors = finish(with_standard_errors(run_on({"x": x}, Choice(("x",)), 1))).summary.standard_errors
    assert (errors["means"].item(), errors["spreads"].item()) == near(
        (x.std() / 200**0.5, x.std() / 400**0.5), rel=1e-3
    )
    n = counts(1)["n"]
    run = finish(with_standard_errors(run_on({"n": n}, replace(EVENTS, poisson=True), 1)))
    assert run.summary.standard_errors[run.prepared.design.events.term.key].item() == near(
        (n.mean() / 300) ** 0.5, rel=1e-3
    )


def test_a_small_group_has_an_interval_only_for_its_share():
    x = np.random.default_rng(0).normal(np.repeat([0, 9], [290, 10]))
    run = finish(with_standard_errors(run_on({"x": x}, Choice(("x",)))))
    assert np.isfinite(run.summary.shares.limits).all() and np.isfinite(run.summary.intervals.means[0]).all()
    assert np.isnan(run.summary.intervals.means[1]).all()


def test_a_fit_that_has_not_converged_has_no_standard_errors():
    study = Study.of(table_of("t", {"x": np.random.default_rng(0).normal(np.repeat([0, 2], 100))}))
    run = fitted(study.setting(start="random", stopping=replace(study.settings.stopping, cap=1))).run
    run = finish(with_standard_errors(run))
    assert (run.analyses.information.obstacle, run.summary.intervals) == (Obstacle.UNFINISHED, None)

"""Estimates and tests where the model's parts meet. `bench calibration` crosses every pair."""

from dataclasses import replace

import numpy as np
import pytest
from builders import fitted, run_of, study_of, swept, with_intervals, with_test
from scipy.stats import chi2_contingency, kstest

from gmm_studio.export.result import result
from gmm_studio.mixture import Family
from gmm_studio.results.facts import facts
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.results.models import model_listing
from gmm_studio.results.parameters import parameters
from gmm_studio.stats import effective_rows, homogeneity
from gmm_studio.study.diagnoses.fits import _unsettled_background
from gmm_studio.study.jobs.analyses import k_test_of, model_row_of, rows_for, tabled, with_table_of_models
from gmm_studio.study.jobs.fitting import play
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.runs.questions import outcome_of
from gmm_studio.study.storage.project import Project, open_project, save_project
from gmm_studio.work import finish


def oversampled(rng, rows=400):
    """The upper group is a tenth of the population and half of the sample. Nothing goes with the site or the age."""
    upper = rng.random(rows) < 0.5
    columns = rng.normal(6 * upper), np.where(upper, 0.2, 1.8), rng.integers(3, size=rows), rng.normal(50, 10, rows)
    return study_of(columns, starts=2).choosing(columns=("a",), weights="b")


def test_without_weights_the_score_statistic_is_pearsons():
    rng = np.random.default_rng(0)
    groups, classes = rng.integers(3, size=(2, 200))
    memberships = np.eye(3)[groups].T
    expected = chi2_contingency(memberships @ np.eye(3)[classes]).statistic
    assert homogeneity(memberships, np.ones(200), classes, 3) == pytest.approx(expected)
    np.testing.assert_allclose(effective_rows(memberships, np.ones(200), classes, 3), np.bincount(classes))


def test_with_weights_and_no_difference_p_values_are_uniform():
    rng = np.random.default_rng(0)
    of_shares = []
    of_outcomes = []
    for _ in range(40):
        run = fitted(oversampled(rng).choosing(by="c")).run
        of_shares.append(run.analyses.equal_shares.p_value)
        of_outcomes.append(outcome_of(run, "d").comparison.p_value)
    assert kstest(of_shares, "uniform").pvalue > 0.01
    assert kstest(of_outcomes, "uniform").pvalue > 0.01


def test_each_model_of_a_test_has_its_own_scale():
    study = study_of(np.random.default_rng(3).lognormal(0, 0.6, 100), starts=8).with_scale("a", "power")
    one, two = (fitted(study.setting(k=k)).run for k in (1, 2))
    ratio = 2 * (two.fit.log_likelihood_original - one.fit.log_likelihood_original)
    assert finish(k_test_of(two, two.fit.model, 1)).test.statistic == pytest.approx(ratio, abs=0.05)
    assert with_test(one, 1).analyses.test.statistic == pytest.approx(ratio, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_a_fitted_power_never_ends_below_the_logarithm(seed):
    rng = np.random.default_rng(seed)
    study = study_of(rng.lognormal(np.repeat([0, 2, 4.5], [150, 40, 110]), 0.5), k=3)
    power, log = (fitted(study.with_scale("a", scale)).run.fit.log_likelihood_original for scale in ("power", "log"))
    assert power > log - 1e-3


def test_strays_below_a_limit_are_counted():
    rng = np.random.default_rng(0)
    groups = rng.normal(np.repeat([11, 18], 8_500))
    values = np.append(groups, rng.uniform(-5, 35, 3_000))
    study = study_of(values, background=True, starts=4).choosing(rules=CellRules(lower_limits=frozenset({("a", 9.0)})))
    assert fitted(study).run.mixture.background == pytest.approx(0.15, abs=0.015)


@pytest.mark.parametrize("even_on", ["log", "recorded"])
def test_strays_are_counted_on_whichever_scale_they_are_even(even_on):
    rng = np.random.default_rng(0)
    strays = np.exp(rng.uniform(0, 7, 1_000)) if even_on == "log" else rng.uniform(1, np.exp(7), 1_000)
    values = np.append(rng.lognormal(np.repeat([2, 4], 4_500), 0.25), strays)
    run = fitted(study_of(values, background=True, starts=4).with_scale("a", "log")).run
    assert run.mixture.background == pytest.approx(0.1, abs=0.012)


def test_with_a_value_apart_and_a_background_the_shares_add_up_and_lie_in_their_intervals():
    rng = np.random.default_rng(0)
    values = np.concatenate([np.zeros(150), rng.normal(np.repeat([10, 17], 200)), rng.uniform(1, 30, 50)])
    study = study_of(values, background=True).choosing(rules=CellRules(apart=frozenset({("a", 0.0)})))
    found = result(with_intervals(fitted(study).run, 40), None, 0.9)
    shares = [*(group["weight"] for group in found["groups"]), found["background"]]
    limits = [*found["intervals"]["groups"], found["intervals"]["background"]]
    assert (sum(shares), shares[2]) == (pytest.approx(1), pytest.approx(0.25))
    assert all(low < share < high for share, (low, high) in zip(shares, limits, strict=True))


def test_a_result_has_one_log_likelihood_and_one_entropy():
    run = fitted(study_of("faithful").with_scale("waiting", "log")).run
    recorded = run.fit.log_likelihood - run.prepared.data.values[1].sum()
    listing = model_listing(run, rows_for(run, tabled(run, None)))
    cells = dict(zip(listing.headings, listing.rows[0]))
    assert cells["log L"] == f"{recorded:.1f}"
    assert dict(facts(run).rows)["Log-likelihood"] == f"{recorded:.3f}"
    assert cells["Entropy"] == f"{result(run, None, 0.9)['entropy']:.3f}"


def test_the_methods_speak_of_controls_only_where_there_are_some():
    assert "control" not in methods(fitted(study_of("penguins").choosing(by="island")).run).lower()


def test_a_row_of_the_table_of_models_is_as_good_as_a_direct_fit():
    values = np.random.default_rng(0).gamma(6, size=(5, 200)).round(1)
    run = finish(play(swept(study_of(values, covariance="EEI"), (5, 6))))
    for model in tabled(run, None):
        direct = run_of(values, k=model.k, covariance="EEI")
        assert finish(model_row_of(run, model)).log_likelihood > direct.fit.log_likelihood - 0.01


def test_the_table_of_models_is_saved_and_marks_the_row_that_the_results_are_of(tmp_path):
    study = study_of("faithful")
    run = finish(play(swept(study, (1, 3), every_family=True)))
    models = tabled(run, "EEI")
    run = finish(with_table_of_models(run, models))
    finish(save_project(Project(replace(study, history=()).with_run(run)), tmp_path / "p.gmmstudio"))
    opened = finish(open_project(tmp_path / "p.gmmstudio")).study.run
    listing = model_listing(opened, rows_for(opened, models))
    assert listing == model_listing(run, rows_for(run, models))
    assert run.family is not Family.of("EEI")
    assert sorted(row[1] for row in listing.rows) == sorted(["EEI"] * 3 + [run.family.code])
    assert listing.rows[listing.strong][1] == run.family.code


@pytest.mark.parametrize(("rows", "is_refused"), [(150, True), (5_000, False)])
def test_a_background_on_a_scale_is_refused_where_the_rows_cannot_tell_its_share(rows, is_refused):
    rng = np.random.default_rng(1)
    source = rng.choice(3, rows, p=[0.55, 0.3, 0.15])
    values = np.where(source == 2, rng.uniform(2, 200, rows), rng.lognormal(2.3 + 1.35 * source, 0.3))
    run = fitted(study_of(values, starts=8, background=True).with_scale("a", "log")).run
    notice = _unsettled_background(run)
    assert bool(notice) == is_refused
    if is_refused:
        low, high = (float(notice.message.arguments[end].rstrip("%")) for end in ("low", "high"))
        assert low - 3 < 15 < high
        assert result(run, None, 0.9)["background"] is None
        assert parameters(run).rows[0][3] == "–"
    else:
        assert run.mixture.background == pytest.approx(0.15, abs=0.02)

"""Errors, adjusters, categories and predictors, from the command line to every output."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import codes, fitted, found, run_of, study_of
from scipy import stats
from shell import shell_words

from gmm_studio.data import samples
from gmm_studio.data.reading import table_of
from gmm_studio.data.samples import sample_table
from gmm_studio.mixture import Confidence
from gmm_studio.mixture.grouping.rivals import trait_bic
from gmm_studio.results.cards import card_of, keys_for
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.results.models import answer_of, model_listing
from gmm_studio.results.parameters import parameters
from gmm_studio.results.questions import outcome_listing, pair_listing
from gmm_studio.results.roles import moving_cutoffs, slope_listing, term_listing
from gmm_studio.results.subject import Subject
from gmm_studio.scene.charts.questions import share_curves
from gmm_studio.study.recipe.settings import Questions
from gmm_studio.study.runs.questions import outcome_of
from gmm_studio.study.storage.project import open_project
from gmm_studio.study.study import Study
from gmm_studio.work import finish

near = pytest.approx

TRENDS = {
    "lines": {"columns": ("y",), "adjust": ("x",), "own_slopes": True},
    "marker": {"columns": ("marker",), "adjust": ("age", "plate")},
}
ROLES = {
    "ages": ["--errors", "age", "age 2σ", "--errors-are", "2sd", "-k", 2],
    "marker": ["--columns", "marker", "--adjust", "age", "plate", "-k", 2, "--order", 2, 1],
    "lines": ["--columns", "y", "--adjust", "x", "--slopes", "each", "-k", 2],
    "symptoms": ["--categories", *samples.SYMPTOMS, "--predictors", "age", "--reference", 2, "-k", 3],
}


@pytest.mark.parametrize("sample", ROLES)
def test_the_project_the_model_and_the_command_give_the_same_labels(cli, tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame(getattr(samples, sample)(np.random.default_rng(1))).write_csv("t.csv")
    saved = "--labels", "first.csv", "--model", "model.json", "--save", "p.gmmstudio"
    cli("fit", "t.csv", *ROLES[sample], "--starts", 4, "--bootstrap", 4, *saved)
    project = finish(open_project(Path("p.gmmstudio")))
    subject = Subject.of(project.study, project.study.run, project.view)
    assert "nan" not in str([card_of(key, subject) for key in keys_for(subject)])
    cli(*shell_words(card_of("methods", subject).blocks[-1].text)[1:], "--labels", "repeated.csv")
    cli("export", "p.gmmstudio", "--labels", "exported.csv")
    cli("apply", "model.json", "t.csv", "--labels", "applied.csv")
    first = pl.read_csv("first.csv")
    for name in ("repeated.csv", "exported.csv", "applied.csv"):
        assert pl.read_csv(name)["cluster"].equals(first["cluster"])


def test_a_population_of_one_age_has_no_spread_and_its_errors_are_offered():
    study = study_of("ages")
    assert "unused_errors" in codes(run_of("ages"))
    run = fitted(study.with_errors("age", "age 2σ")).run
    assert parameters(run).rows[2][1].endswith("(0.00)") and "collapsed" not in codes(run)
    assert "(age 2σ, given as two SDs)" in methods(run)


def test_a_fitted_scale_is_refused_with_errors(cli):
    assert "known errors, and a fitted scale" in cli(
        "fit", "--sample", "ages", *ROLES["ages"], "--power", "age", status=2
    )


def test_the_slopes_are_least_squares_and_the_cut_off_moves_with_them():
    study = study_of("marker").with_role("age", "adjust").with_role("plate", "adjust")
    table = study.table
    plates = np.array([table.cell("plate", row) for row in range(table.rows)])
    one = fitted(study.setting(k=1)).run
    levels = one.prepared.design.adjusters[1].levels
    design = np.column_stack([np.ones(table.rows), table.numbers("age"), *(plates == level for level in levels[1:])])
    expected = np.linalg.lstsq(design, table.numbers("marker"))[0][1:]
    assert [float(row[2]) for row in slope_listing(one).rows] == near(expected, abs=0.006)

    by_age, by_plate = moving_cutoffs(fitted(study).run)
    ages, cuts = (np.array(cells[1:], float) for cells in (by_age.headings, by_age.rows[0]))
    assert np.polyfit(ages, cuts, 1)[0] == near(samples.DRIFT_PER_YEAR, abs=0.005)
    shifts = np.array(by_plate.rows[0][1:], float) - [samples.PLATE_SHIFTS[name] for name in by_plate.headings[1:]]
    assert np.ptp(shifts) < 0.2


@pytest.mark.parametrize("shape", ["curve", "fan"])
def test_one_group_that_is_not_straight_is_not_cut_into_lines(shape):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 200)
    y = rng.normal(np.exp(-x / 3), 0.02) if shape == "curve" else rng.normal(x, 0.1 + x / 3)
    run = found(study_of([y, x]).choosing(columns=("a",), adjust=("b",), own_slopes=True), highest=3)
    assert (len(run.groups), "curved_trend" in codes(run)) == (1, True)


@pytest.mark.parametrize("sample", TRENDS)
def test_straight_trends_are_not_called_curved(sample):
    run = found(Study.of(sample_table(sample)).choosing(**TRENDS[sample]), highest=3)
    assert (len(run.groups), "curved_trend" in codes(run)) == (2, False)


def test_one_class_has_the_columns_own_percentages():
    run = run_of("symptoms", k=1)
    table = run.prepared.table
    for name, level, cell in term_listing(run, run.prepared.design.terms[0]).rows:
        given = [text for row in range(table.rows) if (text := table.cell(name, row))]
        assert cell == f"{given.count(level) / len(given):.0%}"
    assert "latent class model" in methods(run) and "Missing answers" in methods(run)
    assert model_listing(run, [run.model_row]).rows[0][1] == "LCA"


def test_levels_of_an_ability_are_not_called_clear_groups(cli, tmp_path):
    """Section 6 of the LSAT (Bock and Lieberman 1970), whose two-parameter logistic model has log L = −2466.65."""
    counts = [3, 6, 2, 11, 1, 1, 3, 4, 1, 8, 0, 16, 0, 3, 2, 15]
    counts += [10, 29, 14, 81, 3, 28, 15, 80, 16, 56, 21, 173, 11, 61, 28, 298]
    answers = np.array(list(np.ndindex(2, 2, 2, 2, 2))).repeat(counts, 0)
    pl.DataFrame(answers, list("abcde")).write_csv(tmp_path / "t.csv")
    cli(
        "fit", tmp_path / "t.csv", "--categories", *"abcde", "--find", "--tol", 0.01, "--save", tmp_path / "p.gmmstudio"
    )
    run = finish(open_project(tmp_path / "p.gmmstudio")).study.run
    of_a_trait = finish(trait_bic(run.prepared.design.answers, run.prepared.data))
    assert of_a_trait == near(2 * 2466.65 + 10 * np.log(1000), abs=0.1)
    assert (run.sweep.confidence, answer_of(run.sweep)[0]) == (
        Confidence.UNCLEAR,
        "Two groups, or levels of one trait.",
    )
    assert "(Bock 1972) had a better BIC" in methods(run)


def test_real_classes_are_clear_and_said_to_be_chosen_by_bic():
    run = found("symptoms")
    assert answer_of(run.sweep) == ["Three groups.", "The same groups come up when the rows are resampled."]
    assert run.sweep.groupings[0].optimum is run.sweep.ranked()[0]
    assert "groups were compared by BIC" in methods(run) and "Bock" not in methods(run)
    first, *others = run.sweep.groupings
    unsteady = replace(first, stability=replace(first.stability, overall=0.5))
    assert "many of them go to other groups" in answer_of(replace(run.sweep, groupings=(unsteady, *others)))[1]


def test_columns_with_the_same_answers_are_found():
    assert Study.of(sample_table("symptoms")).answered_alike("fever") == list(samples.SYMPTOMS)


def test_the_curve_of_prevalence_holds_the_truth():
    run = fitted(study_of("serosurvey").with_scale("antibody", "log")).run
    questions = Questions(predictors=("age",))
    (scene,) = share_curves(run, questions, None, False).scenes
    ages, lows = scene.named("band")[0].xy[:80].T
    highs = scene.named("band")[0].xy[80:, 1][::-1]
    odds = 0.08 * samples.ODDS_RATIO_PER_YEAR**ages
    assert ((lows < 100 * odds / (1 + odds)) & (100 * odds / (1 + odds) < highs)).all() and (highs - lows).max() < 15
    assert "Bakk and Kuha 2018" in methods(run, questions)


def apart(**others):
    """Three groups so far apart that every label is known."""
    x = np.repeat([0.0, 50, 100], 60) + np.random.default_rng(0).normal(size=180)
    study = Study.of(table_of("made", {"x": x, **others})).choosing(columns=("x",)).setting(k=3)
    return fitted(study)


def test_perfect_separation_is_said_and_gets_no_ratio():
    study = apart(side=["left"] * 60 + ["right"] * 120)
    subject = Subject(study.run, questions=replace(study.questions, predictors=("side",)))
    (block,) = card_of("predictors", subject).blocks
    assert "separates some of the groups perfectly" in block.text


def test_with_known_labels_the_outcome_table_is_the_textbooks():
    rng = np.random.default_rng(1)
    score = rng.normal(np.repeat([0, 0.5, 1.5], 60))
    smokes = rng.random(180) < np.repeat([0.3, 0.4, 0.7], 60)
    run = apart(score=score, smokes=np.where(smokes, "yes", "no").tolist()).run
    outcomes = [outcome_of(run, name) for name in ("score", "smokes")]
    groups = score.reshape(3, 60)
    counts = [[own.sum(), 60 - own.sum()] for own in smokes.reshape(3, 60)]
    of_means, of_answers, _ = outcome_listing(run, outcomes).rows
    assert of_means[-1] == f"η² = {groups.mean(1).var() / score.var():.2f}"
    assert of_answers[-3] == f"χ²(2) = {stats.chi2_contingency(counts).statistic:.1f}"
    assert of_answers[-1] == f"V = {stats.contingency.association(counts):.2f}"

    first = pair_listing(run, outcomes).rows[0]
    assert first[2] == f"d = {np.diff(groups[:2].mean(1))[0] / np.sqrt(groups[:2].var(1).mean()):.2f}"
    welch = [stats.ttest_ind(groups[i], groups[j], equal_var=False).pvalue for i, j in ((0, 1), (0, 2), (1, 2))]
    assert np.argmax(welch) == 0 and outcomes[0].comparison.pairs[0].p_value == near(welch[0], rel=0.3)
    assert "Vermunt 2010; Bakk, Tekle and Vermunt 2013" in methods(run, Questions(outcomes=("score",)))


def test_find_does_not_join_distinct_groups_that_have_errors():
    rng = np.random.default_rng(0)
    source, errors = rng.choice(3, 400), rng.uniform(0.5, 3, 400)
    study = Study.of(table_of("t", {"y": rng.normal(10.0 * source, np.hypot(errors, source)), "e": errors}))
    assert len(found(study.choosing(columns=("y",), errors=frozenset({("y", "e")}))).groups) == 3

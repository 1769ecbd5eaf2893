"""The numbers and words on the cards of Results."""

import re
from dataclasses import replace

import numpy as np
import pytest
from builders import fitted, line_mixture, prepared_of, reordered, run_of, scipy_shares, study_of, with_intervals
from python_calamine import CalamineWorkbook
from sklearn.mixture import GaussianMixture

from gmm_studio.data.reading import read_table
from gmm_studio.export.workbook import write_card
from gmm_studio.mixture.model import draw
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.results.blocks import as_delimited, as_html
from gmm_studio.results.cards import card_of, keys_for
from gmm_studio.results.models import model_notes, posterior_listing
from gmm_studio.results.parameters import heat_map, parameter_notes, parameters, suggested_names
from gmm_studio.results.subject import Subject
from gmm_studio.results.tables import crossed
from gmm_studio.study.jobs.applying import SavedModel, applied_run
from gmm_studio.study.storage.project import Project, open_project, save_project
from gmm_studio.study.study import Study
from gmm_studio.work import finish


def decimals(cell):
    return {len(found) for found in re.findall(r"\d\.(\d+)", cell)} or {0}


@pytest.mark.parametrize("scale", ["none", "log", "power"])
def test_a_row_has_one_precision_and_the_totals_add_up(scale):
    run = with_intervals(fitted(study_of("iris", starts=8).with_scale("Petal.Width", scale)).run, 4)
    listing = parameters(run, one_number_a_cell=True)
    for name, *cells in listing.rows:
        assert len(set().union(*(decimals(cell) for cell in cells if cell))) == 1, name
    assert (listing.headings[-1], listing.rows[0][-1], listing.rows[1][-1]) == ("Total", "100.0%", "150")
    ((_, crossing),) = crossed(run, "Species", known=True)
    counts = np.array([row[1:] for row in crossing.rows], int)
    assert (counts[:-1].sum(0) == counts[-1]).all() and (counts[:, :-1].sum(1) == counts[:, -1]).all()


@pytest.mark.parametrize("shift", [0, -1])
def test_a_range_is_cut_at_zero_only_in_a_column_that_has_nothing_below(shift):
    values = np.random.default_rng(0).exponential(1, 200) + shift
    run = run_of([values], k=1, heavy_tails=True)
    low = run.grouped.quantiles(0, np.array([0.025]))[0, 0]
    assert low < shift and run.summary.percentiles(0)[0].values[0] == (low if shift else 0)
    assert any("ranges are cut" in note for note in parameter_notes(run)) == (not shift)


@pytest.mark.parametrize(
    ("poisson", "meaning"), [(False, "NB: Negative binomial counts."), (True, "P: Poisson counts.")]
)
def test_a_model_of_counts_is_called_so(poisson, meaning):
    run = fitted(study_of("eggs", starts=2).choosing(poisson=poisson)).run
    assert next(model_notes(run, [run.model_row])) == meaning


def test_the_table_of_models_agrees_with_scikit_learn(cli):
    found = cli("fit", "--sample", "faithful", "-k", "1-3", "--covariance", "tied", "--model-table", "--json")
    rows = prepared_of(study_of("faithful")).data.values.T
    for line in found["model_table"]:
        k = line["k"]
        theirs = GaussianMixture(
            k, covariance_type="tied", n_init=8, tol=1e-9, max_iter=3000, reg_covar=0, random_state=0
        ).fit(rows)
        chances = theirs.predict_proba(rows).clip(1e-300)
        assert (line["bic"], line["aic"]) == pytest.approx((theirs.bic(rows), theirs.aic(rows)), abs=0.01)
        assert line["sabic"] - line["bic"] == pytest.approx(line["free_parameters"] * np.log(274 / 24 / 272))
        assert line["smallest"] == pytest.approx(np.bincount(chances.argmax(1)).min() / 272, abs=0.004)
        if k > 1:
            assert line["entropy"] == pytest.approx(1 + (chances * np.log(chances)).sum() / 272 / np.log(k), abs=0.002)
    assert [line["k"] for line in found["model_table"]] == [1, 2, 3]


def test_average_posteriors_follow_the_groups_order():
    run = reordered(run_of("heights", starts=4), [1, 0])
    chances = scipy_shares(run.mixture, run.prepared.data.values)[::-1]
    expected = [chances[:, chances.argmax(0) == group].mean(1) for group in range(2)]
    assert [row[2:] for row in posterior_listing(run).rows] == [[f"{one:.3f}" for one in row] for row in expected]


def test_each_k_is_tested_against_one_fewer_and_the_project_keeps_that(cli, tmp_path):
    values = draw(line_mixture([0.5, 0.5], [0, 6], [1, 1]), 120, np.random.default_rng(3)).values[0]
    (tmp_path / "t.csv").write_text("x\n" + "\n".join(map(str, values.round(3))))
    options = "-k", "1-3", "--covariance", "tied", "--test-each", 19, "--save", tmp_path / "p.gmmstudio"
    found = cli("fit", tmp_path / "t.csv", *options, "--json")
    none, second, third = (line["p_value"] for line in found["model_table"])
    assert (none, second) == (None, 0.05) and third > 0.05
    assert cli("export", tmp_path / "p.gmmstudio", "--json")["model_table"] == found["model_table"]


def test_the_heat_map_and_the_names_say_which_columns_are_high():
    source = Mixture(np.full(2, 0.5), np.array([[0.0, 8, 5], [8, 0, 5]]), np.tile(np.eye(3), (2, 1, 1)))
    run = run_of(draw(source, 300, np.random.default_rng(0)).values, starts=4)
    listing = heat_map(run)
    np.testing.assert_allclose(np.array([row[1:] for row in listing.rows], float).T, run.mixture.means, atol=0.006)
    assert np.sign(np.round(np.array(listing.shades)[:, 1:], 0)).tolist() == [[-1, 1], [1, -1], [0, 0]]
    assert suggested_names(run) == ["low a, high b", "high a, low b"]


def test_users_text_stays_text_in_a_cards_files_and_numbers_are_numbers(tmp_path):
    run = run_of("heights", starts=4)
    run = replace(run, groups=(replace(run.groups[0], name="=1+1"), replace(run.groups[1], name="<b>")))
    card = card_of("groups", Subject(run))
    assert "\t'=1+1\t<b>\t" in as_delimited(card.blocks, "\t")
    assert "<b>" not in as_html(card.blocks)
    finish(write_card(card, tmp_path / "c.xlsx"))
    heading, shares, *_ = CalamineWorkbook.from_path(tmp_path / "c.xlsx").get_sheet_by_index(0).to_python()
    assert heading[1:3] == ["=1+1", "<b>"]
    assert shares[1:] == pytest.approx([*run.mixture.weights, 1], abs=0.0005)


def test_the_groups_are_given_as_papers_give_them():
    study = study_of("faithful", k=1).with_scale("waiting", "log")
    eruptions, waiting = (study.table.numbers(name) for name in study.choice.columns)
    logs = np.log(waiting)
    assert parameters(fitted(study).run).rows[2:] == [
        ["eruptions, mean (SD)", f"{eruptions.mean():.2f} ({eruptions.std():.2f})"],
        ["waiting, geometric mean (geometric SD)", f"{np.exp(logs.mean()):.1f} ({np.exp(logs.std()):.3f})"],
        ["Correlation of eruptions and waiting", f"{np.corrcoef(eruptions, logs)[0, 1]:.2f}"],
    ]


def test_the_report_has_the_ticked_cards_and_no_others(cli, tmp_path):
    def sections(*options):
        cli("fit", "--sample", "faithful", "--max-iter", 2, "--report", tmp_path / "r.html", *options)
        return re.findall('<section id="(.*?)"', (tmp_path / "r.html").read_text("utf-8"))

    assert sections() == ["verdict", "groups", "profile", "methods", "models", "certainty", "fit", "data"]
    assert sections("--cards", "convergence", "kmeans") == ["kmeans", "convergence"]
    assert 'id="player"' in (tmp_path / "r.html").read_text("utf-8")


def test_an_applied_model_claims_no_fit_and_comes_back_from_a_project(tmp_path):
    first = fitted(study_of("faithful", starts=4).with_scale("waiting", "power")).run
    table = finish(read_table("eruptions,waiting\n1.9,50\n4.5,85\n4.4,\n"))
    run = finish(applied_run(SavedModel.of(first), "m.json", table))
    assert (run.mixture, run.labels.winners.tolist(), run.notices) == (first.mixture, [0, 1, 1], ())
    words = " ".join(as_html(card_of(key, Subject(run)).blocks) for key in keys_for(Subject(run)))
    assert "gmm-studio apply m.json" in words and not re.search("We fitted|BIC|iteration", words)
    finish(save_project(Project(Study.of(table).with_run(run).showing(run)), tmp_path / "p.gmmstudio"))
    assert finish(open_project(tmp_path / "p.gmmstudio")).study.run.outcome == run.outcome

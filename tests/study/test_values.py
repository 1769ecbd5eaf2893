"""Limits, values set apart and weights, as the user gives them."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import fitted, found, prepared_of, study_of

from gmm_studio.data.reading import read_table
from gmm_studio.messages import UserError
from gmm_studio.results.command import command_for
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.scene.explanation import explain
from gmm_studio.scene.plot.bars import bars
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.projection import column_projection
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.recipe.cells import CellRules
from gmm_studio.study.storage.project import open_project
from gmm_studio.study.study import Study
from gmm_studio.study.view import View
from gmm_studio.work import finish


def two_groups(seed=0):
    return np.random.default_rng(seed).normal(np.repeat([5, 12], 300), 1).round(2)


def test_a_group_wholly_past_a_limit_has_no_centre_spread_or_cut_off(cli, tmp_path):
    pl.DataFrame({"a": two_groups()}).write_csv(tmp_path / "t.csv")
    words = "fit", tmp_path / "t.csv", "--lower-limit", "a", 8, "--starts", 4, "--max-iter", 300
    found = cli(*words, "--json")
    assert "past_limit" in [one["code"] for one in found["warnings"]]
    assert (found["means"][0], found["covariances"][0], found["cutoffs"]) == ([None], [[None]], [])
    assert (found["weights"][0], found["means"][1][0]) == pytest.approx((0.5, 12), abs=0.1)
    assert "past the limit" in cli(*words)


def test_weights_count_by_their_ratios_and_n_is_their_effective_number():
    values = two_groups()
    counts = np.random.default_rng(1).integers(1, 5, 600)
    counted = fitted(study_of([values, counts]).choosing(columns=("a",), counts="b")).run
    weighted = fitted(study_of([values, counts / 777]).choosing(columns=("a",), weights="b")).run
    np.testing.assert_allclose(weighted.mixture.means, counted.mixture.means, atol=1e-4)
    assert weighted.prepared.data.total == pytest.approx(counts.sum() ** 2 / (counts**2).sum())
    assert "effective number" in methods(weighted)


def test_heavy_tails_with_limits_in_two_columns_are_refused_by_name():
    rules = CellRules(lower_limits=frozenset({("a", 5.0), ("b", 5.0)}))
    study = study_of([two_groups(), two_groups(1)]).choosing(rules=rules)
    with pytest.raises(UserError, match="heavy tails, and limits"):
        fitted(study.setting(heavy_tails=True))
    run = found(study, highest=3)
    assert len(run.groups) == 2 and "Mendell and Elston" in methods(run)


@pytest.fixture
def awkward(tmp_path, monkeypatch):
    """A table with a limit in words, a limit in numbers, zeros and a code; and the options that say so."""
    monkeypatch.chdir(tmp_path)
    a = [f"{value}" if value > 4.5 else "<4.5" for value in two_groups()]
    b = two_groups(1).clip(max=13)
    a[:600:10] = ["0"] * 60
    b[1:600:50] = -999
    kind = np.where(np.arange(600) % 10, np.repeat(["low", "high"], 300), "none")
    pl.DataFrame({"a": a, "b": b, "kind": kind}).write_csv("t.csv")
    return ["t.csv", "--apart", "a", 0, "--missing", -999, "--upper-limit", "b", 13, "--truth", "kind", "--kmeans"]


def test_special_values_reach_the_labels_the_model_the_project_and_the_command(cli, awkward):
    first = cli("fit", *awkward, "--labels", "fit.csv", "--model", "m.json", "--save", "p.gmmstudio", "--json")
    assert first["groups"][2] == {"name": "a = 0", "components": [], "weight": 0.1, "size": 60}
    assert sum(group["weight"] for group in first["groups"]) == pytest.approx(1)
    assert (first["truth"]["ari"], np.sum(first["truth"]["confusion"]), first["warnings"]) == (1, 600, [])
    labels = pl.read_csv("fit.csv", infer_schema_length=None)
    assert labels["cluster"].to_list() == labels["kind"].replace_strict({"low": 1, "high": 2, "none": 3}).to_list()
    np.testing.assert_allclose(labels.select("p_1", "p_2", "p_3").sum_horizontal(), 1)
    cli("apply", "m.json", "t.csv", "--labels", "applied.csv")
    assert pl.read_csv("applied.csv", infer_schema_length=None).equals(labels.drop("kmeans_cluster"))
    assert cli("export", "p.gmmstudio", "--json") == first
    run = finish(open_project(Path("p.gmmstudio"))).study.run
    assert cli(*command_for(run, "kind", 0.9)[1:], "--json") == first
    for words in (
        "600 observations, 540 were",
        "a is 0 formed a group",
        "missing: -999.",
        "b at or above 13",
        "“<4.5” is a",
    ):
        assert words in methods(run)
    assert "for lack of" not in methods(run)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lower-limit", "b", "low"], "not a usable number"),
        (["--lower-limit", "b", "nan"], "not a usable number"),
        (["--lower-limit", "b", 20], "must be below"),
        (["--lower-limit", "kind", 1], "not a fitted column"),
        (["--upper-limit", "b", 12], "only one"),
        (["--apart", "b", 777], "No row has 777"),
    ],
)
def test_special_values_that_cannot_be_used(cli, awkward, words, message):
    assert message in cli("fit", *awkward, *words, status=2)


def test_classes_have_their_own_bars_and_a_limit_has_a_mark():
    table = finish(read_table("size,freq\n1-2,5\n2-4,20\n4-8,40\n8-16,25\n16-32,10\n"))
    prepared = prepared_of(Study.of(table).with_scale("size", "log"))
    edges, heights = bars(column_projection(prepared))
    np.testing.assert_allclose(np.exp(edges), [1, 2, 4, 8, 16, 32])
    np.testing.assert_allclose(heights * np.diff(edges), [0.05, 0.2, 0.4, 0.25, 0.1])
    run = fitted(study_of(two_groups()).choosing(rules=CellRules(lower_limits=frozenset({("a", 5.0)})))).run
    scene = compose(PlotRequest(Projections(run.prepared), View(), run, 0).context((600, 400)))
    share = np.mean(two_groups() <= 5)
    assert scene.named("limit")[-1].text == f"<5: {share:.0%}"
    edges, heights = bars(column_projection(run.prepared))
    assert heights @ np.diff(edges) == pytest.approx(1 - share)


def test_the_textbook_m_step_is_not_shown_for_intervals():
    study = study_of(two_groups()).choosing(rules=CellRules(lower_limits=frozenset({("a", 5.0)})))
    run = fitted(study).run
    request = PlotRequest(Projections(run.prepared), View(half_steps=True), run, 1)
    assert "arg" in explain(request, 0).formulas[0]

"""Counts and subjects from the file to every output, and the report in Word."""

from pathlib import Path

import docx
import numpy as np
import polars as pl
import pytest

from gmm_studio.data import samples
from gmm_studio.data.reading import read_table
from gmm_studio.export.model import read_model
from gmm_studio.study.jobs.applying import applied_run
from gmm_studio.work import finish

near = pytest.approx


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(columns):
    pl.DataFrame(dict(columns)).write_csv("t.csv")
    return "t.csv"


def codes(found):
    return [warning["code"] for warning in found["warnings"]]


@pytest.mark.parametrize(("make", "code"), [(samples.eggs, "events"), (samples.memory, "subjects")])
def test_the_design_is_seen_and_reaches_the_project_the_model_and_the_report(cli, make, code):
    table = written(make(np.random.default_rng(1)))
    files = "--labels", "fit.csv", "--save", "p.gmmstudio", "--model", "m.json", "--report", "r.docx"
    found = cli("fit", table, "--kmeans", *files, "--json")
    assert code in codes(found) and code in found
    assert code not in cli("fit", table, "--as-written", "-k", 1, "--json")
    assert cli("export", "p.gmmstudio", "--json") == found
    cli("apply", "m.json", table, "--labels", "applied.csv")
    assert pl.read_csv("applied.csv")["p_1"].to_numpy() == near(pl.read_csv("fit.csv")["p_1"].to_numpy(), abs=1e-8)
    report = docx.Document("r.docx")
    assert report.tables[0].cell(1, 1).text.startswith(f"{found['weights'][0]:.1%}")
    assert len(report.inline_shapes) > 1


def test_a_subject_has_one_label_and_one_value_of_an_outcome(cli):
    columns = dict(samples.memory(np.random.default_rng(1)))
    columns["mood"] = np.random.default_rng(0).normal(size=len(columns["year"]))
    words = "fit", written(columns), "--columns", "memory", "--subject", "patient", "--time", "year"
    found = cli(*words, "--labels", "rows.csv", "--subject-labels", "subjects.csv", "--json")
    subjects = pl.read_csv("subjects.csv").select("patient", "cluster")
    assert found["subjects"] == len(subjects) == sum(found["sizes"]) == 120
    assert pl.read_csv("rows.csv").select("patient", "cluster").unique(maintain_order=True).equals(subjects)
    assert "mood must have one value for each subject" in cli(*words, "--outcomes", "mood")


def test_replicates_of_one_population_are_one_group(cli):
    rng = np.random.default_rng(0)
    animals = np.arange(20).repeat(10)
    found = cli(
        "fit", written({"animal_id": animals, "x": rng.normal(rng.normal(50, 5, 20)[animals])}), "--find", "--json"
    )
    assert (len(found["groups"]), found["subjects"]) == (1, 20)


def test_a_counter_within_each_species_is_no_subject(cli):
    sizes = np.sort(np.random.default_rng(0).normal(30, 5, (4, 30))).ravel()
    columns = {"species": np.repeat([*"abcd"], 30), "index": np.tile(np.arange(1, 31), 4), "size": sizes}
    assert "subjects" not in cli("fit", written(columns), "-k", 1, "--json")


@pytest.mark.parametrize(("name", "is_a_subject"), [("animal_id", True), ("species_id", False), ("zipcode", False)])
def test_the_code_of_a_kind_or_a_place_is_no_subject(cli, name, is_a_subject):
    rng = np.random.default_rng(0)
    columns = {name: np.arange(101, 113).repeat(6), "mass": rng.normal(rng.normal(50, 9, 12).repeat(6))}
    assert ("subjects" in cli("fit", written(columns), "-k", 1, "--json")) == is_a_subject


def test_a_wide_table_is_stacked_with_its_times(cli):
    rng = np.random.default_rng(0)
    levels = rng.normal(30, 3, 60)
    columns = {f"week{week}": rng.normal(levels - 0.5 * week) for week in (0, 4, 12)}
    found = cli("fit", written(columns), "--stack", *columns, "-k", 1, "--json")
    assert (found["subjects"], found["means"][0][1]) == (60, near(-0.5, abs=0.05))


def test_the_verdict_says_when_counts_do_not_fit(cli):
    table = written(samples.eggs(np.random.default_rng(1)))
    assert "differ from what the model expects" in cli("fit", table, "-k", 1, "--poisson")
    assert "differ from what the model expects" not in cli("fit", table)


def test_a_fit_that_is_mostly_background_is_no_answer(cli):
    rng = np.random.default_rng(0)
    table = written({"x": np.append(rng.normal(50, 1, 100), rng.uniform(0, 100, 200))})
    assert cli("fit", table, "-k", 1, "--background").startswith("This model does not describe these data.")


def test_a_saved_model_keeps_the_interval_of_its_cutoff(cli):
    rng = np.random.default_rng(0)
    table = written({"x": rng.normal(np.repeat([10, 14], 150))})
    found = cli(
        "fit", table, "--covariance", "tied", "--bootstrap", 30, "--model", "m.json", "--labels", "l.csv", "--json"
    )
    applied = finish(applied_run(read_model(Path("m.json")), "m.json", finish(read_table(Path(table)))))
    assert applied.summary.cutoff_values.limits.tolist() == found["cutoff_intervals"]
    labels = pl.read_csv("l.csv")
    assert (labels["grey_zone"] == labels["p_1"].is_between(0.1, 0.9)).all() and labels["grey_zone"].sum() > 5


def test_a_whole_level_has_no_decimal(cli):
    table = written({"x": np.random.default_rng(0).normal(np.tile([0, 6], 60)), "site": np.repeat([1.0, 2.0], 60)})
    assert [*cli("fit", table, "--by", "site", "--json")["by"]["levels"]] == ["1", "2"]
    assert cli("fit", table, "--columns", "x", "--keep", "site", "1.0", "--json")["rows_used"] == 60

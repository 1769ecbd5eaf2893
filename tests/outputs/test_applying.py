"""A saved model on a new batch."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from gmm_studio.data.reading import read_table, table_of
from gmm_studio.data.samples import sample_table
from gmm_studio.export.model import read_model
from gmm_studio.results.cards import card_of
from gmm_studio.results.subject import Subject
from gmm_studio.study.jobs.applying import applied_run
from gmm_studio.study.study import Study
from gmm_studio.study.view import View
from gmm_studio.work import finish


def batch(share, rows=400, shift=0, apart=12):
    upper = np.arange(rows) < share * rows
    return np.random.default_rng(rows).normal(20 + shift + apart * upper)


@pytest.fixture
def saved(cli, tmp_path):
    def fit(columns, *words):
        pl.DataFrame(columns).write_csv(tmp_path / "first.csv")
        cli("fit", tmp_path / "first.csv", *words, "--starts", 4, "--model", tmp_path / "model.json")
        return tmp_path / "model.json"

    return fit


def applied(path, values):
    return finish(applied_run(read_model(path), path.name, table_of("new", {"x": values})))


def test_a_new_batch_has_its_own_shares_with_intervals(saved):
    run = applied(saved({"x": batch(0.5)}), batch(0.1, 200))
    counted = binomtest(20, 200).proportion_ci(method="wilson")
    assert run.summary.share_values[1] == pytest.approx(0.1)
    assert run.summary.shares.limits[1] == pytest.approx([counted.low, counted.high], abs=0.005)
    assert not run.warnings()
    card = card_of("groups", Subject.of(Study.of(run.prepared.table), run, View()))
    rows = {row[0]: row[1:] for block in card.blocks for row in getattr(block, "rows", ())}
    assert rows["Share"][1].startswith("10.0% (6.4%") and rows["Share in the saved model"][1] == "50.0%"


def test_where_groups_overlap_its_shares_are_not_pulled_towards_the_old_ones(saved):
    run = applied(saved({"x": batch(0.5, 20_000, apart=2.5)}), batch(0.1, 5_000, apart=2.5))
    assert run.summary.share_values[1] == pytest.approx(0.1, abs=0.015)
    assert run.summary.sizes[1] / 5_000 > 0.15


def test_a_batch_that_has_drifted_is_said_to(saved):
    (notice,) = applied(saved({"x": batch(0.5)}), batch(0.5, 200, shift=1)).warnings()
    assert notice.code == "unlike" and "x is higher, lower" in str(notice.message)


def test_a_level_is_known_in_any_case_and_a_new_one_is_named(cli, saved, tmp_path):
    first = {"x": np.append(batch(0.1, apart=4), batch(0.9, apart=4)), "site": ["N"] * 400 + ["S"] * 400}
    model = saved(first, "--columns", "x", "--by", "site")
    pl.DataFrame({"x": [22.0, 22.0, 22.0], "site": ["n", "S", "east"]}).write_csv(tmp_path / "new.csv")
    cli("apply", model, tmp_path / "new.csv", "--labels", tmp_path / "out.csv")
    assert pl.read_csv(tmp_path / "out.csv")["p_2"].to_list() == pytest.approx([0.1, 0.9, 0.5], abs=0.1)
    run = finish(applied_run(read_model(model), model.name, finish(read_table(tmp_path / "new.csv"))))
    assert [(one.code, "no shares for east in site" in str(one.message)) for one in run.warnings()] == [
        ("unseen_level", True)
    ]


@pytest.mark.parametrize("name", ["=x", "-log10(p)", "'quoted"])
def test_the_programs_own_labels_file_can_be_labelled_again(cli, saved, tmp_path, name):
    model = saved({name: batch(0.5)}, "--labels", tmp_path / "labels.csv")
    cli("apply", model, tmp_path / "labels.csv", "--labels", tmp_path / "again.csv")
    first, again = (pl.read_csv(tmp_path / file) for file in ("labels.csv", "again.csv"))
    assert again.columns[0] == first.columns[0]
    assert again[:, len(first.columns)].to_list() == first["cluster"].to_list()


def test_a_models_own_rows_resemble_it_however_badly_it_fits(cli, tmp_path):
    table = sample_table("faithful")
    cli("fit", "--sample", "faithful", "-k", 1, "--model", path := tmp_path / "m.json")
    assert finish(applied_run(read_model(path), path.name, table)).warnings() == ()
    later = table_of("new", {"eruptions": table.numbers("eruptions"), "waiting": table.numbers("waiting") + 15})
    assert [one.code for one in finish(applied_run(read_model(path), path.name, later)).warnings()] == ["unlike"]


def test_an_empty_column_of_answers_is_labelled_from_the_others(cli, tmp_path):
    cli("fit", "--sample", "symptoms", "--starts", 4, "--model", tmp_path / "m.json", "--labels", tmp_path / "t.csv")
    frame = pl.read_csv(tmp_path / "t.csv")
    first = read_model(tmp_path / "m.json").design.questions[0].name
    frame.drop("^(cluster|p_).*$").with_columns(pl.lit(None).alias(first)).write_csv(tmp_path / "new.csv")
    cli("apply", tmp_path / "m.json", tmp_path / "new.csv", "--labels", tmp_path / "out.csv")
    assert (pl.read_csv(tmp_path / "out.csv")["cluster"] == frame["cluster"]).mean() > 0.85

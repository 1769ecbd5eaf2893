"""With nothing touched: what the file settles is done, what it does not is asked, and a clean table is left alone."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import CLEAN_COLUMNS, clean_column, fitted, prepared_of, said

from gmm_studio.data.reading import read_table, table_of
from gmm_studio.results.command import command_for
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.study.storage.project import open_project
from gmm_studio.study.study import Study
from gmm_studio.work import finish

ROWS = 400
IS_UPPER = np.arange(ROWS) % 5 < 2
NOISE = np.random.default_rng(0).normal(size=(4, ROWS))
X = (50 + 20 * IS_UPPER + 3 * NOISE[0]).round(1)
IS_LOW = X < 48
SOME = np.arange(ROWS) % 21 == 0


def study_with(**columns):
    frame = pl.DataFrame({name: [str(cell) for cell in cells] for name, cells in columns.items()})
    return Study.of(finish(read_table(frame.write_csv())))


def replaced(rows, cells, values=X):
    return np.where(rows, np.asarray(cells).astype(str), values.astype(str))


@pytest.fixture
def fit(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(columns, *words, status=0):
        pl.DataFrame(columns).write_csv("t.csv")
        return cli("fit", "t.csv", "--starts", 6, *words, "--json", status=status)

    return run


SETTLED = {
    "a code below": ("missing_code", {"x": np.where(SOME, -999, X)}),
    "a code above": ("missing_code", {"x": np.where(SOME, 9999, X)}),
    "a slipped point": ("outlier", {"x": np.where(np.arange(ROWS) == 7, 10 * X, X)}),
    "a stray value": ("outlier", {"x": np.where(np.arange(ROWS) == 7, -2345.6, X)}),
    "a floor": ("pile", {"x": X.clip(48)}),
    "a limit as a word": ("text_cells", {"x": replaced(IS_LOW, "<LOD")}),
    "a limit as a negative": ("limits", {"x": np.where(IS_LOW, -48, X)}),
    "a limit in the next column": ("limits", {"x": X.clip(48), "remark": np.where(IS_LOW, "<", "")}),
    "units in the next column": ("units", {"x": np.where(SOME, X / 1000, X), "unit": np.where(SOME, "g/L", "mg/L")}),
}


@pytest.mark.parametrize("name", SETTLED)
def test_what_the_file_settles_is_done_and_recorded_everywhere(cli, fit, name):
    code, columns = SETTLED[name]
    first = fit(columns, "--save", "p.gmmstudio", "--model", "m.json", "--labels", "fit.csv")
    assert (first["weights"], sum(first["means"], [])) == (
        pytest.approx([0.6, 0.4], abs=0.01),
        pytest.approx([50, 70], abs=0.5),
    )
    (warning,) = first["warnings"]
    assert warning["code"] == code
    study = finish(open_project(Path("p.gmmstudio"))).study
    assert warning["message"] in methods(study.run)
    assert cli(*command_for(study.run, None, 0.9)[1:], "--json")["means"] == first["means"]
    cli("apply", "m.json", "t.csv", "--labels", "applied.csv")
    assert Path("applied.csv").read_bytes() == Path("fit.csv").read_bytes()


@pytest.mark.parametrize("name", SETTLED)
def test_undo_and_the_flag_take_the_table_as_written(fit, name):
    code, columns = SETTLED[name]
    study = study_with(**columns)
    (done,) = study.decisions.notices
    undone = study.fixed(done.fixes[0])
    written = study.table.numbers("x")
    data = prepared_of(undone).data
    assert data.bounds is None and data.values[0].tolist() == written[~np.isnan(written)].tolist()
    (offer,) = undone.decisions.notices
    assert (offer.code, offer.is_done, undone.fixed(offer.fixes[0]).choice) == (code, False, study.choice)
    assert fit(columns, "--as-written", "-k", 1)["means"] == [[pytest.approx(np.nanmean(written))]]


@pytest.mark.parametrize(
    "cells",
    [
        replaced(IS_LOW, "ND<48"),
        replaced(X > 72, [f"{value} H" for value in X]),
        np.where(SOME, [f"{value / 10:.2f} cm" for value in X], [f"{value}mm" for value in X]),
    ],
    ids=["ND<", "a flag", "units"],
)
def test_a_cell_that_says_what_it_is_needs_no_decision(cells):
    run = fitted(study_with(x=cells).setting(starts=6)).run
    assert run.prepared.data.rows == ROWS
    assert run.mixture.means[:, 0] == pytest.approx([50, 70], abs=0.5)


def test_a_doubtful_word_stops_the_command_line_which_names_a_flag_for_each_reading(fit):
    columns = {"x": replaced(IS_LOW, "ND")}
    asked = fit(columns, status=2)
    assert "not detected, or not measured" in asked
    assert all(flags in asked for flags in ("--word x ND missing", "--lower-limit x 48", "--as-written-in x"))
    assert fit(columns, "--lower-limit", "x", 48, "--word", "x", "ND", "below")["rows_used"] == ROWS
    assert fit(columns, "--word", "x", "ND", "missing")["rows_used"] == ROWS - IS_LOW.sum()


def test_units_that_cannot_be_converted_are_asked_about():
    study = study_with(glucose=np.where(SOME, X / 18, X).round(2), unit=np.where(SOME, "mmol/L", "mg/dL"))
    assert "cannot be converted" in str(study.decisions.question)


def test_what_the_user_gives_is_obeyed(fit):
    found = fit({"x": np.where(SOME, -999, X)}, "--apart", "x", -999)
    assert (found["groups"][2]["size"], found["warnings"]) == (SOME.sum(), [])


def test_a_code_means_the_same_in_every_role(fit):
    other = (40 + 6 * IS_UPPER + 4 * NOISE[1]).round(1)
    clean, coded = ({"x": X, "other": np.where(SOME, code, other)} for code in (np.nan, 9999))
    for role, key in (("--outcomes", "outcomes"), ("--predictors", "predictors"), ("--adjust", "slopes")):
        found = fit(coded, role, "other")
        assert found[key] == fit(clean, role, "other")[key]
        assert "missing_code" in [warning["code"] for warning in found["warnings"]]
    assert fit(coded, "--as-written", "--outcomes", "other", "--missing-in", "other", 9999)["outcomes"]["other"][
        "means"
    ] == pytest.approx([40, 46], abs=1)


def test_a_titre_keeps_its_logarithm_when_it_is_named(fit):
    titres = {"titre": 10 * 2 ** np.floor(1.5 + 4 * IS_UPPER + 0.7 * NOISE[0]).clip(0)}
    assert fit(titres, "--columns", "titre")["cutoffs"] == fit(titres)["cutoffs"] > [40]


def test_true_powers_of_two_are_not_titres():
    ploidy = 2 ** np.random.default_rng(0).choice(5, 200, p=[0.1, 0.4, 0.3, 0.15, 0.05])
    assert prepared_of(study_with(level=ploidy)).data.bounds is None


def test_a_pile_in_the_middle_is_only_named():
    study = study_with(x=np.append(X, [60.05] * 80))
    (notice,) = study.decisions.notices
    assert (notice.code, notice.is_done, study.decisions.question) == ("pile", False, None)
    assert [str(fix.text) for fix in notice.fixes] == ["A group of its own", "It means missing"]


@pytest.mark.parametrize(("name", "turn", "start"), [("direction", 360, 0), ("angle", 360, -180), ("hour", 24, 0)])
def test_a_circle_is_cut_at_its_emptiest_place(name, turn, start):
    along = (0.3 * IS_UPPER + 0.03 * NOISE[0]) % 1
    study = study_with(**{name: (start + turn * along).round(2)})
    assert "wrap round" in said(study)
    assert sorted(fitted(study.setting(starts=6)).run.summary.sizes) == [160, 240]


def test_degrees_with_no_telling_name_are_asked_about():
    assert study_with(a=(360 * ((0.3 * IS_UPPER + 0.03 * NOISE[0]) % 1)).round(2)).decisions.question


@pytest.mark.parametrize("words", [("0", "1"), ("no", "yes"), ("never", "sometimes", "often"), "12345"])
def test_items_are_answers_also_beside_an_age(words):
    rng = np.random.default_rng(0)
    items = {f"q{n}": np.array([*words])[rng.binomial(len(words) - 1, 0.15 + 0.7 * IS_UPPER)] for n in range(6)}
    study = study_with(age=(40 + 9 * NOISE[1]).round(), **items)
    assert study.choice.categories == tuple(items)
    assert "fitted as categories" in said(study)


def test_stated_errors_are_used_but_a_persons_own_sd_is_none():
    errors = np.abs(1 + 0.3 * NOISE[1]).round(2)
    assert study_with(age=X, **{"age 2σ": errors}).choice.errors_are == "2sd"
    choice = study_with(RT=10 * X, RT_sd=(120 * errors).round(1)).choice
    assert (choice.columns, choice.errors) == (("RT", "RT_sd"), frozenset())


def test_a_surveys_weights_are_used_as_weights():
    choice = study_with(x=X, **{"survey weight": np.exp(0.3 * NOISE[1]).round(3)}).choice
    assert (choice.columns, choice.weights) == (("x",), "survey weight")


HUMP = np.array([1, 3, 9, 20, 31, 22, 11, 4, 1, 0])
CLASSES = np.arange(12.5, 60, 5)


@pytest.mark.parametrize(
    ("columns", "total"),
    [
        ({"length": CLASSES, "2019": HUMP}, HUMP.sum()),
        ({"length": CLASSES, "May": HUMP, "June": 2 * HUMP}, 3 * HUMP.sum()),
        ({"month": np.repeat(["May", "June"], 10), "length": [*CLASSES] * 2, "n": [*HUMP] * 2}, 2 * HUMP.sum()),
        ({"length": CLASSES, "density": HUMP / HUMP.sum() / 5}, None),
    ],
    ids=["any name", "several columns", "long form", "a density"],
)
def test_a_table_of_how_common_each_value_is(fit, columns, total):
    found = fit(columns, "-k", 1)
    assert (found["columns"], found["means"]) == (["length"], [[pytest.approx(np.average(CLASSES, weights=HUMP))]])
    assert total in (None, found["observations"])


def test_samples_side_by_side_are_stacked_but_a_length_beside_some_ages_is_not(fit):
    shorter = np.where(np.arange(ROWS) < 150, np.random.default_rng(1).permutation(X), np.nan)
    assert fit({"north": X, "south": shorter})["rows_used"] == ROWS + 150
    assert fit({"length": X, "age": (shorter / 10).round(1)})["columns"] == ["length", "age"]


def test_groups_that_only_repeat_a_column_are_said_to(fit):
    columns = {"analyte": np.where(IS_UPPER, "Na", "K"), "x": X}
    assert [warning["code"] for warning in fit(columns)["warnings"]] == ["repeats"]
    assert fit(columns, "--truth", "analyte")["warnings"] == []


def test_two_spellings_of_one_answer_are_one(fit):
    sites = np.array(["Biscoe", "Biscoe", "BISCOE", "R\u00e9", "R\u00e9", "Re\u0301"])[np.arange(ROWS) % 6]
    found = fit({"x": X, "site": sites}, "--by", "site")
    assert list(found["by"]["levels"]) == ["Biscoe", "R\u00e9"]
    assert [warning["code"] for warning in found["warnings"]] == ["spellings"]
    assert len(fit({"x": X, "site": sites}, "--by", "site", "--as-written")["by"]["levels"]) == 4


@pytest.mark.parametrize("seed", range(5))
def test_a_clean_column_is_left_alone(seed):
    for kind in CLEAN_COLUMNS:
        decisions = Study.of(table_of("t", {"x": clean_column(kind, seed)})).decisions
        may_be = ["events"] if kind in ("counts", "skewed and rounded") else []  # small whole numbers from 0
        assert ([own.code for own, _ in decisions.taken] in ([], may_be), decisions.question) == (True, None), kind

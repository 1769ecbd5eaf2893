"""Numbers that a model could get wrong with no sign of it."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import found
from scipy.special import expit

near = pytest.approx


@pytest.fixture
def fit(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(columns, *words):
        pl.DataFrame(columns).write_csv("t.csv")
        return cli("fit", "t.csv", *words, "--json")

    return run


def serosurvey(effect, rows=2_000):
    rng = np.random.default_rng(0)
    z = rng.normal(size=rows)
    return {"x": 2.6 * (rng.random(rows) < expit(effect * z)) + 0.5 * z + rng.normal(size=rows), "z": z}


def test_an_adjuster_that_moves_the_shares_leaves_the_slope_and_the_odds_right(cli, fit):
    saved = "--labels", "fit.csv", "--model", "m.json", "--save", "p.gmmstudio"
    first = fit(serosurvey(1), "--adjust", "z", "--predictors", "z", "--starts", 8, *saved)
    assert first["slopes"]["z"][0] == [near(0.5, abs=0.08)]
    low, high = first["predictors"]["z"]["intervals"][1]
    assert 2 < low < np.e < high < 4
    assert cli("export", "p.gmmstudio", "--json") == first
    cli("apply", "m.json", "t.csv", "--labels", "applied.csv")
    assert Path("applied.csv").read_bytes() == Path("fit.csv").read_bytes()
    assert fit(serosurvey(1), "--adjust", "z", "--fixed-shares", "--starts", 8)["slopes"]["z"][0][0] > 0.8


def test_shares_stay_fixed_where_the_adjuster_does_not_move_them(fit):
    words = "--adjust", "z", "--starts", 8
    assert fit(serosurvey(0, 600), *words) == fit(serosurvey(0, 600), *words, "--fixed-shares")


def test_moving_shares_with_a_background_and_intervals(fit):
    columns = serosurvey(1.5, 500)
    columns["x"][:20] = np.linspace(-15, 18, 20)
    first = fit(columns, "--adjust", "z", "--background", "--starts", 8, "--bootstrap", 10)
    assert first["background"] == near(0.04, abs=0.02) and first["intervals"]["failed"] < 5
    assert first["slopes"]["z"][0] == [near(0.5, abs=0.2)]


@pytest.mark.parametrize("seed", range(3))
def test_strays_do_not_merge_clear_groups(seed):
    rng = np.random.default_rng(seed)
    values = np.append(rng.normal(np.repeat([20, 25], 270)), rng.uniform(0, 45, 60))
    run = found(values.round(2))
    assert run.grouped.centres[:, 0] == near([20, 25], abs=0.4)


def test_a_range_chooses_the_best_of_its_own_table_and_both_have_one_bic(fit):
    rng = np.random.default_rng(3)
    values = np.exp(np.concatenate([rng.normal(2, 0.5, 200), rng.normal(3.6, 0.3, 100), rng.normal(1.9, 0.02, 25)]))
    first = fit({"x": values.round(3)}, "--log", "x", "-k", "1-4", "--model-table")
    best = min((row for row in first["model_table"] if not row["collapsed"]), key=lambda row: row["bic"])
    assert (best["k"], best["bic"], best["bic_original"]) == (
        first["k"],
        near(first["bic"]),
        near(first["bic_original"]),
    )


IS_UPPER = np.arange(300) % 2
NOISE = np.random.default_rng(0).normal(size=(3, 300))
X = 10 + 8 * IS_UPPER + NOISE[0]
AGE = 40 + 5 * IS_UPPER + 8 * NOISE[1]


def test_a_predictor_in_small_units_has_its_odds_for_a_step_that_suits_it(fit):
    usual, small = (
        fit({"x": X, "dose": AGE * unit}, "--predictors", "dose", "--starts", 4)["predictors"]["dose"]
        for unit in (1, 1e-4)
    )
    assert (usual["per"], small["per"], small["odds_ratios"]) == (1, near(1e-4), near(usual["odds_ratios"]))


def test_only_the_predictor_that_parts_the_groups_is_blamed(fit):
    columns = {"x": X, "age": AGE, "ward": np.where(IS_UPPER, "east", "west")}
    both = fit(columns, "--predictors", "age", "ward", "--starts", 4)["predictors"]
    assert "error" in both["ward"]
    assert both["age"] == fit(columns, "--predictors", "age", "--starts", 4)["predictors"]["age"]


def test_a_level_with_one_row_has_a_wide_interval(fit):
    plates = np.array(["A", "B"])[np.arange(300) // 150]
    plates[7] = "C"
    first = fit({"x": X, "plate": plates}, "--adjust", "plate", "--starts", 4, "--bootstrap", 30)
    widths = {name: np.ptp(limits[0][0]) for name, limits in first["intervals"]["shifts"]["plate"].items()}
    assert widths["C"] > 3.5 > 1 > widths["B"]


def test_classes_that_the_answers_cannot_determine_have_no_estimates(cli, fit):
    answers = {name: (noise + IS_UPPER > 0.5).astype(int) for name, noise in zip("ab", NOISE)}
    first = fit(answers, "--categories", "a", "b", "--starts", 4)
    assert (first["weights"], first["categories"]["a"]["probabilities"][0]) == ([None] * 2, [None] * 2)
    assert "unidentified" in [one["code"] for one in first["warnings"]]
    cli("fit", "t.csv", "--categories", "a", "b", "--starts", 4, "--report", "r.html", "--plot", "p.svg")
    assert "nan%" not in Path("r.html").read_text("utf-8") + Path("p.svg").read_text("utf-8")

"""Which columns are measurements."""

import numpy as np
import pytest

from gmm_studio.data.kinds import reason_for
from gmm_studio.data.reading import table_of
from gmm_studio.data.table import Kind
from gmm_studio.study.decisions.listing import first_choice
from gmm_studio.study.study import Study

ROWS = 120
RNG = np.random.default_rng(0)
NORMAL = RNG.normal(50, 5, ROWS).round(2)
SMALL = RNG.gamma(4, 0.2, ROWS).round(3)
EVEN = RNG.uniform(0, 2000, (2, ROWS)).round(1)


def whole(low, high):
    return np.random.default_rng(high).integers(low, high + 1, ROWS)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("sex", whole(1, 2), Kind.ANSWER),
        ("FAM", whole(0, 1), Kind.ANSWER),
        ("arm", whole(1, 3), Kind.ANSWER),
        ("site", whole(1, 7), Kind.ANSWER),
        ("Month", whole(1, 12), Kind.DATE),
        ("capture_day", whole(1, 31), Kind.DATE),
        ("ObjectNumber", np.arange(ROWS) % 25 + 1, Kind.ID),
        ("ImageNumber", np.arange(ROWS) // 25 + 1, Kind.ID),
        ("spot", np.delete(np.arange(ROWS + 10), np.arange(10) * 7), Kind.ID),
        ("brood", 501 + np.cumsum(1 + (np.arange(ROWS) % 3 == 0) * whole(1, 4)), Kind.ID),
        ("location", np.random.default_rng(0).permutation(ROWS) % 64 + 1, Kind.ID),
        ("Centroid X µm", EVEN[0], Kind.POSITION),
        ("Location_Center_Y", EVEN[0], Kind.POSITION),
        ("X_IMAGE", EVEN[0], Kind.POSITION),
        ("fish.id", 1992 + np.arange(ROWS) / 1e4, Kind.ID),
        ("location", 1_000 + 70 * (np.arange(ROWS) * 7 % 37), Kind.ID),
        ("Time", np.arange(ROWS) * 0.37, Kind.DATE),
        ("SampleDate", 37_000 + whole(0, 900), Kind.DATE),
        ("Latitude", NORMAL, Kind.POSITION),
        *(
            (name, SMALL, Kind.ERROR)
            for name in ("age_err", "e_age", "ageSE", "Age 2σ", "±1s", "Error", "age error (%)", "s[age]")
        ),
        # These only look like the others.
        ("rating", whole(1, 5), Kind.NUMBER),
        ("days to flowering", whole(1, 31), Kind.NUMBER),
        ("number of eggs", np.sort(whole(0, 9)), Kind.NUMBER),
        ("CopyNumber", whole(0, 9), Kind.NUMBER),
        ("experience", np.repeat(whole(1, 30)[:12], 10) + np.arange(ROWS) % 10, Kind.NUMBER),
        ("Errors", whole(0, 9), Kind.NUMBER),
        ("duration", SMALL, Kind.NUMBER),
        ("texture_sd", SMALL, Kind.NUMBER),
        ("StdDev", SMALL, Kind.NUMBER),
        ("error", SMALL - 1, Kind.NUMBER),
        ("x", EVEN[0], Kind.NUMBER),
        *(
            (name, (NORMAL[::-1] / 2).round(), Kind.NUMBER)
            for name in ("Barthel index", "income per year", "colonies per plate", "Days of treatment", "Stroop errors")
        ),
        *((name, SMALL, Kind.NUMBER) for name in ("P300 lat", "Se", "NO", "BX", "Time")),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_only_a_measurement_is_ticked_and_the_rest_say_why(name, values, kind):
    table = table_of("t", {"age": NORMAL, name: values})
    assert table.column(name).kind is kind
    assert first_choice(table).columns == (("age", name) if kind is Kind.NUMBER else ("age",))
    assert bool(reason_for(table.column(name))) == (kind is not Kind.NUMBER)


def test_bare_x_and_y_are_positions_only_if_even_and_beside_a_measurement():
    assert first_choice(table_of("t", {"X": EVEN[0], "Y": EVEN[1], "Area": NORMAL})).columns == ("Area",)
    assert first_choice(table_of("t", {"X": EVEN[0], "Y": EVEN[1]})).columns == ("X", "Y")
    assert first_choice(table_of("t", {"x": NORMAL, "y": SMALL, "z": EVEN[0]})).columns == ("x", "y", "z")


def test_a_surveys_own_records_and_a_nearly_empty_column_are_not_ticked():
    records = {"StartDate": ["2030-01-02"] * ROWS, "Progress": whole(90, 100), "Duration (in seconds)": whole(99, 900)}
    rare = np.where(np.arange(ROWS) % 12, np.nan, SMALL)
    assert first_choice(table_of("t", {**records, "Q1": NORMAL, "Q2": rare})).columns == ("Q1",)


def test_a_change_of_kind_moves_the_tick_and_makes_an_outcome_a_category(cli, tmp_path):
    study = Study.of(table_of("t", {"age": NORMAL, "ward": whole(1, 5), "sex": whole(1, 2)}))
    assert study.with_kind("ward", "answer").with_kind("sex", "measurement").choice.columns == ("age", "sex")
    rows = np.column_stack([NORMAL + 40 * (np.arange(ROWS) % 2), whole(1, 5), whole(1, 2)])
    np.savetxt(path := tmp_path / "t.csv", rows, "%g", ",", header="age,ward,sex", comments="")
    assert cli("fit", path, "--kind", "ward", "answer", "--json")["columns"] == ["age"]
    outcomes = cli("fit", path, "--kind", "ward", "answer", "--outcomes", "ward", "sex", "--json")["outcomes"]
    assert (outcomes["ward"]["categories"], outcomes["sex"]["categories"]) == (list("12345"), list("12"))
    assert outcomes["sex"]["means"] == pytest.approx(np.array(outcomes["sex"]["shares"]) @ [1, 2])

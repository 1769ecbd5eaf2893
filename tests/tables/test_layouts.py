"""Sheets with several blocks, plates, and the headers of instruments and surveys."""

import csv
import datetime
import io

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from gmm_studio.data.reading import how_read, read_table
from gmm_studio.data.table import ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.study.decisions.listing import first_choice
from gmm_studio.work import finish

RNG = np.random.default_rng(0)
VALUES = RNG.normal([170, 60], 9, (24, 2)).round(1)
WELLS = RNG.uniform(0.1, 2, (2, 8, 12)).round(2)
NAMES = ["name", "a", "b"]
ROWS = [[f"S{place}", *pair] for place, pair in enumerate(VALUES.tolist())]
BARE = VALUES.tolist()
OTHER = [[name, round(a + 50, 1), b] for name, a, b in ROWS]
SUMMARY = [[], [], ["Mean", 170.5], ["SD", 9.5], ["Min", 150.5], ["Max", 190.5]]
WAYS = ["commas", "german", "tabs in utf-16", "blank rows", "workbook"]


def beside(left, right):
    width = max(map(len, left)) + 1
    right = [*right, *[[]] * len(left)]
    return [[*one, *[""] * (width - len(one)), *other] for one, other in zip(left, right)]


def plate(values, *end):
    return [["", *range(1, 13)], *([letter, *row, *end] for letter, row in zip("ABCDEFGH", values.tolist()))]


def saved(rows, way, folder):
    if way == "workbook":
        with xlsxwriter.Workbook(path := folder / "t.xlsx") as book:
            sheet = book.add_worksheet()
            for place, row in enumerate(rows):
                sheet.write_row(place + 1, 2, row)
        return path
    if way == "german":
        rows = [[str(cell).replace(".", ",") for cell in row] for row in rows]
    text = io.StringIO()
    separator = {"german": ";", "tabs in utf-16": "\t"}.get(way, ",")
    csv.writer(text, delimiter=separator, lineterminator="\r\n" * (1 + (way == "blank rows"))).writerows(rows)
    (path := folder / "t.csv").write_bytes(text.getvalue().encode("utf-16" if "16" in way else "cp1252"))
    return path


@pytest.fixture(params=WAYS)
def read(request, tmp_path):
    return lambda rows, **options: finish(read_table(saved(rows, request.param, tmp_path), ReadOptions(**options)))


def ticked(table):
    return np.array([table.numbers(name)[table.is_data] for name in first_choice(table).columns]).T


ONE_TABLE = {
    "a summary beside": beside([NAMES, *ROWS], SUMMARY),
    "a summary beside and level": beside([NAMES, *ROWS], [["mean", "sd"], [170.5, 9.5]]),
    "a summary under": [NAMES, *ROWS, [], ["", "mean", "sd"], ["a", 170.5, 9.5], ["b", 60.5, 9.5]],
    "settings above": [
        ["Gain", 4],
        ["Rate", 10],
        ["Heat", 36.5],
        [],
        ["p", "q", "r", "s"],
        [1, 2, 3, 4],
        [],
        NAMES,
        *ROWS,
    ],
    "settings under": [NAMES, *ROWS, [], ["Heat", 36.5], ["Gain", 4], ["Rate", 10]],
    "blank rows within": [NAMES, *ROWS[:5], [], *ROWS[5:7], [], [], *ROWS[7:]],
    "a header on each page": [NAMES, *ROWS[:12], [], NAMES, *ROWS[12:]],
    "questions and tags": [NAMES, ["Name", "Height", "Weight"], ['{"ImportId":"Q"}'] * 3, *ROWS],
    "questions": [NAMES, ["What is your name?", "How tall are you?", "How heavy?"], *ROWS],
    "types and roles": [NAMES, ["string", "continuous", "continuous"], ["meta", "", ""], *ROWS],
    "units and types": [NAMES, ["", "cm", "kg"], ["", "Avg", "Smp"], *ROWS],
    "a comment": [["# Taken in May by the class"], ["# a", "b"], *BARE],
    "a comment with spaces": [["# Taken in May"], ["# a b"], ["# ---"], *BARE],
    "Min is last": [NAMES, *ROWS[:-1], ["Min", *BARE[-1]]],
    "Min and then a minimum": [NAMES, *ROWS[:-1], ["Max", *BARE[-1]], ["Min", *VALUES.min(0)]],
    "a mean is last": [NAMES, *ROWS, ["Mean", *VALUES.mean(0).round(1)]],
    "units in cells": [["Survey"], ["a", "b"], *([f"{a} cm", f"{b}kg"] for a, b in BARE)],
    "dates and a call": [
        ["a", "b", "day", "stamp", "time", "Cluster"],
        *([*row, 20240301 + i, 1700000000 + i * i, 45400 + i / 8, i % 3] for i, row in enumerate(BARE)),
    ],
}


@pytest.mark.parametrize("name", ONE_TABLE)
def test_the_table_alone_is_read(read, name):
    table = read(ONE_TABLE[name])
    assert (first_choice(table).columns, "tables" in table.found) == (("a", "b"), False)
    np.testing.assert_array_equal(ticked(table), VALUES)


SEVERAL = {
    "titled": [["Signal"], NAMES, *ROWS, [], ["Net signal"], NAMES, *OTHER],
    "touching": [["Signal"], NAMES, *ROWS, ["Net signal"], NAMES, *OTHER],
    "the same samples": [NAMES, *ROWS, [], NAMES, *OTHER],
    "wider": [NAMES, *ROWS, [], [*NAMES, "note", "more"], *([*row, "x", "y"] for row in OTHER)],
    "narrower": [NAMES, *ROWS, [], ["c", "d"], *(row[1:] for row in OTHER)],
    "side by side": beside([NAMES, *ROWS], [NAMES, *OTHER]),
}


@pytest.mark.parametrize("name", SEVERAL)
def test_the_first_of_several_is_read_and_any_can_be_chosen(read, name):
    table = read(SEVERAL[name])
    np.testing.assert_array_equal(ticked(table), VALUES)
    assert "table 1 of 2" in how_read(table)
    np.testing.assert_allclose(ticked(read(SEVERAL[name], block=2)), VALUES + [50, 0])
    with pytest.raises(UserError, match="no table 3"):
        read(SEVERAL[name], block=3)


def test_names_can_be_numbers(read):
    table = read([["sample", 450, 600], *ROWS])
    assert (first_choice(table).columns, table.data_rows) == (("450", "600"), 24)
    assert read([["S", 150, 60], *ROWS]).data_rows == 25


def test_a_cell_in_another_unit_is_converted_if_metric_and_otherwise_reported(read):
    table = read([NAMES, *([name, f"{a} cm", b] for name, a, b in ROWS), ["S", "1.8 m", 60], ["T", "6 ft", 60]])
    assert (table.column("a").unit, table.column("a").text_cells.count) == ("cm", 1)
    assert table.numbers("a")[table.is_data][-2] == 180


def test_plates_are_a_row_for_each_well(read):
    rows = [
        ["Mode", "Absorbance"],
        [],
        ["Plate A"],
        *plate(WELLS[0], "OD:450"),
        [],
        ["Plate B"],
        *plate(WELLS[1], "OD:450"),
    ]
    rows[5][3] = "OVRFLW"
    table = read(rows)
    expected = np.where(np.arange(192) == 14, np.nan, WELLS.ravel())
    np.testing.assert_array_equal(ticked(table)[:, 0], expected)
    assert (table.cell("well", 14), table.cell("plate", 96), table.column("value").text_cells.count) == (
        "B3",
        "Plate B",
        1,
    )
    np.testing.assert_array_equal(ticked(read(rows, block=2))[:, 0], WELLS[1].ravel())


def test_two_readings_of_one_plate_are_not_pooled(read):
    apart = read([["Raw"], *plate(WELLS[0]), [], ["Corrected"], *plate(WELLS[1])])
    assert (apart.data_rows, apart.found["tables"]) == (96, 2)
    assert read([*plate(WELLS[0]), [], *plate(WELLS[1])]).data_rows == 192
    header, *first = plate(WELLS[0], "red")
    second = [["", *row[1:]] for row in plate(WELLS[1], "blue")[1:]]
    paired = read([header, *(row for pair in zip(first, second) for row in pair)])
    assert first_choice(paired).columns == ("red", "blue")
    np.testing.assert_array_equal(ticked(paired), WELLS.reshape(2, 96).T)


def test_a_plate_between_spaces_and_as_a_plain_table(tmp_path):
    (path := tmp_path / "t.txt").write_text("\n".join(" ".join(map(str, row)) for row in plate(WELLS[0])))
    np.testing.assert_array_equal(ticked(finish(read_table(path)))[:, 0], WELLS[0].ravel())
    path = saved(plate(WELLS[0]), "commas", tmp_path)
    np.testing.assert_array_equal(ticked(finish(read_table(path, ReadOptions(header_row=1)))), WELLS[0])


def test_warnings_labels_and_the_project(cli, tmp_path):
    def codes(*words):
        return [one["code"] for one in cli("fit", *words, "-k", 1, "--json")["warnings"]]

    path = saved(SEVERAL["titled"], "commas", tmp_path)
    assert codes(path) == ["layout"]
    assert codes(path, "--block", 2, "--labels", tmp_path / "l.csv", "--save", tmp_path / "p.gmmstudio") == []
    assert pl.read_csv(tmp_path / "l.csv").select(NAMES).rows() == list(map(tuple, OTHER))
    cli("export", tmp_path / "p.gmmstudio", "--report", tmp_path / "r.html")
    assert all(words in (tmp_path / "r.html").read_text("utf-8") for words in ("table 2 of 2", "--block 2"))
    assert codes(saved([["a", "b"], *([a, b if a > 170 else ""] for a, b in BARE)], "commas", tmp_path)) == []


def test_what_a_workbook_merges_hides_and_formats(cli, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:H1", "A title")
        sheet.write_row("B2", ["a", "b", "site", "twice", "ok", "at", "took"])
        for place, row in enumerate(BARE, 2):
            sheet.write_row(place, 1, row)
            sheet.write_row(place, 4, [2 * row[0] + place, place % 2 == 0])
            sheet.write_datetime(place, 6, datetime.time(9, place), book.add_format({"num_format": "hh:mm"}))
            sheet.write_datetime(place, 7, datetime.timedelta(hours=30), book.add_format({"num_format": "[h]:mm"}))
        sheet.merge_range("D3:D14", "north")
        sheet.merge_range("D15:D26", "south")
        sheet.set_column("E:E", options={"hidden": True})
        sheet.set_row(5, options={"hidden": True})
        for column in "BC":
            sheet.write_formula(f"{column}27", "=1/0", value="#DIV/0!")
        sheet.write("F27", True)
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    table = finish(read_table(path))
    assert (first_choice(table).columns, table.cells_of("site", 11, 3)) == (
        ("a", "b", "took"),
        ["north", "south", "south"],
    )
    said = cli("fit", path, "-k", 1, "--labels", tmp_path / "l.xlsx")
    for words in ("hidden rows (1)", "at first: twice", "error cells (2)", "(1) are skipped, such as row 27"):
        assert words in said
    first = (
        CalamineWorkbook.from_path(tmp_path / "l.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()[1]
    )
    assert first[4] is True and first[5:7] == [datetime.time(9, 2), datetime.timedelta(hours=30)]


def test_text_in_a_workbook_follows_the_rules_of_a_csv(tmp_path):
    rows = [["text", "decimals", "stored"], *[["24.535", "0,295", 24.535], ["1.200", "1,5", 1.5]] * 2]
    assert ticked(finish(read_table(saved(rows, "workbook", tmp_path))))[0].tolist() == [24535, 0.295, 24.535]

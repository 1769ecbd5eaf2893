import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from gmm_studio.data import grid as limits
from gmm_studio.data import workbooks
from gmm_studio.data.reading import how_read, read_table
from gmm_studio.data.table import AmbiguousFile, ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.study.decisions.listing import first_choice
from gmm_studio.work import finish

RNG = np.random.default_rng(0)
A = RNG.normal(170, 9, 24).round(1)
B = RNG.normal(60, 8, 24).round(2)


def body(pattern):
    return "".join(pattern.format(i=i + 1, a=a, b=b, s="FM"[i % 2]) + "\n" for i, (a, b) in enumerate(zip(A, B)))


CLEAN = "id,sex,a,b\n" + body("{i},{s},{a},{b}")
ROWS = CLEAN.split("\n", 1)[1]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def run(content, name="table.csv", **options):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return finish(read_table(path, ReadOptions(**options)))

    return run


def assert_clean(table, names=("a", "b")):
    assert (first_choice(table).columns, table.data_rows) == (names, 24)
    for name, values in zip(names, (A, B)):
        np.testing.assert_allclose(table.numbers(name)[table.is_data], values)


DIALECTS = {
    "clean": CLEAN,
    "carriage returns": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "german": GERMAN,
    "separator line": "sep=;\n" + GERMAN,
    "quoted decimal commas": "a,b\n" + body('"{a}"|"{b}"').replace(".", ",").replace("|", ","),
    "titles": "Survey, autumn term\nby the class,,,\n\n" + CLEAN,
    "settings block": "Gain,4\nRate,100\nTime,3\n\na,b\n" + body("{a},{b}"),
    "comments": "# made by an instrument\n# v2\n" + CLEAN + "# end\n",
    "two header rows": "Details,Values,Values\nsex,a,b\n" + body("{s},{a},{b}"),
    "units": "id,sex,a,b\n,,cm,kg\n" + ROWS,
    "bracketed units": "a,b\n[furlong],[stone]\n" + body("{a},{b}"),
    "totals and a footnote": CLEAN + f"Total,,{A.sum()},{B.sum()}\nMean,,1,2\n\nSource: the class\n",
    "bare totals": "a,b\n" + body("{a},{b}") + f"{A.sum():.1f},{B.sum():.2f}\n",
    "repeated header": CLEAN.replace("\n13,", "\nid,sex,a,b\n13,"),
    "stacked tables": "n,a,b\n" + body("n{i},{a},{b}").replace("\nn6,", "\n\nn,a,b\nn6,"),
    "blank rows and columns": ",,,,\n" + ",a,,b,\n" + body(",{a},,{b},\n"),
    "trailing separator": "a,b\n" + body("{a},{b},"),
    "row names": '"a" "b"\n' + body('"{i}" {a} {b}'),
    "shuffled index": ",a,b\n" + body("{i}7,{a},{b}"),
    "aligned": "   id sex       a       b\n" + body("{i:5} {s:3} {a:7} {b:7}"),
    "aligned with spaces in cells": "name      a       b\n" + body("Mr {s}{i:<2} {a:6} {b:7}"),
    "spaces and decimal commas": "a b\n" + body("{a} {b}").replace(".", ","),
    "spaces in text": "site,a,b\n" + body("site {i},{a},{b}"),
    "row names with commas": '"a","b"\n' + body('"r{i}",{a},{b}'),
    "long preamble": "".join(f"key{i}: value\n" for i in range(300)) + "a,b\n" + body("{a},{b}"),
    "long comments": "# a remark\n" * 300 + "a,b\n" + body("{a},{b}"),
    "savetxt": "# a b\n" + body("{a:.6e} {b:.6e}"),
    "signs": "a,b\n" + body("${a},{b} %"),
    "wide digits": CLEAN.replace("7", "７"),
    "dates and years": "when,year,a,b\n" + body("2024-01-{i:02},20{i:02},{a},{b}"),
    "quoted lines": "note,a,b\n" + body('"one, two\nthree ""{i}""",{a},{b}'),
    "inch marks": "size,a,b\n" + body('{i}" nail,{a},{b}'),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_a_file_as_people_save_it_equals_the_clean_one(read, name):
    assert_clean(read(DIALECTS[name]))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [(one, ("Größe", "体重")) for one in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")]
    + [("cp1252", ("Größe", "Körpergewicht")), ("cp1252", ("durée", "température °C")), ("gbk", ("身高", "体重"))],
)
def test_encodings(read, encoding, names):
    assert_clean(read((";".join(names) + "\n" + body("{a};{b}")).encode(encoding)), names)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12,345,678", "−3", "(4.5)", "1e3", "€ 7"], [1234.5, 12345678, -3, -4.5, 1000, 7]),
        (["1.234,5", "2,5", "1 234,5", "1.234", "−0,5", "1,5E2"], [1234.5, 2.5, 1234.5, 1234, -0.5, 150]),
        (["1'234.5", "2", "NA", "#N/A", "-", "null"], [1234.5, 2, np.nan, np.nan, np.nan, np.nan]),
    ],
)
def test_spellings_of_numbers(read, cells, values):
    table = read("name\tx\n" + "".join(f"n{i}\t{cell}\n" for i, cell in enumerate(cells)))
    np.testing.assert_array_equal(table.numbers("x"), values)
    assert table.column("x").text_cells is None


@pytest.mark.parametrize("place", [0, 11, 23])
@pytest.mark.parametrize("odd", ["<LOD", "about 170", "inf", "#DIV/0!", "pending", "12%", "1e400"])
@pytest.mark.parametrize("pattern", ["{a}", "{s},{a}", "{b},{a}"])
def test_text_among_numbers_is_reported(read, pattern, odd, place):
    lines = body(pattern).splitlines()
    lines[place] = pattern.format(a=odd, b=B[place], s="FM"[place % 2])
    table = read("\n".join([pattern.format(a="a", b="b", s="sex"), *lines]))
    text_cells = table.column("a").text_cells
    assert (table.data_rows, text_cells.count, text_cells.example, table.first_row + text_cells.row) == (
        24,
        1,
        odd,
        place + 2,
    )


def test_headers(read):
    assert_clean(read(body("{a},{b}")), ("Column 1", "Column 2"))
    assert_clean(read("0,1\n" + body("{a},{b}")), ("0", "1"))
    assert_clean(read("land,2019,2020\n" + body("{s},{a},{b}")), ("2019", "2020"))
    assert_clean(read("x,x\n" + body("{a},{b}")), ("x", "x (2)"))
    assert_clean(read("Body height\n" + body("{a}").replace(".", ",")), ("Body height",))
    assert read(CLEAN, header_row=0).data_rows == 25


def test_the_reading_line_says_what_was_left_out(read):
    text = how_read(read("Title\n\n" + GERMAN + "Summe;;1;2\n"))
    assert all(
        words in text for words in ("semicolons", "decimal commas", "row 3", "title rows (1)", "summary rows (1)")
    )


def test_a_last_row_that_only_looks_like_a_summary_is_data(read):
    assert_clean(read("rating,a,b\n" + body("Average,{a},{b}")))
    assert_clean(read("name,a,b\n" + body("N{i},{a},{b}").replace("N24", "Max")))


@pytest.mark.parametrize("text", ['x\n"1,234"\n"2,500"\n"3,100"\n', "n;x\na;1.234\nb;2.500\nc;3.100\n"])
def test_an_ambiguous_number_is_asked_about(read, text):
    with pytest.raises(AmbiguousFile) as doubt:
        read(text)
    assert doubt.value.options == ("decimal",)
    assert {read(text, decimal=mark).numbers("x")[0] for mark in ".,"} == {1234, 1.234}


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        ("", "t.csv", "empty"),
        ("\n\n  \n", "t.csv", "empty"),
        ("a,b\n", "t.csv", "no rows"),
        pytest.param("1.5," * 600_000, "t.csv", "characters", id="one endless line"),
        (bytes(range(256)) * 9, "t.csv", "binary"),
        (CLEAN + '25,"F,1,2\n', "t.csv", "quotation mark"),
        (CLEAN + "25,F,1,234.5,60\n", "t.csv", "Row 26 has 5 cells"),
        ("a b c\n" + body("{i} {a} {b}") + "25 3.5\n", "t.txt", "Row 26 has 2 cells"),
        ("name,a\n" + body("n{i},{a}").replace(".", ","), "t.csv", "Row 2 has 3 cells"),
        (b"PK\x03\x04broken", "t.xlsx", "damaged"),
        ("a,b\n1,2\n", "t.xlsx", "damaged"),
        (b"PAR1\x15broken", "t.parquet", "damaged"),
        (b"\x93NUMPY\x01\x00broken", "t.npy", "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(read, content, name, words):
    with pytest.raises(UserError, match=words):
        read(content, name)


@pytest.mark.parametrize(
    ("limit", "words"), [("MOST_ROWS", "rows"), ("MOST_COLUMNS", "columns"), ("MOST_CELLS", "cells")]
)
def test_limits(read, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(UserError, match=f"more than 3 {words}"):
        read(CLEAN)


def test_workbooks(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Read me", "Version", 2])
        sheet = book.add_worksheet("Data")
        for place, cells in enumerate((["a", *A], ["b", *B], ["code", *["007"] * 24])):
            sheet.write_column(3, place + 1, cells)
    table = finish(read_table(path))
    assert_clean(table)
    assert (table.reading.sheet, table.sheets, table.first_row, table.text("code")[0]) == (
        "Data",
        ("Notes", "Data"),
        5,
        "007",
    )
    with pytest.raises(UserError, match="Notes, Data"):
        finish(read_table(path, ReadOptions(sheet="Nope")))
    monkeypatch.setattr(workbooks, "MOST_WORKBOOK_BYTES", 100)
    with pytest.raises(UserError, match="limit"):
        finish(read_table(path))


def test_a_far_stray_cell_is_refused_before_memory_is_spent(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(UserError, match="cells"):
        finish(read_table(path))


def test_ods(tmp_path):
    rows = "".join(
        "<table:table-row>"
        + "".join(f'<table:table-cell office:value-type="float" office:value="{v}"/>' for v in pair)
        + "</table:table-row>"
        for pair in zip(A, B)
    )
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="S">{rows}</table:table></office:document-content>',
        )
    assert_clean(finish(read_table(path)), ("Column 1", "Column 2"))


def test_parquet_and_npy(tmp_path):
    pl.DataFrame({"a": A, "b": B, "tags": [[1]] * 24}).write_parquet(tmp_path / "t.parquet")
    assert_clean(finish(read_table(tmp_path / "t.parquet")))
    np.save(tmp_path / "t.npy", np.column_stack([A, B]).astype(">f8"))
    assert_clean(finish(read_table(tmp_path / "t.npy")), ("Column 1", "Column 2"))
    np.save(tmp_path / "t.npy", np.array([{}]), allow_pickle=True)
    with pytest.raises(UserError, match="Python objects"):
        finish(read_table(tmp_path / "t.npy"))


def test_xls():
    table = finish(read_table(Path(__file__).parents[1] / "fixtures" / "old-excel.xls"))
    assert (table.reading.sheet, table.text("code")[0], table.numbers("a")[:2].tolist()) == ("Data", "001", [1.5, 3])

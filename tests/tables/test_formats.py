"""Packed files, other programs' formats, and the kinds that are refused by name."""

import csv
import gzip
import io
import zipfile
from datetime import timedelta
from pathlib import Path

import flowio
import numpy as np
import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from gmm_studio.data import formats
from gmm_studio.data.reading import how_read, read_table
from gmm_studio.messages import UserError
from gmm_studio.study.decisions.listing import first_choice
from gmm_studio.work import finish

FRAME = pl.DataFrame({"a": [1.5, 2.25, 4.0, 8.5], "b": [7.5, 99.0, 3.5, 6.0], "sex": [1.0, 2, 2, 1]})
TEXT = FRAME.drop("sex").write_csv().encode()


@pytest.fixture
def read(tmp_path):
    def run(content, name):
        (path := tmp_path / name).write_bytes(content)
        return finish(read_table(path))

    return run


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name.replace("_", "."), member)
    return content.getvalue()


def assert_whole(table, names=("a", "b")):
    assert first_choice(table).columns == names
    assert [table.numbers(name).tolist() for name in names] == [FRAME["a"].to_list(), FRAME["b"].to_list()]


def test_packed_tables_and_their_limit(read, monkeypatch):
    assert_whole(read(gzip.compress(TEXT), "t.csv.gz"))
    assert_whole(read(zipped(t_csv=TEXT, README_txt="Hello", _DS=""), "t.zip"))
    monkeypatch.setattr(formats, "MOST_FILE_BYTES", 10_000)
    for content in (
        zipped(t_csv=TEXT * 500),
        gzip.compress(TEXT * 500),
        gzip.compress(TEXT * 500) + gzip.compress(b"1"),
    ):
        with pytest.raises(UserError, match="limit"):
            read(content, "t.gz")


@pytest.mark.parametrize("extension", ["sav", "dta"])
def test_value_labels(cli, tmp_path, extension):
    labels = {"sex": {1: "man", 2: "woman"}, "b": {99: "many"}}
    path = tmp_path / f"t.{extension}"
    getattr(pyreadstat, f"write_{extension}")(FRAME, path, variable_value_labels=labels)
    table = finish(read_table(path))
    assert_whole(table)
    assert (table.levels("sex")[0], table.numbers("sex").tolist()) == (["man", "woman"], [1, 2, 2, 1])
    assert cli("fit", path, "-k", 1, "--columns", "a", "--only", "sex", "man", "--json")["means"] == [[5]]


def test_a_declared_missing_code_and_sas(tmp_path):
    pyreadstat.write_sav(FRAME, tmp_path / "t.sav", missing_ranges={"b": [99]})
    np.testing.assert_array_equal(finish(read_table(tmp_path / "t.sav")).numbers("b"), [7.5, np.nan, 3.5, 6])
    pyreadstat.write_xport(FRAME.drop("sex"), tmp_path / "t.xpt")
    assert_whole(finish(read_table(tmp_path / "t.xpt")))


def test_fcs_has_marker_names_and_its_time_is_not_ticked(read):
    flowio.create_fcs(content := io.BytesIO(), FRAME.to_numpy().ravel(), ["FSC-A", "FL1-A", "Time"], ["", "CD4", ""])
    assert_whole(read(content.getvalue(), "t.fcs"), ("FSC-A", "CD4"))
    with pytest.raises(UserError, match="damaged"):
        read(content.getvalue()[:-20], "t.fcs")


def test_arff(read):
    head = "% made up\n@relation r\n@attribute 'a 1' numeric\n@attribute b real\n@attribute c {0,1}\n"
    head += "@attribute s string\n@attribute d date 'yyyy-MM-dd'\n@data\n"
    rows = "".join(f"{a},{b},{int(c) - 1},'x, y',?\n" for a, b, c in FRAME.rows())
    assert_whole(read((head + rows).encode(), "t.arff"), ("a 1", "b"))


def test_parquet_from_pandas(cli, tmp_path):
    path = Path(__file__).parents[1] / "fixtures" / "pandas.parquet"  # with a period, an interval and a fixed zone
    assert_whole(finish(read_table(path)))
    cli("fit", path, "-k", 1, "--labels", tmp_path / "l.parquet", "--save", tmp_path / "p.gmmstudio")
    cli("export", tmp_path / "p.gmmstudio", "--labels", tmp_path / "l.xlsx")
    assert pl.read_parquet_schema(tmp_path / "l.parquet").items() >= pl.read_parquet_schema(path).items()


def test_npy_with_many_fields_dates_and_chinese_names(tmp_path):
    fields = [
        ("身高", "f8"),
        ("体重", "f8"),
        ("day", "M8[D]"),
        *((f"note {place} " + "n" * 200, "U1") for place in range(60)),
    ]  # a header past numpy's usual limit
    array = np.zeros(4, fields)
    array["身高"], array["体重"] = FRAME["a"], FRAME["b"]
    with open(tmp_path / "t.npy", "wb") as file:
        np.lib.format.write_array(file, array, (3, 0))
    assert_whole(finish(read_table(tmp_path / "t.npy")), ("身高", "体重"))


def test_a_very_long_cell_leaves_the_processs_own_limit_as_it_was(read):
    before = csv.field_size_limit()
    assert_whole(read(FRAME.with_columns(sex=pl.Series(["w " * 200_000, "x", "y", "z"])).write_csv().encode(), "t.csv"))
    assert csv.field_size_limit() == before


@pytest.mark.parametrize(("encoding", "names"), [("cp1251", ("рост", "вес")), ("cp1250", ("długość", "ciężar"))])
def test_a_legacy_encoding_is_called_a_guess(read, encoding, names):
    table = read(TEXT.replace(b"a,b", ",".join(names).encode(encoding)), "t.csv")
    assert_whole(table, names)
    assert "a guess" in how_read(table)
    assert "a guess" not in how_read(read(TEXT, "t.csv"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "write.csv"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "write.csv"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (zipped(a_csv=TEXT, b_csv=TEXT), "a.csv, b.csv"),
        (gzip.compress(TEXT)[:-12], "damaged"),
        (b"$FL2 broken", "cannot be read"),
        (b"@relation r\n@attribute a real\n@data\nword\n", "line 4"),
    ],
    ids=range(8),
)
def test_a_refusal_names_the_cause(read, content, words):
    with pytest.raises(UserError, match=words):
        read(content, "t")


def test_html_and_xml_named_xls(read):
    rows = [("a", "b"), *FRAME.drop("sex").rows()]
    html = "".join(f"<tr><td>{a}</td><td>&nbsp;{b}</td></tr>" for a, b in rows)
    assert_whole(read(f'<html><body><table><tr><td colspan="2">Plate 1</td></tr>{html}</table>'.encode(), "t.xls"))
    xml = "".join(f"<Row><Cell><Data>{a}</Data></Cell><Cell><Data>{b}</Data></Cell></Row>" for a, b in rows)
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    sheet = f'<Worksheet ss:Name="S"><Table>{xml}</Table></Worksheet>'
    assert_whole(
        read(f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">{sheet}</Workbook>'.encode(), "t.xls")
    )


@pytest.mark.parametrize(("kind", "shown_as"), [*(("dta", f"%t{unit}") for unit in "mqwy"), ("xport", "YYQ6.")])
def test_a_date_in_any_format_is_not_fitted(tmp_path, kind, shown_as):
    path = tmp_path / f"t.{'xpt' if kind == 'xport' else kind}"
    frame = FRAME.drop("sex").with_columns(seen=pl.Series([700.0, 655, 731, 690]))
    getattr(pyreadstat, f"write_{kind}")(frame, path, variable_format={"seen": shown_as})
    assert_whole(finish(read_table(path)))


def test_a_value_that_is_labelled_missing_is_not_fitted(cli, tmp_path):
    pyreadstat.write_sav(FRAME, tmp_path / "t.sav", variable_value_labels={"b": {99: "Missing"}})
    found = cli("fit", tmp_path / "t.sav", "--columns", "b", "-k", 1, "--json")
    assert (found["rows_used"], [one["code"] for one in found["warnings"]]) == (3, ["outlier"])


@pytest.mark.parametrize("extension", ["xlsx", "parquet"])
def test_a_duration_keeps_its_fractions_of_a_second(cli, tmp_path, extension):
    seconds = np.array([10.78, 11.204, 9.58, 12.031]) + (extension == "parquet") * 2.5e-4
    times = [timedelta(seconds=one) for one in seconds]
    if extension == "parquet":
        pl.DataFrame({"run": times}).write_parquet(path := tmp_path / "t.parquet")
    else:
        with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write(0, 0, "run")
            sheet.write_column(1, 0, times, book.add_format({"num_format": "[h]:mm:ss.000"}))
    found = cli("fit", path, "-k", 1, "--labels", tmp_path / "l.csv", "--json")
    assert found["means"] == [[pytest.approx(seconds.mean() / 3600, rel=1e-7)]]
    assert pl.read_csv(tmp_path / "l.csv")["run"][0].startswith("0:00:10.78")


def test_an_error_in_the_first_cell_is_no_header(read):
    table = read(b"ratio\n#DIV/0!\n1.5\n2.5\n4\n", "t.csv")
    assert (table.columns[0].name, table.data_rows) == ("ratio", 4)

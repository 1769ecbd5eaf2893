"""Files that look like something else at first sight."""

import io
import zipfile

import numpy as np
import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from gmm_studio.data.reading import read_table
from gmm_studio.data.table import Kind, ReadOptions
from gmm_studio.messages import UserError
from gmm_studio.work import finish

A = (np.arange(60) * 37 % 41 + 10).tolist()
B = (np.arange(60) * 13 % 17 + 0.5).tolist()
PAIRS = [f"{a},{b}" for a, b in zip(A, B)]


@pytest.fixture
def read(tmp_path):
    def run(content, name="t.txt", **options):
        (path := tmp_path / name).write_bytes("\n".join(content).encode() if isinstance(content, list) else content)
        return finish(read_table(path, ReadOptions(**options)))

    return run


def numbers(table):
    return {
        one.name: np.nan_to_num(one.values[table.is_data], nan=-1).tolist()
        for one in table.columns
        if one.values is not None
    }


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("rest", ["{a}{mark}", "{a}{mark}NA", "{a}"])
def test_a_second_column_that_is_filled_only_at_the_top(read, separator, rest):
    rows = [f"{a}{separator}7" if row < 9 else rest.format(a=a, mark=separator) for row, a in enumerate(A)]
    assert numbers(read([f"length{separator}age", *rows])) == {"length": A, "age": [7] * 9 + [-1] * 51}


def test_a_unit_after_a_comma_does_not_make_two_columns(read):
    assert numbers(read(["length, cm", "7,5", *map(str, A)])) == {"length, cm": [7.5, *A]}


@pytest.mark.parametrize("word", ["*", "INDEF"])
def test_a_first_row_with_a_word_for_missing_is_data(read, word):
    table = read([f"{a} {b if row % 7 else word}" for row, (a, b) in enumerate(zip(A, B))])
    assert numbers(table)["Column 1"] == A


@pytest.mark.parametrize(
    ("top", "rows", "names"),
    [
        (["Gain,4", "Exposure,20", "a,b"], PAIRS, ["a", "b"]),
        (["Gain,4", "Exposure,20,ms", "name,a,b,note"], [f"s{row},{pair},ok" for row, pair in enumerate(PAIRS)], "ab"),
        (["Gain,4", "Lamp,2", "name,a"], [f"s{row},{a}" for row, a in enumerate(A)], "a"),
        (["Reader,R2D2", "Gain,4", "name,a"], [f"s{row},{a}" for row, a in enumerate(A)], "a"),
        (["Cell,Cell,Nucleus", "Area,Mean,Area"], [f"{pair},3" for pair in PAIRS], ["Cell Area", "Cell Mean"]),
        (["# 1 FLUX Its flux [count]", "# 2 WIDTH Its width"], [f" {a} {b}" for a, b in zip(A, B)], ["FLUX", "WIDTH"]),
        (["\\fixlen = T", "|  a |   b |", "|int |real |"], [f" {a:4} {b:5} " for a, b in zip(A, B)], "ab"),
    ],
    ids=range(7),
)
def test_the_names_are_found_under_other_things(read, top, rows, names):
    found = numbers(read([*top, *rows]))
    assert [found[name] for name in names] == [A, B][: len(names)]


def test_a_named_row_with_a_remark_is_not_taken_for_the_header(read):
    assert (
        numbers(read(["name,a", *(f"s{row},{a if row != 2 else 'lost'}" for row, a in enumerate(A))]))["a"][0] == A[0]
    )


def test_single_precision_keeps_its_written_value(read, tmp_path):
    values = [0.2, 0.3, 1.7]
    np.save(content := io.BytesIO(), np.array(values, np.float32))
    assert numbers(read(content.getvalue(), "t.npy")) == {"Column 1": values}
    pyreadstat.write_dta(pl.DataFrame({"x": values}), tmp_path / "wide.dta", version=12)
    wide = (tmp_path / "wide.dta").read_bytes()
    types = 109  # the header's length in this format; 255 is a double and 254 a float
    assert wide[types] == 255
    narrow = wide[:types] + b"\xfe" + wide[types + 1 : -24] + np.array(values, "<f4").tobytes()
    assert numbers(read(narrow, "t.dta")) == {"x": values}


def test_dates_and_durations_of_statistics_packages(tmp_path):
    frame = pl.DataFrame({"race": [3600.0, 91_800, 5_400], "born": [86_400.0 * 152_384, None, None]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_format={"race": "TIME8", "born": "DATE11"})
    table = finish(read_table(tmp_path / "t.sav"))
    assert (numbers(table), table.cell("born", 0)) == ({"race": [1, 25.5, 1.5]}, "1999-12-31")
    frame = pl.DataFrame({"x": [1.5, 2.5], "seen": [366.0, 99_999_999]})
    pyreadstat.write_dta(frame, tmp_path / "t.dta", variable_format={"seen": "%td"})
    table = finish(read_table(tmp_path / "t.dta"))
    assert (table.column("seen").kind, table.cells_of("seen", 0, 2)) == (Kind.DATE, ["1961-01-01", None])


def test_an_old_stata_file_takes_the_encoding_that_is_chosen(read, tmp_path):
    pyreadstat.write_dta(pl.DataFrame({"x": [1.5, 2.5], "s": ["QQ", "b"]}), tmp_path / "old.dta", version=13)
    content = (tmp_path / "old.dta").read_bytes().replace(b"QQ", "男".encode("gb18030"))
    assert read(content, "t.dta").reading.encoding  # which enables the chooser
    assert read(content, "t.dta", encoding="gb18030").cell("s", 0) == "男"


def test_arff_with_tabs_comments_and_integers_that_are_not_whole(read):
    head = [
        "@relation\tr % r",
        "@attribute\ta\tinteger % cm",
        "@attribute 'b %' real",
        "@attribute c {x,'y\t%'}",
        "@data",
    ]
    table = read([*head, "1.7,2,x % first", "3\t4.5\t'y\t%'", "{0\t5, 1 6}"], "t.arff")
    assert numbers(table) == {"a": [1.7, 3, 5], "b %": [2, 4.5, 6]}


@pytest.mark.parametrize("content", [b"@relation r\n@attribute a real\n@data\n1\n", b"a\n1\n", b"$FL2"])
@pytest.mark.parametrize("encoding", ["nonsense", "hex"])
def test_an_unknown_encoding_is_named(read, content, encoding):
    with pytest.raises(UserError, match="no encoding"):
        read(content, "t", encoding=encoding)


def repacked(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.mark.parametrize(
    "rename",
    [lambda name: name.replace("/", "\\"), lambda name: name.replace("sheet1", "Sheet1"), lambda name: name],
    ids=["backslashes", "capitals", "minimal"],
)
def test_a_workbook_that_is_packed_unusually(read, rename):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["a", *A])
    whole = zipfile.ZipFile(content)
    needed = [name for name in whole.namelist() if not any(part in name for part in ("styles", "theme", "docProps"))]
    assert numbers(read(repacked({rename(name): whole.read(name) for name in needed}), "t.xlsx")) == {"a": A}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(508) + b"\x09\x08\x10\x00" + bytes(16) + b"\x2f\x00\x36\x00", "password"),
        (repacked({"mimetype": "", "META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
        (b'<?xml version="1.0"?>\n<GraphPadPrismFile>', "Prism.*Export"),
        (repacked({"document.json": "{}", "data/tables/1/data.csv": "1,2"}), "Prism.*Export"),
    ],
    ids=range(4),
)
def test_a_refusal_names_the_cause(read, content, words):
    with pytest.raises(UserError, match=words):
        read(content, "t")

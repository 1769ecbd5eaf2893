import csv
import errno
import io
import os
import sys
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import fitted, reordered, run_of, scipy_shares, study_of
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from gmm_studio.data import writing
from gmm_studio.data.reading import read_table
from gmm_studio.export import workbook
from gmm_studio.export.labels import Labelling, labels_as_text, write_labels
from gmm_studio.files import write_whole
from gmm_studio.messages import UserError
from gmm_studio.mixture import Stopping
from gmm_studio.study.recipe.choice import RowSet
from gmm_studio.study.study import Study
from gmm_studio.work import finish

WORDS = ["007", "a, b", "x;y", 'say "hi"', "two\nlines", " padded ", "<b>x</b>", "", "NA", "plain", "tab\there"]
TRICKY = "code,=SUM(A1),x,cluster\n007,=1+1,-3.5,old\n008,@cmd,−3.25,old\n009,-rm,NA,old\n"
TRICKY += "010,+1,4,old\n011,身高,4.5,old\n012,-,5.10,\n"


def labelling_of(source, **choice):
    study = Study.of(finish(read_table(source))).choosing(**choice)
    return Labelling.of(fitted(study.setting(starts=1, stopping=Stopping(cap=20)), kmeans=True).run)


@given(
    st.integers(0, 10**6),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
    st.booleans(),
)
def test_every_source_cell_comes_back(
    tmp_path_factory, seed, separator, decimal, encoding, ending, quoting, titled, totalled
):
    rng = np.random.default_rng(seed)
    folder = tmp_path_factory.mktemp("dialect")
    values = rng.normal(0, 50, (30, 2)).round(2)
    cells = [
        [f"{i:03}", str(rng.choice(WORDS)), *(f"{v:.2f}".replace(".", decimal) for v in row)]
        for i, row in enumerate(values)
    ]
    cells[7][2:] = ["", "NA"]
    cells[9][2] = ""
    rows = [
        ["编号", "备注说明", "身高", "体重"],
        *cells[:15],
        [""] * 4,
        *cells[15:],
        *[["Total", "", "1", "2"]] * totalled,
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(
        [["Title"], []] * titled + rows
    )
    (folder / "in.csv").write_bytes(text.getvalue().encode(encoding))
    labelling = labelling_of(folder / "in.csv")
    table = labelling.extended.table
    read = [table.numbers(name)[:7] for name in Study.of(table).choice.columns]
    np.testing.assert_array_equal(read, values[:7].T)
    finish(write_labels(labelling, folder / "out.csv"))
    assert (folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open(folder / "out.csv", encoding="utf-8-sig", newline="") as file:
        back = list(csv.reader(file, delimiter=separator))
    assert [row[:4] for row in back] == rows
    assert back[0][4:] == ["cluster", "p_1", "p_2", "kmeans_cluster"]
    assert [place for place, row in enumerate(back) if not any(row[4:])] == [8, 16] + [32] * totalled
    assert all(decimal in row[5] or row[5] in "01" for row in back[1:])


def test_probabilities_are_the_models_across_chunks(monkeypatch):
    monkeypatch.setattr(writing, "CHUNK_CELLS", 1)
    run = fitted(study_of("faithful").choosing(left_out=RowSet.of(np.arange(90, 210)))).run
    back = pl.read_csv(finish(labels_as_text(Labelling.of(run))).encode(), separator="\t")
    assert back["cluster"].is_null().arg_true().to_list() == list(range(90, 210))
    back = back.drop_nulls()
    shares = scipy_shares(run.mixture, back[:, :2].to_numpy().T)
    np.testing.assert_allclose(back["p_1", "p_2"].to_numpy().T, shares, atol=1e-8)
    assert back["cluster"].to_list() == (shares.argmax(0) + 1).tolist()


def test_csv_neutralises_formulas_but_never_numbers():
    back = list(csv.reader(finish(labels_as_text(labelling_of(TRICKY, columns=("x",)))).splitlines(), delimiter="\t"))
    assert back[0][:5] == ["code", "'=SUM(A1)", "x", "cluster", "gmm_cluster"]
    assert [row[1] for row in back[1:]] == ["'=1+1", "'@cmd", "'-rm", "+1", "身高", "-"]
    assert [row[2] for row in back[1:]] == ["-3.5", "−3.25", "NA", "4", "4.5", "5.10"]


def test_the_workbook_and_parquet_keep_text_as_text(tmp_path):
    labelling = labelling_of(TRICKY, columns=("x",))
    for name in ("out.xlsx", "out.parquet"):
        finish(write_labels(labelling, tmp_path / name))
    book = CalamineWorkbook.from_path(tmp_path / "out.xlsx")
    assert book.get_sheet_by_index(0).to_python()[1][:5] == ["007", "=1+1", -3.5, "old", 1]
    assert ["Components", 2] in [row[:2] for row in book.get_sheet_by_name("Components").to_python()]
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    frame = pl.read_parquet(tmp_path / "out.parquet")
    assert (frame["code"][0], frame["gmm_cluster"].to_list()) == ("007", [1, 1, None, 2, 2, 2])


def failing(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(
    ("target", "value", "words"),
    [
        ((os, "fsync"), failing(errno.ENOSPC), "disk is full"),
        ((os, "replace"), failing(errno.EACCES), "open in another"),
        ((workbook, "MOST_ROWS"), 3, "at most 3 rows"),
    ],
)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch, target, value, words):
    (path := tmp_path / "out.xlsx").write_text("earlier")
    labelling = labelling_of(TRICKY, columns=("x",))
    monkeypatch.setattr(*target, value)
    with pytest.raises(UserError, match=words):
        finish(write_labels(labelling, path))
    assert [one.read_text() for one in tmp_path.iterdir()] == ["earlier"]


def test_a_cancelled_write_leaves_nothing(tmp_path):
    work = write_labels(labelling_of(TRICKY, columns=("x",)), tmp_path / "out.csv")
    next(work)
    work.close()
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_full_disk_gets_a_message_in_every_format(tmp_path, monkeypatch, name):
    labelling = labelling_of(TRICKY, columns=("x",))
    monkeypatch.setattr("secrets.token_hex", lambda _: "fixed")
    (tmp_path / f".fixed.part{Path(name).suffix}").symlink_to("/dev/full")
    with pytest.raises(UserError, match="disk is full"):
        finish(write_labels(labelling, tmp_path / name))


def test_a_mount_without_chmod_or_fsync_can_be_saved_to(tmp_path, monkeypatch):
    (path := tmp_path / "out.csv").write_text("earlier")
    monkeypatch.setattr(os, "chmod", failing(errno.EPERM))
    monkeypatch.setattr(os, "fsync", failing(errno.ENOTSUP))
    finish(write_labels(labelling_of(TRICKY, columns=("x",)), path))
    assert "gmm_cluster" in path.read_text("utf-8")


def test_labels_follow_any_order_of_the_groups():
    run = reordered(run_of("iris", kmeans=True), [2, 0, 1])
    winners = scipy_shares(run.mixture.components([2, 0, 1]), run.prepared.data.values).argmax(0)
    np.testing.assert_array_equal(run.labels.winners, winners)
    back = pl.read_csv(finish(labels_as_text(Labelling.of(run))).encode(), separator="\t")
    np.testing.assert_array_equal(back["cluster"], winners + 1)
    assert (back["cluster"] == back["kmeans_cluster"]).mean() > 0.85


def test_a_whole_file_that_is_cancelled_at_its_last_pause_replaces_nothing(tmp_path):
    (path := tmp_path / "out.json").write_text("earlier")
    work = write_whole(path, b"later")
    next(work)
    work.close()
    assert [one.read_text() for one in tmp_path.iterdir()] == ["earlier"]

"""FCS files, written here byte by byte from the standard."""

import numpy as np
import pytest

from gmm_studio.data.reading import how_read, read_table
from gmm_studio.messages import UserError
from gmm_studio.study.storage.project import open_project
from gmm_studio.work import finish

VALUES = np.array([[100, 3], [700, 256], [512, 900], [20, 64], [300, 555]])


def fcs(events, **more):
    keywords = {"BYTEORD": "1,2,3,4", "DATATYPE": "F", "MODE": "L", "NEXTDATA": 0, "PAR": 2, "TOT": len(VALUES)}
    for number, name in enumerate("AB", 1):
        keywords |= {f"P{number}N": name, f"P{number}B": 32, f"P{number}E": "0,0", f"P{number}R": 1024}
    keywords |= {"BEGINDATA": 1024, "ENDDATA": 1023 + len(events), **more}
    text = "|" + "".join(f"${key}|{value}|" for key, value in keywords.items() if value is not None)
    offsets = 58, 57 + len(text), 1024, 1023 + len(events), 0, 0
    return ("FCS3.1    " + "".join(f"{one:8}" for one in offsets) + text).ljust(1024).encode() + events


def stored(dtype, values=VALUES):
    return np.asarray(values).astype(dtype).tobytes()


def by_bytes(dtype, order):
    return np.frombuffer(stored(dtype), np.uint8).reshape(-1, 4)[:, order].tobytes()


@pytest.fixture
def read(tmp_path):
    def run(content):
        (tmp_path / "t.fcs").write_bytes(content)
        return finish(read_table(tmp_path / "t.fcs"))

    return run


@pytest.mark.parametrize(
    "content",
    [
        fcs(stored("<f4"), MODE=None),
        fcs(stored("<f4") + b"\0"),
        fcs(stored(">f8"), DATATYPE="D", BYTEORD="4,3,2,1", P1B=64, P2B=64),
        fcs(stored("<f4"), P1E="4,1"),
        fcs(stored("<f4", VALUES * [4, 1]), P1G=4),
        fcs(stored("<u2", VALUES + 2**15), DATATYPE="I", BYTEORD="1,2", P1B=16, P2B=16),
        fcs(by_bytes("<u4", [0, 1, 2]), DATATYPE="I", P1B=24, P2B=24),
        fcs(by_bytes("<f4", [2, 3, 0, 1]), BYTEORD="3,4,1,2"),
        fcs(np.rec.fromarrays(VALUES.T, "<f4,<u4").tobytes(), P2DATATYPE="I"),
    ],
    ids=["no mode", "a byte over", "doubles", "log floats", "gain", "flag bits", "24 bits", "mixed order", "two types"],
)
def test_every_way_of_storing_gives_the_same_values(read, content):
    table = read(content)
    np.testing.assert_array_equal([table.numbers("A"), table.numbers("B")], VALUES.T)


def test_a_log_amplifier_takes_no_gain(read):
    table = read(fcs(stored("<u4"), DATATYPE="I", P1E="4,0", P1G=8))
    assert table.numbers("A") == pytest.approx(10 ** (VALUES[:, 0] / 256))


@pytest.mark.parametrize(
    ("more", "words"),
    [({"TOT": 4}, "declares 4 events, and holds 5"), ({"MODE": "U"}, "histograms"), ({"P1B": 10}, "parts of bytes")],
)
def test_refusals(read, more, words):
    with pytest.raises(UserError, match=words):
        read(fcs(stored("<f4"), **more))


def test_further_data_sets_are_mentioned(read):
    assert "only the first" in how_read(read(fcs(stored("<f4"), NEXTDATA=4096)))


def test_spillover_is_undone_unless_declined_and_a_model_reads_as_it_was_fitted(cli, tmp_path):
    (path := tmp_path / "t.fcs").write_bytes(
        fcs(stored("<f4", VALUES @ [[1, 0.25], [0.5, 1]]), SPILLOVER="2,B,A,1,0.5,0.25,1")
    )
    for flags, means in (([], VALUES.mean(0)), (["--uncompensated"], VALUES.mean(0) @ [[1, 0.25], [0.5, 1]])):
        outputs = "--model", tmp_path / "m.json", "--save", tmp_path / "p.gmmstudio"
        assert cli("fit", path, "-k", 1, *flags, *outputs, "--json")["means"] == [pytest.approx(means, rel=1e-6)]
        table = finish(open_project(tmp_path / "p.gmmstudio")).study.table
        assert ("is not applied" if flags else "is applied to 2 channels") in how_read(table)
        assert "resemble" not in cli("apply", tmp_path / "m.json", path, "--labels", tmp_path / "l.csv")


MIXED = stored("<f4", VALUES @ [[1, 0.25], [0.5, 1]])


def test_a_matrix_in_the_supplemental_text_is_applied(read):
    more = b"|$SPILLOVER|2,A,B,1,0.25,0.5,1|"
    start = 1024 + len(MIXED)
    table = read(fcs(MIXED, BEGINSTEXT=start, ENDSTEXT=start + len(more) - 1) + more)
    assert table.numbers("A") == pytest.approx(VALUES[:, 0])


def test_an_older_file_may_lack_its_count_and_its_names(read):
    table = read(fcs(stored("<f4"), TOT=None, P1N=None, P2N=None).replace(b"FCS3.1", b"FCS2.0"))
    np.testing.assert_array_equal([table.numbers("P1"), table.numbers("P2")], VALUES.T)


@pytest.mark.parametrize("matrix", ["2,A,B,1,1,1,1", "2,A,B,1,0.5", "two"])
def test_a_broken_matrix_does_not_block_the_uncompensated_values(cli, tmp_path, matrix):
    (path := tmp_path / "t.fcs").write_bytes(fcs(stored("<f4"), SPILLOVER=matrix))
    assert "without compensation" in cli("fit", path, "-k", 1, status=2)
    assert cli("fit", path, "-k", 1, "--uncompensated", "--json")["means"] == [pytest.approx(VALUES.mean(0))]

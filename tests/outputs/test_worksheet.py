"""The exercise and its key, against an independent calculation."""

import json
import re
import shutil
import subprocess
import zipfile
from functools import cache

import numpy as np
import pytest
from builders import run_of, scipy_shares
from python_calamine import CalamineWorkbook

from gmm_studio.mixture import Mixture
from gmm_studio.results.worksheet import Iteration
from gmm_studio.scene.playhead import advanced

near = pytest.approx
VALUES = np.array([[1.2, 1.9, 2.4, 3.1, 4.8, 5.5, 6.1, 6.6, 7.9], [2, 1, 3, 2.5, 4, 6, 5, 7.5, 6]])


def start_in(d):
    return {"weights": [0.5, 0.5], "means": [[2] * d, [4] * d], "covariances": [(2 * np.eye(d)).tolist()] * 2}


def written(cli, tmp_path, d, name, *words):
    np.savetxt(table := tmp_path / "t.csv", VALUES[:d].T, "%g", ",", header=",".join("ab"[:d]), comments="")
    steps = "--start", json.dumps(start_in(d)), "--tol", 0, "--max-iter", 2
    return cli("fit", table, "--as-written", *steps, "--worksheet", tmp_path / name, *words, "--json")


def recalculated(path, changes):
    """The key's cells from their formulas alone, as a spreadsheet would work them out."""
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet2.xml").decode()
    cells = {
        name: (formula, value)
        for name, formula, value in re.findall(r'<c r="(\w+)"[^>]*>(?:<f>(.*?)</f>)?<v>(.*?)</v>', sheet)
    }

    @cache
    def cell(name):
        formula, value = cells[name]
        if not formula:
            return changes.get(name, float(value))
        if whole := re.fullmatch(r"SUM\(([A-Z]+)(\d+):[A-Z]+(\d+)\)", formula):
            return sum(cell(f"{whole[1]}{row}") for row in range(int(whole[2]), int(whole[3]) + 1))
        python = re.sub(r"([A-Z]+\d+)", r"cell('\1')", formula.replace("$", "")).replace("^", "**")
        return eval(python, {"cell": cell, "EXP": np.exp, "SQRT": np.sqrt, "PI": lambda: np.pi})

    return cell, max(int(re.sub(r"\D", "", name)) for name in cells)


@pytest.mark.parametrize(("d", "shape"), [(1, "full"), (2, "full"), (2, "tied")])
def test_the_keys_formulas_are_em_and_follow_a_new_start(cli, tmp_path, d, shape):
    found = written(cli, tmp_path, d, "w.xlsx", "--covariance", shape)
    book = CalamineWorkbook.from_path(tmp_path / "w.xlsx")
    last = book.get_sheet_by_name("Key").to_python()[-1]
    assert last[1 : 3 + d] == near([found["weights"][1], *found["means"][1], found["covariances"][1][0][0]])
    assert not any(book.get_sheet_by_name("Exercise").to_python()[-1][1:])
    cell, bottom = recalculated(tmp_path / "w.xlsx", {})
    assert [cell(f"{letter}{bottom}") for letter in "BCD"] == near(last[1:4])
    start = Mixture(*map(np.array, start_in(d).values()))
    moved = Mixture(start.weights, start.means + np.eye(2, d, dtype=float) * [[0.5], [0]], start.covariances)
    cell, _ = recalculated(tmp_path / "w.xlsx", {"C5": 2.5})
    assert cell("B21") == near(scipy_shares(moved, VALUES[:d])[0].mean())


def test_variants_differ_and_a_pdf_has_a_page_for_each(cli, tmp_path):
    written(cli, tmp_path, 1, "w.pdf", "--variants", 3)
    assert (tmp_path / "w.pdf").read_bytes().count(b"/Type /Page\n") >= 6
    first = Iteration.of(run_of(VALUES[0]))
    assert (first.variant(0).values == VALUES[0]).all() and (first.variant(1).values != first.variant(2).values).any()


def test_what_a_worksheet_cannot_show_is_refused(cli, tmp_path):
    assert "at most 60 rows" in cli("fit", "--sample", "heights", "--worksheet", tmp_path / "w.pdf", status=2)
    assert "plain normal" in cli("fit", "--sample", "eggs", "--worksheet", tmp_path / "w.pdf", status=2)


def test_the_first_run_begins_far_from_its_end_and_plays_in_five_seconds():
    run = run_of("heights")
    assert np.abs(run.steps[0].mixture.means - run.mixture.means).mean() > 2
    assert advanced(run, 0, 3.9, False) < len(run.steps) - 1 == advanced(run, 0, 5.1, False)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_recalculates_the_key(cli, tmp_path):
    found = written(cli, tmp_path, 2, "w.xlsx")
    with zipfile.ZipFile(tmp_path / "w.xlsx") as book, zipfile.ZipFile(tmp_path / "bare.xlsx", "w") as bare:
        for name in book.namelist():  # without the stored results, so that none can be passed through
            bare.writestr(name, re.sub(rb"</f><v>[^<]*</v>", b"</f>", book.read(name)))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    words = "soffice", profile, "--headless", "--convert-to", "ods", "--outdir", tmp_path, tmp_path / "bare.xlsx"
    subprocess.run(words, check=True, capture_output=True, timeout=120)
    last = CalamineWorkbook.from_path(tmp_path / "bare.ods").get_sheet_by_name("Key").to_python()[-1]
    assert last[1:5] == near([found["weights"][1], *found["means"][1], found["covariances"][1][0][0]])

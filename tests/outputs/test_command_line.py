import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from builders import fitted, line_mixture, study_of
from PIL import Image

from gmm_studio.assets import asset
from gmm_studio.export.command import command_for
from gmm_studio.export.result import result
from gmm_studio.messages import finish
from gmm_studio.mixture.em import Ending, Stopping
from gmm_studio.mixture.maximisation import Holds
from gmm_studio.study.fitting import conclude, replay
from gmm_studio.study.run import reordered

FAITHFUL, FIXTURES = asset("samples", "faithful.csv"), Path(__file__).parent.parent / "fixtures"
KEYS = (
    "rows_used rows_skipped columns k covariance free_parameters weights means covariances log_likelihood bic aic icl"
)
KEYS += " iterations converged cutoffs cutoff_intervals truth kmeans warnings"


def test_the_json_has_every_promised_key(cli):
    found = cli("fit", "--sample", "heights", "--truth", "sex", "--kmeans", "--bootstrap", 10, "--json")
    assert set(KEYS.split()) <= set(found)
    assert {"centers", "inertia", "iterations", "ari"} <= set(found["kmeans"])
    assert found["bic"] == pytest.approx(5 * np.log(898) - 2 * found["log_likelihood"])
    assert found["aic"] < found["bic"] < found["icl"]
    assert found["truth"]["ari"] == pytest.approx(0.434, abs=1e-3)
    assert "67.10" in cli("fit", "--sample", "heights")


def test_a_given_start_keeps_its_order_and_runs_exactly_n_iterations(cli, tmp_path):
    (start := tmp_path / "start.json").write_text(json.dumps(line_mixture([0.5, 0.5], [72, 60], [3, 3]).as_lists()))
    found = cli("fit", "--sample", "heights", "--start", start, "--max-iter", 7, "--tol", 0, "--json")
    assert (found["iterations"], found["converged"]) == (7, False)
    assert found["means"][0] > found["means"][1]


def test_standardising_equals_fitting_z_scores_but_reports_own_units(cli, tmp_path):
    frame = pl.read_csv(FAITHFUL)
    frame.select((pl.all() - pl.all().mean()) / pl.all().std(0)).write_csv(tmp_path / "z.csv")
    own, z = (
        cli("fit", *words, "--covariance", "spherical", "--json")
        for words in ([FAITHFUL, "--standardize"], [tmp_path / "z.csv"])
    )
    values = frame.to_numpy()
    np.testing.assert_allclose(own["means"], z["means"] * values.std(0) + values.mean(0), rtol=1e-5)
    assert own["log_likelihood"] == pytest.approx(z["log_likelihood"] - 272 * np.log(values.std(0)).sum())


def test_a_frequency_table_equals_its_rows(cli, tmp_path):
    pl.read_csv(asset("samples", "heights.csv")).group_by("height").len().write_csv(tmp_path / "counted.csv")
    counted, plain = (
        cli("fit", *words, "--json")
        for words in ([tmp_path / "counted.csv", "--counts", "len"], ["--sample", "heights"])
    )
    for key in ("bic", "icl", "cutoffs", "sizes"):
        assert counted[key] == pytest.approx(plain[key])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.csv"], "cannot be opened"),
        (["--sample", "nope"], "heights"),
        ([FAITHFUL, "--columns", "nope"], "eruptions, waiting"),
        (["--sample", "iris", "--columns", "Species"], "does not hold numbers"),
        (["--sample", "blobs", "--log", "x"], "must be above 0"),
        ([FAITHFUL, "--counts", "eruptions"], "whole numbers"),
        ([FAITHFUL, "-k", "0"], "from 1 up"),
        ([FAITHFUL, "-k", "99"], "from 1 to 30"),
        ([FAITHFUL, "--tol", "nan"], "not a number"),
        ([FAITHFUL, "--covariance", "odd"], "spherical"),
        ([FAITHFUL, "--encoding", "odd"], "no encoding"),
        ([FAITHFUL, "--start", "{"], "not valid JSON"),
        ([FAITHFUL, "--start", '{"weights":[1],"means":[[1]],"covariances":[[[1]]]}'], "has 1 columns"),
        ([FAITHFUL, "--start", '{"weights":[1],"means":[[1,1]],"covariances":[[[1,2],[2,1]]]}'], "every direction"),
        ([FAITHFUL, "--labels", FAITHFUL], "overwrite the source"),
        ([FAITHFUL, "--plot", "plot.bmp"], ".png, .svg, .pdf"),
        ([FAITHFUL, "--labels", "no/such/folder.csv"], "no folder"),
    ],
)
def test_input_that_cannot_be_used(cli, words, message):
    assert message in cli("fit", *words, status=2)


def test_an_ambiguous_file_names_the_option(cli, tmp_path):
    (path := tmp_path / "t.csv").write_text("n;x\na;1,234\nb;2,500\nc;3,100\n")
    assert "--decimal" in cli("fit", path, "-k", 1, status=2)
    assert cli("fit", path, "-k", 1, "--decimal", ",", "--json")["means"] == [[pytest.approx(2.278)]]


def test_fit_needs_neither_qt_nor_a_display_and_the_window_says_so(tmp_path):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    script = "import sys; from gmm_studio.cli.main import main; main(['fit', '--sample', 'iris']);"
    script += "assert 'PySide6' not in sys.modules;"
    script += "sys.exit(main(['fit', '--sample', 'iris', '--plot', 'p.png']))"
    subprocess.run([sys.executable, "-c", script], env=bare, cwd=tmp_path, check=True, capture_output=True)
    assert Image.open(tmp_path / "p.png").size == (2008, 1358)
    if sys.platform == "linux":
        done = subprocess.run([sys.executable, "-m", "gmm_studio"], env=bare, capture_output=True, text=True)
        assert (done.returncode, "gmm-studio fit" in done.stderr) == (2, True)


def test_vector_figures_and_the_animation(cli, tmp_path):
    for name in ("p.svg", "p.pdf"):
        cli("fit", FAITHFUL, "--names", "<b>&", "长", "--kmeans", "--plot", tmp_path / name)
    assert {"<b>&", "长", "waiting", "K-Means centre"} <= set(
        map(str.strip, ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    )
    assert re.search(rb"/MediaBox \[0 0 482(\.0+)? 326", (tmp_path / "p.pdf").read_bytes())
    cli("fit", FAITHFUL, "--max-iter", 2, "--animation", tmp_path / "a.gif")
    assert Image.open(tmp_path / "a.gif").n_frames > 5


def test_mp4_needs_ffmpeg(cli, tmp_path, monkeypatch):
    if shutil.which("ffmpeg"):
        cli("fit", FAITHFUL, "--max-iter", 1, "--animation", tmp_path / "a.mp4")
        assert (tmp_path / "a.mp4").read_bytes()[4:8] == b"ftyp"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "ffmpeg" in cli("fit", FAITHFUL, "--animation", tmp_path / "a.mp4", status=2)


def test_the_report_is_self_contained_and_its_command_repeats_it(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("it's.csv").write_text(FAITHFUL.read_text().replace("waiting", "<script>x</script>"))
    options = [
        "-k",
        "1-3",
        "--log",
        "eruptions",
        "--leave-out",
        "5-9",
        "20",
        "--bootstrap",
        20,
        "--seed",
        4,
        "--kmeans",
    ]
    first = cli("fit", "it's.csv", *options, "--report", "r.html", "--json")
    page = Path("r.html").read_text("utf-8")
    assert page.count("<script>") == 1
    assert not re.search(r'(src|href)="(?!data:)', page)
    assert f"{first['log_likelihood']:.2f}" in page
    command = shlex.split(html.unescape(re.search('<pre id="command">(.*?)</pre>', page)[1]))
    assert cli(*command[1:], "--json") == first


def picked_runs():
    run = fitted(study_of("faithful", k=3)).run
    yield finish(replay(run.prepared, run.settings, [run.optima[1]], None, picked=True))
    yield finish(conclude(replace(reordered(run, np.array([2, 0, 1])), picked=True)))
    yield replace(fitted(study_of("heights", stopping=Stopping(cap=4))).run, ending=Ending.STOPPED)
    yield fitted(
        study_of("heights", given=line_mixture([0.5, 0.5], [70, 62], [2, 2]), holds=Holds(means=frozenset({1})))
    ).run
    yield fitted(study_of("iris", start="random", seed=3, stopping=Stopping(Ending.PARAMETERS, 1e-3))).run


def test_the_command_repeats_runs_that_were_made_by_hand(cli):
    for run in picked_runs():
        again, first = cli(*command_for(run, None, 0.9)[1:], "--json"), result(run, None, 0.9)
        assert (again["iterations"], again["free_parameters"]) == (first["iterations"], first["free_parameters"])
        np.testing.assert_allclose(again["means"], first["means"])


def test_a_model_labels_new_rows_as_the_manuals_scikit_learn_lines_do(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pl.read_csv(FAITHFUL)
    frame[:136].write_csv("first.csv")
    frame[136:].select("waiting", "eruptions").write_csv("rest.csv")
    cli("fit", "first.csv", "--log", "waiting", "--names", "short", "long", "--model", "model.json")
    cli("apply", "model.json", "rest.csv", "--labels", "out.csv")
    names = {"table": frame[136:]}
    exec(re.search("```python\n(.*?)```", asset("docs", "formats.md").read_text("utf-8"), re.S)[1], names)
    out = pl.read_csv("out.csv")
    np.testing.assert_allclose(out["p_1", "p_2"].to_numpy(), names["probabilities"], atol=1e-8)
    assert set(out["cluster_name"]) == {"short", "long"}
    frame.drop("waiting").write_csv("short.csv")
    assert "needs: waiting" in cli("apply", "model.json", "short.csv", "--labels", "out.csv", status=2)
    Path("new.json").write_text('{"format": 2}')
    assert "newer" in cli("apply", "new.json", "rest.csv", "--labels", "out.csv", status=2)


def test_a_model_of_format_1_still_applies(cli, tmp_path):
    cli(
        "apply",
        FIXTURES / "format-1/first.model.json",
        FIXTURES / "format-1/first.gmmstudio",
        "--labels",
        tmp_path / "out.csv",
    )
    sizes = pl.read_csv(tmp_path / "out.csv")[3:]["cluster"].value_counts().sort("cluster")["count"].to_list()
    assert sizes == json.loads((FIXTURES / "format-1/first.result.json").read_text())["sizes"]

import html
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from builders import fitted, found, line_mixture, reordered, run_of, scipy_shares, study_of
from PIL import Image
from shell import shell_words

from gmm_studio.assets import asset
from gmm_studio.data.reading import read_table
from gmm_studio.export.model import write_model
from gmm_studio.export.result import result
from gmm_studio.mixture.em.climb import Ending, Stopping
from gmm_studio.mixture.terms.term import Holds
from gmm_studio.results.command import FROM_THE_PROJECT, SAVED_MODEL, command_for
from gmm_studio.study.jobs.analyses import with_standard_errors
from gmm_studio.study.jobs.fitting import play_optimum, with_partition
from gmm_studio.study.study import Study
from gmm_studio.study.written import mixture_as_lists
from gmm_studio.work import finish

FAITHFUL = asset("samples", "faithful.csv")
FIXTURES = Path(__file__).parent.parent / "fixtures"
KEYS = (
    "rows_used rows_skipped columns k covariance free_parameters weights means covariances log_likelihood bic aic icl"
)
KEYS += " iterations converged cutoffs cutoff_intervals truth kmeans warnings"


def test_the_json_has_every_promised_key(cli):
    found = cli("fit", "--sample", "heights", "--truth", "sex", "--kmeans", "--bootstrap", 10, "--json")
    assert set(KEYS.split()) <= set(found)
    assert {"centers", "inertia", "iterations", "ari"} <= set(found["kmeans"])
    assert found["bic"] == pytest.approx(5 * np.log(898) - 2 * found["log_likelihood"])
    assert found["aic"] == pytest.approx(10 - 2 * found["log_likelihood"])
    run = run_of("heights")
    winning = scipy_shares(run.mixture, run.prepared.data.values).max(0)
    assert found["icl"] == pytest.approx(found["bic"] - 2 * np.log(winning).sum())
    assert found["truth"]["ari"] == pytest.approx(0.434, abs=1e-3)
    assert "67.10" in cli("fit", "--sample", "heights")


def test_a_given_start_keeps_its_order_and_runs_exactly_n_iterations(cli, tmp_path):
    (start := tmp_path / "start.json").write_text(
        json.dumps(mixture_as_lists(line_mixture([0.5, 0.5], [72, 60], [3, 3])))
    )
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
        ([FAITHFUL, "--start", '{"weights":[1],"means":[[1]],"covariances":[[[1]]]}'], "has 1 column,"),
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


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_mp4(cli, tmp_path):
    cli("fit", FAITHFUL, "--max-iter", 1, "--animation", tmp_path / "a.mp4")
    assert (tmp_path / "a.mp4").read_bytes()[4:8] == b"ftyp"


def test_mp4_without_ffmpeg_says_so(cli, tmp_path, monkeypatch):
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
    assert "<script>" not in page and 'id="kmeans"' in page and 'id="player"' not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    assert f"{first['log_likelihood_original']:.2f}" in page
    command = shell_words(html.unescape(re.search('<pre id="command">(.*?)</pre>', page)[1]))
    again = cli(*command[1:], "--json")
    assert again.keys() - first.keys() == {"model_table", "fit_check"}  # which the report has worked out
    assert {key: again[key] for key in first} == first


def picked_runs():
    run = run_of("faithful", k=3)
    yield finish(play_optimum(run, run.fit.search.optima[1]))
    yield reordered(run, [2, 0, 1])
    yield finish(with_partition(run, ((0, 1), (2,))))
    capped = run_of("heights", stopping=Stopping(cap=4))
    yield replace(capped, fit=replace(capped.fit, steps=capped.steps.with_ending(Ending.STOPPED)))
    start = line_mixture([0.5, 0.5], [70, 62], [2, 2])
    yield run_of("heights", start="given", given=start, holds=Holds(means=frozenset({1})))
    yield run_of(
        "heights", start="given", given=start.with_parameters(tails=5.0), heavy_tails=True, holds=Holds(tails=True)
    )
    yield run_of("iris", start="random", seed=3, stopping=Stopping(Ending.PARAMETERS, 1e-3))
    yield fitted(study_of("faithful", background=True).with_scale("waiting", "power")).run


def test_the_command_repeats_runs_that_were_made_by_hand(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for run in picked_runs():
        command = command_for(run, None, 0.9)
        if os.name == "nt" and not run.fit.converged:  # its start has quotes, which no line for two shells can hold
            assert command == FROM_THE_PROJECT
            continue
        finish(write_model(run, Path(SAVED_MODEL)))
        again = cli(*command[1:], "--json")
        first = result(run, None, 0.9)
        assert (again["sizes"], again["free_parameters"]) == (first["sizes"], first["free_parameters"])
        if SAVED_MODEL in command:  # EM goes on from where it had converged
            np.testing.assert_allclose(again["means"], first["means"], rtol=1e-4)
        else:
            assert again["iterations"] == first["iterations"]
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
    Path("new.json").write_text('{"format": 99}')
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


@pytest.mark.parametrize("name", ["-log10(p)", "--json", "-k"])
def test_a_column_that_looks_like_an_option_is_repeated_by_the_command(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(FAITHFUL.read_text().replace("waiting", name))
    run = fitted(Study.of(finish(read_table(Path("t.csv")))).with_scale(name, "log")).run
    again = cli(*command_for(run, None, 0.9)[1:], "--json")
    assert (again["columns"], again["log"]) == (["eruptions", name], [name])
    if name == "-log10(p)":
        assert cli("fit", "t.csv", "--columns", name, "--json")["columns"] == [name]


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--tails", "heavy"],
        ["--background"],
        ["--power", "waiting"],
        ["--asinh", "eruptions", "--cofactor", 2],
        ["-k", 3, "--join", "2+3", "--order", 2, 1],
    ],
)
def test_a_saved_model_gives_the_fits_labels(cli, tmp_path, options):
    cli("fit", FAITHFUL, *options, "--model", tmp_path / "m.json", "--labels", tmp_path / "fit.csv")
    cli("apply", tmp_path / "m.json", FAITHFUL, "--labels", tmp_path / "applied.csv")
    assert (tmp_path / "applied.csv").read_bytes() == (tmp_path / "fit.csv").read_bytes()


def test_a_far_row_is_background_with_label_0(cli, tmp_path):
    (path := tmp_path / "t.csv").write_text(FAITHFUL.read_text() + "9,5\n0.1,200\n")
    found = cli("fit", path, "--background", "--labels", tmp_path / "out.csv", "--json")
    out = pl.read_csv(tmp_path / "out.csv")
    assert out["cluster"][-2:].to_list() == [0, 0]
    np.testing.assert_allclose(out.select("p_1", "p_2", "p_background").sum_horizontal(), 1, atol=1e-7)
    assert out["p_background"].mean() == pytest.approx(found["background"], abs=1e-4)


def test_export_repeats_a_project_on_another_table(cli, tmp_path):
    frame = pl.read_csv(FAITHFUL)
    frame[:136].write_csv(tmp_path / "first.csv")
    frame[136:].write_csv(tmp_path / "rest.csv")
    options = ["--log", "waiting", "--covariance", "tied", "--names", "short", "long", "--json"]
    first = cli("fit", tmp_path / "first.csv", *options, "--save", tmp_path / "p.gmmstudio")
    assert cli("export", tmp_path / "p.gmmstudio", "--json") == first
    again = cli("export", tmp_path / "p.gmmstudio", "--refit", tmp_path / "rest.csv", "--json")
    shared = len(frame[:136].unique().join(frame[136:].unique(), frame.columns))
    assert again.pop("changes") == {"rows_before": 136, "added": 136 - shared, "removed": 136 - shared}
    assert again == cli("fit", tmp_path / "rest.csv", *options)


def test_the_command_repeats_find(cli):
    run = finish(with_standard_errors(found("moons", highest=7)))
    assert cli(*command_for(run, None, 0.9)[1:], "--json") == result(run, None, 0.9)


def test_the_summary_suits_a_chinese_console(cli):
    assert "\xa0" not in cli("fit", "--sample", "heights", "--bootstrap", 5, "--starts", 2)

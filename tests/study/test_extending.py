"""The manual's "Where to add things", followed line by line. A family is in test_parts.py."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import run_of, study_of
from counting import Tallies

import gmm_studio
from gmm_studio.assets import asset
from gmm_studio.data import formats
from gmm_studio.data.arrays import grid_of
from gmm_studio.data.reading import read_table
from gmm_studio.export.result import result
from gmm_studio.messages import Message
from gmm_studio.results.command import command_for
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.scene.plot import layers
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Annotation
from gmm_studio.study.diagnoses import fits
from gmm_studio.study.notice import Notice
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.recipe.combinations import CLASHES
from gmm_studio.study.recipe.options import OPTIONS, Option
from gmm_studio.study.storage.project import open_project
from gmm_studio.study.teaching import lessons as lesson_files
from gmm_studio.study.view import View
from gmm_studio.work import finish


def test_every_file_that_the_page_names_exists():
    source = Path(gmm_studio.__file__).parent
    names = re.findall(r"`([\w/]+\.py)`", asset("docs", "architecture.md").read_text("utf-8"))
    assert len(names) > 10
    assert [name for name in names if not any(source.rglob(name))] == []


@pytest.fixture
def own_option():
    """In the place of the one that has its field now, since a test cannot add a field."""
    known = list(OPTIONS)
    option = Option("z-scores", "choice.standardize", bool, "divide by the SD", sentence="We took z-scores.")
    OPTIONS[:] = [*(one for one in known if one.field != option.field), option]
    yield
    OPTIONS[:] = known


def test_an_option(cli, tmp_path, own_option):
    cli("fit", "--sample", "faithful", "--z-scores", "--save", tmp_path / "p.gmmstudio")
    run = finish(open_project(tmp_path / "p.gmmstudio")).study.run
    assert run.prepared.choice.standardize
    assert "--z-scores" in command_for(run, None, 0.9)
    assert "We took z-scores." in methods(run)


def test_a_term_is_fitted_bootstrapped_reported_saved_and_reopened(cli, monkeypatch, tmp_path):
    monkeypatch.setitem(ROLES, "tallies", Tallies())
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    is_upper = rng.random(400) < 0.4
    pl.DataFrame({"x": rng.normal(3.0 * is_upper), "eggs": rng.poisson(np.where(is_upper, 14, 3))}).write_csv("t.csv")
    saved = "--report", "r.html", "--save", "p.gmmstudio", "--model", "m.json", "--labels", "fit.csv"
    first = cli("fit", "t.csv", "--tallies", "eggs", "--starts", 4, "--bootstrap", 40, *saved, "--json")
    rates, limits = first["tallies"]["eggs"], np.array(first["intervals"]["tallies"]["eggs"])
    assert rates == pytest.approx([3, 14], rel=0.08)
    assert (limits[:, 0] < rates).all() and (limits[:, 1] > rates).all() and np.ptp(limits, axis=1).max() < 2
    page = Path("r.html").read_text("utf-8")
    assert "eggs followed a Poisson law." in page and ">eggs</td>" in page and "--tallies eggs" in page
    assert cli("export", "p.gmmstudio", "--json") == first
    cli("apply", "m.json", "t.csv", "--labels", "applied.csv")
    assert Path("applied.csv").read_bytes() == Path("fit.csv").read_bytes()


def test_the_manuals_table_of_clashes_is_the_programs():
    lines = [f"| {first.value} | {'; '.join(other.value for other in others)} |" for first, others in CLASHES.items()]
    assert "|---|---|\n" + "\n".join(lines) + "\n\n" in asset("docs", "roles.md").read_text("utf-8")


def test_a_file_format(monkeypatch, tmp_path):
    def read_words(content, *_):
        return grid_of(pl.DataFrame({"x": list(map(float, content.split()[1:]))}), ["x"])

    monkeypatch.setattr(formats, "FORMATS", [formats.Format(b"WORDS", read_words, (".words",)), *formats.FORMATS])
    (path := tmp_path / "t.words").write_text("WORDS 1.5 2.5 4")
    assert finish(read_table(path)).numbers("x").tolist() == [1.5, 2.5, 4]


def test_a_plot_layer(monkeypatch):
    def origin(context):
        yield Annotation(0, 0, "origin", name="origin")

    monkeypatch.setattr(layers, "LAYERS", [*layers.LAYERS, layers.Layer("origin", "Origin", {"plane": origin})])
    run = run_of("blobs")
    request = PlotRequest(Projections(run.prepared), View(), run, 0)
    assert layers.compose(request.context((600, 400))).named("origin")


def test_a_warning(monkeypatch):
    monkeypatch.setattr(fits, "CHECKS", [*fits.CHECKS, lambda run: Notice("always", Message("Always."))])
    assert result(run_of("blobs"), None, 0.9)["warnings"] == [{"code": "always", "message": "Always."}]


def test_a_lesson(monkeypatch, tmp_path):
    step = {"text": "Look.", "task": "Fit.", "state": {"sample": "iris", "k": 4}, "solution": {"fitted": "fit"}}
    (tmp_path / "7-new.json").write_text(json.dumps({"title": "New", "steps": [step]}))
    monkeypatch.setattr(lesson_files, "asset", lambda _: tmp_path)
    (lesson,) = lesson_files.lessons.__wrapped__()
    assert lesson_files.study_in(lesson.steps[0].state, study_of("blobs")).settings.k == 4


def test_the_engine_offers_no_name_that_the_program_does_not_use():
    package = Path(gmm_studio.__file__).parent

    def imported(path, door):
        statements = [one for one in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(one, ast.ImportFrom)]
        return {name.name for one in statements if one.module.startswith(door) for name in one.names}

    users = [path for path in package.rglob("*.py") if "mixture" not in path.relative_to(package).parts]
    used = set().union(*(imported(path, "gmm_studio.mixture") for path in users))
    assert imported(package / "mixture" / "__init__.py", "gmm_studio.mixture") == used

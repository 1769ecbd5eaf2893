import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from builders import fitted, found, study_of, with_intervals, with_test

from gmm_studio.export.result import result
from gmm_studio.messages import UserError
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.study.jobs.fitting import with_partition
from gmm_studio.study.recipe.choice import RowSet
from gmm_studio.study.runs.groups import Group
from gmm_studio.study.storage import project
from gmm_studio.study.storage.project import Project, open_project, save_project
from gmm_studio.study.view import View
from gmm_studio.work import finish

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def saved(tmp_path):
    finish(save_project(Project(fitted(study_of("faithful"))), path := tmp_path / "work.gmmstudio"))
    return path


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["project.json"])
    change(document, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(document)}).items():
            archive.writestr(name, content)
    return path


def test_everything_comes_back(tmp_path):
    study = study_of("penguins").choosing(
        logs=frozenset({"body_mass_g"}), left_out=RowSet.of([5, 9]), only=("sex", "male"), standardize=True
    )
    study = fitted(study, kmeans=True)
    run = with_test(with_intervals(study.run, 20), 19)
    run = replace(run, groups=(Group((2,), "小", "#112233"), Group((0,), "b"), Group((1,))))
    study = study.with_run(run)
    view = View("separating", toggled=frozenset({"trails"}), overlay=True)
    finish(save_project(Project(study, view, 3), path := tmp_path / "work.gmmstudio"))
    back = finish(open_project(path))
    assert (back.view, back.playhead, back.study.choice, back.study.settings) == (view, 3, study.choice, study.settings)
    assert (len(back.study.runs), back.study.truth, back.study.run.groups) == (2, "species", run.groups)
    assert back.study.table.cells.equals(study.table.cells)
    assert result(back.study.run, "species", 0.9) == result(run, "species", 0.9)
    assert [step.mixture for step in back.study.run.steps] == [step.mixture for step in run.steps]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda document, members: document.update(format=99), "newer"),
        (lambda document, members: document.pop("runs"), "damaged"),
        (lambda document, members: document["recipe"].update(covariance="XYZ"), "damaged"),
        (lambda document, members: document["runs"][0].update(groups=[]), "damaged"),
        (lambda document, members: members.update({"arrays/1.npy": members["arrays/1.npy"][:200]}), "damaged"),
    ],
)
def test_a_bad_project_gets_a_message(saved, change, words):
    with pytest.raises(UserError, match=words):
        finish(open_project(rewritten(saved, change)))


def test_a_pickle_is_never_loaded(saved, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    np.save(tmp_path / "trap.npy", np.array([Trap()]), allow_pickle=True)
    rewritten(saved, lambda document, members: members.update({"arrays/1.npy": (tmp_path / "trap.npy").read_bytes()}))
    with pytest.raises(UserError, match="damaged"):
        finish(open_project(saved))
    assert not (tmp_path / "sprung").exists()


def test_a_cut_file_and_one_past_the_limit(saved, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(UserError, match="limit"):
        patch.setattr(project, "MOST_UNPACKED_BYTES", 1000)
        finish(open_project(saved))
    saved.write_bytes(saved.read_bytes()[:3000])
    with pytest.raises(UserError, match="damaged"):
        finish(open_project(saved))


def test_a_program_killed_in_mid_save_leaves_the_earlier_file(saved):
    before = saved.read_bytes()
    script = (
        "import sys, pathlib; from gmm_studio.study.storage.project import *;"
        "from gmm_studio.data.samples import sample_table;"
        "work = save_project(Project(Study.of(sample_table('iris'))), pathlib.Path(sys.argv[1]));"
        "next(work); next(work); print('saving', flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, saved], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline().strip() == b"saving"
        child.kill()
    assert len(list(saved.parent.iterdir())) == 2  # it really was part of the way through
    assert saved.read_bytes() == before


def test_a_run_of_find_with_every_part_comes_back(tmp_path):
    study = study_of("faithful", heavy_tails=True, background=True).with_scale("waiting", "power")
    run = found(study, highest=3)
    run = with_intervals(finish(with_partition(run, (tuple(range(run.mixture.k)),))), 4)
    study = replace(study, plan=run.sweep.plan).with_run(run).showing(run)
    finish(save_project(Project(study), path := tmp_path / "work.gmmstudio"))
    back = finish(open_project(path)).study
    assert result(back.run, None, 0.9) == result(run, None, 0.9)
    assert (methods(back.run), back.plan) == (methods(run), study.plan)


def test_parquets_column_types_outlast_a_project(cli, tmp_path):
    frame = pl.DataFrame(
        {
            "x": pl.Series(np.random.default_rng(0).normal(size=30), dtype=pl.Float32),
            "day": [date(2020, 1, 1 + day) for day in range(30)],
            "tag": pl.Series(range(30), dtype=pl.Int16),
            "flag": [True, None, False] * 10,
        }
    )
    frame.write_parquet(tmp_path / "in.parquet")
    cli("fit", tmp_path / "in.parquet", "--columns", "x", "--save", tmp_path / "p.gmmstudio")
    (tmp_path / "in.parquet").unlink()
    cli("export", tmp_path / "p.gmmstudio", "--labels", tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").select(frame.columns).equals(frame)
    assert pl.read_parquet(tmp_path / "out.parquet").select(frame.columns).schema == frame.schema

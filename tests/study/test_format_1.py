"""What the first release saved opens with the same rows, numbers and labels."""

import json
from pathlib import Path

import pytest

from gmm_studio.export.result import result
from gmm_studio.messages import finish
from gmm_studio.study.project import open_project

FOLDER = Path(__file__).parent.parent / "fixtures" / "format-1"


@pytest.mark.parametrize("name", ["limits", "holds", "sweep", "runs"])
def test_every_run_gives_its_saved_result(name):
    project = finish(open_project(FOLDER / f"{name}.gmmstudio"))
    found = [result(run, project.study.truth, project.view.certainty)["sizes"] for run in project.study.runs]
    assert found == [run["sizes"] for run in json.loads((FOLDER / f"{name}.results.json").read_text())["runs"]]

"""The command that repeats a result gives the same labels, whatever the settings were."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from shell import shell_words

from gmm_studio.results.cards import card_of
from gmm_studio.results.subject import Subject
from gmm_studio.study.storage.project import open_project
from gmm_studio.work import finish

LAYOUTS = [[], ["--each"], ["--by", "site"], ["--by", "site", "--separately"]]
MODELS = [
    ["-k", 3, "--starts", 4, "--order", 3, 1, 2, "--names", "x", "y", "z"],
    ["-k", 3, "--starts", 4, "--join", "1+2", "--order", 2, 1, "--names", "high", "rest"],
    ["--find", "-k", "1-2", "--order", 2, 1, "--names", "high", "rest"],
]
EXTRAS = [["--log", "a"], ["--standardize"], ["--covariance", "tied"], ["--leave-out", "5-9"], ["--seed", 7]]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=240)
    a, b = rng.normal(np.array([10, 16, 30])[groups], 1, (2, 240)).round(2)
    pl.DataFrame({"a": a, "b": b, "site": rng.choice(["north", "south"], 240)}).write_csv("t.csv")


def command_in(path):
    project = finish(open_project(Path(path)))
    text = card_of("methods", Subject.of(project.study, project.study.run, project.view)).blocks[-1].text
    return shell_words(text)[1:]


@pytest.mark.parametrize("layout", range(len(LAYOUTS)))
@pytest.mark.parametrize("model", range(len(MODELS)))
def test_the_command_reproduces_the_labels(cli, layout, model):
    rng = np.random.default_rng([layout, model])
    extras = [word for extra in EXTRAS if rng.random() < 0.4 for word in extra]
    words = ["--columns", "a", "b", *LAYOUTS[layout], *MODELS[model], *extras]
    cli("fit", "t.csv", *words, "--labels", "first.csv", "--save", "p.gmmstudio")
    command = command_in("p.gmmstudio")
    assert command[0] == "fit" and len(" ".join(command)) < 300
    cli(*command, "--labels", "again.csv")
    assert Path("again.csv").read_bytes() == Path("first.csv").read_bytes()


def test_a_long_start_is_left_to_the_saved_model(cli):
    cli("fit", "--sample", "iris", "-k", 3, "--model", "start.json")
    saved = "--labels", "first.csv", "--model", "model.json", "--save", "p.gmmstudio"
    cli("fit", "--sample", "iris", "--start", "start.json", "--order", 3, 1, 2, *saved)
    command = command_in("p.gmmstudio")
    assert "model.json" in command and len(" ".join(command)) < 300
    cli(*command, "--labels", "again.csv")
    assert pl.read_csv("again.csv")["cluster"].equals(pl.read_csv("first.csv")["cluster"])


def test_groups_picks_a_grouping_and_the_project_keeps_them_all(cli):
    words = "fit", "t.csv", "--columns", "a", "b", "--find"
    found = cli(*words, "--groups", 2, "--labels", "l.csv", "--save", "p.gmmstudio", "--json")
    groupings = {one["groups"]: one["stability"] for one in found["selection"]["groupings"]}
    assert (len(found["groups"]), found["selection"]["confidence"]) == (2, "clear")
    assert groupings[3] > 0.95
    assert pl.read_csv("l.csv")["stability"].is_between(0, 1).all()
    assert cli("export", "p.gmmstudio", "--labels", "again.csv", "--json") == found
    assert Path("again.csv").read_bytes() == Path("l.csv").read_bytes()
    assert command_in("p.gmmstudio")[-2:] == ["--groups", "2"]
    assert "no sound grouping into 19" in cli(*words, "--groups", 19, status=2)


def test_a_repeat_on_another_table_reports_a_changed_model(cli):
    cli("fit", "t.csv", "--columns", "a", "b", "-k", "1-4", "--save", "p.gmmstudio")
    pl.read_csv("t.csv").filter(pl.col("a") < 22).write_csv("fewer.csv")
    cli("export", "p.gmmstudio", "--refit", "fewer.csv", "--report", "r.html")
    page = Path("r.html").read_text("utf-8")
    assert "The model has changed. It was K = 3" in page and "is now K = 2" in page

"""Filters choose the rows that they say."""

import os
import shlex

import pytest

from gmm_studio.results.command import FROM_THE_PROJECT, command_for
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.study.storage.project import open_project
from gmm_studio.work import finish

TEXT = "site,age,x\nnorth,10,1\nnorth,25,2\neast,30,4\n,40,7\nwest,,11\nwest,<5,16\nNA,61,22\neast,70,29\n"


@pytest.mark.parametrize(
    ("options", "kept", "words"),
    [
        ("--keep site north --keep site east", [1, 2, 4, 29], "site is east or north"),
        ("--drop site north", [4, 7, 11, 16, 22, 29], "site is not north"),
        ("--keep site ''", [7, 22], "site is empty"),
        ("--drop site '' --drop site west", [1, 2, 4, 29], "site is not west or empty"),
        ("--range age 25 61", [2, 4, 7, 22], "age is from 25 to 61"),
        ("--range age -1e100 10", [1, 16], "age is at most 10"),
        ("--range age 4 25 --keep age ''", [1, 2, 11], "age is empty or from 4 to 25"),
        ("--range age 20 1e100 --drop site east", [2, 7, 22], "age is at least 20 and site is not east"),
    ],
)
def test_a_filter_in_the_fit_the_methods_the_project_and_the_command(cli, tmp_path, monkeypatch, options, kept, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TEXT)
    found = cli("fit", "t.csv", "--columns", "x", "-k", 1, *shlex.split(options), "--save", "p.gmmstudio", "--json")
    run = finish(open_project(tmp_path / "p.gmmstudio")).study.run
    assert run.prepared.data.values[0].tolist() == kept
    assert f"Only observations in which {words} were used." in methods(run)
    if os.name == "nt" and "''" in options:  # PowerShell drops an empty word
        assert command_for(run, None, 0.9) == FROM_THE_PROJECT
    else:
        assert cli(*command_for(run, None, 0.9)[1:], "--json") == found


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--drop site nroth", "No row has nroth"),
        ("--range age 9 1", "lower value"),
        ("--range site 1 2", "not hold numbers"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(cli, tmp_path, options, words):
    (tmp_path / "t.csv").write_text(TEXT)
    assert words in cli("fit", tmp_path / "t.csv", "--columns", "x", *options.split(), status=2)

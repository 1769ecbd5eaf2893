"""What earlier versions saved opens with the same rows, numbers and labels."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from gmm_studio.data.reading import read_table
from gmm_studio.export.result import result
from gmm_studio.messages import UserError
from gmm_studio.study.preparation import prepared as preparation
from gmm_studio.study.storage.project import open_project, save_project
from gmm_studio.work import finish

FOLDER = Path(__file__).parent.parent / "fixtures" / "format-1"
NAMES = ["limits", "holds", "sweep", "runs"]
WORDING = {"version", "message", "verdict", "meaning"}  # may improve; the numbers may not change


def released_columns(path):
    """The bytes of a file of labels, without the columns that mark the grey zone."""
    text = path.read_bytes().decode()
    lines = [line.split(",") for line in text.split("\r\n")[:-1]]
    kept = [place for place, name in enumerate(lines[0]) if not name.endswith("grey_zone")]
    if len(kept) < len(lines[0]):
        text = "".join(",".join(line[place] for place in kept) + "\r\n" for line in lines)
    return text.encode()


def assert_kept(saved, found, path=""):
    """Everything saved is still there. New keys may have joined it."""
    if isinstance(saved, dict):
        for key in saved.keys() - WORDING - {"readings"}:  # which `groupings` has replaced
            assert_kept(saved[key], found[key], f"{path}/{key}")
    elif isinstance(saved, list):
        assert len(found) == len(saved), path
        for place, (old, new) in enumerate(zip(saved, found)):
            assert_kept(old, new, f"{path}/{place}")
    elif isinstance(saved, float):
        assert found == pytest.approx(saved, rel=1e-9, abs=1e-12), path
    else:
        assert found == saved, path


def without_corrected(saved):
    """Warnings get better, and rates at a second crossing were meaningless."""
    return {key: value for key, value in saved.items() if key not in ("warnings", "cutoff_details")}


def with_right_values(name, saved, found):
    """Where the release's figure was wrong. Each is checked here against what it should have been."""
    if name == "levels":  # its tests took no account of which rows had the large weights
        assert found["by"]["p_value"] < 1e-4
        del saved["by"]["p_value"], saved["outcomes"]["age"]["p_value"]
        errors = saved["outcomes"]["age"].pop("standard_errors")
        assert found["outcomes"]["age"]["standard_errors"] == pytest.approx(errors, rel=0.15)
    elif name == "apart":  # its intervals were of the fitted rows alone, and its shares of all
        apart = saved["groups"][2]["weight"]
        before = np.mean(saved["intervals"].pop("groups"), 1)
        np.testing.assert_allclose(np.mean(found["intervals"]["groups"][:2], 1), before * (1 - apart), atol=0.01)
    elif name == "applied":  # it gave the saved model's shares
        for old, new in zip(saved["groups"], found["groups"]):
            assert new["weight"] == pytest.approx(old.pop("weight"), abs=0.005)
        for level, old in saved["by"]["levels"].items():  # the rows are the fitted ones, so their own shares are near
            assert found["by"]["levels"][level]["groups"] == pytest.approx(old.pop("groups"), abs=0.001)
    elif name == "tested":  # it did not save this table, and filled it from a brief search
        for old, new in zip(saved.pop("model_table"), found["model_table"], strict=True):
            assert (new["k"], new["p_value"]) == (old["k"], old["p_value"])
            assert new["log_likelihood"] > old["log_likelihood"] - 1e-4
    return without_corrected(saved)


def results_of(path):
    project = finish(open_project(path))
    return [result(run, project.study.truth, project.view.certainty) for run in project.study.runs]


@pytest.mark.parametrize("name", NAMES)
def test_every_run_gives_its_saved_result_and_again_in_the_new_format(name, tmp_path):
    saved = json.loads((FOLDER / f"{name}.results.json").read_text())["runs"]
    found = results_of(FOLDER / f"{name}.gmmstudio")
    assert_kept([without_corrected(run) for run in saved], found)
    finish(save_project(finish(open_project(FOLDER / f"{name}.gmmstudio")), tmp_path / "new.gmmstudio"))
    assert results_of(tmp_path / "new.gmmstudio") == found


def test_the_very_first_project(cli):
    saved = json.loads((FOLDER / "first.result.json").read_text())
    assert_kept(without_corrected(saved), cli("export", FOLDER / "first.gmmstudio", "--json"))


@pytest.mark.parametrize("name", NAMES)
def test_export_writes_the_saved_labels_and_model(cli, name, tmp_path):
    cli("export", FOLDER / f"{name}.gmmstudio", "--labels", tmp_path / "out.csv", "--model", tmp_path / "out.json")
    written = released_columns(tmp_path / "out.csv")
    if name == "limits":  # it has a threshold, whose column comes after those that the release wrote
        assert written.splitlines()[0].endswith(b",above_threshold")
        written = re.sub(rb",[^,\n]*\r\n", b"\r\n", written)
    assert written == (FOLDER / f"{name}.labels.csv").read_bytes()
    saved = json.loads((FOLDER / f"{name}.model.json").read_text())
    del saved["program"], saved["format"]
    saved["transforms"] = [{"kind": kind} for kind in saved["transforms"]]
    assert_kept(saved, json.loads((tmp_path / "out.json").read_text()))


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_gives_the_saved_labels(cli, name, tmp_path):
    cli("apply", FOLDER / f"{name}.model.json", FOLDER / f"{name}.gmmstudio", "--labels", tmp_path / "out.csv")
    saved = finish(read_table(FOLDER / f"{name}.labels.csv")).numbers("p_1")
    found = finish(read_table(tmp_path / "out.csv")).numbers("p_1")
    was_fitted = ~np.isnan(saved)
    np.testing.assert_allclose(found[was_fitted], saved[was_fitted], atol=1e-8)


def test_a_stricter_check_of_columns_would_not_change_an_old_project(monkeypatch):
    before = results_of(FOLDER / "limits.gmmstudio")

    def refuse(*_):
        raise UserError("refused")

    monkeypatch.setattr(preparation, "empty_columns", refuse)
    monkeypatch.setattr(preparation, "redundant_columns", refuse)
    assert results_of(FOLDER / "limits.gmmstudio") == before


@pytest.mark.parametrize(
    "name",
    [
        *["parts", "cells", "found", "levels", "series", "strays", "bent", "apart", "applied"],
        "tested",  # its table of models is searched again
    ],
)
def test_format_2_gives_its_saved_result_and_labels(cli, name, tmp_path):
    stem = FOLDER.with_name("format-2") / name
    labels = tmp_path / "out.csv"
    found = cli("export", f"{stem}.gmmstudio", "--json", "--labels", labels)
    assert_kept(with_right_values(name, json.loads(Path(f"{stem}.result.json").read_text()), found), found)
    assert released_columns(labels) == Path(f"{stem}.labels.csv").read_bytes()
    if name in ("series", "levels"):  # the one has no single model, and a model does not know the other's controls
        return
    cli("apply", f"{stem}.model.json", f"{stem}.gmmstudio", "--labels", labels)
    saved = finish(read_table(Path(f"{stem}.labels.csv"))).numbers("p_1")
    was_fitted = ~np.isnan(saved)
    np.testing.assert_allclose(finish(read_table(labels)).numbers("p_1")[was_fitted], saved[was_fitted], atol=1e-8)


def without(saved, *keys):
    return (
        {key: without(own, *keys) for key, own in saved.items() if key not in keys}
        if isinstance(saved, dict)
        else saved
    )


@pytest.mark.parametrize("name", ["codes", "titres", "words", "errors", "adjusted", "answers", "logged"])
def test_format_3_gives_its_saved_result_and_labels_though_the_defaults_have_changed(cli, name, tmp_path):
    stem = FOLDER.with_name("format-3") / name
    labels = tmp_path / "out.csv"
    found = cli("export", f"{stem}.gmmstudio", "--json", "--labels", labels)
    saved = without_corrected(json.loads(Path(f"{stem}.result.json").read_text()))
    for old, new in zip(saved.pop("model_table", ()), found.get("model_table", ()), strict=True):
        assert new["bic_original"] == pytest.approx(old["bic"])  # which was not on the scale of the result's own bic
    for name, old in saved.pop("predictors", {}).items():  # the first step's variance came from 24 resamples
        assert found["predictors"][name]["statistic"] == pytest.approx(old["statistic"], rel=0.1)
        assert_kept(without(old, "statistic", "p_value", "intervals"), found["predictors"][name])
    assert_kept(saved, found)
    assert released_columns(labels) == Path(f"{stem}.labels.csv").read_bytes()
    finish(save_project(finish(open_project(Path(f"{stem}.gmmstudio"))), tmp_path / "new.gmmstudio"))
    assert cli("export", tmp_path / "new.gmmstudio", "--json") == found
    cli("apply", f"{stem}.model.json", f"{stem}.gmmstudio", "--labels", labels)
    saved = finish(read_table(Path(f"{stem}.labels.csv"))).numbers("p_1")
    np.testing.assert_allclose(finish(read_table(labels)).numbers("p_1"), saved, atol=1e-8)

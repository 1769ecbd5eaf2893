"""Splits, series, thresholds, outcomes and newer tables, through the command line."""

import numpy as np
import polars as pl
import pytest
from builders import fitted, study_of
from scipy.stats import norm
from shell import shell_words

from gmm_studio.data.columns import natural_order
from gmm_studio.results.cards import card_of
from gmm_studio.results.facts import series_title
from gmm_studio.results.subject import Subject
from gmm_studio.study.jobs.series_fitting import fit_series
from gmm_studio.study.runs.series import Series
from gmm_studio.study.storage.project import Project, open_project, save_project
from gmm_studio.work import finish

QUICK = "--starts", 4, "--json"


@pytest.fixture
def survey(tmp_path):
    """Two markers at three sites, with negative controls, a column that cannot be fitted, and two outcomes."""
    rng = np.random.default_rng(0)
    sites = np.repeat([0, 1, 2, 3], [300, 300, 300, 60])
    positive = rng.random(len(sites)) < np.array([0.05, 0.3, 0.6, 0])[sites]
    frame = pl.DataFrame(
        {
            "site": np.array(["S10", "S2", "S1", "S1"])[sites],
            "control": [None] * 900 + ["negative"] * 60,
            "a": rng.normal(10 + 3.5 * positive).round(3),
            "b": rng.normal(50 + 40 * positive, 4).round(2),
            "flat": np.ones(len(sites)),
            "age": rng.normal(30 + 10 * positive, 5).round(1),
            "ill": np.where(rng.random(len(sites)) < 0.2 + 0.5 * positive, "yes", "no"),
        }
    )
    frame.write_csv(tmp_path / "survey.csv")
    return tmp_path / "survey.csv"


def subject_in(path):
    project = finish(open_project(path))
    return Subject.of(project.study, project.study.run, project.view)


def words_of(key, subject):
    return " ".join(block.text for block in card_of(key, subject).blocks if hasattr(block, "text"))


@pytest.mark.parametrize(
    ("met", "ordered"),
    [
        ("10 9 -1", "-1 9 10"),
        ("T10 T2 T1", "T1 T2 T10"),
        ("Jul Mar May", "Mar May Jul"),
        ("Nov Dec Jan", "Nov Dec Jan"),
        ("2021-10-1 2021-9-30", "2021-9-30 2021-10-1"),
        ("low high middle", "low high middle"),
    ],
)
def test_levels_are_in_their_natural_order(met, ordered):
    levels = met.split()
    assert [levels[place] for place in natural_order(levels, np.arange(len(levels)))] == ordered.split()


def test_a_levels_share_is_the_mean_of_its_rows_labels(cli, survey, tmp_path):
    words = "--columns", "a", "--by", "site", "--anchor", "control"
    saved = "--labels", tmp_path / "l.csv", "--model", tmp_path / "m.json", "--save", tmp_path / "p.gmmstudio"
    found = cli("fit", survey, *words, *saved, "--bootstrap", 20, *QUICK)
    labels = pl.read_csv(tmp_path / "l.csv", infer_schema_length=None)
    assert list(found["by"]["levels"]) == ["S1", "S2", "S10"]
    for name, level in found["by"]["levels"].items():
        rows = labels.filter((pl.col("site") == name) & pl.col("control").is_null())
        assert (level["observations"], level["weights"][1]) == (300, pytest.approx(rows["p_2"].mean(), abs=1e-3))
        assert level["weight_intervals"][1][0] < level["weights"][1] < level["weight_intervals"][1][1]
    assert set(labels["cluster_name"][900:]) == {"negative"}
    assert cli("export", tmp_path / "p.gmmstudio", "--json") == found
    assert "The shares differ by site" in words_of("levels", subject_in(tmp_path / "p.gmmstudio"))
    cli("apply", tmp_path / "m.json", survey, "--labels", tmp_path / "again.csv")
    np.testing.assert_allclose(
        pl.read_csv(tmp_path / "again.csv", infer_schema_length=None)["p_2"][:900], labels["p_2"][:900], atol=1e-6
    )


def test_equal_shares_are_not_said_to_differ(cli, survey, tmp_path):
    frame = pl.read_csv(survey)
    pl.concat([frame.with_columns(site=pl.lit(name)) for name in "xy"]).write_csv(survey)
    found = cli("fit", survey, "--columns", "b", "--by", "site", "--save", tmp_path / "p.gmmstudio", *QUICK)
    assert found["by"]["p_value"] > 0.99
    assert "no good evidence" in words_of("levels", subject_in(tmp_path / "p.gmmstudio"))


def test_a_subset_suggests_the_split(cli, survey):
    def codes(*words):
        return [one["code"] for one in cli("fit", survey, "--columns", "b", *words, *QUICK)["warnings"]]

    assert "subset" in codes("--keep", "site", "S10")
    assert "subset" not in codes("--by", "site")


def test_each_column_is_the_fit_of_it_alone_and_a_failure_stops_no_other(cli, survey, tmp_path):
    saved = "--labels", tmp_path / "l.csv", "--save", tmp_path / "p.gmmstudio", "--report", tmp_path / "r.html"
    found = cli("fit", survey, "--columns", "a", "flat", "b", "--each", "--by", "site", *saved, *QUICK)
    for name in "ab":
        alone = cli("fit", survey, "--columns", name, "--by", "site", *QUICK)
        assert (found["each"][name]["means"], found["each"][name]["by"]) == (alone["means"], alone["by"])
    assert "flat" in found["each"]["flat"]["error"]
    assert {"a_cluster", "b_cluster"} <= set(pl.read_csv(tmp_path / "l.csv", infer_schema_length=None).columns)
    assert cli("export", tmp_path / "p.gmmstudio", "--json") == found
    subject = subject_in(tmp_path / "p.gmmstudio")
    assert "1 of the 3 could not be fitted" in words_of("verdict", subject)
    command = shell_words(card_of("methods", subject).blocks[-1].text)
    command[command.index("survey.csv")] = survey
    assert cli(*command[1:], "--json")["each"] == found["each"]


def test_a_level_with_one_group_is_marked_doubtful(cli, tmp_path):
    rng = np.random.default_rng(1)
    means = {"May": [10, 20], "June": [12, 23], "July": [15, 15]}
    columns = {month: rng.normal(np.repeat(own, 100)).round(2) for month, own in means.items()}
    pl.DataFrame(columns).write_csv(tmp_path / "t.csv")
    words = "--stack", *means, "--by", "sample", "--separately", "--save", tmp_path / "p.gmmstudio"
    levels = cli("fit", tmp_path / "t.csv", *words, *QUICK)["by"]["levels"]
    np.testing.assert_allclose(np.ravel(levels["June"]["means"]), columns["June"].reshape(2, 100).mean(1), atol=1e-3)
    subject = subject_in(tmp_path / "p.gmmstudio")
    assert [bool(member.doubts) for member in subject.series.members] == [False, False, True]
    assert "doubt about 1 of the 3 fits" in words_of("verdict", subject)


@pytest.mark.parametrize(("rule", "deviations"), [("sd:3", 3), ("specificity:0.99", norm.ppf(0.99))])
def test_a_threshold_follows_its_rule_and_its_counts_are_the_labels(cli, survey, tmp_path, rule, deviations):
    words = "--columns", "a", "--log", "a", "--by", "site", "--cutoff", rule, "--labels", tmp_path / "l.csv"
    found = cli("fit", survey, *words, "--save", tmp_path / "p.gmmstudio", *QUICK)
    threshold = found["threshold"]
    mixture = subject_in(tmp_path / "p.gmmstudio").run.mixture
    assert threshold["value"] == pytest.approx(np.exp(mixture.means[0, 0] + deviations * mixture.spreads[0, 0]))
    labels = pl.read_csv(tmp_path / "l.csv", infer_schema_length=None)
    assert labels["above_threshold"].to_list() == (labels["a"] > threshold["value"]).to_list()
    counts = dict(labels.group_by("site").agg(pl.sum("above_threshold")).rows())
    assert {name: level["above"] for name, level in threshold["levels"].items()} == counts


def test_outcomes_undo_the_blurring_by_wrong_labels(cli, tmp_path):
    rng = np.random.default_rng(2)
    group = rng.random(20_000) < 0.4
    ill = np.where(rng.random(len(group)) < 0.2 + 0.5 * group, "yes", "no")
    pl.DataFrame({"x": rng.normal(2.5 * group), "y": rng.normal(10 * group, 3), "ill": ill}).write_csv(
        tmp_path / "t.csv"
    )
    words = "--columns", "x", "--covariance", "tied", "--outcomes", "y", "ill", "--labels", tmp_path / "l.csv"
    outcomes = cli("fit", tmp_path / "t.csv", *words, *QUICK)["outcomes"]
    np.testing.assert_allclose(outcomes["y"]["means"], [0, 10], atol=0.25)
    place = outcomes["ill"]["categories"].index("yes")
    np.testing.assert_allclose(np.array(outcomes["ill"]["shares"])[:, place], [0.2, 0.7], atol=0.025)
    by_label = pl.read_csv(tmp_path / "l.csv", infer_schema_length=None).group_by("cluster").agg(pl.mean("y"))["y"]
    assert by_label.max() - by_label.min() < 8.2


def test_ids_are_no_outcome(cli):
    assert "ids" in cli("fit", "--sample", "scores", "--outcomes", "id", status=2)


def test_a_series_and_a_single_run_share_one_history(tmp_path):
    single = fitted(study_of("faithful", starts=2))
    each = single.choosing(each=True)
    series = finish(fit_series(Series.waiting(each.table, each.choice, each.settings, None)))
    finish(save_project(Project(each.with_series(series)), tmp_path / "p.gmmstudio"))
    back = finish(open_project(tmp_path / "p.gmmstudio")).study
    assert [len(own.members) for own in back.history] == [1, 2] and back.run.prepared.columns == ("eruptions",)
    assert series_title(back.several, 1) == "Run 2: a fit each for eruptions, waiting"
    earlier = back.showing(back.runs[0])
    assert (earlier.choice, earlier.several, earlier.run.mixture) == (single.choice, None, single.run.mixture)

"""Values as people write them down: titres, words, labels, times, classes and codes."""

from dataclasses import replace

import numpy as np
import pytest
from builders import codes, fitted, prepared_of, said, study_of

from gmm_studio.data.reading import read_table
from gmm_studio.export.model import model_document, model_from
from gmm_studio.messages import UserError
from gmm_studio.results.methods.paragraph import methods
from gmm_studio.study.jobs.applying import applied_run
from gmm_studio.study.recipe.choice import Choice, Filters
from gmm_studio.study.storage.project import Project, open_project, save_project
from gmm_studio.study.study import Study
from gmm_studio.work import finish

INF = np.inf


def study_in(*lines):
    return Study.of(finish(read_table("\n".join(lines))))


def ruled(study, field, *entry):
    return study.choosing(rules=study.choice.rules.plus(field, entry))


def ends_of(study):
    return prepared_of(study).data.bounds[:, 0].T.tolist()


@pytest.mark.parametrize("prefix", ["", "1:", "1/"])
def test_a_titre_is_the_step_above_it(prefix):
    cells = [f"<{prefix}10", *(f"{prefix}{titre}" for titre in (10, 20, 40, 80)), f">{prefix}80"]
    study = study_in("titre", *cells * 4)
    assert ends_of(study)[:6] == [[-INF, 10], [10, 20], [20, 40], [40, 80], [80, 160], [160, INF]]
    assert study.choice.logs == {"titre"}
    assert "80 is from 80 to 160" in said(study)
    assert prepared_of(ruled(study, "steps", "titre", 1.0)).data.is_interval.sum() == 8


def test_an_mic_is_the_step_below_it():
    study = study_in("drug MIC", *["<=0.03", "0.06", "0.12", "0.25", "0.5", ">0.5"] * 4)
    assert ends_of(study)[:6] == [[-INF, 0.03], [0.03, 0.06], [0.06, 0.12], [0.12, 0.25], [0.25, 0.5], [0.5, INF]]


def test_doses_that_double_are_exact():
    assert prepared_of(study_in("level", *["10", "20", "40", "80"] * 5)).data.bounds is None


def test_titres_give_the_true_prevalence_and_a_model_keeps_their_steps():
    rng = np.random.default_rng(0)
    is_positive = np.arange(3000) < 900
    levels = np.floor(np.where(is_positive, rng.normal(5, 1.1, 3000), rng.normal(0.8, 1, 3000)))
    cells = ["<10" if level < 0 else f"{10 * 2**level:g}" for level in levels]
    run = fitted(study_in("titre", *cells)).run
    assert run.mixture.weights[1] == pytest.approx(0.3, abs=0.015)
    document = model_document(run)
    few = applied_run(model_from(document, "m"), "m", study_in("titre", "40", "80").table)
    assert finish(few).prepared.data.bounds[:, 0].T.tolist() == [[40, 80], [80, 160]]


def censored(*words):
    return study_in("well,x", *(f"w{row},{cell}" for row, cell in enumerate([*words * 30, *np.arange(11, 31) + 0.5])))


@pytest.mark.parametrize(
    ("word", "limit", "ends"),
    [
        ("Undetermined", "upper_limits", [40, INF]),
        ("No Ct", "upper_limits", [40, INF]),
        ("OOR >", "upper_limits", [40, INF]),
        ("n.d.", "lower_limits", [-INF, 2]),
        ("<LOD", "lower_limits", [-INF, 2]),
        ("BLQ", "lower_limits", [-INF, 2]),
    ],
)
def test_a_word_lies_past_the_limit_once_that_is_given(word, limit, ends):
    study = censored(word)
    assert word in said(study)
    as_written = Study(study.table, Choice(columns=("x",)))
    study = ruled(as_written, limit, "x", 40.0 if limit == "upper_limits" else 2.0)
    assert (ends_of(study)[0], prepared_of(study).notices) == (ends, ())


def test_the_user_says_what_a_word_means(tmp_path):
    study = ruled(censored("ND", "clotted", "N/A"), "upper_limits", "x", 40.0)
    study = ruled(ruled(study, "words", "x", "ND", "missing"), "words", "x", "N/A", "above")
    run = fitted(study.setting(k=1)).run
    assert run.prepared.data.rows == 50
    assert "“clotted”" in str(run.prepared.notices[0].message)
    assert "“N/A” is a value above 40" in methods(run)
    finish(save_project(Project(study.with_run(run)), path := tmp_path / "p.gmmstudio"))
    np.testing.assert_array_equal(finish(open_project(path)).study.run.prepared.data.bounds, run.prepared.data.bounds)
    with pytest.raises(UserError, match="give that limit"):
        prepared_of(ruled(study, "words", "x", "clotted", "below"))


def test_a_column_that_an_older_project_kept_has_no_words_read_into_it():
    study = ruled(Study(censored("<LOD").table, Choice(columns=("x",))), "lower_limits", "x", 2.0)
    older = study.table.with_columns([replace(study.table.column("x"), words=())])
    assert prepared_of(replace(study, table=older)).data.rows == 20


@pytest.mark.parametrize(
    ("cells", "values", "is_ticked"),
    [
        (["1 - Never", "2", "3", "4 = Often", "5 (Always)"], [1, 2, 3, 4, 5], True),
        (["Never (1)", "Often (2)", "Always (3)"], [1, 2, 3], False),
        (["*2.31", "4.5", "7.25*"], [2.31, 4.5, 7.25], True),
        (["3:30:00", "25:15:00", "45:00"], [3.5, 25.25, 0.75], True),
        (["1:30", "1:45", "2:15.0"], [1.5, 1.75, 2.25], True),
        (["09:30:00", "14:15:00", "08:00:00"], [9.5, 14.25, 8], False),
    ],
)
def test_numbers_in_a_dress(cells, values, is_ticked):
    study = study_in("mass,x", *(f"{row}.7,{cell}" for row, cell in enumerate(cells * 2)))
    assert study.table.numbers("x").tolist() == values * 2
    assert ("x" in study.choice.columns) == is_ticked


@pytest.mark.parametrize(
    ("name", "first_hour", "is_ticked"),
    [("CaptureTime", 9, False), ("Sampling time", 9, False), ("CaptureTime", 0, True), ("Finish time", 9, True)],
)
def test_the_hour_of_an_event_is_no_measurement_but_a_duration_is(name, first_hour, is_ticked):
    times = [f"{first_hour + row * 5 % 7}:{row * 17 % 60:02}" for row in range(60)] + ["1:15"]
    study = study_in(f"mass,{name}", *(f"{row * 7 % 31}.7,{time}" for row, time in enumerate(times)))
    assert (name in study.choice.columns) == is_ticked


CLASSES = [[8, 10], [10, 12], [12, 14], [14, 16], [16, 18]]
COUNTS = [4, 18, 50, 24, 4]


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("x,freq", '"({low},{high}]",{count}'),
        ("x;n", "[{low:.1e}, {high:.1e});{count}"),
        ("x,to,freq", "{low},{high},{count}"),
    ],
)
def test_classes_in_brackets_or_in_two_columns(heading, row):
    rows = [row.format(low=low, high=high, count=count) for (low, high), count in zip(CLASSES, COUNTS)]
    study = study_in(heading, *rows)
    assert (ends_of(study), prepared_of(study).data.counts.tolist()) == (CLASSES, COUNTS)


@pytest.mark.parametrize("name", ["% passing", "cumulative % retained"])
def test_a_running_total_is_a_frequency_table(name):
    totals = np.cumsum(COUNTS) if "passing" in name else 100 - np.cumsum(COUNTS)
    study = study_in(f"size,{name}", *reversed([f"{high},{total}" for (_, high), total in zip(CLASSES, totals)]))
    counts = prepared_of(study).data.counts[::-1]
    assert ends_of(study)[::-1] == [[-INF, 10], *CLASSES[1:]]
    assert 100 * counts / counts.sum() == pytest.approx(COUNTS)


@pytest.mark.parametrize(
    ("scale", "missing"),
    [((1, 7), [77, 88, 99]), ((1, 7), [-8, -7, -1]), ((1, 4), [8, 9]), ((18, 70), [997, 998, 999]), ((-3, 3), [])],
)
def test_several_codes_for_missing_are_found_together(scale, missing):
    answers = np.random.default_rng(0).integers(scale[0], scale[1] + 1, 300)
    study = study_of(np.append(answers, missing * 6).astype(float))
    assert sorted(code for _, code in study.choice.rules.missing_in) == missing


@pytest.mark.parametrize(("low", "is_cut"), [(9, True), (15, False), (0, False)])
def test_a_filter_that_cuts_through_a_group_is_named(low, is_cut):
    values = np.random.default_rng(0).normal(np.repeat([10, 20, 30], 200), 1.2)
    study = study_of(values, k=2 + (low < 15)).choosing(filters=Filters(ranges=frozenset({("a", low, 1e100)})))
    assert ("cut_group" in codes(fitted(study).run)) == is_cut

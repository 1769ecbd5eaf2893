from dataclasses import replace

import numpy as np
import pytest
from builders import codes, fitted, line_mixture, prepared_of, run_of, some_mixture, study_of

from gmm_studio.export.result import result
from gmm_studio.messages import UserError
from gmm_studio.mixture import fit as history
from gmm_studio.mixture.em.climb import Stopping
from gmm_studio.mixture.model import draw
from gmm_studio.mixture.transforms import Scale
from gmm_studio.study.jobs.fitting import resume
from gmm_studio.work import finish

TWO = line_mixture([0.6, 0.4], [10, 17], [1, 1.2])


def two(seed=0, rows=400):
    return draw(TWO, rows, np.random.default_rng(seed)).values[0]


def mended(study, code, fix=-1):
    """The run after the notice's fix."""
    notice = next(one for one in fitted(study, kmeans=True).run.warnings() if one.code == code)
    return fitted(study.fixed(notice.fixes[fix]), kmeans=True).run


@pytest.mark.parametrize("seed", range(20))
def test_nothing_fires_on_clean_groups(seed):
    rng = np.random.default_rng(seed)
    d = 1 + seed % 4
    k = 2 + seed % 3
    source = some_mixture(k, d, rng)
    source = replace(source, means=source.means / 3 + 9 * rng.permuted(np.tile(np.arange(k), (d, 1)), axis=1).T + 30)
    if d == 1:
        source = line_mixture(source.weights, source.means[:, 0], [1] * k)
    assert codes(run_of(draw(source, int(rng.choice([120, 400, 2000])), rng).values.round(3), kmeans=True, k=k)) == []


@pytest.mark.parametrize("sample", ["faithful", "iris", "penguins", "blobs", "strips", "sizes", "cross", "spreads"])
def test_nothing_fires_on_the_samples(sample):
    assert codes(run_of(sample)) == []


@pytest.mark.parametrize("typos", [[-20], [60, 61, 63], [31]])
def test_strays_are_found_and_can_be_left_out(typos):
    study = study_of(np.append(two(), typos))
    run = mended(study, "outlier")
    assert run.prepared.choice.left_out.rows.tolist() == list(range(400, 400 + len(typos)))
    assert codes(run) == []
    np.testing.assert_allclose(run.mixture.means[:, 0], [10, 17], atol=0.3)


def test_the_end_of_a_long_tail_gets_a_scale_before_it_is_called_stray():
    rng = np.random.default_rng(1)
    logs = rng.normal(size=(400, 2)) + 4 * (rng.random((400, 1)) < 0.4)
    assert codes(run_of(np.exp(0.9 * logs).T))[:2] == ["skewed", "outlier"]
    assert codes(run_of("antibodies")) == ["scale", "outlier"]
    assert codes(run_of(np.append(two(), 170.3)))[0] == "outlier"


def test_a_stray_that_only_shows_across_columns():
    x = two()
    y = x + np.random.default_rng(1).normal(0, 0.3, 400)
    x[7] = 10
    y[7] = 17
    assert mended(study_of([x, y]), "outlier").prepared.choice.left_out.rows.tolist() == [7]


@pytest.mark.parametrize("seed", range(6))
def test_one_skewed_population(seed):
    rng = np.random.default_rng(seed)
    study = study_of(rng.lognormal(1, 0.5 + seed / 6, 600) if seed < 4 else rng.gamma(2, 3, 600), k=3)
    notices = {notice.code: notice for notice in fitted(study).run.warnings()}
    assert "outlier" not in notices
    assert prepared_of(study.fixed(notices["skewed"].fixes[-1])).transforms[0].kind is Scale.LOG


def test_a_real_minority_in_the_tail_is_not_called_skew():
    assert "skewed" not in codes(
        run_of(draw(line_mixture([0.9, 0.1], [10, 15], [1, 1]), 800, np.random.default_rng(0)).values)
    )


def test_a_second_crossing_goes_with_equal_spreads():
    study = study_of(draw(line_mixture([0.6, 0.4], [2, 4], [0.3, 2]), 900, np.random.default_rng(0)).values)
    assert len(fitted(study).run.summary.cutoffs) == 2
    assert len(mended(study, "second_crossing").summary.cutoffs) == 1


@pytest.mark.parametrize(
    ("code", "means", "spreads"),
    [
        ("collapsed", [10, 17, two()[0]], [1, 1, 1e-4]),
        ("collapsed", [10, 17, 900], [1, 1, 1]),
        ("duplicate", [10, 17, 17], [1, 1, 1]),
    ],
)
def test_a_useless_component_goes_with_fewer(code, means, spreads):
    run = mended(study_of(two(), start="given", given=line_mixture([0.4, 0.4, 0.2], means, spreads)), code, fix=0)
    assert (run.mixture.k, codes(run)) == (2, [])


def test_a_capped_run_continues_to_the_same_end():
    short = run_of("heights", stopping=Stopping(cap=5))
    whole = run_of("heights")
    (fix,) = next(one for one in short.notices if one.code == "not_converged").fixes
    run = finish(resume(short, replace(short.settings, **fix.settings)))
    assert run.fit.converged
    assert [step.iteration for step in run.steps] == list(range(len(whole.steps)))
    np.testing.assert_allclose(run.mixture.means, whole.mixture.means)


@pytest.mark.parametrize(
    ("code", "third"),
    [
        ("constant_column", lambda a, b: a * 0 + 7.5),
        ("copied_column", lambda a, b: a + 2 * b),
        ("copied_column", lambda a, b: (a / 2.54).round(2)),
    ],
)
def test_a_column_without_information_is_named_and_set_aside(code, third):
    a = two().round(2)
    b = two(1).round(2)
    study = study_of([a, b, third(a, b)])
    (notice,) = fitted(study).run.prepared.notices
    assert (notice.code, str(notice.message).split()[0]) == (code, "c")
    assert fitted(study).run.mixture == mended(study, code).mixture


def test_distant_groups_do_not_make_columns_copies():
    shift = np.repeat([0, 1e5], 200)
    assert run_of([two() + shift, two(1) + shift]).prepared.columns == ("a", "b")


def test_only_a_constant_column_is_refused():
    with pytest.raises(UserError, match="a has the same value"):
        run_of([3.0] * 30)


def test_scales_matter_only_to_kmeans():
    assert "scales" not in codes(mended(study_of("penguins"), "scales"))


def test_overlap_gives_the_share_and_the_rows():
    run = run_of("heights")
    (notice,) = run.notices
    assert "26%" in str(notice.message)
    assert notice.fixes[0].show.tolist() == np.flatnonzero(run.labels.certainty < 0.8).tolist()


def test_a_long_history_is_thinned_but_keeps_its_ends(monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 50_000)
    iterations = [step.iteration for step in run_of("faithful", stopping=Stopping(tolerance=0, cap=777)).steps]
    assert (iterations[0], iterations[-1]) == (0, 777)
    assert 20 < len(iterations) < 60
    assert len(set(np.diff(iterations[:-1]))) == 1


def test_too_few_rows_for_the_columns():
    values = np.random.default_rng(0).standard_normal((12, 60)) + 2 * (np.arange(60) % 2)
    assert mended(study_of(values), "few_rows").labels.winners.tolist() == [0, 1] * 30


def test_with_four_groups_the_false_crossing_is_the_one_named():
    source = line_mixture([0.3, 0.3, 0.2, 0.2], [0, 8, 20, 22], [1, 1, 3, 0.4])
    run = run_of(draw(source, 3000, np.random.default_rng(0)).values, k=4, start="given", given=source)
    (notice,) = [one for one in run.notices if one.code == "second_crossing"]
    assert [cut.rising for cut in run.summary.cutoffs] == [True, True, True, False]
    assert f"cut-off at {run.prepared.place_text(run.summary.cutoffs[3].value)} usually" in str(notice.message)
    assert str(notice.message).startswith("Group 3 ")
    rates = [details["sensitivity"] for details in result(run, None, 0.9)["cutoff_details"]]
    assert [rate is None for rate in rates] == [False, False, False, True]

"""The manual's five recipes, done in the window."""

import numpy as np
import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gmm_studio.data import samples
from gmm_studio.mixture import GroupTest
from gmm_studio.study.jobs.series_fitting import analyses_due
from gmm_studio.study.storage.project import Project, save_project
from gmm_studio.work import finish


def type_in(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def test_antigens_at_sites(user):
    user.sample("antibodies")
    user.column_menu("site", "Split")
    user.column_menu("control", "Controls")
    user.column_menu("antigen A", "Scale of every ticked column", "Log")
    user.click(user.window.watch.parameters.more)
    user.click(user.window.watch.parameters.each)
    user.fit()
    for slot, run in user.session.study.fitted:
        assert run.prepared.conditions.levels == samples.SITES
        np.testing.assert_allclose(run.summary.level_shares.values[:, 1], samples.PREVALENCES[slot.column], atol=0.09)
    assert len(user.window.watch.plot.matrix.figure.scenes) == 12
    type_in(user.card("groups").controls.names.fields[1], "positive")
    assert [run.names for _, run in user.session.study.fitted] == [["negative", "positive"]] * 3
    user.choose(user.card("threshold").controls.rule, "The lowest group's mean plus")
    user.settle()
    assert "plus 3 SD, on the fitted scale" in user.read_card("threshold")


def test_cohorts_over_months(user):
    user.sample("cohorts")
    user.choose(user.window.watch.data.components, "A fit for each level")
    user.settle()
    user.window.watch.parameters.k.setValue(3)
    user.choose(user.window.watch.parameters.shape, "SD ∝ mean")
    user.fit()
    fitted = user.session.study.fitted
    _, first, growth = np.array(samples.COHORTS).T
    assert tuple(slot.level for slot, _ in fitted) == samples.MONTHS
    means = [run.grouped.centres[:, 0] for _, run in fitted]
    np.testing.assert_allclose(means, first + 2 * np.arange(5)[:, None] * growth, rtol=0.04)
    assert (
        user.window.watch.plot.matrix.figure.columns == 1
        and len({(one.x.low, one.x.high) for one in user.window.watch.plot.matrix.figure.scenes}) == 1
    )


def saved_scores(user, folder):
    """A project whose third row was left out by hand."""
    frame = pl.DataFrame(samples.scores(np.random.default_rng(0)))
    frame[:550].write_csv(folder / "scores.csv")
    user.open(folder / "scores.csv")
    user.column_menu("wellbeing", "Outcome")
    user.window.watch.parameters.k.setValue(3)
    user.session.viewing.select(np.array([2]))
    user.menu("Leave out the selected rows")
    user.fit()
    user.window.analyst.restyle(0, name="well")
    finish(save_project(Project(user.session.study), folder / "p.gmmstudio"))
    return frame


def reopened(start, folder):
    user = start()
    user.open(folder / "p.gmmstudio")
    user.until(lambda: not user.window.source.lane.busy)
    user.settle()
    return user


def test_fifty_more_rows(start, tmp_path):
    frame = saved_scores(start(), tmp_path)
    pl.concat([frame[550:], frame[:550]]).write_csv(tmp_path / "scores.csv")
    user = reopened(start, tmp_path)
    assert user.session.offer.code == "source"
    user.session.offer.fixes[0].act()
    run = user.finish()
    assert (run.prepared.data.rows, run.names[0], run.prepared.choice.left_out.rows.tolist()) == (599, "well", [52])
    assert "600 rows where there were 550. New rows: 50. Gone: 0." in user.read_card("changes")
    assert "wellbeing, mean (SE)" in user.read_card("outcomes")


def test_a_row_left_out_never_becomes_another_and_no_source_is_needed(start, tmp_path):
    frame = saved_scores(start(), tmp_path)
    frame[3:].write_csv(tmp_path / "scores.csv")
    user = reopened(start, tmp_path)
    user.session.offer.fixes[0].act()
    assert user.finish().prepared.data.rows == 549
    assert "Row 4 was left out by hand" in user.notice
    (tmp_path / "scores.csv").unlink()
    user = reopened(start, tmp_path)
    assert (user.session.offer, user.session.shown.finished.names[0]) == (None, "well")


def test_a_repeat_shows_its_fit_before_its_tests_end(start, tmp_path):
    first = start()
    frame = saved_scores(first, tmp_path)
    endless = first.session.shown.finished.analysed(test=GroupTest(3, 1.0, 0.5, simulations=9_999))
    finish(
        save_project(Project(first.session.study.with_run(endless, first.session.study.run)), tmp_path / "p.gmmstudio")
    )
    frame.write_csv(tmp_path / "scores.csv")
    user = reopened(start, tmp_path)
    user.session.offer.fixes[0].act()
    user.until(lambda: user.session.study.changes and user.session.shown.finished)
    assert user.session.busy
    user.menu("Stop")
    run = user.finish()
    assert (run.prepared.data.rows, run.analyses.test) == (599, None)
    assert not list(analyses_due(user.session.study, user.session.study))

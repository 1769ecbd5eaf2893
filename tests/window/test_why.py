"""The views of why EM works, and a teacher's steps, in the window."""

from dataclasses import replace

import numpy as np
import pytest

from gmm_studio.gui.dialogs.tour import TourDialog
from gmm_studio.study.storage.project import Project, save_project
from gmm_studio.work import finish


def test_a_click_on_the_map_starts_em_there(user):
    user.sample("faithful")
    user.fit()
    user.choose(user.window.watch.plot.projection, "The landscape")
    panel = user.window.watch.plot.insight
    user.click(panel.map.tint)
    user.settle()
    assert panel.chart.figure.scenes[0].named("basins")
    panel.chart.repaint()
    user.click(panel.chart, panel.chart.frames[0].point(4.5, 2.5).toPoint())
    run = user.finish()
    assert run.steps[0].mixture.means[:, 0] == pytest.approx([4.5, 2.5], abs=0.03)
    assert run.mixture.means[:, 0] == pytest.approx([4.29, 2.04], abs=0.01)


def test_each_control_lights_its_line(user):
    user.fit()
    user.choose(user.window.watch.plot.projection, "From EM")
    controls = user.window.watch.plot.insight.bridge
    user.click(controls.equal)
    controls.hardness.setValue(10)
    lit = [[cell.property("kind") == "lit" for cell in line] for line in controls.cells]
    assert lit == [[True, False], [False, True], [False, False]]


def test_dragging_turns_the_cloud_and_it_glides(user):
    user.sample("iris")
    user.fit()
    panel = user.window.watch.plot
    user.choose(panel.projection, "Turn")
    user.settle()
    before = user.plot.context.projection.basis
    user.drag((-3, 3), (-1, 3))
    after = user.plot.context.projection.basis
    assert not np.allclose(after[0], before[0], atol=0.1) and np.allclose(after[1], before[1], atol=0.02)
    turn = user.session.view.turn
    user.click(panel.glide)
    panel.gliding.setCurrentTime(panel.gliding.duration())
    assert user.session.view.turn != turn


def test_a_student_plays_a_teachers_steps(start, tmp_path):
    teacher = start()
    for k, caption in ((2, "Two {bells} <b>"), (3, "Three")):
        teacher.window.watch.parameters.k.setValue(k)
        teacher.fit()
        teacher.session.viewing.look(insight="climb" if k == 3 else None)
        teacher.session.player.seek(k)
        teacher.menu("Add this as a step…")
        dialog = next(one for one in teacher.window.findChildren(TourDialog) if one.isVisible())
        dialog.caption.setPlainText(caption)
        teacher.click(dialog.ok)
    study = teacher.session.study
    finish(save_project(Project(replace(study, history=study.history[1:])), tmp_path / "p.gmmstudio"))
    student = start()
    student.open(tmp_path / "p.gmmstudio")
    student.until(lambda: student.session.desk.in_lesson)
    bar = student.window.watch.lesson
    session = student.session
    for expected in (("Two {bells} <b>", 2, 2, None), ("Three", 3, 3, "climb")):
        student.settle()
        assert (bar.text.text(), session.shown.k, session.player.position, session.view.insight) == expected
        student.click(bar.next)
    assert (session.desk.in_lesson, len(session.study.runs)) == (False, 1)


def test_a_lecture_spans_two_tables_and_keeps_its_row_and_its_question(start, tmp_path):
    teacher = start()
    for sample in ("faithful", "heights"):
        teacher.sample(sample)
        teacher.fit()
        teacher.session.player.seek(0)
        teacher.session.viewing.select(np.array([7]))
        teacher.menu("Add this as a step…")
        dialog = next(one for one in teacher.window.findChildren(TourDialog) if one.isVisible())
        teacher.choose(dialog.guess, "Ask where the means")
        if dialog.bring.isVisible():
            teacher.click(dialog.bring)
        teacher.click(dialog.ok)
    finish(save_project(Project(teacher.session.study), tmp_path / "p.gmmstudio"))
    student = start()
    student.open(tmp_path / "p.gmmstudio")
    session, bar = student.session, student.window.watch.lesson
    student.until(lambda: session.desk.in_lesson)
    for rows in (272, 898):
        student.settle()
        assert (session.shown.run.prepared.data.rows, session.interaction.selected.tolist()) == (rows, [7])
        assert student.plot.shown.named("guess") and not bar.gap.text()
        session.player.seek(1)
        assert bar.gap.text().startswith("Your means were")
        student.click(bar.next)


def test_a_rival_fit_plays_to_its_own_score_and_is_called_a_local_optimum(user):
    user.sample("strips")
    user.fit()
    gallery = user.drawer("gallery")
    rival = gallery.made[1]
    user.window.fits.play(rival.of)
    run = user.finish()
    assert rival.text.startswith(f"{run.fit.log_likelihood:.2f}")
    assert run.notices[0].code == "local_optimum" and "background" not in [notice.code for notice in run.notices]

"""Nothing that the user made is lost or replaced without a question."""

import threading

import pytest
import xlsxwriter
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.session import analyses
from gmm_studio.render.pages import write_figure
from gmm_studio.scene.figures import make_figure
from gmm_studio.study.jobs.analyses import intervals_of
from gmm_studio.study.storage.project import open_project
from gmm_studio.study.teaching.lessons import lessons
from gmm_studio.study.view import Page
from gmm_studio.work import finish


def save_as(user, path):
    user.answer_file_dialog(path)
    user.menu("Save project as…")
    user.settle()


def saved_study(path):
    return finish(open_project(path)).study


def test_work_that_only_undo_holds_is_asked_about_and_has_a_recovery_copy(user, tmp_path):
    user.menu("Paint on a blank canvas")
    user.settle()
    user.drag((2, 2), (5, 3))
    user.drag((10, 7), (13, 8))
    run = user.fit()
    user.sample("iris")
    recovery = user.window.recovery
    recovery.keep()
    user.until(lambda: not recovery.lane.busy)
    (copy,) = recovery.folder.glob("*.gmmstudio")
    assert saved_study(copy).run.mixture == run.mixture
    assert user.window.isWindowModified() and not user.window.close()
    user.answer_file_dialog(tmp_path / "painted")
    user.answer("Save")
    user.until(lambda: not user.window.isVisible())
    assert saved_study(tmp_path / "painted.gmmstudio").run.mixture == run.mixture


def test_cancel_after_a_discard_keeps_everything(user):
    for sample in ("iris", "faithful"):
        user.sample(sample)
        user.fit()
    user.window.close()
    user.answer("Discard")
    user.answer("Cancel")
    assert len(user.session.document.unsaved) == 2
    user.window.close()
    user.answer("Discard all 2")
    user.until(lambda: not user.window.isVisible())


@pytest.mark.parametrize("agreed", [False, True])
def test_a_name_with_a_dot_asks_before_it_replaces(user, tmp_path, agreed):
    (path := tmp_path / "pH 7.4.gmmstudio").write_text("earlier")
    user.fit()
    button = QMessageBox.StandardButton.Yes if agreed else QMessageBox.StandardButton.No
    timer = QTimer(user.window, interval=10)
    timer.timeout.connect(lambda: user.question and user.question.button(button).click())
    timer.start()
    save_as(user, tmp_path / "pH 7.4")
    timer.stop()
    assert (path.read_bytes() != b"earlier") == agreed


def test_an_export_may_have_a_dot_in_its_name(user, tmp_path):
    user.fit()
    user.answer_file_dialog(tmp_path / "pH 7.4")
    user.click(user.window.watch.result.labels)
    user.settle()
    assert "cluster" in (tmp_path / "pH 7.4.csv").read_text()


@pytest.mark.parametrize("target", ["open.xlsx", "other.xlsx"])
def test_labels_never_replace_a_workbook_of_other_sheets(user, tmp_path, monkeypatch, target):
    for name in ("open.xlsx", "other.xlsx"):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            book.add_worksheet("Values").write_column(0, 0, ["x", 1.1, 1.4, 1.2, 7.3, 7.1, 7.9])
            book.add_worksheet("Notes").write(0, 0, "keep me")
    before = (tmp_path / target).read_bytes()
    user.open(tmp_path / "open.xlsx")
    user.fit()
    monkeypatch.setattr("gmm_studio.gui.actions.exporting.ask_to_save", lambda *_: tmp_path / target)
    user.click(user.window.watch.result.labels)
    user.settle()
    assert target in user.notice
    assert (tmp_path / target).read_bytes() == before


def test_save_during_a_lesson_saves_the_users_own_work(user, tmp_path):
    user.sample("iris")
    save_as(user, path := tmp_path / "mine.gmmstudio")
    run = user.fit()
    user.window.lessons.begin(lessons()[0])
    user.settle()
    user.menu("Save project")
    user.settle()
    assert saved_study(path).run.mixture == run.mixture


def test_two_windows_do_not_overwrite_each_others_project_or_settings(start, tmp_path):
    first = start()
    save_as(first, path := tmp_path / "shared.gmmstudio")
    second = start()
    second.open(path)
    run = first.fit()
    first.menu("Save project")
    first.settle()
    second.window.watch.parameters.k.setValue(4)
    second.menu("Save project")
    assert "changed by another window" in second.question.text()
    second.answer("Cancel")
    assert saved_study(path).run.mixture == run.mixture
    first.window.preferences.update(theme="dark")
    second.window.preferences.update(presentation=True)
    stored = Preferences(tmp_path / "home")
    assert (stored["theme"], stored["presentation"]) == ("dark", True)


def test_a_cancelled_figure_leaves_the_earlier_file(user, tmp_path):
    (path := tmp_path / "figure.png").write_text("earlier")
    user.fit()
    request = user.session.plot_request()
    drawing = threading.Event()
    cancelled = threading.Event()

    def make(size):
        drawing.set()
        cancelled.wait()
        return make_figure("plot", request, Page(), size)

    user.session.write(write_figure(make, Page(), path))
    user.until(drawing.is_set)
    user.menu("Stop")
    cancelled.set()
    user.settle()
    assert path.read_text() == "earlier"


def test_a_rename_is_instant_and_the_running_bootstrap_goes_on(user, monkeypatch):
    renamed = threading.Event()

    def held_back(run, *_):
        renamed.wait()
        return (yield from intervals_of(run, 40))

    monkeypatch.setattr(analyses, "intervals_of", held_back)
    first = user.fit()
    user.window.analyst.intervals()
    user.window.analyst.restyle(0, name="short")
    assert user.session.shown.finished.names[0] == "short"
    renamed.set()
    run = user.finish()
    assert (run.names[0], run.summary.intervals.resamples, run.fit) == ("short", 40, first.fit)


def test_names_and_colours_follow_their_rows_through_a_refit(user):
    user.sample("faithful")
    user.fit()
    user.window.analyst.restyle(1, name="long", colour="#123456")
    user.session.edit(user.session.study.choosing(columns=("waiting",)).with_scale("waiting", "log"))
    run = user.fit()
    (named,) = [group for group in run.groups if group.name]
    assert (named.name, named.colour, named.components) == ("long", "#123456", (run.mixture.means[:, 0].argmax(),))

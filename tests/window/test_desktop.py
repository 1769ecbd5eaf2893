import json
import re
import sys
import threading

import pytest
from PySide6.QtGui import QFileOpenEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QSlider,
    QTableView,
)

from gmm_studio.assets import asset
from gmm_studio.gui.app import open_if_asked, report_errors
from gmm_studio.gui.dialogs.manual import GUIDES, REFERENCE, ErrorReport, Manual, Notes
from gmm_studio.gui.session.viewing import DRAWERS
from gmm_studio.gui.worker import Job, work_of


def prefer(user, text):
    centre = user.window.watch
    user.menu(text)
    user.until(lambda: user.window.watch is not centre)
    user.settle()


def test_unsaved_work_shows_closing_asks_and_the_project_reopens(start, tmp_path):
    user = start()
    assert not user.window.isWindowModified()
    run = user.fit()
    user.session.player.seek(4)
    assert user.window.isWindowModified() and not user.window.close()
    user.answer("Cancel")
    assert not user.window.close()
    user.answer_file_dialog(tmp_path / "work")
    user.answer("Save")
    user.until(lambda: not user.window.isVisible())
    user = start()
    user.open(tmp_path / "work.gmmstudio")
    assert (user.session.shown.finished.mixture, user.session.player.position, user.window.isWindowModified()) == (
        run.mixture,
        4,
        False,
    )
    assert "work.gmmstudio" in user.window.windowTitle()


def test_work_is_offered_back_after_a_crash_but_not_while_its_window_lives(start):
    first = start()
    run = first.fit()
    recovery = first.window.recovery
    assert recovery.timer.isActive() or list(recovery.folder.iterdir())
    recovery.keep()
    first.until(lambda: not recovery.lane.busy)
    second = start()
    second.window.recovery.offer()
    assert second.session.offer is None
    for copy in recovery._copies.values():
        copy.lock.unlock()  # as the death of its process would
    second.window.recovery.offer()
    second.window.watch.parameters.k.setValue(3)  # the offer outlasts an edit
    second.click(second.window.watch.notices.buttons[0])
    second.settle()
    assert second.session.shown.finished.mixture == run.mixture and second.window.isWindowModified()


def test_intervals_the_report_and_a_model_for_another_table(user, tmp_path):
    user.sample("faithful")
    user.fit()
    user.click(user.card("groups").controls.intervals)
    assert "500 bootstrap resamples" in user.read_card("groups")
    for command, name in (("Report…", "r.html"), ("Model…", "m.json")):
        user.answer_file_dialog(tmp_path / name)
        user.menu(command)
        user.settle()
    assert "--bootstrap 500" in (tmp_path / "r.html").read_text("utf-8")
    user.open("waiting,eruptions\n50,1.9\n85,4.5\n")
    user.answer_file_dialog(tmp_path / "m.json")
    user.menu("Label this table with a saved model…")
    user.settle()
    assert user.session.interaction.place == "results"
    assert "saved model m.json. Nothing was fitted" in user.read_card("verdict")
    assert user.session.shown.finished.summary.sizes.tolist() == [1, 1]
    user.answer_file_dialog(tmp_path / "new.csv")
    user.menu("Labels…")
    user.settle()
    assert [line.split(",")[2] for line in (tmp_path / "new.csv").read_text().splitlines()] == ["cluster", "1", "2"]


def test_theme_and_language_change_in_place_and_are_remembered(start):
    user = start()
    run = user.fit()
    prefer(user, "Dark")
    prefer(user, "简体中文")
    assert (user.session.shown.finished, user.window.watch.parameters.fit.text()) == (run, "拟合")
    assert "重叠" in user.notice
    user.window.close_now()
    user = start()
    assert QApplication.palette().color(QPalette.ColorRole.Window).lightness() < 60
    assert user.plot.backgroundBrush().color().lightness() < 60
    prefer(user, "重置布局和偏好设置")
    assert user.window.preferences["theme"] == "system"


@pytest.mark.parametrize(
    "content",
    ["\0\0", "[1]", json.dumps({"theme": 5, "language": "xx", "recent": [3], "geometry": "zz", "panels": "ff"})],
)
def test_damaged_settings_do_not_stop_the_start(start, tmp_path, content):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.json").write_text(content)
    assert start().fit().fit.converged


@pytest.mark.parametrize("preferences", [{"theme": "dark"}, {"language": "zh_CN"}, {"presentation": True}])
def test_nothing_is_clipped_or_unnamed_at_1280_by_720(user, preferences):
    window = user.window
    window.preferences.update(**preferences)
    window._rebuild()
    user.sample("penguins")
    user.session.viewing.look(overlay=True, half_steps=True)
    user.fit()
    for key in ("table", "results", *DRAWERS):
        user.go_to(key)
        assert (window.width(), window.height()) == (1280, 720)
        for widget in window.centralWidget().findChildren(QAbstractButton) + window.findChildren(QLabel):
            if widget.isVisible() and widget.text() and not (isinstance(widget, QLabel) and widget.wordWrap()):
                assert widget.width() >= widget.fontMetrics().horizontalAdvance(widget.text()), widget.text()
        for kind in (QAbstractButton, QComboBox, QAbstractSpinBox, QSlider):
            for control in window.centralWidget().findChildren(kind):
                is_qts_own = control.objectName() or isinstance(control.parent(), QLineEdit | QTableView)
                if control.isVisible() and not is_qts_own:
                    assert control.accessibleName() and control.toolTip(), control


def test_an_unexpected_error_is_shown_and_logged_and_the_work_stays(user, monkeypatch):
    run = user.fit()
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors(user.window)
    user.session.fitting.start(Job(work_of(lambda: 1 / 0)))
    user.until(lambda: user.window.findChild(ErrorReport))
    assert "ZeroDivisionError" in user.window.findChild(ErrorReport).details.toPlainText()
    assert "ZeroDivisionError" in (user.window.preferences.folder / "errors.log").read_text()
    assert user.session.shown.finished is run and user.window.watch.parameters.fit.text() == "Fit"


def test_help(user):
    user.rows.setFocus()
    user.menu("Help on this panel")
    manual = user.window.findChild(Manual)
    assert manual.contents.currentItem().text() == "Opening your table"
    for page in GUIDES | REFERENCE:
        manual.turn_to(page)
        assert len(manual.reader.toPlainText()) > 400 and "$$" not in manual.reader.toPlainText()
        for target in re.findall(r"\]\(([^)#]+)", asset("docs", f"{page}.md").read_text("utf-8")):
            assert asset("docs", target).exists()
    user.menu("Keyboard shortcuts")
    user.menu("About GMM Studio")
    keys, about = (notes.page.toPlainText() for notes in user.window.findChildren(Notes))
    assert "Space" in keys and "Galton" in about and "LGPL" in about


def test_closing_waits_for_a_file_that_is_being_written(user):
    gate = threading.Event()
    written = []
    user.session.write(work_of(gate.wait), written.append)
    assert not user.window.close()
    gate.set()
    user.until(lambda: not user.window.isVisible())
    assert written == [True]


def test_a_file_that_macos_hands_over_is_opened(user, tmp_path):
    (path := tmp_path / "t.csv").write_text("x\n1.5\n2.5\n7\n")
    assert open_if_asked(user.window, QFileOpenEvent(str(path)))
    user.settle()
    assert user.session.study.table.name == "t.csv"


def test_on_macos_plain_keys_do_not_follow_a_tab(user, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    action = user.window.menus.commands.add(QMenu(user.window), "Play", print, "Space")
    assert (action.text(), action.shortcut().isEmpty()) == ("Play (Space)", True)

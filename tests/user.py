"""Works the real window with the mouse and the keyboard, as a person would."""

import math

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QMenu, QMessageBox

from gmm_studio.gui.actions.context_menus import ColumnMenu
from gmm_studio.gui.dialogs.values import FilterDialog
from gmm_studio.gui.redraw import Redraw

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window
        self.session = window.session

    @property
    def plot(self):
        return self.window.watch.plot.plot

    @property
    def notice(self):
        return self.window.watch.notices.text.text()

    @property
    def decisions(self):
        return self.window.watch.data.source.decisions.texts

    def undo_decision(self, place):
        line = self.window.watch.data.source.decisions.widget().findChildren(QLabel)[place]
        line.setFocus()
        line.focusNextPrevChild(True)
        self.press(Qt.Key.Key_Return, line)
        self.settle()

    @property
    def rows(self):
        """The table of rows, which this goes to."""
        self.go_to("table")
        return self.window.places["table"].rows

    def drawer(self, key):
        self.go_to(key)
        return self.window.watch.drawer.pages[key]

    def card(self, key):
        self.go_to(key)
        return self.window.places["results"].cards[key]

    def read_card(self, key):
        card = self.card(key)
        return card.before.toPlainText() + card.after.toPlainText()

    def filter(self, name, *values, all_but=False, low="", high=""):
        self.column_menu(name, "Filter")
        dialog = next(one for one in self.window.findChildren(FilterDialog) if one.isVisible())
        self.choose(dialog.mode, "All but" if all_but else "Only")
        for item in map(dialog.values.item, range(dialog.values.count())):
            is_wanted = item.data(Qt.ItemDataRole.UserRole) in values
            item.setCheckState(Qt.CheckState.Checked if is_wanted else Qt.CheckState.Unchecked)
        dialog.low.setText(low)
        dialog.high.setText(high)
        self.click(dialog.ok)
        self.settle()
        return dialog

    def column_menu(self, name, *texts):
        """Picks an entry, by the way to it through any submenus."""
        menu = ColumnMenu(self.window, self.session, name)
        for text in texts[:-1]:
            menu = min(
                (sub for sub in menu.findChildren(QMenu) if sub.title().startswith(text)),
                key=lambda sub: len(sub.title()),
            )
        more = menu.actions()[-1].menu() if len(texts) == 1 else None
        actions = [*menu.actions(), *(more.actions() if more else ())]
        next(action for action in actions if action.text().startswith(texts[-1])).trigger()

    def until(self, done):
        self.qtbot.waitUntil(lambda: bool(done()), timeout=60_000)

    def settle(self):
        """Waits until no job is running and every visible view is up to date."""
        session = self.session

        def calm():
            QApplication.processEvents()
            return not session.busy and all(view.settled for view in self.window.centralWidget().findChildren(Redraw))

        self.until(calm)

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, PLAIN, at or QPoint(8, widget.height() // 2))

    def press(self, key, widget=None):
        QTest.keyClick(widget or self.window.focusWidget(), key)

    def choose(self, chooser, text):
        chooser.setCurrentIndex(place := chooser.findText(text, Qt.MatchFlag.MatchStartsWith))
        assert place >= 0
        chooser.activated.emit(place)

    def menu(self, text):
        action = self.window.menus.commands.named(text)
        assert action.isEnabled()
        action.trigger()

    def pick(self, menu, text):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()

    def click_in(self, opener, text):
        """Two clicks: on a button with a menu, and on an entry of that."""
        menu = opener.menu()
        self.click(opener)
        self.until(menu.isVisible)
        entry = next(action for action in menu.actions() if action.text().startswith(text))
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(entry).center())

    def go_to(self, key):
        self.session.viewing.go_to(key)
        self.settle()

    def sample(self, name):
        self.window.opening.sample(name)
        self.settle()

    def open(self, path):
        self.window.opening.open(path)
        self.settle()

    def fit(self):
        self.click(self.window.watch.parameters.fit)
        return self.finish()

    def finish(self):
        """Watches the first frames of a fit, and then only waits for its end. Each frame is at the worker's cost."""
        player = self.session.player

        def has_ended():
            if player.playing and player.position > 0:
                player.pause()
            return not any(lane.busy for lane in self.session.lanes)

        self.until(has_ended)
        player.seek(math.inf)
        self.settle()
        return self.session.shown.finished

    def find(self):
        self.click(self.window.watch.parameters.find_k)
        return self.finish()

    def compare_by_bic(self):
        self.window.watch.parameters.plan.by_bic.click()
        return self.find()

    def open_values(self, values):
        """Pastes values (D, N) as columns a, b and so on."""
        rows = np.atleast_2d(values).T
        lines = [",".join("abcdef"[: rows.shape[1]]), *(",".join(map(str, row)) for row in rows.round(4))]
        self.open("\n".join(lines))

    @property
    def question(self):
        return next((box for box in self.window.findChildren(QMessageBox) if box.isVisible()), None)

    def answer(self, text):
        self.until(lambda: self.question)
        self.click(next(button for button in self.question.buttons() if button.text() == text))
        QApplication.processEvents()

    def answer_file_dialog(self, *paths):
        """Types each path into the next file dialog that opens."""
        left = list(paths)
        timer = QTimer(self.window, interval=10)

        def answer():
            if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(left.pop(0)))
                if not left:
                    timer.stop()
                dialog.accept()

        timer.timeout.connect(answer)
        timer.start()

    def at(self, place, plot=None):
        return (plot or self.plot).frame.point(*place).toPoint()

    def drag(self, start, end, modifier=PLAIN):
        surface = self.plot.viewport()
        (a, b) = (self.at(place) for place in (start, end))
        QTest.mousePress(surface, LEFT, modifier, a)
        for share in np.linspace(0.2, 1, 5):
            QTest.mouseMove(surface, a + (b - a) * share)
            QApplication.processEvents()
        QTest.mouseRelease(surface, LEFT, modifier, b)
        self.settle()

    def click_cell(self, view, row, column, edge=False):
        box = view.visualRect(view.model().index(row, column))
        self.click(view.viewport(), QPoint(box.left() + 9, box.center().y()) if edge else box.center())

    def type_into(self, view, row, column, text):
        view.edit(view.model().index(row, column))
        editor = view.viewport().findChildren(QLineEdit)[-1]
        editor.setText(text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.until(lambda: view.state() != view.State.EditingState)
        self.settle()

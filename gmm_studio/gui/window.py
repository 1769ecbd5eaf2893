"""The main window. It only assembles."""

from pathlib import Path

import shiboken6
from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QStackedWidget, QWidget

from gmm_studio.assets import asset
from gmm_studio.data.samples import sample_table
from gmm_studio.gui import widgets
from gmm_studio.gui.actions.exporting import Exporting
from gmm_studio.gui.actions.menus import Actions, Menus
from gmm_studio.gui.actions.opening import Opening, Projects
from gmm_studio.gui.dialogs.manual import Helping
from gmm_studio.gui.places import ResultsPlace, TablePlace, TopBar, WatchPlace
from gmm_studio.gui.preferences import Preferences, apply_language
from gmm_studio.gui.session.analyses import Analyst
from gmm_studio.gui.session.fits import Fits, SourceWatch
from gmm_studio.gui.session.lessons import LessonPlayer
from gmm_studio.gui.session.recovery import Recovery
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.theme import apply_theme, style_widgets
from gmm_studio.messages import tr
from gmm_studio.study.study import Study

USUAL_SIZE = 1280, 720


class MainWindow(QMainWindow):
    """Owns the session and the actions. Every widget is made from those, so it can be made again."""

    closed = Signal()

    def __init__(self, preferences: Preferences, study: Study | None = None) -> None:
        super().__init__()
        self.preferences = preferences
        self.asks_to_save = True
        self._may_close = False
        apply_language(preferences["language"])
        self.session = session = Session(study or Study.of(sample_table("heights")))
        self.recovery = Recovery(session, preferences.folder / "recovery")
        self.fits = Fits(session)
        self.analyst = Analyst(session)
        self.lessons = LessonPlayer(session, self.fits)
        self.projects = Projects(self, session, preferences)
        self.opening = Opening(self, self.projects)
        self.exporting = Exporting(self, session, preferences)
        self.helping = Helping(self)
        self.source = SourceWatch(session)
        self.setWindowIcon(QIcon(str(asset("icons", "gmm-studio.svg"))))
        self.setAcceptDrops(True)
        self.resize(*USUAL_SIZE)
        self.restoreGeometry(QByteArray.fromHex(preferences["geometry"].encode()))
        self._build()
        session.changed.connect(self._follow)
        QApplication.styleHints().colorSchemeChanged.connect(self._rebuild)

    def _build(self) -> None:
        preferences = self.preferences
        presenting = preferences["presentation"]
        apply_language(preferences["language"])
        apply_theme(preferences["theme"], presenting)
        self.setFont(QApplication.font())  # under a style sheet, it would hand its children the last theme's
        self._actions = Actions(
            self.session,
            self.fits,
            self.analyst,
            self.lessons,
            self.projects,
            self.opening,
            self.exporting,
            self.helping,
            self.source,
        )
        self.menus = Menus(self._actions, self)
        self.top_bar = TopBar(self.menus, self.fits)
        self.watch = WatchPlace(self._actions, self.menus.export, self.menus.lessons, presenting)
        if not presenting:
            self.watch.restoreState(QByteArray.fromHex(preferences["panels"].encode()))
        self.places: dict[str, QWidget] = {"watch": self.watch}
        self.stack = QStackedWidget()
        self.stack.addWidget(self.watch)
        self.setCentralWidget(widgets.boxed(widgets.column(self.top_bar, self.stack, grow=self.stack, spacing=0)))
        style_widgets()
        self.watch.setFocus()
        self._follow()

    def _follow(self) -> None:
        """Table and Results are made when they are first visited, so that the window opens quickly."""
        self._retitle()
        key = self.session.interaction.place
        if key not in self.places:
            self.places[key] = {"table": TablePlace, "results": ResultsPlace}[key](self._actions)
            self.stack.addWidget(self.places[key])
        if self.stack.currentWidget() is not self.places[key]:
            self.stack.setCurrentWidget(self.places[key])
            self.places[key].setFocus()

    def zoom_by(self, factor: float) -> None:
        panel = self.watch.plot
        (panel.compare.em if panel.compare and self.session.view.compare else panel.plot).zoom_by(factor)

    def _rebuild(self) -> None:
        """The old widgets go first, or the new style sheet would be applied to them too."""
        old = self.takeCentralWidget()
        assert old
        self.session.drop_views()
        shiboken6.delete(old)
        self._build()

    def _remember_layout(self) -> None:
        self.preferences.update(geometry=bytes(self.saveGeometry().data()).hex())
        if not self.preferences["presentation"] and not self.session.desk.in_lesson:
            self.preferences.update(panels=bytes(self.watch.saveState().data()).hex())

    def prefer(self, **values: object) -> None:
        self._remember_layout()
        self.preferences.update(**values)
        QTimer.singleShot(0, self, self._rebuild)  # not from within the menu that is about to go

    def reset_preferences(self) -> None:
        self.preferences.reset()
        self.showNormal()
        self.resize(*USUAL_SIZE)
        QTimer.singleShot(0, self, self._rebuild)

    def _retitle(self) -> None:
        document = self.session.desk.own
        lesson = self.lessons.lesson
        name = tr("Lesson: {title}", title=tr(lesson.title)) if lesson else document.piece.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – GMM Studio")
        self.setWindowModified(bool(document.unsaved) and not lesson)

    def changeEvent(self, event: QEvent) -> None:
        """Coming back from another program is when the source is likely to have changed."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.source.look()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := self.menus.commands.plain_keys.get(event.key()):
            action.trigger()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.open(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and self.session.writing.busy:
            event.ignore()
            self.session.said.emit(tr("The window will close once the file is written."))
            self.session.writing.changed.connect(self._close_if_written, Qt.ConnectionType.SingleShotConnection)
            return
        if not self._may_close and self.asks_to_save and self.session.desk.own.unsaved:
            event.ignore()
            self.projects.once_safe(self.close_now)
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self._remember_layout()
        self.session.close()
        self.source.lane.close()
        self.recovery.close()
        self.closed.emit()

    def _close_if_written(self) -> None:
        if not self.session.problem:
            self.close()

    def close_now(self) -> None:
        self._may_close = True
        self.close()

"""Saving and opening projects, and never losing unsaved work without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from gmm_studio.gui.dialogs import files
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.session.document import Document
from gmm_studio.gui.session.lessons import LessonPlayer
from gmm_studio.messages import tr
from gmm_studio.study.project import EXTENSION, Project, open_project, save_project


class Projects:
    def __init__(self, window: QWidget, lesson_player: LessonPlayer, preferences: Preferences) -> None:
        self.window = window
        self.lesson_player = lesson_player
        self.session = lesson_player.session
        self.preferences = preferences

    def open(self, path: Path) -> None:
        def opened(project: Project) -> None:
            self.preferences.remember(path)
            self.once_safe(lambda: self.session.open(Document(project.study, path), project.view, project.playhead))

        self.session.loading.start(open_project(path), opened)

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        session = self.session
        document = session.document
        path = None if ask else session.document.path
        name = Path(document.study.table.name).stem
        if not (
            path := path or files.ask_to_save(self.window, self.preferences, tr("Save the project"), name, (EXTENSION,))
        ):
            return
        path = path if path.suffix.lower() == EXTENSION else path.with_name(path.name + EXTENSION)
        project = Project(document.study, session.view, session.player.position)

        def saved(_: None) -> None:
            document.path = path
            document.saved = project.study
            self.preferences.remember(path)
            session.said.emit(tr("Saved {name}", name=path))
            if then:
                then()

        session.write(save_project(project, path), saved)

    def once_safe(self, then: Callable[[], object]) -> None:
        """Goes on if nothing would be lost, or once the user has saved it or let it go."""
        self.lesson_player.leave()
        if not self.session.document.unsaved:
            then()
            return
        box = QMessageBox(
            QMessageBox.Icon.Question, "GMM Studio", tr("Save this work as a project?"), parent=self.window
        )
        box.setInformativeText(tr("A project keeps the data, the settings and the runs."))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QMessageBox.StandardButton
        box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)

        def answered(answer: int) -> None:
            # Not from within the box's own click: the file dialog's event loop would delete the box under it.
            if answer in (buttons.Save, buttons.Discard):
                QTimer.singleShot(0, self.window, partial(self.save, then=then) if answer == buttons.Save else then)

        box.finished.connect(answered)
        box.open()

"""Saving and opening projects, and never losing unsaved work without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gmm_studio.data.table import Table
from gmm_studio.files import stamp_of
from gmm_studio.gui.dialogs.dialog import ask, ask_to_save
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.session.document import Look, Piece
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.worker import Job
from gmm_studio.messages import listed, tr
from gmm_studio.study.storage.project import EXTENSION, Project, open_project, save_project
from gmm_studio.study.view import View

Then = Callable[[], object]


class Projects:
    """The File menu's work on projects. It is always on the user's own work, never on a lesson."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        self.window = window
        self.session = session
        self.preferences = preferences

    def open(self, path: Path) -> None:
        stamp = stamp_of(path)

        def opened(project: Project) -> None:
            self.preferences.remember(path)
            self.begin(Piece(project.study, project.study, path.absolute(), stamp), project.view, project.playhead)

        self.session.loading.start(Job(open_project(path), opened))

    def begin(self, piece: Piece, view: View, position: float) -> None:
        """Unsaved work is set aside and asked about on quitting, unless it is too large to keep."""
        proceed = partial(self.session.open, piece, Look(view, position))
        if self.session.desk.own.is_overfull:
            self.once_safe(proceed)
        else:
            proceed()

    def save(self, piece: Piece | None = None, then: Then | None = None) -> None:
        piece = piece or self.session.desk.own.piece
        if not piece.path:
            self.save_as(piece, then)
        elif stamp_of(piece.path) in (piece.stamp, None):
            self._write(piece, piece.path, then)
        else:
            ask(
                self.window,
                tr("{name} has been changed by another window or program.", name=piece.name),
                tr("Replacing it would lose those changes."),
                {
                    tr("Save under another name…"): partial(self.save_as, piece, then),
                    tr("Replace it"): partial(self._write, piece, piece.path, then),
                },
            )

    def save_as(self, piece: Piece | None = None, then: Then | None = None) -> None:
        piece = piece or self.session.desk.own.piece
        name = piece.path.stem if piece.path else stem_of(piece.study.table)
        if path := ask_to_save(self.window, self.preferences, tr("Save the project"), name, (EXTENSION,)):
            self._write(piece, path, then)

    def _write(self, piece: Piece, path: Path, then: Then | None) -> None:
        session = self.session
        project = session.desk.project_of(piece, session.look)

        def saved(_: None) -> None:
            piece.path = path
            piece.stamp = stamp_of(path)
            piece.saved = project.study
            self.preferences.remember(path)
            session.said.emit(tr("Saved {name}", name=path))
            if then:
                then()

        session.write(save_project(project, path), saved)

    def once_safe(self, then: Then, let_go: tuple[Piece, ...] = ()) -> None:
        """Goes on once the user has saved or let go each piece of unsaved work. Cancel leaves all of it unsaved."""
        document = self.session.desk.own
        unsaved = [piece for piece in document.unsaved if piece not in let_go]
        if not unsaved:
            for piece in let_go:
                piece.saved = piece.study
            then()
            return
        piece = unsaved[0]
        answers: dict[str, Then] = {
            tr("Save"): partial(self.save, piece, partial(self.once_safe, then, let_go)),
            tr("Discard"): partial(self.once_safe, then, (*let_go, piece)),
        }
        if len(unsaved) > 1:
            answers[tr("Discard all {count}", count=len(unsaved))] = partial(self.once_safe, then, (*let_go, *unsaved))
        detail = tr("A project keeps the data, the settings and the runs.")
        if piece is not document.piece:
            detail = f"{tr('It was set aside when another table was opened.')} {detail}"
        if len(unsaved) > 1:
            detail += "\n\n" + tr("Not saved: {names}.", names=listed([own.name for own in unsaved]))
        ask(self.window, tr("Save the work on “{name}”?", name=piece.name), detail, answers)


def stem_of(table: Table) -> str:
    """The beginning of the name for a file about this table."""
    return table.path.stem if table.path else table.name

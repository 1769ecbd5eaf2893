"""A copy of unsaved work, kept so that it can be offered back after a crash."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gmm_studio.files import stamp_of
from gmm_studio.gui.session.document import Look, Piece
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.worker import Job, Lane
from gmm_studio.messages import Message, UserError
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.storage.project import EXTENSION, Project, open_project, save_project
from gmm_studio.study.study import Study

DELAY_MS = 3_000
MS_PER_CELL = 0.03  # a large table is copied less often


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process has gone
    return lock


@dataclass
class _Copy:
    """The recovery file of one piece of work."""

    path: Path
    lock: QLockFile
    study: Study | None = None  # the state that was last written


class Recovery(QObject):
    """Keeps one copy of each piece of unsaved work, under a lock that shows its window to be alive."""

    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self.session = session
        self.folder = folder
        self.lane = Lane(self)
        self.timer = QTimer(self, singleShot=True)
        self._copies: dict[Piece, _Copy] = {}
        self.timer.timeout.connect(self.keep)
        session.changed.connect(self._changed)
        self.lane.changed.connect(self._changed)

    def _behind(self) -> list[Piece]:
        """Those whose copy is missing or out of date."""
        unsaved = self.session.desk.own.unsaved
        return [piece for piece in unsaved if piece not in self._copies or self._copies[piece].study is not piece.study]

    def _needless(self) -> list[Piece]:
        unsaved = self.session.desk.own.unsaved
        return [piece for piece in self._copies if piece not in unsaved]

    def _changed(self) -> None:
        if self.timer.isActive() or self.lane.busy or self.session.closed:
            return
        behind = self._behind()
        if behind or self._needless():
            cells = sum(piece.study.table.rows * len(piece.study.table.columns) for piece in behind)
            self.timer.start(round(DELAY_MS + MS_PER_CELL * cells))

    def keep(self) -> None:
        for piece in self._needless():
            self._remove(piece)
        for piece in self._behind():
            copy = self._copy_of(piece)
            copy.study = piece.study
            # With no place to keep a copy, work goes on without one.
            self.lane.enqueue(
                Job(
                    save_project(self.session.desk.project_of(piece, self.session.look), copy.path),
                    failed=lambda error: None,
                )
            )

    def _copy_of(self, piece: Piece) -> _Copy:
        if piece not in self._copies:
            path = self.folder / f"{secrets.token_hex(6)}{EXTENSION}"
            with suppress(OSError):
                self.folder.mkdir(parents=True, exist_ok=True)
            self._copies[piece] = _Copy(path, _lock(path))
            self._copies[piece].lock.tryLock(0)
        return self._copies[piece]

    def _remove(self, piece: Piece) -> None:
        copy = self._copies.pop(piece)
        with suppress(OSError):
            copy.path.unlink(missing_ok=True)
        copy.lock.unlock()

    def offer(self) -> None:
        """Offers the newest copy that a program which is no longer running left behind, and then the next."""
        copies = [path for path in self.folder.glob(f"[!.]*{EXTENSION}") if _lock(path).tryLock(0)]
        if not copies:
            self.session.ask(None)
            return
        path = max(copies, key=lambda path: stamp_of(path) or (0, 0))
        fixes = (
            Fix(Message("Restore it"), act=lambda: self._restore(path)),
            Fix(Message("Discard it"), act=lambda: self._discard(path)),
        )
        message = Message("GMM Studio did not close properly, and kept a copy of your unsaved work.")
        self.session.ask(Notice("recovery", message, fixes))

    def _restore(self, path: Path) -> None:
        def opened(project: Project) -> None:
            piece = Piece(project.study, saved=None)
            self.session.open(piece, Look(project.view, project.playhead))
            with suppress(OSError):  # another window may have taken it meanwhile
                path.replace(self._copy_of(piece).path)
            self.offer()

        def damaged(error: UserError) -> None:
            with suppress(OSError):
                path.replace(path.with_suffix(".damaged"))
            self.offer()
            self.session.report_problem(error)

        self.session.loading.start(Job(open_project(path), opened, failed=damaged))

    def _discard(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()
        self.offer()

    def close(self) -> None:
        self.timer.stop()
        self.lane.close()
        for piece in list(self._copies):
            self._remove(piece)

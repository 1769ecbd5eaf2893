"""A copy of unsaved work, kept so that it can be offered back after a crash."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gmm_studio.gui.session.document import Document
from gmm_studio.gui.session.lessons import LessonPlayer
from gmm_studio.gui.session.worker import Lane
from gmm_studio.messages import Message, UserError
from gmm_studio.study.notice import Fix, Notice
from gmm_studio.study.project import EXTENSION, Project, open_project, save_project
from gmm_studio.study.study import Study

DELAY_MS = 3_000
MS_PER_CELL = 0.03  # a large table is copied less often


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process has gone
    return lock


class Recovery(QObject):
    def __init__(self, lesson_player: LessonPlayer, folder: Path) -> None:
        super().__init__(lesson_player)
        self.lesson_player = lesson_player
        self.session = lesson_player.session
        self.folder = folder
        self.path = folder / f"{secrets.token_hex(6)}{EXTENSION}"
        self._kept: Study | None = None
        self._lock = _lock(self.path)
        self.lane = Lane(self)
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self.keep)
        self.session.changed.connect(self._changed)
        self.lane.changed.connect(self._changed)

    def _changed(self) -> None:
        document = self.lesson_player.own_document
        if (
            not self.timer.isActive()
            and not self.lane.busy
            and (document.study if document.unsaved else None) is not self._kept
        ):
            self.timer.start(
                round(DELAY_MS + MS_PER_CELL * document.study.table.rows * len(document.study.table.columns))
            )

    def keep(self) -> None:
        document = self.lesson_player.own_document
        session = self.session
        self._kept = document.study if document.unsaved else None
        with suppress(OSError):  # with no place to keep a copy, work goes on without one
            if self._kept is None:
                self.path.unlink(missing_ok=True)
            elif not session.closed:
                self.folder.mkdir(parents=True, exist_ok=True)
                self._lock.isLocked() or self._lock.tryLock(0)
                self.lane.start(
                    save_project(Project(self._kept, session.view, session.player.position), self.path), id, failed=id
                )

    def offer(self) -> None:
        """Offers the newest copy that a program which is no longer running left behind."""
        copies = [path for path in self.folder.glob(f"[!.]*{EXTENSION}") if _lock(path).tryLock(0)]
        if copies and not self.session.problem:
            path = max(copies, key=lambda path: path.stat().st_mtime)
            fixes = (
                Fix(Message("Restore it"), act=lambda: self._restore(path)),
                Fix(Message("Discard it"), act=lambda: self._discard(path)),
            )
            self.session.problem = Notice(
                "recovery", Message("GMM Studio did not close properly, and kept a copy of your unsaved work."), fixes
            )
            self.session.changed.emit()

    def _restore(self, path: Path) -> None:
        def opened(project: Project) -> None:
            document = Document(project.study)
            document.saved = None
            document.before = [self.session.study]
            self.session.open(document, project.view, project.playhead)
            self._lock.isLocked() or self._lock.tryLock(0)
            path.replace(self.path)

        def damaged(error: UserError) -> None:
            path.replace(path.with_suffix(".damaged"))
            self.session.report_problem(error)

        self.session.loading.start(open_project(path), opened, failed=damaged)

    def _discard(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self.session.report_problem(None)

    def close(self) -> None:
        self.timer.stop()
        self.lane.close()
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self._lock.unlock()

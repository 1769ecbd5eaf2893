"""Notices that the table's file has changed, and repeats the analysis on what it holds now."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from gmm_studio.data.reading import has_changed, read_table
from gmm_studio.files import stamp_of
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.worker import Job, Lane, work_of
from gmm_studio.messages import Message, UserError
from gmm_studio.study.jobs.repeating import Due, LostRows, analyses_due, repeated
from gmm_studio.study.notice import Fix, Notice, problem_notice
from gmm_studio.study.study import Study
from gmm_studio.work import Work


class SourceWatch(QObject):
    """It looks when another table comes on show, and whenever it is asked to."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.lane = Lane(self)
        self._table = session.study.table
        self._stamp: tuple[int, int] | None = None  # of the file when it was last looked at
        self._offer: Notice | None = None
        session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.session.study.table is not self._table:
            self._table = self.session.study.table
            self._stamp = None
            self.lane.cancel()
            self._withdraw()
            self.look()

    def look(self) -> None:
        table = self._table
        if self.session.closed or not table.path or (stamp := stamp_of(table.path)) == self._stamp:
            return
        self._stamp = stamp
        self.lane.start(Job(work_of(partial(has_changed, table)), partial(self._looked, table.path)))

    def _looked(self, path: Path, is_changed: bool) -> None:
        if not is_changed:
            self._withdraw()
        elif self.session.offer is None:
            message = Message("{name} has changed since it was read.", name=path.name)
            fixes = (
                Fix(Message("Reload, and repeat the analysis"), act=self.reload),
                Fix(Message("Keep the old data"), act=self._withdraw),
            )
            self._offer = Notice("source", message, fixes)
            self.session.ask(self._offer)

    def _withdraw(self) -> None:
        if self._offer and self.session.offer is self._offer:
            self.session.ask(None)

    def reload(self, path: Path | None = None, forget_lost_rows: bool = False) -> None:
        """From the table's own file, unless another is given. Undo brings the earlier data back."""
        session = self.session
        study = session.study
        source = path or study.table.path
        assert source

        def work() -> Work[Study]:
            table = yield from read_table(source, study.table.asked)
            return (yield from repeated(study, table, forget_lost_rows))

        def done(fresh: Study) -> None:
            session.edit(replace(fresh, page=session.study.page, cards=session.study.cards))
            for due in analyses_due(study, fresh):
                session.analysing.enqueue(Job(due.work, partial(add, due), name=due.name))
            session.viewing.go_to("changes" if fresh.run else "table")

        def add(due: Due, found: object) -> None:
            session.edit_run(due.run, lambda run: due.added_to(run, found), undoable=False)

        def failed(error: UserError) -> None:
            again = Fix(Message("Repeat without leaving it out"), act=partial(self.reload, source, True))
            session.tell(Notice("problem", error, (again,)) if isinstance(error, LostRows) else problem_notice(error))

        self._withdraw()
        session.start_fitting(Job(work(), done, failed=failed))

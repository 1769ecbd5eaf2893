"""What is done to a finished run: edits of its groups, and the jobs that work more out from it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.worker import Job
from gmm_studio.mixture.grouped import Partition
from gmm_studio.study.analyses import KMeansStart, fit_check_of, group_test_of, intervals_of, kmeans_beside
from gmm_studio.study.fitting import with_partition
from gmm_studio.study.groups import regrouped
from gmm_studio.study.run import KMeansRun, Run
from gmm_studio.work import Work

RESAMPLES = 500
SIMULATIONS = 199


def wanted_kmeans(session: Session) -> KMeansStart | None:
    if not session.wants_kmeans:
        return None
    return KMeansStart.SAME if session.view.same_start else KMeansStart.OWN


class Analyst(QObject):
    """Long analyses have a lane of their own, so that no edit and no new fit cancels them."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._tried: dict[str, object] = {}  # a job that the user stopped must not start again by itself
        session.changed.connect(self._catch_up)

    def can(self, analysis: str) -> bool:
        return self.session.shown.finished is not None and not self.session.analysing.has(analysis)

    def intervals(self) -> None:
        self._analyse("intervals", lambda run: intervals_of(run, RESAMPLES))

    def test(self) -> None:
        self._analyse("test", lambda run: group_test_of(run, SIMULATIONS))

    def restyle(self, place: int, **changes: Any) -> None:
        """Gives a group a new name or colour."""
        if run := self.session.shown.finished:
            groups = list(run.groups)
            groups[place] = replace(groups[place], **changes)
            self.session.edit_run(run, lambda run: replace(run, groups=tuple(groups)))

    def swap(self, place: int, other: int) -> None:
        if run := self.session.shown.finished:
            groups = list(run.groups)
            groups[place], groups[other] = groups[other], groups[place]
            self.session.edit_run(run, lambda run: replace(run, groups=tuple(groups)))

    def regroup(self, partition: Partition, merge: object = None) -> None:
        """Joins or parts bells. The rows need new labels, so this is a job."""
        session = self.session

        def done(new: Run) -> None:
            def change(run: Run) -> Run:
                analyses = new.analyses
                run = replace(run, groups=regrouped(run.groups, partition))
                return run.analysed(labels=analyses.labels, notices=analyses.notices, kmeans=analyses.kmeans)

            session.edit_run(new, change, merge=merge)

        if run := session.shown.finished:
            session.fitting.start(Job(with_partition(run, partition), done))

    def _analyse(self, name: str, work: Callable[[Run], Work[Any]], undoable: bool = True) -> None:
        session = self.session
        run = session.shown.finished
        if run:

            def done(found: object) -> None:
                session.edit_run(run, lambda run: run.analysed(**{name: found}), undoable)

            session.analysing.enqueue(Job(work(run), done, name=name))

    def _is_new(self, name: str, key: object) -> bool:
        is_new = self._tried.get(name) != key
        self._tried[name] = key
        return is_new and key is not None

    def _catch_up(self) -> None:
        """Starts what the open views have come to need."""
        session = self.session
        run = session.shown.finished
        if session.fitting.busy:
            return
        lacks_check = run and session.interaction.checking_fit and not run.analyses.check
        if self._is_new("check", run.fit if run and lacks_check else None):
            self._analyse("check", fit_check_of, undoable=False)
        start = wanted_kmeans(session)
        has_kmeans = run and run.kmeans and run.kmeans.same_start == (start is KMeansStart.SAME)
        key = (run.fit, run.partition, start) if run and start and not has_kmeans else None
        if self._is_new("kmeans", key) and run and start:

            def done(kmeans: KMeansRun) -> None:
                session.edit_run(run, lambda run: run.analysed(kmeans=kmeans), undoable=False)

            session.fitting.start(Job(kmeans_beside(run, start), done))

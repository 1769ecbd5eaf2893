"""What is done to a finished run: edits of its groups, and the jobs that work more out from it."""

from dataclasses import replace
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QObject

from gmm_studio.gui.session.session import Session
from gmm_studio.gui.worker import Job
from gmm_studio.mixture import Fit, KTest, Model, ModelRow, Partition
from gmm_studio.results.cards import is_ticked
from gmm_studio.study.jobs.analyses import (
    K_TEST_SIMULATIONS,
    KMeansStart,
    fit_check_of,
    information_of,
    intervals_of,
    k_test_of,
    kmeans_beside,
    lacking,
    model_row_of,
    tabled,
    untested,
    with_k_test,
    with_model_row,
)
from gmm_studio.study.jobs.fitting import with_partition
from gmm_studio.study.recipe.combinations import Feature, obstacle
from gmm_studio.study.runs.groups import regrouped
from gmm_studio.study.runs.run import KMeansRun, Run
from gmm_studio.work import Work

RESAMPLES = 500
FIRST_LOOKS = 100, 250  # resamples after which the intervals are shown, while they firm up
LONGEST_NAME = 80


def lacks_intervals(run: Run) -> bool:
    return not run.bootstrap or run.bootstrap.resamples < RESAMPLES


def wanted_kmeans(session: Session) -> KMeansStart | None:
    has_card = session.interaction.place == "results" and is_ticked("kmeans", session.study.cards)
    if not (session.view.shows_kmeans or has_card) or obstacle(session.features, [Feature.KMEANS]):
        return None
    return KMeansStart.SAME if session.view.same_start else KMeansStart.OWN


class Analyst(QObject):
    """Long analyses have a lane of their own, so that no edit and no new fit cancels them."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._tried: dict[str, object] = {}  # a job that the user stopped must not start again by itself
        self._informed: WeakSet[Fit] = WeakSet()
        session.changed.connect(self._catch_up)

    def can(self, analysis: str) -> bool:
        run = self.session.shown.finished
        return bool(run and not run.origin.applied and not self.session.analysing.has(analysis))

    def intervals(self) -> None:
        """For every fit of a series."""
        if self.session.shown.finished:
            for _, run in self.session.study.fitted:
                if lacks_intervals(run):
                    self._analyse(run, "intervals", intervals_of(run, RESAMPLES, FIRST_LOOKS))

    def standard_errors(self) -> None:
        """Of a model that is too large to get them unasked."""
        if run := self.session.shown.finished:
            self._analyse(run, "information", information_of(run, on_request=True), undoable=False)

    def test_each(self) -> None:
        """A job for each row of the table of models, so that its p-values arrive one by one."""
        session = self.session
        if run := session.shown.finished:

            def done(test: KTest) -> None:
                session.edit_run(run, lambda run: with_k_test(run, test))

            for model in untested(run, self._tabled(run)):
                session.analysing.enqueue(Job(k_test_of(run, model, K_TEST_SIMULATIONS), done, name="k_tests"))

    def _tabled(self, run: Run) -> list[Model]:
        return tabled(run, self.session.view.table_shape, self.session.view.criterion)

    def rename(self, names: list[str]) -> None:
        if run := self.session.shown.finished:
            groups = tuple(replace(group, name=name[:LONGEST_NAME]) for group, name in zip(run.groups, names))
            self.session.edit_run(run, lambda run: replace(run, groups=groups))

    def restyle(self, place: int, **changes: Any) -> None:
        """Gives a group a new name or colour."""
        if run := self.session.shown.finished:
            groups = list(run.groups)
            groups[place] = replace(groups[place], **changes)
            self.session.edit_run(run, lambda run: replace(run, groups=tuple(groups)))

    def name_everywhere(self, place: int, name: str) -> None:
        """In a series, in every fit that has as many groups as the one on show."""
        session = self.session
        if (series := session.study.shown) and (run := session.shown.finished):
            session.edit(session.study.with_series(series.naming(place, name, len(run.groups)), series))

    def swap(self, place: int, other: int) -> None:
        if run := self.session.shown.finished:
            groups = list(run.groups)
            groups[place], groups[other] = groups[other], groups[place]
            self.session.edit_run(run, lambda run: replace(run, groups=tuple(groups)))

    def regroup(self, partition: Partition, merge: object = None) -> None:
        """Joins or parts components. The rows need new labels, so this is a job."""
        session = self.session

        def done(new: Run) -> None:
            def change(run: Run) -> Run:
                analyses = new.analyses
                run = replace(run, groups=regrouped(run.groups, partition))
                return run.analysed(
                    labels=analyses.labels, notices=analyses.notices, kmeans=analyses.kmeans, new_rows=analyses.new_rows
                )

            session.edit_run(new, change, merge=merge)

        if run := session.shown.finished:
            session.fitting.start(Job(with_partition(run, partition), done))

    def _analyse(self, run: Run, name: str, work: Work[Any], undoable: bool = True) -> None:
        """What the work yields on its way is shown too, and one Undo takes it all back."""

        def show(found: object) -> None:
            self.session.edit_run(run, lambda run: run.analysed(**{name: found}), undoable, merge=work)

        self.session.analysing.enqueue(Job(work, show, show, name=name))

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
        for _, own in session.study.fitted if run and session.interaction.place == "results" else ():
            if not (own.analyses.information or own.origin.applied or own.fit in self._informed):
                self._informed.add(own.fit)
                self._analyse(own, "information", information_of(own), undoable=False)
        in_results = session.interaction.place == "results" and run and not (run.origin.applied or run.origin.member)
        models = self._tabled(run) if run and in_results else []
        missing = lacking(run, models) if run else []
        if self._is_new("model_rows", (run.fit, models) if run and missing else None) and run:

            def add_row(row: ModelRow) -> None:
                session.edit_run(run, lambda run: with_model_row(run, row), undoable=False)

            for place, model in enumerate(missing):  # a job for each, so that they arrive one by one
                work = model_row_of(run, model, place / len(missing))
                session.analysing.enqueue(Job(work, add_row, name="model_rows"))
        lacks_check = run and in_results and run.mixture.d and not run.analyses.check
        if self._is_new("check", run.fit if run and lacks_check else None) and run:
            self._analyse(run, "check", fit_check_of(run), undoable=False)
        start = wanted_kmeans(session)
        has_kmeans = run and run.kmeans and run.kmeans.same_start == (start is KMeansStart.SAME)
        key = (run.fit, run.partition, start) if run and start and not has_kmeans else None
        if self._is_new("kmeans", key) and run and start:

            def done(kmeans: KMeansRun) -> None:
                session.edit_run(run, lambda run: run.analysed(kmeans=kmeans), undoable=False)

            session.fitting.start(Job(kmeans_beside(run, start), done))

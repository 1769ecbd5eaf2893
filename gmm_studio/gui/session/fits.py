"""Starting and stopping the jobs that make runs, and taking their results into the study."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from gmm_studio.data.reading import has_changed, read_table
from gmm_studio.export.model import read_model
from gmm_studio.files import stamp_of
from gmm_studio.gui.session.analyses import wanted_kmeans
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.viewing import NO_ROWS
from gmm_studio.gui.worker import Job, Lane, work_of
from gmm_studio.messages import Message, UserError
from gmm_studio.mixture import Grouping, ModelOptimum, Optimum
from gmm_studio.study.jobs.applying import applied_run
from gmm_studio.study.jobs.fitting import (
    Extras,
    conclude,
    fit_run,
    play,
    play_optimum,
    resume,
    split_group,
)
from gmm_studio.study.jobs.series_fitting import Due, LostRows, analyses_due, fit_series, repeated
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.notice import Fix, Notice, problem_notice
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.settings import SweepPlan
from gmm_studio.study.runs.run import Run, Sweep
from gmm_studio.study.runs.series import Series
from gmm_studio.study.study import Study
from gmm_studio.work import Work


class Fits(QObject):
    """One fit or sweep at a time, in the session's fitting lane."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self._when_prepared: Callable[[], None] | None = None
        self._steps_once = False
        session.changed.connect(self._catch_up)

    @property
    def _extras(self) -> Extras:
        study = self.session.study
        earlier = study.run if study.choice.is_series else study.last_run
        return Extras(wanted_kmeans(self.session), earlier.grouped_fit if earlier else None)

    def fit(self) -> None:
        session = self.session
        study = session.study
        if study.decisions.question:
            return
        if study.choice.is_series and not study.settings.given:
            self._fit_series(None)
        elif prepared := session.shown.prepared:
            # A live run may be on scales that Find chose, and that the study has not taken up.
            if session.shown.live and not prepared.matches(study.table, study.shown_choice):
                session.abandon()
                prepared = session.shown.prepared or prepared
            self._watch(fit_run(prepared, session.study.settings, self._extras))
            self._leave_the_table()
        elif session.preparing.busy:
            self._when_prepared = self.fit

    def toggle(self) -> None:
        """This and `step` first run a start that was set by hand."""
        if self.session.shown.draft:
            self.fit()
        else:
            self.session.player.toggle()

    def step(self) -> None:
        """While Explain shows half-steps, the test for going on is a step too, though nothing moves."""
        session = self.session
        position = session.player.position
        ends_an_iteration = session.view.half_steps and position % 1 == 0 < position < session.player.last
        if session.shown.draft:
            self.fit()
            self._steps_once = session.fitting.busy
        elif ends_an_iteration and session.interaction.drawer == "explain" and not session.shows_repeat:
            session.viewing.point(repeat_at=position)
        else:
            session.viewing.quietly(repeat_at=None)
            session.player.step(1)

    def _fit_series(self, plan: SweepPlan | None) -> None:
        """Its members play together once the last has been fitted. Stop keeps those that have been."""
        session = self.session
        study = session.study
        so_far: list[Series] = []

        def work() -> Work[Series]:
            earlier = next((series for series in reversed(study.history) if not series.is_single), None)
            return (yield from fit_series(Series.waiting(study.table, study.choice, study.settings, plan), earlier))

        def keep(series: Series) -> None:
            session.keep(session.study.with_series(series).showing(series.runs[0]))

        def done(series: Series) -> None:
            keep(series)
            session.player.seek(0)
            session.player.play()
            session.wanted.emit("playback")

        def stopped() -> None:
            if so_far and so_far[-1].runs:
                keep(so_far[-1])

        session.start_fitting(Job(work(), done, so_far.append, stopped=stopped))
        self._leave_the_table()

    def stop(self) -> None:
        """What has been fitted so far is kept."""
        self._when_prepared = None
        self.session.fitting.stop()

    def apply_model(self, path: Path) -> None:
        """Labels the open table with a saved model, and shows that as a run."""
        session = self.session
        table = session.study.table

        def work() -> Work[Run]:
            return (yield from applied_run(read_model(path), path.name, table))

        def done(run: Run) -> None:
            study = replace(session.study, choice=run.prepared.choice).with_run(run).showing(run)
            roles = {"truth": study.truth, "row_names": study.row_names}
            free: dict[str, Any] = {role: None for role, name in roles.items() if name in run.prepared.columns}
            session.edit(replace(study, **free))
            session.viewing.go_to("verdict")

        session.start_fitting(Job(work(), done))

    def play(self, optimum: Optimum) -> None:
        if run := self.session.shown.run:
            self._watch(play_optimum(run, optimum, self._extras))

    def find_groups(self) -> None:
        if self.session.preparing.busy:
            self._when_prepared = self.find_groups
        else:
            self._compare(self.session.study.plan)

    def split(self, place: int) -> None:
        if run := self.session.shown.finished:
            self._watch(split_group(run, place, self._extras), adopt=True)

    def _compare(self, plan: SweepPlan) -> None:
        """Plays the answer that comes first."""
        session = self.session
        if session.study.decisions.question:
            return
        if session.study.choice.is_series:
            self._fit_series(plan)
            return
        if not (prepared := session.shown.prepared):
            return
        study = session.study
        choice, settings = study.before_find()

        def work() -> Work[Sweep]:
            own = prepared if prepared.choice == choice else (yield from prepare(study.table, choice))
            return (yield from sweep_models(own, settings, plan))

        session.viewing.open_on_the_groups(prepared)
        session.start_fitting(Job(work(), self._swept, session.show_sweep))
        self._leave_the_table()

    def pick(self, optimum: ModelOptimum) -> None:
        if sweep := self.session.sweep:
            self._watch(play(sweep, optimum, self._extras), adopt=True, sweep=sweep)

    def pick_grouping(self, grouping: Grouping) -> None:
        """One that has been played before comes back with its names and analyses."""
        session = self.session
        sweep = session.sweep
        if not sweep or not sweep.complete or grouping not in sweep.groupings:
            return
        if played := [run for run in session.study.runs if run.grouping is grouping]:
            session.abandon()
            session.edit(session.study.showing(played[-1]))
        else:
            self._watch(play(sweep, grouping, self._extras), adopt=True, sweep=sweep)

    def apply(self, fix: Fix) -> None:
        session = self.session
        run = session.shown.run
        if fix.act:
            fix.act()
        elif fix.reopen:
            session.reopening.emit(fix.reopen)
        elif fix.words_of:
            session.explaining.emit(fix.words_of)
        elif fix.show is not None:
            session.viewing.select(fix.show)
            if session.interaction.place == "results":
                session.viewing.go_to("table")
        elif fix.resume and run:
            self._watch(resume(run, replace(run.settings, **fix.settings)), adopt=True, replacing=run)
        else:
            session.viewing.select(NO_ROWS)
            study = session.study.fixed(fix)
            series = session.study.several
            if series and series.plan and not fix.settings:
                session.edit(study)
                self._compare(series.plan)
            elif run and run.sweep and not fix.settings:
                session.edit(study)
                self._when_prepared = partial(self._compare, run.sweep.plan)
                self._catch_up()
            else:
                session.edit(study)
                if run:
                    self.fit()

    def _watch(
        self, work: Work[Run], adopt: bool = False, replacing: Run | None = None, sweep: Sweep | None = None
    ) -> None:
        """Plays a run while it is being made. `adopt` puts its settings into the panel when it ends."""
        session = self.session
        self._steps_once = False

        def step(run: Run) -> None:
            is_first = not session.shown.live
            session.show_live(run)
            if is_first:
                if not session.study.runs and run.mixture.k > 1 and not run.settings.given:
                    session.viewing.open_on_the_groups(run.prepared)
                session.player.seek(len(replacing.steps) - 1 if replacing else 0)
                if not self._steps_once:
                    session.player.play()
                session.wanted.emit("playback")
                session.changed.emit()

        def done(run: Run) -> None:
            study = session.study.with_run(run, replacing)
            session.keep(study.showing(run) if adopt and not study.choice.is_series else study)
            if self._steps_once:
                session.player.step(1)

        def stopped() -> None:
            if live := session.shown.live:
                live = replace(live, fit=live.fit.stopped())
                session.fitting.start(Job(conclude(live), done, stoppable=False))
                session.show_live(live)
                session.player.pause()

        session.start_fitting(Job(work, done, step, stopped=stopped), sweep)

    def _swept(self, sweep: Sweep) -> None:
        self.session.show_sweep(sweep)
        self._watch(play(sweep, None, self._extras), adopt=True, sweep=sweep)

    def _leave_the_table(self) -> None:
        """It is the one place from which nothing of a fit can be seen."""
        if self.session.interaction.place == "table":
            self.session.viewing.go_to("watch")

    def _catch_up(self) -> None:
        """Starts what was waiting for the data."""
        if self._when_prepared and not self.session.preparing.busy:
            waiting = self._when_prepared
            self._when_prepared = None
            waiting()


def foremost_lane(session: Session) -> Lane | None:
    """The one whose progress is shown, and that Stop acts on."""
    return next((lane for lane in session.lanes if lane.busy), None)


def stop_work(fits: Fits) -> None:
    session = fits.session
    lane = foremost_lane(session)
    if lane in (session.fitting, session.preparing):
        fits.stop()
    elif lane is session.writing:
        lane.interrupt()
    elif lane and any(map(lane.has, ("k_tests", "intervals", "model_rows"))):  # one request may have made many jobs
        lane.cancel()
    elif lane:
        lane.stop()


class SourceWatch(QObject):
    """Notices that the table's file has changed, and repeats the analysis on what it holds now.

    It looks when another table comes on show, and whenever it is asked to.
    """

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

"""Starting and stopping the jobs that make runs, and taking their results into the study."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject

from gmm_studio.gui.session.session import NO_ROWS, Session
from gmm_studio.messages import UserError, Work
from gmm_studio.mixture.em import Ending
from gmm_studio.mixture.model import Array
from gmm_studio.mixture.search import Optimum
from gmm_studio.mixture.selection import Candidate
from gmm_studio.study import fitting
from gmm_studio.study.fitting import KMeansStart
from gmm_studio.study.notice import Fix
from gmm_studio.study.run import Group, Run, Sweep, reordered

RESAMPLES = 500
SIMULATIONS = 199


class Fits(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.lane = session.fitting
        self._when_prepared: Callable[[], None] | None = None
        self._tried: object = None
        session.changed.connect(self._catch_up)

    @property
    def _kmeans(self) -> KMeansStart | None:
        view = self.session.view
        return None if not self.session.wants_kmeans else KMeansStart.SAME if view.same_start else KMeansStart.OWN

    def fit(self) -> None:
        session = self.session
        if session.prepared:
            self._watch(fitting.fit(session.prepared, session.study.settings, self._kmeans))
        elif session.preparing.busy:
            self._when_prepared = self.fit

    def stop(self) -> None:
        """What has been fitted so far is kept."""
        session = self.session
        self._when_prepared = None
        if session.live and not session.live.ending:
            session.live = replace(session.live, ending=Ending.STOPPED)
            self.lane.start(fitting.conclude(session.live), self._finished)
            session.player.pause()
        elif not session.live:
            self.lane.cancel()

    def play(self, optimum: Optimum) -> None:
        if run := self.session.run:
            picked = optimum is not run.optima[0]
            self._watch(
                fitting.replay(run.prepared, run.settings, [optimum], self._kmeans, optima=run.optima, picked=picked)
            )

    def sweep(self, highest: int = 9, every_family: bool = True) -> None:
        session = self.session
        if session.prepared:
            session.abandon()
            session.problem = None
            work = fitting.compare(session.prepared, session.study.settings, (1, highest), every_family)
            self.lane.start(work, self._swept, self._sweeping)
            session.wanted.emit("models")

    def pick(self, candidate: Candidate) -> None:
        session = self.session
        if comparison := session.comparison:
            work = fitting.play_candidate(comparison, candidate, session.study.settings, self._kmeans)
            self._watch(work, adopt=True)
            session.sweep = comparison

    def apply(self, fix: Fix) -> None:
        session = self.session
        run = self.session.run
        if fix.act:
            fix.act()
        elif fix.show is not None:
            session.select(fix.show)
            session.wanted.emit("selection")
        elif fix.resume and run:
            settings = replace(run.settings, **fix.settings)
            self._watch(fitting.resume(run, settings), adopt=True, replacing=run)
        else:
            session.selected = NO_ROWS
            session.edit(session.study.fixed(fix))
            if run and run.comparison and not fix.settings:
                comparison = run.comparison
                self._when_prepared = lambda: self.sweep(comparison.ks[1], comparison.covariance == "auto")
                self._catch_up()
            elif run:
                self.fit()

    def intervals(self) -> None:
        self._extend(lambda run: fitting.with_intervals(run, RESAMPLES))

    def test(self) -> None:
        self._extend(lambda run: fitting.with_test(run, SIMULATIONS))

    def restyle(self, k: int, group: Group) -> None:
        self._extend(lambda run: fitting.conclude(replace(run, groups=(*run.groups[:k], group, *run.groups[k + 1 :]))))

    def reorder(self, order: Array) -> None:
        self._extend(lambda run: fitting.conclude(replace(reordered(run, order), picked=True)))

    def _extend(self, job: Callable[[Run], Work[Run]], undoable: bool = True) -> None:
        session = self.session
        run = self.session.result

        def done(new: Run) -> None:
            assert run
            study = session.study.with_run(new, replacing=run)
            if new.settings != run.settings:
                study = replace(study, settings=new.settings)
            saved = session.document.saved == session.study
            (session.edit if undoable else session.amend)(study)
            if saved and not undoable:
                session.document.saved = study

        if run:
            self.lane.start(job(run), done)

    def _watch(self, work: Work[Run], adopt: bool = False, replacing: Run | None = None) -> None:
        """Plays a run while it is being made. `adopt` puts its settings into the panel when it ends."""
        session = self.session
        session.abandon()
        session.problem = session.selected_bell = None

        def step(run: Run) -> None:
            first = session.live is None
            session.live = run
            if first:
                session.player.seek(len(replacing.steps) - 1 if replacing else 0)
                session.player.play()
                session.wanted.emit("playback")
                session.changed.emit()

        self.lane.start(work, lambda run: self._finished(run, adopt, replacing), step, self._failed)

    def _finished(self, run: Run, adopt: bool = False, replacing: Run | None = None) -> None:
        session = self.session
        player = self.session.player
        study = session.study.with_run(run, replacing)
        session.edit(study.showing(run) if adopt else study)
        at_end = player.position == player.last and not player.playing
        session.live = session.sweep = None
        if at_end:
            player.seek(float("inf"))

    def _failed(self, error: UserError) -> None:
        self.session.live = None
        self.session.report_problem(error)

    def _sweeping(self, comparison: Sweep) -> None:
        self.session.sweep = comparison
        self.session.moved.emit()

    def _swept(self, comparison: Sweep) -> None:
        self.session.sweep = comparison
        self.pick(comparison.candidates[0])

    def _catch_up(self) -> None:
        """Starts what was waiting for the data, or the K-Means run that the view has come to need."""
        session = self.session
        if self._when_prepared and not session.preparing.busy:
            waiting = self._when_prepared
            self._when_prepared = None
            waiting()
        if self.lane.busy:
            return
        session.live = None  # no job, so no run in progress, even after an unexpected error
        run = session.result
        kind = self._kmeans
        if run and kind and not (run.kmeans and run.kmeans.same_start == (kind is KMeansStart.SAME)):
            if self._tried != (run, kind):  # a job that the user stopped must not start again by itself
                self._tried = run, kind
                self._extend(lambda run: fitting.with_kmeans(run, kind), undoable=False)
        else:
            self._tried = None

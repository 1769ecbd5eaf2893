"""The state that the whole window shows. Only the session changes it, and two signals say when."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Final

import numpy as np
from PySide6.QtCore import QObject, Signal

from gmm_studio.data.samples import SAMPLES
from gmm_studio.data.table import Table
from gmm_studio.gui.session.document import Desk, Document, Look, Piece
from gmm_studio.gui.session.viewing import NO_ROWS, Interaction, OnShow, Player, Viewing, on_show
from gmm_studio.gui.worker import Job, Lane
from gmm_studio.messages import UserError
from gmm_studio.scene.explanation import example_row
from gmm_studio.scene.playhead import last_position
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.notice import Notice, problem_notice
from gmm_studio.study.preparation.prepared import Prepared, prepare
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.combinations import Feature, features_of
from gmm_studio.study.runs.run import Run, Sweep
from gmm_studio.study.runs.series import Slot
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.editing import SMALL
from gmm_studio.study.view import View
from gmm_studio.work import Work, finish


def _basis_of(study: Study) -> tuple[Table, Choice, Slot]:
    """What the data on show are made from."""
    return study.table, study.choice, study.slot


class Session(QObject):
    """Panels read its properties and call its methods."""

    changed = Signal()  # anything but the playhead
    moved = Signal()  # the playhead, the view's box, or a run in progress
    said = Signal(str)  # a passing confirmation
    wanted = Signal(str)  # a card to scroll to; or "playback", when the keys should drive the playhead
    reopening = Signal(str)  # a notice asks for the table to be read in another way
    explaining = Signal(str)  # a notice asks what the words in this column mean
    leaving = Signal()  # the views are about to be deleted

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.desk: Final = Desk(study)
        self.viewing: Final = Viewing(self)
        self.viewing.changed.connect(self._viewing_changed)
        self.viewing.moved.connect(self.moved)
        self.viewing.wanted.connect(self.wanted)
        self.viewing.view_changed.connect(self._keep_playhead)
        self._basis: tuple[Table, Choice, Slot] | None = None
        self._prepared: Prepared | None = None
        self._obstacle: UserError | None = None
        self._live: Run | None = None
        self._sweep: Sweep | None = None
        self._shown = OnShow()
        self._projections: Projections | None = None
        self._problem: Notice | None = None
        self._offer: Notice | None = None
        self._closed = False
        self._helpers: list[Lane] = []
        self.player: Final = Player(self, lambda: self._reach(self.view), lambda: self._shown.run)
        self.player.moved.connect(self.viewing.mark_moving)
        self.analysing: Final = Lane(self)
        self.fitting: Final = Lane(self)
        self.preparing: Final = Lane(self)
        self.loading: Final = Lane(self)
        self.writing: Final = Lane(self)
        self.lanes: Final = self.writing, self.loading, self.preparing, self.fitting, self.analysing  # Stop's order
        for lane in self.lanes:
            lane.changed.connect(self._lane_changed)
            lane.refused.connect(self.report_problem)
        self._follow(None)

    @property
    def document(self) -> Document:
        return self.desk.document

    @property
    def study(self) -> Study:
        return self.document.study

    @property
    def view(self) -> View:
        return self.viewing.view

    @property
    def shown(self) -> OnShow:
        return self._shown

    @property
    def projections(self) -> Projections | None:
        return self._projections

    @property
    def interaction(self) -> Interaction:
        return self.viewing.interaction

    @property
    def sweep(self) -> Sweep | None:
        """The one in progress, or else the one that the run came from."""
        return self._sweep or (self._shown.run.sweep if self._shown.run else None)

    @property
    def problem(self) -> Notice | None:
        """What just went wrong. The next edit clears it."""
        return self._problem

    @property
    def obstacle(self) -> UserError | None:
        """Why the chosen data cannot be fitted."""
        return self._obstacle or self.study.decisions.question

    @property
    def offer(self) -> Notice | None:
        """A question that stays until it is answered."""
        return self._offer

    @property
    def closed(self) -> bool:
        return self._closed

    @property
    def is_small(self) -> bool:
        """Whether drawing can keep up with the mouse on the window's own thread."""
        prepared = self._prepared
        has_panels = self.study.choice.is_series or (prepared and prepared.conditions.levels)
        cells = prepared.data.rows * len(prepared.choice.modelled) if prepared else 0
        return not prepared or (cells <= SMALL and not (has_panels and self.view.panels))

    @property
    def features(self) -> set[Feature]:
        """Of the next fit."""
        prepared = self.shown.prepared
        return features_of(self.study.choice, self.study.settings, prepared.data if prepared else None)

    @property
    def can_fit(self) -> bool:
        """A series goes on past a column that cannot be fitted."""
        choice = self.study.choice
        if self.study.decisions.question:
            return False
        return bool(self._shown.prepared or (choice.each and choice.columns) or len(self.study.slots) > 1)

    @property
    def busy(self) -> bool:
        """With anything at all, drawing included."""
        return any(lane.busy for lane in (*self.lanes, *self._helpers))

    @property
    def is_untried(self) -> bool:
        """Whether there are rows to fit, and nothing has been done with them yet."""
        is_begun = self.study.history or self._shown.draft or self.fitting.busy or self.desk.in_lesson
        return self._shown.prepared is not None and not is_begun and not self.study.decisions.question

    @property
    def shows_repeat(self) -> bool:
        return self.interaction.repeat_at == self.player.position and not self._shown.draft

    @property
    def can_paint(self) -> bool:
        """Invented rows are for made-up data."""
        table = self.study.table
        return not (table.is_users_own or (table.sample and SAMPLES[table.sample].credit))

    def plot_request(self) -> PlotRequest | None:
        shown = self._shown
        if not shown.prepared or not self._projections:
            return None
        if (
            self._sweep
            and self._sweep.groupings
            and not shown.live
            and self._sweep is not (shown.run and shown.run.sweep)
        ):
            return PlotRequest.of_grouping(self._projections, self.view, self._sweep.groupings[0])
        study = self.study
        places = shown.prepared.places(self.interaction.selected)
        if (subject := self.interaction.pointed_at) is not None and subject < shown.prepared.data.rows:
            places = np.append(places, subject)
        if shown.prepared.visits:  # several rows are one subject; sorting a large selection would stall the window
            places = np.unique(places)
        if self.interaction.drawer == "explain" and not len(places):
            places = np.array([example_row(shown.run)])
        others = [run for run in study.runs if run is not shown.run]
        return PlotRequest(
            at_rest=self._projections,
            view=self.view,
            run=shown.run,
            position=self.player.position,
            draft=shown.draft,
            box=self.interaction.box,
            selected=places[places >= 0],
            source=study.source if shown.prepared.choice.space == study.choice.space else None,
            selected_component=self.interaction.selected_component,
            questions=study.questions,
            truth=study.truth,
            lit=self.interaction.lit,
            guess=self.interaction.guess if self.desk.in_lesson else None,
            series=study.several if shown.run is study.run else None,
            exact=self.player.resting and not self.viewing.settling.isActive(),
            ghosts=tuple(run for run in others if run.prepared.choice.has_same_rows(study.shown_choice)),
        )

    @property
    def look(self) -> Look:
        return Look(self.view, self.player.position)

    def edit(self, study: Study, merge: object = None) -> None:
        if study != self.study:
            before = self.study
            self.document.edit(study, merge)
            self._follow(before)

    def edit_run(self, run: Run, change: Callable[[Run], Run], undoable: bool = True, merge: object = None) -> None:
        """Changes the run as it is now, wherever it is: it may have been renamed or set aside since a job began."""
        for piece in (*self.document.pieces, *self.desk.own.pieces):
            if version := piece.study.version_of(run):
                study = piece.study.with_run(change(version), replacing=version)
                if undoable and piece is self.document.piece:
                    self.edit(study, merge)
                    return
                if not undoable and piece.saved == piece.study:  # it can be worked out again, so it needs no saving
                    piece.saved = study
                piece.study = study
                self._update()
                return

    def undo(self) -> None:
        self._step_through(self.document.undo)

    def redo(self) -> None:
        self._step_through(self.document.redo)

    def _step_through(self, step: Callable[[], None]) -> None:
        before = self.study
        self.abandon()
        self.document.piece.view = self.view
        step()
        self._follow(before)

    def open(self, piece: Piece, look: Look) -> None:
        """On the user's own desk. The work that was open is set aside, and Undo brings it back."""
        self.abandon()
        before = self.study
        left_at = self.desk.take_back().view if self.desk.in_lesson else self.view
        self.document.piece.view = left_at
        self.document.begin(piece)
        self.switched(before, look)

    def switched(self, before: Study, look: Look) -> None:
        """Follows a change of document. The fit must be abandoned before that, since it signals the panels."""
        self.viewing.quietly(box=None, tool="move")
        self.viewing.view = look.view
        self._follow(before)
        self.player.seek(look.position)
        self.changed.emit()

    def tell(self, notice: Notice | None) -> None:
        self._problem = notice
        self.changed.emit()

    def report_problem(self, error: UserError) -> None:
        self.tell(problem_notice(error))

    def ask(self, offer: Notice | None) -> None:
        self._offer = offer
        self.changed.emit()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.report_problem(error)

    def write(self, work: Work[Any], done: Callable[[Any], object] | None = None) -> None:
        """A second export must not cancel the first unnoticed."""
        if self.writing.busy:
            self.report_problem(
                UserError("Another file is still being written. Wait for it, or cancel it, and try again.")
            )
        else:
            self.writing.start(Job(work, done))

    def start_fitting(self, job: Job, sweep: Sweep | None = None) -> None:
        """In place of any fit in progress. `sweep` stays on show meanwhile."""
        self._live = None
        self._sweep = sweep
        self._problem = None
        self.viewing.quietly(selected_component=None)
        self.fitting.start(job)

    def show_live(self, run: Run) -> None:
        """Only keeps the step. The player's timer does the drawing."""
        is_new = self._live is None or self._live.prepared is not run.prepared
        self._live = run
        if is_new:
            self._update()
        else:
            self._shown = replace(self._shown, run=run)

    def show_sweep(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self.moved.emit()

    def keep(self, study: Study) -> None:
        """Takes the live run's result into the study, and lets the playhead go on."""
        at_end = self.player.position == self.player.last and not self.player.playing
        self._live = None
        self._sweep = None
        self.document.edit(study)
        self._basis = _basis_of(study)  # the run brings its own observations
        self._prepared = study.run.prepared if study.run else self._prepared
        self._update()
        if at_end:
            self.player.seek(math.inf)

    def abandon(self) -> None:
        """Drops the fit in progress. Analyses of finished runs go on."""
        self._live = None
        self._sweep = None
        self.fitting.cancel()

    def helper_lane(self) -> Lane:
        """For drawing or sorting; the user never waits on it."""
        self._helpers.append(Lane(self))
        return self._helpers[-1]

    def drop_views(self) -> None:
        """Before the views are deleted, so that no frame arrives for one that has gone."""
        self.leaving.emit()
        for lane in self._helpers:
            lane.close()
            lane.deleteLater()
        self._helpers.clear()

    def close(self) -> None:
        self._closed = True
        self.player.pause()
        self.viewing.settling.stop()
        self.drop_views()
        for lane in self.lanes:
            lane.close()

    def _reach(self, view: View) -> tuple[float, bool, bool]:
        run = None if self._shown.draft else self._shown.run
        last = last_position(run, view.shows_kmeans, view.half_steps) if run else 0
        return last, self._live is not None, view.half_steps

    def _keep_playhead(self, earlier: View) -> None:
        """One that was at the end stays there, wherever the new view puts the end."""
        if self._shown.run and not self.player.playing:
            was_at_end = self.player.position >= self._reach(earlier)[0]
            self.player.seek(math.inf if was_at_end and not self._live else self.player.position)

    def _viewing_changed(self) -> None:
        if not self._closed:
            self.changed.emit()

    def _lane_changed(self) -> None:
        if not self.fitting.busy:  # no job, so no run in progress, even after an unexpected error
            self._live = None
        self._update()

    def _follow(self, before: Study | None) -> None:
        """Brings all that is derived from the study into line with it."""
        study = self.study
        self._problem = None
        if self._basis != _basis_of(study):
            self._basis = _basis_of(study)
            self._prepared = None
            self._obstacle = None
            same_table = before is not None and before.table is study.table
            selected = self.interaction.selected if same_table else NO_ROWS
            self.viewing.quietly(selected=selected, box=None, selected_component=None)
            self.abandon()
            self._prepare()
        self._derive()
        old = before.run.fit if before and before.run else None
        if not self._live and old is not (study.run.fit if study.run else None):
            self.player.seek(math.inf)
        self.changed.emit()

    def _prepare(self) -> None:
        study = self.study
        self.preparing.cancel()
        choice = study.shown_choice
        known = [run for run in study.runs if run.prepared.matches(study.table, choice)]
        if run := study.run or next(iter(known), None):
            self._prepared = run.prepared
        elif study.table.rows * len(choice.modelled) > SMALL:
            self.preparing.start(Job(prepare(study.table, choice), self._take_prepared, failed=self._obstructed))
        else:
            try:
                self._prepared = finish(prepare(study.table, choice))
            except UserError as error:
                self._obstacle = error

    def _take_prepared(self, prepared: Prepared) -> None:
        self._prepared = prepared

    def _obstructed(self, error: UserError) -> None:
        self._obstacle = error

    def _update(self) -> None:
        self._derive()
        self.changed.emit()

    def _derive(self) -> None:
        if self._basis != _basis_of(self.study):  # between an edit and `_follow`
            self._prepared = None
        shown = self._shown = on_show(self.study, self._prepared, self._live)
        before = self._projections.prepared if self._projections else None
        if shown.prepared is not before:
            self._projections = Projections(shown.prepared) if shown.prepared else None
            if before and shown.prepared and before.transforms != shown.prepared.transforms:
                self.viewing.quietly(box=None)  # it is a place on the old scale
        if (self.interaction.selected_component or 0) >= shown.k:
            self.viewing.quietly(selected_component=None)

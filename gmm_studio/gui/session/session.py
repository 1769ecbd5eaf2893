"""The state that the whole window shows, and the two signals that say when it changes."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from gmm_studio.gui.session.document import Document
from gmm_studio.gui.session.player import Player
from gmm_studio.gui.session.worker import Lane
from gmm_studio.messages import UserError, Work, finish
from gmm_studio.mixture.em import Step
from gmm_studio.mixture.model import Array
from gmm_studio.scene.playhead import last_position
from gmm_studio.scene.plot.projection import Projections
from gmm_studio.scene.plot.request import Box, PlotRequest
from gmm_studio.study.drafts import SMALL, scored_start
from gmm_studio.study.notice import Notice
from gmm_studio.study.preparation import Prepared, prepare
from gmm_studio.study.run import Run, Sweep
from gmm_studio.study.study import Study
from gmm_studio.study.view import View

SETTLE_MS = 180
NO_ROWS = np.zeros(0, int)


class Session(QObject):
    changed = Signal()  # anything but the playhead
    moved = Signal()  # the playhead, the view's box, or a run in progress
    said = Signal(str)  # a passing confirmation
    wanted = Signal(str)  # a tab that should come to the front
    leaving = Signal()  # the views are about to be deleted

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.document = Document(study)
        self.view = View()
        self.projections: Projections | None = None
        self.live: Run | None = None
        self.sweep: Sweep | None = None
        self.problem: Notice | None = None
        self.obstacle: UserError | None = None  # why the chosen data cannot be fitted
        self.selected = NO_ROWS
        self.tool = "move"
        self.closed = False
        self.comparing = False  # the Compare tab is open, and needs K-Means even with the overlay off
        self.box: Box | None = None
        self.selected_bell: int | None = None
        self.player = Player(self, self._reach)
        self.fitting, self.preparing, self.loading, self.writing = self.lanes = tuple(Lane(self) for _ in range(4))
        self.helpers: list[Lane] = []  # lanes that draw or sort; the user never waits on them
        self._basis: tuple[Any, Any] = (None, None)
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self.moved)
        self.player.moved.connect(self.mark_moving)
        for lane in self.lanes:
            lane.changed.connect(self.changed)
            lane.refused.connect(self.report_problem)
        self._follow(None)

    @property
    def study(self) -> Study:
        return self.document.study

    @property
    def prepared(self) -> Prepared | None:
        return self.projections.prepared if self.projections else None

    @property
    def is_small(self) -> bool:
        return not self.prepared or self.prepared.data.values.size <= SMALL

    @property
    def wants_kmeans(self) -> bool:
        return self.view.overlay or self.comparing

    @property
    def run(self) -> Run | None:
        return self.live or (self.study.run if self.projections else None)

    @property
    def result(self) -> Run | None:
        """The finished run, if it is what the plot shows."""
        return None if self.live or self.draft else self.run

    @property
    def comparison(self) -> Sweep | None:
        return self.sweep or (self.run.comparison if self.run else None)

    @property
    def draft(self) -> Step | None:
        """A start set by hand that has not been run yet."""
        given = self.study.settings.given
        run = self.run
        if not given or not self.prepared or given.d != self.prepared.data.d or (run and run.settings.given == given):
            return None
        return scored_start(self.prepared, given)

    def request(self) -> PlotRequest | None:
        if not self.projections:
            return None
        places = self.projections.prepared.places(self.selected)
        exact = self.player.resting and not self._settling.isActive()
        study = self.study
        ghosts = tuple(
            run for run in study.runs if run is not self.run and run.prepared.matches(study.table, study.choice)
        )
        return PlotRequest(
            self.projections,
            self.view,
            self.run,
            self.player.position,
            self.draft,
            self.box,
            places[places >= 0],
            self.study.source,
            self.selected_bell,
            exact,
            ghosts,
        )

    def edit(self, study: Study, merge: object = None) -> None:
        if study != self.study:
            before = self.study
            self.document.edit(study, merge)
            self._follow(before)

    def amend(self, study: Study) -> None:
        """A change that follows from the last edit, and so is no step of its own."""
        before = self.study
        self.document.study = study
        self._follow(before, keep_playhead=True)

    def travel(self, direction: int) -> None:
        """Undo for −1, redo for +1."""
        before = self.study
        self.abandon()
        (self.document.undo if direction < 0 else self.document.redo)()
        self._follow(before)

    def open(self, document: Document, view: View, position: float) -> None:
        before = self.study
        self.abandon()
        self.document = document
        self.view = view
        self.box = None
        self._follow(before)
        self.player.seek(position)

    def look(self, **changes: Any) -> None:
        if {"projection", "x", "y"} & set(changes):
            self.box = None
        at_end = not self.player.playing and self.player.position == self.player.last
        self.view = replace(self.view, **changes)
        if self.run and not self.player.playing:
            self.player.seek(math.inf if at_end and not self.live else self.player.position)
        self.changed.emit()

    def compare(self, on: bool) -> None:
        if not self.closed:
            self.comparing = on
            self.changed.emit()

    def toggle_layer(self, key: str) -> None:
        self.look(toggled=self.view.toggled ^ {key})

    def zoom(self, box: Box | None) -> None:
        self.box = box
        self.mark_moving()

    def select(self, rows: Array) -> None:
        self.selected = rows
        self.changed.emit()

    def hold(self, selected_bell: int | None) -> None:
        self.selected_bell = selected_bell
        self.changed.emit()

    def use(self, tool: str) -> None:
        self.tool = tool
        self.changed.emit()

    def mark_moving(self) -> None:
        """Something is moving. Frames are rough until it has rested."""
        self._settling.start()
        self.moved.emit()

    def report_problem(self, error: UserError | None) -> None:
        self.problem = Notice("problem", error) if error else None
        self.changed.emit()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.report_problem(error)

    def write(self, work: Work[Any], done: Callable[[Any], object]) -> None:
        """A second export must not cancel the first unnoticed."""
        if self.writing.busy:
            self.report_problem(
                UserError("Another file is still being written. Wait for it, or cancel it, and try again.")
            )
        else:
            self.writing.start(work, done)

    def abandon(self) -> None:
        self.live = self.sweep = None
        self.fitting.cancel()

    def drop_views(self) -> None:
        """Before the views are deleted, so that no frame arrives for one that has gone."""
        self.leaving.emit()
        for lane in self.helpers:
            lane.close()
            lane.deleteLater()
        self.helpers.clear()

    def close(self) -> None:
        self.closed = True
        self.player.pause()
        self._settling.stop()
        self.drop_views()
        for lane in self.lanes:
            lane.close()

    def _reach(self) -> tuple[float, bool, bool]:
        run = None if self.draft else self.run
        last = last_position(run, self.wants_kmeans, self.view.half_steps) if run else 0
        return last, self.live is not None, self.view.half_steps

    def _follow(self, before: Study | None, keep_playhead: bool = False) -> None:
        """Brings all that is derived from the study into line with it."""
        study = self.study
        self.problem = None
        if self._basis != (study.table, study.choice):
            self._basis = (study.table, study.choice)
            self.projections = None
            self.obstacle = None
            if before and before.table is not study.table:
                self.selected = NO_ROWS
            if before and (before.choice.columns, before.choice.logs) != (study.choice.columns, study.choice.logs):
                self.view = replace(self.view, threshold=None)
            self.box = self.selected_bell = None
            self.abandon()
            self._prepare()
        if self.selected_bell is not None and self.selected_bell >= (
            self.draft.mixture.k if self.draft else self.run.fit.k if self.run else 0
        ):
            self.selected_bell = None
        old = before and before.run
        new = study.run
        if not keep_playhead and not self.live and (old and old.steps) is not (new and new.steps):
            self.player.seek(math.inf)
        self.changed.emit()

    def _prepare(self) -> None:
        study = self.study
        self.preparing.cancel()
        known = [run.prepared for run in study.runs if run.prepared.matches(study.table, study.choice)]
        if known:
            self._prepared(known[0])
        elif study.table.rows * len(study.choice.columns) > SMALL:
            self.preparing.start(prepare(study.table, study.choice), self._prepared, failed=self._obstructed)
        else:
            try:
                self._prepared(finish(prepare(study.table, study.choice)))
            except UserError as error:
                self._obstructed(error)

    def _prepared(self, prepared: Prepared) -> None:
        self.projections = Projections(prepared)

    def _obstructed(self, error: UserError) -> None:
        self.obstacle = error

"""Leads a lesson in the real window. The desk keeps the user's own work meanwhile."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QObject, QTimer

from gmm_studio.data.samples import sample_table
from gmm_studio.gui.session.document import Look
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.viewing import DRAWERS, NO_ROWS
from gmm_studio.scene.explanation import arithmetic, example_row
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.lessons import Lesson, LessonStep, State, lesson_of, lessons, study_at, study_in, view_in
from gmm_studio.study.teaching.tour import Stop
from gmm_studio.study.view import View
from gmm_studio.study.written import mixture_as_lists


def end_lesson(session: Session) -> None:
    """Gives the user their own work back."""
    if session.desk.in_lesson:
        session.abandon()
        before = session.study
        session.switched(before, session.desk.take_back())
        session.viewing.interact(place="watch", drawer=None)


class LessonPlayer(QObject):
    """Puts the window into each step's state, and sees whether its task is done."""

    def __init__(self, session: Session, fits: Fits) -> None:
        super().__init__(session)
        self.place = 0
        self._session = session
        self._fits = fits
        self._lesson: Lesson | None = None
        self._waiting: State | None = None
        self._piece = session.desk.own.piece
        session.changed.connect(self._arrive)
        session.changed.connect(self._open_the_tour)
        for signal in (session.changed, session.player.toggled):
            signal.connect(self._reveal)

    @property
    def lesson(self) -> Lesson | None:
        return self._lesson if self._session.desk.in_lesson else None

    @property
    def step(self) -> LessonStep:
        assert self.lesson
        return self.lesson.steps[self.place]

    @property
    def shows_notices(self) -> bool:
        return bool(self.lesson and self.step.state.get("notices"))

    @property
    def needs_the_columns(self) -> bool:
        return bool(self.lesson and self.step.solution.keys() & {"truth", "own_slopes"})

    def begin(self, lesson: Lesson) -> None:
        self._lesson = None
        self._waiting = None
        first = lesson.steps[0]
        own = self._session.desk.own.study
        session = self._session
        session.abandon()
        before = session.study
        session.desk.lend(own if first.stop else Study.of(sample_table(first.state["sample"])), session.look)
        session.switched(before, Look(View(), 0))
        self._lesson = lesson
        self.go(0)

    def tour(self) -> None:
        """Plays the steps that the project came with."""
        if (study := self._session.desk.own.study).tour:
            self.begin(lesson_of(study))

    def _open_the_tour(self) -> None:
        """A saved project that has one opens at its first step."""
        piece = self._session.desk.own.piece
        if piece is not self._piece:
            self._piece = piece
            if piece.study.tour and piece.saved is piece.study:
                QTimer.singleShot(0, self, self.tour)  # once the opening has ended

    def go(self, place: int) -> None:
        assert self.lesson
        if place == len(self.lesson.steps):
            end_lesson(self._session)
            return
        self.place = place
        self._session.viewing.quietly(guess=None)
        if self.step.stop:
            self._show(self.step.stop)
        else:
            self._set(self.step.state, watch=False)

    def _show(self, stop: Stop) -> None:
        session = self._session
        session.abandon()
        session.player.pause()
        session.edit(study_at(stop, session.desk.own.study))
        session.viewing.look(stop.view)
        session.viewing.interact(place="watch", tool="move", drawer=stop.drawer if stop.drawer in DRAWERS else None)
        session.viewing.select(np.array([row for row in stop.selected if row < session.study.table.rows], int))
        session.player.seek(stop.playhead)
        self._ask()

    def _ask(self) -> None:
        """The rings begin on the means that are on show, unless the step places them."""
        guess = self.step.guess
        request = self._session.plot_request()
        if guess and guess.kind == "means" and not guess.points and request and request.snapshot:
            means = np.pad(request.projection.locate(request.snapshot.curves.means), ((0, 0), (0, 1)))[:, :2]
            guess = replace(guess, points=tuple(map(tuple, means.tolist())))
        self._session.viewing.interact(guess=guess)

    def _reveal(self) -> None:
        session = self._session
        guess = session.interaction.guess
        if not guess or guess.is_revealed or not self.lesson or self._waiting:
            return
        has_gone_on = self.solved
        if stop := self.step.stop:
            has_gone_on = (
                session.view.shows_kmeans if guess.kind == "border" else session.player.position > stop.playhead
            )
        if has_gone_on:
            session.viewing.point(guess=replace(guess, is_revealed=True))

    @property
    def gap(self) -> str:
        """Between the student's guess and what happened. It is empty until then, and if they made none."""
        guess = self._session.interaction.guess
        request = self._session.plot_request()
        if not (guess and guess.is_revealed and request) or (guess.value is None and not guess.points):
            return ""
        if guess.kind == "choice":
            return guess.about_a_choice()
        run, snapshot, projection = request.run, request.snapshot, request.projection
        if not run or not snapshot or self._session.player.playing:
            return ""
        if guess.kind == "means":
            shown = projection.show(snapshot.curves)
            return guess.about_means(shown) if shown.k == len(guess.points) else ""
        if guess.kind == "border":
            places = np.array(projection.places)
            return guess.about_a_border(places, run.kmeans.labels) if run.kmeans and len(places) == 2 else ""
        row = example_row(run, request.selected)
        return guess.about_a_responsibility(
            arithmetic(request, snapshot.colouring or snapshot.curves, row).responsibilities[0]
        )

    @property
    def following(self) -> Lesson | None:
        """The lesson after this one."""
        return next((later for own, later in pairwise(lessons()) if own is self.lesson), None)

    def solve(self) -> None:
        self._set(self.step.state | self.step.solution, watch=True)

    @property
    def solved(self) -> bool:
        step = self.step
        wanted = step.state | step.solution
        now = self._state_now()
        return all(now[key] if key in step.any else now[key] == wanted[key] for key in step.solution)

    def _state_now(self) -> State:
        session = self._session
        study = session.study
        settings = study.settings
        run = session.shown.finished
        player = session.player
        given: object = settings.given and mixture_as_lists(settings.given)
        if "given" in self.step.any:  # any start will do but the one that the step began with
            given = settings.given if settings.given != study_in(self.step.state, study).settings.given else None
        fitted: object = False
        if run and run.settings == settings:
            fitted = "sweep" if run.sweep else "fit"
        return {
            "truth": study.truth,
            "own_slopes": study.choice.own_slopes,
            "k": settings.k,
            "covariance": settings.family(len(study.choice.columns)).code,
            "start": settings.start,
            "overlay": session.view.overlay,
            "half_steps": session.view.half_steps,
            "layers": sorted(session.view.toggled),
            "given": given,
            "row": len(session.interaction.selected),
            "position": None if player.position == player.last > 0 else player.position,
            "compare": session.view.compare,
            "fitted": fitted,
            "insight": session.view.insight,
            "basins": session.view.basins,
            **vars(session.view.concessions),
        }

    def _set(self, state: State, watch: bool) -> None:
        session = self._session
        self._waiting = None
        session.abandon()
        study = study_in(state, session.study)
        fitted = state.get("fitted")
        runs = [run for run in study.runs if run.prepared.matches(study.table, study.choice)]
        if fitted == "sweep":
            known = [run for run in runs if run.sweep and not run.origin.picked]
        else:
            known = [run for run in runs if fitted and run.settings == study.settings]
        refits = watch and "fitted" in self.step.solution
        keeps_run = bool(known) and not refits
        session.edit(study.showing(known[-1]) if keeps_run else replace(study, current=None))
        session.viewing.look(view_in(state))
        session.viewing.interact(
            tool="move", selected=NO_ROWS if state.get("row") is None else np.array([state["row"]])
        )
        session.viewing.interact(place="watch", drawer=state.get("drawer"))
        if fitted == "sweep" and not session.shown.finished:
            self._fits.find_groups()
        elif fitted and not session.shown.finished:
            self._fits.fit()
        self._waiting = state | {"solving": watch, "watch": watch and not keeps_run}
        session.changed.emit()

    def _arrive(self) -> None:
        """Once the fit that a state needs has ended, puts the playhead in place."""
        session = self._session
        state = self._waiting
        if not state or not self.lesson or session.fitting.busy:
            return
        self._waiting = None
        if state["solving"] and state.get("position") == session.player.position + session.player.stride:
            session.player.step(1)
        elif not state["watch"]:
            session.player.seek(math.inf if state.get("position") is None else state["position"])
        if not state["solving"]:
            self._ask()

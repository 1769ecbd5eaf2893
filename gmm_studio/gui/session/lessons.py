"""Leads a lesson in the real window, and gives the user's own work back afterwards."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject

from gmm_studio.data.samples import sample_table
from gmm_studio.gui.session.document import Document
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import NO_ROWS
from gmm_studio.study.lessons import Lesson, LessonStep, State, study_in, view_in
from gmm_studio.study.study import Study
from gmm_studio.study.view import View


class LessonPlayer(QObject):
    def __init__(self, fits: Fits) -> None:
        super().__init__(fits)
        self.fits = fits
        self.session = fits.session
        self.lesson: Lesson | None = None
        self.place = 0
        self._own: tuple[Document, View, float] | None = None
        self._waiting: State | None = None
        self.session.changed.connect(self._arrive)

    @property
    def own_document(self) -> Document:
        return self._own[0] if self._own else self.session.document

    @property
    def step(self) -> LessonStep:
        assert self.lesson
        return self.lesson.steps[self.place]

    @property
    def shows_notices(self) -> bool:
        return bool(self.lesson and self.step.state.get("notices"))

    def begin(self, lesson: Lesson) -> None:
        session = self.session
        self._own = self._own or (session.document, session.view, session.player.position)
        session.open(Document(Study.of(sample_table(lesson.steps[0].state["sample"]))), View(), 0)
        self.lesson = lesson
        self.go(0)

    def go(self, place: int) -> None:
        assert self.lesson
        if place == len(self.lesson.steps):
            self.leave()
        else:
            self.place = place
            self._set(self.step.state, watch=False)

    def solve(self) -> None:
        self._set(self.step.state | self.step.solution, watch=True)

    def leave(self) -> None:
        own = self._own
        self._own = None
        self.lesson = None
        self._waiting = None
        if own:
            self.session.open(*own)
            self.session.wanted.emit("plot")
            self.session.wanted.emit("likelihood")

    @property
    def solved(self) -> bool:
        session = self.session
        step = self.step
        study = session.study
        run = session.result
        wanted = step.state | step.solution
        view = session.view
        player = session.player
        now: State = {
            "truth": study.truth,
            "k": study.settings.k,
            "covariance": study.settings.family(len(study.choice.columns)).code,
            "start": study.settings.start,
            "overlay": view.overlay,
            "half_steps": view.half_steps,
            "layers": sorted(view.toggled),
            "given": study.settings.given
            if study.settings.given != study_in(step.state, study).settings.given
            else None,
            "row": len(session.selected),
            "position": None if player.position == player.last > 0 else player.position,
            "tabs": ["compare"] if session.comparing else [key for key in wanted.get("tabs", ()) if key != "compare"],
            "fitted": bool(run and run.settings == study.settings) and ("sweep" if run and run.comparison else "fit"),
        }
        if "given" not in step.any:
            now["given"] = study.settings.given and study.settings.given.as_lists()
        return all(now[key] if key in step.any else now[key] == wanted[key] for key in step.solution)

    def _set(self, state: State, watch: bool) -> None:
        session = self.session
        session.abandon()
        study = study_in(state, session.study)
        fitted = state.get("fitted")
        runs = [run for run in study.runs if run.prepared.matches(study.table, study.choice)]
        if fitted == "sweep":
            known = [run for run in runs if run.comparison and not run.picked]
        else:
            known = [run for run in runs if fitted and run.settings == study.settings]
        study = study.showing(known[-1]) if known and not watch else replace(study, current=None)
        session.view = view_in(state)
        session.tool = "move"
        session.box = None
        session.selected = np.array([state["row"]]) if state.get("row") is not None else NO_ROWS
        keeps_run = watch and known and "fitted" not in self.step.solution
        session.edit(study.showing(known[-1]) if keeps_run else study)
        if fitted and not session.result:
            (self.fits.sweep if fitted == "sweep" else self.fits.fit)()
        self._waiting = state | {"solving": watch, "watch": watch and not keeps_run}
        session.changed.emit()

    def _arrive(self) -> None:
        """Once the fit that a state needs has ended, puts the playhead and the tabs in place."""
        session = self.session
        if self._waiting and not session.fitting.busy:
            state = self._waiting
            self._waiting = None
            if state["solving"] and state.get("position") == session.player.position + session.player.stride:
                session.player.step(1)
            elif not state["watch"]:
                session.player.seek(math.inf if state.get("position") is None else state["position"])
            for key in ("plot", "likelihood", *state.get("tabs", ())):
                session.wanted.emit(key)

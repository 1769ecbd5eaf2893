"""What the user is looking at and pointing at, and the playhead. None of it is part of the study."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from gmm_studio.arrays import Array
from gmm_studio.messages import mark
from gmm_studio.mixture import Step
from gmm_studio.scene.playhead import advanced
from gmm_studio.scene.plot.request import Box
from gmm_studio.study.jobs.fitting import on_scales_of_start
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.editing import scored_start
from gmm_studio.study.teaching.tour import Guess
from gmm_studio.study.view import View

NO_ROWS = np.zeros(0, int)
PLACES = {"table": mark("Table"), "watch": mark("Watch"), "results": mark("Results")}
DRAWERS = {
    "explain": mark("Explain"),
    "row": mark("One row"),
    "traces": mark("Traces"),
    "gallery": mark("Other fits"),
    "methods": mark("EM and K-Means"),
}
SETTLE_MS = 180
OF_THE_AXES = {"projection", "x", "y", "adjuster", "compare", "insight"}  # a change to one of these undoes a zoom
TICK_MS = 16
STEP_SECONDS = 0.4


@dataclass(frozen=True, eq=False)
class OnShow:
    """What the plot and the panels are about."""

    prepared: Prepared | None = None  # on the scales of the draft or the run
    run: Run | None = None  # the one being made, or else the study's own
    draft: Step | None = None  # a start set by hand that has not been run yet; it is drawn in the run's place

    @property
    def live(self) -> Run | None:
        return self.run if self.run and not self.run.finished else None

    @property
    def finished(self) -> Run | None:
        """The run, if it has its results and the plot shows it."""
        return self.run if self.run and self.run.finished and not self.draft else None

    @property
    def k(self) -> int:
        if self.draft:
            return self.draft.mixture.k
        return self.run.mixture.k if self.run else 0


@dataclass(frozen=True, eq=False)
class Interaction:
    """What the user is pointing at and looking at. None of it is saved or undone."""

    selected: Array = field(default_factory=lambda: NO_ROWS)  # rows of the table
    selected_component: int | None = None
    pointed_at: int | None = None  # the subject under the mouse, which every plot marks
    repeat_at: float | None = None  # the position at which Explain has been stepped on to Repeat
    lit: str = ""  # the symbol under the mouse
    guess: Guess | None = None  # in a lesson
    tool: str = "move"
    box: Box | None = None  # where the plot is zoomed to
    place: str = "watch"  # a key of PLACES
    drawer: str | None = None  # a key of DRAWERS, if one is open under the timeline


def on_show(study: Study, prepared: Prepared | None, live: Run | None) -> OnShow:
    if not prepared:
        return OnShow()
    if live:
        return OnShow(live.prepared, live)
    run = study.run
    settings = study.settings
    if not settings.given or settings.given.d != prepared.data.d or (run and run.settings.given == settings.given):
        return OnShow(run.prepared if run else prepared, run)
    prepared = _on_scales(run.prepared if run else prepared, settings.given_scales)
    return OnShow(prepared, run, scored_start(prepared, settings))


_on_scales = lru_cache(maxsize=1)(on_scales_of_start)


class Viewing(QObject):
    """The session passes its signals on to the panels."""

    changed = Signal()
    moved = Signal()  # only the plots need follow
    view_changed = Signal(object)  # with the earlier view, and before `changed`: it sets how far the playhead can go
    wanted = Signal(str)  # a card to scroll to

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view = View()
        self.interaction = Interaction()
        self.settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self.settling.timeout.connect(self.moved)

    def look(self, view: View | None = None, **changes: Any) -> None:
        if view or OF_THE_AXES & set(changes):
            self.quietly(box=None)
        earlier = self.view
        self.view = replace(view or earlier, **changes)
        self.view_changed.emit(earlier)
        self.changed.emit()

    def open_on_the_groups(self, prepared: Prepared) -> None:
        """The first two columns of many may show nothing of them. A view that the user has chosen stays."""
        view = self.view
        is_untouched = (view.projection, view.x, view.y) == (View().projection, View().x, View().y)
        if prepared.data.d > 2 and is_untouched and view.projection_for(prepared) == "pair":
            self.look(projection="separating")

    def turn_to(self, turn: tuple[float, ...]) -> None:
        self.view = replace(self.view, turn=turn)
        self.mark_moving()

    def toggle_layer(self, key: str) -> None:
        self.look(toggled=self.view.toggled ^ {key})

    def quietly(self, **changes: Any) -> None:
        """For a caller that will signal the panels itself."""
        self.interaction = replace(self.interaction, **changes)

    def interact(self, **changes: Any) -> None:
        self.quietly(**changes)
        self.changed.emit()

    def go_to(self, key: str) -> None:
        """Shows a place, a drawer of Watch, or a card of Results."""
        if key in PLACES:
            self.interact(place=key)
        elif key in DRAWERS:
            self.interact(place="watch", drawer=key)
        else:
            self.interact(place="results")
            self.wanted.emit(key)

    def select(self, rows: Array) -> None:
        self.interact(selected=rows)

    def point(self, **changes: Any) -> None:
        """For what changes as the mouse moves."""
        if any(getattr(self.interaction, name) != value for name, value in changes.items()):
            self.quietly(**changes)
            self.moved.emit()

    def select_component(self, component: int | None) -> None:
        self.interact(selected_component=component)

    def use(self, tool: str) -> None:
        """Or puts it down again. With no tool, a drag moves a mean or the view."""
        self.interact(tool="move" if tool == self.interaction.tool else tool)

    def zoom(self, box: Box | None) -> None:
        self.quietly(box=box)
        self.mark_moving()

    def mark_moving(self) -> None:
        """Frames are rough until whatever is moving has rested."""
        self.settling.start()
        self.moved.emit()


class Player(QObject):
    """A position in the run on show, which plays, glides by one step, or rests."""

    moved = Signal()
    toggled = Signal()

    def __init__(
        self, parent: QObject, reach: Callable[[], tuple[float, bool, bool]], run: Callable[[], Run | None]
    ) -> None:
        """`reach` gives the last position, whether more is coming, and whether half-steps are on."""
        super().__init__(parent)
        self.speed = 1.0
        self.playing = False
        self._position = 0.0
        self._reach = reach
        self._shown = run
        self._target: float | None = None
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def last(self) -> float:
        return self._reach()[0]

    @property
    def position(self) -> float:
        return min(self._position, self.last)

    @property
    def stride(self) -> float:
        return 0.5 if self._reach()[2] else 1.0

    @property
    def resting(self) -> bool:
        return not self._timer.isActive()

    def play(self) -> None:
        last, growing, _ = self._reach()
        self._position = 0.0 if self.position >= last and not growing else self.position
        self._run(playing=True, target=None)

    def pause(self) -> None:
        """Comes to rest on a step, never between two."""
        self.seek(self._target if self._target is not None else self.position)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def seek(self, position: float) -> None:
        self._timer.stop()
        self._position = (
            position if math.isinf(position) else min(max(round(position / self.stride) * self.stride, 0), self.last)
        )
        self.playing = False
        self._target = None
        self.toggled.emit()
        self.moved.emit()

    def step(self, direction: int) -> None:
        """Forward is a glide, so that the eye can follow; back is at once."""
        self.pause()
        target = self.position + direction * self.stride
        if direction < 0 or target > self.last:
            self.seek(target)
        else:
            self._position = self.position
            self._run(playing=False, target=target)

    def _run(self, playing: bool, target: float | None) -> None:
        self.playing = playing
        self._target = target
        self._clock.start()
        self._timer.start()
        self.toggled.emit()

    def _tick(self) -> None:
        seconds = min(self._clock.restart() / 1000, 0.1) * self.speed
        last, growing, half_steps = self._reach()
        goal = last if self._target is None else min(self._target, last)
        before = self.position
        if self._target is None:
            self._position = min(advanced(self._shown(), before, seconds, half_steps), goal)
        else:
            self._position = min(before + self.stride * seconds / STEP_SECONDS, goal)
        if self._position >= goal and not (growing and self._target is None):
            self.seek(goal)
        elif self._position != before:  # while it waits for the fit, a redraw would only slow that
            self.moved.emit()

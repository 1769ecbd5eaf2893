"""The playhead. A timer moves it, whatever the speed of the fit."""

import math
from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from gmm_studio.scene.playhead import advanced
from gmm_studio.study.runs.run import Run

TICK_MS = 16
STEP_SECONDS = 0.4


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

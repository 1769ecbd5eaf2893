"""The playback controls."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.icons import icon
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, plain_text, row, set_quietly, tool
from gmm_studio.messages import tr
from gmm_studio.scene.playhead import where

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)


class Transport(QWidget):
    """The player's buttons and slider."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        player = session.player
        self.setProperty("manual", "learning")
        self.first = tool("first", tr("First step"), tr("Go to the start (Home)"), lambda: player.seek(0))
        self.back = tool("back", tr("Step back"), tr("Step back (←)"), lambda: player.step(-1))
        self.play = tool("play", tr("Play or pause"), tr("Play or pause (Space)"), player.toggle)
        self.forward = tool("forward", tr("Step forward"), tr("Step forward (→)"), lambda: player.step(1))
        self.last = tool("last", tr("Last step"), tr("Go to the end (End)"), lambda: player.seek(math.inf))
        self.scrub = widgets.described(
            QSlider(Qt.Orientation.Horizontal), tr("Iteration"), tr("Drag to move through the run")
        )
        self.scrub.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scrub.setMinimumWidth(60)
        self.scrub.valueChanged.connect(lambda value: player.seek(value * player.stride))
        self.place = plain_text()
        self.speed = Chooser(
            tr("Speed"),
            tr("The speed of playback"),
            lambda speed: setattr(player, "speed", speed),
            [(one, f"{one:g}×") for one in SPEEDS],
        )
        self.speed.pick(player.speed)
        self.half = widgets.check(
            tr("Half-steps"), tr("Show the E-step and the M-step one at a time"), lambda on: session.look(half_steps=on)
        )
        buttons = row(self.first, self.back, self.play, self.forward, self.last, spacing=0)
        self.setLayout(row(buttons, self.scrub, self.place, self.speed.snug(), self.half, grow=self.scrub))
        for signal in (session.changed, session.moved, player.toggled):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        session = self.session
        player = self.session.player
        run = None if session.shown.draft else session.shown.run
        position = player.position
        last = player.last
        for control, able in (
            (self.first, position > 0),
            (self.back, position > 0),
            (self.forward, position < last),
            (self.last, position < last),
            (self.play, last > 0 or player.playing),
            (self.scrub, last > 0),
        ):
            control.setEnabled(able)
        if self.play.property("playing") != player.playing:
            self.play.setProperty("playing", player.playing)
            self.play.setIcon(icon("pause" if player.playing else "play"))
        self.scrub.blockSignals(True)
        self.scrub.setMaximum(round(last / player.stride))
        self.scrub.blockSignals(False)
        set_quietly(self.scrub, math.floor(position / player.stride))
        half = session.view.half_steps
        self.half.setChecked(half)
        self.place.setText(where(run, position, half) if run else "")
        # Room for the longest text, so that the bar does not shift under the hand.
        longest = where(run, max(len(run.steps) - 1, 0), half) if run else ""
        self.place.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, (longest, self.place.text()))) + 4)

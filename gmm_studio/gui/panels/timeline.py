"""The timeline: the playback controls, and the likelihood curve that is also the scrub bar."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QToolButton, QWidget

from gmm_studio.gui import theme, widgets
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.theme import icon
from gmm_studio.gui.widgets import Chooser, described, plain_text, row, tool
from gmm_studio.messages import tr
from gmm_studio.render.painter import Frame, paint_items
from gmm_studio.scene.charts.timeline import climb
from gmm_studio.scene.playhead import where
from gmm_studio.scene.primitives import Curve, Fill, Item, Points, Scene, pairs
from gmm_studio.study.runs.run import Run

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)
INSET = 7  # so that the playhead shows whole at either end


def _likelihood(scene: Scene) -> Curve:
    return next(item for item in scene.named("likelihood") if isinstance(item, Curve))


class Track(QAbstractSlider):
    """A slider whose groove is the climb of the likelihood, with earlier runs in grey."""

    def __init__(self, session: Session) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal)
        self.session = session
        hint = tr("The log-likelihood at each iteration, with earlier runs in grey. Drag to move through the run.")
        described(self, tr("Iteration"), hint)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(150, 3 * self.fontMetrics().height() - 2)
        self.scene: Scene | None = None
        self._key: object = None
        self.valueChanged.connect(lambda value: session.player.seek(value * session.player.stride))

    @property
    def frame(self) -> Frame:
        assert self.scene
        return Frame(QRectF(self.rect()).adjusted(INSET, 3, -INSET, -5), self.scene.box)

    @property
    def ends_low(self) -> bool:
        """As the curve does beneath a better run's."""
        if not self.scene:
            return False
        return bool(_likelihood(self.scene).xy[-1, 1] < np.mean(self.scene.box[2:]))

    def follow(self, run: Run | None) -> None:
        player = self.session.player
        key = run and (run.fit, player.last, self.session.study.runs)
        if key != self._key:
            self._key = key
            request = self.session.plot_request()
            self.scene = climb(run, request.ghosts, player.last) if run and request else None
        with QSignalBlocker(self):
            self.setMaximum(round(player.last / player.stride))
            self.setValue(math.floor(player.position / player.stride))
        self.setEnabled(player.last > 0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.colour("primary" if self.hasFocus() else "grid"))
            painter.setBrush(colours.colour("paper"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if self.scene:
                frame = self.frame
                left, bottom = frame.to_data(QRectF(self.rect()).bottomLeft())
                right, top = frame.to_data(QRectF(self.rect()).topRight())
                whole = Frame(QRectF(self.rect()), (left, right, bottom, top))
                paint_items(painter, self._items(self.scene, bottom, top), whole, colours)

    def _items(self, scene: Scene, bottom: float, top: float) -> tuple[Item, ...]:
        position = self.session.player.position
        curve = _likelihood(scene)
        now = np.array([[position, np.interp(position, *curve.xy.T)]])
        played = np.vstack([[0, bottom], curve.xy[curve.xy[:, 0] < position], now, [position, bottom]])
        return (
            Fill(played, "primary", 0.16),
            *(item for item in scene.items if item is not curve),
            replace(curve, colour="primary"),
            Curve(pairs(position, np.array([bottom, top])), "accent", 1.2),
            Points(now, "accent", 9),
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.scene and event.buttons() & Qt.MouseButton.LeftButton:
            self.session.player.seek(float(self.frame.to_data(event.position())[0]))


class Timeline(QWidget):
    """The player's buttons, the track, and the button that opens the drawer."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.session = session = fits.session
        player = session.player
        self.setProperty("manual", "learning")
        self.first = tool("first", tr("First step"), tr("Go to the start (Home)"), lambda: player.seek(0))
        self.back = tool("back", tr("Step back"), tr("Step back (←)"), lambda: player.step(-1))
        self.play = tool("play", tr("Play or pause"), tr("Play or pause (Space)"), fits.toggle)
        self.forward = tool("forward", tr("Step forward"), tr("Step forward (→)"), fits.step)
        self.last = tool("last", tr("Last step"), tr("Go to the end (End)"), lambda: player.seek(math.inf))
        self.track = Track(session)
        self.place = plain_text(kind="faint")
        self.place.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.track.setLayout(row(self.place))
        self.place.setContentsMargins(0, 0, 2 * INSET, 3)
        speeds = [(speed, f"{speed:g}×") for speed in SPEEDS]
        self.speed = Chooser(
            tr("Speed"), tr("The speed of playback"), lambda speed: setattr(player, "speed", speed), speeds
        )
        self.speed.pick(player.speed)
        self.speed.setFixedWidth(self.fontMetrics().horizontalAdvance("0.25×") + 28)
        self.half = widgets.check(
            tr("Half-steps"),
            tr("Show the E-step and the M-step one at a time"),
            lambda on: session.viewing.look(half_steps=on),
        )
        self._drawer = "explain"
        self.explain = tool(
            "up",
            tr("Explain"),
            tr("The formulas, half-steps, one row's arithmetic, traces and other fits"),
            self._toggle,
        )
        self.explain.setText(tr("Explain"))
        self.explain.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        buttons = row(self.first, self.back, self.play, self.forward, self.last, spacing=0)
        self.setLayout(row(buttons, self.track, self.speed, self.half, self.explain, grow=self.track))
        for signal in (session.changed, session.moved, player.toggled):
            signal.connect(self.refresh)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # so that the plot does not move under a hand that is setting a start
        self.setSizePolicy(policy)

    def _toggle(self) -> None:
        self.session.viewing.interact(drawer=None if self.session.interaction.drawer else self._drawer)

    def refresh(self) -> None:
        session = self.session
        player = session.player
        run = None if session.shown.draft else session.shown.run
        position = player.position
        last = player.last
        for control, able in (
            (self.first, position > 0),
            (self.back, position > 0),
            (self.forward, position < last or bool(session.shown.draft)),
            (self.last, position < last),
            (self.play, last > 0 or player.playing or bool(session.shown.draft)),
        ):
            control.setEnabled(able)
        drawer = session.interaction.drawer
        self._drawer = drawer or self._drawer
        _show_icon(self.play, "pause" if player.playing else "play")
        _show_icon(self.explain, "down" if drawer else "up")
        self.track.follow(run)
        self.half.setChecked(session.view.half_steps)
        self.setVisible(bool(session.shown.k or drawer))
        self.half.setVisible(bool(drawer or session.view.half_steps))
        self.speed.setVisible(bool(drawer or player.speed != 1))
        free = Qt.AlignmentFlag.AlignTop if self.track.ends_low else Qt.AlignmentFlag.AlignBottom
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight | free)
        self.place.setText(where(run, position, session.view.half_steps) if run else "")


def _show_icon(control: QToolButton, name: str) -> None:
    if control.property("picture") != name:
        control.setProperty("picture", name)
        control.setIcon(icon(name))

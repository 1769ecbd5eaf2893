"""The live plot: a canvas that follows the session, and takes the mouse."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from gmm_studio.arrays import Array
from gmm_studio.gui.plots.canvas import Canvas
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.viewing import NO_ROWS
from gmm_studio.gui.widgets import tip
from gmm_studio.messages import UserError, tr
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.handles import Handle, bent_scales, dragged, handle_at
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.projections import as_turn, frame_of, turned
from gmm_studio.scene.plot.request import Box, PlotRequest
from gmm_studio.scene.plot.rows import nearest_row, rows_within
from gmm_studio.scene.primitives import Axis, Curve, Fill, Item, Points, Scene, pairs
from gmm_studio.study.recipe.settings import CutoffRule
from gmm_studio.study.teaching.editing import check_paintable

BRUSH = 22  # screen points
SPRAY = 4  # rows for each dab
BLANK = Scene(Axis("x", 0, 17), Axis("y", 0, 10.5))
HANDLE_CURSORS = {
    "line": Qt.CursorShape.SizeVerCursor,
    "answer": Qt.CursorShape.SizeHorCursor,
    "rate": Qt.CursorShape.SizeHorCursor,
}
MakeContext = Callable[[PlotRequest, tuple[int, int]], PlotContext]


class Gesture(Protocol):
    """One drag on the plot. Each move returns what to draw over the scene."""

    def move(self, place: Array) -> tuple[Item, ...]:
        """Returns what to draw over the plot meanwhile."""

    def release(self) -> None: ...


class Pull:
    """Drags a component by a handle. Every move starts again from the mixture at the press."""

    def __init__(self, session: Session, context: PlotContext, handle: Handle, place: Array) -> None:
        self.session = session
        self.context = context
        self.handle = handle
        self.offset = handle.place - place
        session.player.pause()
        session.viewing.select_component(handle.k)

    def move(self, place: Array) -> tuple[Item, ...]:
        session = self.session
        context = self.context
        place = place + self.offset
        scales = context.data.transforms
        with session.attempt():
            if self.handle.kind == "scale":
                assert context.snapshot
                scales = bent_scales(context, self.handle.axis, place)
                mixture = context.snapshot.curves.on_scales(context.data.transforms, scales)
            else:
                mixture = dragged(context, self.handle, place, session.study.settings.holds)
            edits.set_start(session, mixture, merge=self, scales=scales)
        session.viewing.mark_moving()
        return ()

    def release(self) -> None:
        pass


class ThresholdDrag:
    """Drags a cut-off to another value, which becomes the threshold."""

    def __init__(self, session: Session, context: PlotContext) -> None:
        self.session = session
        self.prepared = context.projection.prepared

    def move(self, place: Array) -> tuple[Item, ...]:
        value = float(self.prepared.place_text(np.clip(place[0], *self.prepared.range_of())))  # just as it is shown
        edits.set_threshold(self.session, CutoffRule("value", value), merge=self)
        return ()

    def release(self) -> None:
        pass


class Lasso:
    """Selects the rows in a box."""

    def __init__(self, session: Session, context: PlotContext, place: Array) -> None:
        self.session = session
        self.context = context
        self.corners = np.array([place, place])

    def move(self, place: Array) -> tuple[Item, ...]:
        self.corners[1] = place
        if self.context.projection.is_line:
            self.corners[:, 1] = self.context.y.low, self.context.y.high
        outline = pairs(self.corners[[0, 1, 1, 0, 0], 0], self.corners[[0, 0, 1, 1, 0], 1])
        return Fill(outline, "accent", 0.1), Curve(outline, "accent", 1)

    def release(self) -> None:
        (left, bottom), (right, top) = np.sort(self.corners, 0)
        self.session.viewing.select(
            self.context.projection.prepared.rows_of(rows_within(self.context, left, right, bottom, top))
        )


class Brush:
    """Sprays rows, or rubs them out. With no context, the canvas is blank."""

    def __init__(
        self, session: Session, context: PlotContext | None, box: Box, size: tuple[int, int], erase: bool
    ) -> None:
        self.session = session
        self.context = context
        self.box = box
        self.erase = erase
        self.reach = np.array([box[1] - box[0], box[3] - box[2]]) / size * BRUSH
        self.added = np.zeros((0, 2))
        self.erased = np.zeros(0, int)
        self.rng = np.random.default_rng()
        self.last: Array | None = None

    def move(self, place: Array) -> tuple[Item, ...]:
        if self.erase and self.context:
            gaps = sum(
                ((axis - at) / reach) ** 2 for axis, at, reach in zip(self.context.projection.places, place, self.reach)
            )
            self.erased = np.union1d(self.erased, np.flatnonzero(gaps <= 1))
            x, *y = (axis[self.erased] for axis in self.context.projection.places)
            return Points(pairs(x, y[0] if y else 0), "paper", 9), Points(place[None], "accent", 2 * BRUSH, "ring")
        if not self.erase and (self.last is None or np.hypot(*((place - self.last) / self.reach)) > 0.25):
            self.added = np.vstack([self.added, place + self.rng.standard_normal((SPRAY, 2)) * self.reach * 0.6])
            self.last = place
        return (Points(self.added, "accent", 5),)

    def release(self) -> None:
        if len(self.added) or len(self.erased):
            columns = self.context.projection.columns if self.context else [0, 1]
            assert columns
            edits.paint(self.session, self.added.T[np.argsort(columns)], self.erased, self.box)


class Spin:
    """Turns the cloud, as if a ball around it were rolled."""

    def __init__(self, session: Session, context: PlotContext, place: Array) -> None:
        self.session = session
        self.frame = frame_of(session.view.turn, context.data)
        self.radius = context.projection.reach or 1
        self.last = place

    def move(self, place: Array) -> tuple[Item, ...]:
        self.frame = turned(self.frame, *(place - self.last) * 1.5 / self.radius)
        self.last = place
        self.session.viewing.turn_to(as_turn(self.frame))
        return ()

    def release(self) -> None:
        pass


class Guessing:
    """Moves the nearest of a student's rings, or draws their border."""

    def __init__(self, session: Session, context: PlotContext, place: Array) -> None:
        assert context.guess
        self.session = session
        self.guess = context.guess
        self.keeps = np.array([1, not context.projection.is_line])  # on a line, a mean stays on the axis
        self.points = np.array([place, place] if self.guess.kind == "border" else self.guess.points)
        spans = context.x.high - context.x.low, context.y.high - context.y.low
        self.held = 1 if self.guess.kind == "border" else int(np.hypot(*((self.points - place) / spans).T).argmin())

    def move(self, place: Array) -> tuple[Item, ...]:
        self.points[self.held] = place * self.keeps
        self.session.viewing.point(guess=replace(self.guess, points=tuple(map(tuple, self.points.tolist()))))
        return ()

    def release(self) -> None:
        pass


def _rows_of(context: PlotContext | None) -> Array | None:
    """The same object on any scale, and another for any other choice of data."""
    return context.projection.prepared.rows if context else None


class LivePlot(Canvas):
    """The session's plot, which follows the playhead and takes gestures."""

    drawn = Signal()

    def __init__(
        self, session: Session, name: str, make_context: MakeContext = PlotRequest.context, is_aside: bool = False
    ) -> None:
        """One that `is_aside` has other axes than the main plot, and so does not zoom with it."""
        super().__init__(name)
        self._is_aside = is_aside
        self.session = session
        self._make_context = make_context
        self.context: PlotContext | None = None
        self._gesture: Gesture | None = None
        self._pressed: QPointF | None = None
        self._pressed_frame = self.frame  # the axes move under a scale that is being dragged
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.redraw = Redraw(self, session, self._plan, self._show)
        self.box.sigResized.connect(self._resized)
        self.zoomed.connect(self._resized if is_aside else session.viewing.zoom)

    def _resized(self) -> None:
        self.redraw.request()

    def _plan(self) -> Callable[[], tuple[PlotContext, Scene]] | None:
        request = self.session.plot_request()
        area = self.area
        make_context = self._make_context

        def make() -> tuple[PlotContext, Scene]:
            assert request
            context = make_context(request, area)
            return context, compose(context)

        return make if request else None

    def _show(self, made: tuple[PlotContext, Scene] | None) -> None:
        if self._gesture and _rows_of(self.context) is not _rows_of(made[0] if made else None):
            self._gesture = None  # the data changed under the hand
        self.context, scene = made or (None, None if self.session.study.table.rows else BLANK)
        box = None if self._is_aside else self.session.interaction.box
        self.show_scene(scene, box, bool(self.context and self.context.projection.is_line))
        self.drawn.emit()

    def _begin(self, event: QMouseEvent) -> Gesture | None:
        session = self.session
        context = self.context
        place = self.frame.to_data(event.position())
        if session.interaction.tool in ("paint", "erase") and self.shown and session.can_paint:
            if context:
                check_paintable(context.projection.prepared)
                if context.data.roles or not context.projection.shows_all or context.projection.columns is None:
                    raise UserError("To paint, show the view of the columns themselves.")
            return Brush(session, context, self.frame.box, self.area, session.interaction.tool == "erase")
        if not context:
            return None
        guess = context.guess
        if guess and (guess.kind == "border" or guess.points) and not guess.is_revealed:
            return Guessing(session, context, place)
        if session.interaction.tool == "select" or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            return Lasso(session, context, place)
        if handle := handle_at(context, place):
            return Pull(session, context, handle, place)
        if context.projection.reach:
            return Spin(session, context, place)
        return ThresholdDrag(session, context) if self._on_cutoff(event.position()) else None

    def _on_cutoff(self, point: QPointF) -> bool:
        if not (self.shown and self.context and self.context.projection.shows_all and self.session.shown.finished):
            return False
        lines = [item for item in self.shown.items if item.name in ("cutoff", "threshold") and isinstance(item, Curve)]
        above = self.frame.to_data(point)[1] > 0
        return bool(above) and any(abs(self.frame.point(*line.xy[0]).x() - point.x()) < 8 for line in lines)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        self._pressed = None
        if event.button() == Qt.MouseButton.LeftButton and self.frame.rect.contains(event.position()):
            self._pressed = event.position()
            self._pressed_frame = self.frame
            with self.session.attempt():
                self._gesture = self._begin(event)
        if isinstance(self._gesture, Brush):
            self.overlay(self._gesture.move(self.frame.to_data(event.position())))
        elif not self._gesture:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and (event.position() - self._pressed).manhattanLength() > 3:
            self._pressed = None  # it is a drag, not a click
        if self._gesture:
            if self._pressed is None:
                self.overlay(self._gesture.move(self._pressed_frame.to_data(event.position())))
            return
        if not event.buttons():
            self.viewport().setCursor(self._cursor(event.position()))
            if self.context and self.context.projection.prepared.visits:
                self.session.viewing.point(pointed_at=self._row_at(event.position()))
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.session.viewing.point(pointed_at=None)
        super().leaveEvent(event)

    def _cursor(self, point: QPointF) -> Qt.CursorShape:
        if self.session.interaction.tool != "move":
            return Qt.CursorShape.CrossCursor
        if self.context and (handle := handle_at(self.context, self.frame.to_data(point))):
            return HANDLE_CURSORS.get(handle.kind, Qt.CursorShape.SizeAllCursor)
        return Qt.CursorShape.SizeHorCursor if self._on_cutoff(point) else Qt.CursorShape.ArrowCursor

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture = self._gesture
        clicked = self._pressed is not None
        self._gesture = None
        self._pressed = None
        if gesture:
            self.overlay(())
            gesture.release()
        else:
            super().mouseReleaseEvent(event)
        if clicked and self.context and not isinstance(gesture, Pull | Brush | Guessing):
            row = self._row_at(event.position())
            self.session.viewing.select_component(None)
            self.session.viewing.select(
                NO_ROWS if row is None else self.context.projection.prepared.rows_of(np.array([row]))
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        columns = self.context and self.context.em is self.context.snapshot and self.context.projection.columns
        if self.session.interaction.tool != "move":
            self.mousePressEvent(event)
        elif columns and event.button() == Qt.MouseButton.LeftButton and self.frame.rect.contains(event.position()):
            self.session.viewing.select(NO_ROWS)
            place = self.frame.to_data(event.position())
            is_trend = self.context and self.context.projection.kind == "trend"
            edits.add_component(self.session, columns, place[1:] if is_trend else place[: len(columns)])

    def _row_at(self, point: QPointF) -> int | None:
        x, y = self.frame.to_data(point)
        if not self.context or (self.context.projection.is_line and y > 0):  # on a line, the rows are in the rug
            return None
        return nearest_row(self.context, x, y)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or event.type() != QEvent.Type.ToolTip:
            return bool(super().viewportEvent(event))
        row = self._row_at(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), "" if row is None else tip(self.describe(row)), self)
        return True

    def describe(self, place: int) -> str:
        context = self.context
        assert context
        prepared = context.projection.prepared
        study = self.session.study
        table = prepared.table
        row = int(prepared.rows[place])
        fitted = [prepared.choice.subject] if prepared.visits else prepared.choice.modelled[:10]
        names = dict.fromkeys(filter(None, [study.row_names, *fitted, study.truth]))
        lines = [tr("Row {row}", row=table.first_row + row), *(f"{name}: {table.cell(name, row)}" for name in names)]
        if context.snapshot:
            grouped = context.grouped(context.snapshot.step.mixture)
            responsibilities = grouped.posterior(prepared.data.take([place]))[0][:, 0]
            winner = int(responsibilities.argmax())
            name = context.palette.names[winner]
            name = name if winner == grouped.count else tr("Group {name}", name=name)
            lines.append(tr("{name}, {share:.0%} sure", name=name, share=responsibilities[winner]))
        return "\n".join(lines)

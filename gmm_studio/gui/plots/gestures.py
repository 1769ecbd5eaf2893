"""What a drag on the plot does. Each gesture lives from the press to the release."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.session import Session
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.handles import Handle, bent_scales, dragged
from gmm_studio.scene.plot.projections import as_turn, frame_of, turned
from gmm_studio.scene.plot.request import Box
from gmm_studio.scene.plot.rows import rows_within
from gmm_studio.scene.primitives import Curve, Fill, Item, Points, pairs
from gmm_studio.study.recipe.questions import CutoffRule

BRUSH = 22  # screen points
SPRAY = 4  # rows for each dab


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

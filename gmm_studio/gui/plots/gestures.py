"""What a drag on the plot does. Each gesture lives from the press to the release."""

from typing import Protocol

import numpy as np

from gmm_studio.gui.session import hand
from gmm_studio.gui.session.session import Session
from gmm_studio.mixture.model import Array
from gmm_studio.scene.handles import Handle, dragged
from gmm_studio.scene.plots import Box
from gmm_studio.scene.primitives import Curve, Fill, Item, Points, pairs
from gmm_studio.scene.rows import rows_within
from gmm_studio.scene.stage import Stage

BRUSH = 22  # screen points
SPRAY = 4  # rows for each dab


class Gesture(Protocol):
    def move(self, place: Array) -> tuple[Item, ...]:
        """Returns what to draw over the plot meanwhile."""

    def release(self) -> None: ...


class Pull:
    """Drags a component by a handle. Every move starts again from the mixture at the press."""

    def __init__(self, session: Session, stage: Stage, handle: Handle, place: Array) -> None:
        self.session, self.stage, self.handle, self.offset = session, stage, handle, handle.place - place
        session.player.pause()
        session.hold(handle.k)

    def move(self, place: Array) -> tuple[Item, ...]:
        session = self.session
        with session.attempt():
            hand.set_start(
                session, dragged(self.stage, self.handle, place + self.offset, session.study.settings.holds), merge=self
            )
        session.stir()
        return ()

    def release(self) -> None:
        pass


class Threshold:
    def __init__(self, session: Session) -> None:
        self.session = session

    def move(self, place: Array) -> tuple[Item, ...]:
        self.session.look(threshold=float(place[0]))
        return ()

    def release(self) -> None:
        pass


class Lasso:
    def __init__(self, session: Session, stage: Stage, place: Array) -> None:
        self.session, self.stage, self.corners = session, stage, np.array([place, place])

    def move(self, place: Array) -> tuple[Item, ...]:
        self.corners[1] = place
        if self.stage.plane.is_line:
            self.corners[:, 1] = self.stage.y.low, self.stage.y.high
        outline = pairs(self.corners[[0, 1, 1, 0, 0], 0], self.corners[[0, 0, 1, 1, 0], 1])
        return Fill(outline, "accent", 0.1), Curve(outline, "accent", 1)

    def release(self) -> None:
        (left, bottom), (right, top) = np.sort(self.corners, 0)
        self.session.select(self.stage.plane.prepared.rows[rows_within(self.stage, left, right, bottom, top)])


class Brush:
    """Sprays rows, or rubs them out. With no stage, the canvas is blank."""

    def __init__(self, session: Session, stage: Stage | None, box: Box, size: tuple[int, int], erase: bool) -> None:
        self.session, self.stage, self.box, self.erase = session, stage, box, erase
        self.reach = np.array([box[1] - box[0], box[3] - box[2]]) / size * BRUSH
        self.added, self.erased, self.rng = np.zeros((0, 2)), np.zeros(0, int), np.random.default_rng()
        self.last: Array | None = None

    def move(self, place: Array) -> tuple[Item, ...]:
        if self.erase and self.stage:
            gaps = sum(
                ((axis - at) / reach) ** 2 for axis, at, reach in zip(self.stage.plane.places, place, self.reach)
            )
            self.erased = np.union1d(self.erased, np.flatnonzero(gaps <= 1))
            x, *y = (axis[self.erased] for axis in self.stage.plane.places)
            return Points(pairs(x, y[0] if y else 0), "paper", 9), Points(place[None], "accent", 2 * BRUSH, "ring")
        if not self.erase and (self.last is None or np.hypot(*((place - self.last) / self.reach)) > 0.25):
            self.added = np.vstack([self.added, place + self.rng.standard_normal((SPRAY, 2)) * self.reach * 0.6])
            self.last = place
        return (Points(self.added, "accent", 5),)

    def release(self) -> None:
        if len(self.added) or len(self.erased):
            columns = self.stage.plane.columns if self.stage else [0, 1]
            assert columns
            hand.paint(self.session, self.added.T[np.argsort(columns)], self.erased, self.box)

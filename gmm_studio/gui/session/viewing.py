"""What the user is looking at and pointing at. None of it is part of the study, or of undo."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from gmm_studio.arrays import Array
from gmm_studio.gui.session.state import DRAWERS, PLACES, Interaction
from gmm_studio.scene.plot.request import Box
from gmm_studio.study.view import View

SETTLE_MS = 180
OF_THE_AXES = {"projection", "x", "y", "adjuster", "compare", "insight"}  # a change to one of these undoes a zoom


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

    def open_on_the_groups(self, d: int) -> None:
        """The first two columns of many may show nothing of them. A view that the user has chosen stays."""
        view = self.view
        if d > 2 and (view.projection, view.x, view.y) == (View().projection, View().x, View().y):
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

    def select_component(self, component: int | None) -> None:
        self.interact(selected_component=component)

    def use(self, tool: str) -> None:
        self.interact(tool=tool)

    def zoom(self, box: Box | None) -> None:
        self.quietly(box=box)
        self.mark_moving()

    def mark_moving(self) -> None:
        """Frames are rough until whatever is moving has rested."""
        self.settling.start()
        self.moved.emit()

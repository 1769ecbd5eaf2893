"""Keeping a view up to date without ever making the window wait."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from gmm_studio.gui.session.session import Session
from gmm_studio.gui.worker import Job, work_of

Plan = Callable[[], Callable[[], Any] | None]


class Redraw(QObject):
    """Merges changes into one redraw, and only while the view is visible.

    `plan` runs on the window's thread and returns a function that needs nothing but frozen values, or None if there
    is nothing to show. For large data that function runs on a worker. `show` gets its result. A view that depends
    on little gives a `key`, and is left alone while that stays equal.
    """

    def __init__(
        self,
        view: QWidget,
        session: Session,
        plan: Plan,
        show: Callable[[Any], object],
        wait: int = 0,
        slow: bool = False,
        key: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(view)
        self._view = view
        self._session = session
        self._plan = plan
        self._show = show
        self._slow = slow
        self._key = key
        self._shown_key: object = None
        self._due = True
        self._lane = session.helper_lane()
        self._drawn = session.projections
        self._retired = False
        self._timer = QTimer(self, singleShot=True, interval=wait)
        self._timer.timeout.connect(self._draw)
        self._lane.changed.connect(self._again)
        session.changed.connect(self.request)
        session.moved.connect(self.request)
        session.leaving.connect(self._retire)
        view.installEventFilter(self)

    @property
    def settled(self) -> bool:
        return not self._view.isVisible() or not (self._due or self._lane.busy)

    def _retire(self) -> None:
        self._retired = True
        self._timer.stop()

    def request(self) -> None:
        if self._retired:
            return
        self._due = True
        if self._drawn is not self._session.projections:  # nothing of the old data may stay on show
            self._drawn = self._session.projections
            self._shown_key = None
            self._lane.cancel()
            if not self._session.is_small or not self._view.isVisible():
                self._show(None)
        self._again()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self.request()
        return False

    def _again(self) -> None:
        if self._due and not self._timer.isActive() and not self._lane.busy and self._view.isVisible():
            self._timer.start()

    def _draw(self) -> None:
        self._due = False
        if self._key:
            key = self._key()
            if key == self._shown_key:
                return
            self._shown_key = key
        make = self._plan()
        if make is None or (self._session.is_small and not self._slow):
            self._show(make and make())
        else:
            self._lane.start(Job(work_of(make), self._show))

"""What all the controls of cards have in common."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gmm_studio.gui.actions.menus import Actions
from gmm_studio.study.runs.run import Run


class Controls(QWidget):
    """They follow the session while they are in view."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.session = actions.session
        self.analyst = actions.analyst
        self.session.changed.connect(self._changed)

    def _changed(self) -> None:
        if self.isVisible():
            self.refresh(self.session.shown.finished)

    def showEvent(self, event: QShowEvent) -> None:
        self._changed()

    def refresh(self, run: Run | None) -> None:
        raise NotImplementedError

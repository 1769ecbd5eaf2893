"""What the dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from gmm_studio.gui.session.worker import Lane
from gmm_studio.messages import tr


class Dialog(QDialog):
    """It deletes itself on closing, and has a lane for work that must not outlive it."""

    def __init__(self, parent: QWidget | None, title: str, accept: str | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.lane = Lane(self)
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(tr("Cancel") if accept else tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        self.ok = QPushButton(accept or "", default=True)
        if accept:
            self.buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def done(self, result: int) -> None:
        self.lane.close()
        super().done(result)

"""What the dialogs share."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QPushButton, QWidget

from gmm_studio.gui.worker import Lane
from gmm_studio.messages import tr


class Dialog(QDialog):
    """It deletes itself on closing, and has a lane for work that must not outlive it."""

    def __init__(
        self, parent: QWidget | None, title: str, accept: str | None = None, reject: str | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.lane = Lane(self)
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(
            reject or (tr("Cancel") if accept else tr("Close")), QDialogButtonBox.ButtonRole.RejectRole
        )
        self.ok = QPushButton(accept or "", default=True)
        if accept:
            self.buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def done(self, result: int) -> None:
        self.lane.close()
        super().done(result)


def question_box(parent: QWidget, question: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Question, "GMM Studio", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(parent: QWidget, question: str, detail: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """A button for each answer, of which the first is the default, and Cancel."""
    box = question_box(parent, question)
    box.setInformativeText(detail)
    for text, act in answers.items():
        button = box.addButton(text, QMessageBox.ButtonRole.AcceptRole)
        # Not from within the box's own click: a file dialog's event loop would delete the box under it.
        button.clicked.connect(lambda _, act=act: QTimer.singleShot(0, parent, act))
        if not box.defaultButton():
            box.setDefaultButton(button)
    box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.open()

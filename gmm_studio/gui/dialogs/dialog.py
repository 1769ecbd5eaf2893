"""What the dialogs share, and those that choose a file."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QPushButton, QWidget

from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.worker import Lane
from gmm_studio.messages import mark, tr

KINDS = {
    ".csv": mark("Comma-separated text"),
    ".tsv": mark("Tab-separated text"),
    ".xlsx": mark("Excel workbook"),
    ".docx": mark("Word document"),
    ".parquet": mark("Parquet table"),
    ".png": mark("PNG picture"),
    ".svg": mark("SVG drawing"),
    ".pdf": mark("PDF document"),
    ".tiff": mark("TIFF picture"),
    ".gif": mark("GIF animation"),
    ".mp4": mark("MP4 video"),
    ".html": mark("Web page"),
    ".json": mark("Saved model"),
    ".gmmstudio": mark("GMM Studio project"),
}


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


def ask_to_open(parent: QWidget, preferences: Preferences, title: str, what: str, extensions: list[str]) -> Path | None:
    patterns = " ".join(f"*{extension}" for extension in extensions)
    dialog = QFileDialog(parent, title, preferences["folder"], f"{what} ({patterns});;{tr('All files')} (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _asked(dialog, preferences)


def ask_to_save(
    parent: QWidget, preferences: Preferences, title: str, name: str, extensions: tuple[str, ...]
) -> Path | None:
    """A path that ends in one of the extensions, and that the user has agreed to replace if it exists."""
    kinds = {f"{tr(KINDS[extension])} (*{extension})": extension for extension in extensions}
    dialog = QFileDialog(parent, title, preferences["folder"], ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(extensions[0])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds.get(kind, extensions[0])))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "_", name) + extensions[0])
    path = _asked(dialog, preferences)
    if not path or path.suffix.lower() in extensions or (path.suffix.lower() == ".tif" and ".tiff" in extensions):
        return path
    # Qt takes the 4 of "pH 7.4" for an extension, so it has neither added ours nor asked about the right file.
    path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
    return path if not path.exists() or _may_replace(parent, path) else None


def _asked(dialog: QFileDialog, preferences: Preferences) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        preferences.update(folder=str(path.parent))
    return path


def _may_replace(parent: QWidget, path: Path) -> bool:
    buttons = QMessageBox.StandardButton
    box = question_box(parent, tr("{name} already exists. Replace it?", name=path.name))
    box.setStandardButtons(buttons.Yes | buttons.No)
    box.setDefaultButton(buttons.No)
    return box.exec() == buttons.Yes

"""Asking for a file."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from gmm_studio.gui.dialogs.dialog import question_box
from gmm_studio.gui.preferences import Preferences
from gmm_studio.messages import mark, tr

KINDS = {
    ".csv": mark("Comma-separated text"),
    ".tsv": mark("Tab-separated text"),
    ".xlsx": mark("Excel workbook"),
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

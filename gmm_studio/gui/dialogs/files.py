"""Asking for a file."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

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
    ".gif": mark("GIF animation"),
    ".mp4": mark("MP4 video"),
    ".html": mark("Web page"),
    ".json": mark("Saved model"),
    ".gmmstudio": mark("GMM Studio project"),
}


def _asked(dialog: QFileDialog, preferences: Preferences) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        preferences.update(folder=str(path.parent))
    return path


def ask_to_open(parent: QWidget, preferences: Preferences, title: str, what: str, extensions: list[str]) -> Path | None:
    patterns = " ".join(f"*{extension}" for extension in extensions)
    dialog = QFileDialog(parent, title, preferences["folder"], f"{what} ({patterns});;{tr('All files')} (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _asked(dialog, preferences)


def ask_to_save(
    parent: QWidget, preferences: Preferences, title: str, name: str, extensions: tuple[str, ...]
) -> Path | None:
    """The dialog adds the extension itself, so that it asks about overwriting the right file."""
    dialog = QFileDialog(
        parent, title, preferences["folder"], ";;".join(f"{tr(KINDS[one])} (*{one})" for one in extensions)
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(extensions[0])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition("*")[2].rstrip(")")))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "_", name) + extensions[0])
    return _asked(dialog, preferences)

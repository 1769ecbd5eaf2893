"""What is remembered between starts, and the language. A damaged value is the same as none."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QLockFile, QStandardPaths, QTranslator

from gmm_studio.assets import asset
from gmm_studio.files import write_whole
from gmm_studio.messages import UserError, set_translator
from gmm_studio.work import finish

FORMAT = 1
MOST_RECENT = 8
LOCK_WAIT_MS = 100
DEFAULTS: dict[str, Any] = {
    "theme": "system",
    "language": "system",
    "presentation": False,
    "recent": [],
    "folder": "",
    "geometry": "",
    "panels": "",  # the widths of Watch's sides
}
CONTEXT = "GMM Studio"
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_installed: list[QTranslator] = []


def home_folder() -> Path:
    """Where settings, the log and recovery files are kept."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation), "gmm-studio")


class Preferences:
    """Other windows share the file, so a change is merged into what is there now."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "settings.json"
        self._values = self._stored()

    def _stored(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError):
            return {}

    def __getitem__(self, key: str) -> Any:
        return _checked(self._values, key)

    def _change(self, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        self._values = change(self._values)
        lock = QLockFile(str(self._path.with_suffix(".lock")))
        with suppress(OSError, UserError):  # a read-only profile must not stop anyone working
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.tryLock(LOCK_WAIT_MS)
            stored = change(self._stored())
            finish(write_whole(self._path, json.dumps(stored | {"format": FORMAT}, indent=1).encode()))
            self._values["recent"] = _checked(stored, "recent")
        lock.unlock()

    def update(self, **values: object) -> None:
        self._change(lambda stored: stored | values)

    def reset(self) -> None:
        self._change(lambda stored: {})

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self["recent"] if isinstance(name, str)]

    def remember(self, path: Path) -> None:
        path = path.absolute()

        def change(stored: dict[str, Any]) -> dict[str, Any]:
            others = [name for name in _checked(stored, "recent") if name != str(path)]
            return stored | {"recent": [str(path), *others][:MOST_RECENT], "folder": str(path.parent)}

        self._change(change)


def _checked(values: dict[str, Any], key: str) -> Any:
    value = values.get(key)
    return value if type(value) is type(DEFAULTS[key]) else DEFAULTS[key]


def apply_language(choice: str) -> None:
    if choice not in LANGUAGES:
        choice = "zh_CN" if QLocale.system().language() == QLocale.Language.Chinese else "en"
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    set_translator(str, "en")
    if choice != "en":
        qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for name, folder in ((choice, str(asset("translations"))), (f"qtbase_{choice}", qt_folder)):
            if (translator := QTranslator()).load(name, folder):
                QCoreApplication.installTranslator(translator)
                _installed.append(translator)
        set_translator(lambda text: QCoreApplication.translate(CONTEXT, text), choice.replace("_", "-"))

"""What is remembered between starts. A damaged value is the same as none."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths

from gmm_studio.files import replacing
from gmm_studio.messages import UserError

FORMAT = 1
MOST_RECENT = 8
DEFAULTS: dict[str, Any] = {
    "theme": "system",
    "language": "system",
    "presentation": False,
    "recent": [],
    "folder": "",
    "geometry": "",
    "columns": "",
}


def home_folder() -> Path:
    """Where settings, the log and recovery files are kept."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation), "gmm-studio")


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "settings.json"
        try:
            self._values = dict(json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError):
            self._values = {}

    def __getitem__(self, key: str) -> Any:
        value = self._values.get(key)
        return value if type(value) is type(DEFAULTS[key]) else DEFAULTS[key]

    def update(self, **values: object) -> None:
        self._values |= values | {"format": FORMAT}
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as scratch:
                scratch.write_text(json.dumps(self._values, indent=1))
        except (OSError, UserError):
            pass  # a read-only profile must not stop anyone working

    def reset(self) -> None:
        self._values = {}
        self.update()

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self["recent"] if isinstance(name, str)]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.update(recent=[str(one) for one in paths][:MOST_RECENT], folder=str(path.absolute().parent))

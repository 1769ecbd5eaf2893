"""Whether a window can open. It is asked before Qt is loaded, whose libraries may be missing."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from gmm_studio.messages import UserError
from gmm_studio.system_libraries import advice, missing_libraries


def check_display() -> None:
    """Without one, Qt ends the whole process."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise UserError("There is no display to open the window on. To fit without one, see: gmm-studio fit --help")
    is_on_screen = not os.environ.get("QT_QPA_PLATFORM", "").startswith(("offscreen", "minimal", "vnc"))
    spec = find_spec("PySide6")
    if sys.platform == "linux" and shutil.which("ldd") and spec and spec.origin:
        lacking = missing_libraries(Path(spec.origin).with_name("Qt"), is_on_screen)
        if lacking:  # Qt would blame the wrong one
            raise UserError("The window cannot open. {advice}", advice=advice(lacking))

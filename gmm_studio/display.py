"""Whether a window can open. It is asked before Qt is loaded, whose libraries may be missing."""

import os
import sys

from gmm_studio.messages import UserError


def check_display() -> None:
    """Without one, Qt ends the whole process."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise UserError("There is no display to open the window on. To fit without one, see: gmm-studio fit --help")

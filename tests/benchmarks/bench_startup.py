"""From the start of the process to the first painted window, against a bare pyqtgraph window."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from measuring import seconds

LEAVE = """
import os, pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
pyqtgraph.GraphicsView.paintEvent = lambda view, event: (paint(view, event), os._exit(0))
"""
BARE = "app = pyqtgraph.mkQApp(); plot = pyqtgraph.PlotWidget(); plot.show(); app.exec()"
OURS = "from gmm_studio.cli.main import main; main([])"


def main():
    with tempfile.TemporaryDirectory() as folder:
        environment = (
            os.environ
            | {"XDG_CONFIG_HOME": folder}
            | ({} if "DISPLAY" in os.environ else {"QT_QPA_PLATFORM": "offscreen"})
        )
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        bare, ours = (
            seconds(partial(subprocess.run, [sys.executable, "-c", LEAVE + code], check=True, env=environment), 5)[0]
            for code in (BARE, OURS)
        )
    print(f"{ours:.2f} s against {bare:.2f} s for a bare window: {ours / bare:.1f} times")

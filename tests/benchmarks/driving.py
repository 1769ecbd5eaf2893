"""A real window for the benchmarks to drive. It uses the display if there is one."""

import gc
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from gmm_studio.gui.app import make_threads_safe
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.window import MainWindow

if sys.platform == "linux" and "DISPLAY" not in os.environ:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"


@contextmanager
def studio():
    app = QApplication([])
    collector = make_threads_safe()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(Preferences(Path(folder)))
        window.show()
        gc.freeze()
        yield window, Path(folder)
        window.close_now()
    collector.timer.stop()
    app.quit()


def spin_until(done):
    """Runs the event loop, and returns its longest stall in seconds."""
    loop = QEventLoop()
    timer = QTimer(interval=2)
    stamps = [time.perf_counter()]

    def tick():
        stamps.append(time.perf_counter())
        if done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return max(b - a for a, b in zip(stamps, stamps[1:]))


def idle(window):
    return spin_until(lambda: not window.session.busy)


def for_seconds(length):
    end = time.perf_counter() + length
    return spin_until(lambda: time.perf_counter() > end)

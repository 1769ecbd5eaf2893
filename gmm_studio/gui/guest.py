"""The window inside someone else's program, which is left as it was found."""

import gc
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, QThread
from PySide6.QtWidgets import QApplication

from gmm_studio.display import check_display
from gmm_studio.gui.app import make_threads_safe
from gmm_studio.gui.language import apply_language
from gmm_studio.gui.preferences import Preferences, home_folder
from gmm_studio.gui.window import MainWindow
from gmm_studio.messages import UserError
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study


@contextmanager
def _borrowed(app: QApplication) -> Iterator[None]:
    """Qt has one look for a whole program, so the host's own windows wear ours meanwhile."""
    sheet = app.styleSheet()
    app.setStyleSheet("")  # or it would hide the style's name
    style, font, palette = app.style().objectName(), app.font(), app.palette()
    quits = app.quitOnLastWindowClosed()
    interval, collects = sys.getswitchinterval(), gc.isenabled()
    collector = make_threads_safe()
    app.setQuitOnLastWindowClosed(False)
    try:
        yield
    finally:
        collector.timer.stop()
        gc.collect()  # here, so that no other thread is left to collect our widgets
        if collects:
            gc.enable()
        sys.setswitchinterval(interval)
        apply_language("en")
        app.setStyleSheet("")
        if style and app.style().objectName() != style:
            app.setStyle(style)
        app.setFont(font)
        app.setPalette(palette)
        app.setStyleSheet(sheet)
        app.setQuitOnLastWindowClosed(quits)


def visit(study: Study) -> Run | None:
    """Waits until the window is closed, and returns the run that it had on show."""
    if not QApplication.instance():
        check_display()
    app = QApplication.instance() or QApplication(["gmm-studio"])
    if not isinstance(app, QApplication) or app.thread() is not QThread.currentThread():
        raise UserError("The window can open only on the main thread of a program with widgets.")
    with _borrowed(app):
        window = MainWindow(Preferences(home_folder()), study)
        window.asks_to_save = False  # the result goes back to the caller
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        window.show()
        window.session.player.seek(math.inf)
        try:
            loop.exec()
        finally:
            if window.isVisible():
                window.close_now()
            run = window.session.desk.own.study.run
            window.deleteLater()
            app.sendPostedEvents(window, QEvent.Type.DeferredDelete)
    return run

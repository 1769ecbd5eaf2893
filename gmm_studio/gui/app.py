"""Starting the window: as the program, or inside someone else's, which is left as it was found."""

import gc
import logging
import math
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QEventLoop, QThread
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gmm_studio import __version__
from gmm_studio.display import check_display
from gmm_studio.gui.dialogs.manual import ErrorReport
from gmm_studio.gui.preferences import Preferences, apply_language, home_folder
from gmm_studio.gui.window import MainWindow
from gmm_studio.messages import UserError
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study


def make_threads_safe() -> GarbageCollector:
    """Call once there is a QApplication, and keep the result alive."""
    sys.setswitchinterval(0.0005)  # or a busy worker makes the window wait 5 ms at each of its many calls into Qt
    return GarbageCollector(interval=0.5)  # collecting Qt objects on a worker thread crashes


def report_errors(window: MainWindow) -> None:
    path = window.preferences.folder / "errors.log"
    log = logging.Logger("gmm_studio")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        log.addHandler(
            handler := RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if kind is KeyboardInterrupt:
            window.close()
            return
        details = (
            f"GMM Studio {__version__} on {sys.platform}\n{''.join(traceback.format_exception(kind, error, trace))}"
        )
        log.error(details)
        if not window.findChild(ErrorReport):  # an error in a repaint would otherwise open windows without end
            ErrorReport(window, details, path).show()

    sys.excepthook = report


class Program(QApplication):
    """macOS hands a double-clicked file over as an event, and not as an argument."""

    window: MainWindow | None = None

    def event(self, event: QEvent) -> bool:
        return (self.window is not None and open_if_asked(self.window, event)) or super().event(event)


def open_if_asked(window: MainWindow, event: QEvent) -> bool:
    if isinstance(event, QFileOpenEvent) and event.file():
        window.opening.open(Path(event.file()))
        return True
    return False


def run_window(path: Path | None) -> int:
    app = Program(["gmm-studio"])
    app.setApplicationName("GMM Studio")
    app.setDesktopFileName("gmm-studio")
    collector = make_threads_safe()
    window = app.window = MainWindow(Preferences(home_folder()))
    report_errors(window)
    window.show()
    if path:
        window.opening.open(path)
    window.recovery.offer()
    gc.freeze()
    status = app.exec()
    collector.timer.stop()
    return status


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

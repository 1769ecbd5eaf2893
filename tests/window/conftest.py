import gc

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication
from user import User

from gmm_studio.gui.preferences import Preferences, apply_language
from gmm_studio.gui.window import MainWindow


@pytest.fixture(autouse=True)
def fewer_frames(monkeypatch):
    """Playback keeps its pace, and a glide takes two frames."""
    monkeypatch.setattr("gmm_studio.gui.session.viewing.TICK_MS", 100)
    monkeypatch.setattr("gmm_studio.gui.session.viewing.STEP_SECONDS", 0.15)


@pytest.fixture
def start(qtbot, tmp_path):
    """Starts the program; each window that it opens shares one folder of settings."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    windows = []

    def run():
        preferences = Preferences(tmp_path / "home")
        if preferences["language"] == "system":
            preferences.update(language="en")
        windows.append(window := MainWindow(preferences))
        window.resize(1280, 720)
        with qtbot.waitExposed(window):
            window.show()
        user = User(qtbot, window)
        user.settle()
        return user

    yield run
    for window in windows:
        window.close_now()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    apply_language("en")
    gc.collect()
    gc.freeze()  # so that the next collection need not go through all that has been imported
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def user(start):
    return start()

"""Makes the manual's pictures from the real window, and the README's animation with the program's own export."""

import math
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from gmm_studio.gui.app import make_threads_safe
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.window import MainWindow
from gmm_studio.render.publishing import publish_animation
from gmm_studio.work import finish

IMAGES = Path(__file__).resolve().parent.parent / "resources" / "docs" / "images"


def settle(window: MainWindow) -> None:
    session = window.session
    while True:
        loop = QEventLoop()
        QTimer.singleShot(500, loop.quit)
        loop.exec()
        if not session.busy:
            return


def picture(window: MainWindow, name: str, at: str = "watch", position: float = math.inf) -> None:
    settle(window)
    window.session.player.seek(position)
    window.session.viewing.go_to(at)
    settle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))
    window.session.viewing.interact(place="watch", drawer=None)


def main(window: MainWindow) -> None:
    session = window.session
    fits = window.fits
    fits.fit()
    picture(window, "window")
    window.opening.sample("penguins")
    fits.find_groups()
    picture(window, "results", "results")
    window.opening.sample("moons")
    fits.find_groups()
    picture(window, "find")
    window.opening.sample("faithful")
    session.edit(session.study.setting(k=2, covariance="VVV"))
    session.viewing.look(half_steps=True)
    fits.fit()
    picture(window, "explain", "explain", position=2)
    window.opening.sample("strips")
    session.viewing.look(half_steps=False, overlay=True)
    fits.fit()
    settle(window)
    request = session.plot_request()
    assert request
    finish(publish_animation(request, IMAGES / "strips.gif"))


if __name__ == "__main__":
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    app = QApplication(["screenshots", *platform])
    collector = make_threads_safe()
    with tempfile.TemporaryDirectory() as folder:
        preferences = Preferences(Path(folder))
        preferences.update(language="en", theme="light")
        shown = MainWindow(preferences)
        shown.show()
        main(shown)
        shown.close_now()

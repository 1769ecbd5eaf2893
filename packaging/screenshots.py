"""Makes the manual's pictures from the real window, and the README's animation with the program's own export."""

import math
import sys
import tempfile
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from gmm_studio.gui.app import make_threads_safe
from gmm_studio.gui.preferences import Preferences
from gmm_studio.gui.window import MainWindow
from gmm_studio.render.pages import publish_animation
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


def dialog_picture(window: MainWindow, name: str) -> None:
    settle(window)
    settle(window)
    dialog = next(one for one in window.findChildren(QDialog) if one.isVisible())
    dialog.grab().save(str(IMAGES / f"{name}.png"))
    dialog.reject()


def choose(window: MainWindow, sample: str, **choice: Any) -> None:
    window.opening.sample(sample)
    window.session.edit(window.session.study.choosing(**choice))


def of_finding(window: MainWindow) -> None:
    window.opening.sample("penguins")
    window.fits.find_groups()
    picture(window, "results", "results")
    window.opening.sample("moons")
    window.fits.find_groups()
    picture(window, "find")


def of_reading(window: MainWindow, folder: Path) -> None:
    lines = ["Wing lengths,,", ",,", "bird,wing (mm),mass (g)"]
    lines += [f"B{row},{180 + row * 37 % 41},{95 + row * 11 % 23}" for row in range(1, 8)]
    lines += [",,", ",,", "nest,eggs,height (m)"]
    lines += [f"N{row},{2 + row * 7 % 5},{3.5 + row * 5 % 7}" for row in range(1, 6)]
    (folder / "birds.csv").write_text("\n".join(lines))
    window.opening.open(folder / "birds.csv")
    settle(window)
    window.opening.reread()
    dialog_picture(window, "preview")


def of_antibodies(window: MainWindow) -> None:
    antigens = "antigen A", "antigen B", "antigen C"
    choose(window, "antibodies", columns=antigens[:1], logs=frozenset(antigens[:1]))
    window.fits.fit()
    picture(window, "limits")
    choose(window, "antibodies", logs=frozenset(antigens), by="site", anchor="control", each=True)
    window.fits.fit()
    picture(window, "sites")


def of_roles(window: MainWindow) -> None:
    choose(window, "marker", adjust=("age", "plate"))
    window.fits.fit()
    picture(window, "trend")
    window.opening.sample("symptoms")
    window.fits.fit()
    picture(window, "answers")
    for sample, name in (("eggs", "events"), ("memory", "courses")):
        window.opening.sample(sample)
        window.fits.fit()
        picture(window, name)


def of_learning(window: MainWindow) -> None:
    session = window.session
    window.opening.sample("faithful")
    session.edit(session.study.setting(k=2, covariance="VVV"))
    session.viewing.look(half_steps=True)
    window.fits.fit()
    picture(window, "explain", "explain", position=2)
    session.player.seek(math.inf)
    window.exporting.figure()
    dialog_picture(window, "figure")
    window.opening.sample("strips")
    session.viewing.look(half_steps=False, overlay=True)
    window.fits.fit()
    picture(window, "overlay")
    request = session.plot_request()
    assert request
    finish(publish_animation(request, IMAGES / "strips.gif"))


def main(window: MainWindow, folder: Path) -> None:
    window.fits.fit()
    picture(window, "window")
    of_antibodies(window)
    of_roles(window)
    of_finding(window)
    of_learning(window)
    of_reading(window, folder)


if __name__ == "__main__":
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    app = QApplication(["screenshots", *platform])
    collector = make_threads_safe()
    with tempfile.TemporaryDirectory() as folder:
        preferences = Preferences(Path(folder))
        preferences.update(language="en", theme="light")
        shown = MainWindow(preferences)
        shown.show()
        main(shown, Path(folder))
        shown.close_now()

"""The top of the window: the menus, the progress of long work, and the switch between places."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenuBar, QProgressBar, QSizePolicy, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.session.fits import Fits, foremost_lane, stop_work
from gmm_studio.gui.session.viewing import PLACES
from gmm_studio.gui.widgets import button, plain_text, row
from gmm_studio.messages import mark, tr

PATIENCE_MS = 250  # quicker work shows no progress, which would only flicker


SAYING_MS = 10_000
PLACE_HINTS = {
    "table": mark("The data at full width, with filters (F6)"),
    "watch": mark("The plot and its timeline (F7)"),
    "results": mark("The tables and charts of the fit, which are also the report (F8)"),
}


class StatusLine(QWidget):
    """Shows the foremost job once it has taken long enough to be worth showing."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.said = plain_text(kind="faint")
        self.said.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._saying = QTimer(self, singleShot=True, interval=SAYING_MS)
        self._saying.timeout.connect(self.said.clear)
        self.session = fits.session
        self.what = plain_text()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(120, 8)
        self.bar.setAccessibleName(tr("Progress"))
        self.cancel = button(tr("Cancel"), tr("Stop this work (Esc)"), partial(stop_work, fits))
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self.setLayout(row(self.said, self.what, self.bar, self.cancel, grow=self.said))
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.refresh)
        self._was_busy = False
        for lane in self.session.lanes:
            lane.changed.connect(self.refresh)
            lane.progressed.connect(self.refresh)
        self.session.said.connect(self._say)
        self.refresh()

    def _say(self, text: str) -> None:
        self.said.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width()))
        self._saying.start()

    def refresh(self) -> None:
        lane = foremost_lane(self.session)
        if lane and not self._was_busy:
            self._patience.start()
        self._was_busy = lane is not None
        for part in (self.what, self.bar, self.cancel):
            part.setVisible(lane is not None and not self._patience.isActive())
        climbing = lane is self.session.fitting and bool(
            self.session.shown.live and not self.session.shown.live.fit.ending
        )
        progress = lane.progress if lane and not climbing else None
        self.what.setText(str(progress.what) if progress else tr("Fitting…") if climbing else "")
        known = progress is not None and progress.fraction is not None
        self.bar.setMaximum(1000 if known else 0)
        self.bar.setValue(round(1000 * (progress.fraction or 0)) if progress else 0)
        self.cancel.setEnabled(lane is not self.session.preparing)


class TopBar(QWidget):
    """Where the system has a menu bar of its own, the menus go there."""

    def __init__(self, menus: QMenuBar, fits: Fits) -> None:
        super().__init__()
        self.session = session = fits.session
        self.status = StatusLine(fits)
        self.places = {
            place: button(tr(title), tr(PLACE_HINTS[place]), partial(session.viewing.go_to, place), "place")
            for place, title in PLACES.items()
        }
        for tab in self.places.values():
            tab.setCheckable(True)
        menus.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        switch = widgets.framed("switch", row(*self.places.values(), spacing=0, margin=2))
        layout = row(menus, self.status, switch, grow=self.status, spacing=10)
        layout.setContentsMargins(0, 2, 7, 2)
        self.setLayout(layout)
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        for place, tab in self.places.items():
            tab.setChecked(place == self.session.interaction.place)

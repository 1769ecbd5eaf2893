"""The status line: the progress of long work, with Cancel, and passing confirmations."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from gmm_studio.gui.session.fits import Fits, foremost_lane, stop_work
from gmm_studio.gui.widgets import button, plain_text, row
from gmm_studio.messages import tr

PATIENCE_MS = 250  # quicker work shows no progress, which would only flicker


SAYING_MS = 10_000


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

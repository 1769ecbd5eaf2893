"""The slider from components to hills."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.session.analyses import Analyst
from gmm_studio.gui.widgets import plain_text, row
from gmm_studio.messages import tr


class JoinSlider(QWidget):
    """Each notch joins the two groups with the shallowest dip between them. It is hidden where all are apart."""

    def __init__(self, analyst: Analyst) -> None:
        super().__init__()
        self.analyst = analyst
        self.session = analyst.session
        hint = tr("Join bells that have no valley between them into one group, the closest first")
        self.slider = widgets.described(QSlider(Qt.Orientation.Horizontal), tr("From bells to hills"), hint)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._slid)
        self.setLayout(
            row(plain_text(tr("Bells"), "faint"), self.slider, plain_text(tr("Hills"), "faint"), grow=self.slider)
        )
        self.session.changed.connect(self.refresh)
        self.refresh()

    def _slid(self, notch: int) -> None:
        if run := self.session.shown.finished:
            self.analyst.regroup(run.analyses.joins[notch], merge=(self, run.fit))

    def refresh(self) -> None:
        run = self.session.shown.finished
        self.setVisible(bool(run and len(run.analyses.joins) > 1))
        if run and not self.slider.isSliderDown() and not self.session.fitting.busy:
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(run.analyses.joins) - 1)
                self.slider.setValue(run.mixture.k - len(run.groups))

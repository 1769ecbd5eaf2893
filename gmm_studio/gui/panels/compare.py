"""The Compare tab: EM and K-Means side by side, with one view and one playhead."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.plots.live import LivePlot
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import column, plain_text, row
from gmm_studio.messages import tr
from gmm_studio.scene.plot.request import em_alone, kmeans_alone


class ComparePanel(QWidget):
    """While it is open, the session wants K-Means."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("manual", "learning")
        self.em = LivePlot(self.session, tr("EM"), em_alone)
        self.kmeans = LivePlot(self.session, tr("K-Means"), kmeans_alone)
        self.same = widgets.check(
            tr("Start K-Means from EM's first means"),
            tr("Otherwise K-Means takes the best of its own starts"),
            lambda on: self.session.look(same_start=on),
        )
        sides = row(spacing=0)
        for plot in (self.em, self.kmeans):
            title = plain_text(plot.accessibleName(), "heading")
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            sides.addLayout(column(title, plot, grow=plot, spacing=0), 1)
        self.setLayout(
            column(widgets.framed("paper", column(row(None, self.same, margin=3), sides, grow=sides, spacing=0)))
        )
        self.session.changed.connect(self.refresh)

    def refresh(self) -> None:
        self.same.setChecked(self.session.view.same_start)

    def showEvent(self, event: QShowEvent) -> None:
        self.session.interact(side_by_side=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.interact(side_by_side=False)

"""EM and K-Means side by side, with one view and one playhead."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.plots.live import LivePlot
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import column, plain_text, row
from gmm_studio.messages import tr
from gmm_studio.scene.plot.request import em_alone, kmeans_alone


class ComparePanel(QWidget):
    """One of the plot's views."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("manual", "learning")
        self.em = LivePlot(session, tr("EM"), em_alone)
        self.kmeans = LivePlot(session, tr("K-Means"), kmeans_alone)
        self.same = widgets.check(
            tr("Start K-Means from EM's first means"),
            tr("Otherwise K-Means takes the best of its own starts"),
            lambda on: session.viewing.look(same_start=on),
        )
        self.caption = plain_text(kind="caption", wrap=True)
        sides = row(spacing=0)
        for plot in (self.em, self.kmeans):
            title = plain_text(plot.accessibleName(), "heading")
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            sides.addLayout(column(title, plot, grow=plot, spacing=2), 1)
        self.setLayout(column(sides, row(self.caption, self.same, grow=self.caption, margin=4), grow=sides, spacing=0))
        self.em.drawn.connect(lambda: self.caption.setText(self.em.shown.caption if self.em.shown else ""))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self.same.setChecked(self.session.view.same_start)

"""Table: the data at full width."""

from PySide6.QtWidgets import QWidget

from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.panels.notices import NoticeBox, Scope
from gmm_studio.gui.panels.rows import RowTable
from gmm_studio.gui.panels.source import SourceParts
from gmm_studio.gui.widgets import column, row


class TablePlace(QWidget):
    """The rows, under what is said of them."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setProperty("manual", "tables")
        self.source = source = SourceParts(self, actions.fits, actions.opening)
        self.notices = NoticeBox(actions.fits, Scope.DATA)
        self.rows = RowTable(actions.session)
        source.title.setWordWrap(False)
        source.title.setMaximumWidth(500)
        head = row(source.title, source.reading, source.change, None, spacing=10)
        head.setStretchFactor(source.reading, 20)
        foot = row(source.status, None, source.leave, source.bring, source.unfilter)
        foot.setStretchFactor(source.status, 20)
        self.setLayout(
            column(head, source.decisions, source.meanings, self.notices, self.rows, foot, grow=self.rows, margin=8)
        )
        source.refresh()
        self.setFocusProxy(self.rows)

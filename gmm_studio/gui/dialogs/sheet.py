"""A whole sheet, with its tables outlined."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QTableView

from gmm_studio.data.blocks import Area
from gmm_studio.data.layout import Block, Layout
from gmm_studio.messages import tr

Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QObject, layout: Layout) -> None:
        super().__init__(parent)
        self.cells = layout.grid.cells

    def rowCount(self, parent: Index = TOP) -> int:
        return self.cells.height

    def columnCount(self, parent: Index = TOP) -> int:
        return self.cells.width

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_text = role == Qt.ItemDataRole.DisplayRole
        return (self.cells.item(index.row(), index.column()) or "")[:100] if is_text else None


class SheetView(QTableView):
    """A click on a table picks it."""

    picked = Signal(int)  # from 1

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(tr("The whole sheet"))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setDefaultSectionSize(72)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 2)
        self.blocks: list[Block] = []
        self.chosen: list[Block] = []
        self.clicked.connect(self._pick)

    def show_layout(self, layout: Layout, chosen: list[Block]) -> None:
        place = self.verticalScrollBar().value()
        self.setModel(SheetModel(self, layout))
        self.blocks = layout.blocks
        self.chosen = chosen
        self.updateGeometries()
        self.verticalScrollBar().setValue(place)
        if chosen and not self._rectangle(chosen[0].area).intersects(self.viewport().rect()):
            self.scrollTo(self.model().index(chosen[0].area.top, chosen[0].area.left), self.ScrollHint.PositionAtTop)

    def _pick(self, index: QModelIndex) -> None:
        cell = Area(index.row(), index.row() + 1, index.column(), index.column() + 1)
        for number, block in enumerate(self.blocks, 1):
            if block.area.meets(cell):
                self.picked.emit(number)

    def _rectangle(self, area: Area) -> QRect:
        first = self.visualRect(self.model().index(area.top, area.left))
        return first.united(self.visualRect(self.model().index(area.bottom - 1, area.right - 1)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        painter = QPainter(self.viewport())
        for block in self.blocks:
            is_chosen = block in self.chosen
            colour = self.palette().color(QPalette.ColorRole.Link if is_chosen else QPalette.ColorRole.PlaceholderText)
            painter.setPen(
                QPen(colour, 2 if is_chosen else 1, Qt.PenStyle.SolidLine if is_chosen else Qt.PenStyle.DashLine)
            )
            colour.setAlphaF(0.1 if is_chosen else 0)
            painter.setBrush(colour)
            painter.drawRect(self._rectangle(block.area).adjusted(1, 1, -2, -2))

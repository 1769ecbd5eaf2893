"""The table's headings. The name sorts, and the line under it gives the role and opens the column's menu."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from gmm_studio.gui import theme
from gmm_studio.gui.actions.columns import ColumnMenu, column_tags
from gmm_studio.gui.session.session import Session
from gmm_studio.messages import tr

PAD = 7


class Headings(QHeaderView):
    """Two lines for each column."""

    sorted = Signal(int)

    def __init__(self, parent: QWidget, session: Session, name_at: Callable[[int], str | None]) -> None:
        """`name_at` gives a section's column, or None for one that the program has added."""
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.session = session
        self._name_at = name_at
        self._pressed = QPoint()
        self.setMinimumSectionSize(40)
        session.changed.connect(self.viewport().update)

    def second_line(self, section: int) -> str:
        name = self._name_at(section)
        study = self.session.study
        if name is None:
            return study.slot.column or tr("Result")
        return " · ".join(column_tags(study, name)) + " ▾" if name in study.table else ""

    def needed_width(self, section: int) -> int:
        first = self.model().headerData(section, Qt.Orientation.Horizontal)
        width_of = self.fontMetrics().horizontalAdvance
        return max(round(1.1 * width_of(first)) + 14, width_of(self.second_line(section)) + 2) + 2 * PAD

    def sectionSizeFromContents(self, section: int) -> QSize:
        return QSize(self.defaultSectionSize(), 2 * self.fontMetrics().height() + 12)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        colours = theme.current()
        name = self._name_at(section)
        is_used = name is not None and self.session.study.role(name) != "ignore"
        painter.save()
        painter.fillRect(rect, colours.colour("window"))
        painter.fillRect(rect, colours.colour("primary", 0.12 if is_used else 0))
        painter.setPen(colours.colour("grid"))
        painter.drawLines([rect.topRight(), rect.bottomRight(), rect.bottomLeft(), rect.bottomRight()])
        first = self.model().headerData(section, Qt.Orientation.Horizontal) or ""
        if self.isSortIndicatorShown() and self.sortIndicatorSection() == section:
            first += " ↑" if self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else " ↓"
        inner = rect.adjusted(PAD, 5, -PAD, -5)
        side = self.model().headerData(section, Qt.Orientation.Horizontal, Qt.ItemDataRole.TextAlignmentRole)
        lines = (
            (first, True, "ink", Qt.AlignmentFlag.AlignTop),
            (self.second_line(section), False, "ink" if is_used else "faint", Qt.AlignmentFlag.AlignBottom),
        )
        for text, bold, colour, edge in lines:
            font = self.font()
            font.setBold(bold)
            painter.setFont(font)
            painter.setPen(colours.colour(colour))
            painter.drawText(
                inner, edge | side, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, inner.width())
            )
        painter.restore()

    def open_menu(self, section: int) -> None:
        if name := self._name_at(section):
            menu = ColumnMenu(self, self.session, name)
            menu.addAction(tr("Sort"), lambda: self.sorted.emit(section))
            menu.popup(self.mapToGlobal(QPoint(max(self.sectionViewportPosition(section), 0), self.height())))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.open_menu(self.logicalIndexAt(event.pos()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at = event.position().toPoint()
        section = self.logicalIndexAt(at)
        is_click = event.button() == Qt.MouseButton.LeftButton and (at - self._pressed).manhattanLength() < 4
        if not is_click or section < 0 or self.cursor().shape() == Qt.CursorShape.SplitHCursor:
            return
        if at.y() > self.height() / 2 and self._name_at(section):
            self.open_menu(section)
        else:
            self.sorted.emit(section)

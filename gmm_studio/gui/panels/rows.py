"""The table view: it sorts, and shares its selection with the plot."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QObject,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QFont, QMouseEvent, QPainter, QPalette, QShowEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.gui import theme
from gmm_studio.gui.actions.context_menus import ColumnMenu, column_tags
from gmm_studio.gui.panels.columns import ROOT, Index, Role
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.theme import icon
from gmm_studio.gui.widgets import tip
from gmm_studio.gui.worker import Job, work_of
from gmm_studio.messages import tr
from gmm_studio.scene.palette import Palette
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run

PAD = 7
_SHOWN_ROLES = {
    int(role)
    for role in (Role.DisplayRole, Role.DecorationRole, Role.ForegroundRole, Role.FontRole, Role.TextAlignmentRole)
}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LABEL, PROBABILITY = -2, -1  # as columns, counted from the table's first
WIDEST = 260  # of a column, until the user drags it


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


class RowModel(QAbstractTableModel):
    """The cells as they were saved, after each row's final label. Several runs label different rows."""

    def __init__(self, parent: QObject, table: Table) -> None:
        super().__init__(parent)
        self.table = table
        self.prepared: Prepared | None = None
        self.runs: list[Run] = []
        self.order: Array | None = None  # the table's row at each place, when sorted
        self._owners = np.where(table.is_data, 0, -1).astype(np.int16)  # each row's run; −1 if it is not used

    def reset(self, table: Table, prepared: Prepared | None, runs: list[Run], order: Array | None) -> None:
        self.beginResetModel()
        self.table = table
        self.prepared = prepared
        self.runs = runs
        self.order = order
        used = [run.prepared for run in runs] or [*filter(None, [prepared])]
        self._owners = np.where(table.is_data & (not used), 0, -1).astype(np.int16)
        for place, own in enumerate(used):
            for rows in (own.by_row.rows, *(group.rows for group in own.apart)):
                self._owners[rows] = place
        self.endResetModel()

    @property
    def lead(self) -> int:
        """The label and its probability come first, where they show however wide the table is."""
        return 2 if self.runs else 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.table.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.lead + len(self.table.columns)

    def name_at(self, section: int) -> str | None:
        """None for the label and its probability."""
        return self.table.columns[section - self.lead].name if self.lead <= section < self.columnCount() else None

    def _holds_numbers(self, column: int) -> bool:
        columns = self.table.columns
        return column == PROBABILITY or (0 <= column < len(columns) and columns[column].values is not None)

    def row_at(self, place: int) -> int:
        return place if self.order is None else int(self.order[place])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            if orientation == Qt.Orientation.Vertical:
                return _RIGHT
            is_right = self._holds_numbers(section - self.lead)
            return Qt.AlignmentFlag.AlignRight if is_right else Qt.AlignmentFlag.AlignLeft
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.table.first_row + self.row_at(section)) if section < self.table.rows else None
        if section < self.lead:
            hints = tr("The row's group at the last iteration"), tr("How likely it is to belong to that group")
            return ((tr("Group"), tr("Probability")) if role == Role.DisplayRole else hints)[section]
        name = self.name_at(section)
        return tip(name) if name and role == Role.ToolTipRole else name

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _SHOWN_ROLES:
            return None
        row = self.row_at(index.row())
        column = index.column() - self.lead
        is_used = self._owners[row] >= 0
        if role == Role.TextAlignmentRole:
            return _RIGHT if self._holds_numbers(column) else None
        if role == Role.ForegroundRole:
            return None if is_used else theme.current().colour("faint", 0.8)
        if role == Role.FontRole:
            return None if is_used else _italic()
        if column >= 0:
            return self.table.cell(self.table.columns[column].name, row) if role == Role.DisplayRole else None
        return _label(self.runs[self._owners[row]], row, column, role) if is_used else None


def _label(run: Run, row: int, column: int, role: int) -> Any:
    (place,) = run.prepared.places(np.array([row]))
    if place < 0:
        name = next(group.name for group in run.prepared.apart if row in group.rows)
        return (name if column == LABEL else "100.0%") if role == Role.DisplayRole else None
    winner = run.labels.winners[place]
    if role == Role.DecorationRole:
        return (
            icon("swatch", Palette.of(run.groups, run.fit.model.background).colours[winner])
            if column == LABEL
            else None
        )
    return run.class_names[winner] if column == LABEL else f"{run.labels.certainty[place]:.1%}"


def _italic() -> QFont:
    font = QFont()
    font.setItalic(True)
    return font


def sorted_order(table: Table, runs: list[Run], column: int, descending: bool) -> Array:
    """Empty cells go last."""
    if column < 0:
        values = np.full(table.rows, np.nan)
        for run in runs:
            rows = run.prepared.by_row.rows
            values[rows] = (run.labels.winners if column == LABEL else run.labels.certainty)[run.prepared.places(rows)]
            for place, group in enumerate(run.prepared.apart):
                values[group.rows] = run.grouped.classes + place if column == LABEL else 1
    elif (numbers := table.columns[column].values) is not None:
        values = numbers
    else:
        return table.text_order(table.columns[column].name, descending)
    return np.argsort(-values if descending else values, kind="stable")


class Highlighter(QStyledItemDelegate):
    """Shows the session's selection. Qt's own would need a range for each of up to a million scattered rows."""

    def __init__(self, view: "RowTable") -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self._view.chosen[self._view.rows.row_at(index.row())]:
            option.state |= QStyle.StateFlag.State_Selected
            option.palette.setCurrentColorGroup(QPalette.ColorGroup.Active)


class RowTable(QTableView):
    """The rows, with their selection linked to the plot."""

    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setProperty("kind", "rows")
        self.setAccessibleName(tr("The table's rows"))
        self.session = session
        self.rows = RowModel(self, session.study.table)
        self.chosen = np.zeros(session.study.table.rows, bool)
        self._selected = session.interaction.selected[:0]
        self._sorting: tuple[int, bool] | None = None
        self._lane = session.helper_lane()
        self.headings = Headings(self, session, self.rows.name_at)
        self.setHorizontalHeader(self.headings)
        self.setModel(self.rows)
        self.setItemDelegate(Highlighter(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        across = self.horizontalHeader()
        down = self.verticalHeader()
        for header in (across, down):
            header.setHighlightSections(False)
            header.setResizeContentsPrecision(30)
            # Qt asks the model about every selected row to paint a header, so the headers get an empty selection.
            header.setSelectionModel(QItemSelectionModel(self.rows, header))
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setMinimumSectionSize(10)
        down.setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.headings.sorted.connect(self.sort_by)
        session.changed.connect(self.refresh)
        self._fit_columns(keep_wider=False)
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self.reveal()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The menu key reaches a column's menu from the keyboard."""
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        self.headings.open_menu(self.currentIndex().column() if by_key else self.columnAt(event.x()))

    def refresh(self) -> None:
        session = self.session
        rows = self.rows
        table = session.study.table
        study = session.study
        run = session.shown.finished
        runs = [own for slot, own in study.fitted if slot.column == study.slot.column] if run else []
        prepared = None if study.choice.splits_components else session.shown.prepared  # or one level would look alone
        if (rows.table, rows.prepared, rows.runs) != (table, prepared, runs):
            same_table = rows.table is table
            same_columns = bool(rows.runs) == bool(runs)
            if not same_table or (self._sorting and self._sorting[0] < 0):
                self._sorting = None
                self._lane.cancel()
            if not same_table:
                self.chosen = np.zeros(table.rows, bool)
                self._selected = session.interaction.selected[:0]
            top = self.verticalScrollBar().value()
            rows.reset(table, prepared, runs, rows.order if self._sorting else None)
            self._show_sorting()
            self._fit_columns(keep_wider=same_table and same_columns)
            if run:  # names differ from run to run
                longest = max(map(self.fontMetrics().horizontalAdvance, run.class_names))
                self.setColumnWidth(0, min(max(longest + 50, self.headings.needed_width(0)), WIDEST))
            self.verticalScrollBar().setValue(top if same_table else 0)
        if self._selected is not session.interaction.selected:
            self.selectionModel().reset()
            self._mark(session.interaction.selected)
            self.reveal()

    def _fit_columns(self, keep_wider: bool) -> None:
        metrics = self.fontMetrics()
        rows = self.rows
        for place in range(min(rows.columnCount(), 200)):
            cells = [rows.data(rows.index(row, place)) or "" for row in range(min(rows.rowCount(), 12))]
            width = max(
                self.headings.needed_width(place), *(metrics.horizontalAdvance(cell) + 24 for cell in ["", *cells])
            )
            self.setColumnWidth(place, max(min(width, WIDEST), self.columnWidth(place) * keep_wider))

    def _mark(self, selected: Array) -> None:
        self._selected = selected
        self.chosen[:] = False
        self.chosen[selected] = True
        self.viewport().update()

    def reveal(self) -> None:
        marked = self.chosen if self.rows.order is None else self.chosen[self.rows.order]
        if marked.any():
            self.scrollTo(
                self.rows.index(int(marked.argmax()), max(self.columnAt(0), 0)), QTableView.ScrollHint.PositionAtCenter
            )

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        if selected.isEmpty() and deselected.isEmpty():  # as when the model is set
            return
        ranges = self.selectionModel().selection()
        spans = [np.arange(ranges.at(i).top(), ranges.at(i).bottom() + 1) for i in range(ranges.count())]
        places = np.concatenate([*spans, np.zeros(0, int)])
        self._mark(np.sort(places if self.rows.order is None else self.rows.order[places]))
        self.session.viewing.select(self._selected)

    def sort_by(self, section: int) -> None:
        """Up, then down, then back to the file's order."""
        rows = self.rows
        column = section - self.rows.lead
        self._sorting = None if self._sorting == (column, True) else (column, self._sorting == (column, False))
        table = rows.table
        runs = rows.runs
        sorting = self._sorting
        self._lane.start(Job(work_of(lambda: sorting and sorted_order(table, runs, *sorting)), self._sorted))

    def _sorted(self, order: Array | None) -> None:
        self.rows.reset(self.rows.table, self.rows.prepared, self.rows.runs, order)
        self._show_sorting()

    def _show_sorting(self) -> None:
        header = self.horizontalHeader()
        (column, descending) = self._sorting or (-9, False)
        header.setSortIndicatorShown(self._sorting is not None)
        header.setSortIndicator(
            max(column + self.rows.lead, -1),
            Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder,
        )

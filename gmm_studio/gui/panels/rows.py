"""The table view: it sorts, and shares its selection with the plot."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QContextMenuEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from gmm_studio.arrays import Array
from gmm_studio.gui.panels.columns import Index
from gmm_studio.gui.panels.headings import Headings
from gmm_studio.gui.panels.row_model import RowModel, sorted_order
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.worker import Job, work_of
from gmm_studio.messages import tr

WIDEST = 260  # of a column, until the user drags it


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

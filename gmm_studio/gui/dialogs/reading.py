"""How a file is read, with a live preview."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QFormLayout, QTableView, QWidget

from gmm_studio.data.blocks import Area
from gmm_studio.data.delimited import ENCODINGS
from gmm_studio.data.layout import Block, Layout
from gmm_studio.data.reading import SEPARATOR_NAMES, how_read, read_sheet, read_table, table_in
from gmm_studio.data.table import AmbiguousFile, ReadOptions, Table
from gmm_studio.gui import widgets
from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.panels.rows import RowModel
from gmm_studio.gui.widgets import Chooser, column, plain_text, row, spin
from gmm_studio.gui.worker import Job
from gmm_studio.messages import UserError, tr
from gmm_studio.results.facts import reading_preview

Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
PREVIEW_ROWS = 2_000
MORE_ENCODINGS = ["big5", "shift_jis", "cp949", "mac-roman", "cp437"]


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


class ReadingDialog(Dialog):
    """Asks how to read a file, and previews the answer."""

    def __init__(
        self,
        parent: QWidget,
        source: Path | str,
        options: ReadOptions,
        ambiguity: UserError | None,
        read: Callable[[ReadOptions], object],
        most_rows: int | None = PREVIEW_ROWS,
    ) -> None:
        super().__init__(parent, tr("How to read the table"), tr("Open"))
        self.source = source
        self.options = options
        self.most_rows = most_rows
        automatic = [(None, tr("Automatic"))]
        self.sheet = Chooser(
            tr("Sheet"), tr("The sheet that holds the data"), lambda name: self._set(sheet=name, block=None), automatic
        )
        self.block = Chooser(
            tr("Table"), tr("Which of the sheet's tables to read"), lambda place: self._set(block=place), automatic
        )
        encodings = [(name, name.upper()) for name in ENCODINGS + MORE_ENCODINGS]
        self.encoding = Chooser(
            tr("Encoding"),
            tr("Change this if letters look wrong"),
            lambda name: self._set(encoding=name),
            automatic + encodings,
        )
        separators = [(mark, tr(name)) for mark, name in SEPARATOR_NAMES.items()]
        self.separator = Chooser(
            tr("Separator"),
            tr("What stands between the cells"),
            lambda mark: self._set(separator=mark),
            automatic + separators,
        )
        marks = [(".", tr("Point: 1,234.5")), (",", tr("Comma: 1.234,5"))]
        self.decimal = Chooser(
            tr("Decimal mark"),
            tr("What stands before the fraction"),
            lambda mark: self._set(decimal=mark),
            automatic + marks,
        )
        self.header = spin(
            tr("Header row"),
            tr("The row with the columns' names; 0 if there is none"),
            -1,
            10_000,
            lambda place: self._set(header_row=None if place < 0 else place),
            -1 if options.header_row is None else options.header_row,
        )
        self.header.setSpecialValueText(tr("Automatic"))
        self.encoding.pick(options.encoding)
        self.separator.pick(options.separator)
        self.decimal.pick(options.decimal)
        form = QFormLayout()
        for field in (self.sheet, self.block, self.encoding, self.separator, self.decimal, self.header):
            field.setMinimumWidth(150)
            form.addRow(field.accessibleName(), field)
        self.sheet.setEnabled(False)
        self.compensate = widgets.check(
            tr("Compensate"), tr("Apply the file's own spillover matrix"), lambda on: self._set(uncompensated=not on)
        )
        self.compensate.setChecked(not options.uncompensated)
        self.compensate.hide()
        form.addRow(self.compensate)
        self.message = plain_text(str(ambiguity or ""), wrap=True)
        self.preview = QTableView(showGrid=False, wordWrap=False)
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.horizontalHeader().setMaximumSectionSize(200)
        self.preview.horizontalHeader().setResizeContentsPrecision(12)
        self.banner = widgets.framed("warning" if ambiguity else "hint", row(self.message, margin=8))
        self.whole = SheetView()
        self.whole.picked.connect(lambda place: self._set(block=place))
        self.whole_part = widgets.boxed(
            column(plain_text(tr("The whole sheet. Click a table to read it."), "faint"), self.whole)
        )
        self.whole_part.hide()
        views = row(spacing=12)
        views.addWidget(self.whole_part, 1)
        views.addLayout(column(plain_text(tr("As it is read"), "faint"), self.preview), 1)
        body = row(form, views, grow=views, spacing=12)
        self.setLayout(column(self.banner, body, self.buttons, grow=body, margin=10))
        self.accepted.connect(lambda: read(self.options))
        self.resize(1000, 560)
        self._set()

    def _set(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.ok.setEnabled(False)
        self.lane.start(Job(read_sheet(self.source, self.options, self.most_rows), self._outline, failed=self._refuse))

    def _outline(self, found: tuple[Layout, str]) -> None:
        layout = found[0]
        count = len(layout.blocks)
        if (self.options.block or 0) > max(count, 1):  # another separator has left fewer
            self._set(block=None)
            return
        self.block.offer([(None, tr("Automatic")), *((place, str(place)) for place in range(1, count + 1))])
        self.block.pick(self.options.block)
        self.block.setEnabled(count > 1)
        self.whole_part.setVisible(layout.is_more_than_a_table)
        self.whole.show_layout(layout, layout.chosen)
        self.lane.start(Job(table_in(layout.table(), self.source, self.options), self._show, failed=self._refuse))

    def _show(self, table: Table) -> None:
        has_numbers = any(column.values is not None for column in table.columns)
        lines = reading_preview(table) if has_numbers else [tr("{name} has no column of numbers.", name=table.name)]
        self._say("hint" if has_numbers else "warning", "\n".join(filter(None, [how_read(table), *lines])), table)
        self.ok.setEnabled(has_numbers)
        self.sheet.offer([(None, tr("Automatic")), *((name, name) for name in table.sheets)])
        self.sheet.pick(self.options.sheet)
        self.sheet.setEnabled(bool(table.sheets))
        self.encoding.setEnabled(table.reading.encoding is not None)
        self.separator.setEnabled(table.reading.separator is not None)
        for field in (self.decimal, self.header):
            field.setEnabled(table.reading.header_row is not None)
        self.compensate.setVisible(bool(table.found.keys() & {"compensated", "uncompensated"}))

    def _refuse(self, error: UserError) -> None:
        self._say("warning", str(error), None)
        if isinstance(error, AmbiguousFile) and "uncompensated" in error.options:
            self.compensate.show()
        if self.options.decimal is None:  # the cells are still worth seeing while the question is open
            guess = read_table(self.source, replace(self.options, decimal="."), PREVIEW_ROWS)
            self.lane.start(Job(guess, lambda table: self._say("warning", str(error), table), failed=lambda _: None))

    def _say(self, kind: str, text: str, table: Table | None) -> None:
        widgets.set_kind(self.banner, kind)
        self.message.setText(text)
        self.preview.setModel(RowModel(self, table) if table else None)
        self.preview.resizeColumnsToContents()

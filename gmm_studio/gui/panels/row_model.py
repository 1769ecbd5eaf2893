"""The table's rows for Qt's views. It holds no cell of its own, so a million rows cost nothing."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QFont

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.gui import theme
from gmm_studio.gui.icons import icon
from gmm_studio.gui.panels.columns import ROOT, Index, Role
from gmm_studio.gui.widgets import tip
from gmm_studio.messages import tr
from gmm_studio.scene.palette import Palette
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run

_SHOWN_ROLES = {
    int(role)
    for role in (Role.DisplayRole, Role.DecorationRole, Role.ForegroundRole, Role.FontRole, Role.TextAlignmentRole)
}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LABEL, PROBABILITY = -2, -1  # as columns, counted from the table's first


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
            for rows in (own.rows, *(group.rows for group in own.apart)):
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
            values[run.prepared.rows] = run.labels.winners if column == LABEL else run.labels.certainty
            for place, group in enumerate(run.prepared.apart):
                values[group.rows] = run.grouped.classes + place if column == LABEL else 1
    elif (numbers := table.columns[column].values) is not None:
        values = numbers
    else:
        return table.text_order(table.columns[column].name, descending)
    return np.argsort(-values if descending else values, kind="stable")

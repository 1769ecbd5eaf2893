"""The list of columns: what each holds, and the role that it plays."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from gmm_studio.data.kinds import KIND_TITLES, reason_for
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.gui import theme
from gmm_studio.gui.actions.context_menus import ColumnMenu, column_tags
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import described, tip
from gmm_studio.messages import tr
from gmm_studio.study.recipe.choice import RowSet
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
NAME, MENU = range(2)


def summary(column: Column) -> str:
    missing = column.missing + (column.text_cells.count if column.text_cells else 0)
    kind = tr(KIND_TITLES[column.kind])
    return tr("{kind}, {count:,} missing", kind=kind, count=missing) if missing else kind


def _has_two_words(table: Table, name: str) -> bool:
    return table.column(name).kind is Kind.TEXT and table.count_different(name, 2_000) == 2


def _roles(study: Study) -> tuple[object, ...]:
    return replace(study.choice, left_out=RowSet()), study.truth, study.row_names, study.questions


def _separations(run: Run | None) -> dict[str, float]:
    shares = run.summary.separations if run and run.mixture.d > 1 else None
    return {} if not run or shares is None else dict(zip(run.prepared.columns, shares.tolist()))


def _tag(study: Study, name: str) -> str:
    """The tick already says whether it is fitted or ignored."""
    tags = column_tags(study, name)[study.role(name) in ("fit", "ignore") :]
    return f"{tags[0]} ▾" if tags else "▾"


class ColumnModel(QAbstractTableModel):
    """A row for each of the table's columns that the search box lets through."""

    def __init__(self, view: QTreeView, session: Session) -> None:
        super().__init__(view)
        self.session = session
        self.study = session.study
        self.shown = list(self.study.table.columns)
        self._search = ""
        self._has_two_words = cache(partial(_has_two_words, self.study.table))
        self.separations: dict[str, float] = {}  # of the columns that the run on show has fitted

    def follow(self, search: str) -> None:
        before = self.study
        self.study = self.session.study
        separated_before = self.separations
        self.separations = _separations(self.session.shown.finished)
        if before.table is not self.study.table or search != self._search:
            self.beginResetModel()
            self._search = search
            self._has_two_words = cache(partial(_has_two_words, self.study.table))
            self.shown = [column for column in self.study.table.columns if search.casefold() in column.name.casefold()]
            self.endResetModel()
        elif self.shown and (_roles(before), separated_before) != (_roles(self.study), self.separations):
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.shown) - 1, MENU))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def column(self, index: Index) -> Column:
        """Words that are fitted, or of which there are only two, are answers."""
        column = self.study.column(self.shown[index.row()].name)
        is_answer = column.name in self.study.choice.categories or self._has_two_words(column.name)
        return replace(column, kind=Kind.ANSWER) if is_answer and column.kind is Kind.TEXT else column

    def _ticked(self, index: Index) -> bool | None:
        column = self.column(index)
        can_be_fitted = index.column() == NAME and (column.values is not None or column.kind is Kind.ANSWER)
        return column.name in self.study.choice.modelled if can_be_fitted else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = self.column(index)
        if role == Role.CheckStateRole and (ticked := self._ticked(index)) is not None:
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == Role.DisplayRole and index.column() == MENU:
            return _tag(self.study, column.name)
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            lines = [column.name, summary(column), " · ".join(column_tags(self.study, column.name))]
            if reason := reason_for(column):
                lines[1] = tr("{name}: {text}", name=lines[1], text=reason)
            if (share := self.separations.get(column.name)) is not None:
                lines.append(tr("{share:.0%} of its variance lies between the groups", share=share))
            if index.column() == MENU:
                lines.append(tr("Click for its role, scale and filter"))
            return tip("\n".join(lines)) if role == Role.ToolTipRole else ", ".join(lines)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        column = self.column(index)
        ticked = "fit" if column.values is not None else "category"
        self.session.edit(self.study.with_role(column.name, "ignore" if self._ticked(index) else ticked))
        return True

    def flags(self, index: Index) -> Qt.ItemFlag:
        checkable = index.isValid() and self._ticked(index) is not None
        return Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.ItemIsUserCheckable if checkable else Qt.ItemFlag.NoItemFlags)


class NameDelegate(QStyledItemDelegate):
    """The name, and under it the type and a tiny histogram."""

    def __init__(self, model: ColumnModel) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 4)

    def _finding(self, column: Column) -> str:
        """What has been found out about the column, which matters more than its histogram."""
        if (share := self._model.separations.get(column.name)) is not None:
            return tr("separates {share:.0%}", share=share)
        reason = reason_for(column)
        if reason and column.kind is not Kind.NUMBER:
            return tr("{name}: {text}", name=tr(KIND_TITLES[column.kind]), text=reason)
        return reason or ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        column = self._model.column(index)
        colours = theme.current()
        metrics = option.fontMetrics
        box = QRectF(option.rect).adjusted(
            option.widget.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth) + 9, 2, -4, -2
        )
        painter.save()
        painter.setPen(colours.colour("ink"))
        painter.drawText(
            box,
            Qt.AlignmentFlag.AlignTop,
            metrics.elidedText(column.name, Qt.TextElideMode.ElideMiddle, int(box.width())),
        )
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        painter.setFont(font)
        painter.setPen(colours.colour("faint"))
        bars = column.histogram if column.kind is Kind.NUMBER else ()
        finding = self._finding(column)
        text = finding or summary(column)
        if bars and painter.fontMetrics().horizontalAdvance(text) >= box.width() - 2 * len(bars) - 4:
            if finding:
                bars = ()
            else:
                text = text.partition(tr(", "))[2]  # the histogram already says that it is a measurement
        for place, count in enumerate(bars):
            height = (metrics.height() - 4) * count / max(bars) + 1 if count else 0
            painter.fillRect(
                QRectF(box.left() + 2 * place, box.bottom() - 2 - height, 2, height), colours.colour("faint", 0.7)
            )
        if bars:
            box.setLeft(box.left() + 2 * len(bars) + 4)
        elided = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom, elided)
        painter.restore()


class ColumnList(QTreeView):
    """A click at the end of a line opens the column's menu."""

    def __init__(self, session: Session) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True, headerHidden=True)
        described(self, tr("Columns to fit"), tr("Tick the columns to fit"))
        self.session = session
        self.columns = ColumnModel(self, session)
        self.setModel(self.columns)
        self.setItemDelegateForColumn(NAME, NameDelegate(self.columns))
        self.setSelectionMode(QTreeView.SelectionMode.NoSelection)
        self.setSelectionBehavior(QTreeView.SelectionBehavior.SelectItems)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(26)
        header.setResizeContentsPrecision(50)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(MENU, QHeaderView.ResizeMode.ResizeToContents)
        self.clicked.connect(self._clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_on_menu = event.key() == Qt.Key.Key_Space and self.currentIndex().column() == MENU
        if is_on_menu or event.key() == Qt.Key.Key_Return:
            self._open_menu(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu(self.indexAt(event.pos()))

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == MENU or self.columns.data(index, Role.CheckStateRole) is None:
            self._open_menu(index)

    def _open_menu(self, index: QModelIndex) -> None:
        if index.isValid():
            menu = ColumnMenu(self, self.session, self.columns.shown[index.row()].name)
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft() + QPoint(0, 1)))

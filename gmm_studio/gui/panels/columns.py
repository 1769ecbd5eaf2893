"""The list of columns: what each holds, and the role that it plays."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QInputDialog,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
)

from gmm_studio.data.table import Column, Kind
from gmm_studio.gui import theme
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import described, menu_text, tip, typed_number
from gmm_studio.messages import mark, tr
from gmm_studio.study.study import Study, known_groups
from gmm_studio.study.wording import SCALE_TITLES

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
NAME, ROLE, SCALE = range(3)
SCALE_HINTS = {
    "none": mark("As recorded"),
    "log": mark("Log: for values above 0 that span decades"),
    "power": mark("Power: fitted with the groups, to take out skew"),
    "asinh": mark("asinh: like a log, for values that go below 0"),
}
KINDS = {
    Kind.NUMBER: mark("number"),
    Kind.TEXT: mark("text"),
    Kind.DATE: mark("date"),
    Kind.ID: mark("id"),
    Kind.CLASSES: mark("classes"),
}
RULES = {
    "lower_limits": (mark("Lower limit…"), mark("A value at or below this is only known to be so:")),
    "upper_limits": (mark("Upper limit…"), mark("A value at or above this is only known to be so:")),
    "missing_in": (mark("Code for missing…"), mark("This value means that nothing was measured:")),
    "apart": (mark("Value to set apart…"), mark("Rows with this value are a group of their own:")),
}
ROLES = {
    "fit": (mark("Fit"), mark("Fit this column")),
    "groups": (mark("Known"), mark("Known groups, to compare with")),
    "counts": (mark("Counts"), mark("Counts: how often each row occurred")),
    "weights": (mark("Weights"), mark("Weights: shares or percentages, which need not be whole")),
    "name": (mark("Name"), mark("The name of each row")),
    "ignore": (mark("Ignore"), mark("Ignore this column")),
}


def summary(column: Column) -> str:
    missing = column.missing + (column.text_cells.count if column.text_cells else 0)
    kind = tr(KINDS[column.kind])
    return tr("{kind}, {count:,} missing", kind=kind, count=missing) if missing else kind


def _roles(study: Study) -> tuple[object, ...]:
    return study.choice.space, study.choice.counts, study.choice.weights, study.truth, study.row_names


def _scale_text(scale: str) -> str:
    return "– ▾" if scale == "none" else f"{tr(SCALE_TITLES[scale])} ▾"


class ColumnModel(QAbstractTableModel):
    """A row for each of the table's columns that the search box lets through."""

    def __init__(self, view: QTreeView, session: Session) -> None:
        super().__init__(view)
        self.session = session
        self.study = session.study
        self.shown = list(self.study.table.columns)
        self._search = ""

    def follow(self, search: str) -> None:
        before = self.study
        self.study = self.session.study
        if before.table is not self.study.table or search != self._search:
            self.beginResetModel()
            self._search = search
            self.shown = [one for one in self.study.table.columns if search.casefold() in one.name.casefold()]
            self.endResetModel()
        elif self.shown and _roles(before) != _roles(self.study):
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.shown) - 1, SCALE))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 3

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return (tr("Columns to fit"), tr("Role"), tr("Scale"))[section] if role == Role.DisplayRole else None

    def _ticked(self, index: Index) -> bool | None:
        column = self.shown[index.row()]
        return (
            column.name in self.study.choice.columns if index.column() == NAME and column.values is not None else None
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = self.shown[index.row()]
        part = self.study.role(column.name)
        scale = self.study.choice.scale_of(column.name)
        if role == Role.CheckStateRole and (ticked := self._ticked(index)) is not None:
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == Role.DisplayRole:
            return (None, f"{tr(ROLES[part][0])} ▾", _scale_text(scale) if part == "fit" else None)[index.column()]
        if role == Role.ForegroundRole:
            is_idle = scale == "none" if index.column() == SCALE else part == "ignore"
            return theme.current().colour("faint" if is_idle else "ink")
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            text = (f"{column.name}\n{summary(column)}", tr(ROLES[part][1]), tr(SCALE_HINTS[scale]))[index.column()]
            return tip(text) if role == Role.ToolTipRole else text
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        name = self.shown[index.row()].name
        self.session.edit(self.study.with_role(name, "ignore" if self._ticked(index) else "fit"))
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

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        column = self._model.shown[index.row()]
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
        bars = column.histogram if column.kind is Kind.NUMBER else ()
        for place, count in enumerate(bars):
            height = (metrics.height() - 4) * count / max(bars) + 1 if count else 0
            painter.fillRect(
                QRectF(box.left() + 2 * place, box.bottom() - 2 - height, 2, height), colours.colour("faint", 0.7)
            )
        if bars:
            box.setLeft(box.left() + 2 * len(bars) + 4)
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        painter.setFont(font)
        painter.setPen(colours.colour("faint"))
        text = summary(column)
        if bars and painter.fontMetrics().horizontalAdvance(text) > box.width():
            text = text.partition(tr(", "))[2]  # the histogram already says that it is a number
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom, text)
        painter.restore()


class ColumnList(QTreeView):
    """A click on a role or a scale opens its menu."""

    def __init__(self, session: Session) -> None:
        super().__init__(rootIsDecorated=False, uniformRowHeights=True)
        described(self, tr("Columns to fit"), tr("Tick the columns to fit. Click a role or a scale to change it."))
        self.session = session
        self.columns = ColumnModel(self, session)
        self.setModel(self.columns)
        self.setItemDelegateForColumn(NAME, NameDelegate(self.columns))
        self.setSelectionBehavior(QTreeView.SelectionBehavior.SelectItems)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        header = self.header()
        metrics = self.fontMetrics()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(ROLE, max(metrics.horizontalAdvance(f"{tr(title)} ▾") for title, _ in ROLES.values()) + 10)
        header.resizeSection(SCALE, max(map(metrics.horizontalAdvance, map(_scale_text, SCALE_TITLES))) + 8)
        self.clicked.connect(self._clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentIndex().column() != NAME:
            self._clicked(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() != NAME and index.data():
            column = self.columns.shown[index.row()]
            menu = self.role_menu(column) if index.column() == ROLE else self.scale_menu(column)
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft() + QPoint(0, 1)))

    def scale_menu(self, column: Column) -> QMenu:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        current = self.session.study.choice.scale_of(column.name)
        for scale, hint in SCALE_HINTS.items():
            self._offer(menu, tr(hint), scale == current, partial(Study.with_scale, name=column.name, scale=scale))
        menu.addSeparator()
        for field, (title, _) in RULES.items():
            menu.addAction(tr(title), partial(self._ask_for_rule, column.name, field))
        choice = self.session.study.choice
        others = [name for name in choice.columns if name != column.name]
        plain = replace(choice.rules.for_columns(others), missing=frozenset())
        if plain != choice.rules:
            self._offer(menu, tr("Take every number as it is"), False, partial(Study.choosing, rules=plain))
        return menu

    def _ask_for_rule(self, name: str, field: str) -> None:
        text, accepted = QInputDialog.getText(self.window(), name, tr(RULES[field][1]))
        if accepted:
            with self.session.attempt():
                study = self.session.study
                self.session.edit(study.choosing(rules=study.choice.rules.plus(field, (name, typed_number(text)))))

    def role_menu(self, column: Column) -> QMenu:
        menu = QMenu(self)
        name = column.name
        study = self.session.study
        menu.aboutToHide.connect(menu.deleteLater)
        for role, (_, title) in ROLES.items():
            action = self._offer(
                menu, tr(title), study.role(name) == role, partial(Study.with_role, name=name, role=role)
            )
            action.setEnabled(column.values is not None or role not in ("fit", "counts", "weights"))
        if name not in study.choice.columns and study.table.count_different(name, 5_000) <= 60:
            with self.session.attempt():
                levels = known_groups(study.table, name)[0]
                menu.addSeparator()
                only = menu.addMenu(tr("Use only the rows with"))
                self._offer(only, tr("Any value"), study.choice.only is None, partial(Study.choosing, only=None))
                for pair in ((name, level) for level in levels):
                    self._offer(only, pair[1], study.choice.only == pair, partial(Study.choosing, only=pair))
        return menu

    def _offer(self, menu: QMenu, text: str, ticked: bool, change: Callable[[Study], Study]) -> Any:
        def act() -> None:
            with self.session.attempt():
                self.session.edit(change(self.session.study))

        action = menu.addAction(menu_text(text))
        action.setCheckable(True)
        action.setChecked(ticked)
        action.triggered.connect(act)
        return action

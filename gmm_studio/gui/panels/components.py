"""The table of components. It follows the playhead, and what is typed into it becomes the next start."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from gmm_studio.gui.icons import icon
from gmm_studio.gui.panels.columns import ROOT, Index, Role
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import tip
from gmm_studio.messages import UserError, number, percent, tr
from gmm_studio.mixture.model import Mixture
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.tally import Tally
from gmm_studio.study.editing import with_mean, with_spread, with_weight
from gmm_studio.study.preparation import Prepared

NAME, WEIGHT, MEAN, SPREAD, ROWS = range(5)
HELD = {WEIGHT: "weights", MEAN: "means", SPREAD: "spreads"}


class ComponentModel(QAbstractTableModel):
    def __init__(self, parent: QObject, fits: Fits) -> None:
        super().__init__(parent)
        self.fits = fits
        self.session = fits.session
        self.cells: list[list[str]] = []
        self.mixture: Mixture | None = None
        self.palette = Palette((), ())
        self.column = 0

    def clear(self) -> None:
        self._take([], None)

    def show(self, prepared: Prepared, mixture: Mixture, palette: Palette, tally: Tally, column: int) -> None:
        self.palette = palette
        self.column = column
        cells = []
        for k, name in enumerate(palette.names):
            mean = prepared.original(mixture.means[k, column], column)
            spread = mixture.spreads[k, column]
            shown = number(mean, spread * mean if prepared.logged[column] else spread)
            size = f"{'≈' * tally.estimated}{tally.sizes[k]:,.0f}"
            cells.append([name, percent(mixture.weights[k]), shown, number(spread, spread), size])
        self._take(cells, mixture)

    def _take(self, cells: list[list[str]], mixture: Mixture | None) -> None:
        resized = len(cells) != len(self.cells)
        if resized:
            self.beginResetModel()
        self.cells = cells
        self.mixture = mixture
        if resized:
            self.endResetModel()
        elif cells:
            self.dataChanged.emit(self.index(0, 0), self.index(len(cells) - 1, ROWS))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 5

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.DisplayRole:
            return (tr("Group"), tr("Weight"), tr("Mean"), tr("Spread"), tr("Rows"))[section]
        hints = (
            tr("Double-click a name to change it"),
            tr("The group's share of the whole (mixing proportion)"),
            tr("The group's centre; for a logged column, the geometric mean"),
            tr("The standard deviation; for a logged column, of the logarithm"),
            tr("How many rows the group wins"),
        )
        return tip(hints[section]) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.column() in HELD or (index.column() == NAME and self.session.result)
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        k = index.row()
        part = index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            return self.cells[k][part]
        if role == Role.ToolTipRole:
            return tip(self.cells[k][part])
        if role == Role.DecorationRole:
            if part == NAME:
                return icon("swatch", self.palette.colours[k])
            return (
                icon("lock") if part in HELD and k in getattr(self.session.study.settings.holds, HELD[part]) else None
            )
        if role == Role.TextAlignmentRole and part != NAME:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        k = index.row()
        text = str(value).strip()
        run = self.session.result
        if text == self.cells[k][index.column()]:
            return True
        if index.column() != NAME:
            edits.set_start(self.session, self.edited(index, text))
        elif run:
            self.fits.restyle(k, replace(run.groups[k], name=text[:80]))
        return True

    def edited(self, index: Index, text: str) -> Mixture:
        """The mixture with this text typed into this cell; raises if that is impossible."""
        k = index.row()
        part = index.column()
        prepared = self.session.prepared
        assert self.mixture and prepared
        try:
            value = float(text.replace("−", "-").removesuffix("%"))
        except ValueError:
            raise UserError("Type a number, such as 12.5.") from None
        if part == WEIGHT:
            share = value / 100 if text.endswith("%") or value >= 1 else value
            return with_weight(self.mixture, k, share, self.session.study.settings.holds)
        if part == SPREAD:
            return with_spread(self.mixture, k, self.column, value)
        if prepared.logged[self.column]:
            if not value > 0:
                raise UserError("On a log scale the mean must be above 0.")
            value = math.log(value)
        return with_mean(self.mixture, k, [self.column], np.array([value]))

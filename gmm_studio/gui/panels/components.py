"""The table of components. It follows the playhead, and what is typed into it becomes the next start."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from gmm_studio.gui.icons import icon
from gmm_studio.gui.panels.columns import ROOT, Index, Role
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import LONGEST_NAME, Analyst
from gmm_studio.gui.widgets import tip, typed_number
from gmm_studio.messages import UserError, number, tr
from gmm_studio.mixture import GroupedMixture, Mixture
from gmm_studio.results.precision import as_places, as_shares
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.tally import Tally
from gmm_studio.study.runs.groups import component_names
from gmm_studio.study.teaching.editing import with_mean, with_spread, with_weight

NAME, WEIGHT, MEAN, SPREAD, ROWS = range(5)
HELD = {WEIGHT: "weights", MEAN: "means", SPREAD: "spreads"}


@dataclass(frozen=True)
class Line:
    """One row of the table."""

    component: int | None  # None for the background
    group: int
    colour: str
    cells: list[str]


class ComponentModel(QAbstractTableModel):
    """The components in their groups' order, and then the background. A joined group's rows are on its first line."""

    def __init__(self, parent: QObject, analyst: Analyst) -> None:
        super().__init__(parent)
        self.analyst = analyst
        self.session = analyst.session
        self.lines: list[Line] = []
        self.mixture: Mixture | None = None
        self.column = 0
        self._headings = self._headings_for(joined=False, medians=False)

    @property
    def cells(self) -> list[list[str]]:
        return [line.cells for line in self.lines]

    @staticmethod
    def _headings_for(joined: bool, medians: bool) -> tuple[str, ...]:
        return (
            tr("Bell") if joined else tr("Group"),
            tr("Share"),
            tr("Median") if medians else tr("Mean"),
            tr("Width") if medians else tr("SD"),
            tr("Rows"),
        )

    def clear(self) -> None:
        self._take([], None)

    def show(self, request: PlotRequest, mixture: Mixture, counts: Tally, column: int) -> None:
        prepared = request.projections.prepared
        palette = request.palette
        names = component_names(request.groups)
        sizes = [f"≈{size:,.0f}" if counts.estimated else f"{size:,.0f}" for size in counts.sizes]
        show_share = as_shares(GroupedMixture.of(mixture).shares)
        show_centre = as_places(prepared, column, mixture.means[:, column], mixture.spreads[:, column])
        least_spread = mixture.spreads[:, column].min()
        lines = []
        for place, group in enumerate(request.groups):
            for component in group.components:
                spread = number(mixture.spreads[component, column], least_spread)
                centre = show_centre(mixture.means[component, column])
                size = sizes[place] if component == group.components[0] else ""
                cells = [names[component], show_share(mixture.weights[component]), centre, spread, size]
                lines.append(Line(component, place, palette.colours[place], cells))
        if mixture.background is not None:
            cells = [tr("Strays"), show_share(mixture.background), "", "", sizes[-1]]
            lines.append(Line(None, len(request.groups), palette.colours[-1], cells))
        self.column = column
        medians = bool(prepared.transforms[column]) or mixture.tails is not None
        headings = self._headings_for(len(request.groups) < mixture.k, medians)
        if prepared.choice.weights:  # an effective number, and no count of rows
            headings = (*headings[:ROWS], "n")
        if headings != self._headings:
            self._headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, NAME, ROWS)
        self._take(lines, mixture)

    def _take(self, lines: list[Line], mixture: Mixture | None) -> None:
        rearranged = [line.component for line in lines] != [line.component for line in self.lines]
        if rearranged:
            self.beginResetModel()
        self.lines = lines
        self.mixture = mixture
        if rearranged:
            self.endResetModel()
        elif lines:
            self.dataChanged.emit(self.index(0, 0), self.index(len(lines) - 1, ROWS))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.DisplayRole:
            return self._headings[section]
        hints = (
            tr("Double-click a name to change it. Ctrl+click selects several bells, to join them."),
            tr("The share of the whole (mixing proportion)"),
            tr("The bell's centre, in the column's own units"),
            tr("The bell's width on the fitted scale. For a normal bell it is the standard deviation."),
            tr("How many rows the group wins"),
        )
        return tip(hints[section]) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        part = index.column()
        if index.isValid() and self.lines[index.row()].component is None:
            editable = part == WEIGHT
        else:
            editable = part in HELD or (part == NAME and self.session.shown.finished is not None)
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def is_held(self, line: Line, part: int) -> bool:
        holds = self.session.study.settings.holds
        if line.component is None:
            return part == WEIGHT and holds.background
        return part in HELD and line.component in getattr(holds, HELD[part])

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line = self.lines[index.row()]
        part = index.column()
        run = self.session.shown.finished
        if role == Role.EditRole and part == NAME and run and line.group < len(run.groups):
            return run.names[line.group]
        if role in (Role.DisplayRole, Role.EditRole):
            return line.cells[part]
        if role == Role.ToolTipRole:
            return tip(line.cells[part])
        if role == Role.DecorationRole and part == NAME:
            return icon("swatch", line.colour)
        if role == Role.DecorationRole and self.is_held(line, part):
            return icon("lock")
        if role == Role.TextAlignmentRole and part != NAME:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        text = str(value).strip()
        if text == self.data(index, Role.EditRole):
            return True
        if index.column() == NAME:
            self.analyst.restyle(self.lines[index.row()].group, name=text[:LONGEST_NAME])
        else:
            edits.set_start(self.session, self.edited(index, text))
        return True

    def edited(self, index: Index, text: str) -> Mixture:
        """The mixture with this text typed into this cell; raises if that is impossible."""
        prepared = edits.shown_data(self.session)
        assert self.mixture and prepared
        component = self.lines[index.row()].component
        k = self.mixture.k if component is None else component
        value = typed_number(text)
        if index.column() == WEIGHT:
            share = value / 100 if text.endswith("%") or value >= 1 else value
            return with_weight(self.mixture, k, share, self.session.study.settings.holds)
        if index.column() == SPREAD:
            return with_spread(self.mixture, k, self.column, value)
        transform = prepared.transforms[self.column]
        if transform.needs_positive and not value > 0:
            raise UserError("On this scale the centre must be above 0.")
        return with_mean(self.mixture, k, [self.column], transform.forward(np.array([value])))

"""The table of components. It follows the playhead, and what is typed into it becomes the next start."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from gmm_studio.gui.panels.columns import ROOT, Index, Role
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import LONGEST_NAME, Analyst
from gmm_studio.gui.theme import icon
from gmm_studio.gui.widgets import tip, typed_number
from gmm_studio.messages import UserError, number, tr
from gmm_studio.mixture import GroupedMixture, Mixture
from gmm_studio.results.blocks import as_percentiles, as_shares, span
from gmm_studio.results.parameters import statistics_of
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.tally import Tally
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.groups import component_names, names_of, partition_of
from gmm_studio.study.runs.summary import Summary
from gmm_studio.study.teaching.editing import with_mean, with_range, with_spread, with_weight

NAME, WEIGHT, MEAN, SPREAD, ROWS = range(5)
INDENT = " " * 6  # of a component under its group
HELD = {WEIGHT: "weights", MEAN: "means", SPREAD: "spreads"}


@dataclass(frozen=True)
class Line:
    """One row of the table."""

    components: tuple[int, ...]  # none for the background, and several for a group that joins them
    group: int
    colour: str
    cells: list[str]

    @property
    def component(self) -> int | None:
        return self.components[0] if len(self.components) == 1 else None


class ComponentModel(QAbstractTableModel):
    """The groups in their order, and then the background. The components of a joined group follow its own line."""

    def __init__(self, parent: QObject, analyst: Analyst) -> None:
        super().__init__(parent)
        self.analyst = analyst
        self.session = analyst.session
        self.lines: list[Line] = []
        self.mixture: Mixture | None = None
        self.column = 0
        self._headings = self._headings_for(medians=False)
        self._has_medians = False

    @property
    def cells(self) -> list[list[str]]:
        return [line.cells for line in self.lines]

    @staticmethod
    def _headings_for(medians: bool) -> tuple[str, ...]:
        centre, spread = (tr("Median"), tr("95% in")) if medians else (tr("Mean"), tr("SD"))
        return tr("Group"), tr("Share"), centre, spread, tr("Rows")

    def clear(self) -> None:
        self._take([], None)

    def show(self, request: PlotRequest, mixture: Mixture, counts: Tally, column: int) -> None:
        prepared = request.projections.prepared
        palette = request.palette
        self.column = column
        self._has_medians = (
            mixture.tails is not None
            or len(request.groups) < mixture.k
            or any(prepared.transforms[column : column + 1])
        )
        sizes = [f"≈{size:,.0f}" if counts.estimated else f"{size:,.0f}" for size in counts.sizes]
        grouped = GroupedMixture(mixture, partition_of(request.groups))
        run = self.session.shown.finished
        has_ended = run and run.grouped == grouped
        of_groups = self._described(run.summary if run and has_ended else Summary(prepared, grouped))
        of_components = self._described(Summary(prepared, GroupedMixture.of(mixture)))
        names = component_names(request.groups)
        lines = []
        for place, (group, name) in enumerate(zip(request.groups, names_of(request.groups))):
            colour = palette.colours[place]
            lines.append(Line(group.components, place, colour, [name, *of_groups[place], sizes[place]]))
            if len(group.components) > 1:
                lines += [
                    Line((component,), place, "", [INDENT + names[component], *of_components[component], ""])
                    for component in group.components
                ]
        if grouped.has_background:
            cells = [tr("Background"), *of_groups[-1], sizes[-1]]
            lines.append(Line((), len(request.groups), palette.colours[-1], cells))
        headings = self._headings_for(self._has_medians)
        if prepared.choice.weights:  # an effective number, and no count of rows
            headings = (*headings[:ROWS], "n")
        elif prepared.visits:
            headings = (*headings[:ROWS], prepared.units)
        if headings != self._headings:
            self._headings = headings
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, NAME, ROWS)
        self._take(lines, mixture)

    def _described(self, summary: Summary) -> list[list[str]]:
        """Each group's share, centre and spread, in the column's own units; and then any background's share."""
        shares = summary.share_values
        summary = replace(summary, bootstrap=None, information=None)  # there is no room for intervals
        prepared = summary.prepared
        if prepared.columns:
            centre, *spreads = statistics_of(summary, self.column, has_moments=not self._has_medians)
            widths = spreads[0].cells
            if self._has_medians:
                roughly = as_percentiles(summary, self.column, roughly=True)
                widths = [*map(span, *(map(roughly, end.figures.values) for end in spreads))]
            places = [[cell, cell if cell == "–" else width] for cell, width in zip(centre.cells, widths)]
        elif events := prepared.design.events:
            places = [[number(rate, max(rate, 0.5)), ""] for rate in summary.of_term(events.term).values[:, 0]]
        else:
            places = [["", ""]] * summary.grouped.count
        return [[as_shares(shares)(share), *own] for share, own in zip(shares, [*places, ["", ""]])]

    def _take(self, lines: list[Line], mixture: Mixture | None) -> None:
        rearranged = [line.components for line in lines] != [line.components for line in self.lines]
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
            tr("Double-click a name to change it. Ctrl+click selects several groups, to join them."),
            tr("The share of the whole (mixing proportion)"),
            tr("The centre, in the column's own units"),
            tr("The values between which 95% of it lies") if self._has_medians else tr("The standard deviation"),
            tr("How many rows are labelled with it"),
        )
        return tip(hints[section]) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        part = index.column()
        count = len(self.lines[index.row()].components) if index.isValid() else 1
        if not count:
            editable = part == WEIGHT
        else:
            can_be_held = part == WEIGHT or (part in HELD and bool(self.mixture and self.mixture.d))
            editable = (can_be_held and count == 1) or (part == NAME and self.session.shown.finished is not None)
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def is_held(self, line: Line, part: int) -> bool:
        holds = self.session.study.settings.holds
        if not line.components:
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
        if role == Role.DecorationRole and part == NAME and line.colour:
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
        if index.column() == SPREAD and self._has_medians:
            return with_range(self.mixture, k, self.column, *(self._place(prepared, end) for end in _two_numbers(text)))
        value = typed_number(text)
        if index.column() == WEIGHT:
            share = value / 100 if text.endswith("%") or value >= 1 else value
            return with_weight(self.mixture, k, share, self.session.study.settings.holds)
        if index.column() == SPREAD:
            return with_spread(self.mixture, k, self.column, value)
        return with_mean(self.mixture, k, [self.column], np.array([self._place(prepared, value)]))

    def _place(self, prepared: Prepared, value: float) -> float:
        transform = prepared.transforms[self.column]
        if transform.needs_positive and not value > 0:
            raise UserError("On this scale the values must be above 0.")
        return float(transform.forward(value))


def _two_numbers(text: str) -> list[float]:
    """As `span` writes them."""
    ends = text.split(span("", "").strip())
    if len(ends) != 2:
        raise UserError("Type two values, such as {example}.", example=span("2", "8"))
    return [typed_number(end.strip()) for end in ends]

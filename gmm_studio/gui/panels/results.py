"""The result panel: the runs, the components at the playhead, and how they score."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QStyledItemDelegate, QTableView, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.actions.groups import fill_group_menu
from gmm_studio.gui.panels.columns import Index
from gmm_studio.gui.panels.components import HELD, ComponentModel
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.redraw import Redraw
from gmm_studio.gui.widgets import Chooser, button, column, plain_text, row, show_text
from gmm_studio.messages import UserError, percent, tr
from gmm_studio.mixture.agreement import Agreement
from gmm_studio.scene.playhead import Snapshot
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.tally import Tally, tally
from gmm_studio.study.run import Run
from gmm_studio.study.study import Study


class CheckedEntry(QStyledItemDelegate):
    """Refuses an impossible value where it was typed."""

    def __init__(self, panel: "ResultPanel") -> None:
        super().__init__(panel)
        self._panel = panel

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        self._panel.session.player.pause()
        editor = QLineEdit(index.data(), parent)
        editor.selectAll()
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        pass  # a redraw must not wipe what is being typed

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        try:
            self._panel.components.setData(index, editor.text())
        except UserError as error:
            show_text(self._panel.refusal_text, str(error))
            self._panel.refusal.show()


class ResultPanel(QWidget):
    def __init__(self, fits: Fits, export_menu: QMenu, export_labels: Callable[[], object]) -> None:
        super().__init__()
        self.session = session = fits.session
        self.setProperty("manual", "fitting")
        self.runs = Chooser(tr("Runs"), tr("Earlier runs. Choose one to see it again."), self._show_run)
        self.which = Chooser(
            tr("Mean and spread of"), tr("The column that the table describes"), lambda _: self.redraw.request()
        )
        self.which_row = widgets.boxed(row(plain_text(tr("Mean and spread of"), "faint"), self.which, grow=self.which))
        self.components = ComponentModel(self, fits)
        self.table = QTableView(showGrid=False, wordWrap=False)
        self._set_up_table()
        self.refusal_text = plain_text(wrap=True)
        self.refusal = widgets.framed("problem", row(self.refusal_text, margin=5))
        self._study: Study | None = None
        self.outcome = plain_text(kind="faint", wrap=True)
        self.scores = plain_text(wrap=True)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(lambda: fill_group_menu(self.menu, fits, self))
        self.group = button(
            tr("Group"), tr("Rename, recolour, move, hold or remove the group selected in the table"), self.menu
        )
        self.labels = button(tr("Labels…"), tr("Save the table with each row's group"), export_labels)
        self.export = button(tr("Export"), tr("Save a figure, the labels, a report and more"), export_menu)
        self.setLayout(
            column(
                row(plain_text(tr("Result"), "heading"), self.runs, grow=self.runs),
                self.which_row,
                self.table,
                self.refusal,
                self.scores,
                self.outcome,
                None,
                row(self.group, self.labels, self.export, spacing=4),
                margin=8,
            )
        )
        self.layout().setStretchFactor(self.table, 100)  # type: ignore[union-attr]
        self.redraw = Redraw(self, session, self._plan, self._show, wait=50)
        session.changed.connect(self.refresh)
        self.refresh()

    def _set_up_table(self) -> None:
        table = self.table
        table.setAccessibleName(tr("Components"))
        table.setTabKeyNavigation(False)
        table.setModel(self.components)
        table.setItemDelegate(CheckedEntry(self))
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(lambda at: self.menu.popup(table.viewport().mapToGlobal(at)))
        table.selectionModel().currentRowChanged.connect(self._row_chosen)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setMinimumSectionSize(30)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def _row_chosen(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() != self.session.selected_bell:
            self.session.hold(index.row())

    def _show_run(self, run: Run | None) -> None:
        if run:
            self.session.abandon()
            self.session.edit(self.session.study.showing(run))

    def refresh(self) -> None:
        session = self.session
        study = self.session.study
        if study is not self._study:
            self._study = study
            self.refusal.hide()
        titles = [
            (
                run,
                tr(
                    "Run {n}: K = {k}, log L {score:.2f}", n=place + 1, k=run.fit.k, score=run.steps.last.log_likelihood
                ),
            )
            for place, run in enumerate(study.runs)
        ]
        self.runs.offer([(None, tr("Earlier runs"))] * (session.result is None) + titles[::-1])
        self.runs.pick(session.result)
        self.runs.setVisible(len(self.runs.options) > 1)
        self.which.offer(enumerate(session.prepared.columns if session.prepared else ()))
        shown = bool(session.run or session.draft)
        self.which_row.setVisible(shown and len(self.which.options) > 1)
        self.table.setVisible(shown)
        self.group.setEnabled(shown)
        self.labels.setEnabled(session.result is not None)
        waiting = (
            tr("A start set by hand. It has not been run yet.") if session.draft else tr("Nothing has been fitted yet.")
        )
        self.outcome.setText(session.run.outcome if session.run and not session.draft else waiting)
        if session.selected_bell is None:
            self.table.selectionModel().clear()
        elif self.table.currentIndex().row() != session.selected_bell:
            self.table.setCurrentIndex(self.components.index(session.selected_bell, 0))

    def _plan(self) -> Callable[[], tuple[PlotRequest, Snapshot, Tally]] | None:
        request = self.session.request()
        truth = self.session.study.truth
        if not request or not (snapshot := request.snapshot):
            return None
        return lambda: (
            request,
            snapshot,
            tally(request.projections.prepared, request.run, snapshot, truth, request.exact),
        )

    def _show(self, made: tuple[PlotRequest, Snapshot, Tally] | None) -> None:
        if made is None:
            self.components.clear()
            show_text(self.scores, "")
            return
        request, snapshot, counts = made
        prepared = request.projections.prepared
        self.components.show(
            prepared,
            snapshot.step.mixture,
            request.palette,
            counts,
            max(self.which.currentIndex(), 0) % prepared.data.d,
        )
        self._size_table()

        def scored(method: str, scores: Agreement | None) -> list[str]:
            if not scores:
                return []
            return [
                tr(
                    "{method}: {accuracy:.1%} right, ARI {ari:z.2f}",
                    method=method,
                    accuracy=scores.accuracy,
                    ari=scores.ari,
                )
            ]

        rough = request.draft and not self.session.is_small
        score = f"≈{snapshot.step.log_likelihood:.0f}" if rough else f"{snapshot.step.log_likelihood:.3f}"
        lines = [tr("Log-likelihood {value}", value=score), *scored(tr("EM"), counts.em)]
        if request.view.overlay and counts.disputed is not None:
            lines += scored(tr("K-Means"), counts.kmeans)
            share = percent(counts.disputed / prepared.data.total)
            lines.append(tr("K-Means disagrees on {count:,.0f} rows ({share})", count=counts.disputed, share=share))
        show_text(self.scores, "\n".join(lines))

    def _size_table(self) -> None:
        table = self.table
        model = self.components
        metrics = self.fontMetrics()
        holds = self.session.study.settings.holds
        needs = []
        for part in range(model.columnCount()):
            pictured = part == 0 or (part in HELD and getattr(holds, HELD[part]))
            cells = max(metrics.horizontalAdvance(cells[part]) for cells in model.cells) + 22 * bool(pictured)
            needs.append(
                min(max(cells, metrics.horizontalAdvance(model.headerData(part, Qt.Orientation.Horizontal))) + 9, 120)
            )
        spare = table.viewport().width() - sum(needs)
        for part, need in enumerate(needs):
            table.setColumnWidth(part, need + max(spare, 0) // len(needs))
        bar = table.horizontalScrollBar().sizeHint().height() * (spare < 0)
        table.setMaximumHeight(table.horizontalHeader().height() + table.verticalHeader().length() + 4 + bar)
        table.setMinimumHeight(min(table.maximumHeight(), 70))

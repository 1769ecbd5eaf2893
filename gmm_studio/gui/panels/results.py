"""The result panel: the runs, the components at the playhead, and how they score."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QStyledItemDelegate, QTableView, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.actions.context_menus import fill_group_menu
from gmm_studio.gui.panels.columns import Index, Role
from gmm_studio.gui.panels.components import MEAN, NAME, ROWS, SPREAD, ComponentModel
from gmm_studio.gui.panels.strip import GroupingStrip
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.analyses import Analyst
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import Chooser, button, column, plain_text, row, show_text, typed_number
from gmm_studio.messages import UserError, percent, tr
from gmm_studio.mixture import Concessions, Ending, Step
from gmm_studio.results.facts import apart_notes, series_title
from gmm_studio.results.models import next_to_see
from gmm_studio.results.questions import threshold_line
from gmm_studio.results.tables import agreement_text
from gmm_studio.results.verdicts import choice_of_model, verdict_sentences
from gmm_studio.scene.insights import rerun
from gmm_studio.scene.playhead import Snapshot
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.tally import Tally, tally
from gmm_studio.study.runs.questions import usable_threshold
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Slot
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.editing import with_tails

ICON_WIDTH = 22
LEAST_NAME_WIDTH = 60


class CheckedEntry(QStyledItemDelegate):
    """Refuses an impossible value where it was typed."""

    def __init__(self, panel: "ResultPanel") -> None:
        super().__init__(panel)
        self._panel = panel

    def createEditor(self, parent: QWidget, option: Any, index: Index) -> QWidget:
        self._panel.session.player.pause()
        editor = QLineEdit(index.data(Role.EditRole), parent)
        editor.selectAll()
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        pass  # a redraw must not wipe what is being typed

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        try:
            self._panel.components.setData(index, editor.text())
        except UserError as error:
            self._panel.refuse(error)


class ResultPanel(QWidget):
    """The table and the scores are of the iteration at the playhead, and say so when that is not the last."""

    def __init__(self, fits: Fits, analyst: Analyst, export_menu: QMenu, export_labels: Callable[[], object]) -> None:
        super().__init__()
        self.session = session = analyst.session
        self.fits = fits
        self.setProperty("manual", "fitting")
        self._study: Study | None = None
        self._said: object = None
        self.runs = Chooser(tr("Runs"), tr("Earlier runs. Choose one to see it again."), self._show_run)
        self.member = Chooser(tr("Showing"), tr("The fit that the table and the single plot are of"), self._focus)
        self.alone = button(
            tr("Open alone"), tr("Make this fit an ordinary run, with all of its results"), self._open_alone
        )
        self.member_row = widgets.boxed(row(self.member, self.alone, grow=self.member))
        self.finding = plain_text(kind="heading", wrap=True)
        self.caveat = plain_text(kind="faint", wrap=True)
        self.other = button(tr("Show"), tr("See that grouping"), self._show_other)
        self.which = Chooser(tr("Column"), tr("The column that the table describes"), lambda _: self.redraw.request())
        self.which_row = widgets.boxed(row(plain_text(tr("Column"), "faint"), self.which, grow=self.which))
        self.components = ComponentModel(self, analyst)
        self.table = QTableView(showGrid=False, wordWrap=False)
        self._set_up_table()
        hint = tr(
            "The t distributions' degrees of freedom. The fewer, the heavier the tails. Type a number to start from it."
        )
        self.tails = widgets.described(QLineEdit(), tr("Degrees of freedom"), hint)
        self.tails.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 8))
        self.tails.editingFinished.connect(self._tails_typed)
        self.tails_row = widgets.boxed(row(plain_text(tr("Degrees of freedom"), "faint"), self.tails, None))
        self.refusal_text = plain_text(wrap=True)
        self.refusal = widgets.framed("problem", row(self.refusal_text, margin=5))
        self.scores = plain_text(wrap=True)
        self.outcome = plain_text(kind="faint", wrap=True)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(
            lambda: fill_group_menu(self.menu, fits, analyst, self, self._selected_components())
        )
        self.group = button(
            tr("Group"), tr("Rename, recolour, move, join, hold or remove what is selected in the table"), self.menu
        )
        self.labels = button(tr("Labels…"), tr("Save the table with each row's group"), export_labels)
        self.export = button(tr("Export"), tr("Save a figure, the labels, a report and more"), export_menu)
        self.buttons = widgets.boxed(row(self.group, self.labels, self.export, spacing=4))
        self.strip = GroupingStrip(fits)
        layout = column(
            row(plain_text(tr("Result"), "heading"), self.runs, grow=self.runs),
            self.member_row,
            self.finding,
            self.caveat,
            row(self.other, None),
            self.strip,
            self.which_row,
            self.table,
            self.tails_row,
            self.refusal,
            self.scores,
            self.outcome,
            None,
        )
        layout.setStretchFactor(self.table, 100)
        self.setLayout(layout)
        self.redraw = Redraw(self, session, self._plan, self._show, wait=50)
        session.changed.connect(self.refresh)
        session.moved.connect(self._show_finding)

    def _set_up_table(self) -> None:
        table = self.table
        table.setAccessibleName(tr("Components"))
        table.setTabKeyNavigation(False)
        table.setModel(self.components)
        table.setItemDelegate(CheckedEntry(self))
        table.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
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

    def refuse(self, error: UserError) -> None:
        self.refusal_text.setText(str(error))
        self.refusal.show()

    def _component_at(self, index: QModelIndex) -> int | None:
        return self.components.lines[index.row()].component if index.isValid() else None

    def _selected_components(self) -> set[int]:
        lines = (self.components.lines[index.row()] for index in self.table.selectionModel().selectedIndexes())
        return {component for line in lines for component in line.components}

    def _row_chosen(self, index: QModelIndex) -> None:
        if index.isValid() and self._component_at(index) != self.session.interaction.selected_component:
            self.session.viewing.select_component(self._component_at(index))

    def _tails_typed(self) -> None:
        if self.tails.isModified() and self.components.mixture:
            self.tails.setModified(False)
            try:
                edits.set_start(self.session, with_tails(self.components.mixture, typed_number(self.tails.text())))
            except UserError as error:
                self.refuse(error)

    def _focus(self, slot: Slot) -> None:
        self.session.edit(self.session.study.focusing(slot), merge=self.member)

    def _open_alone(self) -> None:
        self.session.edit(self.session.study.alone())

    def _show_run(self, run: Run | None) -> None:
        if run:
            self.session.abandon()
            self.session.edit(self.session.study.showing(run))

    def refresh(self) -> None:
        study = self.session.study
        shown = self.session.shown
        if study is not self._study:
            self._study = study
            self.refusal.hide()
        self.setVisible(not self.session.is_untried)
        titles: list[tuple[Run | None, str]] = [
            (series.runs[0], series_title(series, place)) for place, series in enumerate(study.history)
        ]
        chosen = study.shown.runs[0] if study.shown and shown.finished else None
        if not chosen:
            titles.append((None, tr("Earlier runs")))
        self.runs.offer(reversed(titles))
        self.runs.pick(chosen)
        self.runs.setVisible(len(titles) > 1)
        self.member.offer((slot, slot.title) for slot in study.slots)
        self.member.pick(study.slot)
        self.member_row.setVisible(study.choice.is_series)
        self.member_row.setEnabled(not self.session.fitting.busy)
        self.alone.setEnabled(shown.finished is not None)
        self._show_finding()
        self.which.offer(enumerate(shown.prepared.columns if shown.prepared else ()))
        has_room = not (self._is_brief or self.session.desk.in_lesson)
        self.which_row.setVisible(shown.k > 0 and len(self.which.options) > 1 and has_room)
        self.table.setVisible(shown.k > 0)
        self.buttons.setVisible(shown.k > 0 and not self.session.desk.in_lesson)
        self.labels.setEnabled(shown.finished is not None)
        self._follow_selection()

    @property
    def _is_brief(self) -> bool:
        """After Find the answer and the groups are the news. Results has the model's details."""
        shown = self.session.shown
        return bool(shown.run and shown.run.origin.grouping and not shown.draft)

    def _show_finding(self) -> None:
        """While models are being compared it is the answer so far."""
        session = self.session
        sweep = session.sweep
        run = None if session.shown.draft else session.shown.run
        key = sweep, run and (run.origin, run.partition, run.fit.ending, run.finished)
        if key == self._said:
            return
        self._said = key
        sentences = []
        if sweep and not (run and run.sweep is sweep):
            sentences = verdict_sentences(sweep)
        elif run and run.sweep and run.fit.ending is not Ending.STOPPED:
            sentences = choice_of_model(run)
        answer, *caveats = [*filter(None, sentences)] or [""]
        show_text(self.finding, answer)
        show_text(self.caveat, " ".join(caveats))
        other = next_to_see(sweep) if sweep and run and run.grouping and not run.origin.picked else None
        self.other.setVisible(other is not None)
        if other:
            self.other.setText(
                tr("Show {count} groups", count=other.count) if other.count > 1 else tr("Show one group")
            )

    def _show_other(self) -> None:
        if self.session.sweep and (other := next_to_see(self.session.sweep)):
            self.fits.pick_grouping(other)

    def _follow_selection(self) -> None:
        component = self.session.interaction.selected_component
        if component == self._component_at(self.table.currentIndex()):
            return
        components = [line.component for line in self.components.lines]
        if component is None:
            self.table.selectionModel().clear()
        elif component in components:
            self.table.setCurrentIndex(self.components.index(components.index(component), 0))

    def _plan(self) -> Callable[[], tuple[PlotRequest, Snapshot, Tally]] | None:
        request = self.session.plot_request()
        truth = self.session.study.truth
        if not request or request.draft_groups or not request.snapshot:
            return None

        def made() -> tuple[PlotRequest, Snapshot, Tally]:
            is_rerun = request.insight == "bridge" and request.view.concessions != Concessions()
            again = rerun(request, request.run) if is_rerun and request.run and not request.draft else None
            shown = again[0] if again else request
            assert shown.snapshot
            return shown, shown.snapshot, tally(shown, shown.snapshot, truth)

        return made

    def _show(self, made: tuple[PlotRequest, Snapshot, Tally] | None) -> None:
        if made is None:
            self.components.clear()
            self.tails_row.hide()
            show_text(self.scores, "")
            show_text(self.outcome, "" if self.session.fitting.busy else tr("Nothing has been fitted yet."))
            return
        request, snapshot, counts = made
        mixture = snapshot.quoted
        self.components.show(request, mixture, counts, max(self.which.currentIndex(), 0) % max(mixture.d, 1))
        self._size_table()
        self._follow_selection()
        self.tails_row.setVisible(mixture.tails is not None and not self._is_brief)
        if mixture.tails is not None and not self.tails.isModified():
            self.tails.setText(f"{mixture.tails:.3g}")
        show_text(self.scores, "\n".join(self._score_lines(request, snapshot.step, counts)))
        has_ended = request.run is not None and snapshot.step is request.run.steps.last
        is_news = not self._is_brief if has_ended else not self.session.desk.in_lesson
        show_text(self.outcome, _outcome(request, snapshot.step) if is_news else "")

    def _score_lines(self, request: PlotRequest, step: Step, counts: Tally) -> Iterator[str]:
        is_rough = request.draft and not self.session.is_small
        value = request.recorded_score(step)
        score = f"≈{value:.0f}" if is_rough else f"{value:.3f}"
        if request.run and not request.draft and step is not request.run.steps.last:
            yield tr("Iteration {i}: log-likelihood {value}", i=step.iteration, value=score)
        elif not self._is_brief and not math.isnan(value):
            run = request.run
            bic = (
                f" · BIC {run.original_criteria.bic:.1f}"
                if run and run.finished and not (request.draft or run.origin.applied)
                else ""
            )
            yield tr("Log-likelihood {value}", value=score) + bic
        yield from apart_notes(request.projections.prepared)
        if threshold := None if request.draft else usable_threshold(request.run, request.questions):
            yield threshold_line(threshold)
        if counts.em:
            yield tr("{method}: {scores}", method=tr("EM"), scores=agreement_text(counts.em, known=True))
        if request.view.shows_kmeans and counts.disputed is not None:
            if counts.kmeans:
                yield tr("{method}: {scores}", method=tr("K-Means"), scores=agreement_text(counts.kmeans, known=True))
            share = percent(counts.disputed / request.projections.prepared.data.total)
            yield tr("K-Means disagrees on {count:,.0f} rows ({share})", count=counts.disputed, share=share)

    def _size_table(self) -> None:
        table = self.table
        model = self.components
        width_of = self.fontMetrics().horizontalAdvance
        d = model.mixture.d if model.mixture else 1
        hidden: tuple[int, ...] = (MEAN, SPREAD) if d > 1 and self._is_brief else ()
        if not d:  # a count has a mean
            hidden = tuple(part for part in (MEAN, SPREAD) if not any(line.cells[part] for line in model.lines))
        needs = {}
        for part in (part for part in range(model.columnCount()) if part not in hidden):
            icons = [bool(line.colour) if part == NAME else model.is_held(line, part) for line in model.lines]
            cells = max(width_of(line.cells[part]) + ICON_WIDTH * icon for line, icon in zip(model.lines, icons))
            heading = width_of(model.headerData(part, Qt.Orientation.Horizontal))
            needs[part] = max(cells, heading) + 9
        room = table.viewport().width()
        if sum(needs.values()) > room:  # the share says as much, and leaves a name more room
            del needs[ROWS]
        overrun = max(sum(needs.values()) - room, 0)
        needs[NAME] -= min(overrun, max(needs[NAME] - LEAST_NAME_WIDTH, 0))  # a name can be cut, and a number cannot
        spare = room - sum(needs.values())
        for part in range(model.columnCount()):
            table.setColumnHidden(part, part not in needs)
        for part, need in needs.items():
            table.setColumnWidth(part, need + max(spare, 0) // len(needs))
        bar = table.horizontalScrollBar().sizeHint().height() if spare < 0 else 0
        table.setMaximumHeight(table.horizontalHeader().height() + table.verticalHeader().length() + 4 + bar)
        table.setMinimumHeight(min(table.maximumHeight(), 115))


def _outcome(request: PlotRequest, step: Step) -> str:
    run = request.run
    if math.isnan(step.log_likelihood):
        return tr("These numbers are of the run on the plot. The labels, answers and exports are from EM's own.")
    if request.draft or not run:
        return tr("A start set by hand. It has not been run yet.")
    if step is run.steps.last or not run.finished:
        return run.outcome
    return tr(
        "These numbers are from iteration {i}. The labels, answers and exports are from the last, {last}.",
        i=step.iteration,
        last=run.steps.last.iteration,
    )

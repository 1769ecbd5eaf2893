"""The data panel: where the table came from, its columns, and its rows."""

from functools import lru_cache

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from gmm_studio.data.reading import how_read
from gmm_studio.data.table import Kind, Table
from gmm_studio.gui import widgets
from gmm_studio.gui.actions.opening import Opening
from gmm_studio.gui.panels.columns import ColumnList
from gmm_studio.gui.panels.rows import RowTable
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import button, column, plain_text, row, show_text
from gmm_studio.messages import language, tr
from gmm_studio.results.cells import cell_notes
from gmm_studio.study.choice import Choice

MOST_NOTES = 2  # the report has them all
MANY_COLUMNS = 9
MOST_LISTED = 8


class DataPanel(QWidget):
    """The left side of the window: the table, its columns and its rows."""

    def __init__(self, session: Session, opening: Opening) -> None:
        super().__init__()
        self.session = session
        self.setProperty("manual", "tables")
        samples = QMenu(self)
        opening.list_samples(samples, presets=False)
        self.open = button(
            tr("Open…"), tr("Open a table or a project. You can also drop a file here, or paste cells."), opening.ask
        )
        self.samples = button(tr("Samples"), tr("Tables to try"), samples)
        self.title = plain_text(kind="heading", wrap=True)
        self.reading = plain_text(kind="faint", wrap=True)
        self.meanings = plain_text(kind="faint", wrap=True)
        self.status = plain_text(wrap=True)
        self.change = button(tr("Change…"), tr("Change how the file is read, with a preview"), opening.reread)
        self.search = widgets.described(
            QLineEdit(placeholderText=tr("Find a column"), clearButtonEnabled=True),
            tr("Find a column"),
            tr("Lists only the columns whose names hold this text"),
        )
        self.search.textChanged.connect(self.refresh)
        self.all = button(tr("All"), tr("Fit all the listed columns of numbers"), lambda: self._tick(True))
        self.none = button(tr("None"), tr("Fit none of the listed columns"), lambda: self._tick(False))
        self.leave = button(
            tr("Leave out"), tr("Leave the selected rows out of the fit"), lambda: edits.leave_out(session)
        )
        self.bring = button(
            tr("Bring back"),
            tr("Bring back the selected rows, or all that were left out"),
            lambda: edits.bring_back(session),
        )
        self.unfilter = button(
            tr("All rows"), tr("Stop filtering the rows"), lambda: session.edit(session.study.choosing(only=None))
        )
        for small in (self.all, self.none):
            small.setMaximumWidth(self.fontMetrics().horizontalAdvance(small.text()) + 22)
        self.tools = widgets.boxed(row(self.search, self.all, self.none, grow=self.search, spacing=3))
        self.standardize = widgets.check(
            tr("Standardise the columns"),
            tr(
                "Measure each column in its own standard deviations. This matters to K-Means and to the simpler shapes."
            ),
            lambda on: session.edit(session.study.choosing(standardize=on)),
        )
        self.columns = ColumnList(session)
        self.table = RowTable(session)
        self.setLayout(
            column(
                row(self.open, self.samples),
                self.title,
                row(self.reading, self.change, grow=self.reading),
                self.meanings,
                self.tools,
                self.columns,
                self.standardize,
                self.table,
                self.status,
                row(self.leave, self.bring, self.unfilter),
                grow=self.table,
                margin=8,
            )
        )
        session.changed.connect(self.refresh)
        self.refresh()

    def _tick(self, on: bool) -> None:
        study = self.session.study
        listed = {
            one.name
            for one in self.columns.columns.shown
            if not on or (one.kind is Kind.NUMBER and study.role(one.name) == "ignore")
        }
        wanted = set(study.choice.columns) | listed if on else set(study.choice.columns) - listed
        self.session.edit(study.choosing(columns=tuple(one.name for one in study.table.columns if one.name in wanted)))

    @staticmethod
    @lru_cache(maxsize=1)
    def _meanings(table: Table, choice: Choice, language: str) -> str:
        notes = list(filter(None, cell_notes(table, choice)))
        return " ".join(notes if len(notes) <= MOST_NOTES else [*notes[:MOST_NOTES], "…"])

    def refresh(self) -> None:
        session = self.session
        table = session.study.table
        choice = session.study.choice
        many = len(table.columns) >= MANY_COLUMNS
        from_text = not table.sample and table.reading.header_row is not None
        self.title.setText(tr("{name}, {rows:,} rows", name=table.name, rows=table.data_rows))
        show_text(self.reading, how_read(table) if from_text else "")
        show_text(self.meanings, self._meanings(table, choice, language()))
        self.change.setVisible(from_text and table.source is not None)
        self.tools.setVisible(many)
        self.columns.columns.follow(self.search.text() if many else "")
        listed = min(len(table.columns), MOST_LISTED if self.height() > 600 and not from_text else MOST_LISTED - 2)
        self.columns.setFixedHeight(
            listed * (2 * self.fontMetrics().height() + 4) + self.columns.header().sizeHint().height() + 4
        )
        self.standardize.setChecked(choice.standardize)
        self.standardize.setVisible(len(choice.columns) > 1)
        parts = {
            tr("{count:,} selected", count=len(session.interaction.selected)): len(session.interaction.selected),
            tr("{count:,} left out", count=len(choice.left_out)): len(choice.left_out),
            tr("only {filter}", filter=" = ".join(choice.only or ())): choice.only,
        }
        if session.shown.prepared and session.shown.prepared.data.rows < table.data_rows:
            parts = {tr("Using {count:,} rows", count=session.shown.prepared.data.rows): 1, **parts}
        show_text(self.status, " · ".join(text for text, wanted in parts.items() if wanted))
        self.leave.setVisible(len(session.interaction.selected) > 0)
        self.bring.setVisible(len(choice.left_out) > 0)
        self.unfilter.setVisible(choice.only is not None)

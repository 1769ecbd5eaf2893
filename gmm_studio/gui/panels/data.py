"""The data panel: where the table came from, which columns are fitted, and what was open lately."""

import html
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QScrollArea, QSizePolicy, QWidget

from gmm_studio.data.reading import how_read
from gmm_studio.data.table import Kind, Table
from gmm_studio.gui import widgets
from gmm_studio.gui.actions.opening import Opening
from gmm_studio.gui.panels.columns import ColumnList
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row, show_text, tip
from gmm_studio.messages import language, mark, tr
from gmm_studio.results.facts import cell_notes
from gmm_studio.study.notice import Notice
from gmm_studio.study.recipe.choice import Choice, Filters
from gmm_studio.study.storage.project import EXTENSION

LINKS = Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
MOST_LINES = 13  # of text; more scroll, so that the columns stay in view
MOST_NOTES = 2  # the report has them all
ERROR_TITLES = {
    "sd": mark("Errors are 1σ"),
    "2sd": mark("Errors are 2σ"),
    "percent": mark("Errors are 1σ, in percent"),
    "variance": mark("Errors are variances"),
}
MANY_COLUMNS = 9
LINES_UNDER_LIST = 5
MOST_RECENT_IN_VIEW = 4


class DecisionLines(QScrollArea):
    """It is there only while something has been done."""

    def __init__(self, fits: Fits) -> None:
        super().__init__(widgetResizable=True)
        self.fits = fits
        self.notices: list[Notice] = []
        self.texts: list[str] = []
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def refresh(self) -> None:
        self.notices = [notice for notice in self.fits.session.study.decisions.notices if notice.is_done]
        texts = [str(notice.message) for notice in self.notices]
        if texts != self.texts:
            self.texts = texts
            if old := self.takeWidget():
                old.deleteLater()  # not at once: its button may be the one that was pressed
            lines = widgets.boxed(column(*map(self._line, range(len(texts))), spacing=3))
            self.setWidget(lines)
            self._fit_height()
        self.setVisible(bool(texts))

    def _line(self, place: int) -> QWidget:
        text = plain_text(wrap=True)
        text.setTextFormat(Qt.TextFormat.RichText)
        text.setText(f'{html.escape(self.texts[place])} <a href="undo"><b>{tr("Undo")}</b></a>')
        text.setToolTip(widgets.tip(tr("Take these cells as they are written")))
        text.setTextInteractionFlags(LINKS)
        text.linkActivated.connect(lambda _: self._undo(place))
        return widgets.framed("hint", column(text, margin=5))

    def _undo(self, place: int) -> None:
        self.fits.apply(self.notices[place].fixes[0])

    def _fit_height(self) -> None:
        if lines := self.widget():
            needed = max(lines.heightForWidth(self.viewport().width()), 0)
            self.setFixedHeight(min(needed, MOST_LINES * self.fontMetrics().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._fit_height)  # a change of height during a resize would be lost


@lru_cache(maxsize=1)
def _meanings(table: Table, choice: Choice, language: str) -> str:
    notes = list(filter(None, cell_notes(table, choice)))
    return " ".join(notes if len(notes) <= MOST_NOTES else [*notes[:MOST_NOTES], "…"])


class SourceParts(QObject):
    """Labels and buttons that follow the session. Whoever makes them lays them out."""

    def __init__(self, parent: QWidget, fits: Fits, opening: Opening) -> None:
        super().__init__(parent)
        self.session = session = fits.session
        self.decisions = DecisionLines(fits)
        self.title = plain_text(kind="heading", wrap=True)
        self.reading = plain_text(kind="faint", wrap=True)
        self.meanings = plain_text(kind="faint", wrap=True)
        self.status = plain_text(wrap=True)
        self.change = button(tr("Change…"), tr("Change how the file is read, with a preview"), opening.reread)
        self.leave = button(
            tr("Leave out"), tr("Leave the selected rows out of the fit"), lambda: edits.leave_out(session)
        )
        self.bring = button(
            tr("Bring back"),
            tr("Bring back the selected rows, or all that were left out"),
            lambda: edits.bring_back(session),
        )
        self.unfilter = button(tr("All rows"), tr("Stop filtering the rows"), self._unfilter)
        session.changed.connect(self.refresh)

    def _unfilter(self) -> None:
        self.session.edit(self.session.study.choosing(only=None, filters=Filters()))

    def refresh(self) -> None:
        session = self.session
        table = session.study.table
        choice = session.study.choice
        prepared = session.shown.prepared and session.shown.prepared.by_row
        selected = len(session.interaction.selected)
        self.title.setText(tr("{name}, {rows:,} rows", name=table.name, rows=table.data_rows))
        self.decisions.refresh()
        show_text(self.reading, how_read(table))
        show_text(self.meanings, _meanings(table, choice, language()))
        self.change.setVisible(bool(self.reading.text()) and table.source is not None)
        is_partial = not choice.is_series and prepared and prepared.data.rows < table.data_rows
        parts = [
            tr("Using {count:,} rows", count=prepared.data.rows) if prepared and is_partial else "",
            *choice.all_filters.descriptions,
            tr("{count:,} selected", count=selected) if selected else "",
            tr("{count:,} left out", count=len(choice.left_out)) if len(choice.left_out) else "",
        ]
        show_text(self.status, " · ".join(filter(None, parts)))
        self.leave.setVisible(selected > 0)
        self.bring.setVisible(len(choice.left_out) > 0)
        self.unfilter.setVisible(bool(choice.all_filters))


class RecentList(QListWidget):
    """A click opens one."""

    def __init__(self, opening: Opening) -> None:
        super().__init__()
        described(self, tr("Recent"), tr("Click to open"))
        self.setProperty("kind", "links")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.paths: list[Path] = []
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: opening.open(self.paths[index.row()]))

    def show_paths(self, paths: list[Path]) -> None:
        """Projects come before tables."""
        paths = sorted(paths, key=lambda path: path.suffix != EXTENSION)[:MOST_RECENT_IN_VIEW]
        if paths != self.paths:
            self.paths = paths
            self.clear()
            for path in paths:
                QListWidgetItem(path.name, self).setToolTip(tip(str(path)))
            self.setFixedHeight(len(paths) * self.sizeHintForRow(0) + 4)


class DataPanel(QWidget):
    """The left side of Watch."""

    def __init__(self, fits: Fits, opening: Opening) -> None:
        super().__init__()
        self.session = session = fits.session
        self.preferences = opening.preferences
        self.setProperty("manual", "tables")
        samples = QMenu(self)
        opening.list_samples(samples, presets=False)
        hint = tr("Open a table or a project. You can also drop a file here, or paste cells.")
        self.open = button(tr("Open…"), hint, opening.ask)
        self.samples = button(tr("Samples"), tr("Tables to try"), samples)
        self.openers = widgets.boxed(row(self.open, self.samples))
        self.source = source = SourceParts(self, fits, opening)
        self.search = described(
            QLineEdit(placeholderText=tr("Find a column"), clearButtonEnabled=True),
            tr("Find a column"),
            tr("Lists only the columns whose names hold this text"),
        )
        self.search.textChanged.connect(self.refresh)
        self.all = button(tr("All"), tr("Fit all the listed columns of numbers"), lambda: self._tick(True))
        self.none = button(tr("None"), tr("Fit none of the listed columns"), lambda: self._tick(False))
        for small in (self.all, self.none, source.change):
            small.setMaximumWidth(self.fontMetrics().horizontalAdvance(small.text()) + 16)
        self.tools = widgets.boxed(row(self.search, self.all, self.none, grow=self.search, spacing=3))
        self.components = Chooser(
            tr("Levels"),
            tr(
                "The same groups suit a prevalence at several sites. Separate fits suit groups that move, like cohorts."
            ),
            lambda own: session.edit(session.study.choosing(separately=own)),
            [(False, tr("One fit for all levels")), (True, tr("A fit for each level"))],
        )
        self.slopes = Chooser(
            tr("Slopes"),
            tr("One slope keeps the groups parallel. A line for each is a mixture of regressions."),
            lambda own: session.edit(session.study.choosing(own_slopes=own)),
            [(False, tr("One slope for all groups")), (True, tr("A line for each group"))],
        )
        self.shares = Chooser(
            tr("Shares"),
            tr("A group may be commoner at some values of an adjuster. If that is ignored, the slopes are biased."),
            lambda own: session.edit(session.study.choosing(fixed_shares=own)),
            [(False, tr("Shares may move")), (True, tr("The same shares throughout"))],
        )
        self.errors_are = Chooser(
            tr("Errors"),
            tr("What the numbers in the column of errors are"),
            lambda kind: session.edit(session.study.choosing(errors_are=kind)),
            [(kind, tr(title)) for kind, title in ERROR_TITLES.items()],
        )
        self.curve = Chooser(
            tr("Curve"),
            tr("The shape of each subject's course over time"),
            lambda curve: session.edit(session.study.choosing(curve=curve)),
            [("line", tr("A line for each subject")), ("parabola", tr("A parabola for each subject"))],
        )
        self.poisson = Chooser(
            tr("Counts"),
            tr("A Poisson count has no long tail, so that a tail is taken for another group"),
            lambda on: session.edit(session.study.choosing(poisson=on)),
            [(False, tr("Negative binomial counts")), (True, tr("Poisson counts"))],
        )
        self.columns = ColumnList(session)
        self.recent = RecentList(opening)
        self.recent_part = widgets.boxed(column(plain_text(tr("Recent"), "heading"), self.recent, spacing=2))
        following = column(
            self.components,
            self.slopes,
            self.shares,
            self.errors_are,
            self.curve,
            self.poisson,
            source.meanings,
            source.status,
            row(source.leave, source.bring, spacing=3),
            source.unfilter,
            None,
        )
        # What a tick changes stands under the list, in room of its own, so that the list never moves.
        self.under_list = widgets.scrolling(widgets.boxed(following))
        self.under_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.under_list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.under_list.setMinimumHeight(LINES_UNDER_LIST * self.fontMetrics().height())
        layout = column(
            self.openers,
            source.title,
            row(source.reading, source.change, grow=source.reading),
            source.decisions,
            self.tools,
            self.columns,
            self.under_list,
            self.recent_part,
        )
        layout.setStretchFactor(self.columns, 100)
        layout.setStretchFactor(self.under_list, 1)
        self.setLayout(layout)
        session.changed.connect(self.refresh)
        source.refresh()
        self.refresh()

    def _tick(self, on: bool) -> None:
        study = self.session.study
        listed = {
            column.name
            for column in self.columns.columns.shown
            if not on or (study.column(column.name).kind is Kind.NUMBER and study.role(column.name) == "ignore")
        }
        wanted = set(study.choice.columns) | listed if on else set(study.choice.columns) - listed
        self.session.edit(
            study.choosing(columns=tuple(column.name for column in study.table.columns if column.name in wanted))
        )

    def refresh(self) -> None:
        session = self.session
        table = session.study.table
        choice = session.study.choice
        many = len(table.columns) >= MANY_COLUMNS
        self.openers.setVisible(not session.desk.in_lesson)
        self.tools.setVisible(many)
        self.columns.columns.follow(self.search.text() if many else "")
        self.columns.setMaximumHeight(len(table.columns) * (2 * self.fontMetrics().height() + 4) + 4)
        self.components.pick(choice.separately)
        self.components.setVisible(choice.by is not None)
        self.slopes.pick(choice.own_slopes)
        self.slopes.setVisible(bool(choice.adjust))
        self.shares.pick(choice.fixed_shares)
        self.shares.setVisible(bool(choice.adjust))
        self.errors_are.pick(choice.errors_are)
        self.errors_are.setVisible(bool(choice.errors))
        self.curve.pick(choice.curve)
        self.curve.setVisible(choice.time is not None)
        self.poisson.pick(choice.poisson)
        self.poisson.setVisible(bool(choice.columns_with("events")))
        self.recent.show_paths(self.preferences.recent)
        self.recent_part.setVisible(bool(self.recent.paths) and not session.desk.in_lesson)

"""The data panel: where the table came from, which columns are fitted, and what was open lately."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu, QSizePolicy, QWidget

from gmm_studio.data.table import Kind
from gmm_studio.gui import widgets
from gmm_studio.gui.actions.opening import Opening
from gmm_studio.gui.panels.columns import ColumnList
from gmm_studio.gui.panels.source import SourceParts
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import Chooser, button, column, described, plain_text, row, tip
from gmm_studio.messages import mark, tr
from gmm_studio.study.storage.project import EXTENSION

ERROR_TITLES = {
    "sd": mark("Errors are 1σ"),
    "2sd": mark("Errors are 2σ"),
    "percent": mark("Errors are 1σ, in percent"),
    "variance": mark("Errors are variances"),
}
MANY_COLUMNS = 9
LINES_UNDER_LIST = 5
MOST_RECENT_IN_VIEW = 4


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

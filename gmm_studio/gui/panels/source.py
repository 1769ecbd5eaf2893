"""What is said of the table and its rows, wherever they are shown."""

import html
from functools import lru_cache

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from gmm_studio.data.reading import how_read
from gmm_studio.data.table import Table
from gmm_studio.gui import widgets
from gmm_studio.gui.actions.opening import Opening
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.widgets import button, column, plain_text, show_text
from gmm_studio.messages import language, tr
from gmm_studio.results.cells import cell_notes
from gmm_studio.study.notice import Notice
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.filters import Filters

LINKS = Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
MOST_LINES = 13  # of text; more scroll, so that the columns stay in view
MOST_NOTES = 2  # the report has them all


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

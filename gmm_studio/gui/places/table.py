"""Table: the data at full width."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget

from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.panels.notices import NoticeBox, Scope
from gmm_studio.gui.panels.rows import RowTable
from gmm_studio.gui.panels.source import SourceParts
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.widgets import HtmlView, check, column, row
from gmm_studio.messages import UserError, tr
from gmm_studio.results.blocks import Paragraph, as_html
from gmm_studio.results.worksheet import MOST_SHOWN_ROWS, Iteration, calculation, parameter_listing


class TablePlace(QWidget):
    """The rows, under what is said of them."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.setProperty("manual", "tables")
        self.source = source = SourceParts(self, actions.fits, actions.opening)
        self.notices = NoticeBox(actions.fits, Scope.DATA)
        self.rows = RowTable(actions.session)
        source.title.setWordWrap(False)
        source.title.setMaximumWidth(500)
        self.session = actions.session
        self.sheet = HtmlView(tr("The calculation"))
        self.redraw = Redraw(self.sheet, self.session, self._plan, self.sheet.show_html, 100)
        self.calculation = check(
            tr("The calculation"), tr("EM's next iteration from the playhead, row by row"), self._swap
        )
        self.pages = QStackedWidget()
        self.pages.addWidget(self.rows)
        self.pages.addWidget(self.sheet)
        head = row(source.title, source.reading, source.change, None, self.calculation, spacing=10)
        head.setStretchFactor(source.reading, 20)
        foot = row(source.status, None, source.leave, source.bring, source.unfilter)
        foot.setStretchFactor(source.status, 20)
        self.setLayout(
            column(head, source.decisions, source.meanings, self.notices, self.pages, foot, grow=self.pages, margin=8)
        )
        source.refresh()
        self.setFocusProxy(self.rows)

    def _swap(self, on: bool) -> None:
        self.pages.setCurrentWidget(self.sheet if on else self.rows)
        self.setFocusProxy(self.calculation if on else self.rows)  # which leaves the arrow keys to the playback

    def _plan(self) -> Callable[[], str]:
        run = self.session.shown.run
        place = int(self.session.player.position)

        def page() -> str:
            if not run:
                return as_html([Paragraph(tr("Fit first, and each step is explained here with its numbers."))])
            step = min(place, len(run.steps) - 1)
            try:
                iteration = Iteration.of(run, step, MOST_SHOWN_ROWS)
            except UserError as error:
                return as_html([Paragraph(str(error))])
            heading = Paragraph(tr("From iteration {i} to the next", i=run.steps[step].iteration), "heading")
            before = parameter_listing(iteration.parameters(iteration.before))
            return as_html([heading, Paragraph(iteration.legend, "note"), before, *calculation(iteration, most=30)])

        return page

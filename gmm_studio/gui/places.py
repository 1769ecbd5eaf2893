"""The three places of the window, and the bar that switches between them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QMenuBar,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from gmm_studio.gui import widgets
from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.cards.card import CardView
from gmm_studio.gui.panels.data import DataPanel, SourceParts
from gmm_studio.gui.panels.drawer import Drawer
from gmm_studio.gui.panels.invitations import InvitationBox
from gmm_studio.gui.panels.lesson import LessonBar
from gmm_studio.gui.panels.notices import NoticeBox, Scope
from gmm_studio.gui.panels.parameters import ParameterPanel
from gmm_studio.gui.panels.plot import PlotPanel
from gmm_studio.gui.panels.results import ResultPanel
from gmm_studio.gui.panels.rows import RowTable
from gmm_studio.gui.panels.timeline import Timeline
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits, foremost_lane, stop_work
from gmm_studio.gui.session.viewing import PLACES
from gmm_studio.gui.widgets import HtmlView, button, check, column, described, plain_text, row
from gmm_studio.messages import UserError, mark, tr
from gmm_studio.results.blocks import Card, Paragraph, as_html
from gmm_studio.results.cards import CARDS, card_of, cards_so_far, is_ticked, keys_for
from gmm_studio.results.subject import Subject
from gmm_studio.results.worksheet import MOST_SHOWN_ROWS, Iteration, calculation, parameter_listing

SIDE_WIDTHS = 214, 284  # with more, the plot would have under 40% of the smallest window
LESSON_ROOM = 150  # more on the right, while the left is put away
PRESENTING = 1.3  # the panels' growth with the type
PAGE_WIDTH = 1_120  # wider lines are hard to read
KEY = Qt.ItemDataRole.UserRole
PATIENCE_MS = 250  # quicker work shows no progress, which would only flicker


SAYING_MS = 10_000
PLACE_HINTS = {
    "table": mark("The data at full width, with filters (F6)"),
    "watch": mark("The plot and its timeline (F7)"),
    "results": mark("The tables and charts of the fit, which are also the report (F8)"),
}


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


class WatchPlace(QSplitter):
    """In a lesson and in presentation mode, the left side is there only for a task that needs it."""

    def __init__(self, actions: Actions, export_menu: QMenu, lesson_menu: QMenu, presenting: bool) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=2)
        self.session = session = actions.session
        self._presenting = presenting
        self._usual_sizes: list[int] = []  # during a lesson
        self._lessons = lessons = actions.lessons
        self.lesson = LessonBar(session, lessons)
        self.data = DataPanel(actions.fits, actions.opening)
        self.plot = PlotPanel(actions.fits)
        self.timeline = Timeline(actions.fits)
        self.drawer = Drawer(actions)
        self.parameters = ParameterPanel(actions.fits)
        self.result = ResultPanel(actions.fits, actions.analyst, export_menu, actions.exporting.labels)
        self.invitations = InvitationBox(actions.fits, lesson_menu)
        self.notices = NoticeBox(
            actions.fits, Scope.EVERYTHING, lambda: session.desk.in_lesson and not lessons.shows_notices
        )

        self.left = _side(column(self.data, grow=self.data, margin=7))
        self.plot.setMinimumSize(440, 200)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        centre = column(self.plot, self.timeline, self.drawer, grow=self.plot, spacing=3)
        centre.setContentsMargins(0, 0, 0, 3)
        panels = column(self.parameters, self.invitations, self.result, None, spacing=10)
        panels.setStretchFactor(self.result, 100)
        upper = _side(panels)
        right = column(self.lesson, upper, self.notices, self.result.buttons, grow=upper, margin=7)
        for part in (self.left, widgets.boxed(centre), widgets.boxed(right)):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        left_width, right_width = (round(width * (PRESENTING if presenting else 1)) for width in SIDE_WIDTHS)
        self.setSizes([left_width, 600, right_width])
        self.setFocusProxy(self.plot.plot)
        session.changed.connect(self.refresh)
        session.wanted.connect(self._wanted)
        for panel in (self.invitations, self.result, self.timeline, self.drawer):  # each may hide, once it has a place
            panel.refresh()
        self.refresh()

    def _wanted(self, key: str) -> None:
        if key == "playback" and self.isVisible():
            (self.plot.plot if self.plot.plot.isVisible() else self.timeline).setFocus(Qt.FocusReason.OtherFocusReason)

    def refresh(self) -> None:
        in_lesson = self.session.desk.in_lesson
        if in_lesson and not self._usual_sizes:
            self._usual_sizes = left, centre, right = self.sizes()
            self.setSizes([left, centre - LESSON_ROOM, right + LESSON_ROOM])
        self.left.setVisible(self._lessons.needs_the_columns if in_lesson else not self._presenting)
        if self._usual_sizes and not in_lesson:
            self.setSizes(self._usual_sizes)
            self._usual_sizes = []


def _side(layout: QBoxLayout) -> QScrollArea:
    area = widgets.scrolling(widgets.boxed(layout))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setMinimumWidth(layout.minimumSize().width())
    return area


class ResultsPlace(QWidget):
    """A card's widget is made when a run first has it."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self.session = session = actions.session
        self.setProperty("manual", "publishing")
        self.cards: dict[str, CardView] = {}
        self._wanted: str | None = None
        self.notices = NoticeBox(actions.fits, Scope.NOTHING)

        hint = tr("Tick the cards that the report is to have. Click a name to go to its card.")
        self.contents = described(QListWidget(), tr("In the report"), hint)
        self.contents.setProperty("kind", "contents")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for key, kind in CARDS.items():
            QListWidgetItem(tr(kind.title), self.contents).setData(KEY, key)
        self.contents.setFixedWidth(
            max(self.fontMetrics().horizontalAdvance(tr(kind.title)) for kind in CARDS.values()) + 44
        )
        self.contents.itemChanged.connect(self._ticked)
        self.contents.itemClicked.connect(lambda item: self.scroll_to(item.data(KEY)))
        self.contents.itemActivated.connect(lambda item: self.scroll_to(item.data(KEY)))
        self.report = button(
            tr("Report…"), tr("Save the ticked cards as one web page"), actions.exporting.report, "primary"
        )
        self.labels = button(tr("Labels…"), tr("Save the table with each row's group"), actions.exporting.labels)
        side = column(
            plain_text(tr("In the report"), "heading"), self.contents, self.labels, self.report, grow=self.contents
        )

        fit = button(tr("Fit"), tr("Run EM and watch it converge"), actions.fits.fit)
        find = button(tr("Find"), tr("Fit many models and compare them"), actions.fits.find_groups)
        self.waiting = plain_text(kind="faint")
        self.starters = widgets.boxed(row(fit, find))
        self.empty = widgets.framed("card", row(self.waiting, None, self.starters, margin=14))
        self.stack = column(self.empty, None, spacing=10)
        page = widgets.boxed(self.stack)
        page.setMaximumWidth(PAGE_WIDTH)
        page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        centred = row(None, page, None, spacing=0)
        centred.setStretchFactor(page, 1000)
        centred.setContentsMargins(0, 0, 6, 0)
        self.scroller = widgets.scrolling(widgets.boxed(centred))
        self.scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scroller.setAccessibleName(tr("Results"))
        self.scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        main = column(self.notices, self.scroller, grow=self.scroller)
        self.setLayout(row(side, main, grow=main, margin=7, spacing=8))
        self.setFocusProxy(self.scroller)
        self.redraw = Redraw(self, session, self._plan, self._show, 30, slow=True, key=self._depends_on)
        session.changed.connect(self.refresh)
        session.wanted.connect(self.scroll_to)
        self.refresh()

    def _depends_on(self) -> object:
        session = self.session
        study = session.study
        run = session.shown.finished
        return run and Subject.of(study, run, session.view), session.sweep, session.view, session.fitting.busy

    def _plan(self) -> Callable[[], list[Card]] | None:
        session = self.session
        sweep = session.sweep
        run = session.shown.finished
        if sweep and not (run and run.sweep is sweep):
            return partial(cards_so_far, sweep, session.view.criterion)
        if not run:
            return None
        subject = Subject.of(session.study, run, session.view)
        return lambda: [card_of(key, subject) for key in keys_for(subject)]

    def _show(self, cards: list[Card] | None) -> None:
        shown = {card.key: card for card in cards or ()}
        for place, key in enumerate(CARDS):
            self.contents.item(place).setHidden(key not in shown or not (shown[key].blocks or key == "kmeans"))
        self.empty.setVisible(not shown)
        for key, card in shown.items():
            if key not in self.cards:
                before = sum(other in self.cards for other in list(CARDS)[: list(CARDS).index(key)])
                self.cards[key] = CardView(key, self._actions)
                self.stack.insertWidget(1 + before, self.cards[key])
            self.cards[key].show_card(card)
        for key, view in self.cards.items():
            view.setVisible(key in shown and bool(shown[key].blocks or view.controls))
        if self._wanted in shown:
            QTimer.singleShot(0, self, partial(self.scroll_to, self._wanted))

    def scroll_to(self, key: str) -> None:
        """Or, if the card is not there yet, once it is."""
        if key in CARDS:
            view = self.cards.get(key)
            is_ready = view is not None and view.isVisible()
            self._wanted = None if is_ready else key
            if view and is_ready:
                self.stack.activate()
                self.scroller.verticalScrollBar().setValue(view.y())

    def _ticked(self, item: QListWidgetItem) -> None:
        key = item.data(KEY)
        study = self.session.study
        if is_ticked(key, study.cards) != (item.checkState() == Qt.CheckState.Checked):
            self.session.edit(replace(study, cards=study.cards ^ {key}))

    def refresh(self) -> None:
        session = self.session
        for place, key in enumerate(CARDS):
            is_on = is_ticked(key, session.study.cards)
            self.contents.item(place).setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        for control in (self.report, self.labels):
            control.setEnabled(session.shown.finished is not None)
        is_busy = session.fitting.busy or session.shown.finished is not None
        self.waiting.setText(tr("Working…") if is_busy else tr("Fit first, and the results appear here."))
        self.starters.setEnabled(session.can_fit and not is_busy)


class StatusLine(QWidget):
    """Shows the foremost job once it has taken long enough to be worth showing."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.said = plain_text(kind="faint")
        self.said.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._saying = QTimer(self, singleShot=True, interval=SAYING_MS)
        self._saying.timeout.connect(self.said.clear)
        self.session = fits.session
        self.what = plain_text()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(120, 8)
        self.bar.setAccessibleName(tr("Progress"))
        self.cancel = button(tr("Cancel"), tr("Stop this work (Esc)"), partial(stop_work, fits))
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self.setLayout(row(self.said, self.what, self.bar, self.cancel, grow=self.said))
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.refresh)
        self._was_busy = False
        for lane in self.session.lanes:
            lane.changed.connect(self.refresh)
            lane.progressed.connect(self.refresh)
        self.session.said.connect(self._say)
        self.refresh()

    def _say(self, text: str) -> None:
        self.said.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width()))
        self._saying.start()

    def refresh(self) -> None:
        lane = foremost_lane(self.session)
        if lane and not self._was_busy:
            self._patience.start()
        self._was_busy = lane is not None
        for part in (self.what, self.bar, self.cancel):
            part.setVisible(lane is not None and not self._patience.isActive())
        climbing = lane is self.session.fitting and bool(
            self.session.shown.live and not self.session.shown.live.fit.ending
        )
        progress = lane.progress if lane and not climbing else None
        self.what.setText(str(progress.what) if progress else tr("Fitting…") if climbing else "")
        known = progress is not None and progress.fraction is not None
        self.bar.setMaximum(1000 if known else 0)
        self.bar.setValue(round(1000 * (progress.fraction or 0)) if progress else 0)
        self.cancel.setEnabled(lane is not self.session.preparing)


class TopBar(QWidget):
    """Where the system has a menu bar of its own, the menus go there."""

    def __init__(self, menus: QMenuBar, fits: Fits) -> None:
        super().__init__()
        self.session = session = fits.session
        self.status = StatusLine(fits)
        self.places = {
            place: button(tr(title), tr(PLACE_HINTS[place]), partial(session.viewing.go_to, place), "place")
            for place, title in PLACES.items()
        }
        for tab in self.places.values():
            tab.setCheckable(True)
        menus.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        switch = widgets.framed("switch", row(*self.places.values(), spacing=0, margin=2))
        layout = row(menus, self.status, switch, grow=self.status, spacing=10)
        layout.setContentsMargins(0, 2, 7, 2)
        self.setLayout(layout)
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        for place, tab in self.places.items():
            tab.setChecked(place == self.session.interaction.place)

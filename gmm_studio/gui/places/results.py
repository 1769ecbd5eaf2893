"""Results: one scrolling page of cards, beside the list that says which of them the report has."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.cards.card import CardView
from gmm_studio.gui.panels.notices import NoticeBox, Scope
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.widgets import button, column, described, plain_text, row
from gmm_studio.messages import tr
from gmm_studio.results.blocks import Card
from gmm_studio.results.cards import CARDS, card_of, cards_so_far, is_ticked, keys_for
from gmm_studio.results.subject import Subject

PAGE_WIDTH = 1_120  # wider lines are hard to read
KEY = Qt.ItemDataRole.UserRole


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

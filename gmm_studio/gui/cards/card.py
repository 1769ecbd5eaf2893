"""One card: its title and buttons, its controls, its chart and its tables."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QUrl
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QSizePolicy, QToolTip

from gmm_studio.gui import theme
from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.cards.controls import CONTROLS
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import HtmlView, button, column, plain_text, row, set_kind, tip
from gmm_studio.messages import tr
from gmm_studio.mixture import ModelOptimum
from gmm_studio.render.layout import panels_size
from gmm_studio.results.blocks import Block, Card, Illustration, Listing, as_html
from gmm_studio.results.cards import CARDS
from gmm_studio.results.verdicts import scored_name
from gmm_studio.scene.charts.model_choice import charted, model_choice
from gmm_studio.scene.figures import FIGURES, for_results
from gmm_studio.scene.primitives import Figure

NEAR = 16  # screen points, within which a click finds a model
PIXELS_PER_MM = 3.4  # of a chart's height
LEAST_CHART_WIDTH = 270


class CardChart(Chart):
    """One of the scene's figures, of the end of the run."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(tr(FIGURES[key].title))
        self.session = session
        self.key = key
        self.redraw = Redraw(self, session, self._plan, self.show_figure, 30, slow=True, key=self._depends_on)

    def _depends_on(self) -> object:
        session = self.session
        study = session.study
        return (
            session.shown.finished,
            session.sweep,
            session.view,
            study.page,
            study.several,
            study.questions,
            self.size(),
        )

    def _plan(self) -> Callable[[], Figure] | None:
        request = self.session.plot_request()
        run = self.session.shown.finished
        if not request or not run or not FIGURES[self.key].possible(request, run):
            return None
        request = replace(for_results(request), style=self.session.study.page)
        make = partial(FIGURES[self.key].make, request, run)
        area = QRectF(self.rect())
        colours = theme.current()
        rough = self.width(), self.height()
        return lambda: make(panels_size(make(rough), area, colours))


class ModelChart(CardChart):
    """It fills while models are being compared, and a click on a point plays that model."""

    def __init__(self, fits: Fits) -> None:
        super().__init__(fits.session, "models")
        self.fits = fits
        self.clicked.connect(self._open)
        self.hovered.connect(self._hover)

    def _plan(self) -> Callable[[], Figure] | None:
        session = self.session
        sweep = session.sweep
        run = session.shown.finished
        if not sweep or not sweep.ranked():
            return None
        return partial(model_choice, sweep, session.view, run if run and run.sweep is sweep else None)

    def _nearest(self, at: QPointF) -> tuple[ModelOptimum, float] | None:
        """With its score."""
        session = self.session
        if not session.sweep or not self.frames or not (frame := self.frames[0]):
            return None
        scores = charted(session.sweep, session.view, session.shown.finished)
        gaps = {optimum: (frame.point(optimum.k, score) - at).manhattanLength() for optimum, score in scores.items()}
        nearest = min(gaps, key=lambda optimum: round(gaps[optimum], 1), default=None)
        return (nearest, scores[nearest]) if nearest and gaps[nearest] < NEAR else None

    def _hover(self, _: int, at: QPointF) -> None:
        found = self._nearest(at)
        sweep = self.session.sweep
        text = tip(scored_name(*found, sweep, self.session.view.criterion)) if found and sweep else ""
        QToolTip.showText(self.mapToGlobal(at).toPoint(), text, self)

    def _open(self, _: int, at: QPointF) -> None:
        if found := self._nearest(at):
            self.fits.pick(found[0])


class Prose(HtmlView):
    """As tall as its text, so that only the page scrolls. A table that is too wide scrolls sideways."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.document().setDocumentMargin(0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)

    def _fit_height(self) -> None:
        size = self.document().size()
        bar = self.horizontalScrollBar().sizeHint().height() if size.width() > self.viewport().width() + 1 else 0
        self.setFixedHeight(round(size.height()) + bar + 2)

    def show_blocks(self, parts: tuple[Block, ...]) -> None:
        self.show_html(as_html(parts))
        self.setVisible(bool(parts))

    def natural_width(self, parts: tuple[Block, ...]) -> int:
        """Of the tables alone, with no line broken."""
        document = QTextDocument(defaultFont=self.font(), defaultStyleSheet=self.document().defaultStyleSheet())
        document.setHtml(as_html(part for part in parts if isinstance(part, Listing)))
        return round(document.idealWidth())


class CardView(QFrame):
    """A card has at most one chart, with any blocks before it and after it."""

    def __init__(self, key: str, actions: Actions) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setProperty("manual", "groups" if key == "models" else "publishing")
        self._actions = actions
        self.card = Card(key, tr(CARDS[key].title), ())
        self.chart: CardChart | None = None
        self._beside = 0  # the width that the tables need beside the chart; 0 if they go under it
        self.controls = CONTROLS[key](actions) if key in CONTROLS else None
        exporting = actions.exporting
        hint = tr("Copy the tables and words, to paste into a word processor or a spreadsheet")
        self.copy = button(tr("Copy"), hint, lambda: exporting.copy_card(self.card), "quiet")
        self.menu = QMenu(self)
        self.export_tables = self.menu.addAction(tr("Tables…"), lambda: exporting.card(self.card))
        self.export_figure = self.menu.addAction(tr("Figure…"), self._export_figure)
        self.export = button(tr("Export"), tr("Save this card's tables or its figure"), self.menu, "quiet")
        self.before = Prose(self.card.title)
        self.after = Prose(self.card.title)
        self.before.anchorClicked.connect(self._follow)
        self.after.anchorClicked.connect(self._follow)
        self.pair = row(column(self.after, None), spacing=14)
        self.title = plain_text(self.card.title, "title")
        head = row(self.title, None, self.copy, self.export, spacing=2)
        self.top = column(head, *filter(None, [self.controls]), spacing=8)
        self.setLayout(column(self.top, self.before, self.pair, margin=14, spacing=8))
        self._fill()

    def _export_figure(self) -> None:
        assert self.chart
        self._actions.exporting.figure(self.chart.key)

    def _follow(self, link: QUrl) -> None:
        """A click on a row of a table shows that row of the data, or that grouping or model."""
        session = self._actions.session
        if link.scheme() == "row":
            session.viewing.select(np.array([int(link.path())]))
            session.viewing.go_to("table")
        elif link.scheme() == "grouping" and session.sweep:
            self._actions.fits.pick_grouping(session.sweep.grouping_into(int(link.path())))
        elif (run := session.shown.finished) and run.sweep:
            optimum = run.sweep.optima[int(link.path())]
            if optimum.model != run.fit.model:
                self._actions.fits.pick(optimum)

    def show_card(self, card: Card) -> None:
        if card != self.card:
            self.card = card
            self._fill()

    def _fill(self) -> None:
        parts = self.card.blocks
        place = next((place for place, part in enumerate(parts) if isinstance(part, Illustration)), len(parts))
        self.before.show_blocks(parts[:place])
        self.after.show_blocks(parts[place + 1 :])
        self._beside = 0
        chart = parts[place] if place < len(parts) else None
        if isinstance(chart, Illustration):
            self._chart_for(chart.figure).setFixedHeight(round(chart.height_mm * PIXELS_PER_MM))
            self._beside = self.after.natural_width(parts[place + 1 :]) if chart.beside else 0
        if self.chart:
            self.chart.setVisible(chart is not None)
        has_words = any(not isinstance(part, Illustration) for part in parts)
        self.copy.setEnabled(has_words)
        self.export.setEnabled(bool(parts))
        self.export_tables.setVisible(has_words)
        self.export_figure.setVisible(chart is not None)
        self._ask("" if parts else CARDS[self.card.key].question)
        self._arrange()

    def _ask(self, question: str) -> None:
        """With nothing to show, the card is one line: a question, and the control that answers it."""
        self.title.setText(tr(question) if question else self.card.title)
        set_kind(self.title, "" if question else "title")
        self.top.setDirection(QBoxLayout.Direction.LeftToRight if question else QBoxLayout.Direction.TopToBottom)
        if self.controls:
            self.top.setStretchFactor(self.controls, bool(question))
        self.copy.setVisible(not question)
        self.export.setVisible(not question)

    def _chart_for(self, figure: str) -> CardChart:
        if not self.chart:
            actions = self._actions
            self.chart = ModelChart(actions.fits) if figure == "models" else CardChart(actions.session, figure)
            self.pair.insertLayout(0, column(self.chart, None), 1)
        self.chart.key = figure
        return self.chart

    def _arrange(self) -> None:
        width = max(self._beside, LEAST_CHART_WIDTH)
        fits = self._beside and width + LEAST_CHART_WIDTH + 44 <= self.width()
        self.pair.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)
        self.after.setMinimumWidth(width if fits else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

"""The chart on a card."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QToolTip

from gmm_studio.gui import theme
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import tip
from gmm_studio.messages import tr
from gmm_studio.mixture import ModelOptimum
from gmm_studio.render.layout import panels_size
from gmm_studio.results.verdicts import scored_name
from gmm_studio.scene.charts.model_choice import charted, model_choice
from gmm_studio.scene.figures import FIGURES, for_results
from gmm_studio.scene.primitives import Figure

NEAR = 16  # screen points, within which a click finds a model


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

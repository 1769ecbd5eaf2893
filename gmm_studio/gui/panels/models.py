"""The tab that finds the number of groups."""

from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QToolTip, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.plots.chart import Chart
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.redraw import Redraw
from gmm_studio.gui.widgets import Chooser, button, column, plain_text, row, show_text, spin
from gmm_studio.messages import tr
from gmm_studio.mixture.selection import Candidate
from gmm_studio.results.verdicts import model_name, verdict
from gmm_studio.scene.charts import model_choice
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.run import ranked
from gmm_studio.study.settings import MOST_COMPONENTS


class ModelPanel(QWidget):
    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = fits.session
        self.setProperty("manual", "fitting")
        self.highest = spin(tr("Up to"), tr("The most groups to try"), 2, MOST_COMPONENTS, lambda _: None, 9)
        self.every = widgets.check(tr("All shapes"), tr("Try every shape, not just the chosen one"), lambda _: None)
        self.every.setChecked(True)
        self.go = button(tr("Find the number of groups"), tr("Fit every model and compare them"), self._sweep)
        hint = tr("BIC charges for each parameter. ICL also charges for overlap. AIC charges least.")
        criteria = [(name, name.upper()) for name in ("bic", "icl", "aic")]
        self.criterion = Chooser(tr("Criterion"), hint, lambda name: self.session.look(criterion=name), criteria).snug()
        self.verdict = plain_text(kind="heading", wrap=True)
        self.models = Chooser(
            tr("Models"), tr("Every model, best first. Choose one to see it, or click its point."), self._open
        )
        self.chart = Chart(
            tr("Number of groups"),
            tr("More groups always fit better, so each model is charged for its size. The lowest score wins."),
        )
        self.chart.clicked.connect(lambda _, at: self._open(self._nearest(at)))
        self.chart.hovered.connect(self._hover)
        controls = row(self.go, plain_text(tr("Up to")), self.highest, self.every, None, self.criterion)
        self.setLayout(
            column(
                widgets.framed(
                    "paper", column(controls, self.verdict, self.chart, self.models, grow=self.chart, margin=6)
                )
            )
        )
        self.redraw = Redraw(self, self.session, self._plan, self.chart.show_figure, wait=80)

    def _sweep(self) -> None:
        self.highest.interpretText()
        self.fits.sweep(self.highest.value(), self.every.isChecked())

    def _title(self, one: Candidate) -> str:
        assert self.session.prepared
        criterion = self.session.view.criterion
        score = getattr(one.criteria, criterion)
        return f"{model_name(one, self.session.prepared.data.d)}: {criterion.upper()} {score:.1f}"

    def _plan(self) -> Callable[[], Figure] | None:
        session = self.session
        comparison = session.comparison
        criterion = session.view.criterion
        run = session.run
        order = ranked(comparison, criterion) if comparison else []
        done = bool(comparison and run and run.comparison is comparison) or not session.fitting.busy
        self.criterion.pick(criterion)
        self.go.setEnabled(bool(session.prepared))
        show_text(self.verdict, verdict(comparison, criterion) if comparison else "")
        self.models.setVisible(bool(order) and done)
        self.models.offer((one, self._title(one)) for one in order if done)
        self.models.pick(next((one for one in order if run and (one.k, one.family) == (run.fit.k, run.family)), None))
        return (lambda: model_choice(comparison, criterion, run if done else None)) if comparison and order else None

    def _nearest(self, at: QPointF) -> Candidate | None:
        comparison = self.session.comparison
        criterion = self.session.view.criterion
        if not comparison or not self.chart.frames or not (frame := self.chart.frames[0]):
            return None
        gaps = {
            one: (frame.point(one.k, getattr(one.criteria, criterion)) - at).manhattanLength()
            for one in ranked(comparison, criterion)
        }
        nearest = min(gaps, key=lambda one: round(gaps[one], 1), default=None)
        return nearest if nearest and gaps[nearest] < 16 else None

    def _hover(self, _: int, at: QPointF) -> None:
        one = self._nearest(at)
        QToolTip.showText(
            self.chart.mapToGlobal(at).toPoint(), widgets.tip(self._title(one)) if one else "", self.chart
        )

    def _open(self, candidate: Candidate | None) -> None:
        if candidate:
            self.fits.pick(candidate)
            self.session.wanted.emit("plot")

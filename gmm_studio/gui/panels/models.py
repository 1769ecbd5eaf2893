"""The tab that finds the number of groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QToolTip, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.plots.chart import Chart
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.redraw import Redraw
from gmm_studio.gui.widgets import Chooser, button, column, plain_text, row, set_quietly, show_text, spin
from gmm_studio.messages import tr
from gmm_studio.mixture.search.parts import Part
from gmm_studio.mixture.search.sweep import Candidate
from gmm_studio.results.verdicts import model_name, verdict_sentences
from gmm_studio.scene.charts.model_choice import charted, model_choice
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.settings import MOST_COMPONENTS
from gmm_studio.study.sweeps import Sweep


class ModelPanel(QWidget):
    """The plan for Find, its verdict, and the chart of every model."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = fits.session
        self.setProperty("manual", "groups")
        self.go = button(tr("Find"), tr("Fit many models and compare them"), self._find)
        self.highest = spin(tr("Up to"), tr("The most bells to try"), 1, MOST_COMPONENTS, self._set_highest)
        self.every = widgets.check(
            tr("All shapes"),
            tr("Try every shape, not just the chosen one"),
            lambda on: self._plan_with(every_family=on),
        )
        self.explore = widgets.check(
            tr("Beyond normal bells"),
            tr("Also try heavy tails, fitted scales and a background, and join bells that trace one shape"),
            lambda on: self._plan_with(explore=frozenset(Part if on else ())),
        )
        hint = tr("BIC charges for each parameter. ICL also charges for overlap. AIC charges least.")
        criteria = [(name, name.upper()) for name in ("bic", "icl", "aic")]
        self.criterion = Chooser(tr("Criterion"), hint, lambda name: self.session.look(criterion=name), criteria).snug()
        self.verdict = plain_text(kind="heading", wrap=True)
        self.caveats = plain_text(wrap=True)
        self.models = Chooser(
            tr("Models"), tr("Every model, best first. Choose one to see it, or click its point."), self._open
        )
        self.chart = Chart(
            tr("Number of groups"),
            tr("More groups always fit better, so each model is charged for its size. The lowest score wins."),
        )
        self.chart.clicked.connect(lambda _, at: self._open(self._nearest(at)))
        self.chart.hovered.connect(self._hover)
        controls = row(self.go, plain_text(tr("Up to")), self.highest, self.every, self.explore, None, self.criterion)
        body = column(
            controls, self.verdict, self.caveats, self.chart, self.models, grow=self.chart, margin=6, spacing=4
        )
        self.setLayout(column(widgets.framed("paper", body)))
        self.redraw = Redraw(self, self.session, self._plan, self.chart.show_figure, wait=80)
        self.session.changed.connect(self.refresh)
        self.refresh()

    def _plan_with(self, **changes: Any) -> None:
        study = self.session.study
        self.session.edit(replace(study, plan=replace(study.plan, **changes)), merge=self)

    def _set_highest(self, highest: int) -> None:
        self._plan_with(highest=highest, lowest=min(self.session.study.plan.lowest, highest))

    def _find(self) -> None:
        self.highest.interpretText()
        self.fits.find_groups()

    def refresh(self) -> None:
        plan = self.session.study.plan
        set_quietly(self.highest, plan.highest)
        self.every.setChecked(plan.every_family)
        self.explore.setChecked(plan.is_find)
        self.criterion.pick(self.session.view.criterion)
        self.go.setEnabled(bool(self.session.shown.prepared))

    def _title(self, one: Candidate, sweep: Sweep) -> str:
        criterion = self.session.view.criterion
        return f"{model_name(one, sweep)}: {criterion.upper()} {one.score(criterion):.1f}"

    def _plan(self) -> Callable[[], Figure] | None:
        session = self.session
        sweep = session.sweep
        criterion = session.view.criterion
        run = session.shown.run
        answer, *caveats = [*filter(None, verdict_sentences(sweep, criterion))] if sweep else [""]
        show_text(self.verdict, answer)
        show_text(self.caveats, " ".join(caveats))
        order = sweep.ranked(criterion) if sweep else []
        done = bool(sweep and run and run.sweep is sweep) or not session.fitting.busy
        self.models.setVisible(bool(order) and done)
        if not sweep or not order:
            return None
        self.models.offer((one, self._title(one, sweep)) for one in order if done)
        self.models.pick(next((one for one in order if run and one.model == run.fit.model), None))
        return partial(model_choice, sweep, criterion, run if done else None)

    def _nearest(self, at: QPointF) -> Candidate | None:
        sweep = self.session.sweep
        criterion = self.session.view.criterion
        if not sweep or not self.chart.frames or not (frame := self.chart.frames[0]):
            return None
        gaps = {
            one: (frame.point(one.k, one.score(criterion)) - at).manhattanLength() for one in charted(sweep, criterion)
        }
        nearest = min(gaps, key=lambda one: round(gaps[one], 1), default=None)
        return nearest if nearest and gaps[nearest] < 16 else None

    def _hover(self, _: int, at: QPointF) -> None:
        one = self._nearest(at)
        sweep = self.session.sweep
        text = widgets.tip(self._title(one, sweep)) if one and sweep else ""
        QToolTip.showText(self.chart.mapToGlobal(at).toPoint(), text, self.chart)

    def _open(self, candidate: Candidate | None) -> None:
        if candidate:
            self.fits.pick(candidate)
            self.session.wanted.emit("plot")

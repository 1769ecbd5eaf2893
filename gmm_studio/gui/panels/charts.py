"""The tabs that are one chart or one page each."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.panels.answers import cutoff_html
from gmm_studio.gui.plots.chart import Chart
from gmm_studio.gui.session.redraw import Redraw
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, HtmlView, column, plain_text, row
from gmm_studio.messages import language, tr
from gmm_studio.mixture.em.scales import carried
from gmm_studio.results.markup import table_html, tag
from gmm_studio.results.tables import method_comparison
from gmm_studio.results.verdicts import fit_verdict
from gmm_studio.scene.charts.profile import profile
from gmm_studio.scene.charts.quantiles import MOST_PANELS, quantiles
from gmm_studio.scene.charts.timeline import likelihood, traces
from gmm_studio.scene.page import Page
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.run import Run


class RunChart(Chart):
    """A chart of the run on show."""

    def __init__(self, session: Session, name: str, make: Callable[[PlotRequest, Run], Figure], wait: int = 40) -> None:
        super().__init__(name, tr("Fit first, and this chart appears."))
        self.session = session
        self._make = make
        self.redraw = Redraw(self, session, self._plan, self.show_figure, wait)

    def _plan(self) -> Callable[[], Figure] | None:
        request = self.session.plot_request()
        return partial(self._make, request, request.run) if request and request.run else None


class Timeline(RunChart):
    """A chart by iteration, on which a click moves the playhead."""

    def __init__(self, session: Session, name: str, make: Callable[[PlotRequest, Run], Figure]) -> None:
        super().__init__(session, name, make)
        self.setProperty("manual", "learning")
        self.setToolTip(tr("Click to go to that iteration"))
        self.clicked.connect(self._seek)
        self.dragged.connect(self._seek)

    def _seek(self, place: int, at: QPointF) -> None:
        run = self.session.shown.run
        frame = self.frames[place]
        if run and frame:
            wanted = frame.to_data(at)[0]
            self.session.player.seek(min(range(len(run.steps)), key=lambda i: abs(run.steps[i].iteration - wanted)))


def likelihood_chart(request: PlotRequest, run: Run) -> Figure:
    assert request.snapshot
    figure = likelihood(run, request.ghosts, None if request.draft else request.snapshot.step)
    return Page(y_title="log L").dressed(figure)  # the strip is too low for the long name


def trace_charts(request: PlotRequest, run: Run) -> Figure:
    request = replace(request, draft=None)
    assert request.snapshot
    figure = traces(run, request.palette, request.view.x % run.mixture.d, request.snapshot.step)
    return Figure(tuple(scene and replace(scene, legend=()) for scene in figure.scenes), 4)


def profile_chart(request: PlotRequest, run: Run) -> Figure:
    request = replace(request, draft=None)
    assert request.snapshot
    return profile(
        run,
        request.palette,
        carried(request.snapshot.curves, request.projections.prepared.transforms, run.prepared.transforms),
    )


@lru_cache(maxsize=1)
def _quantiles(run: Run, first: int, language: str) -> Figure:
    return quantiles(run, first)


class QuantilePanel(QWidget):
    """Does it fit? While it is open, the session wants the simulated band."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("manual", "publishing")
        self.verdict = plain_text(kind="heading", wrap=True)
        self.pages = Chooser(
            tr("Columns"), tr("Which columns to show"), lambda first: session.look(first_quantile=first)
        )
        self.chart = RunChart(session, tr("Does it fit?"), self._chart, 150)
        head = row(self.verdict, self.pages.snug(), grow=self.verdict, margin=6)
        self.setLayout(column(widgets.framed("paper", column(head, self.chart, grow=self.chart, spacing=0))))
        session.changed.connect(self.refresh)
        self.refresh()

    @staticmethod
    def _chart(request: PlotRequest, run: Run) -> Figure:
        return _quantiles(run, request.view.first_quantile % run.mixture.d, language())

    def refresh(self) -> None:
        shown = self.session.shown
        names = shown.prepared.columns if shown.prepared else ()
        pages = {first: names[first : first + MOST_PANELS] for first in range(0, len(names), MOST_PANELS)}
        self.pages.offer((first, f"{own[0]} … {own[-1]}") for first, own in pages.items())
        self.pages.pick(self.session.view.first_quantile)
        self.pages.setVisible(len(pages) > 1)
        if shown.run and shown.run.analyses.check:
            self.verdict.setText(fit_verdict(shown.run))
        else:
            self.verdict.setText(tr("Simulating tables from the fit…") if self.session.analysing.has("check") else "")

    def showEvent(self, event: QShowEvent) -> None:
        self.session.interact(checking_fit=True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.interact(checking_fit=False)


class RunPage(HtmlView):
    """A page about the finished run."""

    def __init__(self, session: Session, name: str, make: Callable[[Session, Run], Callable[[], str]]) -> None:
        super().__init__(name)
        self.session = session
        self._make = make
        self.redraw = Redraw(self, session, self._plan, self.show_html, 30)

    def _plan(self) -> Callable[[], str]:
        run = self.session.shown.finished
        return (
            self._make(self.session, run) if run else partial(tag, "i", tr("Fit first, and the answers appear here."))
        )


def cutoff_page(session: Session, run: Run) -> Callable[[], str]:
    return partial(cutoff_html, run, session.view)


@lru_cache(maxsize=1)
def _comparison(run: Run, truth: str | None, language: str) -> str:
    return table_html(method_comparison(run, truth)) if run.kmeans else ""


def comparison_page(session: Session, run: Run) -> Callable[[], str]:
    return partial(_comparison, run, session.study.truth, language())

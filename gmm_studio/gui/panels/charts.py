"""The tabs that are one chart or one page each."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from gmm_studio.export.markup import table_html, tag
from gmm_studio.export.tables import method_comparison
from gmm_studio.gui.panels.answers import cutoff_html
from gmm_studio.gui.plots.chart import Chart
from gmm_studio.gui.session.redraw import Redraw
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, Page, column, row
from gmm_studio.messages import tr
from gmm_studio.scene import charts
from gmm_studio.scene import page as pages
from gmm_studio.scene.plots import Shot
from gmm_studio.scene.primitives import Sheet
from gmm_studio.study.run import Run


class RunChart(Chart):
    """A chart of the run on show."""

    def __init__(self, session: Session, name: str, make: Callable[[Shot, Run], Sheet], wait: int = 40) -> None:
        super().__init__(name, tr("Fit first, and this chart appears."))
        self.session, self._make = session, make
        self.redraw = Redraw(self, session, self._plan, self.show_sheet, wait)

    def _plan(self) -> Callable[[], Sheet] | None:
        shot = self.session.shot()
        return partial(self._make, shot, shot.run) if shot and shot.run else None


class Timeline(RunChart):
    """A chart by iteration, on which a click moves the playhead."""

    def __init__(self, session: Session, name: str, make: Callable[[Shot, Run], Sheet]) -> None:
        super().__init__(session, name, make)
        self.setProperty("manual", "learning")
        self.setToolTip(tr("Click to go to that iteration"))
        self.clicked.connect(self._seek)
        self.dragged.connect(self._seek)

    def _seek(self, place: int, at: QPointF) -> None:
        run, frame = self.session.run, self.frames[place]
        if run and frame:
            wanted = frame.to_data(at)[0]
            self.session.player.seek(min(range(len(run.steps)), key=lambda i: abs(run.steps[i].iteration - wanted)))


def likelihood(shot: Shot, run: Run) -> Sheet:
    assert shot.moment
    sheet = charts.likelihood(run, shot.ghosts, None if shot.draft else shot.moment.step)
    return pages.Page(y_label="log L").dressed(sheet)  # the strip is too low for the long name


def traces(shot: Shot, run: Run) -> Sheet:
    shot = replace(shot, draft=None)
    assert shot.moment
    sheet = charts.traces(run, shot.palette, shot.view.x % run.fit.d, shot.moment.step)
    return Sheet(tuple(scene and replace(scene, legend=()) for scene in sheet.scenes), 4)


def profile(shot: Shot, run: Run) -> Sheet:
    shot = replace(shot, draft=None)
    assert shot.moment
    return charts.profile(run, shot.palette, shot.moment.curves)


@lru_cache(maxsize=1)
def _quantiles(run: Run, first: int, language: str) -> Sheet:
    return charts.quantiles(run, first)


class QuantilePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("manual", "publishing")
        self.pages = Chooser(
            tr("Columns"), tr("Which columns to show"), lambda first: session.look(first_quantile=first)
        ).snug()
        self.chart = RunChart(
            session,
            tr("Does it fit?"),
            lambda shot, run: _quantiles(run, shot.view.first_quantile % run.fit.d, tr("en")),
            150,
        )
        self.setLayout(column(row(self.pages, None), self.chart, grow=self.chart, spacing=0))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        names = self.session.prepared.columns if self.session.prepared else ()
        pages = [
            (first, names[first : first + charts.MOST_PANELS]) for first in range(0, len(names), charts.MOST_PANELS)
        ]
        self.pages.offer((first, f"{shown[0]} … {shown[-1]}") for first, shown in pages)
        self.pages.pick(self.session.view.first_quantile)
        self.pages.setVisible(len(pages) > 1)


class RunPage(Page):
    """A page about the finished run."""

    def __init__(self, session: Session, name: str, make: Callable[[Session, Run], Callable[[], str]]) -> None:
        super().__init__(name)
        self.session, self._make = session, make
        self.redraw = Redraw(self, session, self._plan, self.show_html, 30)

    def _plan(self) -> Callable[[], str]:
        run = self.session.result
        return (
            self._make(self.session, run) if run else partial(tag, "i", tr("Fit first, and the answers appear here."))
        )


def cutoffs(session: Session, run: Run) -> Callable[[], str]:
    return partial(cutoff_html, run, session.view)


@lru_cache(maxsize=1)
def _methods(run: Run, truth: str | None, language: str) -> str:
    return table_html(method_comparison(run, truth)) if run.kmeans else ""


def methods(session: Session, run: Run) -> Callable[[], str]:
    return partial(_methods, run, session.study.truth, tr("en"))

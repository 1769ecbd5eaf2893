"""What opens under the timeline on request: Explain, One row, Traces, Other fits and the two methods."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QListWidget, QSizePolicy, QStackedWidget, QWidget

from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.panels.explain import ExplainPanel, RowPage
from gmm_studio.gui.panels.gallery import Gallery
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.session.viewing import DRAWERS
from gmm_studio.gui.widgets import HtmlView, described, row
from gmm_studio.messages import language, tr
from gmm_studio.results.blocks import table_html, tag
from gmm_studio.results.tables import method_comparison
from gmm_studio.scene.charts.timeline import traces
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.runs.run import Run

LINES = 12.5  # its height, in lines of text


class Traces(Chart):
    """Charts by iteration, on which a click moves the playhead."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("Traces"), tr("Fit first, and this chart appears."))
        self.session = session
        self.setToolTip(tr("Click to go to that iteration"))
        self.redraw = Redraw(self, session, self._plan, self.show_figure, 40)
        self.clicked.connect(self._seek)
        self.dragged.connect(self._seek)

    def _plan(self) -> Callable[[], Figure] | None:
        request = self.session.plot_request()
        return partial(_traces, replace(request, draft=None)) if request and request.run else None

    def _seek(self, place: int, at: QPointF) -> None:
        run = self.session.shown.run
        frame = self.frames[place]
        if run and frame:
            wanted = frame.to_data(at)[0]
            self.session.player.seek(min(range(len(run.steps)), key=lambda i: abs(run.steps[i].iteration - wanted)))


def _traces(request: PlotRequest) -> Figure:
    run = request.run
    assert run and request.snapshot
    now = request.snapshot.step
    scenes = traces(run, request.palette, request.view.columns(run.mixture.d)[0], now).scenes
    untitled = tuple(scene and replace(scene, x=replace(scene.x, title="")) for scene in scenes)
    return Figure(untitled, len(scenes), legend_place="none")


@lru_cache(maxsize=1)
def _comparison(run: Run, truth: str | None, language: str) -> str:
    return table_html(method_comparison(run, truth))


class MethodsPage(HtmlView):
    """EM set against K-Means, in words."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("EM and K-Means"))
        self.session = session
        self.redraw = Redraw(self, session, self._plan, self.show_html, 30)

    def _plan(self) -> Callable[[], str]:
        run = self.session.shown.finished
        if run and run.kmeans:
            return partial(_comparison, run, self.session.study.truth, language())
        if run and not run.mixture.d:
            return partial(tag, "i", tr("K-Means needs measurements, and these are only categories."))
        return partial(tag, "i", tr("Fit with K-Means overlaid, and the two are compared here."))


class Drawer(QWidget):
    """Each page is made when it is first opened."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.session = session = actions.session
        self.setProperty("manual", "learning")
        self._makers: dict[str, Callable[[], QWidget]] = {
            "explain": lambda: ExplainPanel(session, partial(actions.helping.manual, "m-step")),
            "row": lambda: RowPage(session),
            "traces": lambda: Traces(session),
            "gallery": lambda: Gallery(actions.fits),
            "methods": lambda: MethodsPage(session),
        }
        self.pages: dict[str, QWidget] = {}
        self.list = described(QListWidget(), tr("Explain"), tr("What to show under the timeline"))
        self.list.setProperty("kind", "contents")
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.addItems([tr(title) for title in DRAWERS.values()])
        self.list.setFixedWidth(max(self.fontMetrics().horizontalAdvance(tr(title)) for title in DRAWERS.values()) + 24)
        self.list.currentRowChanged.connect(self._chosen)
        self.stack = QStackedWidget()
        self.setLayout(row(self.list, self.stack, grow=self.stack, spacing=2))
        self.setFixedHeight(round(LINES * min(self.fontMetrics().height(), 17)))
        self.hide()
        session.changed.connect(self.refresh)

    def _chosen(self, place: int) -> None:
        if self.session.interaction.drawer not in (None, key := list(DRAWERS)[place]):
            self.session.viewing.interact(drawer=key)

    def refresh(self) -> None:
        key = self.session.interaction.drawer
        self.setVisible(key is not None)
        if not key:
            return
        if key not in self.pages:
            self.pages[key] = page = self._makers[key]()
            page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.stack.addWidget(page)
        self.stack.setCurrentWidget(self.pages[key])
        self.list.setCurrentRow(list(DRAWERS).index(key))

"""The middle of the window: the notice, the large views, the playback controls and the small views."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QTabWidget, QWidget

from gmm_studio.gui import widgets
from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.panels import charts
from gmm_studio.gui.panels.answers import AnswerPanel
from gmm_studio.gui.panels.compare import ComparePanel
from gmm_studio.gui.panels.explain import ExplainPanel, RowPage
from gmm_studio.gui.panels.gallery import Gallery
from gmm_studio.gui.panels.lesson import LessonBar
from gmm_studio.gui.panels.models import ModelPanel
from gmm_studio.gui.panels.notices import NoticeBar
from gmm_studio.gui.panels.plot import PlotPanel
from gmm_studio.gui.panels.transport import Transport
from gmm_studio.gui.widgets import column
from gmm_studio.messages import tr

TALL_TABS = {
    "explain": 13.5,
    "row": 13.5,
    "gallery": 15,
    "methods": 16,
    "traces": 12.5,
    "cutoffs": 12,
}  # in lines of text


class Tabs(QTabWidget):
    """Pages known by a key."""

    def __init__(self, pages: dict[str, tuple[str, QWidget]]) -> None:
        super().__init__(documentMode=True)
        self.keys = list(pages)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title, page in pages.values():
            page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.addTab(page, title)

    @property
    def key(self) -> str:
        return self.keys[self.currentIndex()]

    def offer(self, key: str, on: object) -> None:
        if self.isTabVisible(self.keys.index(key)) != bool(on):
            if not on and self.key == key:
                self.setCurrentIndex(0)
            self.setTabVisible(self.keys.index(key), bool(on))


class Centre(QWidget):
    """Tabs come and go with what there is to show."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.session = session = actions.session
        self.lessons = actions.lessons
        fits = actions.fits
        self.notices = NoticeBar(fits)
        self.lesson = LessonBar(session, self.lessons)
        self.plot = PlotPanel(session)
        self.compare = ComparePanel(session)
        self.models = ModelPanel(fits)
        self.answers = AnswerPanel(actions.analyst)
        self.quantiles = charts.QuantilePanel(session)
        self.profile = charts.RunChart(session, tr("Profile"), charts.profile_chart)
        self.above = Tabs(
            {
                "plot": (tr("Plot"), self.plot),
                "compare": (tr("Compare"), self.compare),
                "models": (tr("Number of groups"), self.models),
                "answers": (tr("Answers"), self.answers),
                "profile": (tr("Profile"), self.profile),
                "quantiles": (tr("Does it fit?"), self.quantiles),
            }
        )
        self.transport = Transport(session)
        self.likelihood = charts.Timeline(session, tr("Log-likelihood"), charts.likelihood_chart)
        self.traces = charts.Timeline(session, tr("Traces"), charts.trace_charts)
        self.explain = ExplainPanel(session, partial(actions.helping.manual, "m-step"))
        self.row = RowPage(session)
        self.gallery = Gallery(fits)
        self.cutoffs = charts.RunPage(session, tr("Cut-offs"), charts.cutoff_page)
        self.methods = charts.RunPage(session, tr("EM beside K-Means"), charts.comparison_page)
        self.below = Tabs(
            {
                "likelihood": (tr("Likelihood"), self.likelihood),
                "explain": (tr("Explain"), self.explain),
                "row": (tr("One row"), self.row),
                "traces": (tr("Traces"), self.traces),
                "gallery": (tr("Other fits"), self.gallery),
                "cutoffs": (tr("Cut-offs"), self.cutoffs),
                "methods": (tr("EM beside K-Means"), self.methods),
            }
        )
        self.split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.split.addWidget(self.above)
        self.split.addWidget(widgets.boxed(column(self.transport, self.below, grow=self.below, spacing=2)))
        self.split.setStretchFactor(0, 1)
        self._lines = {"likelihood": 11.5} | TALL_TABS
        self.split.setSizes([1000, self._height()])
        self.above.setMinimumSize(360, 200)
        self.setLayout(column(self.lesson, self.notices, self.split, grow=self.split, margin=2, spacing=3))
        self.above.currentChanged.connect(self._above_changed)
        self.below.currentChanged.connect(self._below_changed)
        self.split.splitterMoved.connect(self._dragged)
        session.wanted.connect(self.bring_forward)
        session.changed.connect(self.refresh)
        self._threshold = session.view.threshold
        self.refresh()

    def _height(self) -> int:
        return round(self._lines[self.below.key] * min(self.fontMetrics().height(), 17))

    def _dragged(self) -> None:
        self._lines[self.below.key] = self.split.sizes()[1] / min(self.fontMetrics().height(), 17)

    def _below_changed(self) -> None:
        """Each small view gets the height that it needs, or that the user last gave it."""
        if self.isVisible():
            self.split.setSizes([sum(self.split.sizes()) - self._height(), self._height()])

    def _above_changed(self) -> None:
        self.refresh()
        if self.above.key == "compare":
            self.bring_forward("methods")

    def bring_forward(self, key: str) -> None:
        if key == "playback":  # the keys should now drive the playhead
            if self.above.key == "plot":
                self.plot.plot.setFocus()
            else:
                self.above.setFocus(Qt.FocusReason.OtherFocusReason)
        if key == "readings":
            self.below.offer("gallery", True)
            key = "gallery"
        key = "plot" if key == "selection" and self.above.key != "compare" else key
        for tabs in (self.above, self.below):
            if key in tabs.keys and not (key == "row" and tabs.key == "explain"):
                tabs.setCurrentIndex(tabs.keys.index(key))

    def refresh(self) -> None:
        session = self.session
        d = session.shown.prepared.data.d if session.shown.prepared else 0
        fitted = bool(session.study.runs or session.shown.k or session.sweep)
        self.above.offer("profile", d > 1 and fitted)
        for tabs, key in (
            (self.above, "answers"),
            (self.above, "quantiles"),
            (self.below, "row"),
            (self.below, "traces"),
            (self.below, "gallery"),
        ):
            tabs.offer(key, fitted)
        self.below.offer("cutoffs", d == 1 and fitted)
        self.below.offer("methods", self.above.key == "compare")
        self.notices.setVisible(not session.in_lesson or session.problem is not None or self.lessons.shows_notices)
        if session.view.threshold not in (None, self._threshold):
            self._lines["cutoffs"] = self._lines[self.below.key]  # the plot must not resize under the drag
            self.bring_forward("cutoffs")
        self._threshold = session.view.threshold

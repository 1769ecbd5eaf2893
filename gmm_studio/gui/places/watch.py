"""Watch: the plot and its timeline, between the data and the parameters."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QMenu, QScrollArea, QSizePolicy, QSplitter

from gmm_studio.gui import widgets
from gmm_studio.gui.actions.menus import Actions
from gmm_studio.gui.panels.data import DataPanel
from gmm_studio.gui.panels.drawer import Drawer
from gmm_studio.gui.panels.invitations import InvitationBox
from gmm_studio.gui.panels.lesson import LessonBar
from gmm_studio.gui.panels.notices import NoticeBox, Scope
from gmm_studio.gui.panels.parameters import ParameterPanel
from gmm_studio.gui.panels.plot import PlotPanel
from gmm_studio.gui.panels.results import ResultPanel
from gmm_studio.gui.panels.timeline import Timeline
from gmm_studio.gui.widgets import column

SIDE_WIDTHS = 214, 284  # with more, the plot would have under 40% of the smallest window
LESSON_ROOM = 150  # more on the right, while the left is put away
PRESENTING = 1.3  # the panels' growth with the type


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

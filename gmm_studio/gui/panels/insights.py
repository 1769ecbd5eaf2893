"""The views of why EM works, each with its controls."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QSlider, QWidget

from gmm_studio.gui import theme, widgets
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.redraw import Redraw
from gmm_studio.gui.session import edits
from gmm_studio.gui.session.fits import Fits
from gmm_studio.gui.session.session import Session
from gmm_studio.gui.widgets import Chooser, column, described, plain_text, row, set_quietly
from gmm_studio.gui.worker import Job
from gmm_studio.messages import mark, tr
from gmm_studio.mixture import Parameter
from gmm_studio.render.layout import panels_size
from gmm_studio.scene.insights import map_axes, parameter_title, parameters_of, shown_figure, terrain_of
from gmm_studio.scene.primitives import Figure

HARDNESS_STEPS = 20
MOST_OFFERED = 1_300  # more than any fit that has a map
SURVEY = "basins"
COMPARISON = (
    (mark("Each group has its own shape"), mark("All are round and alike")),
    (mark("Each group has its own share"), mark("All count the same")),
    (mark("Each row has probabilities"), mark("Each row has one label")),
)


class MapControls(QWidget):
    """The landscape's two parameters, and the job that tints it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.across = Chooser(tr("Across"), tr("The parameter on the horizontal axis"), partial(self._choose, 0))
        self.up = Chooser(tr("Up"), tr("The parameter on the vertical axis"), partial(self._choose, 1))
        hint = tr("Run EM from every part of the map, and colour each by where it ends")
        self.tint = widgets.check(tr("Tint the starts"), hint, lambda on: session.viewing.look(basins=on))
        self.setLayout(row(self.across.snug(), self.up.snug(), self.tint, None, margin=4))
        self._surveying: object = None

    def _choose(self, axis: int, parameter: Parameter) -> None:
        """Choosing the other axis' parameter, or a second share, swaps the two."""
        if run := self.session.shown.run:
            axes = list(map_axes(run, self.session.view))
            if parameter == axes[1 - axis] or parameter.part == axes[1 - axis].part == "share":
                axes.reverse()
            axes[axis] = parameter
            self.session.viewing.look(map_axes=tuple(axes))

    def refresh(self) -> None:
        session = self.session
        run = session.shown.run
        self.setEnabled(run is not None)
        self.tint.setChecked(session.view.basins)
        if run:
            offered = parameters_of(run)[:MOST_OFFERED]
            for chooser, parameter in zip((self.across, self.up), map_axes(run, session.view)):
                chooser.offer((parameter, parameter_title(parameter, run)) for parameter in offered)
                chooser.pick(parameter)
        request = session.plot_request()
        terrain = terrain_of(request) if request and session.view.basins and session.shown.finished else None
        if terrain and not terrain.surveyed and terrain is not self._surveying:
            self._surveying = terrain
            job = Job(terrain.survey(), lambda _: session.changed.emit(), stopped=self._give_up, name=SURVEY)
            session.analysing.enqueue(job)

    def _give_up(self) -> None:
        self._surveying = None
        self.session.viewing.look(basins=False)


class BridgeControls(QWidget):
    """EM set against K-Means in three lines. Each has a control, and the side that holds is lit."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.round = widgets.check(
            tr("Round and equal shapes"), tr("Every group is the same circle"), partial(self._set, "round_shapes")
        )
        self.equal = widgets.check(
            tr("Equal shares"), tr("All groups have the same share"), partial(self._set, "equal_shares")
        )
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setMaximum(HARDNESS_STEPS)
        slider.setPageStep(5)
        self.hardness = described(slider, tr("Soft to hard"), tr("How far the responsibilities are pushed to 0 and 1"))
        self.hardness.valueChanged.connect(lambda value: self._set("hardness", value / HARDNESS_STEPS))
        sliding = widgets.boxed(row(plain_text(tr("Soft")), self.hardness, plain_text(tr("Hard")), grow=self.hardness))
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 0, 8, 4)
        grid.setVerticalSpacing(2)
        for place, title in enumerate((tr("EM"), tr("K-Means")), 1):
            grid.addWidget(plain_text(title, "heading"), 0, place, Qt.AlignmentFlag.AlignCenter)
        self.cells: list[list[QFrame]] = []
        for line, (control, texts) in enumerate(zip((self.round, self.equal, sliding), COMPARISON), 1):
            grid.addWidget(control, line, 0)
            self.cells.append([widgets.framed("hint", row(plain_text(tr(text)), margin=3)) for text in texts])
            for place, cell in enumerate(self.cells[-1], 1):
                grid.addWidget(cell, line, place)

    def _set(self, name: str, value: Any) -> None:
        self.session.viewing.look(concessions=replace(self.session.view.concessions, **{name: value}))

    def refresh(self) -> None:
        concessions = self.session.view.concessions
        self.round.setChecked(concessions.round_shapes)
        self.equal.setChecked(concessions.equal_shares)
        set_quietly(self.hardness, round(concessions.hardness * HARDNESS_STEPS))
        for cells, value in zip(self.cells, vars(concessions).values()):
            for side, cell in enumerate(cells):
                widgets.set_kind(cell, "lit" if value == side else "hint")


class InsightPanel(QWidget):
    """One of the plot's views."""

    def __init__(self, fits: Fits) -> None:
        super().__init__()
        self.fits = fits
        self.session = session = fits.session
        self.setProperty("manual", "learning")
        self.chart = Chart(tr("Why EM works"))
        self.map = MapControls(session)
        self.bridge = BridgeControls(session)
        self.setLayout(column(self.map, self.chart, self.bridge, grow=self.chart, spacing=2))
        self.redraw = Redraw(self.chart, session, self._plan, self.chart.show_figure, slow=True)
        self.chart.clicked.connect(self._start_at)
        session.changed.connect(self.refresh)
        self.refresh()

    def _plan(self) -> Callable[[], Figure] | None:
        if not (request := self.session.plot_request()):
            return None
        request = replace(request, waits=False)
        area = QRectF(self.chart.rect())
        colours = theme.current()
        rough = self.chart.width(), self.chart.height()
        return lambda: shown_figure(request, panels_size(shown_figure(request, rough), area, colours))

    def _start_at(self, place: int, point: QPointF) -> None:
        session = self.session
        request = session.plot_request()
        terrain = terrain_of(request) if request and request.insight == "landscape" else None
        frame = self.chart.frames[place]
        if terrain and frame and place == 0 and frame.rect.contains(point):
            with session.attempt():
                edits.set_start(session, terrain.plane.at(*frame.to_data(point)), scales=terrain.prepared.transforms)
                self.fits.fit()

    def refresh(self) -> None:
        prepared = self.session.shown.prepared
        insight = prepared and self.session.view.insight_for(prepared)
        self.map.setVisible(insight == "landscape")
        self.bridge.setVisible(insight == "bridge")
        self.chart.setCursor(Qt.CursorShape.CrossCursor if insight == "landscape" else Qt.CursorShape.ArrowCursor)
        if insight == "landscape":
            self.map.refresh()
        self.bridge.refresh()

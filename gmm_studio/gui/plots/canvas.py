"""A scene on pyqtgraph's axes, which pan and zoom."""

from dataclasses import replace
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gmm_studio.gui import theme
from gmm_studio.render.layout import paint_figure, ticks_along
from gmm_studio.render.painter import Frame, paint_items
from gmm_studio.render.text import font_for
from gmm_studio.scene.primitives import Axis, Figure, Item, Scene

RIGHT_MARGIN = 8


class SceneAxis(pg.AxisItem):
    """Takes its ticks from the scene's axis, as the exported figure does."""

    def __init__(self, side: str) -> None:
        colours = theme.current()
        super().__init__(side, pen=colours.faint, textPen=colours.ink, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font_for(colours), tickTextOffset=6, hideOverlappingLabels=False)
        self.label.setFont(font_for(colours))
        self.axis = Axis("", 0, 1, bare=True)
        self._followed: Axis | None = None
        self._texts = dict[float, str]()

    def follow(self, axis: Axis) -> None:
        """Each of pyqtgraph's setters throws away its picture of the axis, so they are called only on a change."""
        if axis == self._followed:
            return
        self._followed = axis
        if replace(axis, low=0, high=1) != self.axis:
            self.axis = replace(axis, low=0, high=1)
            self.setLabel(escape(axis.title) or " ", color=theme.current().ink)
        if self.orientation == "left":
            digits = max((len(text) for count in (8, 20) for _, text in axis.ticks(count)), default=3)
            self.setWidth(theme.current().font_pixels * (2.4 + 0.64 * max(digits, 2)))
        else:
            self.setHeight(theme.current().font_pixels * 3.2)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        self._texts = dict(
            ticks_along(replace(self.axis, low=low, high=high), size, theme.current(), self.orientation == "left")
        )
        if self.orientation == "bottom":
            self._blank_cut_labels(low, high, size)
        return [(1.0, list(self._texts))]

    def _blank_cut_labels(self, low: float, high: float, size: float) -> None:
        """A number that the widget's edge cuts short would read as another number."""
        metrics = QFontMetricsF(self.style["tickFont"])
        for place, text in self._texts.items():
            room = size * (high - place) / (high - low) + RIGHT_MARGIN
            if metrics.horizontalAdvance(text) / 2 > room:
                self._texts[place] = ""

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._texts[value] for value in values]


class SceneItem(pg.GraphicsObject):
    """Works in screen points, so that values near a billion keep their precision."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__()
        self.items: tuple[Item, ...] = ()
        self._box = box
        self.setParentItem(box)
        box.sigResized.connect(self.prepareGeometryChange)

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(self, painter: QPainter, *_: Any) -> None:
        (left, right), (bottom, top) = self._box.viewRange()
        paint_items(painter, self.items, Frame(self.boundingRect(), (left, right, bottom, top)), theme.current())


class Canvas(pg.PlotWidget):
    """Shows a scene between axes that pan and zoom."""

    zoomed = Signal(object)  # by the user; the new box

    def __init__(self, name: str) -> None:
        self.across = SceneAxis("bottom")
        self.up = SceneAxis("left")
        super().__init__(
            background=theme.current().paper, axisItems={"bottom": self.across, "left": self.up}, enableMenu=False
        )
        self.setAccessibleName(name)
        self.scene().contextMenu.pop().setParent(None)  # pyqtgraph's own export, which no menu here offers
        self.shown: Scene | None = None
        self.box = self.getPlotItem().getViewBox()
        self.item = SceneItem(self.box)
        self.getPlotItem().hideButtons()
        headroom = theme.current().font_pixels / 2  # for the label of a tick at the very top
        self.getPlotItem().layout.setContentsMargins(4, headroom, RIGHT_MARGIN, 1)
        self.box.disableAutoRange()
        self.box.sigRangeChangedManually.connect(self._zoomed)

    @property
    def frame(self) -> Frame:
        """In the widget's own coordinates."""
        (left, right), (bottom, top) = self.box.viewRange()
        return Frame(self.box.mapRectToScene(self.box.rect()), (left, right, bottom, top))

    @property
    def area(self) -> tuple[int, int]:
        return round(self.box.width()), round(self.box.height())

    def show_scene(
        self, scene: Scene | None, box: tuple[float, float, float, float] | None, is_line: bool = False
    ) -> None:
        """`box` is where the user has zoomed to by now, which a slow frame may not know yet."""
        self.shown = scene
        x, y = (scene.x, scene.y) if scene else (Axis("", 0, 1, bare=True),) * 2
        self.across.follow(x)
        self.up.follow(y)
        left, right, bottom, top = box or (x.low, x.high, y.low, y.high)
        ranges = [[left, right], [y.low, y.high] if is_line else [bottom, top]]
        self.box.setMouseEnabled(scene is not None, scene is not None and not is_line)
        if ranges != self.box.viewRange():
            self.box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        self.overlay(())

    def overlay(self, extra: tuple[Item, ...]) -> None:
        self.item.items = (*(self.shown.items if self.shown else ()), *extra)
        self.item.update()

    def zoom_by(self, factor: float) -> None:
        self.box.scaleBy((factor, factor))
        self._zoomed()

    def _zoomed(self) -> None:
        self.zoomed.emit(self.frame.box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the window's playback keys


class Chart(QWidget):
    """Shows a figure that cannot be zoomed, and says where it is clicked."""

    clicked = Signal(int, QPointF)  # a scene's place in the figure, and the point on the widget
    dragged = Signal(int, QPointF)
    hovered = Signal(int, QPointF)

    def __init__(self, name: str, empty: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setMinimumSize(60, 50)
        self.figure: Figure | None = None
        self.frames: list[Frame | None] = []
        self.empty = empty

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self.frames = self.frames if figure else []
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.colour("paper"))
            if self.figure:
                self.frames = paint_figure(painter, self.figure, QRectF(self.rect()), colours)
            else:
                painter.setPen(colours.colour("faint"))
                painter.drawText(
                    self.rect().adjusted(20, 0, -20, 0),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    self.empty,
                )

    def _report(self, signal: object, event: QMouseEvent) -> None:
        for place, frame in enumerate(self.frames):
            if frame and (len(self.frames) == 1 or frame.rect.contains(event.position())):
                signal.emit(place, event.position())  # type: ignore[attr-defined]
                return

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._report(self.clicked, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._report(self.dragged if event.buttons() & Qt.MouseButton.LeftButton else self.hovered, event)

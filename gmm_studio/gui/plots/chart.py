"""A widget that shows a figure and reports where it is clicked."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gmm_studio.gui import theme
from gmm_studio.render.layout import paint_figure
from gmm_studio.render.painter import Frame
from gmm_studio.scene.primitives import Figure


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

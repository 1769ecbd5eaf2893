"""Finds room for the labels inside a panel, so that none is cut off and none covers another."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gmm_studio.render.colours import Theme
from gmm_studio.render.text import Style, Text, fitted
from gmm_studio.scene.primitives import Annotation

MOST_LINES_AWAY = 4  # a label that would have to go farther is left out, since it would mislead


def place_labels(
    wanted: Sequence[tuple[Annotation, QPointF]], panel: QRectF, theme: Theme, taken: list[QRectF]
) -> list[Text]:
    """Each label comes with its place on the surface. Earlier ones get the better spots."""
    placed: list[Text] = []
    pad = theme.font_pixels / 4
    for label, anchor in wanted:
        if not panel.adjusted(-1, -1, 1, 1).contains(anchor):
            continue
        style = Style(bold=label.colour != "faint", colour=label.colour)
        block = fitted(label.text, theme, round(panel.width() - 2 * pad), style=style)
        for box in _spots(QRectF(0, 0, block.width + 2 * pad, block.height), anchor, label.side, theme):
            box.moveLeft(min(max(box.left(), panel.left()), panel.right() - box.width()))
            box.moveTop(min(max(box.top(), panel.top()), panel.bottom() - box.height()))
            if not any(map(box.intersects, taken)):
                taken = [*taken, box]
                placed += block.placed(box.center().x(), box.top())
                break
    return placed


def _spots(box: QRectF, anchor: QPointF, side: tuple[float, float], theme: Theme) -> Iterator[QRectF]:
    """The wanted side, its mirror images, and then lines below and above."""
    across, up = side
    gap = theme.font_pixels * (0.4 if across else 0.1)
    sides = list(dict.fromkeys([side, (-across, up), (across, -up), (-across, -up)])) if across else [side]
    for lines in sorted(range(-MOST_LINES_AWAY, MOST_LINES_AWAY + 1), key=lambda lines: (abs(lines), -lines)):
        for across, up in sides:
            offset = QPointF(across * (box.width() / 2 + gap), -up * (box.height() / 2 + gap))
            spot = QRectF(box)
            spot.moveCenter(anchor + offset + QPointF(0, lines * (box.height() + 0.5)))
            yield spot


def paint_labels(painter: QPainter, labels: list[Text], theme: Theme) -> None:
    pad = theme.font_pixels / 4
    for label in labels:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("paper", 0.78))
        painter.drawRoundedRect(label.box.adjusted(-pad, 0, pad, 0), pad, pad)
        label.paint(painter, theme)

"""The legend: where its keys go, and how they are drawn."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from gmm_studio.render.colours import Theme
from gmm_studio.render.painter import paint_markers, pen_for
from gmm_studio.render.text import Text, Wrapped, fitted
from gmm_studio.scene.primitives import Key


@dataclass(frozen=True)
class Legend:
    """Keys in rows, measured from the legend's own top left."""

    rows: tuple[tuple[tuple[Key, Wrapped], ...], ...]
    em: float
    centred: bool

    def _length(self, key: Key, words: Wrapped) -> float:
        return _symbol_width(key, self.em) + words.width + self.em

    def _row_width(self, row: tuple[tuple[Key, Wrapped], ...]) -> float:
        return sum(self._length(*entry) for entry in row) - self.em

    @property
    def width(self) -> float:
        return max(map(self._row_width, self.rows), default=0)

    @property
    def height(self) -> float:
        return sum(max(words.height for _, words in row) for row in self.rows)

    def placed(self, corner: QPointF) -> tuple[list[tuple[Key, QRectF]], list[Text]]:
        """The box of each key's symbol, and the words."""
        symbols = []
        texts = []
        top = corner.y()
        for row in self.rows:
            left = corner.x() + self.centred * (self.width - self._row_width(row)) / 2
            for key, words in row:
                width = _symbol_width(key, self.em)
                symbols.append((key, QRectF(left, top, width - 0.3 * self.em, words.line_height)))
                texts += words.placed(left + width, top, align=0)
                left += self._length(key, words)
            top += max(words.height for _, words in row)
        return symbols, texts


def _symbol_width(key: Key, em: float) -> float:
    return em * (1.2 if key.marker else 2)


def legend_for(keys: tuple[Key, ...], room: float, theme: Theme, stacked: bool = False) -> Legend:
    """Wrapped to the room's width; or, if stacked, with one key in each row."""
    em = theme.font_pixels
    rows: list[list[tuple[Key, Wrapped]]] = []
    used = 0.0
    for key in keys:
        words = fitted(key.text, theme, round(room - _symbol_width(key, em) - 1), 3)
        length = _symbol_width(key, em) + words.width
        if stacked or not rows or used + length > room:
            rows.append([])
            used = 0
        rows[-1].append((key, words))
        used += length + em
    return Legend(tuple(map(tuple, rows)), em, not stacked)


def paint_symbols(painter: QPainter, symbols: list[tuple[Key, QRectF]], theme: Theme) -> None:
    for key, box in symbols:
        colour = theme.colour(key.colour)
        middle = box.center()
        if key.marker:
            place = np.array([[middle.x(), middle.y()]])
            paint_markers(painter, place, key.marker, theme.font_pixels * 0.7, colour, theme)
        else:
            painter.setPen(pen_for(colour, (1.4 if key.colour == "ink" else 2.4) * theme.weight, key.dash))
            painter.drawLine(QLineF(box.left(), middle.y(), box.right(), middle.y()))

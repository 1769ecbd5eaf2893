"""Lays a figure out on a surface, and paints it: title, legend, panels and caption."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gmm_studio.render.colours import Theme
from gmm_studio.render.painter import Frame, paint_items, paint_markers, pen_for
from gmm_studio.render.panels import Panel, PanelGrid, lay_out_panels
from gmm_studio.render.text import Style, Text, Wrapped, fitted
from gmm_studio.scene.primitives import Figure, Key

MOST_LEGEND_WIDTH = 0.35  # of the figure, for a legend beside or inside the panels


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


@dataclass(frozen=True)
class Layout:
    """Where everything of a figure goes, apart from what is inside its panels."""

    grid: PanelGrid
    texts: list[Text]  # the title, the caption and the legend's words
    symbols: list[tuple[Key, QRectF]]
    backing: QRectF | None  # of a legend that lies over a panel

    def frames(self, figure: Figure) -> list[Frame | None]:
        return [
            Frame(rect, scene.box) if scene and rect else None for scene, rect in zip(figure.scenes, self.grid.rects)
        ]


def lay_out(figure: Figure, area: QRectF, theme: Theme) -> Layout:
    panels = tuple(Panel(scene.x, scene.y, scene.title) if scene else None for scene in figure.scenes)
    words = figure.title, figure.caption, figure.legend, figure.legend_place
    return _lay_out(panels, figure.columns, *words, area.getRect(), theme)


@lru_cache(maxsize=16)  # every frame of a run has the same
def _lay_out(
    panels: tuple[Panel | None, ...],
    columns: int,
    title: str,
    caption: str,
    keys: tuple[Key, ...],
    legend_place: str,
    whole: tuple[float, float, float, float],
    theme: Theme,
) -> Layout:
    page = QRectF(*whole)
    em = theme.font_pixels
    is_bare = all(panel.x.bare and panel.y.bare for panel in panels if panel)
    area = QRectF(page) if is_bare else page.adjusted(0.3 * em, 0.6 * em, -em, -0.25 * em)
    texts = []
    if title:
        block = fitted(title, theme, int(area.width()), 3, Style(1.2, bold=True))
        texts += block.placed(area.center().x(), area.top())
        area.setTop(area.top() + block.height + 0.7 * em)
    if caption:
        block = fitted(caption, theme, int(area.width()), 8, Style(0.9, colour="faint"))
        area.setBottom(area.bottom() - block.height - 0.3 * em)
        texts += block.placed(area.left(), area.bottom() + 0.3 * em, align=0)
    legend = legend_for(keys, MOST_LEGEND_WIDTH * area.width(), theme, stacked=True)
    is_crowded = legend.height > 0.6 * area.height() or (len(panels) > 1 and legend_place != "right")
    if legend_place in ("top", "bottom") or is_crowded:
        legend_place = "bottom" if legend_place == "bottom" else "top"
        legend = legend_for(keys, area.width(), theme)
    gap = 0.7 * em if legend_place == "top" else 0.5 * em  # a tick's label can rise half a line above its panel
    corner = _make_room(legend, legend_place, area, gap if keys else 0)
    grid = lay_out_panels(panels, columns, area, page, theme)
    backing = None
    if corner is None:
        backing = _inside(legend, legend_place, grid.rects[0] or area, 0.3 * em)
        corner = backing.topLeft() + QPointF(0.3 * em, 0.3 * em)
    symbols, words = legend.placed(corner)
    return Layout(grid, texts + words, symbols, backing if keys else None)


def _make_room(legend: Legend, place: str, area: QRectF, gap: float) -> QPointF | None:
    """Takes the legend's room from the area, and gives its corner; None if it goes inside a panel."""
    centred = area.center().x() - legend.width / 2
    if place == "top":
        area.setTop(area.top() + legend.height + gap)
        return QPointF(centred, area.top() - gap - legend.height)
    if place == "bottom":
        area.setBottom(area.bottom() - legend.height - gap)
        return QPointF(centred, area.bottom() + gap)
    if place == "right":
        area.setRight(area.right() - legend.width - 2 * gap)
        return QPointF(area.right() + 2 * gap, area.top())
    return None


def _inside(legend: Legend, place: str, panel: QRectF, pad: float) -> QRectF:
    box = QRectF(0, 0, legend.width + 2 * pad, legend.height + 2 * pad)
    if place == "top left":
        box.moveTopLeft(panel.topLeft() + QPointF(pad, 0))
    else:
        box.moveTopRight(panel.topRight())
    return box


def paint_figure(painter: QPainter, figure: Figure, area: QRectF, theme: Theme) -> list[Frame | None]:
    """Returns where each scene was drawn."""
    layout = lay_out(figure, area, theme)
    frames = layout.frames(figure)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    drawn = [(scene, frame) for scene, frame in zip(figure.scenes, frames) if scene and frame]
    for scene, frame in drawn:
        paint_items(painter, scene.items, frame, theme, layout.backing)
    if len(drawn) > 1:
        painter.setPen(pen_for(theme.colour("grid"), 0.8 * theme.weight))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects([frame.rect for _, frame in drawn])
    if layout.grid.lines:
        painter.setPen(pen_for(theme.colour("faint"), 0.9 * theme.weight))
        painter.drawLines(layout.grid.lines)
    if layout.backing:
        painter.fillRect(layout.backing, theme.colour("paper", 0.85))
    paint_symbols(painter, layout.symbols, theme)
    for text in (*layout.grid.texts, *layout.texts):
        text.paint(painter, theme)
    return frames


def panels_size(figure: Figure, area: QRectF, theme: Theme) -> tuple[int, int]:
    """Of all the panels together. A figure made again at this size has exactly the scales that it asks for."""
    rect = next(rect for rect in lay_out(figure, area, theme).grid.rects if rect)
    rows = -(-len(figure.scenes) // figure.columns)
    return round(rect.width() * figure.columns), round(rect.height() * rows)

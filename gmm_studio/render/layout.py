"""Lays a figure out on a surface, and paints it: title, legend, panels and caption."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gmm_studio.render.painter import Frame, paint_items, paint_markers, pen_for
from gmm_studio.render.text import Style, Text, Theme, Wrapped, fitted, metrics_for, words_of
from gmm_studio.scene.primitives import Axis, Figure, Key

TICK = 0.33  # its length, in ems
MOST_TITLE_LINES = 3
SMALLEST_NAMES = 0.8  # of the usual type, to keep them from standing on end
LONGEST_WORD = 8  # heights of a line; a longer one is cut short, and never broken
MOST_NAME_LENGTH = 0.3  # of a panel's height, for names that stand on end
MOST_LEGEND_WIDTH = 0.35  # of the figure, for a legend beside or inside the panels


@dataclass(frozen=True)
class Panel:
    """What a scene's layout depends on."""

    x: Axis
    y: Axis
    title: str


@dataclass
class PanelGrid:
    """Where the panels are, and what is drawn round them."""

    rects: list[QRectF | None] = field(default_factory=list)
    lines: list[QLineF] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)


def ticks_along(axis: Axis, length: float, theme: Theme, upright: bool) -> list[tuple[float, str]]:
    """As many ticks as there is room to read."""
    room = (2.2 if axis.names else 3.2) if upright else 6.5  # ems; an axis of names gives two for each that is asked
    found = axis.ticks(length / (theme.font_pixels * room))
    if len(found) < 2:  # one tick gives no scale
        found = axis.ticks(3.6)
    widest = max((len(text) for _, text in found), default=0)
    return found if upright or widest < 7 or axis.names else axis.ticks(length / (theme.font_pixels * widest * 0.95))


class _Surround:
    """The words round one panel of a given size, and the margins that they need."""

    def __init__(self, panel: Panel, width: float, height: float, theme: Theme) -> None:
        self.panel = panel
        self.tick = TICK * theme.font_pixels
        self.gap = 0.2 * theme.font_pixels
        self.title = fitted(panel.title, theme, round(width), MOST_TITLE_LINES)
        self.x_title = fitted(panel.x.title, theme, round(width), MOST_TITLE_LINES)
        self.y_title = fitted(panel.y.title, theme, round(height), MOST_TITLE_LINES)
        self.y_ticks = [(place, fitted(text, theme)) for place, text in ticks_along(panel.y, height, theme, True)]
        self.turned = False
        if panel.x.names:
            self.x_ticks = self._names(width, height, theme)
        else:
            self.x_ticks = [(place, fitted(text, theme)) for place, text in ticks_along(panel.x, width, theme, False)]

    def _names(self, width: float, height: float, theme: Theme) -> list[tuple[float, Wrapped]]:
        """Side by side if no word has to be broken for that, and otherwise on end."""
        axis = self.panel.x
        room = width / len(axis.names) - theme.font_pixels / 2
        longest_word = max(fitted(word, theme).width for name in axis.names for word in words_of(name) or [""])
        if longest_word * SMALLEST_NAMES <= room:
            style = Style(1 if longest_word <= room else SMALLEST_NAMES)
            return [(place, fitted(name, theme, math.ceil(room), 4, style)) for place, name in enumerate(axis.names)]
        self.turned = True
        line = metrics_for(theme).height()
        ticks = axis.ticks(width / line / 2.2)
        usual = height * MOST_NAME_LENGTH / (1 - MOST_NAME_LENGTH)
        length = max(usual, min(longest_word, LONGEST_WORD * line))
        lines = int(np.clip(width / len(ticks) / line, 1, MOST_TITLE_LINES)) if longest_word <= length else 1
        return [(place, fitted(name, theme, math.ceil(length), lines)) for place, name in ticks]

    @property
    def _numbers_width(self) -> float:
        return max((block.width + self.tick + self.gap for _, block in self.y_ticks), default=0)

    @property
    def _numbers_height(self) -> float:
        lengths = (block.width if self.turned else block.height for _, block in self.x_ticks)
        return max((length + self.tick + self.gap for length in lengths), default=0)

    @property
    def left(self) -> float:
        return self._numbers_width + (self.y_title.height + 2 * self.gap if self.y_title.lines else 0)

    @property
    def top(self) -> float:
        return self.title.height + self.gap if self.title.lines else 0

    @property
    def bottom(self) -> float:
        return self._numbers_height + (self.x_title.height + self.gap if self.x_title.lines else 0)

    def add_to(self, grid: PanelGrid, rect: QRectF, area: QRectF) -> None:
        x, y = self.panel.x, self.panel.y
        frame = Frame(rect, (x.low, x.high, y.low, y.high))
        middle = rect.center()
        grid.texts += self.title.placed(middle.x(), rect.top() - self.top)
        grid.texts += self.x_title.placed(middle.x(), rect.bottom() + self._numbers_height + self.gap)
        grid.texts += self.y_title.placed(rect.left() - self.left, middle.y(), turned=True)
        if not x.bare:
            grid.lines.append(QLineF(rect.bottomLeft(), rect.bottomRight()))
        if not y.bare:
            grid.lines.append(QLineF(rect.topLeft(), rect.bottomLeft()))
        under = rect.bottom() + self.tick + self.gap
        for place, block in self.x_ticks:
            at = frame.point(place, 0).x()
            grid.lines.append(QLineF(at, rect.bottom(), at, rect.bottom() + self.tick))
            words = block.placed(at - block.height / 2, under, 1, True) if self.turned else block.placed(at, under)
            _add_if_clear(grid, words, area)
        for place, block in self.y_ticks:
            at = frame.point(0, place).y()
            grid.lines.append(QLineF(rect.left() - self.tick, at, rect.left(), at))
            _add_if_clear(grid, block.placed(rect.left() - self.tick - self.gap, at - block.height / 2, 1), area)


def _add_if_clear(grid: PanelGrid, words: list[Text], area: QRectF) -> None:
    """A tick keeps its mark and loses its number, where that would run off the page or into another."""
    boxes = [text.box.adjusted(0.01, 0.01, -0.01, -0.01) for text in words]
    others = [other.box.adjusted(-1, 0, 1, 0) for other in grid.texts]  # two numbers that touch read as one
    if all(area.contains(box) and not any(box.intersects(other) for other in others) for box in boxes):
        grid.texts += words


def lay_out_panels(
    panels: tuple[Panel | None, ...], columns: int, area: QRectF, page: QRectF, theme: Theme
) -> PanelGrid:
    """Panels are all one size; each column and row adds the margins that its own words need.

    A number at the end of an axis may reach out of the area, but not off the page.
    """
    rows = math.ceil(len(panels) / columns)
    is_bare = all(panel.x.bare and panel.y.bare for panel in panels if panel)
    gap = 0 if is_bare else 0.7 * theme.font_pixels
    width = area.width() / columns
    height = area.height() / rows
    left, top, bottom = np.zeros(columns), np.zeros(rows), np.zeros(rows)
    for _ in range(6):  # less room wraps a title, which leaves less room; margins only grow, so this settles
        surrounds = [panel and _Surround(panel, width, height, theme) for panel in panels]
        for place, surround in enumerate(surrounds):
            if surround:
                row, column = divmod(place, columns)
                left[column] = max(left[column], surround.left)
                top[row] = max(top[row], surround.top)
                bottom[row] = max(bottom[row], surround.bottom)
        before = width, height
        width = max((area.width() - left.sum() - gap * (columns - 1)) / columns, 1)
        height = max((area.height() - top.sum() - bottom.sum() - gap * (rows - 1)) / rows, 1)
        if (width, height) == before:
            break
    xs = area.left() + np.cumsum(left) + (width + gap) * np.arange(columns)
    ys = area.top() + np.cumsum(top + bottom) - bottom + (height + gap) * np.arange(rows)
    grid = PanelGrid()
    for surround, rect in zip(surrounds, (QRectF(x, y, width, height) for y in ys for x in xs)):
        grid.rects.append(rect if surround else None)
        if surround:
            surround.add_to(grid, rect, page)
    return grid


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

"""Lays out a grid of panels: the room that their ticks and titles need, and where those go."""

import math
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from gmm_studio.render.colours import Theme
from gmm_studio.render.painter import Frame
from gmm_studio.render.text import Style, Text, Wrapped, fitted, metrics_for, words_of
from gmm_studio.scene.axes import Axis

TICK = 0.33  # its length, in ems
MOST_TITLE_LINES = 3
SMALLEST_NAMES = 0.8  # of the usual type, to keep them from standing on end
LONGEST_WORD = 8  # heights of a line; a longer one is cut short, and never broken
MOST_NAME_LENGTH = 0.3  # of a panel's height, for names that stand on end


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

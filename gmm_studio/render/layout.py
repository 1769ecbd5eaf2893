"""Lays a figure out on a surface: title, legend, axes, panels and caption."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from gmm_studio.render.colours import Theme
from gmm_studio.render.painter import Frame, font_for, paint_items, paint_markers, pen_for
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.primitives import Figure, Key, Scene

TICK = 4
_WRAPPED = int(Qt.AlignmentFlag.AlignLeft) | int(Qt.TextFlag.TextWordWrap)


def ticks_along(axis: Axis, length: float, theme: Theme, upright: bool) -> list[tuple[float, str]]:
    """As many ticks as there is room to read."""
    found = axis.ticks(length / (theme.font_pixels * (3.6 if upright else 6.5)))
    if len(found) < 2:  # one tick gives no scale
        found = axis.ticks(3.6)
    widest = max((len(text) for _, text in found), default=0)
    return found if upright or widest < 7 or axis.names else axis.ticks(length / (theme.font_pixels * widest * 0.95))


def paint_figure(painter: QPainter, figure: Figure, area: QRectF, theme: Theme) -> list[Frame | None]:
    """Returns where each scene was drawn."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    scenes = [scene for scene in figure.scenes if scene]
    line = QFontMetricsF(font_for(theme)).height()
    bare = all(scene.x.bare and scene.y.bare for scene in scenes)
    area = area.adjusted(0, 0, 0, 0) if bare else area.adjusted(4, 5, -line * 0.8, -3)
    if figure.title:
        _text(painter, figure.title, QPointF(area.center().x(), area.top()), theme, area.width(), scale=1.25, bold=True)
        area.setTop(area.top() + line * 1.6)
    keys = tuple({key.text: key for scene in scenes for key in scene.legend}.values())
    area.setTop(area.top() + paint_legend(painter, keys, area, theme))
    if caption := next((scene.caption for scene in scenes if scene.caption), ""):
        painter.setFont(font_for(theme, 0.9))
        painter.setPen(theme.colour("faint"))
        height = painter.boundingRect(area, _WRAPPED, caption).height()
        painter.drawText(QRectF(area.left(), area.bottom() - height, area.width(), height + 2), _WRAPPED, caption)
        area.setBottom(area.bottom() - height - 4)
    frames = _frames(figure, area, theme, 0 if bare else line * 0.6)
    for scene, frame in zip(figure.scenes, frames):
        if scene and frame:
            paint_items(painter, scene.items, frame, theme)
            if not bare:
                _paint_axes(painter, scene, frame, theme, boxed=len(scenes) > 1)
    return frames


def _frames(figure: Figure, area: QRectF, theme: Theme, gap: float) -> list[Frame | None]:
    """Panels are all one size; each column and row adds the margins that its own labels need."""
    metrics = QFontMetricsF(font_for(theme))
    columns = figure.columns
    rows = math.ceil(len(figure.scenes) / columns)
    line = metrics.height()
    left = np.zeros(columns)
    top = np.zeros(rows)
    bottom = np.zeros(rows)
    for place, scene in enumerate(figure.scenes):
        if scene:
            row, column = divmod(place, columns)
            texts = [text for _, text in ticks_along(scene.y, area.height() / rows, theme, True)]
            numbers = max(map(metrics.horizontalAdvance, texts), default=-TICK - 4) + TICK + 4
            y_title = line + 4 if scene.y.title else 0
            left[column] = max(left[column], numbers + y_title)
            top[row] = max(top[row], line + 3 if scene.title else 0)
            names = _name_height(scene.x, area.width() / columns - left[column], metrics)
            x_ticks = 0 if scene.x.bare else names + TICK + 1
            x_title = line + 2 if scene.x.title else 0
            bottom[row] = max(bottom[row], x_ticks + x_title)
    width = max((area.width() - left.sum() - gap * (columns - 1)) / columns, 1)
    height = max((area.height() - top.sum() - bottom.sum() - gap * (rows - 1)) / rows, 1)
    xs = area.left() + np.cumsum(left) + (width + gap) * np.arange(columns)
    ys = area.top() + np.cumsum(top + bottom) - bottom + (height + gap) * np.arange(rows)
    rects = (QRectF(x, y, width, height) for y in ys for x in xs)
    return [Frame(rect, scene.box) if scene else None for scene, rect in zip(figure.scenes, rects)]


def _name_height(axis: Axis, length: float, metrics: QFontMetricsF) -> float:
    """Names that do not fit side by side stand on end."""
    widest = max(map(metrics.horizontalAdvance, axis.names), default=0)
    return min(widest, 8 * metrics.height()) + 2 if widest * len(axis.names) > length * 1.15 else metrics.height()


def _text(
    painter: QPainter,
    text: str,
    at: QPointF,
    theme: Theme,
    room: float = 1e4,
    align: float = 0.5,
    turned: bool = False,
    scale: float = 1,
    bold: bool = False,
) -> None:
    """`at` is on the text's top edge; `align` is 0 at its start and 1 at its end."""
    font = font_for(theme, scale, bold)
    if (wanted := QFontMetricsF(font).horizontalAdvance(text)) > room:
        font = font_for(theme, scale * max(room / wanted - 0.04, 0.75), bold)
    metrics = QFontMetricsF(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room + 1)
    painter.save()
    painter.setFont(font)
    painter.setPen(theme.colour("ink"))
    painter.translate(at)
    painter.rotate(-90 if turned else 0)
    painter.drawText(QPointF(-align * metrics.horizontalAdvance(text), metrics.ascent()), text)
    painter.restore()


def _paint_axes(painter: QPainter, scene: Scene, frame: Frame, theme: Theme, boxed: bool) -> None:
    rect = frame.rect
    metrics = QFontMetricsF(font_for(theme))
    line = metrics.height()
    names = _name_height(scene.x, rect.width(), metrics)
    widest = -TICK - 4.0
    if boxed:
        painter.setPen(pen_for(theme.colour("grid"), 0.8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect)
    lines = []
    if not scene.x.bare:
        lines.append(QLineF(rect.bottomLeft(), rect.bottomRight()))
    if not scene.y.bare:
        lines.append(QLineF(rect.topLeft(), rect.bottomLeft()))
    for value, text in ticks_along(scene.x, rect.width() * (2.2 if names > line else 1), theme, False):
        x = frame.point(value, 0).x()
        lines.append(QLineF(x, rect.bottom(), x, rect.bottom() + TICK))
        if names > line:
            _text(painter, text, QPointF(x - line / 2, rect.bottom() + TICK + 2), theme, names, 1, turned=True)
        else:
            _text(
                painter,
                text,
                QPointF(x, rect.bottom() + TICK + 1),
                theme,
                rect.width() / max(len(scene.x.names), 1) - 4,
            )
    for value, text in ticks_along(scene.y, rect.height(), theme, True):
        y = frame.point(0, value).y()
        lines.append(QLineF(rect.left() - TICK, y, rect.left(), y))
        _text(painter, text, QPointF(rect.left() - TICK - 3, y - line / 2), theme, align=1)
        widest = max(widest, metrics.horizontalAdvance(text))
    painter.setPen(pen_for(theme.colour("faint"), 0.9 * theme.weight))
    painter.drawLines(lines)
    middle = rect.center()
    _text(
        painter,
        scene.x.title,
        QPointF(middle.x(), rect.bottom() + (not scene.x.bare) * (names + TICK + 1) + 2),
        theme,
        rect.width(),
    )
    _text(
        painter,
        scene.y.title,
        QPointF(rect.left() - widest - TICK - 8 - line, middle.y()),
        theme,
        rect.height() + line / 2,
        turned=True,
    )
    _text(painter, scene.title, QPointF(middle.x(), rect.top() - line - 2), theme, rect.width())


def legend_places(keys: tuple[Key, ...], width: float, theme: Theme) -> list[tuple[float, float, float]]:
    """Each key's left, top and width, wrapped to the width."""
    metrics = QFontMetricsF(font_for(theme))
    x = 0.0
    y = 0.0
    places = []
    for key in keys:
        length = min(metrics.horizontalAdvance(key.text) + theme.font_pixels * (2.3 if key.marker else 3.1), width)
        if x + length > width:
            x = 0
            y = y + metrics.height() + 2
        places.append((x, y, length))
        x += length
    return places


def paint_legend(painter: QPainter, keys: tuple[Key, ...], area: QRectF, theme: Theme) -> float:
    """Returns the height that it took."""
    places = legend_places(keys, area.width(), theme)
    line = QFontMetricsF(font_for(theme)).height()
    em = theme.font_pixels
    for key, (x, y, length) in zip(keys, places):
        spare = area.width() - sum(other[2] for other in places if other[1] == y)
        left = area.left() + x + spare / 2
        top = area.top() + y
        colour = theme.colour(key.colour)
        if key.marker:
            paint_markers(painter, np.array([[left + em / 2, top + line / 2]]), key.marker, em * 0.75, colour, theme)
        else:
            painter.setPen(pen_for(colour, (1.4 if key.colour == "ink" else 2.4) * theme.weight, key.dash))
            painter.drawLine(QLineF(left, top + line / 2, left + em * 1.7, top + line / 2))
        _text(painter, key.text, QPointF(left + em * (1.2 if key.marker else 2), top), theme, length - em * 2, align=0)
    return places[-1][1] + line + 5 if places else 0

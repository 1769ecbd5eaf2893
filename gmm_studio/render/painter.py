"""Paints a scene's items with a QPainter. The live plot and every export go through here, so they cannot disagree."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from gmm_studio.arrays import Array
from gmm_studio.render.text import Text, Theme, paint_labels, place_labels
from gmm_studio.scene.primitives import Annotation, Curve, Fill, Item, Picture, Points

HAIRLINE = 1.5  # in a moving frame a thinner line is one point wide, which Qt draws several times as fast
CHANNELS = np.array([1 << 16, 1 << 8, 1], np.uint32)  # red, green and blue in a pixel
FAR = 30_000  # points beyond the frame; Qt slows down badly on larger coordinates
_CORNERS = {
    "triangle": [(0, -0.68), (0.62, 0.42), (-0.62, 0.42)],
    "wedge": [(0, 0.68), (0.62, -0.42), (-0.62, -0.42)],
    "square": [(-0.43, -0.43), (0.43, -0.43), (0.43, 0.43), (-0.43, 0.43)],
    "diamond": [(0, -0.65), (0.55, 0), (0, 0.65), (-0.55, 0)],
    "plus": [
        (a * s, b * s)
        for s in (1, -1)
        for a, b in ((-0.2, -0.6), (0.2, -0.6), (0.2, -0.2), (0.6, -0.2), (0.6, 0.2), (0.2, 0.2))
    ],
}


@dataclass(frozen=True)
class Frame:
    """A rectangle on the surface, and the data that it spans."""

    rect: QRectF
    box: tuple[float, float, float, float]

    @cached_property
    def _mapping(self) -> tuple[Array, Array, Array]:
        """The data's corner, the scale and the surface's corner, each (2)."""
        left, right, bottom, top = self.box
        scale = self.rect.width() / (right - left), -self.rect.height() / (top - bottom)
        return np.array([left, top]), np.array(scale), np.array([self.rect.left(), self.rect.top()])

    def to_surface(self, xy: Array) -> Array:
        origin, scale, corner = self._mapping
        return np.minimum(np.maximum((xy - origin) * scale + corner, -FAR), FAR)

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_surface(np.array([x, y])))

    def to_data(self, point: QPointF) -> Array:
        left, right, bottom, top = self.box
        across = (point.x() - self.rect.left()) / self.rect.width()
        down = (point.y() - self.rect.top()) / self.rect.height()
        return np.array([left + across * (right - left), top - down * (top - bottom)])


def pen_for(colour: QColor, width: float, dash: tuple[float, ...] = ()) -> QPen:
    pen = QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)
    if dash:
        pen.setDashPattern(list(dash))
    return pen


def paint_items(
    painter: QPainter, items: tuple[Item, ...], frame: Frame, theme: Theme, taken: QRectF | None = None
) -> None:
    """Labels keep out of the `taken` box."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(frame.rect, Qt.ClipOperation.IntersectClip)
    for item in items:
        if not isinstance(item, Annotation):
            _PAINTERS[type(item)](painter, item, frame, theme)  # type: ignore[operator]
    paint_labels(painter, labels_in(items, frame, theme, taken), theme)
    painter.restore()


def _polygon(xy: Array) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(xy))
    if len(xy):  # an empty one has no memory to write to
        ndarray_from_qpolygonf(polygon)[:] = xy
    return polygon


def _curve(painter: QPainter, curve: Curve, frame: Frame, theme: Theme) -> None:
    width = curve.width * theme.weight
    is_hairline = curve.fleeting and width < HAIRLINE
    painter.setPen(pen_for(theme.colour(curve.colour, curve.alpha), 1 if is_hairline else width, curve.dash))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    xy = frame.to_surface(curve.xy)
    edges = [0, len(xy)]
    if np.isnan(xy.sum()):
        gaps = np.concatenate([[True], np.isnan(xy).any(1), [True]])
        edges = np.flatnonzero(gaps[1:] != gaps[:-1]).tolist()
    for start, end in zip(edges[::2], edges[1::2]):
        if curve.fleeting and not (curve.dash or is_hairline):  # Qt smooths separate segments twice as fast
            painter.drawLines(
                [QLineF(*ends) for ends in np.hstack([xy[start : end - 1], xy[start + 1 : end]]).tolist()]
            )
        else:
            painter.drawPolyline(_polygon(xy[start:end]))


def _fill(painter: QPainter, fill: Fill, frame: Frame, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(fill.colour, fill.alpha))
    painter.drawPolygon(_polygon(frame.to_surface(fill.xy)))


def _points(painter: QPainter, points: Points, frame: Frame, theme: Theme) -> None:
    xy = frame.to_surface(points.xy)
    size = points.size * min(theme.weight, theme.weight**0.7)  # heavier type needs thicker lines more than larger dots
    if isinstance(points.colour, str):
        paint_markers(painter, xy, points.marker, size, theme.colour(points.colour, points.alpha), theme)
        return
    if points.fleeting and points.marker == "dot":
        _stamp_dots(painter, xy, points, size, frame.rect)
        return
    # Changing the brush costs more than drawing a dot, so like colours are drawn together.
    codes = (points.colour.astype(np.int32) >> 2) @ (1 << 12, 1 << 6, 1)
    order = np.argsort(codes, kind="stable")
    for same in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1) if len(order) else []:
        red, green, blue = points.colour[same[0]].tolist()
        colour = QColor(red, green, blue, round(255 * points.alpha))
        paint_markers(painter, xy[same], points.marker, size, colour, theme)


def _stamp_dots(painter: QPainter, xy: Array, points: Points, size: float, rect: QRectF) -> None:
    """As one picture, to the nearest pixel. Qt takes ten times as long over thousands of round dots."""
    ratio = painter.device().devicePixelRatioF()
    margin = math.ceil(size * ratio / 2)
    width, height = (math.ceil(length * ratio) + 2 * margin + 1 for length in (rect.width(), rect.height()))
    across, up = (np.rint((xy - (rect.left(), rect.top())) * ratio).astype(int) + margin).T
    inside = (across >= margin) & (across < width - margin) & (up >= margin) & (up < height - margin)
    centres = (up * width + across)[inside]
    colours = np.asarray(points.colour)[inside].astype(np.uint32)
    rows, columns = np.mgrid[-margin : margin + 1, -margin : margin + 1].reshape(2, -1)
    cover = (size * ratio / 2 + 0.5 - np.hypot(rows, columns)).clip(0, 1)
    pixels = np.zeros(width * height, np.uint32)
    for place in np.argsort(cover)[np.sort(cover) > 0]:  # the middles last, so that no rim hides one
        alpha = round(255 * points.alpha * cover[place])
        pixels[centres + rows[place] * width + columns[place]] = (colours * alpha >> 8) @ CHANNELS | alpha << 24
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    painter.drawImage(rect.topLeft() - QPointF(margin + 0.5, margin + 0.5) / ratio, image)


def paint_markers(painter: QPainter, xy: Array, marker: str, size: float, colour: QColor, theme: Theme) -> None:
    places = [QPointF(x, y) for x, y in xy[np.isfinite(xy).all(1)].tolist()]
    half = size / 2
    if marker in ("tick", "cross"):
        arms = [QPointF(0, half)] if marker == "tick" else [QPointF(half, half) * 0.8, QPointF(half, -half) * 0.8]
        pens = (
            [pen_for(colour, 1.3 * min(theme.weight, 1))]
            if marker == "tick"
            else [pen_for(theme.colour("paper"), size * 0.4), pen_for(colour, size * 0.21)]
        )
        for pen in pens:
            painter.setPen(pen)
            painter.drawLines([QLineF(place - arm, place + arm) for place in places for arm in arms])
        return
    outline = {
        "ring": (colour, 0.9 * theme.weight),
        "halo": (colour, 1.8 * theme.weight),
        "handle": (colour, 2),
        "mean": (theme.colour("ink"), size / 8),
    }
    painter.setPen(pen_for(*outline[marker]) if marker in outline else Qt.PenStyle.NoPen)
    painter.setBrush(
        Qt.BrushStyle.NoBrush if marker in ("ring", "halo") else theme.colour("paper") if marker == "handle" else colour
    )
    if shape := _shape("square" if marker == "handle" else marker, size):
        for place in places:
            painter.drawPolygon(shape.translated(place))
    else:
        for place in places:
            painter.drawEllipse(place, half, half)


@cache
def _shape(marker: str, size: float) -> QPolygonF | None:
    return _polygon(np.array(_CORNERS[marker]) * round(size, 1)) if marker in _CORNERS else None


def _picture(painter: QPainter, picture: Picture, frame: Frame, theme: Theme) -> None:
    pixels = np.ascontiguousarray(picture.rgba[::-1])
    if not picture.smooth and painter.paintEngine().type() != painter.paintEngine().Type.Raster:
        pixels = pixels.repeat(3, 0).repeat(3, 1)  # viewers of SVG and PDF would blur the cells
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    left, right, bottom, top = picture.box
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.smooth)
    ready = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    painter.drawImage(QRectF(frame.point(left, top), frame.point(right, bottom)), ready)


def labels_in(items: tuple[Item, ...], frame: Frame, theme: Theme, taken: QRectF | None = None) -> list[Text]:
    wanted = [(item, frame.point(item.x, item.y)) for item in items if isinstance(item, Annotation)]
    return place_labels(wanted, frame.rect, theme, [taken] if taken else [])


_PAINTERS = {Curve: _curve, Fill: _fill, Points: _points, Picture: _picture}

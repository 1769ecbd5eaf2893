"""Typeset formulas as images."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SHARPNESS = 2
_TYPESETTING = threading.Lock()  # ziamath's fonts keep state, and both the window and a worker typeset


class Formula(NamedTuple):
    """A picture, and where in it each character stands."""

    image: QImage
    characters: tuple[tuple[str, QRectF], ...]


@lru_cache(maxsize=64)
def typeset(latex: str, colour: str, pixels: int) -> Formula:
    with _TYPESETTING:
        import ziamath

        ziamath.config.svg2 = False  # Qt garbles SVG 2
        laid_out = ziamath.Latex(latex, size=pixels, color=colour)
        renderer = QSvgRenderer(laid_out.svg().encode())
    box = renderer.viewBoxF()
    image = QImage((box.size() * SHARPNESS).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(SHARPNESS)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, box.width(), box.height()))
    return Formula(image, tuple(_characters(laid_out.node, -box.left(), -box.top())))


def _characters(node: Any, x: float, y: float) -> Iterator[tuple[str, QRectF]]:
    """ziamath measures a glyph upwards from its baseline, and places a node downwards from its parent."""
    if character := getattr(node, "char", ""):
        left, right, bottom, top = node.bbox
        yield character, QRectF(x + left, y - top, right - left, top - bottom)
    for child, (across, down) in zip(getattr(node, "nodes", ()), getattr(node, "nodexy", ())):
        yield from _characters(child, x + across, y + down)

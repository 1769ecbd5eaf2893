"""Typeset formulas as images."""

import threading
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SHARPNESS = 2


_TYPESETTING = threading.Lock()  # ziamath's fonts keep state, and both the window and a worker typeset


@lru_cache(maxsize=64)
def formula_image(latex: str, colour: str, pixels: int) -> QImage:
    with _TYPESETTING:
        import ziamath

        ziamath.config.svg2 = False  # Qt garbles SVG 2
        svg = ziamath.Latex(latex, size=pixels, color=colour).svg()
    renderer = QSvgRenderer(svg.encode())
    size = renderer.viewBoxF().size()
    image = QImage((size * SHARPNESS).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(SHARPNESS)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, size.width(), size.height()))
    return image

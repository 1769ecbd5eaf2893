"""Typeset formulas as images."""

from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SHARPNESS = 2


@lru_cache(maxsize=64)
def formula_image(latex: str, colour: str, pixels: int) -> QImage:
    import ziamath

    ziamath.config.svg2 = False  # Qt garbles SVG 2
    renderer = QSvgRenderer(ziamath.Latex(latex, size=pixels, color=colour).svg().encode())
    size = renderer.viewBoxF().size()
    image = QImage((size * SHARPNESS).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(SHARPNESS)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, size.width(), size.height()))
    return image

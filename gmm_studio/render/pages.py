"""Figures as pictures and files. Nothing here needs the window's thread."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gmm_studio.arrays import Array
from gmm_studio.files import format_of, write_whole
from gmm_studio.messages import Message, Progress
from gmm_studio.render.colours import GREY, LIGHT, Theme
from gmm_studio.render.layout import paint_figure, panels_size
from gmm_studio.scene.figures import Size
from gmm_studio.scene.page import FIGURE_FORMATS
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.page import MM_PER_INCH, POINTS_PER_INCH, Page
from gmm_studio.work import Work

Make = Callable[[Size], Figure]  # from the size of its panels


def theme_of(page: Page) -> Theme:
    pixels = round(page.font_size * POINTS_PER_INCH / 72)
    return replace(GREY if page.grey else LIGHT, font_pixels=pixels, weight=page.weight, family=page.font)


def measured_size(make: Make, page: Page) -> Size:
    return panels_size(make(page.plot_size), QRectF(0, 0, *page.size), theme_of(page))


def figure_on(make: Make, page: Page) -> Figure:
    """Made once to measure its margins, and again to fill what they leave."""
    return make(measured_size(make, page))


def _paint(device: QPaintDevice, figure: Figure, page: Page, scale: float = 1) -> None:
    theme = theme_of(page)
    area = QRectF(0, 0, *page.size)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(area, theme.colour("paper"))
        paint_figure(painter, figure, area, theme)


def image_of(figure: Figure, page: Page) -> QImage:
    image = QImage(*page.pixels, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFFFF)
    _paint(image, figure, page, page.dpi / POINTS_PER_INCH)
    image.setDotsPerMeterX(round(page.dpi / MM_PER_INCH * 1000))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def pixels_of(figure: Figure, page: Page) -> Array:
    image = image_of(figure, page).convertToFormat(QImage.Format.Format_RGBX8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].copy()


def in_memory(write: Callable[[QBuffer], object]) -> bytes:
    """Qt's writers do not report a full disk, so they write to memory and Python writes the file."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def png_of(figure: Figure, page: Page) -> bytes:
    return in_memory(lambda buffer: image_of(figure, page).save(buffer, "PNG"))  # type: ignore[call-overload]


def svg_of(figure: Figure, page: Page) -> bytes:
    def write(buffer: QBuffer) -> None:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(POINTS_PER_INCH)
        svg.setSize(QSize(*map(round, page.size)))
        svg.setViewBox(QRectF(0, 0, *page.size))
        svg.setTitle(page.title or "GMM Studio")
        svg.setDescription(" ")
        _paint(svg, figure, page)

    return in_memory(write)


def pdf_of(figure: Figure, page: Page) -> bytes:
    def write(buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setCreator("GMM Studio")
        pdf.setResolution(POINTS_PER_INCH)
        size = QSizeF(page.width_mm, page.height_mm)
        pdf.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF(0, 0, 0, 0))
        _paint(pdf, figure, page)

    return in_memory(write)


def tiff_of(figure: Figure, page: Page) -> bytes:
    """Without loss, as journals ask."""
    from PIL import Image

    file = io.BytesIO()
    image = Image.fromarray(pixels_of(figure, page)).convert("L" if page.grey else "RGB")
    image.save(file, "TIFF", compression="tiff_lzw", dpi=(page.dpi, page.dpi))
    return file.getvalue()


ENCODERS = {".png": png_of, ".svg": svg_of, ".pdf": pdf_of, ".tiff": tiff_of, ".tif": tiff_of}


def write_figure(make: Make, page: Page, path: Path) -> Work[None]:
    encode = ENCODERS[format_of(path, FIGURE_FORMATS)]
    yield Progress(Message("Drawing the figures"))
    figure = figure_on(make, page)
    yield None
    yield from write_whole(path, encode(figure, page))

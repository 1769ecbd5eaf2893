"""Figures as pictures and files, and the exports that need them. Nothing here needs the window's thread."""

import io
import math
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QPageLayout,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtSvg import QSvgGenerator

from gmm_studio.arrays import Array
from gmm_studio.export import animation, report
from gmm_studio.export.workbook import WORKSHEET_FORMATS, worksheet_workbook
from gmm_studio.files import format_of, write_whole
from gmm_studio.messages import Message, Progress
from gmm_studio.render.layout import paint_figure, panels_size
from gmm_studio.render.text import GREY, LIGHT, Theme
from gmm_studio.results.blocks import Illustration, as_html, tag
from gmm_studio.results.cards import card_of, is_ticked, keys_for
from gmm_studio.results.subject import Subject
from gmm_studio.results.worksheet import MOST_ITERATIONS, Iteration, pages, sheets
from gmm_studio.scene.figures import Size, animation_frame, animation_positions, figures_for, for_results, make_figure
from gmm_studio.scene.page import FIGURE_FORMATS
from gmm_studio.scene.plot.request import PlotRequest, key_positions
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.jobs.analyses import (
    KMeansStart,
    fit_check_of,
    kmeans_beside,
    with_standard_errors,
    with_table_of_models,
)
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.view import MM_PER_INCH, POINTS_PER_INCH, SCREEN_LINE, Page, View
from gmm_studio.work import Work

Make = Callable[[Size], Figure]  # from the size of its panels
FILM = Page(200, 132, 112, 10, SCREEN_LINE)
REPORT_FRAMES = 24
UPRIGHT_COLUMNS = 10
GRID = '<table cellspacing="0" cellpadding="3" border="1" width="100%" style="border-collapse: collapse;">'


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


def publish_animation(
    request: PlotRequest, path: Path, page: Page = FILM, span: tuple[float, float] = (0, math.inf)
) -> Work[None]:
    """`span` has the first and the last position."""
    positions = animation_positions(request, animation.FRAMES_PER_SECOND, *span)
    size = measured_size(partial(animation_frame, request, 0), page)
    yield from animation.write_animation(
        lambda number: pixels_of(animation_frame(request, positions[number], size), page), len(positions), path
    )


def _with_what_cards_need(subject: Subject, keys: list[str]) -> Work[Run]:
    run = yield from with_standard_errors(subject.run)
    if run.mixture.d and not run.analyses.check and not run.origin.applied:
        run = run.analysed(check=(yield from fit_check_of(run)))
    if "models" in keys:
        run = yield from with_table_of_models(run, subject.models)
    if "kmeans" in keys and not run.kmeans:
        run = run.analysed(kmeans=(yield from kmeans_beside(run, KMeansStart.OWN)))
    return run


def publish_report(request: PlotRequest, study: Study, path: Path) -> Work[None]:
    format_of(path, report.FORMATS)
    assert request.run
    subject = Subject.of(study, request.run, request.view)
    keys = [key for key in keys_for(subject) if is_ticked(key, study.cards)]
    run = yield from _with_what_cards_need(subject, keys)
    request = for_results(replace(request, run=run))
    cards = [card_of(key, replace(subject, run=run)) for key in keys]
    progress = Progress(Message("Drawing the figures"))
    style = replace(study.page.with_preset("two-columns"), width_mm=185, dpi=170, title="", caption=False)
    charts = {}
    for chart in (block for card in cards for block in card.blocks if isinstance(block, Illustration)):
        page = replace(style, height_mm=chart.height_mm)
        captioned = make_figure(chart.figure, request, replace(page, caption=True, dpi=50), page.plot_size)
        figure = figure_on(partial(make_figure, chart.figure, request, page), page)
        charts[chart.figure] = captioned.caption, png_of(figure, page)
        yield progress
    frames = []
    if "convergence" in keys and path.suffix.lower() != ".docx":
        size = measured_size(partial(animation_frame, request, 0), FILM)
        for position in key_positions(run, REPORT_FRAMES):
            figure = animation_frame(request, position, size)
            frames.append((figure.title, png_of(figure, FILM)))
            yield progress
    yield from report.write_report(run, cards, report.Pictures(charts, frames), path)


def load_fonts() -> None:
    """They need an application, which Qt keeps alive."""
    if not QGuiApplication.instance():
        QGuiApplication(["gmm-studio", "-platform", "offscreen"] if sys.platform == "linux" else ["gmm-studio"])


def write_pictures(
    study: Study, view: View, plot: Path | None, animation: Path | None, report: Path | None
) -> Work[None]:
    assert study.run
    load_fonts()
    request = PlotRequest.of(study, view)
    if plot:
        yield from write_figure(partial(make_figure, figures_for(request)[0], request, study.page), study.page, plot)
    if animation:
        yield from publish_animation(request, animation)
    if report:
        yield from publish_report(request, study, report)


def _pdf(own: list[tuple[str, Iteration, bool]], count: int) -> bytes:
    """Each sheet begins a page, so that the keys can be kept back."""
    columns = len(own[0][1].columns())
    parts = [tag("h2", title) + as_html(pages(first, count, is_key)) for title, first, is_key in own]
    page = parts[0] + "".join(part.replace("<h2>", '<h2 style="page-break-before: always;">', 1) for part in parts[1:])
    document = QTextDocument()
    document.setDefaultStyleSheet(f"body {{ font-size: {10 if columns < 16 else 7}px; }}")
    page = page.replace('<table cellspacing="0">', GRID).replace(' class="number"', f' width="{100 // (columns + 1)}%"')
    document.setHtml(f"<body>{page}</body>")

    def write(buffer: QBuffer) -> None:
        pdf = QPdfWriter(buffer)
        pdf.setCreator("GMM Studio")
        pdf.setResolution(96)
        way = QPageLayout.Orientation.Landscape if columns > UPRIGHT_COLUMNS else QPageLayout.Orientation.Portrait
        pdf.setPageLayout(QPageLayout(QPageSize(QPageSize.PageSizeId.A4), way, QMarginsF(40, 40, 40, 40)))
        document.setPageSize(QSizeF(pdf.width(), pdf.height()))
        document.print_(pdf)

    return in_memory(write)


def write_worksheet(run: Run, iterations: int, variants: int, path: Path) -> Work[None]:
    encode = _pdf if format_of(path, WORKSHEET_FORMATS) == ".pdf" else worksheet_workbook
    own = sheets(Iteration.of(run), variants)
    yield None
    yield from write_whole(path, encode(own, min(max(iterations, 1), MOST_ITERATIONS)))

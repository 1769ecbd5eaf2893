"""The exports that need drawing: the animation, the report and the worksheet."""

import math
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QGuiApplication, QPageLayout, QPageSize, QPdfWriter, QTextDocument

from gmm_studio.export import animation, report
from gmm_studio.export.worksheet import FORMATS, worksheet_workbook
from gmm_studio.files import format_of, write_whole
from gmm_studio.messages import Message, Progress
from gmm_studio.render.pages import figure_on, in_memory, measured_size, pixels_of, png_of, write_figure
from gmm_studio.results.blocks import Illustration, as_html, tag
from gmm_studio.results.cards import card_of, is_ticked, keys_for
from gmm_studio.results.subject import Subject
from gmm_studio.results.worksheet import MOST_ITERATIONS, Iteration, pages, sheets
from gmm_studio.scene.figures import animation_frame, animation_positions, figures_for, for_results, make_figure
from gmm_studio.scene.plot.request import PlotRequest, key_positions
from gmm_studio.study.jobs.analyses import KMeansStart, fit_check_of, kmeans_beside, with_standard_errors
from gmm_studio.study.jobs.model_choice import with_table_of_models
from gmm_studio.study.page import SCREEN_LINE, Page
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.view import View
from gmm_studio.work import Work

FILM = Page(200, 132, 112, 10, SCREEN_LINE)
REPORT_FRAMES = 24
UPRIGHT_COLUMNS = 10
GRID = '<table cellspacing="0" cellpadding="3" border="1" width="100%" style="border-collapse: collapse;">'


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
    encode = _pdf if format_of(path, FORMATS) == ".pdf" else worksheet_workbook
    own = sheets(Iteration.of(run), variants)
    yield None
    yield from write_whole(path, encode(own, min(max(iterations, 1), MOST_ITERATIONS)))

"""The exports that need pictures: the animation and the report."""

import math
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from gmm_studio.export import animation, report
from gmm_studio.files import format_of
from gmm_studio.messages import Message, Progress
from gmm_studio.render.pages import figure_on, measured_size, pixels_of, png_of, write_figure
from gmm_studio.results.blocks import Illustration
from gmm_studio.results.cards import card_of, is_ticked, keys_for
from gmm_studio.results.subject import Subject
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

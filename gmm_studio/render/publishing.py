"""The exports that need pictures: the animation and the report."""

import math
from dataclasses import replace
from pathlib import Path

from gmm_studio.export import animation, report
from gmm_studio.files import format_of
from gmm_studio.messages import Message, Progress
from gmm_studio.render.pages import pixels_of, png_of
from gmm_studio.scene.charts.quantiles import MOST_PANELS
from gmm_studio.scene.figures import animation_frame, animation_positions, figures_for, make_figure
from gmm_studio.scene.page import Page
from gmm_studio.scene.plot.request import PlotRequest, key_positions
from gmm_studio.study.analyses import KMeansStart, fit_check_of, kmeans_beside
from gmm_studio.work import Work

FILM = Page(200, 132, 112, 10)
REPORT = Page(185, 118, 170)
REPORT_FRAMES = 24


def publish_animation(request: PlotRequest, path: Path) -> Work[None]:
    positions = animation_positions(request, animation.FRAMES_PER_SECOND)
    return animation.write_animation(
        lambda number: pixels_of(animation_frame(request, positions[number], FILM.plot_size), FILM),
        len(positions),
        path,
    )


def publish_report(request: PlotRequest, truth: str | None, path: Path) -> Work[None]:
    format_of(path, report.FORMATS)
    run = request.run
    assert run
    if not run.analyses.check:
        run = run.analysed(check=(yield from fit_check_of(run)))
    if not run.kmeans:
        run = run.analysed(kmeans=(yield from kmeans_beside(run, KMeansStart.OWN)))
    view = replace(request.view, half_steps=False, threshold=None, overlay=False, criterion="bic", first_quantile=0)
    request = replace(request, run=run, view=view, position=math.inf, box=None, ghosts=())
    pages = {
        "plot": REPORT,
        "compare": replace(REPORT, height_mm=90),
        "models": REPORT,
        "profile": replace(REPORT, height_mm=95),
        "quantiles": replace(REPORT, height_mm=45 + 45 * math.ceil(min(run.mixture.d, MOST_PANELS) / 3)),
        "likelihood": replace(REPORT, height_mm=55),
    }
    progress = Progress(Message("Drawing the figures"))
    without_trails = replace(request, view=replace(view, toggled=view.toggled | {"trails"}))
    figures = {}
    for key in set(pages) & set(figures_for(request)):
        figures[key] = png_of(make_figure(key, without_trails, pages[key].plot_size), pages[key])
        yield progress
    frames = []
    for position in key_positions(run, REPORT_FRAMES):
        figure = animation_frame(request, position, REPORT.plot_size)
        frames.append((figure.title, png_of(figure, replace(REPORT, dpi=110))))
        yield progress
    yield from report.write_report(run, truth, view.certainty, report.Pictures(figures, frames), path)

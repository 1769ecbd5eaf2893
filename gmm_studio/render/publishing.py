"""The exports that need pictures: the animation and the report."""

import math
from dataclasses import replace
from pathlib import Path

from gmm_studio.export import animation, report
from gmm_studio.files import format_of
from gmm_studio.messages import Message, Progress, Work
from gmm_studio.render.pages import pixels_of, png_of
from gmm_studio.scene.figures import animation_frame, animation_positions, figures_for, make_figure
from gmm_studio.scene.page import Page
from gmm_studio.scene.plot.request import PlotRequest, key_positions
from gmm_studio.study.fitting import KMeansStart, with_kmeans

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
    assert request.run
    run = request.run if request.run.kmeans else (yield from with_kmeans(request.run, KMeansStart.OWN))
    view = replace(request.view, half_steps=False, threshold=None, overlay=False, criterion="bic", first_quantile=0)
    request = replace(request, run=run, view=view, position=math.inf, box=None, ghosts=())
    figures = {}
    frames = []
    pages = {
        "plot": REPORT,
        "compare": replace(REPORT, height_mm=90),
        "models": REPORT,
        "profile": replace(REPORT, height_mm=95),
        "quantiles": replace(REPORT, height_mm=45 + 45 * math.ceil(min(run.fit.d, 12) / 3)),
        "likelihood": replace(REPORT, height_mm=55),
    }
    progress = Progress(Message("Drawing the figures"))
    for key in set(pages) & set(figures_for(request)):
        own = replace(request, view=replace(view, toggled=view.toggled | {"trails"}))
        figures[key] = png_of(make_figure(key, own, pages[key].plot_size), pages[key])
        yield progress
    for position in key_positions(run, REPORT_FRAMES):
        figure = animation_frame(request, position, REPORT.plot_size)
        frames.append((figure.title, png_of(figure, replace(REPORT, dpi=110))))
        yield progress
    report.write_report(run, truth, view.certainty, report.Pictures(figures, frames), path)

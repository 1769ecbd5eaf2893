"""The exports that need pictures: the animation and the report."""

import math
from dataclasses import replace
from pathlib import Path

from gmm_studio.export import animation, report
from gmm_studio.files import format_of
from gmm_studio.gui.plots.pages import pixels_of, png_of
from gmm_studio.messages import Message, Progress, Work
from gmm_studio.scene.figures import animation_frame, animation_positions, figure, figures_for
from gmm_studio.scene.page import Page
from gmm_studio.scene.plots import Shot, key_positions
from gmm_studio.study.fitting import KMeansStart, with_kmeans

FILM = Page(200, 132, 112, 10)
REPORT = Page(185, 118, 170)
REPORT_FRAMES = 24


def write_animation(shot: Shot, path: Path) -> Work[None]:
    positions = animation_positions(shot, animation.FRAMES_PER_SECOND)
    return animation.write_animation(
        lambda number: pixels_of(animation_frame(shot, positions[number], FILM.plot_size), FILM), len(positions), path
    )


def write_report(shot: Shot, truth: str | None, path: Path) -> Work[None]:
    format_of(path, report.FORMATS)
    assert shot.run
    run = shot.run if shot.run.kmeans else (yield from with_kmeans(shot.run, KMeansStart.OWN))
    view = replace(shot.view, half_steps=False, threshold=None, overlay=False, criterion="bic", first_quantile=0)
    shot, figures, frames = replace(shot, run=run, view=view, position=math.inf, box=None, ghosts=()), {}, []
    pages = {
        "plot": REPORT,
        "compare": replace(REPORT, height_mm=90),
        "models": REPORT,
        "profile": replace(REPORT, height_mm=95),
        "quantiles": replace(REPORT, height_mm=45 + 45 * math.ceil(min(run.fit.d, 12) / 3)),
        "likelihood": replace(REPORT, height_mm=55),
    }
    progress = Progress(Message("Drawing the figures"))
    for key in set(pages) & set(figures_for(shot)):
        own = replace(shot, view=replace(view, toggled=view.toggled | {"trails"}))
        figures[key] = png_of(figure(key, own, pages[key].plot_size), pages[key])
        yield progress
    for position in key_positions(run, REPORT_FRAMES):
        sheet = animation_frame(shot, position, REPORT.plot_size)
        frames.append((sheet.title, png_of(sheet, replace(REPORT, dpi=110))))
        yield progress
    report.write_report(run, truth, view.certainty, report.Pictures(figures, frames), path)

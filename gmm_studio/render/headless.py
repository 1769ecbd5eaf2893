"""Pictures for the command line, with no window and no display."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from gmm_studio.render.pages import write_figure
from gmm_studio.render.publishing import publish_animation, publish_report
from gmm_studio.scene.figures import figures_for, make_figure
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.study import Study
from gmm_studio.study.view import View
from gmm_studio.work import Work


def write_pictures(
    study: Study, view: View, plot: Path | None, animation: Path | None, report: Path | None
) -> Work[None]:
    assert study.run
    if not QGuiApplication.instance():  # fonts need one; Qt keeps it alive
        QGuiApplication(["gmm-studio", "-platform", "offscreen"] if sys.platform == "linux" else ["gmm-studio"])
    request = PlotRequest.of(study, view)
    if plot:
        yield from write_figure(partial(make_figure, figures_for(request)[0], request, study.page), study.page, plot)
    if animation:
        yield from publish_animation(request, animation)
    if report:
        yield from publish_report(request, study, report)

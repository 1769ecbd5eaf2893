"""Pictures for the command line, with no window and no display."""

import sys
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from gmm_studio.gui.plots.pages import write_figure
from gmm_studio.gui.plots.publishing import write_animation, write_report
from gmm_studio.messages import Work
from gmm_studio.scene.figures import figure
from gmm_studio.scene.page import Page
from gmm_studio.scene.plots import Shot
from gmm_studio.scene.projection import Planes
from gmm_studio.study.study import Study
from gmm_studio.study.view import View


def write_pictures(
    study: Study, view: View, plot: Path | None, animation: Path | None, report: Path | None
) -> Work[None]:
    assert study.run
    if not QGuiApplication.instance():  # fonts need one; Qt keeps it alive
        QGuiApplication(["gmm-studio", *["-platform", "offscreen"] * (sys.platform == "linux")])
    shot, page = Shot(Planes(study.run.prepared), view, study.run), Page()
    if plot:
        still = replace(shot, view=replace(view, toggled=frozenset({"trails"})))
        write_figure(figure("plot", still, page.plot_size), page, plot)
    if animation:
        yield from write_animation(shot, animation)
    if report:
        yield from write_report(shot, study.truth, report)

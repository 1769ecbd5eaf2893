"""What is asked before an animation or an exercise is written."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from gmm_studio.gui.dialogs.dialog import Dialog
from gmm_studio.gui.plots.canvas import Chart
from gmm_studio.gui.widgets import Chooser, column, plain_text, row, spin
from gmm_studio.gui.worker import Job, work_of
from gmm_studio.messages import tr
from gmm_studio.render.publishing import FILM
from gmm_studio.results.worksheet import MOST_ITERATIONS, MOST_VARIANTS
from gmm_studio.scene.figures import animation_frame
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.study.page import Page

PAGES = replace(FILM, dpi=76), FILM, replace(FILM, dpi=200)
PREVIEW = 600, 400


class AnimationDialog(Dialog):
    def __init__(
        self, parent: QWidget, request: PlotRequest, save: Callable[[Page, tuple[float, float]], bool]
    ) -> None:
        super().__init__(parent, tr("Export an animation"), tr("Save…"))
        assert request.run
        self._request = request
        self._save = save
        self._iterations = [step.iteration for step in request.run.steps]
        most = self._iterations[-1]
        self.first = spin(tr("From iteration"), tr("The first frame"), 0, most, self._preview)
        self.last = spin(tr("To iteration"), tr("The last frame"), 0, most, self._preview, most)
        sizes = [(page, "{} × {}".format(*page.pixels)) for page in PAGES]
        self.page = Chooser(tr("Size"), tr("In pixels"), lambda _: None, sizes)
        self.page.pick(FILM)
        self.chart = Chart(tr("Preview"))
        self.chart.setMinimumSize(*PREVIEW)
        fields = [
            part for own in (self.first, self.last, self.page) for part in (plain_text(own.accessibleName()), own)
        ]
        self.setLayout(column(self.chart, row(*fields, None), self.buttons, grow=self.chart, margin=10))
        self._preview(0)

    def _place(self, iteration: int) -> int:
        return int(np.searchsorted(self._iterations, iteration))

    def _preview(self, iteration: int) -> None:
        frame = partial(animation_frame, self._request, self._place(iteration), PREVIEW)
        self.lane.start(Job(work_of(frame), self.chart.show_figure))

    def accept(self) -> None:
        first, last = sorted(self._place(own.value()) for own in (self.first, self.last))
        if self._save(self.page.value, (first, math.inf if last == len(self._iterations) - 1 else last)):
            super().accept()


class WorksheetDialog(Dialog):
    def __init__(self, parent: QWidget, save: Callable[[int, int], object]) -> None:
        super().__init__(parent, tr("Export an exercise"), tr("Save…"))
        self._save = save
        self.iterations = spin(tr("Iterations"), tr("How many to work through"), 1, MOST_ITERATIONS, int, 2)
        self.variants = spin(tr("Variants"), tr("Each has slightly different values"), 1, MOST_VARIANTS, int)
        about = plain_text(
            tr("The file holds the exercise, and then its key. A workbook's key has live formulas."), wrap=True
        )
        fields = [row(plain_text(own.accessibleName()), None, own) for own in (self.iterations, self.variants)]
        self.setLayout(column(about, *fields, self.buttons, margin=12))

    def accept(self) -> None:
        if self._save(self.iterations.value(), self.variants.value()):
            super().accept()

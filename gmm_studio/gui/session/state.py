"""The session's frozen values."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import mark
from gmm_studio.mixture import Step
from gmm_studio.scene.plot.request import Box
from gmm_studio.study.jobs.fitting import on_scales_of_start
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run
from gmm_studio.study.study import Study
from gmm_studio.study.teaching.drafts import scored_start

NO_ROWS = np.zeros(0, int)
PLACES = {"table": mark("Table"), "watch": mark("Watch"), "results": mark("Results")}
DRAWERS = {
    "explain": mark("Explain"),
    "row": mark("One row"),
    "traces": mark("Traces"),
    "gallery": mark("Other fits"),
    "methods": mark("EM and K-Means"),
}


@dataclass(frozen=True, eq=False)
class OnShow:
    """What the plot and the panels are about."""

    prepared: Prepared | None = None  # on the scales of the draft or the run
    run: Run | None = None  # the one being made, or else the study's own
    draft: Step | None = None  # a start set by hand that has not been run yet; it is drawn in the run's place

    @property
    def live(self) -> Run | None:
        return self.run if self.run and not self.run.finished else None

    @property
    def finished(self) -> Run | None:
        """The run, if it has its results and the plot shows it."""
        return self.run if self.run and self.run.finished and not self.draft else None

    @property
    def k(self) -> int:
        if self.draft:
            return self.draft.mixture.k
        return self.run.mixture.k if self.run else 0


@dataclass(frozen=True, eq=False)
class Interaction:
    """What the user is pointing at and looking at. None of it is saved or undone."""

    selected: Array = field(default_factory=lambda: NO_ROWS)  # rows of the table
    selected_component: int | None = None
    tool: str = "move"
    box: Box | None = None  # where the plot is zoomed to
    place: str = "watch"  # a key of PLACES
    drawer: str | None = None  # a key of DRAWERS, if one is open under the timeline


def on_show(study: Study, prepared: Prepared | None, live: Run | None) -> OnShow:
    if not prepared:
        return OnShow()
    if live:
        return OnShow(live.prepared, live)
    run = study.run
    settings = study.settings
    if not settings.given or settings.given.d != prepared.data.d or (run and run.settings.given == settings.given):
        return OnShow(run.prepared if run else prepared, run)
    prepared = _on_scales(run.prepared if run else prepared, settings.given_scales)
    return OnShow(prepared, run, scored_start(prepared, settings))


_on_scales = lru_cache(maxsize=1)(on_scales_of_start)

"""Every chart that can be exported, and the frames of an animation."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from gmm_studio.messages import mark
from gmm_studio.scene import charts
from gmm_studio.scene.playhead import last_position, pace, where
from gmm_studio.scene.plots import Shot, key_positions, main_sheet, side_by_side, strip
from gmm_studio.scene.primitives import Sheet
from gmm_studio.study.run import Run

Size = tuple[int, int]


@dataclass(frozen=True)
class Figure:
    title: str
    make: Callable[[Shot, Run, Size], Sheet]
    possible: Callable[[Run], object] = bool


def _strip(shot: Shot, run: Run, size: Size) -> Sheet:
    chosen = [
        min(range(len(run.steps)), key=lambda i: abs(run.steps[i].iteration - wanted)) for wanted in shot.iterations
    ]
    return strip(shot, chosen or key_positions(run, 6), size)


def _choice(shot: Shot, run: Run, size: Size) -> Sheet:
    assert run.comparison
    return charts.model_choice(run.comparison, shot.view.criterion, grey=shot.grey)


def _profile(shot: Shot, run: Run, size: Size) -> Sheet:
    assert shot.moment
    return charts.profile(run, shot.palette, shot.moment.curves)


FIGURES = {
    "plot": Figure(mark("The plot as shown"), lambda shot, run, size: main_sheet(shot, size)),
    "strip": Figure(mark("A strip of iterations"), _strip),
    "compare": Figure(
        mark("EM beside K-Means"), lambda shot, run, size: side_by_side(shot, size), lambda run: run.kmeans
    ),
    "likelihood": Figure(mark("Log-likelihood"), lambda shot, run, size: charts.likelihood(run, shot.ghosts, None)),
    "traces": Figure(
        mark("Traces"), lambda shot, run, size: charts.traces(run, shot.palette, shot.view.x % run.fit.d, None)
    ),
    "models": Figure(mark("Number of groups"), _choice, lambda run: run.comparison),
    "profile": Figure(mark("Profile"), _profile, lambda run: run.fit.d > 1),
    "quantiles": Figure(
        mark("Does it fit?"), lambda shot, run, size: charts.quantiles(run, shot.view.first_quantile % run.fit.d)
    ),
}


def figures_for(shot: Shot) -> list[str]:
    return [key for key, one in FIGURES.items() if one.possible(shot.run)] if shot.run and not shot.draft else ["plot"]


def figure(key: str, shot: Shot, size: Size) -> Sheet:
    """Without what belongs to the screen alone: the selection and the handles."""
    shot = replace(shot, selected=None, grip=None, exact=True)
    return FIGURES[key].make(shot, shot.run, size) if shot.run else main_sheet(shot, size)


def animation_positions(shot: Shot, frames_per_second: int) -> list[float]:
    assert shot.run
    last, positions = last_position(shot.run, shot.view.overlay, shot.view.half_steps), [0.0]
    while positions[-1] < last:
        positions.append(min(positions[-1] + pace(positions[-1], shot.view.half_steps) / frames_per_second, last))
    return positions


def animation_frame(shot: Shot, position: float, size: Size) -> Sheet:
    assert shot.run
    sheet = main_sheet(replace(shot, position=position, selected=None, grip=None, draft=None, exact=True), size)
    return replace(
        sheet,
        title=where(shot.run, position if math.isfinite(position) else len(shot.run.steps) - 1, shot.view.half_steps),
    )

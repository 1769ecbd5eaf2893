"""Every chart that can be exported, and the frames of an animation."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from gmm_studio.messages import mark
from gmm_studio.scene.charts.model_choice import model_choice
from gmm_studio.scene.charts.profile import answer_profile, level_means, level_shares, profile, ranked_columns
from gmm_studio.scene.charts.quantiles import quantiles, rootograms
from gmm_studio.scene.charts.questions import outcome_chart, roc_curves, share_curves
from gmm_studio.scene.charts.timeline import likelihood, traces
from gmm_studio.scene.insights import shown_figure
from gmm_studio.scene.page import dressed
from gmm_studio.scene.playhead import advanced, last_position, where
from gmm_studio.scene.plot.panels import main_figure
from gmm_studio.scene.plot.projections import Projections
from gmm_studio.scene.plot.request import PlotRequest, key_positions, side_by_side, strip
from gmm_studio.scene.primitives import Figure
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series
from gmm_studio.study.view import Page

Size = tuple[int, int]


@dataclass(frozen=True)
class FigureKind:
    """A chart that can be exported, and whether a run has what it needs."""

    title: str
    make: Callable[[PlotRequest, Run, Size], Figure]
    possible: Callable[[PlotRequest, Run], object] = lambda request, run: True


def _strip(request: PlotRequest, run: Run, size: Size) -> Figure:
    chosen = [
        min(range(len(run.steps)), key=lambda i: abs(run.steps[i].iteration - wanted)) for wanted in request.iterations
    ]
    return strip(request, chosen or key_positions(run, 6), size)


def _choice(request: PlotRequest, run: Run, size: Size) -> Figure:
    assert run.sweep
    return model_choice(run.sweep, request.view, run, request.grey)


def _profile(request: PlotRequest, run: Run, size: Size) -> Figure:
    assert request.snapshot
    return profile(
        run,
        request.palette,
        page=request.style,
        now=request.snapshot.curves.on_scales(request.projections.prepared.transforms, run.prepared.transforms),
    )


def _shares(request: PlotRequest, run: Run, size: Size) -> Figure:
    return level_shares((request.series or Series.of(run)).fitted, request.view.share_of, request.grey)


def _means(request: PlotRequest, run: Run, size: Size) -> Figure:
    assert request.series
    return level_means(request.series, request.grey)


def _viewed(projection: str, request: PlotRequest, run: Run, size: Size) -> Figure:
    return main_figure(replace(request, view=replace(request.view, projection=projection)), size)


FIGURES = {
    "plot": FigureKind(mark("The plot as shown"), lambda request, run, size: main_figure(request, size)),
    "insight": FigureKind(
        mark("Why EM works"),
        lambda request, run, size: shown_figure(request, size),
        lambda request, run: request.view.insight_for(run.prepared),
    ),
    "strip": FigureKind(mark("A strip of iterations"), _strip),
    "compare": FigureKind(
        mark("EM beside K-Means"),
        lambda request, run, size: side_by_side(request, size),
        lambda request, run: run.kmeans,
    ),
    "likelihood": FigureKind(mark("Log-likelihood"), lambda request, run, size: likelihood(run, request.ghosts, None)),
    "traces": FigureKind(
        mark("Traces"),
        lambda request, run, size: traces(run, request.palette, request.view.columns(run.mixture.d)[0], None),
    ),
    "models": FigureKind(
        mark("Number of groups"), _choice, lambda request, run: run.sweep and not run.sweep.plan.is_find
    ),
    "profile": FigureKind(mark("Profile"), _profile, lambda request, run: run.mixture.d > 1),
    "columns": FigureKind(
        mark("Which columns separate"),
        lambda request, run, size: ranked_columns(run),
        lambda request, run: run.mixture.d > 1 and len(run.groups) > 1,
    ),
    "classes": FigureKind(
        mark("Profile of the answers"),
        lambda request, run, size: answer_profile(run, request.palette),
        lambda request, run: run.prepared.design.questions and run.finished and run.summary.is_identified,
    ),
    "roc": FigureKind(
        mark("ROC curve"),
        lambda request, run, size: roc_curves(run),
        lambda request, run: run.finished and run.summary.cutoffs,
    ),
    "trend": FigureKind(
        mark("Against the adjuster"), partial(_viewed, "trend"), lambda request, run: run.prepared.design.adjusters
    ),
    "answers": FigureKind(
        mark("Answers"), partial(_viewed, "answers"), lambda request, run: run.prepared.design.questions
    ),
    "events": FigureKind(
        mark("Counts of events"), partial(_viewed, "events"), lambda request, run: run.prepared.design.events
    ),
    "rootogram": FigureKind(
        mark("Rootogram"), lambda request, run, size: rootograms(run), lambda request, run: run.prepared.design.events
    ),
    "coefficients": FigureKind(
        mark("Level against slope"), partial(_viewed, "pair"), lambda request, run: run.prepared.choice.time
    ),
    "predictors": FigureKind(
        mark("Shares by predictor"),
        lambda request, run, size: share_curves(run, request.questions, request.view.share_of, request.grey),
        lambda request, run: request.questions.predictors and run.finished,
    ),
    "outcomes": FigureKind(
        mark("Outcomes"),
        lambda request, run, size: outcome_chart(run, request.questions, request.grey),
        lambda request, run: request.questions.outcomes and run.finished,
    ),
    "shares": FigureKind(mark("Shares by level"), _shares, lambda request, run: run.prepared.conditions.levels),
    "means": FigureKind(
        mark("Means by level"), _means, lambda request, run: request.series and request.series.choice.splits_components
    ),
    "quantiles": FigureKind(
        mark("Does it fit?"),
        lambda request, run, size: quantiles(run, request.view.first_quantile % run.mixture.d),
        lambda request, run: run.mixture.d,
    ),
}


def figures_for(request: PlotRequest) -> list[str]:
    """The one that is on show comes first."""
    if not request.run or request.draft:
        return ["plot"]
    return sorted(
        (key for key, figure in FIGURES.items() if figure.possible(request, request.run)), key="insight".__ne__
    )


def for_results(request: PlotRequest) -> PlotRequest:
    """The end of the run, whole, with EM alone on the plot."""
    view = replace(
        request.view, half_steps=False, overlay=False, compare=False, panels=request.view.panels or bool(request.series)
    )
    whole = replace(request, view=view, position=math.inf, box=None, ghosts=(), selected=None, selected_component=None)
    return replace(whole, exact=True, waits=True)


def for_page(request: PlotRequest, page: Page) -> PlotRequest:
    """Without what belongs to the screen alone: the selection and the handles."""
    has_bins = any(style.bin_width for style in page.axes)
    at_rest = Projections(request.at_rest.prepared, page) if has_bins else request.at_rest
    return replace(
        request,
        at_rest=at_rest,
        page=page,
        style=page,
        guess=None,
        lit="",
        selected=None,
        selected_component=None,
        exact=True,
        waits=True,
    )


def make_figure(key: str, request: PlotRequest, page: Page, size: Size) -> Figure:
    """`size` is that of all the panels together, inside their axes."""
    request = for_page(request, page)
    return dressed(FIGURES[key].make(request, request.run, size) if request.run else main_figure(request, size), page)


def animation_positions(
    request: PlotRequest, frames_per_second: int, first: float = 0, last: float = math.inf
) -> list[float]:
    assert request.run
    last = min(last, last_position(request.run, request.view.overlay, request.view.half_steps))
    positions = [min(first, last)]
    while positions[-1] < last:
        positions.append(
            min(advanced(request.run, positions[-1], 1 / frames_per_second, request.view.half_steps), last)
        )
    return positions


def animation_frame(request: PlotRequest, position: float, size: Size) -> Figure:
    assert request.run
    moving = replace(
        request, position=position, selected=None, selected_component=None, draft=None, exact=True, waits=True
    )
    place = position if math.isfinite(position) else len(request.run.steps) - 1
    title = "" if request.view.insight == "bridge" else where(request.run, place, request.view.half_steps)
    return replace(shown_figure(moving, size), title=title)

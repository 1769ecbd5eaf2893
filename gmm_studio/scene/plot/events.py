"""Counts of events as bars at the whole numbers, with each group's probabilities over them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Mixture
from gmm_studio.scene.palette import KMEANS_DASH, rgb
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.one_column import COLOURED_ROWS, shared_out, stacked
from gmm_studio.scene.plot.projection import Chart
from gmm_studio.scene.primitives import Annotation, Axis, Curve, Item, Points, broken, pairs
from gmm_studio.study.runs.summary import CountBars, event_cutoffs

MOST_DOTS = 45


@dataclass(frozen=True, eq=False)
class EventChart(Chart):
    """One column of counts is across, and the number of rows is up."""

    counted: int = 0

    @property
    def kind(self) -> str:
        return "events"

    @cached_property
    def bars(self) -> CountBars:
        return CountBars(self.prepared, self.counted)

    @cached_property
    def places(self) -> list[Array]:
        return [np.minimum(self.bars.counts, self.bars.firsts[-1]), np.zeros(self.prepared.data.rows)]

    @cached_property
    def axes(self) -> list[Axis]:
        bars = self.bars
        top = 1.25 * float(bars.observed().max() or 1)
        across = Axis(
            bars.name, -0.8 * bars.width, bars.edges[-1] + 0.3 * bars.width, whole=True, least=0, key="events"
        )
        return [across, Axis(tr("Rows"), -0.04 * top, top, whole=True, least=0, key="events:rows")]


def _bars(context: PlotContext) -> CountBars:
    assert isinstance(context.projection, EventChart)
    return context.projection.bars


def histogram(context: PlotContext) -> Iterator[Item]:
    bars = _bars(context)
    heights = bars.observed()
    rows = np.flatnonzero(~np.isnan(bars.counts))
    places = bars.places(bars.counts[rows])
    some = np.union1d(np.unique(places, return_index=True)[1], np.arange(0, len(rows), len(rows) // COLOURED_ROWS + 1))
    yield from stacked(context, bars.edges, heights, shared_out(context, rows[some], places[some], len(heights)))
    if not context.small:
        between = np.maximum(heights, np.roll(heights, -1))
        yield Curve(broken([pairs(x, np.array([0, top])) for x, top in zip(bars.edges[1:], between)]), "paper", 2)
    yield Curve(pairs(np.array([context.x.low, context.x.high]), 0), "faint", 0.8)


def _dotted(context: PlotContext, heights: Array, colour: str, group: int | None, name: str) -> Iterator[Item]:
    """The line only leads the eye: a count has no values between the dots."""
    xy = pairs(_bars(context).middles, heights)
    dash = (2, 2) if group is None else context.palette.dash(group)
    yield Curve(xy, colour, 1.1 if context.small or group is None else 1.8, dash, name=name)
    if group is not None and not context.small and len(xy) <= MOST_DOTS:
        yield Points(xy, colour, 6, context.palette.marker(group), name=name)


def probabilities(context: PlotContext) -> Iterator[Item]:
    if context.curves:
        for group, heights in enumerate(_bars(context).expected(context.curves)):
            yield from _dotted(context, heights, context.palette.colours[group], group, "component")


def total(context: PlotContext) -> Iterator[Item]:
    if context.curves and context.curves.classes > 1:
        yield from _dotted(context, _bars(context).expected(context.curves).sum(0), "faint", None, "sum")


def _line(context: PlotContext, count: int, height: float, dash: tuple[float, ...], name: str) -> Iterator[Item]:
    """Between a count and the next."""
    top = height * context.y.high
    yield Curve(pairs(count + 0.5, np.array([0, top])), "ink", 1.3, dash, name=name)
    if not context.small:
        yield Annotation(count + 0.5, top, f"{count} | {count + 1}", side=(0, 1), name=name)


def cutoff_lines(context: PlotContext) -> Iterator[Item]:
    if context.em and context.em.colouring:
        for count, _, _ in event_cutoffs(context.grouped(context.em.colouring), context.projection.prepared):
            yield from _line(context, count, 0.93, (), "cutoff")


def kmeans_borders(context: PlotContext) -> Iterator[Item]:
    prepared = context.projection.prepared
    if context.kmeans and context.kmeans.assigning and prepared.for_kmeans.d == 1 and not prepared.choice.exposure:
        centres = np.sort(context.kmeans.assigning.centres[:, 0])
        for middle in (centres[1:] + centres[:-1]) / 2:
            yield from _line(context, int(middle), 0.85, KMEANS_DASH, "borders")


def kmeans_centres(context: PlotContext) -> Iterator[Item]:
    bars = _bars(context)
    if context.kmeans:
        counts = context.kmeans.centres[:, bars.column - bars.term.columns] * bars.usual_exposure
        yield Points(pairs(counts, 0.045 * context.y.high), "ink", 7 if context.small else 12, "cross", name="centres")


def grips(context: PlotContext) -> Array:
    """(K, 2): each component's mean count."""
    assert context.em
    bars = _bars(context)
    mixture = context.em.curves
    return pairs(mixture[bars.term][: mixture.k, bars.column] * bars.usual_exposure, 0)


def grip_marks(context: PlotContext) -> Iterator[Item]:
    if context.em and not context.small:
        colours = np.array([rgb(colour) for colour in context.component_colours], np.uint8)
        yield Points(grips(context), colours, 12, "mean", name="means")


def with_grip_at(context: PlotContext, k: int, count: float) -> Mixture:
    assert context.em
    bars = _bars(context)
    mixture = context.em.curves
    parameters = mixture[bars.term].copy()
    parameters[k, bars.column] = max(count, 0.01) / bars.usual_exposure
    return bars.term.with_own(mixture, parameters)


def caption(context: PlotContext) -> str:
    bars = _bars(context)
    sentences = [tr("The lines give the rows that each group is expected to have in a bar.")] * bool(context.em)
    if context.em or np.nanmax(bars.counts, initial=0) > bars.edges[-1]:  # the expected tail is in it too
        sentences.append(tr("The last bar holds every count from {count:,.0f}.", count=bars.firsts[-1]))
    return " ".join(sentences)

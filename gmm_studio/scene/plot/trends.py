"""A value against an adjuster, with the groups' lines."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import Cutoff, GroupedMixture, Mixture, shifts_of
from gmm_studio.scene.palette import KMEANS_DASH
from gmm_studio.scene.plot.context import HARD_DISTANCE, PlotContext
from gmm_studio.scene.plot.projection import Chart
from gmm_studio.scene.plot.territory import field_of
from gmm_studio.scene.primitives import Annotation, Axis, Curve, Fill, Item, Points, around, pairs
from gmm_studio.study.preparation.covariates import Covariate, spans_of

JITTER = 0.28  # of the room between two levels
BAND = np.array([0.025, 0.975])
GRIPS = np.array([0.1, 0.9])  # along a line


@dataclass(frozen=True, eq=False)
class Trend(Chart):
    """A column, which is up, against one adjuster. It is adjusted for any others."""

    adjuster: int = 0

    @property
    def kind(self) -> str:
        return "trend"

    @property
    def covariate(self) -> Covariate:
        return self.prepared.design.adjusters[self.adjuster]

    @property
    def span(self) -> slice:
        """Of its entries among the adjusters."""
        return spans_of(self.prepared.design.adjusters)[self.adjuster]

    @cached_property
    def places(self) -> list[Array]:
        data = self.prepared.data
        entries = data.design[1:][self.span]
        values = data.values[self.column] - shifts_of(self.goal, data, but=self.span)[self.column]
        if not self.covariate.levels:
            return [entries[0] + self.covariate.centres[0], values]
        levels = np.arange(1, len(entries) + 1) @ (entries > 0)
        return [levels + np.random.default_rng(0).uniform(-JITTER, JITTER, data.rows), values]

    @cached_property
    def axes(self) -> list[Axis]:
        name = self.covariate.name
        levels = self.covariate.levels
        x = Axis(name, -0.6, len(levels) - 0.4, names=levels) if levels else around(name, self.places[0], 0.05)
        key = f"column:{self.prepared.columns[self.column]}"
        return [x, around(self.titles[0], self.places[1], 0.1, self.prepared.transforms[self.column], key)]

    @cached_property
    def course(self) -> tuple[Array, Array]:
        """The places (B) that a line runs through, and the adjuster's entries (entries, B) there.

        Levels have a short flat line each, with NaN between.
        """
        centres = np.array(self.covariate.centres)[:, None]
        if not self.covariate.levels:
            ends = np.array([self.places[0].min(), self.places[0].max()])
            return ends, ends[None] - centres
        levels = np.arange(len(self.covariate.levels))
        x = (levels[:, None] + [-0.4, 0.4, np.nan]).ravel()
        return x, (levels.repeat(3) == levels[1:, None]) - centres

    def rises(self, mixture: Mixture) -> Array:
        """(K, B): how far each component's line lies above its mean, along the course."""
        return mixture.slopes[:, self.column, self.span] @ self.course[1]

    def locate(self, points: Array) -> Array:
        """For K-Means' centres (..., D + P), which have the adjusters after the columns."""
        entries = points[..., self.prepared.data.d :][..., self.span] + self.covariate.centres
        return np.stack([entries @ np.arange(1, entries.shape[-1] + 1), points[..., self.column]], -1)


def _trend(context: PlotContext) -> Trend:
    assert isinstance(context.projection, Trend)
    return context.projection


def bands(context: PlotContext) -> Iterator[Item]:
    if not context.em:
        return
    trend = _trend(context)
    grouped = context.grouped(context.em.curves)
    x = trend.course[0]
    edges = grouped.quantiles(trend.column, BAND)
    for rises, (low, high), colour in zip(trend.rises(grouped.summary), edges, context.palette.colours):
        for first in range(0, len(x), 3):  # one piece, or one for each level
            piece = slice(first, first + 2)
            outline = [pairs(x[piece], low + rises[piece]), pairs(x[piece], high + rises[piece])[::-1]]
            yield Fill(np.concatenate(outline), colour, 0.13, "band")


def lines(context: PlotContext) -> Iterator[Item]:
    if not context.em:
        return
    trend = _trend(context)
    summary = context.grouped(context.em.curves).summary
    x = trend.course[0]
    palette = context.palette
    for group, heights in enumerate(summary.means[:, [trend.column]] + trend.rises(summary)):
        yield Curve(pairs(x, heights), "paper", 4.2, alpha=0.7)
        yield Curve(pairs(x, heights), palette.colours[group], 2.4, palette.dash(group), name="line")
        if not context.small:
            last = np.flatnonzero(~np.isnan(x))[-1]
            yield Annotation(x[last], heights[last], palette.names[group], side=(1, 0))


def cutoff_lines(context: PlotContext) -> Iterator[Item]:
    if not context.em or not (mixture := context.em.colouring) or context.data.roles.own_slopes:
        return
    trend = _trend(context)
    rises = trend.rises(mixture)[0]
    for cut in Cutoff.within(context.grouped(mixture), context.data):
        if cut.rising:
            yield Curve(pairs(trend.course[0], cut.value + rises), "ink", 1.3, alpha=0.75, name="boundaries")
    if context.threshold is not None:
        yield Curve(pairs(trend.course[0], context.threshold + rises), "accent", 1.3, name="threshold")


def kmeans_borders(context: PlotContext) -> Iterator[Item]:
    """Only where the plane is all that K-Means sees."""
    trend = _trend(context)
    data = trend.prepared.for_kmeans
    if not context.kmeans or context.kmeans.assigning is None or data.d > 2 or trend.covariate.levels:
        return
    clusters = context.kmeans.assigning.as_mixture(data).marginal([1, 0])
    clusters = replace(clusters, means=trend.locate(context.kmeans.assigning.centres))
    territory = GroupedMixture.of(clusters).hardened(HARD_DISTANCE)
    borders = field_of(context, territory).borders(clusters.k)
    yield Curve(borders, "ink", 1.0 if context.small else 1.6, KMEANS_DASH, name="borders")


def grips(context: PlotContext) -> Array:
    """(K, grips, 2): two on each component's line, or one on each level's piece of it."""
    assert context.em
    trend = _trend(context)
    mixture = context.em.curves
    x = trend.course[0]
    heights = mixture.means[:, [trend.column]] + trend.rises(mixture)
    if trend.covariate.levels:
        return np.stack(np.broadcast_arrays(x[::3] + 0.4, heights[:, ::3]), -1)
    along = np.stack([1 - GRIPS, GRIPS])
    return np.stack(np.broadcast_arrays(x @ along, heights @ along), -1)


def grip_marks(context: PlotContext) -> Iterator[Item]:
    if context.em and not (context.small or context.page):
        for places, colour in zip(grips(context), context.component_colours):
            yield Points(places, colour, 11, "mean", name="means")


def with_grip_at(context: PlotContext, k: int, grip: int, height: float) -> Mixture:
    """The line's other grips stay where they are. Where the slopes are shared, the other lines turn with it."""
    assert context.em
    trend = _trend(context)
    mixture = context.em.curves
    x, heights = grips(context)[k].T.copy()
    heights[grip] = height
    entries = trend.course[1][:, ::3] if trend.covariate.levels else x[None] - trend.covariate.centres[0]
    mean, *own = np.linalg.solve(np.vstack([np.ones(len(x)), entries]).T, heights)
    means = mixture.means.copy()
    slopes = mixture.slopes.copy()
    means[k, trend.column] = mean
    slopes[k if context.data.roles.own_slopes else slice(None), trend.column, trend.span] = own
    return mixture.with_parameters(means=means, slopes=slopes)

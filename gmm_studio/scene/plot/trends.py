"""The groups' lines against an adjuster."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import Cutoff, GroupedMixture, Mixture
from gmm_studio.scene.palette import KMEANS_DASH
from gmm_studio.scene.plot.context import HARD_DISTANCE, PlotContext
from gmm_studio.scene.plot.role_views import Trend
from gmm_studio.scene.plot.territory import field_of
from gmm_studio.scene.primitives import Annotation, Curve, Fill, Item, Points, pairs

BAND = np.array([0.025, 0.975])
GRIPS = np.array([0.1, 0.9])  # along a line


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

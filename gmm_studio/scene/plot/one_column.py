"""The plot of one column: histogram, curves, rug and cut-offs."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.messages import number, tr
from gmm_studio.mixture.cutoffs import Cutoff, cutoffs, grey_zone
from gmm_studio.mixture.density import log_weighted, responsibilities
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import KMEANS_DASH, UNLABELLED
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.scene.primitives import Annotation, Curve, Fill, Item, Points, broken, pairs
from gmm_studio.study.view import View

# Heights under the baseline, as shares of the height above it
RUG = -0.04
RINGS = -0.085
STRIP_TOP = -0.14
STRIP_BOTTOM = -0.4
MOST_BARS = 90


def bars(projection: Projection) -> tuple[Array, Array]:
    """Edges and densities. On rounded data each bar spans whole steps of the rounding, or the bars would be a comb."""
    if "bars" not in projection.remembered:
        data = projection.prepared.data
        (column,) = projection.columns or [0]
        filled = ~np.isnan(projection.places[0])
        values = projection.places[0][filled]
        weights = None if data.counts is None else data.counts[filled]
        low, high = projection.prepared.limits[column]
        sample = np.sort(values[:: max(1, len(values) // 20_000)])
        total = len(values) if weights is None else weights.sum()
        width = np.clip((high - low) / (3 * total ** (1 / 3)), (high - low) / MOST_BARS, (high - low) / 8)
        step = np.sqrt(12 * data.scales.floor[column])
        for coarse in 10.0 ** np.floor(np.log10(width * 1.5)) * np.array([1, 0.5]):  # where most values are heaped
            if np.mean(np.abs(sample / coarse - np.round(sample / coarse)) < 1e-6) > 0.5 and coarse > step:
                step = coarse
                low = np.floor(low / coarse) * coarse
                break
        width = max(round(width / step), 1) * step
        first = low - step * 0.499
        counts = np.bincount(((values - first) / width).astype(int), weights)
        projection.remembered["bars"] = first + width * np.arange(len(counts) + 1), counts / total / width
    return projection.remembered["bars"]


def ceiling(projection: Projection) -> float:
    return 1.25 * float(bars(projection)[1].max())


def density_axis(projection: Projection, view: View) -> Axis:
    top = ceiling(projection)
    bottom = STRIP_BOTTOM - 0.03 if "responsibilities" in view.toggled else RINGS - 0.025
    return Axis(tr("Density of the logarithm") if projection.axes[0].log else tr("Density"), bottom * top, top, least=0)


def _places(context: PlotContext, mixture: Mixture) -> Array:
    """Even steps across the view, and close ones about each mean so that a narrow peak is not missed."""
    close = (
        mixture.means + mixture.spreads * np.linspace(-3.5, 3.5, 15 if context.small and not context.exact else 43)
    ).ravel()
    even = np.linspace(context.x.low, context.x.high, 60 if context.small else 200)
    return np.union1d(even, close[(close > context.x.low) & (close < context.x.high)])


def _outline(edges: Array, heights: Array) -> Array:
    return pairs(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2))


def histogram(context: PlotContext) -> Iterator[Item]:
    edges, heights = bars(context.projection)
    colouring = context.territory if context.projection.shows_all and not context.palette.shapes else None
    layers = heights[None]
    colours: tuple[str, ...] = (UNLABELLED,)
    if colouring:  # each bar is shared out as its rows are
        middles = (edges[None, 1:] + edges[None, :-1]) / 2
        shares = responsibilities(colouring, middles)
        if context.method == "kmeans":
            shares = (shares == shares.max(0)).astype(float)
        layers = np.cumsum(shares, 0) * heights
        colours = context.palette.colours
    for top, bottom, colour in zip(layers, [heights * 0, *layers], colours):
        yield Fill(np.concatenate([_outline(edges, top), _outline(edges, bottom)[::-1]]), colour, 0.3, "histogram")
    if not context.small:
        walls = [
            pairs(edge, np.array([0, height]))
            for edge, height in zip(edges[1:], np.minimum(heights, np.roll(heights, -1)))
        ]
        yield Curve(broken(walls), "paper", 1)
    yield Curve(pairs(np.array([context.x.low, context.x.high]), 0), "faint", 0.8)


def curves(context: PlotContext) -> Iterator[Item]:
    if context.curves:
        x = _places(context, context.curves)
        heights = np.exp(log_weighted(context.curves, x[None]))
        for k, (height, colour) in enumerate(zip(heights, context.palette.colours)):
            yield Curve(
                pairs(x, height), colour, 1.4 if context.small else 2.4, context.palette.dash(k), name="component"
            )


def total(context: PlotContext) -> Iterator[Item]:
    if context.curves:
        x = _places(context, context.curves)
        yield Curve(
            pairs(x, np.exp(log_weighted(context.curves, x[None])).sum(0)),
            "ink",
            1 if context.small else 1.4,
            name="sum",
        )


def true_curves(context: PlotContext) -> Iterator[Item]:
    if context.source and context.source.d == context.projection.prepared.data.d:
        shown = context.projection.show(context.source)
        x = _places(context, shown)
        lines = [pairs(x, height) for height in np.exp(log_weighted(shown, x[None]))]
        yield Curve(broken(lines), "faint", 2.5, alpha=0.4, name="source")


def mean_marks(context: PlotContext) -> Iterator[Item]:
    if context.curves and not context.small:
        places = context.curves.means[:, 0]
        top = ceiling(context.projection)
        yield Points(pairs(places, 0), context.palette.rgb.astype(np.uint8), 12, "mean", name="means")
        for x, peak, name in zip(places, peaks(context.curves), context.palette.names):
            yield Annotation(x, float(np.clip(peak, 0.22 * top, 0.9 * top)) * 0.45, name)


def peaks(mixture: Mixture) -> Array:
    return mixture.weights / mixture.spreads[:, 0] / np.sqrt(2 * np.pi)


def _one_per_point(context: PlotContext, rows: Array | None = None) -> Array:
    """One row for each screen point across the view."""
    x = context.projection.places[0] if rows is None else context.projection.places[0][rows]
    inside = np.flatnonzero((x >= context.x.low) & (x <= context.x.high))
    chosen = np.full(context.size[0] + 1, -1)
    chosen[((x[inside] - context.x.low) * (context.size[0] / (context.x.high - context.x.low))).astype(int)] = inside
    return chosen[chosen >= 0] if rows is None else rows[chosen[chosen >= 0]]


def rug(context: PlotContext) -> Iterator[Item]:
    if context.small:
        return
    memory = context.projection.remembered
    key = (context.x, context.size)
    top = ceiling(context.projection)
    known = memory.get("rug")
    if not known or known[0] != key:
        memory["rug"] = known = key, _one_per_point(context)
    x = context.projection.places[0][known[1]]
    values = context.projection.prepared.data.values[:, known[1]]
    colours, winners = context.paint(values)
    yield Points(pairs(x, RUG * top), colours.astype(np.uint8), 14, "tick", name="rows")
    if (disputed := context.disputed(values, winners)).any():
        yield Points(pairs(x[disputed], RINGS * top), "ink", 7, "ring", 0.7, "disagreement")
    if context.selected is not None and len(context.selected):
        chosen = context.projection.places[0][_one_per_point(context, context.selected)]
        yield Points(pairs(chosen, RUG * top), "accent", 24, "tick", name="selected")


def cutoffs_on(context: PlotContext, mixture: Mixture | None) -> list[Cutoff]:
    return (
        cutoffs(mixture, *context.projection.prepared.limits[(context.projection.columns or [0])[0]]) if mixture else []
    )


def _lines(
    context: PlotContext, places: list[float], height: float, colour: str, dash: tuple[float, ...], name: str
) -> Iterator[Item]:
    top = ceiling(context.projection)
    projection = context.projection
    column = (projection.columns or [0])[0]
    for order, x in enumerate(places):
        y = top * (height - 0.13 * (order % 2 and x - places[order - 1] < 0.1 * (context.x.high - context.x.low)))
        yield Curve(pairs(x, np.array([0, y])), colour, 1.3, dash, name=name)
        if not context.small:
            spread = None if projection.axes[0].log else projection.prepared.data.scales.spread[column]
            yield Annotation(x, y, number(projection.prepared.original(x, column), spread), colour, (0, 1), name)


def cutoff_lines(context: PlotContext) -> Iterator[Item]:
    if context.em:
        yield from _lines(
            context, [cut.value for cut in cutoffs_on(context, context.territory)], 0.94, "ink", (), "cutoff"
        )
        if context.view.threshold is not None and context.projection.shows_all:
            yield from _lines(context, [context.view.threshold], 0.78, "accent", (), "threshold")


def grey_zones(context: PlotContext) -> Iterator[Item]:
    if context.em and context.territory and context.projection.shows_all:
        heights = np.array([0, 0, 0.94, 0.94]) * ceiling(context.projection)
        for cut in cutoffs_on(context, context.territory):
            low, high = grey_zone(
                context.territory, cut, context.view.certainty, *context.projection.prepared.limits[0]
            )
            yield Fill(pairs(np.array([low, high, high, low]), heights), "faint", 0.16, "grey zone")


def kmeans_borders(context: PlotContext) -> Iterator[Item]:
    places = [cut.value for cut in cutoffs_on(context, context.kmeans_territory)]
    yield from _lines(context, places, 0.87, "ink", KMEANS_DASH, "borders")


def kmeans_centres(context: PlotContext) -> Iterator[Item]:
    if context.kmeans and context.kmeans.centres is not None:
        places = pairs(context.projection.locate(context.kmeans.centres)[:, 0], 0.045 * ceiling(context.projection))
        yield Points(places, "ink", 7 if context.small else 12, "cross", name="centres")


def responsibility_strip(context: PlotContext) -> Iterator[Item]:
    if context.em and context.territory and not context.small:
        bottom = STRIP_BOTTOM * ceiling(context.projection)
        top = STRIP_TOP * ceiling(context.projection)
        x = _places(context, context.territory)
        ends = np.array([context.x.low, context.x.high])
        yield Curve(broken([pairs(ends, bottom), pairs(ends, top)]), "grid", 1)
        for k, share in enumerate(responsibilities(context.territory, x[None])):
            line = pairs(x, bottom + share * (top - bottom))
            yield Curve(line, context.palette.colours[k], 2, context.palette.dash(k), name="responsibility")
        yield Annotation(context.x.low, (top + bottom) / 2, tr("Responsibility, 0 to 1"), "faint", (1, 0))

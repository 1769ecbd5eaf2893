"""The plot of one column: histogram, curves, rug and cut-offs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Cutoff, GroupedMixture, Mixture
from gmm_studio.scene.palette import KMEANS_DASH, UNLABELLED, rgb
from gmm_studio.scene.plot.bars import bars, piles
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.scene.primitives import LOG, Annotation, Axis, Curve, Fill, Item, Points, broken, pairs
from gmm_studio.study.view import View

# Heights under the baseline, as shares of the height above it
RUG = -0.04
RINGS = -0.085
STRIP_TOP = -0.14
STRIP_BOTTOM = -0.4

MOST_HEADROOM = 1.7
TALLEST_PILE = 1.6  # against the tallest bar; one that is cut short still has its share written on it
COLOURED_ROWS = 3_000
OWN_DASH = 4, 2


def ceiling(projection: Projection) -> float:
    edges, densities = bars(projection)
    heights = [pile.height for pile in piles(projection)]
    tallest = float(densities.max() or max(heights, default=1 / (np.ptp(edges) or 1)))  # a level may have no bars
    return 1.25 * max([tallest, *(min(height, TALLEST_PILE * tallest) for height in heights)])


def with_room_for_piles(axis: Axis, projection: Projection) -> Axis:
    room = 0.02 * (axis.high - axis.low)
    ends = [end for pile in piles(projection) for end in (pile.left - room, pile.right + room)]
    return replace(axis, low=min([axis.low, *ends]), high=max([axis.high, *ends]))


def pile_blocks(context: PlotContext) -> Iterator[Item]:
    """Outlined, so that none is taken for a bar, and labelled with its share."""
    top = ceiling(context.projection) / 1.25
    middle = (context.x.low + context.x.high) / 2
    for pile in piles(context.projection):
        edges = np.array([pile.left, pile.right])
        height = min(pile.height, top)
        rows = pile.rows[:: len(pile.rows) // COLOURED_ROWS + 1]
        shares = shared_out(context, rows, np.zeros(len(rows), int), 1) if len(rows) else None
        yield from stacked(context, edges, np.array([height]), shares, "limit")
        yield Curve(pairs(edges[[0, 0, 1, 1]], height * np.array([0, 1, 1, 0])), "ink", 1, (2, 2), name="limit")
        if context.is_panel:
            yield Annotation(edges.mean(), height, pile.text.rpartition(":")[0], "faint", (0, 1), "limit")
        elif not context.small:
            inwards = 1 if pile.left < middle else -1
            yield Annotation(edges[int(inwards < 0)], height, pile.text, side=(inwards, 1), name="limit")


def density_axis(projection: Projection, view: View, counts: bool = False) -> Axis:
    top = ceiling(projection)
    has_strip = "responsibilities" in view.toggled or projection.prepared.data.roles.errors is not None
    bottom = STRIP_BOTTOM - 0.03 if has_strip else RINGS - 0.025
    scale = projection.axes[0].scale
    if counts:
        data = projection.prepared.data.unanchored
        widths = np.diff(bars(projection)[0])
        title = tr("Count") if np.ptp(widths) < 1e-6 * widths.mean() else tr("Count in a bar of average width")
        factor = float(~np.isnan(data.values[projection.column]) @ data.row_counts * widths.mean())
        return Axis(title, bottom * top, top, whole=True, least=0, key=f"count:{projection.axes[0].key}", factor=factor)
    title = tr("Density of the logarithm") if scale == LOG else tr("Density on this scale") if scale else tr("Density")
    return Axis(title, bottom * top, top, least=0, key=f"density:{projection.axes[0].key}")


def with_room_for(axis: Axis, mixture: Mixture) -> Axis:
    """A narrow component can stand higher than any bar. A spike runs off the top, or it would flatten the rest."""
    peak = np.exp(GroupedMixture.of(mixture).log_densities(mixture.means.T)).sum(0).max()
    return replace(axis, high=float(np.clip(1.15 * peak, axis.high, MOST_HEADROOM * axis.high)))


def _places(context: PlotContext, grouped: GroupedMixture) -> Array:
    """Even steps across the view, and close ones about each component so that a narrow peak is not missed."""
    if context.small and not context.exact:
        return np.linspace(context.x.low, context.x.high, 60)
    close = grouped.telling_places(0, 61)
    even = np.linspace(context.x.low, context.x.high, 60 if context.small else 200)
    return np.union1d(even, close[(close > context.x.low) & (close < context.x.high)])


def _heights(grouped: GroupedMixture, x: Array) -> Array:
    """(C, N). The background is drawn only over its own range."""
    heights = np.exp(grouped.log_densities(x[None]))
    if strays := grouped.mixture.strays:
        heights[-1] *= (x >= strays.box[0, 0]) & (x <= strays.box[1, 0])
    return heights


def _outline(edges: Array, heights: Array) -> Array:
    return pairs(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2))


def shared_out(context: PlotContext, rows: Array, places: Array, count: int) -> Array | None:
    """(C, count): each group's share of these rows (N) in each of their places (N). None while they have no colours."""
    if context.method == "kmeans" and (clusters := context.clusters(context.data.take(rows))) is not None:
        responsibilities = np.eye(len(context.groups))[clusters].T
    elif context.em and context.em.colouring:
        responsibilities = context.grouped(context.em.colouring).posterior(context.data.take(rows))[0]
    else:
        return None
    counts = context.data.row_counts[rows]
    sums = np.array([np.bincount(places, (own + 1e-9) * counts, count) for own in responsibilities]) + 1e-300
    return sums / sums.sum(0)


def stacked(
    context: PlotContext, edges: Array, heights: Array, shares: Array | None, name: str = "histogram"
) -> Iterator[Item]:
    is_plain = shares is None or context.palette.shapes
    tops = heights[None] if shares is None or is_plain else np.cumsum(shares, 0) * heights
    outlines = [_outline(edges, top) for top in (heights * 0, *tops)]
    for (bottom, top), colour in zip(pairwise(outlines), (UNLABELLED,) if is_plain else context.palette.colours):
        yield Fill(np.concatenate([top, bottom[::-1]]), colour, 0.3, name)


def histogram(context: PlotContext) -> Iterator[Item]:
    """Each bar is shared out as its rows are."""
    projection = context.projection
    edges, heights = bars(projection)
    if context.territory:
        shares = context.territory.posterior_at((edges[None, 1:] + edges[None, :-1]) / 2)[0]
        if context.method == "kmeans":
            shares = (shares == shares.max(0)).astype(float)
        yield from stacked(context, edges, heights, shares)
    elif context.painted is not None:  # a moving frame of many cells
        yield from stacked(context, edges, heights, None)
    else:
        rows = np.arange(0, context.data.rows, context.data.rows // COLOURED_ROWS + 1)
        rows = rows[~np.isnan(projection.places[0][rows])]
        places = np.digitize(projection.places[0][rows], edges[1:-1])
        yield from stacked(context, edges, heights, shared_out(context, rows, places, len(heights)))
    if not context.small:
        between = np.minimum(heights, np.roll(heights, -1))
        yield Curve(
            broken([pairs(edge, np.array([0, height])) for edge, height in zip(edges[1:], between)]), "paper", 1
        )
    yield Curve(pairs(np.array([context.x.low, context.x.high]), 0), "faint", 0.8)


def _as_seen(context: PlotContext) -> GroupedMixture:
    """The groups that the bars follow, which any errors blur."""
    assert context.em
    return context.grouped(context.em.curves).blurred(context.data).marginal(context.projection.column)


def curves(context: PlotContext) -> Iterator[Item]:
    if not (shown := context.curves):
        return
    x = _places(context, shown)
    width = 1.4 if context.small else 2.4
    is_rough = context.small and not context.exact
    for group, (height, colour) in enumerate(zip(_heights(_as_seen(context), x), context.palette.colours)):
        yield Curve(pairs(x, height), colour, width, context.palette.dash(group), name="component", fleeting=is_rough)
    if context.data.roles.errors is not None and not context.small:
        for height, colour in zip(_heights(shown, x)[: shown.count], context.palette.colours):
            yield Curve(pairs(x, np.minimum(height, context.y.high)), colour, 1.4, OWN_DASH, name="own")
    elif shown.has_joins and not context.small:
        of_components = np.exp(GroupedMixture.of(shown.mixture).log_densities(x[None]))
        for component in (
            component for components in shown.partition if len(components) > 1 for component in components
        ):
            yield Curve(
                pairs(x, of_components[component]), context.component_colours[component], 1, (3, 3), 0.8, name="joined"
            )


def total(context: PlotContext) -> Iterator[Item]:
    if context.curves and context.curves.classes > 1:
        x = _places(context, context.curves)
        yield Curve(pairs(x, _heights(_as_seen(context), x).sum(0)), "faint", 1 if context.small else 1.4, name="sum")


def true_curves(context: PlotContext) -> Iterator[Item]:
    if context.source and context.source.d == context.data.d:
        shown = GroupedMixture.of(context.projection.show(context.source))
        x = _places(context, shown)
        yield Curve(broken([pairs(x, height) for height in _heights(shown, x)]), "faint", 2.5, alpha=0.4, name="source")


def mean_marks(context: PlotContext) -> Iterator[Item]:
    """A mark under each component, and each group's name inside its tallest."""
    if not (shown := context.curves) or context.small:
        return
    places = shown.mixture.means[:, 0]
    top = ceiling(context.projection)
    colours = np.array([rgb(colour) for colour in context.component_colours], np.uint8)
    yield Points(pairs(places, 0), colours, 12, "mean", name="means")
    for components, heights, name in zip(shown.partition, _heights(_as_seen(context), places), context.palette.names):
        tallest = max(components, key=heights.__getitem__)
        yield Annotation(places[tallest], float(np.clip(heights[tallest], 0.22 * top, 0.9 * top)) * 0.45, name)


def _one_per_point(context: PlotContext, rows: Array | None = None) -> Array:
    """One row for each screen point across the view."""
    x = context.projection.places[0] if rows is None else context.projection.places[0][rows]
    inside = np.flatnonzero((x >= context.x.low) & (x <= context.x.high))
    points_per_unit = context.size[0] / (context.x.high - context.x.low)
    chosen = np.full(context.size[0] + 1, -1)
    chosen[((x[inside] - context.x.low) * points_per_unit).astype(int)] = inside
    return chosen[chosen >= 0] if rows is None else rows[chosen[chosen >= 0]]


def rug(context: PlotContext) -> Iterator[Item]:
    if context.small:
        return
    projection = context.projection
    key = context.x, context.size
    top = ceiling(projection)
    known = projection.remembered.get("rug")
    if not known or known[0] != key:
        projection.remembered["rug"] = known = key, _one_per_point(context)
    x = projection.places[0][known[1]]
    rows = context.data.take(known[1])
    colours, winners = context.paint(rows)
    yield Points(pairs(x, RUG * top), colours.astype(np.uint8), 14, "tick", name="rows")
    if (disputed := context.disputed(rows, winners)).any():
        yield Points(pairs(x[disputed], RINGS * top), "ink", 7, "ring", 0.7, "disagreement")
    if context.selected is not None and len(context.selected):
        chosen = projection.places[0][_one_per_point(context, context.selected)]
        yield Points(pairs(chosen, RUG * top), "accent", 24, "tick", name="selected")


def _cutoffs(context: PlotContext, grouped: GroupedMixture | None) -> list[Cutoff]:
    whole = context.projection.whole or context.projection  # a level may have one value, or none
    return Cutoff.between(grouped, *whole.prepared.range_of(whole.column)) if grouped else []


def _lines(
    context: PlotContext, places: list[float], height: float, colour: str, dash: tuple[float, ...], name: str
) -> Iterator[Item]:
    projection = context.projection
    y = height * (0.85 * ceiling(projection) if context.small else context.y.high)
    for x in places:
        yield Curve(pairs(x, np.array([0, y])), colour, 1.3, dash, name=name)
        text = projection.prepared.place_text(x, projection.column)
        if not context.small:
            yield Annotation(x, y, text, colour, (0, 1), name)
        elif context.is_panel:
            yield Annotation(x, y, text, colour, (1, -1), name)


def cutoff_lines(context: PlotContext) -> Iterator[Item]:
    if context.em:
        yield from _lines(
            context, [cut.value for cut in _cutoffs(context, context.territory)], 0.94, "ink", (), "cutoff"
        )
        if context.threshold is not None:
            yield from _lines(context, [context.threshold], 0.78, "accent", (), "threshold")


def grey_zones(context: PlotContext) -> Iterator[Item]:
    if context.em and context.territory and context.projection.shows_all:
        heights = np.array([0, 0, 0.94, 0.94]) * ceiling(context.projection)
        for cut in _cutoffs(context, context.territory):
            low, high = cut.grey_zone(
                context.view.certainty, *(context.projection.whole or context.projection).prepared.range_of()
            )
            yield Fill(pairs(np.array([low, high, high, low]), heights), "faint", 0.16, "grey zone")


def kmeans_borders(context: PlotContext) -> Iterator[Item]:
    places = [cut.value for cut in _cutoffs(context, context.kmeans_territory)]
    yield from _lines(context, places, 0.87, "ink", KMEANS_DASH, "borders")


def kmeans_centres(context: PlotContext) -> Iterator[Item]:
    if context.kmeans:
        places = pairs(context.projection.locate(context.kmeans.centres)[:, 0], 0.045 * ceiling(context.projection))
        yield Points(places, "ink", 7 if context.small else 12, "cross", name="centres")


def responsibility_strip(context: PlotContext) -> Iterator[Item]:
    if not (context.em and context.territory) or context.small:
        return
    bottom = STRIP_BOTTOM * ceiling(context.projection)
    top = STRIP_TOP * ceiling(context.projection)
    x = _places(context, context.territory)
    ends = np.array([context.x.low, context.x.high])
    yield Curve(broken([pairs(ends, bottom), pairs(ends, top)]), "grid", 1)
    for group, responsibility in enumerate(context.territory.posterior_at(x[None])[0]):
        line = pairs(x, bottom + responsibility * (top - bottom))
        yield Curve(line, context.palette.colours[group], 2, context.palette.dash(group), name="responsibility")
    yield Annotation(context.x.low, (top + bottom) / 2, tr("Responsibility, 0 to 1"), "faint", (1, 0))

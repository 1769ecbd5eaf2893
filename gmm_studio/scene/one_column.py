"""The plot of one column: histogram, curves, rug and cut-offs."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.messages import number, tr
from gmm_studio.mixture.cutoffs import Cutoff, cutoffs, grey_zone
from gmm_studio.mixture.density import log_weighted, responsibilities
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import KMEANS_DASH, UNLABELLED
from gmm_studio.scene.primitives import Curve, Fill, Item, Label, Points, broken, pairs
from gmm_studio.scene.projection import Plane
from gmm_studio.scene.stage import Stage
from gmm_studio.study.view import View

# Heights under the baseline, as shares of the height above it
RUG, RINGS, STRIP_TOP, STRIP_BOTTOM = -0.04, -0.085, -0.14, -0.4
MOST_BARS = 90


def bars(plane: Plane) -> tuple[Array, Array]:
    """Edges and densities. On rounded data each bar spans whole steps of the rounding, or the bars would be a comb."""
    if "bars" not in plane.remembered:
        data, (column,) = plane.prepared.data, plane.columns or [0]
        filled = ~np.isnan(plane.places[0])
        values, weights = plane.places[0][filled], None if data.counts is None else data.counts[filled]
        low, high = plane.prepared.limits[column]
        sample = np.sort(values[:: max(1, len(values) // 20_000)])
        total = len(values) if weights is None else weights.sum()
        width = np.clip((high - low) / (3 * total ** (1 / 3)), (high - low) / MOST_BARS, (high - low) / 8)
        step = np.sqrt(12 * data.scales.floor[column])
        for coarse in 10.0 ** np.floor(np.log10(width * 1.5)) * np.array([1, 0.5]):  # where most values are heaped
            if np.mean(np.abs(sample / coarse - np.round(sample / coarse)) < 1e-6) > 0.5 and coarse > step:
                step, low = coarse, np.floor(low / coarse) * coarse
                break
        width = max(round(width / step), 1) * step
        first = low - step * 0.499
        counts = np.bincount(((values - first) / width).astype(int), weights)
        plane.remembered["bars"] = first + width * np.arange(len(counts) + 1), counts / total / width
    return plane.remembered["bars"]


def ceiling(plane: Plane) -> float:
    return 1.25 * float(bars(plane)[1].max())


def density_axis(plane: Plane, view: View) -> Axis:
    top = ceiling(plane)
    bottom = STRIP_BOTTOM - 0.03 if "responsibilities" in view.toggled else RINGS - 0.025
    return Axis(tr("Density of the logarithm") if plane.axes[0].log else tr("Density"), bottom * top, top, least=0)


def _places(stage: Stage, mixture: Mixture) -> Array:
    """Even steps across the view, and close ones about each mean so that a narrow peak is not missed."""
    close = (
        mixture.means + mixture.spreads * np.linspace(-3.5, 3.5, 15 if stage.small and not stage.exact else 43)
    ).ravel()
    even = np.linspace(stage.x.low, stage.x.high, 60 if stage.small else 200)
    return np.union1d(even, close[(close > stage.x.low) & (close < stage.x.high)])


def _outline(edges: Array, heights: Array) -> Array:
    return pairs(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2))


def histogram(stage: Stage) -> Iterator[Item]:
    edges, heights = bars(stage.plane)
    colouring = stage.territory if stage.plane.shows_all and not stage.palette.shapes else None
    layers, colours = heights[None], (UNLABELLED,)
    if colouring:  # each bar is shared out as its rows are
        middles = (edges[None, 1:] + edges[None, :-1]) / 2
        shares = responsibilities(colouring, middles)
        if stage.method == "kmeans":
            shares = (shares == shares.max(0)).astype(float)
        layers, colours = np.cumsum(shares, 0) * heights, stage.palette.colours  # type: ignore[assignment]
    for top, bottom, colour in zip(layers, [heights * 0, *layers], colours):
        yield Fill(np.concatenate([_outline(edges, top), _outline(edges, bottom)[::-1]]), colour, 0.3, "histogram")
    if not stage.small:
        walls = [
            pairs(edge, np.array([0, height]))
            for edge, height in zip(edges[1:], np.minimum(heights, np.roll(heights, -1)))
        ]
        yield Curve(broken(walls), "paper", 1)
    yield Curve(pairs(np.array([stage.x.low, stage.x.high]), 0), "faint", 0.8)


def curves(stage: Stage) -> Iterator[Item]:
    if stage.curves:
        x = _places(stage, stage.curves)
        heights = np.exp(log_weighted(stage.curves, x[None]))
        for k, (height, colour) in enumerate(zip(heights, stage.palette.colours)):
            yield Curve(pairs(x, height), colour, 1.4 if stage.small else 2.4, stage.palette.dash(k), name="component")


def total(stage: Stage) -> Iterator[Item]:
    if stage.curves:
        x = _places(stage, stage.curves)
        yield Curve(
            pairs(x, np.exp(log_weighted(stage.curves, x[None])).sum(0)), "ink", 1 if stage.small else 1.4, name="sum"
        )


def true_curves(stage: Stage) -> Iterator[Item]:
    if stage.source and stage.source.d == stage.plane.prepared.data.d:
        shown = stage.plane.show(stage.source)
        x = _places(stage, shown)
        lines = [pairs(x, height) for height in np.exp(log_weighted(shown, x[None]))]
        yield Curve(broken(lines), "faint", 2.5, alpha=0.4, name="source")


def mean_marks(stage: Stage) -> Iterator[Item]:
    if stage.curves and not stage.small:
        places, top = stage.curves.means[:, 0], ceiling(stage.plane)
        yield Points(pairs(places, 0), stage.palette.rgb.astype(np.uint8), 12, "mean", name="means")
        for x, peak, name in zip(places, peaks(stage.curves), stage.palette.names):
            yield Label(x, float(np.clip(peak, 0.22 * top, 0.9 * top)) * 0.45, name)


def peaks(mixture: Mixture) -> Array:
    return mixture.weights / mixture.spreads[:, 0] / np.sqrt(2 * np.pi)


def _one_per_point(stage: Stage, rows: Array | None = None) -> Array:
    """One row for each screen point across the view."""
    x = stage.plane.places[0] if rows is None else stage.plane.places[0][rows]
    inside = np.flatnonzero((x >= stage.x.low) & (x <= stage.x.high))
    chosen = np.full(stage.size[0] + 1, -1)
    chosen[((x[inside] - stage.x.low) * (stage.size[0] / (stage.x.high - stage.x.low))).astype(int)] = inside
    return chosen[chosen >= 0] if rows is None else rows[chosen[chosen >= 0]]


def rug(stage: Stage) -> Iterator[Item]:
    if stage.small:
        return
    memory, key, top = stage.plane.remembered, (stage.x, stage.size), ceiling(stage.plane)
    known = memory.get("rug")
    if not known or known[0] != key:
        memory["rug"] = known = key, _one_per_point(stage)
    x, values = stage.plane.places[0][known[1]], stage.plane.prepared.data.values[:, known[1]]
    colours, winners = stage.paint(values)
    yield Points(pairs(x, RUG * top), colours.astype(np.uint8), 14, "tick", name="rows")
    if (disputed := stage.disputed(values, winners)).any():
        yield Points(pairs(x[disputed], RINGS * top), "ink", 7, "ring", 0.7, "disagreement")
    if stage.selected is not None and len(stage.selected):
        chosen = stage.plane.places[0][_one_per_point(stage, stage.selected)]
        yield Points(pairs(chosen, RUG * top), "accent", 24, "tick", name="selected")


def cutoffs_on(stage: Stage, mixture: Mixture | None) -> list[Cutoff]:
    return cutoffs(mixture, *stage.plane.prepared.limits[(stage.plane.columns or [0])[0]]) if mixture else []


def _lines(
    stage: Stage, places: list[float], height: float, colour: str, dash: tuple[float, ...], name: str
) -> Iterator[Item]:
    top, plane = ceiling(stage.plane), stage.plane
    column = (plane.columns or [0])[0]
    for order, x in enumerate(places):
        y = top * (height - 0.13 * (order % 2 and x - places[order - 1] < 0.1 * (stage.x.high - stage.x.low)))
        yield Curve(pairs(x, np.array([0, y])), colour, 1.3, dash, name=name)
        if not stage.small:
            spread = None if plane.axes[0].log else plane.prepared.data.scales.spread[column]
            yield Label(x, y, number(plane.prepared.original(x, column), spread), colour, (0, 1), name)


def cutoff_lines(stage: Stage) -> Iterator[Item]:
    if stage.em:
        yield from _lines(stage, [cut.value for cut in cutoffs_on(stage, stage.territory)], 0.94, "ink", (), "cutoff")
        if stage.view.threshold is not None and stage.plane.shows_all:
            yield from _lines(stage, [stage.view.threshold], 0.78, "accent", (), "threshold")


def grey_zones(stage: Stage) -> Iterator[Item]:
    if stage.em and stage.territory and stage.plane.shows_all:
        heights = np.array([0, 0, 0.94, 0.94]) * ceiling(stage.plane)
        for cut in cutoffs_on(stage, stage.territory):
            low, high = grey_zone(stage.territory, cut, stage.view.certainty, *stage.plane.prepared.limits[0])
            yield Fill(pairs(np.array([low, high, high, low]), heights), "faint", 0.16, "grey zone")


def kmeans_borders(stage: Stage) -> Iterator[Item]:
    places = [cut.value for cut in cutoffs_on(stage, stage.kmeans_territory)]
    yield from _lines(stage, places, 0.87, "ink", KMEANS_DASH, "borders")


def kmeans_centres(stage: Stage) -> Iterator[Item]:
    if stage.kmeans and stage.kmeans.centres is not None:
        places = pairs(stage.plane.locate(stage.kmeans.centres)[:, 0], 0.045 * ceiling(stage.plane))
        yield Points(places, "ink", 7 if stage.small else 12, "cross", name="centres")


def responsibility_strip(stage: Stage) -> Iterator[Item]:
    if stage.em and stage.territory and not stage.small:
        bottom, top = STRIP_BOTTOM * ceiling(stage.plane), STRIP_TOP * ceiling(stage.plane)
        x, ends = _places(stage, stage.territory), np.array([stage.x.low, stage.x.high])
        yield Curve(broken([pairs(ends, bottom), pairs(ends, top)]), "grid", 1)
        for k, share in enumerate(responsibilities(stage.territory, x[None])):
            line = pairs(x, bottom + share * (top - bottom))
            yield Curve(line, stage.palette.colours[k], 2, stage.palette.dash(k), name="responsibility")
        yield Label(stage.x.low, (top + bottom) / 2, tr("Responsibility, 0 to 1"), "faint", (1, 0))

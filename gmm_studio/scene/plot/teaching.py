"""What is drawn for a class: the known groups, the symbol that is pointed at, and a student's guess."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import GroupedMixture, Mixture
from gmm_studio.scene.playhead import Phase
from gmm_studio.scene.plot.bars import bars
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.primitives import Annotation, Curve, Fill, Item, Points, broken, pairs

MOST_KNOWN = 8
MOST_ROWS = 100_000
DOTS = 1.5, 2.5


def _known(context: PlotContext) -> Iterator[tuple[str, Array]]:
    """Each known group's name and observations, once the run has ended."""
    prepared = context.projection.prepared
    has_ended = context.em and context.em.phase is Phase.LABEL
    if not (context.truth and has_ended) or context.small or context.data.rows > MOST_ROWS:
        return
    levels, codes = prepared.table.levels(context.truth)
    is_drawn = ~np.isnan(sum(context.projection.places))
    for place, level in enumerate(levels if len(levels) <= MOST_KNOWN else ()):
        if len(rows := np.flatnonzero((codes[prepared.rows] == place) & is_drawn)) > 2:
            yield level, rows


def known_bars(context: PlotContext) -> Iterator[Item]:
    """Each one's part of every bar."""
    edges, heights = bars(context.projection)
    x, counts = context.projection.places[0], context.data.row_counts
    for name, rows in _known(context):
        everyone = np.histogram(x, edges, weights=counts)[0]
        own = heights * np.histogram(x[rows], edges, weights=counts[rows])[0] / np.maximum(everyone, 1e-300)
        yield Curve(pairs(edges.repeat(2)[1:-1], own.repeat(2)), "ink", 1.3, DOTS, 0.8, "known")
        yield Annotation(edges[own.argmax() : own.argmax() + 2].mean(), own.max(), name, side=(0, 1), name="known")


def known_ellipses(context: PlotContext) -> Iterator[Item]:
    """Of each one's own mean and covariance, which say nothing of groups that take several components."""
    if context.curves and context.curves.has_joins:
        return
    for name, rows in _known(context):
        places, counts = np.array(context.projection.places)[:, rows], context.data.row_counts[rows]
        covariance = np.cov(places, aweights=counts, bias=True)
        if np.linalg.det(covariance) > 1e-9 * covariance.diagonal().prod():
            own = Mixture(np.ones(1), np.average(places, 1, counts)[None], covariance[None])
            outline = GroupedMixture.of(own).ellipse(0, 0.95)
            yield Curve(outline, "ink", 1.3, DOTS, 0.8, "known")
            x, y = outline[outline[:, 1].argmax()]
            yield Annotation(x, y, name, side=(0, 1), name="known")


def lit_symbol(context: PlotContext) -> Iterator[Item]:
    """Of the component that the formulas are about."""
    if not (context.lit and context.curves) or context.projection.kind not in ("line", "plane"):
        return
    shown = context.curves.mixture
    k = min(context.selected_component or 0, shown.k - 1)
    mean, spread = shown.means[k], shown.spreads[k]
    if context.projection.is_line:
        x = mean + spread * np.linspace(-4, 4, 81)
        shape = pairs(x, np.exp(GroupedMixture.of(shown).log_densities(x[None])[k]))
        extent = shape[[30, 50]]
    else:
        shape = extent = GroupedMixture.of(shown).ellipse(k, 0.95)
    if context.lit == "share":
        yield Fill(shape, "accent", 0.3, "lit")
    elif context.lit == "spread":
        yield Curve(extent, "accent", 4, name="lit")
    else:
        rows = context.selected if context.lit == "row" and context.selected is not None else None
        place = mean if rows is None else np.array(context.projection.places)[:, rows[:1]].ravel()
        yield Points(np.append(place, (0, 0))[None, :2], "accent", 24, "ring", name="lit")


def guess_items(context: PlotContext) -> Iterator[Item]:
    guess = context.guess
    if not guess or not guess.points or context.small:
        return
    points = np.array(guess.points)
    if guess.kind == "border":
        yield Curve(points, "accent", 2.5, name="guess")
        return
    yield Points(points, "accent", 28, "ring", name="guess")
    if guess.is_revealed and context.curves and context.curves.mixture.k == len(points):
        truths = np.pad(guess.matched(context.curves.mixture), ((0, 0), (0, 2)))[:, :2]
        yield Curve(broken([*np.stack([points, truths], 1)]), "accent", 2.5, name="gap")

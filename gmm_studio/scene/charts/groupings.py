"""Find's groupings side by side: a thumbnail of each, and how the groups split from one number to the next."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Grouping, Observations
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.scene.primitives import Figure, Fill, Item, Picture, Points, Scene, pairs
from gmm_studio.stats.agreement import cross_table
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.groups import groups_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.sweep import Sweep

DRAWN_ROWS = 600
THUMBNAIL_BINS = 24
COLUMN_WIDTH = 0.16  # of the way from one number to the next
GAP = 0.12  # of the height, shared among the gaps between a number's groups
LEAST_FLOW = 0.004  # of the rows
_EASE = (1 - np.cos(np.linspace(0, np.pi, 17))) / 2


@lru_cache(maxsize=64)
def _labels(grouping: Grouping, rows: Observations) -> Array:
    """(N), with G for the background."""
    return grouping.grouped.winners(rows.rescaled(grouping.optimum.transforms))


def _drawn(prepared: Prepared) -> Array:
    return np.arange(0, prepared.data.rows, max(prepared.data.rows // DRAWN_ROWS, 1))


@lru_cache(maxsize=1)
def _rows_of(prepared: Prepared) -> Observations:
    return prepared.data.take(_drawn(prepared))


def _palette(grouping: Grouping, run: Run | None, grey: bool = False) -> Palette:
    """The run's own colours, if it is this grouping."""
    groups = groups_of(grouping.partition, grouping.shades)
    if run and run.grouping is grouping:
        own = Palette.of(run.groups).colours
        groups = tuple(
            replace(groups[place], colour=own[run.grouping_places.index(place)]) for place in range(grouping.count)
        )
    return Palette.of(groups, background=True, grey=grey)


def grouping_thumbnail(sweep: Sweep, grouping: Grouping, projection: Projection, run: Run | None) -> Figure:
    """The same rows in the same view for every grouping, so that only their colours differ."""
    palette = _palette(grouping, run)
    if projection.kind == "answers":
        return _answers_thumbnail(grouping, projection.prepared, palette)
    rows = _rows_of(sweep.prepared)
    places = np.column_stack([along[_drawn(sweep.prepared)] for along in projection.places])
    seen = ~np.isnan(places).any(1)
    places, labels, counts = places[seen], _labels(grouping, rows)[seen], rows.row_counts[seen]
    x, *rest = (
        replace(around("", np.quantile(values, [0.002, 0.998]) if len(values) else values), bare=True)
        for values in places.T
    )
    if rest:
        return Figure((Scene(x, rest[0], (Points(places, palette.rgb[labels].astype(np.uint8), 2.2),)),))
    edges = np.linspace(x.low, x.high, THUMBNAIL_BINS + 1)
    bars = [
        np.histogram(places[labels == group, 0], edges, weights=counts[labels == group])[0]
        for group in range(len(palette.colours))
    ]
    tops = np.cumsum(bars, 0)
    outline = np.repeat(edges, 2)
    items = [Fill(pairs(outline, np.pad(top.repeat(2), 1)), colour, 1.0) for top, colour in zip(tops, palette.colours)]
    return Figure((Scene(x, Axis("", 0, 1.05 * tops.max() or 1, bare=True), tuple(items[::-1])),))


def _answers_thumbnail(grouping: Grouping, prepared: Prepared, palette: Palette) -> Figure:
    """A column for each group and a line for each question, as deep as the last answer is likely."""
    term = prepared.design.answers
    assert term
    chances = grouping.grouped.summary.added[term][: grouping.count, [span.stop - 1 for span in term.spans]].T[::-1]
    colours = np.broadcast_to(palette.rgb[: grouping.count], (*chances.shape, 3))
    picture = Picture(np.dstack([colours, 25 + 230 * chances]).astype(np.uint8), (0, 1, 0, 1))
    axis = Axis("", -0.05, 1.05, bare=True)
    return Figure((Scene(axis, axis, (picture,)),))


def splitting(sweep: Sweep, run: Run, grey: bool = False) -> Figure:
    """Each number is a column of its groups, as tall as their shares. Bands follow the rows between the columns."""
    rows = _rows_of(sweep.prepared)
    fractions = rows.row_counts / rows.total
    groupings = sweep.by_count
    labels = [_labels(grouping, rows) for grouping in groupings]
    palettes = [_palette(grouping, run, grey) for grouping in groupings]
    bottoms = list(_stacked(labels, fractions, [grouping.count + 1 for grouping in groupings]))
    items: list[Item] = []
    for place, (left, right) in enumerate(pairwise(range(len(groupings)))):
        flows = cross_table(labels[left], labels[right], (len(bottoms[left]), len(bottoms[right])), fractions)
        items += _bands(place, flows, bottoms[left], bottoms[right], palettes[right])
    for place, (own, bottom, palette) in enumerate(zip(labels, bottoms, palettes)):
        sides = place + COLUMN_WIDTH / 2 * np.array([-1, 1, 1, -1])
        for low, share, colour in zip(bottom, np.bincount(own, fractions, len(bottom)), palette.colours):
            items.append(Fill(pairs(sides, low + share * np.array([0, 0, 1, 1])), colour, 1.0, "group"))
        if run.grouping is groupings[place]:
            items.append(Points(pairs(place, 1 + GAP + 0.05), "ink", 9, "wedge", name="shown"))
    names = tuple(str(grouping.count) for grouping in groupings)
    x = Axis(tr("Number of groups"), -0.3, len(groupings) - 0.7, names=names)
    caption = tr(
        "Each column is one grouping, and each block a group, as tall as its share. The bands follow the rows."
    )
    return Figure((Scene(x, Axis("", -0.02, 1 + GAP + 0.1, bare=True), tuple(items), caption=caption),))


def _stacked(labels: list[Array], fractions: Array, classes: list[int]) -> Iterator[Array]:
    """Where each class's block begins (C). It goes where its rows were in the column before, so few bands cross."""
    heights = np.zeros(len(fractions))
    for own, count in zip(labels, classes):
        shares = np.bincount(own, fractions, count)
        middles = np.bincount(own, fractions * heights, count) / np.maximum(shares, 1e-12)
        middles[-1] = np.inf  # the background goes on top
        order = np.argsort(middles, kind="stable")
        gaps = (shares[order] > 0) * GAP / max((shares > 0).sum() - 1, 1)
        steps = shares[order] + gaps
        bottoms = np.empty(count)
        bottoms[order] = steps.cumsum() - steps + GAP / 2 * ((shares > 0).sum() == 1)
        heights = (bottoms + shares / 2)[own]
        yield bottoms


def _bands(place: int, flows: Array, left: Array, right: Array, palette: Palette) -> Iterator[Fill]:
    """`flows` (C, C′) are the shares of the rows that go from each class on the left to each on the right."""
    across = np.linspace(place + COLUMN_WIDTH / 2, place + 1 - COLUMN_WIDTH / 2, len(_EASE))
    arriving = right.copy()
    for source in np.argsort(left):
        leaving = left[source]
        for target in np.argsort(right):
            share = flows[source, target]
            low = leaving + (arriving[target] - leaving) * _EASE
            if share > LEAST_FLOW:
                outline = pairs(np.append(across, across[::-1]), np.append(low, low[::-1] + share))
                yield Fill(outline, palette.colours[target], 0.35, "band")
            leaving += share
            arriving[target] += share

"""Rows that have no place among a histogram's bars: those past a limit, and those set apart. Each gets a block."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import percent, tr
from gmm_studio.scene.plot.bars import bars, class_edges
from gmm_studio.scene.plot.projection import Projection

WIDTH = 0.07  # of the bars' whole span


@dataclass(frozen=True, eq=False)
class Pile:
    """Its area is its share, on the scale of the bars."""

    left: float
    right: float
    height: float
    text: str
    rows: Array  # its observations; none if they are set apart


def piles(projection: Projection) -> list[Pile]:
    if "piles" not in projection.remembered:
        past = _past_limits(projection)
        projection.remembered["piles"] = [*past, *_set_apart(projection, past)]
    return projection.remembered["piles"]


def _span(projection: Projection) -> tuple[float, float, float]:
    """The ends of the bars, and the width of a block."""
    edges = bars(projection)[0]
    return edges[0], edges[-1], WIDTH * (edges[-1] - edges[0])


def _past_limits(projection: Projection) -> list[Pile]:
    """One on each side, beyond the bars. Classes have bars for their open ends already."""
    data = projection.seen
    column = projection.column
    if data.bounds is None or class_edges(data.unanchored, column) is not None:
        return []
    low, high, width = _span(projection)
    counts = data.row_counts * ~np.isnan(data.values[column]) * (~data.strata.is_anchored if data.strata else 1)
    recorded = projection.prepared.data.bounds
    assert recorded is not None
    found = []
    for side, (left, sign) in enumerate(((low - width, "<"), (high, ">"))):
        rows = np.flatnonzero(np.isinf(recorded[side, column]) & (counts > 0))
        if len(rows):
            limits = np.unique(recorded[1 - side, column, rows])
            share = counts[rows].sum() / counts.sum()
            name = f"{sign}{limits[0]:.6g}" if len(limits) == 1 else tr("past a limit")
            found.append(Pile(left, left + width, share / width, f"{name}: {percent(share)}", rows))
    return found


def _set_apart(projection: Projection, others: list[Pile]) -> list[Pile]:
    """At their value if it lies among the bars, and otherwise beside them."""
    prepared = projection.prepared
    transform = prepared.transforms[projection.column]
    low, high, width = _span(projection)
    first = min([low, *(pile.left for pile in others)])
    last = max([high, *(pile.right for pile in others)])
    found = []
    for group, size in zip(prepared.apart, prepared.apart_sizes):
        if group.column != prepared.columns[projection.column] or not size:
            continue
        place = -np.inf if transform.needs_positive and group.value <= 0 else float(transform.forward(group.value))
        left = place - width / 2
        if place <= low:
            left = first = first - 1.2 * width
        elif place >= high:
            left = last + 0.2 * width
            last = left + width
        text = f"={group.value:.6g}: {percent(size / prepared.whole)}"
        found.append(Pile(left, left + width, size / prepared.data.total / width, text, np.zeros(0, int)))
    return found

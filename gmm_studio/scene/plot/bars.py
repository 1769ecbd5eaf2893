"""The bars of a column's histogram, and the piles of rows that have no place among them."""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import UserError, percent, tr
from gmm_studio.mixture import Observations, Transform
from gmm_studio.scene.plot.projection import Projection

MOST_BARS = 90
LEAST_BARS = 8
MOST_TYPED_BARS = 1_000
WIDTH = 0.07  # of the bars' whole span


def bars(projection: Projection) -> tuple[Array, Array]:
    """Edges (bars + 1) and densities (bars)."""
    if "bars" not in projection.remembered:
        projection.remembered["bars"] = _bars(projection)
    return projection.remembered["bars"]


def _bars(projection: Projection) -> tuple[Array, Array]:
    """Values past a limit have a block of their own. They count in the total, as they do in the curves.

    Controls are left out of both, since the curves have the shares of the other rows.
    """
    data = projection.seen.unanchored
    column = projection.column
    width = projection.bin_width
    drawn = ~np.isnan(data.values[column])
    total = drawn @ data.row_counts
    edges = class_edges(data, column)
    if edges is None and data.bounds is not None:
        drawn &= ~data.is_past_a_limit[column]
    values = data.values[column, drawn]
    counts = None if data.counts is None else data.counts[drawn]
    if projection.whole:  # so that the levels' bars line up
        edges = bars(projection.whole)[0]
    if not len(values):
        return data.limits[:, column] if edges is None else edges[[0, -1]], np.array([0.0])
    if edges is None and width:
        edges = _typed_edges(values, width)
    if edges is None and counts is not None:
        edges = _listed_edges(values)
    if edges is None:
        edges = _even_edges(data, column, values, total)
    return edges, np.histogram(values, edges, weights=counts)[0] / total / np.diff(edges)


def _typed_edges(values: Array, width: float) -> Array:
    """At whole multiples of the width. A value on an edge goes to the bar above, whatever the rounding of floats."""
    first, last = np.floor(np.array([values.min(), values.max()]) / width + 1e-9)
    if not last - first < MOST_TYPED_BARS:
        raise UserError("That bin width would give over {most:,} bars. Type a larger one.", most=MOST_TYPED_BARS)
    return (first + np.arange(last - first + 2) - 1e-9) * width


def class_edges(data: Observations, column: int) -> Array | None:
    """Where every cell is one of a few classes that do not overlap. An open class is drawn about its stand-in."""
    filled = ~np.isnan(data.values[column])
    if not (filled.any() and data.is_interval[column, filled].all()):
        return None
    ends = data.fitted_bounds[:, column, filled]
    ends = np.where(np.isfinite(ends), ends, 2 * data.values[column, filled] - ends[::-1])
    low, high = np.unique(ends.round(9), axis=1)
    are_classes = len(low) <= MOST_BARS and (low[1:] >= high[:-1]).all() and (high > low).all()
    return np.union1d(low, high) if are_classes else None


def _listed_edges(values: Array) -> Array | None:
    """Where a frequency table lists values in smooth steps, such as sieve sizes, each has a bar of its own."""
    distinct = np.unique(values)
    steps = np.diff(distinct)
    if len(distinct) < len(values) or not 2 < len(distinct) <= MOST_BARS:
        return None
    if np.abs(np.log(steps[1:] / steps[:-1])).max() > 0.6:  # some were left out, and must show as gaps
        return None
    return np.concatenate([[distinct[0] - steps[0] / 2], distinct[:-1] + steps / 2, [distinct[-1] + steps[-1] / 2]])


def _even_edges(data: Observations, column: int, values: Array, total: float) -> Array:
    """On rounded data each bar spans whole steps of the rounding, or the bars would be a comb."""
    low = values.min()
    high = values.max()
    span = high - low or np.ptp(data.limits[:, column])
    width = np.clip(span / (3 * total ** (1 / 3)), span / MOST_BARS, span / LEAST_BARS)
    if transform := data.transforms[column]:
        edges = _bent_edges(transform, np.arange(low, high + 2 * width, width), data.stats.step[column])
        edges = edges[: np.searchsorted(edges, high, "right") + 1]
        return np.append(edges, max(high, edges[-1]) + width) if edges[-1] <= high else edges
    step = np.sqrt(12 * data.stats.floor[column])
    sample = values[:: max(1, len(values) // 20_000)]
    for coarse in 10.0 ** np.floor(np.log10(width * 1.5)) * np.array([1, 0.5]):  # where most values are heaped
        heaped = np.abs(sample / coarse - np.round(sample / coarse)) < 1e-6
        if heaped.mean() > 0.5 and coarse > step:
            step = coarse
            low = np.floor(low / coarse) * coarse
            break
    width = max(round(width / step), 1) * step
    first = low - step * 0.499
    return first + width * np.arange(int((high - first) / width) + 2)


def _bent_edges(transform: Transform, even: Array, step: float) -> Array:
    """The even edges, each moved down to halfway between two values that could have been recorded."""
    recorded = transform.inverse(even[transform.reaches(even)])
    steps = np.unique(np.floor((recorded - recorded[0]) / step + 1e-6))
    halfway = recorded[0] + (steps - 0.5) * step
    if transform.needs_positive:
        halfway[0] = max(halfway[0], recorded[0] / 2)
    edges = transform.forward(halfway)
    edges[0] = min(edges[0], even[0])
    return np.unique(edges)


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

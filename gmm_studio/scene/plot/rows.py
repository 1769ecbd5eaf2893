"""The rows on a plane: markers while they are few, and a raster that shows their density when they are many."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.scene.palette import UNLABELLED
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.one_column import STRIP_BOTTOM, STRIP_TOP, ceiling
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.scene.primitives import Curve, Item, Picture, Points, broken, pairs
from gmm_studio.study.view import POINTS_PER_INCH, Page

MOST_MARKERS = 3_000
FEW_MARKERS = 400  # a moving frame has time to draw each with care
TIED_ROWS = 100_000
MOST_TIES = 1_500
ROWS_PER_TIE = 1.3
CHUNK = 32_768
FINEST_DPI = 300  # of a printed raster; more only makes the file larger
MOST_PRINTED_CELLS = 4_000_000
MOST_ON_A_LINE = 80
MOST_ON_A_PLANE = 500


@dataclass(frozen=True, eq=False)
class Bins:
    """The rows in view, sorted into cells a few points wide."""

    rows: Array
    cells: Array  # for each of `rows`, its place among the occupied cells
    occupied: Array  # the place of each occupied cell in the flattened raster
    counts: Array
    examples: Array  # one row from each occupied cell
    shape: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Ties:
    """The T different places that the rows lie on."""

    xy: Array  # (T, 2)
    counts: Array  # (T)
    rows: Array  # (N): all of them, or a sample
    places: Array  # (N)


def _cell_side(context: PlotContext, stride: int) -> float:
    """In screen points. On the screen a cell is a dot; in print it is a pixel, and a dot covers several."""
    if context.page:
        affordable = (context.size[0] * context.size[1] / MOST_PRINTED_CELLS) ** 0.5
        return max(POINTS_PER_INCH / min(context.page.dpi, FINEST_DPI), affordable)
    return 3.2 if context.data.rows < 30_000 * stride and not context.small else 2.2


def bins_for(context: PlotContext, stride: int) -> Bins:
    memory = context.projection.remembered
    side = _cell_side(context, stride)
    key = context.box, context.size, side
    slot = "bins", stride, context.page is None
    if (known := memory.get(slot)) and known[0] == key:
        return known[1]
    data = context.projection.prepared.data
    width, height = (max(int(length / side), 1) for length in context.size)
    x, y = (places[::stride] for places in context.projection.places)
    inside = np.flatnonzero((x >= context.x.low) & (x < context.x.high) & (y >= context.y.low) & (y < context.y.high))
    across, up = (
        np.minimum(((places[inside] - axis.low) * (count / (axis.high - axis.low))).astype(np.int32), count - 1)
        for places, axis, count in ((x, context.x, width), (y, context.y, height))
    )
    flat = up * width + across
    rows = inside * stride
    counts = np.bincount(flat, None if data.counts is None else data.counts[rows], width * height)
    occupied = np.flatnonzero(counts)
    place = np.zeros(width * height, np.int32)
    examples = np.zeros(len(occupied), int)
    place[occupied] = np.arange(len(occupied))
    cells = place[flat]
    examples[cells] = rows
    bins = Bins(rows, cells, occupied, counts[occupied], examples, (height, width))
    memory[slot] = key, bins
    return bins


def row_items(context: PlotContext) -> Iterator[Item]:
    data = context.projection.prepared.data
    if ties := ties_of(context.projection):
        yield from _tied_markers(context, ties)
        return
    whole_model = context.projection.shows_all and data.complete and not data.strata  # then a row speaks for its cell
    affordable = 2_500 if context.small else 16_000
    cost = data.rows * (1 + data.d**2 / 700) * (0.6 + len(context.palette.colours) / 10)
    stride = 1 if context.exact or whole_model else max(1, int(cost // affordable))
    bins = bins_for(context, stride)
    if stride > 1 and len(bins.rows) <= MOST_MARKERS // 5:  # zoomed in: there is time for more of them
        bins = bins_for(context, stride := stride // 4 + 1)
    most = MOST_MARKERS // 5 if context.small else MOST_MARKERS
    if len(bins.rows) * stride <= most:
        yield from _markers(context, bins.rows)
    elif context.page:
        yield _printed_dots(context, context.page, bins, _cell_colours(context, bins, whole_model))
    else:
        yield _raster(context, bins, _cell_colours(context, bins, whole_model))
    if context.selected is not None and len(context.selected):
        yield _selection(context, context.selected, bins)


def _markers(context: PlotContext, rows: Array) -> Iterator[Item]:
    data = context.projection.prepared.data
    values = data.take(rows)
    xy = pairs(*(places[rows] for places in context.projection.places))
    colours, winners = context.paint(values)
    size = float(np.clip(9.5 - 1.5 * np.log10(len(rows) + 1), 4, 7.5)) * (0.55 if context.small else 1)
    sizes = (
        np.ones(len(rows)) if data.counts is None else np.ceil(4 * np.sqrt(data.counts[rows] / data.counts.max())) / 2
    )
    kinds = winners if winners is not None and context.palette.shapes else np.zeros(len(rows), int)
    if (disputed := context.disputed(values, winners)).any():  # underneath, so that a crowd of rings hides no colour
        yield Points(xy[disputed], "ink", size * 1.55, "ring", 0.7, "disagreement")
    for kind, scale in product(np.unique(kinds).tolist(), np.unique(sizes).tolist()):
        these = (kinds == kind) & (sizes == scale)
        marker = context.palette.marker(kind)
        fleeting = not context.exact and these.sum() > FEW_MARKERS
        yield Points(xy[these], colours[these].astype(np.uint8), size * scale, marker, 0.85, "rows", fleeting)


def ties_of(projection: Projection) -> Ties | None:
    """None unless the rows lie on few places, and many on the same."""
    if "ties" not in projection.remembered:
        x, y = projection.places
        data = projection.prepared.data
        rows = np.arange(0, data.rows, data.rows // TIED_ROWS + 1)
        rows = rows[~np.isnan(x[rows] + y[rows])]
        distinct, places = np.unique(x[rows] + 1j * y[rows], return_inverse=True)
        counts = np.bincount(places, data.row_counts[rows]) * (data.rows // TIED_ROWS + 1)
        are_tied = 0 < len(distinct) <= min(MOST_TIES, len(rows) / ROWS_PER_TIE)
        projection.remembered["ties"] = (
            Ties(pairs(distinct.real, distinct.imag), counts, rows, places) if are_tied else None
        )
    return projection.remembered["ties"]


def _tied_markers(context: PlotContext, ties: Ties) -> Iterator[Item]:
    """One dot for each place, with an area that goes with its count, and the mean colour of its rows."""
    firsts = np.unique(ties.places, return_index=True)[1]
    some = np.union1d(firsts, np.arange(0, len(ties.rows), len(ties.rows) // MOST_MARKERS + 1))
    rows = context.data.take(ties.rows[some])
    places = ties.places[some]
    colours, winners = context.paint(rows)
    means = np.array([np.bincount(places, channel) for channel in colours.T]).T / np.bincount(places)[:, None]
    largest = np.clip(min(context.size) / np.sqrt(len(ties.xy)) * 0.55, 6, 30)
    sizes = np.maximum(largest * np.sqrt(ties.counts / ties.counts.max()), 2 if context.small else 3.5).round()
    kinds = np.zeros(len(sizes), int)
    if winners is not None and context.palette.shapes:
        kinds[places] = winners
    for kind, size in sorted(set(zip(kinds.tolist(), sizes.tolist())), key=lambda pair: -pair[1]):
        these = (kinds == kind) & (sizes == size)
        yield Points(ties.xy[these], means[these].astype(np.uint8), size, context.palette.marker(kind), 0.85, "rows")
    if (disputed := context.disputed(rows, winners)).any():
        yield Points(ties.xy[np.unique(places[disputed])], "ink", 9, "ring", 0.7, "disagreement")
    if context.selected is not None and len(context.selected):
        xy = np.unique(pairs(*(along[context.selected] for along in context.projection.places)), axis=0)
        yield Points(xy[~np.isnan(xy).any(1)], "accent", 6 if context.small else 11, "halo", name="selected")


def _block_colours(context: PlotContext, rows: Array) -> Array:
    known = {} if context.painted is None else context.painted
    key = rows.tobytes()
    if key not in known:
        values = context.data.take(rows)
        colours, winners = context.paint(values)
        known[key] = np.where(context.disputed(values, winners)[:, None], colours * 0.25 + 60, colours)
    return known[key]


def _cell_colours(context: PlotContext, bins: Bins, whole_model: bool) -> Array:
    """(3, occupied cells): the mean colour of each one's rows."""
    data = context.projection.prepared.data
    count = len(bins.occupied)
    rows, cells = (bins.examples, np.arange(count)) if whole_model else (bins.rows, bins.cells)
    sums = np.zeros((3, count))
    totals = np.zeros(count)
    for start in range(0, len(rows), CHUNK):
        these = rows[start : start + CHUNK]
        places = cells[start : start + CHUNK]
        colours = _block_colours(context, these)
        weights = data.row_counts[these]
        totals += np.bincount(places, weights, count)
        for channel, total in zip(colours.T, sums):
            total += np.bincount(places, channel * weights, count)
    return sums / totals


def _stamped(amounts: Array, bins: Bins, dot: Array) -> Array:
    """(planes, rows, columns): each occupied cell's amounts (planes, cells), spread over the dot about it."""
    height, width = bins.shape
    margin = len(dot) // 2
    planes = np.zeros((height + 2 * margin, width + 2 * margin, len(amounts)), np.float32)
    up, across = np.divmod(bins.occupied, width)
    for row, column in np.argwhere(dot):
        planes[up + row, across + column] += amounts.T * dot[row, column]
    return np.moveaxis(planes[margin:-margin, margin:-margin], -1, 0)


def _printed_dots(context: PlotContext, page: Page, bins: Bins, colours: Array) -> Picture:
    """Each row as a small round dot. Where they pile up, the ink deepens."""
    diameter = np.clip(6.5 - np.log10(len(bins.rows)), 1.3, 3) * page.weight * (0.7 if context.small else 1)
    radius = max(diameter / 2 / _cell_side(context, 1), 0.6)  # in cells
    reach = np.arange(-np.ceil(radius), np.ceil(radius) + 1)
    dot = (radius + 0.5 - np.hypot(reach[:, None], reach)).clip(0, 1).astype(np.float32)
    counts = bins.counts / min(bins.counts.min(), 1)
    *inks, depth = _stamped(np.vstack([colours * counts, counts]), bins, dot)
    density = np.log1p(depth) / np.log1p(max(depth.max(), 8))
    shade = (1 - 0.45 * density**3) / np.maximum(depth, 1e-6)
    alpha = 255 * np.minimum(depth, 1) * (0.5 + 0.5 * np.minimum(1.5 * density, 1))
    rgba = np.stack([*(ink * shade for ink in inks), alpha], -1).clip(0, 255).astype(np.uint8)
    return Picture(rgba, context.box, smooth=True, name="rows")


def _raster(context: PlotContext, bins: Bins, colours: Array) -> Picture:
    density = np.log(bins.counts) / np.log(max(bins.counts.max(), 4))
    # A lone row stays plainly visible, and the fullest cells darken so that a crowd is not a flat blob.
    shaded = colours * (1 - 0.4 * density**3)
    rgba = np.zeros((bins.shape[0] * bins.shape[1], 4), np.uint8)
    rgba[bins.occupied] = np.vstack([shaded, 150 + 105 * np.minimum(1.4 * density, 1)]).T
    return Picture(rgba.reshape(*bins.shape, 4), context.box, name="rows")


def _selection(context: PlotContext, selected: Array, bins: Bins) -> Item:
    if len(selected) <= MOST_MARKERS:
        xy = pairs(*(places[selected] for places in context.projection.places))
        return Points(xy[~np.isnan(xy).any(1)], "accent", 6 if context.small else 11, "halo", name="selected")
    chosen = np.zeros(context.projection.prepared.data.rows, bool)
    chosen[selected] = True
    rgba = np.zeros((bins.shape[0] * bins.shape[1], 4), np.uint8)
    rgba[bins.occupied[bins.cells[chosen[bins.rows]]]] = (214, 31, 105, 230)
    return Picture(rgba.reshape(*bins.shape, 4), context.box, name="selected")


def _places_within(context: PlotContext, left: float, right: float, bottom: float, top: float) -> Array:
    x, *rest = context.projection.places
    inside = (x >= left) & (x <= right)
    has_height = rest and context.projection.kind != "events"
    return np.flatnonzero(inside & (rest[0] >= bottom) & (rest[0] <= top) if has_height else inside)


def rows_within(context: PlotContext, left: float, right: float, bottom: float, top: float) -> Array:
    """The observations in a box; over bars only its width counts."""
    return np.unique(context.projection.owners(_places_within(context, left, right, bottom, top)))


def nearest_row(context: PlotContext, x: float, y: float, reach: float = 7) -> int | None:
    """The observation under the pointer, if one is within `reach` screen points."""
    dx, dy = ((axis.high - axis.low) / length * reach for axis, length in zip((context.x, context.y), context.size))
    near = _places_within(context, x - dx, x + dx, y - dy, y + dy)
    gaps = sum(
        ((places[near] - at) / scale) ** 2 for places, at, scale in zip(context.projection.places, (x, y), (dx, dy))
    )
    return int(context.projection.owners(near)[np.argmin(gaps)]) if len(near) else None


def on_line(context: PlotContext) -> Iterator[Item]:
    """Under the axis, with the most precise rows highest."""
    projection = context.projection
    errors = np.sqrt(context.data.error_variances[projection.column]) if context.data.roles.errors is not None else None
    if errors is None or context.small:
        return
    rows = np.flatnonzero(~np.isnan(projection.places[0]))
    rows = rows[:: len(rows) // MOST_ON_A_LINE + 1]
    rows = rows[np.argsort(errors[rows], kind="stable")]
    x = projection.places[0][rows]
    y = np.linspace(STRIP_TOP, STRIP_BOTTOM, len(rows)) * ceiling(projection)
    bars = [pairs(place + error * np.array([-1, 1]), height) for place, error, height in zip(x, errors[rows], y)]
    yield Curve(broken(bars), UNLABELLED, 0.8, alpha=0.7, name="errors")
    yield Points(pairs(x, y), context.paint(context.data.take(rows))[0].astype(np.uint8), 4, name="errors")


def on_plane(context: PlotContext) -> Iterator[Item]:
    projection = context.projection
    if context.data.roles.errors is None or context.small or projection.columns is None:
        return
    rows = np.arange(0, context.data.rows, context.data.rows // MOST_ON_A_PLANE + 1)
    places = pairs(*(along[rows] for along in projection.places))
    errors = np.sqrt(context.data.error_variances[:, rows][projection.columns])
    arms = [np.outer(own, way) for own, way in zip(errors[::-1], ([0, 1], [1, 0]))]  # a trend has only the first
    lines = np.concatenate([np.stack([places - arm, places + arm, places * np.nan], 1) for arm in arms])
    yield Curve(lines.reshape(-1, 2), UNLABELLED, 0.7, alpha=0.5, name="errors", fleeting=True)

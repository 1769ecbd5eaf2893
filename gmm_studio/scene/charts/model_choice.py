"""The models that were compared: their scores, and Find's groupings as thumbnails."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Grouping, ModelOptimum, Observations, Partition
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.plot.projection import Projection, column_projection
from gmm_studio.scene.primitives import Axis, Curve, Figure, Fill, Item, Key, Picture, Points, Scene, around, pairs
from gmm_studio.study.jobs.analyses import scores_of
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.groups import groups_of
from gmm_studio.study.runs.run import Run, Sweep
from gmm_studio.study.view import View, shape_title

PICKED_OUT = 4  # lines in colour; the rest are faint
DRAWN_ROWS = 600
THUMBNAIL_BINS = 24


def charted(sweep: Sweep, view: View, run: Run | None) -> dict[ModelOptimum, float]:
    """The points and their scores, lowest first."""
    own = run.fit.model if run else None
    scores = scores_of(sweep, view.criterion, run)
    return {
        optimum: score
        for optimum, score in scores.items()
        if view.table_shape in (None, optimum.model.family.code) or optimum.model == own
    }


def _line_of(optimum: ModelOptimum, sweep: Sweep) -> str:
    return shape_title(optimum.model.family, sweep.prepared)


def _is_shown(optimum: ModelOptimum, run: Run | None) -> bool:
    return run is not None and optimum.model == run.fit.model


def model_choice(sweep: Sweep, view: View, shown: Run | None = None, grey: bool = False) -> Figure:
    criterion = view.criterion
    order = charted(sweep, view, shown)
    titles = list(dict.fromkeys(_line_of(optimum, sweep) for optimum in order))
    palette = Palette.of(groups_of(Partition.one_each(PICKED_OUT)), shapes=True, grey=grey)
    items: list[Item] = []
    keys = []
    picked = [
        score
        for optimum, score in order.items()
        if _line_of(optimum, sweep) in titles[:PICKED_OUT] or _is_shown(optimum, shown)
    ]
    y = around(tr("{criterion} (lower is better)", criterion=criterion.upper()), np.array(picked), key=criterion)
    for place, title in enumerate(titles):
        scores = {optimum.k: order[optimum] for optimum in reversed(order) if _line_of(optimum, sweep) == title}
        line = np.array([[k, scores.get(k, np.nan)] for k in range(min(scores), max(scores) + 1)])
        line[line[:, 1] > y.high, 1] = np.nan
        is_picked = place < PICKED_OUT
        colour = palette.colours[place] if is_picked else "faint"
        marker = palette.marker(place) if is_picked else "dot"
        weight = 1.0 if is_picked else 0.55
        behind = (
            Curve(line, colour, 1.8 * weight, alpha=weight),
            Points(line[~np.isnan(line[:, 1])], colour, 8 * weight, marker),
        )
        items = [*behind, *items]
        if place <= PICKED_OUT:
            keys.append(Key(title if is_picked else tr("Others"), colour, marker))
    if order:
        chosen = sweep.optima[0] if criterion == "bic" else next(iter(order))
        for optimum, score in order.items():
            if optimum is chosen or _is_shown(optimum, shown):
                items.append(Points(pairs(optimum.k, score), "ink" if optimum is chosen else "accent", 17, "halo"))
    least, most = sweep.tried if sweep.complete else (sweep.plan.lowest, sweep.plan.most)
    x = Axis(
        tr("Number of groups"),
        least - 0.4,
        most + 0.4,
        whole=True,
        key="k",
    )
    caption = tr("Models that are far behind are not drawn.") if max(order.values(), default=0) > y.high else ""
    return Figure((Scene(x, y, tuple(items), tuple(keys), caption=caption),))


@lru_cache(maxsize=64)
def _labels(grouping: Grouping, rows: Observations) -> Array:
    """(N), with G for the background."""
    return grouping.grouped.winners(rows.rescaled(grouping.optimum.transforms))


def _drawn(prepared: Prepared) -> Array:
    return np.arange(0, prepared.data.rows, max(prepared.data.rows // DRAWN_ROWS, 1))


@lru_cache(maxsize=1)
def _rows_of(prepared: Prepared) -> Observations:
    return prepared.data.take(_drawn(prepared))


def _palette(grouping: Grouping, run: Run | None) -> Palette:
    """The run's own colours, if it is this grouping."""
    groups = groups_of(grouping.partition, grouping.shades)
    if run and run.grouping is grouping:
        own = Palette.of(run.groups).colours
        groups = tuple(
            replace(groups[place], colour=own[run.grouping_places.index(place)]) for place in range(grouping.count)
        )
    return Palette.of(groups, background=True)


def grouping_thumbnail(sweep: Sweep, grouping: Grouping, projection: Projection, run: Run | None) -> Figure:
    """The same rows in the same view for every grouping, so that only their colours differ."""
    palette = _palette(grouping, run)
    if projection.kind == "answers":
        return _answers_thumbnail(grouping, projection.prepared, palette)
    if projection.kind == "courses":  # whose places are visits, and not subjects
        projection = column_projection(projection.prepared, 0, 1)
    shown = projection.places[:1] if projection.kind == "events" else projection.places
    rows = _rows_of(sweep.prepared)
    places = np.column_stack([along[_drawn(sweep.prepared)] for along in shown])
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
    chances = grouping.grouped.summary[term][: grouping.count, [span.stop - 1 for span in term.spans]].T[::-1]
    colours = np.broadcast_to(palette.rgb[: grouping.count], (*chances.shape, 3))
    picture = Picture(np.dstack([colours, 25 + 230 * chances]).astype(np.uint8), (0, 1, 0, 1))
    axis = Axis("", -0.05, 1.05, bare=True)
    return Figure((Scene(axis, axis, (picture,)),))

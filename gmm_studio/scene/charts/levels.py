"""Charts across the levels of a split: each group's share, or each group's mean."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.charts.profile import ONE_SD_LEVELS
from gmm_studio.scene.charts.quantiles import MOST_PANELS
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.plot.projection import column_title
from gmm_studio.scene.primitives import Curve, Figure, Item, Key, Points, Scene, broken, pairs
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series, Slot

ACROSS = 3  # panels


def level_shares(fitted: list[tuple[Slot, Run]], share_of: int | None, grey: bool) -> Figure:
    """A panel for each run, which has common components."""
    scenes = []
    for slot, run in fitted[:MOST_PANELS]:
        palette = Palette.of(run.groups, run.fit.model.background, grey=grey)
        group = charted_group(run, share_of)
        is_shown = np.array([group in (None, place) for place in range(run.grouped.classes)])
        figures = run.summary.level_shares
        shares = np.where(is_shown, 100 * figures.values, np.nan)
        limits = None if figures.limits is None else 100 * figures.limits
        highest = (shares if limits is None else limits)[:, is_shown].max()
        names = [
            f"{name} (n\u00a0=\u00a0{size:,.0f})"
            for name, size in zip(run.prepared.conditions.levels, run.summary.level_sizes)
        ]
        x = named_axis(run.prepared.choice.by, tuple(names) if len(fitted) == 1 else run.prepared.conditions.levels)
        y = share_axis(run, group, highest)
        keys = marker_keys(palette) if group is None else ()
        caption = "" if limits is None else tr("Bars are 95% intervals.")
        scenes.append(Scene(x, y, tuple(points_with_bars(shares, limits, palette)), keys, slot.title, caption))
    common = max((scene.y for scene in scenes), key=lambda axis: axis.high)
    scenes = [replace(scene, y=replace(common, title=scene.y.title)) for scene in scenes]
    return Figure(tuple(scenes), min(len(scenes), ACROSS))


def level_means(series: Series, grey: bool) -> Figure:
    """A panel for each column, of a series in which each level has its own components."""
    scenes = []
    for name in series.choice.columns[:MOST_PANELS]:
        members = [member for member in series.members if member.slot.column in (None, name)]
        runs = [member.run if member.run and name in member.run.prepared.columns else None for member in members]
        if not (widest := max(filter(None, runs), key=lambda run: len(run.groups), default=None)):
            continue
        bands = np.full((len(runs), len(widest.groups), 3), np.nan)
        for own, run in zip(bands, runs):
            if run:
                column = run.prepared.columns.index(name)
                own[: len(run.groups)] = run.summary.withheld(run.grouped.quantiles(column, ONE_SD_LEVELS), column)
        column = widest.prepared.columns.index(name)
        palette = Palette.of(widest.groups, grey=grey)
        doubtful = np.array([bool(member.doubts) for member in members])
        items = points_with_bars(bands[..., 1], bands[..., ::2], palette, joined=True, hollow=doubtful)
        x = named_axis(series.choice.by, tuple(str(member.slot.level) for member in members))
        y = around(
            column_title(widest.prepared, column), bands, scale=widest.prepared.transforms[column], key=f"mean:{name}"
        )
        caption = tr(
            "Each group's median and middle 68%, which for a normal distribution are its mean and one SD each way."
        )
        if doubtful.any():
            caption += " " + tr("Hollow points are of doubtful fits.")
        scenes.append(Scene(x, y, tuple(items), marker_keys(palette), caption=caption))
    return Figure(tuple(scenes), min(len(scenes), ACROSS))


def points_with_bars(
    values: Array, ends: Array | None, palette: Palette, joined: bool = False, hollow: Array | None = None
) -> list[Item]:
    """Values (L, G), NaN where there is none, with the ends (L, G, 2) of their bars. `hollow` (L) marks doubts."""
    items: list[Item] = []
    groups = np.flatnonzero(~np.isnan(values).all(0)).tolist()
    step = 0 if joined else min(0.5 / max(len(groups), 1), 0.14)
    hollow = np.zeros(len(values), bool) if hollow is None else hollow
    for place, group in enumerate(groups):
        own = values[:, group]
        colour = palette.colours[group]
        x = np.arange(len(own)) + (place - (len(groups) - 1) / 2) * step
        filled = ~np.isnan(own)
        if ends is not None:
            items.append(Curve(broken([pairs(*bar) for bar in zip(x, ends[:, group])]), colour, 1.5, name="bars"))
        if joined:
            items.append(Curve(pairs(x, own)[filled], colour, 2, palette.dash(group)))
        items.append(Points(pairs(x, own)[filled & ~hollow], colour, 9, palette.marker(group), name="estimates"))
        items.append(Points(pairs(x, own)[filled & hollow], colour, 9, "halo", name="doubtful"))
    return items


def named_axis(title: str | None, names: tuple[str, ...], key: str = "levels") -> Axis:
    return Axis(title or "", -0.5, len(names) - 0.5, names=names, key=key)


def marker_keys(palette: Palette) -> tuple[Key, ...]:
    return tuple(
        Key(name, colour, palette.marker(place))
        for place, (name, colour) in enumerate(zip(palette.names, palette.colours))
    )


def charted_group(run: Run, share_of: int | None) -> int | None:
    """The place of the one group whose share is charted, or None for all. Of two, the second is the prevalence."""
    if share_of is None or share_of > len(run.groups):
        return 1 if run.grouped.classes == len(run.groups) == 2 else None
    return share_of - 1 if share_of else None


def share_axis(run: Run, group: int | None, highest: float) -> Axis:
    """In percent."""
    title = tr("Share, %")
    if group is not None:
        name = run.groups[group].name
        title = tr("{name}, %", name=name) if name else tr("Share of group {name}, %", name=run.names[group])
    top = min(max(1.08 * highest, 1), 103)
    return Axis(title, -0.03 * top, top, least=0, key="share")

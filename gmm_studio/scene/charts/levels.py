"""Charts across the levels of a split: each group's share, or each group's mean."""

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

ACROSS = 3  # panels, where there is one for each column


def _followed(
    values: Array, ends: Array | None, palette: Palette, joined: bool, hollow: Array | None = None
) -> list[Item]:
    """Values (L, G), NaN where there is none, with the ends (L, G, 2) of their bars. `hollow` (L) marks doubts."""
    items: list[Item] = []
    groups = values.shape[1]
    hollow = np.zeros(len(values), bool) if hollow is None else hollow
    for group, own in enumerate(values.T):
        colour = palette.colours[group]
        x = np.arange(len(own)) + (group - (groups - 1) / 2) * (0 if joined else min(0.5 / groups, 0.14))
        filled = ~np.isnan(own)
        if ends is not None:
            items.append(Curve(broken([pairs(*bar) for bar in zip(x, ends[:, group])]), colour, 1.5, name="bars"))
        if joined:
            items.append(Curve(pairs(x, own)[filled], colour, 2, palette.dash(group)))
        items.append(Points(pairs(x, own)[filled & ~hollow], colour, 9, palette.marker(group), name="estimates"))
        items.append(Points(pairs(x, own)[filled & hollow], colour, 9, "halo", name="doubtful"))
    return items


def _levels_axis(title: str | None, names: tuple[str, ...]) -> Axis:
    return Axis(title or "", -0.5, len(names) - 0.5, names=names, key="levels")


def _keys(palette: Palette) -> tuple[Key, ...]:
    return tuple(
        Key(name, colour, palette.marker(place))
        for place, (name, colour) in enumerate(zip(palette.names, palette.colours))
    )


def level_shares(fitted: list[tuple[Slot, Run]], grey: bool) -> Figure:
    """A panel for each run, which has common components."""
    scenes = []
    for slot, run in fitted[:MOST_PANELS]:
        palette = Palette.of(run.groups, run.fit.model.background, grey=grey)
        limits = None if run.level_limits is None else 100 * run.level_limits
        items = _followed(100 * run.level_shares, limits, palette, joined=False)
        top = 100 * run.level_shares.max() if limits is None else limits.max()
        y = Axis(tr("Share, %"), -3, 103 if len(fitted) > 1 else 1.06 * top, least=0, key="share")
        x = _levels_axis(run.prepared.choice.by, run.prepared.conditions.levels)
        caption = "" if limits is None else tr("Bars are 95% intervals.")
        scenes.append(Scene(x, y, tuple(items), _keys(palette), slot.title, caption))
    return Figure(tuple(scenes), min(len(scenes), ACROSS))


def level_means(series: Series, grey: bool) -> Figure:
    """A panel for each column, of a series in which each level has its own components."""
    scenes = []
    for name in series.choice.columns[:MOST_PANELS]:
        members = [one for one in series.members if one.slot.column in (None, name)]
        runs = [one.run if one.run and name in one.run.prepared.columns else None for one in members]
        if not (widest := max(filter(None, runs), key=lambda run: len(run.groups), default=None)):
            continue
        bands = np.full((len(runs), len(widest.groups), 3), np.nan)
        for own, run in zip(bands, runs):
            if run:
                own[: len(run.groups)] = run.grouped.quantiles(run.prepared.columns.index(name), ONE_SD_LEVELS)
        column = widest.prepared.columns.index(name)
        palette = Palette.of(widest.groups, grey=grey)
        doubtful = np.array([bool(one.doubts) for one in members])
        items = _followed(bands[..., 1], bands[..., ::2], palette, joined=True, hollow=doubtful)
        x = _levels_axis(series.choice.by, tuple(str(one.slot.level) for one in members))
        y = around(
            column_title(widest.prepared, column), bands, scale=widest.prepared.transforms[column], key=f"mean:{name}"
        )
        caption = tr("Each group's median and middle 68%, which for a normal bell are its mean and one SD each way.")
        if doubtful.any():
            caption += " " + tr("Hollow points are of doubtful fits.")
        scenes.append(Scene(x, y, tuple(items), _keys(palette), caption=caption))
    return Figure(tuple(scenes), min(len(scenes), ACROSS))

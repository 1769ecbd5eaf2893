"""Charts across the levels of a split: each group's share, or each group's mean."""

from dataclasses import replace

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.scene.axes import around
from gmm_studio.scene.charts.estimates import (
    ACROSS,
    charted_group,
    marker_keys,
    named_axis,
    points_with_bars,
    share_axis,
)
from gmm_studio.scene.charts.profile import ONE_SD_LEVELS
from gmm_studio.scene.charts.quantiles import MOST_PANELS
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.plot.projection import column_title
from gmm_studio.scene.primitives import Figure, Scene
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series, Slot


def level_shares(fitted: list[tuple[Slot, Run]], share_of: int | None, grey: bool) -> Figure:
    """A panel for each run, which has common components."""
    scenes = []
    for slot, run in fitted[:MOST_PANELS]:
        palette = Palette.of(run.groups, run.fit.model.background, grey=grey)
        group = charted_group(run, share_of)
        is_shown = np.array([group in (None, place) for place in range(run.grouped.classes)])
        shares = np.where(is_shown, 100 * run.level_shares, np.nan)
        limits = None if run.level_limits is None else 100 * run.level_limits
        highest = (shares if limits is None else limits)[:, is_shown].max()
        names = [
            f"{name} (n\u00a0=\u00a0{size:,.0f})" for name, size in zip(run.prepared.conditions.levels, run.level_sizes)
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
        members = [one for one in series.members if one.slot.column in (None, name)]
        runs = [one.run if one.run and name in one.run.prepared.columns else None for one in members]
        if not (widest := max(filter(None, runs), key=lambda run: len(run.groups), default=None)):
            continue
        bands = np.full((len(runs), len(widest.groups), 3), np.nan)
        for own, run in zip(bands, runs):
            if run:
                column = run.prepared.columns.index(name)
                own[: len(run.groups)] = run.withheld(run.grouped.quantiles(column, ONE_SD_LEVELS), column)
        column = widest.prepared.columns.index(name)
        palette = Palette.of(widest.groups, grey=grey)
        doubtful = np.array([bool(one.doubts) for one in members])
        items = points_with_bars(bands[..., 1], bands[..., ::2], palette, joined=True, hollow=doubtful)
        x = named_axis(series.choice.by, tuple(str(one.slot.level) for one in members))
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

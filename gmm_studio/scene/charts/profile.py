"""Every group across every column."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import GroupedMixture, Mixture, Separation
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.charts.timeline import legend_of
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.primitives import Curve, Figure, Fill, Item, Points, Scene, broken, pairs
from gmm_studio.study.page import Page
from gmm_studio.study.runs.run import Run

MOST_BARS_DRAWN = 30  # columns; more bars would hide the lines
ONE_SD_LEVELS = np.array([0.158655253931457, 0.5, 0.841344746068543])  # a normal's mean, and one spread each way


def _bands(grouped: GroupedMixture) -> Array:
    """Each group's low, middle and high (3, G, D)."""
    return np.stack([grouped.quantiles(column, ONE_SD_LEVELS) for column in range(grouped.mixture.d)], 1).transpose(
        2, 0, 1
    )


def profile(run: Run, palette: Palette, now: Mixture, page: Page) -> Figure:
    separations = Separation(run.mixture).variance_between
    order = np.arange(now.d) if page.profile_in_order else np.argsort(-separations, kind="stable")
    whole = run.mixture.plain.pooled()
    count = len(run.groups)

    def heights(mixture: Mixture) -> Array:
        bands = _bands(replace(run.grouped, mixture=mixture))
        if page.profile_units:
            bands = np.stack([run.prepared.original(bands[..., column], column) for column in range(now.d)], -1)
        else:
            bands = (bands - whole.means) / whole.spreads
        return np.where(run.is_past_a_limit, np.nan, bands)[..., order]

    items: list[Item] = []
    for group, (low, middle, high) in enumerate(heights(now).swapaxes(0, 1)):
        colour = palette.colours[group]
        x = np.arange(len(order), dtype=float)
        if page.profile_bands:
            x += (group - (count - 1) / 2) * 0.2 / count  # so that the bars do not hide each other
            bars = [pairs(place, np.array(ends)) for place, *ends in zip(x, low, high)]
            items.append(Fill(pairs(np.append(x, x[::-1]), np.append(low, high[::-1])), colour, 0.08, "band"))
            items.append(Curve(broken(bars if len(bars) <= MOST_BARS_DRAWN else []), colour, 1.4))
        items.append(Curve(pairs(x, middle), colour, 2, palette.dash(group), name="profile"))
        items.append(Points(pairs(x, middle), colour, 8 if len(order) < MOST_BARS_DRAWN else 4, palette.marker(group)))
    names = tuple(run.prepared.columns[column] for column in order)
    title = "" if page.profile_in_order else tr("Columns, best separating first")
    across = Axis(title, -0.5, len(order) - 0.5, names=names, key="profile")
    title, caption = _words(run, page)
    final = heights(run.mixture)
    y = around(title, final if page.profile_bands else final[1], key=f"profile:{page.profile_units}")
    legend = legend_of(palette.with_shares(run.shares) if page.shares else palette, count)
    return Figure((Scene(across, y, tuple(items), legend, caption=caption),))


def _words(run: Run, page: Page) -> tuple[str, str]:
    """The vertical axis' title, and the caption."""
    if run.mixture.tails is None and not run.grouped.has_joins and not any(run.prepared.transforms):
        title = tr("Mean") if page.profile_units else tr("SDs from the overall mean")
        return title, tr("Each group's mean, with one SD above and below.") if page.profile_bands else ""
    title = tr("Median") if page.profile_units else tr("SDs from the overall centre")
    return title, tr("Each group's median and middle 68%.") if page.profile_bands else ""

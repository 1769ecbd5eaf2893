"""What the charts of estimates have in common: points with bars, and the choice of groups."""

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.primitives import Curve, Item, Key, Points, broken, pairs
from gmm_studio.study.runs.run import Run

ACROSS = 3  # panels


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

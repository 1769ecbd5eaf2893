"""Every group across every column."""

from dataclasses import replace

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture.analysis.separation import separation
from gmm_studio.mixture.arrays import Array
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.charts.timeline import legend_of
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.primitives import Curve, Figure, Fill, Item, Points, Scene, broken, pairs
from gmm_studio.study.run import Run

MOST_BARS_DRAWN = 30  # columns; more bars would hide the lines
LEVELS = np.array([0.158655253931457, 0.5, 0.841344746068543])  # a normal's mean, and one spread each way


def _bands(grouped: GroupedMixture) -> Array:
    """Each group's low, middle and high (3, G, D)."""
    return np.stack([grouped.quantiles(column, LEVELS) for column in range(grouped.mixture.d)], 1).transpose(2, 0, 1)


def profile(run: Run, palette: Palette, now: Mixture) -> Figure:
    order = np.argsort(-separation(run.mixture), kind="stable")
    whole = run.mixture.plain.pooled()
    count = len(run.groups)

    def standardised(mixture: Mixture) -> Array:
        return ((_bands(replace(run.grouped, mixture=mixture)) - whole.means) / whole.spreads)[..., order]

    items: list[Item] = []
    for group, (low, middle, high) in enumerate(standardised(now).swapaxes(0, 1)):
        colour = palette.colours[group]
        x = np.arange(len(order)) + (group - (count - 1) / 2) * 0.2 / count
        bars = [pairs(place, np.array(ends)) for place, *ends in zip(x, low, high)]
        items += [
            Fill(pairs(np.append(x, x[::-1]), np.append(low, high[::-1])), colour, 0.08),
            Curve(broken(bars if len(bars) <= MOST_BARS_DRAWN else []), colour, 1.4),
            Curve(pairs(x, middle), colour, 2, palette.dash(group), name="profile"),
            Points(pairs(x, middle), colour, 8 if len(order) < MOST_BARS_DRAWN else 4, palette.marker(group)),
        ]
    names = tuple(run.prepared.columns[column] for column in order)
    across = Axis(tr("Columns, best separating first"), -0.5, len(order) - 0.5, names=names)
    if run.mixture.tails is None and not run.grouped.has_joins and not any(run.prepared.transforms):
        title = tr("Standard deviations from the overall mean")
        caption = tr("Each component's mean, with one spread above and below.")
    else:
        title = tr("Spreads from the overall centre")
        caption = tr("Each group's median and middle 68%, on the fitted scales.")
    y = around(title, standardised(run.mixture))
    return Figure((Scene(across, y, tuple(items), legend_of(palette, count), caption=caption),))

"""Each column's quantiles against the mixture's, and the rootograms of counts."""

import math
from dataclasses import replace

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture import FitCheck
from gmm_studio.scene.palette import COLOURS
from gmm_studio.scene.plot.projection import column_title
from gmm_studio.scene.primitives import Axis, Curve, Figure, Fill, Item, Points, Scene, around, pairs
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.summary import CountBars

MOST_PANELS = 12
PANELS_ACROSS = 4


def quantiles(run: Run, first: int = 0) -> Figure:
    """With the simulated band, once the run has been checked."""
    scenes = [_panel(run, column) for column in range(first, min(run.mixture.d, first + MOST_PANELS))]
    across = len(scenes) if len(scenes) <= 3 else min(math.ceil(math.sqrt(len(scenes))), PANELS_ACROSS)
    for place, scene in enumerate(scenes):  # the axes' titles stand once, along the edges
        x = scene.x if place >= len(scenes) - across else replace(scene.x, title="")
        scenes[place] = replace(scene, x=x, y=replace(scene.y, title="") if place % across else scene.y)
    return Figure(tuple(scenes), across)


def _panel(run: Run, column: int) -> Scene:
    check = run.analyses.check
    xy = pairs(check.expected[column], check.observed[column]) if check else FitCheck.quantile_pairs(run.fit, column)
    x = around(tr("Expected"), xy, scale=run.prepared.transforms[column], key="expected")
    ends = np.array([x.low, x.high])
    items: list[Item] = [Curve(pairs(ends, ends), "faint", 1.2), Points(xy, "ink", 4.5, alpha=0.7, name="quantiles")]
    caption = tr("Where the mixture fits, the points follow the line.")
    if check:
        edges = np.concatenate([pairs(xy[:, 0], check.low[column]), pairs(xy[:, 0], check.high[column])[::-1]])
        items.insert(0, Fill(edges, COLOURS[0], 0.18, "band"))
        items.append(Points(xy[check.outside[column]], "accent", 7, name="outside"))
        caption = tr("Where the model fits, the points stay in the band. Red points lie outside it.")
    return Scene(
        x,
        replace(x, title=tr("Observed"), key="observed"),
        tuple(items),
        (),
        column_title(run.prepared, column),
        caption,
    )


def rootograms(run: Run) -> Figure:
    """Each bar hangs from the number of rows that is expected (Kleiber and Zeileis 2016)."""
    caption = tr("Each bar hangs from the expected number of rows. Where the model fits, it ends near 0.")
    scenes = []
    for bars in CountBars.all_of(run.prepared)[:MOST_PANELS]:
        tops = np.sqrt(bars.expected(run.grouped).sum(0))
        bottoms = tops - np.sqrt(bars.observed())
        x = Axis(bars.name, bars.edges[0] - 0.3, bars.edges[-1] + 0.3, whole=True, least=0)
        items: list[Item] = [
            Fill(
                pairs(middle + bars.width * np.array([-0.4, 0.4, 0.4, -0.4]), np.repeat(ends, 2)),
                COLOURS[0],
                0.35,
                "bar",
            )
            for middle, *ends in zip(bars.middles, bottoms, tops)
        ]
        items += [Curve(pairs(np.array([x.low, x.high]), 0), "faint", 1), Curve(pairs(bars.middles, tops), "ink", 1.5)]
        y = around(tr("Square root of the rows"), np.append(tops, [*bottoms, 0]))
        scenes.append(Scene(x, y, tuple(items), caption=caption))
    return Figure(tuple(scenes), min(len(scenes), 2))

"""The rows' known errors, one SD each way."""

from collections.abc import Iterator

import numpy as np

from gmm_studio.scene.palette import UNLABELLED
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.one_column import STRIP_BOTTOM, STRIP_TOP, ceiling
from gmm_studio.scene.primitives import Curve, Item, Points, broken, pairs

MOST_ON_A_LINE = 80
MOST_ON_A_PLANE = 500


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

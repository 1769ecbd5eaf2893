"""The places by which a component can be held, and what dragging each one does."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gmm_studio.mixture.maximisation import Holds
from gmm_studio.mixture.model import Array, Mixture, outer
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.ellipses import radius
from gmm_studio.scene.plot.one_column import ceiling, peaks
from gmm_studio.scene.primitives import Item, Points
from gmm_studio.study.editing import with_block, with_mean, with_spread, with_weight

REACH = radius(0.95)


@dataclass(frozen=True, eq=False)
class Handle:
    kind: str  # mean, height, width, or axis
    k: int
    place: Array


def _zoom(context: PlotContext) -> Array:
    """Screen points per data unit. An ellipse's axes are those that the eye sees."""
    return np.array(context.size) / (context.x.high - context.x.low, context.y.high - context.y.low)


def handles(context: PlotContext) -> list[Handle]:
    shown = context.curves
    k = context.selected_bell
    if not shown or context.projection.columns is None:
        return []
    found = [Handle("mean", i, np.append(mean, 0.0)[:2]) for i, mean in enumerate(shown.means)]
    if k is None or k >= shown.k:
        return found
    if context.projection.is_line:
        mean = shown.means[k, 0]
        spread = shown.spreads[k, 0]
        peak = peaks(shown)[k]
        shoulder = min(peak * np.exp(-0.5), 0.8 * ceiling(context.projection))
        found += [Handle("width", k, np.array([mean + side * spread, shoulder])) for side in (-1, 1)]
        return [*found, Handle("height", k, np.array([mean, peak]))]
    zoom = _zoom(context)
    variances, axes = np.linalg.eigh(shown.covariances[k] * outer(zoom, zoom))
    arms = (axes * np.sqrt(variances) * REACH).T / zoom
    return found + [Handle("axis", k, shown.means[k] + side * arm) for arm in arms for side in (-1, 1)]


def handle_at(context: PlotContext, place: Array, reach: float = 10) -> Handle | None:
    near = [(float(np.hypot(*((one.place - place) * _zoom(context)))), one) for one in handles(context)]
    gap, nearest = min(near, key=lambda pair: pair[0], default=(np.inf, None))
    return nearest if gap <= reach else None


def dragged(context: PlotContext, handle: Handle, place: Array, holds: Holds) -> Mixture:
    """The stage's mixture, with the handle moved to this place."""
    assert context.snapshot and context.curves and context.projection.columns is not None
    mixture = context.snapshot.curves
    shown = context.curves
    columns = context.projection.columns
    k = handle.k
    zoom = _zoom(context)
    if handle.kind == "mean":
        return with_mean(mixture, k, columns, place[: len(columns)])
    if handle.kind == "width":
        return with_spread(mixture, k, columns[0], max(abs(place[0] - shown.means[k, 0]), 1 / zoom[0]))
    if handle.kind == "height":
        room = 1 - sum(mixture.weights[other] for other in holds.weights - {k})
        return with_weight(
            mixture, k, np.clip(mixture.weights[k] * place[1] / handle.place[1], 0.01 * room, 0.99 * room), holds
        )
    held = (handle.place - shown.means[k]) * zoom
    arm = (place - shown.means[k]) * zoom
    arm = arm if np.hypot(*arm) > 2 else held / np.hypot(*held) * 2
    other_variance = np.trace(shown.covariances[k] * outer(zoom, zoom)) - held @ held / REACH**2
    across = np.array([-arm[1], arm[0]]) / np.hypot(*arm)
    block = outer(arm, arm) / REACH**2 + max(other_variance, 1e-2) * outer(across, across)
    return with_block(mixture, k, columns, block / outer(zoom, zoom))


def handle_items(context: PlotContext) -> Iterator[Item]:
    if context.selected_bell is not None and (places := [one.place for one in handles(context) if one.kind != "mean"]):
        yield Points(np.array(places), context.palette.colours[context.selected_bell], 10, "handle", name="handles")

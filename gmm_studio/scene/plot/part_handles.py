"""The handles of what is added to the components: the tails, the background and the fitted scales."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from gmm_studio.arrays import Array, weighted_quantiles
from gmm_studio.mixture import (
    LEAST_TAILS,
    MOST_TAILS,
    GroupedMixture,
    Mixture,
    Transform,
    radius,
    squared_distances,
)
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.primitives import Curve, pairs

TAILS_SHARE = 0.95
HANDLE_INSET = 0.03  # of the background's range
GAUGE = 0.03, 0.1, 0.6  # of the view: the background's gauge on a plane is this far in, and runs from this to that
SCALE_INSET = 0.025  # of the view, from the axis
WIDEST_TUNING = 10  # more than any power or log cofactor can move


def _between(axis: Axis, fraction: float) -> float:
    return axis.low + fraction * (axis.high - axis.low)


def _solved(rising: Callable[[float], float], wanted: float, low: float, high: float) -> float:
    """By bisection; the nearer end if the value is out of reach."""
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < wanted else (low, middle)
    return (low + high) / 2


def tails_place(shown: Mixture, k: int) -> Array:
    """On the edge of the component's middle 95%; on a plane, halfway between the two axes' handles."""
    reach = radius(TAILS_SHARE, shown.tails, shown.d)
    if shown.d == 1:
        x = shown.means[k] + reach * shown.spreads[k]
        return np.append(x, np.exp(GroupedMixture.of(shown).log_densities(x[None])[k]))
    return shown.means[k] + np.linalg.cholesky(shown.covariances[k]) @ np.full(2, reach / math.sqrt(2))


def tails_through(shown: Mixture, k: int, place: Array) -> float:
    """The degrees of freedom that put that edge at this place."""
    distance = math.sqrt(squared_distances(shown, place[: shown.d, None])[k, 0])
    ends = math.log(LEAST_TAILS), math.log(MOST_TAILS)
    return math.exp(_solved(lambda log_tails: -radius(TAILS_SHARE, math.exp(log_tails), shown.d), -distance, *ends))


def _background_handle(line: Mixture) -> Array:
    """A place just inside the background's range, and the strays' density there."""
    assert line.strays
    low, high = line.strays.box[:, 0]
    x = low + HANDLE_INSET * (high - low)
    return np.array([x, np.exp(line.strays.log_density(np.array([[x]]))[0])])


def background_place(context: PlotContext, shown: Mixture) -> Array:
    """On a line it sits on the background's own density. A plane has no height, so it gets a gauge."""
    if shown.d == 1:
        return _background_handle(shown) * [1, shown.background]
    inset, bottom, top = GAUGE
    height = bottom + (top - bottom) * math.sqrt(shown.background)
    return np.array([_between(context.x, 1 - inset), _between(context.y, height)])


def background_at(context: PlotContext, shown: Mixture, place: Array) -> float:
    if shown.d == 1:
        return float(place[1] / _background_handle(shown)[1])
    _, bottom, top = GAUGE
    height = (place[1] - context.y.low) / (context.y.high - context.y.low)
    return max((height - bottom) / (top - bottom), 0) ** 2


def background_gauge(context: PlotContext) -> Curve:
    inset, *ends = GAUGE
    heights = np.array([_between(context.y, end) for end in ends])
    return Curve(pairs(_between(context.x, 1 - inset), heights), "faint", 1.5, name="gauge")


def _landmarks(context: PlotContext, column: int) -> Array:
    """A column's least value, its median and its greatest, as recorded."""
    values, counts = context.data.thinned(5_000).filled(column)
    low, high = values.min(), values.max()
    middle = weighted_quantiles(values, counts, [0.5])[0]
    return np.array([low, middle if low < middle < high else np.average(values, weights=counts), high])


def scale_places(context: PlotContext) -> Iterator[tuple[int, Array]]:
    """For each axis that has a fitted scale: its number, and the place of the column's median along it."""
    for axis, column in enumerate(context.projection.columns or ()):
        if column in context.projection.prepared.fitted_scales:
            place = np.array([_between(context.x, SCALE_INSET), _between(context.y, SCALE_INSET)])
            place[axis] = context.data.transforms[column].forward(_landmarks(context, column)[1])
            yield axis, place


def bent_scales(context: PlotContext, axis: int, place: Array) -> tuple[Transform, ...]:
    """The scales on which the column's median lies at this place, between ends that stay where they are."""
    assert context.projection.columns
    column = context.projection.columns[axis]
    transforms = list(context.data.transforms)
    own = transforms[column]
    landmarks = _landmarks(context, column)

    def fraction(step: float) -> float:
        low, middle, high = own.tuned(step).forward(landmarks)
        return (middle - low) / (high - low)

    low, _, high = own.forward(landmarks)
    wanted = np.clip((place[axis] - low) / (high - low), 0.02, 0.98)
    sign = 1 if fraction(0.1) > fraction(-0.1) else -1
    step = _solved(lambda step: sign * fraction(step), sign * wanted, -WIDEST_TUNING, WIDEST_TUNING)
    transforms[column] = own.tuned(step)
    return tuple(transforms)

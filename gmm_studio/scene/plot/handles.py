"""The places by which a component can be dragged, and what dragging each one does."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array, outer, weighted_quantiles
from gmm_studio.messages import mark, tr
from gmm_studio.mixture import (
    LEAST_TAILS,
    MOST_TAILS,
    GroupedMixture,
    Holds,
    Mixture,
    Transform,
    radius,
    squared_distances,
)
from gmm_studio.scene.plot import answers, events, trends
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.one_column import ceiling
from gmm_studio.scene.plot.projection import Chart
from gmm_studio.scene.primitives import Annotation, Axis, Curve, Item, Points, pairs
from gmm_studio.study.teaching.editing import with_block, with_mean, with_spread, with_tails, with_weight

HANDLE_SHARE = 0.95  # the axis handles sit on the ellipse that holds this
PART_TITLES = {"tails": mark("Tails"), "background": mark("Background"), "scale": mark("Scale")}
TAILS_SHARE = 0.95
HANDLE_INSET = 0.03  # of the background's range
GAUGE = 0.03, 0.1, 0.6  # of the view: the background's gauge on a plane is this far in, and runs from this to that
SCALE_INSET = 0.025  # of the view, from the axis
WIDEST_TUNING = 10  # more than any power or log cofactor can move


@dataclass(frozen=True, eq=False)
class Handle:
    """A place on the plot that belongs to component `k`, or that shows while it is selected."""

    kind: str  # mean, height, width, axis, line, rate or answer; or a key of PART_TITLES
    k: int
    place: Array
    axis: int = 0  # of a scale; or which of a line's grips, or which answer


def _zoom(context: PlotContext) -> Array:
    """Screen points per data unit. An ellipse's axes are those that the eye sees."""
    return np.array(context.size) / (context.x.high - context.x.low, context.y.high - context.y.low)


def handles(context: PlotContext) -> list[Handle]:
    if context.projection.kind == "answers":
        return [Handle("answer", k, place, answer) for k, answer, place in answers.grips(context)]
    if context.projection.kind == "events":
        return [Handle("rate", k, place) for k, place in enumerate(events.grips(context) if context.em else ())]
    if context.projection.kind == "trend":
        grips = trends.grips(context) if context.em else np.zeros((0, 0, 2))
        return [Handle("line", k, grips[k, grip], grip) for k, grip in np.ndindex(grips.shape[:2])]
    if not context.curves or context.projection.columns is None:
        return []
    shown = context.curves.mixture
    k = context.selected_component
    found = [Handle("mean", component, np.append(mean, 0.0)[:2]) for component, mean in enumerate(shown.means)]
    if k is None or k >= shown.k:
        return found
    if shown.tails is not None:
        found.append(Handle("tails", k, tails_place(shown, k)))
    if shown.background is not None:
        found.append(Handle("background", k, background_place(context, shown)))
    found += [Handle("scale", k, place, axis) for axis, place in scale_places(context)]
    if context.projection.is_line:
        places = shown.means[k, 0] + shown.spreads[k, 0] * np.array([0, -1, 1])
        peak, shoulder, _ = np.exp(GroupedMixture.of(shown).log_densities(places[None])[k])
        shoulder = min(shoulder, 0.8 * ceiling(context.projection))
        found += [Handle("width", k, np.array([side, shoulder])) for side in places[1:]]
        return [*found, Handle("height", k, np.array([places[0], peak]))]
    zoom = _zoom(context)
    variances, axes = np.linalg.eigh(shown.covariances[k] * outer(zoom, zoom))
    arms = (axes * np.sqrt(variances) * radius(HANDLE_SHARE, shown.tails)).T / zoom
    return found + [Handle("axis", k, shown.means[k] + side * arm) for arm in arms for side in (-1, 1)]


def handle_at(context: PlotContext, place: Array, reach: float = 10) -> Handle | None:
    """The nearest, if it is within `reach` screen points."""
    gaps = {handle: float(np.hypot(*((handle.place - place) * _zoom(context)))) for handle in handles(context)}
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    return nearest if nearest and gaps[nearest] <= reach else None


def dragged(context: PlotContext, handle: Handle, place: Array, holds: Holds) -> Mixture:
    """The mixture on show, with the handle moved to this place."""
    if handle.kind == "answer":
        return answers.with_grip_at(context, handle.k, handle.axis, place[0] - handle.place[0])
    if handle.kind == "rate":
        return events.with_grip_at(context, handle.k, place[0])
    if handle.kind == "line":
        return trends.with_grip_at(context, handle.k, handle.axis, place[1])
    assert context.snapshot and context.curves and context.projection.columns is not None
    mixture = context.snapshot.curves
    shown = context.curves.mixture
    columns = context.projection.columns
    k = handle.k
    if handle.kind == "mean":
        return with_mean(mixture, k, columns, place[: len(columns)])
    if handle.kind == "tails":
        return with_tails(mixture, tails_through(shown, k, place))
    if handle.kind == "background":
        room = 1 - sum(mixture.weights[component] for component in holds.weights)
        weight = np.clip(background_at(context, shown, place), 0.001 * room, 0.9 * room)
        return with_weight(mixture, mixture.k, weight, holds)
    if handle.kind == "width":
        one_point = 1 / _zoom(context)[0]
        return with_spread(mixture, k, columns[0], max(abs(place[0] - shown.means[k, 0]), one_point))
    if handle.kind == "height":
        room = 1 - sum(mixture.weights[other] for other in holds.weights - {k})
        room -= mixture.background if holds.background else 0
        weight = mixture.weights[k] * place[1] / handle.place[1]
        return with_weight(mixture, k, np.clip(weight, 0.01 * room, 0.99 * room), holds)
    return with_block(mixture, k, columns, _turned_block(shown, handle, place, _zoom(context)))


def _turned_block(shown: Mixture, handle: Handle, place: Array, zoom: Array) -> Array:
    """The covariance (2, 2) whose dragged axis ends at the place, and whose other axis keeps its length on screen."""
    k = handle.k
    reach = radius(HANDLE_SHARE, shown.tails)
    before = (handle.place - shown.means[k]) * zoom
    arm = (place - shown.means[k]) * zoom
    if np.hypot(*arm) <= 2:
        arm = before / np.hypot(*before) * 2
    other_variance = np.trace(shown.covariances[k] * outer(zoom, zoom)) - before @ before / reach**2
    across = np.array([-arm[1], arm[0]]) / np.hypot(*arm)
    on_screen = outer(arm, arm) / reach**2 + max(other_variance, 1e-2) * outer(across, across)
    return on_screen / outer(zoom, zoom)


def handle_items(context: PlotContext) -> Iterator[Item]:
    if context.selected_component is None or isinstance(context.projection, Chart):
        return
    found = [handle for handle in handles(context) if handle.kind != "mean"]
    if places := [handle.place for handle in found if handle.kind not in PART_TITLES]:
        yield Points(
            np.array(places), context.component_colours[context.selected_component], 10, "handle", name="handles"
        )
    for grip in (grip for grip in found if grip.kind in PART_TITLES):
        has_gauge = grip.kind == "background" and not context.projection.is_line
        if has_gauge:
            yield background_gauge(context)
        yield Points(grip.place[None], "ink", 10, "handle", name=f"{grip.kind} handle")
        x, y = grip.place
        yield Annotation(x, y, tr(PART_TITLES[grip.kind]), "faint", (-1, 0) if has_gauge else (1, 0.6))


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

"""The few things that a scene is made of. Places are in data units and sizes in points on the screen.

A colour is "#rrggbb" or a role that the painter's theme fills in: ink, faint, grid, paper or accent.
"""

import math
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import Family, GroupedMixture, Mixture, Rule, Scale, Transform
from gmm_studio.scene.palette import COLOURS

SIZES = {Rule.EQUAL: (0.24, 0.24), Rule.VARIES: (0.28, 0.16)}
STRETCHES = {Rule.IDENTITY: (1, 1), Rule.EQUAL: (1.4, 1.4), Rule.VARIES: (1.12, 1.75)}
LOG = Transform(Scale.LOG)
MOST_OVERSHOOT = 0.3  # of the range, in the recorded units
ROUND_MULTIPLES = (1,), (5, 3), (2,), (1.5, 4, 7), (1.2, 2.5, 6, 8)  # from the roundest


@dataclass(frozen=True)
class Axis:
    """Its places are on the fitted scale, and its ticks read in the original units."""

    title: str
    low: float
    high: float
    scale: Transform = Transform()
    whole: bool = False
    names: tuple[str, ...] = ()  # for the places 0, 1, 2 …
    least: float = -math.inf  # no tick below this
    bare: bool = False  # no ticks at all
    key: str = ""  # by which a page's settings find it; empty if none apply
    factor: float = 1.0  # a tick reads this many times its place, as when densities are shown as counts

    def ticks(self, count: float) -> list[tuple[float, str]]:
        """About `count` round values, each as its place and its text."""
        if self.bare or not self.high > self.low:
            return []
        if self.names:
            stride = math.ceil(len(self.names) / max(2 * count, 1))
            return [(float(place), name) for place, name in enumerate(self.names)][::stride]
        count = max(count, 2)
        if not self.scale:
            low, high, span = (
                self.factor * end for end in (max(self.low, self.least), self.high, self.high - self.low)
            )
            return [(value / self.factor, text) for value, text in _round_values(low, high, span / count, self.whole)]
        low, high = self.scale.inverse(np.array([self.low, self.high])).tolist()
        found = _log_values(low, high, count) if self.scale == LOG else self._bent_values(low, high, count)
        return [(float(self.scale.forward(value)), text) for value, text in found]

    def place_of(self, value: float | None) -> float | None:
        """Of a value as the ticks read; None if the axis has no such place."""
        if value is None or (self.scale.needs_positive and value <= 0):
            return None
        return float(self.scale.forward(value)) / self.factor

    def _bent_values(self, low: float, high: float, count: float) -> list[tuple[float, str]]:
        """Even steps if the scale is nearly straight here; otherwise the roundest values that have room."""
        room = (self.high - self.low) / count * 0.6
        even = _round_values(low, high, (high - low) / count, False)
        even = [(value, text) for value, text in even if value > 0 or not self.scale.needs_positive]
        gaps = np.diff([self.low, *(self.scale.forward(value) for value, _ in even), self.high])
        if len(even) > 1 and gaps[1:-1].min() > room and gaps.max() < 3 * room:
            return even
        inner = self.scale.inverse(np.linspace(self.low, self.high, 41)[1:-1])
        sizes = np.log10(np.abs(inner[inner != 0]))
        powers = range(math.ceil(sizes.max()), math.floor(max(sizes.min(), sizes.max() - 12)) - 1, -1)
        signs = (1,) if self.scale.needs_positive else (1, -1)
        offered = [] if self.scale.needs_positive else [0.0]
        for multiples in ROUND_MULTIPLES:
            offered += [sign * multiple * 10.0**power for multiple in multiples for power in powers for sign in signs]
        places: dict[float, float] = {}
        for value in [*offered, *(value for value, _ in even)]:
            if low < value < high:
                place = float(self.scale.forward(value))
                if all(abs(place - other) > room for other in places.values()):
                    places[value] = place
        return [(value, f"{value:g}".replace("-", "−")) for value in sorted(places)]


def _log_values(low: float, high: float, count: float) -> list[tuple[float, str]]:
    decades = math.log10(high) - math.log10(low)
    if decades < 0.8:
        return [(value, text) for value, text in _round_values(low, high, (high - low) / count, False) if value > 0]
    multiples = (1, 2, 5) if decades * 2.4 <= count else (1, 3) if decades * 1.5 <= count else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1, math.ceil(decades / count))
    values = [multiple * 10.0**power for power in powers for multiple in multiples]
    return [(value, f"{value:g}") for value in values if low <= value <= high]


def _round_values(low: float, high: float, rough: float, whole: bool) -> list[tuple[float, str]]:
    if not rough > max(abs(low), abs(high)) * 1e-15 or not high > low:
        return []
    power = math.floor(math.log10(rough))
    step = next(multiple for multiple in (1, 2, 5, 10) if multiple * 10.0**power >= rough * 0.8) * 10.0**power
    step = max(step, 1) if whole else step
    decimals = -math.floor(math.log10(step) + 1e-9)
    size = math.floor(math.log10(max(abs(low), abs(high))))
    style = f"z.{max(decimals, 0)}f" if -5 < size < 12 and decimals > -6 else f"z.{max(size + decimals, 0)}e"
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    return [(value, format(value, style).replace("-", "−") if value else "0") for value in values.tolist()]


def around(title: str, values: Array, margin: float = 0.06, scale: Transform | None = None, key: str = "") -> Axis:
    """An axis that holds the values, with some room at each end."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = margin * (high - low) if high - low > 1e-13 * abs(high) else abs(high) * 0.05 or 1.0
    top = high + room
    if scale and high > low and scale.reaches(np.array([low, high])).all():  # there a little room can be a long way
        least, most = scale.inverse(np.array([low, high]))
        top = min(top, float(scale.forward(most + MOST_OVERSHOOT * (most - least))))
    return Axis(title, low - room, top, scale or Transform(), key=key)


@dataclass(frozen=True, eq=False)
class Curve:
    """A line. Every item's `name` lets tests and the legend find it."""

    xy: Array  # (N, 2); a row of NaN lifts the pen
    colour: str = "ink"
    width: float = 1.5
    dash: tuple[float, ...] = ()
    alpha: float = 1.0
    name: str = ""
    fleeting: bool = False  # part of a moving frame, where speed matters more than neat joins


@dataclass(frozen=True, eq=False)
class Fill:
    """A polygon (N, 2) with no edge."""

    xy: Array
    colour: str
    alpha: float
    name: str = ""


@dataclass(frozen=True, eq=False)
class Points:
    """A marker at each place (N, 2)."""

    xy: Array
    colour: str | Array  # one colour, or RGB bytes (N, 3)
    size: float = 5.0
    marker: str = "dot"
    alpha: float = 1.0
    name: str = ""
    fleeting: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    """A raster stretched over a box."""

    rgba: Array  # bytes (rows, columns, 4); row 0 is at the bottom
    box: tuple[float, float, float, float]  # left, right, bottom, top
    smooth: bool = False
    name: str = ""


@dataclass(frozen=True, eq=False)
class Annotation:
    """Plain text at a place."""

    x: float
    y: float
    text: str
    colour: str = "ink"
    side: tuple[float, float] = (0, 0)  # (1, 0) puts it right of the place, (0, 1) above
    name: str = ""


Item = Curve | Fill | Points | Picture | Annotation


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    text: str
    colour: str = "ink"
    marker: str = ""  # empty for a line
    dash: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Scene:
    """One pair of axes, and its items from back to front."""

    x: Axis
    y: Axis
    items: tuple[Item, ...] = ()
    legend: tuple[Key, ...] = ()
    title: str = ""
    caption: str = ""

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.x.low, self.x.high, self.y.low, self.y.high

    def named(self, name: str) -> list[Item]:
        return [item for item in self.items if item.name == name]


@dataclass(frozen=True, eq=False)
class Figure:
    """Scenes in a grid, row by row. One legend and caption serve them all."""

    scenes: tuple[Scene | None, ...]
    columns: int = 1
    title: str = ""
    legend_place: str = "top"  # a key of LEGEND_PLACES

    @property
    def legend(self) -> tuple[Key, ...]:
        keys = {key.text: key for scene in self.scenes if scene for key in scene.legend}
        return () if self.legend_place == "none" else tuple(keys.values())

    @property
    def caption(self) -> str:
        return next((scene.caption for scene in self.scenes if scene and scene.caption), "")


def pairs(x: Array | float, y: Array | float) -> Array:
    xy = np.empty((np.broadcast(x, y).size, 2))
    xy[:, 0] = x
    xy[:, 1] = y
    return xy


def broken(lines: list[Array]) -> Array:
    """Several lines as one, with the pen lifted between them."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([part for line in lines for part in (line, gap)] or [gap])


def family_picture(family: Family, d: int) -> Scene:
    """Two components that differ in just what the family lets vary."""
    if family.is_upright:
        angles = 0.0, np.pi / 2 if family.own_shape else 0.0
    else:
        angles = 0.7, -0.8 if family.own_tilt else 0.7
    items: list[Item] = []
    for centre, size, stretch, angle, colour in zip(
        (-0.95, 1.0), SIZES[family.volume], STRETCHES[family.shape], angles, COLOURS
    ):
        if d == 1:
            z = np.linspace(-3, 3, 40)
            line = pairs(centre + z * size * 1.3, 0.27 / size * np.exp(-z * z / 2) - 0.8)
        else:
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            axes = turn * (size * stretch, size / stretch)
            component = Mixture(np.ones(1), np.array([[centre, 0]]), (axes @ axes.T)[None])
            line = GroupedMixture.of(component).ellipse(0, 0.95)
        items += [Fill(line, colour, 0.3), Curve(line, colour, 1.2)]
    return Scene(Axis("", -2.1, 2.1, bare=True), Axis("", -1.05, 1.05, bare=True), tuple(items))

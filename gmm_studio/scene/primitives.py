"""The few things that a scene is made of. Places are in data units and sizes in points on the screen.

A colour is "#rrggbb" or a role that the painter's theme fills in: ink, faint, grid, paper or accent.
"""

from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import Family, GroupedMixture, Mixture, Rule
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import COLOURS

SIZES = {Rule.EQUAL: (0.24, 0.24), Rule.VARIES: (0.28, 0.16)}
STRETCHES = {Rule.IDENTITY: (1, 1), Rule.EQUAL: (1.4, 1.4), Rule.VARIES: (1.12, 1.75)}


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

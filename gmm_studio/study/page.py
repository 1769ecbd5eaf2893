"""How figures are drawn for export. A project keeps it, so that several figures match."""

from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta

from gmm_studio.messages import UserError, mark

MM_PER_INCH = 25.4
POINTS_PER_INCH = 96  # screen points, the unit of every size in a scene
MOST_PIXELS = 100_000_000
SCREEN_LINE = 1.8  # the main curves' width on the screen, in printer's points

LEGEND_PLACES = {
    "top": mark("Above"),
    "bottom": mark("Below"),
    "right": mark("On the right"),
    "top left": mark("Inside, top left"),
    "top right": mark("Inside, top right"),
    "none": mark("None"),
}


@dataclass(frozen=True)
class AxisStyle:
    """What was typed for one axis, in the units that its ticks read in. It applies wherever that axis appears."""

    key: str
    title: str = ""
    low: float | None = None
    high: float | None = None
    bin_width: Annotated[float, Meta(gt=0)] | None = None  # of a column's histogram, on the fitted scale


@dataclass(frozen=True)
class Page:
    """A figure's size in print, its type and lines, and what it shows."""

    width_mm: Annotated[float, Meta(ge=40, le=1000)] = 170
    height_mm: Annotated[float, Meta(ge=40, le=1000)] = 115
    dpi: Annotated[int, Meta(ge=50, le=1200)] = 300
    font_size: Annotated[float, Meta(ge=5, le=30)] = 9
    line_width: Annotated[float, Meta(ge=0.2, le=6)] = 1.4  # of the main curves, in points; the others follow
    font: str = ""  # a family; empty for the system's
    legend: Annotated[str, Meta(pattern="^(top|bottom|right|top left|top right|none)$")] = "top"
    title: str = ""
    caption: bool = False
    grey: bool = False
    counts: bool = False  # on a histogram's axis, in place of density
    shares: bool = False  # in the legend
    profile_units: bool = False  # the columns' own, in place of standard scores
    profile_in_order: bool = False  # the table's, in place of the best separating first
    profile_bands: bool = True
    axes: frozenset[AxisStyle] = frozenset()

    @property
    def size(self) -> tuple[float, float]:
        return self.width_mm / MM_PER_INCH * POINTS_PER_INCH, self.height_mm / MM_PER_INCH * POINTS_PER_INCH

    @property
    def plot_size(self) -> tuple[int, int]:
        """Roughly what is left inside the axes."""
        width, height = self.size
        return max(int(width - 6.5 * self.font_size), 20), max(int(height - 7 * self.font_size), 20)

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = (round(length / MM_PER_INCH * self.dpi) for length in (self.width_mm, self.height_mm))
        if width * height > MOST_PIXELS:
            raise UserError("The picture would have over 100 million pixels. Lower its size or its dpi.")
        return width, height

    @property
    def weight(self) -> float:
        """Of lines and markers, against those on the screen."""
        return self.line_width / SCREEN_LINE

    @property
    def preset(self) -> str | None:
        return next((name for name in PRESETS if self.with_preset(name) == self), None)

    def with_preset(self, name: str) -> "Page":
        preset = PRESETS[name]
        return replace(
            self,
            width_mm=preset.width_mm,
            height_mm=preset.height_mm,
            dpi=preset.dpi,
            font_size=preset.font_size,
            line_width=preset.line_width,
        )

    def axis(self, key: str) -> AxisStyle:
        return next((style for style in self.axes if style.key == key), AxisStyle(key))

    def with_axis(self, style: AxisStyle) -> "Page":
        others = {axis for axis in self.axes if axis.key != style.key}
        return replace(self, axes=frozenset(others if style == AxisStyle(style.key) else {*others, style}))


PRESETS = {
    "one-column": Page(85, 65, 600, 7, 0.9),
    "two-columns": Page(),
    "slide": Page(254, 143, 192, 16, 2.6),
}
PRESET_TITLES = {
    "one-column": mark("One column of a journal"),
    "two-columns": mark("Two columns of a journal"),
    "slide": mark("Slide"),
}

PROFILE_OPTIONS = {
    "profile_units": (mark("Original units"), mark("Each column in its own units. This suits columns on one scale.")),
    "profile_in_order": (mark("Table's order"), mark("Otherwise the columns that separate the groups best come first")),
    "profile_bands": (mark("Bands"), mark("Show each group's SD about its line")),
    "shares": (mark("Shares in the legend"), mark("Give each group's share after its name")),
}

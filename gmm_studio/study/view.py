"""How the study is looked at, and how its figures are drawn for export. A project keeps both."""

from dataclasses import dataclass, replace
from typing import Annotated

from msgspec import Meta

from gmm_studio.messages import UserError, mark, tr
from gmm_studio.mixture import Concessions, Family
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.combinations import Feature, obstacle
from gmm_studio.study.wording import family_title

Place = Annotated[int, Meta(ge=0)]
PROJECTIONS = {
    "pair": mark("Two columns"),
    "column": mark("One column"),
    "matrix": mark("All pairs"),
    "principal": mark("Principal components"),
    "separating": mark("Best separation"),
    "turned": mark("Turn the cloud"),
    "trend": mark("Against the adjuster"),
    "answers": mark("Answers"),
    "events": mark("Counts of events"),
    "courses": mark("Trajectories"),
}
INSIGHTS = {"landscape": mark("The landscape"), "climb": mark("The climb"), "bridge": mark("From EM to K-Means")}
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


def shape_title(family: Family, prepared: Prepared) -> str:
    """Or, where nothing is measured, what the groups are made of."""
    if prepared.data.d:
        return family_title(family, prepared.data.d)
    if not prepared.design.events:
        return tr("Latent classes")
    return tr("Poisson counts") if prepared.choice.poisson else tr("Negative binomial counts")


def projections_for(prepared: Prepared) -> list[str]:
    """The keys of PROJECTIONS that suit these data, the most telling first."""
    d = prepared.data.d
    design = prepared.design
    suits = {
        "courses": prepared.choice.time,
        "trend": design.adjusters,
        "pair": d > 1,
        "column": d,
        "matrix": d > 1,
        "principal": d > 1,
        "separating": d > 1,
        "turned": d > 2,
        "events": design.events,
        "answers": design.questions,
    }
    return [key for key, does in suits.items() if does]


@dataclass(frozen=True)
class View:
    """Which projection, layers and criterion are on show. It is no part of undo."""

    projection: str = ""  # empty for the one that suits the data best
    x: int = 0
    y: int = 1
    toggled: frozenset[str] = frozenset()  # the layers that differ from their default
    overlay: bool = False
    same_start: bool = False
    half_steps: bool = False
    criterion: Annotated[str, Meta(pattern="^(bic|icl|aic)$")] = "bic"
    first_quantile: Place = 0  # the first column on the page of Q–Q plots
    certainty: Annotated[float, Meta(ge=0.5, lt=1)] = 0.9  # of the grey zone
    panels: bool = True  # one for each level or column, where there are any
    first_panel: Place = 0
    compare: bool = False  # EM beside K-Means
    table_shape: str | None = None  # the family in the table of models; None for the best at each K
    across: str | None = None  # the column that the groups are counted against, if not the known groups
    turn: tuple[float, ...] = ()  # how the cloud lies; empty for the principal components
    insight: Annotated[str, Meta(pattern="^(landscape|climb|bridge)$")] | None = (
        None  # a key of INSIGHTS, if one is on show in the plot's place
    )
    map_axes: tuple[tuple[str, int, int], ...] = ()  # the landscape's two parameters; empty for two means
    basins: bool = False  # the landscape's starts are tinted
    concessions: Concessions = Concessions()
    adjuster: Place = 0  # the one that is across
    share_of: Place | None = None  # the number of the group whose share is charted; 0 for all, and None to suit the fit

    @property
    def shows_kmeans(self) -> bool:
        return self.overlay or self.compare

    def projection_for(self, prepared: Prepared) -> str:
        """Its own, or the nearest that these data have. K-Means sees the adjusters, so beside it they are drawn."""
        possible = projections_for(prepared)
        if "trend" in possible and self.shows_kmeans:
            return "trend"
        return self.projection if self.projection in possible else possible[0]

    def insight_for(self, prepared: Prepared) -> str | None:
        """The views of why EM works are of plain measurements."""
        return None if obstacle(prepared.features, [Feature.INSIGHTS]) else self.insight

    def columns(self, d: int) -> tuple[int, int]:
        """The two columns on show, of `d` fitted ones."""
        d = max(d, 1)
        x = self.x % d
        y = self.y % d
        return x, y if y != x else (x + 1) % d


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

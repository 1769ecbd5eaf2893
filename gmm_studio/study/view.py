"""How the study is looked at. Saved with a project, but not part of undo."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from gmm_studio.messages import mark, tr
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
    """Which projection, layers and criterion are on show."""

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

"""Everything that one frame of the plot is made from. It is frozen, so any thread may draw it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture import (
    Concessions,
    GroupedMixture,
    KMeans,
    Mixture,
    Observations,
)
from gmm_studio.scene.palette import UNLABELLED, Palette, rgb
from gmm_studio.scene.playhead import KMeansSnapshot, Phase, Snapshot
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.scene.primitives import Axis
from gmm_studio.study.runs.groups import Groups, partition_of
from gmm_studio.study.teaching.tour import Guess
from gmm_studio.study.view import Page, View

MOST_MARKED = 0.15  # of the rows; where K-Means disagrees on more, marking them would hide the plot
HARD_DISTANCE = 40  # squared; K-Means' farthest centres are drawn at least this far apart, so that no tint blends


@dataclass(frozen=True, eq=False)
class PlotContext:
    """What every layer is given."""

    projection: Projection
    x: Axis
    y: Axis
    size: tuple[int, int]  # of the plotting area, in screen points
    view: View
    groups: Groups
    palette: Palette
    snapshot: Snapshot | None = None
    method: str = "em"  # whose labels colour the rows: "em" or "kmeans"
    selected: Array | None = None  # observations
    source: Mixture | None = None
    selected_component: int | None = None  # its handles show
    exact: bool = True  # False lets a moving frame colour a subsample
    small: bool = False  # a thumbnail, or one cell of many
    is_panel: bool = False  # small, but a figure of its own, whose lines need their values
    is_on_other_scales: bool = False  # the components are of a step on other scales
    disagree_widely: bool = False  # EM and K-Means do, at their ends
    page: Page | None = None  # if it is drawn for export
    threshold: float | None = None  # on the axis across
    truth: str | None = None  # these three as in a PlotRequest
    lit: str = ""
    guess: Guess | None = None
    hardness: float = 0.0  # of the rows' colours, from EM's blends to K-Means' all or nothing
    painted: dict[bytes, Array] | None = None  # colours by block of rows, shared among the cells of one frame

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.x.low, self.x.high, self.y.low, self.y.high

    @property
    def data(self) -> Observations:
        return self.projection.prepared.data

    @property
    def em(self) -> Snapshot | None:
        return self.snapshot if self.method == "em" else None

    @property
    def kmeans(self) -> KMeansSnapshot | None:
        wanted = self.view.overlay or self.method == "kmeans"
        return self.snapshot.kmeans if wanted and self.snapshot else None

    def grouped(self, mixture: Mixture) -> GroupedMixture:
        return GroupedMixture(mixture, partition_of(self.groups))

    @cached_property
    def component_colours(self) -> list[str]:
        """Each component has its group's."""
        colours = {
            component: colour
            for group, colour in zip(self.groups, self.palette.colours)
            for component in group.components
        }
        return [colours[component] for component in sorted(colours)]

    @cached_property
    def curves(self) -> GroupedMixture | None:
        """The groups as they lie on the projection."""
        return self.grouped(self.projection.show(self.em.curves)) if self.em else None

    @cached_property
    def territory(self) -> GroupedMixture | None:
        """The mixture on the projection that draws the regions; they move with the colours, not with the curves.

        There is none on a view that hides something that the labels rest on, where it would contradict the colours.
        """
        if self.method == "kmeans":
            return self.kmeans_territory
        if not (self.em and self.em.colouring and self.projection.shows_all):
            return None
        return self.grouped(self.projection.show(self.em.colouring))

    @cached_property
    def kmeans_territory(self) -> GroupedMixture | None:
        sees_all = len(self.projection.basis) == self.projection.prepared.for_kmeans.d
        if not self.kmeans or self.kmeans.assigning is None or not sees_all:
            return None
        return GroupedMixture.of(self.kmeans_as_mixture(self.kmeans.assigning.centres)).hardened(HARD_DISTANCE)

    def kmeans_as_mixture(self, centres: Array) -> Mixture:
        assert self.kmeans
        return self.projection.show(KMeans(centres, self.kmeans.inertia).as_mixture(self.data))

    def paint(self, rows: Observations) -> tuple[Array, Array | None]:
        """The colours (N, 3) of these rows, from the full model, and their labels (N) if they have any."""
        plain = np.broadcast_to(rgb(UNLABELLED), (rows.rows, 3))
        if self.method == "kmeans" and (clusters := self.clusters(rows)) is not None:
            return self.palette.rgb[clusters], clusters
        if not self.em or not self.em.colouring:
            return plain, None
        responsibilities = self.grouped(self.em.colouring).posterior(rows)[0]
        if self.hardness:
            responsibilities = Concessions(hardness=self.hardness).sharpened(responsibilities)
        colours = responsibilities.T @ self.palette.rgb
        if self.em.fade < 1:
            earlier = self.em.fading_from
            before = self.grouped(earlier).posterior(rows)[0].T @ self.palette.rgb if earlier else plain
            colours = before + (colours - before) * self.em.fade
        return colours, responsibilities.argmax(0)

    def clusters(self, rows: Observations) -> Array | None:
        if not self.kmeans or self.kmeans.assigning is None:
            return None
        return self.kmeans.assigning.clusters(KMeans.values_of(rows), self.projection.prepared.for_kmeans.stats.unit)

    @property
    def marks_disputes(self) -> bool:
        is_wanted = "disagreement" not in self.view.toggled
        return bool(self.em and self.kmeans and is_wanted and not self.disagree_widely)

    def disputed(self, rows: Observations, winners: Array | None) -> Array:
        """(N): where EM and K-Means give different labels, if those rows are few enough to mark."""
        nowhere = np.zeros(rows.rows, bool)
        clusters = self.clusters(rows) if self.marks_disputes else None
        if clusters is None or winners is None:
            return nowhere
        disputed = clusters != winners
        is_flood = self.em and self.em.phase is not Phase.LABEL and disputed.sum() > MOST_MARKED * rows.rows
        return nowhere if is_flood else disputed

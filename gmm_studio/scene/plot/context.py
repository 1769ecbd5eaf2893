"""Everything that one frame of the plot is made from. It is frozen, so any thread may draw it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gmm_studio.mixture.density import responsibilities, squared_distances
from gmm_studio.mixture.kmeans import nearest_centres
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.palette import UNLABELLED, Palette, rgb
from gmm_studio.scene.playhead import Snapshot
from gmm_studio.scene.plot.projection import Projection
from gmm_studio.study.view import View


@dataclass(frozen=True, eq=False)
class PlotContext:
    projection: Projection
    x: Axis
    y: Axis
    size: tuple[int, int]  # of the plotting area, in screen points
    view: View
    palette: Palette
    snapshot: Snapshot | None = None
    method: str = "em"  # whose labels colour the rows: "em" or "kmeans"
    selected: Array | None = None  # observations
    source: Mixture | None = None
    selected_bell: int | None = None  # the component whose handles show
    exact: bool = True  # False lets a moving frame colour a subsample
    small: bool = False  # a thumbnail, or one cell of many
    painted: dict[bytes, Array] | None = None  # colours by block of rows, shared among the cells of one frame

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.x.low, self.x.high, self.y.low, self.y.high

    @property
    def em(self) -> Snapshot | None:
        return self.snapshot if self.method == "em" else None

    @property
    def kmeans(self) -> Snapshot | None:
        wanted = self.view.overlay or self.method == "kmeans"
        return self.snapshot if wanted and self.snapshot and self.snapshot.centres is not None else None

    @cached_property
    def curves(self) -> Mixture | None:
        """The components as they lie on the plane."""
        return self.projection.show(self.em.curves) if self.em else None

    @cached_property
    def territory(self) -> Mixture | None:
        """The mixture on the plane that draws the regions; they move with the colours, not with the curves."""
        if self.method == "kmeans":
            return self.kmeans_territory
        return self.projection.show(self.em.colouring) if self.em and self.em.colouring else None

    @cached_property
    def kmeans_territory(self) -> Mixture | None:
        if not self.kmeans or self.kmeans.assigning is None:
            return None
        # Narrowing all components alike moves no border, and makes the regions as hard as K-Means' labels are.
        shown = self.as_mixture(self.kmeans.assigning)
        apart = squared_distances(shown, shown.means.T)[0].max()
        return Mixture(shown.weights, shown.means, shown.covariances * np.clip(apart / 40, 1e-12, 1))

    def as_mixture(self, centres: Array) -> Mixture:
        """K-Means is a mixture of equal round components, as wide as its clusters are on average."""
        assert self.snapshot
        data = self.projection.prepared.data
        k = len(centres)
        least = 1e-12 * np.max(data.scales.spread / data.scales.unit) ** 2
        variance = max(self.snapshot.inertia / data.total / data.d, least)
        round_shape = np.diag(variance * data.scales.unit**2)
        return self.projection.show(Mixture(np.full(k, 1 / k), centres, np.tile(round_shape, (k, 1, 1))))

    def paint(self, values: Array) -> tuple[Array, Array | None]:
        """The colours (N, 3) of rows with these values, from the full model, and their labels if they have any."""
        plain = np.broadcast_to(rgb(UNLABELLED), (values.shape[1], 3))
        if self.method == "kmeans" and (clusters := self.clusters(values)) is not None:
            return self.palette.rgb[clusters], clusters
        if not self.em or not self.em.colouring:
            return plain, None
        shares = responsibilities(self.em.colouring, values)
        colours = shares.T @ self.palette.rgb
        if self.em.fade < 1:
            earlier = self.em.fading_from
            before = responsibilities(earlier, values).T @ self.palette.rgb if earlier else plain
            colours = before + (colours - before) * self.em.fade
        return colours, shares.argmax(0)

    def clusters(self, values: Array) -> Array | None:
        if not self.kmeans or self.kmeans.assigning is None:
            return None
        return nearest_centres(self.kmeans.assigning, values, self.projection.prepared.data.scales.unit)

    def disputed(self, values: Array, winners: Array | None) -> Array:
        """Where EM and K-Means give different labels."""
        clusters = self.clusters(values) if self.em and "disagreement" not in self.view.toggled else None
        return np.zeros(values.shape[1], bool) if clusters is None or winners is None else clusters != winners

"""Whole plots of a study: the main one, all pairs, thumbnails and a strip of iterations."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture.em import Step
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.charts import separation
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.playhead import Snapshot, last_position, snapshot_at, where
from gmm_studio.scene.plot.context import PlotContext
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.one_column import density_axis
from gmm_studio.scene.plot.projection import Projection, Projections
from gmm_studio.scene.primitives import Figure, Scene
from gmm_studio.study.run import Group, Run
from gmm_studio.study.view import View

MOST_MATRIX_COLUMNS = 6
Box = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class PlotRequest:
    """What is on show, before anything is known of the surface that it is drawn on."""

    projections: Projections
    view: View = View()
    run: Run | None = None
    position: float = math.inf
    draft: Step | None = None  # a start set by hand, shown in place of the run
    box: Box | None = None  # where the user has panned or zoomed to
    selected: Array | None = None
    source: Mixture | None = None
    selected_bell: int | None = None
    exact: bool = True
    ghosts: tuple[Run, ...] = ()  # other runs on the same data
    grey: bool = False
    iterations: tuple[int, ...] = ()  # those chosen for a strip

    @property
    def place(self) -> float:
        return min(self.position, last_position(self.run, True, self.view.half_steps)) if self.run else 0

    @property
    def snapshot(self) -> Snapshot | None:
        if self.draft:
            return Snapshot(self.draft, self.draft.mixture, self.draft.mixture)
        return snapshot_at(self.run, self.place, self.view.half_steps) if self.run else None

    @property
    def palette(self) -> Palette:
        groups = self.run.groups if self.run else ()
        if self.draft and self.draft.mixture.k != len(groups):
            groups = (Group(),) * self.draft.mixture.k
        return Palette.of(groups, "shapes" in self.view.toggled, self.grey)

    @property
    def is_matrix(self) -> bool:
        return self.view.projection == "matrix" and self.projections.prepared.data.d > 1

    def context(
        self, size: tuple[int, int], projection: Projection | None = None, method: str = "em", small: bool = False
    ) -> PlotContext:
        own = projection is None
        projection = projection or self.projections.of_view(self.view, self.run)
        size = max(size[0], 10), max(size[1], 10)
        x, *rest = projection.axes if small else projection.home(size[0] / size[1])
        y = (
            rest[0]
            if rest
            else density_axis(projection, replace(self.view, toggled=frozenset()) if small else self.view)
        )
        if own and self.box:
            x = replace(x, low=self.box[0], high=self.box[1])
            y = replace(y, low=self.box[2], high=self.box[3]) if rest else y
        selected_bell = None if small else self.selected_bell
        return PlotContext(
            projection,
            x,
            y,
            size,
            self.view,
            self.palette,
            self.snapshot,
            method,
            self.selected,
            self.source,
            selected_bell,
            self.exact,
            small,
        )


def main_figure(request: PlotRequest, size: tuple[int, int]) -> Figure:
    return matrix(request, size) if request.is_matrix else Figure((compose(request.context(size)),))


def matrix_columns(request: PlotRequest) -> list[int]:
    """Of many columns, those that separate the groups best."""
    d = request.projections.prepared.data.d
    if d <= MOST_MATRIX_COLUMNS or not request.run:
        return list(range(min(d, MOST_MATRIX_COLUMNS)))
    goal = (
        request.run.optima[0].final
        if request.run.optima
        else request.run.fit
        if request.run.ending
        else request.run.steps[0].mixture
    )
    return sorted(np.argsort(-separation(goal))[:MOST_MATRIX_COLUMNS].tolist())


def matrix(request: PlotRequest, size: tuple[int, int]) -> Figure:
    columns = matrix_columns(request)
    count = len(columns)
    scenes = list[Scene | None]()
    hidden = {"regions", "boundaries", "trails", "disagreement"}
    plain = replace(
        request, view=replace(request.view, toggled=request.view.toggled - {"uncertainty", "contours"} | hidden)
    )
    painted: dict[bytes, Array] | None = None if request.exact else {}  # every row's colour would be too much to keep
    for row, up in enumerate(columns):
        for place, across in enumerate(columns):
            if place > row:
                scenes.append(None)
                continue
            projection = request.projections.of_columns(*([across] if place == row else [across, up]))
            context = plain.context((size[0] // count, size[1] // count), projection, small=True)
            scene = compose(replace(context, painted=painted))
            x = scene.x if row == count - 1 else _bare(scene.x)
            y = (
                replace(scene.y, label=projection.labels[0], bare=True)
                if row == 0
                else _bare(scene.y)
                if place
                else scene.y
            )
            scenes.append(replace(scene, x=x, y=y))
    caption = next(scene.caption for scene in scenes[count:] if scene)
    if count < request.projections.prepared.data.d:
        caption += " " + tr(
            "{count} of the {total} columns are shown.", count=count, total=request.projections.prepared.data.d
        )
    return Figure(tuple(scene and replace(scene, caption=caption.strip()) for scene in scenes), count)


def _bare(axis: Axis) -> Axis:
    return replace(axis, label="", bare=True)


def thumbnail(request: PlotRequest, mixture: Mixture, size: tuple[int, int]) -> Figure:
    view = replace(request.view, toggled=frozenset({"boundaries", "regions"}), overlay=False, threshold=None)
    small = PlotRequest(request.projections, view, draft=Step(0, mixture, 0.0), exact=False)
    scene = compose(small.context(size, request.projections.of_view(request.view, request.run), small=True))
    return Figure((Scene(_bare(scene.x), _bare(scene.y), scene.items),))


def key_positions(run: Run, count: int) -> list[int]:
    """Steps that tell the story: close together at first, where most happens."""
    last = len(run.steps) - 1
    if last < count:
        return list(range(last + 1))
    spaced = np.geomspace(1, last + 1, count).round().astype(int) - 1
    return np.maximum(spaced, np.arange(count)).tolist()


def strip(request: PlotRequest, positions: list[int], size: tuple[int, int]) -> Figure:
    assert request.run
    columns = len(positions) if len(positions) <= 3 else math.ceil(math.sqrt(len(positions)))
    cell = size[0] // columns, size[1] // math.ceil(len(positions) / columns)
    view = replace(request.view, half_steps=False)
    scenes = []
    for place, position in enumerate(positions):
        at = math.inf if position >= len(request.run.steps) - 1 else position
        scene = compose(replace(request, view=view, position=at, draft=None).context(cell, small=True))
        x = scene.x if place >= len(positions) - columns else _bare(scene.x)
        scenes.append(
            replace(
                scene, x=x, y=_bare(scene.y) if place % columns else scene.y, title=where(request.run, position, False)
            )
        )
    return Figure(tuple(scenes), columns)


def em_alone(request: PlotRequest, size: tuple[int, int]) -> PlotContext:
    return replace(request.context(size), view=replace(request.view, overlay=False))


def kmeans_alone(request: PlotRequest, size: tuple[int, int]) -> PlotContext:
    return request.context(size, method="kmeans")


def side_by_side(request: PlotRequest, size: tuple[int, int]) -> Figure:
    half = size[0] // 2, size[1]
    em = em_alone(request, half)
    kmeans = kmeans_alone(request, half)
    return Figure((replace(compose(em), title=tr("EM")), replace(compose(kmeans), title=tr("K-Means"))), 2)

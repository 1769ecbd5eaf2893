"""Whole plots of a study: the main one, all pairs, thumbnails and a strip of iterations."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture.em import Step
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.charts import separation
from gmm_studio.scene.layers import compose
from gmm_studio.scene.one_column import density_axis
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.playhead import Moment, last_position, moment_at, where
from gmm_studio.scene.primitives import Scene, Sheet
from gmm_studio.scene.projection import Plane, Planes
from gmm_studio.scene.stage import Stage
from gmm_studio.study.run import Group, Run
from gmm_studio.study.view import View

MOST_MATRIX_COLUMNS = 6
Box = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Shot:
    """What is on show, before anything is known of the surface that it is drawn on."""

    planes: Planes
    view: View = View()
    run: Run | None = None
    position: float = math.inf
    draft: Step | None = None  # a start set by hand, shown in place of the run
    box: Box | None = None  # where the user has panned or zoomed to
    selected: Array | None = None
    source: Mixture | None = None
    grip: int | None = None
    exact: bool = True
    ghosts: tuple[Run, ...] = ()  # other runs on the same data
    grey: bool = False
    iterations: tuple[int, ...] = ()  # those chosen for a strip

    @property
    def place(self) -> float:
        return min(self.position, last_position(self.run, True, self.view.half_steps)) if self.run else 0

    @property
    def moment(self) -> Moment | None:
        if self.draft:
            return Moment(self.draft, self.draft.mixture, self.draft.mixture)
        return moment_at(self.run, self.place, self.view.half_steps) if self.run else None

    @property
    def palette(self) -> Palette:
        groups = self.run.groups if self.run else ()
        if self.draft and self.draft.mixture.k != len(groups):
            groups = (Group(),) * self.draft.mixture.k
        return Palette.of(groups, "shapes" in self.view.toggled, self.grey)

    @property
    def is_matrix(self) -> bool:
        return self.view.projection == "matrix" and self.planes.prepared.data.d > 1

    def stage(
        self, size: tuple[int, int], plane: Plane | None = None, method: str = "em", small: bool = False
    ) -> Stage:
        own, plane = plane is None, plane or self.planes.of_view(self.view, self.run)
        size = max(size[0], 10), max(size[1], 10)
        x, *rest = plane.axes if small else plane.home(size[0] / size[1])
        y = rest[0] if rest else density_axis(plane, replace(self.view, toggled=frozenset()) if small else self.view)
        if own and self.box:
            x = replace(x, low=self.box[0], high=self.box[1])
            y = replace(y, low=self.box[2], high=self.box[3]) if rest else y
        grip = None if small else self.grip
        return Stage(
            plane,
            x,
            y,
            size,
            self.view,
            self.palette,
            self.moment,
            method,
            self.selected,
            self.source,
            grip,
            self.exact,
            small,
        )


def main_sheet(shot: Shot, size: tuple[int, int]) -> Sheet:
    return matrix(shot, size) if shot.is_matrix else Sheet((compose(shot.stage(size)),))


def matrix_columns(shot: Shot) -> list[int]:
    """Of many columns, those that separate the groups best."""
    d = shot.planes.prepared.data.d
    if d <= MOST_MATRIX_COLUMNS or not shot.run:
        return list(range(min(d, MOST_MATRIX_COLUMNS)))
    goal = (
        shot.run.optima[0].final if shot.run.optima else shot.run.fit if shot.run.ending else shot.run.steps[0].mixture
    )
    return sorted(np.argsort(-separation(goal))[:MOST_MATRIX_COLUMNS].tolist())


def matrix(shot: Shot, size: tuple[int, int]) -> Sheet:
    columns = matrix_columns(shot)
    count, scenes = len(columns), list[Scene | None]()
    hidden = {"regions", "boundaries", "trails", "disagreement"}
    plain = replace(shot, view=replace(shot.view, toggled=shot.view.toggled - {"uncertainty", "contours"} | hidden))
    painted: dict[bytes, Array] | None = None if shot.exact else {}  # every row's colour would be too much to keep
    for row, up in enumerate(columns):
        for place, across in enumerate(columns):
            if place > row:
                scenes.append(None)
                continue
            plane = shot.planes.of_columns(*([across] if place == row else [across, up]))
            stage = plain.stage((size[0] // count, size[1] // count), plane, small=True)
            scene = compose(replace(stage, painted=painted))
            x = scene.x if row == count - 1 else _bare(scene.x)
            y = replace(scene.y, label=plane.labels[0], bare=True) if row == 0 else _bare(scene.y) if place else scene.y
            scenes.append(replace(scene, x=x, y=y))
    caption = next(scene.caption for scene in scenes[count:] if scene)
    if count < shot.planes.prepared.data.d:
        caption += " " + tr("{count} of the {total} columns are shown.", count=count, total=shot.planes.prepared.data.d)
    return Sheet(tuple(scene and replace(scene, caption=caption.strip()) for scene in scenes), count)


def _bare(axis: Axis) -> Axis:
    return replace(axis, label="", bare=True)


def thumbnail(shot: Shot, mixture: Mixture, size: tuple[int, int]) -> Sheet:
    view = replace(shot.view, toggled=frozenset({"boundaries", "regions"}), overlay=False, threshold=None)
    small = Shot(shot.planes, view, draft=Step(0, mixture, 0.0), exact=False)
    scene = compose(small.stage(size, shot.planes.of_view(shot.view, shot.run), small=True))
    return Sheet((Scene(_bare(scene.x), _bare(scene.y), scene.items),))


def key_positions(run: Run, count: int) -> list[int]:
    """Steps that tell the story: close together at first, where most happens."""
    last = len(run.steps) - 1
    if last < count:
        return list(range(last + 1))
    spaced = np.geomspace(1, last + 1, count).round().astype(int) - 1
    return np.maximum(spaced, np.arange(count)).tolist()


def strip(shot: Shot, positions: list[int], size: tuple[int, int]) -> Sheet:
    assert shot.run
    columns = len(positions) if len(positions) <= 3 else math.ceil(math.sqrt(len(positions)))
    cell = size[0] // columns, size[1] // math.ceil(len(positions) / columns)
    view, scenes = replace(shot.view, half_steps=False), []
    for place, position in enumerate(positions):
        at = math.inf if position >= len(shot.run.steps) - 1 else position
        scene = compose(replace(shot, view=view, position=at, draft=None).stage(cell, small=True))
        x = scene.x if place >= len(positions) - columns else _bare(scene.x)
        scenes.append(
            replace(
                scene, x=x, y=_bare(scene.y) if place % columns else scene.y, title=where(shot.run, position, False)
            )
        )
    return Sheet(tuple(scenes), columns)


def em_alone(shot: Shot, size: tuple[int, int]) -> Stage:
    return replace(shot.stage(size), view=replace(shot.view, overlay=False))


def kmeans_alone(shot: Shot, size: tuple[int, int]) -> Stage:
    return shot.stage(size, method="kmeans")


def side_by_side(shot: Shot, size: tuple[int, int]) -> Sheet:
    half = size[0] // 2, size[1]
    em, kmeans = em_alone(shot, half), kmeans_alone(shot, half)
    return Sheet((replace(compose(em), title=tr("EM")), replace(compose(kmeans), title=tr("K-Means"))), 2)

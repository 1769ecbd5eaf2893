"""A contour map of the log-likelihood, with the run's path on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import contourpy
import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, Progress, mark, tr
from gmm_studio.mixture import Basins, Model, Parameter, Plane
from gmm_studio.scene.axes import Axis
from gmm_studio.scene.insights.common import Size, beside_the_components, only_words, sample_note, sample_of
from gmm_studio.scene.palette import COLOURS, UNLABELLED, rgb
from gmm_studio.scene.playhead import snapshot_at
from gmm_studio.scene.plot.projection import column_title
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import Annotation, Curve, Figure, Item, Key, Picture, Points, Scene, broken
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run
from gmm_studio.study.view import View
from gmm_studio.work import Work, finish

MOST_COLUMNS = 20
GRID = 57
STARTS = 22  # along each axis
CONTOURS = 9
HEIGHT_COLOUR = "#2a9d8f"
TINTS = HEIGHT_COLOUR, COLOURS[7], COLOURS[4], COLOURS[6], UNLABELLED  # from the highest top
TITLES = {
    "mean": mark("Mean of component {name}, {column}"),
    "spread": mark("SD of component {name}, {column}"),
    "share": mark("Share of component {name}"),
}


def parameters_of(run: Run) -> list[Parameter]:
    """All that a map can be drawn over."""
    mixture = run.mixture
    components = range(mixture.k)
    found = [
        Parameter(part, component, column)
        for part in ("mean", "spread")
        for column in range(mixture.d)
        for component in components
    ]
    return found + [
        Parameter("share", component) for component in components if mixture.k > 1 and mixture.priors is None
    ]


def parameter_title(parameter: Parameter, run: Run) -> str:
    """A component has its group's name, where each is a group."""
    names = {group.components[0]: name for group, name in zip(run.groups, run.names) if not run.grouped.has_joins}
    column = column_title(run.prepared, parameter.column)
    return tr(TITLES[parameter.part], name=names.get(parameter.component, parameter.component + 1), column=column)


def map_axes(run: Run, view: View) -> tuple[Parameter, Parameter]:
    """Those chosen, if this run has them and they are free of each other; otherwise the first two."""
    offered = parameters_of(run)
    chosen = [Parameter(*axis) for axis in view.map_axes if axis in offered]
    is_usable = len(set(chosen)) == 2 and {parameter.part for parameter in chosen} != {"share"}
    x, y = chosen if is_usable else offered[:2]
    return x, y


@dataclass(eq=False)
class Terrain:
    """One map. Its basins take seconds, so they are surveyed as a job, and kept here."""

    prepared: Prepared
    model: Model
    plane: Plane
    surveyed: Basins | None = None

    @cached_property
    def axes(self) -> list[Axis]:
        data = self.prepared.data
        found = []
        for part, _, column in (self.plane.x, self.plane.y):
            low, high = data.limits[:, column].tolist()
            spread = float(data.stats.spread[column])
            ends = {"mean": (low, high), "spread": (0.05 * spread, 1.6 * spread), "share": (0.01, 0.99)}[part]
            found.append(Axis("", *ends, data.transforms[column]) if part == "mean" else Axis("", *ends))
        return found

    @cached_property
    def grid(self) -> list[Array]:
        return [np.linspace(axis.low, axis.high, GRID) for axis in self.axes]

    @cached_property
    def starts(self) -> list[Array]:
        """The middles of the tinted cells. None is on the diagonal, where two components could never part."""
        return [
            axis.low + (axis.high - axis.low) * (np.arange(STARTS) + offset) / STARTS
            for axis, offset in zip(self.axes, (0.49, 0.51))
        ]

    @cached_property
    def heights(self) -> Array:
        """(Y, X)."""
        return self.plane.heights(sample_of(self.prepared.data), *self.grid)

    @cached_property
    def contours(self) -> Array:
        """Close together near the top, where the path ends."""
        levels = np.quantile(self.heights, 1 - np.geomspace(0.003, 0.8, CONTOURS))
        generator = contourpy.contour_generator(self.grid[0], self.grid[1], self.heights, line_type="Separate")
        return broken([np.asarray(line) for level in levels for line in generator.lines(level)])

    def survey(self) -> Work[None]:
        work = self.plane.basins(sample_of(self.prepared.data), self.model, *self.starts)
        try:
            while True:
                yield Progress(Message("Running EM from every start"), next(work))
        except StopIteration as end:
            self.surveyed = end.value


_terrain = lru_cache(maxsize=64)(Terrain)


def terrain_of(request: PlotRequest) -> Terrain | None:
    """The other parameters are the playhead's; with tints they are the start's, so that a click keeps the map."""
    run = request.run
    if not run or request.draft or run.mixture.d > MOST_COLUMNS:
        return None
    place = 0 if request.view.basins else min(math.floor(request.place), len(run.steps) - 1)
    held = run.fit.step_on(place, run.prepared.transforms).mixture
    return _terrain(run.prepared, run.fit.model, Plane(held, *map_axes(run, request.view)))


def _shading(terrain: Terrain, box: tuple[float, float, float, float]) -> Picture:
    ranks = np.searchsorted(np.sort(terrain.heights, None), terrain.heights) / terrain.heights.size
    rgba = np.dstack([np.broadcast_to(rgb(HEIGHT_COLOUR), (*ranks.shape, 3)), 10 + 170 * ranks**4])
    half_x, half_y = ((line[1] - line[0]) / 2 for line in terrain.grid)
    return Picture(rgba.astype(np.uint8), tuple(np.add(box, [-half_x, half_x, -half_y, half_y])), True, "heights")


def _tints(found: Basins, plane: Plane, box: tuple[float, float, float, float]) -> Iterator[Item]:
    """A mirror image is a paler shade."""
    places = np.array([[plane.x.of(optimum), plane.y.of(optimum)] for optimum in found.optima]).reshape(-1, 2)
    ranks = np.minimum(found.ranks, len(TINTS) - 1)
    is_pale = plane.is_mirrored & (places[:, 0] > places[:, 1])
    shades = [[*rgb(TINTS[rank]), 60 if pale else 130] for rank, pale in zip(ranks, is_pale)]
    shades.append([0] * 4)  # for the starts that had not settled
    yield Picture(np.array(shades, np.uint8)[found.ends], box, name="basins")
    for rank, colour in enumerate(TINTS[:-1]):
        yield Points(places[ranks == rank], colour, 11, "triangle", name="optima")


def _tint_keys(found: Basins, log_jacobian: float) -> Iterator[Key]:
    scores = np.array(found.log_likelihoods)[np.unique(found.ranks, return_index=True)[1]] + log_jacobian
    for rank, (score, colour) in enumerate(zip(scores, TINTS[:-1])):
        template = mark("Lower top: {score:.1f}") if rank else mark("Highest top: {score:.1f}")
        yield Key(tr(template, score=score), colour, "triangle")
    if len(scores) >= len(TINTS):
        yield Key(tr("Other tops"), TINTS[-1], "square")


def _path(request: PlotRequest, run: Run, plane: Plane) -> Iterator[Item]:
    scales = run.prepared.transforms
    count = len(run.steps)
    places = np.unique(np.geomspace(1, count, 150).round().astype(int) - 1)
    steps = [run.fit.step_on(place, scales).mixture for place in places.tolist()]
    now = snapshot_at(run, request.place, request.view.half_steps).curves
    *way, here = np.array([[plane.x.of(step), plane.y.of(step)] for step in (*steps, now)])
    path = np.array(way)
    if plane.is_mirrored:
        yield Curve(path[:, ::-1], "faint", 1.2, (2, 2), name="mirrored path")
    yield Curve(path, "ink", 1.8, name="path")
    yield Points(path[places < 12], "ink", 4)
    yield Points(path[:1], "ink", 9, "ring")
    yield Points(here[None], "accent", 11, name="playhead")


def _caption(terrain: Terrain, view: View, found: Basins | None) -> str:
    data = terrain.prepared.data
    if found:
        sentences = [tr("Each start has the colour of the top that EM takes it to.")]
        sentences += [tr("Pale starts end below the mirror.")] * terrain.plane.is_mirrored
        sentences += [tr("Blank starts had not settled.")] * (not found.all_settled)
    else:
        sentences = [tr("Stronger colour is a higher log-likelihood.")]
    if view.basins:
        sentences.append(tr("The contours hold the other parameters at the run's start; EM moves them too."))
    else:
        sentences.append(tr("The other parameters are held at this iteration's, so the map shifts as EM moves them."))
    if terrain.plane.is_mirrored:
        sentences.append(tr("Across the diagonal the two components swap names: the same fits, in a mirror."))
    return " ".join([*sentences, sample_note(sample_of(data), data)]).strip()


def landscape(request: PlotRequest, run: Run, size: Size) -> Figure:
    if not (terrain := terrain_of(request)):
        return only_words(tr("The map is drawn for fits of up to {most} columns.", most=MOST_COLUMNS))
    plane = terrain.plane
    if request.view.basins and not terrain.surveyed and request.waits:
        finish(terrain.survey())
    found = terrain.surveyed if request.view.basins else None
    x, y = (replace(axis, title=parameter_title(varied, run)) for axis, varied in zip(terrain.axes, (plane.x, plane.y)))
    box = x.low, x.high, y.low, y.high
    items: list[Item] = [*_tints(found, plane, box)] if found else [_shading(terrain, box)]
    items.insert(1, Curve(terrain.contours, "faint", 0.8, name="contours"))
    keys = [
        Key(tr("EM's path")),
        Key(tr("Now"), "accent", "dot"),
        *(_tint_keys(found, terrain.prepared.data.log_jacobian) if found else ()),
    ]
    if plane.is_mirrored:
        items.append(Curve(np.array([[x.low, x.low], [x.high, x.high]]), "ink", 1, (6, 3), 0.6, "mirror"))
        items.append(Annotation(x.high, x.high, tr("mirror"), "faint", (-1, -1)))
    items += _path(request, run, plane)
    scene = Scene(x, y, tuple(items), tuple(keys), tr("The landscape"), _caption(terrain, request.view, found))
    return beside_the_components(scene, request, size)

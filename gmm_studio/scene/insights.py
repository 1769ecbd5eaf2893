"""Views of why EM works, at the playhead: its lower bound, the way from it to K-Means, and the landscape."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import contourpy
import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, Progress, mark, tr
from gmm_studio.mixture import Basins, Bound, Concessions, Family, Mixture, Model, Observations, Parameter, Plane, Step
from gmm_studio.scene.palette import COLOURS, UNLABELLED, rgb
from gmm_studio.scene.playhead import snapshot_at
from gmm_studio.scene.plot.layers import compose
from gmm_studio.scene.plot.panels import main_figure
from gmm_studio.scene.plot.projection import column_title
from gmm_studio.scene.plot.request import PlotRequest
from gmm_studio.scene.primitives import (
    Annotation,
    Axis,
    Curve,
    Figure,
    Fill,
    Item,
    Key,
    Picture,
    Points,
    Scene,
    broken,
    pairs,
)
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.runs.run import Run
from gmm_studio.study.view import View
from gmm_studio.work import Work, finish

SAMPLE_ROWS = 1_000  # a table with twice as many is thinned
Size = tuple[int, int]

# The climb
BOUND_COLOUR = "#8566d1"
BOUND_DASH = (5.0, 2.0)
CREEPING = 3  # steps to the top of the log-likelihood
_climb = lru_cache(maxsize=8)(Bound.of)

# The landscape
SAMPLE_CELLS = 6_000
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


@lru_cache(maxsize=2)
def sample_of(data: Observations) -> Observations:
    return data.thinned(SAMPLE_ROWS)


def sample_note(sample: Observations, whole: Observations) -> str:
    if sample.rows == whole.rows:
        return ""
    return tr("Worked out on {count:,} of the {total:,} rows.", count=sample.rows, total=whole.rows)


def only_words(text: str) -> Figure:
    blank = Axis("", 0, 1, bare=True)
    return Figure((Scene(blank, blank, (Annotation(0.5, 0.5, text, "faint"),)),))


def beside_the_components(scene: Scene, request: PlotRequest, size: Size) -> Figure:
    alone = replace(request, view=replace(request.view, overlay=False), box=None)
    components = compose(alone.context((size[0] // 2, size[1]), small=True))
    return Figure((scene, replace(components, legend=(), caption="", title=tr("The groups"))), 2)


def _step_at(run: Run, position: float) -> tuple[int, float]:
    """The step that is under way or has just ended, and how much of it is done."""
    place = int(np.clip(math.ceil(position) - 1, 0, max(len(run.steps) - 2, 0)))
    return place, min(position - place, 1)


def _items(climb: Bound, risen: float, moved: float, depth: float) -> Iterator[Item]:
    """Heights count from the log-likelihood before the step. The bound has `risen`, and the point has `moved`."""
    places = climb.places
    base = climb.at(0, climb.log_likelihood)
    curve = climb.log_likelihood - base
    final = climb.bound - base
    earlier = final - depth if climb.earlier_bound is None else climb.earlier_bound - base
    bound = np.maximum(earlier + (final - earlier) * risen, -50 * depth)  # far below, it need not be drawn
    top, landing = climb.at(1, final), climb.at(1, curve)
    yield Fill(np.vstack([pairs(places, bound), pairs(places[[-1, 0]], -50 * depth)]), BOUND_COLOUR, 0.1)
    yield Curve(pairs(places, curve), "ink", 2.2, name="log-likelihood")
    yield Curve(pairs(places, bound), BOUND_COLOUR, 2.2, BOUND_DASH, name="bound")
    yield Points(pairs(0, 0), "ink", 7)
    if risen == 1:
        yield Annotation(0, 0, tr("E: it touches"), side=(-1, 1))
    if moved == 1:
        yield Curve(pairs(1, np.array([top, landing])), "accent", 1.5, (1, 2), name="rise")
        yield Points(pairs(1, top), BOUND_COLOUR, 7, name="top")
        yield Annotation(1, top, tr("M: its top") if _has_its_top(climb) else tr("M-step"), BOUND_COLOUR, (0, -1.6))
    yield Points(pairs(moved, landing if moved == 1 else climb.at(moved, final)), "accent", 11, name="playhead")


def _has_its_top(climb: Bound) -> bool:
    return bool(climb.places[climb.bound.argmax()] == 1)


def _story(climb: Bound, is_expecting: bool) -> Iterator[str]:
    if not _has_its_top(climb):
        yield tr(
            "The start breaks the Shape's rule, or a group is at its narrowest, so this step misses the bound's top."
        )
    elif is_expecting:
        yield tr("The E-step raises the bound until it touches the log-likelihood. It is never above it.")
    else:
        yield tr("The M-step goes to the bound's top. The log-likelihood is at least as high there, so it cannot fall.")
        if climb.places[climb.log_likelihood.argmax()] >= CREEPING:
            yield tr("The bound is far narrower than the curve, as it is where groups overlap: EM creeps.")


def _heights(gains: Array, top: float) -> Axis:
    high = max(float(gains.max()), abs(top))
    return Axis(tr("Gain in log-likelihood"), min(-0.75 * high, 1.2 * top), 1.2 * high)


def climb(request: PlotRequest, run: Run, size: Size) -> Figure:
    place, done = _step_at(run, request.place)
    scales = run.fit.scales_at(place)
    data = request.at_rest.on_scales(scales).prepared.data
    earlier = run.fit.step_on(place - 1, scales).mixture if place else None
    found = _climb(sample_of(data), run.fit.model, run.steps[place].mixture, earlier)
    if not found:
        scene = only_words(tr("EM has stopped moving.")).scenes[0]
        assert scene
        return beside_the_components(scene, request, size)
    risen, moved = (min(2 * done, 1), max(2 * done - 1, 0)) if request.view.half_steps else (1, done)
    base = found.at(0, found.log_likelihood)
    y = _heights(found.log_likelihood - base, found.at(1, found.bound) - base)
    x = Axis(tr("Along this step (1 is where it ends)"), float(found.places[0]), float(found.places[-1]))
    sentences = [*_story(found, not moved), sample_note(sample_of(data), data)]
    if run.fit.model.heavy_tails or run.fit.scales_move:
        sentences.append(tr("The tails and the scales are held along the line."))
    keys = Key(tr("Log-likelihood")), Key(tr("EM's lower bound"), BOUND_COLOUR, dash=BOUND_DASH)
    title = tr("The climb in iteration {number}", number=run.steps[place].iteration + 1)
    items = tuple(_items(found, risen, moved, -0.6 * y.low))
    return beside_the_components(Scene(x, y, items, keys, title, " ".join(filter(None, sentences))), request, size)


@lru_cache(maxsize=1)
def _complete_sample(data: Observations) -> Observations:
    whole = data if data.complete else data.take(np.flatnonzero(~np.isnan(data.values).any(0)))
    return whole.thinned(max(SAMPLE_CELLS // data.d, 500))


@lru_cache(maxsize=32)
def _steps(data: Observations, start: Mixture, family: Family, concessions: Concessions) -> list[Mixture]:
    return concessions.run(_complete_sample(data), start, family)


def _verdict(concessions: Concessions) -> str:
    if concessions.is_kmeans:
        return tr("This is K-Means, from EM's first means.")
    if concessions == Concessions():
        return tr("This is EM. Give up its three freedoms, and it becomes K-Means.")
    if concessions.round_shapes:
        return tr("With round and equal shapes, every border is straight.")
    return tr("This lies between EM and K-Means.")


def rerun(request: PlotRequest, run: Run) -> tuple[PlotRequest, int] | None:
    """With the run made again as the draft, and its iterations. If those are more, the timeline stands for all."""
    data = run.prepared.data
    if _complete_sample(data).rows <= run.mixture.k:
        return None
    steps = _steps(data, run.fit.step_on(0, run.prepared.transforms).mixture, run.family, request.view.concessions)
    last = len(steps) - 1
    position = min(request.place * max(last / max(len(run.steps) - 1, 1), 1), last)
    place = last if request.place >= len(run.steps) - 1 else math.floor(position + 1e-9)
    mixture = steps[place].towards(steps[min(place + 1, last)], max(position - place, 0))
    view = replace(request.view, overlay=False)
    return replace(request, view=view, draft=Step(place, mixture, math.nan), box=None, selected_component=None), last


def bridge(request: PlotRequest, run: Run, size: Size) -> Figure:
    data = run.prepared.data
    concessions = request.view.concessions
    if not (again := rerun(request, run)):
        return only_words(tr("Too few rows have every cell filled."))
    drawn, last = again
    assert drawn.draft
    scene = compose(replace(drawn.context(size), hardness=concessions.hardness))
    sentences = [_verdict(concessions), sample_note(_complete_sample(data), data)]
    model = run.fit.model
    if model.added_parts or model.holds or data.strata or data.most_intervals:
        sentences.append(tr("Here the groups are normal and free, and every row is a plain value of one table."))
    title = tr("Run again from the start: its iteration {i} of {total}", i=drawn.draft.iteration, total=last)
    title = "" if concessions == Concessions() else title
    return Figure((replace(scene, title=title, caption=" ".join(filter(None, [*sentences, scene.caption]))),))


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


MAKERS = {"landscape": landscape, "climb": climb, "bridge": bridge}


def shown_figure(request: PlotRequest, size: Size) -> Figure:
    if not (insight := request.view.insight_for(request.at_rest.prepared)):
        return main_figure(request, size)
    if not request.run or request.draft or request.run.origin.applied:
        return only_words(tr("Fit first, and this view follows the run."))
    return MAKERS[insight](request, request.run, size)

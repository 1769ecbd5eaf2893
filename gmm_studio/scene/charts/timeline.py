"""Charts by iteration: the likelihood, and the traces of the parameters."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import tr
from gmm_studio.mixture import Batch, Step, Transform
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.primitives import LOG, Annotation, Axis, Curve, Figure, Item, Key, Points, Scene, around, pairs
from gmm_studio.study.preparation.terms import ROLES
from gmm_studio.study.runs.run import Run

MOST_POINTS = 240
TRACED_QUESTIONS = 2


def _places(run: Run) -> list[int]:
    count = len(run.steps)
    if count <= MOST_POINTS:
        return list(range(count))
    return (np.unique(np.geomspace(1, count, MOST_POINTS).round()).astype(int) - 1).tolist()


def _iterations(last: int) -> Axis:
    return Axis(tr("Iteration"), -0.02 * max(last, 1), 1.02 * max(last, 1), whole=True, least=0, key="iteration")


def _playhead(x: float, y: Axis) -> Curve:
    return Curve(pairs(x, np.array([y.low, y.high])), "accent", 1.2, name="playhead")


def likelihood(run: Run, others: Sequence[Run], now: Step | None) -> Figure:
    """Earlier runs on the same rows stay as ghosts. All are of the recorded values, whatever their scales."""

    def line(drawn: Run) -> Array:
        shift = drawn.prepared.data.log_jacobian
        return np.array(
            [[step.iteration, step.log_likelihood + shift] for step in map(drawn.steps.__getitem__, _places(drawn))]
        )

    own, *ghosts = lines = [line(shown) for shown in (run, *others)]
    # A poor start would flatten everything after it, so iteration 0 may fall off the bottom.
    ends = np.array([line[[min(1, len(line) - 1), -1], 1] for line in lines])
    drop = ends.min() - own[0, 1]
    rise = np.ptp(ends)
    bottom = ends.min() - (0.25 * rise if drop > 2 * rise > 1 else drop)
    y = around(tr("Log-likelihood"), np.append(ends, bottom), 0.1, key="log-likelihood")
    items: list[Item] = [Curve(ghost, "faint", 1.2, alpha=0.55, name="ghost") for ghost in ghosts]
    items.append(Curve(own, "ink", 1.8, name="likelihood"))
    if len(own) <= 50:
        items.append(Points(own, "ink", 4))
    if now:
        items.append(_playhead(now.iteration, y))
        items.append(
            Points(pairs(now.iteration, max(now.log_likelihood + run.prepared.data.log_jacobian, y.low)), "accent", 8)
        )
    longest = max(line[-1, 0] for line in lines)
    x = _iterations(int(min(longest, 3 * run.steps.last.iteration + 10)))
    return Figure((Scene(x, y, tuple(items)),))


def climb(run: Run, others: Sequence[Run], last: float) -> Scene:
    """The likelihood with no axes, from the first kept step to the position `last`: the track of the timeline."""
    (scene,) = likelihood(run, others, None).scenes
    assert scene
    places = _places(run)
    iterations = [run.steps[place].iteration for place in places]
    items: list[Item] = []
    for line in scene.items:
        if isinstance(line, Curve):
            x, y = line.xy.T
            x = np.interp(x, iterations, places) + np.maximum(x - iterations[-1], 0)
            if line.name == "likelihood":  # K-Means may go on after it has ended
                x, y = np.append(x, last), np.append(y, y[-1])
            items.append(replace(line, xy=pairs(x, np.maximum(y, scene.y.low))))
    return Scene(Axis("", 0, max(last, 1), bare=True), replace(scene.y, title="", bare=True), tuple(items))


def legend_of(palette: Palette, groups: int) -> tuple[Key, ...]:
    return tuple(Key(palette.names[group], palette.colours[group], dash=palette.dash(group)) for group in range(groups))


Trace = tuple[str, Array, Transform | None]  # a title, the values (steps, K) and their scale


def _of_a_column(run: Run, batch: Batch, column: int) -> Iterator[Trace]:
    name = run.prepared.columns[column]
    scale = run.prepared.transforms[column]
    centre = tr("Median of {name}", name=name) if scale and scale != LOG else tr("Mean of {name}", name=name)
    spread = tr("SD of {name}", name=name) if run.mixture.tails is None else tr("Scale parameter of {name}", name=name)
    yield centre, batch.means[..., column], scale
    if adjusters := run.prepared.design.adjusters:
        yield tr("Slope with {name}", name=adjusters[0].name), batch.slopes[..., column, 0], None
    yield tr("SD on the fitted scale") if scale else spread, batch.spreads[..., column], None


def _of_the_terms(run: Run, batch: Batch) -> Iterator[Trace]:
    for columns in run.prepared.design.terms:
        for place, name, label in ROLES[columns.role].entries(columns)[:TRACED_QUESTIONS]:
            yield (
                f"{name}: {label if columns.levels else tr(label)}",
                batch[columns.term][:, : batch.k, place],
                None,
            )


def traces(run: Run, palette: Palette, column: int, now: Step | None) -> Figure:
    """A line for each component, in its group's colour."""
    steps = [run.fit.step_on(place, run.prepared.transforms) for place in _places(run)]
    x = _iterations(run.steps.last.iteration)
    iterations = np.array([step.iteration for step in steps])
    batch = Batch.of([step.mixture for step in steps])
    own = _of_a_column(run, batch, column) if batch.d else _of_the_terms(run, batch)
    groups = [run.grouped.group_of(component) for component in range(batch.k)]
    scenes = []
    for title, values, scale in ((tr("Share"), batch.weights, None), *own):
        lines = zip(values.T, groups)
        items = tuple(
            Curve(pairs(iterations, line), palette.colours[group], 2, palette.dash(group)) for line, group in lines
        )
        scenes.append(Scene(x, around("", values, scale=scale), items, legend_of(palette, len(run.groups)), title))
    if run.fit.scales_move and column in run.fit.model.scales:
        name = run.prepared.columns[column]
        parameters = np.array([(step.transforms or run.prepared.transforms)[column].parameter for step in steps])
        is_power = run.prepared.transforms[column].is_power
        title = tr("Power of {name}", name=name) if is_power else tr("asinh cofactor of {name}", name=name)
        scenes.append(Scene(x, around("", parameters), (Curve(pairs(iterations, parameters), "ink", 2),), title=title))
    scenes.append(_changes(run, steps[1:], x))
    if now:
        scenes = [replace(scene, items=(*scene.items, _playhead(now.iteration, scene.y))) for scene in scenes]
    return Figure(tuple(scenes), 2)


def _changes(run: Run, steps: list[Step], x: Axis) -> Scene:
    changes = np.log(np.maximum([step.change for step in steps], 1e-16))
    items: list[Item] = [Curve(pairs(np.array([step.iteration for step in steps]), changes), "ink", 1.8)]
    if tolerance := run.settings.stopping.tolerance:
        level = math.log(tolerance)
        items.append(Curve(pairs(np.array([x.low, x.high]), level), "faint", 1.2, (4, 3)))
        items.append(Annotation(0, level, tr("tolerance"), "faint", (1, 1)))
        changes = np.append(changes, level)
    return Scene(x, around("", changes, scale=LOG), tuple(items), title=tr("Change in the parameters"))

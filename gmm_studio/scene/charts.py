"""The charts beside the main plot: likelihood, traces, model choice, profile and Q–Q."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gmm_studio.messages import tr
from gmm_studio.mixture.cutoffs import shares_below
from gmm_studio.mixture.em import Step
from gmm_studio.mixture.families import title_of
from gmm_studio.mixture.model import Array, Mixture
from gmm_studio.mixture.moves import pooled
from gmm_studio.scene.axes import Axis, around
from gmm_studio.scene.palette import Palette
from gmm_studio.scene.plot.projection import column_label
from gmm_studio.scene.primitives import Annotation, Curve, Figure, Fill, Item, Key, Points, Scene, broken, pairs
from gmm_studio.study.preparation import Prepared
from gmm_studio.study.run import Group, Run, Sweep, ranked

MOST_POINTS = 240
MOST_PANELS = 12


def _steps(run: Run) -> list[Step]:
    count = len(run.steps)
    places = range(count) if count <= MOST_POINTS else np.unique(np.geomspace(1, count, MOST_POINTS).round()) - 1
    return [run.steps[int(place)] for place in places]


def _iterations(last: int) -> Axis:
    return Axis(tr("Iteration"), -0.02 * max(last, 1), 1.02 * max(last, 1), whole=True, least=0)


def _playhead(x: float, y: Axis) -> Curve:
    return Curve(pairs(x, np.array([y.low, y.high])), "accent", 1.2, name="playhead")


def likelihood(run: Run, others: Sequence[Run], now: Step | None) -> Figure:
    """Earlier runs on the same data stay as ghosts."""
    lines = [np.array([[step.iteration, step.log_likelihood] for step in _steps(one)]) for one in (run, *others)]
    # A poor start would flatten everything after it, so iteration 0 may fall off the bottom.
    ends = np.array([line[[min(1, len(line) - 1), -1], 1] for line in lines])
    drop = ends.min() - lines[0][0, 1]
    rise = np.ptp(ends)
    bottom = ends.min() - (0.25 * rise if drop > 2 * rise > 1 else drop)
    y = around(tr("Log-likelihood"), np.append(ends, bottom), 0.1)
    items: list[Item] = [Curve(line, "faint", 1.2, alpha=0.55, name="ghost") for line in lines[1:]]
    items.append(Curve(lines[0], "ink", 1.8, name="likelihood"))
    if len(lines[0]) <= 50:
        items.append(Points(lines[0], "ink", 4))
    if now:
        items += [
            _playhead(now.iteration, y),
            Points(pairs(now.iteration, max(now.log_likelihood, y.low)), "accent", 8),
        ]
    last = run.steps.last.iteration
    return Figure((Scene(_iterations(int(min(max(line[-1, 0] for line in lines), 3 * last + 10))), y, tuple(items)),))


def _keys(palette: Palette) -> tuple[Key, ...]:
    return tuple(
        Key(name, colour, dash=palette.dash(k)) for k, (name, colour) in enumerate(zip(palette.names, palette.colours))
    )


def traces(run: Run, palette: Palette, column: int, now: Step | None) -> Figure:
    steps = _steps(run)
    prepared = run.prepared
    x = _iterations(run.steps.last.iteration)
    at = np.array([step.iteration for step in steps])
    name = prepared.columns[column]
    spread = tr("Spread of log {name}", name=name) if prepared.logged[column] else tr("Spread of {name}", name=name)
    scenes = []
    for title, values, log in (
        (tr("Weight"), [step.mixture.weights for step in steps], False),
        (tr("Mean of {name}", name=name), [step.mixture.means[:, column] for step in steps], prepared.logged[column]),
        (spread, [step.mixture.spreads[:, column] for step in steps], False),
    ):
        lines = np.array(values).T
        items = [Curve(pairs(at, line), palette.colours[k], 2, palette.dash(k)) for k, line in enumerate(lines)]
        scenes.append(Scene(x, around("", lines, log=log), tuple(items), _keys(palette), title))
    changes = np.log(np.maximum([step.change for step in steps[1:]], 1e-16))
    stopping = run.settings.stopping
    marks: list[Item] = [Curve(pairs(at[1:], changes), "ink", 1.8)]
    if stopping.tolerance:
        level = math.log(stopping.tolerance)
        marks += [
            Curve(pairs(np.array([x.low, x.high]), level), "faint", 1.2, (4, 3)),
            Annotation(0, level, tr("tolerance"), "faint", (1, 1)),
        ]
        changes = np.append(changes, level)
    scenes.append(Scene(x, around("", changes, log=True), tuple(marks), title=tr("Change in the parameters")))
    if now:
        scenes = [replace(scene, items=(*scene.items, _playhead(now.iteration, scene.y))) for scene in scenes]
    return Figure(tuple(scenes), 2)


def model_choice(comparison: Sweep, criterion: str, shown: Run | None = None, grey: bool = False) -> Figure:
    """The four best families are picked out; the rest are faint."""
    order = ranked(comparison, criterion)
    d = comparison.prepared.data.d
    families = list(dict.fromkeys(one.family for one in order))
    palette = Palette.of([Group()] * 4, shapes=True, grey=grey)
    items = list[Item]()
    keys = list[Key]()
    for place, family in reversed(list(enumerate(families))):
        own = {one.k: getattr(one.criteria, criterion) for one in order if one.family == family}
        line = np.array([[k, own.get(k, np.nan)] for k in range(min(own), max(own) + 1)])
        colour, marker, weight = (
            (palette.colours[place], palette.marker(place), 1.0) if place < 4 else ("faint", "dot", 0.55)
        )
        items += [
            Curve(line, colour, 1.8 * weight, alpha=weight),
            Points(line[~np.isnan(line[:, 1])], colour, 8 * weight, marker),
        ]
        if place <= 4:
            keys.insert(0, Key(tr(title_of(family, d)) if place < 4 else tr("Other shapes"), colour, marker))
    for one in order:
        if one is order[0] or (shown and (shown.fit.k, shown.family) == (one.k, one.family)):
            colour = "ink" if one is order[0] else "accent"
            items.append(Points(pairs(one.k, getattr(one.criteria, criterion)), colour, 17, "halo"))
    scores = np.array([getattr(one.criteria, criterion) for one in order])
    # The contest is among the best, so hopeless models may run off the top.
    best_by_k = [min(score for score, one in zip(scores, order) if one.k == k) for k in {one.k for one in order}]
    near = scores[scores <= max(np.quantile(scores, 0.5), np.quantile(best_by_k, 0.8))] if len(order) > 20 else scores
    x = Axis(tr("Number of groups"), comparison.ks[0] - 0.4, comparison.ks[1] + 0.4, whole=True)
    y = around(tr("{criterion} (lower is better)", criterion=criterion.upper()), near)
    return Figure((Scene(x, y, tuple(items), tuple(keys)),))


def separation(fit: Mixture) -> Array:
    """For each column, the share of its variance that lies between the components."""
    return 1 - fit.weights @ fit.spreads**2 / pooled(fit).spreads[0] ** 2


def profile(run: Run, palette: Palette, now: Mixture) -> Figure:
    order = np.argsort(-separation(run.fit), kind="stable")
    whole = pooled(run.fit)
    x = np.arange(len(order), dtype=float)
    items = list[Item]()

    def scores(mixture: Mixture) -> tuple[Array, Array]:
        return ((mixture.means - whole.means) / whole.spreads)[:, order], (mixture.spreads / whole.spreads)[:, order]

    for k, (mean, spread) in enumerate(zip(*scores(now))):
        colour = palette.colours[k]
        at = x + (k - (now.k - 1) / 2) * 0.2 / now.k
        bars = [pairs(place, np.array([m - s, m + s])) for place, m, s in zip(at, mean, spread)]
        items += [
            Fill(pairs(np.append(at, at[::-1]), np.append(mean - spread, (mean + spread)[::-1])), colour, 0.08),
            Curve(broken(bars if len(bars) <= 30 else []), colour, 1.4),  # more would hide the lines
            Curve(pairs(at, mean), colour, 2, palette.dash(k), name="profile"),
            Points(pairs(at, mean), colour, 8 if len(order) < 30 else 4, palette.marker(k)),
        ]
    mean, spread = scores(run.fit)
    names = tuple(run.prepared.columns[column] for column in order)
    across = Axis(tr("Columns, best separating first"), -0.5, len(order) - 0.5, names=names)
    y = around(tr("Standard deviations from the overall mean"), np.append(mean - spread, mean + spread))
    caption = tr("Each component's mean, with one spread above and below.")
    return Figure((Scene(across, y, tuple(items), _keys(palette), caption=caption),))


def quantile_pairs(prepared: Prepared, fit: Mixture, column: int) -> Array:
    """The mixture's quantiles beside the data's, (N, 2)."""
    data = prepared.data
    values = data.values[column]
    weights = data.weights
    filled = ~np.isnan(values)
    if data.counts is None:
        values = np.sort(values[filled])
        running = np.arange(1.0, filled.sum() + 1)
    else:
        order = np.argsort(values[filled])
        values = values[filled][order]
        running = np.cumsum(weights[filled][order])
    total = running[-1]
    tails = np.geomspace(1, max(total / 100, 1), 25).round()
    ranks = np.unique(np.concatenate([np.linspace(1, total, int(min(total, 300))).round(), tails, total + 1 - tails]))
    marginal = fit.marginal([column])
    grid = np.unique(marginal.means + marginal.spreads * np.linspace(-7, 7, 700))
    expected = np.interp((ranks - 0.5) / total, marginal.weights @ shares_below(marginal, grid), grid)
    return pairs(expected, values[np.minimum(np.searchsorted(running, ranks), len(values) - 1)])


def quantiles(run: Run, first: int = 0) -> Figure:
    prepared = run.prepared
    scenes = []
    for column in range(first, min(run.fit.d, first + MOST_PANELS)):
        xy = quantile_pairs(prepared, run.fit, column)
        x = around(tr("Expected from the mixture"), xy, log=prepared.logged[column])
        ends = np.array([x.low, x.high])
        items = (Curve(pairs(ends, ends), "accent", 1.2), Points(xy, "ink", 4, alpha=0.6, name="quantiles"))
        caption = tr("Where the mixture fits, the points follow the line.")
        scenes.append(Scene(x, replace(x, label=tr("Observed")), items, (), column_label(prepared, column), caption))
    return Figure(tuple(scenes), math.ceil(math.sqrt(len(scenes))))

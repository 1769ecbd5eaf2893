"""The three ways to ask for a fit: search for it, replay one that was found, or carry one on.

Each yields a Status while it searches, and then the Fit so far at every iteration.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.climb import Stopping, run_em
from gmm_studio.mixture.em.scales import watch_scales
from gmm_studio.mixture.fit import Fit, History
from gmm_studio.mixture.model import Model, over_rows, steadied
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.multistart import ModelOptimum, MultiStart, Optimum, Round
from gmm_studio.mixture.search.optima import (
    ARRIVED,
    BEST_OF_MANY,
    SAME_SCORE,
    Search,
    Strategy,
    search_model,
    with_exact_scales,
    with_head_start,
)
from gmm_studio.mixture.search.sampling import FAR_ROWS, SearchSample, distinct
from gmm_studio.mixture.search.starts import cloud_of, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.measurements import constrained
from gmm_studio.stats import jaccard_matches
from gmm_studio.work import Work, reported

# A start that leads to an optimum which is known already, so that the way to it can be watched
FRESH_STARTS = 12
MOST_ROWS = 1_000
PATIENCE = 60, 600  # iterations; EM creeps where groups overlap, so that a start may just not have arrived yet
SAME_GROUPS = 0.9  # the least Jaccard index of any component with its match
SAME_HEIGHT = 1.0  # in log-likelihood, after so few iterations
MOST_WATCHED_VALUES = 10_000  # with more, finishing soon matters more than a run to watch
SCATTERED_STARTS = 8
WAY_BACK = 250  # iterations; with fewer, where groups overlap, only the nearest starts arrive
FARTHEST_SCATTER = 1.5  # of the data's SDs
REMEMBERED = np.array([0.1, 0.25, 0.5])  # how much of each row's responsibilities a blurred start keeps
VISIBLE = 0.8  # of the data's SD, that the means move on average
SAME_PLACE = 0.1  # of a component's SD

# Replays
SAME_END = 0.005  # a replay whose scales move must end this near, as they are less closely settled by their own rule
MOST_MOVING_VALUES = 20_000  # every frame transforms all of them again
MOST_MOVING_SCALES = 8  # more take hundreds of gentle moves, and no plot shows them
REPLAYED_OPTIMA = 3
LOOSEST_REPLAY = 1e-3  # with a looser tolerance, the user has asked to stop short


def approach(data: Observations, optimum: Optimum, model: Model, seed: int) -> Work[Search]:
    """The optimum with such a start, and with how many fresh starts reached it. The data are on its scales."""
    sample = SearchSample(data, seed, fill_in=True)
    rows = sample.rows if sample.rows.rows <= MOST_ROWS else distinct(sample.rows, MOST_ROWS, FAR_ROWS)
    final = over_rows(optimum.final.marginal(np.argsort(sample.columns)), rows)
    count = FRESH_STARTS if model.k > 1 else 1
    # If no fresh start comes here, the same centres with equal shares and one wide shape often do.
    wide = np.broadcast_to(2 * np.tensordot(final.plain.weights, final.covariances, 1), final.covariances.shape)
    blurred = replace(steadied(final.plain, rows, 1), weights=np.full(model.k, 1 / model.k), covariances=wide)
    starts = Batch.of([varied(cloud_of(rows), model.k, count, sample.rng), blurred, final.plain])
    for iterations in PATIENCE if rows.complete else PATIENCE[:1]:
        work = MultiStart(rows, starts, model).run([Round(starts.size, iterations)])
        *ends, goal = yield from reported(work, Status(Task.STARTS, None, count))
        arrived = _arrivals(rows, ends, final, goal.log_likelihood)
        if reached := sum(place < count for place in arrived):
            break
    start = over_rows(next(iter(arrived.values())).marginal(sample.columns), data) if arrived else optimum.final
    return Search((replace(optimum, start=start, reached=reached),), count)


def _arrivals(rows: Observations, ends: list[Optimum], final: Mixture, height: float) -> dict[int, Mixture]:
    """By place, the starts that ended as high as `final` and with its groups, their components in its order."""

    def labels(mixture: Mixture) -> Array:
        return posterior(mixture, rows)[0][: final.k].argmax(0)

    wanted = labels(final)
    arrived = {}
    for place, end in enumerate(ends):
        if abs(end.log_likelihood - height) < SAME_HEIGHT and not end.degenerate:
            matches, jaccards = jaccard_matches(wanted, labels(end.final), final.k)
            if jaccards.min() >= SAME_GROUPS:
                arrived[place] = end.start.components(matches)
    return arrived


def from_afar(data: Observations, best: Optimum, model: Model, seed: int) -> Work[Optimum]:
    """The same fit from a start that is visibly far from it, if one of a few gets there."""
    is_large = data.rows * max(data.d, 1) > MOST_WATCHED_VALUES
    if model.k == 1 or is_large or best.degenerate or best.iterations_left or _travel(best, data) > VISIBLE:
        return best
    starts = _blurred(data, best.final) if data.roles else _scattered(data, best.final, np.random.default_rng(seed))
    work = MultiStart(data, starts, model).run([Round(starts.size, WAY_BACK + 2 * best.iterations)])
    ends = [end.numbered() for end in (yield from reported(work, Status(Task.MOVES, 1)))]
    same = [end for end in ends if _is_at(end, best)]
    farthest = max([best, *same], key=lambda end: _travel(end, data)) if data.d else next(iter(same), best)
    return replace(best, start=farthest.start)


def _travel(optimum: Optimum, data: Observations) -> float:
    return float(np.abs((optimum.start.means - optimum.final.means) / data.stats.spread).max(1, initial=0).mean())


def _is_at(end: Optimum, best: Optimum) -> bool:
    is_as_good = not end.degenerate and abs(best.log_likelihood - end.log_likelihood) < SAME_SCORE
    return is_as_good and np.allclose(end.final.means, best.final.means, 0, SAME_PLACE * best.final.spreads)


def _scattered(data: Observations, final: Mixture, rng: np.random.Generator) -> Batch:
    """Equal, upright components, each somewhere about one of these."""
    spread = data.stats.spread
    moves = rng.uniform(-FARTHEST_SCATTER, FARTHEST_SCATTER, (SCATTERED_STARTS, *final.means.shape))
    places = (final.means + moves * spread).clip(*data.limits)
    weights = np.full(final.k, 1 / final.k)
    covariances = np.tile(np.diag(np.square(spread / 2)), (final.k, 1, 1))
    return Batch.of([Mixture(weights, means, covariances) for means in places])


def _blurred(data: Observations, final: Mixture) -> Batch:
    """Components that are nearly alike, the likest first. This needs to know nothing of their terms."""
    responsibilities = posterior(final, data)[0][: final.k]
    kept = REMEMBERED[:, None, None]
    return cloud_of(data).from_clusters(kept * responsibilities + (1 - kept) / final.k)


def fit_mixture(data: Observations, model: Model, strategy: Strategy, known: ModelOptimum | None = None) -> Work[Fit]:
    """From the given start, or else from the best that a search finds. `known` is as for `search_model`."""
    if not strategy.given:
        data, found = yield from search_model(data, model, strategy, known)
        if strategy.kind == BEST_OF_MANY and not strategy.starts:
            best = yield from from_afar(data, found.optima[0], model, strategy.seed)
            found = replace(found, optima=(best, *found.optima[1:]))
        return (yield from _replayed(data, model, strategy, found.optima, found))
    start = model.completed(strategy.given, data)
    if start.strays and strategy.stopping.cap:
        start = start.with_parameters(strays=start.strays.able_to_fit(data))
    if moved := (yield from _moving(data, model, strategy.stopping, start, None)):
        yield moved
        return moved
    if strategy.stopping.cap:
        data, scaled = yield from with_exact_scales(data, model, Optimum(start, start, -np.inf))
        start = scaled.start
    return (yield from _climb(data, model, strategy.stopping, start, start, None))


def replay(data: Observations, model: Model, strategy: Strategy, optimum: Optimum, found: Search | None) -> Work[Fit]:
    """One of the optima that were `found`, on the data's scales. Without its search, a way to it is looked for."""
    if not found:
        data, optimum = yield from with_exact_scales(data, model, optimum)
        found = yield from approach(data, optimum, model, strategy.seed)
        optimum = yield from with_head_start(data, found.optima[0], model)
        optimum = yield from from_afar(data, optimum, model, strategy.seed)
    return (yield from _replayed(data, model, strategy, [optimum], found))


def _replayed(
    data: Observations, model: Model, strategy: Strategy, optima: Sequence[Optimum], found: Search
) -> Work[Fit]:
    """Plays the first of the optima from its iteration 0.

    A search cuts corners (a sample, a rough M-step), so the exact replay can end elsewhere. It is then played from
    where the search ended; and if it collapses on the way, the next optimum is played.
    """
    if moved := (yield from _from_first_guesses(data, model, strategy.stopping, optima[0], found)):
        moved = _in_component_order(moved)
        yield moved
        return moved
    attempts = []
    if strategy.kind == BEST_OF_MANY and 0 < strategy.stopping.tolerance <= LOOSEST_REPLAY:
        usable = [optimum for optimum in optima[:REPLAYED_OPTIMA] if not optimum.degenerate]
        attempts = [(candidate, start) for candidate in usable for start in (candidate.start, candidate.final)]
    for optimum, start in [*attempts, (optima[0], optima[0].start)]:
        if model.added_parts:  # the start may be from another family or scale, and the first step would then fall
            start = constrained(start.as_batch(), model.family, data.stats).member(0)
        stopping = strategy.stopping
        if optimum.iterations_left and stopping == Stopping():
            stopping = replace(stopping, cap=optimum.iterations_left)
        climbed = yield from _climb(data, model, stopping, start, optimum.final, found)
        arrived = climbed.log_likelihood > optimum.log_likelihood - ARRIVED
        if not climbed.converged or (arrived and not climbed.collapsed):
            break
    return _in_component_order(climbed)


def _can_move(data: Observations, model: Model, stopping: Stopping) -> bool:
    return bool(0 < len(model.scales) <= MOST_MOVING_SCALES and stopping.cap and data.values.size <= MOST_MOVING_VALUES)


def _moving(
    data: Observations, model: Model, stopping: Stopping, start: Mixture, found: Search | None
) -> Work[Fit | None]:
    """The whole climb at once, since only its end says which scales the fit is on."""
    if not _can_move(data, model, stopping):
        return None
    if not (climbed := (yield from reported(watch_scales(data, start, model, stopping), Status(Task.SCALES)))):
        return None
    data, steps = climbed
    return Fit(data, model, History.of(steps), steps[-1].mixture, found)


def _from_first_guesses(
    data: Observations, model: Model, stopping: Stopping, optimum: Optimum, found: Search | None
) -> Work[Fit | None]:
    """The climb to an optimum with the scales moving too, if they get there."""
    if optimum.degenerate or not _can_move(data, model, stopping):
        return None
    guesses = model.first_guesses(data.transforms)
    first = data.rescaled(guesses)
    start = optimum.start.on_scales(data.transforms, guesses)
    if first.stats.ratio > model.family.widest_ratio or not np.abs(start.means).max() < 1e100:
        return None
    start = constrained(start.as_batch(), model.family, first.stats).member(0)
    moved = yield from _moving(first, model, stopping, start, found)
    if not moved or moved.collapsed:
        return None
    shortfall = optimum.log_likelihood + data.log_jacobian - moved.log_likelihood_original
    return moved if abs(shortfall) < SAME_END else None


def _in_component_order(climbed: Fit) -> Fit:
    order = climbed.mixture.component_order
    if (order == np.arange(len(order))).all():
        return climbed
    steps = [replace(step, mixture=step.mixture.components(order)) for step in climbed.steps]
    return replace(climbed, steps=History.of(steps), goal=climbed.goal.components(order))


def resume_fit(earlier: Fit, stopping: Stopping) -> Work[Fit]:
    """Carries a fit on to a higher cap."""
    if earlier.scales_move:  # it takes the same way again
        first = earlier.data.rescaled(earlier.scales_at(0))
        return (
            yield from fit_mixture(first, earlier.model, Strategy(stopping=stopping, given=earlier.steps[0].mixture))
        )
    done = earlier.steps.last.iteration
    steps = run_em(earlier.data, earlier.mixture, earlier.model, replace(stopping, cap=stopping.cap - done))
    next(steps)
    current = replace(earlier, steps=earlier.steps.with_ending(None))
    yield current
    for step in steps:
        current = replace(current, steps=current.steps.then(replace(step, iteration=done + step.iteration)))
        yield current
    return current


def _climb(
    data: Observations, model: Model, stopping: Stopping, start: Mixture, goal: Mixture, found: Search | None
) -> Work[Fit]:
    steps = run_em(data, start, model, stopping)
    current = Fit(data, model, History.of([next(steps)]), goal, found)
    yield current
    for step in steps:
        current = replace(current, steps=current.steps.then(step))
        yield current
    return current

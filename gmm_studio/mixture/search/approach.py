"""Starts that lead to an optimum which is known already, so that the way there can be watched."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.model import Model, over_rows, steadied
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.multistart import MultiStart, Optimum, Round
from gmm_studio.mixture.search.optima import SAME_SCORE, Search
from gmm_studio.mixture.search.sampling import FAR_ROWS, SearchSample, distinct
from gmm_studio.mixture.search.starts import cloud_of, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.stats.agreement import jaccard_matches
from gmm_studio.work import Work, reported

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

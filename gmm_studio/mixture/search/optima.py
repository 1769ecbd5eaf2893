"""The search for one model's best fit and scales. Whatever is reported of a model has been through this."""

from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar

import numpy as np

from gmm_studio.arrays import Array, normalise
from gmm_studio.mixture.density import batch_terms
from gmm_studio.mixture.em.climb import Stopping, anderson, last_step
from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.model import Model, over_rows, steadied
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.moves import rearranged
from gmm_studio.mixture.search.multistart import ModelOptimum, MultiStart, Optimum, Round, best_of
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS, SearchSample, distinct
from gmm_studio.mixture.search.starts import SINGLE_STARTS, cloud_of, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.transforms import Scale
from gmm_studio.work import Work, reported

BEST_OF_MANY = "best"
MOST_OPTIMA = 8
MOST_MOVES = 10  # rounds of split-and-merge
MOST_IDLE = 1, 2, 4  # of them in a row, at K = 2, 3 and more, since more components have more arrangements
CONFIRMING = 32  # fresh starts that end where another search did. One idle round is then enough
BATCH = 256  # starts at once; more gain no speed
LEAST_STARTS = 24
SAME_SCORE = 0.05  # runs that end this close may be at one optimum
SAME_ROWS = 0.2  # and are, if no component differs from its match in more than this share of its rows
COMPARED_ROWS = 400
COMPARED_AT_ONCE = 24
CLOSE_ON_SAMPLE = 3  # optima this near the best could overtake it on every row
HEAD_START_ROWS = 60_000
MANY_EMPTY_CELLS = 2_000
MANY_COLUMNS = 12
ROUND_ITERATIONS = 12, 24, 60, 150, 300, 900
CREEPING = 60  # iterations
ARRIVED = 0.03  # a fit that ends this near another's log-likelihood has reached the same optimum
SCALE_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Search:
    """What a search did and found. The counts are None in a project that did not record them."""

    optima: tuple[Optimum, ...]  # best first; degenerate ones are listed only if there is no other
    starts: int | None = None
    moves: int | None = None  # further starts, made by splitting and merging the leaders
    sample_rows: int | None = None  # if it ran on a sample


def search_optima(
    data: Observations,
    model: Model,
    seed: int,
    kind: str = BEST_OF_MANY,
    starts: int | None = None,
    known: float = np.inf,
) -> Work[Search]:
    """Searches on the data's scales as they are. `kind` is BEST_OF_MANY or a key of SINGLE_STARTS.

    `known` is the best log-likelihood that another search found.
    """
    sample = SearchSample(data, seed)
    yield None
    thorough = kind == BEST_OF_MANY and model.k > 1
    count = starts or (sample.affordable(model.k, BATCH, LEAST_STARTS) if thorough else 1)
    starter = SINGLE_STARTS.get(kind, varied)
    ends = _Ends(sample)
    for first in range(0, count, BATCH):
        batch = starter(sample.cloud, model.k, min(BATCH, count - first), sample.rng)
        work = MultiStart(sample.rows, batch, model).run(_rounds(batch.size))
        ends.found += yield from reported(work, Status(Task.STARTS, 0.5 * first / count, count))
    moves = 0
    if thorough and count > 1:
        agreeing = sum(abs(end.log_likelihood - known) < SAME_SCORE for end in ends.found)
        is_beaten = best_of(ends.found).log_likelihood > known + SAME_SCORE
        most_idle = 1 if agreeing >= CONFIRMING and not is_beaten else MOST_IDLE[min(model.k, 4) - 2]
        moves = yield from _split_and_merge(ends, model, min(max(count // 3, 8), BATCH), most_idle)
    leaders = ends.distinct(MOST_OPTIMA)
    close = [leader for leader in leaders if leader.log_likelihood > leaders[0].log_likelihood - CLOSE_ON_SAMPLE]
    optima = []
    for leader in leaders:
        contested = len(close) > 1 and leader in close
        optima.append((yield from restored(sample, data, leader, model, 4 if contested else 0)).numbered())
    best, *rest = sorted(optima, key=lambda optimum: -optimum.log_likelihood)
    if kind == BEST_OF_MANY:
        best = yield from with_head_start(data, best, model)
    return Search((best, *rest), count, moves, round(sample.rows.total) if sample.thinned else None)


def _rounds(count: int) -> list[Round]:
    """Each round keeps fewer runs for longer, so that the rounds cost about the same."""
    kept = count, count // 2 + 1, count // 4 + 1, count // 6 + 1, 6, 3
    return [*map(Round, kept, ROUND_ITERATIONS)]


def _split_and_merge(ends: "_Ends", model: Model, count: int, most_idle: int) -> Work[int]:
    """Adds the ends of the moves, and says how many moves there were."""
    sample = ends.sample
    idle = 0
    moves = 0
    for turn in range(MOST_MOVES):
        best, *others = ends.distinct(3)
        batches = [rearranged(best.final, sample.rows, count - count // 4 * len(others), sample.rng)]
        batches += [rearranged(other.final, sample.rows, count // 4, sample.rng) for other in others]
        bar = -np.inf if best.degenerate else best.log_likelihood
        moves += sum(batch.size for batch in batches)
        work = MultiStart(sample.rows, Batch.of(batches), model).run(_rounds(count), bar)
        found = yield from reported(work, Status(Task.MOVES, 0.5 + 0.5 * turn / MOST_MOVES))
        ends.found += found
        improved = any(not optimum.degenerate and optimum.log_likelihood > bar + SAME_SCORE for optimum in found)
        idle = 0 if improved else idle + 1
        if idle >= most_idle:
            break
    return moves


class _Ends:
    """Where a search's runs have ended so far, grouped by the way that they share out the rows."""

    def __init__(self, sample: SearchSample) -> None:
        self.sample = sample
        self.found: list[Optimum] = []
        self._probe = sample.rows.take(slice(None, None, max(1, sample.rows.rows // COMPARED_ROWS)))
        self._responsibilities: dict[Optimum, Array] = {}
        self._alike = cache(lambda *pair: _alike(*map(self._responsibilities_of, pair)))

    def distinct(self, most: int) -> list[Optimum]:
        """Best first."""
        kinds: list[list[Optimum]] = []
        self.found.sort(key=lambda optimum: (optimum.degenerate, -optimum.log_likelihood))
        for end in self.found:
            near = [kind for kind in kinds if _as_good(end, kind[0])]
            if not near and len(kinds) == most:
                break
            if twins := next((kind for kind in near if self._alike(end, kind[0])), None):
                twins.append(end)
            elif len(kinds) < most:
                kinds.append([end])
        all_degenerate = kinds[0][0].degenerate
        return [_optimum(kind, self.sample.thinned) for kind in kinds if all_degenerate or not kind[0].degenerate]

    def _responsibilities_of(self, end: Optimum) -> Array:
        """(C, N). Most ends are never compared, so they are worked out when needed, with the next few."""
        if end not in self._responsibilities:
            following = self.found[self.found.index(end) :]
            some = [other for other in following if other not in self._responsibilities][:COMPARED_AT_ONCE]
            joint = batch_terms(Batch.of([optimum.final for optimum in some]), self._probe)
            normalise(joint, None)
            self._responsibilities.update(zip(some, joint))
        return self._responsibilities[end]


def _as_good(end: Optimum, better: Optimum) -> bool:
    return better.log_likelihood - end.log_likelihood < SAME_SCORE and better.degenerate == end.degenerate


def _alike(first: Array, second: Array) -> bool:
    """Whether each component of two sets of responsibilities (K, N) has a match in the other."""
    sizes = first.sum(-1)[:, None] + second.sum(-1) + 1e-300
    gaps = np.abs(first[:, None] - second[None]).sum(-1) / sizes
    return bool(max(gaps.min(0).max(), gaps.min(1).max()) < SAME_ROWS)


def _optimum(ends: list[Optimum], thinned: bool) -> Optimum:
    """Small data show the longest climb that does not dawdle; large data take the shortest way."""
    shown = quickest = min(ends, key=lambda optimum: optimum.iterations)
    if not thinned:
        brisk = [end for end in ends if end.iterations <= 1.5 * quickest.iterations + 20]
        shown = max(brisk, key=lambda optimum: round(optimum.climb, 6))
    return replace(shown, log_likelihood=ends[0].log_likelihood, reached=len(ends))


def restored(
    sample: SearchSample, data: Observations, optimum: Optimum, model: Model, iterations: int
) -> Work[Optimum]:
    """With the data's own column order, and scored on every row. The data are on its scales."""
    optimum = replace(
        optimum, start=optimum.start.marginal(sample.columns), final=optimum.final.marginal(sample.columns)
    )
    if sample.is_rough:
        optimum = yield from on_every_row(data, optimum, model, iterations)
    return optimum


def on_every_row(data: Observations, optimum: Optimum, model: Model, iterations: int) -> Work[Optimum]:
    """A fit to a sample falls short on the whole, the more so the more parameters it has, so it may iterate first."""
    final = over_rows(optimum.final, data)
    if model.levels > 1 or model.added:
        final = steadied(final, data, model.levels)
        iterations += 4
    step = yield from last_step(data, final, model, Stopping(tolerance=1e-3, cap=iterations))
    start = over_rows(optimum.start, data)
    return replace(optimum, start=start, final=step.mixture, log_likelihood=step.log_likelihood)


def with_head_start(data: Observations, optimum: Optimum, model: Model) -> Work[Optimum]:
    """Where EM creeps and each iteration is dear, from many rows or many empty cells, most of the way is skipped."""
    if data.strata or data.roles:  # the start of a search lacks their parameters
        return optimum
    # Too few whole rows leave the covariances to the gappy ones, which can be fitted ever more closely.
    is_loose = (
        data.d >= MANY_COLUMNS and not data.complete and np.isfinite(data.values).all(0).sum() <= model.k * data.d
    )
    if data.rows > 4 * HEAD_START_ROWS:
        stages = [distinct(data, HEAD_START_ROWS), data]
    elif is_loose or np.isnan(data.values[:, data.has_rare_pattern]).sum() > MANY_EMPTY_CELLS:
        stages = [data]
    else:
        return optimum
    stopping = Stopping(cap=CREEPING)
    step = yield from last_step(stages[0], optimum.start, model, stopping)
    if step.iteration < CREEPING:
        return optimum
    start = step.mixture if step.log_likelihood > optimum.log_likelihood and stages[0] is data else optimum.final
    for rows in stages:
        start = yield from anderson(rows, start, model, stopping.enough(rows) / 4)
    return replace(optimum, start=start, iterations_left=CREEPING if len(stages) == 1 else None)


@dataclass(frozen=True)
class Strategy:
    """Where EM starts and when it stops."""

    KINDS: ClassVar[tuple[str, ...]] = (BEST_OF_MANY, *SINGLE_STARTS)

    kind: str = BEST_OF_MANY  # a given start overrides it
    starts: int | None = None
    seed: int = 0
    stopping: Stopping = Stopping()
    given: Mixture | None = None


def search_model(
    data: Observations, model: Model, strategy: Strategy, known: ModelOptimum | None = None
) -> Work[tuple[Observations, Search]]:
    """The optima, and the data on the scales of the best. An optimum that is `known` already leads if better."""
    if not known:
        return (yield from _search(data, model, strategy))
    rows, earlier = yield from with_exact_scales(data.rescaled(known.transforms), model, known)
    first = data.rescaled(model.first_guesses(known.transforms))
    data, found = yield from _search(first, model, strategy, earlier.log_likelihood)
    best = found.optima[0]
    gain = best.log_likelihood + data.log_jacobian - earlier.log_likelihood - rows.log_jacobian
    if (not best.degenerate, gain) > (not earlier.degenerate, -ARRIVED):
        return data, found
    earlier = yield from with_head_start(rows, earlier, model)
    return rows, replace(found, optima=(earlier, *found.optima[: 0 if model.scales else MOST_OPTIMA - 1]))


def _search(
    data: Observations, model: Model, strategy: Strategy, known: float = np.inf
) -> Work[tuple[Observations, Search]]:
    """The best grouping depends on the scale and the scale on the grouping, so several first guesses are searched.

    A last one, on the scales that came out best, lists the rivals.
    """

    def searched(rows: Observations) -> Work[Search]:
        return search_optima(rows, model, strategy.seed, strategy.kind, strategy.starts, known)

    if not model.scales:
        return data, (yield from searched(data))
    status = Status(Task.SCALES)
    ends = []
    for rows in (yield from reported(_first_guesses(distinct(data, SAMPLE_ROWS), model), status)):
        for optimum in (yield from searched(rows)).optima[:2]:
            ends.append((yield from reported(fit_scales(rows, optimum.final, model, 0.01, 20), status)))
    best = max(ends, key=lambda end: (not is_degenerate(end.mixture, model.family, end.data), end.original))
    data = data.rescaled(best.data.transforms)
    mixture = over_rows(best.mixture, data)
    data, own = yield from with_exact_scales(data, model, Optimum(mixture, mixture, score_of(data, mixture)))
    found = yield from searched(data)
    if found.optima[0].log_likelihood > own.log_likelihood + ARRIVED and not found.optima[0].degenerate:
        data, own = yield from with_exact_scales(data, model, found.optima[0])  # a new grouping has scales of its own
        found = yield from searched(data)
    return data, _led_by(replace(own, degenerate=is_degenerate(own.final, model.family, data)), found)


def _first_guesses(sample: Observations, model: Model) -> Work[list[Observations]]:
    """On the scales given, on those that make the rows most like one component, and on the logarithms.

    A power takes in the first and the last as special cases, and must not end below either.
    """
    whole = varied(cloud_of(sample), 1, 1, np.random.default_rng(0)).member(0)
    straightened = yield from fit_scales(sample, whole, replace(model, k=1), 0.01, 4)
    logs = tuple(
        replace(transform, parameter=0.0) if column in model.scales and transform.kind is Scale.BOX_COX else transform
        for column, transform in enumerate(sample.transforms)
    )
    return [sample, straightened.data, *[sample.rescaled(logs)] * (logs != sample.transforms)]


def _led_by(own: Optimum, found: Search) -> Search:
    """With this optimum put first, if the search found none as good."""
    first = found.optima[0]
    if not first.degenerate and first.log_likelihood > own.log_likelihood - ARRIVED:
        return found
    return replace(found, optima=(own.numbered(), *found.optima[: MOST_OPTIMA - 1]))


def with_exact_scales(data: Observations, model: Model, optimum: Optimum) -> Work[tuple[Observations, Optimum]]:
    """An optimum whose scales are rough, taken to their maximum. With many rows, most of the way is on a sample."""
    if not model.scales:
        return data, optimum
    rows, mixture = data, optimum.final
    sample = data.thinned(HEAD_START_ROWS // 4)
    for some, iterations, moves in [(data, 60, 60)] if sample is data else [(sample, 40, 60), (data, 8, 4)]:
        work = fit_scales(some.rescaled(rows.transforms), mixture, model, SCALE_TOLERANCE, iterations, moves)
        scaled = yield from reported(work, Status(Task.SCALES))
        rows, mixture = scaled.data, scaled.mixture
    if is_degenerate(mixture, model.family, rows):
        return data, optimum
    start = optimum.start.on_scales(data.transforms, rows.transforms)
    return rows, replace(optimum, start=start, final=mixture, log_likelihood=scaled.log_likelihood)

"""Every number of components with every covariance family, compared by BIC: a sweep, and then its leaders again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from gmm_studio.mixture.criteria import Criteria, icl_charge
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.search.brief import SampleOptimum, for_every_row
from gmm_studio.mixture.search.direct import Strategy, search_model
from gmm_studio.mixture.search.moves import rearranged
from gmm_studio.mixture.search.multistart import ModelOptimum, Round
from gmm_studio.mixture.search.parts import preferred, rank
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS, SearchSample
from gmm_studio.mixture.search.starts import cloud_of, varied
from gmm_studio.mixture.search.sweep import LEAST_STARTS, Effort, ModelSweep
from gmm_studio.mixture.status import Status, Task
from gmm_studio.work import Work, reported

CONTENDERS = 8  # the models that get a longer search
CONTENDING = 25  # and the gap in BIC within which they must be
FEW_COLUMNS = 12
STARTS = 24
NEIGHBOURS = 3
# The iterations in a search's last round. A model with too many components creeps for hundreds, to gain a point.
BORROWED_ITERATIONS = 20
FIRST_ITERATIONS = 45
CONTENDING_ITERATIONS = 100
CLOSE_ITERATIONS = 300


def compare_models(
    data: Observations, required: Model, ks: Sequence[int], families: Sequence[Family], direct: Strategy
) -> Work[tuple[ModelOptimum, ...]]:
    """Every model, the best first. Yields a Status, or the same tuple so far. All have the parts of `required`."""
    sample = SearchSample(data, direct.seed)
    effort = Effort(STARTS, partial(_rounds, FIRST_ITERATIONS), NEIGHBOURS)
    sweep = ModelSweep(sample, [sample.rows], required.with_columns_at(sample.columns), families, effort)
    optima: dict[Model, ModelOptimum] = {}  # by the models in the sample's order of columns
    rank_of = cache(rank)
    for work, status, last in _stages(sweep, ks, optima):
        for fit in work:
            if not isinstance(fit, SampleOptimum):
                yield status
                continue
            iterations = last // 10 if fit.original > sweep.needed(fit.model) else 0
            optimum = (yield from reported(for_every_row(sample, fit, iterations), status)).numbered()
            # It may have been better on the sample alone.
            optima[fit.model] = min(optimum, optima.get(fit.model, optimum), key=rank_of)
            yield tuple(sorted(optima.values(), key=rank_of))
    return (yield from reported(_with_rivals_in_full(data, optima.values(), direct), Status(Task.LEADERS, 0.95)))


def _with_rivals_in_full(
    data: Observations, optima: Iterable[ModelOptimum], direct: Strategy
) -> Work[tuple[ModelOptimum, ...]]:
    """The table of models searches the best at each K in full, so any that might then come first is searched now.

    Those are the close ones, and in few columns the one with a component more, which a brief search misses if narrow.
    """
    ranked = preferred(optima)
    searched: set[int] = set()
    while True:
        first = ranked[0]
        by_k = {optimum.k: optimum for optimum in reversed(ranked)}
        rivals = [
            optimum
            for k, optimum in by_k.items()
            if k != first.k and k not in searched
            if (k == first.k + 1 and data.d <= FEW_COLUMNS)
            or (k > 1 and optimum.score() < first.score() + Criteria.CLOSE)
        ]
        if not rivals:
            return tuple(ranked)
        known = rivals[0]
        searched.add(known.k)
        rows, found = yield from search_model(data, known.model, direct, known)
        best = found.optima[0]
        charge = icl_charge(posterior(best.final, sample := rows.thinned(SAMPLE_ROWS))[0].max(0), sample)
        parameters = known.model.free_parameters(rows.d)
        scores = Criteria.of(best.log_likelihood, parameters, rows.total, charge * rows.total / sample.total)
        better = ModelOptimum.of(best, known.model, scores, rows.transforms, rows.log_jacobian)
        ranked = preferred(min(better, known, key=rank) if optimum is known else optimum for optimum in ranked)


def _stages(
    sweep: ModelSweep, ks: Sequence[int], optima: dict[Model, ModelOptimum]
) -> Iterator[tuple[Work[None], Status, int]]:
    """Each with the iterations of its last round. `optima` must be brought up to date after each."""
    for place, k in enumerate(ks):
        yield sweep.add(k), Status(Task.SWEEP, 0.8 * place / len(ks), k), FIRST_ITERATIONS
    tries: Counter[Model] = Counter()
    for turn in range(3 * CONTENDERS):
        scores = {model: optimum.score() for model, optimum in optima.items() if not optimum.degenerate}
        gaps = {model: scores[model] - min(scores.values()) for model in sorted(scores, key=scores.__getitem__)}
        due = [
            model
            for model, gap in list(gaps.items())[:CONTENDERS]
            if model.k > 1 and tries[model] < (gap < Criteria.CLOSE) + (gap < CONTENDING)
        ]
        if not due:
            return
        model = min(due, key=tries.__getitem__)
        tries[model] += 1
        last = CLOSE_ITERATIONS if gaps[model] < Criteria.CLOSE else CONTENDING_ITERATIONS
        yield _search_again(sweep, model, last), Status(Task.LEADERS, 0.8 + turn / (15 * CONTENDERS)), last


def _search_again(sweep: ModelSweep, model: Model, last: int) -> Work[None]:
    sample = sweep.sample
    view = sample.rows
    before = sweep.fits[model, view]
    rows = before.rows
    count = sample.affordable(model.k, STARTS, LEAST_STARTS)
    fresh = varied(cloud_of(rows), model.k, count, sample.rng)
    moved = rearranged(before.mixture, rows, count, sample.rng)
    starts = Batch.of([fresh, moved, before.optimum.start.plain, *sweep.as_starts(sweep.ranked(model.k), rows)])
    yield from sweep.race(model, view, rows, starts, partial(_rounds, last))
    after = sweep.fits[model, view]
    if after is before and sample.is_rough:
        yield before  # a leader still gets its longer run on every row
    if after.original > before.original + 1:  # it may suit other families too
        start = Batch.of(sweep.as_starts([after], after.rows))
        for other in (replace(model, family=family) for family in sweep.families if family != model.family):
            yield from sweep.race(other, view, after.rows, start, partial(_rounds, BORROWED_ITERATIONS))


def _rounds(last: int, starts: int) -> list[Round]:
    finalists = 1 + last // CONTENDING_ITERATIONS
    return [Round(starts, 5), Round(starts // 3 + 1, 10), Round(starts // 10 + 1, 24), Round(finalists, last)]

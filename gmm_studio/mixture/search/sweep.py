"""The search over models. Find makes a light one; the comparison by BIC, a thorough one and then its leaders again."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from gmm_studio.mixture.criteria import Criteria, icl_charge
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.families import FULL, TIED, Family
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.brief import SampleOptimum, best_from, for_every_row
from gmm_studio.mixture.search.moves import grown, rearranged
from gmm_studio.mixture.search.multistart import ModelOptimum, Round
from gmm_studio.mixture.search.optima import Strategy, search_model
from gmm_studio.mixture.search.parts import preferred, rank
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS, SearchSample
from gmm_studio.mixture.search.starts import cloud_of, from_cuts, telling_lines, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.work import Work, reported

LEAST_STARTS = 6
CUT_STARTS = 4
FOLLOWERS_GROWN_STARTS = 2
IN_REACH = 30  # a model with no hope of coming this near the best BIC is given up after a few iterations
IMPROVEMENT = 0.01  # in log-likelihood; less is the same optimum again

# The comparison by BIC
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


class Effort(NamedTuple):
    """What a sweep spends on each model."""

    starts: int  # fresh ones, at most; half as many are grown from the fit with one component fewer
    rounds: Callable[[int], Sequence[Round]]  # for a number of starts
    neighbours: int = 0  # the best fits of other families that are starts too; with none, each family is on its own


class ModelSweep:
    """Each family on each view of a sample, one number of components after another.

    A view is the rows on some scales. Scout families search from fresh starts, and the rest follow their best fits.
    Models are in the sample's order of columns, and have the parts of `base`.
    """

    def __init__(
        self,
        sample: SearchSample,
        views: Sequence[Observations],
        base: Model,
        families: Sequence[Family],
        effort: Effort,
    ) -> None:
        self.sample = sample
        self.views = views
        self.base = base
        self.families = families
        self.effort = effort
        self.fits: dict[tuple[Model, Observations], SampleOptimum] = {}  # the best so far, by model and view
        # BIC's on all the rows, scaled down to the sample.
        self._charge = cache(lambda model: model.bic_charge(sample.data) * sample.rows.total / sample.data.total)
        self._bic = cache(lambda fit: self._charge(fit.model) - 2 * fit.original)
        self._own_shapes = cache(lambda fit: fit.with_own_shapes().plain)

    def add(self, k: int) -> Work[None]:
        """Every model with this many components."""
        rng = self.sample.rng
        count = self.sample.affordable(k, self.effort.starts, min(self.effort.starts, LEAST_STARTS)) if k > 1 else 1
        scouts = self._scouts()
        for view in self.views:
            cloud = cloud_of(view)
            fresh = [varied(cloud, k, count, rng)]
            if k == 2 and view.d > 1:  # among many directions that have no groups, K-Means misses the one that has
                fresh.append(from_cuts(cloud, telling_lines(cloud), CUT_STARTS))
            for family in sorted(self.families, key=lambda family: family not in scouts):
                model = replace(self.base, k=k, family=family)
                neighbours = self.ranked(k)[: self.effort.neighbours]
                is_scout = family in scouts or not neighbours
                # The scales that suited another model can lead one astray, so scouts begin on the view's own.
                rows = view if is_scout else neighbours[0].rows
                starts: list[Mixture | Batch] = [*fresh * is_scout, *self.as_starts(neighbours, rows)]
                if fewer := self.fits.get((replace(model, k=k - 1), view)):
                    starts.append(grown(fewer.on(rows), rows, count // 2 if is_scout else FOLLOWERS_GROWN_STARTS, rng))
                yield from self.race(model, view, rows, Batch.of(starts), self.effort.rounds)

    def race(
        self,
        model: Model,
        view: Observations,
        rows: Observations,
        starts: Batch,
        rounds: Callable[[int], Sequence[Round]],
    ) -> Work[None]:
        """Of starts on the scales of these rows. The winner is kept and yielded, if it is the model's best so far."""
        new = yield from best_from(rows, starts, model, rounds(starts.size), self.needed(model) - rows.log_jacobian)
        old = self.fits.get((model, view))
        if not old or (new.optimum.degenerate, -new.original) < (old.optimum.degenerate, -old.original - IMPROVEMENT):
            self.fits[model, view] = new
            yield new

    def ranked(self, k: int | None = None) -> list[SampleOptimum]:
        """The sound fits by BIC, with this many components or any."""
        sound = (fit for fit in self.fits.values() if k in (None, fit.model.k) and not fit.optimum.degenerate)
        return sorted(sound, key=self._bic)

    def as_starts(self, fits: Sequence[SampleOptimum], rows: Observations) -> list[Mixture]:
        """For any family, on the scales of these rows."""
        return [self._own_shapes(fit).on_scales(fit.rows.transforms, rows.transforms) for fit in fits]

    def needed(self, model: Model) -> float:
        """The log-likelihood of the sample's recorded values that would bring this model within reach of the best."""
        if not self.effort.neighbours or not (leaders := self.ranked()):
            return -np.inf
        return (self._charge(model) - self._bic(leaders[0]) - IN_REACH) / 2

    def _scouts(self) -> Sequence[Family]:
        """The freest family, the tied one, which is less easily led astray, and whichever is in the lead."""
        if not self.effort.neighbours:
            return self.families
        return [FULL, TIED, *(fit.model.family for fit in self.ranked()[:1])]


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

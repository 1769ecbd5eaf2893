"""The search over models: every number of components with every covariance family, compared by BIC."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gmm_studio.mixture.criteria import CLOSE
from gmm_studio.mixture.families import FULL, TIED, Family
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.brief import SampleOptimum, best_from, for_every_row
from gmm_studio.mixture.search.memberships import cloud_of
from gmm_studio.mixture.search.moves import grown, rearranged
from gmm_studio.mixture.search.multistart import Round
from gmm_studio.mixture.search.optimum import ModelOptimum
from gmm_studio.mixture.search.parts import preferred
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.search.starts import varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.work import Work, reported

CONTENDERS = 8  # the models that get a longer search
CONTENDING = 25  # and the gap in BIC within which they must be
IN_REACH = 30  # a model with no hope of coming this near the best BIC is given up after a few iterations
SCOUT_STARTS = 16
FEW_FAMILIES = 2
FEW_FAMILY_STARTS = 24  # with few families each can afford more, and has fewer neighbours to learn from
NEIGHBOURS = 3  # the best groupings at the same K, which every family starts from
# The iterations in a search's last round. A model with too many components creeps for hundreds, to gain a point.
BORROWED_ITERATIONS = 20
FIRST_ITERATIONS = 45
CONTENDING_ITERATIONS = 100
CLOSE_ITERATIONS = 300
IMPROVEMENT = 0.01  # in log-likelihood; less is the same optimum again


def compare_models(
    data: Observations, required: Model, ks: Sequence[int], families: Sequence[Family], seed: int
) -> Work[tuple[ModelOptimum, ...]]:
    """Every model, the best first. Yields a Status, or the same tuple so far. All have the parts of `required`."""
    comparison = _Comparison(data, required, seed)
    for item in comparison.run(ks, families):
        yield item or tuple(preferred(comparison.optima.values()))
    return tuple(preferred(comparison.optima.values()))


class _Comparison:
    """At each K a few scout families search from fresh starts, and the others begin from the best groupings so far.

    The leading models then get longer searches. Models are in the sample's order of columns.
    """

    def __init__(self, data: Observations, required: Model, seed: int) -> None:
        self.sample = SearchSample(data, seed)
        self.base = required.with_columns_at(self.sample.columns)
        self.optima: dict[Model, ModelOptimum] = {}
        self.on_sample: dict[Model, SampleOptimum] = {}
        self._own_shapes: dict[Model, Mixture] = {}

    def run(self, ks: Sequence[int], families: Sequence[Family]) -> Work[None]:
        """Yields a Status, or None when an optimum has been found or improved."""
        fresh = SCOUT_STARTS if len(families) > FEW_FAMILIES else FEW_FAMILY_STARTS
        for place, k in enumerate(ks):
            status = Status(Task.SWEEP, 0.8 * place / len(ks), k)
            scouts = self._scouts(families)
            for family in [*scouts, *(family for family in families if family not in scouts)]:
                model = replace(self.base, k=k, family=family)
                # The scales that suited fewer components can lead a model astray, so scouts try the first guess too.
                for rows in dict.fromkeys([self._rows_for(k), *[self.sample.rows] * (family in scouts)]):
                    starts = self._starts(model, rows, fresh * (family in scouts))
                    yield from self._search(model, rows, starts, status, FIRST_ITERATIONS)
        yield from self._polish(families)

    def _rows_for(self, k: int) -> Observations:
        """The sample on the scales of the best fit with this K, or else with one fewer."""
        near = [model for fewer in (0, 1) for model in self._ranked() if model.k == k - fewer]
        return self.on_sample[near[0]].rows if near else self.sample.rows

    def _scouts(self, families: Sequence[Family]) -> list[Family]:
        """The freest family, the tied one, which is less easily led astray, and whichever is in the lead."""
        wanted = [FULL, TIED, *(model.family for model in self._ranked()[:1])]
        return [family for family in families if family in wanted] or list(families[:1])

    def _starts(self, model: Model, rows: Observations, most_fresh: int) -> Batch:
        sample = self.sample
        cloud = sample.cloud if rows is sample.rows else cloud_of(rows)
        if model.k == 1:
            return varied(cloud, 1, 1, sample.rng)
        starts: list[Mixture | Batch] = [*self._best_groupings(model.k, rows, NEIGHBOURS)]
        count = sample.affordable(model.k, most_fresh, 6) if most_fresh else 0
        if count or not starts:
            starts.append(varied(cloud, model.k, count or 4, sample.rng))
        if fewer := self.on_sample.get(replace(model, k=model.k - 1)):
            starts.append(grown(fewer.on(rows), rows, count // 2 or 2, sample.rng))
        return Batch.of(starts)

    def _polish(self, families: Sequence[Family]) -> Work[None]:
        sample = self.sample
        tries = dict.fromkeys(self.on_sample, 0)
        for turn in range(3 * CONTENDERS):
            leaders = self._ranked()[:CONTENDERS]
            due = [model for model in leaders if model.k > 1 and tries[model] < self._tries_deserved(model, families)]
            if not due:
                return
            model = min(due, key=tries.__getitem__)
            tries[model] += 1
            before = self.on_sample[model]
            rows = before.rows
            count = sample.affordable(model.k, 24, 6)
            starts: list[Mixture | Batch] = [
                varied(cloud_of(rows), model.k, count, sample.rng),
                rearranged(before.mixture, rows, count, sample.rng),
                before.optimum.start.plain,
                *self._best_groupings(model.k, rows, len(families)),
            ]
            status = Status(Task.LEADERS, 0.8 + turn / (15 * CONTENDERS))
            last = CLOSE_ITERATIONS if self._gap(model) < CLOSE else CONTENDING_ITERATIONS
            yield from self._search(model, rows, Batch.of(starts), status, last)
            after = self.on_sample[model]
            if after.original > before.original + 1:  # it may suit other families too
                for other in (replace(model, family=family) for family in families if family != model.family):
                    seed = self._own_shapes[model].as_batch()
                    yield from self._search(other, after.rows, seed, status, BORROWED_ITERATIONS)

    def _gap(self, model: Model) -> float:
        return self.optima[model].score() - self.optima[self._ranked()[0]].score()

    def _tries_deserved(self, model: Model, families: Sequence[Family]) -> int:
        gap = self._gap(model)
        if len(families) <= FEW_FAMILIES:  # each has had a full search of its own already
            return 1 if gap < CONTENDING / 2 else 0
        return 2 if gap < CLOSE else 1 if gap < CONTENDING else 0

    def _ranked(self) -> list[Model]:
        usable = [model for model, optimum in self.optima.items() if not optimum.degenerate]
        return sorted(usable, key=lambda model: self.optima[model].original.bic)

    def _best_groupings(self, k: int, rows: Observations, most: int) -> list[Mixture]:
        """On the scales of these rows."""
        best = [model for model in self._ranked() if model.k == k][:most]
        return [self._own_shapes[one].on_scales(self.on_sample[one].rows.transforms, rows.transforms) for one in best]

    def _needed(self, model: Model) -> float:
        """The log-likelihood of the sample's recorded values that would bring this model within reach of the best."""
        if not (leaders := self._ranked()):
            return -np.inf
        data = self.sample.data
        extra = model.free_parameters(data.d) - leaders[0].free_parameters(data.d)
        charge = extra * math.log(data.total) * self.sample.rows.total / data.total
        return self.on_sample[leaders[0]].original + (charge - IN_REACH) / 2

    def _search(self, model: Model, rows: Observations, starts: Batch, status: Status, last: int) -> Work[None]:
        """Keeps the result if it is the model's best so far. The best run gets `last` iterations in the last round."""
        sample = self.sample
        count = starts.size
        is_leader = last >= CONTENDING_ITERATIONS
        finalists = 1 + last // CONTENDING_ITERATIONS
        rounds = Round(count, 5), Round(count // 3 + 1, 10), Round(count // 10 + 1, 24), Round(finalists, last)
        work = best_from(rows, starts, model, rounds, self._needed(model) - rows.log_jacobian)
        new = yield from reported(work, status)
        old = self.on_sample.get(model)
        if old and (old.optimum.degenerate, -old.original - IMPROVEMENT) <= (new.optimum.degenerate, -new.original):
            if not (sample.is_rough and is_leader):  # a leader still gets its longer run on every row
                return
            new = old
        iterations = last // 10 if new.original > self._needed(model) else 0
        self.on_sample[model] = new
        self._own_shapes[model] = new.with_own_shapes().plain
        optimum = (yield from reported(for_every_row(sample, new, iterations), status)).numbered()
        known = self.optima.get(model)
        if known and not known.degenerate and known.original.bic < optimum.original.bic:
            return  # it was better on the sample alone
        self.optima[model] = optimum
        yield None

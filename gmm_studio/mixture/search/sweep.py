"""Comparing normal mixtures over the number of components and the covariance families."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gmm_studio.mixture.covariances import floored
from gmm_studio.mixture.criteria import CLOSE, criteria_of, icl_charge
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.steps import expect
from gmm_studio.mixture.families import FULL, TIED, Family
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.moves import grown, rearranged
from gmm_studio.mixture.search.multistart import MultiStart, Round
from gmm_studio.mixture.search.optima import distinct_optima, restored
from gmm_studio.mixture.search.optimum import ModelOptimum, Optimum
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.search.starts import varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.measurements import moments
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
OWN_SHAPE = 0.98  # a grouping keeps a little of its family's covariances, so that none is flat


def model_optimum(
    data: Observations, sample: Observations, on_sample: Mixture, model: Model, optimum: Optimum
) -> ModelOptimum:
    """`optimum` is scored on the data; ICL's charge is estimated from the same fit `on_sample`."""
    charge = icl_charge(posterior(on_sample, sample)[0].max(0), sample) * data.total / sample.total
    scores = criteria_of(optimum.log_likelihood, model.free_parameters(data.d), data.total, charge)
    return ModelOptimum.of(optimum, model, scores, data.transforms, data.log_jacobian)


def grouping(data: Observations, mixture: Mixture) -> Mixture:
    """The fit's groups with shapes of their own, as a start for any other family."""
    batch = mixture.as_batch()
    sizes, _, means, scatter = (part[0] for part in moments(batch, expect(data, batch), data.stats))
    own = scatter / sizes[:, None, None]
    covariances = floored(OWN_SHAPE * own + (1 - OWN_SHAPE) * mixture.covariances, data.stats.floor)[0]
    return replace(mixture, means=means, covariances=covariances).with_relative_weights(sizes)


class ModelSweep:
    """At each K a few scout families search from fresh starts, and the others begin from the best groupings so far.

    The leading models then get longer searches. `base` holds the parts that every model has.
    """

    def __init__(self, data: Observations, base: Model, seed: int) -> None:
        self.base = base
        self.sample = SearchSample(data, seed)
        self.optima: dict[Model, ModelOptimum] = {}
        self.on_sample: dict[Model, Optimum] = {}
        self._groupings: dict[Model, Mixture] = {}

    def run(self, ks: Sequence[int], families: Sequence[Family], until: float = 1.0) -> Work[None]:
        """Yields each ModelOptimum as it is found or improved. Its progress runs from 0 to `until`."""
        fresh = SCOUT_STARTS if len(families) > FEW_FAMILIES else FEW_FAMILY_STARTS
        for place, k in enumerate(ks):
            status = Status(Task.SWEEP, 0.8 * until * place / len(ks), k)
            scouts = self._scouts(families)
            for family in [*scouts, *(family for family in families if family not in scouts)]:
                model = replace(self.base, k=k, family=family)
                most = 0 if family not in scouts else fresh
                yield from self._search(model, self._starts(model, most), status, FIRST_ITERATIONS)
        yield from self._polish(families, until)

    def _scouts(self, families: Sequence[Family]) -> list[Family]:
        """The freest family, the tied one, which is less easily led astray, and whichever is in the lead."""
        wanted = [FULL, TIED, *(model.family for model in self._ranked()[:1])]
        return [family for family in families if family in wanted] or list(families[:1])

    def _starts(self, model: Model, most_fresh: int) -> Batch:
        sample = self.sample
        if model.k == 1:
            return varied(sample.cloud, 1, 1, sample.rng)
        starts: list[Mixture | Batch] = [*self.best_groupings(model.k, NEIGHBOURS)]
        count = sample.affordable(model.k, most_fresh, 6) if most_fresh else 0
        if count or not starts:
            starts.append(varied(sample.cloud, model.k, count or 4, sample.rng))
        if fewer := self.on_sample.get(replace(model, k=model.k - 1)):
            starts.append(grown(fewer.final, sample.rows, count // 2 or 2, sample.rng))
        return Batch.of(starts)

    def _polish(self, families: Sequence[Family], until: float) -> Work[None]:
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
            count = sample.affordable(model.k, 24, 6)
            starts: list[Mixture | Batch] = [
                varied(sample.cloud, model.k, count, sample.rng),
                rearranged(before.final, sample.rows, count, sample.rng),
                before.start.plain,
                *self.best_groupings(model.k, len(families)),
            ]
            status = Status(Task.LEADERS, until * (0.8 + turn / (15 * CONTENDERS)))
            last = CLOSE_ITERATIONS if self._gap(model) < CLOSE else CONTENDING_ITERATIONS
            yield from self._search(model, Batch.of(starts), status, last)
            if self.on_sample[model].log_likelihood > before.log_likelihood + 1:  # it may suit other families too
                for family in families:
                    if family != model.family:
                        seed = self._groupings[model].as_batch()
                        yield from self._search(replace(model, family=family), seed, status, BORROWED_ITERATIONS)

    def _gap(self, model: Model) -> float:
        return self.optima[model].score() - self.optima[self._ranked()[0]].score()

    def _tries_deserved(self, model: Model, families: Sequence[Family]) -> int:
        gap = self._gap(model)
        if len(families) <= FEW_FAMILIES:  # each has had a full search of its own already
            return 1 if gap < CONTENDING / 2 else 0
        return 2 if gap < CLOSE else 1 if gap < CONTENDING else 0

    def _ranked(self) -> list[Model]:
        usable = [model for model, optimum in self.optima.items() if not optimum.degenerate]
        return sorted(usable, key=lambda model: self.optima[model].criteria.bic)

    def best_groupings(self, k: int, most: int) -> list[Mixture]:
        return [self._groupings[model] for model in self._ranked() if model.k == k][:most]

    def _needed(self, model: Model) -> float:
        """The log-likelihood on the sample that would bring this model within reach of the best."""
        if not (leaders := self._ranked()):
            return -np.inf
        data = self.sample.data
        extra = model.free_parameters(data.d) - leaders[0].free_parameters(data.d)
        charge = extra * math.log(data.total) * self.sample.rows.total / data.total
        return self.on_sample[leaders[0]].log_likelihood + (charge - IN_REACH) / 2

    def _search(self, model: Model, starts: Batch, status: Status, last: int) -> Work[None]:
        """Keeps the result if it is the model's best so far. The best run gets `last` iterations in the last round."""
        sample = self.sample
        count = starts.size
        is_leader = last >= CONTENDING_ITERATIONS
        finalists = 1 + last // CONTENDING_ITERATIONS
        rounds = Round(count, 5), Round(count // 3 + 1, 10), Round(count // 10 + 1, 24), Round(finalists, last)
        ends = yield from reported(
            MultiStart(sample.rows, starts, model).run(rounds, needed=self._needed(model)), status
        )
        new = distinct_optima(sample, ends, 1)[0]
        old = self.on_sample.get(model)
        if old and (not new.degenerate, new.log_likelihood) <= (not old.degenerate, old.log_likelihood + IMPROVEMENT):
            if not (sample.is_rough and is_leader):  # a leader still gets its longer run on every row
                return
            new = old
        iterations = last // 10 if new.log_likelihood > self._needed(model) else 0
        self.on_sample[model] = new
        self._groupings[model] = grouping(sample.rows, new.final).plain
        optimum = yield from reported(restored(sample, new, model, iterations), status)
        optimum = model_optimum(sample.data, sample.rows, new.final, model, optimum)
        known = self.optima.get(model)
        if known and not known.degenerate and known.criteria.bic < optimum.criteria.bic:
            return  # it was better on the sample alone
        self.optima[model] = optimum
        yield optimum

"""Looking past normal components: heavy tails, a background and fitted scales, alone and then together."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from gmm_studio.arrays import diagonal
from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.em.scales import Scaled, fit_scales, scale_scores
from gmm_studio.mixture.families import FULL, Family
from gmm_studio.mixture.model import Model, over_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.moves import grown, shrunk
from gmm_studio.mixture.search.multistart import MultiStart, Round
from gmm_studio.mixture.search.optima import on_every_row
from gmm_studio.mixture.search.optimum import ModelOptimum, Optimum, best_of
from gmm_studio.mixture.search.parts import Part, Variant, is_spurious, preferred, with_first_scales, with_one_more_part
from gmm_studio.mixture.search.starts import Cloud, varied
from gmm_studio.mixture.search.sweep import IN_REACH, ModelSweep, grouping, model_optimum
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.transforms import Transform
from gmm_studio.work import Work, reported

VARIANT_ROUNDS = Round(99, 6), Round(3, 12), Round(1, 30)
FAMILY_ROUNDS = Round(1, 4), Round(1, 20)
FRESH_STARTS = 3
PAST_THE_BEST = 2  # numbers of components to try above a variant's best before giving it up
ROUGH = 0.01  # the tolerance of scales while models are compared
PROMISING = 15  # in BIC; a variant this near the best has its other families tried


class VariantSearch:
    """Climbs through K for each variant, seeded by the sweep's groupings and by its own fit of one component fewer."""

    def __init__(self, sweep: ModelSweep, required: Variant, ks: Sequence[int], families: Sequence[Family]) -> None:
        self.sweep = sweep
        self.required = required
        self.ks = ks
        self.families = families
        self.data = sweep.sample.data
        self.rows = sweep.sample.rows.in_order(sweep.sample.columns)
        self.rng = sweep.sample.rng
        # Where scales must be fitted, the sweep's models on the first guess of them are only seeds.
        self.optima = {} if required.scales else dict(sweep.optima)
        self._fits: dict[Model, tuple[Scaled, Mixture]] = {}  # on the sample, each with its start
        self._sample_bics: dict[Model, float] = {}  # of the fits that could be chosen; they steer the search
        for model in self.optima:
            if not (optimum := sweep.on_sample[model]).degenerate:
                self._sample_bics[model] = self._bic(model, optimum.log_likelihood + self.rows.log_jacobian)
        self._done: set[Variant] = set()
        self._status = Status(Task.VARIANTS, 0.5)

    def run(self, explore: Collection[Part]) -> Work[None]:
        """Yields each ModelOptimum. The parts to explore are added one at a time, for as long as that helps."""
        if self.required.scales:
            yield from self._try(self.required)
        base = self.required
        while explore:
            for part, variant in with_one_more_part(base, self.data).items():
                if part in explore and variant not in self._done:
                    yield from self._try(variant)
            leader = Variant.of(
                min(self._usable(), key=ModelOptimum.score, default=preferred(self.optima.values())[0]).model
            )
            if leader == base:
                break
            base = leader
        if explore:
            yield from self._drop_idle_scales()

    def _usable(self) -> list[ModelOptimum]:
        return [one for one in self.optima.values() if not one.degenerate]

    def _bic(self, model: Model, log_likelihood: float) -> float:
        """On the sample, from the log-likelihood of its recorded values."""
        return model.free_parameters(self.rows.d) * math.log(self.rows.total) - 2 * log_likelihood

    def _best_bic(self) -> float:
        return min(self._sample_bics.values(), default=np.inf)

    def _leader(self, variant: Variant) -> Model | None:
        own = [model for model in self._sample_bics if Variant.of(model) == variant]
        return min(own, key=self._sample_bics.__getitem__, default=None)

    def _try(self, variant: Variant) -> Work[None]:
        self._done.add(variant)
        plain_k = preferred(self.sweep.optima.values())[0].k
        for k in self.ks:
            leader = self._leader(variant)
            best_k = leader.k if leader else self.ks[0]
            if k > min(best_k + PAST_THE_BEST, max(plain_k, best_k + 1)):
                break
            self._status = Status(Task.VARIANTS, min(0.35 + 0.12 * len(self._done), 0.95), k)
            for family in self._families_to_try(k):
                yield from self._search(variant.model(k, family))
        leader = self._leader(variant)
        if leader and self._sample_bics[leader] < self._best_bic() + PROMISING:
            yield from self._other_families(leader)
            yield from self._fewer_components(self._leader(variant) or leader)

    def _fewer_components(self, leader: Model) -> Work[None]:
        """The family that leads may not have been tried with fewer components."""
        least = max(leader.k - PAST_THE_BEST, self.ks[0], 2)
        for k in range(leader.k - 1, least - 1, -1):
            if replace(leader, k=k) not in self._fits:
                yield from self._search(replace(leader, k=k))

    def _families_to_try(self, k: int) -> list[Family]:
        """The best at this K so far, and the freest, since a change of scale can change which is best."""
        at_k = [one for one in (*self.sweep.optima.values(), *self.optima.values()) if one.k == k]
        best = min(at_k, key=lambda one: (one.degenerate, one.score())).model.family
        return [family for family in dict.fromkeys([FULL, best]) if family in self.families][: 1 if k == 1 else 2]

    def _first_rows(self, model: Model) -> Observations:
        """The sample on the scales of the nearest fit so far."""
        related = [other for other in self._fits if other.scales == model.scales and other.k <= model.k]
        if related:
            return self._fits[max(related, key=lambda other: (other.k, self._fits[other][0].original))][0].data
        return with_first_scales(self.rows, model.scales)

    def _swept(self, k: int, most: int) -> list[Mixture]:
        return [one.marginal(self.sweep.sample.columns) for one in self.sweep.best_groupings(k, most)]

    def _starts(self, model: Model, rows: Observations) -> Batch:
        k = model.k
        seeds = self._swept(k, 2)
        for wider in self._swept(k + 1, 1):
            seeds += shrunk(wider, self.rows)[::2]
        starts: list[Mixture | Batch] = [seed.on_scales(self.rows.transforms, rows.transforms) for seed in seeds]
        for other, (fitted, _) in self._fits.items():
            if other.k == k and (other.family == model.family or Variant.of(other) == Variant.of(model)):
                starts.append(fitted.mixture.on_scales(fitted.data.transforms, rows.transforms))
            elif other == replace(model, k=k + 1):
                starts += shrunk(fitted.mixture.on_scales(fitted.data.transforms, rows.transforms), rows)
        if k == 1:
            starts = starts[:1]
        elif fewer := self._fits.get(replace(model, k=k - 1)):
            own = fewer[0].mixture.on_scales(fewer[0].data.transforms, rows.transforms)
            starts.append(grown(own, rows, FRESH_STARTS, self.rng))
        if not starts or (k > 1 and model.scales):
            starts.append(varied(Cloud(rows), k, FRESH_STARTS, self.rng))
        return Batch.of([over_rows(model.completed(start, rows), rows) for start in starts])

    def _search(self, model: Model) -> Work[None]:
        rows = self._first_rows(model)
        needed = -np.inf if model.scales else self._needed(model, rows)
        work = MultiStart(rows, self._starts(model, rows), model).run(VARIANT_ROUNDS, needed=needed)
        end = best_of((yield from reported(work, self._status)))
        fitted = yield from self._with_scales(rows, end, model)
        start = end.start.on_scales(rows.transforms, fitted.data.transforms)
        unscaled = self.sweep.on_sample.get(replace(model, scales=()))
        if model.scales and unscaled and fitted.original < unscaled.log_likelihood + self.rows.log_jacobian:
            # The scale that suited fewer components has led it astray, so it begins again from the recorded values.
            rows = with_first_scales(self.rows, model.scales)
            seed = unscaled.final.marginal(self.sweep.sample.columns).on_scales(self.rows.transforms, rows.transforms)
            again = yield from reported(fit_scales(rows, seed, model, ROUGH, 4, most_steps=4), self._status)
            if again.original > fitted.original:
                fitted = again
                start = unscaled.start.marginal(self.sweep.sample.columns).on_scales(
                    self.rows.transforms, again.data.transforms
                )
        yield from self._keep(model, fitted, start, end.degenerate)

    def _with_scales(self, rows: Observations, end: Optimum, model: Model) -> Work[Scaled]:
        if not model.scales or end.degenerate:
            return Scaled(rows, end.final, end.log_likelihood)
        return (yield from reported(fit_scales(rows, end.final, model, ROUGH, 4, most_steps=8), self._status))

    def _needed(self, model: Model, rows: Observations) -> float:
        """The log-likelihood on these rows that would bring the model within reach of the best."""
        return (self._bic(model, 0) - self._best_bic() - IN_REACH) / 2 - rows.log_jacobian

    def _other_families(self, leader: Model) -> Work[None]:
        fitted, start = self._fits[leader]
        rows = fitted.data
        seed = grouping(rows, fitted.mixture).as_batch()
        for family in self.families:
            model = replace(leader, family=family)
            if model not in self._fits and rows.stats.ratio <= family.widest_ratio:
                work = MultiStart(rows, seed, model).run(FAMILY_ROUNDS, needed=self._needed(model, rows))
                end = best_of((yield from reported(work, self._status)))
                yield from self._keep(model, Scaled(rows, end.final, end.log_likelihood), start, end.degenerate)

    def _drop_idle_scales(self) -> Work[None]:
        """Takes the power off each column of the best scaled model in which it does not pay for its parameter."""
        scaled = [one for one in preferred(self._usable()) if one.model.scales and one.model in self._fits]
        if not scaled or len(scaled[0].model.scales) == 1:
            return
        model = scaled[0].model
        fitted, start = self._fits[model]
        information = (
            (yield from scale_scores(fitted.data, fitted.mixture, model))[1] * self.data.total / self.rows.total
        )
        variances = diagonal(np.linalg.pinv(information))
        transforms = list(fitted.data.transforms)
        for column, variance in zip(model.scales, variances):
            idle = transforms[column].is_power and (transforms[column].parameter - 1) ** 2 < variance * math.log(
                self.data.total
            )
            if idle and column not in self.required.scales:
                transforms[column] = Transform()
        fewer = replace(model, scales=tuple(column for column in model.scales if transforms[column]))
        if fewer.scales and fewer != model:
            seed = fitted.mixture.on_scales(fitted.data.transforms, transforms)
            work = fit_scales(self.rows.rescaled(tuple(transforms)), seed, fewer, ROUGH, 8)
            again = yield from reported(work, self._status)
            yield from self._keep(fewer, again, start.on_scales(fitted.data.transforms, again.data.transforms), False)

    def _keep(self, model: Model, fitted: Scaled, start: Mixture, degenerate: bool) -> Work[None]:
        self._fits[model] = fitted, start
        if Variant.of(model) != self.required and not self.required.background and is_spurious(fitted, model):
            return
        degenerate = degenerate or is_degenerate(fitted.mixture, model.family, fitted.data)
        start = over_rows(model.completed(start, fitted.data), fitted.data)
        optimum = Optimum(start, fitted.mixture, fitted.log_likelihood, 1, degenerate)
        data = fitted.data
        if not degenerate:
            self._sample_bics[model] = self._bic(model, fitted.original)
        if self.sweep.sample.is_rough:
            if self.optima and self._sample_bics.get(model, np.inf) > self._best_bic() + PROMISING:
                return  # scoring it on every row would take longer than finding it did
            data = self.data.rescaled(fitted.data.transforms)
            iterations = 8 if self.sweep.sample.filled_in else 2
            optimum = yield from reported(on_every_row(data, optimum, model, iterations), self._status)
        optimum = self.optima[model] = model_optimum(data, fitted.data, fitted.mixture, model, optimum.numbered())
        yield optimum


def compare_models(
    data: Observations,
    required: Variant,
    ks: Sequence[int],
    families: Sequence[Family],
    seed: int,
    explore: Collection[Part],
) -> Work[tuple[ModelOptimum, ...]]:
    """Every model that was tried, the preferred first. Yields a Status, or the same tuple so far."""
    has_variants = bool(explore or required.scales)
    sweep = ModelSweep(data, replace(required, scales=()).model(1, FULL), seed)
    for item in sweep.run(ks, families, until=0.45 if has_variants else 1):
        if not isinstance(item, ModelOptimum):
            yield item
        elif not required.scales:
            yield tuple(preferred(sweep.optima.values()))
    if not has_variants:
        return tuple(preferred(sweep.optima.values()))
    variants = VariantSearch(sweep, required, ks, families)
    for item in variants.run(explore):
        yield tuple(preferred(variants.optima.values())) if isinstance(item, ModelOptimum) else item
    return tuple(preferred(variants.optima.values()))

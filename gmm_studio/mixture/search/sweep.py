"""The search over models. Find makes a light one, and the comparison by BIC a thorough one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from gmm_studio.mixture.families import FULL, TIED, Family
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.brief import SampleOptimum, best_from
from gmm_studio.mixture.search.moves import grown
from gmm_studio.mixture.search.multistart import Round
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.search.starts import cloud_of, from_cuts, telling_lines, varied
from gmm_studio.work import Work

LEAST_STARTS = 6
CUT_STARTS = 4
FOLLOWERS_GROWN_STARTS = 2
IN_REACH = 30  # a model with no hope of coming this near the best BIC is given up after a few iterations
IMPROVEMENT = 0.01  # in log-likelihood; less is the same optimum again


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

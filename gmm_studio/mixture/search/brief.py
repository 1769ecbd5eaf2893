"""A brief search of one model on a sample. Whatever tries many models is made of these."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.mixture.criteria import Criteria, icl_charge
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.em.steps import expect
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.multistart import ModelOptimum, MultiStart, Optimum, Round
from gmm_studio.mixture.search.optima import restored
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.terms.measurements import moments
from gmm_studio.work import Work

OWN_SHAPE = 0.98  # a start for another family keeps a little of its old covariances, so that none is flat
ROUGH = 0.01  # the tolerance of scales while models are compared
ITERATIONS_PER_SCALE_STEP = 4


@dataclass(frozen=True, eq=False)
class SampleOptimum:
    """A model's optimum, with the sample on the scales that it ended on."""

    model: Model
    rows: Observations
    optimum: Optimum

    @property
    def mixture(self) -> Mixture:
        return self.optimum.final

    @property
    def original(self) -> float:
        """The log-likelihood of the recorded values."""
        return self.optimum.log_likelihood + self.rows.log_jacobian

    @property
    def bic(self) -> float:
        """On the sample; infinite if it collapsed."""
        return math.inf if self.optimum.degenerate else self.model.bic_charge(self.rows) - 2 * self.original

    def on(self, rows: Observations) -> Mixture:
        """On the scales of these rows."""
        return self.mixture.on_scales(self.rows.transforms, rows.transforms)

    def with_own_shapes(self) -> Mixture:
        """Its components with the covariances of their own rows, as a start for any other family."""
        if self.rows.roles.move_the_values or not self.rows.d:
            return self.mixture
        batch = self.mixture.as_batch()
        sizes, _, means, scatter = (part[0] for part in moments(batch, expect(self.rows, batch), self.rows.stats))
        blend = OWN_SHAPE * scatter / sizes[:, None, None] + (1 - OWN_SHAPE) * self.mixture.covariances
        own = replace(self.mixture, means=means, covariances=blend).floored(self.rows.stats.floor)
        return own.with_relative_weights(sizes)


def best_from(
    rows: Observations,
    starts: Batch,
    model: Model,
    rounds: Sequence[Round],
    needed: float = -np.inf,
    scale_steps: int = 8,
) -> Work[SampleOptimum]:
    """The starts race on the rows' scales, and the winner's are then fitted. `needed` is as for `winner`."""
    end = yield from MultiStart(rows, starts, model).winner(rounds, needed)
    if end.degenerate or not model.scales or not scale_steps:
        return SampleOptimum(model, rows, end)
    scaled = yield from fit_scales(rows, end.final, model, ROUGH, ITERATIONS_PER_SCALE_STEP, scale_steps)
    optimum = Optimum(
        start=end.start.on_scales(rows.transforms, scaled.data.transforms),
        final=scaled.mixture,
        log_likelihood=scaled.log_likelihood,
        degenerate=is_degenerate(scaled.mixture, model.family, scaled.data),
    )
    return SampleOptimum(model, scaled.data, optimum)


def for_every_row(sample: SearchSample, found: SampleOptimum, iterations: int) -> Work[ModelOptimum]:
    """In the data's order of columns, and scored on every row. ICL's charge is estimated from the sample."""
    model = found.model.with_columns_at(np.argsort(sample.columns))
    data = sample.on_scales_of(found.rows)
    optimum = yield from restored(sample, data, found.optimum, model, iterations)
    certainty = posterior(found.mixture, found.rows)[0].max(0)
    charge = icl_charge(certainty, found.rows) * data.total / found.rows.total
    scores = Criteria.of(optimum.log_likelihood, model.free_parameters(data.d), data.total, charge)
    return ModelOptimum.of(optimum, model, scores, data.transforms, data.log_jacobian)

"""Whether the shares differ: between the levels of a split, or along the adjusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.mixture.analysis.diagnostics import Diagnostics
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.optima import search_optima
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS
from gmm_studio.mixture.status import Status, Task
from gmm_studio.stats.proportions import homogeneity
from gmm_studio.work import Work, reported

POOLED_FIT = 1e-3, 2_000  # the tolerance, and the most iterations
STARTS = 12


@dataclass(frozen=True)
class EqualShares:
    """The test of one set of weights for all the levels: by the likelihood ratio, or with survey weights the score."""

    statistic: float
    freedom: int
    p_value: float

    @staticmethod
    def of(fit: Fit) -> "Work[EqualShares | None]":
        """None if there is nothing to test. The mixture is refitted with one set of weights, and its scales free."""
        from scipy.special import chdtrc

        model = fit.model
        strata = fit.data.strata
        if not strata or model.levels == 1 or not model.free_weights or not fit.converged:
            return None
        start = fit.mixture.with_parameters(
            priors=np.vstack([fit.mixture.class_weights, fit.mixture.priors[model.levels :]])
        )
        null = replace(model, levels=1)
        pooled = yield from fit_scales(replace(fit.data, strata=strata.pooled()), start, null, *POOLED_FIT)
        if fit.data.stats.weighted:  # their likelihood ratio is not χ²
            free = np.flatnonzero(~strata.is_anchored)
            rows = pooled.data.take(free)
            statistic = homogeneity(
                posterior(pooled.mixture, rows)[0], rows.row_counts, strata.codes[free], model.levels
            )
        else:
            statistic = max(2 * (fit.log_likelihood_original - pooled.original), 0.0)
        freedom = model.free_weights - null.free_weights
        return EqualShares(statistic, freedom, float(chdtrc(freedom, statistic)))


def with_shares_moving_if_better(data: Observations, model: Model, ks: Sequence[int], seed: int) -> Work[Observations]:
    """By BIC, at the best of these numbers of components."""
    sample = data.thinned(SAMPLE_ROWS)
    fits = []
    for k in ks:
        for moving in (False, True)[: 1 + (k > 1)]:
            rows = sample.with_moving_shares(moving)
            own = replace(model, k=k, scales=()).over(rows)
            best = (yield from reported(search_optima(rows, own, seed, starts=STARTS), Status(Task.VARIANTS))).optima[0]
            if not best.degenerate:
                fits.append(Fit.unmoved(rows, own, best.final))
    first = min(fits, key=lambda fit: fit.model.bic_charge(sample) - 2 * fit.log_likelihood, default=None)
    # Such shares can also join straight lines into one bent trend, which is no mixture.
    moving = first is not None and first.data.roles.move_the_shares and Diagnostics(first).curved_adjuster() is None
    return data.with_moving_shares(moving)

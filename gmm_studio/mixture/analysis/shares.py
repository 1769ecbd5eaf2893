"""The test of whether the levels of a split have the same shares."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.fit import Fit
from gmm_studio.stats.proportions import homogeneity
from gmm_studio.work import Work

POOLED_FIT = 1e-3, 2_000  # the tolerance, and the most iterations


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

"""Shares: an interval for a counted one, and the test of whether the levels of a split have the same."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.em.loop import Stopping, last_step
from gmm_studio.mixture.fitting import Fit
from gmm_studio.work import Work

Z_95 = 1.959963984540054
POOLED_FIT = Stopping(tolerance=1e-4, cap=2_000)


def wilson_interval(shares: Any, rows: Any) -> Array:
    """Wilson's (1927) 95% interval (..., 2) for shares that were counted among this many rows."""
    pull = Z_95**2 / rows
    middle = (shares + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * np.maximum(shares * (1 - shares), 0) + pull**2 / 4) / (1 + pull)
    return np.stack([middle - reach, middle + reach], -1).clip(0, 1)


@dataclass(frozen=True)
class EqualShares:
    """The likelihood-ratio test of one set of weights for all the levels."""

    statistic: float
    freedom: int
    p_value: float


def equal_shares(fit: Fit) -> Work[EqualShares | None]:
    """None if there is nothing to test. The mixture is fitted again under one set of weights, on the same scales."""
    from scipy.special import chdtrc

    model = fit.model
    if not fit.data.strata or model.levels == 1 or not model.free_weights or not fit.converged:
        return None
    pooled = replace(fit.data, strata=fit.data.strata.pooled())
    start = replace(fit.mixture, priors=np.vstack([fit.mixture.class_weights, fit.mixture.priors[model.levels :]]))
    null = replace(model, levels=1)
    step = yield from last_step(pooled, start, null, POOLED_FIT)
    statistic = max(2 * (fit.log_likelihood - step.log_likelihood), 0.0)
    freedom = model.free_weights - null.free_weights
    return EqualShares(statistic, freedom, float(chdtrc(freedom, statistic)))

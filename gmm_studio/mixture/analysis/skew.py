"""Whether one population, skewed or along a curve, explains the data as well as a fit does."""

import math

import numpy as np

from gmm_studio.mixture.criteria import CLOSE
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.grouping.one_shape import about_trends, normal_score, skewness, straightened
from gmm_studio.mixture.model import Model

LEAST_SKEWNESS = 0.5
SKEWNESS_BY_CHANCE = 7  # over √n: about three standard errors
MOST_ROWS_TRIED = 5_000


def skewed_columns(fit: Fit, optima: list[int]) -> list[int]:
    """The columns whose straightening lets a single normal group match the mixture's BIC; empty if none do."""
    sample = fit.data.thinned(MOST_ROWS_TRIED)
    sample = sample.take(np.flatnonzero(~np.isnan(sample.values).any(0)))
    d = sample.d
    if sample.rows < 3 * d + 10:
        return []
    counts = sample.row_counts
    least = max(LEAST_SKEWNESS, SKEWNESS_BY_CHANCE / math.sqrt(sample.total))
    skewed = [column for column in optima if skewness(sample.values[column], counts) > least]
    if not skewed:
        return []
    straight = sample.values.copy()
    log_jacobian = 0.0
    for column in skewed:
        straight[column], stretch = straightened(sample.values[column], counts)
        log_jacobian += stretch
    lead = score_of(sample, fit.mixture) - normal_score(straight, counts) - log_jacobian
    extra_parameters = fit.free_parameters - Model(1, FULL).free_parameters(d) - len(skewed)
    return skewed if 2 * lead < max(extra_parameters, 0) * math.log(sample.total) else []


def curved_adjuster(fit: Fit) -> int | None:
    """The place among the adjusters of one along which a single curved population clearly has the better BIC."""
    if not fit.model.adjusters or fit.model.errors or fit.model.added:
        return None
    sample = fit.data.thinned(MOST_ROWS_TRIED)
    sample = sample.take(np.flatnonzero(~(np.isnan(sample.values) | sample.is_interval).any(0)))
    if sample.rows < 3 * sample.d + 20:
        return None
    extra_parameters = fit.free_parameters - Model(1, FULL).over(sample).free_parameters(sample.d)
    own = score_of(sample, fit.mixture) - max(extra_parameters, 0) * math.log(sample.total) / 2
    trends = about_trends(sample.values, sample.row_counts, sample.design[1:])
    return max((place for place in trends if 2 * (trends[place] - own) > CLOSE), key=trends.__getitem__, default=None)

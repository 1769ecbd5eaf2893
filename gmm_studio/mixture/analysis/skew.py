"""Whether one skewed population explains the data as well as several groups do."""

import math
from collections.abc import Sequence

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.distribution import log_peak
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.families import FULL
from gmm_studio.mixture.fitting import Fit
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.transforms import Transform

POWERS = np.array([-1, -0.5, -0.25, 0, 0.15, 0.33, 0.5])
SHIFTS = 0.05, 0.3  # how far below the least value the origin is put, against that value's way to the median
LEAST_SKEWNESS = 0.5
SKEWNESS_BY_CHANCE = 7  # over √n: about three standard errors
MOST_ROWS_TRIED = 5_000
LONGER_SIDE = 1.3  # times the shorter; that is a skewness of about 0.5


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


def skewness(column: Array, counts: Array) -> float:
    offsets = column - np.average(column, weights=counts)
    offsets /= np.abs(offsets).max() or 1
    return np.average(offsets**3, weights=counts) / (np.average(offsets**2, weights=counts) ** 1.5 or 1)


def straightened(column: Array, counts: Array) -> tuple[Array, float]:
    """The best shifted Box–Cox transform (N), and the log of its Jacobian."""
    low = column.min()
    reach = np.median(column) - low or np.ptp(column)
    shifts = [share * reach - low for share in SHIFTS]
    options = []
    for shift in [0.0, *shifts] if low > 0 else shifts:
        logs = np.log(column + shift)
        middle = np.average(logs, weights=counts)
        for power in POWERS:
            bent = np.expm1(power * (logs - middle)) / power if power else logs
            options.append((bent, -middle * counts.sum()))
    return max(options, key=lambda option: normal_score(option[0][None], counts) + option[1])


def normal_score(values: Array, counts: Array) -> float:
    """The log-likelihood of the best single normal for the values (D, N)."""
    d = len(values)
    covariance = np.atleast_2d(np.cov(values, aweights=counts, bias=True))
    return counts.sum() * (log_peak(d, None) - (np.linalg.slogdet(covariance)[1] + d) / 2)


def skewed_groups(grouped: GroupedMixture, transforms: Sequence[Transform]) -> Array:
    """(G): whether, in some column as recorded, one side of the middle 90% of a group is clearly the longer."""
    skewed = np.zeros(grouped.count, bool)
    for column, transform in enumerate(transforms):
        low, middle, high = transform.inverse(grouped.quantiles(column, np.array([0.05, 0.5, 0.95]))).T
        sides = np.stack([high - middle, middle - low])
        skewed |= sides.max(0) > LONGER_SIDE * sides.min(0)
    return skewed

"""Whether one skewed population explains the data as well as several groups do."""

import math

import numpy as np

from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.model import LOG_2PI, Array, Mixture
from gmm_studio.mixture.observations import Observations

POWERS = np.array([-1, -0.5, -0.25, 0, 0.15, 0.33, 0.5])


def skewed_columns(data: Observations, fit: Mixture, parameters: int, candidates: list[int]) -> list[int]:
    """The columns whose straightening lets a single normal group match the mixture's BIC; empty if none do."""
    rows = np.arange(0, data.rows, max(1, data.rows // 5_000))
    rows = rows[~np.isnan(data.values[:, rows]).any(0)]
    values = data.values[:, rows]
    weights = data.weights[rows]
    total = weights.sum()
    if len(rows) < 3 * fit.d + 10:
        return []
    skewed = [column for column in candidates if _skewness(values[column], weights) > max(0.5, 7 / math.sqrt(total))]
    if not skewed:
        return []
    straight = values.copy()
    jacobian = 0.0
    for column in skewed:
        straight[column], stretch = _straightened(values[column], weights)
        jacobian += stretch
    single = _normal_score(straight, weights) + jacobian
    extra = parameters - fit.d * (fit.d + 3) / 2 - len(skewed)
    mixture = posterior(fit, values)[1] @ weights
    return skewed if 2 * (mixture - single) < max(extra, 0) * math.log(total) else []


def _skewness(column: Array, weights: Array) -> float:
    offsets = column - np.average(column, weights=weights)
    offsets /= np.abs(offsets).max() or 1
    return np.average(offsets**3, weights=weights) / (np.average(offsets**2, weights=weights) ** 1.5 or 1)


def _straightened(column: Array, weights: Array) -> tuple[Array, float]:
    """The best Box-Cox transform, and the log of its Jacobian."""
    low = column.min()
    shifts = [0.0] * bool(low > 0) + [
        share * (np.median(column) - low or np.ptp(column)) - low for share in (0.05, 0.3)
    ]
    options = []
    for shift in shifts:
        logs = np.log(column + shift)
        middle = np.average(logs, weights=weights)
        for power in POWERS:
            bent = np.expm1(power * (logs - middle)) / power if power else logs
            options.append((bent, -middle * weights.sum()))
    return max(options, key=lambda option: _normal_score(option[0][None], weights) + option[1])


def _normal_score(values: Array, weights: Array) -> float:
    covariance = np.atleast_2d(np.cov(values, aweights=weights, bias=True))
    return -weights.sum() * (np.linalg.slogdet(covariance)[1] + len(values) * (LOG_2PI + 1)) / 2

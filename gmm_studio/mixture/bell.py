"""The shape of one bell: normal, or Student t with `tails` degrees of freedom. No other module knows its formula.

A bell's log density is `log_peak` − ½ log |Σ| + `log_falloff` of the squared Mahalanobis distance.
"""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.random import Generator

from gmm_studio.mixture.arrays import Array

LOG_2PI = math.log(2 * math.pi)
LEAST_TAILS = 1.0  # Cauchy; below it a bell on a few tied rows beats any real fit
MOST_TAILS = 200.0  # no table tells this from a normal
_log_gamma = np.vectorize(math.lgamma, otypes=[float])  # scipy takes a third of a second to import
_erfc = np.vectorize(math.erfc, otypes=[float])


def log_peak(d: int, tails: Any) -> Any:
    """The log density at the centre of a standard bell in d columns, shaped like `tails`."""
    if tails is None:
        return -d * LOG_2PI / 2
    return _log_gamma((tails + d) / 2) - _log_gamma(tails / 2) - d * np.log(tails * np.pi) / 2


def log_falloff(distances: Array, d: int, tails: Any) -> Array:
    """How far below its peak the log density is at these squared distances."""
    if tails is None:
        return distances * -0.5
    return np.log1p(distances / tails) * (-(tails + d) / 2)


def row_weights(distances: Array, d: int, tails: Any) -> Array:
    """How much a row at each squared distance counts towards a t bell's mean and matrix. Far rows count little."""
    return (tails + d) / (tails + distances)


def tails_score(falloff: Array, weights: Array, d: int, tails: Array) -> Array:
    """The derivative of each row's log density by log ν, from its `log_falloff` and its `row_weights`."""
    nudge = 1e-4
    peak_slope = (log_peak(d, tails * (1 + nudge)) - log_peak(d, tails * (1 - nudge))) / (2 * nudge)
    score = falloff * (tails / (tails + d))
    score -= weights * (tails / 2)
    score += peak_slope + (tails + d) / 2
    return score


def radius(share: float, tails: float | None = None) -> float:
    """The Mahalanobis radius that holds this share of a bell on a plane."""
    if tails is None:
        return math.sqrt(-2 * math.log(1 - share))
    return math.sqrt(tails * ((1 - share) ** (-2 / tails) - 1))


def standard_cdf(z: Array, tails: float | None) -> Array:
    """The share of a standard bell on a line that lies below each z."""
    if tails is None:
        return _erfc(-z / math.sqrt(2)) / 2
    from scipy.special import stdtr

    return stdtr(tails, z)


def standard_quantiles(levels: Array, tails: float | None) -> Array:
    """The inverse of `standard_cdf`."""
    if tails is None:
        return np.vectorize(NormalDist().inv_cdf, otypes=[float])(levels)
    from scipy.special import stdtrit

    return stdtrit(tails, levels)


def standard_draws(d: int, rows: int, tails: float | None, rng: Generator) -> Array:
    """Random values (D, rows) from a standard bell."""
    values = rng.standard_normal((d, rows))
    return values if tails is None else values / np.sqrt(rng.chisquare(tails, rows) / tails)

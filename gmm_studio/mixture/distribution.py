"""The shape of one component: normal, or Student t with `tails` degrees of freedom. No other module knows its formula.

A component's log density is `log_peak` − ½ log |Σ| + `log_falloff` of the squared Mahalanobis distance.
"""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from gmm_studio.arrays import Array, diagonal

LOG_2PI = math.log(2 * math.pi)
LEAST_TAILS = 1.0  # Cauchy; below it a component on a few tied rows beats any real fit
MOST_TAILS = 200.0  # no table tells this from a normal
TINY = 1e-300
FAR = 1e50  # stands for an open end, where infinity times a density of 0 would give NaN
_log_gamma = np.vectorize(math.lgamma, otypes=[float])  # scipy takes a third of a second to import
_erfc = np.vectorize(math.erfc, otypes=[float])


def log_peak(d: int, tails: Any) -> Any:
    """The log density at the centre of a standard component in d columns, shaped like `tails`."""
    if tails is None:
        return -d * LOG_2PI / 2
    return _log_gamma((tails + d) / 2) - _log_gamma(tails / 2) - d * np.log(tails * np.pi) / 2


def log_heights(whiten: Array, tails: Any) -> Array:
    """(..., K): each component's log density at its centre, from its whitening (..., K, D, D)."""
    return np.log(diagonal(whiten)).sum(-1) + np.asarray(log_peak(whiten.shape[-1], tails))[..., None]


def log_falloff(distances: Array, d: int, tails: Any) -> Array:
    """How far below its peak the log density is at these squared distances."""
    if tails is None:
        return distances * -0.5
    return np.log1p(distances / tails) * (-(tails + d) / 2)


def row_weights(distances: Array, d: int, tails: Any) -> Array:
    """How much a row at each squared distance counts towards a t component's mean and matrix. Far rows count little."""
    return (tails + d) / (tails + distances)


def tails_score(falloff: Array, weights: Array, d: int, tails: Array) -> Array:
    """The derivative of each row's log density by log ν, from its `log_falloff` and its `row_weights`."""
    nudge = 1e-4
    peak_slope = (log_peak(d, tails * (1 + nudge)) - log_peak(d, tails * (1 - nudge))) / (2 * nudge)
    score = falloff * (tails / (tails + d))
    score -= weights * (tails / 2)
    score += peak_slope + (tails + d) / 2
    return score


def radius(share: float, tails: float | None = None, d: int = 2) -> float:
    """The Mahalanobis radius that holds this share of a component on a plane, or on a line."""
    if d == 1:
        return float(standard_quantiles(np.array((1 + share) / 2), tails))
    if tails is None:
        return math.sqrt(-2 * math.log(1 - share))
    return math.sqrt(tails * ((1 - share) ** (-2 / tails) - 1))


def standard_cdf(z: Array, tails: float | None) -> Array:
    """The share of a standard component on a line that lies below each z."""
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
    """Random values (D, rows) from a standard component."""
    values = rng.standard_normal((d, rows))
    return values if tails is None else values / np.sqrt(rng.chisquare(tails, rows) / tails)


class Truncated(NamedTuple):
    """A standard component on a line, between two ends. With heavy tails, its values count with their `row_weights`."""

    log_share: Array
    weight: Any  # their mean weight, against that of the whole component
    mean: Array
    variance: Array  # the weighted sum of squares about that mean, for each value


def log_share_between(low: Array, high: Array, tails: Any) -> Array:
    """The log of a standard component's share between the ends, with its digits kept far out in either tail."""
    from scipy.special import log_ndtr, stdtr

    ends = np.where(low > -high, (-high, -low), (low, high))
    below, above = log_ndtr(ends) if tails is None else np.log(np.maximum(stdtr(tails, ends), TINY))
    return above + np.log(np.maximum(-np.expm1(below - above), TINY))


def truncated(low: Array, high: Array, tails: Any) -> Truncated:
    log_share = log_share_between(low, high, tails)
    ends = np.stack([low, high]).clip(-FAR, FAR)
    heights = np.exp(np.minimum(log_peak(1, tails) + log_falloff(ends**2, 1, tails) - log_share, math.log(FAR)))
    weight = 1.0
    if tails is not None:
        stretch = np.sqrt(1 + 2 / tails)
        weight = np.exp(log_share_between(low * stretch, high * stretch, tails + 2) - log_share).clip(1e-12, 2)
    mean = ((heights[0] - heights[1]) / weight).clip(*ends)
    variance = 1 + ends[0] * heights[0] - ends[1] * heights[1] - weight * mean**2
    return Truncated(log_share, weight, mean, variance.clip(1e-12, 1 if tails is None else 1 + tails))

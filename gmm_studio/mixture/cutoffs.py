"""With one column: where the winning component changes, and what a threshold costs."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gmm_studio.mixture.density import log_weighted, responsibilities
from gmm_studio.mixture.model import Array, Mixture


@dataclass(frozen=True)
class Cutoff:
    value: float
    below: int  # the component that wins just below it
    above: int


@dataclass(frozen=True)
class Costs:
    """What the model expects of the rule "above the threshold is the upper group"."""

    sensitivity: float
    specificity: float
    error_rate: float


def cutoffs(mixture: Mixture, low: float, high: float) -> list[Cutoff]:
    roots = {x for pair in combinations(range(mixture.k), 2) for x in _crossings(mixture[list(pair)]) if low < x < high}
    edges = np.array([low, *sorted(roots), high])
    winners = log_weighted(mixture, (edges[None, 1:] + edges[None, :-1]) / 2).argmax(0).tolist()
    return [
        Cutoff(float(x), below, above) for x, below, above in zip(edges[1:], winners, winners[1:]) if below != above
    ]


def _crossings(pair: Mixture) -> list[float]:
    """Solved in the first component's own units, so that a large offset costs no digits."""
    (mean, other) = pair.means[:, 0]
    (spread, width) = pair.spreads[:, 0]
    shift = (other - mean) / spread
    ratio = (spread / width) ** 2
    odds = math.log(pair.weights[0]) - math.log(pair.weights[1])
    a = ratio - 1
    b = -2 * ratio * shift
    c = ratio * shift**2 + 2 * odds - math.log(ratio)
    discriminant = b * b - 4 * a * c
    if discriminant <= 0:
        return []
    q = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
    return [mean + spread * z for z in ([c / q, q / a] if a else [c / q])]


def shares_below(mixture: Mixture, values: Array) -> Array:
    """Each component's distribution function, (K, N)."""
    z = (values - mixture.means) / mixture.spreads
    return np.vectorize(math.erfc, otypes=[float])(-z / math.sqrt(2)) / 2


def costs(mixture: Mixture, cutoff: Cutoff, threshold: float) -> Costs:
    """The upper group is every component whose mean is past the lower mean of the two that meet at the cut-off."""
    means = mixture.means[:, 0]
    upper = means > min(means[cutoff.below], means[cutoff.above])
    if not upper.any():
        upper = np.arange(mixture.k) == cutoff.above
    below = mixture.weights * shares_below(mixture, np.array([threshold]))[:, 0]
    positive = mixture.weights[upper].sum()
    negative = mixture.weights[~upper].sum()
    missed = below[upper].sum()
    alarms = negative - below[~upper].sum()
    return Costs(float(1 - missed / positive), float(1 - alarms / negative), float(missed + alarms))


def grey_zone(mixture: Mixture, cutoff: Cutoff, certainty: float, low: float, high: float) -> tuple[float, float]:
    """The stretch about a cut-off, within the range, in which no component reaches the certainty."""

    def edge(limit: float) -> float:
        near = cutoff.value
        far = limit
        for _ in range(5):
            places = np.linspace(near, far, 400)
            sure = np.flatnonzero(responsibilities(mixture, places[None]).max(0) >= certainty)
            if not len(sure):
                break
            near = places[max(sure[0] - 1, 0)]
            far = places[sure[0]]
        return float(far)

    return edge(low), edge(high)

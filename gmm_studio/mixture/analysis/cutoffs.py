"""With one column: where the winning group changes, and what a threshold costs. The background takes no part."""

import math
from dataclasses import dataclass, field
from itertools import combinations, pairwise

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture

PLACES_PER_COMPONENT = 121
VANISHED = 1e-8  # a smaller share is on its way to 0, and its border only tells when EM stopped
SECTIONS = 64  # each pass narrows a crossing by this factor


@dataclass(frozen=True)
class Costs:
    """What the model expects of the rule "above the threshold is the upper group"."""

    sensitivity: float
    specificity: float
    error_rate: float


@dataclass(frozen=True)
class Cutoff:
    """A value at which the most probable group changes."""

    value: float
    below: int  # the group that wins just below it
    above: int
    rising: bool  # whether the group above it has the higher centre; if not, a wide group is winning in a far tail
    grouped: GroupedMixture = field(compare=False, repr=False)  # without any background

    def costs(self, threshold: float) -> Costs | None:
        """The upper group is every group above the one that wins below it. A far-tail crossing has no costs."""
        if not self.rising:
            return None
        grouped = self.grouped
        centres = grouped.centres[:, 0]
        upper = centres > centres[self.below]
        below = grouped.shares * grouped.cdf(0, np.array([threshold]))[:, 0]
        positive = grouped.shares[upper].sum()
        negative = grouped.shares[~upper].sum()
        missed = below[upper].sum()
        false_alarms = negative - below[~upper].sum()
        return Costs(float(1 - missed / positive), float(1 - false_alarms / negative), float(missed + false_alarms))

    def grey_zone(self, certainty: float, low: float, high: float) -> tuple[float, float]:
        """The stretch about it, within the range, in which no group reaches the certainty."""

        def edge(limit: float) -> float:
            near = self.value
            far = limit
            for _ in range(5):
                places = np.linspace(near, far, 400)
                sure = np.flatnonzero(self.grouped.posterior_at(places[None])[0].max(0) >= certainty)
                if not len(sure):
                    break
                near = places[max(sure[0] - 1, 0)]
                far = places[sure[0]]
            return float(far)

        return edge(low), edge(high)

    @staticmethod
    def within(grouped: GroupedMixture, data: Observations) -> "list[Cutoff]":
        """At the adjusters' means. There are none where a label rests on more than the one adjusted value."""
        return Cutoff.between(grouped, *data.limits[:, 0]) if data.d == 1 and data.roles.have_one_border else []

    @staticmethod
    def between(grouped: GroupedMixture, low: float, high: float) -> "list[Cutoff]":
        grouped = grouped.without_background()
        mixture = grouped.mixture
        if mixture.is_plain and not grouped.has_joins:
            roots = {
                x for pair in combinations(range(mixture.k), 2) for x in _normal_crossings(mixture.components(pair))
            }
        else:
            roots = set(_crossings(grouped, low, high))
        edges = np.array([low, *sorted(x for x in roots if low < x < high), high])
        winners = _winners(grouped, (edges[1:] + edges[:-1]) / 2).tolist()
        centres = grouped.centres[:, 0]
        return [
            Cutoff(float(x), below, above, bool(centres[below] < centres[above]), grouped)
            for x, (below, above) in zip(edges[1:], pairwise(winners))
            if below != above and grouped.shares[[below, above]].min() > VANISHED
        ]


def _winners(grouped: GroupedMixture, places: Array) -> Array:
    return grouped.log_densities(places[None]).argmax(0)


def _normal_crossings(pair: Mixture) -> list[float]:
    """Solved in the first component's own units, so that a large offset costs no digits."""
    mean, other_mean = pair.means[:, 0]
    spread, other_spread = pair.spreads[:, 0]
    shift = (other_mean - mean) / spread
    ratio = (spread / other_spread) ** 2
    log_odds = math.log(pair.weights[0]) - math.log(pair.weights[1])
    a = ratio - 1
    b = -2 * ratio * shift
    c = ratio * shift**2 + 2 * log_odds - math.log(ratio)
    discriminant = b * b - 4 * a * c
    if discriminant <= 0:
        return []
    q = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
    return [mean + spread * z for z in ([c / q, q / a] if a else [c / q])]


def _crossings(grouped: GroupedMixture, low: float, high: float) -> list[float]:
    """Each change of winner on a grid, narrowed down."""
    places = np.union1d(grouped.telling_places(0, PLACES_PER_COMPONENT).clip(low, high), np.linspace(low, high, 200))
    for _ in range(5):
        changes = np.flatnonzero(np.diff(_winners(grouped, places)))
        if not len(changes):
            return []
        before = places[changes]
        after = places[changes + 1]
        places = np.linspace(before, after, SECTIONS + 1).T.ravel()
    return ((before + after) / 2).tolist()

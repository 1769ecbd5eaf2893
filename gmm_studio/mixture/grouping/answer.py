"""The first answer, and how sure it is.

Each grouping has a chance that all its groups are real, from a weighted sum of its evidence. The answer is the finest
grouping that is real, so a number's chance is that its grouping is real and that no finer one is.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.assets import asset
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.grouping.evidence import Evidence, shows_in_the_values
from gmm_studio.mixture.grouping.grouping import Grouping
from gmm_studio.mixture.grouping.survey import survey_rows
from gmm_studio.mixture.observations import Observations

CLEAR = 0.85  # of the first answer's chance
LIKELY = 0.55
MUCH_OVERLAP = 2.0  # SDs apart, which leaves no dip. One group is clear only where groups this near would have shown
DISTANCES = np.arange(10, 81) / 10  # in SDs


@dataclass(frozen=True)
class Weights:
    """`bench weights` fits these, and writes them to `resources/find.json`."""

    merit: dict[str, float]  # of parts of the Evidence, for choosing among the proposals of one number
    score: dict[str, float]  # and for the log odds that all of the groups are real
    base: float
    reach: float  # Find sees two groups four times in five where they gain this much of what BIC charges

    @staticmethod
    @cache
    def fitted() -> "Weights":
        return Weights(**json.loads(asset("find.json").read_text("utf-8")))

    def merits(self, evidence: Evidence) -> Array:
        """(proposals), adding up to 1."""
        odds = np.exp(sum(weight * getattr(evidence, name) for name, weight in self.merit.items()))
        return odds / odds.sum()

    def features(self, evidence: Evidence) -> Array:
        """Those of the score. Each is averaged over the proposals by merit, which steadies it against the seed."""
        merits = self.merits(evidence)
        return np.array([np.sum(merits * getattr(evidence, name)) for name in self.score])

    def chances(self, evidence: Mapping[int, Evidence], least: int) -> dict[int, float]:
        """Of each number of groups. The least is what is left if no other is real."""
        weights = list(self.score.values())
        found = {}
        none_finer = 1.0
        for count in sorted(evidence, reverse=True):
            is_real = (1 + math.tanh((self.base + self.features(evidence[count]) @ weights) / 2)) / 2
            found[count] = none_finer * is_real
            none_finer *= 1 - is_real
        return found | {least: none_finer}


def gain_against_charge(rows: float, d: int, distances: Array) -> Array:
    """What two equal groups this many SDs apart gain over one normal, against what BIC charges for the second."""
    z = np.linspace(-6, 6, 121)
    half = distances[:, None] / 2
    places = z + half
    as_two = np.logaddexp(-(z**2) / 2, -((places + half) ** 2) / 2) - math.log(2)
    as_one = -(places**2 / (1 + half**2) + np.log1p(half**2)) / 2
    return rows * np.average(as_two - as_one, 1, np.exp(-(z**2) / 2)) / ((d + 1) * math.log(rows) / 2)


def hiding_distance(data: Observations) -> float | None:
    """In SDs: how far apart two equal groups must be for as many rows to show them four times in five."""
    if not shows_in_the_values(data) or data.roles.subjects:  # whose visits blur them further
        return None
    is_unseen = gain_against_charge(min(data.total, survey_rows(data.d)), data.d, DISTANCES) < Weights.fitted().reach
    return float(DISTANCES[is_unseen].max(initial=DISTANCES[0]))


class Confidence(StrEnum):
    """As the JSON result spells it."""

    CLEAR = "clear"
    LIKELY = "likely"
    UNCLEAR = "unclear"

    @staticmethod
    def of(groupings: Sequence[Grouping], data: Observations) -> "Confidence | None":
        """Of the first. None for those of an older project, which measured no chances."""
        first = groupings[0]
        if first.chance is None or not first.stability:
            return None
        if first.is_like_a_trait:
            return Confidence.UNCLEAR
        is_steady = first.is_stable and not finer_grouping(groupings)
        if first.count == 1:
            is_steady = not two_fit_better(groupings) and (hiding_distance(data) or math.inf) <= MUCH_OVERLAP
        had_no_rival = first.count == min(grouping.count for grouping in groupings) > 1  # fewer were not allowed
        if first.chance >= CLEAR and is_steady and not had_no_rival:
            return Confidence.CLEAR
        return Confidence.LIKELY if first.chance >= LIKELY else Confidence.UNCLEAR


def chances_by_bic(bics: Mapping[int, float]) -> dict[int, float]:
    """Where the groups do not show in the values alone. BIC is too sure, so its gaps are halved."""
    best = min(bics.values())
    odds = {count: math.exp((best - bic) / 4) if bic > best else 1.0 for count, bic in bics.items()}
    return {count: own / sum(odds.values()) for count, own in odds.items()}


def middle_of(chances: Mapping[int, float]) -> int:
    """The finest number that is more likely real than not, unless other groups are twice as likely as it.

    One group so wins only against all the rest together.
    """
    counts = sorted(chances)
    middle = counts[int(np.searchsorted(np.cumsum([chances[count] for count in counts]), 0.5))]
    likeliest = max(counts[1:] or counts, key=chances.__getitem__)
    return likeliest if middle > counts[0] and chances[likeliest] > 2 * chances[middle] else middle


def finer_grouping(groupings: Sequence[Grouping]) -> Grouping | None:
    """The coarsest that splits the first answer further, is stable too, and fits clearly better."""
    first = groupings[0]
    needed = first.optimum.score() - Criteria.CLOSE
    finer = (own for own in groupings if own.count > first.count and own.is_stable and own.optimum.score() < needed)
    return min(finer, key=lambda own: own.count, default=None)


def two_fit_better(groupings: Sequence[Grouping]) -> bool:
    """Whether BIC prefers two groups to one, with whatever scale or tails suit one best."""
    scores = {grouping.count: grouping.optimum.score() for grouping in groupings}
    return 1 in scores and scores.get(2, math.inf) < scores[1]

"""The first answer, and how sure it is.

Each grouping has a chance that all its groups are real, from a weighted sum of its evidence. The answer is the finest
grouping that is real, so a number's chance is that its grouping is real and that no finer one is.
"""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum

from gmm_studio.mixture.grouping.evidence import Evidence
from gmm_studio.mixture.grouping.grouping import Grouping

# Rounded from a maximum-likelihood fit to tables of known groups; method.md says which. `whole` is raised from 0.76,
# so that one population along a sigmoid stays one group.
BASE = 3.45
WEIGHTS = Evidence(number=-2.5, gain=4.4, balance=2.1, confusion=-1.2, stability=3.2, pair=0.32, whole=0.9)
CLEAR = 0.85  # of the first answer's chance
LIKELY = 0.55


class Confidence(StrEnum):
    """As the JSON result spells it."""

    CLEAR = "clear"
    LIKELY = "likely"
    UNCLEAR = "unclear"

    @staticmethod
    def of(groupings: Sequence[Grouping]) -> "Confidence | None":
        """Of the first. None for those of an older project, which measured no chances."""
        first = groupings[0]
        if first.chance is None or not first.stability:
            return None
        if first.is_like_a_trait:
            return Confidence.UNCLEAR
        is_steady = not two_fit_better(groupings) if first.count == 1 else first.is_stable
        had_no_rival = first.count == min(grouping.count for grouping in groupings) > 1  # fewer were not allowed
        if first.chance >= CLEAR and is_steady and not had_no_rival:
            return Confidence.CLEAR
        return Confidence.LIKELY if first.chance >= LIKELY else Confidence.UNCLEAR


def chances(evidence: Mapping[int, Evidence | None]) -> dict[int, float]:
    """Of each number of groups. The least has no evidence, and is what is left if no other is real."""
    found = {}
    none_finer = 1.0
    for count in sorted(evidence, reverse=True):
        own = evidence[count]
        score = BASE + sum(weight * value for weight, value in zip(WEIGHTS, own)) if own is not None else math.inf
        is_real = (1 + math.tanh(score / 2)) / 2
        found[count] = none_finer * is_real
        none_finer *= 1 - is_real
    return found


def chances_by_bic(bics: Mapping[int, float]) -> dict[int, float]:
    """For classes of answers alone, which have no shape to mistake. BIC is too sure, so its gaps are halved."""
    best = min(bics.values())
    odds = {count: math.exp((best - bic) / 4) if bic > best else 1.0 for count, bic in bics.items()}
    return {count: own / sum(odds.values()) for count, own in odds.items()}


def two_fit_better(groupings: Sequence[Grouping]) -> bool:
    """Whether BIC prefers two groups to one, with whatever scale or tails suit one best."""
    scores = {grouping.count: grouping.optimum.score() for grouping in groupings}
    return 1 in scores and scores.get(2, math.inf) < scores[1]

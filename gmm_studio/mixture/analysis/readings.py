"""From the best models to groups: which components are groups of their own, and which only trace one odd shape."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

import numpy as np

from gmm_studio.arrays import whitening
from gmm_studio.mixture.analysis.hills import JUDGED_ROWS, Saddle, joining_order, saddles
from gmm_studio.mixture.analysis.one_shape import one_shape_bic
from gmm_studio.mixture.analysis.separation import bhattacharyya
from gmm_studio.mixture.criteria import CLOSE
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.grouped import GroupedMixture, Partition, joined, one_each
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.optimum import ModelOptimum
from gmm_studio.mixture.search.parts import preferred
from gmm_studio.work import finish

MOST_READINGS = 3
# A fit with this many components, this many of them on one hill, is tracing shapes that no one rival describes.
MANY_COMPONENTS = 6
TILING = 4
DEEP_DIP = 0.4  # of the lower peak
SET_OFF = 0.6  # of the shallowest way within
FEW_PAST_A_LIMIT = 0.03  # of a hill's rows; with more, too little of its shape can be seen
CONCENTRIC = 1.0  # the distance between two centres, in the components' mean spread, below which they share a centre
ALIKE = 0.5  # Bhattacharyya; a core and a halo five times as wide


class Basis(StrEnum):
    """What a reading's groups are."""

    BELLS = "bells"  # the best model's, one each
    SHAPES = "shapes"  # those components, joined where they trace one shape
    HILLS = "hills"  # those components, joined wherever there is no valley
    DISTINCT = "distinct"  # the components of ICL's choice, which charges for overlap
    RIVAL = "rival"  # the components of a model that is too close to rule out


@dataclass(frozen=True, eq=False)
class Reading:
    """One answer to how many groups there are."""

    basis: Basis
    optimum: ModelOptimum
    partition: Partition
    hills: int  # how many hills the candidate's components make

    @property
    def count(self) -> int:
        return len(self.partition)


def readings(optima: Sequence[ModelOptimum], data: Observations) -> tuple[Reading, ...]:
    """Up to three with different numbers of groups, the likeliest first. The candidates come in order of preference."""
    usable = [one for one in optima if not one.degenerate] or list(optima[:1])
    sample = data.thinned(JUDGED_ROWS)

    def passes_of(optimum: ModelOptimum) -> list[Saddle]:
        return saddles(optimum.final, sample.rescaled(optimum.transforms))

    best = usable[0]
    passes = passes_of(best)
    hills = joining_order(best.k, passes)[-1]
    shapes = _shapes(best, passes, sample.rescaled(best.transforms))
    found: dict[int, Reading] = {}
    for partition in (shapes, hills, one_each(best.k)):
        basis = Basis.BELLS if len(partition) == best.k else Basis.HILLS if partition == hills else Basis.SHAPES
        found.setdefault(len(partition), Reading(basis, best, partition, len(hills)))
    rivals = [(Basis.RIVAL, one) for one in usable if one.score() < best.score() + CLOSE and best.k == len(shapes)]
    for basis, other in [*rivals, (Basis.DISTINCT, preferred(usable, "icl")[0])]:
        if other.k not in found and len(found) < MOST_READINGS:
            found[other.k] = Reading(basis, other, one_each(other.k), len(joining_order(other.k, passes_of(other))[-1]))
    return tuple(found.values())


def _shapes(optimum: ModelOptimum, passes: list[Saddle], rows: Observations) -> Partition:
    """The components, joined where they are one shape rather than several groups.

    Each hill is tried whole, and then the parts that it was joined from.
    """
    mixture = optimum.final
    steps = joining_order(mixture.k, passes)
    if mixture.k >= MANY_COMPONENTS and max(map(len, steps[-1])) >= TILING:
        return steps[-1]
    winners = finish(GroupedMixture.of(mixture).classify(rows)).winners
    whole = ~np.isnan(rows.values).any(0)
    partition = steps[0]
    for saddle in passes:
        if _is_core_and_halo(mixture.components(saddle.components)):
            partition = joined(partition, saddle.components)
    for before, after in reversed(list(pairwise(steps))):
        (components,) = set(after) - set(before)
        is_joined = any(set(components) <= set(group) for group in partition)
        if is_joined or not (components in steps[-1] or _is_set_off(components, passes)):
            continue
        if _one_shape_will_do(optimum, components, rows.take(np.flatnonzero(np.isin(winners, components) & whole))):
            partition = joined(partition, components)
    return partition


def _is_core_and_halo(pair: Mixture) -> bool:
    """Components about one centre trace the tails of one group, unless they are normal and unlike, as in a cross."""
    gap = pair.means[1] - pair.means[0]
    distance = np.linalg.norm(whitening(pair.covariances.mean(0)) @ gap)
    return bool(distance < CONCENTRIC and (pair.tails is not None or bhattacharyya(pair) < ALIKE))


def _is_set_off(components: tuple[int, ...], passes: list[Saddle]) -> bool:
    """Part of a hill is a shape of its own only if the way out of it dips deeply, or far more than the ways within."""
    inside = [one.height for one in passes if set(one.components) <= set(components)]
    outward = [one.height for one in passes if len(set(one.components) & set(components)) == 1]
    return max(outward) < max(DEEP_DIP, SET_OFF * max(inside))


def _one_shape_will_do(optimum: ModelOptimum, components: tuple[int, ...], rows: Observations) -> bool:
    """Whether one population of a simple shape explains a hill's rows about as well as its components do."""
    d = rows.d
    past_a_limit = np.logical_or.reduce(rows.is_past_a_limit)
    if rows.total < 3 * d + 10 or past_a_limit @ rows.row_counts > FEW_PAST_A_LIMIT * rows.total:
        return False
    rows = rows.take(np.flatnonzero(~past_a_limit)).at_face_value  # the rivals know only numbers
    hill = GroupedMixture.of(optimum.final.components(components)).without_background().mixture
    one_component = Model(1, optimum.model.family)
    extra = replace(one_component, k=len(components)).free_parameters(d) - one_component.free_parameters(d)
    log_likelihood = score_of(rows, hill.with_relative_weights(hill.weights))
    bic = extra * math.log(rows.total) - 2 * log_likelihood
    return one_shape_bic(rows, optimum.model.heavy_tails) < bic + CLOSE

"""One of Find's answers, and how well it recurs under other models and in resampled rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.em.climb import Climb
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.grouping.finishing import FittedProposal
from gmm_studio.mixture.grouping.survey import Proposal, Survey, bic_of, rand_index, rank_weights
from gmm_studio.mixture.model import Model, steadied
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch
from gmm_studio.mixture.search.multistart import ROUGH_PASSES, ModelOptimum
from gmm_studio.mixture.search.sampling import resampled_counts
from gmm_studio.mixture.transforms import Transform
from gmm_studio.stats import jaccard_matches
from gmm_studio.work import Work

RESAMPLE_ITERATIONS = 12
ANSWER_ITERATIONS = 100  # classes of answers have no other model to try them, and EM moves them slowly
REFITS_WEIGHT = 0.5  # against that of the other models. A refit starts at the answer, so it is the milder trial
MOST_PANEL_VALUES = 1_000_000  # of covariances; a project keeps them
STABLE = 0.75  # Hennig (2007) asks this much of a cluster


@dataclass(frozen=True, eq=False)
class Refit:
    """Another fit, with its groups in the order of the grouping's own that they match."""

    grouped: GroupedMixture
    transforms: tuple[Transform, ...]


@dataclass(frozen=True, eq=False)
class Stability:
    """Each figure is a mean over the refits, from 0 to 1."""

    RESAMPLES: ClassVar[int] = 6  # that are refitted

    overall: float  # of the adjusted Rand index
    of_groups: tuple[float, ...]  # of each group's Jaccard index with its match
    refits: tuple[Refit, ...]

    def of_rows(self, data: Observations, groups: Array) -> Array:
        """(N): the share of the refits that put each row in the given group (N)."""
        views = {transforms: data.rescaled(transforms) for transforms in {refit.transforms for refit in self.refits}}
        agree = [refit.grouped.winners(views[refit.transforms]) == groups for refit in self.refits]
        return np.mean(agree, 0) if agree else np.ones(data.rows)


def stability_of(
    finished: FittedProposal, proposals: Sequence[Proposal], survey: Survey, columns: Array
) -> Work[Stability]:
    """`columns` take the survey's columns to the data's order, in which the refits are kept."""
    count = len(finished.partition)
    if count == 1:
        return Stability(1.0, (1.0,), ())
    rows = survey.on(finished.fit.rows.transforms)
    mixture = finished.fit.mixture.plain.with_parameters(tails=finished.fit.mixture.tails)
    labels = GroupedMixture(mixture, finished.partition).winners(rows)
    resamples = np.array([resampled_counts(rows, survey.rng) for _ in range(Stability.RESAMPLES)])
    model = Model(mixture.k, finished.fit.model.family, finished.fit.model.heavy_tails, has_prior=True).over(rows)
    climb = Climb(rows, Batch.of([steadied(mixture, rows, 1)] * Stability.RESAMPLES), model, ROUGH_PASSES, resamples)
    for _ in range(RESAMPLE_ITERATIONS if rows.d else ANSWER_ITERATIONS):
        climb.step()
        yield None
    rest = sorted(
        (proposal for proposal in proposals if proposal is not finished.proposal),
        key=lambda proposal: bic_of(proposal.fit),
    )
    weights = np.append(rank_weights(len(rest)), np.full(Stability.RESAMPLES, REFITS_WEIGHT / Stability.RESAMPLES))
    others = [(proposal.fit.mixture, proposal.partition, proposal.fit.rows, proposal.labels) for proposal in rest]
    for refit in map(climb.batch.member, range(Stability.RESAMPLES)):
        others.append((refit, finished.partition, rows, GroupedMixture(refit, finished.partition).winners(rows)))
    indices = []
    jaccards = []
    refits = []
    for other, partition, view, theirs in others:
        matches, jaccard = jaccard_matches(labels, theirs, count)
        indices.append(max(rand_index(labels, theirs), 0))
        jaccards.append(jaccard)
        grouped = GroupedMixture(
            other.with_parameters(priors=None).marginal(columns), Partition(partition[match] for match in matches)
        )
        refits.append(Refit(grouped, tuple(view.transforms[column] for column in columns)))
    overall = float(np.average(indices, weights=weights))
    stride = len(refits) * mixture.covariances.size // MOST_PANEL_VALUES + 1
    return Stability(overall, tuple(np.average(jaccards, 0, weights).tolist()), tuple(refits[::stride]))


@dataclass(frozen=True, eq=False)
class Grouping:
    """The best way that was found to put the rows into some number of groups.

    What has a value for each group is in the partition's order. Only the first two fields are known while Find is still
    running, and in a project of format 2.
    """

    optimum: ModelOptimum
    partition: Partition
    stability: Stability | None = None
    chance: float | None = None  # that this is the number
    shades: tuple[int, ...] = ()  # each group's place in the palette, which stays with its rows as groups split
    is_like_a_trait: bool = False  # of answers alone: one continuous trait has a better BIC

    @property
    def count(self) -> int:
        return len(self.partition)

    @property
    def is_stable(self) -> bool:
        return self.stability is not None and self.stability.overall >= STABLE

    @property
    def grouped(self) -> GroupedMixture:
        return GroupedMixture(self.optimum.final, self.partition)

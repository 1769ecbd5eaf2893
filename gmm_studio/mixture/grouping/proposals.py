"""The ways in which fitted models would split the rows into G groups, and how well they agree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.grouped import Partition
from gmm_studio.mixture.grouping.survey import Survey, bic_of
from gmm_studio.mixture.search.brief import SampleOptimum
from gmm_studio.stats.agreement import adjusted_rand_index, cross_table

SAME_SPLIT = 0.9  # the ARI at which two proposals are one answer
EVENNESS = 5  # so that a few close fits, joined through a wide component, cannot outvote all the rest


@dataclass(frozen=True, eq=False)
class Proposal:
    """One of the survey's fits with its components joined into groups, and the group (N) of each survey row."""

    fit: SampleOptimum
    partition: Partition
    labels: Array

    @staticmethod
    def of(fit: SampleOptimum) -> "Proposal":
        """Each component a group."""
        return Proposal(fit, Partition.one_each(fit.model.k), posterior(fit.mixture, fit.rows)[0].argmax(0))

    def without(self, group: int) -> "Proposal":
        """That group's rows get the label past the last, which is no group."""
        partition = Partition(self.partition[:group] + self.partition[group + 1 :])
        labels = np.where(self.labels == group, len(partition), self.labels - (self.labels > group))
        return replace(self, partition=partition, labels=labels)


def proposals_by_count(survey: Survey) -> dict[int, list[Proposal]]:
    """For each G, by BIC: the fits with G components, and each model's best joined down. None has a tiny group."""
    best = {(fit.rows, fit.model.family): fit for fit in sorted(survey.fits, key=bic_of, reverse=True)}
    found = defaultdict(list)
    for fit in sorted(survey.fits, key=bic_of):
        responsibilities = posterior(fit.mixture, fit.rows)[0]
        can_join = fit in best.values() and fit.rows.d and not fit.model.own_slopes  # lines and classes are not pieces
        joins = _joined_down(responsibilities, fit.rows.row_counts) if can_join else ()
        for partition in (Partition.one_each(fit.model.k), *joins):
            labels = by_group(responsibilities, partition).argmax(0)
            if np.bincount(labels, minlength=len(partition)).min() >= survey.least or len(partition) == 1:
                found[len(partition)].append(Proposal(fit, partition, labels))
    return dict(sorted(found.items()))


def by_group(responsibilities: Array, partition: Partition) -> Array:
    """(K, N) to (G, N)."""
    return np.array([responsibilities[list(components)].sum(0) for components in partition])


def confusions(responsibilities: Array, counts: Array) -> Array:
    """(G, G): for each pair, the expected share of the smaller one's rows that would be taken for the other's."""
    counted = responsibilities * counts
    sizes = counted.sum(1) + 1e-300
    shared = counted @ responsibilities.T / np.minimum(sizes, sizes[:, None])
    np.fill_diagonal(shared, -1)
    return shared


def _joined_down(responsibilities: Array, counts: Array) -> Iterator[Partition]:
    """Joins the two groups that are most often confused, again and again (Hennig 2010), until two are left."""
    partition = Partition.one_each(len(responsibilities))
    while len(partition) > 2:
        shared = confusions(by_group(responsibilities, partition), counts)
        first, second = np.unravel_index(shared.argmax(), shared.shape)
        partition = partition.joined(partition[first] + partition[second])
        yield partition


def rand_index(first: Array, second: Array) -> float:
    """The adjusted Rand index of two sets of labels (N)."""
    return adjusted_rand_index(cross_table(first, second, (first.max() + 1, second.max() + 1), None))


def rank_weights(count: int) -> Array:
    """For proposals in order of BIC. A better model counts for more, but only by rank: BIC is too sure of itself."""
    weights = 1 / (np.arange(count) + EVENNESS)
    return weights / (weights.sum() or 1)


def in_order_of_merit(proposals: Sequence[Proposal], merits: Array) -> list[Proposal]:
    """First all that give the same split as the best, the plainest and likeliest leading."""
    best = proposals[int(merits.argmax())]

    def key(place: int) -> tuple[float, ...]:
        proposal = proposals[place]
        fit = proposal.fit
        if rand_index(proposal.labels, best.labels) < SAME_SPLIT:
            return 1, -merits[place]
        return 0, fit.model.k > len(proposal.partition), bic_of(fit) + Criteria.CLOSE * any(fit.rows.transforms)

    return [proposals[place] for place in sorted(range(len(proposals)), key=key)]

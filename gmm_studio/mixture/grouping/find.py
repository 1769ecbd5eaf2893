"""Find: survey the data, build proposals for each number of groups, measure them, and choose."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.grouping.answer import (
    Peaks,
    Weights,
    chances_by_bic,
    evidence_of,
    has_distinct_groups,
    middle_of,
    shows_in_the_values,
)
from gmm_studio.mixture.grouping.finishing import Finisher, FittedProposal
from gmm_studio.mixture.grouping.grouping import Grouping, stability_of
from gmm_studio.mixture.grouping.rivals import trait_bic
from gmm_studio.mixture.grouping.survey import Proposal, Survey, bic_of, in_order_of_merit, proposals_by_count
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.brief import for_every_row
from gmm_studio.mixture.search.multistart import ModelOptimum, Optimum
from gmm_studio.mixture.search.parts import Part, parts_for
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.answers import Answers
from gmm_studio.stats import cross_table, matched_pairs
from gmm_studio.work import Work, reported

SCORED_VALUES = 200_000  # with more, scoring every model on every row would take longer than finding them did
EXACT_ITERATIONS = 3  # on every row, where the sample only stands in for them


class Findings(NamedTuple):
    """Both begin with the first answer, and go on from the likelier to the less likely."""

    groupings: tuple[Grouping, ...]
    optima: tuple[ModelOptimum, ...]


def find_groups(
    data: Observations, required: Model, ks: range, families: Sequence[Family], explore: Collection[Part], seed: int
) -> Work[Findings]:
    """Yields a Status, or the Findings so far. `required` has the parts that every model must have."""
    sample = SearchSample(data, seed, fill_in=True)
    explore = parts_for(data) & set(explore)
    survey = Survey(sample, Part.SCALES in explore, families)
    so_far = []
    for item in survey.run(ks.start, ks.stop - 1):
        if isinstance(item, int) and item in ks:
            so_far.append(_best_with(item, survey))
            item = _so_far(sorted(so_far, key=lambda proposal: bic_of(proposal.fit)), sample)
        yield None if isinstance(item, int) else item
    finisher = Finisher(sample, survey, required.with_columns_at(sample.columns), families, explore)

    # Build
    proposals = {count: own for count, own in proposals_by_count(survey).items() if count in ks}
    proposals = proposals or {ks.start: [_best_with(ks.start, survey)]}

    # Measure
    weights = Weights.fitted()
    evidence = {}
    peaks = Peaks.of(survey)
    if shows_in_the_values(survey.rows):
        evidence = yield from reported(evidence_of(survey, proposals), Status(Task.STABILITY, 0.5))
        chances = weights.chances(evidence, min(proposals))
        for count, own in evidence.items():
            ranked = in_order_of_merit(proposals[count], weights.merits(own))
            proposals[count] = sorted(ranked, key=lambda proposal: peaks.are_joined_by(proposal.labels))
        yield _so_far([proposals[count][0] for count in _ranked(chances, middle_of(chances))], sample)
    if 2 in ks and 2 not in proposals and any(fit.model.k == 2 for fit in survey.fits):  # one can always ask to see two
        proposals = dict(sorted({**proposals, 2: [_best_with(2, survey)]}.items()))
    fits = yield from reported(finisher.for_each_number(proposals), Status(Task.STABILITY, 0.6))

    # Choose
    if shows_in_the_values(survey.rows):
        chances = dict.fromkeys(fits, 0.0) | weights.chances({g: evidence[g] for g in fits if g in evidence}, min(fits))
        apart = [
            count for count, own in fits.items() if not peaks.are_joined_by(finisher.labels(own.fit, own.partition))
        ]
        first = middle_of(chances)
        if apart and apart[0] > first:  # the peaks overrule the score, so the answer is only as sure as both together
            first = apart[0]
            chances[first] = (chances[first] + sum(chances[count] for count in fits if count <= first)) / 2
    else:
        chances = yield from reported(_by_bic(fits, finisher), Status(Task.LEADERS, 0.7))
        first = _ranked(chances)[0]
    for finer in (first, first + 1):
        if finer in fits and finer - 1 in fits and (coarser := (yield from finisher.with_strays_apart(fits[finer]))):
            fits[finer - 1] = min(coarser, fits[finer - 1], key=lambda own: own.score)  # a scale may do better still
            chances |= {finer - 1: chances[finer - 1] + chances[finer], finer: 0.0}
            first = finer - 1
            break
    fits[first] = yield from reported(finisher.refined(fits[first], proposals[first]), Status(Task.VARIANTS, 0.8))
    fits = {count: _numbered(fits[count], sample.columns) for count in _ranked(chances, first)}
    return (yield from reported(_findings(finisher, fits, proposals, chances), Status(Task.STABILITY, 0.9)))


def _best_with(k: int, survey: Survey) -> Proposal:
    return Proposal.of(min((fit for fit in survey.fits if fit.model.k == k), key=bic_of))


def _ranked(chances: Mapping[int, float], first: int | None = None) -> list[int]:
    return sorted(chances, key=lambda count: (count != first, -chances[count], count))


def _by_bic(fits: dict[int, FittedProposal], finisher: Finisher) -> Work[dict[int, float]]:
    """Such fits have many optima, so the leader and the one above it are searched again, in place."""
    rng = finisher.survey.rng
    rivals = [count for count, own in fits.items() if count == min(fits) or has_distinct_groups(own.proposal, rng)]
    # A model whose components are joined has the BIC of those components, which are the answer if they are distinct.
    rivals = [count for count in rivals if not any(count < other <= fits[count].fit.model.k for other in rivals)]
    searched = {1}
    while True:
        chances = dict.fromkeys(fits, 0.0) | chances_by_bic({count: fits[count].fit.bic for count in rivals})
        first = _ranked(chances)[0]
        if not (due := {first, first + 1}.intersection(rivals) - searched):
            return chances
        searched |= due
        for count in sorted(due):
            fits[count] = yield from finisher.searched_again(fits[count])


def _numbered(finished: FittedProposal, columns: Array) -> FittedProposal:
    """As any searched fit is: by the means in the data's first column."""
    optimum = finished.fit.optimum
    order = optimum.final.marginal(columns).component_order
    optimum = replace(optimum, start=optimum.start.components(order), final=optimum.final.components(order))
    partition = Partition.in_component_order(np.argsort(order)[list(group)].tolist() for group in finished.partition)
    return replace(finished, fit=replace(finished.fit, optimum=optimum), partition=partition)


def _so_far(proposals: Sequence[Proposal], sample: SearchSample) -> Findings:
    """Only for a picture. The scores are the survey's own."""
    groupings = []
    for proposal in proposals:
        fit = proposal.fit
        mixture = fit.mixture.plain.marginal(sample.columns)
        transforms = tuple(fit.rows.transforms[column] for column in sample.columns)
        scores = Criteria(*[bic_of(fit)] * 3)
        optimum = ModelOptimum.of(Optimum(mixture, mixture, fit.original), fit.model, scores, transforms, 0.0)
        groupings.append(Grouping(optimum, proposal.partition))
    return Findings(tuple(groupings), ())


def _findings(
    finisher: Finisher,
    fits: Mapping[int, FittedProposal],
    proposals: Mapping[int, Sequence[Proposal]],
    chances: Mapping[int, float],
) -> Work[Findings]:
    sample = finisher.sample
    shades = _shades(fits, next(iter(fits)), finisher.survey)
    iterations = EXACT_ITERATIONS if sample.data.values.size <= SCORED_VALUES else 0
    of_a_trait = math.inf
    if not sample.rows.d and len(added := finisher.required.added) == 1 and isinstance(added[0], Answers):
        of_a_trait = yield from trait_bic(added[0], sample.rows)
    groupings = []
    for count, own in fits.items():
        stability = yield from stability_of(own, proposals[count], finisher.survey, sample.columns)
        optimum = yield from for_every_row(sample, own.fit, iterations)
        is_like_a_trait = count > 1 and of_a_trait < own.fit.bic
        groupings.append(Grouping(optimum, own.partition, stability, chances[count], shades[count], is_like_a_trait))
    return Findings(tuple(groupings), tuple(grouping.optimum for grouping in groupings))


def _shades(finished: Mapping[int, FittedProposal], first: int, survey: Survey) -> dict[int, tuple[int, ...]]:
    """The first answer has the palette's first colours. Outwards from it, each group passes its own to its heir."""

    def labels(count: int) -> Array:
        fit = finished[count].fit
        grouped = GroupedMixture(fit.mixture.plain, finished[count].partition)
        return grouped.winners(survey.on(fit.rows.transforms))

    found = {first: tuple(range(first))}
    finer = [count for count in sorted(finished) if count >= first]
    coarser = [count for count in sorted(finished, reverse=True) if count <= first]
    for known, count in (*pairwise(finer), *pairwise(coarser)):
        heirs = dict(matched_pairs(cross_table(labels(count), labels(known), (count, known), None)))
        unused = iter(range(known, count))
        found[count] = tuple(found[known][heirs[group]] if group in heirs else next(unused) for group in range(count))
    return found

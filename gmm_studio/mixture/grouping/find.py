"""Find: survey the data, make a grouping for each number of groups, measure each, and choose."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array, whitening
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.distribution import log_heights
from gmm_studio.mixture.families import DIAGONAL, FULL, PROPORTIONAL, TIED, Family
from gmm_studio.mixture.grouped import GroupedMixture, Partition
from gmm_studio.mixture.grouping.answer import chances, chances_by_bic
from gmm_studio.mixture.grouping.evidence import Evidence, evidence_for, whole_margin
from gmm_studio.mixture.grouping.finishing import Finished, Finisher
from gmm_studio.mixture.grouping.grouping import Grouping
from gmm_studio.mixture.grouping.one_trait import trait_bic
from gmm_studio.mixture.grouping.peaks import Peaks
from gmm_studio.mixture.grouping.proposals import Proposal, in_order_of_merit, proposals_by_count
from gmm_studio.mixture.grouping.stability import Stability, stability_of
from gmm_studio.mixture.grouping.survey import Survey, bic_of
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.brief import for_every_row
from gmm_studio.mixture.search.optimum import ModelOptimum, Optimum
from gmm_studio.mixture.search.parts import Part, parts_for, preferred
from gmm_studio.mixture.search.sampling import SearchSample
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.answers import Answers
from gmm_studio.stats.agreement import cross_table, matched_pairs
from gmm_studio.work import Work, reported

MOST_REFINED = 3
SPARSER = 4  # times the volume of the component that it lies over
WITHIN = 1.5  # squared distance for each column. An even spread has 1 on average, and 3 at its edge
MOST_STRAYS = 0.3
SCORED_VALUES = 200_000  # with more, scoring every model on every row would take longer than finding them did
EXACT_ITERATIONS = 3  # on every row, where the sample only stands in for them


class Findings(NamedTuple):
    """Both begin with the first answer, and go on from the likelier to the less likely."""

    groupings: tuple[Grouping, ...]
    optima: tuple[ModelOptimum, ...]


@dataclass(frozen=True, eq=False)
class Measured:
    """A finished grouping, and what is known of it."""

    finished: Finished
    stability: Stability
    evidence: Evidence | None  # None for the least number
    joins_peaks: bool


def find_groups(
    data: Observations, required: Model, ks: range, families: Sequence[Family], explore: Collection[Part], seed: int
) -> Work[Findings]:
    """Yields a Status, or the Findings so far. `required` has the parts that every model must have."""
    sample = SearchSample(data, seed, fill_in=True)
    explore = parts_for(data) & set(explore)
    plain = [PROPORTIONAL] if PROPORTIONAL in families else [TIED, FULL, DIAGONAL][: 1 + data.d]
    survey = Survey(sample, Part.SCALES in explore, plain)
    early: list[Grouping] = []
    for item in survey.run(ks.start, ks.stop - 1):
        if isinstance(item, int) and item in ks:
            early.append(_at_first_sight(survey, item, sample))
            item = Findings(tuple(early), ())
        yield None if isinstance(item, int) else item
    finisher = Finisher(sample, survey, required.with_columns_at(sample.columns), families, explore)
    measured = yield from measured_groupings(finisher, ks)
    return (yield from reported(_findings(finisher, measured), Status(Task.LEADERS, 0.95)))


def measured_groupings(finisher: Finisher, ks: range) -> Work[dict[int, Measured]]:
    """By their numbers. The likeliest is refined, and so is the one below it if that may explain a group as strays."""
    survey = finisher.survey
    whole = whole_margin(survey)
    peaks = Peaks.of(survey) if whole >= 0 else Peaks()  # the pieces of one curve have dips at its bends
    proposals = {
        count: sorted(in_order_of_merit(own), key=lambda proposal: peaks.are_joined_by(proposal.labels))
        for count, own in sorted(proposals_by_count(survey).items())
        if count in ks
    }
    found: dict[int, Measured] = {}

    def measure(finished: Finished) -> Work[None]:
        count = len(finished.partition)
        finished = _numbered(finished, finisher.sample.columns)
        stability = yield from stability_of(finished, proposals[count], survey, finisher.sample.columns)
        if known := found.get(count):
            evidence = known.evidence and known.evidence._replace(stability=stability.overall)
        else:
            evidence = evidence_for(finished.proposal, survey, stability.overall, whole) if found else None
        joins_peaks = peaks.are_joined_by(finisher.labels(finished.fit, finished.partition))
        found[count] = Measured(finished, stability, evidence, joins_peaks)

    for done, own in enumerate(proposals.values()):
        status = Status(Task.STABILITY, 0.5 + 0.3 * done / len(proposals))
        if finished := (yield from reported(finisher.finished(own), status)):
            yield from reported(measure(finished), status)
    if not found:  # the least number that was asked for is more than the rows can bear
        fit = min((fit for fit in survey.fits if fit.model.k == ks.start), key=bic_of)
        proposals[ks.start] = [
            Proposal(fit, Partition.one_each(ks.start), posterior(fit.mixture, fit.rows)[0].argmax(0))
        ]
        yield from measure((yield from finisher.closest(proposals[ks.start])))
    refined: set[int] = set()
    for _ in range(MOST_REFINED):
        first = _by_chance(found)[0][0]
        due = [count for count in (first, first - 1) if count not in refined and count in found]
        if not due or (due[0] < first and _group_like_strays(found[first].finished) is None):
            break
        count = due[0]
        refined.add(count)
        status = Status(Task.VARIANTS, 0.8 + 0.04 * len(refined))
        finished = found[count].finished
        if (finer := found.get(count + 1)) and (sparse := _group_like_strays(finer.finished)) is not None:
            other = yield from reported(finisher.with_group_as_strays(finer.finished, sparse), status)
            if other and _last_group_is_strays(finer.finished, other):
                finished = other
                evidence = found[count].evidence and evidence_for(
                    other.proposal, survey, math.nan, whole
                )  # measured next
                found[count] = replace(found[count], evidence=evidence)
        yield from measure((yield from reported(finisher.refined(finished, proposals[count]), status)))
    return found


def _group_like_strays(finished: Finished) -> int | None:
    """The sparsest of those that are thinly spread, and over another group too, as that one's strays would be."""
    if Part.BACKGROUND not in parts_for(finished.fit.rows):
        return None
    summary = GroupedMixture(finished.fit.mixture.plain, finished.partition).summary
    summary = replace(summary, covariances=summary.covariances + finished.fit.rows.usual_errors)
    whiten = whitening(summary.covariances)
    heights = log_heights(whiten, None)
    offsets = summary.means[None] - summary.means[:, None]  # (G, G, D): from each group to every other
    is_within = np.square(offsets @ whiten.mT).sum(-1) < WITHIN * summary.d
    is_sparser = heights[:, None] < heights - math.log(SPARSER)
    return min(np.flatnonzero((is_within & is_sparser).any(1)).tolist(), key=heights.item, default=None)


def _last_group_is_strays(finer: Finished, coarser: Finished) -> bool:
    """Strays are not a group, even where a wide component could hold them."""
    background = coarser.fit.mixture.background
    is_alone = coarser.fit.model.k == len(coarser.partition)  # spare components would win by themselves
    is_better = background is not None and background < MOST_STRAYS and is_alone and coarser.fit.bic < finer.fit.bic
    return is_better and _group_like_strays(finer) is not None


def _by_chance(found: dict[int, Measured]) -> list[tuple[int, float]]:
    """Each number with its chance, the likeliest first."""
    if not next(iter(found.values())).finished.fit.rows.d:
        by_bic = chances_by_bic({count: measured.finished.fit.bic for count, measured in found.items()})
        return sorted(by_bic.items(), key=lambda pair: -pair[1])
    allowed = {count: own for count, own in found.items() if not own.joins_peaks} or found
    evidence = {
        count: own.evidence
        for count, own in allowed.items()
        if count - 1 not in allowed or not _last_group_is_strays(own.finished, allowed[count - 1].finished)
    }
    evidence[min(evidence)] = None
    return sorted((dict.fromkeys(found, 0.0) | chances(evidence)).items(), key=lambda pair: -pair[1])


def _numbered(finished: Finished, columns: Array) -> Finished:
    """As any searched fit is: by the means in the data's first column."""
    optimum = finished.fit.optimum
    order = optimum.final.marginal(columns).component_order
    optimum = replace(optimum, start=optimum.start.components(order), final=optimum.final.components(order))
    partition = Partition.in_component_order(np.argsort(order)[list(group)].tolist() for group in finished.partition)
    return replace(finished, fit=replace(finished.fit, optimum=optimum), partition=partition)


def _at_first_sight(survey: Survey, k: int, sample: SearchSample) -> Grouping:
    """Only for a picture. Its scores are the survey's own."""
    fit = min((fit for fit in survey.fits if fit.model.k == k), key=bic_of)
    mixture = fit.mixture.plain.marginal(sample.columns)
    transforms = tuple(fit.rows.transforms[column] for column in sample.columns)
    scores = Criteria(*[bic_of(fit)] * 3)
    optimum = ModelOptimum.of(Optimum(mixture, mixture, fit.original).numbered(), fit.model, scores, transforms, 0.0)
    return Grouping(optimum, Partition.one_each(k))


def _findings(finisher: Finisher, found: dict[int, Measured]) -> Work[Findings]:
    sample = finisher.sample
    ranked = _by_chance(found)
    shades = _shades({count: measured.finished for count, measured in found.items()}, ranked[0][0], finisher.survey)
    is_small = sample.data.values.size <= SCORED_VALUES
    of_a_trait = math.inf
    if not sample.rows.d and isinstance(term := finisher.required.added[0], Answers):
        of_a_trait = yield from trait_bic(term, sample.rows)
    groupings = []
    for count, chance in ranked:
        one = found[count]
        is_like_a_trait = count > 1 and of_a_trait < one.finished.fit.bic
        optimum = yield from for_every_row(sample, one.finished.fit, EXACT_ITERATIONS * is_small)
        grouping = Grouping(optimum, one.finished.partition, one.stability, chance, shades[count])
        groupings.append(replace(grouping, is_like_a_trait=is_like_a_trait))
    used = {measured.finished.fit.model for measured in found.values()}
    others = {fit.model: fit for fit in sorted(finisher.tried, key=lambda fit: -fit.bic) if fit.model not in used}
    optima = [grouping.optimum for grouping in groupings]
    for fit in others.values() if is_small else ():
        optima.append((yield from for_every_row(sample, fit, 0)).numbered())
    return Findings(tuple(groupings), (optima[0], *preferred(optima[1:])))


def _shades(finished: dict[int, Finished], first: int, survey: Survey) -> dict[int, tuple[int, ...]]:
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

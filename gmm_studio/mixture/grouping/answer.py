"""The first answer, how sure it is, and what is measured of each grouping to judge that.

Each grouping has a chance that all its groups are real, from a weighted sum of its evidence. The answer is the finest
grouping that is real, so a number's chance is that its grouping is real and that no finer one is.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.assets import asset
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.distribution import TINY, standard_cdf, standard_quantiles
from gmm_studio.mixture.em.climb import Stopping, last_step
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.families import FULL, Family
from gmm_studio.mixture.grouped import Partition
from gmm_studio.mixture.grouping.grouping import Grouping
from gmm_studio.mixture.grouping.rivals import about_trends, along_a_curve, on_a_line, several_normals
from gmm_studio.mixture.grouping.survey import (
    Proposal,
    Survey,
    bic_of,
    by_group,
    confusions,
    rand_index,
    rank_weights,
    survey_rows,
)
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.brief import SampleOptimum
from gmm_studio.mixture.separation import Separation, adjusted, shifts_of
from gmm_studio.work import Work, finish

# Evidence
WEAKEST_PAIRS = 2
NO_GAIN = 10  # in BIC
AS_ONE = Stopping(tolerance=0.01, cap=20)
KERNELS_APART = 8  # the gap between two components' medians, in widths of the kernel that smooths their rows
PLAIN_DIP = 2.5  # in log density. Past so deep a dip a small group is as good as a large one
DEEP_DIP = math.log(3)  # two like groups have one from about 4 SDs apart
PEAK_ROWS = 20  # fewer may be apart by chance
PEAK_ROWS_PER_COLUMN = 5

# How sure the answer is
CLEAR = 0.85  # of the first answer's chance
LIKELY = 0.55
MUCH_OVERLAP = 2.0  # SDs apart, which leaves no dip. One group is clear only where groups this near would have shown
DISTANCES = np.arange(10, 81) / 10  # in SDs


class Evidence(NamedTuple):
    """For one number of groups. An array has an entry for each proposal.

    The first two are of its least convincing pair of groups, along the line that best parts the two.
    """

    valley: Array  # the log of 1 + the dip in their rows' density, in its standard errors
    line: Array  # the margin by which two normals fit there better than one population, on a scale like a logarithm
    balance: Array  # the log of the smallest group's share against an even one, as far as the dip leaves it in doubt
    agreement: Array  # its mean adjusted Rand index with all of these proposals
    misfit: Array  # how far its BIC for each row is behind the survey's best
    gain: float  # the share of all that more components gain in BIC which the last of these G brings; −1 to 1
    columns: float  # the log of D: BIC asks too much of a group in many


def shows_in_the_values(rows: Observations) -> bool:
    """Whether a row's group follows from its adjusted values alone, so that groups are apart only if those are."""
    roles = rows.roles
    return bool(roles.subjects or (rows.d and roles.errors is None and not (roles.own_slopes or roles.cells)))


def evidence_of(survey: Survey, proposals: Mapping[int, Sequence[Proposal]]) -> Work[dict[int, Evidence]]:
    """For each number but the least, which is what is left if no other is real."""
    best = min(survey.fits, key=bic_of)
    margin = margin_over_one(_as_numbers(best, survey.rng), best.mixture, best.model.family)
    # The pieces of one curve seem apart at its bends, so lines count for less where one curve beats every mixture.
    # In many columns it does so cheaply.
    trust = math.exp(math.asinh(min(margin, 0) / Criteria.CLOSE) / survey.rows.d)
    tied = [fit for fit in survey.fits if fit.model.family.is_shared] or survey.fits
    lines = cache(lambda fit: _Lines(fit, survey.rng))
    found = {}
    for count, own in list(proposals.items())[1:]:
        agreements = np.eye(len(own))
        for i, j in combinations(range(len(own)), 2):
            agreements[i, j] = agreements[j, i] = rand_index(own[i].labels, own[j].labels)
        traits = []
        for proposal, agreement in zip(own, agreements @ rank_weights(len(own))):
            valley, depth, line = lines(proposal.fit).weakest(proposal.partition)
            smallest = np.bincount(proposal.labels, survey.rows.row_counts).min() / survey.rows.total
            balance = math.log(smallest * count) * max(1 - depth / PLAIN_DIP, 0)
            misfit = math.asinh(5 * (bic_of(proposal.fit) - bic_of(best)) / survey.rows.total)
            traits.append((trust * math.log1p(valley), min(line, trust * line), balance, agreement, misfit))
            yield None
        gain = (_gain(survey.fits, count) + _gain(tied, count)) / 2
        found[count] = Evidence._make([*np.transpose(traits), gain, math.log(survey.rows.d)])
    return found


class _Lines:
    """The rows of each pair of a fit's components, along Fisher's direction between the two."""

    def __init__(self, fit: SampleOptimum, rng: np.random.Generator) -> None:
        self.mixture = fit.mixture
        self.rows = adjusted(fit.mixture, _as_numbers(fit, rng))
        self.winners = posterior(fit.mixture, fit.rows)[0].argmax(0)
        self.dip = cache(self._dip)
        self.margin = cache(self._margin)

    def weakest(self, partition: Partition) -> tuple[float, float, float]:
        """The dip in standard errors and in log density, and the margin, of the pair with the least between groups."""
        pairs = [tuple(sorted(pair)) for groups in combinations(partition, 2) for pair in product(*groups)]
        valleys, depths, gaps = np.transpose([self.dip(*pair) for pair in pairs])
        return valleys.min(), depths.min(), self.margin(*pairs[np.argmin(valleys + gaps / 10)])

    def _along(self, first: int, second: int) -> tuple[Array, Array, Array]:
        """The places (N) of their rows, the counts (N), and a mask (N) of the first's."""
        own = (self.winners == first) | (self.winners == second)
        pair = self.mixture.components([first, second])
        direction = np.linalg.solve(pair.covariances.sum(0), pair.means[1] - pair.means[0])
        places = direction @ (self.rows.values[:, own] - pair.means[0][:, None])
        return places, self.rows.row_counts[own], self.winners[own] == first

    def _dip(self, first: int, second: int) -> tuple[float, float, float]:
        """In standard errors and in log density, and then the gap between the two in their SDs."""
        places, counts, is_first = self._along(first, second)
        if min(is_first.sum(), (~is_first).sum()) < 2:
            return 0, 0, 0
        low, high = np.median(places[is_first]), np.median(places[~is_first])
        gap = abs(high - low) + TINY
        grid = np.linspace(low, high, 2 * KERNELS_APART + 1)[:, None]
        heights = np.exp(-np.square(np.minimum(np.abs(grid - places), gap) * KERNELS_APART / gap) / 2) @ counts
        rims = np.minimum(np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1])
        falls = 2 * (np.sqrt(rims) - np.sqrt(heights))  # the root of a count has an SD of a half
        deepest = falls.argmax()
        spread = (places[is_first].std() + places[~is_first].std()) / 2 + TINY
        return falls[deepest], math.log((rims[deepest] + 0.5) / (heights[deepest] + 0.5)), gap / spread

    def _margin(self, first: int, second: int) -> float:
        """The direction was chosen to part them, so each column is charged for."""
        places, counts, is_first = self._along(first, second)
        if min(is_first.sum(), (~is_first).sum()) < 2 or not places.std():
            return -2
        places = (places - places.mean()) / places.std()
        as_two = several_normals(places, counts, np.array([is_first, ~is_first]))
        as_one = on_a_line(places, counts, math.log(counts.sum()) / 2)
        return math.asinh(2 * (as_two - as_one - 2 - self.rows.d) / Criteria.CLOSE)


def has_distinct_groups(proposal: Proposal, rng: np.random.Generator) -> bool:
    """Whether even the pairs that are most confused fit their rows better than one population does."""
    partition = proposal.partition
    fit = proposal.fit
    rows = _as_numbers(fit, rng)
    confused = confusions(by_group(posterior(fit.mixture, fit.rows)[0], partition), rows.row_counts)
    for pair in sorted(combinations(range(len(partition)), 2), key=lambda pair: -confused[pair])[:WEAKEST_PAIRS]:
        components = fit.mixture.components(partition[pair[0]] + partition[pair[1]])
        if margin_over_one(rows.take(np.flatnonzero(np.isin(proposal.labels, pair))), components, fit.model.family) < 0:
            return False
    return True


def _gain(fits: Sequence[SampleOptimum], k: int) -> float:
    bics = {fit.model.k: bic_of(fit) for fit in sorted(fits, key=bic_of, reverse=True)}
    return float(np.clip((bics[k - 1] - bics[k]) / (bics[min(bics)] - min(bics.values()) + NO_GAIN), -1, 1))


def _as_numbers(fit: SampleOptimum, rng: np.random.Generator) -> Observations:
    """Each cell that is past a limit drawn from its row's component, since the rivals know only numbers."""
    rows = fit.rows
    mixture = fit.mixture
    if rows.bounds is None:
        return rows
    winners = posterior(mixture, rows)[0].argmax(0)
    centres = mixture.means[winners].T + shifts_of(mixture, rows)
    spreads = mixture.spreads[winners].T
    hidden = rows.is_interval
    low, high = standard_cdf(((rows.fitted_bounds - centres) / spreads)[:, hidden], None)
    levels = (low + (high - low) * rng.random(len(low))).clip(1e-9, 1 - 1e-9)
    values = rows.values.copy()
    values[hidden] = centres[hidden] + spreads[hidden] * standard_quantiles(levels, None)
    return replace(observe(values, rows.counts), roles=rows.roles)


def margin_over_one(rows: Observations, components: Mixture, family: Family) -> float:
    """Of these components over one population, in BIC on these rows."""
    if rows.rows <= 3 * rows.d + 10 or rows.total < 4 or not rows.d:
        return 0.0
    components = components.with_relative_weights(components.weights)
    single = Model(1, FULL).over(rows)
    extra = replace(single, k=components.k, family=family).free_parameters(rows.d) - single.free_parameters(rows.d)
    own = score_of(rows, components) - extra * math.log(rows.total) / 2
    leading = np.argsort(-Separation(components).variance_between)
    rivals = []
    of_answers = 0.0
    if rows.roles:  # the rivals know only values, so they get the adjusted ones, and single class's answers
        whole = finish(last_step(rows, components.pooled(), single, AS_ONE))
        rivals.append(whole.log_likelihood)
        if rows.roles.subjects:  # their values only stand in for their visits
            return 2 * (own - whole.log_likelihood)
        for term, cells in rows.roles.cells.items():
            of_answers += term.log_density(whole.mixture[term][None], cells)[0, 0] @ rows.row_counts
        if rows.roles.adjusters is not None:
            trends = about_trends(rows.values, rows.row_counts, rows.roles.adjusters)
            rivals += [score + of_answers for score in trends.values()]
        rows = adjusted(whole.mixture, rows)
    rivals.append(along_a_curve(rows.values, rows.row_counts, leading) + of_answers)
    if any(rows.transforms):
        rivals.append(along_a_curve(rows.recorded, rows.row_counts, leading) - rows.log_jacobian + of_answers)
    return 2 * (own - max(rivals))


@dataclass(frozen=True)
class Peaks:
    """Each is a mask (N) of the survey's rows."""

    members: tuple[Array, ...] = ()

    @staticmethod
    def of(survey: Survey) -> "Peaks":
        best = min(survey.fits, key=bic_of)
        rows, mixture = best.rows, best.mixture
        if not rows.d or rows.roles or rows.most_intervals:  # a dip would be the model's, with no rows to show it
            return Peaks()
        winners = posterior(mixture, rows)[0].argmax(0)

        def is_well_seen(component: int) -> bool:
            own = rows.recorded[:, winners == component]
            if own.shape[1] < max(PEAK_ROWS, PEAK_ROWS_PER_COLUMN * rows.d):
                return False
            low, high = np.quantile(own, [0.25, 0.75], axis=1)
            return bool((high - low > survey.steps).all())  # or it is a value that people round to, such as 30 minutes

        tops = Separation(mixture).peaks(DEEP_DIP, rows.values)
        if len(tops) > 1 and margin_over_one(rows, mixture, best.model.family) < 0:
            return Peaks()  # the pieces of one curve have dips at its bends
        return Peaks(tuple(winners == top for top in tops if is_well_seen(top)))

    def are_joined_by(self, labels: Array) -> bool:
        """Whether one of the groups (N) has most of the rows of two of them."""
        return len({np.bincount(labels[rows]).argmax() for rows in self.members}) < len(self.members)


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

"""What is measured of a grouping, to judge whether its groups are really apart."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gmm_studio.mixture.appearance import adjusted, shifts_of
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.distribution import standard_cdf, standard_quantiles
from gmm_studio.mixture.em.loop import Stopping, last_step
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.families import FULL, Family
from gmm_studio.mixture.grouping.one_shape import about_trends, along_a_curve
from gmm_studio.mixture.grouping.proposals import Proposal, by_group, confusions
from gmm_studio.mixture.grouping.survey import Survey, bic_of
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.brief import SampleOptimum
from gmm_studio.mixture.separation import Separation
from gmm_studio.work import finish

MANY = 6
WEAKEST_PAIRS = 2
NO_CONFUSION = 0.003  # below it, groups are simply apart
NO_GAIN = 10  # in BIC
AS_ONE = Stopping(tolerance=0.01, cap=20)


class Evidence(NamedTuple):
    """Where it is of a pair of groups, it is of the least convincing pair. Margins are on a scale like a logarithm."""

    number: float  # the log of G, up to MANY: any curved group can be cut into many tidy pieces
    gain: float  # the share of all that more components gain in BIC which the last of these G brings; −1 to 1
    balance: float  # the log of the smallest group's share, against an even one
    confusion: float  # the log of the share of a group's rows that would be taken for another's, against NO_CONFUSION
    stability: float
    pair: float  # the margin by which two groups fit their rows better than one population does
    whole: float  # the margin by which the best mixture fits all the rows worse than one population does; else 0


def evidence_for(proposal: Proposal, survey: Survey, stability: float, whole: float) -> Evidence:
    partition = proposal.partition
    count = len(partition)
    responsibilities = posterior(proposal.fit.mixture, proposal.fit.rows)[0]
    rows = _as_numbers(proposal.fit, survey.rng)
    confused = confusions(by_group(responsibilities, partition), rows.row_counts)
    margins = []
    for pair in sorted(combinations(range(count), 2), key=lambda pair: -confused[pair])[:WEAKEST_PAIRS]:
        components = proposal.fit.mixture.components(partition[pair[0]] + partition[pair[1]])
        margins.append(
            _margin(rows.take(np.flatnonzero(np.isin(proposal.labels, pair))), components, proposal.fit.model.family)
        )
    tied = [fit for fit in survey.fits if fit.model.family.is_shared]
    smallest = np.bincount(proposal.labels, rows.row_counts, count)[:count].min() / rows.total
    return Evidence(
        number=math.log(min(count, MANY)),
        gain=(_gain(survey.fits, count) + _gain(tied or survey.fits, count)) / 2,
        balance=math.log(max(smallest, 1e-6) * count),
        confusion=math.log1p(confused.max() / NO_CONFUSION),
        stability=stability,
        pair=min(margins),
        whole=whole,
    )


def whole_margin(survey: Survey) -> float:
    """`Evidence.whole`, which is the same for every grouping."""
    best = min(survey.fits, key=bic_of)
    return min(_margin(_as_numbers(best, survey.rng), best.mixture, best.model.family), 0.0)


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


def _margin(rows: Observations, components: Mixture, family: Family) -> float:
    """Of these components over one population, in BIC on these rows."""
    if rows.rows <= 3 * rows.d + 10 or rows.total < 4 or not rows.d:
        return 0.0
    components = components.with_relative_weights(components.weights)
    one = Model(1, FULL).over(rows)
    extra = replace(one, k=components.k, family=family).free_parameters(rows.d) - one.free_parameters(rows.d)
    own = score_of(rows, components) - extra * math.log(rows.total) / 2
    leading = np.argsort(-Separation(components).variance_between)
    rivals = []
    of_answers = 0.0
    if rows.roles:  # the rivals know only values, so they get the adjusted ones, and one class's answers
        whole = finish(last_step(rows, components.pooled(), one, AS_ONE))
        rivals.append(whole.log_likelihood)
        for term, cells in rows.roles.cells.items():
            of_answers += term.log_density(whole.mixture.added[term][None], cells)[0, 0] @ rows.row_counts
        if rows.roles.adjusters is not None:
            trends = about_trends(rows.values, rows.row_counts, rows.roles.adjusters)
            rivals += [score + of_answers for score in trends.values()]
        rows = adjusted(whole.mixture, rows)
    rivals.append(along_a_curve(rows.values, rows.row_counts, leading) + of_answers)
    if any(rows.transforms):
        rivals.append(along_a_curve(rows.recorded, rows.row_counts, leading) - rows.log_jacobian + of_answers)
    return math.asinh(2 * (own - max(rivals)) / Criteria.CLOSE)

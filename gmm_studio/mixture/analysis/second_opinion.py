"""A quick look, after a fit, at whether one more part would change its story."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.model import Model, over_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.brief import SampleOptimum, best_from
from gmm_studio.mixture.search.moves import grown, shrunk
from gmm_studio.mixture.search.multistart import Round
from gmm_studio.mixture.search.parts import Part, is_spurious, with_first_scales, with_one_more_part
from gmm_studio.mixture.search.sampling import quick_sample
from gmm_studio.stats.agreement import Agreement, cross_table
from gmm_studio.work import Work

OPINION_ROWS = 1_500
OPINION_ROUNDS = Round(9, 5), Round(1, 15)
CLEAR_GAIN = 10  # in BIC
MANY_RELABELLED = 0.05


@dataclass(frozen=True, eq=False)
class Opinion:
    """A model with one more part that scores clearly better, and has fewer components or labels many rows otherwise."""

    part: Part
    fit: SampleOptimum
    relabelled: float  # the share of the rows


def second_opinion(fit: Fit) -> Work[Opinion | None]:
    """A part earns the credit only for what another number of components would not do without it."""
    rows = quick_sample(fit.data, OPINION_ROWS)
    if np.equal(*rows.limits).any():  # a constant column, which only the Python door fits
        return None
    own = over_rows(fit.mixture, rows)
    smaller = yield from _best_going_down(rows, own.as_batch(), fit.model)
    more = replace(fit.model, k=fit.model.k + 1)
    larger = yield from best_from(rows, grown(own, rows, 4, np.random.default_rng(0)), more, OPINION_ROUNDS)
    to_beat = min(smaller.bic, larger.bic) - CLEAR_GAIN
    # A component may be spent on the strays or tails that a part would take, so the larger fit gives starts too.
    seeds = [own, *shrunk(larger.on(rows), rows)]
    opinion = None
    for part, model in with_one_more_part(fit.model, rows).items():
        scaled = with_first_scales(rows, model.scales)
        starts = [model.completed(seed.on_scales(rows.transforms, scaled.transforms), scaled) for seed in seeds]
        found = yield from _best_going_down(scaled, Batch.of(starts), model)
        if found.bic > to_beat or is_spurious(found, replace(fit.model, background=False)):
            continue
        relabelled = _relabelled(own, rows, found)
        beyond_fewer_components = _relabelled(smaller.mixture, smaller.rows, found)
        if found.model.k < smaller.model.k or min(relabelled, beyond_fewer_components) > MANY_RELABELLED:
            opinion = Opinion(part, found, relabelled)
            to_beat = found.bic
    return opinion


def _relabelled(mixture: Mixture, rows: Observations, other: SampleOptimum) -> float:
    """The share of the rows that the two label differently, once their components are matched."""
    winners = posterior(mixture, rows)[0].argmax(0)
    theirs = posterior(other.mixture, other.rows)[0].argmax(0)
    table = cross_table(winners, theirs, (mixture.k + 1, other.mixture.k + 1), rows.counts)
    return 1 - (Agreement.of(table).accuracy or 0)


def _best_going_down(rows: Observations, starts: Batch, model: Model) -> Work[SampleOptimum]:
    """Takes components away for as long as BIC does not clearly suffer."""
    best = last = yield from best_from(rows, starts, model, OPINION_ROUNDS, scale_steps=5)
    while last.model.k > 1 and not best.bic + CLEAR_GAIN < last.bic < np.inf:
        fewer = replace(model, k=last.model.k - 1)
        starts = Batch.of(shrunk(last.mixture, last.rows))
        last = yield from best_from(last.rows, starts, fewer, OPINION_ROUNDS, scale_steps=5)
        best = last if last.bic < best.bic else best
    return best

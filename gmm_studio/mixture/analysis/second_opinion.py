"""A quick look, after a fit, at whether one more part would change its story."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.mixture.agreement import cross_table, matched_pairs
from gmm_studio.mixture.criteria import criteria_of
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.em.scales import Scaled, fit_scales
from gmm_studio.mixture.fitting import Fit
from gmm_studio.mixture.model import Model, over_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.moves import grown, shrunk
from gmm_studio.mixture.search.multistart import MultiStart, Round
from gmm_studio.mixture.search.optimum import best_of
from gmm_studio.mixture.search.parts import Part, Variant, is_spurious, with_first_scales, with_one_more_part
from gmm_studio.mixture.search.sampling import quick_sample
from gmm_studio.mixture.search.variants import ROUGH
from gmm_studio.work import Work

OPINION_ROWS = 1_500
OPINION_ROUNDS = Round(9, 5), Round(1, 15)
CLEAR_GAIN = 10  # in BIC
MANY_RELABELLED = 0.05


@dataclass(frozen=True, eq=False)
class Opinion:
    """A model with one more part that scores clearly better, and has fewer components or labels many rows otherwise."""

    part: Part
    model: Model
    fitted: Scaled
    relabelled: float  # the share of the rows


def second_opinion(fit: Fit) -> Work[Opinion | None]:
    """A part earns the credit only for what another number of components would not do without it."""
    rows = quick_sample(fit.data, OPINION_ROWS)
    own = over_rows(fit.mixture, rows)
    fewer, smaller = yield from _best_going_down(rows, own.as_batch(), fit.model)
    more = replace(fit.model, k=fit.model.k + 1)
    larger = yield from _fitted(rows, grown(own, rows, 4, np.random.default_rng(0)), more)
    to_beat = min(_bic(fewer, smaller), _bic(more, larger)) - CLEAR_GAIN
    # A component may be spent on the strays or tails that a part would take, so the larger fit gives starts too.
    seeds = [own, *shrunk(larger.mixture, larger.data)]
    opinion = None
    for part, variant in with_one_more_part(Variant.of(fit.model), rows).items():
        scaled = with_first_scales(rows, variant.scales)
        model = variant.model(fit.model.k, fit.model.family)
        starts = [model.completed(seed.on_scales(rows.transforms, scaled.transforms), scaled) for seed in seeds]
        model, fitted = yield from _best_going_down(scaled, Batch.of(starts), model)
        if _bic(model, fitted) > to_beat or is_spurious(fitted, model):
            continue
        relabelled = _relabelled(own, rows, fitted)
        beyond_fewer_components = _relabelled(smaller.mixture, smaller.data, fitted)
        if model.k < fewer.k or min(relabelled, beyond_fewer_components) > MANY_RELABELLED:
            opinion = Opinion(part, model, fitted, relabelled)
            to_beat = _bic(model, fitted)
    return opinion


def _relabelled(mixture: Mixture, rows: Observations, other: Scaled) -> float:
    """The share of the rows that the two label differently, once their components are matched."""
    winners = posterior(mixture, rows)[0].argmax(0)
    theirs = posterior(other.mixture, other.data)[0].argmax(0)
    table = cross_table(winners, theirs, (mixture.k + 1, other.mixture.k + 1), rows.counts)
    return float(1 - sum(table[cell] for cell in matched_pairs(table)) / rows.total)


def _bic(model: Model, fitted: Scaled) -> float:
    if is_degenerate(fitted.mixture, model.family, fitted.data):
        return np.inf
    return criteria_of(fitted.original, model.free_parameters(fitted.data.d), fitted.data.total, 0).bic


def _fitted(rows: Observations, starts: Batch, model: Model) -> Work[Scaled]:
    end = best_of((yield from MultiStart(rows, starts, model).run(OPINION_ROUNDS)))
    if model.scales and not end.degenerate:
        return (yield from fit_scales(rows, end.final, model, ROUGH, 3, most_steps=5))
    return Scaled(rows, end.final, end.log_likelihood)


def _best_going_down(rows: Observations, starts: Batch, model: Model) -> Work[tuple[Model, Scaled]]:
    """Takes components away for as long as BIC does not clearly suffer."""
    fitted = yield from _fitted(rows, starts, model)
    best = model, fitted
    while model.k > 1 and not _bic(*best) + CLEAR_GAIN < _bic(model, fitted) < np.inf:
        model = replace(model, k=model.k - 1)
        fitted = yield from _fitted(fitted.data, Batch.of(shrunk(fitted.mixture, fitted.data)), model)
        if _bic(model, fitted) < _bic(*best):
            best = model, fitted
    return best

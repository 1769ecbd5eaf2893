"""The parts that may be added to normal components, and when a model that has them is preferred."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from enum import StrEnum
from functools import partial

import numpy as np

from gmm_studio.arrays import diagonal, weighted_quantiles
from gmm_studio.mixture.criteria import Criteria
from gmm_studio.mixture.density import log_peaks, log_terms, row_terms
from gmm_studio.mixture.em.scales import scale_scores
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.brief import SampleOptimum
from gmm_studio.mixture.search.multistart import ModelOptimum
from gmm_studio.mixture.transforms import Scale, Transform
from gmm_studio.work import Work

MOST_SCALED_COLUMNS = 30  # each costs a parameter and a regression, and beyond this none has been seen to pay
STANDS_OUT = 3  # times the background's density, that a component's peak must reach
MOST_BACKGROUND = 1 / 3  # of the rows; more are no strays
MOST_COARSE_STEPS = 200
MOST_PROBABILITY = 1.01
MARKER_RANGE = 8  # a column whose top is this many times its depth below zero is a marker, for asinh


class Part(StrEnum):
    """What a search may add to normal components."""

    SCALES = "scales"
    TAILS = "tails"
    BACKGROUND = "background"


def parts_for(data: Observations) -> frozenset[Part]:
    """Those that a search may try on these rows. A wide component's rows have answers or a line, and strays do not."""
    roles = data.roles
    possible = {
        Part.SCALES: roles.errors is None,
        Part.TAILS: data.most_intervals <= 1 and roles.errors is None,
        Part.BACKGROUND: not roles.own_slopes and not roles.cells,
    }
    return frozenset(part for part, is_possible in possible.items() if is_possible and data.d)


def handicap(model: Model) -> float:
    """In BIC. An added part must win clearly, so that the plainer model takes a close call.

    A background must do so twice over, since its box is fitted to the data and no criterion charges for that. A fitted
    scale must beat the logarithm as clearly as that must beat the recorded values.
    """
    return Criteria.CLOSE * (model.added_parts + model.background + bool(model.scales))


def rank(optimum: ModelOptimum, criterion: str = "bic") -> tuple[bool, float]:
    """Sorts the best first, and degenerate fits last."""
    return optimum.degenerate, optimum.score(criterion) + handicap(optimum.model)


def preferred(optima: Iterable[ModelOptimum], criterion: str = "bic") -> list[ModelOptimum]:
    return sorted(optima, key=partial(rank, criterion=criterion))


def first_scale(data: Observations, column: int) -> Transform:
    """The family of scales that suits a column, and the rows beyond a sample too, before its parameter is fitted."""
    values, counts = data.filled(column)
    values = np.append(values, data.stats.least[column])
    counts = np.append(counts, 0)
    if values.min() < 0 < values.max():
        bottom, top = weighted_quantiles(values, counts, [0.01, 0.99])
        if 0 < -bottom * MARKER_RANGE < top and (values < 0).mean() > 0.03:
            return Transform.first_asinh(values, counts)
    return Transform.first_power(values, counts)


def with_first_scales(rows: Observations, columns: tuple[int, ...]) -> Observations:
    """With a scale to be fitted on each of these columns that has none."""
    transforms = list(rows.transforms)
    for column in columns:
        transforms[column] = transforms[column] or first_scale(rows, column)
    return rows.rescaled(tuple(transforms))


def with_one_more_part(base: Model, data: Observations) -> dict[Part, Model]:
    free = [column for column, transform in enumerate(data.transforms) if not transform]
    scales = tuple(sorted({*base.scales, *free})) if len(free) <= MOST_SCALED_COLUMNS else base.scales
    variants = {
        Part.SCALES: replace(base, scales=scales),
        Part.TAILS: replace(base, heavy_tails=True),
        Part.BACKGROUND: replace(base, background=True),
    }
    return {part: variant for part, variant in variants.items() if variant != base and part in parts_for(data)}


def without_idle_powers(fit: SampleOptimum, required: Collection[int]) -> Work[tuple[Transform, ...]]:
    """Its scales, with none or the logarithm in place of each power that does not pay for its parameter."""
    information = (yield from scale_scores(fit.rows, fit.mixture, fit.model))[1]
    transforms = list(fit.rows.transforms)
    for column, variance in zip(fit.model.scales, diagonal(np.linalg.pinv(information))):
        own = transforms[column]
        plainer = {Transform(): abs(own.parameter - 1)}
        if own.kind is Scale.BOX_COX:
            plainer[Transform(Scale.LOG)] = abs(own.parameter)
        nearest = min(plainer, key=plainer.__getitem__)
        if own.is_power and column not in required and plainer[nearest] ** 2 < variance * math.log(fit.rows.total):
            transforms[column] = nearest
    return tuple(transforms)


def _background_is_the_data(fit: SampleOptimum) -> bool:
    """Whether the background has taken a flat population, where it is meant for strays around groups."""
    mixture = fit.mixture
    data = fit.rows
    assert mixture.strays
    if mixture.background > MOST_BACKGROUND:
        return True
    height = np.log(mixture.background) + mixture.strays.log_density(mixture.means.T)
    even = row_terms(mixture.with_parameters(background=1.0, priors=None), data)[-1] @ data.row_counts
    charge = fit.model.bic_charge(data) / 2
    return bool(
        (log_peaks(mixture) < height + math.log(STANDS_OUT)).any() or fit.optimum.log_likelihood - charge < even
    )


def _profits_from_rounding(fit: SampleOptimum) -> bool:
    """Whether an added part gives the few values of a coarse column more than all the probability.

    Rounded values are scored by their density, which a part can pile onto one of them.
    """
    data = fit.rows
    model = fit.model
    for column, (transform, step) in enumerate(zip(data.transforms, data.stats.step)):
        low = np.nanmin(data.recorded[column])
        high = np.nanmax(data.recorded[column])
        is_coarse = high - low < MOST_COARSE_STEPS * step and not data.is_interval[column].any()
        if is_coarse and (column in model.scales or model.background or model.heavy_tails):
            values = np.arange(low, high + step / 2, step)
            terms = log_terms(fit.mixture.marginal([column]), transform.forward(values)[None])
            if np.exp(terms + transform.log_slope(values)).sum() * step > MOST_PROBABILITY:
                return True
    return False


def is_spurious(fit: SampleOptimum, required: Model) -> bool:
    """Whether parts that the user did not ask for score well for a reason that says nothing about groups."""
    if required.background or replace(fit.model, k=required.k, family=required.family) == required:
        return False
    return (fit.model.background and _background_is_the_data(fit)) or _profits_from_rounding(fit)

"""The parts that may be added to normal components, and when a model that has them is preferred."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from gmm_studio.arrays import weighted_quantiles
from gmm_studio.mixture.criteria import CLOSE
from gmm_studio.mixture.density import log_peaks, log_terms, row_terms
from gmm_studio.mixture.em.scales import Scaled
from gmm_studio.mixture.families import Family
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.optimum import ModelOptimum
from gmm_studio.mixture.transforms import Transform, first_asinh, first_power

MOST_SCALED_COLUMNS = 30  # each costs a parameter and a regression, and beyond this none has been seen to pay
STANDS_OUT = 3  # times the background's density, that a component's peak must reach
MOST_COARSE_STEPS = 200
MOST_PROBABILITY = 1.01
MARKER_RANGE = 8  # a column whose top is this many times its depth below zero is a marker, for asinh


class Part(StrEnum):
    """What a search may add to normal components."""

    SCALES = "scales"
    TAILS = "tails"
    BACKGROUND = "background"


@dataclass(frozen=True)
class Variant:
    """The parts that are added to the components."""

    heavy_tails: bool = False
    background: bool = False
    scales: tuple[int, ...] = ()
    levels: int = 1

    @staticmethod
    def of(model: Model) -> "Variant":
        return Variant(model.heavy_tails, model.background, model.scales, model.levels)

    def model(self, k: int, family: Family) -> Model:
        return Model(k, family, self.heavy_tails, self.background, self.scales, levels=self.levels)


def preferred(optima: Iterable[ModelOptimum], criterion: str = "bic") -> list[ModelOptimum]:
    """Best first, and degenerate fits last. An added part must win clearly, so the plainer model takes a close call.

    A background must do so twice over, since its box is fitted to the data and no criterion charges for that.
    """

    def handicapped(one: ModelOptimum) -> float:
        return one.score(criterion) + CLOSE * (one.model.added_parts + one.model.background)

    return sorted(optima, key=lambda one: (one.degenerate, handicapped(one)))


def first_scale(data: Observations, column: int) -> Transform:
    """The family of scales that suits a column, before its parameter is fitted."""
    values, counts = data.filled(column)
    if values.min() < 0 < values.max():
        bottom, top = weighted_quantiles(values, counts, [0.01, 0.99])
        if 0 < -bottom * MARKER_RANGE < top and (values < 0).mean() > 0.03:
            return first_asinh(values, counts)
    return first_power(values, counts)


def with_first_scales(rows: Observations, columns: tuple[int, ...]) -> Observations:
    """With a scale to be fitted on each of these columns that has none."""
    transforms = list(rows.transforms)
    for column in columns:
        transforms[column] = transforms[column] or first_scale(rows, column)
    return rows.rescaled(tuple(transforms))


def with_one_more_part(base: Variant, data: Observations) -> dict[Part, Variant]:
    free = [column for column, transform in enumerate(data.transforms) if not transform]
    scales = tuple(sorted({*base.scales, *free})) if len(free) <= MOST_SCALED_COLUMNS else base.scales
    variants = {
        Part.SCALES: replace(base, scales=scales),
        Part.TAILS: replace(base, heavy_tails=True),
        Part.BACKGROUND: replace(base, background=True),
    }
    if data.most_intervals > 1:
        del variants[Part.TAILS]
    return {part: variant for part, variant in variants.items() if variant != base}


def background_is_the_data(fitted: Scaled, model: Model) -> bool:
    """Whether the background has taken a flat population, where it is meant for strays around groups."""
    mixture = fitted.mixture
    if not model.background:
        return False
    data = fitted.data
    assert mixture.strays
    height = np.log(mixture.background) + mixture.strays.log_density(mixture.means.T)
    even = row_terms(replace(mixture, background=1.0, priors=None), data)[-1] @ data.row_counts
    charge = model.free_parameters(data.d) * math.log(data.total) / 2
    return bool((log_peaks(mixture) < height + math.log(STANDS_OUT)).any() or fitted.log_likelihood - charge < even)


def profits_from_rounding(fitted: Scaled, model: Model) -> bool:
    """Whether an added part gives the few values of a coarse column more than all the probability.

    Rounded values are scored by their density, which a part can pile onto one of them.
    """
    data = fitted.data
    for column, (transform, step) in enumerate(zip(data.transforms, data.stats.step)):
        low = np.nanmin(data.recorded[column])
        high = np.nanmax(data.recorded[column])
        is_coarse = high - low < MOST_COARSE_STEPS * step and not data.is_interval[column].any()
        if is_coarse and (column in model.scales or model.background or model.heavy_tails):
            values = np.arange(low, high + step / 2, step)
            terms = log_terms(fitted.mixture.marginal([column]), transform.forward(values)[None])
            if np.exp(terms + transform.log_slope(values)).sum() * step > MOST_PROBABILITY:
                return True
    return False


def is_spurious(fitted: Scaled, model: Model) -> bool:
    """Whether its parts score well for a reason that says nothing about groups."""
    return background_is_the_data(fitted, model) or profits_from_rounding(fitted, model)

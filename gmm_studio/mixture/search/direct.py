"""The search for one model's best fit, with its scales. Whatever is reported of a model has been through this."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.em.loop import Stopping
from gmm_studio.mixture.em.scales import ScaleClimb, fit_scales
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.model import Model, over_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.optima import (
    BEST_OF_MANY,
    HEAD_START_ROWS,
    MOST_OPTIMA,
    Search,
    search_optima,
    with_head_start,
)
from gmm_studio.mixture.search.optimum import ModelOptimum, Optimum
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS, distinct
from gmm_studio.mixture.search.starts import SINGLE_STARTS, cloud_of, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.transforms import Scale
from gmm_studio.work import Work, reported

ARRIVED = 0.03  # a fit that ends this near another's log-likelihood has reached the same optimum
SCALE_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Strategy:
    """Where EM starts and when it stops."""

    KINDS: ClassVar[tuple[str, ...]] = (BEST_OF_MANY, *SINGLE_STARTS)

    kind: str = BEST_OF_MANY  # a given start overrides it
    starts: int | None = None
    seed: int = 0
    stopping: Stopping = Stopping()
    given: Mixture | None = None


def search_model(data: Observations, model: Model, strategy: Strategy) -> Work[tuple[Observations, Search]]:
    """The optima, and the data on the scales of the best.

    The best grouping depends on the scale and the scale on the grouping, so the search is run on several first guesses.
    A last one, on the scales that came out best, lists the rivals.
    """

    def searched(rows: Observations) -> Work[Search]:
        return search_optima(rows, model, strategy.seed, strategy.kind, strategy.starts)

    if not model.scales:
        return data, (yield from searched(data))
    status = Status(Task.SCALES)
    ends = []
    for rows in (yield from reported(_first_guesses(distinct(data, SAMPLE_ROWS), model), status)):
        for optimum in (yield from searched(rows)).optima[:2]:
            ends.append((yield from reported(fit_scales(rows, optimum.final, model, 0.01, 20), status)))
    best = max(ends, key=lambda end: (not is_degenerate(end.mixture, model.family, end.data), end.original))
    data = data.rescaled(best.data.transforms)
    mixture = over_rows(best.mixture, data)
    data, own = yield from with_exact_scales(data, model, Optimum(mixture, mixture, score_of(data, mixture)))
    found = yield from searched(data)
    if found.optima[0].log_likelihood > own.log_likelihood + ARRIVED and not found.optima[0].degenerate:
        data, own = yield from with_exact_scales(data, model, found.optima[0])  # a new grouping has scales of its own
        found = yield from searched(data)
    return data, _led_by(replace(own, degenerate=is_degenerate(own.final, model.family, data)), found)


def _first_guesses(sample: Observations, model: Model) -> Work[list[Observations]]:
    """On the scales given, on those that make the rows most like one component, and on the logarithms.

    A power takes in the first and the last as special cases, and must not end below either.
    """
    whole = varied(cloud_of(sample), 1, 1, np.random.default_rng(0)).member(0)
    straightened = yield from fit_scales(sample, whole, replace(model, k=1), 0.01, 4)
    logs = tuple(
        replace(transform, parameter=0.0) if column in model.scales and transform.kind is Scale.BOX_COX else transform
        for column, transform in enumerate(sample.transforms)
    )
    return [sample, straightened.data, *[sample.rescaled(logs)] * (logs != sample.transforms)]


def _led_by(own: Optimum, found: Search) -> Search:
    """With this optimum put first, if the search found none as good."""
    first = found.optima[0]
    if not first.degenerate and first.log_likelihood > own.log_likelihood - ARRIVED:
        return found
    return replace(found, optima=(own.numbered(), *found.optima[: MOST_OPTIMA - 1]))


def search_again(data: Observations, known: ModelOptimum, strategy: Strategy) -> Work[tuple[Observations, Search]]:
    """A direct search for a model of a comparison, which searched it only briefly. The better of the two leads."""
    model = known.model
    rows, own = yield from with_exact_scales(data.rescaled(known.transforms), model, known)
    first = model.first_guesses(known.transforms)
    data, found = yield from search_model(data.rescaled(first), model, strategy)
    best = found.optima[0]
    gain = best.log_likelihood + data.log_jacobian - own.log_likelihood - rows.log_jacobian
    if (not best.degenerate, gain) > (not own.degenerate, -ARRIVED):
        return data, found
    own = yield from with_head_start(rows, own, model)
    return rows, replace(found, optima=(own,) if model.scales else (own, *found.optima[: MOST_OPTIMA - 1]))


def best_scales(data: Observations, start: Mixture, model: Model) -> Work[ScaleClimb]:
    """The scales at the optimum that this start leads to: found on a sample, and finished on every row."""
    status = Status(Task.SCALES)
    sample = data.thinned(HEAD_START_ROWS // 4)
    if sample is not data:
        rough = yield from reported(fit_scales(sample, start, model, SCALE_TOLERANCE, 40), status)
        data = data.rescaled(rough.data.transforms)
        return (yield from reported(fit_scales(data, rough.mixture, model, SCALE_TOLERANCE, 8, most_moves=4), status))
    return (yield from reported(fit_scales(data, start, model, SCALE_TOLERANCE, 60), status))


def with_exact_scales(data: Observations, model: Model, optimum: Optimum) -> Work[tuple[Observations, Optimum]]:
    """An optimum whose scales were found roughly, taken to their maximum."""
    if not model.scales:
        return data, optimum
    scaled = yield from best_scales(data, optimum.final, model)
    if is_degenerate(scaled.mixture, model.family, scaled.data):
        return data, optimum
    start = optimum.start.on_scales(data.transforms, scaled.data.transforms)
    return scaled.data, replace(optimum, start=start, final=scaled.mixture, log_likelihood=scaled.log_likelihood)

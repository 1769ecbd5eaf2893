"""The search for one model's best fit, with its scales. Whatever is reported of a model has been through this."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.em.loop import Stopping
from gmm_studio.mixture.em.scales import fit_scales
from gmm_studio.mixture.em.steps import score_of
from gmm_studio.mixture.model import Model, over_rows
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.multistart import ModelOptimum, Optimum
from gmm_studio.mixture.search.optima import (
    BEST_OF_MANY,
    HEAD_START_ROWS,
    MOST_OPTIMA,
    Search,
    search_optima,
    with_head_start,
)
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


def search_model(
    data: Observations, model: Model, strategy: Strategy, known: ModelOptimum | None = None
) -> Work[tuple[Observations, Search]]:
    """The optima, and the data on the scales of the best. An optimum that is `known` already leads if better."""
    if not known:
        return (yield from _search(data, model, strategy))
    rows, earlier = yield from with_exact_scales(data.rescaled(known.transforms), model, known)
    data, found = yield from _search(
        data.rescaled(model.first_guesses(known.transforms)), model, strategy, earlier.log_likelihood
    )
    best = found.optima[0]
    gain = best.log_likelihood + data.log_jacobian - earlier.log_likelihood - rows.log_jacobian
    if (not best.degenerate, gain) > (not earlier.degenerate, -ARRIVED):
        return data, found
    earlier = yield from with_head_start(rows, earlier, model)
    return rows, replace(found, optima=(earlier, *found.optima[: 0 if model.scales else MOST_OPTIMA - 1]))


def _search(
    data: Observations, model: Model, strategy: Strategy, known: float = np.inf
) -> Work[tuple[Observations, Search]]:
    """The best grouping depends on the scale and the scale on the grouping, so several first guesses are searched.

    A last one, on the scales that came out best, lists the rivals.
    """

    def searched(rows: Observations) -> Work[Search]:
        return search_optima(rows, model, strategy.seed, strategy.kind, strategy.starts, known)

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


def with_exact_scales(data: Observations, model: Model, optimum: Optimum) -> Work[tuple[Observations, Optimum]]:
    """An optimum whose scales are rough, taken to their maximum. With many rows, most of the way is on a sample."""
    if not model.scales:
        return data, optimum
    rows, mixture = data, optimum.final
    sample = data.thinned(HEAD_START_ROWS // 4)
    for some, iterations, moves in [(data, 60, 60)] if sample is data else [(sample, 40, 60), (data, 8, 4)]:
        work = fit_scales(some.rescaled(rows.transforms), mixture, model, SCALE_TOLERANCE, iterations, moves)
        scaled = yield from reported(work, Status(Task.SCALES))
        rows, mixture = scaled.data, scaled.mixture
    if is_degenerate(mixture, model.family, rows):
        return data, optimum
    start = optimum.start.on_scales(data.transforms, rows.transforms)
    return rows, replace(optimum, start=start, final=mixture, log_likelihood=scaled.log_likelihood)

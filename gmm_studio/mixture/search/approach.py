"""Starts that lead to an optimum which is known already, so that the way there can be watched."""

from dataclasses import replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.mixture.density import posterior
from gmm_studio.mixture.model import Model, over_rows, steadied
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.multistart import MultiStart, Round
from gmm_studio.mixture.search.optima import Search
from gmm_studio.mixture.search.optimum import Optimum
from gmm_studio.mixture.search.sampling import FAR_ROWS, SearchSample, distinct
from gmm_studio.mixture.search.starts import cloud_of, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.stats.agreement import jaccard_matches
from gmm_studio.work import Work, reported

FRESH_STARTS = 12
MOST_ROWS = 1_000
ROUNDS = (Round(99, 60),)
SAME_GROUPS = 0.9  # the least Jaccard index of any component with its match
SAME_HEIGHT = 1.0  # in log-likelihood, after so few iterations


def approach(data: Observations, optimum: Optimum, model: Model, seed: int) -> Work[Search]:
    """The optimum with such a start, and with how many fresh starts reached it. The data are on its scales."""
    sample = SearchSample(data, seed, fill_in=True)
    rows = sample.rows if sample.rows.rows <= MOST_ROWS else distinct(sample.rows, MOST_ROWS, FAR_ROWS)
    final = over_rows(optimum.final.marginal(np.argsort(sample.columns)), rows)
    count = FRESH_STARTS if model.k > 1 else 1
    # If no fresh start comes here, the same centres with equal shares and one wide shape often do.
    wide = np.broadcast_to(2 * np.tensordot(final.plain.weights, final.covariances, 1), final.covariances.shape)
    blurred = replace(steadied(final.plain, rows, 1), weights=np.full(model.k, 1 / model.k), covariances=wide)
    starts = Batch.of([varied(cloud_of(rows), model.k, count, sample.rng), blurred, final.plain])
    work = MultiStart(rows, starts, model).run(ROUNDS)
    *ends, goal = yield from reported(work, Status(Task.STARTS, None, count))

    def labels(mixture: Mixture) -> Array:
        return posterior(mixture, rows)[0][: model.k].argmax(0)

    wanted = labels(final)
    arrived = {}
    for place, end in enumerate(ends):
        if abs(end.log_likelihood - goal.log_likelihood) < SAME_HEIGHT and not end.degenerate:
            matches, jaccards = jaccard_matches(wanted, labels(end.final), model.k)
            if jaccards.min() >= SAME_GROUPS:
                arrived[place] = end.start.components(matches)
    start = over_rows(next(iter(arrived.values())).marginal(sample.columns), data) if arrived else optimum.final
    reached = sum(place < count for place in arrived)
    return Search((replace(optimum, start=start, reached=reached),), count)

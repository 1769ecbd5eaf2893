"""Whether the adjusters move the shares too. If they do and that is ignored, the slopes take up the difference."""

from collections.abc import Sequence
from dataclasses import replace

from gmm_studio.mixture.analysis.diagnostics import Diagnostics
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.optima import search_optima
from gmm_studio.mixture.search.sampling import SAMPLE_ROWS
from gmm_studio.mixture.status import Status, Task
from gmm_studio.work import Work, reported

STARTS = 12


def with_shares_moving_if_better(data: Observations, model: Model, ks: Sequence[int], seed: int) -> Work[Observations]:
    """By BIC, at the best of these numbers of components."""
    sample = data.thinned(SAMPLE_ROWS)
    fits = []
    for k in ks:
        for moving in (False, True)[: 1 + (k > 1)]:
            rows = sample.with_moving_shares(moving)
            own = replace(model, k=k, scales=()).over(rows)
            best = (yield from reported(search_optima(rows, own, seed, starts=STARTS), Status(Task.VARIANTS))).optima[0]
            if not best.degenerate:
                fits.append(Fit.unmoved(rows, own, best.final))
    first = min(fits, key=lambda fit: fit.model.bic_charge(sample) - 2 * fit.log_likelihood, default=None)
    # Such shares can also join straight lines into one bent trend, which is no mixture.
    moving = first is not None and first.data.roles.move_the_shares and Diagnostics(first).curved_adjuster() is None
    return data.with_moving_shares(moving)

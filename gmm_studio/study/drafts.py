"""The score of a start that is being set by hand."""

from functools import lru_cache

import numpy as np

from gmm_studio.mixture.em import Step
from gmm_studio.mixture.expectation import expect
from gmm_studio.mixture.model import Mixture
from gmm_studio.mixture.observations import Observations
from gmm_studio.study.preparation import Prepared

SMALL = 40_000  # values; work on no more than this keeps up with the mouse, and needs no thread


@lru_cache(maxsize=1)
def _sample(prepared: Prepared) -> Observations:
    data = prepared.data
    return data if data.values.size <= SMALL else data.take(np.arange(0, data.rows, data.values.size // SMALL))


@lru_cache(maxsize=1)
def scored_start(prepared: Prepared, mixture: Mixture) -> Step:
    """On large data the score is estimated from a sample, so that it can follow the mouse."""
    sample = _sample(prepared)
    return Step(0, mixture, float(expect(sample, mixture[None]).log_likelihood[0]) * prepared.data.total / sample.total)

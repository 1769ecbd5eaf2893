"""A start that is being set by hand."""

from functools import lru_cache

from gmm_studio.mixture import Fit, Observations, Step
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.settings import Settings

SMALL = 40_000  # values; work on no more than this keeps up with the mouse, and needs no thread


@lru_cache(maxsize=1)
def _sample(prepared: Prepared) -> Observations:
    return prepared.data.thinned(SMALL // len(prepared.choice.modelled))


@lru_cache(maxsize=1)
def scored_start(prepared: Prepared, settings: Settings) -> Step:
    """On large data the score is estimated from a sample, so that it can follow the mouse."""
    assert settings.given
    model = prepared.model(settings)
    start = model.completed(settings.given, prepared.data)
    sample = _sample(prepared)
    return Step(0, start, Fit.unmoved(sample, model, start).log_likelihood * prepared.data.total / sample.total)

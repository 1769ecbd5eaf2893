"""The figures by which journals compare numbers of groups."""

from dataclasses import dataclass, replace

from gmm_studio.mixture.analysis.group_test import GroupTest, one_more_group
from gmm_studio.mixture.criteria import Criteria, criteria_of, icl_charge, sabic
from gmm_studio.mixture.em.collapse import is_degenerate
from gmm_studio.mixture.em.loop import Ending, Stopping, last_step
from gmm_studio.mixture.fitting import Strategy, fit_mixture, with_exact_scales
from gmm_studio.mixture.grouped import GroupedMixture
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Mixture
from gmm_studio.mixture.search.optimum import ModelOptimum
from gmm_studio.work import Work

SETTLED_VALUES = 100_000  # with more, running every model to its end would take longer than the search did
SETTLING = Stopping(tolerance=1e-4, cap=1_500)
TEST_STARTS = 24


@dataclass(frozen=True)
class ModelRow:
    """One model. Its scores are of the recorded values, and its classes are its components."""

    model: Model
    log_likelihood: float
    parameters: int
    criteria: Criteria
    sabic: float
    entropy: float | None
    smallest: float  # the share of the rows that the smallest component wins
    settled: bool  # EM converged
    degenerate: bool


@dataclass(frozen=True)
class KTest:
    """The bootstrap test of a model against the same with one component fewer."""

    model: Model
    test: GroupTest


def model_row(
    data: Observations, model: Model, mixture: Mixture, log_likelihood: float, settled: bool
) -> Work[ModelRow]:
    """`log_likelihood` is on the data's own scales."""
    labels = yield from GroupedMixture.of(mixture).classify(data)
    original = log_likelihood + data.log_jacobian
    parameters = model.free_parameters(data.d)
    return ModelRow(
        model=model,
        log_likelihood=original,
        parameters=parameters,
        criteria=criteria_of(original, parameters, data.total, icl_charge(labels.certainty, data)),
        sabic=sabic(original, parameters, data.total),
        entropy=labels.sums.entropy,
        smallest=float(labels.sums.sizes[: model.k].min() / data.total),
        settled=settled,
        degenerate=is_degenerate(mixture, model.family, data),
    )


def settled_row(data: Observations, optimum: ModelOptimum) -> Work[ModelRow]:
    """A sweep leaves a model that is far behind unfinished, and a published table should not."""
    data = data.rescaled(optimum.transforms)
    model = optimum.model
    if data.values.size <= SETTLED_VALUES and not optimum.degenerate:
        rows, exact = yield from with_exact_scales(data, model, optimum)
        step = yield from last_step(rows, exact.final, model, SETTLING)
        if not is_degenerate(step.mixture, model.family, rows):
            return (yield from model_row(rows, model, step.mixture, step.log_likelihood, step.ending is not Ending.CAP))
    row = yield from model_row(data, model, optimum.final, optimum.log_likelihood, settled=False)
    return replace(row, degenerate=optimum.degenerate)


def against_one_fewer(data: Observations, model: Model, simulations: int, seed: int) -> Work[KTest]:
    """The data are on the model's scales, which stay as they are."""
    fewer = replace(model, k=model.k - 1, scales=())
    null = yield from fit_mixture(data, fewer, Strategy(starts=TEST_STARTS, seed=seed))
    return KTest(model, (yield from one_more_group(null, simulations, seed)))

"""The figures by which journals compare numbers of groups."""

from dataclasses import dataclass, replace

from gmm_studio.mixture.analysis.group_test import GroupTest
from gmm_studio.mixture.criteria import Criteria, sabic
from gmm_studio.mixture.em.loop import Stopping, last_step
from gmm_studio.mixture.fit import Fit
from gmm_studio.mixture.fitting import fit_mixture
from gmm_studio.mixture.grouped import GroupedMixture, Labels
from gmm_studio.mixture.history import History
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.search.direct import Strategy, search_again
from gmm_studio.mixture.search.optimum import ModelOptimum
from gmm_studio.work import Work

SETTLED_VALUES = 100_000  # with more, running every model to its end would take longer than the search did
SETTLING = Stopping(tolerance=1e-4, cap=1_500)


@dataclass(frozen=True)
class ModelRow:
    """One model. Its scores are of the recorded values."""

    model: Model
    log_likelihood: float
    parameters: int
    criteria: Criteria
    sabic: float
    entropy: float | None
    smallest: float  # the share of the rows that the smallest group wins
    settled: bool = True  # EM converged
    degenerate: bool = False

    @staticmethod
    def of(fit: Fit, labels: Labels, groups: int) -> "ModelRow":
        data = fit.data
        original = fit.log_likelihood_original
        return ModelRow(
            model=fit.model,
            log_likelihood=original,
            parameters=fit.free_parameters,
            criteria=fit.criteria(labels).original(data.log_jacobian),
            sabic=sabic(original, fit.free_parameters, data.total),
            entropy=labels.sums.entropy,
            smallest=float(labels.sums.sizes[:groups].min() / data.total),
            settled=fit.converged,
            degenerate=bool(fit.collapsed),
        )

    @staticmethod
    def searched(data: Observations, known: ModelOptimum, strategy: Strategy) -> "Work[ModelRow]":
        """A comparison searches most of its models briefly, and a published table should not."""
        model = known.model
        rows, found = yield from search_again(data, known, strategy)
        best = found.optima[0]
        stopping = SETTLING if data.values.size <= SETTLED_VALUES and not best.degenerate else Stopping(cap=0)
        step = yield from last_step(rows, best.final, model, stopping)
        labels = yield from GroupedMixture.of(step.mixture).classify(rows)
        row = ModelRow.of(Fit(rows, model, History.of([step]), step.mixture), labels, model.k)
        return replace(row, degenerate=row.degenerate or best.degenerate)


@dataclass(frozen=True)
class KTest:
    """The bootstrap test of a model against the same with one component fewer."""

    model: Model
    test: GroupTest

    @staticmethod
    def of(
        data: Observations, model: Model, log_likelihood: float, simulations: int, strategy: Strategy
    ) -> "Work[KTest]":
        """`log_likelihood` is that of the model's row. The smaller model gets a direct fit, with scales of its own."""
        first = model.first_guesses(data.transforms)
        null = yield from fit_mixture(data.rescaled(first), replace(model, k=model.k - 1), strategy)
        return KTest(model, (yield from GroupTest.of(null, simulations, strategy, log_likelihood)))

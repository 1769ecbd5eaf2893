"""The figures by which journals compare numbers of groups, and McLachlan's (1987) test of K against K + 1."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from gmm_studio.mixture.analysis.simulation import simulated
from gmm_studio.mixture.criteria import Criteria, sabic
from gmm_studio.mixture.density import squared_distances
from gmm_studio.mixture.em.climb import Stopping, last_step
from gmm_studio.mixture.fit import Fit, History
from gmm_studio.mixture.fitting import fit_mixture
from gmm_studio.mixture.grouped import GroupedMixture, Labels
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.observations import Observations
from gmm_studio.mixture.parameters import Batch, Mixture
from gmm_studio.mixture.search.brief import SampleOptimum, best_from
from gmm_studio.mixture.search.moves import grown
from gmm_studio.mixture.search.multistart import ModelOptimum, Round
from gmm_studio.mixture.search.optima import Strategy, search_model
from gmm_studio.mixture.search.sampling import distinct
from gmm_studio.mixture.search.starts import cloud_of, varied
from gmm_studio.mixture.status import Status, Task
from gmm_studio.mixture.terms.term import EMPTY, Holds
from gmm_studio.stats import best_matching
from gmm_studio.work import Work, reported

PLAINLY_LARGE = 0.15  # of a p-value
WITHIN_REACH = 4  # of the ratio; a direct search seldom adds more to what a brief one finds
SCALE_STEPS = 30
ROUNDS = Round(99, 12), Round(4, 30), Round(2, 120)
SETTLED_VALUES = 100_000  # with more, running every model to its end would take longer than the search did
SETTLING = Stopping(tolerance=1e-4, cap=1_500)


@dataclass(frozen=True)
class GroupTest:
    """The likelihood ratio, and how often tables simulated from the K components gave one as large."""

    k: int
    statistic: float
    p_value: float
    simulations: int
    kept_holds: bool = True  # False in a project of format 1, whose test let held parameters go

    @property
    def is_bound(self) -> bool:
        """Whether no simulated table did, so that more simulations might give a smaller p."""
        return self.p_value * (self.simulations + 1) < 1.5

    @staticmethod
    def of(fit: Fit, simulations: int, strategy: Strategy, larger: float | None = None) -> "Work[GroupTest]":
        """The fit's K against K + 1, with scales of their own in every table.

        `larger` is the log-likelihood of the recorded values under K + 1, if a direct search has found it.

        The data's ratio is from a direct search. The comparison is fair only between tables that were searched alike,
        and a direct search of them all would take minutes. So all get a brief one, which settles a p that is plainly
        large; otherwise those that come near the data get a direct one too.
        """
        k = fit.model.k
        seeds = np.random.SeedSequence(strategy.seed).spawn(simulations + 1)
        searching = Status(Task.SWEEP, None, k + 1)
        fewer, more = yield from reported(_briefly(fit.data, fit, np.random.default_rng(seeds[-1])), searching)
        brief = _ratio(fewer, more)
        if larger is None:
            larger = max(more, (yield from reported(_directly(fit.data, fit, strategy), searching)))
        observed = _ratio(fit.log_likelihood_original if fit.converged else fewer, larger)

        def status(done: int) -> Status:
            return Status(Task.SIMULATE, done / simulations, done + 1, simulations)

        def table(place: int) -> tuple[Observations, Generator]:
            rng = np.random.default_rng(seeds[place])
            return simulated(fit.data, fit.mixture, rng), rng

        scores = []
        for place in range(simulations):
            rows, rng = table(place)
            scores.append((yield from reported(_briefly(rows, fit, rng), status(place))))
        ratios = np.array([_ratio(*pair) for pair in scores])
        if (ratios >= observed).mean() > PLAINLY_LARGE:
            beaten = (ratios >= min(brief, observed)).sum()
        else:
            for place in np.flatnonzero((observed - WITHIN_REACH < ratios) & (ratios < observed)).tolist():
                more = yield from reported(_directly(table(place)[0], fit, strategy), status(place))
                ratios[place] = _ratio(scores[place][0], more)
            beaten = (ratios >= observed).sum()
        return GroupTest(k, observed, float(beaten + 1) / (simulations + 1), simulations)


def _ratio(fewer: float, more: float) -> float:
    return max(2 * (more - fewer), 0.0)


def _directly(data: Observations, fit: Fit, strategy: Strategy) -> Work[float]:
    """The log-likelihood of the recorded values under K + 1 components, unless that collapses."""
    if fit.model.holds:  # a search cannot hold anything
        return -np.inf
    rows, found = yield from search_model(data, replace(fit.model, k=fit.model.k + 1), strategy)
    best = found.optima[0]
    return -np.inf if best.degenerate else best.log_likelihood + rows.log_jacobian


def _briefly(data: Observations, fit: Fit, rng: Generator) -> Work[tuple[float, float]]:
    """The log-likelihoods of the recorded values under K components, and under K + 1 unless that collapses."""
    k = fit.model.k

    def best(rows: Observations, model: Model, starts: Batch) -> Work[SampleOptimum]:
        held = _with_holds(model.completed(starts, rows), fit.mixture, model.holds)
        return best_from(rows, held, model, ROUNDS, scale_steps=SCALE_STEPS)

    rows = distinct(data)
    fewer = yield from best(rows, fit.model, Batch.of([fit.mixture.plain, varied(cloud_of(rows), k, 4, rng)]))
    rows = fewer.rows
    starts = Batch.of([grown(fewer.mixture, rows, 8, rng), varied(cloud_of(rows), k + 1, 5, rng)])
    more = yield from best(rows, replace(fit.model, k=k + 1), starts)
    return fewer.original, -np.inf if more.optimum.degenerate else more.original


def _with_holds(starts: Batch, fitted: Mixture, holds: Holds) -> Batch:
    """Each start with its components in the places of the fitted ones nearest to them, and the held values put in."""
    if not holds:
        return starts
    found = []
    for place in range(starts.size):
        start = starts.member(place)
        nearness = np.zeros((start.k, start.k))
        nearness[: fitted.k] = -np.log1p(squared_distances(fitted, start.means.T))
        start = start.components(best_matching(nearness))
        for own, held, components in (
            (start.means, fitted.means, holds.means),
            (start.covariances, fitted.covariances, holds.spreads),
        ):
            own[list(components)] = held[list(components)]
        if holds.tails:
            start = start.with_parameters(tails=fitted.tails)
        if holds.background:
            start = start.with_parameters(background=fitted.background)
        found.append(_with_held_weights(start, fitted, list(holds.weights)))
    return Batch.of(found)


def _with_held_weights(start: Mixture, fitted: Mixture, held: list[int]) -> Mixture:
    weights = start.weights.copy()
    weights[held] = 0
    room = 1 - fitted.weights[held].sum() - (start.background or 0)
    weights *= max(room, EMPTY) / max(weights.sum(), EMPTY)
    weights[held] = fitted.weights[held]
    return start.with_parameters(weights=weights, priors=None)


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
    def searched(data: Observations, model: Model, known: ModelOptimum | None, strategy: Strategy) -> "Work[ModelRow]":
        """A comparison searches most of its models briefly, and a published table should not."""
        first = data.rescaled(model.first_guesses(data.transforms))
        rows, found = yield from search_model(data if known else first, model, strategy, known)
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

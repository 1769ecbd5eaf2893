"""The jobs that work something out from a run, such as its table of models. The run keeps what each returns."""

import math
from dataclasses import replace
from enum import Enum

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.mixture import (
    FitCheck,
    GroupedMixture,
    GroupTest,
    Information,
    Intervals,
    KMeans,
    KTest,
    Model,
    ModelOptimum,
    ModelRow,
    Status,
    Task,
    bootstrap,
    preferred,
)
from gmm_studio.stats import best_matching, cross_table
from gmm_studio.study.jobs.sweeps import check_k
from gmm_studio.study.recipe.combinations import Feature, check_combination
from gmm_studio.study.runs.run import KMeansRun, Run, Sweep
from gmm_studio.study.wording import narrated
from gmm_studio.work import Work, mapped, reported

MOST_SIMULATED_ROWS = 200_000
MATCHING_STRIDE_ROWS = 20_000
K_TEST_SIMULATIONS = 99


class KMeansStart(Enum):
    """Where K-Means begins."""

    OWN = "the best of its own starts"
    SAME = "EM's first means"

    @staticmethod
    def of(run: Run | None) -> "KMeansStart | None":
        if not run or not run.kmeans:
            return None
        return KMeansStart.SAME if run.kmeans.same_start else KMeansStart.OWN


def kmeans_beside(run: Run, start: KMeansStart) -> Work[KMeansRun]:
    """With one cluster for each group. The run need not have ended."""
    check_combination(run.prepared.features, Feature.KMEANS)
    data = run.prepared.for_kmeans
    progress = Progress(Message("Running K-Means"))
    yield progress
    same = start is KMeansStart.SAME
    if same:
        own = GroupedMixture(run.fit.step_on(0, run.prepared.transforms).mixture, run.partition).summary
        events = run.prepared.design.events
        centres = own[events.term][:, : data.d] if events and not own.d else own.means
        first = KMeans(np.pad(centres, ((0, 0), (0, data.d - centres.shape[1]))))  # at the adjusters' means
    else:
        first = KMeans.best_start(data, len(run.groups), run.settings.seed)
    steps = []
    for step in first.steps(data):
        steps.append(step)
        yield progress
    kmeans = KMeansRun(tuple(steps), steps[-1].clusters(data.values, data.stats.unit), same)
    if labels := run.analyses.labels:
        return matched_kmeans(kmeans, labels.winners, kmeans.labels, data.counts)
    some = slice(None, None, max(1, data.rows // MATCHING_STRIDE_ROWS))
    labels = yield from reported(
        GroupedMixture(run.fit.goal, run.partition).classify(run.fit.data.take(some)), progress
    )
    return matched_kmeans(kmeans, labels.winners, kmeans.labels[some], data.row_counts[some])


def matched_kmeans(kmeans: KMeansRun, winners: Array, clusters: Array, counts: Array | None) -> KMeansRun:
    """Numbered to agree with EM's labels (N) as far as it can, given its own (N) on the same rows."""
    k = len(kmeans.steps[0].centres)
    without_background = cross_table(winners, clusters, (k + 1, k), counts)[:k]
    return kmeans.renumbered(best_matching(without_background))


def intervals_of(run: Run, resamples: int, stages: tuple[int, ...] = ()) -> Work[Intervals]:
    apart = run.prepared.apart_sizes.tolist()
    found = yield from narrated(bootstrap(run.fit, run.partition, resamples, run.settings.seed, apart, stages))
    if isinstance(found, int):
        raise UserError(
            "No intervals: {failed} of {count} resamples collapsed or did not converge. Try fewer groups.",
            failed=found,
            count=resamples,
        )
    return found


def information_of(run: Run, on_request: bool = False) -> Work[Information]:
    work = Information.of(run.fit, Information.ON_REQUEST if on_request else Information.AT_ONCE)
    return reported(work, Progress(Message("Working out the standard errors")))


def with_standard_errors(run: Run) -> Work[Run]:
    if run.analyses.information or run.origin.applied:
        return run
    return run.analysed(information=(yield from information_of(run)))


def check_testable(run: Run) -> None:
    if run.prepared.data.total > MOST_SIMULATED_ROWS:
        raise UserError("This test takes at most {most:,} rows. With more, rely on BIC.", most=MOST_SIMULATED_ROWS)


def group_test_of(run: Run, simulations: int) -> Work[GroupTest]:
    check_k(run.prepared, run.mixture.k + 1)
    check_testable(run)
    if len(run.fit.model.holds.weights) == run.mixture.k:
        raise UserError("Every share is held, so there is none left for another group. Let one go, and test again.")
    return (yield from narrated(GroupTest.of(run.fit, simulations, run.settings.direct_search)))


def fit_check_of(run: Run) -> Work[FitCheck]:
    check_combination(run.prepared.features, Feature.FIT_CHECK)
    return narrated(FitCheck.of(run.fit, run.settings.seed))


def tabled(run: Run, shape: str | None, criterion: str = "bic") -> list[Model]:
    """By rising K. After Find it is the run's own model at each; after BIC, the best at each, or that of this shape."""
    own = run.fit.model
    if not run.sweep:
        return [own]
    if run.sweep.plan.is_find:
        known = {row.model.k: row.model for row in (*run.analyses.model_rows, run.model_row)}
        least, most = run.sweep.tried
        return [known.get(k, replace(own, k=k)) for k in range(least, most + 1)]
    optima = [
        optimum for optimum in preferred(run.sweep.optima, criterion) if shape in (None, optimum.model.family.code)
    ]
    by_k = {optimum.k: optimum.model for optimum in reversed(optima)}
    if shape in (None, own.family.code):
        by_k.pop(own.k, None)
    return sorted([*by_k.values(), own], key=lambda model: model.k)


def rows_for(run: Run, models: list[Model]) -> list[ModelRow]:
    """Those of them that have been worked out."""
    known = {row.model: row for row in (*run.analyses.model_rows, run.model_row)}
    return [known[model] for model in models if model in known]


def _compared(run: Run, model: Model) -> ModelOptimum | None:
    """What the comparison found for a model other than the run's own."""
    optima = run.sweep.optima if run.sweep and model != run.fit.model else ()
    return next((optimum for optimum in optima if optimum.model == model), None)


def scores_of(sweep: Sweep, criterion: str, run: Run | None) -> dict[ModelOptimum, float]:
    """Of the models that did not collapse, lowest first. One that the run's table has is given the table's score."""
    rows = (*run.analyses.model_rows, run.model_row) if run and run.sweep is sweep else ()
    known = {row.model: getattr(row.criteria, criterion) for row in rows if not row.degenerate}
    scores = {
        optimum: round(known.get(optimum.model, optimum.score(criterion)), 4) for optimum in sweep.ranked(criterion)
    }
    return dict(sorted(scores.items(), key=lambda pair: pair[1]))


def lacking(run: Run, models: list[Model]) -> list[Model]:
    return [model for model in models if not rows_for(run, [model])]


def model_row_of(run: Run, model: Model, progress: float | None = None) -> Work[ModelRow]:
    if rows := rows_for(run, [model]):
        return rows[0]
    work = ModelRow.searched(run.fit.data, model, _compared(run, model), run.settings.direct_search)
    return (yield from reported(work, Progress(Message("Finishing the table of models"), progress)))


def with_model_row(run: Run, row: ModelRow) -> Run:
    return run.analysed(model_rows=(*(known for known in run.analyses.model_rows if known.model != row.model), row))


def with_table_of_models(run: Run, models: list[Model]) -> Work[Run]:
    for place, model in enumerate(models):
        run = with_model_row(run, (yield from model_row_of(run, model, place / len(models))))
    return run


def untested(run: Run, models: list[Model]) -> list[Model]:
    """A model with anything held has no plain twin with one component fewer."""
    tested = {test.model for test in run.analyses.k_tests}
    return [
        model
        for model in models
        if model.k > max(len(run.prepared.conditions.anchors), 1) and not model.holds and model not in tested
    ]


def k_test_of(run: Run, model: Model, simulations: int) -> Work[KTest]:
    check_testable(run)
    optimum = _compared(run, model)
    data = run.fit.data.rescaled(optimum.transforms) if optimum else run.fit.data

    def worded(item: object) -> Progress:
        is_simulating = isinstance(item, Status) and item.task is Task.SIMULATE
        fraction = item.fraction if isinstance(item, Status) and is_simulating else 0
        return Progress(Message("Testing {k} components against {fewer}", k=model.k, fewer=model.k - 1), fraction)

    row = yield from model_row_of(run, model)
    score = -math.inf if row.degenerate else row.log_likelihood
    return (yield from mapped(KTest.of(data, model, score, simulations, run.settings.direct_search), worded))


def with_k_test(run: Run, test: KTest) -> Run:
    return run.analysed(k_tests=(*(known for known in run.analyses.k_tests if known.model != test.model), test))

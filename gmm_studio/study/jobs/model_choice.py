"""The table of models by their number of components, and the jobs that fill it."""

import math
from dataclasses import replace

from gmm_studio.messages import Message, Progress
from gmm_studio.mixture import (
    KTest,
    Model,
    ModelOptimum,
    ModelRow,
    Status,
    Task,
    preferred,
)
from gmm_studio.study.jobs.analyses import check_testable
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.sweep import Sweep
from gmm_studio.work import Work, mapped, reported

K_TEST_SIMULATIONS = 99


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

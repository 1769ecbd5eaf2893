"""The table of models by their number of components, and the jobs that fill it."""

from gmm_studio.messages import Message, Progress
from gmm_studio.mixture import (
    KTest,
    Model,
    ModelOptimum,
    ModelRow,
    Status,
    Task,
    against_one_fewer,
    model_row,
    preferred,
    settled_row,
)
from gmm_studio.study.jobs.analyses import check_testable
from gmm_studio.study.runs.run import Run
from gmm_studio.work import Work, mapped, reported

K_TEST_SIMULATIONS = 99


def tabled(run: Run, shape: str | None, criterion: str = "bic") -> list[Model]:
    """One model for each K, rising: of this shape, or else the best. The run's own always stands for its K."""
    own = run.fit.model
    if not run.sweep:
        return [own]
    optima = [one for one in preferred(run.sweep.optima, criterion) if shape in (None, one.model.family.code)]
    by_k = {one.k: one.model for one in reversed(optima)}
    if shape in (None, own.family.code):
        by_k[own.k] = own
    return [by_k[k] for k in sorted(by_k)]


def rows_for(run: Run, models: list[Model]) -> list[ModelRow]:
    """Those of them that have been worked out."""
    known = {row.model: row for row in run.analyses.model_rows}
    return [known[model] for model in models if model in known]


def _model_optimum(run: Run, model: Model) -> ModelOptimum | None:
    optima = run.sweep.optima if run.sweep and model != run.fit.model else ()
    return next((one for one in optima if one.model == model), None)


def model_rows_of(run: Run, models: list[Model]) -> Work[tuple[ModelRow, ...]]:
    """The rows that the run has, and those that it lacks of these models."""
    rows = list(run.analyses.model_rows)
    fit = run.fit
    for place, model in enumerate(models):
        if not rows_for(run, [model]):
            if optimum := _model_optimum(run, model):
                work = settled_row(fit.data, optimum)
            else:
                work = model_row(fit.data, model, fit.mixture, fit.log_likelihood, fit.converged)
            progress = Progress(Message("Finishing the table of models"), place / len(models))
            rows.append((yield from reported(work, progress)))
    return tuple(rows)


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
    optimum = _model_optimum(run, model)
    data = run.fit.data.rescaled(optimum.transforms) if optimum else run.fit.data

    def worded(item: object) -> Progress:
        is_simulating = isinstance(item, Status) and item.task is Task.SIMULATE
        fraction = item.fraction if isinstance(item, Status) and is_simulating else 0
        return Progress(Message("Testing {k} bells against {fewer}", k=model.k, fewer=model.k - 1), fraction)

    return (yield from mapped(against_one_fewer(data, model, simulations, run.settings.seed), worded))


def with_k_test(run: Run, test: KTest) -> Run:
    return run.analysed(k_tests=(*(one for one in run.analyses.k_tests if one.model != test.model), test))

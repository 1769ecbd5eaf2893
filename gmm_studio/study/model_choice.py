"""The table of models by their number of bells, and the jobs that fill it."""

from gmm_studio.messages import Message, Progress
from gmm_studio.mixture.analysis.model_table import KTest, ModelRow, against_one_fewer, model_row, settled_row
from gmm_studio.mixture.model import Model
from gmm_studio.mixture.search.parts import preferred
from gmm_studio.mixture.search.sweep import Candidate
from gmm_studio.mixture.status import Status, Task
from gmm_studio.study.analyses import check_testable
from gmm_studio.study.run import Run
from gmm_studio.work import Work, mapped, reported

K_TEST_SIMULATIONS = 99


def tabled(run: Run, shape: str | None, criterion: str = "bic") -> list[Model]:
    """One model for each K, rising: of this shape, or else the best. The run's own always stands for its K."""
    own = run.fit.model
    if not run.sweep:
        return [own]
    candidates = [one for one in preferred(run.sweep.candidates, criterion) if shape in (None, one.model.family.code)]
    by_k = {one.k: one.model for one in reversed(candidates)}
    if shape in (None, own.family.code):
        by_k[own.k] = own
    return [by_k[k] for k in sorted(by_k)]


def rows_for(run: Run, models: list[Model]) -> list[ModelRow]:
    """Those of them that have been worked out."""
    known = {row.model: row for row in run.analyses.model_rows}
    return [known[model] for model in models if model in known]


def _candidate(run: Run, model: Model) -> Candidate | None:
    candidates = run.sweep.candidates if run.sweep and model != run.fit.model else ()
    return next((one for one in candidates if one.model == model), None)


def model_rows_of(run: Run, models: list[Model]) -> Work[tuple[ModelRow, ...]]:
    """The rows that the run has, and those that it lacks of these models."""
    rows = list(run.analyses.model_rows)
    fit = run.fit
    for place, model in enumerate(models):
        if not rows_for(run, [model]):
            if candidate := _candidate(run, model):
                work = settled_row(fit.data, candidate)
            else:
                work = model_row(fit.data, model, fit.mixture, fit.log_likelihood, fit.converged)
            progress = Progress(Message("Finishing the table of models"), place / len(models))
            rows.append((yield from reported(work, progress)))
    return tuple(rows)


def untested(run: Run, models: list[Model]) -> list[Model]:
    """A model with anything held has no plain twin with one bell fewer."""
    tested = {test.model for test in run.analyses.k_tests}
    return [
        model
        for model in models
        if model.k > max(len(run.prepared.conditions.anchors), 1) and not model.holds and model not in tested
    ]


def k_test_of(run: Run, model: Model, simulations: int) -> Work[KTest]:
    check_testable(run)
    candidate = _candidate(run, model)
    data = run.fit.data.rescaled(candidate.transforms) if candidate else run.fit.data

    def worded(item: object) -> Progress:
        is_simulating = isinstance(item, Status) and item.task is Task.SIMULATE
        fraction = item.fraction if isinstance(item, Status) and is_simulating else 0
        return Progress(Message("Testing {k} bells against {fewer}", k=model.k, fewer=model.k - 1), fraction)

    return (yield from mapped(against_one_fewer(data, model, simulations, run.settings.seed), worded))


def with_k_test(run: Run, test: KTest) -> Run:
    return run.analysed(k_tests=(*(one for one in run.analyses.k_tests if one.model != test.model), test))

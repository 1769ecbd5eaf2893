"""A study's analysis, repeated on a newer table."""

from dataclasses import replace

from gmm_studio.data.matching import matching_rows
from gmm_studio.data.table import Table
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.study.jobs.analyses import KMeansStart, group_test_of, intervals_of
from gmm_studio.study.jobs.applying import SavedModel, applied_run
from gmm_studio.study.jobs.fitting import Extras, fit_run, play_model
from gmm_studio.study.jobs.model_choice import k_test_of, tabled, untested, with_k_test
from gmm_studio.study.jobs.series_fitting import fit_series
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice, RowSet
from gmm_studio.study.runs.changes import changes_between
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series, Slot
from gmm_studio.study.study import Study
from gmm_studio.work import Work


class LostRows(UserError):
    """Rows that were left out by hand are not in the newer table. They may have been deleted, or corrected."""


def repeated(study: Study, table: Table, forget_lost_rows: bool = False) -> Work[Study]:
    """The same roles, settings, names, analyses and figure. Its run, or its series, is the only one."""
    series = study.shown_series
    old = None if series else study.current
    if series or not old:
        asked = study.choice
    else:
        asked = old.sweep.prepared.choice if old.sweep and not old.origin.picked else old.prepared.choice
    _check_columns(study, asked, table)
    choice = replace(asked, left_out=_same_rows(study.table, asked.left_out, table, forget_lost_rows))
    names = study.row_names if study.row_names and study.row_names in table else None
    fresh = replace(
        study, table=table, choice=choice, row_names=names, runs=(), current=None, series=None, source=None, tour=()
    )
    yield Progress(Message("Preparing the data"))
    if series:
        fresh = replace(fresh, series=(yield from _series_again(series, fresh)), settings=series.settings)
    elif old:
        run = yield from _run_again(old, fresh)
        fresh = fresh.with_run(run).showing(run)
    fitted = series.fitted if series else [(Slot(), old)] if old else []
    return replace(fresh, changes=changes_between(study.table, table, fitted))


def _check_columns(study: Study, choice: Choice, table: Table) -> None:
    roles = choice.amounts, choice.by, choice.anchor, study.truth
    needed = [*choice.columns, *filter(None, roles), *choice.all_filters.columns, *study.questions.outcomes]
    if missing := [name for name in dict.fromkeys(needed) if name not in table]:
        raise UserError(
            "{table} lacks columns that the analysis needs: {names}.", table=table.name, names=", ".join(missing)
        )


def _run_again(old: Run, fresh: Study) -> Work[Run]:
    if old.origin.applied:
        return (yield from applied_run(SavedModel.of(old), old.origin.applied, fresh.table))
    prepared = yield from prepare(fresh.table, fresh.choice)
    kmeans = None
    if old.kmeans:
        kmeans = KMeansStart.SAME if old.kmeans.same_start else KMeansStart.OWN
    extras = Extras(kmeans, old.grouping.on(prepared))
    if old.sweep and not old.origin.picked:
        sweep = yield from sweep_models(prepared, old.sweep.settings, old.sweep.plan)
        run = yield from play_model(sweep, sweep.optima[0], extras=extras)
    else:
        run = yield from fit_run(prepared, old.settings, extras)
    return (yield from _analysed_like(run, old))


def _series_again(old: Series, fresh: Study) -> Work[Series]:
    series = yield from fit_series(Series.waiting(fresh.table, fresh.choice, old.settings, old.plan), old)
    before = dict(old.fitted)
    for slot, run in series.fitted:
        series = series.with_edit(run, (yield from _analysed_like(run, before.get(slot, old.runs[0]))))
    return series


def _analysed_like(run: Run, old: Run) -> Work[Run]:
    if old.intervals:
        run = run.analysed(intervals=(yield from intervals_of(run, old.intervals.resamples)))
    if old.analyses.test:
        run = run.analysed(test=(yield from group_test_of(run, old.analyses.test.simulations)))
    if tests := old.analyses.k_tests:
        shapes = {test.model.family.code for test in tests}
        for model in untested(run, tabled(run, min(shapes) if len(shapes) == 1 else None)):
            run = with_k_test(run, (yield from k_test_of(run, model, tests[0].test.simulations)))
    return run


def _same_rows(old: Table, rows: RowSet, new: Table, forget_lost: bool) -> RowSet:
    """Rows that were left out are known by their cells, since their numbers may have changed."""
    found = matching_rows(old, rows.rows, new)
    if (found < 0).any() and not forget_lost:
        raise LostRows(
            "Row {row} was left out by hand, and {name} has no row with the same cells.",
            row=old.first_row + int(rows.rows[found.argmin()]),
            name=new.name,
        )
    return RowSet.of(found[found >= 0])

"""A study's analysis, repeated on a newer table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gmm_studio.data.matching import matching_rows
from gmm_studio.data.table import Table
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.jobs.analyses import group_test_of, intervals_of
from gmm_studio.study.jobs.applying import SavedModel, applied_run
from gmm_studio.study.jobs.model_choice import k_test_of, tabled, untested, with_k_test
from gmm_studio.study.jobs.series_fitting import fit_series
from gmm_studio.study.recipe.choice import Choice, RowSet
from gmm_studio.study.runs.changes import changes_between
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Series
from gmm_studio.study.study import Study
from gmm_studio.work import Work


class LostRows(UserError):
    """Rows that were left out by hand are not in the newer table. They may have been deleted, or corrected."""


def repeated(study: Study, table: Table, forget_lost_rows: bool = False) -> Work[Study]:
    """The same roles, settings, names and figure. Its series is the only one. See `analyses_due`."""
    old = study.current
    asked, settings, plan = (old.choice, old.settings, old.plan) if old else (study.choice, study.settings, None)
    groups = None
    if (run := study.last_run) and run.sweep:
        if run.origin.grouping or not run.origin.picked:
            asked, settings = run.sweep.prepared.choice, run.sweep.settings
            groups = run.origin.grouping.count if run.origin.grouping and run.origin.picked else None
        else:  # the model was picked from a comparison, and is simply fitted again
            plan = None
    _check_columns(study, asked, table)
    choice = replace(asked, left_out=_same_rows(study.table, asked.left_out, table, forget_lost_rows))
    others = study.questions.columns
    choice = Decisions(table, choice, others).settled(study.settings, before=Decisions(study.table, asked, others))
    if (question := Decisions(table, choice, others).question) and not study.decisions.question:
        raise UserError("{evidence} Open the new table, and say how to take it.", **question.arguments)
    names = study.row_names if study.row_names and study.row_names in table else None
    fresh = replace(study, table=table, choice=choice, row_names=names, history=(), current=None, source=None, tour=())
    yield Progress(Message("Preparing the data"))
    if old:
        if run and run.origin.applied:
            series = Series.of((yield from applied_run(SavedModel.of(run), run.origin.applied, table)))
        else:
            series = yield from fit_series(Series.waiting(table, choice, settings, plan), old, groups)
        fresh = fresh.with_series(series).showing(series.runs[0])
    return replace(fresh, changes=changes_between(study.table, table, old.fitted if old else []))


def _check_columns(study: Study, choice: Choice, table: Table) -> None:
    questions = study.questions
    needed = [*choice.named, *choice.all_filters.columns, *questions.columns]
    needed += choice.rules.for_columns(needed).sources
    needed += filter(None, [study.truth])
    if missing := [name for name in dict.fromkeys(needed) if name not in table]:
        raise UserError(
            "{table} lacks columns that the analysis needs: {names}.", table=table.name, names=", ".join(missing)
        )


class Due(NamedTuple):
    """One analysis that a repeated run is still to have."""

    run: Run
    name: str  # of its field in Analyses
    work: Work[Any]

    def added_to(self, run: Run, found: Any) -> Run:
        return with_k_test(run, found) if self.name == "k_tests" else run.analysed(**{self.name: found})


def analyses_due(old: Study, fresh: Study) -> Iterator[Due]:
    """Those that were finished on the earlier table. They can take minutes, so the fit need not wait for them."""
    earlier = dict(old.current.fitted if old.current else ())
    for slot, run in fresh.fitted:
        analyses = earlier.get(slot, next(iter(earlier.values()))).analyses
        if analyses.intervals:
            yield Due(run, "intervals", intervals_of(run, analyses.intervals.resamples))
        if analyses.test:
            yield Due(run, "test", group_test_of(run, analyses.test.simulations))
        simulations = {test.model.k: test.test.simulations for test in analyses.k_tests}
        shapes = {test.model.family.code for test in analyses.k_tests}
        for model in untested(run, tabled(run, min(shapes) if len(shapes) == 1 else None)):
            if model.k in simulations:
                yield Due(run, "k_tests", k_test_of(run, model, simulations[model.k]))


def with_analyses(old: Study, fresh: Study) -> Work[Study]:
    for due in list(analyses_due(old, fresh)):
        found = yield from due.work
        run = fresh.version_of(due.run)
        assert run
        fresh = fresh.with_run(due.added_to(run, found), replacing=run)
    return fresh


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

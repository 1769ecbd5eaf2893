"""A study's analysis, repeated on a newer table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gmm_studio.data.matching import matching_rows
from gmm_studio.data.table import Table
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.jobs.analyses import KMeansStart, group_test_of, intervals_of
from gmm_studio.study.jobs.applying import SavedModel, applied_run
from gmm_studio.study.jobs.fitting import Extras, fit_run, play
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
    """The same roles, settings, names and figure. Its run, or its series, is the only one. See `analyses_due`."""
    series = study.shown_series
    old = None if series else study.current
    if series or not old:
        asked = study.choice
    else:
        asked = (
            old.sweep.prepared.choice
            if old.sweep and (old.origin.grouping or not old.origin.picked)
            else old.prepared.choice
        )
    _check_columns(study, asked, table)
    choice = replace(asked, left_out=_same_rows(study.table, asked.left_out, table, forget_lost_rows))
    others = study.questions.columns
    choice = Decisions(table, choice, others).settled(study.settings, before=Decisions(study.table, asked, others))
    if (question := Decisions(table, choice, others).question) and not study.decisions.question:
        raise UserError("{evidence} Open the new table, and say how to take it.", **question.arguments)
    names = study.row_names if study.row_names and study.row_names in table else None
    fresh = replace(
        study, table=table, choice=choice, row_names=names, runs=(), current=None, series=None, source=None, tour=()
    )
    yield Progress(Message("Preparing the data"))
    if series:
        fresh = replace(
            fresh,
            series=(yield from fit_series(Series.waiting(table, choice, series.settings, series.plan), series)),
            settings=series.settings,
        )
    elif old:
        run = yield from _run_again(old, fresh)
        fresh = fresh.with_run(run).showing(run)
    return replace(fresh, changes=changes_between(study.table, table, _fitted(study)))


def _check_columns(study: Study, choice: Choice, table: Table) -> None:
    questions = study.questions
    needed = [*choice.named, *choice.all_filters.columns, *questions.columns]
    needed += choice.rules.for_columns(needed).sources
    needed += filter(None, [study.truth])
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
    extras = Extras(kmeans, old.grouped_fit.on(prepared))
    if old.sweep and (old.origin.grouping or not old.origin.picked):
        sweep = yield from sweep_models(prepared, old.sweep.settings, old.sweep.plan)
        chosen = old.origin.grouping.count if old.origin.grouping and old.origin.picked else None
        if same := [grouping for grouping in sweep.groupings if grouping.count == chosen]:
            return (yield from play(sweep, same[0], extras))
        run = yield from play(sweep, None, extras)
    else:
        run = yield from fit_run(prepared, old.settings, extras)
    return run


class Due(NamedTuple):
    """One analysis that a repeated run is still to have."""

    run: Run
    name: str  # of its field in Analyses
    work: Work[Any]

    def added_to(self, run: Run, found: Any) -> Run:
        return with_k_test(run, found) if self.name == "k_tests" else run.analysed(**{self.name: found})


def analyses_due(old: Study, fresh: Study) -> Iterator[Due]:
    """Those that were finished on the earlier table. They can take minutes, so the fit need not wait for them."""
    earlier = dict(_fitted(old))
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


def _fitted(study: Study) -> list[tuple[Slot, Run]]:
    """Even if the choice of data has been changed since."""
    return study.fitted or ([(Slot(), study.current)] if study.current else [])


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

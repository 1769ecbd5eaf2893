"""The jobs that make a series, afresh or again on a newer table. They yield the Series so far after each fit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gmm_studio.data.table import Table, matching_rows
from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.mixture import ModelRow, Strategy
from gmm_studio.stats import best_matching
from gmm_studio.study.decisions.listing import Decisions
from gmm_studio.study.jobs.analyses import (
    KMeansStart,
    group_test_of,
    intervals_of,
    k_test_of,
    tabled,
    untested,
    with_k_test,
)
from gmm_studio.study.jobs.applying import SavedModel, applied_run
from gmm_studio.study.jobs.fitting import Extras, fit_run, play
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.choice import Choice, RowSet
from gmm_studio.study.recipe.combinations import Feature, check_combination, features_of
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.study.runs.groups import groups_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Member, Series, Slot, changes_between
from gmm_studio.study.study import Study
from gmm_studio.work import Work, reported

FEWER_STARTS = 8


def fit_series(series: Series, earlier: Series | None = None, groups: int | None = None) -> Work[Series]:
    """Fills the members of `series`, which take after `earlier`. A member that fails says why, and the rest go on.

    Where Find has a grouping into `groups`, that is played in place of its first answer.
    """
    features = features_of(series.choice)
    check_combination(features, *features & {Feature.EACH_LEVEL, Feature.EACH_COLUMN})
    before = dict(earlier.fitted) if earlier else {}
    for column in dict.fromkeys(member.slot.column for member in series.members):
        slots = [member.slot for member in series.members if member.slot.column == column]
        settings = series.settings
        plan = series.plan
        if plan and series.choice.splits_components:
            settings = yield from _best_for_all(series, slots, plan)
            plan = None
        previous = None
        for slot in slots:
            done = [member.slot for member in series.members].index(slot)
            progress = Progress(Message("Fitting {name}", name=slot.title), done / len(series.members))
            work = _member(series, slot, settings, plan, before.get(slot), groups)
            member = yield from work if series.is_single else reported(work, progress)
            if member.run and slot.level is not None:
                previous = _matched(member.run, previous) if previous else member.run
                member = replace(member, run=previous)
            series = series.with_member(member)
            yield series
        if series.choice.splits_components and (
            looks := [run for slot, run in before.items() if slot.column == column]
        ):
            series = series.styled_like(column, looks[0].groups) if looks[0].has_names else series
    if not series.runs:
        reason = series.members[0].problem
        assert reason
        raise reason if isinstance(reason, UserError) else UserError(reason.template, **reason.arguments)
    return series


def _member(
    series: Series, slot: Slot, settings: Settings, plan: SweepPlan | None, earlier: Run | None, groups: int | None
) -> Work[Member]:
    try:
        prepared = yield from prepare(series.table, slot.choice_within(series.choice))
        looks = earlier.grouped_fit.on(prepared) if earlier and slot.level is None else None
        extras = Extras(KMeansStart.of(earlier), looks, slot.kind)
        if plan:
            sweep = yield from sweep_models(prepared, settings, plan)
            return Member(slot, (yield from play(sweep, sweep.every_count.get(groups or 0), extras)))
        run = yield from fit_run(prepared, settings, extras)
        return Member(slot, run, fewer_will_do=not series.is_single and (yield from _fewer_will_do(run)))
    except UserError as error:
        return Member(slot, problem=error)


def _fewer_will_do(run: Run) -> Work[bool]:
    """No one looks at every fit of a series, so each is asked whether it needs all of its components."""
    data = run.fit.data
    if run.mixture.k <= max(len(run.prepared.conditions.anchors), 1):
        return False
    fewer = replace(run.fit.model, k=run.mixture.k - 1)
    row = yield from ModelRow.searched(data, fewer, None, Strategy(starts=FEWER_STARTS, seed=run.settings.seed))
    return not row.degenerate and row.criteria.bic < run.original_criteria.bic


def _best_for_all(series: Series, slots: list[Slot], plan: SweepPlan) -> Work[Settings]:
    """The K and the shape with the least total BIC, among those that the most levels can be fitted with."""
    totals: dict[tuple[int, str], float] = {}
    fits: Counter[tuple[int, str]] = Counter()
    for done, slot in enumerate(slots):
        progress = Progress(Message("Comparing models for {name}", name=slot.title), done / len(slots))
        try:
            prepared = yield from prepare(series.table, slot.choice_within(series.choice))
            sweep = yield from reported(
                sweep_models(prepared, series.settings, replace(plan, explore=frozenset())), progress
            )
        except UserError:
            continue  # its own fit will say why
        scores = {(optimum.k, optimum.model.family.code): optimum.score() for optimum in sweep.ranked()}
        for optimum in sweep.optima:
            key = optimum.k, optimum.model.family.code
            # A level too small for this many components is charged its worst sound score, and cannot veto the others.
            totals[key] = totals.get(key, 0) + scores.get(key, max(scores.values(), default=0))
            fits[key] += 1
    if not totals:
        return series.settings
    k, code = min(totals, key=lambda key: (-fits[key], round(totals[key], 4)))
    return replace(series.settings, k=k, covariance=code)


def as_first_fitted(series: Series) -> list[Run]:
    """Its runs with the groups that a new series would give them, before any were joined, moved or named."""
    previous: dict[str | None, Run] = {}
    found = []
    for slot, run in series.fitted:
        run = replace(run, groups=groups_of(run.first_partition))
        if slot.level is not None:
            run = previous[slot.column] = _matched(run, previous.get(slot.column, run))
        found.append(run)
    return found


def _matched(run: Run, previous: Run) -> Run:
    """With its groups in the order of the nearest in the level before.

    Squared distances give the same matching however far all the groups have moved together. In one column it is
    simply the order of the means.
    """
    if run.prepared.columns != previous.prepared.columns or len(run.groups) != len(previous.groups):
        return run
    offsets = (previous.grouped.centres[:, None] - run.grouped.centres) / previous.prepared.data.stats.spread
    order = best_matching(-np.square(offsets).sum(-1))
    return replace(run, groups=tuple(run.groups[place] for place in order))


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

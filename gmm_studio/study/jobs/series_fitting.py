"""The job that makes a series. It yields the Series so far after each fit."""

from collections import Counter
from dataclasses import replace

import numpy as np

from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.mixture import ModelRow, Strategy
from gmm_studio.stats.agreement import best_matching
from gmm_studio.study.jobs.analyses import KMeansStart
from gmm_studio.study.jobs.fitting import Extras, fit_run, play
from gmm_studio.study.jobs.sweeps import sweep_models
from gmm_studio.study.preparation.prepared import prepare
from gmm_studio.study.recipe.combinations import Feature, check_combination, features_of
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.study.runs.groups import groups_of
from gmm_studio.study.runs.run import Run
from gmm_studio.study.runs.series import Member, Series, Slot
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

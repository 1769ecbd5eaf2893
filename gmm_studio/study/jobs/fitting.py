"""The jobs that make runs. Each yields the Run so far at every iteration, and returns the finished one."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.mixture import (
    FULL,
    TIED,
    EqualShares,
    Fit,
    GroupedMixture,
    Grouping,
    Mixture,
    Model,
    ModelOptimum,
    NewRows,
    Optimum,
    Partition,
    Transform,
    count_distinct,
    find_groups,
    fit_mixture,
    observe,
    replay,
    resume_fit,
)
from gmm_studio.study.diagnoses.analyses import applied_notices
from gmm_studio.study.diagnoses.fits import diagnose
from gmm_studio.study.jobs.analyses import KMeansStart, kmeans_beside, matched_kmeans
from gmm_studio.study.jobs.sweeps import check_k, usable_families, with_shares_settled
from gmm_studio.study.preparation.prepared import Prepared
from gmm_studio.study.recipe.combinations import Feature, check_combination, features_of
from gmm_studio.study.recipe.settings import MOST_COMPONENTS, Settings
from gmm_studio.study.runs.groups import GroupedFit, Groups, Joins, groups_of, inherited, named_by_anchors, regrouped
from gmm_studio.study.runs.run import Analyses, Origin, Run, Sweep
from gmm_studio.study.wording import narrated
from gmm_studio.work import Work, mapped, reported

FARTHEST_START = 1e30  # in the data's spreads; the squares of more would overflow
MOST_PARTS = 6
LEAST_ROWS = 10
ROWS_FOR_A_SHAPE = 3  # for each of D + 1


@dataclass(frozen=True, eq=False)
class Extras:
    """What a new run takes from the window it is made in."""

    kmeans: KMeansStart | None = None
    earlier: GroupedFit | None = None  # its names, colours, order and joins are carried over
    member: str = ""  # as in Origin


NO_EXTRAS = Extras()


def fit_run(
    prepared: Prepared, settings: Settings, extras: Extras = NO_EXTRAS, joins: Joins | None = None
) -> Work[Run]:
    check_k(prepared, settings.k)
    check_combination(features_of(prepared.choice, settings, prepared.data))
    if settings.given:
        _check_start_columns(prepared, settings.given)
    prepared = on_scales_of_start(prepared, settings.given_scales)
    if settings.given:
        _check_start_place(prepared, settings.given)
    usable_families([settings.family(prepared.data.d)], prepared)
    prepared = yield from with_shares_settled(prepared, settings, [settings.k])
    model = prepared.model(settings)
    work = fit_mixture(prepared.data, model, settings.strategy)
    return (yield from _recorded(work, prepared, Origin(settings), joins, extras))


def on_scales_of_start(prepared: Prepared, scales: tuple[Transform, ...]) -> Prepared:
    """On the scales that a start was set on, if it has any of the right kinds; otherwise at the first guesses."""
    if [transform.kind for transform in scales] == [transform.kind for transform in prepared.transforms]:
        return prepared.rescaled(scales)
    return prepared.unfitted()


def _check_start_columns(prepared: Prepared, given: Mixture) -> None:
    if given.d != prepared.data.d:
        raise UserError(
            "The start has {given} columns, but the fit has {count}: {names}.",
            given=given.d,
            count=prepared.data.d,
            names=", ".join(prepared.columns),
        )
    if not given.d and any(term not in given for term in prepared.data.roles.cells):
        raise UserError("The start must give the parameters of every column, such as the probability of each answer.")


def _check_start_place(prepared: Prepared, given: Mixture) -> None:
    stats = prepared.data.stats
    too_far = np.abs(given.means - stats.centre) > FARTHEST_START * stats.spread
    out_of_scale = np.abs(np.log10(given.spreads / stats.spread)) > math.log10(FARTHEST_START)
    if too_far.any() or out_of_scale.any():
        raise UserError("The start is far from the data. Give it in the columns' own units.")


def play_optimum(run: Run, optimum: Optimum, extras: Extras = NO_EXTRAS) -> Work[Run]:
    """One of the end points of a run's search."""
    found = run.fit.search
    assert found
    work = replay(run.fit.data, run.fit.model, run.settings.strategy, optimum, found)
    return _recorded(work, run.prepared, Origin(run.settings, picked=optimum is not found.optima[0]), None, extras)


def play(sweep: Sweep, chosen: Grouping | ModelOptimum | None = None, extras: Extras = NO_EXTRAS) -> Work[Run]:
    """One of Find's groupings; or one of a sweep's models, searched again in full. Without either, what came first."""
    first = (sweep.groupings or sweep.optima)[0]
    chosen = chosen or first
    grouping = chosen if isinstance(chosen, Grouping) else None
    optimum = chosen.optimum if isinstance(chosen, Grouping) else chosen
    model = optimum.model
    parts: dict[str, Any] = {"heavy_tails": model.heavy_tails, "background": model.background}
    settings = replace(sweep.settings, k=model.k, covariance=model.family.code, starts=None, **parts)
    if grouping:
        work = replay(sweep.prepared.data.rescaled(optimum.transforms), model, settings.strategy, optimum, None)
    else:
        work = fit_mixture(sweep.prepared.data, model, settings.strategy, optimum)
    origin = Origin(settings, sweep, picked=chosen is not first or not sweep.complete, grouping=grouping)
    return _recorded(work, sweep.prepared, origin, Joins.of(grouping) if grouping else None, extras)


def resume(run: Run, settings: Settings) -> Work[Run]:
    """Carries a run on to the higher cap of these settings."""
    running = replace(run, origin=replace(run.origin, settings=settings), analyses=Analyses())

    def as_run(item: object) -> object:
        if not isinstance(item, Fit):
            return item
        kmeans = run.analyses.kmeans if item.data is run.fit.data else None
        return replace(running, prepared=run.prepared.with_data(item.data), fit=item).analysed(kmeans=kmeans)

    fit = yield from mapped(narrated(resume_fit(run.fit, settings.stopping)), as_run)
    resumed = as_run(fit)
    assert isinstance(resumed, Run)
    return (yield from conclude(resumed))


def _recorded(work: Work[Fit], prepared: Prepared, origin: Origin, joins: Joins | None, extras: Extras) -> Work[Run]:
    """The engine's work as runs. K-Means goes first, so that it can play in step with EM while EM is still running."""
    work = narrated(work)
    origin = replace(origin, member=extras.member)
    run = None
    while True:
        try:
            item = next(work)
        except StopIteration as end:
            assert run
            final: Fit = end.value
            groups = _groups(run.prepared, final.mixture, joins, extras)
            return (yield from conclude(replace(run, fit=final, groups=groups)))
        if isinstance(item, Fit):
            if run is None or len(item.steps) == 1:
                prepared = prepared.with_data(item.data)
                run = Run(prepared, item, origin, _groups(prepared, item.goal, joins, extras))
                if extras.kmeans:
                    run = run.analysed(kmeans=(yield from kmeans_beside(run, extras.kmeans)))
            item = run = replace(run, fit=item)
        yield item


def _groups(prepared: Prepared, mixture: Mixture, joins: Joins | None, extras: Extras) -> Groups:
    own = joins.groups_for(mixture, prepared.transforms) if joins else groups_of(Partition.one_each(mixture.k))
    new = GroupedFit(prepared, mixture, own)
    groups = inherited(extras.earlier, new, keep_joins=joins is None) if extras.earlier else new.groups
    return named_by_anchors(groups, prepared, mixture)


def conclude(run: Run) -> Work[Run]:
    """Ends a run where it is, labels the rows, matches K-Means' clusters to the groups, and looks for trouble."""
    progress = Progress(Message("Labelling the rows"))
    data = run.prepared.data
    labels = yield from reported(GroupedMixture(run.mixture, run.partition).classify(data), progress)
    kmeans = run.analyses.kmeans
    if kmeans and len(kmeans.steps[0].centres) == len(run.groups):
        kmeans = matched_kmeans(kmeans, labels.winners, kmeans.labels, data.counts)
    else:
        kmeans = None
    if run.origin.applied:  # the other checks are of a fit
        new = yield from reported(
            NewRows.of(GroupedMixture(run.mixture, run.partition), data, run.settings.seed, run.origin.misfit), progress
        )
        notices = tuple(applied_notices(run.prepared, run.mixture, new))
        return run.analysed(labels=labels, kmeans=kmeans, new_rows=new, notices=notices)
    run = replace(run, fit=run.fit.stopped()).analysed(labels=labels, kmeans=kmeans)
    if run.fit.model.levels > 1 and not run.analyses.equal_shares:
        testing = Progress(Message("Testing whether the shares are equal"))
        run = run.analysed(equal_shares=(yield from reported(EqualShares.of(run.fit), testing)))
    return run.analysed(notices=(yield from reported(diagnose(run), Progress(Message("Checking the fit")))))


def with_partition(run: Run, partition: Partition) -> Work[Run]:
    """With components joined or parted. Only the labels and the notices need making again."""
    return conclude(replace(run, groups=regrouped(run.groups, partition)))


def split_group(run: Run, place: int, extras: Extras = NO_EXTRAS) -> Work[Run]:
    """Find on that group's rows alone, and then EM on all of them, with its parts in its place."""
    check_combination(run.prepared.features, Feature.SPLITTING)
    name = run.names[place]
    others = [group for group in run.groups if group is not run.groups[place]]
    kept = [component for group in others for component in group.components]
    inner = yield from _groups_within(run, place, min(MOST_PARTS, MOST_COMPONENTS - len(kept)))
    if not inner:
        raise UserError("Find sees no groups within group {name}.", name=name)
    parts = inner.optimum.final.plain
    parts = replace(parts, weights=parts.weights * run.grouped.shares[place])
    start = run.mixture.components(kept).with_components(parts)
    partition = [tuple(map(kept.index, group.components)) for group in others]
    partition += [tuple(len(kept) + component for component in components) for components in inner.partition]
    used = [own if group.shade is None else group.shade for own, group in enumerate(run.groups)]
    shades = [*used[:place], *used[place + 1 :], used[place], *range(max(used) + 1, max(used) + inner.count)]
    has_room = start.weights.min() * run.prepared.data.total > ROWS_FOR_A_SHAPE * (start.d + 1)
    settings = replace(
        run.settings.searching(),
        k=start.k,
        covariance=(FULL if has_room else TIED).code,
        start="given",
        given=start,
        given_scales=run.prepared.transforms,
    )
    joins = Joins(GroupedMixture(start, Partition(partition)), run.prepared.transforms, tuple(shades))
    return (yield from fit_run(run.prepared, settings, extras, joins))


def _groups_within(run: Run, place: int, most: int) -> Work[Grouping | None]:
    own = run.prepared.data.take(np.flatnonzero(run.labels.winners == place))
    if own.total < LEAST_ROWS or most < 2 or not (np.fmax.reduce(own.values, 1) > np.fmin.reduce(own.values, 1)).all():
        return None
    rows = observe(own.recorded, own.counts, own.stats.standardized, own.transforms, own.bounds)
    model = Model(1, FULL, logs=run.fit.model.logs)
    ks = range(1, min(most, count_distinct(rows, most)) + 1)
    work = find_groups(rows, model, ks, [FULL, TIED], (), run.settings.seed)
    first = (yield from reported(work, Progress(Message("Looking for groups within the group")))).groupings[0]
    return first if first.count > 1 else None

"""The job that looks for groups within one group."""

from dataclasses import replace

import numpy as np

from gmm_studio.messages import Message, Progress, UserError
from gmm_studio.mixture import (
    FULL,
    TIED,
    GroupedMixture,
    Grouping,
    Model,
    Partition,
    count_distinct,
    find_groups,
    observe,
)
from gmm_studio.study.jobs.fitting import NO_EXTRAS, Extras, fit_run
from gmm_studio.study.recipe.combinations import Feature, check_combination
from gmm_studio.study.recipe.settings import MOST_COMPONENTS
from gmm_studio.study.runs.groups import Joins
from gmm_studio.study.runs.run import Run
from gmm_studio.work import Work, reported

MOST_PARTS = 6
LEAST_ROWS = 10
ROWS_FOR_A_SHAPE = 3  # for each of D + 1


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

"""A run's analysis, repeated on a newer table."""

from dataclasses import replace

import numpy as np

from gmm_studio.data.matching import matching_rows
from gmm_studio.data.table import Table
from gmm_studio.messages import UserError
from gmm_studio.study.analyses import KMeansStart, group_test_of, intervals_of
from gmm_studio.study.applying import SavedModel, applied_run
from gmm_studio.study.choice import RowSet
from gmm_studio.study.fitting import Extras, fit_run, play_candidate
from gmm_studio.study.groups import Grouping
from gmm_studio.study.model_choice import k_test_of, with_k_test
from gmm_studio.study.preparation import Prepared, prepare
from gmm_studio.study.run import Run
from gmm_studio.study.study import Study, known_groups
from gmm_studio.study.sweeps import sweep_models
from gmm_studio.work import Work


def repeated(study: Study, table: Table) -> Work[Study]:
    """The same roles, settings, names and analyses. Its run is the only one."""
    old = study.current
    assert old
    if old.origin.applied:
        run = yield from applied_run(SavedModel.of(old), old.origin.applied, table)
        return replace(Study.of(table), page=study.page, cards=study.cards).with_run(run).showing(run)
    asked = old.sweep.prepared.choice if old.sweep and not old.origin.picked else old.prepared.choice
    choice = replace(asked, left_out=_same_rows(study.table, asked.left_out, table))
    if study.truth:
        known_groups(table, study.truth)
    prepared = yield from prepare(table, choice)
    kmeans = None
    if old.kmeans:
        kmeans = KMeansStart.SAME if old.kmeans.same_start else KMeansStart.OWN
    extras = Extras(kmeans, _on_new_rows(old, prepared))
    if old.sweep and not old.origin.picked:
        sweep = yield from sweep_models(prepared, old.sweep.settings, old.sweep.plan)
        run = yield from play_candidate(sweep, sweep.candidates[0], extras=extras)
    else:
        run = yield from fit_run(prepared, old.settings, extras)
    if old.intervals:
        run = run.analysed(intervals=(yield from intervals_of(run, old.intervals.resamples)))
    if old.analyses.test:
        run = run.analysed(test=(yield from group_test_of(run, old.analyses.test.simulations)))
    for test in old.analyses.k_tests:
        run = with_k_test(run, (yield from k_test_of(run, test.model, test.test.simulations)))
    names = study.row_names if study.row_names and study.row_names in table else None
    fresh = replace(study, table=table, choice=choice, row_names=names, runs=(), current=None, source=None)
    return fresh.with_run(run).showing(run)


def _same_rows(old: Table, rows: RowSet, new: Table) -> RowSet:
    """Rows that were left out are known by their cells, since their numbers may have changed."""
    found = matching_rows(old, rows.rows, new)
    if (found < 0).any():
        raise UserError(
            "Row {row} was left out by hand, and {name} has no row with the same cells. Fit that table afresh.",
            row=old.first_row + int(rows.rows[found.argmin()]),
            name=new.name,
        )
    return RowSet.of(found)


def _on_new_rows(old: Run, prepared: Prepared) -> Grouping | None:
    """The old groups, if the old mixture can be applied to the new rows."""
    transforms = old.prepared.transforms
    if prepared.columns != old.prepared.columns:
        return None
    if any(one.needs_positive and np.nanmin(values) <= 0 for one, values in zip(transforms, prepared.data.recorded)):
        return None
    return Grouping(prepared.rescaled(transforms), old.mixture, old.groups)

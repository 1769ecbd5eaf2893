"""Recipes and runs in a project. What follows from the table, such as the labels, is worked out again on opening."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.mixture import (
    Batch,
    Ending,
    Family,
    Fit,
    Grouping,
    GroupTest,
    History,
    Holds,
    Intervals,
    KMeans,
    KTest,
    Mixture,
    Model,
    ModelOptimum,
    ModelRow,
    Odds,
    Search,
    Step,
    Transform,
)
from gmm_studio.study.jobs.fitting import conclude
from gmm_studio.study.preparation.covariates import Conditions
from gmm_studio.study.preparation.prepared import Prepared, as_saved
from gmm_studio.study.preparation.roles import Design
from gmm_studio.study.recipe.choice import Choice, RowSet
from gmm_studio.study.recipe.options import Recipe, all_options
from gmm_studio.study.recipe.settings import NO_QUESTIONS, Questions, Settings, SweepPlan
from gmm_studio.study.runs.groups import Groups, partition_of
from gmm_studio.study.runs.run import Analyses, KMeansRun, Origin, Run, Sweep
from gmm_studio.study.storage.archive import require
from gmm_studio.study.written import TransformRecord
from gmm_studio.work import Work

Scales = tuple[Transform, ...]


class SavedRecipe(Struct):
    options: dict[str, Any]  # by the names of their flags; one that is absent has its default
    left_out: Array
    k: int
    covariance: str
    given: Mixture | None
    given_scales: Scales
    holds: Holds
    decided: frozenset[tuple[str, str, str]] = frozenset()

    @staticmethod
    def of(choice: Choice, settings: Settings, questions: Questions = NO_QUESTIONS) -> "SavedRecipe":
        recipe = Recipe(choice, settings, replace(questions, kinds=questions.kinds | choice.kinds))
        options = {option.name: option.value_in(recipe) for option in all_options()}
        start = settings.given, settings.given_scales, settings.holds
        return SavedRecipe(options, choice.left_out.rows, settings.k, settings.covariance, *start, choice.decided)

    def recipe(self, table: Table) -> Recipe:
        holds = self.holds
        require(self.left_out.max(initial=0) < max(table.rows, 1) and self.k > 0)
        require(holds.weights | holds.means | holds.spreads <= set(range(self.k)))
        _check(filter(None, [self.given]), self.given.d if self.given else 0, self.given_scales)
        settings = Settings(
            self.k, Family.of(self.covariance).code, given=self.given, holds=holds, given_scales=self.given_scales
        )
        recipe = Recipe(Choice(left_out=RowSet.of(self.left_out), decided=self.decided), settings)
        for option in all_options():
            if option.name in self.options:
                recipe = option.set_in(recipe, option.checked(self.options[option.name]))
        choice = recipe.choice
        require(all(name in table for name in (*choice.modelled, *recipe.questions.columns, *choice.rules.sources)))
        return replace(recipe, choice=replace(choice, kinds=choice.tidied(recipe.questions.kinds).kinds))


class SavedSweep(Struct):
    recipe: SavedRecipe
    transforms: Scales
    plan: SweepPlan
    optima: tuple[ModelOptimum, ...]
    groupings: tuple[Grouping, ...]
    complete: bool


class SavedKMeans(Struct):
    centres: Array  # (steps, K, D)
    inertia: list[float]
    same_start: bool


class SavedRun(Struct, kw_only=True):
    recipe: SavedRecipe
    columns: tuple[str, ...]  # those that were fitted
    rows: Array  # and the table's rows that were, so that no later check or reader can change either
    transforms: Scales
    conditions: Conditions
    design: Design
    mixtures: Batch  # of the steps. They share the last one's box
    steps: Array  # (steps, 3): iteration, log-likelihood, change
    step_scales: Array | None = None  # (steps, D): each transform's parameter, where they move
    ending: Ending
    groups: Groups
    search: Search | None
    sweep: SavedSweep | None
    grouping: int | None  # the place of the one that was played
    picked: bool
    applied: str = ""
    misfit: tuple[float, ...] = ()
    cutoff_limits: tuple[tuple[float, float, float], ...] = ()
    member: Literal["", "column", "level"] = ""
    kmeans: SavedKMeans | None
    intervals: Intervals | None
    test: GroupTest | None
    k_tests: tuple[KTest, ...] = ()
    model_rows: tuple[ModelRow, ...] = ()


def saved_run(run: Run) -> SavedRun:
    prepared, origin, analyses = run.prepared, run.origin, run.analyses
    sweep, kmeans = run.sweep, analyses.kmeans
    mixtures = Batch.of([step.mixture for step in run.steps])
    if run.mixture.strays and mixtures.strays:
        mixtures = mixtures.with_parameters(strays=replace(run.mixture.strays, blend=mixtures.strays.blend))
    step_scales = np.array([[transform.parameter for transform in step.transforms] for step in run.steps])
    saved_sweep = saved_kmeans = None
    if sweep:
        recipe = SavedRecipe.of(sweep.prepared.choice, sweep.settings)
        saved_sweep = SavedSweep(
            recipe, sweep.prepared.by_row.transforms, sweep.plan, sweep.optima, sweep.groupings, sweep.complete
        )
    if kmeans:
        centres = np.array([step.centres for step in kmeans.steps])
        saved_kmeans = SavedKMeans(centres, [step.inertia for step in kmeans.steps], kmeans.same_start)
    assert run.fit.ending
    return SavedRun(
        **{name: getattr(prepared.by_row, name) for name in ("columns", "transforms", "conditions", "design")},
        **{name: getattr(origin, name) for name in ("picked", "applied", "misfit", "cutoff_limits", "member")},
        **{name: getattr(analyses, name) for name in ("intervals", "test", "k_tests", "model_rows")},
        recipe=SavedRecipe.of(prepared.choice, run.settings),
        rows=prepared.by_row.rows.astype(np.int32),
        mixtures=mixtures,
        steps=np.array([[step.iteration, step.log_likelihood, step.change] for step in run.steps]),
        step_scales=step_scales if run.fit.scales_move else None,
        ending=run.fit.ending,
        groups=run.groups,
        search=run.fit.search,
        sweep=saved_sweep,
        grouping=sweep.groupings.index(origin.grouping) if sweep and origin.grouping else None,
        kmeans=saved_kmeans,
    )


class RunReader:
    """Of one table. Runs of the same data share their observations. A contradiction raises ValueError."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._prepared: dict[object, Prepared] = {}

    def run(self, saved: SavedRun) -> Work[Run]:
        recipe = saved.recipe.recipe(self.table)
        prepared = yield from self._observations(saved, recipe.choice, saved.transforms)
        data = prepared.data
        model = prepared.model(recipe.settings)
        steps = _steps(saved)
        final = steps[-1].mixture
        optima = saved.search.optima if saved.search else ()
        _check([saved.mixtures, *(end for optimum in optima for end in (optimum.start, optimum.final))], data.d)
        require(
            (model.k, model.heavy_tails, model.background) == (final.k, final.tails is not None, bool(final.strays))
        )
        require(np.shape(final.priors) == ((data.strata.count, final.classes) if data.strata else ()))
        require(partition_of(saved.groups).is_of(final.k))
        if intervals := saved.intervals:
            require(intervals.partition.is_of(final.k) and intervals.weights.shape == (final.k, 2))
            require(intervals.means.shape == intervals.spreads.shape == (*final.means.shape, 2))

        def on_these_rows(holder: Any) -> Any:
            """Older formats did not keep the parts of a model that follow from the data."""
            own: Model = holder.model
            return replace(holder, model=replace(own, levels=model.levels).over(data))

        sweep = None
        if saved.sweep:
            asked = saved.sweep.recipe.recipe(self.table)
            rows = yield from self._observations(saved, asked.choice, saved.sweep.transforms)
            sweep = _sweep(saved.sweep, rows, asked.settings, tuple(map(on_these_rows, saved.sweep.optima)))
        kmeans = None
        if saved.kmeans:
            moves = tuple(map(KMeans, saved.kmeans.centres, saved.kmeans.inertia))
            seen = prepared.for_kmeans
            require(moves[-1].centres.shape[1] == seen.d)
            kmeans = KMeansRun(moves, moves[-1].clusters(seen.values, seen.stats.unit), saved.kmeans.same_start)
        analyses = Analyses(
            kmeans=kmeans,
            intervals=saved.intervals,
            test=saved.test,
            model_rows=tuple(map(on_these_rows, saved.model_rows)),
            k_tests=tuple(map(on_these_rows, saved.k_tests)),
        )
        grouping = sweep.groupings[saved.grouping] if sweep and saved.grouping is not None else None
        origin = Origin(
            recipe.settings,
            sweep,
            saved.picked,
            saved.applied,
            saved.member,
            grouping,
            saved.misfit,
            saved.cutoff_limits,
        )
        fit = Fit(data, model, History.of(steps).with_ending(saved.ending), final, saved.search)
        return (yield from conclude(Run(prepared, fit, origin, saved.groups, analyses)))

    def _observations(self, saved: SavedRun, choice: Choice, transforms: Scales) -> Work[Prepared]:
        moving = bool(Odds.within(saved.mixtures))
        key = choice, transforms, saved.design, moving
        if key not in self._prepared:
            rows = saved.rows.astype(np.int64)
            _check((), 0, transforms)
            require(len(transforms) == len(saved.columns))
            require((np.diff(rows, prepend=-1) > 0).all() and rows[-1] < self.table.rows)
            work = as_saved(self.table, choice, saved.columns, rows, transforms, saved.conditions, saved.design)
            prepared = yield from work
            self._prepared[key] = prepared.with_data(prepared.data.with_moving_shares(moving))
        return self._prepared[key]


def _steps(saved: SavedRun) -> list[Step]:
    require(len(saved.steps) == saved.mixtures.size)
    steps = []
    for place, (iteration, score, change) in enumerate(saved.steps.tolist()):
        step = Step(int(iteration), saved.mixtures.member(place), score, change)
        if saved.step_scales is not None:
            parameters = zip(saved.transforms, saved.step_scales[place].tolist(), strict=True)
            transforms = tuple(replace(transform, parameter=parameter) for transform, parameter in parameters)
            _check((), 0, transforms)
            strays = step.mixture.strays and step.mixture.strays.on_scales(saved.transforms, transforms)
            step = replace(step, mixture=step.mixture.with_parameters(strays=strays), transforms=transforms)
        steps.append(step)
    return steps


def _sweep(saved: SavedSweep, prepared: Prepared, settings: Settings, optima: tuple[ModelOptimum, ...]) -> Sweep:
    d = prepared.data.d
    require(optima)
    # Format 1 had no Jacobians, since all its models were on one scale.
    jacobian = prepared.data.log_jacobian
    optima = tuple(replace(own, log_jacobian=jacobian) if np.isnan(own.log_jacobian) else own for own in optima)
    for optimum in optima:
        _check([optimum.start, optimum.final], d, optimum.transforms)
    groupings = []
    for grouping in saved.groupings:
        require(grouping.partition.is_of(grouping.optimum.k) and len(grouping.shades) in (0, grouping.count))
        for refit in grouping.stability.refits if grouping.stability else ():
            _check([refit.grouped.mixture], d, refit.transforms)
            require(refit.grouped.partition.is_of(refit.grouped.mixture.k))
        place = [optimum.final for optimum in optima].index(grouping.optimum.final)
        groupings.append(replace(grouping, optimum=optima[place]))
    return Sweep(prepared, settings, saved.plan, optima, tuple(groupings), saved.complete)


def _check(mixtures: Iterable[Mixture | Batch], d: int, transforms: Scales = ()) -> None:
    for transform in transforms:
        TransformRecord.of(transform).transform()  # refuses an impossible parameter
    for mixture in mixtures:
        shape = *mixture.weights.shape, d
        require(mixture.means.shape == shape and mixture.covariances.shape == (*shape, d))
        require(np.isfinite(np.linalg.cholesky(mixture.covariances)).all() and np.isfinite(mixture.means).all())
        require(all(part is None or np.min(part) > 0 for part in (mixture.weights, mixture.tails, mixture.background)))
        require(mixture.strays.is_possible if mixture.strays else mixture.background is None)
        require(mixture.priors is None or mixture.priors.min() >= 0)
        require(all(np.isfinite(term.array_of(mixture[term])).all() for term in mixture.terms))

"""From the records of the present format to a study. A record that contradicts itself raises ValueError."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np

from gmm_studio.data.limits import check_size
from gmm_studio.data.storage import CellGatherer, typed_columns_from_bytes
from gmm_studio.data.table import Column, Kind, ReadOptions, Table, TextCells
from gmm_studio.mixture import (
    Batch,
    Criteria,
    Ending,
    Family,
    Fit,
    GroupedMixture,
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
    NamedTerm,
    Observations,
    Odds,
    Optimum,
    Part,
    Partition,
    Search,
    Stability,
    Step,
    Strays,
    Transform,
    Witness,
    logged_columns,
)
from gmm_studio.study.jobs.fitting import conclude
from gmm_studio.study.preparation.conditions import Conditions
from gmm_studio.study.preparation.covariates import Covariate
from gmm_studio.study.preparation.prepared import Prepared, as_saved
from gmm_studio.study.preparation.roles import Design, Question
from gmm_studio.study.recipe.choice import Choice, RowSet
from gmm_studio.study.recipe.options import OPTIONS, Recipe
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.study.runs.groups import Group
from gmm_studio.study.runs.run import Analyses, KMeansRun, Origin, Run
from gmm_studio.study.runs.sweep import Sweep
from gmm_studio.study.storage.archive import Archive, require
from gmm_studio.study.storage.records import (
    CandidateRecord,
    GroupingRecord,
    GroupTestRecord,
    IntervalsRecord,
    KMeansRecord,
    KTestRecord,
    MixturesRecord,
    ModelRowRecord,
    OptimumRecord,
    PlanRecord,
    ReadingOptionsRecord,
    RecipeRecord,
    RunRecord,
    SearchRecord,
    SweepRecord,
    TableRecord,
    WitnessRecord,
)
from gmm_studio.study.written import TransformRecord, checked_mixture
from gmm_studio.work import Work


def table_from_record(record: TableRecord, archive: Archive, folder: Path) -> Work[Table]:
    """`folder` is the project's."""
    is_data = archive.get(record.is_data).astype(bool)
    check_size(len(is_data), len(record.columns))
    columns = []
    cells = CellGatherer()
    for place, saved in enumerate(record.columns):
        for member in saved.cells:
            cells.add(place, archive.json(member))
            yield None
        values = None if saved.values is None else archive.get(saved.values).astype(float, copy=False)
        require(values is None or values.shape == is_data.shape)
        text = TextCells(saved.strays.count, saved.strays.example, saved.strays.row) if saved.strays else None
        bounds = archive.get_if_any(saved.bounds)
        require(bounds is None or bounds.shape == (2, len(is_data)))
        require((saved.example or 0) < max(len(is_data), 1))
        column = Column(
            name=saved.name,
            heading=saved.heading,
            kind=Kind(saved.kind),
            values=values,
            missing=saved.missing,
            text_cells=text,
            unit=saved.unit,
            histogram=saved.histogram,
            bounds=bounds,
            class_gap=saved.class_gap,
            hidden=saved.hidden,
            reason=saved.reason,
            partner=saved.partner,
            example=saved.example,
            codes=saved.codes,
            words=tuple(saved.words),
        )
        columns.append(column)
    shape = len(is_data), len(columns)
    is_fcs = ".fcs" in (record.file or "").lower()
    return Table(
        name=record.name,
        columns=tuple(columns),
        cells=cells.gathered(shape),
        is_data=is_data,
        first_row=record.first_row,
        reading=_read_options(record.reading, is_fcs),
        asked=_read_options(record.asked, is_fcs),
        path=_source(record, folder),
        fingerprint=record.fingerprint,
        sample=record.sample,
        found=record.found,
        left_aside=record.left_aside,
        typed=typed_columns_from_bytes(archive.zip.read(record.typed), shape) if record.typed else None,
    )


def _source(record: TableRecord, folder: Path) -> Path | None:
    """Where it was, as seen from the project; or else beside the project."""
    if not record.file:
        return None
    name = Path(record.file).name
    is_relative = not PureWindowsPath(record.folder).anchor  # a network path could send the user's credentials away
    earlier = Path(os.path.normpath(folder / record.folder / name))
    return earlier if is_relative and os.path.isfile(earlier) else folder / name


def _read_options(record: ReadingOptionsRecord, is_fcs: bool) -> ReadOptions:
    return ReadOptions(
        record.sheet,
        record.encoding,
        record.separator,
        record.decimal,
        record.header_row,
        tuple(record.stack),
        record.block,
        is_fcs if record.uncompensated is None else record.uncompensated,
        record.as_written,
    )


def _test(record: GroupTestRecord) -> GroupTest:
    return GroupTest(record.k, record.statistic, record.p_value, record.simulations, record.kept_holds)


def _k_test(record: KTestRecord, own: Model) -> KTest:
    model = replace(
        own,
        holds=Holds(),
        k=record.test.k + 1,
        family=Family.of(record.covariance),
        heavy_tails=record.heavy_tails,
        background=record.background,
        scales=tuple(record.fitted_scales),
        logs=own.logs if record.logs is None else tuple(record.logs),
    )
    return KTest(model, _test(record.test))


def _grouping_played(run: Run, record: RunRecord) -> Grouping | None:
    groupings = run.sweep.groupings if run.sweep else ()
    if record.grouping != "by its groups":
        return None if record.grouping is None else groupings[record.grouping]
    if not record.picked:
        return groupings[0] if groupings else None
    tried = (
        replace(run, origin=replace(run.origin, grouping=one))
        for one in groupings
        if one.optimum.model == run.fit.model
    )
    return next((one.grouping for one in tried if one.grouping), None)


def _model_row(record: ModelRowRecord, own: Model, sweep: Sweep | None) -> ModelRow:
    return ModelRow(
        model=sweep.optima[record.optimum].model if sweep and record.optimum is not None else own,
        log_likelihood=record.log_likelihood,
        parameters=record.parameters,
        criteria=Criteria(record.criteria.bic, record.criteria.icl, record.criteria.aic),
        sabic=record.sabic,
        entropy=record.entropy,
        smallest=record.smallest,
        settled=record.settled,
        degenerate=record.degenerate,
    )


def plan_from_record(record: PlanRecord) -> SweepPlan:
    return SweepPlan(record.lowest, record.highest, record.every_family, frozenset(map(Part, record.explore)))


def _scales(records: list[TransformRecord]) -> tuple[Transform, ...]:
    return tuple(record.transform() for record in records)


def _on_scales(step: Step, last: tuple[Transform, ...], parameters: list[float]) -> Step:
    transforms = tuple(replace(kind, parameter=one) for kind, one in zip(last, parameters, strict=True))
    for transform in transforms:
        TransformRecord.of(transform).transform()  # refuses an impossible parameter
    strays = step.mixture.strays and step.mixture.strays.on_scales(last, transforms)  # only the last box was saved
    return replace(step, mixture=replace(step.mixture, strays=strays), transforms=transforms)


def _checked_partition(saved: Iterable[Iterable[int]], k: int) -> Partition:
    partition = Partition(tuple(sorted(components)) for components in saved)
    require(all(partition) and sorted(sum(partition, ())) == list(range(k)))
    return partition


class RunReader:
    """Reads the recipes and runs of one table. Runs of the same data share their observations."""

    def __init__(self, table: Table, archive: Archive) -> None:
        self.table = table
        self.archive = archive
        self._prepared: dict[object, Prepared] = {}

    def recipe(self, record: RecipeRecord) -> Recipe:
        left_out = self.archive.get(record.left_out)
        held = record.holds
        by_component = frozenset(held.weights), frozenset(held.means), frozenset(held.spreads)
        settings = Settings(
            k=record.k,
            covariance=Family.of(record.covariance).code,
            given=checked_mixture(record.given) if record.given else None,
            holds=Holds(*by_component, held.tails, held.background, held.scales),
            given_scales=_scales(record.given_scales),
        )
        require(left_out.max(initial=0) < max(self.table.rows, 1))
        require(all(component < record.k for components in by_component for component in components))
        recipe = Recipe(Choice(left_out=RowSet.of(left_out), decided=record.decided), settings)
        for option in OPTIONS:
            if option.name in record.options:
                recipe = option.set_in(recipe, option.checked(record.options[option.name]))
        choice = recipe.choice
        questions = recipe.questions
        require(all(name in self.table for name in (*choice.modelled, *questions.columns, *choice.rules.sources)))
        return replace(recipe, choice=replace(choice, kinds=choice.tidied(questions.kinds).kinds))

    def run(self, record: RunRecord) -> Work[Run]:
        recipe = self.recipe(record.recipe)
        prepared = yield from self._observations(record, recipe.choice, record.transforms)
        data = prepared.data
        mixtures = self._mixtures(record.mixtures, data.d)
        numbers = self.archive.get(record.steps).tolist()
        steps = [
            Step(int(i), mixture, score, change) for mixture, (i, score, change) in zip(mixtures, numbers, strict=True)
        ]
        if record.step_scales:
            parameters = self.archive.get(record.step_scales).tolist()
            steps = [_on_scales(step, data.transforms, own) for step, own in zip(steps, parameters, strict=True)]
        final = mixtures[-1]
        model = recipe.settings.model(prepared)
        require(
            (model.k, model.heavy_tails, model.background)
            == (final.k, final.tails is not None, final.strays is not None)
        )
        require(
            final.priors is None
            if not data.strata
            else final.priors.shape == (data.strata.count, len(final.class_weights))
        )
        history = History.of(steps).with_ending(Ending(record.ending))
        fit = Fit(data, model, history, final, self._search(record.search, data.d) if record.search else None)
        partition = _checked_partition((group.bells for group in record.groups), final.k)
        groups = tuple(
            Group(components, group.name, group.colour, group.shade)
            for components, group in zip(partition, record.groups)
        )
        sweep = (yield from self._sweep(record.sweep, record)) if record.sweep else None
        test = record.test
        analyses = Analyses(
            kmeans=self._kmeans(record.kmeans, prepared.for_kmeans) if record.kmeans else None,
            intervals=self._intervals(record.intervals, final) if record.intervals else None,
            test=_test(test) if test else None,
            model_rows=tuple(_model_row(one, model, sweep) for one in record.model_rows),
            k_tests=tuple(_k_test(one, model) for one in record.k_tests),
        )
        origin = Origin(recipe.settings, sweep, record.picked, record.applied, record.member, misfit=record.misfit)
        run = Run(prepared, fit, origin, groups, analyses)
        return (yield from conclude(replace(run, origin=replace(origin, grouping=_grouping_played(run, record)))))

    def _observations(self, run: RunRecord, choice: Choice, saved: list[TransformRecord]) -> Work[Prepared]:
        transforms = _scales(saved)
        design = Design(tuple(Covariate(*one) for one in run.adjusters), tuple(Question(*one) for one in run.questions))
        moving = any(isinstance(NamedTerm.from_key(key), Odds) for key in run.mixtures.added)
        key = choice, transforms, design, moving
        if key not in self._prepared:
            rows = self.archive.get(run.rows).astype(np.int64)
            require(
                len(transforms) == len(run.columns)
                and (np.diff(rows, prepend=-1) > 0).all()
                and rows[-1] < self.table.rows
            )
            conditions = Conditions(tuple(run.levels), tuple(run.anchors))
            prepared = yield from as_saved(self.table, choice, tuple(run.columns), rows, transforms, conditions, design)
            self._prepared[key] = prepared.with_data(prepared.data.with_moving_shares(moving))
        return self._prepared[key]

    def _mixtures(self, record: MixturesRecord, d: int) -> list[Mixture]:
        get = self.archive.get
        weights = get(record.weights)
        shape = weights.shape
        strays = Strays.even(get(record.box), shape[:1]) if record.box else None
        if strays and record.blend:
            strays = Strays(strays.box, _scales(record.blend_scales), get(record.blend))
        batch = Batch(
            weights=weights,
            means=get(record.means),
            covariances=get(record.covariances),
            tails=self.archive.get_if_any(record.tails),
            background=self.archive.get_if_any(record.background),
            strays=strays,
            priors=self.archive.get_if_any(record.priors),
            added={NamedTerm.from_key(key): get(member) for key, member in record.added.items()},
            slopes=self.archive.get_if_any(record.slopes),
        )
        require(batch.covariances.shape == (*shape, d, d) and batch.means.shape == (*shape, d))
        require(np.isfinite(np.linalg.cholesky(batch.covariances)).all() and np.isfinite(batch.means).all())
        require(all(part is None or part.min() > 0 for part in (batch.weights, batch.tails, batch.background)))
        require(strays.is_possible if strays else batch.background is None)
        require(batch.priors is None or batch.priors.min() >= 0)
        return [batch.member(place) for place in range(batch.size)]

    def _optimum(self, record: OptimumRecord, d: int) -> Optimum:
        start, final = self._mixtures(record.start_and_final, d)
        return Optimum(start, final, record.log_likelihood, record.reached, record.degenerate)

    def _search(self, record: SearchRecord, d: int) -> Search:
        optima = tuple(self._optimum(optimum, d) for optimum in record.optima)
        return Search(optima, record.starts, record.moves, record.sample_rows)

    def _sweep(self, record: SweepRecord, run: RunRecord) -> Work[Sweep]:
        recipe = self.recipe(record.recipe)
        prepared = yield from self._observations(run, recipe.choice, record.transforms)
        optima = tuple(self._model_optimum(one, prepared.data) for one in record.candidates)
        groupings = tuple(self._grouping(one, optima[one.candidate]) for one in record.readings)
        return Sweep(prepared, recipe.settings, plan_from_record(record.plan), optima, groupings, record.complete)

    def _model_optimum(self, record: CandidateRecord, data: Observations) -> ModelOptimum:
        optimum = self._optimum(record.optimum, data.d)
        final = optimum.final
        levels = data.strata.levels if data.strata else 1
        transforms = _scales(record.transforms)
        model = Model(
            k=final.k,
            family=Family.of(record.covariance),
            heavy_tails=final.tails is not None,
            background=final.strays is not None,
            scales=tuple(record.fitted_scales),
            levels=levels,
            logs=logged_columns(transforms),
        ).over(data)
        scores = Criteria(record.criteria.bic, record.criteria.icl, record.criteria.aic)
        log_jacobian = data.log_jacobian if record.log_jacobian is None else record.log_jacobian
        return ModelOptimum.of(optimum, model, scores, transforms, log_jacobian)

    def _grouping(self, record: GroupingRecord, optimum: ModelOptimum) -> Grouping:
        partition = _checked_partition(record.partition, optimum.k)
        stability = None
        if saved := record.stability:
            witnesses = tuple(self._witness(one, optimum.final.d) for one in saved.witnesses)
            require({len(saved.of_groups), *(one.grouped.count for one in witnesses)} == {len(partition)})
            stability = Stability(saved.overall, tuple(saved.of_groups), witnesses)
        require(len(record.shades) in (0, len(partition)))
        shades = tuple(record.shades)
        return Grouping(optimum, partition, stability, record.chance, shades, record.hills, record.like_a_trait)

    def _witness(self, record: WitnessRecord, d: int) -> Witness:
        (mixture,) = self._mixtures(record.mixture, d)
        require(len(record.transforms) == d)
        return Witness(
            GroupedMixture(mixture, _checked_partition(record.partition, mixture.k)), _scales(record.transforms)
        )

    def _kmeans(self, record: KMeansRecord, data: Observations) -> KMeansRun:
        steps = tuple(map(KMeans, self.archive.get(record.centres), record.inertia))
        require(steps[-1].centres.shape[1] == data.d)
        return KMeansRun(steps, steps[-1].clusters(data.values, data.stats.unit), record.same_start)

    def _intervals(self, record: IntervalsRecord, mixture: Mixture) -> Intervals:
        archive = self.archive
        intervals = Intervals(
            weights=archive.get(record.weights),
            means=archive.get(record.means),
            spreads=archive.get(record.spreads),
            cutoffs=archive.get(record.cutoffs),
            cutoffs_found=archive.get(record.cutoffs_found),
            resamples=record.resamples,
            failed=record.failed,
            partition=_checked_partition(record.partition or Partition.one_each(mixture.k), mixture.k),
            shares=archive.get_if_any(record.shares),
            quantiles=archive.get_if_any(record.quantiles),
            tails=archive.get_if_any(record.tails),
            scales=archive.get_if_any(record.scales),
            level_weights=archive.get_if_any(record.level_weights),
            level_shares=archive.get_if_any(record.level_shares),
            whole_shares=archive.get_if_any(record.whole_shares),
            slopes=archive.get_if_any(record.slopes),
            answers=archive.get_if_any(record.answers),
        )
        require(intervals.weights.shape == (mixture.k, 2))
        require(intervals.means.shape == intervals.spreads.shape == (*mixture.means.shape, 2))
        return intervals

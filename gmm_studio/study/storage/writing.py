"""From a study to the records of the present format."""

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from gmm_studio.data.storage import typed_columns_as_bytes
from gmm_studio.data.table import ReadOptions, Table
from gmm_studio.mixture import (
    Batch,
    Grouping,
    GroupTest,
    Intervals,
    KTest,
    Mixture,
    ModelRow,
    Optimum,
    Partition,
    Search,
    Transform,
)
from gmm_studio.study.recipe.choice import Choice
from gmm_studio.study.recipe.options import OPTIONS, Recipe
from gmm_studio.study.recipe.questions import NO_QUESTIONS, Questions
from gmm_studio.study.recipe.settings import Settings, SweepPlan
from gmm_studio.study.runs.run import KMeansRun, Run
from gmm_studio.study.runs.sweep import Sweep
from gmm_studio.study.storage.archive import Archive
from gmm_studio.study.storage.records import (
    CandidateRecord,
    ColumnRecord,
    CriteriaRecord,
    GroupingRecord,
    GroupRecord,
    GroupTestRecord,
    HoldsRecord,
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
    StabilityRecord,
    SweepRecord,
    TableRecord,
    TextCellsRecord,
    WitnessRecord,
)
from gmm_studio.study.written import TransformRecord, mixture_as_lists
from gmm_studio.work import Work

CELLS_PER_MEMBER = 50_000


def table_record(table: Table, archive: Archive, folder: Path) -> Work[TableRecord]:
    """Keeps the numbers as well as the text, so that a change to the reader can never change a saved project."""
    columns = []
    for place, column in enumerate(table.columns):
        members = []
        for start in range(0, table.rows, CELLS_PER_MEMBER):
            members.append(f"cells/{place}/{start}.json")
            archive.zip.writestr(members[-1], json.dumps(table.cells_of(column.name, start, CELLS_PER_MEMBER)))
            yield None
        text = column.text_cells
        record = ColumnRecord(
            name=column.name,
            heading=column.heading,
            kind=column.kind.value,
            values=archive.put_if_any(column.values),
            missing=column.missing,
            strays=TextCellsRecord(text.count, text.example, text.row) if text else None,
            unit=column.unit,
            histogram=column.histogram,
            cells=members,
            bounds=archive.put_if_any(column.bounds),
            class_gap=column.class_gap,
            hidden=column.hidden,
            reason=column.reason,
            partner=column.partner,
            example=column.example,
            codes=column.codes,
            words=list(column.words),
        )
        columns.append(record)
    typed = typed_columns_as_bytes(table)
    if typed:
        archive.zip.writestr("typed.parquet", typed)
    return TableRecord(
        name=table.name,
        columns=columns,
        is_data=archive.put(table.is_data),
        first_row=table.first_row,
        reading=_reading(table.reading),
        asked=_reading(table.asked),
        file=table.path.name if table.path else None,
        sample=table.sample,
        left_aside=table.left_aside,
        typed="typed.parquet" if typed else None,
        fingerprint=table.fingerprint,
        found=table.found,
        folder=_way_to(table.path.parent, folder) if table.path else "",
    )


def _way_to(source: Path, project: Path) -> str:
    """Relative, so that the two can be moved together."""
    try:
        return Path(os.path.relpath(source, project)).as_posix()
    except ValueError:  # they are on different drives
        return ""


def _reading(options: ReadOptions) -> ReadingOptionsRecord:
    return ReadingOptionsRecord(
        options.sheet,
        options.encoding,
        options.separator,
        options.decimal,
        options.header_row,
        list(options.stack),
        options.block,
        options.uncompensated,
        options.as_written,
    )


def _test(test: GroupTest) -> GroupTestRecord:
    return GroupTestRecord(test.k, test.statistic, test.p_value, test.simulations, test.kept_holds)


def _k_test(one: KTest) -> KTestRecord:
    model = one.model
    return KTestRecord(
        model.family.code, model.heavy_tails, model.background, list(model.scales), _test(one.test), list(model.logs)
    )


def _model_row(row: ModelRow, run: Run) -> ModelRowRecord:
    compared = [one.model for one in run.sweep.optima] if run.sweep else []
    return ModelRowRecord(
        optimum=None if row.model == run.fit.model else compared.index(row.model),
        log_likelihood=row.log_likelihood,
        parameters=row.parameters,
        criteria=CriteriaRecord(row.criteria.bic, row.criteria.icl, row.criteria.aic),
        sabic=row.sabic,
        entropy=row.entropy,
        smallest=row.smallest,
        settled=row.settled,
        degenerate=row.degenerate,
    )


def recipe_record(
    choice: Choice, settings: Settings, archive: Archive, questions: Questions = NO_QUESTIONS
) -> RecipeRecord:
    questions = replace(questions, kinds=questions.kinds | choice.kinds)
    holds = settings.holds
    by_component = sorted(holds.weights), sorted(holds.means), sorted(holds.spreads)
    return RecipeRecord(
        options={option.name: option.value_in(Recipe(choice, settings, questions)) for option in OPTIONS},
        left_out=archive.put(choice.left_out.rows),
        k=settings.k,
        covariance=settings.covariance,
        given=mixture_as_lists(settings.given) if settings.given else None,
        given_scales=_transforms(settings.given_scales),
        holds=HoldsRecord(*by_component, holds.tails, holds.background, holds.scales),
        decided=choice.decided,
    )


def plan_record(plan: SweepPlan) -> PlanRecord:
    return PlanRecord(plan.lowest, plan.highest, plan.every_family, [part.value for part in sorted(plan.explore)])


def _transforms(transforms: Iterable[Transform]) -> list[TransformRecord]:
    return [TransformRecord.of(transform) for transform in transforms]


def _partition(partition: Partition) -> list[list[int]]:
    return [list(components) for components in partition]


def _mixtures(mixtures: list[Mixture], archive: Archive) -> MixturesRecord:
    """They share the box of the last, and its scales."""
    batch = Batch.of(mixtures)
    strays = batch.strays and mixtures[-1].strays and replace(mixtures[-1].strays, blend=batch.strays.blend)
    return MixturesRecord(
        weights=archive.put(batch.weights),
        means=archive.put(batch.means),
        covariances=archive.put(batch.covariances),
        tails=archive.put_if_any(batch.tails),
        background=archive.put_if_any(batch.background),
        box=archive.put(strays.box) if strays else None,
        priors=archive.put_if_any(batch.priors),
        blend=archive.put(strays.blend) if strays else None,
        blend_scales=_transforms(strays.transforms) if strays else [],
        added={term.key: archive.put(parameters) for term, parameters in batch.added.items()},
        slopes=archive.put_if_any(batch.slopes),
    )


def _optimum(optimum: Optimum, archive: Archive) -> OptimumRecord:
    start = optimum.start
    if start.priors is None:  # or the end would lose its own
        start = replace(start, priors=optimum.final.priors)
    start = replace(start, added=start.added or optimum.final.added)
    mixtures = _mixtures([start, optimum.final], archive)
    return OptimumRecord(mixtures, optimum.log_likelihood, optimum.reached, optimum.degenerate)


def _search(found: Search, archive: Archive) -> SearchRecord:
    optima = [_optimum(optimum, archive) for optimum in found.optima]
    return SearchRecord(optima, found.starts, found.moves, found.sample_rows)


def _grouping(grouping: Grouping, sweep: Sweep, archive: Archive) -> GroupingRecord:
    place = sweep.optima.index(grouping.optimum)
    record = GroupingRecord(
        place,
        _partition(grouping.partition),
        grouping.hills,
        None,
        grouping.chance,
        [*grouping.shades],
        grouping.is_like_a_trait,
    )
    if stability := grouping.stability:
        witnesses = [
            WitnessRecord(
                _mixtures([one.grouped.mixture], archive),
                _partition(one.grouped.partition),
                _transforms(one.transforms),
            )
            for one in stability.witnesses
        ]
        record.stability = StabilityRecord(stability.overall, [*stability.of_groups], witnesses)
    return record


def _sweep(sweep: Sweep, archive: Archive) -> SweepRecord:
    optima = [
        CandidateRecord(
            covariance=one.model.family.code,
            optimum=_optimum(one, archive),
            criteria=CriteriaRecord(one.criteria.bic, one.criteria.icl, one.criteria.aic),
            fitted_scales=list(one.model.scales),
            transforms=_transforms(one.transforms),
            log_jacobian=one.log_jacobian,
        )
        for one in sweep.optima
    ]
    found = [_grouping(one, sweep, archive) for one in sweep.groupings]
    recipe = recipe_record(sweep.prepared.choice, sweep.settings, archive)
    return SweepRecord(
        recipe, _transforms(sweep.prepared.transforms), plan_record(sweep.plan), optima, found, sweep.complete
    )


def _kmeans(kmeans: KMeansRun, archive: Archive) -> KMeansRecord:
    centres = archive.put(np.array([step.centres for step in kmeans.steps]))
    return KMeansRecord(centres, [step.inertia for step in kmeans.steps], kmeans.same_start)


def _intervals(intervals: Intervals, archive: Archive) -> IntervalsRecord:
    return IntervalsRecord(
        weights=archive.put(intervals.weights),
        means=archive.put(intervals.means),
        spreads=archive.put(intervals.spreads),
        cutoffs=archive.put(intervals.cutoffs),
        cutoffs_found=archive.put(intervals.cutoffs_found),
        resamples=intervals.resamples,
        failed=intervals.failed,
        partition=_partition(intervals.partition),
        shares=archive.put_if_any(intervals.shares),
        quantiles=archive.put_if_any(intervals.quantiles),
        tails=archive.put_if_any(intervals.tails),
        scales=archive.put_if_any(intervals.scales),
        level_weights=archive.put_if_any(intervals.level_weights),
        level_shares=archive.put_if_any(intervals.level_shares),
        whole_shares=archive.put_if_any(intervals.whole_shares),
        slopes=archive.put_if_any(intervals.slopes),
        answers=archive.put_if_any(intervals.answers),
    )


def run_record(run: Run, archive: Archive) -> RunRecord:
    analyses = run.analyses
    test = analyses.test
    assert run.fit.ending
    step_scales = np.array([[one.parameter for one in step.transforms] for step in run.steps])
    return RunRecord(
        recipe=recipe_record(run.prepared.choice, run.settings, archive),
        columns=list(run.prepared.columns),
        rows=archive.put(run.prepared.rows.astype(np.int32)),
        transforms=_transforms(run.prepared.transforms),
        mixtures=_mixtures([step.mixture for step in run.steps], archive),
        steps=archive.put(np.array([[step.iteration, step.log_likelihood, step.change] for step in run.steps])),
        ending=run.fit.ending.value,
        groups=[GroupRecord(list(group.components), group.name, group.colour, group.shade) for group in run.groups],
        picked=run.origin.picked,
        search=_search(run.fit.search, archive) if run.fit.search else None,
        sweep=_sweep(run.sweep, archive) if run.sweep else None,
        kmeans=_kmeans(analyses.kmeans, archive) if analyses.kmeans else None,
        intervals=_intervals(analyses.intervals, archive) if analyses.intervals else None,
        test=_test(test) if test else None,
        applied=run.origin.applied,
        misfit=run.origin.misfit,
        levels=list(run.prepared.conditions.levels),
        anchors=list(run.prepared.conditions.anchors),
        adjusters=[(one.name, one.levels, one.centres) for one in run.prepared.design.adjusters],
        questions=[(one.name, one.levels) for one in run.prepared.design.questions],
        member=run.origin.member,  # type: ignore[arg-type]
        k_tests=[*map(_k_test, analyses.k_tests)],
        grouping=run.sweep.groupings.index(run.origin.grouping) if run.sweep and run.origin.grouping else None,
        model_rows=[_model_row(row, run) for row in analyses.model_rows],
        step_scales=archive.put(step_scales) if run.fit.scales_move else None,
    )

"""Project format 1, and its upgrade to format 2. It is frozen: the files in tests/fixtures must open as they did."""

from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from gmm_studio.arrays import Array
from gmm_studio.study.storage.archive import Archive
from gmm_studio.study.storage.records import (
    CandidateRecord,
    Colour,
    CriteriaRecord,
    DocumentRecord,
    EndingWord,
    GroupRecord,
    GroupTestRecord,
    HoldsRecord,
    IntervalsRecord,
    KMeansRecord,
    MixturesRecord,
    OptimumRecord,
    Place,
    PlanRecord,
    RecipeRecord,
    RunRecord,
    SearchRecord,
    SweepRecord,
    TableRecord,
    ViewRecord,
)
from gmm_studio.study.written import TransformRecord


class ChoiceV1(Struct):
    columns: list[str]
    logs: list[str]
    standardize: bool
    counts: str | None
    left_out: str
    only: tuple[str, str] | None


class StoppingV1(Struct):
    rule: EndingWord
    tolerance: float
    cap: int


class SettingsV1(Struct):
    k: int
    covariance: str
    start: str
    starts: int | None
    seed: int
    stopping: StoppingV1
    given: dict[str, Any] | None
    holds: HoldsRecord


class OptimumV1(Struct):
    start_and_final: tuple[str, str, str]
    log_likelihood: float
    reached: int
    sound: bool


class CandidateV1(Struct):
    covariance: str
    optimum: OptimumV1
    criteria: CriteriaRecord


class ComparisonV1(Struct):
    candidates: list[CandidateV1]
    ks: tuple[int, int]
    covariance: str  # a code, or "auto"
    complete: bool


class GroupV1(Struct):
    name: str
    colour: Colour


class RunV1(Struct):
    choice: ChoiceV1
    columns: list[str]
    settings: SettingsV1
    mixtures: tuple[str, str, str]
    steps: str
    groups: list[GroupV1]
    ending: EndingWord
    picked: bool
    optima: list[OptimumV1]
    comparison: ComparisonV1 | None
    kmeans: KMeansRecord | None
    intervals: IntervalsRecord | None
    test: GroupTestRecord | None


class DocumentV1(Struct):
    program: str
    table: TableRecord
    choice: ChoiceV1
    settings: SettingsV1
    truth: str | None
    row_names: str | None
    source: dict[str, Any] | None
    runs: list[RunV1]
    current: Place | None
    view: ViewRecord
    playhead: float


def from_format_1(saved: Any, archive: Archive) -> DocumentRecord:
    old = msgspec.convert(saved, DocumentV1)
    runs = [_run(run, old.table, archive) for run in old.runs]
    last_sweep = next((run.sweep for run in reversed(runs) if run.sweep), None)
    plan = PlanRecord(1, 9, True, ["scales", "tails", "background"])
    if last_sweep:
        plan = msgspec.structs.replace(last_sweep.plan, explore=plan.explore)
    recipe = _recipe(old.choice, old.settings)
    return DocumentRecord(
        2,
        old.program,
        old.table,
        recipe,
        plan,
        old.truth,
        old.row_names,
        old.source,
        runs,
        old.current,
        old.view,
        old.playhead,
    )


def _recipe(choice: ChoiceV1, settings: SettingsV1) -> RecipeRecord:
    options = {
        "columns": choice.columns,
        "log": choice.logs,
        "standardize": choice.standardize,
        "counts": choice.counts,
        "only": choice.only,
        "init": settings.start,
        "starts": settings.starts,
        "seed": settings.seed,
        "stop": settings.stopping.rule,
        "tol": settings.stopping.tolerance,
        "max-iter": settings.stopping.cap,
    }
    return RecipeRecord(options, choice.left_out, settings.k, settings.covariance, settings.given, [], settings.holds)


def _optimum(old: OptimumV1) -> OptimumRecord:
    return OptimumRecord(MixturesRecord(*old.start_and_final), old.log_likelihood, old.reached, not old.sound)


def _run(old: RunV1, table: TableRecord, archive: Archive) -> RunRecord:
    recipe = _recipe(old.choice, old.settings)
    transforms = [TransformRecord("log" if name in old.choice.logs else "none") for name in old.columns]
    search = None
    if old.optima:
        is_single = old.settings.k == 1 or old.settings.start != "best"
        search = SearchRecord(
            [*map(_optimum, old.optima)], old.settings.starts or (1 if is_single else None), None, None
        )
    sweep = None
    if comparison := old.comparison:
        candidates = [
            CandidateRecord(one.covariance, _optimum(one.optimum), one.criteria, [], transforms, None)
            for one in comparison.candidates
        ]
        plan = PlanRecord(*comparison.ks, comparison.covariance == "auto", [])
        sweep = SweepRecord(recipe, transforms, plan, candidates, [], comparison.complete)
    return RunRecord(
        recipe=recipe,
        columns=old.columns,
        rows=archive.put(_fitted_rows(old, table, archive)),
        transforms=transforms,
        mixtures=MixturesRecord(*old.mixtures),
        steps=old.steps,
        ending=old.ending,
        groups=[GroupRecord([component], group.name, group.colour) for component, group in enumerate(old.groups)],
        picked=old.picked and _was_picked(old, archive),
        search=search,
        sweep=sweep,
        kmeans=old.kmeans,
        intervals=old.intervals,
        test=old.test,
    )


def _was_picked(old: RunV1, archive: Archive) -> bool:
    """Format 1 also set its flag when the groups had only been reordered."""
    if old.comparison:
        first = old.comparison.candidates[0]
        k = archive.get(first.optimum.start_and_final[0]).shape[-1]
        return not old.comparison.complete or (k, first.covariance) != (old.settings.k, old.settings.covariance)
    log_likelihood = archive.get(old.steps)[-1, 1]
    gaps = [abs(optimum.log_likelihood - log_likelihood) for optimum in old.optima]
    return bool(gaps) and gaps.index(min(gaps)) > 0


def _fitted_rows(run: RunV1, table: TableRecord, archive: Archive) -> Array:
    """Format 1 did not list them. This is its rule, on the saved numbers, in which a cell such as <0.5 is empty."""
    columns = {column.name: column for column in table.columns}

    def numbers(name: str) -> Array:
        return archive.get(columns[name].values or "")

    used = archive.get(table.is_data).astype(bool)
    used[archive.get(run.choice.left_out)] = False
    if run.choice.only:
        name, wanted = run.choice.only
        used &= np.array(
            [(cell or "").strip() == wanted for member in columns[name].cells for cell in archive.json(member)]
        )
    if run.choice.counts:
        used &= numbers(run.choice.counts) > 0
    filled = np.any([~np.isnan(numbers(name)) for name in run.columns], axis=0)
    return np.flatnonzero(used & filled)

"""The records of project.json. A str that stands for an array is the name of a member of the archive.

Formats from 2 on are read with these, and format 1 with some, so a record may only gain fields that have defaults.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from gmm_studio.study.written import TransformRecord

Place = Annotated[int, Meta(ge=0)]
Colour = Annotated[str, Meta(pattern="^(#[0-9a-fA-F]{6})?$")]
EndingWord = Literal["likelihood", "parameters", "cap", "stopped"]


class TextCellsRecord(Struct):
    count: int
    example: str
    row: int


class ColumnRecord(Struct):
    name: str
    heading: str
    kind: Literal["number", "text", "date", "id", "classes", "class end", "codes", "position", "error", "weight"]
    values: str | None
    missing: int
    strays: TextCellsRecord | None
    unit: str
    histogram: tuple[int, ...]
    cells: list[str]
    bounds: str | None = None
    class_gap: float | None = None
    hidden: bool = False
    reason: str = ""
    partner: str = ""
    example: Place | None = None
    codes: tuple[float, ...] = ()
    words: list[tuple[str, str]] = []


class ReadingOptionsRecord(Struct):
    sheet: str | None
    encoding: str | None
    separator: str | None
    decimal: str | None
    header_row: int | None
    stack: list[str] = []
    block: int | None = None
    uncompensated: bool | None = None  # None from a version that never compensated
    as_written: bool = True  # as it was up to format 3


class TableRecord(Struct):
    name: str
    columns: list[ColumnRecord]
    is_data: str
    first_row: int
    reading: ReadingOptionsRecord
    asked: ReadingOptionsRecord
    file: str | None
    sample: str | None
    left_aside: dict[str, int]
    typed: str | None = None  # a Parquet member with the source's own column types
    fingerprint: str = ""
    folder: str = ""  # the source's, as the way to it from the project's
    found: dict[str, int] = {}


class ViewRecord(Struct):
    projection: Literal["pair", "column", "matrix", "principal", "separating", "turned", "trend", "answers"]
    x: Place
    y: Place
    toggled: list[str]
    overlay: bool
    same_start: bool
    half_steps: bool
    criterion: Literal["bic", "icl", "aic"]
    first_quantile: Place
    certainty: Annotated[float, Meta(ge=0.5, lt=1)]
    threshold: float | None  # on the fitted scale; it is now written as one of the options
    panels: bool = True
    first_panel: Place = 0
    compare: bool = False
    table_shape: str | None = None
    across: str | None = None
    turn: list[float] = []
    insight: Literal["landscape", "climb", "bridge"] | None = None
    map_axes: list[tuple[str, int, int]] = []
    basins: bool = False
    round_shapes: bool = False
    equal_shares: bool = False
    hardness: Annotated[float, Meta(ge=0, le=1)] = 0
    adjuster: Place = 0
    share_of: Place | None = None


class AxisRecord(Struct):
    key: str
    title: str
    low: float | None
    high: float | None
    bin_width: Annotated[float, Meta(gt=0)] | None


class PageRecord(Struct):
    width_mm: Annotated[float, Meta(ge=40, le=1000)]
    height_mm: Annotated[float, Meta(ge=40, le=1000)]
    dpi: Annotated[int, Meta(ge=50, le=1200)]
    font_size: Annotated[float, Meta(ge=5, le=30)]
    line_width: Annotated[float, Meta(ge=0.2, le=6)]
    font: str
    legend: Literal["top", "bottom", "right", "top left", "top right", "none"]
    caption: bool
    grey: bool
    counts: bool
    shares: bool
    profile_units: bool
    profile_in_order: bool
    profile_bands: bool
    axes: list[AxisRecord]


class HoldsRecord(Struct):
    weights: list[Place]
    means: list[Place]
    spreads: list[Place]
    tails: bool = False
    background: bool = False
    scales: bool = False


class CriteriaRecord(Struct):
    bic: float
    icl: float
    aic: float


class KMeansRecord(Struct):
    centres: str
    inertia: list[float]
    same_start: bool


class IntervalsRecord(Struct):
    weights: str
    means: str
    spreads: str
    cutoffs: str
    cutoffs_found: str
    resamples: int
    failed: int
    partition: list[list[Place]] | None = None  # None for each component alone
    shares: str | None = None
    quantiles: str | None = None
    tails: str | None = None
    scales: str | None = None
    level_weights: str | None = None
    level_shares: str | None = None
    whole_shares: str | None = None
    slopes: str | None = None
    answers: str | None = None


class GroupTestRecord(Struct):
    k: int
    statistic: float
    p_value: float
    simulations: int
    kept_holds: bool = False


class KTestRecord(Struct):
    covariance: str
    heavy_tails: bool
    background: bool
    fitted_scales: list[Place]
    test: GroupTestRecord  # its k is that of the smaller model
    logs: list[Place] | None = None  # None for those of the run


class ModelRowRecord(Struct):
    optimum: Place | None  # among the sweep's candidates; None for the run's own model
    log_likelihood: float
    parameters: int
    criteria: CriteriaRecord
    sabic: float
    entropy: float | None
    smallest: float
    settled: bool
    degenerate: bool


class RecipeRecord(Struct):
    options: dict[str, Any]  # by the names in `study.options`; one that is absent has its default
    left_out: str
    k: Annotated[int, Meta(ge=1)]
    covariance: str
    given: dict[str, Any] | None
    given_scales: list[TransformRecord]
    holds: HoldsRecord
    decided: frozenset[tuple[str, str, str]] = frozenset()


class MixturesRecord(Struct):
    weights: str
    means: str
    covariances: str
    tails: str | None = None
    background: str | None = None
    box: str | None = None
    priors: str | None = None
    blend: str | None = None  # without it, the background is even on the fitted scale
    blend_scales: list[TransformRecord] = []
    added: dict[str, str] = {}
    slopes: str | None = None


class OptimumRecord(Struct):
    start_and_final: MixturesRecord
    log_likelihood: float
    reached: int
    degenerate: bool


class SearchRecord(Struct):
    optima: Annotated[list[OptimumRecord], Meta(min_length=1)]
    starts: int | None
    moves: int | None
    sample_rows: int | None


class PlanRecord(Struct):
    lowest: Annotated[int, Meta(ge=1)]
    highest: Annotated[int, Meta(ge=1)] | None
    every_family: bool
    explore: list[Literal["scales", "tails", "background"]]


class CandidateRecord(Struct):
    covariance: str
    optimum: OptimumRecord
    criteria: CriteriaRecord
    fitted_scales: list[Place]
    transforms: list[TransformRecord]
    log_jacobian: float | None  # None for that of the sweep's own scales


class WitnessRecord(Struct):
    mixture: MixturesRecord
    partition: list[list[Place]]
    transforms: list[TransformRecord]


class StabilityRecord(Struct):
    overall: float
    of_groups: list[float]
    witnesses: list[WitnessRecord]


class GroupingRecord(Struct):
    candidate: Place
    partition: list[list[Place]]
    hills: int | None = None
    stability: StabilityRecord | None = None
    chance: float | None = None
    shades: list[Place] = []
    like_a_trait: bool = False


class SweepRecord(Struct):
    recipe: RecipeRecord
    transforms: list[TransformRecord]
    plan: PlanRecord
    candidates: Annotated[list[CandidateRecord], Meta(min_length=1)]
    readings: list[GroupingRecord]
    complete: bool


class GroupRecord(Struct):
    bells: Annotated[list[Place], Meta(min_length=1)]
    name: str
    colour: Colour
    shade: Place | None = None


class RunRecord(Struct):
    recipe: RecipeRecord
    columns: list[str]  # those that were fitted
    rows: str  # and the table's rows that were, so that no later check or reader can change either
    transforms: list[TransformRecord]
    mixtures: MixturesRecord
    steps: str  # (steps, 3): iteration, log-likelihood, change
    ending: EndingWord
    groups: list[GroupRecord]
    picked: bool
    search: SearchRecord | None
    sweep: SweepRecord | None
    kmeans: KMeansRecord | None
    intervals: IntervalsRecord | None
    test: GroupTestRecord | None
    step_scales: str | None = None  # (steps, columns): each transform's parameter, where they move
    applied: str = ""
    misfit: tuple[float, ...] = ()
    k_tests: list[KTestRecord] = []
    grouping: Place | Literal["by its groups"] | None = "by its groups"  # format 2 did not say which was played
    model_rows: list[ModelRowRecord] = []
    levels: list[str] = []  # with the anchors, the order of the rows of the priors
    anchors: list[str] = []
    member: Literal["", "column", "level"] = ""
    adjusters: list[tuple[str, tuple[str, ...], tuple[float, ...]]] = []  # each one's name, levels and centres
    questions: list[tuple[str, tuple[str, ...]]] = []  # each category's name and answers


class MemberRecord(Struct):
    column: str | None
    level: str | None
    run: RunRecord | None
    problem: str | None
    fewer_will_do: bool
    by_hand: bool


class SeriesRecord(Struct):
    recipe: RecipeRecord
    plan: PlanRecord | None
    members: list[MemberRecord]
    focus: tuple[str | None, str | None]


class ChangesRecord(Struct):
    rows_before: int
    added: int
    removed: int
    before: list[tuple[str, str, float, float | None]]  # where, the group, its share and its centre
    models_before: list[tuple[str, int, str, bool, bool, tuple[str, ...]]] = []  # the fields of an Outline


class StopRecord(Struct):
    caption: str
    recipe: RecipeRecord
    run: Place | None  # among the project's runs, and after them those of `tour_runs`
    view: ViewRecord
    playhead: Annotated[float, Meta(ge=0)]
    drawer: str | None


class DocumentRecord(Struct):
    format: int
    program: str
    table: TableRecord
    recipe: RecipeRecord
    plan: PlanRecord
    truth: str | None
    row_names: str | None
    source: dict[str, Any] | None
    runs: list[RunRecord]
    current: Place | None
    view: ViewRecord
    playhead: float
    page: PageRecord | None = None
    cards: list[str] = []
    series: SeriesRecord | None = None
    changes: ChangesRecord | None = None
    tour: list[StopRecord] = []
    tour_runs: list[RunRecord] = []  # those that only the tour still has

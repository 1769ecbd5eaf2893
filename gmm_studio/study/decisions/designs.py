"""What the table shows of how it came about: counts of events, and subjects that were measured repeatedly."""

import re
from collections.abc import Iterator

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import Tally
from gmm_studio.data.kinds import subject_of, words_of
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import Message, percent
from gmm_studio.study.decisions.decision import Decision, Reading, Standing, some_of
from gmm_studio.study.preparation.roles import varies_within
from gmm_studio.study.recipe.choice import Choice

FEWEST_ROWS = 30
SMALL_COUNT = 5
MANY_SMALL = 0.35  # of the rows
LEAST_SKEW = 0.5
FEWEST_SUBJECTS = 5
ALIKE = 0.5  # of the variance, that lies between subjects
ONE_ROW_A_TIME = 0.9  # of the rows
JUDGED_ROWS = 50_000
_NO_COUNT = re.compile(
    r"score|scale|rating|index|grade|level|rank|stage|total|percent|pct|\b(age|years?|yrs?|months?|weeks?|days?|hours?"
    r"|min(ute)?s?|time|duration|tenure|experience|freq\w*|phq|gad|bdi|hads)\b|[(\[%]|分|年龄"
)
_SUBJECT = re.compile(
    r"\bid$|^(subj(ect)?|patient|participant|person|individual|child|animal|mouse|rat|chick|bird|plot|tree|donor)"
    r"( no| nr| number| code)?$|编号|受试者"
)
_KIND = re.compile(r"^(species|taxon|type|class|category|group|treatment) (id|code)$|zip|post ?code")
_TIME = re.compile(r"^t$|time|\b(age|visit|wave|occasion|session|hours?|days?|weeks?|months?|years?)\b|时间|天数")


def _is_a_count(column: Column, values: Array) -> bool:
    """Many small whole numbers from 0, which thin out towards no fixed top. A name only rules one out."""
    tally = Tally.of(values)
    if tally.times.sum() < FEWEST_ROWS or len(tally.values) < 5 or tally.values[0] != 0 or not tally.are_whole:
        return False
    if column.unit or column.bounds is not None or _NO_COUNT.search(f"{words_of(column.name)} {column.name}"):
        return False
    offsets = tally.values - np.average(tally.values, weights=tally.times)
    skew = np.average(offsets**3, weights=tally.times) / np.average(offsets**2, weights=tally.times) ** 1.5
    small = tally.values[tally.values <= SMALL_COUNT]
    has_a_top = tally.times[-1] > max(3, 0.01 * tally.times.sum())
    return len(small) > 3 and tally.share_of(small.tolist()) > MANY_SMALL and skew > LEAST_SKEW and not has_a_top


def events(table: Table, choice: Choice) -> Iterator[Decision]:
    """It is taken only while the columns are left to the program."""
    candidates = [
        column for column in table.columns if column.name in (*choice.columns, *choice.columns_with("events"))
    ]
    names = tuple(
        column.name
        for column in candidates
        if column.kind is Kind.NUMBER and _is_a_count(column, choice.rules.numbers(table, column.name))
    )
    if not names or choice.amounts or choice.subject:
        return

    def is_overruled(own: Choice) -> bool:
        has_a_scale = any(own.scale_of(name) != "none" or own.rules.has_intervals(table, name) for name in names)
        is_spoken_for = set(names) & {*own.as_written, *dict(own.rules.apart), *dict(own.errors)}
        return bool(has_a_scale or is_spoken_for or own.is_series or not set(names) & set(own.columns))

    evidence = Message("The values of {name} are small whole numbers from 0, as counts are.", name=some_of(names))
    says = Choice(roles=Choice().roles_with("events", names))
    reading = Reading(Message("Fit as counts"), Message("They were fitted as counts of events."), says, Choice(names))
    yield Decision("events", "", evidence, (reading,), is_overruled, Standing.NOTED)


def subjects(table: Table) -> Decision | None:
    """Of the first identifier that repeats, and has rows at different times or rows that are much alike."""
    rows = np.flatnonzero(table.is_data)[:JUDGED_ROWS]
    for column in table.columns:
        is_an_id = column.kind is Kind.ID or (_SUBJECT.search(subject_of(column.name)) and column.kind is not Kind.DATE)
        is_a_kind = _KIND.search(words_of(column.name))
        if (
            is_an_id
            and not is_a_kind
            and FEWEST_SUBJECTS <= table.count_different(column.name, len(rows)) <= len(rows) / 2
        ):
            codes = table.levels(column.name)[1]
            own = rows[codes[rows] >= 0]
            owners = np.unique(codes[own], return_inverse=True)[1]
            if not _counts_within_kinds(table, column, own, owners) and (
                decision := _subjects_by(table, column.name, own, owners)
            ):
                return decision
    return None


def _counts_within_kinds(table: Table, column: Column, rows: Array, owners: Array) -> bool:
    """Whether it may only number the rows of each species or site, so that one number is several individuals."""
    if _SUBJECT.search(subject_of(column.name)) or column.values is None:
        return False
    kinds = [other.name for other in table.columns if other.kind in (Kind.TEXT, Kind.ANSWER)]
    return any(varies_within(table.levels(name)[1][rows], owners)[owners > 0].mean() > 0.4 for name in kinds)


def _subjects_by(table: Table, name: str, rows: Array, owners: Array) -> Decision | None:
    numbers = {
        column: column.values[rows]
        for column in table.columns
        if column.values is not None
        and column.name != name
        and column.kind in (Kind.NUMBER, Kind.DATE, Kind.ID, Kind.ANSWER)
    }
    varying = [column for column, own in numbers.items() if varies_within(np.nan_to_num(own), owners).any()]
    times = [
        column for column in varying if _TIME.search(words_of(column.name)) and _is_a_time(numbers[column], owners)
    ]
    time = min(times, key=lambda column: len(np.unique(numbers[column])), default=None)
    measured = [column for column in varying if column.kind is Kind.NUMBER and column is not time]
    if not measured:
        return None
    between = float(np.median([_between(numbers[column], owners) for column in measured]))
    words = {"name": name, "count": int(owners.max()) + 1, "time": time and time.name, "share": percent(between)}
    unfitted = [column.name for column in table.columns if column.kind is Kind.NUMBER and column not in measured]
    if time:
        evidence = Message("Each {name} has rows at several values of {time}.", **words)
        reading = Message("Group the trajectories"), Message("Their {count:,} trajectories were grouped.", **words)
    elif between > ALIKE:
        evidence = Message(
            "Rows with the same {name} are much alike: {share} of the variance lies between them.", **words
        )
        reading = (
            Message("They are replicates"),
            Message("They were taken as replicates of {count:,} subjects.", **words),
        )
    else:
        return None
    says = Choice(subject=name, time=time.name if time else None)

    def is_overruled(own: Choice) -> bool:
        return bool(own.subject or {name, says.time} & {*own.named, *own.as_written} - set(own.columns))

    return Decision(
        "subjects", "", evidence, (Reading(*reading, says, Choice(tuple(unfitted))),), is_overruled, Standing.NOTED
    )


def _is_a_time(values: Array, owners: Array) -> bool:
    """A subject has one row at each, and most have three or more. A reaction time has a new value in every row."""
    pairs = len(np.unique(np.stack([owners, np.nan_to_num(values)]), axis=1).T)
    is_shared = len(np.unique(values)) <= len(values) / 3
    order = np.argsort(owners, kind="stable")
    rises = (np.diff(values[order]) > 0)[np.diff(owners[order]) == 0].mean() > ONE_ROW_A_TIME
    return pairs > ONE_ROW_A_TIME * len(values) and pairs > 2.5 * (owners.max() + 1) and bool(is_shared or rises)


def _between(values: Array, owners: Array) -> float:
    """The intraclass correlation."""
    filled = ~np.isnan(values)
    values, owners = values[filled], np.unique(owners[filled], return_inverse=True)[1]
    means = np.bincount(owners, values) / np.bincount(owners)
    if len(values) == len(means) or not np.ptp(values):
        return 0.0
    return float(1 - np.square(values - means[owners]).sum() / (len(values) - len(means)) / values.var(ddof=1))

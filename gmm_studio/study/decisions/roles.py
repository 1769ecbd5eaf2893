"""Which columns are fitted at first, and which are answers, errors, counts or weights."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.frequencies import Frequencies
from gmm_studio.data.intervals import Tally
from gmm_studio.data.table import Column, Kind, Table, folded
from gmm_studio.data.units import MOST_UNITS, power_between
from gmm_studio.messages import Message
from gmm_studio.stats import cross_table
from gmm_studio.study.decisions.cells import units_of
from gmm_studio.study.decisions.decision import Decision, Reading, Standing, some_of
from gmm_studio.study.preparation.roles import varies_within
from gmm_studio.study.recipe.choice import MOST_ANSWERS, OPEN_END, Choice, Filters

FEWEST_VALUES = 3
MOST_STEPS = 7  # of a rating scale
ROWS_PER_STEP = 4
FEWEST_ITEMS = 3  # that are answered on one scale
ITEMS_PER_MEASUREMENT = 3  # with fewer, they describe the rows and are not what was measured
GO_TOGETHER = 0.15  # the mean of Cramér's V
JUDGED_ROWS = 5_000
JUDGED_ITEMS = 12
ERROR_READINGS = {
    "sd": Message("They were allowed for, as one SD."),
    "2sd": Message("They were allowed for, as two SDs."),
    "percent": Message("They were allowed for, as one SD in percent."),
    "variance": Message("They were allowed for, as variances."),
}


def with_default_columns(
    table: Table, choice: Choice, frequencies: Frequencies | None, taken: Collection[str]
) -> Choice:
    """The measurements, and any answers that the table is about. `taken` have other roles."""
    if frequencies and frequencies.values and frequencies.values not in taken:
        return replace(choice, columns=(frequencies.values,))
    if table.asked.stack and not choice.amounts:
        return replace(choice, columns=(table.columns[-1].name,))
    taken = {*taken, *choice.named, *(frequencies.amounts if frequencies else ())}
    free = [column for column in table.columns if column.name not in taken and not column.hidden]
    measured = _of_kind(table, free, Kind.NUMBER)
    if choice.subject:  # what never changes within a subject describes it, and is not what was measured
        owners = table.levels(choice.subject)[1][table.is_data]
        measured = tuple(
            name for name in measured if varies_within(np.nan_to_num(table.numbers(name)[table.is_data]), owners).any()
        )
    if choice.roles or choice.subject:  # there is something to fit already
        return replace(choice, columns=measured)
    if items := _items(
        table, [column for column in free if column.name not in choice.as_written], measured, bool(frequencies)
    ):
        decision = answers(table, items)
        return decision.take(replace(choice, columns=measured), decision.readings[0])
    for kind in (Kind.NUMBER, Kind.CLASSES, Kind.ANSWER, Kind.POSITION):
        if names := _of_kind(table, free, kind):
            return replace(choice, columns=names)
    numeric = [column for column in table.columns if column.values is not None and column.name not in taken]
    is_alone = len(free) == 1 or [column.reason for column in numeric] in (["clock"], ["rising"])
    return replace(choice, columns=(numeric[0].name,) if numeric and is_alone else ())


def _of_kind(table: Table, columns: list[Column], kind: Kind) -> tuple[str, ...]:
    """A few numbers beside a long table are notes."""
    counts = {column: table.data_rows - column.missing for column in columns if column.values is not None}
    fewest = 1 if max(counts.values(), default=0) < 10 * FEWEST_VALUES else FEWEST_VALUES
    return tuple(
        count.name for count in counts if count.kind is kind and count.reason != "sparse" and counts[count] >= fewest
    )


def answers_in(table: Table, column: Column, rows: float) -> frozenset[str]:
    """Its few different answers, in this many rows; empty if it holds anything else."""
    if column.values is None:
        if column.kind is not Kind.TEXT or table.count_different(column.name, 10_000) > 2 * MOST_ANSWERS:
            return frozenset()
        found = frozenset(map(folded, table.levels(column.name)[0]))
    elif column.kind in (Kind.NUMBER, Kind.ANSWER) and column.bounds is None and column.reason != "user":
        tally = Tally.of(column.values[:JUDGED_ROWS])
        tally = tally.without([*column.codes, *tally.codes])
        is_a_rating = (
            len(tally.values) and tally.are_whole and np.ptp(tally.values) < MOST_STEPS and tally.values[0] < 3
        )
        found = frozenset(f"{value:g}" for value in tally.values if is_a_rating or column.kind is Kind.ANSWER)
    else:
        return frozenset()
    return found if 1 < len(found) <= min(MOST_ANSWERS, rows / ROWS_PER_STEP) else frozenset()


def _items(table: Table, free: list[Column], measured: tuple[str, ...], are_counted: bool) -> tuple[str, ...]:
    """Columns that share one scale of answers. Where nothing is measured and none do, any that have few answers."""
    scales = {
        column: own for column in free if (own := answers_in(table, column, np.inf if are_counted else table.data_rows))
    }
    sets = [
        [column.name for column, own in scales.items() if own <= scale and 2 * len(own) > len(scale)]
        for scale in set(scales.values())
        if len(scale) <= MOST_STEPS
    ]
    sets = [names for names in sets if len(names) >= FEWEST_ITEMS]
    others = set(measured).difference(*sets)
    items: set[str] = set()
    for names in sets:
        # Ratings would be fitted anyway, and as numbers their ties make groups.
        enough = len(others) / 2 if set(names) & set(measured) else ITEMS_PER_MEASUREMENT * len(others) + 1
        if not others or (len(names) >= enough and _go_together(table, names)):
            items.update(names)
    has_nothing_else = (
        not items and not measured and not any(column.kind in (Kind.CLASSES, Kind.POSITION) for column in free)
    )
    are_enough = len(scales) >= FEWEST_ITEMS or (len(scales) > 1 and any(scale.values is not None for scale in scales))
    if (are_counted and len(scales) > 1) or (has_nothing_else and are_enough):
        items = {scale.name for scale in scales}
    return tuple(column.name for column in free if column.name in items)


def _go_together(table: Table, names: list[str]) -> bool:
    """Indicators of one column's levels exclude each other, and are no questions."""
    codes = np.array([table.levels(name)[1][:JUDGED_ROWS] for name in names[:JUDGED_ITEMS]])
    if codes.max() == 1 and ((codes == 1).sum(0) <= 1).all():
        return False
    return bool(np.mean([_cramers_v(*pair) for pair in combinations(codes, 2)]) > GO_TOGETHER)


def _cramers_v(first: Array, second: Array) -> float:
    """Of two columns' codes (N), less what chance gives."""
    counts = cross_table(first + 1, second + 1, (first.max() + 2, second.max() + 2), None)[1:, 1:] + 1e-9
    expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
    excess = (np.square(counts - expected) / expected).sum() - np.prod(np.subtract(counts.shape, 1))
    return float(np.sqrt(max(excess, 0) / counts.sum() / max(min(counts.shape) - 1, 1)))


def answers(table: Table, names: tuple[str, ...]) -> Decision:
    """It is taken only while the columns are left to the program."""
    evidence = Message("The cells of {name} hold only a few different answers.", name=some_of(names))
    numeric = tuple(name for name in names if table.column(name).values is not None)
    done = Message("They were fitted as categories.")
    reading = Reading(
        Message("Treat as categories"),
        done,
        Choice(roles=Choice().roles_with("categories", names)),
        instead=Choice(numeric),
    )
    return Decision(
        "categories", "", evidence, (reading,), lambda own: not set(names) & set(own.columns), Standing.NOTED
    )


def amounts(table: Table, choice: Choice, frequencies: Frequencies | None) -> Iterator[Decision]:
    """Counts or weights that the table has for its rows."""
    weights = [column.name for column in table.columns if column.kind is Kind.WEIGHT]
    if frequencies and len(frequencies.amounts) == 1 and frequencies.values in ("", *choice.columns):
        (name,) = frequencies.amounts
        evidence = Message("This is a frequency table: {name} says how common each row is.", name=name)
        says = Choice(counts=name) if frequencies.are_counts else Choice(weights=name)
        instead = Choice((name,))
    elif len(weights) == 1:
        (name,) = weights
        evidence = Message("{name} holds a survey's weights.", name=name)
        says, instead = Choice(weights=name), Choice()
    else:
        return
    done = Message("Each row was counted that often.") if says.counts else Message("The rows were weighted by it.")
    reading = Reading(Message("Use it so"), done, says, instead)
    yield Decision("amounts", name, evidence, (reading,), lambda own: own.amounts or name in own.named)


def errors_look_like(name: str) -> str:
    """What a column's name says that its errors are."""
    patterns = {"2sd": r"2\s*(σ|s(e|d|igma)?\b)", "percent": r"%|percent|pct", "variance": r"\bvar(iance)?\b"}
    return next(
        (kind for kind, pattern in patterns.items() if re.search(pattern, name.lower().replace("_", " "))), "sd"
    )


def errors(table: Table, choice: Choice, used: Array) -> Iterator[Decision]:
    """Those of one kind, since a fit takes only one. `used` is a mask of the rows."""
    sources = {column.partner: column.name for column in table.columns[::-1] if column.kind is Kind.ERROR}
    pairs = [(name, sources[name]) for name in choice.columns if name in sources]
    if not pairs or any(choice.rules.has_intervals(table, name) for name in choice.columns):
        return
    kind = errors_look_like(pairs[0][1])
    pairs = [pair for pair in pairs if errors_look_like(pair[1]) == kind]
    names, sources_used = zip(*pairs)
    words = {"source": some_of(sources_used), "name": some_of(names)}
    says = Choice(errors=frozenset(pairs), errors_are=kind)
    lacking = [
        source
        for name, source in pairs
        if (used & ~np.isnan(choice.rules.numbers(table, name)) & np.isnan(choice.rules.numbers(table, source))).any()
    ]

    def is_overruled(own: Choice) -> bool:
        return bool(own.errors or set(sources_used) & set(own.named))

    evidence = Message("{source} holds the errors of {name}.", **words)
    reading = Reading(Message("Allow for the errors"), ERROR_READINGS[kind], says)
    if lacking:
        evidence = Message("{source} holds the errors of {name}, but some rows have none.", **words)
        filters = Filters(ranges=frozenset((source, 0.0, OPEN_END) for source in lacking))
        reading = replace(reading, button=Message("Fit those that have one"), says=replace(says, filters=filters))
    standing = Standing.DOUBTFUL if lacking else Standing.SETTLED
    yield Decision("unused_errors", names[0], evidence, (reading,), is_overruled, standing)


def unlike_units(table: Table, name: str, used: Array) -> Iterator[Decision]:
    """Values in units that cannot be converted, such as mg/dL and mmol/L, would each make a group."""
    if not (source := units_of(table, table.column(name))):
        return
    is_filled = used & ~np.isnan(table.numbers(name))
    units = [
        unit for unit in table.commonest_in(source, MOST_UNITS) if (table.has_word(source, unit) & is_filled).any()
    ]
    if any(power_between(unit, units[0]) is None for unit in units):
        evidence = Message(
            "{source} gives {name} in units that cannot be converted: {units}.",
            source=source,
            name=name,
            units=some_of(units),
        )
        says = Choice(by=source, separately=True)
        reading = Reading(Message("Fit each unit apart"), Message("Each unit had a fit of its own."), says)
        yield Decision("units", name, evidence, (reading,), lambda own: own.by, Standing.DOUBTFUL, "unlike")

"""Tables that list each value, or each pattern of answers, beside how often it occurred."""

import re
from dataclasses import dataclass

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.kinds import is_named_like_an_id_or_date
from gmm_studio.data.table import Column, Kind, Table

MOST_ROWS = 5_000
MOST_TALLIED_ROWS = 200_000
NEARLY_NONE = 0.03  # of the peak, at both ends of a distribution that its names do not give away
_FREQUENCY = re.compile(r"(?i)^(abs\w*\W*)?(freq|freqs|frequency|frequencies|häufigkeit|effectifs?|频数|频次)\W*$")
_COUNT = re.compile(r"(?i)^(counts?|n|f|number|anzahl|数量|人数|个数)\W*$|^(number|no\.?) of ")
_SIZE = re.compile(r"(?i)length|size|diam|class|\bbins?\b|\bmid|体长|粒径")
_DERIVED = re.compile(r"(?i)%|percent|cumul|^cum\b|^cum_|proportion|relative|百分比|累计")
_IN_SEQUENCE = re.compile(
    r"(?i)(^|[\W_])(time|t|day|week|month|hour|minute|min|sec|second|step|run|trial|plate|well|dose|frame)s?($|[\W_])"
)


@dataclass(frozen=True)
class Frequencies:
    """The columns of a frequency table."""

    values: str  # empty if its rows are patterns of several columns
    amounts: tuple[str, ...]  # one for each sample
    are_counts: bool  # or else shares of the whole


def frequencies_in(table: Table) -> Frequencies | None:
    """Only where it is evident: a measurement that is merely called "count" stays a measurement."""
    numeric = [column for column in table.columns if column.values is not None and column.kind is not Kind.CLASS_END]
    for column in numeric:
        if column.reason == "cumulative":
            gains = np.nan_to_num(table.numbers(column.name))
            return Frequencies(column.partner, (column.name,), not (gains % 1).any() and gains.sum() not in (1, 100))
    if not table.cells.width or table.data_rows < 3:
        return None
    if table.asked.stack:
        return _once_stacked(table)
    if numeric[1:] and not _DERIVED.search(numeric[1].name):  # percentages may follow the counts that they come from
        numeric = [column for place, column in enumerate(numeric) if not place or not _DERIVED.search(column.name)]
    if len(numeric) > 1 and table.data_rows <= MOST_ROWS:
        first, *others = numeric
        if found := _listed(table, first, others) or (len(others) == 1 and _listed(table, others[0], [first])):
            return found
    return _tallied(table, numeric) if table.data_rows <= MOST_TALLIED_ROWS else None


def _listed(table: Table, values: Column, amounts: list[Column]) -> Frequencies | None:
    """Each value once, in order, beside the amounts of one sample or of several."""
    is_filled = ~np.isnan(table.numbers(values.name))
    x = table.numbers(values.name)[is_filled]
    if not lists_each_once(values, x) or any(column.bounds is not None for column in amounts):
        return None
    y = np.nan_to_num([table.numbers(column.name)[is_filled] for column in amounts])  # (samples, values)
    names = tuple(column.name for column in amounts)
    has_classes = values.kind is Kind.CLASSES
    is_a_distribution = has_classes or _rises_and_falls(y.sum(0))
    if y.min() < 0:
        return None
    if not (y % 1).any() and not _DERIVED.search(names[0]) and (has_classes or _is_even(x)):
        dies_away = y.sum(0)[[0, -1]].max() <= NEARLY_NONE * y.sum(0).max()
        may_be_counts = (
            _COUNT.search(names[0])
            or _SIZE.search(values.name)
            or dies_away
            or (has_classes and _rises_and_falls(y.sum(0)))
        )
        if (len(names) == 1 and _FREQUENCY.search(names[0])) or (may_be_counts and is_a_distribution):
            return Frequencies(values.name, names, are_counts=True)
    is_a_density = _is_even(x) and _are_wholes(np.abs(np.trapezoid(y, x)))
    are_shares = _are_wholes(y.sum(1)) and (is_a_distribution or len(names) > 1)
    return (
        Frequencies(values.name, names, are_counts=False)
        if are_shares or (is_a_density and is_a_distribution)
        else None
    )


def _are_wholes(totals: Array) -> bool:
    return any(np.allclose(totals, whole, rtol=0.01) for whole in (1, 100))


def _tallied(table: Table, numeric: list[Column]) -> Frequencies | None:
    """In long form: no two rows have the same values, and a column is named for how often each occurred."""
    named = [column for column in numeric if _FREQUENCY.search(column.name) or _COUNT.search(column.name)]
    if len(named) != 1 or named[0].bounds is not None:
        return None
    name = named[0].name
    counts = np.nan_to_num(table.numbers(name))
    different = {
        column: table.count_different(column.name, table.rows) for column in table.columns if column.name != name
    }
    others = [column for column, count in different.items() if column.kind is not Kind.ID or count < table.data_rows]
    if (
        (counts % 1).any()
        or counts.min() < 0
        or not others
        or not table.has_unique_rows([other.name for other in others])
    ):
        return None
    if any(different[other] > table.data_rows / 2 + 1 for other in others):
        return None  # its rows are things, and not the cells of a table of counts
    measured = [other for other in others if other.kind in (Kind.NUMBER, Kind.CLASSES)]
    if len(measured) != 1:
        are_answers = len(others) > 2 and all(different[other] <= 8 and other.kind is not Kind.DATE for other in others)
        is_evident = _FREQUENCY.search(name) or (are_answers and len(measured) in (0, len(others)))
        return Frequencies("", (name,), are_counts=True) if is_evident else None
    if _IN_SEQUENCE.search(measured[0].name):
        return None
    values = table.numbers(measured[0].name)
    x, places = np.unique(values[~np.isnan(values)], return_inverse=True)
    totals = np.bincount(places, counts[~np.isnan(values)])
    is_evident = len(x) > 2 and _is_even(x) and (_FREQUENCY.search(name) or _rises_and_falls(totals))
    return Frequencies(measured[0].name, (name,), are_counts=True) if is_evident else None


def _once_stacked(table: Table) -> Frequencies | None:
    """Of a table that had classes down and samples across."""
    *others, sample, value = table.columns
    amounts = np.nan_to_num(table.numbers(value.name))
    classes = [other for other in others if other.values is not None and not is_named_like_an_id_or_date(other.name)]
    if amounts.min() < 0 or not classes:
        return None
    if not (amounts % 1).any() and (own := [column for column in classes if _holds_classes(table, column)]):
        return Frequencies(own[0].name, (value.name,), are_counts=True)
    are_shares = _are_wholes(np.bincount(table.written_levels(sample.name)[1], amounts))
    return Frequencies(classes[0].name, (value.name,), are_counts=False) if are_shares else None


def _holds_classes(table: Table, column: Column) -> bool:
    """Written as classes, or as midpoints in even steps. Rows numbered from 0 or 1 are not classes."""
    values = table.numbers(column.name)
    distinct = np.unique(values[~np.isnan(values)])
    are_row_numbers = len(distinct) < 5 or (distinct[0] <= 1 and distinct[1] == distinct[0] + 1)
    if column.kind is Kind.CLASSES or "classes" in table.found:
        return True
    return not are_row_numbers and _is_even(distinct)


def lists_each_once(column: Column, x: Array) -> bool:
    if is_named_like_an_id_or_date(column.name) or _IN_SEQUENCE.search(column.name):
        return False
    steps = np.diff(x)
    return len(x) >= (3 if column.kind is Kind.CLASSES else 5) and bool((steps > 0).all() or (steps < 0).all())


def _is_even(x: Array) -> bool:
    """Values that never occurred may have been left out."""
    steps = np.abs(np.diff(x))
    return bool(np.isclose(steps, steps.min(), rtol=0.02).mean() >= 0.6)


def _rises_and_falls(y: Array) -> bool:
    offsets = y - y.mean()
    least = 0.4 - 4 / len(y)  # the autocorrelation of a short list is biased downwards
    is_smooth = offsets[1:] @ offsets[:-1] > least * (offsets @ offsets)
    return bool(is_smooth and max(y[0], y[-1]) < y.max() / 3)

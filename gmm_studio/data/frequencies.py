"""Frequency tables: which column counts the rows, and the classes that no one cell spells out."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.intervals import LEAST_CLASSES, class_gap, stand_ins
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
_RUNNING = re.compile(r"(?i)cum|passing|finer|coarser|(under|over)size|durchgang|通过|累[计积]|筛下")
_SHARE = re.compile(r"(?i)%|percent|retained")
NEARLY = 0.02  # of the whole, at the ends of a running total that its name does not give away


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


def with_classes(table: Table) -> Table:
    if not LEAST_CLASSES <= table.data_rows <= MOST_ROWS:
        return table
    numeric = [column for column in table.columns if column.values is not None]
    for lower, upper in pairwise(numeric):
        if changed := _from_limits(table, lower, upper):
            table = table.with_columns(changed)
            break
    if len(numeric) > 1 and not frequencies_in(table):
        first = table.column(numeric[0].name)
        for total in numeric[1:]:
            if changed := _from_running_total(table, first, total):
                return table.with_columns(changed)
    return table


def _spread_over(table: Table, rows: Array, values: Array) -> Array:
    """(..., rows) to (..., all the table's rows)."""
    whole = np.full((*values.shape[:-1], table.rows), np.nan)
    whole[..., rows] = values
    return whole


def _as_classes(table: Table, column: Column, rows: Array, ends: Array, gap: float) -> Column:
    widths = np.diff(ends, axis=0)
    bounds = _spread_over(table, rows, ends)
    values = stand_ins(bounds, widths[np.isfinite(widths)].min() / 2)
    return replace(column, kind=Kind.CLASSES, reason="", values=values, bounds=bounds, class_gap=gap)


def _from_limits(table: Table, lower: Column, upper: Column) -> list[Column]:
    """Each class ends where the next begins. The first and the last may be open."""
    rows = np.flatnonzero(table.is_data)
    ends = np.stack([table.numbers(lower.name)[rows], table.numbers(upper.name)[rows]])
    if lower.bounds is not None or np.isnan(ends[:, 1:-1]).any() or np.isnan(ends).all(0).any():
        return []
    ends = np.where(np.isnan(ends), [[-np.inf], [np.inf]], ends)
    is_in_order = abs(np.sign(np.diff(ends[0])).sum()) == len(rows) - 1
    gap = class_gap(ends) if is_in_order and (ends[0] < ends[1]).all() else None
    if gap is None:
        return []
    classes = _as_classes(table, lower, rows, ends + [[-gap / 2], [gap / 2]], gap)
    return [classes, replace(upper, kind=Kind.CLASS_END, reason="ends", partner=lower.name)]


def _from_running_total(table: Table, sizes: Column, total: Column) -> list[Column]:
    """Each row becomes the class that ends at its size, with what the total gained there."""
    rows = np.flatnonzero(~np.isnan(table.numbers(sizes.name) + table.numbers(total.name)))
    if not lists_each_once(sizes, table.numbers(sizes.name)[rows]) or total.kind is Kind.CLASS_END:
        return []
    rows = rows[np.argsort(table.numbers(sizes.name)[rows])]
    below = table.numbers(total.name)[rows]
    whole = 1 if below.max() <= 1 else 100 if below.max() <= 100.5 and not _are_counts(total, below) else below.max()
    if below[0] > below[-1]:  # it counts what lies above each size
        below = whole - below
    is_whole_curve = below[0] < NEARLY * whole and below[-1] > (1 - NEARLY) * whole
    is_evident = _RUNNING.search(total.name) or (_SHARE.search(total.name) and is_whole_curve)
    if not is_evident or (np.diff(below) < 0).any() or below[0] < 0 or below[0] == below[-1]:
        return []
    gains = np.diff(np.append(below[:-1], max(whole, below[-1])), prepend=0).round(12)
    amounts = replace(total, kind=Kind.NUMBER, reason="cumulative", partner=sizes.name)
    amounts = replace(amounts, values=_spread_over(table, rows, gains))
    if sizes.kind is Kind.CLASSES:
        return [amounts]
    highs = table.numbers(sizes.name)[rows]
    ends = np.stack([np.append(-np.inf, highs[:-1]), highs])
    if below[-1] < whole:  # what lies past the last size has no row of its own
        ends[1, -1] = np.inf
    return [_as_classes(table, sizes, rows, ends, 0.0), amounts]


def _are_counts(total: Column, values: Array) -> bool:
    return not (values % 1).any() and not re.search(r"(?i)%|percent|passing|finer|coarser|size", total.name)

"""Frequency tables whose classes no one cell spells out: two columns of limits, or a running total."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.frequencies import MOST_ROWS, frequencies_in, lists_each_once
from gmm_studio.data.intervals import LEAST_CLASSES, class_gap, stand_ins
from gmm_studio.data.table import Column, Kind, Table

_RUNNING = re.compile(r"(?i)cum|passing|finer|coarser|(under|over)size|durchgang|通过|累[计积]|筛下")
_SHARE = re.compile(r"(?i)%|percent|retained")
NEARLY = 0.02  # of the whole, at the ends of a running total that its name does not give away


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

"""Columns that are samples of one measurement, put under one another."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.columns import describe, unique_names
from gmm_studio.data.frequencies import frequencies_in
from gmm_studio.data.grid import check_size
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError

PACKED = 0.97  # of a sample's rows, down to its last value
MUCH_SHORTER = 0.8
FEWEST_LACKING = 4  # rows
BY_CHANCE = 3  # standard errors of a correlation
_TIMED = re.compile(r"(?P<before>\D*)(?P<time>\d+(\.\d+)?)(?P<after>\D*)")
_UNIT = re.compile(r"(?<![a-z])(?:(hour|day|week|month|year|age|visit|wave|time)s?|t|h|d|wk|min)(?![a-z])|[天周月年]")


def stacked_names(table: Table, names: tuple[str, ...]) -> tuple[str, str]:
    """What the two new columns are called: `sample` and `value`, unless the table has those already."""
    others = [column.name for column in table.columns if column.name not in names]
    sample, value = unique_names([*others, "sample", "value"])[-2:]
    return sample, value


def times_in(names: Sequence[str]) -> tuple[str, Array] | None:
    """The unit and the times, if the names differ only in those, as week0, week4 and week12 do."""
    found = [own for name in names if (own := _TIMED.fullmatch(name))]
    if len(found) < max(len(names), 3) or len({(own["before"], own["after"]) for own in found}) > 1:
        return None
    unit = _UNIT.search(f"{found[0]['before']} {found[0]['after']}".lower())
    return unit and (unit[1] or "time", np.array([float(own["time"]) for own in found]))


def stacked(table: Table, names: tuple[str, ...]) -> Table:
    """A row for each filled cell of these columns. The other columns' cells are repeated."""
    if len(set(names)) < max(len(names), 2):
        raise UserError("Stacking needs two or more different columns.")
    data_rows = np.flatnonzero(table.is_data)
    numbers = [table.numbers(name) for name in names]
    parts = [table.filled_among(name, data_rows) for name in names]
    rows = np.concatenate(parts)
    others = [column for column in table.columns if column.name not in names]
    check_size(len(rows), len(others) + 2)
    sample, value = stacked_names(table, names)
    samples = pl.Series(names).gather(np.repeat(np.arange(len(names)), [*map(len, parts)]))
    text = pl.concat([table.text(name).gather(own).alias("") for name, own in zip(names, parts)])
    values = np.concatenate([column[own] for column, own in zip(numbers, parts)])
    is_data = np.ones(len(rows), bool)
    measured = describe(value, value, text, values, np.flatnonzero(np.isnan(values)), is_data)
    if any(table.column(name).bounds is not None for name in names):
        ends = [_bounds(table.column(name), own) for name, own in zip(names, parts)]
        measured = replace(measured, bounds=np.hstack(ends), class_gap=table.column(names[0]).class_gap)
    columns = [_repeated(column, rows) for column in others]
    cells = [table.text(column.name).gather(rows) for column in others]
    if (course := times_in(names)) and not side_by_side(table):
        unit, times = course
        new = unique_names([*(column.name for column in others), sample, value, "subject", unit])[-2:]
        for name, kind, own in zip(
            new, (Kind.ID, Kind.NUMBER), (rows + table.first_row, times.repeat([*map(len, parts)]))
        ):
            columns.append(Column(name, name, kind, own.astype(float), 0))
            cells.append(pl.Series(own).cast(pl.String).str.strip_suffix(".0"))
    columns.append(Column(sample, sample, Kind.TEXT, None, 0))
    cells += [samples, text]
    return replace(
        table,
        columns=(*columns, replace(measured, kind=Kind.NUMBER, reason="")),
        cells=pl.DataFrame([cell.alias(f"c{place}") for place, cell in enumerate(cells)]),
        is_data=is_data,
        first_row=2,
        asked=replace(table.asked, stack=names),
        typed=None,
    )


def _bounds(column: Column, rows: Array) -> Array:
    return np.full((2, len(rows)), np.nan) if column.bounds is None else column.bounds[:, rows]


def _repeated(column: Column, rows: Array) -> Column:
    values = None if column.values is None else column.values[rows]
    bounds = None if column.bounds is None else column.bounds[:, rows]
    return replace(column, values=values, bounds=bounds, example=None)


def side_by_side(table: Table) -> tuple[str, ...]:
    """The columns, if they are plainly samples of one measurement. They then end at different rows."""
    columns = [column for column in table.columns if column.reason not in ("counting", "unnamed")]
    if (
        len(columns) < 2
        or any(column.kind is not Kind.NUMBER for column in columns)
        or not any(column.missing for column in columns)
    ):
        return ()
    names = tuple(column.name for column in columns)
    data_rows = np.flatnonzero(table.is_data)
    filled = [np.searchsorted(data_rows, table.filled_among(name, data_rows)) for name in names]
    lengths = [int(rows.max(initial=-1)) + 1 for rows in filled]
    are_packed = all(len(rows) and not rows[0] and len(rows) >= PACKED * (rows[-1] + 1) for rows in filled)
    is_ragged = len(set(lengths)) > 2 or min(lengths) < min(MUCH_SHORTER * max(lengths), max(lengths) - FEWEST_LACKING)
    units = {column.unit or "".join(re.findall(r"[(\[].*", column.name)) for column in columns}
    if not are_packed or not is_ragged or len(units) > 1:
        return ()
    samples = [table.numbers(name)[data_rows] for name in names]
    ranges = np.array([np.nanquantile(values, [0.02, 0.98]) for values in samples])
    meets = (ranges[:, None, 0] <= ranges[:, 1]) & (ranges[:, None, 1] >= ranges[:, 0])
    are_alike = (meets.sum(1) > 1).mean() > 0.5  # a length and an age need not even meet
    are_paired = np.mean([_go_together(*pair) for pair in pairwise(samples)]) >= 0.5
    return names if are_alike and not are_paired else ()


def _go_together(first: Array, second: Array) -> bool:
    """Whether the cells of one row are related. Two samples that are each in order only seem so."""
    both = np.stack([first, second])[:, ~np.isnan(first + second)]
    if both.shape[1] < 4 or not np.ptp(both, axis=1).all() or (np.diff(both) >= 0).all():
        return False
    correlations: Array = np.asarray(np.corrcoef(both.argsort().argsort()))
    return bool(abs(correlations[0, 1]) > BY_CHANCE / np.sqrt(both.shape[1]))


def stacked_if_evident(table: Table) -> Table:
    """Samples side by side, whether as their values or as their amounts in each class."""
    if table.asked.stack or table.asked.as_written:
        return table
    frequencies = frequencies_in(table)
    names = frequencies.amounts if frequencies else side_by_side(table)
    if len(names) < 2:
        return table
    return replace(stacked(table, names), found=table.found | {"classes" if frequencies else "samples": len(names)})

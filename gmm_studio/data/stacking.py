"""Columns that are samples of one measurement, put under one another."""

from dataclasses import replace

import numpy as np
import polars as pl

from gmm_studio.arrays import Array
from gmm_studio.data.columns import describe, unique_names
from gmm_studio.data.kinds import is_named_like_an_id_or_date
from gmm_studio.data.limits import check_size
from gmm_studio.data.table import Column, Kind, Table
from gmm_studio.messages import UserError


def stacked_names(table: Table, names: tuple[str, ...]) -> tuple[str, str]:
    """What the two new columns are called: `sample` and `value`, unless the table has those already."""
    others = [column.name for column in table.columns if column.name not in names]
    sample, value = unique_names([*others, "sample", "value"])[-2:]
    return sample, value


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
    columns = [*(_repeated(column, rows) for column in others), Column(sample, sample, Kind.TEXT, None, 0)]
    cells = [*(table.text(column.name).gather(rows) for column in others), samples, text]
    return replace(
        table,
        columns=(*columns, replace(measured, kind=Kind.NUMBER, reason="")),
        cells=pl.DataFrame([one.alias(f"c{place}") for place, one in enumerate(cells)]),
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


def class_column(table: Table) -> str | None:
    """Of a stacked table whose cells were counts, with classes down and samples across: the classes' column."""
    if not table.asked.stack:
        return None
    *others, _, value = table.columns
    counts = table.numbers(value.name)
    if not ((counts >= 0) & (counts % 1 == 0)).all():
        return None
    return next((column.name for column in others if _holds_classes(column)), None)


def _holds_classes(column: Column) -> bool:
    """Written as classes, or as midpoints in even steps. Rows numbered from 0 or 1 are not classes."""
    if column.kind is Kind.CLASSES:
        return True
    if column.values is None or is_named_like_an_id_or_date(column.name):
        return False
    distinct = np.unique(column.values[~np.isnan(column.values)])
    steps = np.diff(distinct)
    return len(steps) >= 4 and np.allclose(steps, steps[0]) and not (steps[0] == 1 and distinct[0] <= 1)

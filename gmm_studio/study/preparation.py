"""From a table and a choice to observations, with the way back to the table's rows and units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gmm_studio.data.table import Array, Table
from gmm_studio.messages import Message, Progress, UserError, Work
from gmm_studio.mixture.observations import Observations, observe
from gmm_studio.study.choice import MOST_FITTED_COLUMNS, Choice
from gmm_studio.study.column_checks import empty_columns, redundant_columns, stray_text
from gmm_studio.study.notice import Notice


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    choice: Choice
    columns: tuple[str, ...]  # the chosen ones, less any that hold no information
    rows: Array  # the table's row for each observation, ascending
    data: Observations
    notices: tuple[Notice, ...]

    @property
    def logged(self) -> list[bool]:
        return [name in self.choice.logs for name in self.columns]

    @cached_property
    def limits(self) -> Array:
        """Each column's least and greatest value, (D, 2)."""
        return np.stack([np.nanmin(self.data.values, 1), np.nanmax(self.data.values, 1)], 1)

    def original(self, values: Any, column: int = 0) -> Any:
        """Fitted values in the column's own units."""
        return np.exp(np.minimum(values, 700)) if self.logged[column] else values

    def places(self, rows: Array) -> Array:
        """The observation for each of these table rows; −1 where the row is not fitted."""
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return np.where(self.rows[places] == rows, places, -1)

    def matches(self, table: Table, choice: Choice) -> bool:
        return self.table is table and self.choice == choice


def prepare(table: Table, choice: Choice) -> Work[Prepared]:
    progress = Progress(Message("Preparing the data"))
    yield progress
    _check_choice(table, choice)
    used = wanted_rows(table, choice)
    counts = _counts(table, choice.counts, used) if choice.counts else None
    if counts is not None:
        used &= counts > 0
    notices = [*stray_text(table, [*choice.columns, *filter(None, [choice.counts])], used)]
    dropped = empty_columns(table, choice, used)
    while True:
        columns = tuple(name for name in choice.columns if name not in dropped)
        if not columns:
            raise next(UserError(n.message.template, **n.message.arguments) for n in dropped.values())
        rows, values = values_of(table, columns, choice.logs, used)
        if (len(rows) if counts is None else counts[rows].sum()) < 2:
            raise UserError("At least two rows with numbers are needed; there are {count}.", count=len(rows))
        yield progress
        data = observe(values, None if counts is None else counts[rows], choice.standardize)
        yield progress
        redundant = redundant_columns(data, columns, choice)
        if not redundant:
            return Prepared(table, choice, columns, rows, data, (*notices, *dropped.values()))
        dropped |= redundant


def check_table(table: Table) -> None:
    if all(column.values is None for column in table.columns):
        raise UserError("{name} has no column of numbers.", name=table.name)


def _check_choice(table: Table, choice: Choice) -> None:
    check_table(table)
    if not table.rows:
        raise UserError("The canvas is empty. Drag over it to paint points.")
    if not choice.columns:
        raise UserError("No column is chosen. Choose one or more columns of numbers to fit.")
    if len(choice.columns) > MOST_FITTED_COLUMNS:
        raise UserError(
            "{count:,} columns are chosen, and one fit takes at most {most}.",
            count=len(choice.columns),
            most=MOST_FITTED_COLUMNS,
        )


def wanted_rows(table: Table, choice: Choice) -> Array:
    used = table.is_data.copy()
    used[choice.left_out.rows] = False
    if choice.only:
        name, value = choice.only
        levels, codes = table.levels(name)
        if value not in levels:
            raise UserError("No row has {value} in the column {name}.", value=value, name=name)
        used &= codes == levels.index(value)
    if not used.any():
        raise UserError("Every row is left out.")
    return used


def values_of(table: Table, columns: tuple[str, ...], logs: frozenset[str], used: Array) -> tuple[Array, Array]:
    """The rows that have a number in any of the columns, and their values (D, N)."""
    filled = np.zeros(table.rows, bool)
    for name in columns:
        filled |= ~np.isnan(table.numbers(name))
    rows = np.flatnonzero(used & filled)
    values = np.empty((len(columns), len(rows)))
    for name, column in zip(columns, values):
        np.take(table.numbers(name), rows, out=column, mode="clip")
        if name in logs:
            if (low := np.flatnonzero(column <= 0)).size:
                raise UserError(
                    "{name} has no logarithm: row {row} holds {value:g}, and values must be above 0.",
                    name=name,
                    row=table.first_row + int(rows[low[0]]),
                    value=column[low[0]],
                )
            np.log(column, out=column)
    return rows, values


def _counts(table: Table, name: str, used: Array) -> Array:
    counts = np.nan_to_num(table.numbers(name))
    if (wrong := np.flatnonzero(used & ((counts < 0) | (counts % 1 != 0) | (counts > 1e12)))).size:
        raise UserError(
            "Counts must be whole numbers from 0 to a million million, but row {row} of {name} holds {value:g}.",
            name=name,
            row=table.first_row + int(wrong[0]),
            value=counts[wrong[0]],
        )
    return counts

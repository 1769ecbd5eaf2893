"""Which rows are used, by their values."""

from dataclasses import dataclass, replace

import numpy as np

from gmm_studio.arrays import Array
from gmm_studio.data.table import Table
from gmm_studio.messages import UserError, tr
from gmm_studio.study.recipe.cells import Number

EMPTY_CELL = ""  # among a filter's values, it stands for an empty cell
OPEN_END = 1e100  # of a range; no cell is larger, and JSON has no infinity
MOST_NAMED = 6  # values in a filter's description

Values = frozenset[tuple[str, str]]
Ranges = frozenset[tuple[str, Number, Number]]


@dataclass(frozen=True)
class Filters:
    """Each entry begins with its column's name. A row must pass in every column.

    In one column it passes if it has a value to keep or lies in a range, or the column has neither; and if it has no
    value to drop.
    """

    keep: Values = frozenset()
    drop: Values = frozenset()
    ranges: Ranges = frozenset()

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def columns(self) -> list[str]:
        return sorted({entry[0] for entries in vars(self).values() for entry in entries})

    def of_column(self, name: str) -> "Filters":
        return Filters(*(frozenset(entry for entry in entries if entry[0] == name) for entries in vars(self).values()))

    def with_column(self, name: str, own: "Filters") -> "Filters":
        """With `own` in place of this column's entries."""
        old = self.of_column(name)
        return replace(
            self,
            keep=self.keep - old.keep | own.keep,
            drop=self.drop - old.drop | own.drop,
            ranges=self.ranges - old.ranges | own.ranges,
        )

    def mask(self, table: Table) -> Array:
        """(rows): those that pass."""
        passing = np.ones(table.rows, bool)
        for name in self.columns:
            own = self.of_column(name)
            wanted = _having(table, name, own.keep)
            for _, low, high in own.ranges:
                wanted |= _within(table, name, low, high)
            if own.keep or own.ranges:
                passing &= wanted
            passing &= ~_having(table, name, own.drop)
        return passing

    def description(self, name: str) -> str:
        """Such as "site is north or east"."""
        own = self.of_column(name)
        wanted = [*_named(own.keep), *(_span(low, high) for _, low, high in sorted(own.ranges))]
        clauses = []
        if wanted:
            clauses.append(tr("{name} is {values}", name=name, values=tr(" or ").join(wanted)))
        if own.drop:
            clauses.append(tr("{name} is not {values}", name=name, values=tr(" or ").join(_named(own.drop))))
        return tr(", ").join(clauses)

    @property
    def descriptions(self) -> list[str]:
        return [*map(self.description, self.columns)]


def _having(table: Table, name: str, entries: Values) -> Array:
    found = np.zeros(table.rows, bool)
    if not entries:
        return found
    places = [-1 if value == EMPTY_CELL else table.level_of(name, value) for _, value in sorted(entries)]
    return np.isin(table.levels(name)[1], places)


def _within(table: Table, name: str, low: float, high: float) -> Array:
    """A cell that is an interval must lie wholly within."""
    if low > high:
        raise UserError("The range of {name} must run from the lower value to the higher.", name=name)
    values = table.numbers(name)
    bounds = table.column(name).bounds
    least, most = (
        (values, values) if bounds is None else np.where(np.isnan(bounds), values, bounds.clip(-OPEN_END, OPEN_END))
    )
    return (least >= low) & (most <= high)


def _named(entries: Values) -> list[str]:
    names = [value or tr("empty") for _, value in sorted(entries, key=lambda entry: (not entry[1], entry))]
    if len(names) <= MOST_NAMED:
        return names
    return [*names[: MOST_NAMED - 1], tr("{count} other values", count=len(names) - MOST_NAMED + 1)]


def _span(low: float, high: float) -> str:
    if low <= -OPEN_END:
        return tr("at most {value:.12g}", value=high)
    if high >= OPEN_END:
        return tr("at least {value:.12g}", value=low)
    return tr("from {low:.12g} to {high:.12g}", low=low, high=high)

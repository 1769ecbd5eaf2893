"""What the user has said that some values mean: a limit, a missing value, a group, or a turn of a circle."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from gmm_studio.arrays import Array
from gmm_studio.data.dilutions import as_steps
from gmm_studio.data.table import Table
from gmm_studio.messages import UserError

Number = Annotated[float, Meta(ge=-1e100, le=1e100)]
ColumnValues = frozenset[tuple[str, Number]]
Words = frozenset[tuple[str, str, Literal["below", "above", "missing"]]]
Steps = frozenset[tuple[str, Annotated[float, Meta(ge=0.001, le=1000)]]]
Wraps = frozenset[tuple[str, Annotated[float, Meta(gt=0, le=1e100)], Number]]


@dataclass(frozen=True)
class CellRules:
    """Each entry but those of `missing` begins with its column's name. The field names are also a model file's keys."""

    missing: frozenset[Number] = frozenset()
    missing_in: ColumnValues = frozenset()
    lower_limits: ColumnValues = frozenset()
    upper_limits: ColumnValues = frozenset()
    apart: ColumnValues = frozenset()
    wraps: Wraps = frozenset()  # a full turn, and the place at which the circle is cut
    words: Words = frozenset()  # a text among the numbers, and the limit that it lies past
    steps: Steps = frozenset()  # the ratio of a dilution series, as in a Column; 1 takes the numbers as exact

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def _by_column(self) -> dict[str, frozenset[Any]]:
        return {field: entries for field, entries in vars(self).items() if field != "missing"}

    @property
    def columns(self) -> set[str]:
        return {entry[0] for entries in self._by_column.values() for entry in entries}

    def for_columns(self, names: Collection[str]) -> "CellRules":
        kept = {
            field: frozenset(one for one in entries if one[0] in names) for field, entries in self._by_column.items()
        }
        return replace(self, **kept)

    def plus(self, field: str, *entries: tuple[Any, ...]) -> "CellRules":
        """A column has only one limit on each side, one cut and one ratio."""
        earlier = getattr(self, field)
        if field in ("lower_limits", "upper_limits", "wraps", "steps"):
            earlier = {one for one in earlier if one[0] not in {entry[0] for entry in entries}}
        changes: dict[str, Any] = {field: frozenset({*earlier, *entries})}
        return replace(self, **changes)

    def limits_of(self, name: str) -> dict[str, float]:
        """By what a word that lies past it means."""
        sides = {"below": self.lower_limits, "above": self.upper_limits}
        return {side: limit for side, entries in sides.items() for limit in _of(entries, name)}

    def meanings(self, table: Table, name: str) -> dict[str, str]:
        """Of a column's words: as the user has said, or else as they seem, once the limit that they need is given."""
        limits = self.limits_of(name)
        the_only = next(iter(limits)) if len(limits) == 1 else ""
        seeming = {word: the_only if side == "either" else side for word, side in table.column(name).words}
        said = {word: meaning for column, word, meaning in sorted(self.words) if column == name}
        return {word: side for word, side in seeming.items() if side in limits} | said

    def step_of(self, table: Table, name: str) -> float:
        """The ratio of a column's dilution series; 1 if it is not one."""
        return next(iter(_of(self.steps, name)), table.column(name).step or 1)

    def spelt_out(self, table: Table, names: Collection[str]) -> "CellRules":
        """With all that the reader has guessed of these columns, so that another table is taken in the same way."""
        words = {(name, word, meaning) for name in names for word, meaning in self.meanings(table, name).items()}
        steps = {(name, self.step_of(table, name)) for name in names}
        return replace(self.plus("words", *words), steps=frozenset(one for one in steps if one[1] != 1))

    def numbers(self, table: Table, name: str) -> Array:
        """A column's numbers (N), without the codes for missing. A word that lies past a limit has that limit."""
        values = table.numbers(name)
        if codes := [*self.missing, *_of(self.missing_in, name)]:
            values = np.where(np.isin(values, codes) & _are_exact(table, name), np.nan, values)
        limits = self.limits_of(name)
        for word, meaning in self.meanings(table, name).items():
            if meaning in limits:
                values = np.where(table.has_word(name, word) & np.isnan(values), limits[meaning], values)
        return values


def check_words(rules: CellRules) -> None:
    for name, word, meaning in sorted(rules.words):
        if meaning != "missing" and meaning not in rules.limits_of(name):
            raise UserError("“{word}” lies past a limit of {name}, so give that limit too.", word=word, name=name)


def _of(entries: ColumnValues, name: str) -> list[float]:
    return [value for column, value in entries if column == name]


def _are_exact(table: Table, name: str) -> Any:
    bounds = table.column(name).bounds
    return True if bounds is None else np.isnan(bounds[0])


@dataclass(frozen=True, eq=False)
class ApartGroup:
    """The rows that have one value in one column. No component is fitted to them."""

    column: str
    value: float
    rows: Array

    @property
    def name(self) -> str:
        return f"{self.column} = {self.value:.12g}"


def set_apart(table: Table, rules: CellRules, used: Array) -> tuple[tuple[ApartGroup, ...], Array]:
    """The groups among the rows that are used (a mask), and the mask of the rest."""
    groups = []
    for name, value in sorted(rules.apart):
        own = used & (table.numbers(name) == value) & _are_exact(table, name)
        groups.append(ApartGroup(name, value, np.flatnonzero(own)))
        used = used & ~own
    return tuple(groups), used


def rows_with_numbers(table: Table, columns: tuple[str, ...], rules: CellRules, used: Array) -> Array:
    """Of the rows that are used (a mask), those that have a number in any of the columns."""
    filled = np.zeros(table.rows, bool)
    for name in columns:
        filled |= ~np.isnan(rules.numbers(table, name))
    return np.flatnonzero(used & filled)


def cells_of(table: Table, columns: tuple[str, ...], rules: CellRules, rows: Array) -> tuple[Array, Array | None]:
    """The values (D, N) as recorded, and the bounds (2, D, N) if any cell is an interval."""
    values = np.empty((len(columns), len(rows)))
    bounds = None
    for place, (name, own) in enumerate(zip(columns, values)):
        np.take(rules.numbers(table, name), rows, out=own, mode="clip")
        written = table.column(name).bounds
        ends = None if written is None else written[:, rows]
        for side, limit in rules.limits_of(name).items():
            ends = _with_limit(own, ends, limit, is_upper=side == "above")
        if (ratio := rules.step_of(table, name)) != 1:
            ends = as_steps(own, np.full((2, len(own)), np.nan) if ends is None else ends, ratio)
        for turn, cut in (entry[1:] for entry in rules.wraps if entry[0] == name):
            shifts = np.where(own < cut, turn, 0)
            own += shifts
            ends = None if ends is None else ends + shifts
        if ends is not None and not np.isnan(ends).all():
            bounds = np.full((2, *values.shape), np.nan) if bounds is None else bounds
            bounds[:, place] = ends
    return values, bounds


def _with_limit(values: Array, ends: Array | None, limit: float, is_upper: bool) -> Array:
    """The ends (2, N) with each number at or past the limit made an interval. Its value moves to the limit."""
    ends = np.full((2, len(values)), np.nan) if ends is None else ends
    past = np.isnan(ends[0]) & (values >= limit if is_upper else values <= limit)
    values[past] = limit
    ends[:, past] = [[limit], [np.inf]] if is_upper else [[-np.inf], [limit]]
    return ends
